//! `NUMBER`: plain decimal numbers from numbers as people write them. No digit is rounded.

mod hints;
mod marks;
mod options;
mod signs;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::rules::RuleVersion;
use super::typing::{MISSING, Typing, Unread, ValueType};
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Letters, Range, Signature, Topic, point_in_doubt};
use crate::table::{EditError, Style, Table, Texts};
use crate::values::{self, read_common_number};
use options::{ANY_MARK, AS_MARK, DECIMAL, MARKS, Options, UNIT};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "NUMBER",
        topic: Topic::Values,
        forms: &[&[RANGE]],
        options: &[DECIMAL, UNIT, MARKS, AS_MARK, ANY_MARK, MISSING],
        summary: "make plain numbers",
        about: "Turns 1,234.50, $8, (300), 4.20-, 12% and 1e3 into plain numbers, exactly. With \
                --decimal , it reads 1.234,5. Each --unit is taken off either end, and its factor \
                multiplies: --unit kg --unit K=1000 --unit DR=-1. With --marks, what follows a \
                number (12.5E) or stands in its place (..) goes to a new column of that name, and so \
                do currencies that differ, and each --as-mark value whole, such as <5, or with \
                --any-mark every value that makes no number. Each \
                --missing value becomes empty. Any other text refuses the edit and is named.",
        example: "NUMBER [Qty]: --missing n/a",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let range = args.range()?;
    args.finish()?;
    Ok(Edit::new(ToNumber {
        typing: Typing::new(range, args),
        options: Options::read(args)?,
    }))
}

#[derive(Clone)]
pub(crate) struct ToNumber {
    typing: Typing,
    options: Options,
}

impl ToNumber {
    /// `point` is the `--decimal`, if there is to be one.
    pub(crate) fn of(range: Range, point: Option<char>) -> ToNumber {
        let missing = Vec::new();
        ToNumber {
            typing: Typing { range, missing },
            options: Options::plain(point),
        }
    }

    /// With `--marks`, an `--as-mark` for each of `whole`, and `--any-mark` if it `takes_any`.
    pub(crate) fn with_marks(self, name: &str, whole: Vec<String>, takes_any: bool) -> ToNumber {
        let mut options = self.options.with_marks(name);
        (options.whole_marks, options.takes_any_mark) = (whole, takes_any);
        ToNumber { options, ..self }
    }
}

impl Operation for ToNumber {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let table = plan.table;
        if let Some(name) = &self.options.marks {
            marks::plan(plan, &self.typing, &self.options, name, self)?;
        } else if let Some(area) = plan.area(&self.typing.range)? {
            self.typing.plan(plan, &area, self)?;
            if plan.rules >= RuleVersion::Third {
                signs::take_from_formats(plan, &area, &self.options, false)?;
            }
            plan.doubt(|| signs::doubt(table, &area, &self.typing, &self.options));
        }
        plan.doubts_for_options(|| self.best_guess(table).map(|it| it.0).unwrap_or_default());
        Ok(())
    }

    fn best_guess(&self, table: &Table) -> Option<(Vec<Doubt>, ToNumber)> {
        let area = self.typing.range.resolve(table, Letters::AsTyped).ok()?;
        let open = point_in_doubt(table, area.filter(|_| !self.options.has_point)?.rects())?;
        let with_comma = ToNumber {
            typing: self.typing.clone(),
            options: self.options.with_point(',')?,
        };
        let doubt = open.doubt(&self.options.command(&self.typing));
        Some((vec![doubt], with_comma))
    }

    fn movement(&self) -> Movement {
        match self.options.marks {
            Some(_) => Movement::ByContent,
            None => Movement::None,
        }
    }

    fn loss(&self) -> Loss {
        match self.options.marks {
            Some(_) if self.typing.missing.is_empty() => Loss::Nothing,
            _ => Loss::Emptied,
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.typing.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        self.options.command(&self.typing)
    }

    fn answer(&self, effect: &Effect) -> String {
        match self.options.marks {
            Some(_) => marks::answer(effect, &self.typing),
            None => self.typing.answer(effect, ToNumber::NOUN),
        }
    }
}

impl ValueType for ToNumber {
    const NOUN: &str = "number";

    fn style() -> Style {
        Style::Number(String::new())
    }

    /// By the first rules, `4.20-`, `–5` and `△300` are no numbers.
    fn read(&self, text: &str, rules: RuleVersion) -> Option<String> {
        match rules {
            RuleVersion::First => read_common_number(text, self.options.notation().point()),
            _ => self.options.number_in(text),
        }
    }

    fn symbol(&self, text: &str, rules: RuleVersion) -> Option<char> {
        self.options
            .symbol_in(text)
            .filter(|_| rules >= RuleVersion::Third)
    }

    fn is_own_style(style: &Style) -> bool {
        matches!(style, Style::Number(_))
    }

    fn is_plain(text: &str) -> bool {
        values::Number::parse(text).is_some()
    }

    fn command(&self, typing: &Typing) -> String {
        self.options.command(typing)
    }

    fn hint(&self, unread: &Unread) -> String {
        hints::hint(&self.typing, &self.options, unread)
    }
}
