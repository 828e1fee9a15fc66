//! `EXPECT`: a step that changes nothing, and is refused unless the table is as it says.
//!
//! Its forms are the type [`Guard`], which checked recipes use for their own checks too. Some of
//! them ask the reading. They may, since a stored `EXPECT` is not judged when its log is read.

mod cells;
mod forms;
mod guard;
mod header;
mod lines;
mod roles;
mod verdict;

pub(crate) use cells::Holding;
pub(crate) use guard::Guard;
pub(crate) use header::{join_parts, joined_names, name_key, name_parts};
pub(crate) use lines::{Amount, End, Notes, Stray, in_words, is_data};
pub(crate) use roles::Roles;
pub(crate) use verdict::{
    Difference, Differences, Objection, describe_cell, describe_lines, describe_name,
};

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::text::cut;
use crate::syntax::parts::{COLS, CONDITION, RANGE, ROWS, TEST, VALUE};
use crate::syntax::{ArgumentKind, Signature, SignaturePart, Topic};
use crate::table::{Dimension, EditError, Follower, Stranded, Texts};

const NAMES: SignaturePart = SignaturePart::Many(&SignaturePart::Slot("NAME", ArgumentKind::Value));
const NO: SignaturePart = SignaturePart::Keyword(&["NO"]);
const EITHER: SignaturePart = SignaturePart::Keyword(&["ROWS", "COLS"]);
const WHICH: SignaturePart = SignaturePart::Keyword(&["WHERE", "BEFORE", "FROM", "AFTER"]);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "EXPECT",
        topic: Topic::Values,
        forms: &[
            &[RANGE, TEST],
            &[SignaturePart::Keyword(&["SOME"]), RANGE, TEST],
            &[
                RANGE,
                SignaturePart::Keyword(&["WAS"]),
                SignaturePart::Many(&VALUE),
            ],
            &[SignaturePart::Keyword(&["HEADER"]), NAMES],
            &[
                SignaturePart::Keyword(&["ROW"]),
                ROWS,
                SignaturePart::Keyword(&["HAS", "STARTS"]),
                NAMES,
            ],
            &[
                SignaturePart::Keyword(&["NO", "SOME"]),
                EITHER,
                WHICH,
                CONDITION,
            ],
            &[
                SignaturePart::Slot("N", ArgumentKind::Number),
                EITHER,
                WHICH,
                CONDITION,
            ],
            &[
                SignaturePart::Keyword(&["NOTES", "SUMS", "TOTALS"]),
                WHICH,
                CONDITION,
            ],
            &[NO, SignaturePart::Keyword(&["DATA"]), WHICH, CONDITION],
            &[
                SignaturePart::Keyword(&["NUMBERS", "DATES"]),
                SignaturePart::Keyword(&["IN"]),
                NAMES,
            ],
            &[SignaturePart::Keyword(&["NAMES"])],
            &[
                NO,
                SignaturePart::Many(&SignaturePart::Keyword(&[
                    "NOTES", "REMARKS", "HEADERS", "TOTALS", "SUMS",
                ])),
            ],
            &[
                NO,
                SignaturePart::Keyword(&["COLS", "NUMBERS"]),
                SignaturePart::Keyword(&["BESIDES"]),
                COLS,
            ],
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

impl Edit {
    /// Whether it is an `EXPECT`. That changes no cell, so rebuilding a table leaves it out.
    #[inline]
    pub(crate) fn is_guard(&self) -> bool {
        self.is::<Guard>()
    }
}

impl Operation for Guard {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let verdict = self.judge(plan.table, None, &mut Differences::default(), plan.progress);
        plan.progress.check()?;
        let hint = match self {
            Guard::Header(_) | Guard::Has(..) => {
                "if a column has only been renamed, RENAME it before this EXPECT"
            }
            Guard::Was(..) => "to leave it out, remove this EXPECT and the edit that it guards",
            _ => "if the table is right as it is, change or remove this EXPECT",
        };
        verdict.map_err(|objection| match objection {
            Objection::Differs { cause, .. } => EditError::refused(cause, hint),
            Objection::Failed(error) => error,
        })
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
            Guard::Count(.., selection)
            | Guard::Notes(_, selection)
            | Guard::Sums(selection)
            | Guard::Totals(_, selection) => selection.places(),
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
