//! `fit header`: reads the edition, pairs its columns with the first file's, and compares their names.
//!
//! It objects only to what the result needs. A column that is new is judged later, if the session's
//! own steps have not removed it: when it is unpivoted, or else by `fit columns`.

use std::fmt;
use std::rc::Rc;

use super::edition::Edition;
use super::run::{Run, text};
use super::wanted::{Need, Wanted, number_after, read_rows};
use crate::base::error::{Error, Result};
use crate::edits::{Difference, Edit, Set, describe_name};
use crate::pairing::{Group, Named, lasting_key, period_key, words};
use crate::syntax::Arguments;
use crate::table::{Dimension, Rect, Span};
use crate::values::period::{is_changing, is_dated, outline};

#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) wanted: Rc<Wanted>,
    /// How many of the first columns must stand where they stood, since later lines go by position.
    pub(crate) fixed: u32,
    /// Whether the names are left as they are, since an `EXPECT` of the user's is about them.
    pub(crate) is_as_is: bool,
    /// Whether the session makes data of the title, whose words the names may then have too.
    pub(crate) is_titled: bool,
}

impl Header {
    pub(super) fn read(args: &mut Arguments) -> Result<Header> {
        let mut rows_after = |option| args.keyword(option)?.then(|| read_rows(args)).transpose();
        let (near, row) = (rows_after("--near")?, rows_after("--row")?);
        let fixed = number_after(args, "--fixed")?.unwrap_or(0);
        let (is_as_is, is_titled) = (args.keyword("--as-is")?, args.keyword("--titled")?);
        // Stored sessions may have the second of these words, which no longer does anything.
        let (is_sideways, _) = (args.keyword("--sideways")?, args.keyword("--rewritten")?);
        let mut wanted = Wanted::read(args)?;
        let rows = (wanted.rows).ok_or_else(|| args.missing("the names of the columns"))?;
        wanted.rows = near.unwrap_or(Some(rows.moved_to(row.flatten().unwrap_or(rows).first)));
        wanted.is_pinned = near.is_none() && row != Some(None);
        for column in &mut wanted.columns {
            if is_sideways && column.need == Need::Values {
                column.need = Need::Unused;
            }
        }
        let wanted = wanted.into();
        Ok(Header {
            wanted,
            fixed,
            is_as_is,
            is_titled,
        })
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<()> {
        let edition = open(run, &self.wanted)?;
        for old in 0..edition.old.len() {
            match edition.pairing.new_for[old] {
                Some(index) => self.fit_column(run, &edition, old, index)?,
                None => judge_missing(run, &edition, old),
            }
        }
        let (table, mut going, mut staying) = (&edition.file.table, Vec::new(), Vec::new());
        for (col, index) in (1..).zip(0..edition.new.len()) {
            let column = Rect::band(Dimension::Col, Span::one(col), table.size());
            match edition.need(index) {
                Some(Need::Dropped | Need::Blank) => going.push(col),
                None if table.values(column).next().is_none() => going.push(col),
                _ => staying.push(index),
            }
        }
        self.judge_places(run, &edition, &staying);
        run.delete(Dimension::Col, &going)
    }

    /// A column that stays a column must have a name that means the same, and gets its old one, so
    /// that later lines and the result have that. A period is never written over.
    fn fit_column(&self, run: &mut Run, edition: &Edition, old: usize, index: usize) -> Result<()> {
        let (was, now) = (&edition.old[old].name, &edition.new[index].name);
        let column = &self.wanted.columns[old];
        let was_empty = matches!(column.need, Need::Vacant | Need::Blank) && !was.is_empty();
        if was_empty && edition.has_values(index) {
            let now = edition.describe(index);
            let objection = format!("{now} has values, and was deleted when it had none");
            run.object(Difference::Column("values in", was), objection);
        }
        if column.need != Need::Kept || was == now {
            return Ok(());
        } else if lasting_key(was) != lasting_key(now) {
            if self.is_titled && follows_title(edition, was, now) {
                return Ok(());
            }
            let (column, name) = (edition.describe(index), describe_name(was));
            let objection = format!("{column} stands where the column {name} was");
            run.object(Difference::Renamed(was, now), objection);
        }
        let is_period = is_dated(was) || (is_changing(was) && is_changing(now));
        let Some(rows) = edition.file.header.filter(|_| !is_period && !self.is_as_is) else {
            return Ok(());
        };
        // The upper rows of a header may stand over other columns too, so they stay as they are.
        let (col, last) = (
            index as u32 + 1,
            column.parts.iter().rfind(|it| !it.is_empty()),
        );
        let name = last.filter(|_| rows.len() > 1).unwrap_or(was);
        let row = rows
            .iter()
            .rfind(|&row| !text(run.table(), row, col).is_empty());
        let cell = Dimension::Col.cell(col, row.unwrap_or(rows.last));
        if text(run.table(), cell.row, col) == *name {
            return Ok(());
        }
        let (range, value) = (cell.into(), run.table().pool().intern(name)?);
        run.make(Edit::new(Set { range, value }))
    }

    /// Objects if the columns that later lines give by their letters will not stand at those letters.
    fn judge_places(&self, run: &mut Run, edition: &Edition, staying: &[usize]) {
        let need = |old: usize| self.wanted.columns.get(old).map(|it| it.need);
        let stays = |&old: &usize| !matches!(need(old), Some(Need::Dropped | Need::Blank));
        for (old, &index) in (0..self.fixed as usize).filter(stays).zip(staying) {
            let is_value = need(old) == Some(Need::Values) && edition.has_figures(index);
            let Named { name, is_blank } = &edition.new[index];
            if edition.pairing.old_for[index] != Some(old) && !is_value && !is_blank {
                let now = edition.describe(index);
                let cause = format!("{now} is new or has moved, and later steps go by position");
                return run.object(Difference::Column("moved", name), cause);
            }
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = (self.wanted.rows).map_or("any".into(), |it| Dimension::Row.span_label(it));
        let as_is = if self.is_as_is { " --as-is" } else { "" };
        let titled = if self.is_titled { " --titled" } else { "" };
        let fixed = match self.fixed {
            0 => String::new(),
            count => format!(" --fixed {count}"),
        };
        write!(
            f,
            "header --near {rows}{fixed}{as_is}{titled}{}",
            self.wanted
        )
    }
}

/// Reads the edition for this line and the later ones.
pub(super) fn open(run: &mut Run, wanted: &Rc<Wanted>) -> Result<Rc<Edition>> {
    let edition = Edition::read(run.table(), wanted.clone(), run.tools.progress)?;
    let title = edition.roles.block().title.last().map(|it| outline(&it.1));
    match &wanted.caption {
        Some(caption) if Some(outline(caption)) != title => {
            let objection = format!("no table has the caption {}", describe_name(caption));
            run.object(Difference::Other("no caption"), objection);
        }
        None if edition.roles.index < wanted.skipped as usize => {
            let cause = "the table is missing: it stood below another with the same header";
            return Err(Error::new(cause));
        }
        _ => {}
    }
    Ok(run.made.state.edition.insert(edition.into()).clone())
}

/// Columns that are unpivoted may have any names, but one less loses figures, unless it is a period.
/// Of the days of a month there may be fewer in any case.
fn judge_missing(run: &mut Run, edition: &Edition, old: usize) {
    let name = &edition.old[old].name;
    let filled = |all: &[Named]| all.iter().filter(|it| !it.is_blank).count();
    let is_late_day =
        |it: &Group| it.old.len() <= 31 && it.old.get(28..).is_some_and(|it| it.contains(&old));
    let matter = match (edition.wanted.columns[old].need, period_key(name)) {
        (Need::Kept, Some(_)) if !edition.changed_periods.iter().any(is_late_day) => "fewer like",
        (Need::Kept, None) => "no",
        (Need::Values, None) if filled(&edition.new) < filled(&edition.old) => "no",
        _ => return,
    };
    run.object(Difference::Column(matter, name), edition.missing(old));
}

/// Whether a name has changed with the title, as `Actors employed` may have from `Dancers employed`.
fn follows_title(edition: &Edition, was: &str, now: &str) -> bool {
    let title = edition.file.block().title.iter().map(|it| it.1.as_str());
    let known = words(&Vec::from_iter(title.chain([was])).join(" "));
    !now.is_empty() && words(now).is_subset(&known)
}
