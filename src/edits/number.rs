//! `NUMBER`: plain decimal numbers from numbers as people write them. No digit is rounded.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::typing::{MISSING, Type, Typing};
use crate::base::error::{Error, Result};
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Flag, Kind, Signature, Topic};
use crate::table::{EditError, Style, Texts};
use crate::values::{self, read_number};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "NUMBER",
        topic: Topic::Values,
        forms: &[&[RANGE]],
        options: &[
            Flag::with("--decimal", ",", Kind::OneOf(&[",", "."])),
            MISSING,
        ],
        summary: "make plain numbers",
        about: "Turns 1,234.50, $8, (300), 12% and 1e3 into plain numbers, exactly. With \
                --decimal , it reads 1.234,5. Each --missing value becomes empty. Any other text \
                refuses the edit and is named.",
        example: "NUMBER [Qty]: --missing n/a",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let range = args.range()?;
    args.finish()?;
    let point = args.option("--decimal", |mark| match mark {
        "," => Ok(','),
        "." => Ok('.'),
        _ => Err(Error::new("--decimal takes , or .")),
    })?;
    Ok(Edit::new(Number {
        typing: Typing::new(range, args),
        point: point.unwrap_or('.'),
    }))
}

#[derive(Clone)]
struct Number {
    typing: Typing,
    /// The decimal mark.
    point: char,
}

impl Operation for Number {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        self.typing.plan(plan, self)
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Emptied
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.typing.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        let decimal = if self.point == ',' {
            " --decimal ,"
        } else {
            ""
        };
        format!(
            "NUMBER {}{decimal}{}",
            self.typing.range,
            self.typing.spell_missing()
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        self.typing.answer(effect, Number::NOUN)
    }
}

impl Type for Number {
    const NOUN: &str = "number";

    fn style() -> Style {
        Style::Number(String::new())
    }

    fn read(&self, text: &str) -> Option<String> {
        read_number(text, self.point)
    }

    fn is_own_style(style: &Style) -> bool {
        matches!(style, Style::Number(_))
    }

    fn is_plain(text: &str) -> bool {
        values::Number::parse(text).is_some()
    }

    fn advice(&self, text: &str) -> Option<String> {
        match self.point {
            '.' => read_number(text, ',')
                .map(|_| "if the comma is the decimal mark, add --decimal ,".into()),
            _ => read_number(text, '.')
                .map(|_| "if the point is the decimal mark, leave out --decimal ,".into()),
        }
    }
}
