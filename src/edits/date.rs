//! `DATE`: ISO dates from dates in a given format.

use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::typing::{MISSING, Type, Typing, Unread};
use crate::base::error::{Error, Result};
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Kind, Part, Signature, Topic, spell_name};
use crate::table::{EditError, Style, Texts};
use crate::values::is_iso_date;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "DATE",
        topic: Topic::Values,
        forms: &[&[RANGE, Part::Slot("FORMAT", Kind::Text)]],
        options: &[MISSING],
        summary: "make ISO dates",
        about: "Reads each value by FORMAT: %Y is the year (%y in two digits), %m the month (%b \
                or %B by its English name), %d the day, and %H:%M:%S the time. Without a day it \
                is the first. Each --missing value becomes empty. Any other text refuses the edit.",
        example: "DATE [Date] %d/%m/%Y",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    const HINT: &str = "write it with %Y, %m and %d, as in %d/%m/%Y; `help date` has more";
    let range = args.range()?;
    let format = args.word("a format such as %d/%m/%Y")?.text().into_owned();
    args.finish()?;
    let items = StrftimeItems::new(&format)
        .parse_to_owned()
        .ok()
        .filter(|_| format.contains('%'));
    let items = items
        .ok_or_else(|| Error::new(format!("`{format}` is not a date format")).with_hint(HINT))?;
    Ok(Edit::new(Date {
        typing: Typing::new(range, args),
        format,
        items,
    }))
}

#[derive(Clone)]
struct Date {
    typing: Typing,
    /// As it was typed, and taken apart.
    format: String,
    items: Vec<Item<'static>>,
}

impl Operation for Date {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        match plan.area(&self.typing.range)? {
            Some(area) => self.typing.plan(plan, &area, self),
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
        vec![Place::Cells(&mut self.typing.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        self.command(&self.typing)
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
        let is_real = || text.parse::<NaiveDate>().is_ok() || text.parse::<NaiveDateTime>().is_ok();
        if is_iso_date(text) && is_real() {
            Some(text.into())
        } else {
            read_moment(text, &self.items)
        }
    }

    fn is_own_style(style: &Style) -> bool {
        matches!(style, Style::Moment(_))
    }

    fn is_plain(text: &str) -> bool {
        is_iso_date(text) || text.parse::<NaiveTime>().is_ok()
    }

    fn command(&self, typing: &Typing) -> String {
        let format = spell_name(&self.format);
        format!("DATE {} {format}{}", typing.range, typing.spell_missing())
    }

    fn hint(&self, unread: &Unread) -> String {
        if unread.first().contains(char::is_numeric) {
            return format!(
                "it must fit {}, with a year, and be a day of the calendar; `help date` explains a format",
                self.format
            );
        }
        let line = self.command(&unread.as_missing(&self.typing));
        format!("if it stands for no value, type `{line}`")
    }
}

/// A date, a date with a time, or a time, as far as the format has them. An offset is not applied.
fn read_moment(text: &str, format: &[Item]) -> Option<String> {
    let mut parsed = Parsed::new();
    chrono::format::parse(&mut parsed, text, format.iter()).ok()?;
    if parsed.timestamp().is_some() {
        let moment = parsed.to_naive_datetime_with_offset(0).ok()?;
        return iso(moment.date(), Some(moment.time()));
    }
    let mut time = None;
    if parsed.hour_mod_12().is_some() || parsed.minute().is_some() {
        parsed
            .set_minute(parsed.minute().unwrap_or(0).into())
            .ok()?;
        time = Some(parsed.to_naive_time().ok()?);
    }
    let has_date = [parsed.year(), parsed.year_mod_100(), parsed.isoyear()]
        .iter()
        .any(Option::is_some)
        || [parsed.month(), parsed.day(), parsed.ordinal()]
            .iter()
            .any(Option::is_some);
    if !has_date {
        return time.map(|time| time.to_string());
    }
    let is_by_week = [
        parsed.isoweek(),
        parsed.week_from_mon(),
        parsed.week_from_sun(),
    ]
    .iter()
    .any(Option::is_some);
    if parsed.day().is_none() && parsed.ordinal().is_none() && !is_by_week {
        let first_month = parsed.quarter().map_or(1, |quarter| quarter * 3 - 2);
        parsed
            .set_month(parsed.month().unwrap_or(first_month).into())
            .ok()?;
        parsed.set_day(1).ok()?;
    }
    iso(parsed.to_naive_date().ok()?, time)
}

/// `%Y` takes `26` for the year 26, which nobody means.
fn iso(date: NaiveDate, time: Option<NaiveTime>) -> Option<String> {
    (1000..=9999)
        .contains(&date.year())
        .then(|| time.map_or(date.to_string(), |time| format!("{date}T{time}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, format: &str) -> Option<String> {
        read_moment(text, &StrftimeItems::new(format).parse().unwrap())
    }

    #[test]
    fn a_date_is_read_by_its_format() {
        for (text, format, iso) in [
            ("7/3/2026", "%d/%m/%Y", "2026-03-07"),
            ("2026년 3월 7일", "%Y년 %m월 %d일", "2026-03-07"),
            ("07-mar-26", "%d-%b-%y", "2026-03-07"),
            ("1.1.69", "%d.%m.%y", "2069-01-01"),
            ("1.1.70", "%d.%m.%y", "1970-01-01"),
            ("March 2026", "%B %Y", "2026-03-01"),
            ("2026 Q3", "%Y Q%q", "2026-07-01"),
            ("3/7/2026 9 PM", "%m/%d/%Y %I %p", "2026-03-07T21:00:00"),
            ("9.30", "%H.%M", "09:30:00"),
            ("86401", "%s", "1970-01-02T00:00:01"),
        ] {
            assert_eq!(read(text, format).as_deref(), Some(iso), "{text}");
        }
    }

    #[test]
    fn what_would_take_a_guess_is_no_date() {
        for (text, format) in [
            ("7/3/26", "%d/%m/%Y"),
            ("31/2/2026", "%d/%m/%Y"),
            ("7/3", "%d/%m"),
            ("9:30", "%I:%M"),
            ("7/3/2026 x", "%d/%m/%Y"),
        ] {
            assert_eq!(read(text, format), None, "{text}");
        }
    }
}
