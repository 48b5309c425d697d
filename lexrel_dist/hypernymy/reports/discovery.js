// Searching the hypernyms that were discovered for some terms.

const TERMS_PER_PAGE = 100;
const OTHERS_NAMED = 3;
const { language, answers, skipped } = JSON.parse(byId("data").textContent);
const terms = [
  ...answers.map(([term, hypernyms]) => ({ term, hypernyms })),
  ...skipped.map(([term, reason]) => ({ term, hypernyms: [], reason })),
];
let found = [];

const cell = (className, ...children) => element("td", { className }, ...children);
const drawAnswer = ([hypernym, percentage, evidence]) => [
  cell("", span("", hypernym, language)), cell("number", percentage ? `${percentage}%` : "<1%"), cell("note", evidence ?? ""),
];

function drawOthers(others) {
  if (!others.length) return "";
  const names = others.slice(0, OTHERS_NAMED).map(([hypernym]) => hypernym).join(", ");
  const summary = element("summary", { lang: language }, others.length > OTHERS_NAMED ? `${names}, …` : names);
  const table = element("table", {}, ...others.map((answer) => element("tr", {}, ...drawAnswer(answer))));
  return element("details", {}, summary, table);
}

function drawTerm({ term, hypernyms: [first, ...others], reason }) {
  const noAnswer = element("td", { className: "note", colSpan: 4 }, `No answer: ${reason}`);
  const cells = first ? [...drawAnswer(first), cell("", drawOthers(others))] : [noAnswer];
  return element("tr", {}, cell("best", span("", term, language)), ...cells);
}

function showMore() {
  const body = byId("matches");
  body.append(...found.slice(body.rows.length, body.rows.length + TERMS_PER_PAGE).map(drawTerm));
  byId("more").hidden = body.rows.length >= found.length;
}

// Terms that match come before those of which only a hypernym does.
function search() {
  const words = splitQuery(byId("search").value);
  const matches = (text) => words.every((word) => text.includes(word));
  for (const each of words.length ? terms : []) each.texts ??= [each.term, ...each.hypernyms.map(([word]) => word)].map(fold);
  const byTerm = terms.filter(({ texts }) => matches(texts?.[0]));
  found = [...new Set([...byTerm, ...terms.filter(({ texts }) => texts?.some(matches))])];
  byId("found").textContent = `${thousands(found.length)} found`;
  byId("matches").replaceChildren();
  showMore();
}

byId("search").oninput = search;
byId("more").onclick = showMore;
search();
