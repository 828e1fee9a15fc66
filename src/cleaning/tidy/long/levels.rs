//! The `OUTLINE` step that gives the tree of the reading.
//!
//! `OUTLINE` has fixed rules for each sign of nesting, so that it replays without guessing. The
//! step names the fewest signs that come nearest to the tree, and then the rows that are exceptions.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::labels;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::cleaning::tidy::describe::spans;
use crate::cleaning::tidy::purpose::Purpose;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Exception, Outline};
use crate::nesting::{Node, Signs, nest, without_indent};
use crate::reading::{Block, ColumnRole, RowRole};
use crate::syntax::{Line, Lines};
use crate::table::{Cell, Dimension, Span, Table, column_letters};

/// The most labels that the options may list.
const MOST_LISTED: usize = 12;

/// The parent of each row that has one, where they stand now.
type Parents = HashMap<u32, u32>;
/// Rows, each with the parent that it is to have.
type Misplaced = Vec<(u32, Option<u32>)>;

/// Returns how many columns the one that nests has become. `names` are those of the columns of
/// labels, and `going` the rows that `--leaves` leaves out.
pub(super) fn make(
    trial: &mut Trial,
    block: &Block,
    header: Span,
    names: &[String],
    going: &[u32],
) -> Result<u32> {
    trial.made.doubts.extend(lost_indents(trial.start, block));
    let col = block
        .nested_column
        .and_then(|col| trial.now(Dimension::Col, col));
    let body = Span::new(header.last + 1, trial.table.used().rows);
    let Some((col, body)) = col
        .zip(body)
        .filter(|_| !trial.is_left_out(Purpose::Levels))
    else {
        return Ok(1);
    };
    let now = |&(row, parent): &(u32, u32)| {
        trial
            .now(Dimension::Row, row)
            .zip(trial.now(Dimension::Row, parent))
    };
    let parents: Parents = block.parents.iter().filter_map(now).collect();
    let depth =
        |&row: &u32| std::iter::successors(Some(row), |row| parents.get(row).copied()).count();
    let levels = parents.keys().map(depth).max().unwrap_or(1) as u32;
    let (signs, exceptions) = nearest(&trial.table, col, body, &parents);

    let with_figures = block
        .parents
        .iter()
        .filter(|it| now(it).is_some())
        .map(|it| it.1)
        .filter(|&row| block.role(row) != RowRole::Heading);
    let with_figures = HashSet::from_iter(with_figures);
    let drops_parents = !with_figures.is_empty()
        && with_figures
            .iter()
            .all(|row| going.binary_search(row).is_ok());
    let left_out = match drops_parents {
        true => format!(", and left out {}", count(with_figures.len(), "parent row")),
        false => String::new(),
    };
    let summary = format!(
        "made {} of the labels in column {}{left_out}",
        count(levels, "level"),
        column_letters(col)
    );
    let names = labels::with_levels(block, names, levels).into_iter();
    let names = names.filter(|it| Some(it.0) == block.nested_column);
    let outline = Outline {
        column: Line::At(col),
        names: names
            .map(|it| trial.table.pool().intern(&it.1))
            .collect::<Result<_, _>>()?,
        signs,
        exceptions,
        header_rows: header.last,
        drops_marks: true,
        keeps_leaves_only: drops_parents,
    };
    trial.make(Purpose::Levels, outline, summary)?;
    Ok(levels)
}

/// The signs that leave the fewest exceptions, and those.
fn nearest(table: &Table, col: u32, body: Span, parents: &Parents) -> (Signs, Vec<Exception>) {
    let dashes = Signs {
        dashes: true,
        ..Signs::default()
    };
    let labels = nest(table, col, body, &dashes);
    let has_dash = |node: &Node| {
        let texts = table.pool().texts();
        let indent = |signs| without_indent(texts.get(node.label.text), signs).0;
        parents.contains_key(&node.row) && indent(&dashes) > indent(&Signs::default())
    };
    let dashes = labels.iter().any(has_dash);
    let mut best: Option<(Signs, Misplaced)> = None;
    for (lists, slack) in [(false, 0), (false, 1), (true, 0)] {
        for (headings, bold) in [(false, false), (true, false), (false, true), (true, true)] {
            if best.as_ref().is_some_and(|it| it.1.is_empty()) {
                break;
            }
            let mut signs = Signs {
                dashes,
                headings,
                bold,
                slack,
                ..Signs::default()
            };
            if lists && !list_labels(table, &nest(table, col, body, &signs), parents, &mut signs) {
                continue;
            }
            let wrong = misplaced(&nest(table, col, body, &signs), parents);
            if best.as_ref().is_none_or(|it| wrong.len() < it.1.len()) {
                best = Some((signs, wrong));
            }
        }
    }
    let (signs, wrong) = best.unwrap_or_default();
    let mut by_parent = BTreeMap::<Option<u32>, Vec<u32>>::new();
    for (row, parent) in wrong {
        by_parent.entry(parent).or_default().push(row);
    }
    let exception = |(parent, rows): (Option<u32>, Vec<u32>)| {
        Some(Exception {
            rows: Lines::of_spans(Dimension::Row, &spans(&rows))?,
            parent: parent.map(|row| Lines::of(Dimension::Row, Span::one(row))),
        })
    };
    (signs, by_parent.into_iter().filter_map(exception).collect())
}

/// Each row that the signs put elsewhere, or do not see, with the parent that it is to have.
fn misplaced(nodes: &[Node], parents: &Parents) -> Misplaced {
    let given = |node: &Node| node.parent.map(|index| nodes[index].row);
    let seen = nodes
        .iter()
        .filter(|node| given(node) != parents.get(&node.row).copied());
    let unseen = parents
        .keys()
        .filter(|row| nodes.binary_search_by_key(*row, |it| it.row).is_err());
    let mut rows = Vec::from_iter(seen.map(|node| node.row).chain(unseen.copied()));
    rows.sort_unstable();
    rows.into_iter()
        .map(|row| (row, parents.get(&row).copied()))
        .collect()
}

/// Names the rows that the other signs get wrong by their labels, which hold next month too.
/// Returns whether that makes a short list.
fn list_labels(table: &Table, nodes: &[Node], parents: &Parents, signs: &mut Signs) -> bool {
    let wanted = HashSet::from_iter(parents.values());
    let mut listed = signs.clone();
    for pair in nodes.windows(2) {
        let (above, node) = (&pair[0], &pair[1]);
        let (parent, is_parent) = (parents.get(&node.row), wanted.contains(&node.row));
        if !is_parent && parent.is_none() && (parents.contains_key(&above.row) || node.has_children)
        {
            listed.tops.push(node.label.name(table, signs));
        } else if !is_parent && parent.is_some() && (node.parent.is_none() || node.has_children) {
            listed.subtotals.push(node.label.name(table, signs));
        }
    }
    for node in nodes
        .iter()
        .filter(|it| wanted.contains(&it.row) && !it.has_children)
    {
        listed.parents.push(node.label.name(table, signs));
    }
    if let Some(first) = nodes
        .first()
        .filter(|it| it.has_children && !wanted.contains(&it.row))
    {
        listed.tops.push(first.label.name(table, signs));
    }
    for list in [&mut listed.tops, &mut listed.subtotals, &mut listed.parents] {
        list.sort();
        list.dedup();
    }
    *signs = listed;
    signs.tops.len() + signs.subtotals.len() + signs.parents.len() <= MOST_LISTED
}

/// A doubt if some labels had more leading spaces in the file than others, and now have none.
fn lost_indents(table: &Table, block: &Block) -> Option<Doubt> {
    const SAMPLE: usize = 200;
    let (imported, texts) = (table.as_imported()?, table.pool().texts());
    let spaces = |value| {
        texts
            .of(value)
            .chars()
            .take_while(|c| c.is_whitespace())
            .count()
    };
    let lost = |cell: Cell| {
        let (value, key) = (table.content(cell).value?, table.key(cell).ok()?);
        let before = imported.value(imported.counterpart(key, table)?);
        Some(spaces(before).saturating_sub(spaces(Some(value))))
    };
    let rows = block.body()?.iter().take(SAMPLE);
    let has_lost = |&col: &u32| {
        HashSet::from_iter(rows.clone().filter_map(|row| lost(Cell { row, col }))).len() > 1
    };
    let col = column_letters(
        block
            .columns_that_are(ColumnRole::Labels)
            .into_iter()
            .find(has_lost)?,
    );
    let doubt = Doubt::new(
        DoubtKind::LostIndents,
        format!(
            "the labels in column {col} were indented in the file, but an earlier step trimmed them"
        ),
        "`revert` that step, or run `tidy --long` on the sheet as it was imported",
    );
    Some(doubt.guessing("the levels that the indents showed are left out"))
}
