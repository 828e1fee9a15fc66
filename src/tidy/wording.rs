//! What a text is by its digits and punctuation alone, in any language.

use crate::edits::read_number;
use crate::value::{Number, is_iso_date, trim};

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
        let is_year = bare.len() == 4 && matches!(bare.parse(), Ok(1800..=2100));
        Some(if is_year || is_iso_date(&text) {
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

/// Whether it is `(kg)`, `%` or `€`.
pub(super) fn is_unit(text: &str) -> bool {
    is_bracketed(text) || !text.contains(char::is_alphanumeric)
}

/// Whether it starts as a footnote does: `*`, `※`, `¹`, `(a)`, `1)`, `주1)`.
pub(super) fn has_footnote_sign(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(|c| "*＊※†‡§#©¹²³①②③".contains(c))
        || text.chars().take(4).any(|c| matches!(c, ')' | '）' | ']'))
}

/// Whether it is several words and a full stop.
pub(super) fn is_sentence(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with('。')
        || (text.ends_with('.') && text.len() >= 20 && text.split_whitespace().nth(2).is_some())
}
