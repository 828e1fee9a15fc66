//! Which signs the amounts of a column have: a currency, `Dr` or `Cr`.
//!
//! A sign is in an amount's text, as in `€100`, or in the number format of a typed number. `NUMBER`
//! moves a currency symbol from the one to the other, so that it can still be told whether signs
//! differ when columns are later unpivoted or stacked.

use super::header::bracketed;
use super::survey::ValueSurvey;
use super::words::spell_name;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::brief;
use crate::table::{Cell, Dimension, Rect, Span, Style, Table};
use crate::values::{Beside, Written, are_one_sign, is_sign, sign_in_format, signs_in, symbol_in};

/// A column has no more signs than this, unless it is no column of amounts.
const MOST_SIGNS: usize = 64;

/// The first amount of a column that has some sign.
#[derive(Debug, Clone)]
struct Signed {
    sign: String,
    /// `B2 "€100"`, or `B2 "100 €"` for a typed number.
    named: String,
    /// Whether another cell of its row gives the sign too, as a column of currencies does.
    is_told: bool,
}

/// The signs of some cells of one column, each once.
#[derive(Debug, Clone, Default)]
pub(crate) struct ColumnSigns(Vec<Signed>);

/// The signs of the first column of `area` in which they differ, whether they are in the texts or
/// in the number formats. `NUMBER --marks` keeps just such signs.
pub(crate) fn differing_signs(table: &Table, area: &[Rect]) -> Option<ColumnSigns> {
    signs_by_column(table, area).find(ColumnSigns::differ)
}

/// The signs in each column of `area`.
pub(crate) fn signs_by_column(table: &Table, area: &[Rect]) -> impl Iterator<Item = ColumnSigns> {
    let mut pieces: Vec<Rect> = area.iter().flat_map(|rect| rect.columns()).collect();
    pieces.sort_by_key(|piece| (piece.cols.first, piece.rows.first));
    let columns: Vec<Vec<Rect>> =
        (pieces.chunk_by(|a, b| a.cols == b.cols).map(Vec::from)).collect();
    let of_styles = signs_of_styles(table);
    columns.into_iter().map(move |column| {
        let mut signs = ColumnSigns::in_formats(table, &column, &of_styles);
        for sample in ValueSurvey::of(table, &column).samples {
            let sign = match &sample.written {
                Written::Number(_, Beside::Sign(sign)) => Some(sign.clone()),
                _ => symbol_in(&sample.text).map(String::from),
            };
            if let Some(sign) = sign.filter(|_| sample.written != Written::Words) {
                signs.add(table, sample.cell, &sign, || sample.named());
            }
        }
        signs
    })
}

/// For each column in use, the signs that only its number formats show. A file without formats
/// would lose them. There is nothing if no format has a sign.
pub(crate) fn hidden_signs(table: &Table) -> Vec<ColumnSigns> {
    let of_styles = signs_of_styles(table);
    let used = table
        .used()
        .rect()
        .filter(|_| of_styles.iter().any(Option::is_some));
    let columns = used.into_iter().flat_map(Rect::columns);
    columns
        .map(|it| ColumnSigns::in_formats(table, &[it], &of_styles))
        .collect()
}

/// The doubts about writing a table to a file that has no number formats.
pub(crate) fn lost_signs(table: &Table) -> Vec<Doubt> {
    let columns = (1..).zip(hidden_signs(table));
    let losing = columns.filter(|(_, signs)| signs.are_needed());
    let doubt = |(col, signs): (u32, ColumnSigns)| {
        let header = table.content(Cell::header(col));
        let texts = table.pool().texts();
        let range = match header.value.map(|name| texts.get(name)) {
            Some(name) if !name.contains(char::is_numeric) => bracketed(name),
            _ => format!("{0}2:{0}", Dimension::Col.label(col)),
        };
        let remedy = format!(
            "to keep the signs in a column of their own, first type `NUMBER {range} --marks sign`; \
             to drop them, `NUMBER {range}{}`",
            signs.as_units()
        );
        let cause = format!(
            "{}, which only their number formats show",
            signs.difference()
        );
        Doubt::new(DoubtKind::Signs, cause, remedy).guessing("just the numbers are written")
    };
    losing.map(doubt).collect()
}

/// By the id of each style, the sign that its number format shows.
pub(crate) fn signs_of_styles(table: &Table) -> Vec<Option<String>> {
    let sign = |style: &Style| match style {
        Style::Number(code) => sign_in_format(code),
        _ => None,
    };
    table.pool().styles().list().iter().map(sign).collect()
}

impl ColumnSigns {
    fn in_formats(table: &Table, column: &[Rect], of_styles: &[Option<String>]) -> ColumnSigns {
        let (mut signs, mut is_met) = (ColumnSigns::default(), vec![false; of_styles.len()]);
        if of_styles.iter().all(Option::is_none) {
            return signs;
        }
        let texts = table.pool().texts();
        for (piece, content) in column.iter().flat_map(|&rect| table.contents(rect)) {
            let (style, cell) = (usize::from(content.style.0), piece.top_left());
            let Some(Some(sign)) = of_styles.get(style).filter(|_| !is_met[style]) else {
                continue;
            };
            // Zero is zero in any currency, so its sign does not count.
            let text = texts.of(content.value);
            if text != "0" {
                is_met[style] = true;
                signs.add(table, cell, sign, || {
                    format!("{cell} {}", brief(&format!("{text} {sign}")))
                });
            }
        }
        signs
    }

    fn add(&mut self, table: &Table, cell: Cell, sign: &str, named: impl FnOnce() -> String) {
        if self.0.len() < MOST_SIGNS && !self.has(sign) {
            self.0.push(Signed {
                sign: sign.into(),
                named: named(),
                is_told: is_told(table, cell, sign),
            });
        }
    }

    fn has(&self, sign: &str) -> bool {
        self.0.iter().any(|it| are_one_sign(&it.sign, sign))
    }

    /// Takes in the signs of the same column in another file, which is named `place`.
    pub(crate) fn join(&mut self, other: &ColumnSigns, place: &str) {
        for signed in &other.0 {
            if !self.has(&signed.sign) {
                let named = format!("{} of {place}", signed.named);
                self.0.push(Signed {
                    named,
                    ..signed.clone()
                });
            }
        }
    }

    pub(crate) fn without(mut self, is_left_out: impl Fn(&str) -> bool) -> ColumnSigns {
        self.0.retain(|it| !is_left_out(&it.sign));
        self
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.sign.as_str())
    }

    pub(crate) fn differ(&self) -> bool {
        self.0.len() > 1
    }

    /// Whether they differ, and no other column says which amount has which.
    pub(crate) fn are_needed(&self) -> bool {
        self.differ() && !self.0.iter().all(|it| it.is_told)
    }

    /// `B2 "$5" and B3 "€7" have different signs`.
    pub(crate) fn difference(&self) -> String {
        let named: Vec<&str> = self.0.iter().take(2).map(|it| it.named.as_str()).collect();
        format!("{} have different signs", named.join(" and "))
    }

    /// ` --unit $ --unit €`.
    pub(crate) fn as_units(&self) -> String {
        let unit = |sign| format!(" --unit {}", spell_name(sign));
        self.each().map(unit).collect()
    }
}

/// Whether a cell beside `cell` that is no amount names a sign: `EUR`, `Debit` or `Price (€)`.
fn is_told(table: &Table, cell: Cell, sign: &str) -> bool {
    let row = Rect::band(Dimension::Row, Span::one(cell.row), table.size());
    let texts = table.pool().texts();
    let is_side = |text: &str| {
        let is_in =
            |words: &[&str], text: &str| words.iter().any(|it| it.eq_ignore_ascii_case(text));
        is_in(&["dr", "cr"], sign) && is_in(&["d", "c", "debit", "credit"], text)
    };
    let mut others = table
        .values(row)
        .filter(|(it, _)| it.cols.first != cell.col);
    others.any(|(_, text)| {
        let text = texts.get(text).trim();
        let is_word = !text.contains(|c: char| c.is_numeric() || c == ' ');
        !matches!(Written::of(text), Written::Number(..))
            && ((is_word && is_sign(text))
                || is_side(text)
                || signs_in(text).any(|it| are_one_sign(it, sign)))
    })
}
