//! `DELETE`: remove rows or columns.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::selection::Selection;
use crate::base::error::Result;
use crate::syntax::parts::{COLS, CONDITION, Keyword, ROWS};
use crate::syntax::{Arguments, Signature, SignaturePart, Topic};
use crate::table::{Dimension, EditError, LineChange, Span, Texts};

const EITHER: SignaturePart = Keyword(&["ROWS", "COLS"]);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "DELETE",
        topic: Topic::Lines,
        forms: &[
            &[Keyword(&["ROWS"]), ROWS],
            &[Keyword(&["COLS"]), COLS],
            &[
                EITHER,
                Keyword(&["WHERE", "BEFORE", "FROM", "AFTER"]),
                CONDITION,
            ],
            &[EITHER, Keyword(&["BLANK", "HIDDEN", "DUPLICATE"])],
            &[Keyword(&["ROWS"]), Keyword(&["DUPLICATE"]), COLS],
        ],
        options: &[],
        summary: "remove rows or columns",
        about: "WHERE takes every match. BEFORE takes all before the first match, FROM that match \
                and all after it, and AFTER all after the last match. HIDDEN takes those that \
                the imported file hid. DUPLICATE takes those that equal an earlier one, in every cell or in the \
                columns that follow it. Merges move along and \
                shrink, and a group keeps its value while a member is left.",
        example: "DELETE ROWS WHERE [Item] = Total",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let dimension = args.dimension()?;
    let selection = Selection::read(args, dimension)?;
    Ok(Edit::new(Delete::of(dimension, selection)))
}

#[derive(Clone)]
pub(crate) struct Delete {
    pub(crate) dimension: Dimension,
    pub(crate) selection: Selection,
}

impl Delete {
    pub(crate) fn of(dimension: Dimension, selection: Selection) -> Delete {
        Delete {
            dimension,
            selection,
        }
    }
}

impl Operation for Delete {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let lines = self.selection.resolve(plan, self.dimension)?;
        plan.delete(self.dimension, lines);
        Ok(())
    }

    fn movement(&self) -> Movement {
        match &self.selection {
            Selection::Listed(lines) if let Some(spans) = lines.fixed() => Movement::Makes(
                LineChange::Delete(self.dimension, Span::union(spans).into()),
            ),
            _ => Movement::ByContent,
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        self.selection.places()
    }

    fn spell(&self, _: &Texts) -> String {
        let plural = if matches!(self.selection, Selection::Listed(_)) {
            ""
        } else {
            "S"
        };
        format!(
            "DELETE {}{plural} {}",
            self.dimension.pick("ROW", "COL"),
            self.selection
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let nothing = || {
            let why = self.selection.why_none(self.dimension);
            format!("{why}, so nothing was deleted")
        };
        effect.deletion(self.dimension).unwrap_or_else(nothing)
    }
}
