//! Which row is under which. A `ROLE` and the groups of a workbook are obeyed, and the rest is scored.

mod groups;
mod signs;
mod tree;
mod wrapped;

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::block::{ColumnRole, RowRole};
use super::draft::BlockDraft;
use super::sheet::{Entry, Origin, Row};
use crate::base::error::Result;
use crate::nesting::{self, indent_of};
use crate::table::{Dimension, TextMap};
use crate::values::{Kind, TotalLabel, names_a_part};
use signs::Item;

/// So many rows show which column has the levels.
const SAMPLE: usize = 2000;

impl BlockDraft<'_> {
    /// The columns of labels before the first column of figures.
    fn leading_labels(&self) -> Vec<u32> {
        let columns = self
            .block
            .columns
            .iter()
            .filter(|it| it.role != ColumnRole::Note);
        let leading = columns.take_while(|it| it.role == ColumnRole::Labels);
        leading.map(|column| column.number).collect()
    }

    pub(super) fn read_levels(&mut self) -> Result<()> {
        let (block, mut cols) = (&self.block, self.leading_labels());
        let last_label = cols.last().copied().unwrap_or(0);
        cols.retain(|&col| block.groups.iter().all(|group| group.label.col != col));
        let has_figures = block
            .columns
            .iter()
            .any(|it| it.role == ColumnRole::Figures);
        let col = self.column_of_levels(&cols);
        let Some(col) = col.filter(|_| has_figures) else {
            return Ok(());
        };
        let mut items = Vec::new();
        for row in self.body().filter(|row| !self.is_half_label(row.number)) {
            let is_heading = block.role(row.number) == RowRole::Heading;
            let is_apart = |it: &Entry| it.col() > last_label || cols.contains(&it.col());
            let heading = row.only_own().filter(|it| is_heading && is_apart(it));
            let label = heading.or(row.at(col).filter(|it| it.origin != Origin::Left));
            let label = label.or(row
                .own()
                .next_back()
                .filter(|_| is_heading && row.only_own().is_none()));
            let is_bare = is_heading || row.own().all(|it| it.col() <= last_label);
            items.extend(label.map(|entry| Item::of(self, row, entry, col, is_bare)));
        }
        signs::pair_with_closers(self, &mut items);
        let mut told = self.by_outline(&items);
        // The tree starts anew in each group of a column further left.
        for group in block.groups.iter().filter(|group| group.label.col < col) {
            let first = items.get(items.partition_point(|item| item.row < group.rows.first));
            told.extend(first.map(|item| (item.row, None)));
        }
        told.extend(&self.reader.corrections.parents);
        let tree = tree::grow(self, &items, &told)?;
        self.block.nested_column = Some(col).filter(|_| !tree.parents.is_empty());
        self.block.parents = tree.parents;
        self.block.long_doubts.extend(tree.doubts);
        Ok(())
    }

    /// The one whose indents change, or else the one with the most headings, or else the most text
    /// that does not repeat.
    fn column_of_levels(&self, cols: &[u32]) -> Option<u32> {
        let merit = |&col: &u32| {
            let (mut indents, mut headings, mut letters) = (Vec::new(), 0, 0);
            let mut seen = HashSet::default();
            for row in self.body().take(SAMPLE) {
                let Some(entry) = row.at(col) else { continue };
                let (text, look) = (
                    self.sheet.text(entry),
                    self.sheet.table().look(row.cell(col)),
                );
                indents.push(indent_of(&text, look, &nesting::LevelMarks::default()));
                headings += usize::from(row.is_lone() && row.start() == col);
                let is_new = seen.insert(entry.text);
                letters += text.trim().len() * usize::from(entry.kind == Kind::Word && is_new);
            }
            indents.dedup();
            (indents.len() > 2, headings, letters)
        };
        cols.iter().copied().rev().max_by_key(merit)
    }

    /// A quick look, which spares a long list the search for groups and levels: each row has all its
    /// labels and something after them, and the label that could show a level shows none.
    pub(super) fn is_plain_list(&self) -> bool {
        let (table, cols) = (self.sheet.table(), self.leading_labels());
        let (Some(col), texts) = (self.column_of_levels(&cols), table.pool().texts()) else {
            return false;
        };
        let mut known = TextMap::new(table.pool());
        let mut shows_no_level = |entry: Entry| {
            *known.get_or_insert_with(entry.text, || {
                let label = texts.get(entry.text);
                label.starts_with(char::is_alphanumeric) && names_a_part(label).is_none()
            })
        };
        let is_plain = |row: Row| {
            let own = row.own().map(Entry::col);
            let look = table.look(row.cell(col));
            own.clone().take(cols.len()).eq(cols.iter().copied())
                && own.count() > cols.len()
                && row.at(col).is_some_and(&mut shows_no_level)
                && (look.font.bold, look.indent) == (false, 0)
        };
        self.block.area.rows.len() as usize > SAMPLE
            && self.block.totals.len() < 2
            && self.reader.corrections.parents.is_empty()
            && !table.has_outline(Dimension::Row)
            && self.body().all(is_plain)
    }

    /// The parents that a workbook's groups of rows give. The row that sums up a group stands above
    /// it or below it. One below that is called a total is no parent, and leaves it to the signs.
    fn by_outline(&self, items: &[Item]) -> BTreeMap<u32, Option<u32>> {
        let (table, mut told) = (self.sheet.table(), BTreeMap::new());
        let level = |item: &Item| table.outline_level(Dimension::Row, item.row);
        let lowest = items.iter().map(level).min();
        let is_lowest = |item: Option<&Item>| item.map(level) == lowest;
        let is_closer = |pair: &[Item]| {
            level(&pair[0]) > level(&pair[1])
                && TotalLabel::of(&self.sheet.text(pair[1].entry)).is_some()
        };
        let mut order: Vec<&Item> = items.iter().collect();
        match (is_lowest(items.first()), is_lowest(items.last())) {
            _ if items.iter().map(level).max() == lowest => return told,
            (true, true) if table.summary_comes_first(Dimension::Row) => {}
            (true, false) => {}
            (false, true) if !items.windows(2).any(is_closer) => order.reverse(),
            _ => return told,
        }
        let mut open = Vec::<&Item>::new();
        for item in order {
            while open.pop_if(|other| level(other) >= level(item)).is_some() {}
            told.insert(item.row, open.last().map(|parent| parent.row));
            open.push(item);
        }
        told
    }
}
