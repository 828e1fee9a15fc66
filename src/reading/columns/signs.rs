//! What can be seen of a column: its values, its names, and where it stands among the others.

use crate::reading::block::RowRole;
use crate::reading::draft::BlockDraft;
use crate::reading::model::Signs;
use crate::reading::seen::{Form, Seen, describe, describe_run};
use crate::reading::sheet::{Entry, Row};
use crate::reading::wording::words;
use crate::values::Kind;

/// So many of its values tell what a column holds, or fewer in a table that is very wide.
const SAMPLE: usize = 300;
const MOST_SAMPLED: usize = 30_000;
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
}

/// The columns of a table that are not blank. They are known by their indexes here.
pub(super) struct ColumnTallies<'a> {
    draft: &'a BlockDraft<'a>,
    pub(super) tallies: Vec<Tally>,
    /// How many rows have several values.
    records: usize,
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
            let words = tally
                .sample
                .iter()
                .filter(|it| it.kind == Kind::Word)
                .count();
            tally.has_many_numbers = numbers * 2 > words;
            tally.holds = match numbers {
                0 if words == 0 => Holds::Nothing,
                _ if numbers >= words => Holds::Numbers,
                _ => Holds::Words,
            };
        }
        ColumnTallies {
            draft,
            tallies,
            records,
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
    }

    fn contents(&self, tally: &Tally, signs: &mut Signs) {
        let sheet = &self.draft.sheet;
        signs.share("filled", tally.filled, self.records);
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
        if let Some(word) = own.last().and_then(|name| words(name).next_back()) {
            signs.value("word", word.to_lowercase());
        }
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
