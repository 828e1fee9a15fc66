//! An edition of the file as the recipe knows it: its reading, and the pairing of its columns.
//!
//! It is made once, before the first step. Rows and columns keep their ids through the steps, so
//! whatever was found out here can be looked up in any later table, which is called `now`.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::wanted::{Need, Wanted, joined, names};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{End, Roles, describe_cell, describe_name, join_parts, line_texts, name_parts};
use crate::pairing::{ColumnGroup, Named, Pairing, Periods, bare, lasting_key, words};
use crate::reading::{ColumnRole, Corrections, Evidence, RowRole};
use crate::table::{Cell, Dimension, Span, Table};
use crate::values::TotalLabel;
use crate::values::period::{is_dated, outline};

/// An `index` is that of one of the edition's columns, and `old` of one of the first file's, both from 0.
#[derive(Clone)]
pub(crate) struct Edition {
    /// The reading by which the columns were paired.
    pub(crate) file: Roles,
    /// The same or, after a `ROLE`, the reading in its light.
    pub(crate) roles: Roles,
    pub(crate) wanted: Rc<Wanted>,
    pub(super) old: Vec<Named>,
    pub(crate) new: Vec<Named>,
    pub(super) pairing: Pairing,
    /// The edition's columns that the first file did not have.
    added: Vec<usize>,
    /// The old and the new index of each column that has another name now.
    pub(super) renamed: Vec<(usize, usize)>,
    /// The kinds of period of which it has another number, or which run the other way.
    pub(super) changed_periods: Rc<[ColumnGroup]>,
    labels: RowLabels,
}

/// What is worked out when a row is first looked for by its labels.
#[derive(Clone, Default)]
struct RowLabels {
    /// The columns that say what a row is.
    columns: OnceCell<Vec<u32>>,
    /// The rows by their labels: as those are written, in their bare form, and in outline.
    rows: [OnceCell<HashMap<String, Vec<u32>>>; 3],
}

impl Edition {
    /// A table as an edition of itself.
    pub(crate) fn own(roles: Roles) -> Edition {
        let wanted = Wanted::of(&roles);
        Edition::paired(roles, wanted.into())
    }

    /// The edition of a table that has been found, read with the first file as its prior.
    pub(crate) fn of(found: Roles, wanted: Rc<Wanted>, progress: &Progress) -> Result<Edition> {
        let edition = Edition::paired(found.clone(), wanted);
        Ok(match edition.with_prior(&found, None, progress)? {
            Some(roles) => Edition::paired(roles, edition.wanted),
            None => edition,
        })
    }

    /// Reads a table again if it reads otherwise than the first file did, or has a doubt. The rows in
    /// which its names were found are then the header, a column that has kept its name keeps its role,
    /// and pages are joined if the session joined them.
    fn with_prior(
        &self,
        read: &Roles,
        point: Option<char>,
        progress: &Progress,
    ) -> Result<Option<Roles>> {
        let (table, block) = (&read.table, read.block());
        let mut known = Corrections::of(table).with_point(point);
        let mut is_alike = read.has_header_as_read() && block.all_doubts().next().is_none();
        for (old, &index) in self.pairing.new_for.iter().enumerate() {
            if let Some((index, role)) = index.zip(self.wanted.role(old))
                && let (was, now) = (&self.old[old].name, &self.new[index].name)
                && (was == now || lasting_key(was) == lasting_key(now))
                // A month that had only `tbd` in it was read as labels.
&& (role == ColumnRole::Figures || !is_dated(was))
&& let Some(col) = self.position(index, table)
            {
                is_alike &= block.column(col).is_none_or(|it| it.role == role);
                known.expect_column(col, role);
            }
        }
        let is_paged = self.wanted.is_paged && read.reading.tables.len() > 1;
        if is_alike && !is_paged {
            return Ok(None);
        }
        let mut roles = Roles::read_with(table, known, read.header, progress)?;
        roles.index = self.wanted.choose_table(&roles).unwrap_or(roles.index);
        roles.header = read.header;
        Ok(Some(if is_paged {
            roles.pages_joined(progress)?
        } else {
            roles
        }))
    }

    fn paired(roles: Roles, wanted: Rc<Wanted>) -> Edition {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for column in &wanted.columns {
            let name = joined(&column.parts);
            let is_blank = name.is_empty() && matches!(column.need, Need::Vacant | Need::Blank);
            old.push(Named { name, is_blank });
        }
        let known: HashSet<&String> = old.iter().map(|it| &it.name).collect();
        let block = roles.block();
        for (col, parts) in (1..).zip(names(&roles, roles.header)) {
            let mut name = joined(&parts);
            // The first file may have been read without the name of the group that a column is in.
            if let Some(rows) = roles.header.filter(|_| !known.contains(&name)) {
                let own = joined(&name_parts(&roles.table, rows, col));
                if !own.is_empty() && known.contains(&own) {
                    name = own;
                }
            }
            let is_beside = || !block.region.cols.contains(col) && roles.has_values(col);
            let is_blank = name.is_empty() && block.column(col).is_none() && !is_beside();
            new.push(Named { name, is_blank });
        }
        let pairing = Pairing::of(&old, &new, Periods::Rolling);
        let pairs = (0..old.len()).filter_map(|it| Some((it, pairing.new_for[it]?)));
        Edition {
            renamed: Vec::from_iter(pairs.filter(|&(was, now)| old[was] != new[now])),
            added: Vec::from_iter((0..new.len()).filter(|&it| pairing.old_for[it].is_none())),
            changed_periods: pairing.changed_periods(&old, &new).into(),
            labels: RowLabels::default(),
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
        if now.statements().len() > self.roles.table.statements().len()
            && let Ok(roles) = self.read_again(now, None, progress)
        {
            return Ok(Rc::new(Edition {
                roles,
                labels: RowLabels::default(),
                ..Edition::clone(self)
            }));
        }
        progress.check()?;
        Ok(self.clone())
    }

    /// The reading of the table as earlier steps have left it, with any decimal `point` that is known.
    pub(super) fn read_again(
        &self,
        now: &Table,
        point: Option<char>,
        progress: &Progress,
    ) -> Result<Roles> {
        let known = Corrections::of(now).with_point(point);
        let mut roles = Roles::read_with(now, known, None, progress)?;
        roles.index = self.wanted.choose_table(&roles).unwrap_or(roles.index);
        roles.header = self.head(now);
        Ok(self.with_prior(&roles, point, progress)?.unwrap_or(roles))
    }

    /// The rows of the header in `now`. Once those are gone, a row 1 that an edit made takes their place.
    pub(crate) fn head(&self, now: &Table) -> Option<Span> {
        let header = self.roles.header.into_iter().flat_map(Span::iter);
        let rows = Span::runs(&self.roles.follow(header, now)).first().copied();
        rows.or_else(|| self.roles.source(now, 1).is_none().then_some(Span::one(1)))
    }

    /// Where one of the edition's columns stands in `now`, unless it has been deleted.
    pub(crate) fn position(&self, index: usize, now: &Table) -> Option<u32> {
        self.file
            .table
            .line_in(now, Dimension::Col, index as u32 + 1)
    }

    /// Which of the edition's columns one of `now` is, unless an edit made it. The index of one that
    /// was not in use lies beyond the last.
    pub(crate) fn index(&self, col: u32, now: &Table) -> Option<usize> {
        Some(now.line_in(&self.file.table, Dimension::Col, col)? as usize - 1)
    }

    /// The columns of `now` that edits have made, up to `last`.
    pub(crate) fn made(&self, now: &Table, last: u32) -> impl Iterator<Item = u32> {
        (1..=last).filter(move |&col| self.index(col, now).is_none())
    }

    /// The index and the position of each new column that `now` still has.
    pub(super) fn added_in(&self, now: &Table) -> Vec<(usize, u32)> {
        let placed = |&index: &usize| Some((index, self.position(index, now)?));
        self.added.iter().filter_map(placed).collect()
    }

    /// What the result needs of one of the edition's columns, unless that is new.
    pub(crate) fn need(&self, index: usize) -> Option<Need> {
        let old = (*self.pairing.old_for.get(index)?)?;
        Some(self.wanted.columns[old].need)
    }

    pub(crate) fn has_figures(&self, index: usize) -> bool {
        let column = self.file.block().column(index as u32 + 1);
        column.is_some_and(|it| it.role == ColumnRole::Figures)
    }

    pub(super) fn is_total(&self, index: usize) -> bool {
        let total = self.file.block().total(Dimension::Col, index as u32 + 1);
        total.is_some_and(|it| it.evidence != Evidence::Unsure)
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

    /// The words of the title and of the sheet's name.
    pub(super) fn title_words(&self) -> HashSet<String> {
        let mut names = Vec::from_iter(self.file.block().title.iter().map(|it| it.1.as_str()));
        names.extend(self.file.table.source().and_then(|it| it.sheet.as_deref()));
        words(&names.join(" "))
    }

    /// Whether those, with the words of the file's name, are all the words of a text.
    pub(crate) fn is_about(&self, text: &str) -> bool {
        let (source, mut known) = (self.file.table.source(), self.title_words());
        known.extend(
            source
                .and_then(|it| it.path.rsplit(['/', '\\']).next())
                .into_iter()
                .flat_map(words),
        );
        words(text).is_subset(&known)
    }

    /// The row at an end of the table, if it was read as a total or is at least called one.
    pub(super) fn total_at(&self, end: End) -> Option<u32> {
        let row = self.roles.row_at(end);
        let is_total = self.roles.role(row) == Some(RowRole::Total);
        // `Total Wine` may be a shop, unless it has no figures to lose.
        let is_lone = line_texts(&self.roles.table, Dimension::Row, row).count() == 1;
        let least = if is_lone {
            TotalLabel::Mentions
        } else {
            TotalLabel::Ends
        };
        let is_called_so = self
            .label(row)
            .split(" / ")
            .any(|it| TotalLabel::of(it) >= Some(least));
        (is_total || is_called_so).then_some(row)
    }

    /// The end of the table at which a row is such a total.
    pub(crate) fn total_end(&self, row: u32) -> Option<End> {
        let is_there = |&end: &End| self.roles.row_at(end) == row && self.total_at(end).is_some();
        [End::First, End::Last].into_iter().find(is_there)
    }

    /// The labels that a row had when it was read, as in `Seoul / Harbor`. They are those in the
    /// columns that the first file had too, or else the row's first value.
    pub(crate) fn label(&self, row: u32) -> String {
        let (table, block) = (&self.roles.table, self.roles.block());
        let cols = self.labels.columns.get_or_init(|| {
            let mut cols = block.columns_that_are(ColumnRole::Labels);
            let need = |col| self.need(self.index(col, table)?);
            cols.retain(|&col| need(col).is_some());
            if cols.is_empty() {
                cols.push(block.area.cols.first);
            }
            cols
        });
        let texts = table.pool().texts();
        let part = |&col| texts.of(table.content(Cell { row, col }).value);
        join_parts(cols.iter().map(part))
    }

    /// The rows that were read with this label or, if there are none, with it in another spelling,
    /// or else for another period.
    pub(crate) fn rows_labelled(&self, label: &str) -> &[u32] {
        let in_form = |at: usize, form: fn(&str) -> String| {
            let index = self.labels.rows[at].get_or_init(|| {
                let mut index = HashMap::<_, Vec<u32>>::default();
                for row in self.roles.first()..=self.roles.block().region.rows.last {
                    index.entry(form(&self.label(row))).or_default().push(row);
                }
                index
            });
            index.get(&form(label))
        };
        let rows = in_form(0, str::to_owned).or_else(|| in_form(1, bare));
        let rows = rows.or_else(|| is_dated(label).then(|| in_form(2, outline))?);
        rows.map_or(&[], Vec::as_slice)
    }
}
