//! The `OUTLINE` step that gives the tree of the reading.
//!
//! `OUTLINE` has fixed rules for each sign of nesting, so that it replays without guessing. The
//! step names the fewest signs that come nearest to the tree, and then the rows that are exceptions.

use std::collections::BTreeMap;
use std::iter::successors;

use foldhash::{HashMap, HashSet};

use super::header;
use super::labels::LabelNames;
use super::leaves::Surplus;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::cleaning::tidy::describe::LONGEST_TYPED;
use crate::cleaning::tidy::purpose::Purpose::Levels;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Exception, Outline};
use crate::nesting::{LevelMarks, nest, without_indent};
use crate::reading::{Block, ColumnRole, RowRole};
use crate::syntax::{Line, Lines};
use crate::table::Dimension::{Col, Row};
use crate::table::{Cell, Span, Table, column_letters};

/// The tree that is wanted, with the rows where they stand now.
struct WantedTree<'a> {
    table: &'a Table,
    col: u32,
    body: Span,
    /// The parent of each row that has one.
    parents: HashMap<u32, u32>,
}

/// It tells `names` how many columns the one that nests has become.
pub(super) fn make(trial: &mut Trial, names: &mut LabelNames, surplus: &Surplus) -> Result<()> {
    let (block, table) = (trial.block, &trial.table);
    let nested = block
        .nested_column
        .filter(|_| !trial.left_out.contains(&Levels));
    let col = nested.and_then(|col| trial.span_now(Col, Span::one(col)));
    let Some((col, body)) = col.map(|it| it.first).zip(trial.body()) else {
        return Ok(());
    };
    let (mut parents, mut with_figures) = (HashMap::default(), HashSet::default());
    for &(row, parent) in &block.parents {
        if let [Some(now), Some(parent_now)] =
            [row, parent].map(|it| trial.start.line_in(table, Row, it))
        {
            parents.insert(now, parent_now);
            with_figures.extend((block.role(parent) != RowRole::Heading).then_some(parent));
        }
    }
    let depth = |row| successors(Some(row), |row| parents.get(*row)).count();
    let levels = parents.keys().map(depth).max().unwrap_or(1);
    let index = trial
        .cols(ColumnRole::Labels)
        .partition_point(|&it| it < col);
    let own_names = names.nest(index, levels);
    let own_names = own_names.iter().map(|it| table.pool().intern(it));

    let tree = WantedTree {
        table,
        col,
        body,
        parents,
    };
    let (signs, misplaced) = tree.nearest_signs();
    let drops_parents = !with_figures.is_empty() && with_figures.iter().all(|&it| surplus.has(it));
    let outline = Outline {
        column: Line::At(col),
        names: own_names.collect::<Result<_, _>>()?,
        signs,
        exceptions: tree.exceptions(misplaced),
        header_rows: header(trial).last,
        drops_marks: true,
        keeps_leaves_only: drops_parents,
    };
    trial.make(Levels, [outline])
}

impl WantedTree<'_> {
    /// The signs that misplace the fewest rows, and those rows. Of two that do as well, the simpler is taken.
    fn nearest_signs(&self) -> (LevelMarks, Vec<u32>) {
        let mut best: Option<(LevelMarks, Vec<u32>)> = None;
        let dashes = self.has_dashes();
        for (lists_labels, slack) in [(false, 0), (false, 1), (true, 0)] {
            for (headings, bold) in [(false, false), (true, false), (false, true), (true, true)] {
                let mut signs = LevelMarks {
                    dashes,
                    headings,
                    bold,
                    slack,
                    ..LevelMarks::default()
                };
                if lists_labels {
                    signs = self.with_labels(&signs).unwrap_or(signs);
                }
                let misplaced = self.misplaced(&signs);
                if misplaced.is_empty() {
                    return (signs, misplaced);
                }
                if best.as_ref().is_none_or(|it| misplaced.len() < it.1.len()) {
                    best = Some((signs, misplaced));
                }
            }
        }
        best.unwrap_or_default()
    }

    /// Whether some nested label starts with a dash or a bullet.
    fn has_dashes(&self) -> bool {
        let dashes = LevelMarks {
            dashes: true,
            ..LevelMarks::default()
        };
        let mut labels = self
            .parents
            .keys()
            .map(|&row| self.table.text(row, self.col));
        labels.any(|it| without_indent(&it, &dashes) != without_indent(&it, &LevelMarks::default()))
    }

    /// The rows that the signs put under another parent, or do not see at all.
    fn misplaced(&self, signs: &LevelMarks) -> Vec<u32> {
        let nodes = nest(self.table, self.col, self.body, signs);
        let given = nodes
            .iter()
            .filter_map(|it| Some((it.row, nodes[it.parent?].row)));
        let given = HashMap::from_iter(given);
        let rows = self.body.iter();
        Vec::from_iter(rows.filter(|row| given.get(row) != self.parents.get(row)))
    }

    /// The signs, and the labels of the rows that they get wrong, which hold next month too. `None`
    /// if those are too many to type.
    fn with_labels(&self, signs: &LevelMarks) -> Option<LevelMarks> {
        let heads = HashSet::from_iter(self.parents.values());
        let (mut listed, mut is_in_group, mut length) = (signs.clone(), false, 0);
        for node in nest(self.table, self.col, self.body, signs) {
            let (is_head, is_nested) = (
                heads.contains(&node.row),
                self.parents.contains_key(&node.row),
            );
            let follows_group = std::mem::replace(&mut is_in_group, is_nested);
            let list = match (is_head, is_nested) {
                (true, _) if !node.has_children => &mut listed.parents,
                (false, false) if node.has_children || follows_group => &mut listed.tops,
                (false, true) if node.has_children || node.parent.is_none() => {
                    &mut listed.subtotals
                }
                _ => continue,
            };
            let label = node.label.name(self.table, signs);
            if !list.contains(&label) {
                length += " --parent ".len() + label.len();
                list.push(label);
            }
            if length > LONGEST_TYPED {
                return None;
            }
        }
        Some(listed)
    }

    /// One `--under` for each parent of the `misplaced` rows.
    fn exceptions(&self, misplaced: Vec<u32>) -> Vec<Exception> {
        let mut by_parent = BTreeMap::<Option<&u32>, Vec<u32>>::new();
        for row in misplaced {
            by_parent
                .entry(self.parents.get(&row))
                .or_default()
                .push(row);
        }
        let exception = |(parent, rows): (Option<&u32>, Vec<u32>)| {
            let rows = Lines::listing(Row, &rows)?;
            let parent = parent.map(|&row| Lines::of(Row, Span::one(row)));
            Some(Exception { rows, parent })
        };
        by_parent.into_iter().filter_map(exception).collect()
    }
}

/// A doubt if some labels had more leading spaces in the file than others, and now have none.
pub(super) fn lost_indents(table: &Table, block: &Block) -> Option<Doubt> {
    const SAMPLE: usize = 200;
    let (imported, texts) = (table.as_imported()?, table.pool().texts());
    let indent = |text: &str| text.chars().take_while(|c| c.is_whitespace()).count();
    let lost = |row: u32, col: u32| {
        let cell = Cell { row, col };
        let now = texts.get(table.content(cell).value?);
        let before = imported.value(imported.counterpart(table.key(cell).ok()?, table)?);
        Some(indent(texts.of(before)).saturating_sub(indent(now)))
    };
    let rows = block.body()?.iter().take(SAMPLE);
    let mut cols = block.columns_that_are(ColumnRole::Labels).into_iter();
    let losses = |col| HashSet::from_iter(rows.clone().filter_map(|row| lost(row, col)));
    let col = column_letters(cols.find(|&col| losses(col).len() > 1)?);
    let cause = format!(
        "the labels in column {col} were indented in the file, but an earlier step trimmed them"
    );
    let remedy = "`revert` that step, or run `tidy --long` on the sheet as it was imported";
    let doubt = Doubt::new(DoubtKind::LostIndents, cause, remedy);
    Some(doubt.guessing("the levels that the indents showed are left out"))
}
