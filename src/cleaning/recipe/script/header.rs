//! `fit header`: gives the edition the columns that the later lines expect, or says why it cannot.
//!
//! A name that differs harmlessly becomes the old one again, columns that the session dropped go,
//! and one that it only needs as a placeholder is made if it is missing.

use std::fmt;

use foldhash::HashSet;

use super::names::{Column, Need, bare, period_key, similarity};
use super::pairing::{Found, Group, Pairing, SIMILAR};
use super::run::{Run, Stop};
use super::title::find_header;
use crate::anatomy::{Anatomy, Block, ColumnRole};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::edits::{Edit, Insert, Set, describe_cell, describe_name, joined_names};
use crate::syntax::{Arguments, Line, loosely};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::period::{is_dated, year};
use crate::values::{Kind, is_blank, total_word};

/// So many columns for the days of a month are as good as any other number of them.
const DAYS: std::ops::RangeInclusive<usize> = 28..=31;

/// The most differences that a stop lists.
const MOST_LISTED: usize = 6;

#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) columns: Vec<Column>,
    /// Its first row; `None` if that has to be found.
    pub(crate) row: Option<u32>,
    /// How many of the first columns must stand where they stood, since later lines use letters.
    pub(crate) fixed: u32,
    /// Whether the names are left as they are, since an `EXPECT` of the user's is about them.
    pub(crate) is_as_is: bool,
    /// Whether the table lies on its side, so that its columns are records and may be any number.
    pub(crate) is_sideways: bool,
}

impl Header {
    pub(super) fn read(args: &mut Arguments) -> Result<Header> {
        let row = match args.keyword("--row")? {
            true if args.keyword("any")? => None,
            true => Some(args.number("a row, or any")?.max(1)),
            false => Some(1),
        };
        let fixed = args.keyword("--fixed")?;
        let fixed = fixed.then(|| args.number("a number of columns"));
        Ok(Header {
            row,
            fixed: fixed.transpose()?.unwrap_or(0),
            is_as_is: args.keyword("--as-is")?,
            is_sideways: args.keyword("--sideways")?,
            columns: Column::read_all(args)?,
        })
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<(), Stop> {
        let table = run.table().clone();
        let first = match self.row {
            Some(row) => row,
            None => find_header(&table, &self.columns, run.progress)?,
        };
        let rows = Span::between(
            first,
            first.saturating_add(Column::depth(&self.columns) - 1),
        );
        table.check(Dimension::Row.cell(rows.last, 1))?;
        let block = Anatomy::read(&table, run.progress)?.under(rows);
        let found = (1..)
            .zip(joined_names(&table, rows))
            .map(|(col, name)| Found {
                is_blank: name.is_empty() && block.column_role(col) == ColumnRole::Blank,
                name,
            });
        let found: Vec<Found> = found.collect();
        let mut comparison = Comparison {
            header: self,
            pairing: Pairing::new(&self.columns, &found),
            found: &found,
            table: &table,
            rows,
            block,
            objections: Vec::new(),
            run,
        };
        comparison.judge()?;
        comparison.restore_names()?;
        comparison.arrange()
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.row {
            Some(1) => {}
            Some(row) => write!(f, "--row {row} ")?,
            None => f.write_str("--row any ")?,
        }
        if self.fixed > 0 {
            write!(f, "--fixed {} ", self.fixed)?;
        }
        f.write_str(if self.is_as_is { "--as-is " } else { "" })?;
        f.write_str(if self.is_sideways { "--sideways " } else { "" })?;
        f.write_str(&Column::spell_all(&self.columns))
    }
}

/// The edition's header beside the session's. Columns are given by their index, from 0.
struct Comparison<'a, 'r> {
    header: &'a Header,
    pairing: Pairing<'a>,
    found: &'a [Found],
    table: &'a Table,
    rows: Span,
    block: Block,
    objections: Vec<String>,
    run: &'a mut Run<'r>,
}

impl Comparison<'_, '_> {
    fn judge(&mut self) -> Result<(), Stop> {
        self.judge_other_names();
        self.judge_missing();
        for group in self.pairing.periods() {
            self.judge_periods(&group);
        }
        self.judge_values();
        self.judge_contents();
        self.judge_new();
        if self.objections.is_empty() {
            self.judge_places();
        }
        let more = self.objections.len().saturating_sub(MOST_LISTED);
        self.objections.truncate(MOST_LISTED);
        self.objections
            .extend((more > 0).then(|| format!("and {more} more")));
        match self.objections.is_empty() {
            true => Ok(()),
            false => Err(self.run.stop(self.objections.join("; "))),
        }
    }

    fn object(&mut self, key: String, objection: String) {
        if self.run.differences.is_new(&key) {
            self.objections.push(objection);
        }
    }

    /// Columns that were paired by their place, and have another name.
    fn judge_other_names(&mut self) {
        for wanted in self.pairing.by_place.clone() {
            let Some(found) = self.pairing.found_for[wanted] else {
                continue;
            };
            let (old, new) = (&self.pairing.names[wanted], &self.found[found].name);
            if old == new || !matches!(self.need(wanted), Need::Kept | Need::Renamed) {
                continue;
            }
            let (now, was) = (self.describe(found), describe_name(old));
            if self.need(wanted) == Need::Renamed && self.is_plausible(wanted, found) {
                self.run
                    .warn(format!("{now} is taken for the column {was}"));
            } else {
                let key = format!("{new} for {old}");
                self.object(key, format!("{now} stands where the column {was} was"));
            }
        }
    }

    /// Whether a column whose name the session replaced is likely still the same: its name is
    /// similar, or it labels the rows, or it is named after what the title is about.
    fn is_plausible(&self, wanted: usize, found: usize) -> bool {
        let new = &self.found[found].name;
        let score = |other: usize| similarity(&self.pairing.names[other], new);
        let own = score(wanted);
        let is_rival = |&other: &usize| score(other) > own && score(other) >= SIMILAR;
        let is_topic = !new.is_empty() && self.title().contains(&loosely(new));
        !self.pairing.by_place.iter().take(100).any(is_rival)
            && (own >= SIMILAR || self.has_words(found) || is_topic)
    }

    fn judge_missing(&mut self) {
        let is_new = |&it: &usize| self.is_new(it) && !self.is_among_values(it);
        let new = (0..self.found.len()).find(is_new);
        for wanted in 0..self.header.columns.len() {
            let name = self.pairing.names[wanted].clone();
            if self.pairing.found_for[wanted].is_some() || period_key(&name).is_some() {
                continue;
            }
            let missing = match name.is_empty() {
                true => "a column that had no name is missing".into(),
                false => format!("the column {} is missing", describe_name(&name)),
            };
            match (self.need(wanted), new.map(|it| self.describe(it))) {
                (Need::Values | Need::Blank, _) => {}
                (Need::Unused | Need::Dropped, _) if name.is_empty() => {}
                // A column that was to be deleted may have moved, under another name.
                (_, Some(new)) => {
                    self.object(format!("no {name}"), format!("{missing}, and {new} is new"))
                }
                (Need::Kept | Need::Renamed, None) => self.object(format!("no {name}"), missing),
                (Need::Unused | Need::Dropped, None) => {}
            }
        }
    }

    /// There may be further periods if the session treated all alike. If it told them apart, it
    /// did so by their places, so there must be as many, and the years must run the same way.
    fn judge_periods(&mut self, group: &Group) {
        let (first, need) = (group.wanted[0], self.need(group.wanted[0]));
        let name = self.pairing.names[first].clone();
        let is_fixed = |&it: &usize| it < self.header.fixed as usize;
        let are_alike = group.wanted.iter().all(|&it| self.need(it) == need);
        if are_alike && need == Need::Values {
            return;
        }
        let are_free = are_alike && need == Need::Kept && !group.wanted.iter().any(is_fixed);
        let paired = group
            .wanted
            .iter()
            .filter_map(|&it| self.pairing.found_for[it]);
        let (was, is) = (group.wanted.len(), paired.count().max(group.found.len()));
        let is_idle = is == 0 && are_alike && matches!(need, Need::Dropped | Need::Blank);
        let are_days =
            are_free && DAYS.contains(&was) && DAYS.contains(&is) && year(&name).is_none();
        let like = format!("named like {}", describe_name(&name));
        if (is < was && !are_days && !is_idle) || (is > was && !are_free) {
            let key = format!("{} like {name}", if is < was { "fewer" } else { "more" });
            let now = count(is, "column");
            self.object(
                key,
                format!("the file has {now} {like}, and the session's had {was}"),
            );
        }
        let old = direction(group.wanted.iter().map(|&it| &*self.pairing.names[it]));
        let new = direction(group.found.iter().map(|&it| &*self.found[it].name));
        let is_moved = group
            .wanted
            .first()
            .and_then(|&it| self.pairing.found_for[it])
            != group.found.first().copied();
        if !are_free && !is_moved && old.zip(new).is_some_and(|(old, new)| old != new) {
            let objection = format!("the years of the columns {like} run the other way");
            self.object(format!("reversed like {name}"), objection);
        }
    }

    /// The columns that are unpivoted may have any names, but one that is gone takes its figures
    /// along. Periods come and go, as when a new year starts with January alone.
    fn judge_values(&mut self) {
        let wanted = (0..self.header.columns.len()).filter(|&it| self.need(it) == Need::Values);
        let wanted: Vec<usize> = wanted.collect();
        let found = (0..self.found.len()).filter(|&it| !self.found[it].is_blank);
        let now = found.filter(|&it| self.is_among_values(it)).count();
        let mut gone = wanted
            .iter()
            .filter(|&&it| self.pairing.found_for[it].is_none());
        let are_fewer = now < wanted.len() && !self.header.is_sideways;
        let Some(&gone) = gone.next().filter(|_| are_fewer) else {
            return;
        };
        let name = self.pairing.names[gone].clone();
        let (now, was) = (count(now, "column"), wanted.len());
        let fewer = format!("the file has {now} to unpivot, and the session's had {was}");
        match period_key(&name) {
            Some(_) => self.run.warn(fewer),
            None => {
                let objection = format!("{fewer}: {} is missing", describe_name(&name));
                self.object(format!("no {name}"), objection);
            }
        }
    }

    /// Columns that were deleted for being empty.
    fn judge_contents(&mut self) {
        for wanted in 0..self.header.columns.len() {
            let Some(found) = self.pairing.found_for[wanted] else {
                continue;
            };
            let has_value =
                |row: crate::anatomy::Row| row.width() > 1 && row.has_own(found as u32 + 1);
            if self.need(wanted) == Need::Blank && self.block.rows().any(has_value) {
                let column = self.describe(found);
                let objection = format!("{column} has values, and was deleted when it had none");
                self.object(
                    format!("values in {}", self.pairing.names[wanted]),
                    objection,
                );
            }
        }
    }

    fn judge_new(&mut self) {
        let needs = || self.header.columns.iter().zip(&self.pairing.names);
        let lasting = needs().filter(|(_, name)| !name.is_empty() && period_key(name).is_none());
        let known: HashSet<String> = lasting.map(|(_, name)| loosely(name)).collect();
        let values = needs().filter(|(column, _)| column.need == Need::Values);
        let values: Vec<&String> = values.map(|(_, name)| name).collect();
        let old_values: HashSet<String> = values.iter().map(|name| bare(name)).collect();
        let are_periods = values.iter().all(|name| period_key(name).is_some());
        let mut totals = None;
        for found in 0..self.found.len() {
            let name = &self.found[found].name;
            let stands_for = self.pairing.stands_for[found].map(|it| self.need(it));
            let is_new_value = stands_for
                .map_or(self.is_new(found) && !self.has_words(found), |need| {
                    need == Need::Values
                });
            let objection = if is_new_value && !old_values.is_empty() {
                let mut adds_up = || {
                    let totals = totals.get_or_insert_with(|| self.block.total_columns());
                    period_key(name).is_none() && totals.contains(&(found as u32 + 1))
                };
                if old_values.contains(&bare(name)) {
                    continue;
                } else if name.is_empty() {
                    "has no name"
                } else if total_word(name).is_some() && period_key(name).is_none() || adds_up() {
                    "looks like a new total among the columns that are unpivoted"
                } else if !self.is_among_values(found)
                    || (are_periods && period_key(name).is_none())
                {
                    "is new, and is not like the columns that are unpivoted"
                } else {
                    continue;
                }
            } else if stands_for.is_none() && known.contains(&loosely(name)) {
                "is a second column of that name"
            } else {
                continue;
            };
            self.object(
                format!("new {name}"),
                format!("{} {objection}", self.describe(found)),
            );
        }
    }

    /// Whether the columns that later lines give by their letters will stand at those letters.
    fn judge_places(&mut self) {
        let is_made = |it: usize| self.pairing.found_for[it].is_none() && self.gets_placeholder(it);
        let stays = |&it: &usize| !self.is_dropped(it) && !is_made(it);
        let all = self.header.columns.len();
        let wanted = (0..all.min(self.header.fixed as usize))
            .filter(stays)
            .map(Some);
        let beyond = (self.header.fixed as usize > all).then_some(None);
        let mut found = (0..self.found.len()).filter(|&it| !self.goes(it));
        let misplaced = wanted.chain(beyond).find_map(|wanted| {
            let found = found.next()?;
            let fits = match wanted {
                Some(it) if self.need(it) == Need::Values => self.is_among_values(found),
                _ => wanted.is_some() && self.pairing.stands_for[found] == wanted,
            };
            (!fits && !self.found[found].is_blank).then_some(found)
        });
        if let Some(found) = misplaced {
            let (name, column) = (&self.found[found].name, self.describe(found));
            let objection = format!("{column} is new or has moved, and later steps go by position");
            self.object(format!("moved {name}"), objection);
        }
    }

    fn restore_names(&mut self) -> Result<(), Stop> {
        for (wanted, column) in self.header.columns.iter().enumerate() {
            let (Some(found), old) = (self.pairing.found_for[wanted], &self.pairing.names[wanted])
            else {
                continue;
            };
            let new = &self.found[found].name;
            let is_period = period_key(old).is_some_and(|key| {
                period_key(new) == Some(key) || (column.need == Need::Kept && is_dated(old))
            });
            let is_needed = matches!(column.need, Need::Kept | Need::Renamed | Need::Unused);
            if is_needed
                && !is_period
                && !self.header.is_as_is
                && (old != new || self.rows.len() == 1)
            {
                self.write_name(column, found as u32 + 1, true)?;
            }
        }
        Ok(())
    }

    /// A heading that is merged over several columns is never cleared for one of them.
    fn write_name(&mut self, column: &Column, col: u32, replaces: bool) -> Result<(), Stop> {
        for (row, part) in self.rows.iter().zip(&column.parts) {
            let (table, cell) = (self.run.table(), Cell { row, col });
            let (old, value) = (table.content(cell).value, table.pool().intern(part)?);
            let is_merged = table.group(table.key(cell)?).is_some();
            if old != value && (old.is_none() || (replaces && (value.is_some() || !is_merged))) {
                let range = cell.into();
                self.run.make(Edit::new(Set { range, value }))?;
            }
        }
        Ok(())
    }

    /// Deletes the columns that are not wanted, and makes the placeholders.
    fn arrange(&mut self) -> Result<(), Stop> {
        let (going, mut staying): (Vec<usize>, Vec<usize>) =
            (0..self.found.len()).partition(|&it| self.goes(it));
        let going: Vec<u32> = going.into_iter().map(|it| it as u32 + 1).collect();
        self.run.delete(Dimension::Col, &going)?;
        let mut next = 0;
        for (wanted, column) in self.header.columns.iter().enumerate() {
            match self.pairing.found_for[wanted] {
                Some(found) if !self.goes(found) => next = found + 1,
                None if self.gets_placeholder(wanted) => {
                    let at = staying.partition_point(|&it| it < next);
                    staying.insert(at, next.saturating_sub(1));
                    next = next.max(1);
                    self.run.make(Edit::new(Insert {
                        dimension: Dimension::Col,
                        before: Line::At(at as u32 + 1),
                        count: 1,
                    }))?;
                    self.write_name(column, at as u32 + 1, false)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn need(&self, wanted: usize) -> Need {
        self.header.columns[wanted].need
    }

    fn is_dropped(&self, wanted: usize) -> bool {
        matches!(self.need(wanted), Need::Dropped | Need::Blank)
    }

    fn gets_placeholder(&self, wanted: usize) -> bool {
        matches!(self.need(wanted), Need::Unused | Need::Renamed) && !self.header.is_as_is
    }

    fn is_new(&self, found: usize) -> bool {
        self.pairing.stands_for[found].is_none() && !self.found[found].is_blank
    }

    /// Whether a column of the edition is deleted: it was dropped, or it is a new blank one before
    /// the last column of the table. A title that is still there keeps its column.
    fn goes(&self, found: usize) -> bool {
        if let Some(wanted) = self.pairing.stands_for[found] {
            return self.is_dropped(wanted);
        }
        let cols = Span::one(found as u32 + 1);
        let has_title = |rows| {
            let mut values = self.table.lone_values(Rect { rows, cols });
            values.any(|(_, text)| !is_blank(self.table.pool().texts().get(text)))
        };
        self.found[found].is_blank
            && self.found[found..].iter().any(|it| !it.is_blank)
            && !Span::new(1, self.rows.first - 1).is_some_and(has_title)
    }

    /// Whether it is unpivoted, or is a new column of figures where those that are stand.
    fn is_among_values(&self, found: usize) -> bool {
        if let Some(wanted) = self.pairing.stands_for[found] {
            return self.need(wanted) == Need::Values;
        }
        let stands_for = &self.pairing.stands_for;
        let left = stands_for[..found].iter().rev().find_map(|it| *it);
        let right = stands_for[found..].iter().find_map(|it| *it);
        let last = self.header.columns.len() - 1;
        let (from, to) = (left.unwrap_or(0), right.unwrap_or(last));
        !self.has_words(found)
            && (from.min(to)..=to.max(from)).any(|it| self.need(it) == Need::Values)
    }

    fn has_words(&self, found: usize) -> bool {
        has_words(&self.block, found as u32 + 1)
    }

    /// All that stands above the header in the file, without letter case and spacing.
    fn title(&self) -> String {
        let imported = self
            .table
            .layout()
            .imported_line(Dimension::Row, self.rows.first);
        let Some((file, rows)) = self
            .table
            .as_imported()
            .zip(imported.and_then(|row| Span::new(1, row - 1)))
        else {
            return String::new();
        };
        let values = file.values(Rect::band(Dimension::Row, rows, file.size()));
        let texts = file.pool().texts();
        values
            .take(1000)
            .map(|(_, text)| loosely(texts.get(text)))
            .collect()
    }

    /// `"Qty" in B1 (B5 in the file)`.
    fn describe(&self, found: usize) -> String {
        let cell = Dimension::Row.cell(self.rows.last, found as u32 + 1);
        match self.found[found].name.as_str() {
            "" => format!("the column under {}", describe_cell(self.table, cell)),
            name => format!(
                "{} in {}",
                describe_name(name),
                describe_cell(self.table, cell)
            ),
        }
    }
}

/// Whether a column holds mostly words, and so says what its rows are.
pub(crate) fn has_words(block: &Block, col: u32) -> bool {
    let records = block.rows().filter(|row| !row.is_lone());
    let kinds = records.filter_map(|row| Some(row.at(col)?.kind)).take(200);
    let (words, others): (Vec<Kind>, Vec<Kind>) = kinds.partition(|&kind| kind == Kind::Word);
    block.column_role(col) != ColumnRole::Figures && words.len() > others.len()
}

/// Whether the years in these names rise from the first to the last; `None` if they do neither.
fn direction<'n>(names: impl Iterator<Item = &'n str>) -> Option<bool> {
    let years: Vec<&str> = names.filter_map(year).collect();
    let (first, last) = (years.first()?, years.last()?);
    (first != last).then_some(first < last)
}
