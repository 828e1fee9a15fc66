//! What a workbook's number format says that a number is: a date, a time, or a zero-padded number.
//!
//! Every reader and the xlsx writer ask here. Nothing is rendered: a value is always plain text.

mod blanking;
mod meaning;
mod percentage;
mod section;

pub(super) use blanking::Blanking;
use meaning::PLAIN;
pub(super) use meaning::{NumberMeaning, Padding};
pub(crate) use percentage::as_percentage;
use section::{FormatSection, Threshold, sections};

/// A duration of this many days would be a date in 1954 or later.
pub(super) const LIKELY_A_DATE: f64 = 20_000.0;

/// A format code, as far as it bears on numbers.
#[derive(Debug, Default)]
pub(super) struct NumberFormat {
    parts: Vec<ParsedSection>,
}

/// A section, with what has been worked out from it.
#[derive(Debug)]
struct ParsedSection {
    condition: Option<Threshold>,
    meaning: NumberMeaning,
    counts_days: bool,
    /// Whether it shows a time of day, and not the time that has passed, as `[h]:mm` does.
    is_clock: bool,
    sign: Option<String>,
    section: FormatSection,
}

impl NumberFormat {
    pub(super) fn parse(code: &str) -> NumberFormat {
        let mut sections = sections(code);
        // A fourth section is for text, and so is a last one with `@`.
        sections.truncate(3);
        if sections
            .last()
            .is_some_and(|last| last.symbols.contains('@'))
        {
            sections.pop();
        }
        // Without conditions of their own, sections apply by the sign of the number.
        let by_sign: &[&str] = match sections.len() {
            2 => &[">=0"],
            3 => &[">0", "<0"],
            _ => &[],
        };
        let mut format = NumberFormat::default();
        for (index, section) in sections.into_iter().enumerate() {
            let usual = || Threshold::parse(by_sign.get(index)?);
            format.parts.push(ParsedSection {
                condition: section.condition.or_else(usual),
                meaning: section.meaning(),
                counts_days: section.counts_days(),
                is_clock: section.meaning() == NumberMeaning::Time
                    && !section.symbols.contains(" hs"),
                sign: section.sign(),
                section,
            });
        }
        format
    }

    /// What `number` is in this format. Two formats leave it open, and then the size of the number
    /// decides. Under `d hh:mm`, 2.5 is a duration and 46000.5 a date. Under `hh:mm`, 0.5 is a time
    /// and 46000.5 a date with a time.
    pub(super) fn meaning(&self, number: f64) -> NumberMeaning {
        match self.part_for(number) {
            Some(part) if part.counts_days && number < LIKELY_A_DATE => NumberMeaning::Time,
            Some(part) if part.is_clock && number >= LIKELY_A_DATE => {
                NumberMeaning::Date { shows_time: true }
            }
            Some(part) => part.meaning,
            None => PLAIN,
        }
    }

    /// Whether it shows a date with its time of day.
    pub(super) fn shows_time(&self) -> bool {
        self.meaning(LIKELY_A_DATE) == NumberMeaning::Date { shows_time: true }
    }

    pub(super) fn has_signs(&self) -> bool {
        self.parts.iter().any(|part| part.sign.is_some())
    }

    /// The currency, `Dr` or `Cr` that it shows beside `number`.
    pub(super) fn sign(&self, number: f64) -> Option<&str> {
        self.part_for(number)?.sign.as_deref()
    }

    /// At most how many characters it takes to show `number`. It is 0 for the format General.
    pub(super) fn width(&self, number: f64) -> usize {
        self.part_for(number)
            .map_or(0, |part| part.section.width(number, part.meaning))
    }

    /// The first section that applies to `number`.
    fn part_for(&self, number: f64) -> Option<&ParsedSection> {
        let applies = |part: &&ParsedSection| {
            part.condition
                .is_none_or(|condition| condition.holds(number))
        };
        self.parts.iter().find(applies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATE: NumberMeaning = NumberMeaning::Date { shows_time: false };

    fn meaning(code: &str, number: f64) -> NumberMeaning {
        NumberFormat::parse(code).meaning(number)
    }

    fn zeros(code: &str, number: u64) -> usize {
        match meaning(code, number as f64) {
            NumberMeaning::Number(padding) => padding.zeros(number.to_string().len()),
            other => panic!("{code} is {other:?}"),
        }
    }

    #[test]
    fn units_and_general_in_any_language_are_no_dates() {
        for code in [
            "#,##0.00 EUR",
            "#,##0 DM",
            "0.0 m",
            "0 h",
            "0 days",
            "#,##0 บาท",
            "General\" d\"",
            "General m",
            "G/標準",
            "G/표준",
            "Standard",
            "Estándar",
            "Yleinen",
            "Általános",
            "[Red]0.00E+00",
            "[$$-409]#,##0;[Magenta]-0",
            r"0\ \d\a\y",
            "_-* #,##0_d",
            "@",
            ";;;",
        ] {
            assert_eq!(zeros(code, 8000), 0, "{code}");
        }
    }

    #[test]
    fn dates_and_times_are_known_in_any_locale() {
        for code in [
            "yyyy-mm-dd;@",
            "MMM",
            "[$-411]ggge\"年\"m\"月\"d\"日\"",
            "yyyy년 m월",
            "aaa",
            "[$-F800]dddd",
            "ว/ด/ปปปป",
            "TT.MM.JJJJ",
        ] {
            assert_eq!(meaning(code, 5.0), DATE, "{code}");
        }
        for code in ["h:mm AM/PM", "[mm]", "mm:ss.000", "[ss].0", "[ช]:นน"] {
            assert_eq!(meaning(code, 5.0), NumberMeaning::Time, "{code}");
        }
        for code in ["yyyy-mm-ddThh:mm:ssZ", "d/m hh:mm:ss.00"] {
            assert_eq!(meaning(code, 5.0), NumberMeaning::Date { shows_time: true });
        }
    }

    #[test]
    fn a_count_of_days_since_1900_is_a_date_on_a_clock_and_a_duration_in_brackets() {
        for code in ["h:mm", "hh:mm:ss AM/PM", "mm:ss"] {
            assert_eq!(
                meaning(code, 46_343.5),
                NumberMeaning::Date { shows_time: true }
            );
            assert_eq!(meaning(code, 400.5), NumberMeaning::Time, "{code}");
        }
        assert_eq!(meaning("[h]:mm", 46_343.5), NumberMeaning::Time);
    }

    #[test]
    fn days_and_hours_with_no_month_are_a_duration() {
        for code in ["d\"d\" hh:mm", "dd:hh:mm:ss", "d \"days\" h \"hours\""] {
            assert_eq!(meaning(code, 1.5), NumberMeaning::Time, "{code}");
            assert_eq!(
                meaning(code, 46_343.5),
                NumberMeaning::Date { shows_time: true }
            );
        }
        for code in ["ddd hh:mm", "m/d h:mm", "h:mm d/m", "h:mm mmm d"] {
            assert_eq!(
                meaning(code, 1.5),
                NumberMeaning::Date { shows_time: true },
                "{code}"
            );
        }
    }

    #[test]
    fn a_currency_or_a_side_is_the_sign_of_its_section() {
        for (code, number, sign) in [
            ("\"€\"#,##0", 1.0, Some("€")),
            (
                r"_-[$£-809]* #,##0.00_-;\-[$£-809]* #,##0.00_-",
                -1.0,
                Some("£"),
            ),
            ("($#,##0)", 1.0, Some("$")),
            ("#,##0.00 [$CHF]", 1.0, Some("CHF")),
            ("#,##0.00 EUR", 1.0, Some("EUR")),
            (r"0\ \z\ł", 1.0, Some("zł")),
            ("0.00\" Dr\";0.00\" Cr\"", -1.0, Some("Cr")),
            ("0\" kg\"", 1.0, None),
            ("[$-409]0_€", 1.0, None),
            ("DDD", 1.0, None),
        ] {
            assert_eq!(NumberFormat::parse(code).sign(number), sign, "{code}");
        }
    }

    #[test]
    fn the_width_is_enough_for_what_is_shown_and_not_much_more() {
        for (code, number, shown) in [
            (
                "#,##0.0000\" per tonne\"",
                -1_234_567.5,
                "-1,234,567.5000 per tonne",
            ),
            ("0.00000%", 12.0, "1200.00000%"),
            ("0000000000", 7.0, "0000000007"),
            (
                "dddd, mmmm d, yyyy h:mm AM/PM",
                46_281.5,
                "Wednesday, September 16, 2026 12:00 PM",
            ),
            ("[$-F800]dddd", 46_281.0, "Wednesday, September 16, 2026"),
            ("yyyy\"年\"m\"月\"d\"日\"", 46_343.0, "2026年11月17日"),
            ("[h]:mm:ss", 5000.0, "120000:00:00"),
        ] {
            let needed = unicode_width::UnicodeWidthStr::width(shown);
            let width = NumberFormat::parse(code).width(number);
            assert!((needed..needed + 8).contains(&width), "{code}: {width}");
        }
    }

    #[test]
    fn the_section_that_applies_decides() {
        assert_eq!(meaning("[=0]\"\";yyyy/m/d", 5.0), DATE);
        assert_eq!(zeros("[=0]\"\";yyyy/m/d", 0), 0);
        assert_eq!(zeros("d/m;;\"-\"", 0), 0);
        assert_eq!(meaning("0;d/m", -5.0), DATE);
        assert_eq!(meaning("[<1]h:mm;d/m", 0.5), NumberMeaning::Time);
        let postal = r"[<=999]000;[<=9999]000\-00;000\-0000";
        assert_eq!([7, 1234, 600_001].map(|n| zeros(postal, n)), [2, 1, 1]);
    }

    #[test]
    fn only_zeros_that_show_before_the_digits_are_padding() {
        assert_eq!(zeros(r"\(00\)\ ####\-####", 312_345_678), 1);
        assert_eq!(zeros("0#########", 12), 1);
        assert_eq!(zeros(r"\0#########", 312_345_678), 1);
        assert_eq!(zeros("000000/0000", 12_345), 5);
        assert_eq!(zeros("00000 EUR", 12), 3);
        assert_eq!(zeros(r"000\.000\.000\-00", 123_456_789), 2);
        assert_eq!(zeros(r"00\.00", 120), 1);
        for code in [
            r"0\.0000",
            "0\".\"000",
            r"#,##0\,00",
            "0!.0000",
            "0/100",
            "0 00/00",
        ] {
            assert_eq!(zeros(code, 7), 0, "{code}");
        }
        for code in ["0\"00\"", "00.0E+00", "00%", "000,", "00 ?/?", "\"20\"0"] {
            assert_eq!(zeros(code, 7), 0, "{code}");
        }
    }
}
