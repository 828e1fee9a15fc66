//! Takes the empty end off ranges where that cannot change a spreadsheet's result, and finds the
//! ranges that the engine is known to read otherwise than a spreadsheet does.
//!
//! The engine visits every cell of `A:B`, a million rows. And its search in sorted keys takes an empty
//! cell for 0, where a spreadsheet passes over it, so `VLOOKUP(x,A:B,2)` would find the very last row.

use ironcalc_base::expressions::parser::Node;

use super::book::BookAddress;
use super::value::Scalar;
use crate::table::{Cell, Rect, Span};

/// What a function does with a range.
#[derive(Clone, Copy)]
enum RangeUse {
    Values,
    /// Its cells are tested by a criterion such as `"<>pear"`, which the engine lets only texts pass.
    Unlike,
    /// It searches the first column, the first row, or the range's only line if `down` is `None`.
    Keys {
        down: Option<bool>,
        sorted: bool,
    },
}

/// The cells that the engine has at the moment.
pub(super) trait Filled {
    /// `None` for an empty cell, and `Scalar::Empty` for a formula that is about to be worked out.
    fn value(&self, place: BookAddress) -> Option<Scalar>;
    /// No cell of the sheet is filled below or to the right of this one.
    fn corner(&self, sheet: usize) -> Cell;
}

/// The ranges of a formula that may be shortened.
pub(super) struct Ranges(Vec<(RangeUse, Node)>);

/// For each of a formula's [`Ranges`], its new last cell if it has one.
pub(super) type Ends = Vec<Option<Cell>>;

impl Ranges {
    pub(super) fn of(tree: &mut Node) -> Ranges {
        let mut found = Vec::new();
        visit(tree, &mut |role, range| found.push((role, range.clone())));
        Ranges(found)
    }

    /// For the formula's copy `at` this cell. `None` if a range would mislead the engine.
    pub(super) fn ends(&self, at: Cell, cells: &impl Filled) -> Option<Ends> {
        let mut ends = Vec::with_capacity(self.0.len());
        for (role, range) in &self.0 {
            let end = match cells_of(range, at) {
                Some((sheet, whole)) => Some(end_of(whole, sheet, *role, cells)?)
                    .filter(|&end| end != whole.bottom_right()),
                None => None,
            };
            ends.push(end);
        }
        Some(ends)
    }
}

/// The formula with these ends.
pub(super) fn shortened(tree: &Node, ends: &Ends) -> Node {
    let (mut tree, mut ends) = (tree.clone(), ends.iter());
    visit(&mut tree, &mut |_, range| {
        if let Some(Some(end)) = ends.next()
            && let Node::RangeKind {
                absolute_row2,
                absolute_column2,
                row2,
                column2,
                ..
            } = range
        {
            (*absolute_row2, *absolute_column2) = (true, true);
            (*row2, *column2) = (end.row as i32, end.col as i32);
        }
    });
    tree
}

fn end_of(whole: Rect, sheet: usize, role: RangeUse, cells: &impl Filled) -> Option<Cell> {
    let (first, last, corner) = (whole.top_left(), whole.bottom_right(), cells.corner(sheet));
    let used = Cell {
        row: corner.row.clamp(first.row, last.row),
        col: corner.col.clamp(first.col, last.col),
    };
    let value = |cell: Cell| cells.value(BookAddress { sheet, cell });
    let (down, sorted) = match role {
        RangeUse::Values => return Some(used),
        RangeUse::Unlike => {
            let (rows, cols) = (
                Span::between(first.row, used.row),
                Span::between(first.col, used.col),
            );
            let values = || Rect { rows, cols }.cells().map(value);
            let has_text = values().any(|it| matches!(it, Some(Scalar::Text(_))));
            let has_other = values().any(|it| !matches!(it, Some(Scalar::Text(_) | Scalar::Empty)));
            return (!has_text || !has_other).then_some(last);
        }
        RangeUse::Keys { down, sorted } => (down, sorted),
    };
    let down = match down {
        Some(down) => down,
        None if whole.cols.len() == 1 || whole.rows.len() == 1 => whole.cols.len() == 1,
        None => return Some(last),
    };
    let on = |line: u32, cell: Cell| match down {
        true => Cell { row: line, ..cell },
        false => Cell { col: line, ..cell },
    };
    let key = |line: u32| value(on(line, first));
    let (start, stop) = if down {
        (first.row, used.row)
    } else {
        (first.col, used.col)
    };
    let end = (start..=stop)
        .rfind(|&line| key(line).is_some())
        .unwrap_or(start);
    // Of equal keys a spreadsheet finds the last, and the engine any.
    let misleads =
        |line: u32| key(line).is_none_or(|it| it != Scalar::Empty && Some(it) == key(line + 1));
    (!sorted || !(start..end).any(misleads)).then(|| on(end, last))
}

/// `None` if its corners are not the first and the last cell, in this order.
fn cells_of(range: &Node, at: Cell) -> Option<(usize, Rect)> {
    let &Node::RangeKind {
        sheet_index,
        absolute_row1,
        absolute_column1,
        row1,
        column1,
        absolute_row2,
        absolute_column2,
        row2,
        column2,
        ..
    } = range
    else {
        return None;
    };
    let line = |line: i32, is_fixed: bool, own: u32| {
        (if is_fixed { 0 } else { own })
            .checked_add_signed(line)
            .filter(|&line| line > 0)
    };
    let rows = Span::new(
        line(row1, absolute_row1, at.row)?,
        line(row2, absolute_row2, at.row)?,
    )?;
    let cols = Span::new(
        line(column1, absolute_column1, at.col)?,
        line(column2, absolute_column2, at.col)?,
    )?;
    Some((sheet_index as usize, Rect { rows, cols }))
}

fn role(function: &str, index: usize, arguments: &[Node]) -> Option<RangeUse> {
    let keys = |down, switch: usize| {
        let is_exact = matches!(
            arguments.get(switch),
            Some(Node::BooleanKind(false) | Node::NumberKind(0.0) | Node::EmptyArgKind)
        ) || matches!(arguments.get(switch), Some(Node::FunctionKind { kind, .. }) if kind.to_xlsx_string() == "FALSE");
        Some(RangeUse::Keys {
            down,
            sorted: !is_exact,
        })
    };
    match (function, index) {
        ("VLOOKUP", 1) => keys(Some(true), 3),
        ("HLOOKUP", 1) => keys(Some(false), 3),
        ("MATCH", 1) => keys(None, 2),
        ("LOOKUP", 1) => Some(RangeUse::Keys {
            down: None,
            sorted: true,
        }),
        // These pass over empty cells, and do not ask how large a range is.
        ("AVERAGE" | "COUNT" | "COUNTA" | "MAX" | "MEDIAN" | "MIN" | "PRODUCT", _)
        | ("LARGE" | "SMALL", 0)
        | ("RANK" | "RANK.EQ", 1)
        | ("SUBTOTAL", 1..) => Some(RangeUse::Values),
        (
            "COUNTIF" | "COUNTIFS" | "SUMIF" | "SUMIFS" | "AVERAGEIF" | "AVERAGEIFS" | "MAXIFS"
            | "MINIFS",
            _,
        ) => is_unlike_text(arguments.get(index + 1)?).then_some(RangeUse::Unlike),
        _ => None,
    }
}

fn is_unlike_text(criterion: &Node) -> bool {
    match criterion {
        Node::StringKind(text) => text.strip_prefix("<>").is_some_and(|rest| {
            !rest.is_empty() && !rest.contains(['*', '?']) && rest.parse::<f64>().is_err()
        }),
        Node::OpConcatenateKind { left, .. } => {
            matches!(&**left, Node::StringKind(text) if text == "<>")
        }
        _ => false,
    }
}

fn visit(node: &mut Node, found: &mut dyn FnMut(RangeUse, &mut Node)) {
    match node {
        Node::FunctionKind { kind, args } => {
            let name = kind.to_xlsx_string();
            for index in 0..args.len() {
                match role(name.trim_start_matches("_xlfn."), index, args) {
                    Some(role) if matches!(args[index], Node::RangeKind { .. }) => {
                        found(role, &mut args[index])
                    }
                    _ => visit(&mut args[index], found),
                }
            }
        }
        Node::OpConcatenateKind { left, right }
        | Node::OpSumKind { left, right, .. }
        | Node::OpProductKind { left, right, .. }
        | Node::OpPowerKind { left, right }
        | Node::CompareKind { left, right, .. } => {
            visit(left, found);
            visit(right, found);
        }
        Node::UnaryKind { right: child, .. } | Node::ImplicitIntersection { child, .. } => {
            visit(child, found)
        }
        _ => {}
    }
}
