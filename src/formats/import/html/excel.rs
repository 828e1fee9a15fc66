//! What Excel adds to a page that it saves.
//!
//! A cell shows what fitted its column: `Harbor Trad`, `8.80123E+12` or `#####`. The rest of a text
//! is in a hidden `<span>`, and older versions give the real number in the attribute `x:num`.

use html5gum::StartTag;

use super::tags::attribute;

/// Whether this tag says that Excel saved the page, or that the page is meant for Excel.
pub(super) fn is_sign_of_excel(name: &str, tag: &StartTag<()>) -> bool {
    let has = |attribute_name, words| {
        attribute(tag, attribute_name).is_some_and(|value| value.to_lowercase().contains(words))
    };
    match name {
        "html" => has("xmlns:x", "office:excel"),
        "meta" => has("content", "excel.sheet") || has("content", "microsoft excel"),
        _ => false,
    }
}

/// The number that a cell's tag gives, if it gives one.
pub(super) fn stored_number(tag: &StartTag<()>) -> Option<&str> {
    let number = attribute(tag, "x:num")?.trim();
    number.parse().is_ok_and(f64::is_finite).then_some(number)
}

/// Whether it is all that Excel shows of a number that does not fit its column.
pub(super) fn is_overflow(shown: &str) -> bool {
    shown.len() > 1 && shown.bytes().all(|byte| byte == b'#')
}

/// Whether `shown` is a plain rendering of `number`, such as `1,235` or `$1.2` for 1234.5. A date
/// and a code with leading zeros are not.
///
/// This decides for a cell whose format is not in the page but in a style sheet beside it.
pub(super) fn shows_just(shown: &str, number: &str) -> bool {
    let mantissa = shown.split("E+").next().unwrap_or_default();
    let mantissa = mantissa.split("E-").next().unwrap_or_default();
    let digits = mantissa.replace(|c: char| !c.is_ascii_digit(), "");
    if shown.contains([':', '/']) || matches!(shown.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return false;
    }
    let significant = digits.trim_start_matches('0');
    let (Ok(seen), Ok(number)) = (
        format!("0.{significant}").parse::<f64>(),
        number.parse::<f64>(),
    ) else {
        return false;
    };
    if significant.is_empty() || number == 0.0 {
        return significant.is_empty();
    }
    // Both are compared as 0.123, whatever their size, to within one unit of the last digit shown.
    let real = number.abs() / 10f64.powf(number.abs().log10().floor() + 1.0);
    let unit = 10f64.powi(-(significant.len().min(14) as i32));
    (seen - real).abs() <= unit || (seen * 10.0 - real).abs() <= unit * 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_told_from_a_date_by_its_digits() {
        for (shown, number, is_number) in [
            ("8.80123E+12", "8801234567893", true),
            ("($1,234.57)", "-1234.5678", true),
            ("10.4%", "0.104", true),
            ("10.0", "9.96", true),
            ("0.00", "0.001", true),
            ("-", "0", true),
            ("17.11.2026", "46343", false),
            ("Nov-26", "46343", false),
            ("5:00", "0.5", false),
            ("00123", "123", false),
        ] {
            assert_eq!(shows_just(shown, number), is_number, "{shown}");
        }
    }
}
