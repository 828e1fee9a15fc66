//! What a `<` or a `>` compares a value with.

use std::cmp::Ordering;

use super::scale::{Measure, Scale};
use crate::values::{Beside, as_iso_date, number_in, seconds_in};

#[derive(Debug, Clone)]
pub(super) enum Bound {
    /// As it was typed, and what it is worth beside values with a decimal point and with a decimal comma.
    Amount(String, Box<[Measure; 2]>),
    /// In ISO form.
    Date(String),
}

impl Bound {
    /// `None` unless the trimmed text is a number, a duration or an ISO date.
    pub(super) fn parse(text: &str) -> Option<Bound> {
        if let Some(date) = as_iso_date(text) {
            return Some(Bound::Date(date.into()));
        }
        let measure = |point| match number_in(text, point) {
            Some((_, Beside::Unit(_))) => None,
            Some((number, _)) => Some(Measure::Number(number)),
            None => Scale::default().measure(text),
        };
        Some(Bound::Amount(
            text.into(),
            [measure('.')?, measure(',')?].into(),
        ))
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Bound::Amount(typed, _) if seconds_in(typed).is_none())
    }

    /// How a trimmed text compares with it; `None` if they are not of one kind.
    pub(super) fn compare(&self, text: &str, scale: &Scale) -> Option<Ordering> {
        match self {
            Bound::Date(bound) => Some((*as_iso_date(text)?).cmp(bound)),
            Bound::Amount(..) => self.compare_measure(&scale.measure(text)?, scale),
        }
    }

    pub(super) fn compare_measure(&self, measure: &Measure, scale: &Scale) -> Option<Ordering> {
        let Bound::Amount(_, bounds) = self else {
            return None;
        };
        match (measure, &bounds[usize::from(scale.has_decimal_comma())]) {
            (Measure::Number(one), Measure::Number(other))
            | (Measure::Seconds(one), Measure::Seconds(other)) => Some(one.cmp(other)),
            _ => None,
        }
    }
}
