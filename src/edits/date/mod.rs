//! `DATE`: ISO dates from dates in given formats.

mod guess;
mod hints;
mod warnings;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::rules::Rules;
use super::typing::{MISSING, Type, Typing, Unread};
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Flag, Kind, Part, Signature, Topic, spell_name};
use crate::table::{EditError, Style, Texts};
use crate::values::{DateFormat, is_iso_date};

const OR: Flag = Flag::with("--or", "FORMAT", Kind::Text);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "DATE",
        topic: Topic::Values,
        forms: &[&[RANGE, Part::Slot("FORMAT", Kind::Text)]],
        options: &[OR, MISSING],
        summary: "make ISO dates",
        about: "Reads each value by FORMAT: %Y is the year (%y in two digits), %m the month (%b by \
                its name, in any of seven languages), %d the day, %H:%M:%S the time, and .%f a \
                fraction of a second. Without a day it is the first. The format serial reads a \
                spreadsheet's day numbers, and each --or adds a format. Each --missing value \
                becomes empty. Any other text refuses the edit, and so does one with two readings.",
        example: "DATE [Date] %d/%m/%Y",
    },
    read: |args| read(args, Rules::Second),
};

pub(super) fn read(args: &mut Arguments, rules: Rules) -> Result<Edit> {
    let range = args.range()?;
    let first = args.word("a format such as %d/%m/%Y")?.text();
    args.finish()?;
    let typed = [first].into_iter().chain(args.option_values(OR.name));
    let formats = typed.map(|typed| {
        DateFormat::new(&typed).ok_or_else(|| {
            Error::new(format!("`{}` is not a date format", cut(&typed, 40)))
                .with_hint(hints::for_format(&typed))
        })
    });
    Ok(Edit::new(Date {
        formats: Formats(formats.collect::<Result<_>>()?),
        typing: Typing::new(range, args),
        rules,
    }))
}

#[derive(Clone)]
struct Date {
    typing: Typing,
    formats: Formats,
    /// By the first rules, a value has only its [greedy reading](DateFormat::greedy_reading).
    rules: Rules,
}

/// The format, and then those of `--or`.
#[derive(Clone)]
struct Formats(Vec<DateFormat>);

impl Formats {
    /// The different ISO forms of a trimmed text, each with the first format that gives it. An ISO
    /// date is itself, whatever the formats.
    fn readings(&self, text: &str) -> Vec<(String, &DateFormat)> {
        if is_real_iso_date(text) {
            return vec![(text.into(), &self.0[0])];
        }
        let mut readings: Vec<(String, &DateFormat)> = Vec::new();
        for format in &self.0 {
            for moment in format.readings(text) {
                if readings.iter().all(|(iso, _)| *iso != moment.iso) {
                    readings.push((moment.iso, format));
                }
            }
        }
        readings
    }

    /// The ISO form of a trimmed text, if it has just one.
    fn read(&self, text: &str) -> Option<String> {
        let mut readings = self.readings(text);
        let (iso, _) = readings.pop()?;
        readings.is_empty().then_some(iso)
    }

    /// The whole command.
    fn command(&self, typing: &Typing) -> String {
        let formats: Vec<_> = self.0.iter().map(|it| spell_name(it.as_str())).collect();
        let (range, missing) = (&typing.range, typing.spell_missing());
        format!("DATE {range} {}{missing}", formats.join(" --or "))
    }
}

fn is_real_iso_date(text: &str) -> bool {
    is_iso_date(text)
        && (text.parse::<NaiveDate>().is_ok() || text.parse::<NaiveDateTime>().is_ok())
}

impl Operation for Date {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(area) = plan.area(&self.typing.range)? else {
            return Ok(());
        };
        self.typing.plan(plan, &area, self)?;
        warnings::warn(plan, &area, &self.typing, &self.formats)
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
        self.formats.command(&self.typing)
    }

    fn stored(&self, texts: &Texts) -> String {
        self.rules.stored(self.spell(texts))
    }

    fn answer(&self, effect: &Effect) -> String {
        self.typing.answer(effect, Date::NOUN)
    }
}

impl Type for Date {
    const NOUN: &str = "date";

    fn style() -> Style {
        Style::Moment(String::new())
    }

    fn read(&self, text: &str) -> Option<String> {
        match self.rules {
            Rules::First if is_real_iso_date(text) => Some(text.into()),
            Rules::First => Some(self.formats.0[0].greedy_reading(text)?.iso),
            Rules::Second => self.formats.read(text),
        }
    }

    fn is_own_style(style: &Style) -> bool {
        matches!(style, Style::Moment(_))
    }

    fn is_plain(text: &str) -> bool {
        is_iso_date(text) || text.parse::<NaiveTime>().is_ok()
    }

    fn command(&self, typing: &Typing) -> String {
        self.formats.command(typing)
    }

    fn doubt(&self, text: &str) -> Option<String> {
        hints::doubt(&self.formats, text)
    }

    fn hint(&self, unread: &Unread) -> String {
        hints::hint(&self.typing, &self.formats, unread)
    }
}
