//! The forms of `EXPECT` as a type, and which question each of them asks of a table.

use super::cells::ValueKind;
use super::lines::{Claim, Stray};
use super::objections::Objections;
use super::roles::Roles;
use super::{Judge, Judged};
use crate::base::progress::Progress;
use crate::edits::plan::{Plan, Scrutiny};
use crate::edits::selection::Selection;
use crate::syntax::{Lines, Range, Test};
use crate::table::{Dimension, NewLines, Span, Table};

/// Something that is true of a table, or is not. A `Span` is the rows of the header.
#[derive(Clone)]
pub(crate) enum Guard {
    /// Every cell passes.
    Cells(Range, Test),
    /// Some cell passes the first test, or else all pass the second.
    SomeCell(Range, Test, Option<Test>),
    /// The cells hold these values.
    Was(Range, Vec<String>),
    /// The columns with these names hold nothing else.
    Holds(ValueKind, Span, Vec<String>),
    /// Row 1 has just these names.
    Header(Vec<String>),
    /// The header has these names, among others.
    Has(Span, Vec<String>),
    /// It has them in order from column A.
    Starts(Span, Vec<String>),
    /// All but so many columns with values have a name.
    Named(Span, u32),
    NoColumnsBesides(Lines),
    NoNumbersBesides(Lines),
    /// The rows or columns that are picked are as the claim says.
    Picked(Claim, Dimension, Selection),
    /// No row is of these kinds. The number is the most values that a note has.
    NoStrays(Vec<Stray>, u32),
}

impl Guard {
    /// Whether its verdict rests on guesses, which may be others in another release.
    pub(crate) fn asks_the_reading(&self) -> bool {
        match self {
            Guard::Picked(claim, ..) => !matches!(claim, Claim::Any | Claim::Count(_)),
            other => matches!(other, Guard::NoStrays(..) | Guard::NoNumbersBesides(_)),
        }
    }

    /// Adds an objection for whatever differs in `table`.
    pub(crate) fn judge(
        &self,
        table: &Table,
        roles: Option<&Roles>,
        objections: &mut Objections,
        progress: &Progress,
    ) -> Judged {
        let no_lines = NewLines::default();
        let mut judge = Judge {
            table,
            plan: Plan::new(table, &no_lines, progress, Scrutiny::Replay),
            roles,
            objections,
        };
        match self {
            Guard::Cells(range, test) => judge.every_cell(range, test),
            Guard::SomeCell(range, test, or_all) => judge.some_cell(range, test, or_all.as_ref()),
            Guard::Was(range, values) => judge.was(range, values),
            Guard::Holds(kind, header, names) => judge.holds(*kind, *header, names),
            Guard::Header(names) => judge.has_names(None, names),
            Guard::Has(header, names) => judge.has_names(Some(*header), names),
            Guard::Starts(header, names) => judge.starts_with(*header, names),
            Guard::Named(header, except) => judge.all_named(*header, *except),
            Guard::NoColumnsBesides(cols) => judge.none_besides(cols, false),
            Guard::NoNumbersBesides(cols) => judge.none_besides(cols, true),
            Guard::Picked(claim, dimension, which) => judge.picked(*claim, *dimension, which),
            Guard::NoStrays(strays, width) => judge.no_strays(strays, *width),
        }
    }
}
