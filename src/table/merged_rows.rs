//! Where in each row a merged cell can be, so that deleting or inserting a row need not visit
//! every column of a wide table.

use super::address::Span;
use super::layout::IdRect;
use super::trie::Trie;

/// For each row id, a span of column ids around every cell that has been a member of a group.
#[derive(Clone, Default)]
pub(super) struct MergedRows(Trie<Option<Span>>);

impl MergedRows {
    #[inline(never)]
    pub(super) fn add(&mut self, IdRect(ids): IdRect) {
        let wider: Vec<(Span, Span)> = self
            .0
            .runs(ids.rows)
            .filter_map(|(rows, &cols)| Some((rows, cols?.hull(ids.cols))))
            .filter(|&(_, cols)| cols != ids.cols)
            .collect();
        self.0.fill(ids.rows, Some(&Some(ids.cols)));
        for (rows, cols) in wider {
            self.0.fill(rows, Some(&Some(cols)));
        }
    }

    /// The column ids outside of which these rows have no merged cell.
    pub(super) fn columns(&self, rows: Span) -> Option<Span> {
        self.0
            .runs(rows)
            .filter_map(|(_, &cols)| cols)
            .reduce(Span::hull)
    }
}
