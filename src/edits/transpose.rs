//! `TRANSPOSE`: rows become columns.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::{Arguments, Signature, Topic};
use crate::table::{Cell, Change, EditError, LineChange, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "TRANSPOSE",
        topic: Topic::Shape,
        forms: &[&[]],
        options: &[],
        summary: "rows become columns",
        about: "Rows become columns and columns rows. Merges turn with them.",
        example: "TRANSPOSE",
    },
    read,
};

fn read(_: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Transpose))
}

#[derive(Clone)]
pub(crate) struct Transpose;

impl Operation for Transpose {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let used = plan.table.used();
        plan.grow_to(Cell {
            row: used.cols.max(1),
            col: used.rows.max(1),
        })?;
        plan.push(Change::Lines(LineChange::Transpose));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::Makes(LineChange::Transpose)
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        Vec::new()
    }

    fn spell(&self, _: &Texts) -> String {
        "TRANSPOSE".into()
    }

    fn answer(&self, effect: &Effect) -> String {
        let used = effect.after.used();
        format!(
            "transposed the table, which now has {} and {}",
            count(used.rows, "row"),
            count(used.cols, "column")
        )
    }
}
