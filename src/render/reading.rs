//! The reading of a sheet in words: its tables, the role of each line, and its sums.

use foldhash::{HashMap, HashSet};

use super::{BOLD, DIM, Page};
use crate::base::doubt::Doubt;
use crate::base::phrase::{count, listed};
use crate::base::text::{brief, cut, escape};
use crate::reading::{Arithmetic, Block, Column, ColumnRole, Evidence, Reading, RowRole, Total};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::trim;

/// How many rows or columns a line names in one list.
const MOST_NAMED: usize = 4;
/// A range of up to so many rows is shown without folding.
const MOST_UNFOLDED: u32 = 40;
/// How many figures that are off are listed for one total.
const MOST_MISFITS: usize = 8;

impl Page<'_> {
    pub(super) fn tables(&mut self, reading: &Reading) {
        for (number, table) in (1..).zip(&reading.tables) {
            let range = format!("{}:{}", table.area.top_left(), table.area.bottom_right());
            let line = format!("{number}  {range}  {}", escape(&parts(table).join("; ")));
            self.write(&self.medium.hanging(&line, 3));
        }
        match reading.tables.len() {
            0 => self.remark("the sheet is empty"),
            1 => {}
            _ => self.aside("`tidy --table 1` keeps only the first, and cleans it"),
        }
    }

    /// With `asked`, only the rows and the columns of that range.
    pub(super) fn reading(&mut self, table: &Table, reading: &Reading, asked: Option<Rect>) {
        let mut is_empty = true;
        for (number, block) in (1..).zip(&reading.tables) {
            let Some(shown) = asked.map_or(Some(block.region), |it| it.overlap(block.region))
            else {
                continue;
            };
            if !std::mem::take(&mut is_empty) {
                self.row("");
            }
            self.row(
                &self
                    .medium
                    .paint(BOLD, format!("table {number}, in {}", block.area)),
            );
            let folds = asked.is_none() || shown.rows.len() > MOST_UNFOLDED;
            let mut lines = RowTree::of(table, block).rows(shown.rows, folds);
            lines.extend(columns(block, shown.cols));
            let width = lines.iter().map(|line| line.place.len()).max().unwrap_or(0);
            let room = self
                .medium
                .screen
                .map_or(200, |it| it.width.saturating_sub(width + 13).max(20));
            for ReadingLine { place, role, text } in lines {
                let role = self.medium.paint(DIM, format!("{role:7}"));
                self.row(
                    format!("  {place:width$}  {role}  {}", cut(&escape(&text), room)).trim_end(),
                );
            }
            self.doubts(block.all_doubts());
        }
        match is_empty {
            true => self.remark("there is no table there"),
            false => self.aside("`ROLE` corrects a role or a level, and `sums` checks the totals"),
        }
    }

    pub(super) fn doubts<'a>(&mut self, doubts: impl Iterator<Item = &'a Doubt>) {
        for Doubt { cause, remedy, .. } in doubts {
            let line = format!("doubt: {}; {}", escape(cause), escape(remedy));
            self.write(&self.medium.hanging(&line, 2));
        }
    }

    pub(super) fn sums(&mut self, reading: &Reading) {
        let mut is_empty = true;
        for block in &reading.tables {
            let is_other = |it: &&Total| block.total(Dimension::Row, it.line).is_none();
            let mut totals = Vec::from_iter(
                block
                    .totals
                    .iter()
                    .chain(block.unsummed.iter().filter(is_other)),
            );
            totals.sort_by_key(|total| (total.dimension.pick(0, 1), total.line));
            for total in totals {
                is_empty = false;
                self.write(&self.medium.hanging(&escape(&verdict(total)), 2));
                for misfit in total.misfits.iter().take(MOST_MISFITS) {
                    self.row(&format!(
                        "  {} has {}, which {misfit}",
                        misfit.cell, misfit.figure
                    ));
                }
                if let Some(more @ 1..) = total.misfits.len().checked_sub(MOST_MISFITS) {
                    self.row(&format!("  and so are {}", count(more, "more figure")));
                }
            }
        }
        if is_empty {
            self.remark(
                "no row or column adds up others; `ROLE ROW 9 total` says that row 9 should",
            );
        }
    }
}

/// `row 9 ("Total") adds up rows 3:8`.
fn verdict(total: &Total) -> String {
    let (dimension, noun) = (total.dimension, total.dimension.noun());
    let label = Some(&total.label)
        .filter(|it| !it.is_empty())
        .map(|it| format!(" ({})", brief(it)));
    let name = format!(
        "{noun} {}{}",
        dimension.label(total.line),
        label.unwrap_or_default()
    );
    let Some(parts) = place(dimension, &total.parts, 12) else {
        return match total.evidence {
            Evidence::Unsure => format!("{name} may be a total, and adds up no run of {noun}s"),
            _ => format!("{name} adds up no run of {noun}s"),
        };
    };
    let adds_up = match total.arithmetic {
        Arithmetic::Sum => format!("adds up {parts}"),
        Arithmetic::Difference => format!("is the first of {parts} less the rest"),
        Arithmetic::Mean => format!("is the average of {parts}"),
    };
    match (total.evidence, total.misfits.len()) {
        (Evidence::Unsure, _) => format!("{name} may be the sum of {parts}, or that may be chance"),
        (Evidence::AddsUp, 0) => format!("{name} {adds_up}"),
        (Evidence::AddsUp, off) => {
            format!("{name} {adds_up}, apart from {}:", count(off, "figure"))
        }
        (_, 0) => format!(
            "{name} is no sum of {parts}, and may be a rate, or have parts that are withheld"
        ),
        _ => format!("{name} does not add up {parts}:"),
    }
}

/// One line of `reading`.
struct ReadingLine {
    place: String,
    role: &'static str,
    text: String,
}

/// The rows of one table as a tree.
struct RowTree<'a> {
    table: &'a Table,
    block: &'a Block,
    /// The rows that others are under, or that open a group.
    heads: HashSet<u32>,
    /// For each row, how many groups it is in without having their label.
    groups: HashMap<u32, usize>,
}

impl<'a> RowTree<'a> {
    fn of(table: &'a Table, block: &'a Block) -> RowTree<'a> {
        let mut groups = HashMap::default();
        for group in &block.groups {
            for row in group.rows.iter().filter(|&row| row != group.label.row) {
                *groups.entry(row).or_default() += 1;
            }
        }
        let heads = block
            .parents
            .iter()
            .map(|it| it.1)
            .chain(block.groups.iter().map(|it| it.label.row));
        RowTree {
            table,
            block,

            heads: heads.collect(),
            groups,
        }
    }

    /// With `folds`, a run of plain data under one parent is one line.
    fn rows(&self, rows: Span, folds: bool) -> Vec<ReadingLine> {
        let rows = Vec::from_iter(
            rows.iter()
                .filter(|&row| self.block.role(row) != RowRole::Blank),
        );
        let is_plain =
            |row: &u32| self.block.role(*row) == RowRole::Data && !self.heads.contains(row);
        let place = |row: u32| (self.block.ancestors(row).next(), self.groups.get(&row));
        let is_alike =
            |a: &u32, b: &u32| folds && is_plain(a) && is_plain(b) && place(*a) == place(*b);
        let listed = |run: &[u32]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let depth = self.block.ancestors(first).count() + self.groups.get(&first).unwrap_or(&0);
            let text = match run.len() {
                1 => self.text(first),
                2 => format!("{}; {}", self.text(first), self.text(last)),
                rows => format!(
                    "{} … {} ({})",
                    cut(&self.text(first), 24),
                    cut(&self.text(last), 24),
                    count(rows, "row")
                ),
            };
            ReadingLine {
                place: Dimension::Row.span_label(Span::between(first, last)),
                role: self.block.role(first).into(),
                text: "  ".repeat(depth) + &text,
            }
        };
        rows.chunk_by(is_alike).map(listed).collect()
    }

    /// The labels of a row of data, and all the texts of any other.
    fn text(&self, row: u32) -> String {
        let is_data = matches!(self.block.role(row), RowRole::Data | RowRole::Total);
        let is_shown = |&col: &u32| {
            !is_data
                || self
                    .block
                    .column(col)
                    .is_some_and(|it| it.role == ColumnRole::Labels)
        };
        let texts = self.table.pool().texts();
        let cols = self.block.region.cols.iter().take(100).filter(is_shown);
        let mut values = Vec::from_iter(
            cols.map(|col| trim(texts.of(self.table.content(Cell { row, col }).value))),
        );
        values.retain(|value| !value.is_empty());
        values.dedup();
        values.join(" | ")
    }
}

/// A line for each run of columns that have one role.
fn columns(block: &Block, cols: Span) -> Vec<ReadingLine> {
    let role = |column: &Column| block.role_of_column(column.number);
    let shown = Vec::from_iter(block.columns.iter().filter(|it| cols.contains(it.number)));
    let listed = |run: &[&Column]| {
        let names = run
            .iter()
            .take(50)
            .map(|it| it.names.join(" / "))
            .filter(|it| !it.is_empty());
        ReadingLine {
            place: Dimension::Col
                .span_label(Span::between(run[0].number, run[run.len() - 1].number)),
            role: role(run[0]),
            text: Vec::from_iter(names).join(" | "),
        }
    };
    shown
        .chunk_by(|a, b| role(a) == role(b))
        .map(listed)
        .collect()
}

/// What a table has, as in `"Sales"; header in rows 3:4; labels in column A; a total in row 9`.
fn parts(table: &Block) -> Vec<String> {
    let list = |dimension, lines: Vec<u32>| {
        place(
            dimension,
            &Span::coalesce(lines.into_iter().map(Span::one)),
            MOST_NAMED,
        )
    };
    let mut parts = Vec::from_iter(title(table).map(brief));
    let header = place(Dimension::Row, &Vec::from_iter(table.header), 1);
    parts.push(header.map_or("no header".into(), |rows| format!("header in {rows}")));
    parts.extend(
        list(Dimension::Col, table.columns_that_are(ColumnRole::Labels))
            .map(|cols| format!("labels in {cols}")),
    );
    let (sure, unsure): (Vec<&Total>, Vec<&Total>) = table
        .totals
        .iter()
        .partition(|it| it.evidence != Evidence::Unsure);
    for dimension in Dimension::BOTH {
        let lines = Vec::from_iter(
            sure.iter()
                .filter(|it| it.dimension == dimension)
                .map(|it| it.line),
        );
        let noun = if lines.len() == 1 {
            "a total"
        } else {
            "totals"
        };
        parts.extend(list(dimension, lines).map(|lines| format!("{noun} in {lines}")));
    }
    if !unsure.is_empty() {
        parts.push(format!(
            "unsure whether {} may be totals",
            count(unsure.len(), "row")
        ));
    }
    parts
}

/// The longest of the lines that open a paragraph above the header.
fn title(table: &Block) -> Option<&str> {
    let paragraphs = table.title.chunk_by(|a, b| a.0 + 1 == b.0);
    paragraphs
        .map(|lines| lines[0].1.as_str())
        .max_by_key(|line| line.len())
}

/// `columns A:B, F`; `None` if there are no lines.
fn place(dimension: Dimension, spans: &[Span], most: usize) -> Option<String> {
    let plural = if spans.len() == 1 && spans[0].len() == 1 {
        ""
    } else {
        "s"
    };
    let labels = Vec::from_iter(spans.iter().map(|&span| dimension.span_label(span)));
    (!spans.is_empty()).then(|| format!("{}{plural} {}", dimension.noun(), listed(&labels, most)))
}
