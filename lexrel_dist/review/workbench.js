// The parts of workbench.html that do not depend on what is being reviewed.

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const tidy = (text) => text.normalize("NFC").replace(/[\s\p{Cc}]+/gu, " ").trim();
const splitQuery = (text) => fold(text).split(/\s+/).filter(Boolean);
const thousands = (number) => number.toLocaleString("en");

// Strings become text nodes, so nothing from a corpus or a reviewer is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (className, text, lang) => element("span", lang ? { className, lang } : { className }, text);
// For a list of plain and highlighted text in turn.
const highlight = (text, index) => (index % 2 ? element("mark", {}, text) : text);

// A list that draws only the rows in view, so that its length costs nothing. One row is selected.
class LongList {
  static ROW_HEIGHT = 36;
  items = [];
  index = 0;

  constructor(drawRow, onSelect) {
    this.drawRow = drawRow;
    this.onSelect = onSelect;
    this.box = byId("list");
    this.box.onscroll = () => this.draw();
    addEventListener("resize", () => this.draw());
  }

  get selected() {
    return this.items[this.index];
  }

  show(items, selected) {
    this.items = items;
    byId("rows").style.height = `${items.length * LongList.ROW_HEIGHT}px`;
    this.select(items.indexOf(selected));
  }

  select(index) {
    this.index = Math.max(0, Math.min(index, this.items.length - 1));
    // Two rows stay in view on either side of the selected one.
    const latest = (this.index - 2) * LongList.ROW_HEIGHT;
    const earliest = (this.index + 3) * LongList.ROW_HEIGHT - this.box.clientHeight;
    this.box.scrollTop = Math.min(latest, Math.max(earliest, this.box.scrollTop));
    this.draw();
    this.onSelect();
  }

  // Select the first wanted item from an index on, or else from the top.
  selectNext(isWanted, from) {
    const later = this.items.findIndex((item, index) => index >= from && isWanted(item));
    const next = later >= 0 ? later : this.items.findIndex(isWanted);
    if (next >= 0) this.select(next);
  }

  draw() {
    const first = Math.floor(this.box.scrollTop / LongList.ROW_HEIGHT);
    const count = Math.ceil(this.box.clientHeight / LongList.ROW_HEIGHT) + 1;
    const rows = this.items.slice(first, first + count).map((item, offset) => {
      const index = first + offset;
      const row = Object.assign(this.drawRow(item), {
        id: `row-${index}`,
        role: "option",
        ariaSelected: String(index === this.index),
        onclick: () => this.select(index),
      });
      row.style.top = `${index * LongList.ROW_HEIGHT}px`;
      row.style.height = `${LongList.ROW_HEIGHT}px`;
      return row;
    });
    byId("rows").replaceChildren(...rows);
    this.box.setAttribute("aria-activedescendant", `row-${this.index}`);
  }
}

// Leaving a field redraws the page, which would take a row or a button from under the pointer.
// So the field is left only once the click has arrived.
function deferLeavingFields() {
  const main = document.querySelector("main");
  const isControl = ({ target }) => target.closest("button, [role=option]");
  main.addEventListener("mousedown", (event) => isControl(event) && event.preventDefault());
  main.addEventListener("click", (event) => isControl(event) && byId("list").focus(), { capture: true });
}

// Show how far the review has come, and whether its work is safe.
function drawProgress(store, statuses) {
  const count = (status) => statuses.filter((each) => each === status).length;
  const accepted = count("accepted");
  const rejected = count("rejected");
  const left = statuses.length - accepted - rejected;
  byId("progress").textContent = `${thousands(accepted)} accepted · ${thousands(rejected)} rejected · ${thousands(left)} to review`;
  byId("unsaved").hidden = store.isSaved;
  byId("not-kept").hidden = store.isKept;
}

function offerReplacedWork(store) {
  byId("replaced").hidden = !store.findReplacedReports().length;
  byId("adopt").onclick = () => {
    store.adoptReplacedReports();
    byId("replaced").hidden = true;
    store.onchange();
  };
}

function bindSearch(refreshList) {
  byId("search").oninput = refreshList;
  byId("search").onkeydown = (event) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    byId("list").focus();
  };
}

// Return the actions of the keys that mean the same in every review.
function commonActions(list, isToReview) {
  const move = (step) => () => list.select(list.index + step);
  return {
    ArrowDown: move(1), j: move(1), PageDown: move(10), End: move(Infinity),
    ArrowUp: move(-1), k: move(-1), PageUp: move(-10), Home: move(-Infinity),
    ArrowRight: () => byId("panel").scrollBy(0, 200),
    ArrowLeft: () => byId("panel").scrollBy(0, -200),
    n: () => list.selectNext(isToReview, list.index + 1),
    "/": () => byId("search").select(),
  };
}

// Run the action of each key, unless the key is meant for a field or for the browser.
// Digits go by their place on the keyboard, since Shift changes what they type.
function bindKeys(actions, onDigit) {
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
    if (event.ctrlKey || event.metaKey) {
      if (key !== "s") return;
      event.target.blur();
      actions.s();
    } else if (event.altKey || event.target.matches("input[type=text], input[type=search], select")) {
      return;
    } else if (Object.hasOwn(actions, key)) {
      actions[key]();
    } else if (digit) {
      onDigit(Number(digit[1]), event.shiftKey);
    } else {
      return;
    }
    event.preventDefault();
  });
}
