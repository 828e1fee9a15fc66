//! Reading a date by a format such as `%d/%m/%Y`.
//!
//! chrono reads each field. This file finds every way to share a text out among the fields, since
//! a text that can be read in two ways must not be read in one of them silently.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use chrono::format::{Fixed, Item, Numeric, Parsed, StrftimeItems, parse, parse_and_remainder};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};

use super::decimal::Decimal;
use super::months::{is_accent, month_named};
use super::plain::split_digits;

/// The format of a spreadsheet's day numbers.
pub(crate) const SERIAL: &str = "serial";

/// No sensible format leaves this many ways to try, and a senseless one must not take for ever.
const MOST_TRIES: usize = 1000;
/// In characters, with room for accents that are stored apart.
const LONGEST_MONTH: usize = 12;

#[derive(Debug, Clone)]
pub(crate) struct DateFormat {
    typed: String,
    /// There are none for [`SERIAL`].
    items: Vec<Item<'static>>,
}

/// One way to read a text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DateReading {
    /// A date, a date with a time, or a time.
    pub(crate) iso: String,
    /// The year, if the text had only two digits for it.
    pub(crate) guessed_year: Option<i32>,
    /// Its zone, unless it has been converted to UTC.
    pub(crate) zone: Option<Zone>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Zone {
    /// From UTC, in seconds.
    Offset(i32),
    Named(String),
}

/// What a text leaves open about its moment. By default a year of two digits is from 1970 to 2069,
/// a time stays in its zone, and days are counted from 1900.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Calendar {
    /// A year of two digits is the latest before this one.
    pub(crate) before: Option<i32>,
    pub(crate) in_utc: bool,
    pub(crate) counts_from_1904: bool,
}

/// A reading that has come as far as one of the format's items.
struct PartialDate<'t> {
    item: usize,
    rest: &'t str,
    parsed: Parsed,
    /// What `%Z` took.
    zone: Option<&'t str>,
}

impl DateFormat {
    /// `None` if it is no format.
    pub(crate) fn new(typed: &str) -> Option<DateFormat> {
        let items = match typed.eq_ignore_ascii_case(SERIAL) {
            true => Vec::new(),
            false if typed.contains('%') => StrftimeItems::new(typed).parse_to_owned().ok()?,
            false => return None,
        };
        let typed = typed.into();
        Some(DateFormat { typed, items })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.typed
    }

    /// Whether it may give a [`DateReading`] a guessed year or a zone.
    pub(crate) fn leaves_something_open(&self) -> bool {
        let is_short_year = |item: &Item| matches!(item, Item::Numeric(Numeric::YearMod100, _));
        self.items.iter().any(is_short_year) || self.has_zone()
    }

    pub(crate) fn has_zone(&self) -> bool {
        let after_percent = self.typed.split('%').skip(1);
        after_percent
            .map(|it| it.trim_start_matches([':', '#']))
            .any(|it| it.starts_with(['z', 'Z', '+']))
    }

    /// The one reading that chrono makes on its own: each field takes all the digits that it can,
    /// months are in English, and `%f` counts nanoseconds.
    pub(crate) fn greedy_reading(&self, text: &str) -> Option<DateReading> {
        let mut parsed = Parsed::new();
        parse(&mut parsed, text, self.items.iter()).ok()?;
        DateReading::of(parsed, None, Calendar::default())
    }

    /// Every different reading of a trimmed text.
    pub(crate) fn readings(&self, text: &str) -> Vec<DateReading> {
        self.readings_by(text, Calendar::default())
    }

    pub(crate) fn readings_by(&self, text: &str, calendar: Calendar) -> Vec<DateReading> {
        if self.items.is_empty() {
            return DateReading::of_serial(text, calendar).into_iter().collect();
        }
        let (mut readings, mut untried) = (Vec::new(), Vec::new());
        let mut attempt = PartialDate {
            item: 0,
            rest: text,
            parsed: Parsed::new(),
            zone: None,
        };
        for _ in 0..MOST_TRIES {
            let moment = self.finish(attempt, calendar, &mut untried);
            readings.extend(moment.filter(|moment| !readings.contains(moment)));
            match untried.pop() {
                Some(next) => attempt = next,
                None => return readings,
            }
        }
        Vec::new()
    }

    /// Reads on to the end. Where a field could also end elsewhere, that goes to `untried`.
    fn finish<'t>(
        &self,
        attempt: PartialDate<'t>,
        calendar: Calendar,
        untried: &mut Vec<PartialDate<'t>>,
    ) -> Option<DateReading> {
        let (first, mut rest) = (attempt.item, attempt.rest);
        let (mut parsed, mut zone) = (attempt.parsed, attempt.zone);
        for (index, item) in self.items.iter().enumerate().skip(first) {
            let mut try_later = |rest: &'t str, parsed: Parsed| {
                let item = index + 1;
                untried.push(PartialDate {
                    item,
                    rest,
                    parsed,
                    zone,
                });
            };
            match item {
                Item::Numeric(Numeric::Nanosecond, _) => {
                    let digits;
                    (digits, rest) = split_digits(rest)?;
                    let nanoseconds = format!("{digits:0<9.9}").parse().ok()?;
                    parsed.set_nanosecond(nanoseconds).ok()?;
                }
                Item::Fixed(Fixed::ShortMonthName | Fixed::LongMonthName) => {
                    for (month, after) in months_at_start(rest) {
                        let mut parsed = parsed.clone();
                        if parsed.set_month(month.into()).is_ok() {
                            try_later(after, parsed);
                        }
                    }
                    return None;
                }
                Item::Numeric(field, _)
                    if let Some(widest) = self.open_width(index, field, rest) =>
                {
                    let digits = rest.trim_start();
                    for (own, after) in (1..=widest).map(|width| digits.split_at(width)) {
                        let mut parsed = parsed.clone();
                        if parse(&mut parsed, own, [item].into_iter()).is_ok() {
                            try_later(after, parsed);
                        }
                    }
                    return None;
                }
                Item::Fixed(Fixed::TimezoneName) => {
                    let (name, after) =
                        rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
                    (zone, rest) = (Some(name).filter(|name| !name.is_empty()), after);
                }
                _ => rest = parse_and_remainder(&mut parsed, rest, [item].into_iter()).ok()?,
            }
        }
        DateReading::of(parsed, zone, calendar).filter(|_| rest.is_empty())
    }

    /// If nothing parts the field at `index` from the next, the most digits that it can take of `text`.
    /// Every shorter width is tried too: by `%d%m%y`, `11126` may start with day 1 or with day 11.
    fn open_width(&self, index: usize, field: &Numeric, text: &str) -> Option<usize> {
        let widest = match field {
            Numeric::Timestamp => return None,
            Numeric::Year | Numeric::IsoYear => 4,
            Numeric::Ordinal => 3,
            _ => 2,
        };
        let digits = split_digits(text.trim_start())?.0.len();
        let touches = match &self.items[index + 1..] {
            [Item::Numeric(..), ..] => true,
            // A space in a format also matches no space.
            [Item::Space(_) | Item::OwnedSpace(_), Item::Numeric(..), ..] => digits > widest,
            _ => false,
        };
        touches.then_some(digits.min(widest))
    }
}

/// Each month whose name `text` starts with, and what follows it. A point after the name, as in
/// `févr.`, may belong to the name or to the format.
fn months_at_start(text: &str) -> Vec<(u32, &str)> {
    let mut months = Vec::new();
    for (at, c) in text.char_indices().take(LONGEST_MONTH) {
        if !c.is_alphanumeric() && !is_accent(c) {
            break;
        }
        let (name, after) = text.split_at(at + c.len_utf8());
        if let Some(month) = month_named(name) {
            months.push((month, after));
            months.extend(after.strip_prefix('.').map(|after| (month, after)));
        }
    }
    months
}

impl Zone {
    fn named(name: &str) -> Zone {
        match ["UTC", "GMT", "Z"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
        {
            true => Zone::Offset(0),
            false => Zone::Named(name.into()),
        }
    }
}

impl DateReading {
    /// A date, a date with a time, or a time, as far as the format had them.
    fn of(mut parsed: Parsed, zone: Option<&str>, calendar: Calendar) -> Option<DateReading> {
        let zone = parsed.offset().map(Zone::Offset).or(zone.map(Zone::named));
        let mut is_year_short = parsed.year().is_none() && parsed.year_div_100().is_none();
        if let (true, Some(short), Some(before)) =
            (is_year_short, parsed.year_mod_100(), calendar.before)
        {
            let century = (before - 1 - short).div_euclid(100);
            parsed.set_year_div_100(century.into()).ok()?;
            is_year_short = false;
        }
        if parsed.timestamp().is_some() {
            let moment = parsed.to_naive_datetime_with_offset(0).ok()?;
            return DateReading::new(Some(moment.date()), Some(moment.time()));
        }
        let mut time = None;
        if parsed.hour_mod_12().is_some() || parsed.minute().is_some() {
            let minute = parsed.minute().unwrap_or(0);
            parsed.set_minute(minute.into()).ok()?;
            time = Some(parsed.to_naive_time().ok()?);
        }
        let years = [parsed.year(), parsed.year_mod_100(), parsed.isoyear()];
        let days = [parsed.month(), parsed.day(), parsed.ordinal()];
        let date = match years == [None; 3] && days == [None; 3] {
            true => None,
            false => Some(date_of(parsed)?),
        };
        let guessed_year = date.filter(|_| is_year_short).map(|date| date.year());
        let moment = match (&zone, time) {
            (Some(Zone::Offset(offset)), Some(time)) if calendar.in_utc => {
                let (time, overflow) =
                    time.overflowing_sub_signed(TimeDelta::seconds((*offset).into()));
                let date = match date {
                    Some(date) => Some(date.checked_sub_signed(TimeDelta::seconds(overflow))?),
                    None => None,
                };
                DateReading::new(date, Some(time))?
            }
            (Some(Zone::Named(_)), _) if calendar.in_utc => return None,
            _ => DateReading::new(date, time)?,
        };
        Some(DateReading {
            guessed_year,
            zone: zone.filter(|_| !calendar.in_utc),
            ..moment
        })
    }

    /// A spreadsheet counts 1 January 1900 as day 1, or 1 January 1904 as day 0, and the time as a
    /// fraction of a day.
    fn of_serial(text: &str, calendar: Calendar) -> Option<DateReading> {
        /// The days from 1 January 1900 to 1 January 1904.
        const FOUR_YEARS: i64 = 1460;
        const DAY: i64 = 86_400;
        let seconds = Decimal::parse(text).ok()?.times(&DAY.into()).ok()?;
        let seconds = seconds.rounded(0).ok()?.whole().filter(|&it| it >= 0)?;
        let time = NaiveTime::MIN + TimeDelta::seconds(seconds % DAY);
        // Day 60 is a 29 February 1900 that never was.
        let days_after_first = match seconds / DAY {
            // A plain 0 is more likely a cell that was empty than midnight.
            0 => return DateReading::new(None, (seconds > 0).then_some(time)),
            day if calendar.counts_from_1904 => day + FOUR_YEARS,
            day @ ..60 => day - 1,
            60 => return None,
            day => day - 2,
        };
        let first = NaiveDate::from_ymd_opt(1900, 1, 1)?;
        let date = first.checked_add_signed(TimeDelta::try_days(days_after_first)?)?;
        DateReading::new(Some(date), (seconds % DAY > 0).then_some(time))
    }

    fn new(date: Option<NaiveDate>, time: Option<NaiveTime>) -> Option<DateReading> {
        let iso = match (date, time) {
            // `%Y` takes `26` for the year 26, which nobody means.
            (Some(date), _) if !(1000..=9999).contains(&date.year()) => return None,
            (Some(date), Some(time)) => format!("{date}T{time}"),
            (Some(date), None) => date.to_string(),
            (None, time) => time?.to_string(),
        };
        Some(DateReading {
            iso,
            guessed_year: None,
            zone: None,
        })
    }
}

/// Without a day, it is the first of the month, of the quarter or of the year.
fn date_of(mut parsed: Parsed) -> Option<NaiveDate> {
    let weeks = [
        parsed.isoweek(),
        parsed.week_from_mon(),
        parsed.week_from_sun(),
    ];
    if parsed.day().is_none() && parsed.ordinal().is_none() && weeks == [None; 3] {
        let first_month = parsed.quarter().map_or(1, |quarter| quarter * 3 - 2);
        let month = parsed.month().unwrap_or(first_month);
        parsed.set_month(month.into()).ok()?;
        parsed.set_day(1).ok()?;
    }
    parsed.to_naive_date().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, format: &str) -> Vec<String> {
        let readings = DateFormat::new(format).unwrap().readings(text);
        readings.into_iter().map(|moment| moment.iso).collect()
    }

    #[test]
    fn a_date_is_read_by_its_format() {
        for (text, format, iso) in [
            ("7/3/2026", "%d/%m/%Y", "2026-03-07"),
            ("2026년 3월 7일", "%Y년 %m월 %d일", "2026-03-07"),
            ("07-mar-26", "%d-%b-%y", "2026-03-07"),
            ("1.1.69", "%d.%m.%y", "2069-01-01"),
            ("1.1.70", "%d.%m.%y", "1970-01-01"),
            ("March 2026", "%b %Y", "2026-03-01"),
            ("7 févr. 2026", "%d %B %Y", "2026-02-07"),
            ("Okt. 7, 2026", "%b. %d, %Y", "2026-10-07"),
            ("07MÄR2026", "%d%b%Y", "2026-03-07"),
            ("2026 Q3", "%Y Q%q", "2026-07-01"),
            ("3/7/2026 9 PM", "%m/%d/%Y %I %p", "2026-03-07T21:00:00"),
            ("9.30", "%H.%M", "09:30:00"),
            ("9:30:00.25", "%H:%M:%S.%f", "09:30:00.250"),
            ("9:30:00,000001", "%T,%f", "09:30:00.000001"),
            ("86401", "%s", "1970-01-02T00:00:01"),
            ("170326", "%d%m%y", "2026-03-17"),
            ("50326", "%d%m%y", "2026-03-05"),
            ("20260307", "%Y%m%d", "2026-03-07"),
            ("46083", "serial", "2026-03-02"),
            ("46083.3958333333", "serial", "2026-03-02T09:30:00"),
            ("59", "serial", "1900-02-28"),
            ("61", "serial", "1900-03-01"),
            ("0.75", "serial", "18:00:00"),
        ] {
            assert_eq!(read(text, format), [iso], "{text}");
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
            ("12 2026", "%d %m %Y"),
            ("jui 2026", "%b %Y"),
            ("0", "serial"),
            ("60", "serial"),
            ("-1", "serial"),
            ("20260307", "serial"),
            ("1e900", "serial"),
            (&"0".repeat(60), &"%S".repeat(40)),
        ] {
            assert_eq!(read(text, format), [""; 0], "{text}");
        }
    }

    #[test]
    fn fields_that_touch_may_leave_several_readings() {
        assert_eq!(read("2026111", "%Y%m%d"), ["2026-11-01", "2026-01-11"]);
        for format in ["%d%m%y", "%d %m %y"] {
            assert!(read("10126", format).contains(&"2026-01-01".into()));
            assert!(read("10126", format).contains(&"2026-01-10".into()));
        }
    }
}
