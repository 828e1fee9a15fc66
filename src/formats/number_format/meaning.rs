//! What a format says that a number is.

/// What a number stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) enum NumberMeaning {
    Number(Padding),
    Date {
        shows_time: bool,
    },
    /// A time of day or a duration.
    Time,
}

pub(super) const PLAIN: NumberMeaning = NumberMeaning::Number(Padding {
    places: 0,
    literal: 0,
});

/// The zeros that a format shows in front of a number.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(in crate::formats) struct Padding {
    /// A bit for each place of the whole part, units first: set for `0`, clear for `#` and `?`.
    pub(super) places: u64,
    /// Zeros that are there whatever the number, as in `\0#########`.
    pub(super) literal: u32,
}

impl Padding {
    /// How many zeros go before a whole part of so many digits.
    pub(in crate::formats) fn zeros(self, digits: usize) -> usize {
        let unfilled = self.places.unbounded_shr(digits as u32);
        (unfilled.count_ones() + self.literal) as usize
    }
}
