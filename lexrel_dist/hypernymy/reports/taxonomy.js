// Reviewing a taxonomy. A row of the list is a concept under one of its parents, by a link.

const MATCHES_OFFERED = 8;
const ROWS_UNFOLDED_AT_FIRST = 300;
const DEEPEST_INDENT = 14;

const { reportId, language, rows, decisions, otherRows } = JSON.parse(byId("data").textContent);
const store = new DecisionStore(reportId, decisions);
const tree = new Tree(rows, store, language);
const list = new LongList(drawRow, () => {
  drawPanel();
  byId("panel").scrollTop = 0;
});
// The terms that have no place stand under this heading, at the end of the tree.
const UNPLACED = { label: "Not placed", variants: [], links: [], children: [], isHeading: true };
const unfolded = new Set();
// While a search or a filter narrows the tree, all of it is unfolded but these.
const foldedMatches = new Set();
let isNarrowed = false;

// What is decided

const isExcluded = (concept) => !concept.isHeading && Boolean(tree.decisionOn(concept).isExcluded);
const isUnplaced = ({ origin, links, children }) => origin === "term" && !links.length && !children.length;
const statusOf = ({ concept, link }) => (isExcluded(concept) ? "rejected" : link?.status ?? "");
const isNew = (row) => statusOf(row) === "new";
const isSameParent = (one, other) => (one.id && other.id ? one.id === other.id : typedKey(one.label) === typedKey(other.label));

// Deciding

// Keep a decision and return true, unless it would close a cycle.
function decide(concept, decision) {
  const cycle = tree.findCycle(concept, decision);
  if (cycle) {
    byId("refusal").textContent = `That would close a cycle: ${cycle.map(({ label }) => label).join(" → ")}. Reject or move another of these links first.`;
    byId("refusal").hidden = false;
    return false;
  }
  store.set(keyOf(concept), { ...decision, label: concept.label });
  return true;
}

// Give some parents of a concept a status. With none, the decision on that parent is forgotten.
function judge(concept, ...verdicts) {
  const named = verdicts.map(([{ id, label }, status]) => ({ id, label, status }));
  const others = (tree.decisionOn(concept).parents ?? []).filter((old) => !named.some((each) => isSameParent(old, each)));
  return decide(concept, { parents: [...others, ...named.filter(({ status }) => status)] });
}

function judgeAndMoveOn({ concept, link }, status) {
  const next = list.items[list.index + 1];
  if (link && judge(concept, [link.parent, status]) && next) list.select(findRow(next));
}

function move({ concept, link }, parent) {
  const isOld = (old) => old && !isSameParent(old.parent, parent);
  // The reviewer's own earlier choice is merely forgotten.
  const wasProposed = concept.proposed.some((each) => each.parent === link?.parent);
  const old = isOld(link) ? [[link.parent, wasProposed ? "rejected" : undefined]] : [];
  if (judge(concept, ...old, [parent, "accepted"])) reveal(concept, tree.find(keyOf(parent)));
}

function toggleExclusion({ concept }) {
  if (concept.origin === "term") decide(concept, { ...tree.decisionOn(concept), isExcluded: !isExcluded(concept) });
}

function undo() {
  const concept = tree.find(store.undo());
  if (concept) reveal(concept);
}

// The file has every decision, also those on terms that this report lacks and those on a glossary.
function save() {
  const links = [];
  const excluded = new Set();
  for (const key of store.keys()) {
    const { label, parents = [] } = store.get(key);
    const concept = tree.find(key);
    links.push(...parents.map(({ id, label: hypernym, status }) => (
      { hyponym: label, hypernym, status, hyponym_id: concept?.id, hypernym_id: id }
    )));
    if (store.get(key).isExcluded) excluded.add(concept?.expression || label);
  }
  const terms = [...excluded].map((expression) => ({ expression, status: "rejected" }));
  const others = otherRows.filter(({ expression }) => !excluded.has(expression));
  store.save(["hyponym", "hypernym", "status", "hyponym_id", "hypernym_id"], [...links, ...terms, ...others]);
}

// The rows of the list

const searchText = (concept) => (concept.text ??= fold([concept.label, ...concept.variants].join("\n")));
const isUnfolded = (concept) => (isNarrowed ? !foldedMatches.has(concept) : unfolded.has(concept));
const rowOf = (link) => ({ concept: link.child, link });
const listBelow = (concept) => (concept.isHeading ? tree.tops.filter(isUnplaced).map((term) => ({ concept: term })) : concept.children.map(rowOf));
// A concept that has several parents stands under each, but its children only under the first.
const isMainRow = ({ concept, link }) => link === concept.links[0];

function makeTest() {
  const status = byId("filter").value;
  const query = byId("search").value.trim();
  const words = splitQuery(query);
  isNarrowed = Boolean(status || words.length);
  const hasWords = (concept) => concept.id === query || words.every((word) => searchText(concept).includes(word));
  return (row) => !row.concept.isHeading && (!status || statusOf(row) === status) && hasWords(row.concept);
}

// Return the concepts that have a match below them, and the number of matches.
function findMatches(isMatch) {
  const above = new Set();
  let count = 0;
  for (const concept of tree.concepts) {
    for (const row of concept.links.length ? concept.links.map(rowOf) : [{ concept }]) {
      if (!isMatch(row)) continue;
      count += 1;
      if (isUnplaced(concept)) above.add(UNPLACED);
      for (let link = row.link; link && !above.has(link.parent); link = link.parent.links[0]) above.add(link.parent);
    }
  }
  return [above, count];
}

function listTreeRows(isMatch) {
  const [above, count] = isNarrowed ? findMatches(isMatch) : [];
  const tops = tree.tops.filter((top) => !isUnplaced(top));
  tops.sort((one, other) => other.children.length - one.children.length);
  if (tops.length < tree.tops.length) tops.push(UNPLACED);
  const waiting = tops.reverse().map((concept) => ({ concept, depth: 0 }));
  const found = [];
  while (waiting.length) {
    const row = waiting.pop();
    const { concept, depth } = row;
    row.isBranch = isMainRow(row) && (isNarrowed ? above.has(concept) : concept.isHeading || concept.children.length > 0);
    row.isContext = isNarrowed && !isMatch(row);
    if (row.isContext && !row.isBranch) continue;
    found.push(row);
    if (!row.isBranch || !isUnfolded(concept)) continue;
    for (const below of listBelow(concept).reverse()) waiting.push(Object.assign(below, { depth: depth + 1 }));
  }
  return [found, count];
}

// These lists go by what the job proposed, so that a row stays where it is once it is decided.
function listLeastLikelyRows(status, isMatch) {
  const proposed = tree.concepts.flatMap((concept) => concept.proposed).filter((link) => link.status === status);
  const current = ({ child, parent }) => child.links.find((link) => link.parent === parent) ?? child.links[0];
  const links = new Set(proposed.sort((one, other) => one.score - other.score).map(current).filter(Boolean));
  const found = [...links].map(rowOf).filter(isMatch);
  return [found, found.length];
}

// Return the index of a row of an earlier list, or else of its concept.
function findRow({ concept, link }) {
  const same = list.items.findIndex((row) => row.concept === concept && row.link?.parent === link?.parent);
  return same >= 0 ? same : list.items.findIndex((row) => row.concept === concept);
}

function refreshList() {
  const { selected, index } = list;
  const view = byId("view").value;
  const [found, count] = view ? listLeastLikelyRows(view, makeTest()) : listTreeRows(makeTest());
  byId("found").textContent = count === undefined ? `${thousands(tree.concepts.length)} concepts` : `${thousands(count)} found`;
  byId("unfold").hidden = byId("fold").hidden = Boolean(view);
  list.items = found;
  const kept = selected ? findRow(selected) : -1;
  list.show(found, found[kept >= 0 ? kept : Math.min(index, found.length - 1)]);
}

function startList() {
  foldedMatches.clear();
  const { selected } = list;
  refreshList();
  if (!isNarrowed && !byId("view").value && selected) reveal(selected.concept, selected.link?.parent);
  else list.select(findBestMatch());
}

function findBestMatch() {
  const query = fold(byId("search").value.trim());
  const exact = query ? list.items.findIndex((row) => !row.isContext && fold(row.concept.label) === query) : -1;
  return exact >= 0 ? exact : list.items.findIndex((row) => !row.isContext);
}

// Unfold the tree down to a concept, and select it.
function reveal(concept, parent = concept.links[0]?.parent) {
  const path = parent ? [parent, ...tree.listAncestors(parent)] : [];
  for (const each of isUnplaced(concept) ? [UNPLACED] : path) setUnfolded(each, true);
  refreshList();
  const index = findRow({ concept, link: parent && { parent } });
  if (index >= 0) list.select(index);
}

function goTo(concept) {
  byId("search").value = byId("filter").value = byId("view").value = "";
  isNarrowed = false;
  reveal(concept);
}

function setUnfolded(concept, isWanted) {
  if (isNarrowed) foldedMatches[isWanted ? "delete" : "add"](concept);
  else unfolded[isWanted ? "add" : "delete"](concept);
}

function toggleFold(concept) {
  setUnfolded(concept, !isUnfolded(concept));
  refreshList();
}

function unfoldAll(isWanted) {
  for (const concept of [...tree.concepts, UNPLACED]) setUnfolded(concept, isWanted);
  refreshList();
}

// Unfold as many levels as make a list that can be taken in.
function unfoldFirstLevels() {
  let level = tree.tops.filter((top) => !isUnplaced(top));
  let count = level.length;
  while (level.length) {
    const below = level.flatMap(({ children }) => children.map(({ child }) => child));
    count += below.length;
    if (count > ROWS_UNFOLDED_AT_FIRST && level.length > 10) break;
    for (const concept of level) unfolded.add(concept);
    level = [...new Set(below)];
  }
  unfolded.add(UNPLACED);
}

function stepIn({ concept, isBranch }) {
  if (isBranch && !isUnfolded(concept)) toggleFold(concept);
  else if (isBranch) list.select(list.index + 1);
}

function stepOut({ concept, isBranch, depth }) {
  if (isBranch && isUnfolded(concept)) toggleFold(concept);
  else if (depth) list.select(list.items.findLastIndex((row, index) => index < list.index && row.depth < depth));
}

// The next link to review may be in a folded branch.
function selectNextToReview() {
  const hasNewBelow = findMatches(isNew)[0];
  const isWanted = (row) => isNew(row) || (row.isBranch && !isUnfolded(row.concept) && hasNewBelow.has(row.concept));
  const opens = (row) => row && isWanted(row) && row.isBranch && hasNewBelow.has(row.concept) && !isUnfolded(row.concept);
  for (let tries = 0; tries < 100; tries += 1) {
    if (opens(list.selected)) toggleFold(list.selected.concept);
    list.selectNext(isWanted, list.index + 1);
    if (!list.selected || isNew(list.selected) || !opens(list.selected)) return;
  }
}

// Drawing

const ORIGINS = { added: "added", ...(rows.some((row) => row[2] === "base") && { term: "new" }) };
const drawOrigin = ({ origin }) => (ORIGINS[origin] ? span(`badge ${origin}`, ORIGINS[origin]) : "");
const drawName = (concept) => element("button", { className: "name", lang: language, onclick: () => goTo(concept) }, concept.label);
const join = (nodes, separator) => nodes.flatMap((node, index) => (index ? [separator, node] : [node]));

function drawRow(row) {
  const { concept, link, depth, isBranch, isContext } = row;
  const status = statusOf(row);
  const isOpen = isBranch && isUnfolded(concept);
  const classes = ["entry", status, isContext && "context", concept.isHeading && "heading", isBranch && "branch"];
  const drawn = element("div", { className: classes.filter(Boolean).join(" "), title: concept.definition ?? "" });
  if (depth !== undefined) {
    const indent = span("indent", "");
    indent.style.width = `${Math.min(depth, DEEPEST_INDENT) * 1.25}rem`;
    const twist = span("twist", isBranch ? (isOpen ? "▾" : "▸") : "");
    if (isBranch) twist.onclick = () => toggleFold(concept);
    Object.assign(drawn, { ariaLevel: depth + 1, ariaExpanded: isBranch ? String(isOpen) : null });
    drawn.append(indent, twist);
  }
  drawn.append(span("term", concept.label, language), drawOrigin(concept));
  if (depth === undefined) drawn.append(span("arrow", "→"), span("parent", link.parent.label, language), drawOrigin(link.parent));
  if (isBranch && !isOpen && !isNarrowed) drawn.append(span("count", thousands(listBelow(concept).length)));
  const score = link?.score === undefined || status === "accepted" ? "" : link.score.toFixed(2);
  drawn.append(span(link?.score < 0.5 ? "score weak" : "score", score), span("sign", { accepted: "✓", rejected: "✕" }[status] ?? ""));
  return drawn;
}

// Highlight the labels in a sentence, whatever their case and the endings of their words.
function markLabels(sentence, concepts) {
  const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const inflect = (word) => (word.length > 3 ? `${escape([...word].slice(0, word.length > 5 ? -2 : -1).join(""))}\\p{L}{0,4}` : `${escape(word)}s?`);
  const labels = concepts.flatMap(({ label, variants }) => [label, ...variants]).sort((one, other) => other.length - one.length);
  const phrases = labels.map((label) => label.split(/[\s-]+/).map(inflect).join("[\\s-]+"));
  return sentence.split(new RegExp(`(?<!\\p{L})(${phrases.join("|")})(?!\\p{L})`, "iu")).map(highlight);
}

function drawSentences(heading, sentences = [], concepts) {
  const drawn = sentences.map((sentence) => element("p", { lang: language }, ...markLabels(sentence, concepts)));
  return drawn.length ? [element("h2", {}, heading), ...drawn] : [];
}

function describeConcept(concept) {
  const origins = { added: "A general word that was added", base: "From the base", root: "The root" };
  const count = concept.children.length;
  const facts = [
    isExcluded(concept) && "Left out of the next run",
    origins[concept.origin],
    concept.origin === "base" && concept.id !== concept.label.toLowerCase().replaceAll(" ", "_") && concept.id,
    concept.variants.length && `also ${concept.variants.join(", ")}`,
    count && `${thousands(count)} directly below`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function drawLink({ concept, link }) {
  if (!link) return [span("note", isUnplaced(concept) ? "No likely parent was found. Give it one below." : "This is a top concept.")];
  const { parent, score, evidence, status } = link;
  const grounds = evidence === undefined ? "Moved here in this review" : `Evidence: ${evidence}`;
  const hasScore = score !== undefined && evidence !== "accepted in review";
  return [
    element("div", { className: "claim" }, span("note", status === "rejected" ? "is not a kind of " : "is a kind of "), drawName(parent), " ", drawOrigin(parent)),
    parent.definition ? element("p", { lang: language }, parent.definition) : "",
    element("p", { className: "note" }, hasScore ? `${grounds} · score ${score.toFixed(2)}` : grounds),
  ];
}

function drawOtherParents({ concept, link }) {
  const standing = concept.links.filter((other) => other !== link && isStanding(other)).map(({ parent }) => drawName(parent));
  const rejected = (tree.decisionOn(concept).parents ?? []).filter((each) => !isStanding(each) && !(link && isSameParent(each, link.parent)));
  return [
    standing.length ? element("p", { className: "note" }, "Also under ", ...join(standing, ", ")) : "",
    rejected.length ? element("p", { className: "note" }, `Rejected: ${rejected.map(({ label }) => label).join(", ")}`) : "",
  ];
}

// Return the job's alternatives or, once something is typed, the concepts that match it.
function listOffers({ concept, link }) {
  const typed = tidy(byId("typed").value);
  if (!typed) {
    const offers = concept.proposed.flatMap(({ parent, alternatives }) => [parent, ...alternatives]);
    return [...new Set(offers)].filter((offer) => offer !== link?.parent).slice(0, 9);
  }
  const words = splitQuery(typed);
  const isExact = ({ id, label, variants }) => id === typed || [label, ...variants].some((each) => typedKey(each) === typedKey(typed));
  const found = tree.concepts.filter((each) => each.id === typed || words.every((word) => searchText(each).includes(word)));
  const exact = found.filter(isExact);
  const others = found.filter((each) => !exact.includes(each)).sort((one, other) => one.label.length - other.label.length);
  const offers = [...exact, ...others.filter((each) => each !== concept)].slice(0, Math.max(MATCHES_OFFERED, exact.length));
  return exact.length ? offers : [...offers, { id: "", label: typed, links: [], isTyped: true }];
}

function drawOffers() {
  const row = list.selected;
  const isTyping = Boolean(tidy(byId("typed").value));
  const drawOffer = (offer, index) => {
    const place = offer.links.length ? `under ${offer.links[0].parent.label}` : "";
    const note = offer.isTyped ? "add as a new word" : [place, offer.definition].filter(Boolean).join(" · ");
    const key = isTyping ? (index ? "" : "Enter") : index + 1;
    return element("button", { className: "offer", onclick: () => move(row, offer) },
      key ? element("kbd", {}, key) : "", element("b", { lang: language }, offer.label), drawOrigin(offer), span("note", note));
  };
  byId("offers").replaceChildren(...listOffers(row).map(drawOffer));
}

function drawPanel() {
  const row = list.selected;
  byId("entry").hidden = !row || Boolean(row.concept.isHeading);
  byId("nothing").hidden = !byId("entry").hidden;
  byId("nothing").textContent = row ? "No likely parent was found for these terms. They stay out of taxonomy.ttl until you place them." : "Nothing to show.";
  if (byId("entry").hidden) return;
  const { concept, link } = row;
  const path = link ? [link.parent, ...tree.listAncestors(link.parent)].slice(0, DEEPEST_INDENT).reverse() : [];
  byId("path").replaceChildren(...join(path.map(drawName), " › "));
  byId("concept").replaceChildren(span("", concept.label, language), " ", drawOrigin(concept));
  byId("facts").textContent = describeConcept(concept);
  byId("definition").textContent = concept.definition ?? "";
  byId("link").className = statusOf(row);
  byId("claim").replaceChildren(...drawLink(row), ...drawOtherParents(row));
  byId("verdicts").hidden = !link;
  byId("accept").ariaPressed = String(link?.status === "accepted");
  byId("reject").ariaPressed = String(link?.status === "rejected");
  byId("exclude").hidden = concept.origin !== "term";
  byId("exclude").ariaPressed = String(isExcluded(concept));
  byId("refusal").hidden = true;
  byId("typed").value = "";
  drawOffers();
  const shown = new Set(link?.sentences);
  byId("sentences").replaceChildren(
    ...drawSentences("Sentences that link them", [...shown], [concept, link?.parent]),
    ...drawSentences("The term in use", concept.examples.filter((each) => !shown.has(each)), [concept]),
  );
}

function drawTotals() {
  const statuses = [];
  for (const concept of tree.concepts) {
    for (const link of concept.links) if (link.status !== "base") statuses.push(statusOf(rowOf(link)));
  }
  drawProgress(store, statuses);
}

// Keys and controls

const onSelected = (action) => () => list.selected && !list.selected.concept.isHeading && action(list.selected);

const actions = {
  ...commonActions(list, isNew),
  ArrowRight: () => list.selected && stepIn(list.selected),
  ArrowLeft: () => list.selected && stepOut(list.selected),
  n: selectNextToReview,
  a: onSelected((row) => judgeAndMoveOn(row, "accepted")),
  r: onSelected((row) => judgeAndMoveOn(row, "rejected")),
  c: onSelected(({ concept }) => decide(concept, {}) && reveal(concept)),
  x: onSelected(toggleExclusion),
  m: () => byId("typed").focus(),
  u: undo,
  s: save,
};
const moveToOffer = (index) => onSelected((row) => listOffers(row)[index] && move(row, listOffers(row)[index]))();
bindKeys(actions, (digit) => moveToOffer(digit - 1));
bindSearch(startList);
byId("typed").oninput = drawOffers;
byId("typed").onkeydown = (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  if (event.key === "Escape") drawPanel();
  else if (tidy(byId("typed").value)) moveToOffer(0);
  byId("list").focus();
};
byId("accept").onclick = actions.a;
byId("reject").onclick = actions.r;
byId("clear").onclick = actions.c;
byId("exclude").onclick = actions.x;
byId("save").onclick = save;
byId("unfold").onclick = () => unfoldAll(true);
byId("fold").onclick = () => unfoldAll(false);
byId("view").onchange = byId("filter").onchange = () => {
  startList();
  byId("list").focus();
};

store.onchange = () => {
  tree.rebuild();
  drawTotals();
  refreshList();
};
deferLeavingFields();
offerReplacedWork(store);
unfoldFirstLevels();
drawTotals();
refreshList();
list.selectNext(isNew, 0);
byId("list").focus();
