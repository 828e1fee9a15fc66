//! Decimal numbers that fit in a machine word. Arithmetic on them gives what [`super::Decimal`]
//! gives, or else `None`, and is several times as quick.

use super::notation::push_plain;

/// `digits` divided by ten to the `places`.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ShortDecimal {
    digits: i64,
    places: u32,
}

/// An `i64` holds any number of this many digits.
const MOST_DIGITS: usize = 18;

impl ShortDecimal {
    /// Reads a plain number without an exponent, such as `-3` or `7.50`.
    #[inline]
    pub(crate) fn parse(text: &str) -> Option<ShortDecimal> {
        let (sign, bytes) = match text.as_bytes() {
            [b'-', rest @ ..] => (-1, rest),
            all => (1, all),
        };
        if !(1..=MOST_DIGITS).contains(&bytes.len()) {
            return None;
        }
        let (mut digits, mut places) = (0, 0);
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
                b'.' if places == 0 && (1..bytes.len() - 1).contains(&at) => {
                    places = (bytes.len() - 1 - at) as u32;
                }
                _ => return None,
            }
        }
        let digits = sign * digits;
        Some(ShortDecimal { digits, places })
    }

    #[inline]
    pub(crate) fn negated(self) -> Option<ShortDecimal> {
        let digits = self.digits.checked_neg()?;
        Some(ShortDecimal { digits, ..self })
    }

    #[inline]
    pub(crate) fn plus(self, other: ShortDecimal) -> Option<ShortDecimal> {
        let places = self.places.max(other.places);
        let aligned = |it: ShortDecimal| it.digits.checked_mul(ten_to(places - it.places)?);
        let digits = aligned(self)?.checked_add(aligned(other)?)?;
        Some(ShortDecimal { digits, places })
    }

    #[inline]
    pub(crate) fn times(self, other: ShortDecimal) -> Option<ShortDecimal> {
        let digits = self.digits.checked_mul(other.digits)?;
        let places = self.places + other.places;
        (places as usize <= MOST_DIGITS).then_some(ShortDecimal { digits, places })
    }

    /// Rounded to so many decimal places, with halves going away from zero.
    pub(crate) fn rounded(self, places: ShortDecimal) -> Option<ShortDecimal> {
        let places = u32::try_from(places.digits)
            .ok()
            .filter(|_| places.places == 0)?;
        if places >= self.places {
            return Some(self);
        }
        let unit = ten_to(self.places - places)?;
        let digits = self.digits.checked_add(self.digits.signum() * unit / 2)? / unit;
        Some(ShortDecimal { digits, places })
    }

    /// Appends the number as `NUMBER` spells it.
    #[inline]
    pub(crate) fn push_to(self, text: &mut String) {
        let mut buffer = itoa::Buffer::new();
        if self.places == 0 {
            return text.push_str(buffer.format(self.digits));
        }
        let digits = buffer.format(self.digits.unsigned_abs());
        let whole_digits = digits.len() as i64 - i64::from(self.places);
        push_plain(self.digits < 0, digits, whole_digits, text);
    }
}

#[inline]
fn ten_to(power: u32) -> Option<i64> {
    10i64.checked_pow(power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Decimal;

    #[test]
    fn it_gives_what_a_long_decimal_gives_or_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut results = 0;
        for _ in 0..20_000 {
            let mut text = || -> String {
                let length = random.usize(..21);
                let sign = |_| char::from(b"0012345567899.-"[random.usize(..15)]);
                (0..length).map(sign).collect()
            };
            let texts = [text(), text(), random.u8(..4).to_string()];
            let [Some(a), Some(b), Some(places)] =
                texts.each_ref().map(|it| ShortDecimal::parse(it))
            else {
                continue;
            };
            let [long_a, long_b, _] = texts.each_ref().map(|it| Decimal::parse(it).unwrap());
            for (short, long) in [
                (a.plus(b), long_a.plus(&long_b)),
                (a.times(b), long_a.times(&long_b)),
                (a.negated(), Ok(long_a.negated())),
                (a.rounded(places), long_a.rounded(places.digits)),
            ] {
                let Some(short) = short else { continue };
                let mut spelled = String::new();
                short.push_to(&mut spelled);
                assert_eq!(spelled, long.unwrap().to_string(), "{texts:?}");
                results += 1;
            }
        }
        assert!(results > 5000, "{results}");
    }
}
