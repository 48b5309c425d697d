// Reviewing a lexicon. A decision is { status, headword, translations: [{ text, lemmas, status }] },
// as in mwe/decisions/resolving.py, and any of its fields may be missing.

const { reportId, codes, columns, meanings, weakConfidence, rows, decisions, otherRows } = JSON.parse(byId("data").textContent);
const isBilingual = codes.length > 1;
const store = new DecisionStore(reportId, decisions);
const list = new LongList(drawRow, () => {
  drawPanel();
  byId("panel").scrollTop = 0;
});
const entries = rows.map(([expression, headword, grammar, variants, figures, senses], index) => ({
  place: index + 1, expression, headword, grammar, variants, figures,
  senses: senses.map(([text, lemmas, count, score, confidence, examples]) => ({ text, lemmas, count, score, confidence, examples })),
}));
const expressions = new Set(entries.map((entry) => entry.expression));

// What is decided

const decisionOn = (entry) => store.get(entry.expression);
const statusOf = (entry) => decisionOn(entry).status || "new";
const isNew = (entry) => statusOf(entry) === "new";
const headwordOf = (entry) => decisionOn(entry).headword || entry.headword;
const isApproved = ({ status }) => status === "chosen" || status === "accepted";
const isWeak = (sense) => !isApproved(sense) && (sense.confidence ?? 1) < weakConfidence;
const isSame = (one, other) => one.text.toLowerCase() === other.text.toLowerCase();

// Return the corpus's translations and then the reviewer's own, each with its status.
function translationsOf(entry) {
  const verdicts = (decisionOn(entry).translations ?? []).filter(({ text }) => text);
  const found = entry.senses.filter(({ text }) => text);
  const others = verdicts.filter((verdict) => !found.some((sense) => isSame(sense, verdict)));
  return [...found, ...others].map((sense) => {
    const { text = sense.text, status } = verdicts.find((verdict) => isSame(sense, verdict)) ?? {};
    return { ...sense, text, status };
  });
}

function firstTranslation(entry) {
  const kept = translationsOf(entry).filter(({ status }) => status !== "rejected");
  return kept.find(({ status }) => status === "chosen") ?? kept.find(isApproved) ?? kept[0];
}

// Deciding

function decide(entry, changes) {
  store.set(entry.expression, { ...decisionOn(entry), ...changes });
}

// Give a translation a status, or none. To approve a translation is also to accept its entry.
function judge(entry, { text, lemmas }, status) {
  const verdict = { text, lemmas, status };
  const isReplaced = (other) => isSame(other, verdict) || (status === "chosen" && other.status === "chosen");
  const translations = (decisionOn(entry).translations ?? []).filter((other) => !isReplaced(other));
  if (status) translations.push(verdict);
  decide(entry, isApproved(verdict) ? { translations, status: "accepted" } : { translations });
}

function toggle(entry, sense, status) {
  judge(entry, sense, sense.status === status ? undefined : status);
}

// The translation in view is accepted too, so that a larger corpus cannot put another in its place.
function accept(entry) {
  const first = firstTranslation(entry);
  if (first && !isApproved(first)) judge(entry, first, "chosen");
  else decide(entry, { status: "accepted" });
  list.select(list.index + 1);
}

function reject(entry) {
  decide(entry, { status: "rejected" });
  list.select(list.index + 1);
}

function correctHeadword(entry, text) {
  if (text === headwordOf(entry)) return;
  decide(entry, text ? { headword: text, status: "accepted" } : { headword: "" });
}

function typeTranslation(entry, text) {
  if (!text) return;
  const known = translationsOf(entry).find((sense) => isSame(sense, { text }));
  judge(entry, { text, lemmas: known?.lemmas }, "chosen");
}

function undo() {
  const expression = store.undo();
  const index = list.items.findIndex((entry) => entry.expression === expression);
  if (index >= 0) list.select(index);
}

// The file has every decision, also those on entries that this report lacks and those on links.
function save() {
  const table = [];
  for (const expression of store.keys()) {
    const { status, headword, translations = [] } = store.get(expression);
    const entry = { expression, status, headword };
    table.push(...translations.map((each) => ({ ...entry, translation: each.text, translation_status: each.status, translation_lemmas: each.lemmas })));
    if (!translations.length && (status || headword)) table.push(entry);
  }
  store.save(["expression", "status", "headword", "translation", "translation_status", "translation_lemmas"], [...table, ...otherRows]);
}

// Drawing

const times = (count) => (count === 1 ? "once" : `${thousands(count)} times`);

function formatFigure(value) {
  if (Number.isInteger(value)) return thousands(value);
  return Math.abs(value) < 0.01 ? value.toExponential(1) : value.toFixed(2);
}

function drawRow(entry) {
  const status = statusOf(entry);
  const sign = span("sign", { accepted: "✓", rejected: "✕", new: "" }[status]);
  const row = element("div", { className: `entry ${status}`, title: status }, span("place", entry.place ?? ""), sign);
  row.append(span("term", headwordOf(entry), codes[0]));
  const first = firstTranslation(entry);
  if (isBilingual) row.append(span(first && !isWeak(first) ? "first" : "first weak", first?.text ?? "–", codes[1]));
  return row;
}

function drawExamples({ examples }) {
  return examples.map(([number, ...sides]) => {
    const sentences = codes.map((lang, side) => element("div", { lang }, ...sides[side].map(highlight)));
    const label = element("span", { className: "note", title: "The number of the sentence" }, number);
    return element("div", { className: "example" }, label, ...sentences);
  });
}

function describeEvidence({ count, confidence, score }) {
  if (!count) return "from the review";
  if (confidence !== null) return `seen ${times(count)} · confidence ${Math.round(100 * confidence)}%`;
  return `seen ${times(count)} · score ${formatFigure(score)}`;
}

function drawTranslation(entry, sense, index) {
  const button = (label, status, title) => element("button", {
    title,
    className: status === "rejected" ? "no" : "",
    ariaPressed: String(sense.status === status),
    onclick: () => toggle(entry, sense, status),
  }, label);
  return element("div", { className: `sense ${sense.status ?? ""}` },
    index < 9 ? element("kbd", {}, index + 1) : "",
    element("b", { lang: codes[1] }, sense.text),
    isWeak(sense) ? span("badge", "weak") : "",
    span("note", describeEvidence(sense)),
    button("Choose", "chosen", "Make this the first translation"),
    button("Also right", "accepted", "Keep this as a further translation"),
    button("Wrong", "rejected", "Leave this translation out"));
}

// The sentences of each translation that is not rejected, and then those that have none.
function drawSentences(entry) {
  const kept = translationsOf(entry).filter(({ status, examples }) => status !== "rejected" && examples?.length);
  return [...kept, ...entry.senses.filter(({ text }) => !text)].flatMap((sense) => {
    const heading = sense.text || (isBilingual ? `No translation found, ${times(sense.count)}` : "In the corpus");
    return [element("h2", {}, heading), ...drawExamples(sense)];
  });
}

function describeEntry(entry) {
  if (!entry.place) return "Decided earlier, and not among this report's entries.";
  const facts = [
    entry.grammar,
    `seen ${times(entry.figures[columns.indexOf("count")])}`,
    entry.variants && `also written ${entry.variants}`,
    headwordOf(entry) !== entry.headword && `corrected from “${entry.headword}”`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function drawFigure(value, column) {
  if (value === null) return "";
  const name = columns[column];
  const figure = element("td", { className: "number" }, formatFigure(value));
  return element("tr", {}, element("th", {}, name), figure, element("td", {}, meanings[name] ?? ""));
}

function drawPanel() {
  const entry = list.selected;
  byId("entry").hidden = !entry;
  byId("nothing").hidden = Boolean(entry);
  if (!entry) return;
  byId("headword").value = headwordOf(entry);
  byId("typed").value = "";
  byId("accept").ariaPressed = String(statusOf(entry) === "accepted");
  byId("reject").ariaPressed = String(statusOf(entry) === "rejected");
  byId("facts").textContent = describeEntry(entry);
  byId("senses").replaceChildren(...translationsOf(entry).map((sense, index) => drawTranslation(entry, sense, index)));
  byId("sentences").replaceChildren(...drawSentences(entry));
  byId("figures").replaceChildren(...entry.figures.map(drawFigure));
}

// Searching and sorting

function matches(entry, words) {
  entry.text ??= fold([entry.expression, entry.headword, entry.variants, ...entry.senses.map(({ text }) => text)].join("\n"));
  const { headword = "", translations = [] } = decisionOn(entry);
  const text = entry.text + fold(["", headword, ...translations.map((each) => each.text)].join("\n"));
  return words.every((word) => text.includes(word));
}

// Entries that were rejected earlier, or that this corpus lacks, can still be decided anew.
function listAbsentEntries() {
  const absent = [...store.keys()].filter((expression) => !expressions.has(expression));
  return absent.map((expression) => ({ expression, headword: expression, figures: [], senses: [] }));
}

const ORDERS = new Map([
  ["rank", (entry) => entry.place],
  ["headword", headwordOf],
  ...(isBilingual ? [["translation", (entry) => firstTranslation(entry)?.text]] : []),
  ...columns.map((name, column) => [name, ({ figures }) => (figures[column] == null ? null : -figures[column])]),
]);

// Entries that lack the value come last, in either direction.
function sortEntries(found) {
  const valueOf = ORDERS.get(byId("order").value);
  const direction = byId("reverse").ariaPressed === "true" ? -1 : 1;
  const valued = found.map((entry) => [valueOf(entry), entry]);
  const known = valued.filter(([value]) => value != null);
  const compare = typeof known[0]?.[0] === "string" ? new Intl.Collator().compare : (a, b) => a - b;
  known.sort(([a], [b]) => direction * compare(a, b));
  return [...known, ...valued.filter(([value]) => value == null)].map(([, entry]) => entry);
}

function refreshList() {
  const status = byId("filter").value;
  const words = splitQuery(byId("search").value);
  let found = entries;
  if (status === "accepted" || status === "rejected") found = [...found, ...listAbsentEntries()];
  if (status) found = found.filter((entry) => statusOf(entry) === status);
  if (words.length) found = found.filter((entry) => matches(entry, words));
  byId("found").textContent = `${thousands(found.length)} found`;
  list.show(sortEntries(found));
}

// Keys and controls

const onSelected = (action) => () => list.selected && action(list.selected);

function startTyping(field) {
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

// A field's text counts on Enter or on leaving the field. Escape abandons it.
function bindField(field, commit) {
  field.onchange = onSelected((entry) => commit(entry, tidy(field.value)));
  field.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") drawPanel();
    if (event.key === "Escape" || event.key === "Enter") byId("list").focus();
  };
}

const actions = {
  ...commonActions(list, isNew),
  a: onSelected(accept),
  r: onSelected(reject),
  c: onSelected((entry) => store.set(entry.expression, {})),
  e: () => startTyping(byId("headword")),
  t: () => startTyping(byId("typed")),
  u: undo,
  s: save,
};
bindKeys(actions, (digit, isShifted) => {
  const sense = list.selected && translationsOf(list.selected)[digit - 1];
  if (sense && isShifted) toggle(list.selected, sense, "rejected");
  else if (sense) judge(list.selected, sense, "chosen");
});
bindField(byId("headword"), correctHeadword);
bindField(byId("typed"), typeTranslation);
byId("accept").onclick = actions.a;
byId("reject").onclick = actions.r;
byId("clear").onclick = actions.c;
byId("save").onclick = save;
bindSearch(refreshList);
byId("order").append(...[...ORDERS.keys()].map((name) => element("option", {}, name)));
byId("order").onchange = byId("filter").onchange = () => {
  refreshList();
  byId("list").focus();
};
byId("reverse").onclick = ({ target }) => {
  target.ariaPressed = String(target.ariaPressed !== "true");
  refreshList();
};

store.onchange = () => {
  drawProgress(store, entries.map(statusOf));
  list.draw();
  drawPanel();
};
deferLeavingFields();
offerReplacedWork(store);
refreshList();
list.selectNext(isNew, 0);
store.onchange();
byId("list").focus();
