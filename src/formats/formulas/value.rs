//! A value as a workbook has it, and what a session's text becomes in one.

use std::sync::Arc;

use crate::formats::scalar::{self, Epoch, IsoValue};
use crate::table::{Cell, Content, Style, Table};
use crate::values::read_number;

const ERRORS: [&str; 7] = [
    "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A",
];
/// The serial number of 1 January 1904 in a workbook that counts from 1900.
const DAYS_TO_1904: f64 = 1462.0;

#[derive(Debug, Clone, PartialEq, Default)]
pub(in crate::formats) enum Scalar {
    #[default]
    Empty,
    Number(f64),
    Text(Arc<str>),
    Boolean(bool),
    /// Such as `#N/A`.
    Error(Arc<str>),
}

impl Scalar {
    /// Numbers may differ by this share of their size.
    pub(in crate::formats) fn is_near(&self, other: &Scalar, share: f64) -> bool {
        match (self, other) {
            (Scalar::Number(a), Scalar::Number(b)) => (a - b).abs() <= share * a.abs().max(b.abs()),
            (Scalar::Empty, Scalar::Text(text)) | (Scalar::Text(text), Scalar::Empty) => {
                text.is_empty()
            }
            _ => self == other,
        }
    }

    pub(in crate::formats) fn of_moment(moment: IsoValue, epoch: Epoch) -> Option<Scalar> {
        let days = match (moment, epoch) {
            (IsoValue::Date(..), Epoch::Year1904) => moment.serial()? - DAYS_TO_1904,
            _ => moment.serial()?,
        };
        (days >= 0.0).then_some(Scalar::Number(days))
    }
}

/// A session's value for a cell of the workbook.
#[derive(Debug, Clone)]
pub(in crate::formats) struct Entered {
    pub(in crate::formats) value: Scalar,
    /// What it stands for, if its number is a date or a time.
    pub(in crate::formats) moment: Option<IsoValue>,
}

impl Entered {
    /// Of the `content` that an edit has given to a cell, which is named as in the file.
    pub(in crate::formats) fn of(content: Content, cell: Cell, table: &Table) -> Entered {
        let (texts, styles) = (table.pool().texts(), table.pool().styles());
        let style_of = |content: Content| &styles.list()[usize::from(content.style.0)];
        let old = table
            .as_imported()
            .map(|file| file.content(cell))
            .unwrap_or_default();
        let (text, was) = (texts.of(content.value), old.value.map(|_| style_of(old)));
        let epoch = match table
            .source()
            .is_some_and(|source| source.dialect.counts_from_1904)
        {
            true => Epoch::Year1904,
            false => Epoch::Year1900,
        };
        let mut moment = None;
        let value = match text {
            "" => Scalar::Empty,
            _ if *style_of(content) == Style::Text => Scalar::Text(text.into()),
            "TRUE" | "FALSE" if was != Some(&Style::Untyped) => Scalar::Boolean(text == "TRUE"),
            _ if ERRORS.contains(&text) => Scalar::Error(text.into()),
            _ if let Some(number) = number_of(text, style_of(content), was) => {
                Scalar::Number(number)
            }
            _ if let Some(found) = moment_of(text, was)
                && let Some(days) = Scalar::of_moment(found, epoch) =>
            {
                moment = Some(found);
                days
            }
            _ => Scalar::Text(text.into()),
        };
        Entered { value, moment }
    }
}

/// The number to store for `text`, which depends on what `was` in the cell before:
///
/// - over text, only a number that a spreadsheet shows unchanged, such as `3.5`;
/// - in an empty cell, also `3.50`;
/// - over a number, also `1,200`, `$5` and `12%`.
///
/// `007` stays text, unless the cell's format gives it those zeros.
fn number_of(text: &str, style: &Style, was: Option<&Style>) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_padded = |style: &Style| matches!(style, Style::Number(code) if code.contains("00") && !code.contains('.'));
    let has_zeros = whole.len() > 1 && whole.starts_with('0');
    let is_decimal = [whole, fraction]
        .iter()
        .all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit()));
    match was {
        _ if scalar::is_typed_number(text) => text.parse().ok(),
        _ if has_zeros && !is_padded(style) && !was.is_some_and(is_padded) => None,
        _ if matches!(style, Style::Number(_)) && scalar::is_exact_number(text) => {
            text.parse().ok()
        }
        _ if whole.bytes().filter(u8::is_ascii_digit).count() > 15 => None,
        Some(Style::Untyped | Style::Text) => None,
        _ if is_decimal => text.parse().ok(),
        Some(Style::Number(_)) => read_number(text.trim(), '.')
            .or_else(|| read_number(text.trim(), ','))?
            .parse()
            .ok(),
        _ => None,
    }
}

/// An ISO date, with or without a time. A time alone needs its seconds, unless one stood there.
fn moment_of(text: &str, was: Option<&Style>) -> Option<IsoValue> {
    let is_date = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    let is_time = text.matches(':').count() == 2
        || (text.contains(':') && matches!(was, Some(Style::Moment(_))));
    let is_plain = text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"-:.T ".contains(&byte));
    IsoValue::parse(&text.replacen(' ', "T", 1)).filter(|_| is_plain && (is_date || is_time))
}
