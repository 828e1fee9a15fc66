//! The rows and columns that add up others, and whether they do.
//!
//! A search on some of the figures finds the totals and their parts. Each is then proved on all of
//! its figures.

mod amounts;
mod lines;
mod members;
mod search;

use std::collections::BTreeMap;

use super::block::{Column, ColumnRole, Evidence, Misfit, RowRole, Total};
use super::reader::Reader;
use super::rows::Frame;
use super::sheet::Row;
use crate::base::error::Result;
use crate::table::{Cell, Dimension, Span};
use crate::values::{Kind, TotalLabel, trim};
use amounts::{Amount, Precision, to_amount, to_figure};
use search::{Found, Line, Search};

/// The search takes so many figures of each line, or fewer in a table that is very long.
const MOST_SERIES: usize = 24;
const MOST_SEARCHED: usize = 4_000_000;
/// Lines of several kinds may take turns, as numbers and shares do. So every second, third and so
/// on is searched apart, in a table of up to so many lines.
const MOST_IN_TURN: usize = 2000;

/// The figures of one table.
pub(super) struct Sums<'a> {
    pub(super) frame: &'a Frame,
    pub(super) columns: &'a [Column],
    pub(super) point: char,
    pub(super) reader: &'a Reader<'a>,
}

impl Sums<'_> {
    fn figure_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns
            .iter()
            .filter(|it| it.role == ColumnRole::Figures)
    }

    fn data_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let rows = self.frame.body();
        rows.filter(|row| self.frame.role(row.number) == RowRole::Data)
    }

    pub(super) fn has_figures(&self, row: u32) -> bool {
        let row = self.frame.sheet.row(row);
        row.own().skip(1).any(|it| it.kind.is_numeric())
    }

    fn amount(&self, cell: Cell) -> Option<Amount> {
        let sheet = &self.frame.sheet;
        sheet
            .amount(sheet.row(cell.row), cell.col, self.point)
            .map(to_amount)
    }

    /// The rows that are or may be totals, from the top.
    pub(super) fn of_rows(&self) -> Result<Vec<Total>> {
        let lines = lines::of_rows(self.frame, self.columns, self.reader.corrections);
        let cols: Vec<u32> = self.figure_columns().map(|it| it.number).collect();
        let found = self.search(Dimension::Row, &lines, &cols, 4)?;
        let total = |(index, found): (usize, Found)| {
            // Lines that follow each other have no figures between them.
            let mut parts = found.parts.clone();
            parts.sort_unstable();
            let runs = parts.chunk_by(|a, b| a + 1 == *b);
            let parts = runs
                .map(|run| Span::between(lines[run[0]].number, lines[run[run.len() - 1]].number));
            self.total(
                Dimension::Row,
                lines[index].number,
                parts.collect(),
                found.is_sure,
            )
        };
        let mut totals = found.into_iter().map(total).collect::<Result<Vec<_>>>()?;
        totals.retain(|total| {
            let index = lines.partition_point(|line| line.number < total.line);
            may_be_total(total, lines[index].label)
        });
        Ok(totals)
    }

    /// The columns that are totals, from the left. `totals` are the rows that are.
    pub(super) fn of_columns(&self, totals: &[Total]) -> Result<Vec<Total>> {
        let is_total = |row: &Row| {
            totals
                .binary_search_by_key(&row.number, |it| it.line)
                .is_ok()
        };
        let has_figures = |row: &Row| row.own().filter(|it| it.kind.is_numeric()).nth(1).is_some();
        let rows = self
            .data_rows()
            .filter(|row| has_figures(row) && !is_total(row));
        let rows: Vec<u32> = rows.map(|row| row.number).take(MOST_SERIES * 10).collect();
        let columns: Vec<&Column> = self.figure_columns().collect();
        let first = rows.first().copied().unwrap_or(self.frame.rows.last);
        let lines = lines::of_columns(self.frame, &columns, first, self.reader.corrections);
        let mut found = self.search(Dimension::Col, &lines, &rows, 8)?;
        for index in (0..lines.len()).filter(|&it| lines[it].label == Some(TotalLabel::Is)) {
            found.entry(index).or_insert_with(Found::by_name);
        }
        let mut totals = Vec::new();
        for (index, mut found) in found {
            let is_told = self
                .reader
                .corrections
                .is_total(Dimension::Col, lines[index].number);
            if !found.fits {
                found.parts = self.parts_by_name(index, &columns, first);
            }
            // `Total` beside `Of which private` adds up nothing, and nor does `Total barrels` beside `Tax`.
            if is_told == Some(true) || (found.is_sure && found.parts.len() > 1) {
                let parts = found.parts.iter().map(|&it| Span::one(lines[it].number));
                let parts = Span::union(parts.collect());
                let total = self.total(Dimension::Col, lines[index].number, parts, true)?;
                totals.extend(Some(total).filter(|it| may_be_total(it, lines[index].label)));
            }
        }
        Ok(totals)
    }

    /// The others in the group of a column that is called just `Total`, if in `row` they are as much
    /// as it is. They may be more, as rates are.
    fn parts_by_name(&self, index: usize, columns: &[&Column], row: u32) -> Vec<usize> {
        let is_total = |name: &&str| TotalLabel::of(name) == Some(TotalLabel::Is);
        let own = lines::tiers(columns[index]);
        let Some(tier) = own.iter().position(is_total) else {
            return Vec::new();
        };
        let is_part = |&other: &usize| {
            let names = lines::tiers(columns[other]);
            let is_below_alike = own.len() == tier + 1 || names.last() == own.last();
            names.starts_with(&own[..tier])
                && names.get(tier).is_some_and(|it| !is_total(it))
                && is_below_alike
        };
        let parts: Vec<usize> = (0..columns.len()).filter(is_part).collect();
        let size = |index: usize| {
            let col = columns[index].number;
            self.amount(Cell { row, col }).unwrap_or(0).abs()
        };
        let sum: Amount = parts.iter().map(|&it| size(it)).sum();
        let is_enough = size(index) > 0
            && sum * 100 >= size(index) * 97
            && parts.iter().any(|&it| size(it) <= size(index));
        if is_enough { parts } else { Vec::new() }
    }

    /// What was found, by the index of its line. `across` are the lines that cross them, and at most
    /// `most_kinds` kinds of line may take turns.
    fn search(
        &self,
        dimension: Dimension,
        lines: &[Line],
        across: &[u32],
        most_kinds: usize,
    ) -> Result<BTreeMap<usize, Found>> {
        let width = (MOST_SEARCHED / lines.len().max(1))
            .clamp(4, MOST_SERIES)
            .min(across.len());
        let series: Vec<u32> = (0..width)
            .map(|nth| across[nth * across.len() / width])
            .collect();
        let mut amounts = Vec::with_capacity(lines.len() * width);
        for some in lines.chunks(1024) {
            self.reader.progress.check()?;
            let of_line = |line: &Line| {
                let line = line.number;
                series.iter().map(move |&it| dimension.cell(line, it))
            };
            let (sheet, cells) = (&self.frame.sheet, some.iter().flat_map(of_line));
            sheet.for_each_amount(cells, self.point, |it| {
                amounts.push(it.map_or(0, to_amount))
            });
        }
        let least_share = dimension.pick(0.0, 0.5);
        let alone = |line: &Line| Line {
            label: line.label.filter(|_| !line.is_in_group_of_totals),
            ..*line
        };
        let all = Search::run(
            &Vec::from_iter(lines.iter().map(alone)),
            &amounts,
            least_share,
        );
        let all = all.into_iter().enumerate();
        let mut totals: BTreeMap<usize, Found> =
            all.filter_map(|(index, it)| Some((index, it?))).collect();
        let most_kinds = if lines.len() <= MOST_IN_TURN {
            most_kinds
        } else {
            1
        };
        for (kinds, first) in (2..=most_kinds).flat_map(|it| (0..it).map(move |first| (it, first)))
        {
            self.reader.progress.check()?;
            let indexes: Vec<usize> = (first..lines.len()).step_by(kinds).collect();
            let of_kind = |&index: &usize| Line {
                opens_section: false,
                ..lines[index]
            };
            let some: Vec<Line> = indexes.iter().map(of_kind).collect();
            let figures = indexes
                .iter()
                .flat_map(|index| &amounts[index * width..][..width]);
            let found = Search::run(&some, &Vec::from_iter(figures.copied()), least_share);
            for (&index, found) in indexes.iter().zip(found) {
                let is_open = totals.get(&index).is_none_or(|it| !it.fits || !it.is_sure);
                let is_better = |it: &Found| is_open && it.is_plain && it.parts.len() > 1;
                if let Some(mut found) = found.filter(is_better) {
                    found
                        .parts
                        .iter_mut()
                        .for_each(|part| *part = indexes[*part]);
                    totals.insert(index, found);
                }
            }
        }
        Ok(totals)
    }

    /// Proves a line on all its figures as the sum of `parts`.
    pub(super) fn total(
        &self,
        dimension: Dimension,
        line: u32,
        parts: Vec<Span>,
        is_sure: bool,
    ) -> Result<Total> {
        let across: Vec<u32> = match dimension {
            Dimension::Row => self.figure_columns().map(|it| it.number).collect(),
            Dimension::Col => self.data_rows().map(|row| row.number).collect(),
        };
        let (mut adds_up, mut misfits) = (false, Vec::new());
        for cell in across.into_iter().map(|it| dimension.cell(line, it)) {
            self.reader.progress.check()?;
            match self.difference(dimension, cell, &parts) {
                Some(0) => adds_up |= self.amount(cell) != Some(0),
                Some(amount) => misfits.push(Misfit {
                    cell,
                    figure: self.amount(cell).map_or(0.0, to_figure),
                    difference: to_figure(amount),
                }),
                None => {}
            }
        }
        let evidence = match self.reader.corrections.is_total(dimension, line) {
            Some(true) if !adds_up => Evidence::Told,
            _ if !is_sure => Evidence::Unsure,
            _ if adds_up => Evidence::AddsUp,
            _ => Evidence::Named,
        };
        Ok(Total {
            dimension,
            line,
            label: self.label(dimension, line),
            parts,
            evidence,
            misfits,
        })
    }

    /// The figure in `cell` less the sum of its parts, or 0 if rounding explains that. `None` if it
    /// is not meant to be that sum: it lies among its parts, as a rate or a price does, or it is
    /// more than they are and one of them is withheld.
    fn difference(&self, dimension: Dimension, cell: Cell, parts: &[Span]) -> Option<Amount> {
        let (own, across) = (self.amount(cell)?, dimension.pick(cell.col, cell.row));
        let (mut terms, mut is_withheld) = (Vec::new(), false);
        for line in parts.iter().flat_map(|span| span.iter()) {
            let part = dimension.cell(line, across);
            if self.frame.role(part.row) == RowRole::Data {
                let amount = self.amount(part);
                is_withheld |= amount.is_none() && self.frame.sheet.row(part.row).has_own(part.col);
                terms.extend(amount);
            }
        }
        let (least, most) = (*terms.iter().min()?, *terms.iter().max()?);
        let difference = own - terms.iter().sum::<Amount>();
        let precision = Precision::of(terms.iter().copied().chain([own]));
        if precision.explains(own, difference, terms.len()) {
            return Some(0);
        }
        let is_among =
            least < most && (least..=most).contains(&own) || terms.iter().all(|&it| it == own);
        let is_explained = is_among || (is_withheld && difference > 0);
        (!is_explained).then_some(difference)
    }

    fn label(&self, dimension: Dimension, line: u32) -> String {
        if dimension == Dimension::Col {
            let column = self.columns.iter().find(|it| it.number == line);
            return column.map_or(String::new(), |it| it.names.join(" / "));
        }
        let sheet = &self.frame.sheet;
        let words = sheet.row(line).own().filter(|it| it.kind == Kind::Word);
        let texts = words.map(|entry| trim(&sheet.text(entry)).into_owned());
        texts
            .max_by_key(|text| TotalLabel::of(text))
            .unwrap_or_default()
    }
}

/// One that fails its proof needs the word for a total, or must be a row within 2% of its parts. One that
/// only mentions the word must not be far from them.
fn may_be_total(total: &Total, label: Option<TotalLabel>) -> bool {
    let is_far = |misfit: &Misfit| misfit.difference.abs() * 3.0 > misfit.figure.abs();
    let is_near = |misfit: &Misfit| misfit.difference.abs() * 50.0 <= misfit.figure.abs();
    match total.evidence {
        Evidence::Named => {
            label.is_some()
                || (total.dimension == Dimension::Row && total.misfits.iter().any(is_near))
        }
        Evidence::Unsure => !total.misfits.iter().any(is_far),
        Evidence::AddsUp | Evidence::Told => true,
    }
}
