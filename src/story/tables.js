// Builds the table after any step from the changes that chapter.rs wrote, and follows a value back.
// A table is a list of columns. One that a step leaves alone is shared with the table before.

const NEW = -1;
// Every so many steps a table is kept, and those between are built again when they are needed.
const KEPT_EVERY = 16;

// Large data is compressed, and is then one string.
async function readData(text) {
  const data = JSON.parse(text);
  if (typeof data !== "string") return data;
  const bytes = Uint8Array.from(atob(data), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function expand(runs) {
  return runs.flatMap((run) => {
    if (!Array.isArray(run)) return run;
    const [first, count] = run;
    return Array.from({ length: count }, (_, index) => (first < 0 ? first : first + index));
  });
}

// The group of each merged cell, by `row,col`.
function groupsByCell(merges) {
  const groups = new Map();
  for (const group of merges) {
    for (const [top, left, bottom, right] of group) {
      for (let row = top; row <= bottom; row++) {
        for (let col = left; col <= right; col++) groups.set(String([row, col]), group);
      }
    }
  }
  return groups;
}

class Tables {
  constructor({ chapters, origins }) {
    Object.assign(this, { chapters, origins, built: new Map() });
    const texts = [""];
    let merges = [];
    for (const chapter of chapters) {
      [chapter.rows, chapter.cols] = chapter.lines.map(expand);
      chapter.merges = merges = chapter.merges ?? merges;
      for (const run of chapter.cells) {
        for (let at = 3; at < run.length; at++) {
          if (typeof run[at] === "string") texts.push(run[at]);
          else run[at] = texts[run[at]];
        }
      }
    }
  }

  // The columns after the chapter with this index.
  at(index) {
    if (!this.built.has(index)) {
      for (const other of this.built.keys()) {
        if (other % KEPT_EVERY && Math.abs(other - index) > KEPT_EVERY) this.built.delete(other);
      }
      this.built.set(index, this.build(this.chapters[index], index ? this.at(index - 1) : []));
    }
    return this.built.get(index);
  }

  build({ rows, cols, turned, cells }, before) {
    const keepsRows = !turned && rows.length === before[0]?.length && rows.every((was, row) => was === row);
    const written = new Set(cells.map(([col]) => col));
    const columns = cols.map((col, index) => {
      if (keepsRows && col >= 0 && !written.has(index)) return before[col];
      return rows.map((row) => (row < 0 || col < 0 ? "" : turned ? before[row][col] : before[col][row]));
    });
    for (const [col, first, , ...values] of cells) {
      values.forEach((value, offset) => (columns[col][first + offset] = value));
    }
    return columns;
  }

  // It is undefined for a cell outside the part that is shown.
  value(index, [row, col]) {
    return this.at(index)[col]?.[row];
  }

  // Where a cell of a chapter stood before it, or null.
  placeBefore(index, [row, col]) {
    const { rows, cols, turned } = this.chapters[index];
    if (!(rows[row] >= 0 && cols[col] >= 0)) return null;
    return turned ? [cols[col], rows[row]] : [rows[row], cols[col]];
  }

  // Each cell that a chapter changed.
  *changed(index) {
    for (const run of index ? this.chapters[index].cells : []) {
      if (this.origins[run[2]].how === "unseen") continue;
      for (let offset = 0; offset < run.length - 3; offset++) yield [run[1] + offset, run[0]];
    }
    if (index) yield* this.regrouped(index);
  }

  // Each cell that a chapter merged with others or unmerged, even if its value stayed.
  *regrouped(index) {
    const [before, after] = [index - 1, index].map((at) => groupsByCell(this.chapters[at].merges));
    if (!before.size && !after.size) return;
    const { rows, cols } = this.chapters[index];
    for (let col = 0; col < cols.length; col++) {
      for (let row = 0; row < rows.length; row++) {
        const place = this.placeBefore(index, [row, col]);
        const [was, is] = [before.get(String(place)), after.get(String([row, col]))];
        // A group is the same if it has the cells that it had, as far as those are left.
        const first = is && this.placeBefore(index, is[0]);
        if (place && (!was !== !is || (first && before.get(String(first)) !== was))) yield [row, col];
      }
    }
  }

  // What made a cell what it is after a chapter, newest first. Each entry has the chapter's index,
  // the cell, its origin, its value, and the cells that this came from.
  trail(index, cell) {
    const entries = [];
    for (; index >= 0 && cell; index--) {
      const [row, col] = cell;
      const run = this.chapters[index].cells.find((it) => it[0] === col && row >= it[1] && row < it[1] + it.length - 3);
      const own = this.placeBefore(index, cell);
      if (!run) {
        cell = own;
        continue;
      }
      const origin = this.origins[run[2]];
      const from = origin.from.map(([down, right]) => [row + down, col + right]);
      entries.push({ index, cell, origin, from, own, value: run[3 + row - run[1]] });
      const isOneSource = from.length === 1 && !origin.imported.length;
      // What a value was written over is worth knowing too.
      const isOwn = origin.how === "turned" || (origin.how === "written" && own && this.value(index - 1, own));
      cell = isOwn ? own : isOneSource ? from[0] : null;
    }
    return entries;
  }
}
