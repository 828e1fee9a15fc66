//! Steps in a row that do cell by cell what one edit does to their whole columns.

use super::lines::{crossed, open_ranges};
use super::order::Step;
use super::spelled::Spelled;
use super::writer::Writer;
use crate::syntax::spell_value;
use crate::table::{Dimension, Shape, Span};
use crate::values::is_numeric;

/// What it costs of the writer's budget to try a run at all, besides its length.
const COST_OF_A_TRY: u32 = 1000;

impl Writer<'_> {
    /// Writes the first steps as one edit, if there is such an edit, and returns how many they are.
    pub(super) fn write_run(&mut self, steps: &[Step], edits: &[Option<Spelled>]) -> Option<usize> {
        let (first, body) = (edits[0].as_ref()?, self.body()?);
        let run = self.cells_of_run(edits, body);
        let (cell, cols) = (run.first()?.first_cell(), run[0].hull().cols);
        let area = |length: usize| run[..length].iter().map(Shape::area).sum::<u64>();
        let in_one_column = run
            .iter()
            .take_while(|cells| cells.hull().cols == cols)
            .count();
        // One corrected cell is no rule.
        if first.name() == "SET" && area(in_one_column) < 2 {
            return None;
        }
        self.run_budget = self
            .run_budget
            .saturating_sub(run.len() as u32 + COST_OF_A_TRY);

        let same_column = edits.iter().flatten().take(in_one_column);
        let alike = same_column
            .take_while(|edit| edit.from(2) == first.from(2))
            .count();
        let old = self.text(cell.row, cell.col);
        for length in [run.len(), in_one_column, alike] {
            if matches!(first.name(), "SET" | "COPY") && area(length) < 2 {
                continue;
            }
            let cols = crossed(run[..length].iter().flat_map(Shape::rects), Dimension::Col);
            let names = self.names(&cols);
            let range = names
                .clone()
                .unwrap_or_else(|| open_ranges(&cols, body.first));
            let mut lines = whole_column_edits(first, &old, &range).into_iter();
            let Some(line) = lines.find(|line| self.gives(line, &steps[length - 1].after)) else {
                continue;
            };
            self.check_header();
            if names.is_none() {
                self.pin(*cols.last()?);
            }
            if line.starts_with("REPLACE") {
                self.expect_spelling(&range, &old);
            }
            self.write(line.trim_end());
            return Some(length);
        }
        None
    }

    /// The cells of each of the first edits, as long as they are of one kind and take a part of the body.
    fn cells_of_run(&self, edits: &[Option<Spelled>], body: Span) -> Vec<Shape> {
        let kind = edits[0]
            .as_ref()
            .map(Spelled::name)
            .filter(|name| !matches!(*name, "MERGE" | "PUT"));
        let part_of_body = |edit: &Option<Spelled>| {
            let cells = self.cells_of(edit.as_ref().filter(|edit| Some(edit.name()) == kind)?)?;
            let rows = cells.hull().rows;
            (rows.first >= body.first && rows != body).then_some(cells)
        };
        let run = edits.iter().map_while(part_of_body);
        run.take(self.run_budget as usize).collect()
    }
}

/// The edits of `range` that a run may add up to, likeliest first. Its `first` edit replaced `old`.
fn whole_column_edits(first: &Spelled, old: &str, range: &str) -> Vec<String> {
    let fill = format!("FILL DOWN {range}");
    match first.name() {
        "SET" => {
            let trim = format!("TRIM {range}");
            let replace = format!("REPLACE {} {} {range}", spell_value(old), first.word(2));
            // A label that is filled in by hand is filled down, not put in every empty cell.
            match old.is_empty() && !is_numeric(&first.value(2)) {
                true => vec![trim, fill, replace],
                false => vec![trim, replace, fill],
            }
        }
        "COPY" => vec![fill],
        "FILL" => vec![format!("FILL {} {range}", first.word(1))],
        "UNMERGE" => vec![format!("UNMERGE {range} {}", first.word(2))],
        _ => Vec::new(),
    }
}
