//! `EXPECT`: a step that changes nothing, and is refused unless the table is as it says.
//!
//! Its forms are the type [`Guard`], which checked recipes use for their own checks too. Some of
//! them ask the reading. They may, since a stored `EXPECT` is not judged when its log is read.

mod cells;
mod describe;
mod forms;
mod guard;
mod header;
mod lines;
mod objections;
mod roles;

pub(crate) use cells::ValueKind;
pub(crate) use describe::{
    describe_cell, describe_lines, describe_name, is_blank_line, line_label, line_texts,
};
pub(crate) use guard::Guard;
pub(crate) use header::{join_parts, joined_names, name_key, name_parts};
pub(crate) use lines::{Claim, Notes, Stray};
pub(crate) use objections::{Difference, Objections};
pub(crate) use roles::{End, Roles, is_void};

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::text::cut;
use crate::syntax::SignaturePart::{self, Keyword as OneOf, Many, Slot};
use crate::syntax::parts::{COLS, CONDITION, RANGE, ROWS, TEST, VALUE};
use crate::syntax::{ArgumentKind, Signature, Topic};
use crate::table::{Dimension, EditError, Follower, Stranded, Table, Texts};

const NAMES: SignaturePart = Many(&Slot("NAME", ArgumentKind::Value));
const NO: SignaturePart = OneOf(&["NO"]);
const EITHER: SignaturePart = OneOf(&["ROWS", "COLS"]);
const WHICH: SignaturePart = OneOf(&["WHERE", "BEFORE", "FROM", "AFTER"]);
const STRAY: SignaturePart = OneOf(&["NOTES", "REMARKS", "HEADERS", "TOTALS", "SUMS", "MEMOS"]);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "EXPECT",
        topic: Topic::Values,
        forms: &[
            &[RANGE, TEST],
            &[OneOf(&["SOME"]), RANGE, TEST],
            &[RANGE, OneOf(&["WAS"]), Many(&VALUE)],
            &[OneOf(&["HEADER"]), NAMES],
            &[OneOf(&["ROW"]), ROWS, OneOf(&["HAS", "STARTS"]), NAMES],
            &[OneOf(&["NO", "SOME"]), EITHER, WHICH, CONDITION],
            &[Slot("N", ArgumentKind::Number), EITHER, WHICH, CONDITION],
            &[OneOf(&["NOTES", "SUMS", "TOTALS"]), WHICH, CONDITION],
            &[NO, OneOf(&["DATA"]), WHICH, CONDITION],
            &[OneOf(&["NUMBERS", "DATES"]), OneOf(&["IN"]), NAMES],
            &[OneOf(&["NAMES"])],
            &[NO, Many(&STRAY)],
            &[NO, OneOf(&["COLS", "NUMBERS"]), OneOf(&["BESIDES"]), COLS],
        ],
        options: &[],
        summary: "stop unless a test holds",
        about: "Changes nothing, and is refused unless every cell of the range passes the test, \
                or row 1 holds just these names, in any order. In a recipe it stops next \
                month's file from giving a wrong table. `help guards` has the other forms.",
        example: "EXPECT [Item] != EMPTY",
    },
    read: |args| Ok(Edit::new(Guard::read(args)?)),
};

/// The error is for a guard that cannot be judged, as for a name that no column has.
type Judged<T = ()> = Result<T, EditError>;

/// A guard at work. The other files add a method for each question.
struct Judge<'a> {
    table: &'a Table,
    plan: Plan<'a, 'a>,
    /// The reading, if the sheet has been read already.
    roles: Option<&'a Roles>,
    objections: &'a mut Objections,
}

impl Edit {
    /// Whether it is an `EXPECT`. That changes no cell, so rebuilding a table leaves it out.
    #[inline]
    pub(crate) fn is_guard(&self) -> bool {
        self.is::<Guard>()
    }
}

impl Operation for Guard {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let mut objections = Objections::default();
        let judged = self.judge(plan.table, None, &mut objections, plan.progress);
        plan.progress.check()?;
        if objections.reasons.is_empty() {
            return judged;
        }
        let hint = match self {
            Guard::Header(_) | Guard::Has(..) => {
                "if a column has only been renamed, RENAME it before this EXPECT"
            }
            Guard::Was(..) => "to leave it out, remove this EXPECT and the edit that it guards",
            _ => "if the table is right as it is, change or remove this EXPECT",
        };
        let cause = format!("expected {}, but {objections}", self.expectation());
        Err(EditError::refused(cause, hint))
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        match self {
            Guard::Cells(range, _) | Guard::SomeCell(range, ..) => vec![Place::Cells(range)],
            Guard::Was(range, _) => vec![Place::Block(range)],
            Guard::Has(rows, _)
            | Guard::Starts(rows, _)
            | Guard::Holds(_, rows, _)
            | Guard::Named(rows, _) => vec![Place::Rows(rows)],
            Guard::Picked(.., selection) => selection.places(),
            Guard::NoColumnsBesides(cols) | Guard::NoNumbersBesides(cols) => {
                vec![Place::Lines(cols)]
            }
            Guard::Header(_) | Guard::NoStrays(..) => Vec::new(),
        }
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        // A name is made of all the rows of its header, so none of them may be gone.
        for place in self.places() {
            if let Place::Rows(rows) = place {
                follower.intact(Dimension::Row, *rows)?;
            }
        }
        Place::follow_all(self.places(), follower)
    }

    fn spell(&self, _: &Texts) -> String {
        format!("EXPECT {self}")
    }

    fn answer(&self, _: &Effect) -> String {
        format!("as expected: {}", cut(&self.to_string(), 200))
    }
}
