
// Draws a table, a page of rows at a time. Values only ever become text nodes.

const ROWS_ON_A_PAGE = 100;
const FIGURE = /^[-+−(]?\p{Sc}?\s?\d[\d.,' ]*\s?[%\p{Sc}]?\)?$/u;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false && child !== ""));
  return made;
}

const button = (label, onclick, properties) => element("button", { onclick, ...properties }, label);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const letters = (col) => (col < 26 ? "" : letters(Math.floor(col / 26) - 1)) + String.fromCharCode(65 + (col % 26));
const address = ([row, col]) => letters(col) + (row + 1);

class Grid {
  // `marks` has the sets `cells` (by address), `rows` and `cols`, and `kind`, the class of such lines.
  // `onPick` hears of the cell that the reader chooses.
  constructor(columns, { merges, used }, label, marks, onPick, rowsOnAPage = ROWS_ON_A_PAGE) {
    Object.assign(this, { columns, merges, used, label, marks, onPick, rowsOnAPage });
    this.height = columns[0]?.length ?? 0;
    this.markedRows = [...new Set([...marks.rows, ...marks.rowsOfCells])].sort((a, b) => a - b);
    this.element = element("div", { className: "grid" });
    this.turnTo(this.markedRows[0] ?? 0);
  }

  // Shows the page that has this row.
  turnTo(row) {
    this.first = row - (row % this.rowsOnAPage);
    this.end = Math.min(this.first + this.rowsOnAPage, this.height);
    if (!this.height) return this.element.replaceChildren(element("p", { className: "quiet" }, "The table is empty."));
    const lineClass = (lines, line) => (lines.has(line) ? this.marks.kind : "");
    const heads = this.columns.map((_, col) => element("th", { scope: "col", className: lineClass(this.marks.cols, col) }, letters(col)));
    const body = element("tbody");
    const pieces = this.pieces();
    // For each address on this page, the element that covers it.
    this.cells = new Map();
    for (let row = this.first; row < this.end; row++) {
      const line = element("tr", {}, element("th", { scope: "row", className: lineClass(this.marks.rows, row) }, String(row + 1)));
      this.columns.forEach((_, col) => {
        if (!this.cells.has(address([row, col]))) line.append(this.cell(row, col, pieces.get(address([row, col]))));
      });
      body.append(line);
    }
    body.querySelector("td").tabIndex = 0;
    body.onclick = ({ target }) => target.closest("td") && this.pick(target.closest("td").place);
    body.onkeydown = (event) => this.onKey(event);
    const table = element("table", { ariaLabel: this.label, role: "grid" }, element("thead", {}, element("tr", {}, element("td"), ...heads)), body);
    this.element.replaceChildren(element("div", { className: "scroller" }, table), this.footer());
  }

  // The merged rectangles on this page, by the address of their first cell there.
  pieces() {
    const pieces = new Map();
    for (const group of this.merges) {
      for (const [top, left, bottom, right] of group) {
        const [first, last] = [Math.max(top, this.first), Math.min(bottom, this.end - 1)];
        const whole = group.map(([t, l, b, r]) => `${address([t, l])}:${address([b, r])}`).slice(0, 8).join(", ");
        if (first <= last) pieces.set(address([first, left]), { rowSpan: last - first + 1, colSpan: right - left + 1, title: `merged: ${whole}` });
      }
    }
    return pieces;
  }

  cell(row, col, piece) {
    const value = this.columns[col][row];
    const cell = element("td", { tabIndex: -1, place: [row, col], ...piece }, value);
    cell.dataset.cell = address([row, col]);
    let [isChanged, isInMarkedLines] = [false, true];
    for (let down = 0; down < cell.rowSpan; down++) {
      for (let right = 0; right < cell.colSpan; right++) {
        const member = address([row + down, col + right]);
        this.cells.set(member, cell);
        isChanged ||= this.marks.cells.has(member);
        isInMarkedLines &&= this.marks.rows.has(row + down) || this.marks.cols.has(col + right);
      }
    }
    cell.classList.toggle("merged", Boolean(piece));
    cell.classList.toggle("figure", FIGURE.test(value));
    if (isInMarkedLines) cell.classList.add(this.marks.kind);
    else if (isChanged) cell.classList.add("changed");
    return cell;
  }

  footer() {
    const [rows, cols] = this.used;
    const isPart = rows > this.height || cols > this.columns.length;
    const size = `${count(rows, "row")}, ${count(cols, "column")}`;
    const part = isPart ? `; this page has only the first ${count(this.height, "row")} and ${count(this.columns.length, "column")}` : "";
    const footer = element("div", { className: "footer" }, element("span", {}, size + part));
    if (this.height <= this.rowsOnAPage) return footer;
    const turner = (label, row) =>
      button(label, () => {
        this.turnTo(row);
        const same = [...this.element.querySelectorAll("button:enabled")].find((it) => it.textContent === label);
        (same ?? this.element.querySelector("tbody td")).focus();
      }, { disabled: !(row >= 0 && row < this.height) });
    footer.append(element("span", {}, `Rows ${number(this.first + 1)}–${number(this.end)}`), turner("Earlier rows", this.first - 1), turner("Later rows", this.end));
    if (this.markedRows.length) footer.append(turner("Next change", this.markedRows.find((row) => row >= this.end)));
    return footer;
  }

  // Gives a cell the focus, on whichever page it is.
  focus([row, col]) {
    if (!(row >= 0 && row < this.height && col >= 0 && col < this.columns.length)) return null;
    if (row < this.first || row >= this.end) this.turnTo(row);
    const cell = this.cells.get(address([row, col]));
    this.element.querySelector("td[tabindex='0']").tabIndex = -1;
    cell.tabIndex = 0;
    cell.focus();
    return cell;
  }

  pick(place) {
    document.querySelector(".picked")?.classList.remove("picked");
    this.focus(place)?.classList.add("picked");
    this.onPick(place);
  }

  onKey(event) {
    const { place, rowSpan, colSpan } = event.target;
    const moves = { ArrowUp: [-1, 0], ArrowDown: [rowSpan, 0], ArrowLeft: [0, -1], ArrowRight: [0, colSpan] };
    const move = moves[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (move) this.focus([place[0] + move[0], place[1] + move[1]]);
    else if (event.key === "Enter" || event.key === " ") this.pick(place);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
