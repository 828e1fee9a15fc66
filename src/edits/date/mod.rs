//! `DATE`: ISO dates from dates in given formats.

mod doubts;
mod hints;

use std::cell::LazyCell;

use chrono::NaiveTime;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::rules::RuleVersion;
use super::typing::{MISSING, Typing, Unread, ValueType};
use crate::base::doubt::Doubt;
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::syntax::parts::{RANGE, Slot};
use crate::syntax::{ArgumentKind, Arguments, Flag, Letters, Signature, Topic, spell_name};
use crate::table::{EditError, Style, Table, Texts};
use crate::values::{Calendar, DateFormat, is_iso_date, is_real_iso_date};
use doubts::Ambiguities;

const OR: Flag = Flag::with("--or", "FORMAT", ArgumentKind::Text);
const BEFORE: Flag = Flag::with("--before", "YEAR", ArgumentKind::Number);
const UTC: Flag = Flag::switch("--utc");

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "DATE",
        topic: Topic::Values,
        forms: &[&[RANGE, Slot("FORMAT", ArgumentKind::Text)]],
        options: &[OR, BEFORE, UTC, MISSING],
        summary: "make ISO dates",
        about: "Reads each value by FORMAT: %Y is the year (%y in two digits), %m the month (%b by \
                its name, in any of seven languages), %d the day, %H:%M:%S the time, and .%f a \
                fraction of a second. Without a day it is the first. The format serial reads a \
                spreadsheet's day numbers, and each --or adds a format. With --before, a year in \
                two digits is the latest before that one. --utc converts by the offset in %z. Each --missing value \
                becomes empty. Any other text refuses the edit, and so does one with two readings.",
        example: "DATE [Date] %d/%m/%Y",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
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
    let list: Vec<DateFormat> = formats.collect::<Result<_>>()?;
    let before = args.option(BEFORE.name, |year| {
        let year = year
            .parse()
            .ok()
            .filter(|year| (1100..=9999).contains(year));
        year.ok_or_else(|| Error::new("--before takes a year in four digits, such as 2027"))
    })?;
    let in_utc = args.has(UTC.name);
    if in_utc && !list.iter().any(DateFormat::has_zone) {
        return Err(Error::new(
            "--utc converts by the offset of each value, and the format has none",
        )
        .with_hint("%z reads one such as +0900 or -08:00"));
    }
    let calendar = Calendar {
        before,
        in_utc,
        ..Calendar::default()
    };
    Ok(Edit::new(Date {
        formats: DateFormats { list, calendar },
        typing: Typing::new(range, args),
    }))
}

#[derive(Clone)]
struct Date {
    typing: Typing,
    formats: DateFormats,
}

#[derive(Clone)]
struct DateFormats {
    /// The format, and then those of `--or`.
    list: Vec<DateFormat>,
    calendar: Calendar,
}

impl Date {
    /// The edit as it reads the days of `table`.
    fn for_table(&self, table: &Table) -> Date {
        let mut date = self.clone();
        date.formats.calendar.counts_from_1904 =
            table.source().is_some_and(|it| it.dialect.counts_from_1904);
        date
    }

    fn command(&self) -> String {
        self.formats.command(&self.typing)
    }
}

impl DateFormats {
    /// These formats in place of its own.
    fn with(&self, list: Vec<DateFormat>) -> DateFormats {
        let mut calendar = self.calendar;
        calendar.in_utc &= list.iter().any(DateFormat::has_zone);
        DateFormats { list, calendar }
    }

    /// The different ISO forms of a trimmed text, each with the first format that gives it. An ISO
    /// date is itself, whatever the formats.
    fn readings(&self, text: &str) -> Vec<(String, &DateFormat)> {
        if is_real_iso_date(text) {
            return vec![(text.into(), &self.list[0])];
        }
        let mut readings: Vec<(String, &DateFormat)> = Vec::new();
        for format in &self.list {
            for moment in format.readings_by(text, self.calendar) {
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
        let formats: Vec<_> = self.list.iter().map(|it| spell_name(it.as_str())).collect();
        let (range, missing) = (&typing.range, typing.spell_missing());
        let before = self.calendar.before.map(|year| format!(" --before {year}"));
        let utc = if self.calendar.in_utc { " --utc" } else { "" };
        let (formats, before) = (formats.join(" --or "), before.unwrap_or_default());
        format!("DATE {range} {formats}{before}{utc}{missing}")
    }
}

impl Operation for Date {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(area) = plan.area(&self.typing.range)? else {
            return Ok(());
        };
        let table = plan.table;
        self.typing.plan(plan, &area, &self.for_table(table))?;
        let open = LazyCell::new(|| Ambiguities::of(self, table, &area));
        plan.doubts_for_options(|| open.best_guess(self).0);
        plan.doubt(|| open.doubt_about_names(self));
        Ok(())
    }

    fn best_guess(&self, table: &Table) -> Option<(Vec<Doubt>, Date)> {
        let area = self.typing.range.resolve(table, Letters::AsTyped).ok()??;
        let (doubts, better) = Ambiguities::of(self, table, &area).best_guess(self);
        (!doubts.is_empty()).then_some((doubts, better))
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
        self.command()
    }

    fn answer(&self, effect: &Effect) -> String {
        self.typing.answer(effect, Date::NOUN)
    }
}

impl ValueType for Date {
    const NOUN: &str = "date";

    fn style() -> Style {
        Style::Moment(String::new())
    }

    /// By the first rules, a value has only its [greedy reading](DateFormat::greedy_reading).
    fn read(&self, text: &str, rules: RuleVersion) -> Option<String> {
        match rules {
            RuleVersion::First if is_real_iso_date(text) => Some(text.into()),
            RuleVersion::First => Some(self.formats.list[0].greedy_reading(text)?.iso),
            _ => self.formats.read(text),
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
        let of_zone = self
            .unknown_zone(text)
            .map(|_| "has no offset to convert by".into());
        of_zone.or_else(|| hints::doubt(&self.formats, text))
    }

    fn hint(&self, unread: &Unread) -> String {
        match self.unknown_zone(unread.first()) {
            Some(name) => self.hint_for_zone(&name),
            None => hints::hint(&self.typing, &self.formats, unread),
        }
    }
}
