//! What the punctuation of a text says about its part in a sheet, in any language.

use crate::values::is_year;

pub(crate) const COLONS: [char; 2] = [':', '：'];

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

/// Whether a column's name says that its numbers only name things: `Zip code`, `store_id`, `Year`.
pub(super) fn names_a_code(name: &str) -> bool {
    const LAST_WORDS: [&str; 12] = [
        "id", "code", "zip", "postcode", "fips", "rank", "nr", "sku", "코드", "번호", "代码",
        "序号",
    ];
    const WHOLE_NAMES: [&str; 9] = [
        "year", "month", "quarter", "week", "jahr", "année", "año", "연도", "年份",
    ];
    let name = name.to_lowercase();
    let mut words = name.rsplit(|c: char| !c.is_alphabetic());
    let last = words.find(|word| !word.is_empty()).unwrap_or_default();
    LAST_WORDS.contains(&last) || WHOLE_NAMES.contains(&name.trim())
}
