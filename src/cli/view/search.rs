//! `/`, `n` and `N`: the next cell that has a text, ignoring letter case.

use super::state::View;
use super::timeline::Towards;
use crate::base::error::{Error, Result};
use crate::render::{LineSet, visibly};
use crate::session::Needle;
use crate::table::{Cell, Rect, Span};

/// The search goes outward in ever taller bands of rows, so that a near match is found at once.
const FIRST_BAND: u32 = 64;

impl View<'_> {
    /// With no text, it seeks the last one again.
    pub(super) fn search_for(&mut self, text: String) -> Result<()> {
        if !text.is_empty() {
            let pool = self.moment.table.pool();
            let needle = Needle::text(&text, true, pool)?;
            let (text, needle) = self.sought.insert((text, needle));
            // One pass over the texts is far quicker than one over the cells.
            if !needle.is_in(pool.texts().joined()) {
                return Err(no_match(text));
            }
        }
        self.search_on(Towards::End)
    }

    pub(super) fn search_on(&mut self, way: Towards) -> Result<()> {
        let Some((text, needle)) = &self.sought else {
            return Err(Error::new("nothing has been searched for").with_hint("type / and a text"));
        };
        let (far_end, wrapped) = match way {
            Towards::End => (Cell::header(0), "went on from the top"),
            Towards::Start => {
                let (row, col) = (self.moment.used.rows, u32::MAX);
                (Cell { row, col }, "went on from the bottom")
            }
        };
        if let Some(cell) = self.next_match(needle, self.cursor, way) {
            self.go_to(cell);
        } else if let Some(cell) = self.next_match(needle, far_end, way) {
            self.go_to(cell);
            self.say(wrapped);
        } else {
            self.runner.session.progress().check()?;
            return Err(match self.moment.filter() {
                Some(_) => no_match(text).with_hint("only the rows that are shown were searched"),
                None => no_match(text),
            });
        }
        Ok(())
    }

    /// The nearest match past `from`, and outside its group.
    fn next_match(&self, needle: &Needle, from: Cell, way: Towards) -> Option<Cell> {
        let (table, used) = (&self.moment.table, self.moment.used.rect()?);
        let group_at = |cell| table.group(table.key(cell).ok()?);
        let own_group = group_at(from);
        let mut rest = match way {
            Towards::End => Span::new(from.row, used.rows.last),
            Towards::Start => Span::new(1, from.row.min(used.rows.last)),
        };
        let mut height = FIRST_BAND;
        while let Some(Span { first, last }) = rest {
            let reach = height.min(last - first);
            let rows;
            (rows, rest) = match way {
                Towards::End => (
                    Span::between(first, first + reach),
                    Span::new(first + reach + 1, last),
                ),
                Towards::Start => (
                    Span::between(last - reach, last),
                    Span::new(first, last - reach - 1),
                ),
            };
            let matches = needle
                .runs(table, Rect { rows, ..used }, self.runner.session.progress())
                .filter_map(|(run, _)| nearest_in_run(run, self.moment.rows(), from, way))
                .filter(|&cell| own_group.is_none() || group_at(cell) != own_group);
            let nearest = if way == Towards::End {
                matches.min()
            } else {
                matches.max()
            };
            if nearest.is_some() {
                return nearest;
            }
            height *= 2;
        }
        None
    }
}

fn no_match(text: &str) -> Error {
    Error::new(format!("no cell contains {}", visibly(text)))
}

/// Among the `shown` rows of a piece of a column that reaches no further back than the row of `from`.
fn nearest_in_run(run: Rect, shown: &LineSet, from: Cell, way: Towards) -> Option<Cell> {
    let col = run.cols.first;
    let rows = run.rows.iter().filter(|&row| shown.contains(row));
    let mut cells = rows.map(|row| Cell { row, col });
    match way {
        Towards::End => cells.find(|&cell| cell > from),
        Towards::Start => cells.rfind(|&cell| cell < from),
    }
}
