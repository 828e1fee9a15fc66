//! What is known before a sheet is read: the user's corrections, and an earlier edition.

use super::{ColumnRole, RowRole};
use crate::table::{Rect, Span, Table};

/// What the reading must obey.
#[derive(Debug, Clone, Default)]
pub(crate) struct Corrections {
    /// Of two that name the same row, the later stands.
    pub(super) rows: Vec<(Span, RowRole)>,
    pub(super) tables: Vec<Rect>,
}

impl Corrections {
    /// Those that `ROLE` steps have made.
    pub(crate) fn of(_: &Table) -> Corrections {
        Corrections::default()
    }

    pub(crate) fn pin_rows(&mut self, rows: Span, role: RowRole) {
        self.rows.push((rows, role));
    }

    pub(crate) fn pin_table(&mut self, area: Rect) {
        self.tables.push(area);
    }
}

/// What an earlier edition was like. The rows that have these names are strongly preferred as the
/// header, and a column with the same names keeps its role.
#[derive(Debug, Clone, Default)]
pub(crate) struct Prior {
    /// The texts of the header above each column, from the top.
    pub(crate) columns: Vec<(Vec<String>, Option<ColumnRole>)>,
}
