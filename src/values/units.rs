//! Numbers with a unit at either end, such as `7.35K`, `NGN 5` or `4.20 DR`.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use std::cmp::Reverse;

use super::decimal::Decimal;
use super::notation::{is_dressing, read_number};

/// A text that is taken off a number, and what the number is then multiplied by.
#[derive(Debug, Clone)]
pub(crate) struct Unit {
    /// It is never empty.
    pub(crate) text: String,
    pub(crate) factor: Option<Decimal>,
}

/// How the numbers of a column are written.
#[derive(Debug, Clone)]
pub(crate) struct Notation {
    /// The decimal mark.
    point: char,
    /// The longest come first, so that `5 kg` loses `kg` and not `g`.
    units: Vec<Unit>,
}

impl Notation {
    pub(crate) fn new(point: char, mut units: Vec<Unit>) -> Notation {
        units.sort_by_key(|unit| Reverse(unit.text.len()));
        Notation { point, units }
    }

    pub(crate) fn point(&self) -> char {
        self.point
    }

    pub(crate) fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The plain form of a trimmed text; `None` if it is no number.
    pub(crate) fn read(&self, text: &str) -> Option<String> {
        self.read_with_units(text)
            .or_else(|| read_number(text, self.point))
    }

    fn read_with_units(&self, text: &str) -> Option<String> {
        let (rest, units) = self.take_units(text)?;
        let mut number = Decimal::parse(&read_number(&rest, self.point)?).ok()?;
        for factor in units.iter().filter_map(|unit| unit.factor.as_ref()) {
            number = number.times(factor).ok()?;
        }
        Some(number.to_string())
    }

    /// What is left of a text without its units, and those units; `None` if it has none. A text may
    /// have several, as `NGN 5K DR` does, but each only once.
    pub(crate) fn take_units(&self, text: &str) -> Option<(String, Vec<&Unit>)> {
        let mut found: Option<(String, Vec<&Unit>)> = None;
        loop {
            let (rest, taken) = match &found {
                Some((rest, taken)) => (rest.as_str(), &taken[..]),
                None => (text, &[][..]),
            };
            let is_new = |unit: &&Unit| taken.iter().all(|taken| taken.text != unit.text);
            let mut unused = self.units.iter().filter(is_new);
            let Some((rest, unit)) =
                unused.find_map(|unit| Some((without(rest, &unit.text)?, unit)))
            else {
                return found;
            };
            found = Some((rest, [taken, &[unit]].concat()));
        }
    }
}

/// `text` without the unit at one of its ends. A sign, a bracket or a currency sign may stand
/// outside the unit, as in `-NGN 5` and `(7.35K €)`.
fn without(text: &str, unit: &str) -> Option<String> {
    let first_inner = text.len() - text.trim_start_matches(is_dressing).len();
    let inner_end = text.trim_end_matches(is_dressing).len();
    let at_front = text.find(unit).filter(|&at| at <= first_inner);
    let at_back = || text.rfind(unit).filter(|&at| at + unit.len() >= inner_end);
    Some(match at_front {
        Some(at) => [&text[..at], text[at + unit.len()..].trim_start()].concat(),
        None => {
            let at = at_back()?;
            [text[..at].trim_end(), &text[at + unit.len()..]].concat()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notation() -> Notation {
        let units = [
            ("K", "1000"),
            ("DR", "-1"),
            ("g", "0.001"),
            ("kg", "1"),
            ("NGN", "1"),
            ("Rs.", "1"),
            ("US$", "1"),
            ("m2", "1"),
            ("%", "1"),
        ];
        let unit = |(text, factor): (&str, &str)| Unit {
            text: text.into(),
            factor: Decimal::parse(factor).ok(),
        };
        Notation::new('.', units.map(unit).into())
    }

    #[test]
    fn a_unit_is_taken_off_either_end_and_multiplies() {
        for (text, number) in [
            ("7.35K", "7350"),
            ("$7.35K", "7350"),
            ("(7.35K €)", "-7350"),
            ("7.35K-", "-7350"),
            ("DR 4.20", "-4.2"),
            ("-NGN 5", "-5"),
            ("NGN -5", "-5"),
            ("NGN 1,200.5K DR", "-1200500"),
            ("5 kg", "5"),
            ("5 g", "0.005"),
            ("Rs.500", "500"),
            ("-US$4", "-4"),
            ("12 m2", "12"),
            ("12%", "12"),
            ("9", "9"),
        ] {
            assert_eq!(notation().read(text).as_deref(), Some(number), "{text}");
        }
    }

    #[test]
    fn a_unit_counts_only_as_typed_at_an_end_and_once() {
        for text in ["K", "5k", "5KK", "1K5", "5 mg"] {
            assert_eq!(notation().read(text), None, "{text}");
        }
    }
}
