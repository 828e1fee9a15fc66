//! The values that a number format does not show at all: any under `;;;`, and 0 under `0;-0;;@`.

use super::NumberFormat;
use super::section::{FormatSection, sections};
use crate::values::is_iso_date;

/// The default hides nothing.
#[derive(Default)]
pub(in crate::formats) struct Blanking {
    format: NumberFormat,
    hides_text: bool,
}

impl Blanking {
    pub(in crate::formats) fn parse(code: &str) -> Blanking {
        let sections = sections(code);
        // A code with nothing in it, or only a colour, is General.
        if matches!(&sections[..], [only] if only.symbols.is_empty()) {
            return Blanking::default();
        }
        Blanking {
            format: NumberFormat::parse(code),
            hides_text: sections.get(3).is_some_and(FormatSection::shows_nothing),
        }
    }

    pub(in crate::formats) fn hides_anything(&self) -> bool {
        let mut parts = self.format.parts.iter();
        self.hides_text || parts.any(|part| part.section.shows_nothing())
    }

    /// `value` is as a table has it, so a date is in ISO 8601. A workbook has that as a number above 0.
    pub(in crate::formats) fn hides(&self, value: &str) -> bool {
        if !self.hides_anything() {
            return false;
        }
        let number = value.parse().ok().filter(|it: &f64| it.is_finite());
        match number.or_else(|| is_iso_date(value).then_some(1.0)) {
            Some(number) => {
                let part = self.format.part_for(number);
                part.is_some_and(|part| part.section.shows_nothing())
            }
            None => self.hides_text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_if_its_section_is_empty() {
        for (code, hidden) in [
            (";;;", [true, true, true, true]),
            (";;", [true, true, true, false]),
            ("\"\"", [true, true, true, false]),
            ("0;-0;;@", [false, false, true, false]),
            ("#,##0;;\"-\"", [false, true, false, false]),
            ("0;0;0;", [false, false, false, true]),
            ("[=0]\" \";General", [false, false, true, false]),
            ("", [false; 4]),
            ("[Red]", [false; 4]),
            ("@", [false; 4]),
            ("[h]", [false; 4]),
        ] {
            let format = Blanking::parse(code);
            let found = ["5", "-5", "0", "tea"].map(|value| format.hides(value));
            assert_eq!(found, hidden, "{code}");
        }
    }
}
