//! Which row is the parent of which, from the labels in one column.
//!
//! `OUTLINE` goes by these rules, so they are part of the session format and never change.
//! `tidy` chooses the [`LevelMarks`] that fit a table, and this module only applies them.
//!
//! The rows that are open form a stack, outermost first. A new row closes those that are indented
//! as far as it is or further, and becomes the child of the one that is left on top. Among rows of
//! one indent, an emphasis such as bold keeps a row open until the next with that same emphasis:
//!
//! ```text
//! Canada       a heading
//! **Pigs**     bold, so it stays open, under Canada
//! Breeding     plain, under Pigs
//!   Boars      indented, under Breeding
//! Other        plain, so it closes Boars and Breeding, and is under Pigs
//! ```

mod label;

pub(crate) use label::{Label, LevelMarks, indent_of, without_indent};

use crate::table::{Span, Table};
use label::{Closing, Emphasis};

/// A row that has a label, with its place among the others.
pub(crate) struct Node {
    pub(crate) row: u32,
    pub(crate) label: Label,
    /// The index of its parent among the nodes.
    pub(crate) parent: Option<usize>,
    /// How many ancestors it has.
    pub(crate) depth: u32,
    pub(crate) has_children: bool,
}

/// A node for each of `rows` that has a label in column `col`, from the top.
pub(crate) fn nest(table: &Table, col: u32, rows: Span, signs: &LevelMarks) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for label in label::read(table, col, rows, signs) {
        let row = label.cell.row;
        // A label that is merged over several rows is one label.
        if let Some(above) = nodes.last().filter(|_| label.goes_on) {
            let (parent, depth) = (above.parent, above.depth);
            nodes.push(Node {
                row,
                label,
                parent,
                depth,
                has_children: false,
            });
            continue;
        }
        let parent = match label.closing {
            Some(Closing::All) => {
                open.clear();
                None
            }
            Some(Closing::Group) => {
                open.pop_if(|top| !nodes[*top].has_children);
                open.pop()
            }
            None => {
                close_before(&label, &mut open, &nodes, signs.slack);
                let parent = open.last().copied();
                open.push(nodes.len());
                parent
            }
        };
        let depth = parent.map_or(0, |parent| nodes[parent].depth + 1);
        if let Some(parent) = parent {
            nodes[parent].has_children = true;
        }
        nodes.push(Node {
            row,
            label,
            parent,
            depth,
            has_children: false,
        });
    }
    share_children_of_merges(&mut nodes);
    nodes
}

/// Puts each of these rows directly under the given one, or under none. A parent with no label in
/// the column gives its only value as one. It fails with a row that is to be a parent and has
/// neither, or that would be among its own ancestors.
pub(crate) fn move_under(
    table: &Table,
    nodes: &mut Vec<Node>,
    moves: &[(Span, Option<u32>)],
) -> Result<(), u32> {
    if moves.is_empty() {
        return Ok(());
    }
    for row in moves.iter().filter_map(|it| it.1) {
        if let Err(index) = nodes.binary_search_by_key(&row, |it| it.row) {
            let label = Label::only_value(table, row).ok_or(row)?;
            for parent in nodes.iter_mut().filter_map(|it| it.parent.as_mut()) {
                *parent += usize::from(*parent >= index);
            }
            let (parent, depth, has_children) = (None, 0, false);
            nodes.insert(
                index,
                Node {
                    row,
                    label,
                    parent,
                    depth,
                    has_children,
                },
            );
        }
    }
    for &(rows, parent) in moves {
        let index_of = |row| nodes.binary_search_by_key(&row, |it| it.row).or(Err(row));
        let parent = parent.map(index_of).transpose()?;
        let first = nodes.partition_point(|node| node.row < rows.first);
        for node in (nodes[first..].iter_mut()).take_while(|node| node.row <= rows.last) {
            node.parent = parent;
        }
    }
    for node in nodes.iter_mut() {
        node.has_children = false;
    }
    for index in 0..nodes.len() {
        let (mut depth, mut above) = (0, nodes[index].parent);
        while let Some(parent) = above {
            if depth as usize == nodes.len() {
                return Err(nodes[parent].row);
            }
            nodes[parent].has_children = true;
            (depth, above) = (depth + 1, nodes[parent].parent);
        }
        nodes[index].depth = depth;
    }
    share_children_of_merges(nodes);
    Ok(())
}

fn share_children_of_merges(nodes: &mut [Node]) {
    for index in 1..nodes.len() {
        if nodes[index].label.goes_on {
            nodes[index].has_children = nodes[index - 1].has_children;
        }
    }
}

/// Closes the open rows that cannot be the parent of `label`.
fn close_before(label: &Label, open: &mut Vec<usize>, nodes: &[Node], slack: u32) {
    let is_level = |index: usize| nodes[index].label.indent.abs_diff(label.indent) <= slack;
    let is_deeper = |index: usize| nodes[index].label.indent > label.indent && !is_level(index);
    let emphasis = |index: usize| nodes[index].label.emphasis;
    while open
        .pop_if(|&mut top| is_deeper(top) || (is_level(top) && emphasis(top) == Emphasis::None))
        .is_some()
    {}
    let level = open.iter().rev().take_while(|&&index| is_level(index));
    if let Some(above) = level
        .into_iter()
        .position(|&index| emphasis(index) == label.emphasis)
    {
        open.truncate(open.len() - above - 1);
    }
}
