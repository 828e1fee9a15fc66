//! `fit meaning`: what the figures meant, as far as the cells tell.
//!
//! An edition may have the very same layout and still be another thing: its amounts are in yen, its
//! costs have become negative, or its total is no longer the sum of its rows. One function finds
//! such facts in the first file and in the edition, and the line holds those of the first.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::edition::Edition;
use super::run::{Run, text};
use super::wanted::{Need, spell_text};
use crate::base::error::Result;
use crate::edits::{Difference, describe_cell, describe_lines};
use crate::pairing::lasting_key;
use crate::reading::{Evidence, RowRole, Total};
use crate::syntax::Arguments;
use crate::table::{Dimension, Style};
use crate::values::{measures, read_common_number};

/// A column is known by so many of its rows, which are spread evenly over it.
const SAMPLE: usize = 500;

/// The most totals whose sums are compared.
const MOST_TOTALS: usize = 100;

/// A column of totals may be off in one of so many rows.
const ROWS_PER_SLIP: usize = 10;

/// A total that is off by less than this share of it has not come to mean something else.
const SLIGHT: f64 = 0.001;

/// For each topic and subject, the values that it had.
#[derive(Clone, Default)]
pub(crate) struct Meaning(BTreeMap<(String, String), BTreeSet<String>>);

/// As in: the `sign` of column `B` is `negative`.
struct Fact {
    topic: &'static str,
    /// `title`, the letters of a column in the first file, or the label of a total.
    subject: String,
    value: String,
    /// The subject in words; `None` if another value than the first file's would do no harm.
    place: Option<String>,
}

impl Meaning {
    pub(crate) fn of(edition: &Edition) -> Meaning {
        let mut meaning = Meaning::default();
        for fact in facts(edition) {
            meaning.add(fact.topic, fact.subject, &fact.value);
        }
        meaning
    }

    /// As in `--sign positive B C --currency $ title`.
    pub(super) fn read(args: &mut Arguments) -> Result<Meaning> {
        let (mut meaning, mut topic, mut value) = (Meaning::default(), "", String::new());
        while let Some(word) = args.optional_literal()? {
            match word.raw.strip_prefix("--") {
                Some(next) => (topic, value) = (next, args.literal("a value")?.value().into()),
                None => meaning.add(topic, word.value().into(), &value),
            }
        }
        Ok(meaning)
    }

    fn add(&mut self, topic: &str, subject: String, value: &str) {
        let values = self.0.entry((topic.into(), subject)).or_default();
        values.insert(value.into());
    }

    /// Objects where the first file had a value for a topic, and the edition has another.
    pub(super) fn fit(&self, run: &mut Run) -> Result<()> {
        for Fact {
            topic,
            subject,
            value,
            place,
        } in facts(&*run.edition()?)
        {
            let key = format!("{topic} of {subject}: {value}");
            let was = self.0.get(&(topic.into(), subject));
            if let Some((was, place)) = was.filter(|it| !it.contains(&value)).zip(place) {
                let was = Vec::from_iter(was.iter().cloned()).join(" or ");
                let objection = format!("the {topic} was {was} and is now {value}, in {place}");
                run.object(Difference::Other(&key), objection);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups = BTreeMap::<_, String>::new();
        for ((topic, subject), values) in &self.0 {
            for value in values {
                *groups.entry((topic, value)).or_default() += &format!(" {}", spell_text(subject));
            }
        }
        f.write_str("meaning")?;
        for ((topic, value), subjects) in groups {
            write!(f, " --{topic} {}{subjects}", spell_text(value))?;
        }
        Ok(())
    }
}

fn facts(edition: &Edition) -> Vec<Fact> {
    let (table, block, mut facts) = (&edition.file.table, edition.file.block(), Vec::new());
    let mut add = |topic, subject: &str, value: &str, place| {
        let (subject, value) = (subject.into(), value.into());
        facts.push(Fact {
            topic,
            subject,
            value,
            place,
        });
    };
    let is_needed = |index| matches!(edition.need(index), Some(Need::Kept | Need::Values));
    let rows = block.rows_that_are(RowRole::Data);
    let data_rows = rows.len();
    let rows = Vec::from_iter(rows.into_iter().step_by(data_rows / SAMPLE + 1));
    // Names that become data count as a part of the title. Any other is compared whole.
    let mut title = Vec::from_iter(block.title.iter().map(|it| &it.1));
    for index in (0..edition.new.len()).filter(|&it| is_needed(it) && edition.has_figures(it)) {
        title.extend(
            (edition.need(index) == Some(Need::Values)).then_some(&edition.new[index].name),
        );
        let old = edition.pairing.old_for[index].unwrap_or(index);
        let letters = Dimension::Col.label(old as u32 + 1);
        for ((topic, value), row) in column_facts(edition, index, &rows) {
            let cell =
                row.map(|row| describe_cell(table, Dimension::Col.cell(index as u32 + 1, row)));
            let place = cell.map(|cell| format!("{cell} under {}", edition.describe(index)));
            add(topic, &letters, &value, place);
        }
    }
    // A currency or a unit may go unsaid, but figures with no scale are not in thousands.
    let stated = Vec::from_iter(title.iter().flat_map(|text| measures(text)));
    let place = || Some("the title or the header".to_owned());
    for (topic, name) in &stated {
        add(topic, "title", name, place());
    }
    if stated.iter().all(|it| it.0 != "scale") {
        add(
            "scale",
            "title",
            "none",
            place().filter(|_| !block.title.is_empty()),
        );
    }
    let totals = &block.totals[..block.totals.len().min(MOST_TOTALS)];
    let rates = rate_columns(totals);
    for total in totals {
        let misfit = total
            .misfits
            .iter()
            .filter(|it| it.difference.abs() > it.figure.abs() * SLIGHT)
            .find(|it| match total.dimension {
                Dimension::Row => {
                    let is_rate =
                        total.evidence == Evidence::AddsUp && rates.contains(&it.cell.col);
                    is_needed(it.cell.col as usize - 1) && !is_rate
                }
                Dimension::Col => total.misfits.len() * ROWS_PER_SLIP > data_rows,
            });
        let off = misfit.map(|it| {
            let cell = describe_cell(table, it.cell);
            format!(", and {cell} is off by {}", it.difference)
        });
        let line = describe_lines(table, total.dimension, &[total.line]);
        let place = Some(format!("a total: {line}{}", off.unwrap_or_default()));
        match (total.evidence, misfit) {
            (Evidence::Unsure, _) => {}
            (Evidence::AddsUp | Evidence::Told, None) => {
                add("sum", &lasting_key(&total.label), "right", None)
            }
            _ => add("sum", &lasting_key(&total.label), "wrong", place),
        }
    }
    facts
}

/// The columns that are not meant to add up, as those of rates or of margins of error. There a total
/// is far below the sum of its rows, or several totals are off.
fn rate_columns(totals: &[Total]) -> BTreeSet<u32> {
    let rows = totals.iter().filter(|it| it.dimension == Dimension::Row);
    let (mut seen, mut rates) = (BTreeSet::new(), BTreeSet::new());
    for misfit in rows.flat_map(|it| &it.misfits) {
        let is_far_below = misfit.figure.abs() * 1.5 < (misfit.figure - misfit.difference).abs();
        if !seen.insert(misfit.cell.col) || is_far_below {
            rates.insert(misfit.cell.col);
        }
    }
    rates
}

/// The topics and values that some `rows` of a column show, each with a row in which that matters.
fn column_facts(
    edition: &Edition,
    index: usize,
    rows: &[u32],
) -> BTreeMap<(&'static str, String), Option<u32>> {
    let (table, point) = (&edition.file.table, edition.file.block().point);
    let (mut found, mut signs, mut last_format) = (BTreeMap::new(), Vec::new(), None);
    let other = if point == ',' { '.' } else { ',' };
    let decimal_mark = ("decimal-mark", point.to_string());
    found.insert(decimal_mark.clone(), None);
    for cell in rows
        .iter()
        .map(|&row| Dimension::Col.cell(index as u32 + 1, row))
    {
        let (value, format) = (text(table, cell.row, cell.col), table.number_format(cell));
        let Some(number) = read_common_number(&value, point) else {
            continue;
        };
        let mut stated = measures(&value);
        if last_format != format {
            // The `$` of `[$€-407]` only says that a currency follows.
            stated.extend(
                format
                    .iter()
                    .flat_map(|it| measures(&it.replace("[$", "["))),
            );
            last_format = format;
        }
        for (topic, name) in stated.into_iter().filter(|it| it.0 != "scale") {
            found.entry((topic, name.into())).or_insert(Some(cell.row));
        }
        // Only a text such as `1.250` can be misread if the decimal mark is another.
        let style = usize::from(table.content(cell).style.0);
        let is_text = !matches!(table.pool().styles().list()[style], Style::Number(_));
        if is_text && read_common_number(&value, other).is_some_and(|it| it != number) {
            found.insert(decimal_mark.clone(), Some(cell.row));
        }
        if number.contains(|c| matches!(c, '1'..='9')) {
            signs.push((number.starts_with('-'), cell.row));
        }
    }
    let was = edition.pairing.old_for[index].map(|old| lasting_key(&edition.old[old].name));
    if let [(is_negative, row), _, ..] = signs[..]
        && signs.iter().all(|it| it.0 == is_negative)
        && was == Some(lasting_key(&edition.new[index].name))
    {
        let sign = if is_negative { "negative" } else { "positive" };
        found.insert(("sign", sign.into()), Some(row));
    }
    found
}
