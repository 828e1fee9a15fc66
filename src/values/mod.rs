//! What a text is: blank, a number in some notation, a date or a period. Each question has one answer here.

mod composing;
mod date_format;
mod date_guess;
mod decimal;
mod footnotes;
mod kind;
mod marks;
mod measures;
mod months;
mod notation;
pub(crate) mod period;
mod plain;
mod short_decimal;
mod signs;
mod spacing;
mod total;
mod units;
mod written;

pub(crate) use composing::{compose, is_decomposed};
pub(crate) use date_format::{Calendar, DateFormat, DateReading, Zone};
pub(crate) use date_guess::formats_for;
pub(crate) use decimal::{Decimal, MAX_DIGITS, NoDecimal};
pub(crate) use footnotes::{raised_after_edit, superscript, with_raised_last, without_marks};
pub(crate) use kind::{Kind, amount, is_date, is_written_number, is_year};
pub(crate) use marks::{Figure, is_digit, read_figure};
pub(crate) use measures::measures;
pub(crate) use months::{is_accent, month_named};
pub(crate) use notation::{currency_sign, is_dressing, read_common_number, read_number};
pub(crate) use plain::{Number, has_one_letter_at_most, is_iso_date, is_numeric, is_real_iso_date};
pub(crate) use short_decimal::ShortDecimal;
pub(crate) use signs::{
    are_one_sign, format_showing, is_sign, sign_in_format, signs_in, symbol_in, usual_sign,
};
pub(crate) use spacing::{is_blank, trim};
pub(crate) use total::{
    TotalLabel, names_a_mean, names_a_part, names_a_result, names_a_summary, subject_of_total,
    total_word,
};
pub(crate) use units::{Notation, Unit};
pub(crate) use written::{Beside, Separators, Written, as_iso_date, number_in, seconds_in};

/// The most characters in a value, as in a spreadsheet.
pub(crate) const MAX_VALUE: usize = 32_767;
