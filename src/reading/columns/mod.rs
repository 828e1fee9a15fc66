//! The names and the role of each column of a table.

mod names;
mod signs;

use super::block::{Column, ColumnRole, Verdict};
use super::draft::{self, Alternative, BlockDraft};
use super::model::{OUT_OF_ORDER, Scores, likeliest, margins, only};
use crate::base::doubt::DoubtKind;
use crate::base::error::Result;
use crate::table::{Dimension, Span};
use signs::{ColumnTallies, Holds};

/// The states, in the order of their weights.
const ROLES: [ColumnRole; 4] = [
    ColumnRole::Labels,
    ColumnRole::Figures,
    ColumnRole::Flags,
    ColumnRole::Note,
];
const FIGURES: usize = 1;
const FLAGS: usize = 2;
const NOTE: usize = 3;
/// Another role is a doubt if it is this near.
const NEAR: f64 = 0.25;

impl BlockDraft<'_> {
    /// Their numbers are not judged yet.
    pub(super) fn read_columns(&mut self) -> Result<()> {
        let all = ColumnTallies::of(self);
        let cols = Vec::from_iter(all.tallies.iter().map(|it| it.col));
        let mut later = all.tallies.iter().skip(1);
        let first_value = later.find(|it| it.holds == Holds::Numbers);
        let first_value = first_value.or(all.tallies.get(1)).map_or(0, |it| it.col);
        let spreads = names::spreads(self, &cols, first_value);
        let names = names::names(self, &cols, &spreads);
        // Flags belong to the figures on their left.
        let may_follow = |before, state| state != FLAGS || before == FIGURES;
        let (weights, states) = (self.reader.weights, ROLES.map(<&str>::from));
        let order = weights.transitions("column.after", &states, may_follow);
        let margins = margins(&self.column_scores(&all, &names)?, &order);

        let (mut columns, mut doubts) = (Vec::new(), Vec::new());
        for ((tally, names), margins) in all.tallies.iter().zip(names).zip(margins) {
            // Nobody can type that a column has flags, and words give no figures whatever their role.
            let (state, rival) = likeliest(&margins, |state, other, margin| {
                let matters = tally.has_many_numbers || state == NOTE || other == NOTE;
                margin < NEAR && state != FLAGS && other != FLAGS && tally.filled > 0 && matters
            });
            if let Some(rival) = rival {
                let ways = [state, rival].map(|state| Alternative {
                    phrase: format!("{}s", states[state]),
                    role: states[state].into(),
                });
                let (col, name) = ((Dimension::Col, Span::one(tally.col)), names.join(" / "));
                doubts.push(draft::doubt(DoubtKind::ColumnRole, col, &name, ways));
            }
            columns.push(Column {
                number: tally.col,
                role: ROLES[state.min(NOTE)],
                names,
                numbers: Verdict::Leave,
            });
        }
        let own = columns.iter().filter(|it| it.role != ColumnRole::Note);
        let extent = own.map(|it| Span::one(it.number)).reduce(Span::hull);
        self.block.area.cols = extent.unwrap_or(self.block.area.cols);
        (self.block.columns, self.block.spreads) = (columns, spreads);
        self.block.long_doubts.extend(doubts);
        Ok(())
    }

    fn column_scores(&self, all: &ColumnTallies, names: &[Vec<String>]) -> Result<Vec<Scores>> {
        let (reader, rows) = (self.reader, self.block.area.rows);
        let (mut items, mut left, mut own) = (Vec::new(), Default::default(), all.signs(0, names));
        for (index, tally) in all.tallies.iter().enumerate() {
            reader.progress.check()?;
            let (right, [holds, shape]) = (all.signs(index + 1, names), all.contexts(index));
            let contexts = [
                ("column", &own),
                (&holds, &own),
                (&shape, &own),
                ("column.left", &left),
                ("column.right", &right),
            ];
            let subject = format_args!("column {} {} {}", tally.col, rows.first, rows.last);
            let mut scores = reader.score(subject, &contexts);
            if index == 0 {
                scores[FLAGS] += OUT_OF_ORDER;
            }
            let told = reader.corrections.column(tally.col);
            let is_allowed = |role: &ColumnRole| told.is_none_or(|told| told == *role);
            items.push(only(scores, |state| {
                ROLES.get(state).is_some_and(is_allowed)
            }));
            (left, own) = (own, right);
        }
        Ok(items)
    }
}
