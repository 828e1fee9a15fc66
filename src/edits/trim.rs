//! `TRIM`: tidy the white space in values.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Part, Range, Signature, Topic};
use crate::table::{EditError, Texts};
use crate::values::trim;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "TRIM",
        topic: Topic::Values,
        forms: &[&[Part::Optional(&RANGE)]],
        options: &[],
        summary: "tidy white space",
        about: "Strips the ends of each value, turns each run of white space into one space, and \
                drops zero-width spaces and byte-order marks.",
        example: "TRIM [Item]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Trim {
        range: args.optional_range()?.unwrap_or(Range::ALL),
    }))
}

#[derive(Clone)]
struct Trim {
    range: Range,
}

impl Operation for Trim {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        match plan.area(&self.range)? {
            Some(area) => plan.rewrite(area, |text| Ok(trim(text))),
            None => Ok(()),
        }
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Emptied
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!("TRIM{}", self.range.unless_all())
    }

    fn answer(&self, effect: &Effect) -> String {
        match effect.diff.changed {
            0 => "nothing to trim".into(),
            _ => format!("trimmed {}{}", effect.cells(), effect.instance()),
        }
    }
}
