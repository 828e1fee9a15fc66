//! An edition of the file as the recipe knows it: its reading, and the pairing of its columns.
//!
//! It is made once, before the first step. Rows and columns keep their ids through the steps, so
//! whatever was found out here can be looked up in any later table.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::wanted::{Need, Wanted, joined, names};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{End, Roles, describe_cell, describe_name, join_parts, name_parts};
use crate::pairing::{Group, Named, Pairing, Periods, bare};
use crate::reading::{self, Block, ColumnRole, Corrections, Evidence, RowRole};
use crate::table::{Cell, Dimension, Follower, Rect, Span, Table};
use crate::values::period::{is_dated, outline};
use crate::values::{is_blank, total_word};

/// The edition's columns and the first file's are both given by their index, from 0.
#[derive(Clone)]
pub(crate) struct Edition {
    /// The reading by which the columns were paired.
    pub(super) file: Roles,
    /// The same or, after a `ROLE`, the reading in its light.
    pub(crate) roles: Roles,
    pub(crate) wanted: Rc<Wanted>,
    pub(super) old: Vec<Named>,
    pub(crate) new: Vec<Named>,
    pub(super) pairing: Pairing,
    /// The edition's columns that the first file did not have.
    pub(super) added: Vec<usize>,
    /// The kinds of period of which it has another number, or which run the other way.
    pub(super) changed_periods: Rc<[Group]>,
    /// The columns that say what a row is, and the rows by each form of their labels, once needed.
    label_columns: OnceCell<Vec<u32>>,
    rows_by_label: [OnceCell<HashMap<String, Vec<u32>>>; 3],
}

impl Edition {
    /// Reads `table` in the light of the first file.
    pub(crate) fn read(table: &Table, wanted: Rc<Wanted>, progress: &Progress) -> Result<Edition> {
        let mut corrections = Corrections::of(table);
        let mut read_under = |header: Option<Span>| {
            if let Some(rows) = header {
                corrections.pin_rows(rows, RowRole::Header);
            }
            read(table, (&corrections, header), &wanted, progress)
        };
        let mut roles = read_under(wanted.rows.filter(|_| wanted.is_pinned))?;
        if !wanted.is_pinned {
            roles.header = choose_header(&roles, &wanted);
            if !roles.has_header_as_read() {
                roles = read_under(roles.header)?;
            }
        }
        Ok(Edition::of(roles, wanted))
    }

    /// A table as an edition of itself.
    pub(crate) fn own(roles: Roles) -> Edition {
        let wanted = Wanted::of(&roles);
        Edition::of(roles, wanted.into())
    }

    /// Pairs the columns of a table that has been read.
    pub(crate) fn of(roles: Roles, wanted: Rc<Wanted>) -> Edition {
        let (table, block, mut old) = (&roles.table, roles.block(), Vec::new());
        for column in &wanted.columns {
            let name = joined(&column.parts);
            let is_blank = name.is_empty() && matches!(column.need, Need::Vacant | Need::Blank);
            old.push(Named { name, is_blank });
        }
        let (known, mut new) = (
            HashSet::from_iter(old.iter().map(|it| &it.name)),
            Vec::new(),
        );
        for (col, parts) in (1..).zip(names(&roles, roles.header)) {
            let mut name = joined(&parts);
            // The first file may have been read without the name of the group that a column is in.
            if let Some(rows) = roles.header.filter(|_| !known.contains(&name)) {
                let own = joined(&name_parts(table, rows, col));
                if !own.is_empty() && known.contains(&own) {
                    name = own;
                }
            }
            let is_beside = || !block.region.cols.contains(col) && has_values(&roles, col);
            let is_blank = name.is_empty() && block.column(col).is_none() && !is_beside();
            new.push(Named { name, is_blank });
        }
        let pairing = Pairing::of(&old, &new, Periods::Rolling);
        let added = (0..new.len()).filter(|&it| pairing.old_for[it].is_none());
        Edition {
            added: added.collect(),
            changed_periods: pairing.changed_periods(&old, &new).into(),
            label_columns: OnceCell::new(),
            rows_by_label: Default::default(),
            file: roles.clone(),
            roles,
            wanted,
            old,
            new,
            pairing,
        }
    }

    /// The edition as it is read after the `ROLE` steps that `now` has had since, if there are any.
    pub(crate) fn corrected(self: &Rc<Self>, now: &Table, progress: &Progress) -> Result<Rc<Self>> {
        let is_corrected = now.statements().len() > self.roles.table.statements().len();
        let Some(Ok(roles)) = is_corrected.then(|| self.read_again(now, None, progress)) else {
            return progress.check().map(|()| self.clone()).map_err(Into::into);
        };
        Ok(Rc::new(Edition {
            roles,
            label_columns: OnceCell::new(),
            rows_by_label: Default::default(),
            ..Edition::clone(self)
        }))
    }

    /// The reading of the table as earlier steps have left it, with any decimal `point` that is known.
    pub(super) fn read_again(
        &self,
        now: &Table,
        point: Option<char>,
        progress: &Progress,
    ) -> Result<Roles> {
        let corrections = Corrections::of(now).with_point(point);
        let mut roles = read(now, (&corrections, self.head(now)), &self.wanted, progress)?;
        roles.index = choose_table(&roles, &self.wanted).unwrap_or(roles.index);
        roles.header = self.head(now);
        Ok(roles)
    }

    /// The rows of the header in `now`. Once those are gone, a row 1 that an edit made takes their place.
    pub(crate) fn head(&self, now: &Table) -> Option<Span> {
        let header = self.roles.header.into_iter().flat_map(Span::iter);
        let rows = self.roles.follow(header, now).into_iter().map(Span::one);
        let is_made = || self.roles.source(now, 1).is_none();
        let first = Span::coalesce(rows).first().copied();
        first.or_else(|| is_made().then_some(Span::one(1)))
    }

    /// Where one of the edition's columns stands in `now`, unless it has been deleted.
    pub(crate) fn position(&self, index: usize, now: &Table) -> Option<u32> {
        let follower = Follower::new(self.file.table.layout(), now.layout());
        follower.line(Dimension::Col, index as u32 + 1).ok()
    }

    /// Which of the edition's columns one of `now` is, unless an edit made it. The index of one that
    /// was not in use lies beyond the last.
    pub(crate) fn index(&self, col: u32, now: &Table) -> Option<usize> {
        let follower = Follower::new(now.layout(), self.file.table.layout());
        Some(follower.line(Dimension::Col, col).ok()? as usize - 1)
    }

    /// Whether the columns of `now` up to `last` stand where they stood in the file.
    pub(crate) fn has_columns_in_place(&self, now: &Table, last: u32) -> bool {
        let (follower, cols) = (
            Follower::new(now.layout(), self.file.table.layout()),
            Span::between(1, last),
        );
        follower.intact(Dimension::Col, cols) == Ok(cols)
            && self.position(last as usize, now) == Some(last + 1)
    }

    /// What the result needs of one of the edition's columns, unless that is new.
    pub(crate) fn need(&self, index: usize) -> Option<Need> {
        Some(self.wanted.columns[(*self.pairing.old_for.get(index)?)?].need)
    }

    pub(super) fn has_figures(&self, index: usize) -> bool {
        let column = self.file.block().column(index as u32 + 1);
        column.is_some_and(|it| it.role == ColumnRole::Figures)
    }

    pub(super) fn is_total(&self, index: usize) -> bool {
        let total = self.file.block().total(Dimension::Col, index as u32 + 1);
        total.is_some_and(|it| it.evidence != Evidence::Unsure)
    }

    /// The row at an end of the table, if it was read as a total or is at least called one.
    pub(super) fn total_at(&self, end: End) -> Option<u32> {
        let row = end.row(&self.roles);
        let is_total = self.roles.role(row) == Some(RowRole::Total);
        (is_total || total_word(&self.label(row)).is_some()).then_some(row)
    }

    /// The end of the table at which a row is such a total.
    pub(crate) fn total_end(&self, row: u32) -> Option<End> {
        let is_there = |&end: &End| self.total_at(end) == Some(row);
        End::BOTH.into_iter().find(is_there)
    }

    pub(crate) fn has_values(&self, index: usize) -> bool {
        has_values(&self.file, index as u32 + 1)
    }

    /// `"Qty" in B5`.
    pub(super) fn describe(&self, index: usize) -> String {
        let cell = Dimension::Col.cell(index as u32 + 1, (self.file.first() - 1).max(1));
        let cell = describe_cell(&self.file.table, cell);
        match self.new[index].name.as_str() {
            "" => format!("the column under {cell}"),
            name => format!("{} in {cell}", describe_name(name)),
        }
    }

    /// Says that one of the first file's columns is missing.
    pub(super) fn missing(&self, old: usize) -> String {
        let col = Dimension::Col.label(old as u32 + 1);
        match self.old.get(old).map_or("", |it| &it.name) {
            "" => format!("column {col} of the session's file, which had no name, is missing"),
            name => format!("the column {} is missing", describe_name(name)),
        }
    }

    /// The labels that a row had when it was read, as in `Seoul / Harbor`. They are those in the
    /// columns that the first file had too, or else the row's first value.
    pub(crate) fn label(&self, row: u32) -> String {
        let (table, block) = (&self.roles.table, self.roles.block());
        let cols = self.label_columns.get_or_init(|| {
            let mut cols = block.columns_that_are(ColumnRole::Labels);
            cols.retain(|&col| {
                self.index(col, table)
                    .and_then(|it| self.need(it))
                    .is_some()
            });
            cols.extend(cols.is_empty().then_some(block.area.cols.first));
            cols
        });
        let texts = table.pool().texts();
        let part = |col| texts.of(table.content(Cell { row, col }).value);
        join_parts(cols.iter().copied().map(part))
    }

    /// The rows that were read with this label or, if there are none, with it in another spelling,
    /// or else for another period.
    pub(crate) fn rows_labelled(&self, label: &str) -> &[u32] {
        let forms = [str::to_owned, bare, outline]
            .into_iter()
            .zip(&self.rows_by_label);
        let rows = forms
            .take(2 + usize::from(is_dated(label)))
            .find_map(|(form, index)| {
                let index = index.get_or_init(|| {
                    let mut index = HashMap::<_, Vec<u32>>::default();
                    for row in self.roles.first()..=self.roles.block().region.rows.last {
                        index.entry(form(&self.label(row))).or_default().push(row);
                    }
                    index
                });
                index.get(&form(label))
            });
        rows.map_or(&[], Vec::as_slice)
    }
}

/// The wanted table of a sheet, or the one that has `header`. The first file is called on only if the
/// sheet by itself reads otherwise than that did, or in doubt. So the first file reads as it did.
fn read(
    table: &Table,
    (corrections, header): (&Corrections, Option<Span>),
    wanted: &Wanted,
    progress: &Progress,
) -> Result<Roles> {
    let read_with = |prior| -> Result<Roles> {
        let reading = reading::read(table, corrections, prior, progress)?;
        let mut roles = Roles::new(table, reading, header)?;
        if header.is_none() {
            roles.index = choose_table(&roles, wanted).unwrap_or(roles.index);
            roles.header = roles.block().header;
        }
        Ok(roles)
    };
    let (alone, prior) = (read_with(None)?, wanted.prior());
    let (block, height) = (alone.block(), |rows: Option<Span>| rows.map(Span::len));
    let mut labels = block.columns_that_are(ColumnRole::Labels);
    labels.retain(|&col| has_values(&alone, col));
    let is_alike = height(block.header) == height(wanted.rows)
        && alone.index >= wanted.skipped as usize
        && labels == wanted.labels
        && wanted.share_in(&alone, block.header) == 1.0;
    if is_alike && block.doubts.is_empty() {
        return Ok(alone);
    }
    let aided = read_with(Some(&prior))?;
    let data = |it: &Block| {
        (
            it.rows_that_are(RowRole::Data),
            it.columns_that_are(ColumnRole::Figures),
        )
    };
    let is_same = aided.reading.tables.len() == alone.reading.tables.len()
        && aided.block().area == block.area
        && data(aided.block()) == data(block);
    Ok(if is_alike && !is_same { alone } else { aided })
}

/// Whether a column has values between the header and the notes.
fn has_values(roles: &Roles, col: u32) -> bool {
    let (table, cols) = (&roles.table, Span::one(col));
    let rows = Span::new(roles.first(), roles.bottom()).into_iter();
    let mut values = rows.flat_map(|rows| table.lone_values(Rect { rows, cols }));
    values.any(|(_, text)| !is_blank(table.pool().texts().get(text)))
}

/// Of the tables with the wanted header, the one under the wanted caption or else in the wanted place.
fn choose_table(roles: &Roles, wanted: &Wanted) -> Option<usize> {
    let tables = &roles.reading.tables;
    let alike = (tables.len() > 1).then(|| wanted.tables_in(roles))?;
    let captioned = |key: fn(&str) -> String| {
        let caption = key(wanted.caption.as_ref()?);
        let mut found = alike.clone();
        found.retain(|&it| {
            tables[it]
                .title
                .last()
                .is_some_and(|it| key(&it.1) == caption)
        });
        found.pop().filter(|_| found.is_empty())
    };
    let by_caption = captioned(bare).or_else(|| captioned(outline));
    by_caption.or(alike.get(wanted.skipped as usize).copied())
}

/// The session may have taken fewer or other rows for the header than the reading does, as when it
/// deleted the upper of two. Those are then the rows that have the most of its names.
fn choose_header(roles: &Roles, wanted: &Wanted) -> Option<Span> {
    let (block, was) = (roles.block(), wanted.rows?);
    let read = block.header.unwrap_or(Span::one(block.area.rows.first));
    let ending = was.moved_to((read.last + 1).saturating_sub(was.len()).max(1));
    let (mut best, mut most) = (read, 0.0);
    for rows in [was, ending, was.moved_to(read.first), read] {
        let is_tried = rows == read || block.region.rows.contains(rows.last);
        let share = (is_tried && most < 1.0).then(|| wanted.share_in(roles, Some(rows)));
        if let Some(share) = share.filter(|&share| share > most) {
            (best, most) = (rows, share);
        }
    }
    Some(best)
}
