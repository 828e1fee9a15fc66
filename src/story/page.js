
// The page: an overview, a view of each step, and the panel that tells where a value came from.

const OVERVIEW = -1;
const ROWS_IN_PRINT = 500;
const LONGEST_QUOTE = 80;
const byId = (id) => document.getElementById(id);
const noMarks = () => ({ cells: new Set(), rowsOfCells: new Set(), rows: new Set(), cols: new Set(), kind: "" });
const quoted = (value) =>
  value === "" ? "nothing" : element("q", {}, value.length > LONGEST_QUOTE ? value.slice(0, LONGEST_QUOTE) + "…" : value);
const sentence = (text) => text && text[0].toUpperCase() + text.slice(1) + ".";

class Page {
  constructor(data) {
    this.tables = new Tables(data);
    this.chapters = data.chapters;
    this.last = this.chapters.length - 1;
    document.title = byId("title").textContent = data.title;
    byId("summary").textContent = `${count(this.last, "step")} from the sheet as it came to the table as it is. Click any cell to see where its value came from.`;
    for (let index = OVERVIEW; index <= this.last; index++) {
      const link = element("button", { onclick: () => this.show(index) }, ...this.entry(index));
      byId("steps").append(element("li", {}, link));
      byId("choice").append(element("option", { value: index }, this.name(index) + (index > 0 ? `: ${this.chapters[index].command.slice(0, 60)}` : "")));
    }
    byId("choice").onchange = ({ target }) => this.show(Number(target.value));
    byId("previous").onclick = () => this.show(this.index - 1);
    byId("next").onclick = () => this.show(this.index + 1);
    document.onkeydown = (event) => this.onKey(event);
    window.onbeforeprint = () => this.preparePrint();
    window.onhashchange = () => this.followAddress();
    this.followAddress();
  }

  name(index) {
    return index === OVERVIEW ? "Overview" : index === 0 ? "As it came" : `Step ${this.chapters[index].step}`;
  }

  // A step in the list.
  entry(index) {
    const { command = "", note = "" } = index > 0 ? this.chapters[index] : {};
    return [element("b", {}, this.name(index)), command && element("code", {}, command), note && element("i", {}, note)];
  }

  // `#5` is step 5, and `#5-B2` also picks a cell there.
  followAddress() {
    const [, step, col, row] = /^#(\d+)(?:-([A-Z]+)(\d+))?$/.exec(location.hash) ?? [];
    this.show(this.chapters.findIndex((chapter) => String(chapter.step) === step));
    const index = [...(col ?? "")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    if (row && this.index >= 0) this.grid.pick([row - 1, index - 1]);
  }

  onKey(event) {
    if (event.ctrlKey !== event.altKey || event.metaKey || event.target.tagName === "SELECT") return;
    const by = { "[": -1, ArrowLeft: -1, "]": 1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") this.closeOrigin();
    else if (by) this.show(this.index + by);
    else return;
    event.preventDefault();
  }

  show(index, isBefore = false) {
    if (index < OVERVIEW || index > this.last) return;
    this.index = byId("choice").value = index;
    byId("previous").disabled = index === OVERVIEW;
    byId("next").disabled = index === this.last;
    byId("origin").hidden = true;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = byId("steps").children[index + 1].firstChild;
    link.setAttribute("aria-current", "step");
    link.scrollIntoView({ block: "nearest" });
    byId("stage").replaceChildren(index === OVERVIEW ? this.overview() : this.step(index, isBefore));
  }

  gridOf(index, label, marks = noMarks(), rowsOnAPage = undefined) {
    const explain = (cell) => this.explain(index, cell);
    return new Grid(this.tables.at(index), this.chapters[index], label, marks, explain, rowsOnAPage);
  }

  overview(rowsOnAPage) {
    const section = (index, label) => element("section", {}, element("h2", {}, label), this.gridOf(index, label, noMarks(), rowsOnAPage).element);
    return element("div", { className: "overview" }, section(0, "As it came"), section(this.last, "As it is"));
  }

  step(index, isBefore) {
    const marks = this.marks(index, isBefore);
    this.grid = this.gridOf(isBefore ? index - 1 : index, this.name(index), marks);
    const side = (label, wanted) =>
      button(label, () => {
        this.show(index, wanted);
        document.querySelector("[aria-pressed='true']").focus();
      }, { ariaPressed: String(wanted === isBefore) });
    const [rows, cols] = this.chapters[index].deleted.map((runs) => expand(runs).length);
    const key = (kind, label) => element("span", { className: `key ${kind}` }, label);
    const legend = element("div", { className: "legend" },
      element("span", { className: "sides", role: "group", ariaLabel: "The table before or after this step" }, side("Before", true), side("After", false)),
      marks.cells.size > 0 && key("changed", isBefore ? "will change" : "changed"),
      marks.rows.size + marks.cols.size > 0 && key(marks.kind, isBefore ? "will be deleted" : "new"),
      !isBefore && rows + cols > 0 && element("span", { className: "quiet" }, "“Before” shows what was deleted."));
    return element("section", {}, ...this.account(index), index > 0 && legend, this.grid.element);
  }

  // What a step was, and why it was made.
  account(index) {
    const { command, answer, note, time } = this.chapters[index];
    const name = this.name(index) + (index > 0 && index === this.last ? ", as it is" : "");
    return [
      element("h2", {}, name, element("time", {}, time)),
      answer && element("p", {}, sentence(answer)),
      index > 0 && element("pre", {}, command),
      note && element("blockquote", {}, note),
    ];
  }

  marks(index, isBefore) {
    const marks = noMarks();
    if (index === 0) return marks;
    const { rows, cols, deleted } = this.chapters[index];
    const made = (lines) => lines.flatMap((was, line) => (was === NEW ? line : []));
    [marks.rows, marks.cols] = (isBefore ? deleted.map(expand) : [rows, cols].map(made)).map((lines) => new Set(lines));
    marks.kind = isBefore ? "deleted" : "added";
    for (const changed of this.tables.changed(index)) {
      const before = this.tables.placeBefore(index, changed);
      const cell = isBefore ? before : changed;
      if (!cell || marks.rows.has(cell[0]) || marks.cols.has(cell[1])) continue;
      marks.cells.add(address(cell));
      marks.rowsOfCells.add(cell[0]);
    }
    return marks;
  }

  explain(index, cell) {
    const value = this.tables.value(index, cell);
    if (value === undefined) return;
    const entries = this.tables.trail(index, cell).map((entry) => this.cause(entry));
    byId("origin").replaceChildren(
      button("×", () => this.closeOrigin(), { className: "close", ariaLabel: "Close" }),
      element("h2", {}, `${address(cell)} `, value === "" ? "is empty" : element("q", {}, value)),
      entries.length ? element("ol", {}, ...entries) : element("p", { className: "quiet" }, "No step has written anything here."));
    byId("origin").hidden = false;
    document.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
  }

  closeOrigin() {
    byId("origin").hidden = true;
    document.querySelector(".picked")?.focus();
    document.querySelector(".picked")?.classList.remove("picked");
  }

  // One entry of a trail, in words. Each cell that it names leads there.
  cause({ index, cell, origin, from, own, value }) {
    const link = (label, at, place) =>
      button(label, () => {
        this.show(at);
        this.grid.pick(place);
      }, { className: "link" });
    const source = (at, place) => {
      const was = this.tables.value(at, place);
      return was === undefined ? [address(place)] : [quoted(was), " in ", link(address(place), at, place)];
    };
    const sources = [...from.map((it) => source(index - 1, it)), ...origin.imported.map((it) => source(0, it))];
    const listed = sources.flatMap((it, at) => (at ? [", ", ...it] : it));
    const old = own ? this.tables.value(index - 1, own) : "";
    const words = {
      imported: () => [`${address(cell)} had `, quoted(value)],
      unseen: () => ["Until then it was outside the part of the table that this page has"],
      written: () => (value === "" ? ["Cleared ", quoted(old ?? "")] : ["Wrote ", quoted(value), ...(old ? [" over ", quoted(old)] : [])]),
      turned: () => (old === undefined ? ["Made ", quoted(value)] : ["Turned ", quoted(old), " into ", quoted(value)]),
      copied: () => (this.tables.value(index - 1, from[0]) === value ? ["Took ", ...listed] : ["Made ", quoted(value), " from ", ...listed]),
      computed: () => ["Worked out ", quoted(value), " from ", ...listed],
    }[origin.how]();
    const [, command, note] = this.entry(index);
    return element("li", {}, link(this.name(index), index, cell), element("p", {}, ...words, "."), command, note);
  }

  preparePrint() {
    const steps = this.chapters.slice(1).map((_, at) => element("section", { className: "account" }, ...this.account(at + 1)));
    const overview = this.overview(ROWS_IN_PRINT);
    overview.firstChild.after(...steps);
    byId("printed").replaceChildren(overview);
  }
}

readData(byId("data").textContent).then(
  (data) => new Page(data),
  () => byId("summary").append("This browser cannot read the page. Please open it in a newer one."),
);
