//! The tokens of a formula that a file has as text.

use super::Token;
use crate::formats::range_of;
use crate::table::{Cell, Formula, Rect, Size, Span};

/// How a format names cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats::import) enum Spelling {
    /// `B2:B9`, in xlsx and in Excel's web pages.
    A1,
    /// `R2C:R[-1]C`, in Excel 2003 XML.
    R1C1,
    /// `[.B2:.B9]`, in ods.
    Open,
}

impl Spelling {
    /// `own` is the cell that has the formula.
    pub(in crate::formats::import) fn classify(self, text: &str, own: Cell) -> Formula {
        super::classify(self.tokens(text, own), own)
    }

    fn tokens(self, text: &str, own: Cell) -> impl Iterator<Item = Token> {
        let mut rest = match self {
            // It starts with the name of its dialect, as in `of:=`.
            Spelling::Open => text.split_once('=').map_or(text, |(_, rest)| rest),
            _ => text.strip_prefix('=').unwrap_or(text),
        };
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(['(', ')', ',', ';', '+', ' ', '\n', '\r']);
            let word;
            (word, rest) = rest.split_at(word_length(rest)?);
            Some(match rest.starts_with('(') {
                true => function(word),
                false => self.operand(word, own),
            })
        })
    }

    fn operand(self, word: &str, own: Cell) -> Token {
        if let Ok(number) = word.parse() {
            return Token::Whole(number);
        }
        let cells = match self {
            Spelling::A1 if word.ends_with(']') => Some(of_table(word, own)),
            Spelling::A1 => lettered(word),
            Spelling::R1C1 => numbered(word, own),
            Spelling::Open => word
                .strip_prefix("[.")
                .and_then(|inside| lettered(&inside.strip_suffix(']')?.replace(":.", ":"))),
        };
        cells.map_or(Token::Other, Token::Cells)
    }
}

fn function(name: &str) -> Token {
    let known = [
        ("SUM", Token::Sum),
        ("SUBTOTAL", Token::Subtotal),
        ("ROUND", Token::Round),
    ];
    let found = known
        .iter()
        .find(|(other, _)| other.eq_ignore_ascii_case(name));
    found.map_or(Token::Other, |&(_, token)| token)
}

/// The bytes of the name, reference, quoted text or sign that `text` starts with.
fn word_length(text: &str) -> Option<usize> {
    let (mut brackets, mut quote, mut is_escaped) = (0u32, None, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != c),
            // In the name of a table's column, this stands before a bracket that is only text.
            '\'' if brackets > 0 => is_escaped = text[at + 1..].starts_with(['[', ']', '\'']),
            '"' | '\'' if brackets == 0 => quote = Some(c),
            '[' => brackets += 1,
            ']' => brackets = brackets.saturating_sub(1),
            _ if brackets > 0 || c.is_alphanumeric() || "$:!._#\\".contains(c) => {}
            _ if at == 0 => return Some(c.len_utf8()),
            _ => return Some(at),
        }
    }
    Some(text.len()).filter(|&length| length > 0)
}

/// `B2`, `$B$2:$B$9` or `B:B`. Letters alone are a name.
fn lettered(word: &str) -> Option<Rect> {
    let is_cells = word.contains(':') || word.ends_with(|c: char| c.is_ascii_digit());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '$' || c == ':';
    range_of(word).filter(|cells| {
        is_cells && word.chars().all(is_plain) && Size::MAX.holds(cells.bottom_right())
    })
}

/// Stands in for a part of one of Excel's tables, whose place only the table knows: `Sales[Net]` is
/// a column above the formula, and `Sales[[#This Row],[Net]]` is in the formula's row.
fn of_table(word: &str, own: Cell) -> Rect {
    let row = match word.contains("[#This Row]") {
        true => own.row,
        false => own.row.saturating_sub(1),
    };
    Cell { row, ..own }.into()
}

/// `R2C4`, `R[-7]C:R[-1]C`, or a whole line such as `C[2]`.
fn numbered(word: &str, own: Cell) -> Option<Rect> {
    let line = |text: &str, own: u32| match text.strip_prefix('[') {
        Some(offset) => own.checked_add_signed(offset.strip_suffix(']')?.parse().ok()?),
        None if text.is_empty() => Some(own),
        None => text.parse().ok(),
    };
    let corner = |text: &str| {
        let (row, col) = text.split_at(text.find('C').unwrap_or(text.len()));
        let span = |text: &str, letter: char, own: u32, edge: u32| match text {
            "" => Some(Span::between(1, edge)),
            _ => line(text.strip_prefix(letter)?, own).map(Span::one),
        };
        Some(Rect {
            rows: span(row, 'R', own.row, Size::MAX.rows)?,
            cols: span(col, 'C', own.col, Size::MAX.cols)?,
        })
    };
    let (from, to) = word.split_once(':').unwrap_or((word, word));
    Some(corner(from)?.hull(corner(to)?))
}
