//! The columns of the session's own file, and how their names are compared with an edition's.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::base::error::Result;
use crate::base::text::quoted;
use crate::edits::join_parts;
use crate::syntax::{Arguments, loosely, spell_name};
use crate::values::period::{is_changing, is_dated, outline};

/// What the session's result needs of a column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// Its values and its name.
    Kept,
    /// Its values, but not its name.
    Renamed,
    /// It is unpivoted, so its name is data and may be any.
    Values,
    /// Nothing, but a later line expects it to be there.
    Unused,
    /// Nothing, so it is deleted at once.
    Dropped,
    /// That it is empty: it is a gap between columns, or a month that is yet to come. It is deleted.
    Blank,
}

const NEEDS: [(Need, &str); 6] = [
    (Need::Kept, "KEPT"),
    (Need::Renamed, "RENAMED"),
    (Need::Values, "VALUES"),
    (Need::Unused, "UNUSED"),
    (Need::Dropped, "DROPPED"),
    (Need::Blank, "BLANK"),
];

/// Footnote marks at the end of a word: `Arson3`, `Total (1)`, `Rate [a]`, `Sales 2/` and `Qty*`.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(\pL\pL|\))\d\d?(, ?\d\d?)*\b|[(\[](\d\d?|[a-f])[)\]]|\b\d\d?/$";
    Regex::new(pattern).expect("the pattern is well formed")
});

#[derive(Clone)]
pub(crate) struct Column {
    /// Its text in each row of the header, from the top.
    pub(crate) parts: Vec<String>,
    pub(crate) need: Need,
}

impl Column {
    pub(crate) fn name(&self) -> String {
        join_parts(self.parts.iter().map(String::as_str))
    }

    /// The rest of a line, as in `Region / EMPTY RENAMED Sales / Qty`. A keyword holds until the next.
    pub(super) fn read_all(args: &mut Arguments) -> Result<Vec<Column>> {
        let (mut columns, mut need) = (Vec::<Column>::new(), Need::Kept);
        while let Some(word) = args.optional_literal()? {
            if let Some(&(next, _)) = NEEDS.iter().find(|(_, keyword)| word.raw == *keyword) {
                need = next;
            } else if let ("/", Some(column)) = (word.raw, columns.last_mut()) {
                let part = args.literal("a name after /")?;
                column.parts.push(part.value().into());
            } else {
                let parts = vec![word.value().into()];
                columns.push(Column { parts, need });
            }
        }
        if columns.is_empty() {
            return Err(args.missing("the names of the columns"));
        }
        Ok(columns)
    }

    pub(super) fn spell_all(columns: &[Column]) -> String {
        let (mut words, mut need) = (Vec::new(), Need::Kept);
        for column in columns {
            if std::mem::replace(&mut need, column.need) != column.need {
                let keyword = NEEDS.iter().filter(|(other, _)| *other == need);
                words.extend(keyword.map(|(_, keyword)| keyword.to_string()));
            }
            let parts: Vec<String> = column.parts.iter().map(|part| spell_text(part)).collect();
            words.push(parts.join(" / "));
        }
        words.join(" ")
    }

    /// How many rows their header has.
    pub(super) fn depth(columns: &[Column]) -> u32 {
        let depths = columns.iter().map(|column| column.parts.len() as u32);
        depths.max().unwrap_or(1)
    }
}

/// A text as one word, which no line of a recipe can take for a keyword.
pub(super) fn spell_text(text: &str) -> String {
    let mut keywords = NEEDS
        .iter()
        .map(|(_, keyword)| *keyword)
        .chain(["/", "THEN"]);
    match keywords.any(|keyword| keyword == text) {
        true => quoted(text),
        false => spell_name(text).into(),
    }
}

/// A name without its letter case, spacing, punctuation and footnote marks. Signs that carry a
/// meaning stay, so that `Change %` is not `Change`.
pub(super) fn bare(name: &str) -> String {
    let is_raised = |c: char| c.is_numeric() && !c.is_ascii_digit() && !c.is_alphabetic();
    let has_meaning =
        |c: &char| (c.is_alphanumeric() && !is_raised(*c)) || "%$€£¥₩<>+#".contains(*c);
    let unmarked = MARKS.replace_all(name, "$1");
    let bare: String = loosely(&unmarked).chars().filter(has_meaning).collect();
    if bare.is_empty() { loosely(name) } else { bare }
}

/// What the names of one column in different periods share; `None` for a name with no period.
pub(super) fn period_key(name: &str) -> Option<String> {
    let unmarked = name.trim_end_matches(|c: char| c.is_numeric() && !c.is_ascii_digit());
    is_changing(unmarked).then(|| format!("{}{}", u8::from(is_dated(unmarked)), outline(unmarked)))
}

/// How much two texts have in common, from 0 to 1: of the words of the shorter, or of their letters.
pub(crate) fn similarity(a: &str, b: &str) -> f64 {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let [of_a, of_b] = [&a, &b].map(|text| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|it| !it.is_empty()).collect::<HashSet<_>>()
    });
    let shared = of_a.intersection(&of_b).count() as f64;
    let of_words = shared / of_a.len().min(of_b.len()).max(1) as f64;
    // The letters also break ties between names that share all their words.
    let of_letters = strsim::sorensen_dice(&a, &b);
    (0.9 * of_words + 0.1 * of_letters).max(of_letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_punctuation_make_no_other_name() {
        for (a, b) in [
            ("Arson", "ARSON3"),
            ("Larceny- theft", "Larceny theft2, 3"),
            ("Rape (revised)1", "Rape, revised*"),
            ("Total (3)", "total [a]"),
            ("Qty", "Qty¹"),
        ] {
            assert_eq!(bare(a), bare(b));
        }
        for (a, b) in [("Change", "Change %"), ("Line 1", "Line 2"), ("<5", ">5")] {
            assert_ne!(bare(a), bare(b));
        }
    }
}
