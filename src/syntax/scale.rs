//! Putting the values of a column in order by what they are worth, for `SORT`, `<` and `>`.
//!
//! Stored steps rely on [`Scale::measure`], so it is part of the session format and never changes.
//! The doubts about an order are in `order_doubts.rs`, and are free to get better.

use super::survey::{OpenPoint, ValueSurvey, is_dotted, is_list_number};
use crate::table::{Rect, Table};
use crate::values::{Beside, Number, Written, number_in, seconds_in};

/// What a value is worth. Numbers come before durations.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    Number(Number),
    Seconds(Number),
}

/// How the values of some cells are to be read. By default each is read on its own, and one that
/// could be read in two ways has a decimal point.
#[derive(Default)]
pub(crate) struct Scale {
    pub(super) survey: ValueSurvey,
    /// Why the decimal mark is only a guess, if it is.
    pub(super) open_point: Option<OpenPoint>,
    has_decimal_comma: bool,
    /// Whether the survey took values such as `192.168.100.200`, or such as `(1)`, for codes.
    has_dotted_codes: bool,
    has_list_numbers: bool,
    /// The word that follows every number, such as `kg`, if the scale is for a sort.
    unit: Option<Beside>,
}

impl Scale {
    /// For comparing the values with a bound. `7.35K` has no measure there.
    pub(crate) fn of(table: &Table, area: Rect) -> Scale {
        let survey = ValueSurvey::of(table, &[area]);
        let open_point = survey.open_point(table);
        let has_code = |is_such: fn(&str) -> bool| {
            let mut samples = survey.samples.iter();
            samples.any(|it| it.written == Written::Code && is_such(&it.text))
        };
        Scale {
            has_decimal_comma: survey.needed_point() == Some(',') || open_point.is_some(),
            has_dotted_codes: has_code(is_dotted),
            has_list_numbers: has_code(is_list_number),
            unit: None,
            open_point,
            survey,
        }
    }

    /// For comparing the values with each other, to which a unit that they all have makes no difference.
    pub(crate) fn for_sorting(table: &Table, area: Rect) -> Scale {
        let mut scale = Scale::of(table, area);
        let mut units = scale.survey.numbers().map(|(.., beside)| beside);
        let unit = units.next().filter(|&first| units.all(|it| it == first));
        let unit = unit.filter(|_| scale.survey.first_typed.is_none()).cloned();
        drop(units);
        scale.unit = unit;
        scale
    }

    /// Whether `1.234` as a text is worth more than the typed number with those digits.
    pub(crate) fn has_decimal_comma(&self) -> bool {
        self.has_decimal_comma
    }

    /// The decimal mark, if some figures need it and none needs the other.
    pub(crate) fn needed_point(&self) -> Option<char> {
        self.survey.needed_point()
    }

    /// What a trimmed text is worth; `None` if it is no number or duration.
    pub(crate) fn measure(&self, text: &str) -> Option<Measure> {
        let plain = || Number::parse(text).map(Measure::Number);
        if !self.has_decimal_comma
            && let Some(number) = plain()
        {
            return Some(number);
        }
        if (self.has_dotted_codes && is_dotted(text))
            || (self.has_list_numbers && is_list_number(text))
        {
            return None;
        }
        let point = if self.has_decimal_comma { ',' } else { '.' };
        match number_in(text, point) {
            Some((_, unit @ Beside::Unit(_))) if Some(&unit) != self.unit.as_ref() => None,
            Some((number, _)) => Some(Measure::Number(number)),
            None => seconds_in(text).map(Measure::Seconds).or_else(plain),
        }
    }
}
