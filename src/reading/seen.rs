//! What one value is like, more finely than its kind says. Rows, columns and their names are all
//! described by these same forms and traits, and the weights say what each means where.

use foldhash::HashSet;

use super::model::Signs;
use super::sheet::{Entry, SheetRows};
use super::wording::{TRAITS, Trait};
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
    pub(super) fn is_figure(self) -> bool {
        matches!(self, Form::Whole | Form::Amount)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Form::Word | Form::Code)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) col: u32,
    pub(super) text: TextId,
    pub(super) form: Form,
    /// How wide it is; of a figure, only the part before a point.
    pub(super) size: usize,
    traits: [bool; TRAITS.len()],
}

impl Seen {
    pub(super) fn of(sheet: &SheetRows, entry: Entry) -> Seen {
        let whole = sheet.text(entry);
        let text = whole.trim();
        let form = match entry.kind {
            Kind::Mark => Form::Mark,
            _ if is_date(text) => Form::Date,
            Kind::Period => Form::Year,
            Kind::Figure if text.bytes().all(|byte| byte.is_ascii_digit()) => Form::Whole,
            Kind::Figure => Form::Amount,
            Kind::Word if text.contains(|c: char| c.is_ascii_digit()) => Form::Code,
            Kind::Word => Form::Word,
        };
        let point = text.find('.').filter(|_| form.is_figure());
        Seen {
            col: entry.col(),
            text: entry.text,
            form,
            size: point.unwrap_or_else(|| width(text)),
            traits: TRAITS.map(|Trait(_, test)| test(&whole)),
        }
    }
}

/// Adds the share of `values` that has each form and each trait, and that only repeats another. The
/// name of each sign starts with `whose`.
pub(super) fn describe(signs: &mut Signs, whose: &str, values: &[Seen]) {
    use Form::{Amount, Code, Date, Mark, Whole, Word, Year};
    for form in [Word, Code, Date, Year, Whole, Amount, Mark] {
        signs.share_of(format_args!("{whose}{form:?}"), values, |it| {
            it.form == form
        });
    }
    signs.share_of(format_args!("{whose}Figure"), values, |it| {
        it.form.is_figure()
    });
    for (index, Trait(name, _)) in TRAITS.iter().enumerate() {
        signs.share_of(format_args!("{whose}{name}"), values, |it| it.traits[index]);
    }
    let repeats = values.len() - HashSet::from_iter(values.iter().map(|it| it.text)).len();
    signs.share(
        format_args!("{whose}repeats"),
        repeats,
        values.len().max(2) - 1,
    );
}

/// Adds whether numbers count up or down by one, as ranks and the numbers of columns do, or only rise.
pub(super) fn describe_run(signs: &mut Signs, numbers: &[u64]) {
    let pairs = Vec::from_iter(numbers.windows(2));
    if pairs.is_empty() {
        return;
    }
    let counts = |pair: &&[u64]| pair[1].abs_diff(pair[0]) == 1;
    let length = if pairs.len() > 1 { "" } else { "two-" };
    signs.share_of(format_args!("{length}counts"), &pairs, counts);
    signs.flag("counts-from-one", numbers[0] <= 2 && counts(&pairs[0]));
    if numbers.is_sorted() && numbers.first() < numbers.last() {
        signs.count("rises", numbers.len(), 8);
    }
    let digits = numbers[0].checked_ilog10();
    if pairs.len() > 1 && numbers.iter().all(|it| it.checked_ilog10() == digits) {
        signs.count("digits", digits.unwrap_or(0) as usize, 8);
    }
}
