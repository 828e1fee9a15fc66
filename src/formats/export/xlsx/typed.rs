//! What type a value has in a workbook, and which number format.

use crate::formats::number_format::{NumberFormat, NumberMeaning};
use crate::formats::scalar::{self, IsoValue};
use crate::table::Style;
use crate::values::is_iso_date;

/// In the General format, a whole number of this many digits shows as `1.23457E+11`.
const DIGITS_CUT_SHORT: usize = 12;

pub(crate) enum TypedValue<'a> {
    Text,
    /// With no padding.
    Number(std::borrow::Cow<'a, str>),
    Serial(f64),
    Boolean(bool),
}

/// A style, with its format code parsed.
pub(crate) struct ParsedStyle<'s> {
    style: &'s Style,
    sections: NumberFormat,
}

impl<'s> ParsedStyle<'s> {
    pub(crate) fn of(style: &'s Style) -> Self {
        let sections = match style {
            Style::Number(code) => NumberFormat::parse(code),
            _ => NumberFormat::default(),
        };
        ParsedStyle { style, sections }
    }

    /// The type of `text` and its format code, which is empty for General. A style holds only while
    /// the text still fits it, since the value may have been replaced.
    pub(crate) fn apply<'a>(&self, text: &'a str) -> (TypedValue<'a>, &'s str) {
        let styled = match self.style {
            Style::Untyped if is_iso_date(text) => moment(text, ""),
            Style::Untyped => None,
            Style::Text => Some((TypedValue::Text, "")),
            Style::Boolean => {
                matches!(text, "TRUE" | "FALSE").then(|| (TypedValue::Boolean(text == "TRUE"), ""))
            }
            Style::Number(code) => self.number(text).map(|number| (number, code.as_str())),
            Style::Moment(code) => moment(text, code),
        };
        match styled {
            Some((TypedValue::Number(number), "")) => (TypedValue::Number(number), general(text)),
            Some(styled) => styled,
            None if scalar::is_typed_number(text) => {
                (TypedValue::Number(text.into()), general(text))
            }
            None => (TypedValue::Text, ""),
        }
    }

    /// The number that reads back as `text` in this format.
    fn number<'a>(&self, text: &'a str) -> Option<TypedValue<'a>> {
        let NumberMeaning::Number(padding) = self.sections.meaning(text.parse().ok()?) else {
            return None;
        };
        if padding.zeros(1) == 0 {
            return scalar::is_exact_number(text).then(|| TypedValue::Number(text.into()));
        }
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        let digits = digits.trim_start_matches('0');
        let zero = if digits.is_empty() || digits.starts_with('.') {
            "0"
        } else {
            ""
        };
        let number = format!("{sign}{zero}{digits}");
        let mut padded = number.clone();
        scalar::pad(&mut padded, padding);
        (padded == text && scalar::is_exact_number(&number))
            .then(|| TypedValue::Number(number.into()))
    }
}

/// Only a text that an import could have written is taken for a date or a time.
fn moment<'s>(text: &str, code: &'s str) -> Option<(TypedValue<'static>, &'s str)> {
    let (moment, mut again) = (IsoValue::parse(text)?, String::new());
    moment.write(&mut again, text.contains('T'));
    let code = if code.is_empty() {
        moment.usual_code(text)
    } else {
        code
    };
    (again == text).then_some((TypedValue::Serial(moment.serial()?), code))
}

/// The code for a number that has none, which shows a long whole number in full.
fn general(number: &str) -> &'static str {
    let digits = number.trim_start_matches('-');
    if digits.len() >= DIGITS_CUT_SHORT && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        "0"
    } else {
        ""
    }
}
