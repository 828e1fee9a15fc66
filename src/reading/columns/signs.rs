//! What can be seen of a column: its values, its names, and where it stands among the others.

use crate::reading::block::RowRole;
use crate::reading::draft::BlockDraft;
use crate::reading::lexicon::sense;
use crate::reading::model::Signs;
use crate::reading::seen::{Form, Seen, describe, describe_run};
use crate::reading::sheet::{Entry, Row};
use crate::reading::wording::words;
use crate::values::{Kind, TotalLabel, amount};

/// So many of its values tell what a column holds, or fewer in a table that is very wide.
const SAMPLE: usize = 300;
const MOST_SAMPLED: usize = 30_000;
/// So many tell how large its numbers are, and whether all are of one length.
const SHAPE_SAMPLE: usize = 30;
/// How far to either side other columns are looked at.
const REACH: usize = 16;

/// What most values of a column are, with marks left aside.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    #[default]
    Nothing,
    Numbers,
    Words,
}

/// What one column has below the header.
#[derive(Default, Clone)]
pub(super) struct Tally {
    /// It is 0 until a value is met, in the header or below.
    pub(super) col: u32,
    /// How many rows of several values have one here.
    pub(super) filled: usize,
    /// The first of those.
    sample: Vec<Entry>,
    pub(super) holds: Holds,
    /// Whether they are at least a third of its numbers and words.
    pub(super) has_many_numbers: bool,
    /// The size of the middle one of its first numbers.
    middle: Option<f64>,
    /// Whether it adds up its neighbours, or is added up with them.
    is_in_a_sum: bool,
}

/// The columns of a table that are not blank. They are known by their indexes here.
pub(super) struct ColumnTallies<'a> {
    draft: &'a BlockDraft<'a>,
    pub(super) tallies: Vec<Tally>,
    /// How many rows have several values.
    records: usize,
    /// One of the last rows that is called a total. It has nothing in a column of codes.
    total_row: Option<Row<'a>>,
}

impl<'a> ColumnTallies<'a> {
    pub(super) fn of(draft: &'a BlockDraft) -> ColumnTallies<'a> {
        let cols = draft.sheet.area.cols;
        let most = (MOST_SAMPLED / cols.len() as usize).clamp(10, SAMPLE);
        let mut tallies = vec![Tally::default(); cols.last as usize + 1];
        for entry in draft.header_rows().flat_map(Row::own) {
            tallies[entry.col() as usize].col = entry.col();
        }
        let (is_list, mut records) = (draft.body().all(Row::is_lone), 0);
        for row in draft.body() {
            let is_heading = row.is_lone() || draft.block.role(row.number) == RowRole::Heading;
            let is_record = is_list || !is_heading;
            records += usize::from(is_record);
            for entry in row.values() {
                let tally = &mut tallies[entry.col() as usize];
                if entry.is_own() {
                    tally.col = entry.col();
                }
                tally.filled += usize::from(is_record);
                if is_record && tally.sample.len() < most {
                    tally.sample.push(entry);
                }
            }
        }
        tallies.retain(|tally| tally.col > 0);
        for tally in &mut tallies {
            let numbers = tally
                .sample
                .iter()
                .filter(|it| it.kind.is_numeric())
                .count();
            // Among numbers, a single letter stands for one that is withheld.
            let is_word = |it: &&Entry| {
                it.kind == Kind::Word && (numbers == 0 || draft.sheet.text(**it).trim().len() > 1)
            };
            let words = tally.sample.iter().filter(is_word).count();
            let first = tally
                .sample
                .iter()
                .take(SHAPE_SAMPLE)
                .filter(|it| it.kind.is_numeric());
            let sizes = first.filter_map(|&it| amount(&draft.sheet.text(it), '.').map(f64::abs));
            let mut sizes = Vec::from_iter(sizes);
            sizes.sort_by(f64::total_cmp);
            tally.middle = sizes.get(sizes.len() / 2).copied();
            tally.has_many_numbers = numbers * 2 > words;
            tally.holds = match numbers {
                0 if words == 0 => Holds::Nothing,
                _ if numbers >= words => Holds::Numbers,
                _ => Holds::Words,
            };
        }
        mark_sums(draft, &mut tallies);
        let is_total = |row: &Row| {
            let mut labels = row.own().take(2).map(|it| draft.sheet.text(it));
            row.has_figures() && labels.any(|it| TotalLabel::of(&it).is_some())
        };
        ColumnTallies {
            draft,
            tallies,
            records,
            total_row: draft.body().rev().take(3).find(is_total),
        }
    }

    /// `names` has those of each column. There are no signs past the last one.
    pub(super) fn signs(&self, index: usize, names: &[Vec<String>]) -> Signs {
        let mut signs = Signs::default();
        if let Some(tally) = self.tallies.get(index) {
            signs.value("is", format_args!("{:?}", tally.holds));
            self.place(index, &mut signs);
            self.contents(tally, &mut signs);
            self.name(index, names, &mut signs);
        }
        signs
    }

    fn place(&self, index: usize, signs: &mut Signs) {
        let left = &self.tallies[index.saturating_sub(REACH)..index];
        let right = &self.tallies[index + 1..self.tallies.len().min(index + 1 + REACH)];
        signs.count("before", index, 4);
        signs.count("after", right.len(), 2);
        let col = self.tallies[index].col;
        signs.flag("gap", left.last().is_some_and(|it| it.col + 1 < col));
        let [words, numbers] = [Holds::Words, Holds::Numbers].map(|holds| {
            let has = |side: &[Tally]| u8::from(side.iter().any(|it| it.holds == holds));
            format!("{}{}", has(left), has(right))
        });
        signs.value("around", format_args!("{words}{numbers}"));
        signs.value("words", words);
        signs.value("numbers", numbers);
        // Figures of one kind stand side by side, and are about as large as each other.
        let own = self.tallies[index].middle;
        let is_alike = |it: &&Tally| {
            it.middle
                .zip(own)
                .is_some_and(|(a, b)| a <= 2.0 * b && b <= 2.0 * a)
        };
        if own.is_some() {
            let near = left.iter().rev().take(2).chain(right.iter().take(2));
            signs.count("alike", near.filter(is_alike).count(), 3);
        }
    }

    fn contents(&self, tally: &Tally, signs: &mut Signs) {
        let sheet = &self.draft.sheet;
        signs.share("filled", tally.filled, self.records);
        signs.flag("in-a-sum", tally.is_in_a_sum);
        signs.flag("rare", tally.filled * 6 <= self.records);
        signs.count("values", tally.sample.len() / 2, 4);
        let values = Vec::from_iter(tally.sample.iter().map(|&it| Seen::of(sheet, it)));
        describe(signs, "", &values);
        let texts = sheet.table().pool().texts();
        let whole = values
            .iter()
            .filter(|it| matches!(it.form, Form::Whole | Form::Year));
        let numbers = Vec::from_iter(whole.filter_map(|it| texts.get(it.text).trim().parse().ok()));
        if numbers.len() * 2 > values.len() {
            describe_run(signs, &numbers);
        }
        if let Some(row) = self.total_row {
            signs.value("in-total", row.has_own(tally.col));
        }
    }

    /// A sign means one thing among words, another among amounts, and a third among whole numbers
    /// of one length, as codes are.
    pub(super) fn contexts(&self, index: usize) -> [String; 2] {
        let tally = &self.tallies[index];
        let values = tally.sample.iter().take(SHAPE_SAMPLE);
        let values = Vec::from_iter(values.map(|&it| Seen::of(&self.draft.sheet, it)));
        let is_whole = |it: &Seen| matches!(it.form, Form::Whole | Form::Year | Form::Mark);
        let shape = match &values[..] {
            _ if !values.iter().all(is_whole) => "mixed",
            [first, _, ..] if first.size > 2 && values.iter().all(|it| it.size == first.size) => {
                "even"
            }
            _ => "whole",
        };
        let holds = tally.holds;
        [
            format!("column.{holds:?}"),
            format!("column.{holds:?}.{shape}"),
        ]
    }

    fn name(&self, index: usize, names: &[Vec<String>], signs: &mut Signs) {
        if self.draft.block.header.is_none() {
            return signs.flag("no-header", true);
        }
        let (own, col) = (&names[index], self.tallies[index].col);
        let entries = self.draft.header_rows().filter_map(|row| row.at(col));
        let lowest = entries.filter(|it| it.is_own()).last();
        match lowest {
            Some(entry) => describe(signs, "name-", &[Seen::of(&self.draft.sheet, entry)]),
            None => signs.flag("unnamed", true),
        }
        describe_words(own.last().map_or("", String::as_str), signs);
        // A cross-tab often has an empty corner, and a header of several rows.
        signs.flag("empty-corner", names[0].is_empty());
        signs.count("tiers", own.len(), 2);
        // The columns of a cross-tab come in groups, whose names come again.
        let near = index.saturating_sub(REACH)..names.len().min(index + 1 + REACH);
        let ends = [<[String]>::first, <[String]>::last];
        for (sign, end) in ["grouped", "twin"].into_iter().zip(ends) {
            let is_akin =
                |&it: &usize| it != index && !own.is_empty() && end(&names[it]) == end(own);
            let akin = Vec::from_iter(near.clone().filter(is_akin));
            signs.flag(sign, !akin.is_empty());
            let has_numbers = |&it: &usize| self.tallies[it].holds == Holds::Numbers;
            signs.share_of(format_args!("{sign}-numbers"), &akin, has_numbers);
        }
    }
}

/// A first look for runs of columns whose first or last adds up the others, in a few rows. Nobody adds up codes.
fn mark_sums(draft: &BlockDraft, tallies: &mut [Tally]) {
    const ROWS: usize = 4;
    let mut numbers = Vec::from_iter(tallies.iter_mut().filter(|it| it.holds == Holds::Numbers));
    let rows = draft.body().filter(|row| row.has_figures()).take(ROWS);
    let amounts = |row: Row| {
        let amount = |it: &&mut Tally| draft.sheet.amount(row.cell(it.col), '.').unwrap_or(0.0);
        Vec::from_iter(numbers.iter().map(amount))
    };
    let rows = Vec::from_iter(rows.map(amounts));
    let adds_up = |run: &[f64]| {
        let sum: f64 = run.iter().sum();
        [run[0], run[run.len() - 1]]
            .iter()
            .any(|&end| end > 10.0 && (sum - 2.0 * end).abs() < 0.1)
    };
    for first in 0..numbers.len() {
        for end in (first + 3..=numbers.len()).take(REACH) {
            if rows.iter().filter(|row| adds_up(&row[first..end])).count() * 2 > rows.len().max(2) {
                numbers[first..end]
                    .iter_mut()
                    .for_each(|it| it.is_in_a_sum = true);
            }
        }
    }
}

/// Adds what the words of a name say. In `Weight (kg)` and `Hours per week`, those that count come first.
fn describe_words(name: &str, signs: &mut Signs) {
    let mut parts = name
        .split(['(', '（'])
        .filter(|it| !it.is_empty())
        .map(words);
    let (main, aside) = (parts.next().unwrap_or_default(), parts.next());
    let end = main.iter().position(|it| it == "per" || it == "of");
    let head = &main[..end.unwrap_or(main.len())];
    if let Some((first, last)) = head.first().zip(head.last()) {
        let own = format!("{}{}", sense(last), end.map_or("", |_| "-of"));
        if head.len() > 1 {
            signs.value("senses", format_args!("{},{own}", sense(first)));
        }
        signs.value("sense", own);
        signs.value("word", last);
    }
    if let Some(word) = aside.as_ref().and_then(|it| it.first()) {
        signs.value("aside", sense(word));
    }
    signs.flag("name-percent", name.contains('%'));
}
