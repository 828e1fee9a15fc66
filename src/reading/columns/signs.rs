//! What can be seen of a column: its values, its names, and where it stands among the others.

use foldhash::HashSet;

use crate::reading::block::{ColumnRole, RowRole};
use crate::reading::form::Form;
use crate::reading::model::Signs;
use crate::reading::rows::Frame;
use crate::reading::sheet::{Entry, Row};
use crate::reading::wording::{last_word, names_a_code};
use crate::table::TextId;
use crate::values::period::is_dated;
use crate::values::{Kind, TotalLabel};

/// How many of its values tell what a column holds.
const SAMPLE: usize = 300;

/// What one column holds below the header.
#[derive(Default, Clone)]
pub(super) struct Tally {
    /// Whether it has anything, in the header too.
    pub(super) is_filled: bool,
    /// Whether it has a row's only value.
    has_headings: bool,
    /// How many rows of several values have one here.
    filled: usize,
    /// The first of those.
    sample: Vec<Entry>,
}

impl Tally {
    /// One for each column, by its number, and how many rows have several values.
    pub(super) fn all(frame: &Frame) -> (Vec<Tally>, usize) {
        let mut tallies = vec![Tally::default(); frame.sheet.right() as usize + 1];
        for entry in frame.header_rows().flat_map(Row::own) {
            tallies[entry.col() as usize].is_filled = true;
        }
        let (is_list, mut records) = (frame.body().all(Row::is_lone), 0);
        for row in frame.body() {
            let is_record =
                is_list || !(row.is_lone() || frame.role(row.number) == RowRole::Heading);
            records += usize::from(is_record);
            for entry in row.values() {
                let tally = &mut tallies[entry.col() as usize];
                tally.is_filled |= entry.is_own();
                tally.has_headings |= !is_record && entry.is_own();
                tally.filled += usize::from(is_record);
                if is_record && tally.sample.len() < SAMPLE {
                    tally.sample.push(entry);
                }
            }
        }
        (tallies, records)
    }

    /// Whether it matters which of two roles it has. Words give no figures either way.
    pub(super) fn tells_apart(&self, roles: [ColumnRole; 2]) -> bool {
        let numbers = self.count(Kind::Figure) + self.count(Kind::Period);
        self.filled > 0
            && (roles.contains(&ColumnRole::Note) || numbers * 2 > self.count(Kind::Word))
    }

    fn count(&self, kind: Kind) -> usize {
        self.sample.iter().filter(|it| it.kind == kind).count()
    }

    /// What most of its values are, with marks left aside.
    pub(super) fn class(&self) -> &'static str {
        match self.count(Kind::Figure) + self.count(Kind::Period) {
            0 if self.count(Kind::Word) == 0 => "column.empty",
            numbers if numbers >= self.count(Kind::Word) => NUMBERS,
            _ => WORDS,
        }
    }
}

pub(super) const NUMBERS: &str = "column.numbers";
const WORDS: &str = "column.words";

/// The columns of a table that are not blank.
pub(super) struct Survey<'a> {
    pub(super) frame: &'a Frame,
    pub(super) cols: &'a [u32],
    pub(super) tallies: &'a [Tally],
    pub(super) classes: &'a [&'static str],
    pub(super) names: &'a [Vec<String>],
    pub(super) records: usize,
}

impl Survey<'_> {
    pub(super) fn signs(&self, index: usize) -> Signs {
        let mut signs = Signs::default();
        signs.value("is", &self.classes[index]["column.".len()..]);
        self.place(index, &mut signs);
        self.contents(index, &mut signs);
        self.name(index, &mut signs);
        signs
    }

    fn place(&self, index: usize, signs: &mut Signs) {
        /// How far to either side other columns are looked at.
        const REACH: usize = 30;
        let left = &self.classes[index.saturating_sub(REACH)..index];
        let right = &self.classes[index + 1..self.classes.len().min(index + 1 + REACH)];
        signs.count("before", index, 4);
        signs.count("after", right.len(), 2);
        signs.flag(
            "gap",
            index > 0 && self.cols[index] > self.cols[index - 1] + 1,
        );
        let has = |side: &[&str], class| u8::from(side.contains(&class));
        let (words, numbers) = (
            [has(left, WORDS), has(right, WORDS)],
            [has(left, NUMBERS), has(right, NUMBERS)],
        );
        signs.value("words", format_args!("{}{}", words[0], words[1]));
        signs.value("numbers", format_args!("{}{}", numbers[0], numbers[1]));
        signs.value(
            "around",
            format_args!("{}{}{}{}", words[0], words[1], numbers[0], numbers[1]),
        );
    }

    fn contents(&self, index: usize, signs: &mut Signs) {
        let (sheet, tally) = (&self.frame.sheet, &self.tallies[self.cols[index] as usize]);
        signs.share("filled", tally.filled, self.records);
        signs.flag("rare", tally.filled * 6 <= self.records);
        signs.flag("headings", tally.has_headings);
        signs.count("values", tally.sample.len() / 2, 4);
        let texts = sheet.table().pool().texts();
        let value = |entry: &Entry| {
            let text = texts.get(entry.text).trim();
            (Form::of(entry.kind, text), text)
        };
        let values: Vec<(Form, &str)> = tally.sample.iter().map(value).collect();
        let mut share = |name: &str, test: &dyn Fn(Form, &str) -> bool| {
            let count = values.iter().filter(|it| test(it.0, it.1)).count();
            signs.share(name, count, values.len());
        };
        share("Word", &|form, _| form == Form::Word);
        share("Code", &|form, _| form == Form::Code);
        share("Date", &|form, _| form == Form::Date);
        share("Year", &|form, _| form == Form::Year);
        share("Whole", &|form, _| form == Form::Whole);
        share("Amount", &|form, _| form == Form::Amount);
        share("Mark", &|form, _| form == Form::Mark);
        share("letters", &|form, text| {
            form == Form::Word && text.chars().count() <= 2
        });
        share("prose", &|form, text| form.is_text() && text.len() > 30);
        share("nearly", &|form, text| {
            form == Form::Code && text.chars().filter(|c| c.is_alphabetic()).count() <= 2
        });
        share("flagged", &|form, text| {
            form == Form::Amount && text.contains(char::is_alphabetic)
        });
        share("measures", &|form, text| {
            form == Form::Amount && text.contains(' ') && text.ends_with(char::is_alphabetic)
        });
        share("zero", &|_, text| text == "0");
        let is_padded = |text: &str| text.len() > 1 && text.starts_with('0');
        signs.flag(
            "padded",
            values
                .iter()
                .any(|it| it.0 == Form::Whole && is_padded(it.1)),
        );
        let different: HashSet<TextId> = tally.sample.iter().map(|it| it.text).collect();
        signs.share("different", different.len(), values.len());

        let whole = values
            .iter()
            .filter(|it| matches!(it.0, Form::Whole | Form::Year));
        let numbers: Vec<u64> = whole.filter_map(|it| it.1.parse().ok()).collect();
        if numbers.len() > 2 && numbers.len() * 2 > values.len() {
            let steps = |test: fn(u64, u64) -> bool| {
                let pairs = numbers.windows(2);
                pairs.filter(|pair| test(pair[0], pair[1])).count()
            };
            let pairs = numbers.len() - 1;
            signs.share("counts", steps(|a, b| a.abs_diff(b) == 1), pairs);
            signs.flag(
                "rises",
                steps(|a, b| a <= b) == pairs && numbers[0] < numbers[pairs],
            );
            if steps(|a, b| a.checked_ilog10() == b.checked_ilog10()) == pairs {
                signs.count(
                    "digits",
                    numbers[0].checked_ilog10().unwrap_or(0) as usize,
                    8,
                );
            }
        }
    }

    fn name(&self, index: usize, signs: &mut Signs) {
        let (names, col) = (&self.names[index], self.cols[index]);
        if self.frame.header.is_none() {
            return signs.flag("no-header", true);
        }
        let has_own = self.frame.header_rows().any(|row| row.has_own(col));
        signs.flag("unnamed", !has_own);
        let (Some(first), Some(last)) = (names.first(), names.last()) else {
            return;
        };
        signs.flag("code", names_a_code(last));
        signs.flag("dated", names.iter().any(|name| is_dated(name)));
        signs.flag("total", names.iter().any(|it| TotalLabel::of(it).is_some()));
        signs.flag(
            "name-is-number",
            Kind::of(last).is_some_and(Kind::is_numeric),
        );
        if let Some(word) = last_word(last) {
            signs.value("word", word);
        }
        // The columns of a cross-tab come in groups, whose names come again.
        let near = index.saturating_sub(12)..self.cols.len().min(index + 13);
        let near = near.filter(|&other| other != index);
        let grouped = |&other: &usize| names.len() > 1 && self.names[other].first() == Some(first);
        let twin = |&other: &usize| has_own && self.names[other].last() == Some(last);
        signs.flag("grouped", near.clone().any(|it| grouped(&it)));
        signs.flag("twin", near.clone().any(|it| twin(&it)));
        let mut related = near.filter(|it| grouped(it) || twin(it));
        signs.flag(
            "beside-numbers",
            related.any(|it| self.classes[it] == NUMBERS),
        );
    }
}
