//! A given order for given lines. No command makes this edit: `pick` and `pull` do, to order lines as
//! they are on another branch.

use super::edit::Edit;
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::phrase::count;
use crate::table::{Change, Dimension, EditError, Follower, LineChange, Span, Stranded, Texts};

#[derive(Clone)]
pub(crate) struct Reorder {
    pub(crate) dimension: Dimension,
    /// These lines, each listed once, share out their places in this order. The others stay.
    pub(crate) lines: Vec<Span>,
}

impl Reorder {
    /// The order of all lines up to the last that is listed.
    fn order(&self) -> Vec<Span> {
        let places = Span::union(self.lines.clone());
        let mut order: Vec<u32> = (1..=places.last().map_or(1, |last| last.last)).collect();
        let lines = self.lines.iter().flat_map(|span| span.iter());
        for (place, line) in places.into_iter().flat_map(Span::iter).zip(lines) {
            order[place as usize - 1] = line;
        }
        Span::coalesce(order.into_iter().map(Span::one))
    }

    fn change(&self) -> LineChange {
        LineChange::Reorder(self.dimension, self.order().into())
    }

    fn last_line(&self) -> u32 {
        self.lines.iter().map(|span| span.last).max().unwrap_or(1)
    }
}

impl From<Reorder> for Edit {
    fn from(reorder: Reorder) -> Edit {
        Edit::new(reorder)
    }
}

impl Operation for Reorder {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        plan.table.check(self.dimension.cell(self.last_line(), 1))?;
        plan.push(Change::Lines(self.change()));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::Makes(self.change())
    }

    /// It has no command. A recipe has the commands that it is spelled as, with their places.
    fn places(&mut self) -> Vec<Place<'_>> {
        Vec::new()
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        for span in std::mem::take(&mut self.lines) {
            self.lines.extend(follower.lines(self.dimension, span)?);
        }
        Ok(())
    }

    fn spell(&self, _: &Texts) -> String {
        let listed: Vec<String> = self
            .order()
            .into_iter()
            .map(|span| self.dimension.span_label(span))
            .collect();
        let rest = self.dimension.label(self.last_line() + 1);
        format!(
            "KEEP {} {},{rest}:",
            self.dimension.pick("ROWS", "COLS"),
            listed.join(",")
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let moved: u32 = effect.diff.moved.iter().map(|moved| moved.to.len()).sum();
        format!("moved {}", count(moved, self.dimension.noun()))
    }
}
