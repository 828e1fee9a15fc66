//! What the punctuation of a text says about its part in a sheet, in any language.

use crate::table::{Dimension, Span};
use crate::values::period::{is_dated, outline};
use crate::values::{is_year, without_marks};

const COLONS: [char; 2] = [':', '：'];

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
        || text.starts_with(['\\', '_'])
        || (is_keyed && !is_name)
}

/// Whether it is several words and a full stop.
pub(super) fn is_sentence(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with('。')
        || (text.ends_with('.') && text.len() >= 16 && text.split_whitespace().nth(2).is_some())
}

/// Whether a column's name says that its numbers only name things: `Zip code`, `store_id`, `Year`.
pub(super) fn names_a_code(name: &str) -> bool {
    const LAST_WORDS: [&str; 17] = [
        "id", "code", "zip", "postcode", "fips", "rank", "nr", "num", "ref", "sku", "isbn",
        "phone", "코드", "번호", "代码", "序号", "编号",
    ];
    const WHOLE_NAMES: [&str; 9] = [
        "year", "month", "quarter", "week", "jahr", "année", "año", "연도", "年份",
    ];
    last_word(name).is_some_and(|word| LAST_WORDS.contains(&word.as_str()))
        || WHOLE_NAMES.contains(&name.to_lowercase().trim())
}

/// Whether it has several letters, and all are capitals.
pub(super) fn is_capitals(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.chars().filter(|c| c.is_uppercase()).nth(2).is_some()
}

/// In lower case.
pub(super) fn first_word(text: &str) -> Option<String> {
    words(text).next().map(str::to_lowercase)
}

pub(super) fn last_word(text: &str) -> Option<String> {
    words(text).next_back().map(str::to_lowercase)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

/// How many parts the number in front of a label has: 1 for `2. Costs` and 2 for `2.1 Rent`. A bare
/// number, as in `15 to 19 years`, is none.
pub(super) fn numbering(label: &str) -> usize {
    let Some((number, rest)) = label.trim().split_once(' ') else {
        return 0;
    };
    let parts = number.trim_end_matches(['.', ')']).split('.');
    let is_part =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit());
    let is_number = number.contains(['.', ')']) && parts.clone().all(is_part);
    let is_label = rest.trim_start().starts_with(char::is_uppercase);
    if is_number && is_label {
        parts.count()
    } else {
        0
    }
}

/// What a column's name has in common with that in another edition.
pub(super) fn name_key(name: &str) -> String {
    let name = without_marks(name, &[]);
    let name = if is_dated(name) {
        outline(name)
    } else {
        name.to_lowercase()
    };
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `row 4 is`, `rows 4:6 are`.
pub(super) fn rows_are(rows: Span) -> String {
    match (Dimension::Row.span_label(rows), rows.len()) {
        (row, 1) => format!("row {row} is"),
        (rows, _) => format!("rows {rows} are"),
    }
}
