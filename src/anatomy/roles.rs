//! What each column of a table and each row below its header is for.

use super::sheet::{Entry, Row, Sheet};
use super::sums::{self, Amounts, Line, MOST_COLUMNS, Total};
use super::wording::names_a_code;
use crate::table::{Span, TextMap};
use crate::values::period::is_dated;
use crate::values::{Kind, TotalLabel, is_date};

/// How many rows tell what a column holds.
const SAMPLE: usize = 2000;
/// How many of the labels of a row may say that it is a total.
const MOST_LABELS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowRole {
    /// It is above the header.
    Title,
    Header,
    /// It looks like more of a header that was given without it, as a row of units does.
    Units,
    RepeatedHeader,
    Data,
    /// It has one text and nothing else, among the data.
    Heading,
    Total,
    /// It may be a total, and may be data.
    Unsure,
    /// It is below the last row of data.
    Note,
    Blank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnRole {
    /// It says what its rows are: by words, or by years, dates, ranks or codes.
    Labels,
    Figures,
    /// It has no name, and only letters such as `e` or `p` that qualify the figures on its left.
    Flags,
    /// It is mostly empty, and stands apart at the right.
    Aside,
    Blank,
}

/// The header and the data of a table.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) header: Option<Span>,
    pub(super) body: Option<Span>,
}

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

impl<'a> Parts<'a> {
    fn rows(self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone {
        let body = self.body.into_iter();
        body.flat_map(|rows| self.sheet.within(rows))
    }

    fn header_rows(self) -> impl Iterator<Item = Row<'a>> + Clone {
        let header = self.header.into_iter();
        header.flat_map(|rows| self.sheet.within(rows))
    }

    /// The texts above a column, from the top, without repeats.
    pub(super) fn names(self, col: u32) -> Vec<String> {
        let entries = self.header_rows().filter_map(|row| row.at(col));
        let mut names: Vec<String> = entries
            .map(|it| self.sheet.text(it).trim().into())
            .collect();
        names.dedup();
        names
    }

    /// The role of each column, by its number.
    pub(super) fn column_roles(self) -> Vec<ColumnRole> {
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

    /// Whether it says the names of the header again, as at the top of each printed page.
    pub(super) fn repeats_header(self, row: Row) -> bool {
        self.header_rows().any(|names| {
            let is_same = |entry: &Entry| {
                let name = names.at(entry.col());
                name.is_some_and(|name| name.text == entry.text)
            };
            let same = row.values().filter(is_same).count();
            let has_words = || {
                row.values()
                    .filter(is_same)
                    .any(|it| it.kind != Kind::Figure)
            };
            same > 1 && same + 1 >= row.width() && same * 2 >= names.width() && has_words()
        })
    }

    /// The rows that add up others, from the top. `suspects`, which ascend, need no more to show
    /// it than a row with a word for a total does.
    pub(super) fn totals(self, roles: &[ColumnRole], point: char, suspects: &[u32]) -> Vec<Total> {
        let is_figures = |&col: &u32| roles[col as usize] == ColumnRole::Figures;
        let summed = (1..roles.len() as u32).filter(is_figures);
        let summed: Vec<u32> = summed.take(MOST_COLUMNS).collect();
        let labels = |row: Row<'a>| {
            let is_label = |entry: &Entry| roles[entry.col() as usize] == ColumnRole::Labels;
            row.values().filter(is_label)
        };
        let mut plainness = TextMap::new(self.sheet.table().pool());
        let (mut lines, mut opens_section, mut labels_above) = (Vec::new(), false, 0);
        let mut bold = Vec::new();
        for row in self.rows() {
            if row.is_lone() || self.repeats_header(row) {
                opens_section = true;
                continue;
            }
            let mut amounts = Amounts::default();
            for (slot, &col) in amounts.iter_mut().zip(&summed) {
                *slot = self.sheet.amount(row, col, point).unwrap_or(0.0);
            }
            // An outer label that only mentions a total is that of a group: `Total workers`.
            let (words, mut label) = (labels(row).filter(|it| it.kind == Kind::Word), None);
            for entry in words.take(MOST_LABELS) {
                let own = plainness
                    .get_or_insert_with(entry.text, || TotalLabel::of(&self.sheet.text(entry)));
                let is_group = || {
                    [row.number - 1, row.number + 1].iter().any(|&it| {
                        self.sheet
                            .row(it)
                            .at(entry.col())
                            .is_some_and(|it| it.text == entry.text)
                    })
                };
                label = label.max(own.filter(|&own| own > TotalLabel::Mentions || !is_group()));
            }
            let suspect = suspects
                .binary_search(&row.number)
                .ok()
                .map(|_| TotalLabel::Mentions);
            let count = labels(row).count();
            bold.push(
                labels(row)
                    .last()
                    .is_some_and(|it| self.sheet.is_bold(row, it)),
            );
            lines.push(Line {
                row: row.number,
                amounts,
                label: label.max(suspect),
                stands_out: count < std::mem::replace(&mut labels_above, count),
                opens_section: std::mem::take(&mut opens_section),
            });
        }
        if bold.iter().filter(|&&it| it).count() * 2 <= bold.len() {
            for (line, is_bold) in lines.iter_mut().zip(bold) {
                line.stands_out |= is_bold;
            }
        }
        sums::find(&lines)
    }

    /// The columns of figures that add up others. The search for rows does it, turned on its side.
    pub(super) fn total_columns(self, roles: &[ColumnRole], point: char) -> Vec<Total> {
        let is_figures = |&col: &u32| roles[col as usize] == ColumnRole::Figures;
        let cols: Vec<u32> = (1..roles.len() as u32).filter(is_figures).collect();
        let has_figures = |row: &Row| row.own().filter(|it| it.kind == Kind::Figure).count() > 1;
        let rows: Vec<Row> = self.rows().filter(has_figures).take(MOST_COLUMNS).collect();
        // `HEADER` may have joined the tiers.
        let tiers =
            |&col: &u32| Vec::from_iter(self.names(col).join(" / ").split(" / ").map(String::from));
        let names: Vec<Vec<String>> = cols.iter().map(tiers).collect();
        let mut lines = Vec::new();
        for (&col, names) in cols.iter().zip(&names) {
            let mut amounts = Amounts::default();
            for (slot, &row) in amounts.iter_mut().zip(&rows) {
                *slot = self.sheet.amount(row, col, point).unwrap_or(0.0);
            }
            lines.push(Line {
                row: col,
                amounts,
                label: names.iter().filter_map(|name| TotalLabel::of(name)).max(),
                stands_out: false,
                opens_section: false,
            });
        }
        // `Total` beside `Of which private` adds up nothing, and nor does `Total barrels` beside `Tax`.
        let is_total = |total: &Total| {
            let index = cols.partition_point(|&col| col < total.row);
            let adds_up = total.of.is_some_and(|run| run.len() > 1);
            total.is_sure && (adds_up || has_parts(index, &names, &lines))
        };
        sums::find(&lines).into_iter().filter(is_total).collect()
    }
}

/// Whether a column that is called just `Total` has two or more others in its group that are as
/// much as it is. They may be more, as rates are, and need not stand side by side.
fn has_parts(index: usize, names: &[Vec<String>], lines: &[Line]) -> bool {
    let is_total = |name: &String| TotalLabel::of(name) == Some(TotalLabel::Is);
    let Some(tier) = names[index].iter().position(is_total) else {
        return false;
    };
    let is_part = |other: &Vec<String>| {
        other.starts_with(&names[index][..tier]) && other.get(tier).is_some_and(|it| !is_total(it))
    };
    let parts = names.iter().zip(lines).filter(|(names, _)| is_part(names));
    let sum: f64 = parts.clone().map(|(_, line)| line.amounts[0].abs()).sum();
    parts.count() > 1 && sum >= lines[index].amounts[0].abs() * 0.97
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
