//! How wide the table in a sheet is, and what each of its columns holds.

use super::sheet::{Entry, Row, Sheet};
use crate::values::Kind;

/// So many words in rows without figures may be names or notes, and say nothing of a column's kind.
const STRAY_WORDS: u32 = 3;

pub(super) struct Columns {
    /// How many values a usual row has.
    pub(super) width: usize,
    /// The first column, which labels the rows.
    pub(super) left: u32,
    /// The first column of numbers after that, or just the second.
    pub(super) first_value: u32,
    /// By column number.
    tallies: Vec<Tally>,
    /// How many rows have several values.
    rows: u32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    filled: u32,
    figures: u32,
    periods: u32,
    words: u32,
    stray_words: u32,
}

impl Columns {
    /// `None` for a plain list, where nothing tells a title or a note from an item.
    pub(super) fn of(sheet: &Sheet) -> Option<Columns> {
        let mut tallies = vec![Tally::default(); sheet.right() as usize + 2];
        let mut cells_by_width = vec![0; tallies.len()];
        let mut rows = 0;
        for row in sheet.rows().filter(|row| row.width() > 1) {
            rows += 1;
            cells_by_width[row.width()] += row.width();
            let has_figures = row.has_figures();
            for entry in row.values() {
                let tally = &mut tallies[entry.col() as usize];
                tally.filled += 1;
                match entry.kind {
                    Kind::Figure => tally.figures += 1,
                    Kind::Period => tally.periods += 1,
                    Kind::Word if has_figures => tally.words += 1,
                    Kind::Word => tally.stray_words += 1,
                    Kind::Mark => {}
                }
            }
        }
        if rows < 2 {
            return None;
        }
        let width = median(&cells_by_width);
        let usual = sheet.rows().filter(|row| row.width() >= width);
        let left = usual.map(Row::start).min()?;
        let mut columns = Columns {
            width,
            left,
            first_value: left + 1,
            tallies,
            rows,
        };
        let second = (left + 1..=sheet.right()).find(|&col| columns.filled(col) > 0);
        let first_numeric = columns.numeric().next();
        columns.first_value = first_numeric.or(second)?;
        Some(columns)
    }

    /// What most of a column is. The first always counts as words.
    pub(super) fn kind(&self, col: u32) -> Kind {
        let tally = self.tallies[col as usize];
        let words = tally.words + tally.stray_words.saturating_sub(STRAY_WORDS);
        if col <= self.left || tally.figures + tally.periods <= words {
            Kind::Word
        } else if tally.periods > 1 && tally.periods > tally.figures * 4 {
            Kind::Period
        } else if tally.figures > 0 {
            Kind::Figure
        } else {
            Kind::Word
        }
    }

    /// The columns of figures or of periods.
    pub(super) fn numeric(&self) -> impl Iterator<Item = u32> {
        (1..self.tallies.len() as u32).filter(|&col| self.kind(col).is_numeric())
    }

    pub(super) fn filled(&self, col: u32) -> u32 {
        self.tallies[col as usize].filled
    }

    /// Whether most rows have a value there, as they have not beside the table.
    pub(super) fn is_usual(&self, col: u32) -> bool {
        self.filled(col) * 2 >= self.rows
    }

    /// Whether the row has enough values to be the header or data.
    pub(super) fn is_full(&self, row: Row) -> bool {
        let lacks_only_a_corner = row.start() > self.left && row.width() + 1 >= self.width;
        row.width() * 2 > self.width || lacks_only_a_corner
    }

    /// What a row has in the numeric columns.
    pub(super) fn fit(&self, row: Row) -> Fit {
        let mut fit = Fit::default();
        for entry in self.numeric_cells(row) {
            match entry.kind {
                Kind::Period if self.kind(entry.col()) == Kind::Figure => fit.periods += 1,
                Kind::Figure | Kind::Period => fit.numbers += 1,
                Kind::Word => fit.words += 1,
                Kind::Mark => {}
            }
        }
        fit
    }

    pub(super) fn numeric_cells(&self, row: Row) -> impl Iterator<Item = Entry> + Clone {
        row.own().filter(|it| self.kind(it.col()).is_numeric())
    }
}

#[derive(Default, Clone, Copy)]
pub(super) struct Fit {
    /// Numbers like the rest of their column.
    pub(super) numbers: usize,
    /// Years or dates among figures, which may be either names or values.
    pub(super) periods: usize,
    pub(super) words: usize,
}

impl Fit {
    pub(super) fn is_data(self) -> bool {
        self.numbers > 0 && self.numbers >= self.words
    }

    pub(super) fn is_names(self) -> bool {
        self.numbers == 0 && self.words + self.periods > 0
    }
}

/// The index that has the middle one of all that is counted.
fn median(counts: &[usize]) -> usize {
    let mut rest = counts.iter().sum::<usize>() / 2;
    for (index, &count) in counts.iter().enumerate() {
        match rest.checked_sub(count) {
            Some(less) => rest = less,
            None => return index,
        }
    }
    0
}
