//! `fit meaning`: what the figures meant, as far as the cells tell.
//!
//! An edition may have the very same layout and still be another thing: its amounts are in yen, its
//! costs have become negative, or its total is no longer the sum of its rows. One function finds
//! such facts in the first file and in the edition, and the line holds those of the first.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::edition::Edition;
use super::spelling::{spell_text, spell_texts};
use super::wanted::Need;
use crate::base::error::Result;
use crate::edits::{Difference, describe_cell, describe_lines, describe_name};
use crate::pairing::{Named, lasting_key};
use crate::reading::{Evidence, RowRole};
use crate::syntax::Arguments;
use crate::table::{Cell, Dimension, Style};
use crate::values::period::is_dated;
use crate::values::{measures, read_common_number};

/// A column is known by so many of its rows, which are spread evenly over it.
const SAMPLE: usize = 500;

/// The most words of a note that counts as a part of the title.
const SHORT_NOTE: usize = 8;

/// The most totals whose sums are compared.
const MOST_TOTALS: usize = 100;

/// A column of totals may be off in one of so many rows.
const ROWS_PER_SLIP: usize = 10;

/// A total that is off by less than this share of it has not come to mean something else.
const SLIGHT: f64 = 0.001;

/// For each topic and subject, the values that it had in the first file.
#[derive(Clone, Default)]
pub(crate) struct Meaning(BTreeMap<(String, String), Vec<String>>);

/// Each topic, value and subject, as in: the `sign` is `negative` in column `B`. A subject is `title`,
/// the letters of a column in the first file, or the label of a total.
///
/// With each is the place where it shows, or `None` if it does no harm that the value is another.
type Meanings = BTreeMap<(&'static str, String, String), Option<String>>;

/// The line for the session's own file, as in `fit meaning --currency $ title --sign positive B C`.
pub(crate) fn meaning_line(edition: &Edition) -> String {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (topic, value, subject) in facts(edition).into_keys() {
        groups.entry((topic, value)).or_default().push(subject);
    }
    let mut line = String::from("fit meaning");
    for ((topic, value), subjects) in groups {
        let (value, subjects) = (spell_text(&value), spell_texts(&subjects));
        line += &format!(" --{topic} {value}{subjects}");
    }
    line
}

impl Meaning {
    pub(super) fn read(args: &mut Arguments) -> Result<Meaning> {
        let (mut meaning, mut topic, mut value) = (Meaning::default(), "", String::new());
        while let Some(word) = args.optional_literal()? {
            if let Some(next) = word.raw.strip_prefix("--") {
                (topic, value) = (next, args.text()?);
            } else {
                let key = (topic.into(), word.value().into());
                meaning.0.entry(key).or_default().push(value.clone());
            }
        }
        Ok(meaning)
    }

    /// Objects where the first file had a value for a topic, and the edition has another.
    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        for ((topic, value, subject), place) in facts(&*attempt.edition()?) {
            let key = format!("{topic} of {subject}: {value}");
            let was = self.0.get(&(topic.into(), subject));
            if let Some((was, place)) = was.filter(|it| !it.contains(&value)).zip(place) {
                let was = was.join(" or ");
                let reason = format!("the {topic} was {was} and is now {value}, as in {place}");
                attempt.object(Difference::Other(&key), reason);
            }
        }
        Ok(())
    }
}

fn facts(edition: &Edition) -> Meanings {
    let (table, block) = (&edition.file.table, edition.file.block());
    let (rows, mut facts) = (block.rows_that_are(RowRole::Data), Meanings::new());
    let sample = Vec::from_iter(rows.iter().copied().step_by(rows.len() / SAMPLE + 1));
    // These texts are about the whole table: the title, the caption on a page, a short note with no
    // figure, such as `All values in USD`, a word that every row has, and the names that `fit header`
    // lets change.
    let mut texts = edition.file.texts(RowRole::Note);
    texts.retain(|it| !it.contains(char::is_numeric) && it.split(' ').count() <= SHORT_NOTE);
    texts.extend(edition.file.texts(RowRole::Title));
    texts.extend(
        table
            .source()
            .and_then(|it| Some(it.page_text.lines().next()?.into())),
    );
    for (index, Named { name, .. }) in edition.new.iter().enumerate() {
        if !edition.has_figures(index) {
            let mut labels = sample.iter().map(|&row| table.text(row, index as u32 + 1));
            let first = labels
                .next()
                .filter(|it| sample.len() > 1 && it.chars().all(char::is_alphabetic));
            texts.extend(first.filter(|first| labels.all(|it| it == *first)));
        } else if is_needed(edition, index) {
            add_column(&mut facts, edition, index, &sample);
            let may_change = edition.need(index) == Some(Need::Values) || is_dated(name);
            texts.extend(may_change.then(|| name.clone()));
        }
    }
    for text in &texts {
        for (topic, name) in measures(text) {
            facts.insert((topic, name, "title".into()), Some(describe_name(text)));
        }
    }
    // A currency or a unit may go unsaid, but a title with no scale, rate or base year
    // means plain figures.
    for topic in ["scale", "rate", "base-year"] {
        if facts.keys().all(|it| it.0 != topic) {
            let place = (!block.title.is_empty()).then(|| "the title".into());
            facts.insert((topic, "none".into(), "title".into()), place);
        }
    }
    // The table may go on in another with the same header, which would be deleted with the rest.
    if edition.file.reading.tables.len() > 1 {
        let is_repeated = edition.wanted.tables_in(&edition.file).len() > 1;
        let value = if is_repeated { "repeated" } else { "unique" };
        let place = is_repeated.then(|| "another table".into());
        facts.insert(("header", value.into(), "title".into()), place);
    }
    add_sums(&mut facts, edition, rows.len());
    facts
}

fn is_needed(edition: &Edition, index: usize) -> bool {
    matches!(edition.need(index), Some(Need::Kept | Need::Values))
}

/// The currency, the unit, the decimal mark, the sign and any `%` that some `rows` of a column show.
fn add_column(facts: &mut Meanings, edition: &Edition, index: usize, rows: &[u32]) {
    let (table, point) = (&edition.file.table, edition.file.block().point);
    let old = edition.pairing.old_for[index].unwrap_or(index);
    let (col, name) = (index as u32 + 1, describe_name(&edition.new[index].name));
    let mut add = |topic, value: &str, cell: Option<Cell>| {
        let key = (topic, value.into(), Dimension::Col.label(old as u32 + 1));
        let describe = |cell| format!("{} under {name}", describe_cell(table, cell));
        let place = facts.entry(key).or_default();
        *place = place.take().or_else(|| cell.map(describe));
    };
    let other_point = if point == ',' { '.' } else { ',' };
    let (mut figures, mut last_format, mut open_figure) = (Vec::new(), None, None);
    let mut exceeds_one = false;
    for cell in rows.iter().map(|&row| Cell { row, col }) {
        let (value, format) = (table.text(cell.row, col), table.number_format(cell));
        let Some(number) = read_common_number(&value, point) else {
            continue;
        };
        if number.contains(|c| matches!(c, '1'..='9')) {
            let is_percent =
                value.contains('%') || format.as_ref().is_some_and(|it| it.contains('%'));
            exceeds_one |= number.parse().is_ok_and(|it: f64| it.abs() > 1.0);
            figures.push((number.starts_with('-'), is_percent, cell));
        }
        let mut stated = measures(&value);
        if let Some(code) = format.as_ref().filter(|_| format != last_format) {
            // The `$` of `[$€-407]` only says that a currency follows.
            stated.extend(measures(&code.replace("[$", "[")));
        }
        last_format = format;
        for (topic, name) in stated.into_iter().filter(|it| it.0 != "scale") {
            add(topic, &name, Some(cell));
        }
        // Only a text such as `1.250` can be misread if the decimal mark is another.
        let style = usize::from(table.content(cell).style.0);
        let is_text = !matches!(table.pool().styles().list()[style], Style::Number(_));
        if is_text && read_common_number(&value, other_point).is_some_and(|it| it != number) {
            open_figure.get_or_insert(cell);
        }
    }
    add("decimal-mark", &point.to_string(), open_figure);
    // An unpivoted column that has another name is another series, which may have another sign.
    let [(is_negative, is_percent, cell), _, ..] = figures[..] else {
        return;
    };
    if lasting_key(&edition.old[old].name) != lasting_key(&edition.new[index].name) {
        return;
    }
    if figures.iter().all(|it| it.0 == is_negative) {
        let sign = if is_negative { "negative" } else { "positive" };
        add("sign", sign, Some(cell));
    }
    // A plain 0.45 may be the same as 45%, and 45 is not.
    if figures.iter().all(|it| it.1 == is_percent) && (is_percent || exceeds_one) {
        add(
            "form",
            if is_percent { "percent" } else { "plain" },
            Some(cell),
        );
    }
}

/// Whether each total is the sum of its parts.
fn add_sums(facts: &mut Meanings, edition: &Edition, data_rows: usize) {
    let (table, block) = (&edition.file.table, edition.file.block());
    let totals = &block.totals[..block.totals.len().min(MOST_TOTALS)];
    // A column of rates or of margins of error is not meant to add up. There a total is far below
    // the sum of its rows, or several totals are off.
    let (mut seen, mut rates) = (BTreeSet::new(), BTreeSet::new());
    let of_rows = totals.iter().filter(|it| it.dimension == Dimension::Row);
    for misfit in of_rows.flat_map(|it| &it.misfits) {
        let is_far_below = misfit.figure.abs() * 1.5 < (misfit.figure - misfit.difference).abs();
        if !seen.insert(misfit.cell.col) || is_far_below {
            rates.insert(misfit.cell.col);
        }
    }
    for total in totals.iter().filter(|it| it.evidence != Evidence::Unsure) {
        let counts = |col: u32| match total.dimension {
            Dimension::Row if total.evidence == Evidence::AddsUp && rates.contains(&col) => false,
            Dimension::Row => is_needed(edition, col as usize - 1),
            Dimension::Col => total.misfits.len() * ROWS_PER_SLIP > data_rows,
        };
        let mut misfits = total.misfits.iter().filter(|it| counts(it.cell.col));
        let misfit = misfits.find(|it| it.difference.abs() > it.figure.abs() * SLIGHT);
        let subject = lasting_key(&total.label);
        if misfit.is_none() && total.evidence != Evidence::Named {
            facts.insert(("sum", "right".into(), subject), None);
            continue;
        }
        let line = describe_lines(table, total.dimension, &[total.line]);
        let mut place = format!("this total: {line}");
        if let Some(misfit) = misfit {
            let cell = describe_cell(table, misfit.cell);
            place += &format!(", and {cell} is off by {}", misfit.difference);
        }
        facts.insert(("sum", "wrong".into(), subject), Some(place));
    }
}
