//! A workbook's numbers and dates as plain text, and back.

use std::fmt::Write;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

const MILLIS_PER_DAY: f64 = 86_400_000.0;

/// The format codes that a workbook names by number, without spelling them out.
pub(super) const BUILT_IN: [(u8, &str); 28] = [
    (1, "0"),
    (2, "0.00"),
    (3, "#,##0"),
    (4, "#,##0.00"),
    (9, "0%"),
    (10, "0.00%"),
    (11, "0.00E+00"),
    (12, "# ?/?"),
    (13, "# ??/??"),
    (14, "mm-dd-yy"),
    (15, "d-mmm-yy"),
    (16, "d-mmm"),
    (17, "mmm-yy"),
    (18, "h:mm AM/PM"),
    (19, "h:mm:ss AM/PM"),
    (20, "h:mm"),
    (21, "h:mm:ss"),
    (22, "m/d/yy h:mm"),
    (37, "#,##0 ;(#,##0)"),
    (38, "#,##0 ;[Red](#,##0)"),
    (39, "#,##0.00;(#,##0.00)"),
    (40, "#,##0.00;[Red](#,##0.00)"),
    (41, r#"_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)"#),
    (43, r#"_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)"#),
    (45, "mm:ss"),
    (46, "[h]:mm:ss"),
    (47, "mmss.0"),
    (48, "##0.0E+0"),
];

/// The little that plain text takes from a format code.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Traits {
    /// How many digits the whole part is padded to with zeros.
    pub(super) zeros: usize,
    pub(super) shows_time: bool,
}

impl Traits {
    pub(super) fn of(code: &str) -> Traits {
        let symbols = symbols(code).to_ascii_lowercase();
        let whole = symbols.split('.').next().unwrap_or_default();
        let is_padded = !whole.contains(['#', '?'])
            && !whole.ends_with(',')
            && !symbols.contains(['%', 'e', '/']);
        Traits {
            zeros: if is_padded {
                whole.matches('0').count().min(64)
            } else {
                0
            },
            shows_time: symbols.contains('h'),
        }
    }
}

/// The first section of a format code, without its literal text, colours and conditions.
fn symbols(code: &str) -> String {
    let (mut symbols, mut chars) = (String::new(), code.chars());
    while let Some(c) = chars.next().filter(|&c| c != ';') {
        match c {
            '"' => drop(chars.find(|&c| c == '"')),
            '[' => drop(chars.find(|&c| c == ']')),
            '\\' | '_' | '*' => drop(chars.next()),
            _ => symbols.push(c),
        }
    }
    symbols
}

/// Writes the shortest text that reads back as `number`, with at least `zeros` whole digits.
pub(super) fn write_number(out: &mut String, number: f64, zeros: usize) {
    let size = number.abs();
    out.push_str(if number < 0.0 { "-" } else { "" });
    let start = out.len();
    if size < 1e15 && size.fract() == 0.0 {
        out.push_str(itoa::Buffer::new().format(size as u64));
    } else if (1e-9..1e21).contains(&size) {
        let _ = write!(out, "{size}");
    } else {
        let _ = write!(out, "{size:e}");
        return;
    }
    if zeros > 1 {
        let whole = out[start..].find('.').unwrap_or(out.len() - start);
        (whole..zeros).for_each(|_| out.insert(start, '0'));
    }
}

/// The number that [`write_number`] writes as exactly `text`.
pub(super) fn exact_number(text: &str, zeros: usize) -> Option<f64> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())?;
    let mut again = String::new();
    write_number(&mut again, number, zeros);
    (again == text).then_some(number)
}

/// The number that a spreadsheet would keep and show as `text`. It has 15 digits to do that with.
pub(super) fn typed_number(text: &str) -> Option<f64> {
    let is_plain = text
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'));
    let digits = || {
        text.trim_start_matches(['-', '0', '.'])
            .bytes()
            .filter(u8::is_ascii_digit)
            .count()
    };
    (is_plain && digits() <= 15).then(|| exact_number(text, 0))?
}

/// ISO 8601. Midnight is left off unless the cell showed its time.
pub(super) fn write_date(out: &mut String, moment: NaiveDateTime, shows_time: bool) {
    let _ = write!(out, "{}", moment.date());
    if shows_time || moment.time() != NaiveTime::MIN {
        out.push('T');
        write_hours(
            out,
            i64::from(moment.num_seconds_from_midnight()) * 1000
                + i64::from(moment.nanosecond() / 1_000_000),
        );
    }
}

/// A time of day or a duration: `09:30:00`, `36:00:00.500`.
pub(super) fn write_hours(out: &mut String, millis: i64) {
    let (sign, seconds) = (
        if millis < 0 { "-" } else { "" },
        millis.unsigned_abs() / 1000,
    );
    let _ = write!(
        out,
        "{sign}{:02}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    );
    if millis % 1000 != 0 {
        let _ = write!(out, ".{:03}", millis.unsigned_abs() % 1000);
    }
}

pub(super) fn days_to_millis(days: f64) -> i64 {
    (days * MILLIS_PER_DAY).round() as i64
}

/// The serial number of what [`write_date`] or [`write_hours`] wrote, and a format that shows all of it.
pub(super) fn serial(text: &str) -> Option<(f64, &'static str)> {
    let (date, time) = match text.split_once('T') {
        Some((date, time)) => (Some(date), Some(time)),
        None if text.contains(':') => (None, Some(text)),
        None => (Some(text), None),
    };
    let millis = time.map_or(Some(0.0), hours_to_millis)?;
    let Some(date) = date else {
        return Some((
            millis / MILLIS_PER_DAY,
            if millis < MILLIS_PER_DAY {
                "hh:mm:ss"
            } else {
                "[h]:mm:ss"
            },
        ));
    };
    let since: TimeDelta =
        NaiveDate::parse_from_str(date, "%F").ok()? - NaiveDate::from_ymd_opt(1899, 12, 30)?;
    // Serial 60 is a 29 February 1900 that never was, so the days before it count one less.
    let days = if since.num_days() > 60 {
        since.num_days()
    } else {
        since.num_days() - 1
    };
    let format = if time.is_some() {
        "yyyy-mm-dd hh:mm:ss"
    } else {
        "yyyy-mm-dd"
    };
    (1..=2_958_465)
        .contains(&days)
        .then(|| (days as f64 + millis / MILLIS_PER_DAY, format))
}

fn hours_to_millis(text: &str) -> Option<f64> {
    let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let seconds: f64 = seconds
        .parse()
        .ok()
        .filter(|seconds| (0.0..60.0).contains(seconds))?;
    let minutes = minutes.parse().ok().filter(|&minutes: &u8| minutes < 60)?;
    Some(
        ((f64::from(hours.parse::<u32>().ok()?) * 3600.0 + f64::from(minutes) * 60.0 + seconds)
            * 1000.0)
            .round(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(number: f64, code: &str) -> String {
        let mut text = String::new();
        write_number(&mut text, number, Traits::of(code).zeros);
        text
    }

    #[test]
    fn a_number_is_its_plain_value_but_keeps_padding() {
        assert_eq!(shown(0.104, "0.0%"), "0.104");
        assert_eq!(shown(2_490_000.0, r##""₩"#,##0"##), "2490000");
        assert_eq!(shown(8629.0, "00000"), "08629");
        assert_eq!(shown(-5.5, "[Red]000.0"), "-005.5");
        assert_eq!(shown(123_456.0, r"000\-0000"), "0123456");
        assert_eq!(shown(7.0, r#"0"00""#), "7");
        assert_eq!(shown(7.0, "00.0E+00"), "7");
        assert_eq!(shown(1e300, ""), "1e300");
    }

    #[test]
    fn a_typed_value_is_a_number_only_if_that_loses_nothing() {
        for (text, number) in [("42", 42.0), ("-5", -5.0), ("0.25", 0.25), ("0", 0.0)] {
            assert_eq!(typed_number(text), Some(number));
        }
        for text in [
            "007",
            "1.50",
            "1e5",
            "+5",
            "-0",
            " 1",
            ".5",
            "NaN",
            "inf",
            "1234567890123456",
            "1,000",
            "-",
        ] {
            assert_eq!(typed_number(text), None, "{text}");
        }
    }

    #[test]
    fn dates_and_times_find_their_serials() {
        assert_eq!(serial("2021-01-01").unwrap().0, 44197.0);
        assert_eq!(serial("2021-01-01T12:00:00").unwrap().0, 44197.5);
        assert_eq!(serial("1900-01-01").unwrap().0, 1.0);
        assert_eq!(serial("1900-03-01").unwrap().0, 61.0);
        assert_eq!(serial("36:00:00"), Some((1.5, "[h]:mm:ss")));
        assert_eq!(
            [serial("1850-01-01"), serial("soon"), serial("1:2")],
            [None; 3]
        );
    }
}
