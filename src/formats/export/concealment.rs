//! What a workbook or a page is not to show plainly, because the file that it came from did not.

use foldhash::HashMap;

use crate::formats::number_format::Blanking;
use crate::table::{Cell, Dimension, Span, Style, Table};

/// The hidden lines of a table, and its cells that are blanked or struck out.
#[derive(Clone, Default)]
pub(crate) struct Concealment {
    /// Rows, and then columns. The spans ascend, and do not touch.
    lines: [Vec<Span>; 2],
    cells: HashMap<Cell, Veil>,
}

/// How the value of one cell is kept from view.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Veil {
    /// The cell looks empty, as under the number format `;;;`.
    pub(crate) is_blank: bool,
    pub(crate) is_struck: bool,
}

impl Concealment {
    /// Whether anything may be concealed, in this table or in its sheet as that was imported.
    /// It reads no cell, and is false for most tables.
    pub(crate) fn is_possible_in(table: &Table) -> bool {
        table.has_hidden_lines() || table.has_struck_cells() || has_blanking_format(table)
    }

    /// By the looks that the table has.
    pub(crate) fn of(table: &Table) -> Concealment {
        let mut concealment = Concealment {
            lines: Dimension::BOTH.map(|dimension| table.hidden(dimension)),
            cells: HashMap::default(),
        };
        let may_be_blank = has_blanking_format(table);
        if !may_be_blank && !table.has_struck_cells() {
            return concealment;
        }
        let (texts, styles) = (table.pool().texts(), table.pool().styles());
        let own_formats: Vec<Blanking> = styles.list().iter().map(blanking_of).collect();
        let mut file_formats: HashMap<String, Blanking> = HashMap::default();
        let used = table.used().rect();
        for (piece, content) in used.into_iter().flat_map(|used| table.contents(used)) {
            let text = texts.of(content.value);
            for cell in piece.cells() {
                let mut is_blanked_in_file = || {
                    table.number_format(cell).is_some_and(|code| {
                        let format = file_formats.entry(code);
                        let format = format.or_insert_with_key(|code| Blanking::parse(code));
                        format.hides(text)
                    })
                };
                let own_format = &own_formats[usize::from(content.style.0)];
                let veil = Veil {
                    is_blank: may_be_blank && (own_format.hides(text) || is_blanked_in_file()),
                    is_struck: table.look(cell).font.struck,
                };
                concealment.cover(cell, veil);
            }
        }
        concealment
    }

    /// The lines may come in any order.
    pub(crate) fn hide(&mut self, dimension: Dimension, mut lines: Vec<Span>) {
        let hidden = &mut self.lines[dimension.pick(0, 1)];
        lines.append(hidden);
        *hidden = Span::union(lines);
    }

    /// Adds to whatever veil the cell has.
    pub(crate) fn cover(&mut self, cell: Cell, veil: Veil) {
        if veil != Veil::default() {
            let own = self.cells.entry(cell).or_default();
            own.is_blank |= veil.is_blank;
            own.is_struck |= veil.is_struck;
        }
    }

    /// Takes in that of a part of this table, whose `body`, the rows below its header, stands
    /// `shift` further down here. `place` says where each of its columns stands.
    pub(crate) fn add(
        &mut self,
        part: &Concealment,
        body: Option<Span>,
        shift: u32,
        place: impl Fn(u32) -> Option<u32>,
    ) {
        let rows = part.hidden(Dimension::Row).iter();
        let rows = rows.filter_map(|rows| rows.overlap(body?));
        let rows = rows.map(|rows| rows.moved_to(rows.first + shift));
        self.hide(Dimension::Row, rows.collect());
        let cols = part.hidden(Dimension::Col).iter().flat_map(|it| it.iter());
        self.hide(
            Dimension::Col,
            cols.filter_map(&place).map(Span::one).collect(),
        );
        for (cell, &veil) in &part.cells {
            let row = if cell.row == 1 { 1 } else { cell.row + shift };
            if let Some(col) = place(cell.col) {
                self.cover(Cell { row, col }, veil);
            }
        }
    }

    pub(super) fn hidden(&self, dimension: Dimension) -> &[Span] {
        &self.lines[dimension.pick(0, 1)]
    }

    #[inline]
    pub(crate) fn hides(&self, dimension: Dimension, line: u32) -> bool {
        let hidden = self.hidden(dimension);
        let next = hidden.get(hidden.partition_point(|lines| lines.last < line));
        next.is_some_and(|lines| lines.contains(line))
    }

    #[inline]
    pub(crate) fn veil(&self, cell: Cell) -> Veil {
        self.cells.get(&cell).copied().unwrap_or_default()
    }

    /// Whether the cell has a veil, or lies in a hidden line.
    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.hides(Dimension::Row, cell.row)
            || self.hides(Dimension::Col, cell.col)
            || self.cells.contains_key(&cell)
    }
}

fn has_blanking_format(table: &Table) -> bool {
    let styles = table.pool().styles();
    let mut formats = styles.list().iter().map(blanking_of);
    formats.any(|format| format.hides_anything())
}

fn blanking_of(style: &Style) -> Blanking {
    match style {
        Style::Number(code) | Style::Moment(code) => Blanking::parse(code),
        _ => Blanking::default(),
    }
}
