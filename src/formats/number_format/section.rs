//! One section of a format code: the part between two semicolons.

use unicode_width::UnicodeWidthStr;

use super::meaning::{NumberMeaning, PLAIN, Padding};
use crate::values::signs_in;

/// Such as `[<=9999]`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Threshold {
    below: bool,
    equal: bool,
    above: bool,
    bound: f64,
}

impl Threshold {
    pub(super) fn parse(text: &str) -> Option<Threshold> {
        let bound = text.trim_start_matches(['<', '=', '>']);
        let signs = &text[..text.len() - bound.len()];
        if signs.is_empty() {
            return None;
        }
        Some(Threshold {
            below: signs.contains('<'),
            equal: signs.contains('='),
            above: signs.contains('>'),
            bound: bound.trim().parse().ok()?,
        })
    }

    pub(super) fn holds(self, number: f64) -> bool {
        (self.below && number < self.bound)
            || (self.equal && number == self.bound)
            || (self.above && number > self.bound)
    }
}

/// What the longest date of a system's own formats takes: `Wednesday, September 16, 2026`.
const SYSTEM_DATE_WIDTH: usize = 30;

#[derive(Debug, Default)]
pub(super) struct FormatSection {
    pub(super) condition: Option<Threshold>,
    /// Its code in lower case, with a space for each piece of literal text, and ` hs` for elapsed
    /// time such as `[h]`.
    pub(super) symbols: String,
    /// The literal text before the first place for a digit.
    prefix: String,
    has_places: bool,
    /// All that is shown as it is written, with a `0` for each place for a digit.
    written: String,
    /// How much room its literal text takes.
    literal_width: usize,
    /// Whether the reader's system shapes it, whatever its symbols say.
    is_by_system: bool,
}

pub(super) fn sections(code: &str) -> Vec<FormatSection> {
    let (mut sections, mut section) = (Vec::new(), FormatSection::default());
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        let mut until = |end| chars.by_ref().take_while(|&c| c != end).collect::<String>();
        match c {
            ';' if sections.len() == 3 => break,
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => section.add_literal(&until('"')),
            '[' => section.add_bracket(&until(']')),
            // `!` does for Chinese and Japanese Excel what the backslash does for others.
            '\\' | '!' => section.add_literal(&String::from_iter(chars.next())),
            // These take the width of the next character, or fill the cell with it.
            '_' | '*' => {
                chars.next();
                section.add_literal("");
                section.literal_width += 1;
            }
            _ => section.add_symbol(c),
        }
    }
    sections.push(section);
    sections
}

impl FormatSection {
    fn add_literal(&mut self, text: &str) {
        self.symbols.push(' ');
        self.written.push_str(text);
        self.literal_width += text.width();
        if !self.has_places {
            self.prefix.push_str(text);
        }
    }

    /// A condition, elapsed time such as `[h]`, a currency such as `[$€-407]`, or else a colour.
    fn add_bracket(&mut self, inside: &str) {
        let is_elapsed = |c| matches!(latin(c), 'h' | 'm' | 's');
        if !inside.is_empty() && inside.chars().all(is_elapsed) {
            self.symbols.push_str(" hs");
        }
        if let Some(rest) = inside.strip_prefix('$') {
            let (currency, locale) = rest.split_once('-').unwrap_or((rest, ""));
            self.written.push_str(currency);
            self.literal_width += currency.width();
            self.is_by_system |= locale.eq_ignore_ascii_case("f800") || locale == "x-sysdate";
        }
        // See `built_in_code`.
        self.is_by_system |= inside.starts_with('#');
        self.condition = self.condition.or(Threshold::parse(inside));
    }

    fn add_symbol(&mut self, c: char) {
        self.has_places |= is_place(c);
        self.written.push(if is_place(c) { '0' } else { c });
        self.symbols.push(latin(c));
    }

    pub(super) fn meaning(&self) -> NumberMeaning {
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
            NumberMeaning::Number(self.padding())
        } else if has("ydeb") || letters.contains("aaa") || (has("m") && !has("hs")) {
            NumberMeaning::Date {
                shows_time: has("h"),
            }
        } else if has("hs") {
            NumberMeaning::Time
        } else {
            PLAIN
        }
    }

    pub(super) fn shows_nothing(&self) -> bool {
        self.symbols.trim().is_empty() && self.written.trim().is_empty() && !self.is_by_system
    }

    /// Whether it shows days and hours, and neither a month nor a year nor the day of the week.
    pub(super) fn counts_days(&self) -> bool {
        let words = self.symbols.split(|c: char| !c.is_ascii_alphabetic());
        let mut units = words.filter(|word| !word.is_empty());
        // An `m` after the hours is the minutes.
        matches!(units.next(), Some("d" | "dd"))
            && matches!(units.next(), Some("h" | "hh" | "hs"))
            && units.all(|unit| matches!(unit, "m" | "mm" | "s" | "ss"))
    }

    /// The currency, `Dr` or `Cr` that it shows, or both.
    pub(super) fn sign(&self) -> Option<String> {
        let signs: Vec<&str> = signs_in(&self.written).collect();
        (matches!(self.meaning(), NumberMeaning::Number(_)) && !signs.is_empty())
            .then(|| signs.join(" "))
    }

    /// At most how many characters it takes to show `number`, which has this `meaning`.
    pub(super) fn width(&self, number: f64, meaning: NumberMeaning) -> usize {
        // A piece of literal text also has a space among the symbols, so this may count one too many.
        let of_code = self.literal_width + self.symbols.width();
        match meaning {
            NumberMeaning::Number(_) => of_code + self.extra_for_number(number),
            _ if self.is_by_system => {
                (of_code + self.extra_for_moment(number)).max(SYSTEM_DATE_WIDTH)
            }
            _ => of_code + self.extra_for_moment(number),
        }
    }

    /// How much longer than its code a date or a time can be: `mmmm` may show `September`.
    fn extra_for_moment(&self, days: f64) -> usize {
        let mut extra = 0;
        for run in self.symbols.as_bytes().chunk_by(|a, b| a == b) {
            extra += match (run[0], run.len()) {
                (b'm' | b'd' | b'a', 4..) => 5,
                (b'e' | b'g' | b'a', _) | (b'y', 1 | 3) => 2,
                (b'm' | b'd' | b'h' | b's', 1) => 1,
                _ => 0,
            };
        }
        if self.symbols.contains(" hs") {
            extra += whole_digits(days * 24.0);
        }
        extra
    }

    /// How much longer than its code a number can be: `#,##0` may show `-1,234,567`.
    fn extra_for_number(&self, number: f64) -> usize {
        let symbols = &self.symbols;
        let digits = if symbols.contains("e+") || symbols.contains("e-") {
            1
        } else if symbols.contains('%') {
            whole_digits(number * 100.0)
        } else {
            whole_digits(number)
        };
        let whole = symbols.split('.').next().unwrap_or_default();
        let mut extra = digits.saturating_sub(whole.matches(is_place).count());
        if whole.contains(',') || self.is_by_system {
            extra += digits / 3;
        }
        // A currency that the system shapes may have a sign, two decimals and brackets.
        if self.is_by_system {
            extra += 8;
        }
        extra + usize::from(number < 0.0)
    }

    fn padding(&self) -> Padding {
        let symbols = &self.symbols;
        let whole = symbols.split('.').next().unwrap_or_default();
        let after_places = whole.rsplit(is_place).next().unwrap_or_default();
        // These show other digits than the number has.
        if symbols.contains('%')
            || symbols.contains("e+")
            || symbols.contains("e-")
            || after_places.starts_with(',')
            || symbols.trim_end().ends_with(',')
            || self.is_fraction()
            || self.has_literal_point()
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

    /// Such as `# ?/?` or `0/100`. With more places, as in `000000/0000`, it is the pattern of a code.
    fn is_fraction(&self) -> bool {
        let Some((above, below)) = self.symbols.split_once('/') else {
            return false;
        };
        let zeros = above.len() - above.trim_end_matches('0').len();
        above.ends_with(['?', '#'])
            || (zeros > 0 && below.starts_with(|c| matches!(c, '1'..='9')))
            || ((1..=3).contains(&zeros) && below.starts_with(is_place) && !below.contains('/'))
    }

    /// Such as `0\.0000`, which shows 1234 as 0.1234. With more zeros in front, as in `00\.00`, or
    /// with more marks, it is the pattern of a code.
    fn has_literal_point(&self) -> bool {
        let symbols = self.symbols.trim_matches(|c| !is_place(c));
        let Some((before, after)) = symbols.split_once(' ') else {
            return false;
        };
        let places = self.written.trim_matches(|c| c != '0');
        let last_mark = places.trim_end_matches('0').chars().next_back();
        matches!(last_mark, Some('.' | ','))
            && before.matches('0').count() <= 1
            && after.chars().all(is_place)
    }
}

fn whole_digits(number: f64) -> usize {
    number.abs().round().clamp(1.0, f64::MAX).log10() as usize + 1
}

/// Whether it is a place for a digit.
fn is_place(c: char) -> bool {
    matches!(c, '0' | '#' | '?')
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
