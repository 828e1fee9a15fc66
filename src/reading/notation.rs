//! How the numbers of a table are written: its decimal mark, what brackets mean, and which columns
//! are numbers beyond doubt.

use std::collections::BTreeSet;

use super::block::{ColumnRole, Proviso, Verdict};
use super::draft::BlockDraft;
use super::sheet::Origin;
use super::wording::is_zero_led;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::syntax::{OpenPoint, Sample, ValueSurvey, point_in_doubt};
use crate::table::{Rect, Span};
use crate::values::{Beside, Kind, Number, Separators, is_written_number, trim};

/// So many rows from the top show whether a decimal mark is in doubt, and what brackets mean.
const SAMPLE: u32 = 2000;
/// More digits than a spreadsheet keeps make an id.
const MOST_DIGITS: usize = 15;
/// A column with more kinds of mark than this is left as text.
const MOST_MARKS: usize = 4;

/// What the values of one column are like.
#[derive(Default)]
struct Numerals {
    survey: ValueSurvey,
    has_words: bool,
    /// Those that stand for no value, such as `..`.
    marks: BTreeSet<String>,
}

impl BlockDraft<'_> {
    pub(super) fn read_notation(&mut self) -> Result<()> {
        let Some(rows) = self.block.body() else {
            return Ok(());
        };
        let (all, told) = (self.numerals(rows)?, self.reader.corrections.point);
        let top = Span::between(rows.first, rows.last.min(rows.first + SAMPLE));
        let open_point = |is_such: &dyn Fn(usize) -> bool| {
            let indexes = (0..all.len()).filter(|&it| told.is_none() && is_such(it));
            let cols = indexes.map(|it| Span::one(self.block.columns[it].number));
            let area = Vec::from_iter(cols.map(|cols| Rect { rows: top, cols }));
            point_in_doubt(self.sheet.table(), &area)
        };
        let has_figures = |index: usize| self.block.columns[index].role == ColumnRole::Figures;
        let figures = Vec::from_iter(
            (0..all.len())
                .filter(|&it| has_figures(it))
                .map(|it| &all[it]),
        );
        let open = open_point(&has_figures)
            .or_else(|| point_beside_hundreds(&figures).filter(|_| told.is_none()));
        let are_open_ones_sure = open_point(&|it| all[it].is_open()).is_none();

        // A column that reads both ways goes with the others, if they agree.
        let points = BTreeSet::from_iter(all.iter().filter_map(Numerals::needed_point));
        let usual = points.first().copied().filter(|_| points.len() == 1);
        for (column, numerals) in self.block.columns.iter_mut().zip(&all) {
            column.numbers = numerals.verdict(told, usual, are_open_ones_sure);
        }
        let needing = |point| -> u64 {
            let numbers = figures.iter().flat_map(|it| it.survey.numbers());
            let needing = numbers.filter(|it| it.1 == Separators::Need(point));
            needing.map(|it| it.0.count).sum()
        };
        let has_comma = open.is_some() || needing(',') > needing('.');
        self.block.point = told.unwrap_or(if has_comma { ',' } else { '.' });
        self.block.footnotes = self.footnotes(top);
        let mut of_brackets = figures.iter().filter_map(|it| it.doubt_about_brackets());
        let of_brackets = of_brackets
            .next()
            .filter(|_| self.block.footnotes.is_empty());
        let doubts = [open.map(|it| it.doubt("tidy --long")), of_brackets];
        self.block.long_doubts.extend(doubts.into_iter().flatten());
        Ok(())
    }

    /// One for each column. Labels that have words are not looked at more closely.
    fn numerals(&self, rows: Span) -> Result<Vec<Numerals>> {
        let mut by_col = Vec::new();
        by_col.resize_with(self.sheet.area.cols.last as usize + 1, Numerals::default);
        // A merged value counts in each of its columns, since `tidy` fills the merge.
        let merging = self.sheet.within(rows).filter(|row| row.has(Origin::Left));
        let cols = self.sheet.area.cols;
        let merged = merging.flat_map(|row| cols.iter().filter_map(move |col| row.at(col)));
        let values = self.sheet.within(rows).flat_map(|row| row.values());
        for entry in values.chain(merged) {
            let numerals = &mut by_col[entry.col() as usize];
            numerals.has_words |= entry.kind == Kind::Word;
            if entry.kind == Kind::Mark && numerals.marks.len() <= MOST_MARKS {
                numerals.marks.insert(trim(&self.sheet.text(entry)).into());
            }
        }
        let mut all = Vec::new();
        for column in &self.block.columns {
            self.reader.progress.check()?;
            let mut numerals = std::mem::take(&mut by_col[column.number as usize]);
            if !numerals.has_words || column.role == ColumnRole::Figures {
                let cols = Span::one(column.number);
                numerals.survey = ValueSurvey::of(self.sheet.table(), &[Rect { rows, cols }]);
            }
            all.push(numerals);
        }
        Ok(all)
    }

    /// The figures in brackets, if each is a digit with which a note below the table starts.
    fn footnotes(&self, rows: Span) -> Vec<String> {
        let sheet = &self.sheet;
        let below = Span::between(
            self.block.area.rows.last + 1,
            self.block.area.rows.last + SAMPLE,
        );
        let notes = Vec::from_iter(sheet.within(below).map(|row| sheet.joined(row)));
        let is_explained = |text: &String| {
            let digit = text.trim_matches(['(', ')']);
            let starts_so = |note: &String| note.trim_start_matches(['(', '\\']).starts_with(digit);
            digit.len() == 1 && notes.iter().any(starts_so)
        };
        let entries = sheet.within(rows).flat_map(|row| row.own().skip(1));
        let figures = entries.filter(|it| it.kind == Kind::Figure && !notes.is_empty());
        let texts = figures.map(|it| trim(&sheet.text(it)).into_owned());
        let texts = BTreeSet::from_iter(texts.filter(|it| it.starts_with('(')));
        let are_explained = texts.iter().all(is_explained);
        texts.into_iter().filter(|_| are_explained).collect()
    }
}

impl Numerals {
    fn any(&self, test: impl Fn(&str) -> bool) -> bool {
        self.survey.samples.iter().any(|it| test(&it.text))
    }

    /// The decimal mark, if only one reads the whole column.
    fn needed_point(&self) -> Option<char> {
        self.survey.needed_point().filter(|_| !self.has_words)
    }

    /// Whether some number, such as `1,234`, reads both ways, and no other tells which is meant.
    fn is_open(&self) -> bool {
        let mut numbers = self.survey.numbers();
        numbers.any(|it| matches!(it.1, Separators::Open(_)))
            && self.survey.needed_point().is_none()
    }

    /// In accounts, brackets mean a negative number. Where the same column has a minus for that, they
    /// mean something else, such as a standard error.
    fn doubt_about_brackets(&self) -> Option<Doubt> {
        let starting = |signs: &[char]| {
            let mut numbers = self.survey.numbers().map(|it| it.0);
            numbers.find(|it| it.text.starts_with(signs))
        };
        let bracketed: &Sample = starting(&['-', '−', '–']).and(starting(&['(']))?;
        let cause = format!(
            "{} may be no negative number, since its column has others with a minus",
            bracketed.named()
        );
        let remedy = r#"if such figures are positive, type `SUB "^\((.*)\)$" $1` first"#;
        let doubt = Doubt::new(DoubtKind::Brackets, cause, remedy);
        Some(doubt.guessing("figures in brackets are taken for negative"))
    }

    /// Whether the numbers may as well be phone numbers, ids or the numbers of a list.
    fn may_be_codes(&self) -> bool {
        let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
        let length = self.survey.samples.first().map_or(0, |it| digits(&it.text));
        let is_other = |text: &str| digits(text) != length || text.contains(['.', ',', '-', '$']);
        let is_typed = self.survey.first_typed.is_some();
        self.any(is_code)
            || (length >= 8 && !is_typed && !self.any(is_other))
            || (self.any(|it| it.starts_with('+'))
                && !self.any(|it| it.contains(['.', ',', '-', '%'])))
            || (length > 0 && !is_typed && !self.any(|it| !it.starts_with(['(', '（'])))
    }

    /// `told` is the decimal mark that the user gave, and `usual` that of the other columns.
    fn verdict(
        &self,
        told: Option<char>,
        usual: Option<char>,
        are_open_ones_sure: bool,
    ) -> Verdict {
        let survey = &self.survey;
        if self.any(is_zero_led) && !self.has_words {
            return Verdict::Padded;
        }
        let has = |separators| survey.first_with(separators).is_some();
        let needs = |point| has(Separators::Need(point)) || told == Some(point);
        let mut units = Vec::from_iter(survey.numbers().map(|it| it.2));
        units.dedup();
        let sign = units.iter().find(|&&it| *it != Beside::Nothing);
        let is_percent = sign == Some(&&Beside::Percent);
        let is_mixed = (needs('.') && needs(','))
            || (units.iter()).any(|it| Some(it) != sign && (is_percent || **it != Beside::Nothing));
        let has_numbers = !units.is_empty() || survey.first_typed.is_some();
        let has_work = self.any(|text| Number::parse(text).is_none())
            || (has(Separators::Open('.')) && usual == Some(','))
            || (has_numbers && !self.marks.is_empty());
        let is_text = self.has_words || self.marks.len() > MOST_MARKS || self.may_be_codes();
        if is_text || is_mixed || !has_work {
            return Verdict::Leave;
        }
        // Beside `950`, or after `$`, the comma of `1,234` would make an odd fraction.
        let has_hundreds = self.any(|it| it.len() == 3 && it.parse::<u16>().is_ok());
        let point = match told.or(survey.needed_point()) {
            Some(point) => Some(point),
            None if !self.is_open() => usual.or(Some('.')),
            None if has(Separators::Open('.')) => None,
            None if survey.has_point_currency() => Some('.'),
            None if usual == Some(',') => usual.filter(|_| !has_hundreds),
            None => usual
                .or(has_hundreds.then_some('.'))
                .filter(|_| are_open_ones_sure),
        };
        // Outside accounts, `(12)` is a share, an error or an estimate.
        let has_brackets =
            self.any(|it| it.starts_with(['(', '（'])) && (sign.is_none() || is_percent);
        match point {
            Some(point) if self.marks.is_empty() && !has_brackets => Verdict::Sure(point),
            _ => Verdict::Likely(Proviso {
                point: point.or(usual).unwrap_or('.'),
                marks: self.marks.clone(),
                has_brackets,
            }),
        }
    }
}

/// Beside `350`, the point of `1.200` may part thousands, unless another figure has a decimal point.
fn point_beside_hundreds(figures: &[&Numerals]) -> Option<OpenPoint> {
    let has_decimals = |it: &&Numerals| it.survey.first_with(Separators::Need('.')).is_some();
    let is_hundreds = |it: &&Sample| {
        it.text.bytes().filter(u8::is_ascii_digit).count() == 3 && !it.text.contains(['.', ','])
    };
    if figures.iter().any(has_decimals) {
        return None;
    }
    figures.iter().find_map(|Numerals { survey, .. }| {
        let open = survey.first_with(Separators::Open('.'))?.named();
        let whole = survey.numbers().map(|it| it.0).find(is_hundreds)?.named();
        let cause =
            format!("{open} may have a point between its thousands, since {whole} has none");
        Some(OpenPoint { cause })
    })
}

/// Whether a text with digits is no plain amount, or more likely an id: `<5`, `12E5`, `20 12 345`.
fn is_code(text: &str) -> bool {
    let digits = text.trim_start_matches(|c: char| !c.is_numeric() && !".,．，".contains(c));
    let is_pair = |group: &str| group.len() == 2 && group.bytes().all(|byte| byte.is_ascii_digit());
    let whole = digits.split(['.', ',']).next().unwrap_or_default();
    !is_written_number(text)
        || is_zero_led(digits)
        || text.contains(char::is_alphabetic)
        || whole.chars().filter(|c| c.is_numeric()).count() > MOST_DIGITS
        || digits.split(' ').skip(1).any(is_pair)
        || digits.parse::<std::net::Ipv4Addr>().is_ok()
}
