//! The last steps: a row for each figure, and each figure as a plain number with its mark beside it.

use std::collections::BTreeSet;

use regex::Regex;

use crate::base::error::{Error, Result};
use crate::base::phrase::{count, listed};
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{columns, spans, text};
use crate::cleaning::tidy::purpose::Purpose;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Edit, Rename, Sub, ToNumber, Trim, Unpivot};
use crate::reading::Block;
use crate::syntax::{Line, Lines, Range, differing_signs};
use crate::table::{Cell, Dimension, Rect, Span, Style, Table, column_letters};
use crate::values::{Notation, read_figure, trim, with_raised_last};

/// The most values that the `NUMBER` step lists as marks.
const MOST_LISTED: usize = 5;

/// A raised footnote before a figure, or a space after it, would be read as more of its digits.
pub(super) fn free_of_footnotes(trial: &mut Trial, header: Span, figures: &[u32]) -> Result<()> {
    let (table, figures) = (&trial.table, trial.all_now(Dimension::Col, figures));
    let is_in_the_way = |cell: &Cell| {
        let texts = table.pool().texts();
        let text = texts.of(table.content(*cell).value);
        let is_figure = cell.row > header.last && figures.binary_search(&cell.col).is_ok();
        is_figure && with_raised_last(text, &table.raised(*cell)) != text.trim()
    };
    let cell = table.cells_with_raised().into_iter().find(is_in_the_way);
    match cell.zip(Range::from_row(header.last + 1, &spans(&figures))) {
        Some((cell, range)) => {
            let summary = format!("parted raised footnotes from their figures, as in {cell}");
            trial.make(Purpose::Trim, Trim::keeping_raised(range), summary)
        }
        None => Ok(()),
    }
}

/// `figures` are where those columns stand now, and `names` those that the others are to have.
pub(super) fn unpivot(
    trial: &mut Trial,
    block: &Block,
    header: Span,
    figures: &[u32],
    names: &[(u32, String)],
) -> Result<()> {
    let mut taken = Vec::from_iter(names.iter().map(|it| it.1.clone()));
    let mut free = |name: &str| {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let name = [name.into()]
            .into_iter()
            .chain(numbered)
            .find(|it| !taken.contains(it));
        taken.extend(name.clone());
        name.unwrap_or_default()
    };
    let keys = (2..=header.last).map(|row| format!("column {row}"));
    let new_names = ["column".into()]
        .into_iter()
        .chain(keys)
        .chain(["value".into()]);
    let new_names = Vec::from_iter(new_names.map(|name| free(&name)));
    // An open end takes in a further period next month.
    let cols = match spans(figures)[..] {
        [cols] if cols.last == trial.table.used().cols => {
            Some(Lines::onwards(Line::At(cols.first)))
        }
        ref spans => Lines::of_spans(Dimension::Col, spans),
    };
    let Some(cols) = cols.filter(|_| !trial.is_left_out(Purpose::Unpivot)) else {
        return Ok(());
    };
    let unpivot = Unpivot {
        cols,
        names: new_names
            .iter()
            .map(|it| trial.table.pool().intern(it))
            .collect::<Result<_, _>>()?,
        keep_empty: false,
        is_merged_once: trial.table.group_count() > 0,
    };
    let labels = trial.table.used().cols.saturating_sub(figures.len() as u32);
    let summary = format!(
        "made a row of each figure in {}",
        count(figures.len(), "column")
    );
    trial.make(Purpose::Unpivot, unpivot, summary)?;

    for (col, (_, name)) in (1..=labels).zip(names) {
        if text(&trial.table, Cell { row: 1, col }) != *name {
            let summary = format!("named column {} {}", column_letters(col), brief(name));
            let name = trial.table.pool().intern(name)?;
            trial.make(
                Purpose::Names,
                Rename {
                    column: Line::At(col),
                    name,
                },
                summary,
            )?;
        }
    }
    match trial.is_left_out(Purpose::Numbers) {
        true => Ok(()),
        false => make_numbers(trial, block, trial.table.used().cols, free("mark")),
    }
}

/// `mark` is the name for a column of marks, if one is needed.
fn make_numbers(trial: &mut Trial, block: &Block, col: u32, mark: String) -> Result<()> {
    let Some(range) = columns(&trial.table, &[col]).map(Range::of_columns) else {
        return Ok(());
    };
    let (point, summary) = (block.point, "made plain numbers of the figures");
    let number = ToNumber::of(range.clone(), trial.decimal(point));
    let area = Span::new(2, trial.table.used().rows).map(|rows| Rect {
        rows,
        cols: Span::one(col),
    });
    let has_marks =
        !block.footnotes.is_empty() || differing_signs(&trial.table, area.as_slice()).is_some();
    // Most tables have nothing but numbers, and trying first spares them the search for the rest.
    let is_plain = |trial: &mut Trial| {
        let edit = (!has_marks).then(|| Edit::new(number.clone()));
        let tried = edit.and_then(|edit| edit.try_on(&trial.table, trial.progress).ok());
        tried
            .map(|tried| trial.keep(Purpose::Numbers, tried, summary.into()))
            .is_some()
    };
    if is_plain(trial) {
        return Ok(());
    }
    trial.progress.check()?;
    // `22,0` among `22.1` is a slip, since a group of thousands has three digits.
    let slip = format!(
        r"^([-\d\s]+)[{}](\d\d?\s*)$",
        if point == '.' { ',' } else { '.' }
    );
    let is_slip = Regex::new(&slip).map_err(Error::new)?;
    if let Some(figure) = written(&trial.table, col, |text| is_slip.is_match(text)).first() {
        let sub = Sub::of(&slip, &format!("${{1}}{point}${{2}}"), range)?;
        let summary = format!(
            "gave figures such as {} the decimal mark of the others",
            brief(figure)
        );
        trial.make(Purpose::Numbers, sub, summary)?;
        if is_plain(trial) {
            return Ok(());
        }
    }
    let notation = Notation::new(point, Vec::new());
    let unread = written(&trial.table, col, |text| {
        read_figure(&trim(text), &notation).is_none()
    });
    let mut whole_marks = block.footnotes.clone();
    if !unread.is_empty() {
        let examples = listed(&Vec::from_iter(unread.iter().map(|text| brief(text))), 3);
        (trial.made.remarks).push(format!(
            "no number could be made of {examples}, so each such value stands whole in the column of marks"
        ));
    }
    let takes_any = unread.len() > MOST_LISTED;
    whole_marks.extend(unread.into_iter().filter(|_| !takes_any));
    let summary = format!("{summary}, with their marks in a column of their own");
    trial.make(
        Purpose::Numbers,
        number.with_marks(&mark, whole_marks, takes_any),
        summary,
    )
}

/// The texts below row 1 of a column that pass `test`, trimmed. A workbook's own numbers are no text.
fn written(table: &Table, col: u32, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let (texts, styles) = (table.pool().texts(), table.pool().styles());
    let area = Span::new(2, table.used().rows).map(|rows| Rect {
        rows,
        cols: Span::one(col),
    });
    let mut found = BTreeSet::new();
    for (_, content) in area.into_iter().flat_map(|area| table.contents(area)) {
        let is_native = matches!(
            styles.list()[usize::from(content.style.0)],
            Style::Number(_)
        );
        let text = texts.of(content.value);
        if !is_native && test(text) {
            found.insert(trim(text).into_owned());
        }
    }
    found
}
