//! `SET`: one value for a cell or a range.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{CELL, RANGE, VALUE};
use crate::syntax::{Arguments, Range, Signature, Topic, spell_value};
use crate::table::{Change, EditError, Texts, Value};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SET",
        topic: Topic::Cells,
        forms: &[&[CELL, VALUE], &[RANGE, VALUE]],
        options: &[],
        summary: "set a cell or a range",
        about: "Sets each cell, and every cell merged with it. The value EMPTY clears them.",
        example: "SET B2:B5 open",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Set {
        range: args.range()?,
        value: args.value("a value")?,
    }))
}

#[derive(Clone)]
pub(crate) struct Set {
    pub(crate) range: Range,
    pub(crate) value: Value,
}

impl Operation for Set {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        if let Some(area) = plan.area_as_typed(&self.range)? {
            plan.push(Change::Set(area, self.value.into(), None));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, texts: &Texts) -> String {
        format!("SET {} {}", self.range, spell_value(texts.of(self.value)))
    }

    fn answer(&self, effect: &Effect) -> String {
        effect
            .missed(&self.range)
            .unwrap_or_else(|| effect.set(&self.range, self.value))
    }
}
