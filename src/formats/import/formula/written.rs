//! The tokens of a formula that a file has as text.

use super::{FormulaToken, Gist};
use crate::formats::formulas::{FormulaWord, Reference, words};
use crate::table::{Cell, Size};

/// How a format names cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats::import) enum ReferenceStyle {
    /// `B2:B9`, in xlsx and in Excel's web pages.
    A1,
    /// `R2C:R[-1]C`, in Excel 2003 XML.
    R1C1,
    /// `[.B2:.B9]`, in ods.
    Open,
}

impl ReferenceStyle {
    /// `own` is the cell that has the formula.
    pub(in crate::formats::import) fn gist(self, text: &str, own: Cell) -> Gist {
        let text = match self {
            // It starts with the name of its dialect, as in `of:=`.
            ReferenceStyle::Open => text.split_once('=').map_or(text, |(_, rest)| rest),
            _ => text.strip_prefix('=').unwrap_or(text),
        };
        Gist::of(words(text).filter_map(|word| self.token(word, own)), own)
    }

    fn token(self, word: FormulaWord, own: Cell) -> Option<FormulaToken> {
        let text = word.text;
        let is = |name: &str| text.eq_ignore_ascii_case(name);
        Some(match text {
            "(" | ")" | "," | ";" | "+" | " " | "\n" | "\r" => return None,
            "\"\"" | "&" => FormulaToken::MayBeEmpty,
            ":" => FormulaToken::Roving,
            "*" | "/" | "-" | "=" | "<" | ">" => FormulaToken::Other,
            _ if word.is_called && is("SUM") => FormulaToken::Sum,
            _ if word.is_called && is("SUBTOTAL") => FormulaToken::Subtotal,
            _ if word.is_called && is("ROUND") => FormulaToken::Round,
            _ if word.is_called && (is("OFFSET") || is("INDIRECT") || is("_xlfn.ANCHORARRAY")) => {
                FormulaToken::Roving
            }
            _ if word.is_called || is("TRUE") || is("FALSE") || text.starts_with("_xlpm.") => {
                FormulaToken::Other
            }
            _ if let Some(cells) = self.cells(text, own) => FormulaToken::Cells(cells),
            _ if let Ok(number) = text.parse() => FormulaToken::Whole(number),
            _ if !word.after_sheet().0.is_empty() => FormulaToken::Elsewhere,
            _ if self == ReferenceStyle::Open && text.starts_with('[') => FormulaToken::Elsewhere,
            // `Sales[Net]` is a column above the formula, and `Sales[[#This Row],[Net]]` is in its row.
            _ if text.contains("[#This Row]") => FormulaToken::PartOfTable(own),
            _ if text.ends_with(']') => FormulaToken::PartOfTable(Cell {
                row: own.row.saturating_sub(1),
                ..own
            }),
            _ if text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '\\') => {
                FormulaToken::Roving
            }
            _ => FormulaToken::Other,
        })
    }

    fn cells(self, word: &str, own: Cell) -> Option<Reference> {
        match self {
            ReferenceStyle::A1 => Reference::parse(word),
            ReferenceStyle::R1C1 => numbered(word, own),
            ReferenceStyle::Open => Reference::parse(
                &word
                    .strip_prefix("[.")?
                    .strip_suffix(']')?
                    .replace(":.", ":"),
            ),
        }
    }
}

/// `R2C4`, `R[-7]C:R[-1]C`, or a whole line such as `C[2]`.
fn numbered(word: &str, own: Cell) -> Option<Reference> {
    let lines = |text: &str, letter: char, own: u32, edge: u32| {
        let line = match text.strip_prefix(letter) {
            None => return text.is_empty().then_some([(1, true), (edge, true)]),
            Some("") => (own, false),
            Some(rest) => match rest.strip_prefix('[') {
                Some(offset) => (
                    own.checked_add_signed(offset.strip_suffix(']')?.parse().ok()?)?,
                    false,
                ),
                None => (rest.parse().ok()?, true),
            },
        };
        (1..=edge).contains(&line.0).then_some([line; 2])
    };
    let corner = |text: &str| {
        let (row, col) = text.split_at(text.find('C').unwrap_or(text.len()));
        Some((
            lines(row, 'R', own.row, Size::MAX.rows)?,
            lines(col, 'C', own.col, Size::MAX.cols)?,
        ))
    };
    let (from, to) = word.split_once(':').unwrap_or((word, word));
    let (from, to) = (corner(from)?, corner(to)?);
    Some(Reference {
        rows: [from.0[0], to.0[1]],
        cols: [from.1[0], to.1[1]],
    })
}
