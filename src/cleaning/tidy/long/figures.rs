//! The steps on the figures: a row for each, and each as a plain number with its mark beside it.

use std::collections::BTreeSet;

use regex::Regex;

use super::header;
use crate::base::error::{Error, Result};
use crate::base::phrase::listed;
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{LONGEST_TYPED, below_header, named};
use crate::cleaning::tidy::purpose::Purpose::Numbers;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Sub, ToNumber, Trim, Unpivot};
use crate::reading::ColumnRole;
use crate::syntax::{Line, Lines, Range, TypedNumbers, hidden_signs};
use crate::table::Dimension::Col;
use crate::table::{Cell, Span, Table};
use crate::values::{Kind, Notation, read_figure, trim, with_raised_last};

/// A raised footnote before a figure, or a space after it, would be read as more of its digits.
pub(super) fn free_of_footnotes(trial: &Trial) -> Option<Trim> {
    let (table, body, figures) = (&trial.table, trial.body()?, trial.cols(ColumnRole::Figures));
    let texts = table.pool().texts();
    let is_in_the_way = |cell: &Cell| {
        let text = texts.of(table.content(*cell).value);
        let is_figure = body.contains(cell.row) && figures.contains(&cell.col);
        is_figure && with_raised_last(text, &table.raised(*cell)) != text.trim()
    };
    table.cells_with_raised().into_iter().find(is_in_the_way)?;
    below_header(trial, &figures, false).map(Trim::keeping_raised)
}

/// `name`, or `name (2)` if a column of `labels` has that name.
fn free(name: &str, labels: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    let mut names = [name.into()].into_iter().chain(numbered);
    names.find(|it| !labels.contains(it)).unwrap_or_default()
}

/// `labels` are the names that the columns of labels are to have.
pub(super) fn unpivot(trial: &Trial, labels: &[String]) -> Result<Option<Unpivot>> {
    let (table, figures) = (&trial.table, trial.cols(ColumnRole::Figures));
    let cols = match Span::runs(&figures)[..] {
        // An open end takes in a further period next month.
        [cols] if cols.last == table.used().cols => Some(Lines::onwards(Line::At(cols.first))),
        ref spans => Lines::of_spans(Col, spans),
    };
    let Some(cols) = cols else { return Ok(None) };
    let mut names = vec!["column".to_owned()];
    names.extend((2..=header(trial).last).map(|row| format!("column {row}")));
    names.push("value".into());
    let names = names
        .iter()
        .map(|it| table.pool().intern(&free(it, labels)));
    Ok(Some(Unpivot {
        cols,
        names: names.collect::<Result<_, _>>()?,
        keep_empty: false,
        is_merged_once: table.group_count() > 0,
    }))
}

/// The figures are in the last column. They get a column of marks only if they need one.
pub(super) fn make_numbers(trial: &mut Trial, labels: &[String]) -> Result<()> {
    let (block, point, col) = (trial.block, trial.block.point, trial.table.used().cols);
    let range = named(&trial.table, &[col]).map(Range::of_columns);
    let Some(range) = range.filter(|_| !trial.left_out.contains(&Numbers)) else {
        return Ok(());
    };
    let number = ToNumber::of(range.clone(), trial.decimal_option(point));
    // Most tables have nothing but numbers, and trying first spares them the search for the rest.
    if block.footnotes.is_empty()
        && let Some(tried) = trial.attempt(number.clone())?
        && !(hidden_signs(&tried.table).last()).is_some_and(|it| it.differ())
    {
        trial.keep(Numbers, tried);
        return Ok(());
    }

    // `22,0` among `22.1` is a slip, since a group of thousands has three digits.
    let other = if point == '.' { ',' } else { '.' };
    let slip = format!(r"^([-\d\s]+)[{other}](\d\d?\s*)$");
    let mended = format!("${{1}}{point}${{2}}");
    // A mark is read only after its number, so `CHF 12` becomes `12 CHF`.
    let currency = r"^([A-Z][A-Za-z$.]{1,2}) ([-(]?\d[\d.,' ]*\)?)$";
    for (pattern, replacement) in [(&*slip, &*mended), (currency, "$2 $1")] {
        let regex = Regex::new(pattern).map_err(Error::new)?;
        let is_such = |text: &str| regex.is_match(text) && Kind::of(text) == Some(Kind::Figure);
        if !written(&trial.table, col, is_such).is_empty() {
            trial.make(Numbers, [Sub::of(pattern, replacement, range)?])?;
            return make_numbers(trial, labels);
        }
    }

    let notation = Notation::new(point, Vec::new());
    let is_unread = |text: &str| read_figure(&trim(text), &notation).is_none();
    let unread = written(&trial.table, col, is_unread);
    if !unread.is_empty() {
        let examples = listed(&Vec::from_iter(unread.iter().map(|it| brief(it))), 3);
        trial.made.remarks.push(format!(
            "no number could be made of {examples}, so each such value stands whole in the column of marks"
        ));
    }
    let typed = unread.iter().map(|it| " --as-mark ".len() + it.len());
    let takes_any = typed.sum::<usize>() > LONGEST_TYPED / 2;
    let mut whole = block.footnotes.clone();
    whole.extend(unread.into_iter().filter(|_| !takes_any));
    let number = number.with_marks(&free("mark", labels), whole, takes_any);
    trial.make(Numbers, [number])
}

/// The texts below row 1 of a column that pass `test`, trimmed. A workbook's own numbers are no text.
fn written(table: &Table, col: u32, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let (texts, typed) = (table.pool().texts(), TypedNumbers::of(table));
    let mut found = BTreeSet::new();
    let rows = Span::new(2, table.used().rows);
    for content in rows.into_iter().flat_map(|rows| table.column(col, rows)) {
        let text = texts.of(content.value);
        if !text.is_empty() && typed.number(content, text).is_none() && test(text) {
            found.insert(trim(text).into_owned());
        }
    }
    found
}
