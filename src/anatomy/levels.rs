//! Which signs show how the rows of a table nest: indents, dashes, headings, bold or sums.
//!
//! `nesting` has the fixed rules for each sign. What is guessed here is which of them this table
//! means, since bold may as well mark a total, and a row without figures may just have none.

use super::block::Block;
use super::wording::ends_in_colon;
use crate::nesting::{Node, Signs, nest, without_indent};
use crate::table::{Span, Table};
use crate::values::{Kind, TotalLabel};

/// Sums alone are taken for nesting only in a table of up to so many rows, since each parent is
/// then named in the step.
const MOST_ROWS_BY_SUMS: usize = 5000;
/// The most labels that one sign may list.
const MOST_LISTED: usize = 100;

/// How the labels of one column nest.
pub(crate) struct Levels {
    pub(crate) signs: Signs,
    pub(crate) nodes: Vec<Node>,
    /// The signs that made a parent of some row, in words: `indents`, `bold`.
    pub(crate) shown_by: Vec<&'static str>,
    /// Rows with only a label that were not taken for headings.
    pub(crate) bare_rows: Vec<u32>,
}

impl Levels {
    pub(crate) fn is_indented(&self) -> bool {
        let is_indented = |node: &Node| {
            node.parent
                .is_some_and(|it| self.nodes[it].label.indent < node.label.indent)
        };
        self.nodes.iter().any(is_indented)
    }

    pub(crate) fn count(&self) -> u32 {
        self.nodes.iter().map(|it| it.depth + 1).max().unwrap_or(1)
    }
}

impl Block {
    /// How the labels in `col` nest. The block must be the whole of its sheet.
    pub(crate) fn levels(&self, col: u32) -> Option<Levels> {
        let search = Search {
            block: self,
            table: self.sheet().table(),
            col,
            rows: self.body()?,
        };
        search.may_nest().then(|| search.levels())
    }
}

struct Search<'a> {
    block: &'a Block,
    table: &'a Table,
    col: u32,
    rows: Span,
}

impl Search<'_> {
    fn nest(&self, signs: &Signs) -> Vec<Node> {
        nest(self.table, self.col, self.rows, signs)
    }

    /// A quick look, which spares a long list of plain labels all the rest.
    fn may_nest(&self) -> bool {
        let sheet = self.block.sheet();
        let is_plain = |row: super::Row| {
            let label = row.at(self.col).filter(|_| row.end() > self.col);
            label.is_some_and(|it| sheet.text(it).starts_with(char::is_alphanumeric))
        };
        self.rows.len() as usize <= MOST_ROWS_BY_SUMS
            || self.table.has_look()
            || !self.block.rows().all(is_plain)
    }

    fn levels(&self) -> Levels {
        let mut signs = Signs {
            headings: true,
            ..Signs::default()
        };
        let labels = self.nest(&signs);
        signs.dashes = self.has_dashes(&labels);
        signs.headings = false;
        signs.slack = slack(&self.nest(&signs));
        let by_indent = self.nest(&signs);
        let closers = self.closers(&labels);
        signs.headings = self.has_headings(&labels, &by_indent);
        signs.bold = !self.has_dots(&labels) && self.has_bold_parents(&labels, &closers);
        self.list_closers(&mut signs, &closers);
        if self.is_flat(&self.nest(&signs)) {
            signs = self.by_sums(&labels).unwrap_or(signs);
        }
        self.describe(signs)
    }

    /// Numbers that are padded to one width are not indented.
    fn is_flat(&self, nodes: &[Node]) -> bool {
        let is_number = |node: &Node| Kind::of(&self.name(node)).is_some_and(Kind::is_numeric);
        let mut parents = nodes.iter().filter(|node| node.has_children);
        parents.all(|node| is_number(node) && !node.label.is_last_value && !node.label.is_bold)
            && nodes.iter().filter(|node| node.depth > 0).all(is_number)
    }

    /// Keeps only the signs that change something, and names them.
    fn describe(&self, mut signs: Signs) -> Levels {
        let nodes = self.nest(&signs);
        let changes = |without: Signs| !is_same(&nodes, &self.nest(&without));
        signs.headings &= changes(Signs {
            headings: false,
            ..signs.clone()
        });
        signs.bold &= changes(Signs {
            bold: false,
            ..signs.clone()
        });
        let named = [
            ("dashes", signs.dashes),
            ("headings", signs.headings),
            ("bold", signs.bold),
        ];
        let mut shown_by: Vec<&str> = named.iter().filter(|it| it.1).map(|it| it.0).collect();
        let plain = Signs {
            slack: signs.slack,
            ..Signs::default()
        };
        if self.nest(&plain).iter().any(|node| node.depth > 0) {
            shown_by.insert(0, "indents");
        }
        shown_by.extend((!signs.parents.is_empty()).then_some("sums"));
        let is_bare = |node: &&Node| node.label.is_last_value && !node.has_children;
        Levels {
            bare_rows: nodes.iter().filter(is_bare).map(|node| node.row).collect(),
            nodes: if self.is_flat(&nodes) {
                Vec::new()
            } else {
                nodes
            },
            signs,
            shown_by,
        }
    }

    fn name(&self, node: &Node) -> String {
        let signs = Signs {
            dashes: true,
            ..Signs::default()
        };
        node.label.name(self.table, &signs)
    }

    fn is_bare_total(&self, node: &Node) -> bool {
        TotalLabel::of(&self.name(node)) == Some(TotalLabel::Is)
    }

    /// Whoever marks levels with dots marks them all so, and bold adds no other.
    fn has_dots(&self, labels: &[Node]) -> bool {
        let texts = self.table.pool().texts();
        let is_dotted = |node: &&Node| texts.get(node.label.text).starts_with(['.', '…']);
        labels.iter().filter(is_dotted).count() * 2 > labels.len()
    }

    fn has_dashes(&self, labels: &[Node]) -> bool {
        let texts = self.table.pool().texts();
        let indent = |node: &Node, dashes| {
            let signs = Signs {
                dashes,
                ..Signs::default()
            };
            without_indent(texts.get(node.label.text), &signs).0
        };
        labels
            .iter()
            .any(|node| indent(node, true) > indent(node, false))
    }

    /// Whether rows with only a label head the rows below, where no indent shows it. They do if
    /// the table opens with one, or if each is set off from the data by its look or its wording.
    fn has_headings(&self, labels: &[Node], by_indent: &[Node]) -> bool {
        let has_indented_rows = |node: &Node| {
            let index = by_indent.binary_search_by_key(&node.row, |it| it.row);
            index.is_ok_and(|index| by_indent[index].has_children)
        };
        let sheet = self.block.sheet();
        let is_set_off = |node: &Node| {
            node.label.is_bold
                || node.label.cell.col != self.col
                || sheet.row(node.row).has_merge()
                || ends_in_colon(&self.name(node))
        };
        let is_heading = |node: &Node| node.label.is_last_value;
        let mut plain = (0..labels.len().saturating_sub(1)).filter(|&index| {
            let node = &labels[index];
            is_heading(node) && !has_indented_rows(node) && !is_set_off(node)
        });
        let is_overall =
            |node: &Node| node.label.is_bold || TotalLabel::of(&self.name(node)).is_some();
        plain.next().is_none_or(|first| {
            let follows_a_heading = first > 0 && is_heading(&labels[first - 1]);
            follows_a_heading || labels[..first].iter().all(is_overall)
        })
    }

    /// Bold marks parents if the table or a section opens with it, not if it only marks the totals
    /// below their rows, or picks out one row of a list.
    fn has_bold_parents(&self, labels: &[Node], closers: &[usize]) -> bool {
        let is_total =
            |index: usize| closers.contains(&index) || self.is_bare_total(&labels[index]);
        let mut named = (0..labels.len()).filter(|&index| !is_total(index));
        let is_bold = |index: usize| labels[index].label.is_bold;
        let is_heading = |index: usize| labels[index].label.is_last_value;
        let adds_up = |index: usize| {
            let total = self.block.total(labels[index].row);
            total.is_some_and(|total| total.of.is_some())
        };
        let opens = named
            .clone()
            .find(|&index| is_bold(index) || !is_heading(index));
        opens.is_some_and(is_bold) || named.any(|it| is_bold(it) && (is_heading(it) || adds_up(it)))
    }

    /// The indexes of the totals that come after their rows.
    fn closers(&self, labels: &[Node]) -> Vec<usize> {
        let is_closer = |&index: &usize| {
            let node = &labels[index];
            let Some(total) = self.block.total(node.row).filter(|total| total.is_sure) else {
                return false;
            };
            let follows_data = index > 0 && !labels[index - 1].label.is_last_value;
            let next = labels.get(index + 1);
            let is_last = next.is_none_or(|it| it.label.is_last_value || self.is_bare_total(it));
            let has_indented_rows = next.is_some_and(|it| it.label.indent > node.label.indent);
            match total.of {
                Some(run) => run.last < node.row,
                None => {
                    follows_data && (is_last || (self.is_bare_total(node) && !has_indented_rows))
                }
            }
        };
        (0..labels.len()).filter(is_closer).collect()
    }

    /// Names the totals in `signs`, if they would otherwise head the rows after them or fall under
    /// the wrong parent.
    fn list_closers(&self, signs: &mut Signs, closers: &[usize]) {
        let all = self.nest(&Signs {
            headings: true,
            ..signs.clone()
        });
        let nodes = self.nest(signs);
        let outermost = |row: u32| {
            let mut index = nodes.binary_search_by_key(&row, |node| node.row).ok()?;
            nodes[index].parent?;
            while let Some(parent) = nodes[index].parent {
                index = parent;
            }
            Some(index)
        };
        let mut listed = signs.clone();
        for &index in closers {
            let node = &all[index];
            let is_in_a_group = match self.block.total(node.row).and_then(|total| total.of) {
                Some(run) => outermost(run.first).is_some_and(|it| outermost(run.last) == Some(it)),
                None => {
                    index + 1 < all.len()
                        || outermost(node.row).is_some_and(|it| {
                            node.label.indent == all[index - 1].label.indent
                                && node.label.indent > nodes[it].label.indent
                        })
                }
            };
            let list = if is_in_a_group {
                &mut listed.subtotals
            } else {
                &mut listed.tops
            };
            list.push(node.label.name(self.table, signs));
        }
        // A first row that only says `Total` names no group, however bold it is.
        if let [first, second, ..] = &nodes[..]
            && self.is_bare_total(first)
            && second.label.indent <= first.label.indent
        {
            listed.tops.push(first.label.name(self.table, signs));
        }
        for list in [&mut listed.subtotals, &mut listed.tops] {
            list.sort();
            list.dedup();
        }
        listed.tops.retain(|name| !listed.subtotals.contains(name));
        let is_short = listed.subtotals.len() + listed.tops.len() <= MOST_LISTED;
        if is_short && !is_same(&nodes, &self.nest(&listed)) {
            *signs = listed;
        }
    }

    /// The outermost rows that add up some of the rows below them. One that adds up all of them
    /// is the total of the table, and no level.
    fn by_sums(&self, labels: &[Node]) -> Option<Signs> {
        if labels.len() > MOST_ROWS_BY_SUMS {
            return None;
        }
        let run_below = |node: &Node| {
            let total = self.block.total(node.row).filter(|total| total.is_sure)?;
            total
                .of
                .filter(|run| run.first > node.row && !self.is_bare_total(node))
        };
        let runs: Vec<Span> = labels.iter().filter_map(run_below).collect();
        let covers_all = |run: Span| runs.iter().all(|other| other.overlap(run) == Some(*other));
        let (mut signs, mut end) = (Signs::default(), None);
        let mut others = Vec::new();
        for node in labels {
            let name = node.label.name(self.table, &signs);
            let is_inside = end.is_some_and(|end| node.row <= end);
            match run_below(node).filter(|&run| !is_inside && !covers_all(run)) {
                Some(run) => {
                    signs.parents.push(name);
                    end = Some(run.last);
                }
                None if !is_inside && end.take().is_some() => signs.tops.push(name),
                None => others.push(name),
            }
        }
        let is_listed = |name: &String| signs.parents.contains(name) || signs.tops.contains(name);
        let is_clear = !others.iter().any(is_listed);
        (is_clear && (2..=MOST_LISTED).contains(&signs.parents.len())).then_some(signs)
    }
}

/// One space, if nearly all rows are indented by more than that under their parents. Those that
/// are not were typed with a space too many or too few.
fn slack(nodes: &[Node]) -> u32 {
    let step = |node: &Node| {
        Some((
            node.parent?,
            node.label.indent.abs_diff(nodes[node.parent?].label.indent),
        ))
    };
    let mut steps: Vec<(usize, u32)> = nodes.iter().filter_map(step).collect();
    steps.sort_unstable();
    steps.dedup();
    let small = steps.iter().filter(|&&(_, step)| step == 1).count();
    u32::from(small > 0 && small * 2 <= steps.len())
}

fn is_same(one: &[Node], other: &[Node]) -> bool {
    let family = |nodes: &[Node], node: &Node| (node.row, node.parent.map(|it| nodes[it].row));
    let ones = one.iter().map(|node| family(one, node));
    ones.eq(other.iter().map(|node| family(other, node)))
}
