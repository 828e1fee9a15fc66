//! A number as a percentage format shows it, for a screen. The value itself stays a plain fraction.

use super::NumberFormat;
use crate::table::Style;

/// `0.7%` for the value `0.00705` in the format `0.0%`. `None` if its style shows no percentage.
pub(crate) fn as_percentage(value: &str, style: &Style) -> Option<String> {
    let Style::Number(code) = style else {
        return None;
    };
    let number: f64 = value.parse().ok().filter(|it: &f64| it.abs() < 1e12)?;
    let format = NumberFormat::parse(code);
    let (places, _) = format.part_for(number)?.section.symbols.split_once('%')?;
    let fraction = places.split_once('.').unwrap_or_default().1;
    let decimals = fraction.matches(['0', '#', '?']).count().min(12);
    // A spreadsheet rounds a half away from zero, and `format!` to the even digit.
    let scale = 10f64.powi(decimals as i32);
    let rounded = (number * 100.0 * scale).round() / scale;
    Some(format!("{rounded:.decimals$}%"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_percent_sign_that_scales_the_number_counts() {
        for (code, value, shown) in [
            ("0.0%", "0.00705738754086216", Some("0.7%")),
            ("0%", "0.125", Some("13%")),
            ("#,##0.00%;[Red]-0.0%", "-1.5", Some("-150.0%")),
            ("0.0\"%\"", "7", None),
            ("0.00", "0.5", None),
            ("0%", "n/a", None),
        ] {
            let found = as_percentage(value, &Style::Number(code.into()));
            assert_eq!(found.as_deref(), shown, "{code}");
        }
    }
}
