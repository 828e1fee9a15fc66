//! The columns that only the edition has. They are judged late, since the session's own steps may
//! remove them: when they are unpivoted, or else by `fit columns` at the end.

use foldhash::HashSet;

use super::attempt::Attempt;
use super::edition::Edition;
use super::wanted::Need;
use crate::base::error::Result;
use crate::edits::{Difference, describe_lines, describe_name, is_blank_line, name_parts};
use crate::pairing::{ColumnGroup, Named, lasting_key, period_key};
use crate::syntax::{Letters, Lines};
use crate::table::{Dimension, Span};
use crate::values::names_a_summary;
use crate::values::period::is_changing;

impl Attempt<'_> {
    /// An empty column is deleted. One with a name of its own is kept, unless a column that the
    /// session deleted is missing, since it may be that one in another place.
    pub(super) fn judge_new_columns(&mut self) -> Result<()> {
        let (edition, table) = (self.edition()?, self.table().clone());
        let is_lasting = |name: &str| !name.is_empty() && period_key(name).is_none();
        let missing = (0..edition.old.len()).find(|&old| {
            edition.pairing.new_for[old].is_none()
                && edition.wanted.columns[old].need == Need::Unused
                && is_lasting(&edition.old[old].name)
        });
        let old_names: HashSet<&String> = edition.old.iter().map(|it| &it.name).collect();
        let mut empty = Vec::new();
        for (index, col) in edition.added_in(&table) {
            let (Named { name, is_blank }, new) = (&edition.new[index], edition.describe(index));
            // Its name may have gone with an upper row of the header.
            let has_lost_it = |rows| name_parts(&table, rows, col).is_empty();
            let is_nameless = name.is_empty() || edition.head(&table).is_some_and(has_lost_it);
            if is_blank_line(&table, Dimension::Col, col) {
                empty.push(col);
            } else if is_nameless && !is_blank {
                let letters = Dimension::Col.label(index as u32 + 1);
                let found = describe_lines(&table, Dimension::Col, &[col]);
                let reason = format!("a new column has no name: {found}");
                self.object(Difference::Column("nameless", &letters), reason);
            } else if is_lasting(name) && old_names.contains(name) {
                let reason = format!("{new} is a second column of that name");
                self.object(Difference::Column("new", name), reason);
            } else if let Some(old) = missing.filter(|_| !is_blank) {
                let reason = format!("{}, and {new} is new", edition.missing(old));
                self.object(Difference::Column("no", &edition.old[old].name), reason);
            }
        }
        empty.sort_unstable();
        self.delete(Dimension::Col, &empty)
    }

    /// A column that the session deleted may have any name. But a further month or shop may stand
    /// where the total was, and must not be deleted in its place.
    pub(super) fn judge_deleted(&mut self, edition: &Edition, goes: impl Fn(u32) -> bool) {
        for &(old, index) in &edition.renamed {
            let (was, now) = (&edition.old[old].name, &edition.new[index].name);
            let is_no_total =
                names_a_summary(was) && !names_a_summary(now) && !edition.is_total(index);
            let is_further = |it: &ColumnGroup| it.new.contains(&index) && !it.old.contains(&old);
            if (is_no_total || edition.changed_periods.iter().any(is_further))
                && edition.has_figures(index)
                && edition.position(index, self.table()).is_some_and(&goes)
            {
                let (column, name) = (edition.describe(index), describe_name(was));
                let reason = format!("{column} stands where the deleted column {name} was");
                self.object(Difference::Renamed(was, now), reason);
            }
        }
    }

    /// The names of unpivoted columns are data and may be any. But a new total among them would
    /// count every figure twice, and a column of text or one that is no period does not belong there.
    pub(super) fn judge_unpivoted(&mut self, cols: &Lines) -> Result<()> {
        let (Some(edition), table) = (self.made.edition.clone(), self.table()) else {
            return Ok(());
        };
        let cols = Span::each(&cols.resolve(table, Letters::AsTyped)?).into_iter();
        let mut indexes = Vec::from_iter(cols.filter_map(|col| edition.index(col, table)));
        indexes.retain(|&index| index < edition.new.len());
        let old = indexes.iter().filter_map(|&it| edition.pairing.old_for[it]);
        let old = old.filter(|&it| edition.wanted.columns[it].need != Need::Unused);
        let old_names = Vec::from_iter(old.map(|it| &edition.old[it].name));
        let known: HashSet<String> = old_names.iter().map(|it| lasting_key(it)).collect();
        let all = edition.old.iter().zip(&edition.wanted.columns);
        let left_out = all.filter(|it| it.1.need == Need::Unused);
        let left_out = HashSet::from_iter(left_out.map(|it| lasting_key(&it.0.name)));
        let had_totals = old_names.iter().any(|it| names_a_summary(it));
        let had_only_periods = !old_names.is_empty() && old_names.iter().all(|it| is_changing(it));
        // Where a total adds up all the others, a new column that it leaves out is another thing.
        let totals = edition.file.block().totals.iter();
        let totals = totals.filter(|it| it.dimension == Dimension::Col);
        let parts = HashSet::from_iter(totals.flat_map(|it| Span::each(&it.parts)));
        let is_part = |index: usize| parts.contains(&(index as u32 + 1));
        let are_parts = !old_names.is_empty()
            && indexes
                .iter()
                .all(|&it| is_part(it) || edition.need(it).is_none());
        for index in indexes {
            let name = &edition.new[index].name;
            let is_unlike = !edition.has_figures(index) || (are_parts && !is_part(index));
            let is_stray = edition.need(index).is_none() && is_unlike;
            let matter = if known.contains(&lasting_key(name)) {
                continue;
            } else if !had_totals && (names_a_summary(name) || edition.is_total(index)) {
                "looks like a new total among the columns that are unpivoted"
            } else if left_out.contains(&lasting_key(name)) {
                "was left out, and is now among the columns that are unpivoted"
            } else if name.is_empty() || is_stray || (had_only_periods && !is_changing(name)) {
                "is new, and is not like the columns that are unpivoted"
            } else {
                continue;
            };
            let reason = format!("{} {matter}", edition.describe(index));
            self.object(Difference::Column("new", name), reason);
        }
        Ok(())
    }
}
