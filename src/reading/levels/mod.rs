//! Which row is under which.
//!
//! The rows are taken from the top. Each goes under the row above it, under one of that row's
//! ancestors, or under none, and the signs of each of those places are scored. A `ROLE` and the
//! groups of a workbook are not scored but obeyed.

pub(super) mod groups;
mod signs;

use std::collections::BTreeMap;

use super::block::{Column, ColumnRole, Group, RowRole, Total};
use super::reader::Reader;
use super::rows::Frame;
use super::sheet::{Entry, Origin, Row};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::nesting::{self, indent_of};
use crate::table::Dimension;
use crate::values::{Kind, TotalLabel, trim};
use signs::{Item, Precedents, Survey};

/// Another place is a doubt if it is this near.
const NEAR: f64 = 0.1;
/// No row is put deeper than this, unless it is told to.
const MOST_LEVELS: usize = 12;
/// A table of more rows than this is a plain list if its first and last so many are.
const SAMPLE: usize = 2000;

#[derive(Default)]
pub(super) struct Tree {
    /// The column whose labels nest, if any do.
    pub(super) column: Option<u32>,
    pub(super) parents: Vec<(u32, u32)>,
    pub(super) doubts: Vec<Doubt>,
}

/// What is known of a table by the time that its levels are read.
pub(super) struct Levels<'a> {
    pub(super) frame: &'a Frame,
    pub(super) columns: &'a [Column],
    pub(super) totals: &'a [Total],
    pub(super) reader: &'a Reader<'a>,
}

impl Levels<'_> {
    /// The columns of labels before the first column of figures.
    fn leading(&self) -> Vec<u32> {
        let columns = self.columns.iter().filter(|it| it.role != ColumnRole::Note);
        let leading = columns.take_while(|it| it.role == ColumnRole::Labels);
        leading.map(|column| column.number).collect()
    }

    fn total(&self, row: u32) -> Option<&Total> {
        let index = self.totals.binary_search_by_key(&row, |it| it.line);
        self.totals.get(index.ok()?)
    }

    /// `wrapped` rows only end the label above them.
    pub(super) fn tree(&self, groups: &[Group], wrapped: &[u32]) -> Result<Tree> {
        let mut cols = self.leading();
        let has_figures = self.columns.iter().any(|it| it.role == ColumnRole::Figures);
        let last_label = cols.last().copied().filter(|_| has_figures);
        cols.retain(|&col| groups.iter().all(|group| group.label.col != col));
        let (Some(col), Some(last_label)) = (self.column_of_levels(&cols), last_label) else {
            return Ok(Tree::default());
        };
        if self.is_plain_list(col) {
            return Ok(Tree::default());
        }
        let mut items = Vec::new();
        for row in self
            .frame
            .body()
            .filter(|row| !wrapped.contains(&row.number))
        {
            let is_heading = self.frame.role(row.number) == RowRole::Heading;
            let is_apart = |it: &Entry| it.col() > last_label || cols.contains(&it.col());
            let heading = row.only_own().filter(|it| is_heading && is_apart(it));
            if let Some(entry) = heading.or(row.at(col).filter(|it| it.origin != Origin::Left)) {
                let is_bare = is_heading || row.own().all(|it| it.col() <= last_label);
                items.push(Item::of(
                    self.frame,
                    row,
                    entry,
                    col,
                    is_bare,
                    self.total(row.number),
                ));
            }
        }
        let mut told = self.by_outline(&items);
        let outer = groups.iter().filter(|group| group.label.col < col);
        for first in outer.map(|group| group.rows.first) {
            let item = items.get(items.partition_point(|item| item.row < first));
            told.extend(item.map(|item| (item.row, None)));
        }
        told.extend(&self.reader.corrections.parents);
        let mut tree = self.grow(&Survey::of(self.frame, items), &told)?;
        tree.column = Some(col).filter(|_| !tree.parents.is_empty());
        Ok(tree)
    }

    /// The one with the most headings, or else the most indents, or else the most text.
    fn column_of_levels(&self, cols: &[u32]) -> Option<u32> {
        let sheet = &self.frame.sheet;
        let rows = || self.frame.body().take(SAMPLE);
        let merit = |&col: &u32| {
            let headings = rows()
                .filter(|row| row.is_lone() && row.start() == col)
                .count();
            let mut indents = Vec::from_iter(rows().filter_map(|row| self.indent(row, col)));
            indents.dedup();
            let words = rows()
                .filter_map(|row| row.at(col))
                .filter(|it| it.kind == Kind::Word);
            let letters: usize = words.map(|it| sheet.text(it).trim().len()).sum();
            (indents.len() > 2, headings, letters)
        };
        cols.iter().copied().rev().max_by_key(merit)
    }

    fn indent(&self, row: Row, col: u32) -> Option<u32> {
        let (sheet, entry) = (&self.frame.sheet, row.at(col)?);
        let look = sheet.table().look(row.cell(col));
        Some(indent_of(
            &sheet.text(entry),
            look,
            &nesting::Signs::default(),
        ))
    }

    /// A quick look, which spares a long list of plain labels all the rest.
    fn is_plain_list(&self, col: u32) -> bool {
        let (sheet, table) = (&self.frame.sheet, self.frame.sheet.table());
        let is_plain = |row: Row| {
            let label = row.at(col).filter(|_| row.end() > col);
            let look = table.look(row.cell(col));
            label.is_some_and(|it| sheet.text(it).starts_with(char::is_alphanumeric))
                && !look.font.bold
                && look.indent == 0
        };
        self.frame.rows.len() as usize > SAMPLE
            && self.totals.len() < 2
            && self.reader.corrections.parents.is_empty()
            && !table.has_outline(Dimension::Row)
            && self.frame.body().all(is_plain)
    }

    /// The parents that a workbook's groups of rows give. The row that sums up a group stands above
    /// it or below it. One below that is called a total is no parent, and leaves it to the signs.
    fn by_outline(&self, items: &[Item]) -> BTreeMap<u32, Option<u32>> {
        let (sheet, table) = (&self.frame.sheet, self.frame.sheet.table());
        let level = |item: &Item| table.outline_level(Dimension::Row, item.row);
        let steps = |test: fn(u8, u8) -> bool| {
            let pairs = items.windows(2);
            pairs.filter(move |pair| test(level(&pair[0]), level(&pair[1])))
        };
        if !table.has_outline(Dimension::Row) || steps(|a, b| a != b).next().is_none() {
            return BTreeMap::new();
        }
        let lowest = items.iter().map(level).min();
        let is_lowest = |item: Option<&Item>| item.map(level) == lowest;
        let is_total = |item: &Item| TotalLabel::of(&sheet.text(item.entry)).is_some();
        let has_closers = steps(|a, b| a > b).any(|pair| is_total(&pair[1]));
        let mut order: Vec<&Item> = items.iter().collect();
        match (is_lowest(items.first()), is_lowest(items.last())) {
            (true, _) if table.summary_comes_first(Dimension::Row) => {}
            (true, false) => {}
            (false, true) if !has_closers => order.reverse(),
            _ => return BTreeMap::new(),
        }
        let (mut told, mut open) = (BTreeMap::new(), Vec::<&Item>::new());
        for item in order {
            while open.pop_if(|other| level(other) >= level(item)).is_some() {}
            told.insert(item.row, open.last().map(|parent| parent.row));
            open.push(item);
        }
        told
    }

    /// `told` gives the rows whose parents are known.
    fn grow(&self, survey: &Survey, told: &BTreeMap<u32, Option<u32>>) -> Result<Tree> {
        let (items, mut tree) = (&survey.items, Tree::default());
        let index_of = |row: u32| items.binary_search_by_key(&row, |item| item.row).ok();
        let mut parents: Vec<Option<usize>> = vec![None; items.len()];
        let (mut open, mut precedents) = (Vec::<usize>::new(), Precedents::default());
        for (index, item) in items.iter().enumerate() {
            self.reader.progress.check()?;
            let above = open.last().copied();
            let mut parent = above.and_then(|above| parents[above]);
            let goes_on = item.entry.origin == Origin::Above;
            let is_told_heading =
                |it: usize| self.reader.corrections.row(items[it].row) == Some(RowRole::Heading);
            if above.is_some_and(is_told_heading) && !is_told_heading(index) {
                parent = above;
            } else if let Some(above) = above.filter(|_| !goes_on)
                && !item.goes_with(&items[above], parent.map(|it| &items[it]))
            {
                let doubt;
                (parent, doubt) = self.choose(survey, index, &open, &precedents);
                tree.doubts
                    .extend(doubt.filter(|_| !told.contains_key(&item.row)));
            }
            if let Some(row) = told.get(&item.row) {
                parent = row.and_then(index_of);
            }
            // Corrections may contradict each other, and no row can be its own ancestor.
            let ancestors = std::iter::successors(parent, |&it| parents[it]);
            let mut path: Vec<usize> = ancestors.collect();
            if path.contains(&index) {
                path.clear();
            }
            parents[index] = path.first().copied();
            tree.parents
                .extend(parents[index].map(|it| (item.row, items[it].row)));
            if let Some(above) = above.filter(|_| !goes_on) {
                precedents.note(&items[above], item, parents[index] == Some(above));
            }
            if !goes_on {
                open = path
                    .into_iter()
                    .rev()
                    .filter(|&it| it < index)
                    .chain([index])
                    .collect();
            }
            if item.ends_group && open.len() > 1 && items[open[open.len() - 2]].setting.is_bare {
                open.truncate(open.len() - 2);
            }
        }
        Ok(tree)
    }

    /// The likeliest parent among the `open` items, and a doubt if another is nearly as likely.
    fn choose(
        &self,
        survey: &Survey,
        index: usize,
        open: &[usize],
        precedents: &Precedents,
    ) -> (Option<usize>, Option<Doubt>) {
        let item = &survey.items[index];
        let parent = |depth: usize| open[..depth].last().copied();
        let row = |depth: usize| parent(depth).map(|it| survey.items[it].row);
        let score = |depth: usize| {
            let subject = format_args!("parent {} {}", item.row, row(depth).unwrap_or(0));
            (
                self.reader.score(
                    subject,
                    &[("level", &survey.signs(index, open, depth, precedents))],
                )[0],
                depth,
            )
        };
        // A row stays with a parent that is proved to add it up.
        let mut with_children = open
            .iter()
            .take(MOST_LEVELS.min(open.len().saturating_sub(1)));
        let least = with_children.rposition(|&it| survey.items[it].adds_up(item));
        let depths = least.map_or(0, |it| it + 1)..=open.len().min(MOST_LEVELS);
        let mut places: Vec<(f64, usize)> = depths.map(score).collect();
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(best, depth), (second, rival), ..] = places[..] else {
            return (places.first().and_then(|it| parent(it.1)), None);
        };
        let doubt = (best - second < NEAR).then(|| {
            let words =
                |depth| row(depth).map_or("under no row".into(), |it| format!("under row {it}"));
            let line = |depth| {
                let place = row(depth).map_or("top".into(), |it| format!("under {it}"));
                format!("`ROLE ROW {} {place}`", item.row)
            };
            let subject = trim(&self.frame.sheet.text(item.entry)).into_owned();
            let label = brief(&subject);
            Doubt::new(
                DoubtKind::Level,
                format!(
                    "row {} ({label}) is read as {}, and may be {}",
                    item.row,
                    words(depth),
                    words(rival)
                ),
                format!("type {} or {} first", line(depth), line(rival)),
            )
            .about(subject)
            .guessing(format!("it is put {}", words(depth)))
        });
        (parent(depth), doubt)
    }
}
