//! `fit place`: gives an edit the rows and columns that its numbers and letters mean in this edition.
//!
//! The line has a legend of the table as it was when the edit was typed. In
//! `fit place COLS made,A:C ROW 9 bottom THEN NUMBER C2:C9`, that table had a column that an edit had made
//! and then the first file's columns A to C, and its row 9 was the last above the notes.
//!
//! A span of columns takes in the new ones that a person would have taken in: a further month, or
//! one more column of figures between two others. An edit is known here by the places that it lists.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;

use super::anchor::Anchor;
use super::edition::Edition;
use super::run::{Run, text};
use super::wanted::{Need, spans};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::edits::{
    CopyRange, Delete, Difference, Edit, Keep, Place, Put, Rename, Set, Unpivot, describe_name,
};
use crate::pairing::period_key;
use crate::syntax::{Arguments, Extent, Extents, Header, Line, Lines, Range};
use crate::table::{Cell, Dimension, Size, Span, Table};

/// A span of columns that ends here was typed with an open end.
pub(crate) const OPEN: u32 = Size::MAX.cols;

#[derive(Clone, Default)]
pub(crate) struct Legend {
    /// For each column, its letters in the first file. One that an edit had made has its name, if that
    /// lasts, or else the word `made`. There are none if all stood as in that file.
    pub(crate) columns: Vec<Line>,
    /// A row that is not among these keeps its number.
    pub(crate) rows: BTreeMap<u32, Anchor>,
}

impl Legend {
    pub(super) fn read(args: &mut Arguments) -> Result<Legend> {
        let (mut columns, mut rows) = (Vec::new(), BTreeMap::new());
        let listed = args.keyword("COLS")?.then(|| args.lines(Dimension::Col));
        for part in listed.transpose()?.iter().flat_map(Lines::parts) {
            match part.span() {
                Some(cols) => columns.extend(cols.iter().map(Line::At)),
                None => columns.extend(part.into_line()),
            }
            columns.truncate(OPEN as usize);
        }
        while args.keyword("ROW")? {
            rows.insert(args.number("a row")?, Anchor::read(args)?);
        }
        args.expect_keyword("THEN")?;
        Ok(Legend { columns, rows })
    }

    fn source(&self, letter: u32) -> Option<Line> {
        let own = (self.columns.is_empty() && letter > 0).then_some(Line::At(letter));
        own.or_else(|| self.columns.get((letter as usize).checked_sub(1)?).cloned())
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goes_on = |a: &Line, b: &Line| matches!(*a, Line::At(col) if *b == Line::At(col + 1));
        let runs = self.columns.chunk_by(goes_on);
        let spell = |run: &[Line]| match run {
            [first, .., last] => Lines::between(first.clone(), last.clone()).to_string(),
            _ => run[0].spell(Dimension::Col),
        };
        f.write_str("place")?;
        if !self.columns.is_empty() {
            write!(f, " COLS {}", Vec::from_iter(runs.map(spell)).join(","))?;
        }
        for (row, anchor) in &self.rows {
            write!(f, " ROW {row} {anchor}")?;
        }
        f.write_str(" THEN")
    }
}

pub(super) struct Placing<'a, 'r> {
    run: &'a mut Run<'r>,
    edition: &'a Edition,
    legend: &'a Legend,
    table: Table,
    /// Where the rows of the legend are now. For a line of the title that is its cell.
    rows: HashMap<u32, Option<(u32, Option<u32>)>>,
    /// For each of those that is missing, its key and what is the matter.
    pub(super) lost_rows: Vec<(String, String)>,
}

/// Why an edit has no places here. With no cause, all that it would work on is missing, and the
/// result does not need that.
type Gap = Option<String>;

impl<'a, 'r> Placing<'a, 'r> {
    pub(super) fn new(run: &'a mut Run<'r>, edition: &'a Edition, legend: &'a Legend) -> Self {
        let (mut rows, mut lost_rows, table) =
            (HashMap::default(), Vec::new(), run.table().clone());
        for (&row, anchor) in &legend.rows {
            let found = anchor.find(run, edition);
            lost_rows.extend(found.clone().err().map(|why| (anchor.to_string(), why)));
            rows.insert(row, found.ok());
        }
        Placing {
            run,
            edition,
            legend,
            table,
            rows,
            lost_rows,
        }
    }

    /// The edits to make in place of `edit`: one, or none if it has nothing to do here. A `PUT`
    /// becomes several if its columns are no longer side by side.
    pub(super) fn edits(&mut self, edit: &Edit) -> Result<Vec<Edit>> {
        let mut outcome = Ok(());
        let placed =
            edit.with_places(|it| outcome = outcome.clone().and_then(|()| self.place(it, edit)));
        let mut edits = Vec::new();
        match (outcome, edit.as_operation::<Put>()) {
            (Ok(()), _) => edits.push(placed),
            (Err(_), Some(put)) => {
                for (col, &value) in (put.first.col..).zip(&put.values) {
                    let range = Cell { col, ..put.first }.into();
                    edits.extend(self.edits(&Edit::new(Set { range, value }))?);
                }
            }
            (Err(gap), None) => gap.map_or(Ok(()), |cause| Err(Error::new(cause)))?,
        }
        Ok(edits)
    }

    fn place(&mut self, place: Place, edit: &Edit) -> Result<(), Gap> {
        match place {
            Place::Cells(range) | Place::Along(Dimension::Row, range) => {
                self.range(range, edit, false)?
            }
            Place::Along(_, range) | Place::Block(range) => self.range(range, edit, true)?,
            Place::Rightwards(first, count) => {
                let cols = (first.col..first.col + count).map(|col| self.one(col, edit));
                let [cols] = spans(&cols.collect::<Result<Vec<_>, _>>()?)[..] else {
                    return Err(None);
                };
                *first = Dimension::Row.cell(self.row(first.row)?, cols.first);
            }
            Place::Lines(lines) if let Some(typed) = lines.fixed() => {
                let found = match lines.dimension() {
                    Dimension::Row => Vec::from_iter(typed.iter().flat_map(|&it| self.rows(it))),
                    Dimension::Col => spans(&self.columns(&typed, edit)?.concat()),
                };
                *lines = Lines::of_spans(lines.dimension(), &found).ok_or(None)?;
            }
            Place::Lines(_) | Place::Before(_, Line::At(1)) => {}
            Place::Before(Dimension::Row, Line::At(row)) => *row = self.row(*row)?,
            Place::Column(line) | Place::Before(_, line) => self.line(line, edit)?,
            Place::Rows(rows) => *rows = self.rows(*rows)?,
            Place::Condition(condition) => {
                let is_on_rows = condition.dimension() == Dimension::Row;
                for clause in condition.clauses_mut() {
                    let objections = self.run.objections.len();
                    match &mut clause.place {
                        Some(line) if is_on_rows => self.line(line, edit)?,
                        Some(Line::At(row)) => *row = self.row(*row)?,
                        _ => {}
                    }
                    // A row that lacks its figures lacks them in any month, however many there are.
                    if clause.test.equal_to() == Some("") {
                        self.run.objections.truncate(objections);
                    }
                }
            }
        }
        Ok(())
    }

    fn row(&self, typed: u32) -> Result<u32, Gap> {
        let found = self
            .rows
            .get(&typed)
            .unwrap_or(&Some((typed, None)))
            .ok_or(None)?;
        Ok(found.0)
    }

    fn rows(&self, typed: Span) -> Result<Span, Gap> {
        Span::new(self.row(typed.first)?, self.row(typed.last)?).ok_or(None)
    }

    /// A name stays a name, since that keeps an edit off the header. If the first file had it, and
    /// the column that stands for that one still has a name of its own, it becomes that name.
    fn line(&mut self, line: &mut Line, edit: &Edit) -> Result<(), Gap> {
        let edition = self.edition;
        if let Line::At(letter) = line {
            *letter = self.one(*letter, edit)?;
        } else if let Line::Named(name) = line
            && let Some(old) = edition.old.iter().position(|it| it.name == **name)
            && let Some(index) = edition.pairing.new_for[old]
            && let Some(col) = edition.position(index, &self.table)
            && text(&self.table, 1, col) == edition.new[index].name
        {
            self.judge_periods(&[col], false);
            *name = edition.new[index].name.as_str().into();
        }
        Ok(())
    }

    /// A column that the edit tells from all others. Only to be renamed may it be missing.
    fn one(&mut self, letter: u32, edit: &Edit) -> Result<u32, Gap> {
        let cols = self.counterparts(Span::one(letter));
        self.judge_periods(&cols, false);
        let is_needed = !edit.is::<Rename>();
        cols.first()
            .copied()
            .ok_or(is_needed.then(|| self.missing(letter)))
    }

    fn missing(&self, letter: u32) -> String {
        match self.legend.source(letter) {
            Some(Line::At(col)) => self.edition.missing(col as usize - 1),
            Some(Line::Named(name)) => format!("the column {} is missing", describe_name(&name)),
            _ => "a column that an earlier step made is missing".into(),
        }
    }

    /// `is_block` is whether the columns of a piece must still be side by side.
    fn range(&mut self, range: &mut Range, edit: &Edit, is_block: bool) -> Result<(), Gap> {
        let is_read = edit.is_guard()
            || edit
                .as_operation::<CopyRange>()
                .is_some_and(|it| it.source == *range);
        let title = range.cell().and_then(|cell| *self.rows.get(&cell.row)?);
        if let Some((row, Some(col))) = title.filter(|_| is_read) {
            *range = Cell { row, col }.into();
            return Ok(());
        }
        let mut pieces = Vec::new();
        for &Extents { rows, cols } in range.pieces() {
            let rows = match rows {
                Extent::Used => Extent::Used,
                Extent::From(first) => Extent::From(self.row(first)?),
                Extent::Closed(rows) => Extent::Closed(self.rows(rows)?),
            };
            let Extent::Closed(typed) = cols else {
                pieces.push(Extents { rows, cols });
                continue;
            };
            let found = spans(&self.columns(&[typed], edit)?.concat());
            if is_block && found.len() > 1 {
                return Err(Some(format!(
                    "the columns of {range} are no longer side by side"
                )));
            }
            pieces.extend(found.into_iter().map(|it| Extents {
                rows,
                cols: Extent::Closed(it),
            }));
        }
        if range.columns().is_none() {
            *range = Range::of_pieces(pieces).or(Err(None))?;
        }
        Ok(())
    }

    /// The columns that those of a span stand for, from the left, without any that are missing.
    fn counterparts(&self, typed: Span) -> Vec<u32> {
        let (edition, table, all) = (self.edition, &self.table, &self.legend.columns);
        let (header, mut cols) = (Header::of(table), Vec::new());
        let made = |last| (1..=last).filter(|&col| edition.index(col, table).is_none());
        let last = if typed.last == OPEN {
            all.len().max(edition.old.len()) as u32
        } else {
            typed.last
        };
        for (letter, source) in
            (typed.first..=last).map_while(|it| Some((it, self.legend.source(it)?)))
        {
            cols.extend(match source {
                Line::At(col) => {
                    // One that was not in use stands as far beyond the last as it did.
                    let beyond = || Some(col as usize - 1 - edition.old.len() + edition.new.len());
                    let index = edition.pairing.new_for.get(col as usize - 1).copied();
                    index
                        .unwrap_or_else(beyond)
                        .and_then(|it| edition.position(it, table))
                }
                Line::Named(name) => header.find(&name).ok(),
                Line::Bare(_) => {
                    let earlier = all[..letter as usize - 1]
                        .iter()
                        .filter(|it| !matches!(it, Line::At(_)));
                    made(table.size().cols).nth(earlier.count())
                }
            });
        }
        // An open end takes in any further columns that a `PIVOT` has made.
        if let (Some(&first), OPEN) = (cols.iter().min(), typed.last) {
            let used = table.used().cols;
            cols.retain(|&col| col <= used);
            cols.extend(made(used).filter(|&col| col > first));
        }
        cols.sort_unstable();
        cols.dedup();
        cols
    }

    /// For each part of a list of columns, those that it stands for, from the left.
    fn columns(&mut self, typed: &[Span], edit: &Edit) -> Result<Vec<Vec<u32>>, Gap> {
        let (edition, mut parts) = (self.edition, Vec::new());
        for &span in typed {
            let cols = self.counterparts(span);
            // `fit header` has objected to any other missing column that the result needs.
            let is_made = self
                .legend
                .source(span.first)
                .is_some_and(|it| it.is_named());
            if cols.is_empty() && (is_made || edit.is::<CopyRange>()) {
                return Err(Some(self.missing(span.first)));
            }
            parts.push(cols);
        }
        let may_grow = !edit.is::<Delete>() && !edit.points_at_cells();
        self.judge_periods(&parts.concat(), may_grow);
        for &index in &edition.added {
            let Some(col) = edition.position(index, &self.table) else {
                continue;
            };
            let kin = self.kin(index).filter(|_| may_grow);
            let takes = |(cols, span): &(&mut Vec<u32>, &Span)| {
                let is_before_end = span.last == OPEN || cols.last() > Some(&col);
                let is_within = cols.first().is_some_and(|&it| it < col) && is_before_end;
                kin.is_some_and(|it| cols.contains(&it))
                    || (is_within && self.takes(edit, **span, cols, index))
            };
            if let Some((cols, _)) = parts.iter_mut().zip(typed).find(takes) {
                cols.insert(cols.partition_point(|&it| it < col), col);
            }
        }
        Ok(parts)
    }

    /// Whether an edit takes in a new column that stands within a span of `cols`. It keeps or unpivots
    /// any, deletes one only by an open end, and else takes one that is like one of its own.
    fn takes(&self, edit: &Edit, typed: Span, cols: &[u32], index: usize) -> bool {
        let edition = self.edition;
        let mut own = cols
            .iter()
            .filter_map(|&col| edition.index(col, &self.table));
        let takes_any = edit.is::<Keep>() || edit.is::<Unpivot>();
        match edit.as_operation::<Delete>() {
            Some(_) => typed.last == OPEN,
            None if edition.new[index].is_blank => false,
            None => {
                takes_any || own.any(|it| edition.has_figures(it) == edition.has_figures(index))
            }
        }
    }

    /// The neighbour of a new column of which it is one more: a period, or figures that are unpivoted.
    fn kin(&self, index: usize) -> Option<u32> {
        let (edition, period) = (self.edition, period_key(&self.edition.new[index].name));
        let position = |it: usize| edition.need(it).and(edition.position(it, &self.table));
        let is_old = |it: &usize| position(*it).is_some();
        let is_kin = |it: &usize| {
            let is_value = edition.need(*it) == Some(Need::Values) && edition.has_figures(index);
            is_value || (period.is_some() && period == period_key(&edition.new[*it].name))
        };
        let neighbours = [
            (0..index).rfind(is_old),
            (index..edition.new.len()).find(is_old),
        ];
        neighbours
            .into_iter()
            .flatten()
            .find(is_kin)
            .and_then(position)
    }

    /// Periods are paired by their order. So an edit that tells them apart needs as many as there
    /// were, and they must run the same way. One that treats all alike, and `may_grow`, does not.
    fn judge_periods(&mut self, cols: &[u32], may_grow: bool) {
        let edition = self.edition;
        for group in edition.changed_periods.iter() {
            let paired = group
                .old
                .iter()
                .filter_map(|&it| edition.pairing.new_for[it]);
            let paired = paired.filter_map(|it| edition.position(it, &self.table));
            let (taken, left): (Vec<u32>, Vec<u32>) = paired.partition(|it| cols.contains(it));
            if taken.is_empty() || (may_grow && left.is_empty()) {
                continue;
            }
            let (name, was) = (&edition.old[group.old[0]].name, group.old.len());
            let like = format!(
                "{} named like {}",
                count(group.new.len(), "column"),
                describe_name(name)
            );
            let (matter, change) = match group.new.len() {
                now if now == was => ("reversed like", "they run the other way".into()),
                now if now < was => ("fewer like", format!("the session's had {was}")),
                _ => ("more like", format!("the session's had {was}")),
            };
            let objection = format!("the file has {like}, and {change}");
            self.run.object(Difference::Column(matter, name), objection);
        }
    }
}
