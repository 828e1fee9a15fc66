//! What to type when `NUMBER` cannot read a value.
//!
//! A hint is a whole command that has been tried on the value. None may change what a value means:
//! taking the `K` off `7.35K` without its factor would make the number a thousand times too small.

use super::options::Options;
use crate::base::text::brief;
use crate::edits::typing::{Typing, Unread};
use crate::syntax::{spell_pattern, spell_value};
use crate::values::{is_digit, is_dressing};

/// The signs that say how far a number is true.
const BOUNDS: &str = "<>≤≥~≈±";

/// The most units that a hint adds.
const MOST_UNITS: usize = 8;

/// Words beside a number that give its scale or its sign, in lower case: what they mean, and the factor.
const FACTORS: &[(&str, &str, &str)] = &[
    (
        "k thousand thousands tsd tsd. тыс тыс. 천 千",
        "thousands",
        "1000",
    ),
    ("만 万 萬", "tens of thousands", "10000"),
    ("lakh lakhs lac", "lakhs", "100000"),
    (
        "m mm mn mln mio mio. million millions млн 백만 百万",
        "millions",
        "1000000",
    ),
    ("crore crores", "crores", "10000000"),
    ("억 億 亿", "hundreds of millions", "100000000"),
    (
        "b bn bln mrd mrd. billion billions млрд",
        "billions",
        "1000000000",
    ),
    (
        "tn trn trillion trillions 조 兆",
        "trillions",
        "1000000000000",
    ),
    ("pct percent", "per cent", "0.01"),
    ("‰", "per thousand", "0.001"),
    ("dr dr. db debit", "a negative amount", "-1"),
    ("cr cr. credit", "a positive amount", "1"),
];

pub(super) fn hint(typing: &Typing, options: &Options, unread: &Unread) -> String {
    let hinter = NumberHinter {
        typing,
        options,
        unread,
    };
    let (cell, text) = (unread.cell, unread.first());
    if !text.contains(is_digit) {
        return hinter.for_no_figure();
    }
    hinter
        .other_decimal_mark()
        .or_else(|| hinter.as_a_whole_mark())
        .or_else(|| hinter.for_a_bound())
        .or_else(|| hinter.for_units_or_marks())
        .unwrap_or_else(|| {
            format!(
                "{} cannot be read as one number without a guess; give {cell} the number that it \
                 means with SET, or leave the column as text",
                brief(text)
            )
        })
}

struct NumberHinter<'a> {
    typing: &'a Typing,
    options: &'a Options,
    unread: &'a Unread<'a>,
}

impl NumberHinter<'_> {
    /// The command with these options, in backticks, if it reads the first of the refused values.
    fn tried(&self, options: &Options) -> Option<String> {
        options.number_in(self.unread.first())?;
        Some(format!("`{}`", options.command(self.typing)))
    }

    fn with_marks(&self) -> Option<String> {
        // With --marks, row 1 is the header, and would not be read.
        let is_of_use = self.unread.area.hull().cols.len() == 1 && self.unread.cell.row > 1;
        self.tried(&self.options.with_marks(&self.unread.free_name("mark")))
            .filter(|_| is_of_use)
    }

    fn for_no_figure(&self) -> String {
        let emptied = self.options.command(&self.unread.as_missing(self.typing));
        let kept = self.with_marks();
        format!(
            "if {} stands for no value, type `{emptied}`{}",
            brief(self.unread.first()),
            kept.map(|line| format!("; to keep it in a new column, {line}"))
                .unwrap_or_default()
        )
    }

    fn other_decimal_mark(&self) -> Option<String> {
        let (point, name) = match self.options.notation().point() {
            '.' => (',', "comma"),
            _ => ('.', "point"),
        };
        let other = self.options.with_point(point)?;
        let line = self.tried(&other)?;
        let contrary = self
            .unread
            .find(|text| self.options.number_in(text).is_some() && other.number_in(text).is_none());
        let Some((cell, text)) = contrary else {
            return Some(format!("if the {name} is the decimal mark, type {line}"));
        };
        let number = other.number_in(self.unread.first())?;
        let number = number.replace('.', &self.options.notation().point().to_string());
        Some(format!(
            "{cell} {} has the other decimal mark, so no one reading fits both; if the {name} in \
             {mine} is a decimal mark too, type `SET {mine} {}`",
            brief(&text),
            spell_value(&number),
            mine = self.unread.cell,
        ))
    }

    /// With `--marks` there is a place for a value such as `<5`.
    fn as_a_whole_mark(&self) -> Option<String> {
        let (name, text) = (self.options.marks.as_ref()?, self.unread.first());
        let (mut one, mut any) = (self.options.clone(), self.options.clone());
        one.whole_marks.push(text.into());
        any.takes_any_mark = true;
        let kept = format!(
            "to keep {} whole in the column {}, type {}; for every value that makes no number, {}",
            brief(text),
            brief(name),
            self.tried(&one)?,
            self.tried(&any)?,
        );
        let is_bound = text.starts_with(|c| BOUNDS.contains(c));
        Some(match self.for_units_or_marks().filter(|_| !is_bound) {
            Some(units) => format!("{units}; {kept}"),
            None => kept,
        })
    }

    /// For `<5` or `~300`, whose sign says how far the number is true.
    fn for_a_bound(&self) -> Option<String> {
        let column = self.unread.column()?;
        self.unread.first().strip_prefix(|c| BOUNDS.contains(c))?;
        let mut signs: Vec<String> = Vec::new();
        for text in &self.unread.texts {
            let sign: String = text.chars().take_while(|&c| BOUNDS.contains(c)).collect();
            if !sign.is_empty() && !signs.contains(&sign) && signs.len() < MOST_UNITS {
                signs.push(sign);
            }
        }
        let line = self.tried(&self.options.with_units(signs.iter().cloned())?)?;
        Some(format!(
            "{} is a part of the meaning, so first keep it in a new column with \
             `COMPUTE [{}] = MATCH({column}, \"{}\")`, and then type {line}",
            brief(&signs[0]),
            self.unread.free_name("bound"),
            spell_pattern(&format!("[{BOUNDS}]+")),
        ))
    }

    fn for_units_or_marks(&self) -> Option<String> {
        let own: Vec<String> = self.words_beside(self.unread.first());
        let mut words: Vec<String> = Vec::new();
        for word in self
            .unread
            .texts
            .iter()
            .flat_map(|text| self.words_beside(text))
        {
            if !words.contains(&word) && words.len() < MOST_UNITS {
                words.push(word);
            }
        }
        // Of the words that are not known, only the first value's are taken off: `5 kg` and `5 g`
        // would otherwise become the same number.
        let (known, unknown): (Vec<&String>, Vec<&String>) =
            words.iter().partition(|word| factor_of(word).is_some());
        let has_one_unit = unknown.iter().all(|word| own.contains(word));
        let is_unit =
            |word: &&String| !word.chars().all(|c| c.is_ascii_alphabetic()) || word.len() > 1;
        let looks_like_units = unknown.iter().all(|word| is_unit(word) && is_word(word));
        let has_factor = own.iter().any(|word| factor_of(word).is_some());
        let with_marks = self.with_marks();

        let (mut meanings, mut units) = (Vec::new(), Vec::new());
        for word in known {
            let (meaning, factor) = factor_of(word)?;
            meanings.push(format!("{} means {meaning}", brief(word)));
            units.push(format!("{word}={factor}"));
        }
        for word in unknown.into_iter().filter(|word| own.contains(word)) {
            meanings.push(format!("{} changes neither size nor sign", brief(word)));
            units.push(word.clone());
        }
        let with_units = (self.options.with_units(units.into_iter()))
            .and_then(|options| self.tried(&options))
            .map(|line| format!("if {}, type {line}", meanings.join(" and ")));
        match (with_units, with_marks) {
            (Some(units), Some(marks)) if has_factor || (has_one_unit && looks_like_units) => Some(
                format!("{units}; to keep it as text in a new column, {marks}"),
            ),
            (_, Some(marks)) => Some(format!(
                "to keep what follows each number in a new column, type {marks}"
            )),
            (units, None) => units,
        }
    }

    /// The words before the first digit and after the last, without signs and the units already given.
    fn words_beside(&self, text: &str) -> Vec<String> {
        let without_units = self.options.notation().take_units(text);
        let text = without_units.as_ref().map_or(text, |(rest, _)| rest);
        let Some(first_digit) = text.find(is_digit) else {
            return Vec::new();
        };
        let end = text.trim_end_matches(|c| !is_digit(c)).len();
        // A point before the first digit, as in `.5`, belongs to the number unless it ends a word.
        let before = &text[..first_digit];
        let before = match before.strip_suffix(['.', ',']) {
            Some(rest) if !rest.ends_with(char::is_alphabetic) => rest,
            _ => before,
        };
        [before, &text[end..]]
            .into_iter()
            .flat_map(str::split_whitespace)
            .map(|word| word.trim_matches(is_dressing).to_owned())
            .filter(|word| !word.is_empty() && word != "%")
            .collect()
    }
}

/// Whether it starts with a letter, as a unit does and a footnote's mark does not.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '°')
}

/// What a word such as `K` or `DR` usually means, and its factor.
fn factor_of(word: &str) -> Option<(&'static str, &'static str)> {
    let word = word.to_lowercase();
    let mut known = FACTORS.iter();
    let &(_, meaning, factor) = known.find(|(words, ..)| words.split(' ').any(|it| it == word))?;
    Some((meaning, factor))
}
