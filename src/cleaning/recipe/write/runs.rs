//! Steps in a row that do cell by cell what one edit does to their whole columns.

use super::step::{Step, crossed, spans};
use super::writer::Writer;
use crate::cleaning::recipe::script::{Action, parse_edit};
use crate::edits::{CopyRange, Edit, Fill, Replace, Set, UnmergeRange};
use crate::syntax::Range;
use crate::table::{Dimension, Rect, Value};
use crate::values::is_numeric;

/// What the steps of a run have in common.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Set,
    Copy,
    Fill(Dimension),
    Unmerge { fill: bool },
}

impl Kind {
    fn of(edit: &Edit) -> Option<Kind> {
        let set = edit.as_operation::<Set>().map(|_| Kind::Set);
        set.or_else(|| edit.as_operation::<CopyRange>().map(|_| Kind::Copy))
            .or_else(|| {
                edit.as_operation::<Fill>()
                    .map(|it| Kind::Fill(it.dimension))
            })
            .or_else(|| {
                edit.as_operation::<UnmergeRange>()
                    .map(|it| Kind::Unmerge { fill: it.fill })
            })
    }
}

impl Writer<'_> {
    /// Writes the first steps as one edit, if there is such an edit, and returns how many they are.
    pub(super) fn write_run(&mut self, steps: &[Step]) -> Option<usize> {
        let (kind, body) = (Kind::of(&steps[0].edit)?, self.body()?);
        let part_of_body = |step: &Step| {
            let rects = Some(step.rects()).filter(|_| Kind::of(&step.edit) == Some(kind))?;
            let hull = rects.iter().copied().reduce(Rect::hull)?;
            (hull.rows.first >= body.first && hull.rows != body).then_some(hull)
        };
        let run: Vec<Rect> = steps.iter().map_while(part_of_body).collect();
        let first = run.first()?.top_left();
        let in_one_column = run.iter().take_while(|it| it.cols == run[0].cols).count();
        let value = |step: &Step| step.edit.as_operation::<Set>().map(|it| it.value);
        let new = value(&steps[0]);
        let alike = steps[..in_one_column]
            .iter()
            .take_while(|it| value(it) == new)
            .count();

        let mut lengths = vec![run.len(), in_one_column, alike];
        lengths.dedup();
        for length in lengths {
            // One corrected cell is no rule.
            let area: u64 = run[..length.min(in_one_column)]
                .iter()
                .map(|it| it.area())
                .sum();
            if matches!(kind, Kind::Set | Kind::Copy) && area < 2 {
                continue;
            }
            let cols = crossed(&run[..length], Dimension::Col);
            let names = self.names(&cols).map(|names| Range::Columns(names.into()));
            let range = names
                .clone()
                .or_else(|| Range::from_row(body.first, &spans(&cols)))?;
            let old = self.table.content(first).value;
            let mut edits = self
                .whole_column_edits(kind, (old, new.flatten()), &range)
                .into_iter();
            let goal = &steps[length - 1].after;
            let Some(edit) = edits.find(|edit| self.gives(&Action::Edit(edit.clone()), goal))
            else {
                continue;
            };
            if names.is_none() {
                self.pin(*cols.last()?);
                self.count_rows();
            }
            self.check_replacement(&edit);
            self.write(Action::Edit(edit));
            return Some(length);
        }
        None
    }

    /// The edits of `range` that a run may add up to, likeliest first. It began by making `new` of `old`.
    fn whole_column_edits(
        &self,
        kind: Kind,
        (old, new): (Value, Value),
        range: &Range,
    ) -> Vec<Edit> {
        let range = || range.clone();
        let fill = |dimension| {
            Edit::new(Fill {
                is_nested: false,
                dimension,
                range: range(),
            })
        };
        match kind {
            Kind::Copy => vec![fill(Dimension::Row)],
            Kind::Fill(dimension) => vec![fill(dimension)],
            Kind::Unmerge { fill } => vec![Edit::new(UnmergeRange {
                range: range(),
                fill,
            })],
            Kind::Set => {
                let mut edits = vec![
                    Edit::new(Replace {
                        old,
                        new,
                        range: range(),
                    }),
                    fill(Dimension::Row),
                ];
                // A label that is filled in by hand is filled down, not put in every empty cell.
                if old.is_none() && !is_numeric(self.table.pool().texts().of(new)) {
                    edits.reverse();
                }
                edits.splice(
                    ..0,
                    parse_edit(&format!("TRIM {}", range()), self.table.pool()),
                );
                edits
            }
        }
    }
}
