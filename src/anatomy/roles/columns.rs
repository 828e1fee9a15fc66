//! Which columns say what the rows are, and which hold the figures.

use super::{ColumnRole, Parts};
use crate::anatomy::sheet::Row;
use crate::anatomy::wording::names_a_code;
use crate::values::period::is_dated;
use crate::values::{Kind, is_date};

/// How many rows tell what a column holds.
const SAMPLE: usize = 2000;

/// What one column holds below the header.
#[derive(Default, Clone)]
struct Tally {
    is_filled: bool,
    words: u32,
    /// Words of one or two letters, such as the `F` that stands for a figure too poor to publish.
    flags: u32,
    figures: u32,
    periods: u32,
    marks: u32,
    dates: u32,
    /// Figures such as `007`.
    padded: u32,
    /// Figures that are nothing but digits.
    whole: u32,
    /// Figures that are one more than the last, counting from 1.
    counting: u32,
}

impl Tally {
    fn add(&mut self, kind: Kind, text: &str) {
        match kind {
            Kind::Word if text.chars().filter(|c| c.is_alphanumeric()).count() <= 2 => {
                self.flags += 1
            }
            Kind::Word => self.words += 1,
            Kind::Mark => self.marks += 1,
            Kind::Period => self.periods += 1,
            Kind::Figure => self.figures += 1,
        }
        self.dates += u32::from(kind == Kind::Period && is_date(text));
        if kind.is_numeric() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            self.whole += 1;
            self.padded += u32::from(text.len() > 1 && text.starts_with('0'));
            self.counting += u32::from(text.parse() == Ok(self.counting + 1));
        }
    }

    fn numbers(&self) -> u32 {
        self.figures + self.periods
    }

    fn filled(&self) -> u32 {
        self.numbers() + self.words + self.flags + self.marks
    }

    fn is_words(&self) -> bool {
        let numbers = self.numbers();
        self.words > numbers || (numbers == 0 && self.flags > 0) || self.flags > numbers * 4
    }
}

impl Parts<'_> {
    /// The role of each column, by its number.
    pub(in crate::anatomy) fn column_roles(self) -> Vec<ColumnRole> {
        let mut tallies = vec![Tally::default(); self.sheet.right() as usize + 1];
        for entry in self.header_rows().chain(self.rows()).flat_map(Row::own) {
            tallies[entry.col() as usize].is_filled = true;
        }
        let is_list = self.rows().all(Row::is_lone);
        let records = self.rows().filter(|row| is_list || !row.is_lone());
        let mut rows = 0;
        for row in records.filter(|&row| !self.repeats_header(row)) {
            rows += 1;
            for entry in row.values() {
                let tally = &mut tallies[entry.col() as usize];
                if (tally.filled() as usize) < SAMPLE {
                    tally.add(entry.kind, self.sheet.text(entry).trim());
                }
            }
            let is_done = |tally: &Tally| !tally.is_filled || tally.filled() as usize == SAMPLE;
            if rows % SAMPLE == 0 && tallies.iter().all(is_done) {
                break;
            }
        }
        let filled: Vec<usize> = (0..tallies.len())
            .filter(|&it| tallies[it].is_filled)
            .collect();
        let is_usual = |&col: &usize| tallies[col].filled() as usize * 2 >= SAMPLE.min(rows);
        let first_words = filled.iter().position(|&col| tallies[col].is_words());
        let last_numbers = filled
            .iter()
            .rposition(|&col| tallies[col].numbers() > 0 && !tallies[col].is_words());
        let last_usual = filled.iter().rposition(is_usual).unwrap_or(filled.len());

        let mut roles = vec![ColumnRole::Blank; tallies.len()];
        let (mut has_figures, mut is_aside) = (false, false);
        for (index, &col) in filled.iter().enumerate() {
            let tally = &tallies[col];
            let names = self.names(col as u32);
            let is_named_data = !names.is_empty() && tally.numbers() + tally.marks > 0;
            let is_remarks = names.is_empty()
                && tally.words == tally.filled()
                && tally.words as usize * 8 <= rows;
            let is_apart = index > 0 && col > filled[index - 1] + 1 && !is_named_data;
            let is_last = index + 1 == filled.len();
            is_aside |= index > last_usual && (is_apart || (is_remarks && is_last));
            let leads_words = first_words.is_some_and(|words| index < words && words <= 3);
            // Without words, the first column is all that tells the rows apart.
            let is_key = index == 0 && first_words.is_none() && filled.len() > 1;
            let place = match last_numbers {
                _ if has_figures => Place::AfterFigures,
                Some(last) if last <= index => Place::Alone,
                _ if index == 0 || leads_words => Place::Leading,
                _ => Place::BeforeFigures,
            };
            let is_flags = roles[col - 1] == ColumnRole::Figures
                && tally.flags > 0
                && tally.flags + tally.marks == tally.filled()
                && !self.header_rows().any(|row| row.has_own(col as u32));
            roles[col] = if is_aside {
                ColumnRole::Aside
            } else if is_flags {
                ColumnRole::Flags
            } else if is_key || labels_rows(tally, &names, place) {
                ColumnRole::Labels
            } else {
                has_figures = true;
                ColumnRole::Figures
            };
        }
        roles
    }
}

/// Where a column stands among the others.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// It comes first, or just before the first column of words.
    Leading,
    /// No column of figures is to its left, and a column of numbers is to its right.
    BeforeFigures,
    /// No other column has numbers.
    Alone,
    AfterFigures,
}

/// Whether a column says what its rows are.
fn labels_rows(tally: &Tally, names: &[String], place: Place) -> bool {
    let follows_figures = place == Place::AfterFigures;
    let numbers = tally.numbers();
    if tally.is_words() || numbers == 0 {
        return tally.is_words() || !follows_figures && tally.marks == 0;
    }
    let is_whole = tally.whole * 10 >= numbers * 9;
    let is_called_a_code = names.last().is_some_and(|name| names_a_code(name));
    let is_called_a_period = names.iter().any(|name| is_dated(name));
    let are_years = tally.periods == numbers && !follows_figures && !is_called_a_period;
    let is_ranking = tally.counting == numbers
        && numbers > 2
        && place == Place::BeforeFigures
        && !is_called_a_period;
    tally.dates * 2 > numbers
        || (is_whole && (tally.padded > 0 || is_called_a_code))
        || are_years
        || is_ranking
        || (place == Place::Leading
            && (is_whole || tally.words + tally.flags + tally.periods > 0 || names.is_empty()))
}
