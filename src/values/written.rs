//! What a text shows, by itself, of the quantity that it may be: `1,200`, `12,5 kg` or `120:00:00`.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use std::borrow::Cow;

use super::notation::read_number;
use super::plain::{Number, is_iso_date, split_digits};
use super::signs::{is_sign, symbol_in};

/// What a trimmed text with digits is.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Written {
    Number(Separators, Beside),
    Duration {
        has_seconds: bool,
    },
    /// Digits without a letter that are neither: `24/03/2026`, `<5`, `555-1234`.
    Code,
    Words,
}

/// What the points and commas of a number show of its decimal mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Separators {
    /// It is the same with either mark: `950`, `1 200`.
    Absent,
    /// Only this decimal mark reads it: `12.5`, `1.234,5`.
    Need(char),
    /// It has this one, which may be the decimal mark or part thousands: `1.234`, `1,200`.
    Open(char),
}

/// What stands beside a number.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Beside {
    Nothing,
    Percent,
    /// A currency, `Dr` or `Cr`.
    Sign(String),
    /// Any other word after it, such as `kg` or `K`.
    Unit(String),
}

impl Written {
    pub(crate) fn of(text: &str) -> Written {
        if seconds_in(text).is_some() {
            let has_seconds = text.matches(':').count() == 2;
            return Written::Duration { has_seconds };
        }
        let number = take_apart(text).and_then(|(figure, beside)| {
            let separators = match ['.', ','].map(|point| read_number(&figure, point)) {
                [None, None] => return None,
                [Some(_), None] => Separators::Need('.'),
                [None, Some(_)] => Separators::Need(','),
                [one, other] if one == other => Separators::Absent,
                _ if figure.contains([',', '，']) => Separators::Open(','),
                _ => Separators::Open('.'),
            };
            Some(Written::Number(separators, beside))
        });
        number.unwrap_or_else(|| match text.contains(char::is_alphabetic) {
            true => Written::Words,
            false => Written::Code,
        })
    }
}

/// The number in a trimmed text, and what stands beside it. `point` is the decimal mark, unless
/// only the other one reads it.
pub(crate) fn number_in(text: &str, point: char) -> Option<(Number, Beside)> {
    let (figure, beside) = take_apart(text)?;
    let other = if point == '.' { ',' } else { '.' };
    let plain = read_number(&figure, point).or_else(|| read_number(&figure, other))?;
    Some((Number::parse(&plain)?, beside))
}

/// A text without the one word that stands before or after its digits, and that word. Only a sign
/// may stand before them, since `Room 12` is no number.
fn take_apart(text: &str) -> Option<(Cow<'_, str>, Beside)> {
    let first = text.find(char::is_numeric)?;
    let (before, after) = (&text[..first], text.rsplit(char::is_numeric).next()?);
    // `2015-` is an open span of years.
    if before.is_empty() && text.len() == 4 + after.len() && matches!(after, "-" | "–") {
        let is_year = text.bytes().take(4).all(|byte| byte.is_ascii_digit());
        if is_year {
            return None;
        }
    }
    let [word_before, word_after] = [before, after].map(|side| {
        let word = side.trim_matches([' ', '(', ')', '+', '-', '−']);
        word.contains(char::is_alphabetic).then_some(word)
    });
    let (word, beside) = match (word_before, word_after) {
        (None, None) => {
            let beside = match symbol_in(text) {
                Some(symbol) => Beside::Sign(symbol.into()),
                None if text.contains(['%', '％']) => Beside::Percent,
                None => Beside::Nothing,
            };
            return Some((text.into(), beside));
        }
        (Some(word), None) | (None, Some(word)) if word.contains(' ') => return None,
        (Some(word), None) | (None, Some(word)) if is_sign(word) => {
            (word, Beside::Sign(word.into()))
        }
        (None, Some(word)) => (word, Beside::Unit(word.into())),
        (Some(_), _) => return None,
    };
    let (left, right) = text.split_once(word)?;
    Some((
        [left.trim_end(), right.trim_start()].concat().into(),
        beside,
    ))
}

/// The seconds in a time or a duration: `9:30`, `120:00:00` or `-0:00:01.5`.
pub(crate) fn seconds_in(text: &str) -> Option<Number> {
    const MOST_HOUR_DIGITS: usize = 12;
    let unsigned = text.strip_prefix('-');
    let (hours, rest) = split_digits(unsigned.unwrap_or(text))?;
    let (minutes, rest) = split_digits(rest.strip_prefix(':')?)?;
    let (seconds, fraction) = match rest {
        "" => ("00", ""),
        _ => split_digits(rest.strip_prefix(':')?)?,
    };
    let is_fraction = fraction.strip_prefix('.').and_then(split_digits);
    if hours.len() > MOST_HOUR_DIGITS
        || [minutes.len(), seconds.len()] != [2, 2]
        || !(fraction.is_empty() || matches!(is_fraction, Some((_, ""))))
    {
        return None;
    }
    let mut total: u64 = 0;
    for part in [hours, minutes, seconds] {
        total = total * 60 + part.parse::<u64>().ok()?;
    }
    let minus = if unsigned.is_some() { "-" } else { "" };
    Number::parse(&format!("{minus}{total}{fraction}"))
}

/// An ISO date, also if it is written as databases do: `2026-11-17 09:30`, with or without seconds.
pub(crate) fn as_iso_date(text: &str) -> Option<Cow<'_, str>> {
    if is_iso_date(text) {
        return Some(text.into());
    }
    let (day, time) = text.split_once([' ', 'T'])?;
    let seconds = if time.len() == 5 { ":00" } else { "" };
    let iso = format!("{day}T{time}{seconds}");
    is_iso_date(&iso).then_some(iso.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_shows_its_separators_and_what_stands_beside_it() {
        let sign = |sign: &str| Beside::Sign(sign.into());
        for (text, separators, beside) in [
            ("950", Separators::Absent, Beside::Nothing),
            ("12.000", Separators::Open('.'), Beside::Nothing),
            ("$1,200", Separators::Open(','), sign("$")),
            ("0.125", Separators::Need('.'), Beside::Nothing),
            ("-CHF 1'234.50", Separators::Need('.'), sign("CHF")),
            ("(12,5 %)", Separators::Need(','), Beside::Percent),
            ("4.20 Dr", Separators::Need('.'), sign("Dr")),
            ("5 kg", Separators::Absent, Beside::Unit("kg".into())),
        ] {
            assert_eq!(Written::of(text), Written::Number(separators, beside));
        }
        for text in ["24/03/2026", "2015-", "<5", "1:5", "640²"] {
            assert_eq!(Written::of(text), Written::Code, "{text}");
        }
        for text in ["Room 12", "SKU 12", "12 Oak Road", "1 to 19"] {
            assert_eq!(Written::of(text), Written::Words, "{text}");
        }
    }

    #[test]
    fn a_duration_is_counted_in_seconds() {
        for (text, seconds) in [
            ("9:30", "34200"),
            ("120:00:01.5", "432001.5"),
            ("-0:01", "-60"),
        ] {
            assert_eq!(seconds_in(text), Number::parse(seconds), "{text}");
        }
    }
}
