//! What a cell's text is by its digits and punctuation alone: a word, a figure, a period or a mark.
//!
//! These are guesses for reading a sheet. No stored step depends on them, so they may get better.

use super::notation::{is_grouped_whole, read_common_number, read_number};
use super::plain::{Number, is_iso_date};
use super::signs::is_sign;
use super::spacing::trim;

/// What programs and statistical offices write in place of a missing value.
const PLACEHOLDERS: [&str; 19] = [
    "x", "na", "n/a", "n.a.", "nan", "null", "nil", "none", "(x)", "(na)", "(n/a)", "(z)", "(d)",
    "(s)", "(:)", "#n/a", "#div/0!", "#value!", "#ref!",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// A number, perhaps with a flag: `1,200`, `<5`, `12.5 E`, `4.20 Cr`.
    Figure,
    /// A year or an ISO date, which may be a value or a column's name.
    Period,
    /// It stands for no value: `-`, `..`, `n/a`.
    Mark,
}

impl Kind {
    /// `None` for a blank.
    pub(crate) fn of(text: &str) -> Option<Kind> {
        if is_grouped_whole(text, '.') && !is_year(text) {
            return Some(Kind::Figure);
        }
        // A placeholder starts with no letter but `n` or `x`, and a figure only with its currency.
        if text.starts_with(|c: char| c.is_ascii_alphabetic() && !"nxNX".contains(c)) {
            let is_amount = text.starts_with(char::is_uppercase) && is_signed_amount(text);
            return Some(if is_amount { Kind::Figure } else { Kind::Word });
        }
        let text = trim(text);
        if text.is_empty() {
            return None;
        }
        if text
            .chars()
            .all(|c| !c.is_ascii_alphanumeric() && "-‐–—―−－.…·*×:?/ ".contains(c))
            || PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(&text))
        {
            return Some(Kind::Mark);
        }
        if !text.contains(char::is_numeric) {
            return Some(Kind::Word);
        }
        let bare = without_flags(&text);
        Some(if is_year(bare) || is_iso_date(&text) {
            Kind::Period
        } else if is_written_number(bare) || is_signed_amount(&text) {
            Kind::Figure
        } else {
            Kind::Word
        })
    }

    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Kind::Figure | Kind::Period)
    }
}

pub(crate) fn is_year(text: &str) -> bool {
    text.len() == 4 && matches!(text.parse(), Ok(1800..=2100))
}

/// Whether it is an ISO date, or a day, a month and a year in digits, as `02-03-2026` is.
pub(crate) fn is_date(text: &str) -> bool {
    if !(8..=10).contains(&text.len()) || is_iso_date(text) {
        return is_iso_date(text);
    }
    let is_small = |part: &str| part.len() <= 2 && matches!(part.parse(), Ok(1..=31u8));
    let mut parts = text.split(['-', '/', '.']);
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(first), Some(middle), Some(last), None] => {
            is_small(middle)
                && ((is_small(first) && is_year(last)) || (is_year(first) && is_small(last)))
        }
        _ => false,
    }
}

/// Whether `NUMBER` reads it, with one decimal mark or the other. The quick tests come first.
pub(crate) fn is_written_number(text: &str) -> bool {
    is_grouped_whole(text, '.')
        || Number::parse(text).is_some()
        || (!text.contains(char::is_alphabetic)
            && ['.', ',']
                .iter()
                .any(|&point| read_common_number(text, point).is_some()))
}

/// Whether it is a number with a sign that accounts give it: `CHF 12`, `4.20 Cr`, `4.20-`. But `12-` may be
/// an open span of years, and `RM 101` a room, so such signs need a number with a point or a comma.
fn is_signed_amount(text: &str) -> bool {
    let has_mark = || text.trim_end_matches('.').contains(['.', ',']);
    let number = match beside_sign(text) {
        Some((number, sign)) if sign.len() > 2 || text.ends_with(sign) || has_mark() => number,
        None if text.ends_with('-') && has_mark() => text,
        _ => return false,
    };
    ['.', ',']
        .iter()
        .any(|&it| read_number(number, it).is_some())
}

/// The `12.50` and the `CHF` of `CHF 12.50`, and likewise of `12.50 Cr`.
fn beside_sign(text: &str) -> Option<(&str, &str)> {
    let (number, sign) = if text.ends_with(|c: char| c.is_ascii_digit() || c == ')') {
        text.split_once(' ').map(|(sign, number)| (number, sign))?
    } else {
        let number = text
            .trim_end_matches('.')
            .trim_end_matches(char::is_alphabetic);
        text.split_at(number.len())
    };
    is_sign(sign).then(|| (number.trim(), sign))
}

/// Roughly what a figure is worth, for adding up. A percentage has no amount, since that of a
/// total is seldom the sum of the others. Credits count against debits.
pub(crate) fn amount(text: &str, point: char) -> Option<f64> {
    if is_grouped_whole(text, point) && text.len() < 16 {
        let digits = text.bytes().filter(u8::is_ascii_digit);
        return Some(digits.fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')) as f64);
    }
    let text = trim(text);
    let (bare, sign) = beside_sign(&text).unwrap_or_else(|| (without_flags(&text), ""));
    if bare.contains('%') {
        return None;
    }
    let is_negative = text.starts_with(['△', '▲']) || sign.eq_ignore_ascii_case("cr");
    let plain = bare.parse().ok().filter(|_| point == '.');
    let amount: f64 = plain.or_else(|| read_number(bare, point)?.parse().ok())?;
    Some(if is_negative { -amount } else { amount }).filter(|it| it.is_finite())
}

/// The `12.5` of `12.5 E`, `<12.5` and `12.5²`.
fn without_flags(text: &str) -> &str {
    let is_flag = |c: char| !c.is_ascii_alphanumeric() && "<>~≤≥△▲▽▼*†‡⁰¹²³⁴⁵⁶⁷⁸⁹ ".contains(c);
    let text = text.trim_matches(is_flag);
    text.strip_suffix(|c: char| c.is_ascii_alphabetic())
        .map_or(text, str::trim_end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_has_one_kind() {
        for (kind, texts) in [
            (Kind::Figure, ["1,200", "<5", "12.5 E", "640⁴", "(3)"]),
            (
                Kind::Figure,
                ["4.20-", "CHF 12.50", "1 200 kr", "R$ 5,00", "4.20 Cr"],
            ),
            (Kind::Word, ["12-", "RM 101", "RM101", "12 men", "CHF"]),
            (
                Kind::Period,
                [
                    "2015 *",
                    "2015¹",
                    "2026-03-02",
                    "1999p",
                    "2026-03-02T09:30:00",
                ],
            ),
            (Kind::Mark, ["..", "N/A", "(X)", " - ", "#DIV/0!"]),
            (Kind::Word, ["Q1", "1 to 19", "A", "40/50/2026", "1.2.3"]),
        ] {
            for text in texts {
                assert_eq!(Kind::of(text), Some(kind), "{text}");
            }
        }
        assert_eq!(Kind::of(" \u{200b}"), None);
    }

    #[test]
    fn an_amount_has_the_sign_that_its_accounts_give_it() {
        let texts = ["4.20-", "△4.2", "4.20 Cr", "4.20 Dr", "CHF (4.20)"];
        let amounts = [-4.2, -4.2, -4.2, 4.2, -4.2].map(Some);
        assert_eq!(texts.map(|it| amount(it, '.')), amounts);
    }
}
