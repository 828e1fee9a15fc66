//! What a workbook's number format says that a number is: a date, a time, or a zero-padded number.
//!
//! Every reader and the xlsx writer ask here. Nothing is rendered: a value is always plain text.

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
}
