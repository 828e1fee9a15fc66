//! How far a sum may be off, given how the figures were rounded.

use super::{Amounts, Line, MOST_COLUMNS};

/// How exactly each column gives its figures, since rounded ones do not add up exactly.
pub(super) struct Precision {
    /// The place of the last digit that matters: 0.1 for `12.5`, and 100 if all are hundreds.
    units: Amounts,
    pub(super) has_negatives: [bool; MOST_COLUMNS],
}

impl Precision {
    pub(super) fn of(lines: &[Line]) -> Precision {
        let mut precision = Precision {
            units: [1e6; MOST_COLUMNS],
            has_negatives: [false; MOST_COLUMNS],
        };
        for line in lines {
            for (col, &amount) in line
                .amounts
                .iter()
                .enumerate()
                .filter(|(_, it)| **it != 0.0)
            {
                precision.has_negatives[col] |= amount < 0.0;
                let unit = &mut precision.units[col];
                while *unit > 1e-6 && ((amount / *unit).round() * *unit - amount).abs() > 1e-7 {
                    *unit /= 10.0;
                }
            }
        }
        // Censuses round their counts to fives.
        for (col, unit) in precision.units.iter_mut().enumerate() {
            if *unit == 1.0 && lines.iter().all(|line| line.amounts[col] % 5.0 == 0.0) {
                *unit = 5.0;
            }
        }
        precision
    }

    /// How many digits of `own` a sum that is off by `error` has right; `None` if rounding its
    /// `terms` cannot explain that.
    pub(super) fn agreeing_digits(
        &self,
        col: usize,
        own: f64,
        error: f64,
        terms: usize,
    ) -> Option<f64> {
        let (unit, size) = (self.units[col], own.abs());
        let rounding = (unit * 3.0 * (terms as f64).sqrt()).min(size / 200.0);
        let allowed = if terms > 1 { rounding } else { 0.0 } + size * 1e-9;
        (error <= allowed).then(|| (size / unit.max(error * 2.0)).log10().clamp(0.0, 7.0) + 0.3)
    }
}
