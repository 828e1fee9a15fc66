//! Labels that are given once for a whole group of rows.

use foldhash::HashSet;

use crate::reading::block::{Evidence, Group, Total};
use crate::reading::draft::BlockDraft;
use crate::reading::sheet::{Entry, Row};
use crate::table::{Dimension, Span};
use crate::values::{Kind, TotalLabel};

fn has_any(row: &Row, cols: &[u32]) -> bool {
    cols.iter().any(|&col| row.has_own(col))
}

impl BlockDraft<'_> {
    /// By column from the left, and then from the top.
    pub(in crate::reading) fn groups(&self) -> Vec<Group> {
        let (cols, mut groups) = (self.leading_labels(), Vec::new());
        // The columns so far that have groups.
        let mut outer = Vec::new();
        for (index, &col) in cols.iter().enumerate().take(cols.len().saturating_sub(1)) {
            let inner = &cols[index + 1..];
            let gaps = self
                .items(inner)
                .filter(|row| row.at(col).is_none())
                .count();
            if gaps == 0 {
                continue;
            }
            let is_given_once = || self.is_given_once(col, gaps, (&outer, inner), index == 0);
            let at_the_top = || is_given_once().then(|| self.labelled_at_the_top(col, &outer));
            if let Some(found) = self.between_borders(col).or_else(at_the_top) {
                groups.extend(found.into_iter().filter(|group| group.rows.len() > 1));
                outer.push(col);
            }
        }
        groups
    }

    fn sure_total(&self, row: u32) -> Option<&Total> {
        self.block
            .total(Dimension::Row, row)
            .filter(|it| it.is_sure())
    }

    /// The rows that have a label in one of `cols`, and are no totals.
    fn items(&self, cols: &[u32]) -> impl Iterator<Item = Row<'_>> {
        self.body()
            .filter(|row| has_any(row, cols) && self.sure_total(row.number).is_none())
    }

    /// Whether the `gaps` in a column mean "as above". In a list of codes or of middle names they mean
    /// "none". The columns of labels that have groups on its left are `outer`, and all those on its
    /// right are `inner`.
    fn is_given_once(
        &self,
        col: u32,
        gaps: usize,
        (outer, inner): (&[u32], &[u32]),
        is_first: bool,
    ) -> bool {
        let label = |row| Some((row, Row::at(row, col).filter(|it| it.is_own())?));
        let named: Vec<(Row, Entry)> = self.body().filter_map(label).collect();
        let mut told = self.reader.corrections.parents.values().flatten();
        let is_staggered = named.iter().all(|it| !has_any(&it.0, inner));
        if is_staggered || told.any(|&parent| self.sheet.row(parent).has_own(col)) {
            return !named.is_empty();
        }
        let has_codes = named.iter().any(|it| it.1.kind == Kind::Figure);
        if gaps * if has_codes { 2 } else { 8 } < named.len() {
            return false;
        }
        if !outer.is_empty() {
            let mut openers = self.items(inner).filter(|row| has_any(row, outer));
            return named.iter().all(|it| has_any(&it.0, outer))
                || openers.all(|row| row.has_own(col));
        }
        let pairs = named
            .windows(2)
            .filter(|it| it[0].0.number + 1 == it[1].0.number);
        let repeats = pairs.filter(|it| it[0].1.text == it[1].1.text).count();
        let are_unique = HashSet::from_iter(named.iter().map(|it| it.1.text)).len() == named.len();
        let opens = self.items(inner).next().is_some_and(|row| row.has_own(col));
        repeats * 3 <= named.len() && (is_first || (opens && gaps >= named.len() && are_unique))
    }

    /// A group ends before the next label in its column or in an `outer` one, and sooner where the
    /// sums or a correction show it: `NORTH` adds up just two rows, or `Total` adds up many groups.
    fn labelled_at_the_top(&self, col: u32, outer: &[u32]) -> Vec<Group> {
        let (mut groups, mut is_open) = (Vec::<Group>::new(), false);
        let sum = |row: u32| self.sure_total(row)?.reach();
        for row in self.body() {
            if row.has_own(col) {
                is_open = sum(row.number).is_none_or(|sum| sum.first > row.number);
                let (label, rows) = (row.cell(col), Span::one(row.number));
                groups.push(Group { label, rows });
            } else if let Some(Group { rows, .. }) = groups.last_mut().filter(|_| is_open) {
                let is_past_the_sum = sum(rows.first).is_some_and(|sum| sum.last < row.number)
                    && sum(row.number).is_some_and(|sum| sum.first > row.number);
                let is_wider = sum(row.number).is_some_and(|sum| sum.first < rows.first);
                let ends = is_past_the_sum || is_wider || self.is_grand_total(row, rows.first);
                is_open = match self.reader.corrections.parents.get(&row.number) {
                    Some(parent) => parent.is_some_and(|parent| rows.contains(parent)),
                    None => !ends && !has_any(&row, outer),
                };
                if is_open {
                    rows.last = row.number;
                }
            }
        }
        groups
    }

    /// Whether the last row is a total, and nothing shows that it is that of the group that starts in
    /// row `first`: neither its figures, nor the same label in an earlier group.
    fn is_grand_total(&self, row: Row, first: u32) -> bool {
        let is_earlier = |label: Entry| {
            let mut earlier = self.body().take_while(|other| other.number < first);
            TotalLabel::of(&self.sheet.text(label)).is_some()
                && earlier.any(|it| it.at(label.col()).is_some_and(|it| it.text == label.text))
        };
        row.number == self.block.area.rows.last
            && (self.sure_total(row.number)).is_some_and(|it| it.evidence != Evidence::AddsUp)
            && !row.own().any(is_earlier)
    }

    /// Where lines are drawn between the groups, each label may stand anywhere in its own.
    fn between_borders(&self, col: u32) -> Option<Vec<Group>> {
        let (table, mut groups) = (self.sheet.table(), Vec::new());
        let rows = Vec::from_iter(self.body().take_while(|_| table.has_borders()));
        let is_unparted = |above: &Row, row: &Row| {
            !table.borders(row.cell(col)).top && !table.borders(above.cell(col)).bottom
        };
        for band in rows.chunk_by(is_unparted) {
            let mut labels = band
                .iter()
                .filter(|row| row.has_own(col))
                .map(|row| row.cell(col));
            let rows = Span::between(band[0].number, band[band.len() - 1].number);
            match (labels.next(), labels.next()) {
                (Some(label), None) => groups.push(Group { label, rows }),
                (None, _) if band.iter().all(|row| self.sure_total(row.number).is_some()) => {}
                _ => return None,
            }
        }
        let is_lower = |group: &Group| group.label.row > group.rows.first;
        (groups.len() > 1 && groups.iter().any(is_lower)).then_some(groups)
    }
}
