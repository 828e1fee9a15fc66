//! Looking at only the rows that match a condition.

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::history::StepId;
use crate::syntax::Condition;
use crate::table::{Cell, Meter, Span, Table};

/// The rows of one table for which a condition holds.
#[derive(Clone)]
pub(crate) struct Filter {
    pub(crate) condition: Condition,
    /// Ascending. Row 1 is among them only if it was tried and matches, though it is always shown.
    matching: Vec<Span>,
}

/// Where the view is to open.
#[derive(Clone)]
pub(crate) struct Viewpoint {
    pub(crate) cell: Cell,
    /// `None` for the current step.
    pub(crate) step: Option<StepId>,
    pub(crate) filter: Option<Filter>,
}

impl Filter {
    pub(crate) fn new(condition: Condition, table: &Table, progress: &Progress) -> Result<Filter> {
        let matching = condition.matches(table, &mut Meter::new(progress))?.found;
        Ok(Filter {
            condition,
            matching,
        })
    }

    /// The rows that `DELETE ROWS WHERE` would take for the same condition.
    pub(crate) fn matching(&self) -> &[Span] {
        &self.matching
    }

    /// Row 1, and the rows below it that match.
    pub(crate) fn shown(&self) -> impl Iterator<Item = Span> {
        let below_header = |span: &Span| Span::new(span.first.max(2), span.last);
        let matching = self.matching.iter().filter_map(below_header);
        [Span::one(1)].into_iter().chain(matching)
    }
}
