//! Figures as whole millionths, so that sums are exact, and how far rounding may put a sum off.

/// A figure in millionths. One that is missing adds 0.
pub(super) type Amount = i128;

const ONE: Amount = 1_000_000;
/// With fewer figures than this, it may be chance that all are round.
const ENOUGH_TO_BE_ROUNDED: usize = 8;

/// The limit leaves room to add up a million of them.
pub(super) fn to_amount(figure: f64) -> Amount {
    // Most are whole and small, and the general way is slow.
    if f64::from(figure as i32) == figure {
        return Amount::from(figure as i32) * ONE;
    }
    (figure.clamp(-1e24, 1e24) * ONE as f64).round() as Amount
}

pub(super) fn to_figure(amount: Amount) -> f64 {
    amount as f64 / ONE as f64
}

/// How exactly a series of figures is given.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// The place of the last digit that any has: a tenth for `12.5`, and 100 if all are hundreds.
    grain: Amount,
    /// What they may have been rounded to.
    unit: Amount,
    pub(super) has_negatives: bool,
}

impl Precision {
    pub(super) fn of(amounts: impl Iterator<Item = Amount>) -> Precision {
        /// So many figures tell it.
        const SAMPLE: usize = 2000;
        let (mut grain, mut count) = (ONE * ONE, 0);
        let (mut has_negatives, mut are_fives) = (false, true);
        for amount in amounts.filter(|&it| it != 0).take(SAMPLE) {
            while amount % grain != 0 {
                grain /= 10;
            }
            has_negatives |= amount < 0;
            are_fives &= amount % (5 * ONE) == 0;
            count += 1;
        }
        // Censuses round their counts to fives.
        let grain = if are_fives { grain.max(5 * ONE) } else { grain };
        Precision {
            grain,
            unit: if count < ENOUGH_TO_BE_ROUNDED {
                grain.min(ONE)
            } else {
                grain
            },
            has_negatives,
        }
    }

    /// Whether rounding explains that the sum of so many `terms` is `error` away from `own`. Each may
    /// be half a unit off, but small counts are not rounded, so 3 and 4 never make 8.
    pub(super) fn explains(self, own: Amount, error: Amount, terms: usize) -> bool {
        let rounding = self.unit * (terms as Amount + 1) / 2;
        let rounding = if terms > 1 {
            rounding.min(own.abs() / 50)
        } else {
            0
        };
        // A workbook's own sums are worked out in floating point.
        error.abs() <= rounding + own.abs() / 1_000_000_000
    }

    /// How many digits of `own` a sum has right. The more, the less it is chance.
    pub(super) fn digits(self, own: Amount, error: Amount) -> f64 {
        let coarsest = self.grain.max(error.abs() * 2);
        (own.abs() as f64 / coarsest as f64).log10().clamp(0.0, 7.0) + 0.3
    }
}
