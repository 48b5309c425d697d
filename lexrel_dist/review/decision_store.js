// A reviewer's decisions: kept in the browser as they are made, and saved as a table.
"use strict";

// `given` has the decisions that the job was run with, as [key, decision] pairs. The changes made
// here lie over them. Each has its own item in the browser's storage, so that a keystroke writes
// little, and two tabs do not overwrite each other.
class DecisionStore {
  #given;
  #changes = new Map();
  #history = [];
  #reportId;
  isKept = true;
  isSaved = true;
  onchange = () => {};

  constructor(reportId, given) {
    this.#reportId = reportId;
    this.#given = new Map(given);
    this.#load();
    addEventListener("storage", () => {
      this.#load();
      this.onchange();
    });
  }

  get(key) {
    return this.#changes.get(key) ?? this.#given.get(key) ?? {};
  }

  keys() {
    return new Set([...this.#given.keys(), ...this.#changes.keys()]);
  }

  set(key, decision) {
    this.#history.push([key, this.get(key)]);
    this.#write(key, decision);
    this.onchange();
  }

  // Take back the last change, and return its key.
  undo() {
    if (!this.#history.length) return undefined;
    const [key, decision] = this.#history.pop();
    this.#write(key, decision);
    this.onchange();
    return key;
  }

  // Download the rows, which are objects, as a TSV file with these columns and any more that they have.
  save(columns, rows) {
    const header = [...new Set([...columns, ...rows.flatMap(Object.keys)])];
    const table = [header, ...rows.map((row) => header.map((column) => row[column]))];
    const lines = table.map((cells) => cells.map(escapeCell).join("\t") + "\n");
    // The byte order mark tells spreadsheets and the jobs that the file is UTF-8.
    const file = new Blob(["\ufeff", lines.join("")], { type: "text/tab-separated-values" });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "decisions.tsv" });
    link.click();
    this.isSaved = true;
    this.#useStorage((storage) => storage.removeItem(unsavedItem(this.#reportId)));
    this.onchange();
  }

  // Return the reports that a job has since replaced by this one, and whose work was never saved.
  findReplacedReports() {
    const start = unsavedItem("");
    const reports = this.#readItems(start).filter(([id, path]) => path === location.pathname && id !== this.#reportId);
    return reports.map(([id]) => id);
  }

  // Take over the work of those reports, except on entries that have been changed here.
  adoptReplacedReports() {
    for (const id of this.findReplacedReports()) {
      for (const [key, decision] of this.#readChanges(id)) {
        if (!this.#changes.has(key)) this.#write(key, decision);
      }
      this.#useStorage((storage) => storage.removeItem(unsavedItem(id)));
    }
  }

  #load() {
    for (const [key, decision] of this.#readChanges(this.#reportId)) this.#changes.set(key, decision);
    this.#useStorage((storage) => (this.isSaved = storage.getItem(unsavedItem(this.#reportId)) === null));
  }

  #write(key, decision) {
    this.#changes.set(key, decision);
    this.isSaved = false;
    this.#useStorage((storage) => {
      storage.setItem(unsavedItem(this.#reportId), location.pathname);
      storage.setItem(changeItem(this.#reportId, key), JSON.stringify(decision));
    });
  }

  #readChanges(reportId) {
    return this.#readItems(changeItem(reportId, "")).map(([key, text]) => [key, JSON.parse(text)]);
  }

  // Return the items whose names have this start, each with the rest of its name.
  #readItems(start) {
    const items = this.#useStorage((storage) => Object.entries(storage)) ?? [];
    return items.filter(([name]) => name.startsWith(start)).map(([name, text]) => [name.slice(start.length), text]);
  }

  // A browser may forbid storage or run out of it. The page then works on, and says so.
  #useStorage(action) {
    try {
      return action(localStorage);
    } catch {
      this.isKept = false;
      return undefined;
    }
  }
}

const changeItem = (reportId, key) => `lexrel/${reportId}/${key}`;
const unsavedItem = (reportId) => `lexrel/unsaved/${reportId}`;

// The escapes are those of files/delimited.py, whose reader undoes them.
function escapeCell(text = "") {
  const isLikeFormula = /^(?![+-]\d+([.,]\d+)?([eE][+-]?\d+)?$)'*[=+@-]/.test(text);
  const guarded = isLikeFormula ? `'${text}` : text;
  return guarded.includes('"') ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}
