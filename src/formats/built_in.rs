//! The number formats that a workbook names by number, without spelling them out.

use std::borrow::Cow;

/// Those that mean the same code in every locale.
const BUILT_IN: [(u16, &str); 28] = [
    (1, "0"),
    (2, "0.00"),
    (3, "#,##0"),
    (4, "#,##0.00"),
    (9, "0%"),
    (10, "0.00%"),
    (11, "0.00E+00"),
    (12, "# ?/?"),
    (13, "# ??/??"),
    (14, "mm-dd-yy"),
    (15, "d-mmm-yy"),
    (16, "d-mmm"),
    (17, "mmm-yy"),
    (18, "h:mm AM/PM"),
    (19, "h:mm:ss AM/PM"),
    (20, "h:mm"),
    (21, "h:mm:ss"),
    (22, "m/d/yy h:mm"),
    (37, "#,##0 ;(#,##0)"),
    (38, "#,##0 ;[Red](#,##0)"),
    (39, "#,##0.00;(#,##0.00)"),
    (40, "#,##0.00;[Red](#,##0.00)"),
    (41, r#"_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)"#),
    (43, r#"_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)"#),
    (45, "mm:ss"),
    (46, "[h]:mm:ss"),
    (47, "mmss.0"),
    (48, "##0.0E+0"),
];

/// A code of the same meaning for a numbered format that each locale spells in its own way:
/// currencies, and the East Asian and Thai formats.
fn stand_in(number: u16) -> Option<&'static str> {
    Some(match number {
        5..=8 | 42 | 44 | 59..=70 => "0",
        // 34, 35, 52, 53, 55 and 56 are times in some Chinese locales. A date below 1 reads as a time.
        27..=31 | 34..=36 | 50..=58 | 71..=74 | 81 => "yyyy-mm-dd",
        32 | 33 | 75 | 76 | 78..=80 => "h:mm:ss",
        77 => "yyyy-mm-dd h:mm",
        _ => return None,
    })
}

/// The code of a format that a file only numbers; empty for General. One that depends on the locale
/// keeps its number in front, as in `[#31]yyyy-mm-dd`, so that an export can give it back.
pub(super) fn built_in_code(number: u16) -> Cow<'static, str> {
    if let Some(code) = stand_in(number) {
        return format!("[#{number}]{code}").into();
    }
    let found = BUILT_IN.iter().find(|&&(known, _)| known == number);
    found.map_or("", |&(_, code)| code).into()
}

/// The inverse of [`built_in_code`].
pub(super) fn built_in_number(code: &str) -> Option<u16> {
    (0..=81).find(|&number| built_in_code(number) == code)
}

/// Excel 2003 XML, and pages that Excel saved, have names for some formats in place of their codes.
pub(super) fn code_of_name(format: &str) -> &str {
    match format {
        "General Date" => "m/d/yy h:mm",
        "Short Date" => "mm-dd-yy",
        "Medium Date" => "d-mmm-yy",
        "Long Date" => "[$-F800]dddd, mmmm dd, yyyy",
        "Short Time" => "h:mm",
        "Medium Time" => "h:mm AM/PM",
        "Long Time" => "h:mm:ss AM/PM",
        "Fixed" => "0.00",
        "Standard" | "Currency" | "Euro Currency" => "#,##0.00",
        "Percent" => "0.00%",
        "Scientific" => "0.00E+00",
        "General Number" | "Yes/No" | "True/False" | "On/Off" => "",
        code => code,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::number_format::{NumberFormat, NumberMeaning};

    #[test]
    fn a_numbered_format_keeps_its_number() {
        let meaning = |number| NumberFormat::parse(&built_in_code(number)).meaning(5.0);
        for number in [0, 4, 7, 14, 27, 31, 32, 36, 57, 59, 77, 81] {
            assert_eq!(built_in_number(&built_in_code(number)), Some(number));
        }
        assert_eq!(meaning(31), NumberMeaning::Date { shows_time: false });
        assert_eq!(meaning(32), NumberMeaning::Time);
        assert!(matches!(meaning(59), NumberMeaning::Number(_)));
    }
}
