//! What a column holds below its header: the tally for `values`, and the summary for `describe`.
//!
//! The cells are read once, and all else is worked out once for each distinct text.

use std::borrow::Cow;
use std::cmp::Reverse;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};

use super::sum::RangeSum;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::syntax::{Letters, Lines};
use crate::table::{Cell, Rect, Span, Table, TextId, Texts, Value};
use crate::values::{Decimal, Number, is_iso_date, is_written_number, trim};

/// How many bars a histogram has at most.
const BARS: usize = 8;
const MOST_EXAMPLES: usize = 3;

/// A column's distinct values.
pub(crate) struct ValueCounts {
    /// Commonest first, and then from the top.
    pub(crate) counts: Vec<(TextId, u64)>,
    pub(crate) empties: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ColumnType {
    Number,
    Date,
    Text,
}

pub(crate) struct ColumnProfile {
    pub(crate) col: u32,
    pub(crate) header: Value,
    /// That of most of its cells; `None` if they hold nothing but white space.
    pub(crate) kind: Option<ColumnType>,
    pub(crate) values: u64,
    pub(crate) empties: u64,
    pub(crate) distinct: u64,
    /// The least and the greatest value of its kind.
    pub(crate) ends: Option<(TextId, TextId)>,
    /// Of its numbers, if most of its values are such.
    pub(crate) sum: Option<Decimal>,
    /// How the numbers or dates spread between the ends, or how often the commonest texts occur.
    pub(crate) histogram: Vec<u64>,
    pub(crate) oddities: Vec<Oddity>,
}

pub(crate) struct Oddity {
    pub(crate) what: Odd,
    pub(crate) cells: u64,
    /// Commonest first.
    pub(crate) examples: Vec<TextId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Odd {
    /// A value of this kind, which is not the column's.
    Stray(ColumnType),
    /// `TRIM` would change it.
    Padded,
    /// Text such as `1,200`, which `NUMBER` may convert.
    DressedNumber,
    /// A commoner value differs from it only in letter case.
    OtherCase,
}

impl ValueCounts {
    /// `rows` is how many are in use.
    pub(super) fn of(
        table: &Table,
        col: u32,
        rows: u32,
        progress: &Progress,
    ) -> Result<ValueCounts> {
        let (mut counts, mut places) = (Vec::new(), HashMap::default());
        let mut empties = u64::from(rows.saturating_sub(1));
        let body = Span::new(2, rows).map(|rows| Rect::column(col, rows));
        for (run, text) in body.into_iter().flat_map(|body| table.values(body)) {
            progress.check()?;
            let place = *places.entry(text).or_insert_with(|| {
                counts.push((text, 0));
                counts.len() - 1
            });
            counts[place].1 += run.area();
            empties -= run.area();
        }
        counts.sort_by_key(|&(_, count)| Reverse(count));
        Ok(ValueCounts { counts, empties })
    }
}

/// A distinct value that is more than white space.
struct DistinctValue<'a> {
    id: TextId,
    cells: u64,
    trimmed: Cow<'a, str>,
    kind: ColumnType,
    /// A number, or a date in seconds.
    magnitude: f64,
}

impl ColumnProfile {
    /// Of these columns, or else of all in use.
    pub(super) fn of_columns(
        table: &Table,
        cols: Option<&Lines>,
        progress: &Progress,
    ) -> Result<Vec<ColumnProfile>> {
        let used = table.used();
        let spans = match cols {
            Some(cols) => cols.resolve(table, Letters::Doubted)?,
            None => Vec::from_iter(Span::new(1, used.cols)),
        };
        let mut profiles = Vec::new();
        let mut seen = HashSet::default();
        for col in spans
            .into_iter()
            .flat_map(Span::iter)
            .filter(|&col| seen.insert(col))
        {
            progress.report(col.into(), used.cols.into())?;
            profiles.push(ColumnProfile::of(table, col, used.rows, progress)?);
        }
        Ok(profiles)
    }

    fn of(table: &Table, col: u32, rows: u32, progress: &Progress) -> Result<ColumnProfile> {
        let tally = ValueCounts::of(table, col, rows, progress)?;
        let texts = table.pool().texts();
        let mut entries = Vec::new();
        for &(id, cells) in &tally.counts {
            progress.check()?;
            let trimmed = trim(texts.get(id));
            if !trimmed.is_empty() {
                let (kind, magnitude) = classify(&trimmed);
                entries.push(DistinctValue {
                    id,
                    cells,
                    trimmed,
                    kind,
                    magnitude,
                });
            }
        }
        let cells_of = |kind| {
            entries
                .iter()
                .filter(|it| it.kind == kind)
                .map(|it| it.cells)
                .sum::<u64>()
        };
        // In a tie the last of these wins, so numbers go before dates, and dates before text.
        let kind = [ColumnType::Text, ColumnType::Date, ColumnType::Number]
            .into_iter()
            .max_by_key(|&kind| cells_of(kind));
        let kind = kind.filter(|_| !entries.is_empty());
        let own: Vec<&DistinctValue> = entries.iter().filter(|it| Some(it.kind) == kind).collect();
        let (ends, histogram) = match kind {
            Some(ColumnType::Text) | None => spread_of_texts(&own),
            Some(_) => spread_of_magnitudes(&own),
        };
        let is_figure =
            |it: &&DistinctValue| it.kind == ColumnType::Number || is_written_number(&it.trimmed);
        let is_of_figures = entries.iter().filter(is_figure).count() * 2 > entries.len();
        let body = Span::new(2, rows).map(|rows| Rect::column(col, rows));
        let sum = body
            .filter(|_| is_of_figures)
            .and_then(|body| RangeSum::of(table, &[body]).total);
        Ok(ColumnProfile {
            sum,
            col,
            header: table.styled(Cell::header(col)).map(|(text, _)| text),
            kind,
            values: tally.counts.iter().map(|&(_, cells)| cells).sum(),
            empties: tally.empties,
            distinct: tally.counts.len() as u64,
            ends,
            histogram,
            oddities: oddities(&tally, &entries, kind, &texts, progress)?,
        })
    }
}

/// By the rules that tests and `SORT` go by.
fn classify(text: &str) -> (ColumnType, f64) {
    if Number::parse(text).is_some() {
        let number: f64 = text.parse().unwrap_or_default();
        return (ColumnType::Number, number.clamp(f64::MIN, f64::MAX));
    }
    let seconds = || {
        let (date, time) = text.split_once('T').unwrap_or((text, "00:00:00"));
        let moment = date.parse::<NaiveDate>().ok()?.and_time(time.parse().ok()?);
        Some(moment.and_utc().timestamp() as f64)
    };
    match is_iso_date(text).then(seconds).flatten() {
        Some(seconds) => (ColumnType::Date, seconds),
        None => (ColumnType::Text, 0.0),
    }
}

type Spread = (Option<(TextId, TextId)>, Vec<u64>);

fn spread_of_texts(entries: &[&DistinctValue]) -> Spread {
    let order = |a: &&&DistinctValue, b: &&&DistinctValue| {
        lower_case(&a.trimmed).cmp(lower_case(&b.trimmed))
    };
    let ends = entries
        .iter()
        .min_by(order)
        .zip(entries.iter().max_by(order));
    let bars = entries.iter().take(BARS).map(|entry| entry.cells);
    (
        ends.map(|(least, greatest)| (least.id, greatest.id)),
        bars.collect(),
    )
}

fn lower_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

fn spread_of_magnitudes(entries: &[&DistinctValue]) -> Spread {
    // Long numbers may round to the same magnitude.
    let order = |a: &&&DistinctValue, b: &&&DistinctValue| {
        let exactly = || Number::parse(&a.trimmed).cmp(&Number::parse(&b.trimmed));
        a.magnitude.total_cmp(&b.magnitude).then_with(exactly)
    };
    let Some((least, greatest)) = entries
        .iter()
        .min_by(order)
        .zip(entries.iter().max_by(order))
    else {
        return (None, Vec::new());
    };
    // In halves, since the difference of two finite numbers may not be finite.
    let above_least = |entry: &DistinctValue| entry.magnitude / 2.0 - least.magnitude / 2.0;
    let range = above_least(greatest);
    let mut bars = vec![0; if range > 0.0 { BARS } else { 1 }];
    for entry in entries {
        let bar = (above_least(entry) / range * BARS as f64) as usize;
        bars[bar.min(BARS - 1)] += entry.cells;
    }
    (Some((least.id, greatest.id)), bars)
}

fn oddities(
    tally: &ValueCounts,
    entries: &[DistinctValue],
    kind: Option<ColumnType>,
    texts: &Texts,
    progress: &Progress,
) -> Result<Vec<Oddity>> {
    let mut found: Vec<Oddity> = Vec::new();
    let mut note = |what, id, cells| match found.iter_mut().find(|it| it.what == what) {
        Some(oddity) => {
            oddity.cells += cells;
            oddity
                .examples
                .extend((oddity.examples.len() < MOST_EXAMPLES).then_some(id));
        }
        None => found.push(Oddity {
            what,
            cells,
            examples: vec![id],
        }),
    };
    let mut spellings: HashMap<String, &str> = HashMap::default();
    for entry in entries {
        progress.check()?;
        if entry.kind == ColumnType::Text && is_written_number(&entry.trimmed) {
            note(Odd::DressedNumber, entry.id, entry.cells);
        } else if Some(entry.kind) != kind {
            note(Odd::Stray(entry.kind), entry.id, entry.cells);
        } else if entry.kind == ColumnType::Text
            && *spellings
                .entry(entry.trimmed.to_lowercase())
                .or_insert(&entry.trimmed)
                != entry.trimmed
        {
            note(Odd::OtherCase, entry.id, entry.cells);
        }
    }
    for &(id, cells) in &tally.counts {
        if trim(texts.get(id)) != texts.get(id) {
            note(Odd::Padded, id, cells);
        }
    }
    Ok(found)
}
