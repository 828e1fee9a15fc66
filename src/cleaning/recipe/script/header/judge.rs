//! The reasons to stop for an edition's header: a column that is missing, is another, or has moved.

use foldhash::HashSet;

use super::Comparison;
use crate::anatomy::Row;
use crate::cleaning::recipe::script::names::{Need, period_key, similarity};
use crate::cleaning::recipe::script::pairing::SIMILAR;
use crate::cleaning::recipe::script::run::Stop;
use crate::edits::describe_name;
use crate::syntax::loosely;
use crate::table::{Dimension, Rect, Span};

/// A column with a new name is compared with so many others that have one.
const MOST_COMPARED: usize = 100;

/// The most differences that a stop lists.
const MOST_LISTED: usize = 6;

impl Comparison<'_, '_> {
    pub(super) fn judge(&mut self) -> Result<(), Stop> {
        self.judge_other_names();
        self.judge_missing();
        for group in self.pairing.periods() {
            self.judge_periods(&group);
        }
        self.judge_fewer_values();
        self.judge_contents();
        self.judge_new_values();
        self.judge_repeats();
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
    /// similar, or it alone labels the rows, or it is named after what the title is about.
    fn is_plausible(&self, wanted: usize, found: usize) -> bool {
        let new = &self.found[found].name;
        let score = |other: usize| similarity(&self.pairing.names[other], new);
        let own = score(wanted);
        let is_rival = |&other: &usize| score(other) > own && score(other) >= SIMILAR;
        let is_topic = !new.is_empty() && self.title().contains(&loosely(new));
        // Two columns of words under new names may have changed places.
        let has_words =
            |&&it: &&usize| self.pairing.found_for[it].is_some_and(|it| self.has_words(it));
        let is_label = || {
            self.pairing
                .by_place
                .iter()
                .take(MOST_COMPARED)
                .filter(has_words)
                .eq([&wanted])
        };
        !self
            .pairing
            .by_place
            .iter()
            .take(MOST_COMPARED)
            .any(is_rival)
            && (own >= SIMILAR || is_topic || is_label())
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

    /// Columns that were deleted for being empty.
    fn judge_contents(&mut self) {
        for wanted in 0..self.header.columns.len() {
            let Some(found) = self.pairing.found_for[wanted] else {
                continue;
            };
            let has_value = |row: Row| row.width() > 1 && row.has_own(found as u32 + 1);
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

    /// A second column of a name would make that name stand for either.
    fn judge_repeats(&mut self) {
        let names = self.pairing.names.iter();
        let lasting = names.filter(|name| !name.is_empty() && period_key(name).is_none());
        let known: HashSet<String> = lasting.map(|name| loosely(name)).collect();
        for found in 0..self.found.len() {
            let name = &self.found[found].name;
            if self.pairing.stands_for[found].is_none() && known.contains(&loosely(name)) {
                let objection = format!("{} is a second column of that name", self.describe(found));
                self.object(format!("new {name}"), objection);
            }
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
}
