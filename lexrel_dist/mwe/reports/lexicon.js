"use strict";
const PAGE = 100, TRANSLATIONS_IN_A_ROW = 3;
const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const { columns, codes, rows } = JSON.parse(byId("data").textContent);
const isBilingual = codes.length > 1;
const collator = new Intl.Collator();

const entries = rows.map(([expression, figures, senses], index) => {
  const translations = senses.map(([translation]) => translation).filter(Boolean);
  const keys = [index + 1, expression, ...(isBilingual ? [translations[0] ?? null] : []), ...figures];
  return { expression, figures, senses, keys, text: fold([expression, ...translations].join("\n")) };
});
const headings = ["#", "Expression", ...(isBilingual ? ["Translations"] : []), ...columns];
const isText = (column) => column > 0 && column < headings.length - columns.length;
let sortedBy = 0, direction = 1, found = entries, shown = 0;

// Strings become text nodes, so nothing from the corpus is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const note = (text) => element("span", { className: "note" }, text);
const decimal = (value) => (value && Math.abs(value) < 0.01 ? value.toExponential(1) : value.toFixed(2));
const figure = (text) => element("td", { className: "number" }, text);
const measure = (value, i) => figure(value === null ? "" : columns[i] === "count" ? value : decimal(value));
const sentence = (pieces, lang) =>
  element("div", { lang }, ...pieces.map((text, i) => (i % 2 ? element("mark", {}, text) : text)));

function details(entry) {
  const parts = entry.senses.flatMap(([translation, count, score, examples]) => [
    ...(isBilingual
      ? [element("h3", {}, translation || "No translation", note(` ×${count}${score === null ? "" : `, score ${decimal(score)}`}`))]
      : []),
    ...examples.map(([number, ...sides]) =>
      element("div", { className: "example" }, note(number), ...codes.map((code, i) => sentence(sides[i], code)))),
  ]);
  return element("tr", { className: "details" }, element("td", { colSpan: headings.length }, ...parts));
}

function summary(entry) {
  const best = entry.senses.filter(([translation]) => translation).slice(0, TRANSLATIONS_IN_A_ROW);
  const parts = best.flatMap(([translation, count], i) => [i ? ", " : "", translation, note(` ×${count}`)]);
  return element("td", {}, ...(best.length ? parts : [note("no translation")]));
}

function row(entry) {
  const opener = element("button", { ariaExpanded: "false" }, entry.expression);
  const cells = [figure(entry.keys[0]), element("td", {}, opener), ...(isBilingual ? [summary(entry)] : [])];
  const made = element("tr", { className: "entry" }, ...cells, ...entry.figures.map(measure));
  made.onclick = () => {
    const wasOpen = opener.ariaExpanded === "true";
    opener.ariaExpanded = String(!wasOpen);
    if (wasOpen) made.nextSibling.remove();
    else made.after(details(entry));
  };
  return made;
}

function showMore() {
  byId("rows").append(...found.slice(shown, (shown += PAGE)).map(row));
  byId("more").hidden = shown >= found.length;
}

function refresh() {
  const words = fold(byId("search").value).split(/\s+/);
  found = entries.filter((entry) => words.every((word) => entry.text.includes(word)));
  byId("found").textContent = `${found.length.toLocaleString("en")} found`;
  byId("rows").replaceChildren();
  shown = 0;
  showMore();
}

function sortBy(column) {
  direction = column === sortedBy ? -direction : isText(column) || column === 0 ? 1 : -1;
  sortedBy = column;
  const compare = isText(column) ? collator.compare : (a, b) => a - b;
  entries.sort(({ keys: a }, { keys: b }) =>
    (a[column] === null) - (b[column] === null) || direction * compare(a[column], b[column]) || a[0] - b[0]);
  [...byId("headings").children].forEach((heading, i) => {
    heading.ariaSort = i !== column ? null : direction > 0 ? "ascending" : "descending";
  });
  refresh();
}

byId("headings").append(...headings.map((name, column) =>
  element("th", { className: isText(column) ? "" : "number" }, element("button", { onclick: () => sortBy(column) }, name))));
byId("search").oninput = refresh;
byId("more").onclick = showMore;
refresh();
