//! What a value is to a test or a sort: a plain number or an ISO date.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use chrono::{NaiveDate, NaiveDateTime};
use std::cmp::Ordering;

use super::spacing::is_blank;

/// Whether it is a number however it is written, such as `(1,200)`, `12%` or `06:30`: digits, and no letter.
pub(crate) fn is_numeric(text: &str) -> bool {
    text.contains(char::is_numeric)
        && (!text.contains(char::is_alphabetic) || Number::parse(text).is_some())
}

/// Whether it is a number, a date or a mark such as `..` or `x`, by the simplest of rules.
pub(crate) fn has_one_letter_at_most(text: &str) -> bool {
    !is_blank(text) && text.chars().filter(|c| c.is_alphabetic()).nth(1).is_none()
}

/// Whether it is written as `2026-11-17` or `2026-11-17T09:30:00`, whose seconds may have a fraction.
pub(crate) fn is_iso_date(text: &str) -> bool {
    const FORM: &[u8] = b"0000-00-00T00:00:00.000000000";
    let fits = |(&byte, &wanted): (&u8, &u8)| {
        if wanted == b'0' {
            byte.is_ascii_digit()
        } else {
            byte == wanted
        }
    };
    matches!(text.len(), 10 | 19 | 21..=29) && text.as_bytes().iter().zip(FORM).all(fits)
}

/// Whether it is written as an ISO date, and the calendar has that day: `2026-02-30` is none.
pub(crate) fn is_real_iso_date(text: &str) -> bool {
    is_iso_date(text)
        && (text.parse::<NaiveDate>().is_ok() || text.parse::<NaiveDateTime>().is_ok())
}

/// The pieces of a plain number, such as `-7.50e3`.
pub(super) struct PlainParts<'a> {
    pub(super) is_negative: bool,
    /// The digits before the point, and after it.
    pub(super) whole: &'a str,
    pub(super) fraction: &'a str,
    /// The power of ten.
    pub(super) power: i64,
}

impl PlainParts<'_> {
    /// `None` if the text is no plain number.
    #[inline]
    pub(super) fn of(text: &str) -> Option<PlainParts<'_>> {
        let unsigned = text.strip_prefix('-');
        let (whole, rest) = split_digits(unsigned.unwrap_or(text))?;
        let (fraction, rest) = rest
            .strip_prefix('.')
            .map_or(Some(("", rest)), split_digits)?;
        let (power, rest) = split_exponent(rest)?;
        rest.is_empty().then_some(PlainParts {
            is_negative: unsigned.is_some(),
            whole,
            fraction,
            power,
        })
    }
}

/// A plain number, such as `-3`, `7.50` or `1e3`. Two compare exactly, however many digits they have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Number {
    sign: Ordering,
    magnitude: Magnitude,
}

/// `0.DIGITS` times ten to the `exponent`, where the first digit is not 0. All zero for zero.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
struct Magnitude {
    exponent: i64,
    /// The first digits, filled up with zeros.
    head: u64,
    /// The others, up to the last that is not 0. Usually there are none, and nothing is allocated.
    tail: Box<[u8]>,
}

impl Number {
    const HEAD_DIGITS: usize = 19;

    pub(crate) fn parse(text: &str) -> Option<Number> {
        let parts = PlainParts::of(text)?;
        let (whole, fraction, power) = (parts.whole, parts.fraction, parts.power);
        let sign = match parts.is_negative {
            true => Ordering::Less,
            false => Ordering::Greater,
        };
        let all = whole.bytes().chain(fraction.bytes());
        let zeros = all.clone().take_while(|&digit| digit == b'0').count();
        let mut digits = all.skip(zeros);
        let mut head = 0;
        for _ in 0..Number::HEAD_DIGITS {
            head = head * 10 + u64::from(digits.next().unwrap_or(b'0') - b'0');
        }
        if head == 0 {
            return Some(Number {
                sign: Ordering::Equal,
                magnitude: Magnitude::default(),
            });
        }
        let mut tail: Vec<u8> = digits.collect();
        while tail.pop_if(|digit| *digit == b'0').is_some() {}
        let exponent = power.saturating_add(whole.len() as i64 - zeros as i64);
        Some(Number {
            sign,
            magnitude: Magnitude {
                exponent,
                head,
                tail: tail.into(),
            },
        })
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        self.sign.cmp(&other.sign).then_with(|| match self.sign {
            Ordering::Less => other.magnitude.cmp(&self.magnitude),
            _ => self.magnitude.cmp(&other.magnitude),
        })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The ASCII digits that `text` starts with, and the rest; `None` if there are none.
pub(crate) fn split_digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| text.split_at(count))
}

/// The power of a leading `e-3`, or 0, and the rest; `None` for an `e` without digits. It saturates.
pub(crate) fn split_exponent(text: &str) -> Option<(i64, &str)> {
    let Some(signed) = text.strip_prefix(['e', 'E']) else {
        return Some((0, text));
    };
    let (digits, rest) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed))?;
    let power = digits.parse().unwrap_or(i64::MAX);
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    Some((sign * power, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_exactly() {
        let ascending = [
            &["-1e30"][..],
            &["-12345678901234567890.2"],
            &["-12345678901234567890.1"],
            &["-3", "-03.0"],
            &["0", "-0", "0.00e9"],
            &["0.001", "1E-3"],
            &["7.5", "7.50", "75e-1"],
            &["1000", "1e+3"],
            &["9007199254740992"],
            &["9007199254740993"],
            &["1e99999999999999999999"],
        ];
        let ranked = || {
            ascending
                .iter()
                .enumerate()
                .flat_map(|(rank, same)| same.iter().map(move |text| (rank, text)))
        };
        for (rank, text) in ranked() {
            for (other_rank, other) in ranked() {
                let order = Number::parse(text)
                    .unwrap()
                    .cmp(&Number::parse(other).unwrap());
                assert_eq!(order, rank.cmp(&other_rank), "{text} and {other}");
            }
        }
    }

    #[test]
    fn only_plain_numbers_and_iso_dates_count() {
        for text in [
            "", "-", "+1", "1.", ".5", "1,200", "1e", "１", "1 ", "NaN", "0x1",
        ] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
        assert!(
            is_iso_date("2026-11-17")
                && is_iso_date("2026-11-17T09:30:00")
                && is_iso_date("2026-11-17T09:30:00.25")
        );
        assert!(
            !is_iso_date("2026-1-17")
                && !is_iso_date("2026-11-17 09:30:00")
                && !is_iso_date("2026-11-17T09:30")
        );
    }
}
