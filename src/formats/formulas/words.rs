//! The words of a formula as xlsx spells it, and the references to cells among them.

use std::fmt;

use crate::table::{Cell, Edge, Reach, Rect, Size, Span, column_letters};

/// A name, a reference, a number, a quoted text or a single sign.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) struct FormulaWord<'a> {
    pub(in crate::formats) text: &'a str,
    /// Whether a bracket follows it, as one does the name of a function.
    pub(in crate::formats) is_called: bool,
}

/// Put together again, they are the formula.
pub(in crate::formats) fn words(formula: &str) -> impl Iterator<Item = FormulaWord<'_>> {
    let mut rest = formula;
    std::iter::from_fn(move || {
        let mut length = word_length(rest)?;
        // The range in `A1:INDEX(…)` ends in a function.
        if rest[length..].starts_with('(') {
            length = rest[..length]
                .rfind(':')
                .filter(|&colon| colon > 0)
                .unwrap_or(length);
        }
        let text;
        (text, rest) = rest.split_at(length);
        let is_called =
            rest.starts_with('(') && text.starts_with(|c: char| c.is_alphabetic() || c == '_');
        Some(FormulaWord { text, is_called })
    })
}

fn word_length(text: &str) -> Option<usize> {
    let (mut brackets, mut quote, mut is_escaped) = (0u32, None, false);
    let is_error = text.starts_with('#');
    for (at, c) in text.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != c),
            // In the name of a table's column, this stands before a bracket that is only text.
            '\'' if brackets > 0 => is_escaped = text[at + 1..].starts_with(['[', ']', '\'']),
            '"' | '\'' if brackets == 0 => quote = Some(c),
            '[' => brackets += 1,
            ']' => brackets = brackets.saturating_sub(1),
            ':' if at == 0 => return Some(1),
            '/' if is_error && matches!(&text[..at], "#N" | "#DIV") => {}
            '$' | ':' | '!' | '.' | '_' | '#' | '\\' | '?' => {}
            _ if brackets > 0 || c.is_alphanumeric() || !c.is_ascii() => {}
            _ if at == 0 => return Some(1),
            _ => return Some(at),
        }
    }
    Some(text.len()).filter(|&length| length > 0)
}

impl<'a> FormulaWord<'a> {
    /// The name of the sheet that it starts with, as written and with its `!`, and the rest.
    pub(in crate::formats) fn after_sheet(self) -> (&'a str, &'a str) {
        let text = self.text;
        let mark = match text.as_bytes() {
            [b'"' | b'#', ..] => None,
            [b'\'', ..] => text.rfind("'!").map(|quote| quote + 1),
            [b'[', b'0'..=b'9', ..] => text.find('!'),
            _ => text
                .find(['!', '['])
                .filter(|&at| text[at..].starts_with('!')),
        };
        text.split_at(mark.map_or(0, |mark| mark + 1))
    }

    /// The cells that it names, with the sheet as [`FormulaWord::after_sheet`] gives it.
    pub(in crate::formats) fn reference(self) -> Option<(&'a str, Reference)> {
        let (sheet, cells) = self.after_sheet();
        Some((sheet, Reference::parse(cells).filter(|_| !self.is_called)?))
    }
}

/// Cells that a formula names. A line without a `$` moves with the formula when that is copied.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) struct Reference {
    /// The first and the last, as they were written, each with whether it is fixed.
    pub(in crate::formats) rows: [(u32, bool); 2],
    pub(in crate::formats) cols: [(u32, bool); 2],
}

impl Reference {
    /// `B2`, `$B$2:B9`, `B:B` or `2:2`. Letters alone are a name, and digits alone a number.
    pub(in crate::formats) fn parse(text: &str) -> Option<Reference> {
        /// Takes a row (`base` 10) or a column (`base` 26) off `text`, with whether it has a `$`.
        fn line(
            text: &mut &[u8],
            is_sign: fn(&u8) -> bool,
            base: u32,
            edge: u32,
        ) -> Option<(u32, bool)> {
            let bare = text.strip_prefix(b"$").unwrap_or(text);
            let (signs, rest) =
                bare.split_at(bare.iter().take(7).take_while(|sign| is_sign(sign)).count());
            let worth = |sign: &u8| match sign {
                b'0'..=b'9' => u32::from(sign - b'0'),
                letter => u32::from(letter.to_ascii_uppercase() - b'A' + 1),
            };
            let number = signs.iter().fold(0u32, |sum, sign| {
                sum.saturating_mul(base).saturating_add(worth(sign))
            });
            let is_fixed = bare.len() < text.len();
            (1..=edge).contains(&number).then(|| {
                *text = rest;
                (number, is_fixed)
            })
        }
        let corner = |text: &str| {
            let mut rest = text.as_bytes();
            let col = line(&mut rest, u8::is_ascii_alphabetic, 26, Size::MAX.cols);
            let row = line(&mut rest, u8::is_ascii_digit, 10, Size::MAX.rows);
            rest.is_empty().then_some((row, col))
        };
        let whole = |edge| [(1, true), (edge, true)];
        let (rows, cols) = match text.split_once(':') {
            None => corner(text).and_then(|(row, col)| Some(([row?; 2], [col?; 2])))?,
            Some((from, to)) => match (corner(from)?, corner(to)?) {
                ((Some(top), Some(left)), (Some(bottom), Some(right))) => {
                    ([top, bottom], [left, right])
                }
                ((None, Some(left)), (None, Some(right))) => (whole(Size::MAX.rows), [left, right]),
                ((Some(top), None), (Some(bottom), None)) => ([top, bottom], whole(Size::MAX.cols)),
                _ => return None,
            },
        };
        Some(Reference { rows, cols })
    }

    pub(in crate::formats) fn fixed(Rect { rows, cols }: Rect) -> Reference {
        Reference {
            rows: [(rows.first, true), (rows.last, true)],
            cols: [(cols.first, true), (cols.last, true)],
        }
    }

    pub(in crate::formats) fn rect(self) -> Rect {
        let [rows, cols] =
            [self.rows, self.cols].map(|[first, last]| Span::between(first.0, last.0));
        Rect { rows, cols }
    }

    /// What it becomes when its formula is copied. Past an edge of the sheet, it comes in at the other.
    pub(in crate::formats) fn moved(self, from: Cell, to: Cell) -> Reference {
        let moved = |lines: [(u32, bool); 2], from: u32, to: u32, edge: u32| {
            lines.map(|(line, is_fixed)| match is_fixed {
                true => (line, true),
                false => (
                    line.wrapping_add(to).wrapping_sub(from).wrapping_sub(1) % edge + 1,
                    false,
                ),
            })
        };
        Reference {
            rows: moved(self.rows, from.row, to.row, Size::MAX.rows),
            cols: moved(self.cols, from.col, to.col, Size::MAX.cols),
        }
    }

    /// What it reads as part of a formula in this row.
    pub(in crate::formats) fn reach(self, row: u32) -> Reach {
        Reach {
            cols: self.rect().cols,
            rows: self.rows.map(|(line, is_fixed)| match is_fixed {
                true => Edge::Fixed(line),
                false => Edge::Below(line.wrapping_sub(row).cast_signed()),
            }),
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_whole = |lines, edge| lines == [(1, true), (edge, true)];
        let has_rows = !is_whole(self.rows, Size::MAX.rows);
        let has_cols = !has_rows || !is_whole(self.cols, Size::MAX.cols);
        let is_one_cell = self.rows[0] == self.rows[1] && self.cols[0] == self.cols[1];
        let mark = |is_fixed| if is_fixed { "$" } else { "" };
        for corner in 0..if is_one_cell { 1 } else { 2 } {
            let ((row, is_row_fixed), (col, is_col_fixed)) = (self.rows[corner], self.cols[corner]);
            if corner == 1 {
                f.write_str(":")?;
            }
            if has_cols {
                write!(f, "{}{}", mark(is_col_fixed), column_letters(col))?;
            }
            if has_rows {
                write!(f, "{}{row}", mark(is_row_fixed))?;
            }
        }
        Ok(())
    }
}

/// The formula of one cell, copied to another.
pub(in crate::formats) fn moved(formula: &str, from: Cell, to: Cell) -> String {
    let copied = words(formula).map(|word| match word.reference() {
        Some((sheet, cells)) => format!("{sheet}{}", cells.moved(from, to)),
        None => word.text.into(),
    });
    copied.collect()
}

/// The items between the brackets of `Sales[[#Totals],[Q1]:[Q4]]` or `Sales[Q1]`, as they are written.
pub(super) fn items_of_table(word: &str) -> Option<(&str, Vec<&str>)> {
    let (table, inside) = word.strip_suffix(']')?.split_once('[')?;
    if !inside.trim_start().starts_with('[') {
        return Some((
            table,
            Vec::from_iter(Some(inside).filter(|it| !it.is_empty())),
        ));
    }
    let (mut items, mut start, mut is_escaped) = (Vec::new(), 0, false);
    for (at, c) in inside.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\'' => is_escaped = true,
            '[' => start = at + 1,
            ']' => items.push(&inside[start..at]),
            _ => {}
        }
    }
    Some((table, items))
}

/// The name of a table's column as a formula has it.
pub(super) fn escaped(column: &str) -> String {
    let marked = column
        .chars()
        .flat_map(|c| ["[]#'@".contains(c).then_some('\''), Some(c)]);
    marked.flatten().collect()
}

/// The formula once some columns of a table have other names. `is_inside` says that it stands in that
/// table, and so may leave out the table's name.
pub(in crate::formats) fn renamed(
    formula: &str,
    table: &str,
    is_inside: bool,
    names: &[(String, String)],
) -> String {
    let is_same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let mut new = String::new();
    for word in words(formula) {
        let is_of_table =
            |(name, _): &(&str, _)| is_same(name, table) || (name.is_empty() && is_inside);
        let Some((name, items)) = items_of_table(word.text).filter(is_of_table) else {
            new += word.text;
            continue;
        };
        let (mut rest, is_bare) = (
            &word.text[name.len()..],
            !word.text[name.len() + 1..].trim_start().starts_with('['),
        );
        new += name;
        for item in items {
            let Some((before, after)) = rest.split_once(&format!("[{item}]")) else {
                break;
            };
            let other = names.iter().find(|(old, _)| is_same(&escaped(old), item));
            let item = other.map_or(item.into(), |(_, new)| escaped(new));
            // A name with other signs than these needs brackets of its own.
            let is_plain = other.is_none() || item.chars().all(|c| c.is_alphanumeric() || c == ' ');
            new += &match is_bare && !is_plain {
                true => format!("{before}[[{item}]]"),
                false => format!("{before}[{item}]"),
            };
            rest = after;
        }
        new += rest;
    }
    new
}
