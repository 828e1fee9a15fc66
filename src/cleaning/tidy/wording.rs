//! What a text is by its digits and punctuation alone, in any language.

use crate::values::read_number;
use crate::values::{Number, is_iso_date, trim};

pub(super) const COLONS: [char; 2] = [':', '：'];

/// What programs write for a missing value.
const PLACEHOLDERS: [&str; 8] = ["x", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    /// A number, perhaps with a flag: `1,200`, `<5`, `12.5 E`.
    Figure,
    /// A year or a date, which may be a value or a column's name.
    Period,
    /// It stands for no value: `-`, `..`, `n/a`.
    Mark,
}

impl Kind {
    /// `None` for a blank.
    pub(super) fn of(text: &str) -> Option<Kind> {
        let text = trim(text);
        if text.is_empty() {
            return None;
        }
        if !text.contains(char::is_numeric) {
            let is_mark = text.chars().all(|c| "-‐–—―−－.…·*×:?/ ".contains(c))
                || PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(&text));
            return Some(if is_mark { Kind::Mark } else { Kind::Word });
        }
        let bare = without_flags(&text);
        Some(if is_year(bare) || is_iso_date(&text) {
            Kind::Period
        } else if is_number(bare) {
            Kind::Figure
        } else {
            Kind::Word
        })
    }

    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Kind::Figure | Kind::Period)
    }
}

fn is_year(text: &str) -> bool {
    text.len() == 4 && matches!(text.parse(), Ok(1800..=2100))
}

/// The quick tests come first.
fn is_number(text: &str) -> bool {
    Number::parse(text).is_some()
        || (!text.contains(char::is_alphabetic)
            && ['.', ',']
                .iter()
                .any(|&point| read_number(text, point).is_some()))
}

fn without_flags(text: &str) -> &str {
    let text = text.trim_matches(|c| "<>~≤≥△▲▽▼*†‡¹²³ ".contains(c));
    text.strip_suffix(|c: char| c.is_ascii_alphabetic())
        .map_or(text, str::trim_end)
}

/// Whether it is `Source: ours` or `单位：元`. The colon of a time or of a link does not count.
pub(super) fn has_colon(text: &str) -> bool {
    text.split_once(COLONS).is_some_and(|(before, after)| {
        let is_time = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        !is_time && !after.starts_with(['/', '\\'])
    })
}

pub(super) fn ends_in_colon(text: &str) -> bool {
    text.trim_end().ends_with(COLONS)
}

pub(super) fn is_bracketed(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['(', '（', '[', '［', '【', '<', '〈'])
        && text.ends_with([')', '）', ']', '］', '】', '>', '〉'])
}

/// Whether it is `(in tonnes)` or `Unit: won`. `Of which:` leads on to something else.
pub(super) fn is_aside(text: &str) -> bool {
    (has_colon(text) && !ends_in_colon(text)) || is_bracketed(text)
}

/// Whether it has a year and then a month, as `2023. 6. 30.` and `2023年6月` have. `2008-09` has not.
pub(super) fn has_year_and_month(text: &str) -> bool {
    let mut parts = text.split(|c: char| !c.is_ascii_digit());
    let Some(year) = parts.find(|part| is_year(part)) else {
        return false;
    };
    let mut numbers = parts.filter(|part| !part.is_empty());
    let has_month = matches!(numbers.next().map(str::parse), Some(Ok(1..=12)));
    let is_range = text.contains(&format!("{year}-")) || text.contains(&format!("{year}/"));
    has_month && (!is_range || numbers.next().is_some())
}

/// The number that a column has in a row such as `(1)`, `(2)`, `3=1+2`.
pub(super) fn column_number(text: &str) -> Option<usize> {
    let number = text.split(['=', '＝']).next()?;
    let is_around = |c: char| c.is_whitespace() || "()（）[]".contains(c);
    number.trim_matches(is_around).parse().ok()
}

/// Whether all its letters come before Greek in Unicode.
pub(super) fn is_latin(text: &str) -> bool {
    text.chars().all(|c| c < '\u{370}' || !c.is_alphabetic())
}

/// Whether it is `(kg)`, `%` or `€`.
pub(super) fn is_unit(text: &str) -> bool {
    is_bracketed(text) || !text.contains(char::is_alphanumeric)
}

/// Whether it starts as a footnote does: `*`, `※`, `¹`, `(a) `, `1)`, `주1)`, or a drawn line.
pub(super) fn has_footnote_sign(text: &str) -> bool {
    let text = text.trim();
    let start = || text.chars().take(4);
    let is_keyed = text.starts_with('#') || start().any(|c| matches!(c, ')' | '）' | ']'));
    // `#misc` and `(주)새롬` are names.
    let is_name = !text.contains(char::is_whitespace) && !start().any(char::is_numeric);
    text.starts_with(|c| "*＊※†‡§©¹²³①②③".contains(c))
        || text.starts_with("___")
        || (is_keyed && !is_name)
}

/// A text up to and with its first sign: `Source:`, `(`, `#`.
pub(super) fn opening(text: &str) -> Option<&str> {
    let is_sign = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    let opening = text.trim_start().split_inclusive(is_sign).next()?;
    opening.ends_with(is_sign).then_some(opening)
}

/// Whether it is several words and a full stop.
pub(super) fn is_sentence(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with('。')
        || (text.ends_with('.') && text.len() >= 16 && text.split_whitespace().nth(2).is_some())
}
