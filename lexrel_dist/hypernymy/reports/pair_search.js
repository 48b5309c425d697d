"use strict";

const ROWS_PER_PAGE = 100;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const numbers = (text) => JSON.parse(`[${text}]`);
const fold = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

const sides = [data.hyponym, data.hypernym].map(({ terms, rows }) => ({
  terms,
  folded: terms.map(fold),
  rows: numbers(rows),
}));
const figures = [data.score, data.probability].filter((text) => text !== undefined).map(numbers);
let found = [];

// Rows are in order of score. Those that have the very term come before those that contain it.
function search() {
  const query = fold(byId("search").value).trim();
  const [hyponymFit, hypernymFit] = sides.map(({ folded }) =>
    Uint8Array.from(folded, (term) => (term === query ? 2 : term.includes(query))),
  );
  const [exact, partial] = [[], []];
  sides[0].rows.forEach((hyponym, row) => {
    const fit = Math.max(hyponymFit[hyponym], hypernymFit[sides[1].rows[row]]);
    if (fit) (fit === 2 ? exact : partial).push(row);
  });
  found = exact.concat(partial);
  byId("found").textContent = `${found.length.toLocaleString("en")} found`;
  byId("matches").replaceChildren();
  showMore();
}

function showMore() {
  const body = byId("matches");
  for (const row of found.slice(body.rows.length, body.rows.length + ROWS_PER_PAGE)) {
    const line = body.insertRow();
    for (const side of sides) line.insertCell().textContent = side.terms[side.rows[row]];
    const values = figures.map((hundredths) => (hundredths[row] / 100).toFixed(2));
    for (const text of [...values, (row + 1).toLocaleString("en")]) {
      Object.assign(line.insertCell(), { textContent: text, className: "number" });
    }
  }
  byId("more").hidden = body.rows.length >= found.length;
}

byId("search").addEventListener("input", search);
byId("more").addEventListener("click", showMore);
search();
