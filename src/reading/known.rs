//! What is known before a sheet is read: the user's corrections, and an earlier edition.

use std::collections::BTreeMap;

use super::block::{ColumnRole, RowRole};
use crate::table::{Dimension, LineRole, Rect, Span, Statement, Table};

/// What the reading must obey. Of two that name the same line, the later stands.
#[derive(Debug, Clone, Default)]
pub(crate) struct Corrections {
    rows: BTreeMap<u32, RowRole>,
    columns: BTreeMap<u32, LineRole>,
    /// The roles that columns had in an earlier edition. They say nothing of totals.
    earlier_columns: BTreeMap<u32, ColumnRole>,
    /// The row that each of these is directly under, if any.
    pub(super) parents: BTreeMap<u32, Option<u32>>,
    pub(super) tables: Vec<Rect>,
    /// If it is known that the sheet has one table only, the whole of its header.
    pub(super) only_header: Option<Span>,
    pub(super) point: Option<char>,
}

impl Corrections {
    /// Those that `ROLE` steps have made.
    pub(crate) fn of(table: &Table) -> Corrections {
        let (mut corrections, used) = (Corrections::default(), table.used());
        let in_use = |dimension: Dimension, spans: Vec<Span>| {
            let lines = spans.into_iter().flat_map(Span::iter);
            lines.take_while(move |&line| line <= used.along(dimension))
        };
        for statement in table.statements() {
            match statement {
                Statement::Lines(Dimension::Row, rows, role) => {
                    let rows = in_use(Dimension::Row, rows);
                    (corrections.rows).extend(rows.map(|row| (row, of_row(role))));
                }
                Statement::Lines(Dimension::Col, cols, role) => {
                    let cols = in_use(Dimension::Col, cols);
                    corrections.columns.extend(cols.map(|col| (col, role)));
                }
                Statement::Under(rows, parent) => {
                    let rows = in_use(Dimension::Row, rows);
                    corrections.parents.extend(rows.map(|row| (row, parent)));
                }
                Statement::Table(area) => corrections.pin_table(area),
            }
        }
        corrections
    }

    pub(crate) fn pin_row(&mut self, row: u32, role: RowRole) {
        self.rows.insert(row, role);
    }

    /// Says that these rows are the header, unless a `ROLE` says otherwise.
    pub(crate) fn expect_header(&mut self, rows: Span) {
        for row in rows.iter() {
            self.rows.entry(row).or_insert(RowRole::Header);
        }
    }

    /// Says that a column has the role that it had in an earlier edition, unless a `ROLE` says otherwise.
    pub(crate) fn expect_column(&mut self, col: u32, role: ColumnRole) {
        self.earlier_columns.insert(col, role);
    }

    /// It takes the place of any earlier table that it overlaps.
    fn pin_table(&mut self, area: Rect) {
        self.tables.retain(|other| other.overlap(area).is_none());
        self.tables.push(area);
    }

    /// Says that the sheet has one table, with just these rows for its header.
    pub(crate) fn with_only_header(mut self, header: Span) -> Corrections {
        self.only_header = Some(header);
        self.tables.clear();
        self
    }

    /// Says what the decimal mark is, if `point` has one.
    pub(crate) fn with_point(mut self, point: Option<char>) -> Corrections {
        self.point = point.or(self.point);
        self
    }

    pub(crate) fn row(&self, row: u32) -> Option<RowRole> {
        match self.only_header {
            Some(header) if row < header.first => Some(RowRole::Title),
            Some(header) if row <= header.last => Some(RowRole::Header),
            _ => self.rows.get(&row).copied(),
        }
    }

    pub(super) fn column(&self, col: u32) -> Option<ColumnRole> {
        match self.columns.get(&col) {
            Some(LineRole::Figure | LineRole::Total) => Some(ColumnRole::Figures),
            Some(LineRole::Note) => Some(ColumnRole::Note),
            Some(_) => Some(ColumnRole::Labels),
            None => self.earlier_columns.get(&col).copied(),
        }
    }

    /// Whether the line was called a total, if it was given any role.
    pub(super) fn is_total(&self, dimension: Dimension, line: u32) -> Option<bool> {
        match dimension {
            Dimension::Row => self.row(line).map(|role| role == RowRole::Total),
            Dimension::Col => self.columns.get(&line).map(|it| *it == LineRole::Total),
        }
    }
}

fn of_row(role: LineRole) -> RowRole {
    match role {
        LineRole::Title => RowRole::Title,
        LineRole::Header => RowRole::Header,
        LineRole::Heading => RowRole::Heading,
        LineRole::Total => RowRole::Total,
        LineRole::Note => RowRole::Note,
        LineRole::Data | LineRole::Label | LineRole::Figure => RowRole::Data,
    }
}
