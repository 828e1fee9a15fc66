//! Edits of single cells: the rule that several of them add up to, or else a guard on what they changed.

use super::order::Step;
use super::proof::each;
use super::spelled::Spelled;
use super::writer::Writer;
use crate::edits::is_numeric;
use crate::history::StepId;
use crate::syntax::{Letters, spell_value};
use crate::table::{Cell, Dimension, Rect, Shape, Span};

/// How a comment on an edit by hand starts. The step's number follows.
pub(super) const BY_HAND: &str = "# by hand, for that edition alone: step ";

/// The most cells of a row, or of an edit, and the most rows, that a guard lists.
const MOST_GUARDED: u32 = 10;

impl Writer<'_> {
    /// Writes an edit as it was typed, guarded by the values of its `cells` and of their rows.
    pub(super) fn by_hand(&mut self, step: StepId, line: &str, cells: Option<Shape>) {
        self.write(format!("{BY_HAND}{step}"));
        if let Some(cells) = cells {
            self.guard_cells(&cells);
        }
        self.write(line);
    }

    /// As [`Writer::by_hand`], for an edit of whole rows.
    pub(super) fn rows_by_hand(&mut self, step: StepId, line: &str, rows: &[Span]) {
        let cols = Span::between(1, self.table.used().cols.clamp(1, MOST_GUARDED));
        let cells = Shape::of(rows.iter().map(|&rows| Rect { rows, cols }).collect());
        self.by_hand(step, line, cells);
    }

    fn guard_cells(&mut self, cells: &Shape) {
        let is_small = cells.area() <= u64::from(MOST_GUARDED);
        if is_small {
            self.expect_was(cells.rects());
        }
        let all = || cells.rects().iter().flat_map(|rect| rect.cells());
        let is_telling = is_small && all().any(|cell| !self.text(cell.row, cell.col).is_empty());
        let mut rows = each(&Span::union(
            cells.rects().iter().map(|rect| rect.rows).collect(),
        ));
        if rows.len() > MOST_GUARDED as usize {
            rows.drain(MOST_GUARDED as usize / 2..rows.len() - MOST_GUARDED as usize / 2);
        }
        let cols = Span::between(1, self.table.used().cols.clamp(1, MOST_GUARDED));
        let is_blank = |row: u32| cols.iter().all(|col| self.text(row, col).is_empty());
        if rows[0] > 1 && is_blank(rows[0]) {
            rows.insert(0, rows[0] - 1);
        }
        // The same value may stand there by chance, in another record. An empty cell tells even less.
        let mut around = Vec::new();
        for row in rows {
            let is_label = |cell: &Cell| !is_numeric(&self.text(row, cell.col)) || cell.col == 1;
            let others = Rect {
                rows: Span::one(row),
                cols,
            }
            .cells()
            .filter(|&cell| !is_small || !cells.contains(cell));
            match is_telling {
                true => around.extend(others.filter(is_label).take(2).map(Rect::from)),
                false => around.extend(others.map(Rect::from)),
            }
        }
        if let Some(around) = Shape::of(around) {
            self.expect_was(around.rects());
        }
    }

    pub(super) fn expect_was(&mut self, rects: &[Rect]) {
        let mut cells: Vec<Cell> = rects.iter().flat_map(|rect| rect.cells()).collect();
        cells.sort();
        let values = cells
            .iter()
            .map(|cell| spell_value(&self.text(cell.row, cell.col)).into_owned());
        let range: Vec<String> = rects.iter().map(Rect::to_string).collect();
        self.expect(format!(
            "{} WAS {}",
            range.join(","),
            values.collect::<Vec<_>>().join(" ")
        ));
    }

    /// The cells that an edit's ranges have.
    pub(super) fn cells_of(&self, edit: &Spelled) -> Option<Shape> {
        let mut rects = Vec::new();
        for range in edit.ranges() {
            let cells = range.resolve(&self.table, Letters::AsTyped).ok()?;
            rects.extend(cells.iter().flat_map(Shape::rects));
        }
        Shape::union(rects)
    }

    /// Says the first steps as one, if they do cell by cell what one edit does to their columns.
    /// Returns how many steps that is.
    pub(super) fn explain_run(
        &mut self,
        steps: &[Step],
        edits: &[Option<Spelled>],
    ) -> Option<usize> {
        let (first, body) = (edits[0].as_ref()?, self.body()?);
        let part_of_body = |edit: &Option<Spelled>| {
            let edit = edit.as_ref().filter(|edit| edit.name() == first.name())?;
            let cells = self
                .cells_of(edit)
                .filter(|_| !matches!(edit.name(), "MERGE" | "PUT"))?;
            let rows = cells.hull().rows;
            (rows.first >= body.first && rows != body).then_some(cells)
        };
        let mut run: Vec<Shape> = Vec::new();
        for cells in edits
            .iter()
            .map_while(part_of_body)
            .take(self.run_budget as usize)
        {
            run.push(cells);
        }
        let cols = run.first()?.hull().cols;
        let in_one_column = run
            .iter()
            .take_while(|cells| cells.hull().cols == cols)
            .count();
        // One corrected cell is no rule.
        if first.name() == "SET" && run.iter().take(in_one_column).map(Shape::area).sum::<u64>() < 2
        {
            return None;
        }
        self.run_budget = self.run_budget.saturating_sub(run.len() as u32 + 1000);

        let cell = run[0].first_cell();
        let alike = edits
            .iter()
            .flatten()
            .take(in_one_column)
            .take_while(|edit| edit.from(2) == first.from(2))
            .count();
        for length in [run.len(), in_one_column, alike] {
            let cols = run[..length]
                .iter()
                .flat_map(Shape::rects)
                .map(|rect| rect.cols);
            let cols = each(&Span::union(cols.collect()));
            let named = self.names(&cols);
            let range = named
                .clone()
                .unwrap_or_else(|| open_ranges(&cols, body.first));
            let old = spell_value(&self.text(cell.row, cell.col)).into_owned();
            let lines = match first.name() {
                "SET" | "COPY" if run[..length].iter().map(Shape::area).sum::<u64>() < 2 => {
                    Vec::new()
                }
                "SET" => vec![
                    format!("TRIM {range}"),
                    format!("REPLACE {old} {} {range}", first.word(2)),
                    format!("FILL DOWN {range}"),
                ],
                "COPY" => vec![format!("FILL DOWN {range}")],
                "FILL" => vec![format!("FILL {} {range}", first.word(1))],
                "UNMERGE" => vec![format!("UNMERGE {range} {}", first.word(2))],
                _ => Vec::new(),
            };
            // One label that is filled in by hand is filled down, not put in every empty cell.
            let fills_label = old == "EMPTY" && !is_numeric(&first.value(2));
            let mut lines = lines;
            lines.sort_by_key(|line| fills_label && line.starts_with("REPLACE"));
            if let Some(line) = lines
                .into_iter()
                .find(|line| self.gives(line, &steps[length - 1].after))
            {
                self.check_header();
                if named.is_none() {
                    self.pin(*cols.last()?);
                }
                if line.starts_with("REPLACE") {
                    self.expect_spelling(&range, &self.text(cell.row, cell.col));
                }
                self.write(line.trim_end());
                return Some(length);
            }
        }
        None
    }
}

/// Some columns from a row down: `B2:C,F2:F`.
pub(super) fn open_ranges(cols: &[u32], row: u32) -> String {
    let spans = Span::coalesce(cols.iter().copied().map(Span::one));
    let label = |col| Dimension::Col.label(col);
    let ranges = spans
        .iter()
        .map(|span| format!("{}{row}:{}", label(span.first), label(span.last)));
    ranges.collect::<Vec<_>>().join(",")
}
