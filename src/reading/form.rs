//! What a value is like, more finely than its kind says. Values of one column are mostly alike.

use super::sheet::{Entry, Sheet};
use crate::base::text::width;
use crate::table::TextId;
use crate::values::{Kind, is_date};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Word,
    /// Words with a digit among them: `A4`, `15 to 19 years`.
    Code,
    Date,
    Year,
    Whole,
    /// Any other figure: `12.5`, `1,200`, `-3`, `$8`.
    Amount,
    Mark,
}

impl Form {
    pub(super) fn of(kind: Kind, text: &str) -> Form {
        match kind {
            Kind::Mark => Form::Mark,
            _ if is_date(text) => Form::Date,
            Kind::Period => Form::Year,
            Kind::Figure if text.bytes().all(|byte| byte.is_ascii_digit()) => Form::Whole,
            Kind::Figure => Form::Amount,
            Kind::Word if text.contains(|c: char| c.is_ascii_digit()) => Form::Code,
            Kind::Word => Form::Word,
        }
    }

    pub(super) fn is_figure(self) -> bool {
        matches!(self, Form::Whole | Form::Amount)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Form::Word | Form::Code)
    }
}

/// A cell's value, as rows are compared by it.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) col: u32,
    pub(super) text: TextId,
    pub(super) form: Form,
    /// How wide it is; of a figure, only the part before a point.
    pub(super) size: usize,
}

impl Value {
    pub(super) fn of(sheet: &Sheet, entry: Entry) -> Value {
        let text = sheet.text(entry);
        let (text, form) = (text.trim(), Form::of(entry.kind, text.trim()));
        Value {
            col: entry.col(),
            text: entry.text,
            form,
            size: match text.find('.').filter(|_| form.is_figure()) {
                Some(point) => point,
                None => width(text),
            },
        }
    }
}
