//! The rows and the columns of a table as the search for totals needs them.

use super::search::Line;
use crate::reading::block::{Column, ColumnRole, RowRole};
use crate::reading::known::Corrections;
use crate::reading::rows::Frame;
use crate::reading::sheet::{Entry, Origin, Row};
use crate::reading::wording::is_capitals;
use crate::table::{Cell, Dimension, Sum, TextMap};
use crate::values::{Kind, TotalLabel};

/// How many of the labels of a row may say that it is a total.
const MOST_LABELS: usize = 6;

/// The rows of data, from the top.
pub(super) fn of_rows(frame: &Frame, columns: &[Column], corrections: &Corrections) -> Vec<Line> {
    let (sheet, table) = (&frame.sheet, frame.sheet.table());
    let mut is_label = vec![false; sheet.right() as usize + 1];
    for column in columns {
        is_label[column.number as usize] = column.role == ColumnRole::Labels;
    }
    let first_figures = columns.iter().find(|it| it.role == ColumnRole::Figures);
    let first_figures = first_figures.map_or(1, |column| column.number);
    let mut plainness = TextMap::new(table.pool());
    let (mut lines, mut opens_section, mut labels_above) = (Vec::new(), false, 0);
    let (mut bold, mut capitals) = (Vec::new(), Vec::new());
    for row in sheet.within(frame.rows) {
        if frame.role(row.number) != RowRole::Data {
            opens_section |= frame.role(row.number) == RowRole::Heading;
            continue;
        }
        if row.has(Origin::Above) && !row.own().any(|entry| entry.kind.is_numeric()) {
            continue;
        }
        let labels = row.values().filter(|entry| is_label[entry.col() as usize]);
        let mut label = None;
        for entry in labels
            .clone()
            .filter(|it| it.kind == Kind::Word)
            .take(MOST_LABELS)
        {
            let own =
                plainness.get_or_insert_with(entry.text, || TotalLabel::of(&sheet.text(entry)));
            // An outer label that only mentions a total is that of a group: `Total workers`.
            let is_in = |other: Row| {
                other
                    .at(entry.col())
                    .is_some_and(|it| it.text == entry.text)
            };
            let is_group = || is_in(sheet.row(row.number - 1)) || is_in(sheet.row(row.number + 1));
            label = label.max(own.filter(|&own| own > TotalLabel::Mentions || !is_group()));
        }
        let count = labels.clone().count();
        let last: Option<Entry> = labels.clone().next_back();
        bold.push(last.is_some_and(|it| sheet.is_bold(row, it)));
        capitals.push(last.is_some_and(|it| is_capitals(&sheet.text(it))));
        let line = Line {
            number: row.number,
            label: label.max(formula(frame, row.cell(first_figures), Sum::Down)),
            stands_out: count < std::mem::replace(&mut labels_above, count),
            opens_section: std::mem::take(&mut opens_section),
            ..Line::default()
        };
        lines.push(obeying(
            line,
            corrections.is_total(Dimension::Row, row.number),
        ));
    }
    for emphasis in [bold, capitals] {
        if emphasis.iter().filter(|&&it| it).count() * 2 <= emphasis.len() {
            for (line, has_it) in lines.iter_mut().zip(emphasis) {
                line.stands_out |= has_it;
            }
        }
    }
    lines
}

/// The columns of figures, from the left. `row` is one of data.
pub(super) fn of_columns(
    frame: &Frame,
    columns: &[&Column],
    row: u32,
    corrections: &Corrections,
) -> Vec<Line> {
    let names = Vec::from_iter(columns.iter().map(|column| tiers(column)));
    let mut lines = Vec::new();
    for (index, (column, own)) in columns.iter().zip(&names).enumerate() {
        let neighbours = [index.wrapping_sub(1), index + 1].map(|it| names.get(it));
        let is_shared = |tier: usize| {
            neighbours
                .iter()
                .flatten()
                .any(|it| it.len() > tier + 1 && it.get(..=tier) == own.get(..=tier))
        };
        let labels = own
            .iter()
            .enumerate()
            .map(|(tier, name)| (TotalLabel::of(name), is_shared(tier)));
        let by_formula = formula(
            frame,
            Cell {
                row,
                col: column.number,
            },
            Sum::Across,
        );
        let alone = labels
            .clone()
            .filter(|it| !it.1)
            .filter_map(|it| it.0)
            .max()
            .max(by_formula);
        let line = Line {
            number: column.number,
            label: alone.or(labels.filter_map(|it| it.0).max()),
            is_in_group_of_totals: alone.is_none(),
            opens_section: own.len() > 1
                && neighbours[0].is_none_or(|it| it.first() != own.first()),
            ..Line::default()
        };
        lines.push(obeying(
            line,
            corrections.is_total(Dimension::Col, column.number),
        ));
    }
    lines
}

/// The names of a column, also where `HEADER` has joined them.
pub(super) fn tiers(column: &Column) -> Vec<&str> {
    let names = column.names.iter();
    names.flat_map(|name| name.split(" / ")).collect()
}

/// A formula that adds up cells says as much as a label that mentions a total.
fn formula(frame: &Frame, cell: Cell, way: Sum) -> Option<TotalLabel> {
    let table = frame.sheet.table();
    (table.has_sums() && table.sum_in(cell) == Some(way)).then_some(TotalLabel::Mentions)
}

fn obeying(line: Line, is_total: Option<bool>) -> Line {
    match is_total {
        Some(true) => Line {
            label: Some(TotalLabel::Is),
            is_in_group_of_totals: false,
            ..line
        },
        Some(false) => Line {
            label: None,
            is_data: true,
            ..line
        },
        None => line,
    }
}
