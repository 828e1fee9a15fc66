//! `RESIZE`: change the table's size.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::Slot;
use crate::syntax::{ArgumentKind, Arguments, Signature, Topic};
use crate::table::{Change, EditError, Size, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "RESIZE",
        topic: Topic::Lines,
        forms: &[&[
            Slot("HEIGHT", ArgumentKind::Number),
            Slot("WIDTH", ArgumentKind::Number),
        ]],
        options: &[],
        summary: "change the table's size",
        about: "Up to 1,048,576 x 16,384. Refused if it would cut off a value or a merge.",
        example: "RESIZE 1000 60",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let size = Size {
        rows: args.number("a number of rows")?,
        cols: args.number("a number of columns")?,
    };
    Ok(Edit::new(Resize { size }))
}

#[derive(Clone)]
pub(crate) struct Resize {
    pub(crate) size: Size,
}

impl Operation for Resize {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        plan.push(Change::Resize(self.size));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        Vec::new()
    }

    fn spell(&self, _: &Texts) -> String {
        format!("RESIZE {} {}", self.size.rows, self.size.cols)
    }

    fn answer(&self, _: &Effect) -> String {
        format!("the table is now {}", self.size)
    }
}
