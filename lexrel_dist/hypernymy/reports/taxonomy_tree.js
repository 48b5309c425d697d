// A taxonomy as it stands after a reviewer's decisions.
//
// A decision is kept under a concept's identifier, as { label, isExcluded, parents }. Each of
// `parents` is { id, label, status }, and its id is empty for a word that the reviewer typed.

// Nothing stands under a word that was typed, until a decision puts it there.
const typedKey = (label) => `typed:${label.toLowerCase()}`;
const keyOf = ({ id, label }) => id || typedKey(label);

class Tree {
  #store;
  #byKey = new Map();
  #given;
  concepts = [];
  tops = [];

  constructor(rows, store, language) {
    this.#store = store;
    const concepts = rows.map(([id, [label, ...variants], origin, definition, examples, expression]) => (
      { id, label, variants, origin, definition, examples, expression }
    ));
    concepts.forEach((child, index) => {
      child.proposed = rows[index].at(-1).map(([parent, isInBase, score, evidence, alternatives, sentences]) => ({
        child, score, evidence, sentences,
        parent: concepts[parent],
        status: isInBase ? "base" : "new",
        alternatives: alternatives.map((each) => concepts[each]),
      }));
      this.#byKey.set(child.id, child);
    });
    const { compare } = new Intl.Collator(language.replace("_", "-"));
    this.#given = concepts.sort((one, other) => compare(one.label, other.label));
    this.rebuild();
  }

  find(key) {
    return this.#byKey.get(key);
  }

  decisionOn(concept) {
    return this.#store.get(keyOf(concept));
  }

  // Give each concept its `links` upwards and its `children`, which are links too.
  rebuild() {
    const decided = [...this.#store.keys()].map((key) => this.find(key) ?? this.#findTyped(key)).filter(Boolean);
    for (const concept of this.#byKey.values()) Object.assign(concept, { links: concept.proposed, children: [] });
    const wanted = decided.map((concept) => this.#listLinks(concept, this.decisionOn(concept)));
    for (const concept of decided) concept.links = [];
    // Work that was taken over from another report may close a cycle here, so each link is tried.
    const add = (link) => this.findPath(link.parent, link.child, () => true) || link.child.links.push(link);
    wanted.flat().filter(isStanding).forEach(add);
    // A rejected link stays in view until the concept has another place, so that nothing jumps.
    for (const links of wanted) {
      if (!links.some(isStanding)) links.filter((link) => link.evidence !== undefined).forEach(add);
    }

    const typed = [...this.#byKey.values()].slice(this.#given.length);
    for (const concept of [...this.#given, ...typed]) {
      for (const link of concept.links) link.parent.children.push(link);
    }
    const isUsed = ({ origin, links, children }) => origin !== "added" || links.length || children.length;
    this.concepts = [...this.#given, ...typed].filter(isUsed);
    this.tops = this.concepts.filter(({ links }) => !links.length);
  }

  // Return the concepts of a cycle that a decision would close, or nothing.
  findCycle(concept, decision) {
    for (const { parent } of this.#listLinks(concept, decision).filter(isStanding)) {
      const path = this.findPath(parent, concept, isStanding);
      if (path) return [concept, ...path];
    }
    return undefined;
  }

  // Return the concepts on a way up from `start` to `goal`, or nothing.
  findPath(start, goal, mayFollow) {
    const reachedFrom = new Map([[start, undefined]]);
    for (const concept of reachedFrom.keys()) {
      if (concept === goal) {
        const path = [];
        for (let at = goal; at; at = reachedFrom.get(at)) path.push(at);
        return path.reverse();
      }
      for (const { parent } of concept.links.filter(mayFollow)) {
        if (!reachedFrom.has(parent)) reachedFrom.set(parent, concept);
      }
    }
    return undefined;
  }

  // Return the concepts above one, the nearest first, by way of its first parent.
  listAncestors(concept) {
    const ancestors = [];
    for (let link = concept.links[0]; link; link = link.parent.links[0]) ancestors.push(link.parent);
    return ancestors;
  }

  // Return the proposed links with the statuses of a decision, and then the reviewer's own.
  #listLinks(child, { parents = [] }) {
    const links = new Map(child.proposed.map((link) => [link.parent, link]));
    for (const { id, label, status } of parents) {
      const parent = this.find(id) ?? (status === "accepted" ? this.#findOrAddWord(label) : this.find(typedKey(label)));
      if (parent) links.set(parent, { child, parent, ...links.get(parent), status });
    }
    return [...links.values()];
  }

  #findTyped(key) {
    return key.startsWith("typed:") && this.#store.get(key).label ? this.#findOrAddWord(this.#store.get(key).label) : undefined;
  }

  #findOrAddWord(label) {
    if (!this.find(typedKey(label))) {
      const empty = { variants: [], examples: [], proposed: [], links: [], children: [] };
      this.#byKey.set(typedKey(label), { id: "", label, origin: "added", ...empty });
    }
    return this.find(typedKey(label));
  }
}

const isStanding = ({ status }) => status !== "rejected";
