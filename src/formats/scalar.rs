//! A workbook's numbers and dates as plain text, and back.

use std::fmt::Write;

use chrono::{Datelike, NaiveDate, NaiveTime};

use super::number_format::Padding;

const MILLIS_PER_DAY: i64 = 86_400_000;
/// The significant digits that a spreadsheet keeps and shows.
const DIGITS: usize = 15;
/// The serial number of 1 January 10000, which no spreadsheet shows as a date.
const YEAR_10000: f64 = 2_958_466.0;

/// The day that a workbook counts its dates from.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Epoch {
    #[default]
    Year1900,
    Year1904,
}

impl Epoch {
    /// Day 0, in chrono's days from the common era.
    fn day_zero(self) -> i64 {
        match self {
            Epoch::Year1900 => 693_594,
            Epoch::Year1904 => 695_056,
        }
    }
}

/// Writes `number` as a spreadsheet shows it: to 15 significant digits, unless it is whole.
pub(super) fn write_number(out: &mut String, number: f64) {
    let start = out.len();
    write_shortest(out, number);
    if number.fract() != 0.0 && significant_digits(&out[start..]) > DIGITS {
        let rounded = format!("{number:.*e}", DIGITS - 1);
        out.truncate(start);
        write_shortest(out, rounded.parse().unwrap_or(number));
    }
}

/// Writes the shortest text that reads back as `number`.
pub(super) fn write_shortest(out: &mut String, number: f64) {
    let size = number.abs();
    if size < 1e15 && size.fract() == 0.0 {
        out.push_str(itoa::Buffer::new().format(number as i64));
    } else if (1e-9..1e21).contains(&size) {
        let _ = write!(out, "{number}");
    } else {
        let _ = write!(out, "{number:e}");
    }
}

/// Writes `number`, which a file spells as `stored`. A whole number keeps digits that no `f64` holds.
pub(super) fn write_stored_number(out: &mut String, stored: &str, number: f64) {
    let is_tiny = number != 0.0 && number.abs() < 1e-9;
    if is_typed_number(stored) && !is_tiny {
        return out.push_str(stored);
    }
    let (whole, fraction) = stored.split_once('.').unwrap_or((stored, ""));
    if is_decimal(whole) && fraction.bytes().all(|digit| digit == b'0') {
        out.push_str(whole);
    } else {
        write_number(out, number);
    }
}

/// Puts in front of the number in `text` the zeros that its format shows.
pub(super) fn pad(text: &mut String, padding: Padding) {
    if padding.zeros(1) == 0 || text.contains('e') {
        return;
    }
    let start = usize::from(text.starts_with('-'));
    let digits = text.find('.').unwrap_or(text.len()) - start;
    for _ in 0..padding.zeros(digits) {
        text.insert(start, '0');
    }
}

/// Whether `text` is a decimal number with nothing to spare: no `+`, and no zero at either end.
#[inline]
pub(super) fn is_decimal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let length = digits.iter().take_while(|c| c.is_ascii_digit()).count();
    match digits.split_at(length) {
        ([] | [b'0', _, ..], _) => false,
        (_, []) => text != "-0",
        (_, [b'.', fraction @ .., b'1'..=b'9']) => fraction.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

fn significant_digits(text: &str) -> usize {
    let mantissa = text.trim_start_matches(['-', '0', '.']).bytes();
    let digits = mantissa.take_while(|&byte| byte != b'e');
    digits.filter(u8::is_ascii_digit).count()
}

/// Whether a spreadsheet could keep `text` as a number and show it again as it is.
pub(super) fn is_typed_number(text: &str) -> bool {
    is_decimal(text)
        && (text.len() <= DIGITS || (text.len() < 300 && significant_digits(text) <= DIGITS))
}

/// Whether `text` is a number that an `f64` holds with no loss.
pub(super) fn is_exact_number(text: &str) -> bool {
    let is_shortest = |number: f64| {
        let mut again = String::new();
        write_shortest(&mut again, number);
        number.is_finite() && again == text
    };
    is_typed_number(text) || text.parse().is_ok_and(is_shortest)
}

/// The day and the milliseconds into it that a serial number stands for, if it is a date at all.
pub(super) fn date_of(serial: f64, epoch: Epoch) -> Option<(NaiveDate, i64)> {
    let millis = millis_of(serial)?;
    let mut days = millis.div_euclid(MILLIS_PER_DAY);
    // Serial 60 is a 29 February 1900 that never was, so the days before it count one less. Excel has
    // no dates below 0, and the programs that write them count back from 30 December 1899.
    if epoch == Epoch::Year1900 && (0..60).contains(&days) {
        days += 1;
    }
    let date = NaiveDate::from_num_days_from_ce_opt((epoch.day_zero() + days) as i32)?;
    (1..10_000)
        .contains(&date.year())
        .then_some((date, millis.rem_euclid(MILLIS_PER_DAY)))
}

/// A length of time in days as milliseconds, unless it is longer than the calendar.
pub(super) fn millis_of(days: f64) -> Option<i64> {
    (days.abs() < YEAR_10000).then(|| (days * MILLIS_PER_DAY as f64).round() as i64)
}

/// ISO 8601. Midnight is left off unless the cell showed its time.
pub(super) fn write_date(out: &mut String, (date, millis): (NaiveDate, i64), shows_time: bool) {
    if let Ok(year @ ..10_000) = u32::try_from(date.year()) {
        // Several times as fast as formatting, and dates come by the million.
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(((10_000 + year) * 100 + date.month()) * 100 + date.day());
        out.extend([&digits[1..5], "-", &digits[5..7], "-", &digits[7..]]);
    } else {
        let _ = write!(out, "{date}");
    }
    if shows_time || millis != 0 {
        out.push('T');
        write_hours(out, millis);
    }
}

/// A time of day or a duration: `09:30:00`, `36:00:00.500`.
pub(super) fn write_hours(out: &mut String, millis: i64) {
    let sign = if millis < 0 { "-" } else { "" };
    let (seconds, millis) = (millis.unsigned_abs() / 1000, millis.unsigned_abs() % 1000);
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    let _ = write!(out, "{sign}{hours:02}:{minutes:02}:{seconds:02}");
    if millis != 0 {
        let _ = write!(out, ".{millis:03}");
    }
}

/// What an ISO 8601 text stands for, to the nearest millisecond.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum IsoValue {
    Date(NaiveDate, i64),
    Hours(i64),
}

impl IsoValue {
    /// Reads `2026-11-17`, `2026-11-17T09:30:00`, `09:30:00`, `36:00:00` or `PT36H`.
    pub(super) fn parse(text: &str) -> Option<IsoValue> {
        if text.contains('P') {
            return duration_millis(text).map(IsoValue::Hours);
        }
        let text = text.trim_end_matches('Z');
        let (date, millis) = match text.split_once('T') {
            Some(("", time)) => return hours_millis(time).map(IsoValue::Hours),
            Some((date, time)) => (date, hours_millis(time)?),
            None if text.contains(':') => return hours_millis(text).map(IsoValue::Hours),
            None => (text, 0),
        };
        let moment = date.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN);
        // Rounding may carry into the next day.
        let moment = moment.checked_add_signed(chrono::TimeDelta::try_milliseconds(millis)?)?;
        Some(IsoValue::Date(moment.date(), millis % MILLIS_PER_DAY))
    }

    pub(super) fn write(self, out: &mut String, shows_time: bool) {
        match self {
            IsoValue::Date(date, millis) => write_date(out, (date, millis), shows_time),
            IsoValue::Hours(millis) => write_hours(out, millis),
        }
    }

    /// Its serial number in a workbook that counts from 1900, if it has one.
    pub(super) fn serial(self) -> Option<f64> {
        let (days, millis) = match self {
            IsoValue::Hours(millis) => (0, Some(millis).filter(|&millis| millis >= 0)?),
            IsoValue::Date(date, millis) => {
                let days = i64::from(date.num_days_from_ce()) - Epoch::Year1900.day_zero();
                let days = if days > 60 { days } else { days - 1 };
                (Some(days).filter(|&days| days >= 1)?, millis)
            }
        };
        Some(days as f64 + millis as f64 / MILLIS_PER_DAY as f64).filter(|&days| days < YEAR_10000)
    }

    /// A moment before 1904 as the time since day 0.
    pub(super) fn without_day_zero(self) -> IsoValue {
        match (self, self.serial()) {
            (IsoValue::Date(date, millis), _) if is_day_zero(date) => IsoValue::Hours(millis),
            (IsoValue::Date(date, _), Some(days)) if date.year() < 1904 => {
                millis_of(days).map_or(self, IsoValue::Hours)
            }
            _ => self,
        }
    }

    /// A format code that shows all of it.
    pub(super) fn usual_code(self, text: &str) -> &'static str {
        match self {
            IsoValue::Date(..) if text.contains('T') => "yyyy-mm-dd hh:mm:ss",
            IsoValue::Date(..) => "yyyy-mm-dd",
            IsoValue::Hours(..MILLIS_PER_DAY) => "hh:mm:ss",
            IsoValue::Hours(_) => "[h]:mm:ss",
        }
    }
}

/// Writers put day 0 on 30 or on 31 December 1899.
pub(super) fn is_day_zero(date: NaiveDate) -> bool {
    matches!((date.year(), date.month(), date.day()), (1899, 12, 30 | 31))
}

/// Reads `09:30` or `36:00:00.5`.
fn hours_millis(text: &str) -> Option<i64> {
    let mut parts = text.splitn(3, ':');
    let hours: u32 = parts.next()?.parse().ok()?;
    let minutes: u32 = parts.next()?.parse().ok()?;
    let seconds: f64 = parts.next().unwrap_or("0").parse().ok()?;
    let whole_minutes = i64::from(hours) * 60 + i64::from(minutes);
    (minutes < 60 && (0.0..=60.0).contains(&seconds))
        .then(|| whole_minutes * 60_000 + (seconds * 1000.0).round() as i64)
}

/// Reads `PT09H30M00S` or `-P1DT2H`.
fn duration_millis(text: &str) -> Option<i64> {
    let (sign, text) = text
        .strip_prefix('-')
        .map_or((1.0, text), |rest| (-1.0, rest));
    let (mut days, mut in_time) = (0.0, false);
    for part in text.strip_prefix('P')?.split_inclusive(char::is_alphabetic) {
        let (amount, unit) = part.split_at_checked(part.len() - 1)?;
        let per_day = match unit {
            "T" => {
                in_time = true;
                continue;
            }
            "D" => 1.0,
            "H" => 24.0,
            "M" if in_time => 1440.0,
            "S" => 86_400.0,
            // Years and months have no fixed length.
            "Y" | "M" if amount == "0" => continue,
            _ => return None,
        };
        days += amount.parse::<f64>().ok()? / per_day;
    }
    millis_of(sign * days)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_fifteen_digits_unless_it_is_whole() {
        for (stored, wanted) in [
            ("0.104", "0.104"),
            ("3.3000000000000003", "3.3"),
            ("-86399.999999999985", "-86400"),
            ("0.33333333333333331", "0.333333333333333"),
            ("9400111899223197428490", "9400111899223197428490"),
            ("202612250000000101.0", "202612250000000101"),
            ("1.2345678901234501E+18", "1234567890123450000"),
            ("1.0000000000000001E-12", "1e-12"),
            ("2.50", "2.5"),
            ("1E300", "1e300"),
            ("-0", "0"),
        ] {
            let mut text = String::new();
            write_stored_number(&mut text, stored, stored.parse().unwrap());
            assert_eq!(text, wanted);
        }
    }

    #[test]
    fn a_typed_value_is_a_number_only_if_that_loses_nothing() {
        for text in ["42", "-5", "0.25", "0", "-0.000123456789012345"] {
            assert!(is_typed_number(text), "{text}");
        }
        for text in "007|1.50|1e5|+5|-0| 1|.5|5.|NaN|inf|1234567890123456|1,000|-|".split('|') {
            assert!(!is_typed_number(text), "{text}");
        }
    }

    #[test]
    fn dates_and_times_find_their_serials_and_back() {
        let serial = |text| IsoValue::parse(text).and_then(IsoValue::serial);
        for (text, days) in [
            ("2021-01-01", 44197.0),
            ("2021-01-01T12:00:00", 44197.5),
            ("1900-01-01", 1.0),
            ("1900-03-01", 61.0),
            ("9999-12-31", 2_958_465.0),
        ] {
            assert_eq!(serial(text), Some(days));
            let mut again = String::new();
            write_date(&mut again, date_of(days, Epoch::Year1900).unwrap(), false);
            assert_eq!(again, text);
        }
        assert_eq!([serial("36:00:00"), serial("P1DT12H")], [Some(1.5); 2]);
        assert_eq!(serial("2020-12-31T23:59:59.9999999"), Some(44197.0));
        assert_eq!(["1850-01-01", "soon", "P1M", "Pé"].map(serial), [None; 4]);
        let first = date_of(0.0, Epoch::Year1904).unwrap().0;
        assert_eq!(first.to_string(), "1904-01-01");
    }
}
