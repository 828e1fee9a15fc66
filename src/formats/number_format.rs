//! What a workbook's number format says that a number is: a date, a time, or a zero-padded number.
//!
//! Every reader and the xlsx writer ask here. Nothing is rendered: a value is always plain text.

use std::borrow::Cow;

/// The formats that a workbook names by number and that mean the same code in every locale.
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

/// What a number stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Number(Padding),
    Date {
        shows_time: bool,
    },
    /// A time of day or a duration.
    Time,
}

const PLAIN: Meaning = Meaning::Number(Padding {
    places: 0,
    literal: 0,
});

/// The zeros that a format shows in front of a number.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Padding {
    /// A bit for each place of the whole part, units first: set for `0`, clear for `#` and `?`.
    places: u64,
    /// Zeros that are there whatever the number, as in `\0#########`.
    literal: u32,
}

impl Padding {
    /// How many zeros go before a whole part of so many digits.
    pub(super) fn zeros(self, digits: usize) -> usize {
        let unfilled = self.places.unbounded_shr(digits as u32);
        (unfilled.count_ones() + self.literal) as usize
    }
}

/// A format code, as far as it bears on numbers.
#[derive(Debug, Default)]
pub(super) struct NumberFormat {
    sections: Vec<(Option<Condition>, Meaning)>,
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
        let unspoken: &[&str] = match sections.len() {
            2 => &[">=0"],
            3 => &[">0", "<0"],
            _ => &[],
        };
        let mut format = NumberFormat::default();
        for (index, section) in sections.iter().enumerate() {
            let usual = || Condition::parse(unspoken.get(index)?);
            let condition = section.condition.or_else(usual);
            format.sections.push((condition, section.meaning()));
        }
        format
    }

    /// By the first section that applies to `number`.
    pub(super) fn meaning(&self, number: f64) -> Meaning {
        for &(condition, meaning) in &self.sections {
            if condition.is_none_or(|condition| condition.holds(number)) {
                return meaning;
            }
        }
        PLAIN
    }
}

/// Such as `[<=9999]`.
#[derive(Debug, Clone, Copy)]
struct Condition {
    below: bool,
    equal: bool,
    above: bool,
    bound: f64,
}

impl Condition {
    fn parse(text: &str) -> Option<Condition> {
        let bound = text.trim_start_matches(['<', '=', '>']);
        let signs = &text[..text.len() - bound.len()];
        if signs.is_empty() {
            return None;
        }
        Some(Condition {
            below: signs.contains('<'),
            equal: signs.contains('='),
            above: signs.contains('>'),
            bound: bound.trim().parse().ok()?,
        })
    }

    fn holds(self, number: f64) -> bool {
        (self.below && number < self.bound)
            || (self.equal && number == self.bound)
            || (self.above && number > self.bound)
    }
}

/// The part of a code between two semicolons.
#[derive(Default)]
struct Section {
    condition: Option<Condition>,
    /// In lower case, and with a space in place of each piece of literal text.
    symbols: String,
    /// The literal text before the first place for a digit.
    prefix: String,
    has_places: bool,
}

fn sections(code: &str) -> Vec<Section> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        let mut until = |end| chars.by_ref().take_while(|&c| c != end).collect::<String>();
        match c {
            ';' if sections.len() == 3 => break,
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => section.add_literal(&until('"')),
            '[' => section.add_bracket(&until(']')),
            '\\' => section.add_literal(&String::from_iter(chars.next())),
            // These take the width of the next character, or fill the cell with it.
            '_' | '*' => {
                chars.next();
                section.add_literal("");
            }
            _ => section.add_symbol(c),
        }
    }
    sections.push(section);
    sections
}

impl Section {
    fn add_literal(&mut self, text: &str) {
        self.symbols.push(' ');
        if !self.has_places {
            self.prefix.push_str(text);
        }
    }

    /// A condition, elapsed time such as `[h]`, or else a colour or a locale.
    fn add_bracket(&mut self, inside: &str) {
        let is_elapsed = |c| matches!(latin(c), 'h' | 'm' | 's');
        if !inside.is_empty() && inside.chars().all(is_elapsed) {
            self.symbols.push_str(" hs");
        }
        self.condition = self.condition.or(Condition::parse(inside));
    }

    fn add_symbol(&mut self, c: char) {
        self.has_places |= matches!(c, '0' | '#' | '?');
        self.symbols.push(latin(c));
    }

    fn meaning(&self) -> Meaning {
        if self.symbols.contains("general") {
            return PLAIN;
        }
        let symbols = self.symbols.replace("am/pm", "h").replace("a/p", "h");
        // A word with any other letter is a unit, or General in some language: `EUR`, `Standard`.
        let letters: String = symbols
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| is_date_word(word))
            .collect();
        let has = |wanted: &str| letters.contains(|c| wanted.contains(c));
        // Only the fraction of a second has places for digits, so the `m` of `0.0 m` is a unit.
        let is_numeric = match symbols.find(['0', '#', '?']) {
            Some(at) => !(symbols[..at].contains('s') && symbols[..at].ends_with(['.', ','])),
            None => false,
        };
        if is_numeric && !letters.contains("yy") {
            Meaning::Number(self.padding())
        } else if has("ydeb") || letters.contains("aaa") || (has("m") && !has("hs")) {
            Meaning::Date {
                shows_time: has("h"),
            }
        } else if has("hs") {
            Meaning::Time
        } else {
            PLAIN
        }
    }

    fn padding(&self) -> Padding {
        let symbols = &self.symbols;
        let whole = symbols.split('.').next().unwrap_or_default();
        let is_place = |c| matches!(c, '0' | '#' | '?');
        let after_places = whole.rsplit(is_place).next().unwrap_or_default();
        let is_fraction = symbols.contains("?/") || symbols.contains("#/");
        // These show other digits than the number has.
        if symbols.contains('%')
            || symbols.contains("e+")
            || symbols.contains("e-")
            || after_places.starts_with(',')
            || symbols.trim_end().ends_with(',')
            || is_fraction
        {
            return Padding::default();
        }
        let mut padding = Padding::default();
        for place in whole.chars().filter(|&c| is_place(c)) {
            padding.places = padding.places << 1 | u64::from(place == '0');
        }
        if self.prefix.chars().all(|c| "0(-) ".contains(c)) {
            padding.literal = self.prefix.matches('0').take(8).count() as u32;
        }
        padding
    }
}

/// A format letter in lower case, with the Thai ones as the Latin ones that they stand for.
fn latin(c: char) -> char {
    match c {
        'ป' => 'y',
        'ด' | 'น' => 'm',
        'ว' => 'd',
        'ช' => 'h',
        'ท' => 's',
        _ => c.to_ascii_lowercase(),
    }
}

/// Such as `yyyymmdd`, `ggge`, `aaa`, and the `ddThh` of an ISO date whose `T` has no quotes.
fn is_date_word(word: &str) -> bool {
    let word = word.replace("dth", "dh").replace("sz", "s");
    word.chars().all(|c| "ymdhsegba".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATE: Meaning = Meaning::Date { shows_time: false };

    fn meaning(code: &str, number: f64) -> Meaning {
        NumberFormat::parse(code).meaning(number)
    }

    fn zeros(code: &str, number: u64) -> usize {
        match meaning(code, number as f64) {
            Meaning::Number(padding) => padding.zeros(number.to_string().len()),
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
            assert_eq!(meaning(code, 5.0), Meaning::Time, "{code}");
        }
        for code in ["yyyy-mm-ddThh:mm:ssZ", "d/m hh:mm:ss.00"] {
            assert_eq!(meaning(code, 5.0), Meaning::Date { shows_time: true });
        }
    }

    #[test]
    fn the_section_that_applies_decides() {
        assert_eq!(meaning("[=0]\"\";yyyy/m/d", 5.0), DATE);
        assert_eq!(zeros("[=0]\"\";yyyy/m/d", 0), 0);
        assert_eq!(zeros("d/m;;\"-\"", 0), 0);
        assert_eq!(meaning("0;d/m", -5.0), DATE);
        assert_eq!(meaning("[<1]h:mm;d/m", 0.5), Meaning::Time);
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
        for code in ["0\"00\"", "00.0E+00", "00%", "000,", "00 ?/?", "\"20\"0"] {
            assert_eq!(zeros(code, 7), 0, "{code}");
        }
    }

    #[test]
    fn a_numbered_format_keeps_its_number() {
        for number in [0, 4, 7, 14, 27, 31, 32, 36, 57, 59, 77, 81] {
            assert_eq!(built_in_number(&built_in_code(number)), Some(number));
        }
        assert_eq!(meaning(&built_in_code(31), 5.0), DATE);
        assert_eq!(meaning(&built_in_code(32), 5.0), Meaning::Time);
        assert_eq!(zeros(&built_in_code(59), 5), 0);
    }
}
