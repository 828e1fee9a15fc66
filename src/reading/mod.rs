//! The one reading of a sheet: which tables it has, and what each of their rows and columns is for.

#![allow(dead_code, unused_imports)]

mod block;
mod known;

pub(crate) use crate::anatomy::{Entry, Origin, Row, Sheet, Verdict, judge_numbers};
pub(crate) use block::{Block, Column, ColumnRole, Evidence, Group, Misfit, RowRole, Total};
pub(crate) use known::{Corrections, Prior};

use crate::anatomy::{self, Anatomy};
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::trim;

#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    /// In reading order. There is at least one unless the sheet is blank.
    pub(crate) tables: Vec<Block>,
    /// Those about the whole sheet. Each table has its own as well.
    pub(crate) doubts: Vec<Doubt>,
}

impl Reading {
    /// In the light of the table's own `ROLE` steps.
    pub(crate) fn of(table: &Table, progress: &Progress) -> Result<Reading> {
        read(table, &Corrections::of(table), None, progress)
    }

    pub(crate) fn largest(&self) -> Option<&Block> {
        self.tables.iter().rev().max_by_key(|it| it.area.area())
    }
}

pub(crate) fn read(
    table: &Table,
    corrections: &Corrections,
    prior: Option<&Prior>,
    progress: &Progress,
) -> Result<Reading> {
    let anatomy = Anatomy::read(table, progress)?;
    let is_header = |row: &u32| corrections.row(*row) == Some(RowRole::Header);
    let pinned = (1..=table.used().rows.min(500)).filter(is_header);
    let pinned = pinned.map(Span::one).reduce(Span::hull);
    let mut blocks = match pinned {
        Some(header) => vec![anatomy.under(header)],
        None => anatomy.tables(),
    };
    if let Some(prior) = prior.filter(|_| pinned.is_none()) {
        let sheet = anatomy.sheet();
        let is_known = |entry: &Entry| {
            let mut names = prior.columns.iter().flat_map(|it| &it.0);
            names.any(|name| *name == trim(&sheet.text(*entry)))
        };
        let known = |row: &Row| row.own().filter(is_known).count();
        let rows = Vec::from_iter(sheet.rows().take(200));
        if let Some(best) = rows.into_iter().rev().max_by_key(known)
            && known(&best) > 0
            && !(blocks.iter()).any(|it| it.header().is_some_and(|it| it.contains(best.number)))
        {
            blocks = vec![anatomy.under(Span::one(best.number))];
        }
    }
    let tables = blocks.iter().map(|block| as_value(block, progress));
    Ok(Reading {
        tables: tables
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?,
        doubts: Vec::new(),
    })
}

pub(crate) fn signs(_: &Table, _: &Progress) -> Result<String> {
    Ok(String::new())
}

fn as_value(block: &anatomy::Block, progress: &Progress) -> Result<Option<Block>> {
    let (sheet, Some(area)) = (block.sheet(), block.area()) else {
        return Ok(None);
    };
    let region = Rect {
        rows: Span::between(sheet.top(), sheet.bottom()),
        cols: Span::between(sheet.left(), sheet.right()),
    };
    let text = |row: Row| {
        let texts = row.own().map(|it| trim(&sheet.text(it)).into_owned());
        Vec::from_iter(texts).join(" ")
    };
    let role = |row: u32| match block.role(row) {
        anatomy::RowRole::Title => RowRole::Title,
        anatomy::RowRole::Header => RowRole::Header,
        anatomy::RowRole::RepeatedHeader => RowRole::RepeatedHeader,
        anatomy::RowRole::Heading => RowRole::Heading,
        anatomy::RowRole::Total => RowRole::Total,
        anatomy::RowRole::Note => RowRole::Note,
        anatomy::RowRole::Blank => RowRole::Blank,
        _ => RowRole::Data,
    };
    let first_row = block.body().map_or(u32::MAX, |it| it.first);
    let verdicts = judge_numbers(sheet.table(), first_row, progress)?;
    let column = |number: u32| Column {
        number,
        role: match block.column_role(number) {
            anatomy::ColumnRole::Figures => ColumnRole::Figures,
            anatomy::ColumnRole::Flags => ColumnRole::Flags,
            anatomy::ColumnRole::Aside => ColumnRole::Note,
            _ => ColumnRole::Labels,
        },
        names: block.names(number),
        numbers: (verdicts.get(number as usize - 1).cloned()).unwrap_or(Verdict::Leave),
    };
    let mut totals = Vec::new();
    for total in block.totals() {
        let mut words = sheet.row(total.row).own();
        let label = words.rfind(|it| it.kind == crate::values::Kind::Word);
        totals.push(Total {
            dimension: Dimension::Row,
            line: total.row,
            label: label.map_or(String::new(), |it| trim(&sheet.text(it)).into()),
            parts: Vec::from_iter(total.of),
            evidence: match (total.is_sure, total.of) {
                (false, _) => Evidence::Unsure,
                (true, None) => Evidence::Named,
                (true, Some(_)) => Evidence::AddsUp,
            },
            misfits: Vec::new(),
        });
    }
    totals.extend(block.total_columns().into_iter().map(|line| Total {
        dimension: Dimension::Col,
        line,
        label: block.names(line).join(" / "),
        parts: Vec::new(),
        evidence: Evidence::AddsUp,
        misfits: Vec::new(),
    }));
    let title = sheet.between(1, block.top() - 1);
    Ok(Some(Block {
        region,
        area,
        header: block.header(),
        title: title.map(|row| (row.number, text(row))).collect(),
        roles: region.rows.iter().map(role).collect(),
        columns: block.filled_columns().into_iter().map(column).collect(),
        totals,
        parents: Vec::new(),
        spreads: Vec::new(),
        unsummed: Vec::new(),
        shares: Vec::new(),
        groups: Vec::new(),
        wrapped: Vec::new(),
        footnotes: Vec::new(),
        long_doubts: Vec::new(),
        nested_column: None,
        point: block.decimal_mark(),
        doubts: Vec::new(),
    }))
}
