//! `fit header`: reads the edition, pairs its columns with the first file's, and compares their names.
//! It objects only to what the result needs.

use std::rc::Rc;

use foldhash::HashSet;

use super::attempt::Attempt;
use super::edition::Edition;
use super::wanted::{Need, Wanted};
use crate::base::error::{Error, Result};
use crate::edits::{Difference, Edit, Fill, MergeRange, Roles, Set, describe_name, is_blank_line};
use crate::pairing::{ColumnGroup, Named, bare, is_band, lasting_key, numbers, period_key, words};
use crate::reading::RowRole;
use crate::syntax::{Arguments, Range};
use crate::table::{Cell, Dimension, Rect, Span};
use crate::values::period::{is_changing, is_dated, outline};

/// A range has a limited number of pieces, so many groups take several steps.
const AREAS_PER_STEP: usize = 10_000;

#[derive(Clone)]
pub(crate) struct HeaderFit {
    pub(super) wanted: Rc<Wanted>,
    /// Whether the header must be in the same rows again, since an earlier line has put it there.
    is_pinned: bool,
    /// How many of the first columns must stand where they stood, since later lines go by position.
    fixed: u32,
    /// Whether the names are left as they are, since a step is about them as they come.
    is_as_is: bool,
    /// Whether the session makes data of the title, whose words the names may then have too.
    is_titled: bool,
    /// Whether a name over several columns was merged over them, so that later steps count on that.
    is_merged: bool,
}

impl HeaderFit {
    pub(super) fn read(args: &mut Arguments) -> Result<HeaderFit> {
        let rows_or_any = |args: &mut Arguments| match args.keyword("any")? {
            true => Ok(None),
            false => args.header_rows().map(Some),
        };
        let near = args.after("--near", rows_or_any)?;
        let row = args.after("--row", rows_or_any)?;
        let fixed = args.after("--fixed", Arguments::whole_number)?.unwrap_or(0);
        let (is_as_is, is_titled) = (args.keyword("--as-is")?, args.keyword("--titled")?);
        let is_merged = args.keyword("--merged")?;
        // Only an earlier release wrote these two, and the second no longer does anything.
        let (is_sideways, _) = (args.keyword("--sideways")?, args.keyword("--rewritten")?);
        let mut wanted = Wanted::read(args)?;
        let rows = (wanted.rows).ok_or_else(|| args.missing("the names of the columns"))?;
        wanted.rows = near.unwrap_or(Some(rows.moved_to(row.flatten().unwrap_or(rows).first)));
        for column in &mut wanted.columns {
            if is_sideways && column.need == Need::Values {
                column.need = Need::Unused;
            }
        }
        Ok(HeaderFit {
            wanted: wanted.into(),
            is_pinned: near.is_none() && row != Some(None),
            fixed,
            is_as_is,
            is_titled,
            is_merged,
        })
    }

    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        let (wanted, table, progress) = (&self.wanted, attempt.table(), attempt.tools.progress);
        let roles = match self.is_pinned {
            true => Roles::read(table, wanted.rows, progress)?,
            false => wanted.find(attempt.read()?),
        };
        let edition = attempt.begin_edition(roles, wanted)?;
        self.spread_names(attempt, &edition)?;
        for (old, &index) in edition.pairing.new_for.iter().enumerate() {
            match index {
                Some(index) => self.fit_column(attempt, &edition, old, index)?,
                None => judge_missing(attempt, &edition, old),
            }
        }
        judge_tiers(attempt, &edition);
        let (going, staying): (Vec<u32>, Vec<u32>) =
            (1..=edition.new.len() as u32).partition(|&col| match edition.need(col as usize - 1) {
                Some(need) => matches!(need, Need::Dropped | Need::Blank),
                None => is_blank_line(&edition.file.table, Dimension::Col, col),
            });
        self.judge_places(attempt, &edition, &staying);
        attempt.delete(Dimension::Col, &going)
    }

    /// Later steps count on the merges that the first file had. So a name or a label that the edition
    /// gives only once is spread over its columns or its rows.
    fn spread_names(&self, attempt: &mut Attempt, edition: &Edition) -> Result<()> {
        let block = edition.file.block();
        for &area in block.spreads.iter().filter(|_| self.is_merged) {
            attempt.make(Edit::new(MergeRange { range: area.into() }))?;
        }
        for groups in block.groups.chunk_by(|a, b| a.label.col == b.label.col) {
            let col = groups[0].label.col;
            let old = edition.pairing.old_for[col as usize - 1];
            let was_merged = old.is_some_and(|old| self.wanted.grouped.contains(&(old as u32 + 1)));
            // Where the edition merges some labels, a gap is meant as one.
            if !was_merged || edition.file.has_merged_labels(col) {
                continue;
            }
            let at_the_top = groups.iter().filter(|it| it.label.row == it.rows.first);
            let rows = Span::coalesce(at_the_top.map(|it| it.rows)).into_iter();
            let areas = Vec::from_iter(rows.map(|rows| Rect::column(col, rows)));
            for range in areas.chunks(AREAS_PER_STEP).filter_map(Range::of_rects) {
                attempt.make(Edit::new(Fill {
                    dimension: Dimension::Row,
                    range,
                    is_nested: false,
                }))?;
            }
        }
        Ok(())
    }

    /// A column that stays a column must have a name that means the same. It gets its old one, so
    /// that later lines and the result have that, but a period is never written over.
    fn fit_column(
        &self,
        attempt: &mut Attempt,
        edition: &Edition,
        old: usize,
        index: usize,
    ) -> Result<()> {
        let (was, now) = (&edition.old[old].name, &edition.new[index].name);
        let (column, col) = (&self.wanted.columns[old], index as u32 + 1);
        let was_empty = matches!(column.need, Need::Vacant | Need::Blank) && !was.is_empty();
        if was_empty && !edition.file.is_void(col) {
            let now = edition.describe(index);
            let reason = format!("{now} has values, and was deleted when it had none");
            attempt.object(Difference::Column("values in", was), reason);
        }
        if column.need != Need::Kept || was == now {
            return Ok(());
        } else if !means_the_same(edition, was, now) {
            if self.is_titled && follows_title(edition, was, now) {
                return Ok(());
            }
            let (column, name) = (edition.describe(index), describe_name(was));
            let reason = format!("{column} stands where the column {name} was");
            attempt.object(Difference::Renamed(was, now), reason);
        }
        let is_period = is_dated(was) || (is_changing(was) && is_changing(now) && !is_band(was));
        let Some(rows) = edition.file.header.filter(|_| !is_period && !self.is_as_is) else {
            return Ok(());
        };
        let table = attempt.table().clone();
        let texts = Vec::from_iter(rows.iter().map(|row| (row, table.text(row, col))));
        let lowest = texts
            .iter()
            .rfind(|it| !it.1.is_empty())
            .map_or(rows.last, |it| it.0);
        let mut parts = column.parts.iter().filter(|it| !it.is_empty());
        let own = parts.next_back().filter(|_| rows.len() > 1).unwrap_or(was);
        for (row, text) in texts {
            // An upper row may stand over other columns too, so only its spelling is put back.
            let is_alike =
                |part: &&String| row < lowest && bare(part) == bare(&text) && !is_changing(part);
            let name = if row == lowest {
                Some(own)
            } else {
                parts.clone().find(is_alike)
            };
            if let Some(name) = name.filter(|it| **it != text) {
                let (range, value) = (Cell { row, col }.into(), table.pool().intern(name)?);
                attempt.make(Edit::new(Set { range, value }))?;
            }
        }
        Ok(())
    }

    /// Objects if the columns that later lines give by their letters will not stand at those letters.
    fn judge_places(&self, attempt: &mut Attempt, edition: &Edition, staying: &[u32]) {
        let need = |old: usize| self.wanted.columns.get(old).map(|it| it.need);
        let stays = |&old: &usize| !matches!(need(old), Some(Need::Dropped | Need::Blank));
        for (old, &col) in (0..self.fixed as usize).filter(stays).zip(staying) {
            let index = col as usize - 1;
            let is_value = need(old) == Some(Need::Values) && edition.has_figures(index);
            let Named { name, is_blank } = &edition.new[index];
            if edition.pairing.old_for[index] != Some(old) && !is_value && !is_blank {
                let now = edition.describe(index);
                let reason = format!("{now} is new or has moved, and later steps go by position");
                return attempt.object(Difference::Column("moved", name), reason);
            }
        }
    }
}

impl Attempt<'_> {
    /// Makes a table that has been found the edition for this line and the later ones.
    pub(super) fn begin_edition(
        &mut self,
        roles: Roles,
        wanted: &Rc<Wanted>,
    ) -> Result<Rc<Edition>> {
        let edition = Rc::new(Edition::of(roles, wanted.clone(), self.tools.progress)?);
        let title = edition.file.block().title.last().map(|it| outline(&it.1));
        match &wanted.caption {
            Some(caption) if Some(outline(caption)) != title => {
                let reason = format!("no table has the caption {}", describe_name(caption));
                self.object(Difference::Other("no caption"), reason);
            }
            None if edition.file.index < wanted.skipped as usize => {
                let cause = "the table is missing: it stood below another with the same header";
                return Err(Error::new(cause));
            }
            _ => {}
        }
        Ok(self.made.edition.insert(edition).clone())
    }
}

/// Columns that are unpivoted may have any names, and some may be discontinued. With a third of them
/// gone, unless they are periods, it may be another table. The 29th to the 31st day of a month may
/// be missing.
fn judge_missing(attempt: &mut Attempt, edition: &Edition, old: usize) {
    let name = &edition.old[old].name;
    let lacks_a_third = || {
        let unpivoted = edition
            .wanted
            .columns
            .iter()
            .filter(|it| it.need == Need::Values);
        let filled = |all: &[Named]| all.iter().filter(|it| !it.is_blank).count();
        filled(&edition.old).saturating_sub(filled(&edition.new)) * 3 >= unpivoted.count()
    };
    let is_late_day =
        |days: &ColumnGroup| (29..=31).contains(&days.old.len()) && days.old[28..].contains(&old);
    let matter = match (edition.wanted.columns[old].need, period_key(name)) {
        (Need::Kept, Some(_)) if !edition.changed_periods.iter().any(is_late_day) => "fewer like",
        (Need::Kept, None) => "no",
        (Need::Values, None) if lacks_a_third() => "no",
        _ => return,
    };
    attempt.object(Difference::Column(matter, name), edition.missing(old));
}

/// Whether two names differ only in their spelling, their period or their footnote marks.
fn means_the_same(edition: &Edition, was: &str, now: &str) -> bool {
    let (old, new) = (numbers(was), numbers(now));
    if lasting_key(was) != lasting_key(now) {
        return false;
    } else if old == new || old.is_empty() || new.is_empty() || is_dated(was) {
        return true;
    }
    match is_changing(was) {
        true => !is_band(was),
        // The digits of `PM10` and `PM25` could pass for marks, but no note is numbered.
        false => {
            let is_numbered = |note: &String| note.chars().take(3).any(char::is_numeric);
            !was.ends_with(|c: char| c.is_ascii_digit())
                || edition.file.texts(RowRole::Note).iter().any(is_numbered)
        }
    }
}

/// Whether a name has changed with the title, as `Actors employed` may have from `Dancers employed`.
/// A `%` or a currency sign has to stay.
fn follows_title(edition: &Edition, was: &str, now: &str) -> bool {
    let signs = |name| bare(name).replace(char::is_alphanumeric, "");
    let (old, new) = (words(was), words(now));
    !now.is_empty() && signs(was) == signs(now) && (&new - &old).is_subset(&edition.title_words())
}

/// Unpivoted columns may have any names, but each row of their header becomes a column. So the names
/// that stood in its last row must not have moved to its first.
fn judge_tiers(attempt: &mut Attempt, edition: &Edition) {
    let (mut upper, mut lower) = (HashSet::default(), HashSet::default());
    for column in &edition.wanted.columns {
        if let ([first, .., last], Need::Values) = (&column.parts[..], column.need) {
            upper.insert(lasting_key(first));
            lower.insert(lasting_key(last));
        }
    }
    let columns = edition.file.block().columns.iter();
    let tops = columns.filter(|it| it.names.len() > 1);
    let tops = HashSet::from_iter(tops.map(|it| lasting_key(&it.names[0])));
    if tops.is_disjoint(&upper) && !tops.is_disjoint(&lower) {
        let reason = "the rows of the header have changed places".into();
        attempt.object(Difference::Other("other tiers"), reason);
    }
}
