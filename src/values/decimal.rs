//! Exact arithmetic on decimal numbers, so that `0.1 + 0.2` is `0.3`.
//!
//! Stored steps rely on how it rounds, so that is decided here, and the library is asked only for
//! arithmetic on whole numbers, which has one right answer.

use std::fmt;

use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::notation::push_plain;
use super::plain::PlainParts;

/// The most digits that a number in a calculation may have, when it is written out in full.
pub(crate) const MAX_DIGITS: usize = 1_000;

/// The significant digits of a quotient, as many as a spreadsheet shows.
const QUOTIENT_DIGITS: i64 = 15;

/// `digits` times ten to the `exponent`. One of up to 38 digits takes no memory of its own.
#[derive(Debug, Clone, Default)]
pub(crate) struct Decimal {
    digits: IBig,
    exponent: i64,
}

/// Why there is no number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoDecimal {
    NotPlain,
    /// It would have more than [`MAX_DIGITS`] digits.
    TooLong,
    DivisionByZero,
}

type DecimalResult = Result<Decimal, NoDecimal>;

impl Decimal {
    /// Reads a plain number, such as `-3`, `7.50` or `1e3`.
    pub(crate) fn parse(text: &str) -> DecimalResult {
        let parts = PlainParts::of(text).ok_or(NoDecimal::NotPlain)?;
        let (whole, fraction) = (parts.whole, parts.fraction);
        let mut places = fraction.len() as i64;
        let size = if whole.len() + fraction.len() <= 18 {
            let all = whole.bytes().chain(fraction.bytes());
            IBig::from(all.fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')))
        } else {
            // Zeros at the ends are left out first, so that a very long text is judged quickly.
            let all = [whole, fraction].concat();
            places -= (all.len() - all.trim_end_matches('0').len()) as i64;
            match all.trim_matches('0') {
                "" => IBig::ZERO,
                digits if digits.len() > MAX_DIGITS => return Err(NoDecimal::TooLong),
                digits => digits.parse().map_err(|_| NoDecimal::NotPlain)?,
            }
        };
        let digits = if parts.is_negative { -size } else { size };
        // The clamp changes no number that is within the limit, and keeps sums of exponents small.
        let power = parts.power.clamp(i32::MIN.into(), i32::MAX.into());
        Decimal::checked(digits, power - places)
    }

    /// Fails if the number is too long.
    fn checked(mut digits: IBig, mut exponent: i64) -> DecimalResult {
        // A quick test that most numbers pass. A decimal digit takes more than three bits, so a third of
        // the bits is an upper bound on the digits.
        if digits.bit_len() as i64 / 3 + exponent.abs() < MAX_DIGITS as i64 - 1 {
            return Ok(Decimal { digits, exponent });
        }
        if digits.is_zero() {
            return Ok(Decimal::default());
        }
        while (&digits % 10u8) == 0 {
            digits /= 10u8;
            exponent += 1;
        }
        let whole_digits = (digit_count(&digits) + exponent).max(1);
        if whole_digits + (-exponent).max(0) > MAX_DIGITS as i64 {
            return Err(NoDecimal::TooLong);
        }
        Ok(Decimal { digits, exponent })
    }

    pub(crate) fn negated(&self) -> Decimal {
        Decimal {
            digits: -&self.digits,
            exponent: self.exponent,
        }
    }

    pub(crate) fn plus(&self, other: &Decimal) -> DecimalResult {
        let (fine, coarse) = match self.exponent <= other.exponent {
            true => (self, other),
            false => (other, self),
        };
        let aligned = &coarse.digits * ten_to(coarse.exponent - fine.exponent);
        Decimal::checked(aligned + &fine.digits, fine.exponent)
    }

    pub(crate) fn times(&self, other: &Decimal) -> DecimalResult {
        Decimal::checked(&self.digits * &other.digits, self.exponent + other.exponent)
    }

    /// The quotient, rounded to 15 significant digits.
    pub(crate) fn divided_by(&self, divisor: &Decimal) -> DecimalResult {
        if divisor.digits.is_zero() {
            return Err(NoDecimal::DivisionByZero);
        }
        // One digit more than is kept is enough to tell which way a half rounds.
        let lacking = digit_count(&divisor.digits) - digit_count(&self.digits);
        let shift = (lacking + QUOTIENT_DIGITS + 1).max(0);
        let quotient = &self.digits * ten_to(shift) / &divisor.digits;
        let surplus = (digit_count(&quotient) - QUOTIENT_DIGITS).max(0);
        Decimal::checked(
            without_last_digits(&quotient, surplus),
            self.exponent - divisor.exponent - shift + surplus,
        )
    }

    /// Rounded to so many decimal places, with halves going away from zero. With -2, to hundreds.
    pub(crate) fn rounded(&self, places: i64) -> DecimalResult {
        // Past the limit, further places change nothing.
        let beyond_all = MAX_DIGITS as i64 + 1;
        let exponent = -places.clamp(-beyond_all, beyond_all);
        if exponent <= self.exponent {
            return Ok(self.clone());
        }
        let digits = without_last_digits(&self.digits, exponent - self.exponent);
        Decimal::checked(digits, exponent)
    }

    /// The number, if it is whole. One that is too large becomes the largest there is.
    pub(crate) fn whole(&self) -> Option<i64> {
        let unit = ten_to(self.exponent.abs());
        let whole = match self.exponent >= 0 {
            true => &self.digits * unit,
            false if (&self.digits % &unit).is_zero() => &self.digits / unit,
            false => return None,
        };
        let largest = if whole < IBig::ZERO {
            -i64::MAX
        } else {
            i64::MAX
        };
        Some(i64::try_from(whole).unwrap_or(largest))
    }

    /// Appends the number as `NUMBER` spells it: with no exponent, and no needless zero.
    pub(crate) fn push_to(&self, text: &mut String) {
        let size = (&self.digits).unsigned_abs();
        let mut push = |digits: &str| {
            let whole_digits = digits.len() as i64 + self.exponent;
            push_plain(self.digits < IBig::ZERO, digits, whole_digits, text);
        };
        match u64::try_from(&size) {
            Ok(small) => push(itoa::Buffer::new().format(small)),
            Err(_) => push(&size.to_string()),
        }
    }
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Decimal {
        Decimal {
            digits: whole.into(),
            exponent: 0,
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.write_str(&text)
    }
}

/// `power` must not be negative.
fn ten_to(power: i64) -> IBig {
    match 10u64.checked_pow(power as u32) {
        Some(small) => small.into(),
        None => IBig::from(10).pow(power as usize),
    }
}

/// How many digits a whole number has. Zero has none.
fn digit_count(number: &IBig) -> i64 {
    let size = number.unsigned_abs();
    match u128::try_from(&size) {
        Ok(small) => small.checked_ilog10().map_or(0, |log| i64::from(log) + 1),
        Err(_) => size.ilog(&UBig::from(10u8)) as i64 + 1,
    }
}

/// `number` divided by ten `count` times, and rounded with halves going away from zero.
fn without_last_digits(number: &IBig, count: i64) -> IBig {
    let unit = ten_to(count);
    let half = &unit >> 1;
    (number.abs() + half) / unit * number.sign()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    fn spelled(outcome: DecimalResult) -> String {
        outcome.unwrap().to_string()
    }

    #[test]
    fn sums_and_products_are_exact() {
        for (a, b, sum, product) in [
            ("0.1", "0.2", "0.3", "0.02"),
            ("-1.50", "1.5", "0", "-2.25"),
            ("1e3", "007", "1007", "7000"),
            (
                "100000000000000000000.00",
                "0.000000000000000000000",
                "100000000000000000000",
                "0",
            ),
            ("0e999999999999", "-0.0", "0", "0"),
            (
                "123456789012345678901234567890.1",
                "1e-20",
                "123456789012345678901234567890.10000000000000000001",
                "1234567890.123456789012345678901",
            ),
        ] {
            assert_eq!(spelled(number(a).plus(&number(b))), sum);
            assert_eq!(spelled(number(a).times(&number(b))), product);
        }
    }

    #[test]
    fn a_quotient_has_fifteen_significant_digits() {
        for (a, b, quotient) in [
            ("1", "3", "0.333333333333333"),
            ("-2", "3", "-0.666666666666667"),
            ("1", "-8", "-0.125"),
            ("0", "7", "0"),
            ("200", "0.003", "66666.6666666667"),
            ("1000000000000005", "10", "100000000000001"),
            ("9999999999999995", "1", "10000000000000000"),
            ("1", "7e50", &format!("0.{}142857142857143", "0".repeat(50))),
        ] {
            assert_eq!(spelled(number(a).divided_by(&number(b))), quotient);
        }
        let by_zero = number("1").divided_by(&number("0.0"));
        assert_eq!(by_zero.unwrap_err(), NoDecimal::DivisionByZero);
    }

    #[test]
    fn halves_round_away_from_zero() {
        for (text, places, rounded) in [
            ("2.5", 0, "3"),
            ("-0.125", 2, "-0.13"),
            ("1.005", 2, "1.01"),
            ("-0.004", 2, "0"),
            ("1250", -2, "1300"),
            ("7.25", i64::MAX, "7.25"),
            ("7.25", -i64::MAX, "0"),
        ] {
            assert_eq!(spelled(number(text).rounded(places)), rounded);
        }
    }

    #[test]
    fn a_number_may_have_a_thousand_digits_and_no_more() {
        for text in ["9e999", "1e-999", &format!("1.{}", "0".repeat(3000))] {
            assert!(Decimal::parse(text).is_ok(), "{text}");
        }
        for text in ["1e1000", "1e-1000", "1e99999999999999999999"] {
            assert_eq!(Decimal::parse(text).unwrap_err(), NoDecimal::TooLong);
        }
        let square = number("1e500").times(&number("1e500"));
        assert_eq!(square.unwrap_err(), NoDecimal::TooLong);
    }
}
