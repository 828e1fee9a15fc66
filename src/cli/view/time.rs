//! Moving in time: looking at one of the steps, and playing them. None of this moves the session.

use super::moment::Moment;
use super::state::{View, ViewPurpose};
use super::timeline::{StepLine, Towards};
use crate::base::error::Result;
use crate::history::StepId;
use crate::session::Filter;
use crate::table::Cell;

impl View<'_> {
    /// Shows `moment`, with the cursor on the cell that it was on and at the same height.
    pub(super) fn show(&mut self, mut moment: Moment) {
        let has_other_columns = moment.used.cols != self.moment.used.cols;
        if has_other_columns {
            self.viewport.forget_widths();
        }
        if let Some(Filter { condition, .. }) = self.moment.filter() {
            // A letter may stand for another column there, and a name for none.
            let progress = self.runner.session.progress();
            let filter = (condition.has_only_names() || !has_other_columns)
                .then(|| Filter::new(condition.clone(), &moment.table, progress).ok());
            moment.set_filter(filter.flatten());
            if moment.filter().is_none() {
                self.say("the filter does not fit this table, so all rows are shown");
            }
        }
        let cell = self.followed.place_in(&moment.table);
        let cursor = moment.nearest(cell.unwrap_or(self.cursor));
        let from = self.moment.position(self.cursor.row);
        self.viewport.shift(from, moment.position(cursor.row));
        (self.moment, self.cursor, self.selected_from) = (moment, cursor, None);
        if let Some(Err(error)) = self.roles.is_some().then(|| self.read_roles()) {
            self.fail(&error);
        }
    }

    /// Shows only the rows of a filter, or else all, with the cursor at the same height.
    pub(super) fn set_filter(&mut self, filter: Option<Filter>) {
        let from = self.moment.position(self.cursor.row);
        self.moment.set_filter(filter);
        self.go_to(self.cursor);
        let to = self.moment.position(self.cursor.row);
        self.viewport.shift(from, to);
        self.selected_from = None;
    }

    /// What makes a query look at the step in sight: ` @4`, or nothing at the session's own step.
    pub(super) fn at_step(&self) -> String {
        match self.moment.step {
            step if step == self.head() => String::new(),
            step => format!(" @{step}"),
        }
    }

    pub(super) fn look_at(&mut self, step: StepId) -> Result<()> {
        let history = self.runner.session.history_mut();
        let moment = Moment::with_changes(history, step)?;
        if self.line.position(step).is_none() {
            self.line = StepLine::through(history, step);
        }
        self.show(moment);
        if let Some(pane) = &mut self.pane {
            pane.select_step(step);
        }
        Ok(())
    }

    /// Looks at the session's own step, as after a change.
    pub(super) fn return_to_now(&mut self) -> Result<()> {
        self.line = StepLine::through(self.runner.session.history(), self.head());
        self.look_at(self.head())
    }

    pub(super) fn step(&mut self, way: Towards) -> Result<()> {
        let Some(step) = self.line.beside(self.moment.step, way) else {
            self.player.stop();
            self.say(match way {
                Towards::Start => "there is no earlier step",
                Towards::End => "there is no later step",
            });
            return Ok(());
        };
        self.look_at(step)?;
        if matches!(self.purpose, ViewPurpose::Watch(_)) || self.player.is_playing() {
            self.bring_change_into_sight();
        }
        Ok(())
    }

    /// Looks at the nearest step that changed the cell under the cursor.
    pub(super) fn step_to_change(&mut self, way: Towards) -> Result<()> {
        let mut step = self.moment.step;
        while let Some(next) = self.line.beside(step, way) {
            step = next;
            if self
                .runner
                .session
                .step_changed_cell(step, &self.followed)?
            {
                return self.look_at(step);
            }
        }
        let which = if way == Towards::Start {
            "earlier"
        } else {
            "later"
        };
        self.say(format!("no {which} step changed {}", self.cursor));
        Ok(())
    }

    /// Moves the cursor to the next place that the step changed.
    pub(super) fn go_to_next_change(&mut self) -> Result<()> {
        if self.moment.effect().is_none() {
            self.look_at(self.moment.step)?;
            self.find_effect();
        }
        let places = self
            .moment
            .effect()
            .map_or(&[][..], |effect| &effect.places);
        let is_next =
            |&&place: &&Cell| place > self.cursor && self.moment.rows().contains(place.row);
        match places.iter().find(is_next).or(places.first()) {
            Some(&place) => self.visit(place),
            None => self.say("this step changed no cell"),
        }
        Ok(())
    }

    pub(super) fn find_effect(&mut self) {
        self.moment.find_effect(self.runner.session.progress());
    }

    fn bring_change_into_sight(&mut self) {
        self.find_effect();
        if let Some(place) = self.change_out_of_sight() {
            self.go_to(place);
        }
    }

    /// The first place that the step changed, if none is on the screen.
    pub(super) fn change_out_of_sight(&self) -> Option<Cell> {
        let seen = &self.viewport.sight()?.patches.window;
        let places = &self.moment.effect()?.places;
        let mut cells = seen.cells();
        let is_in_sight = places.iter().any(|&place| seen.index_of(place).is_some())
            || cells.any(|cell| self.moment.old_value(cell).is_some());
        let is_shown = |place: &Cell| self.moment.rows().contains(place.row);
        places
            .iter()
            .copied()
            .find(is_shown)
            .filter(|_| !is_in_sight)
    }

    /// Where playing ends.
    fn last_played(&self) -> StepId {
        match self.purpose {
            ViewPurpose::Watch(last) => last,
            _ if self.line.position(self.head()).is_some() => self.head(),
            _ => self.line.last(),
        }
    }

    /// At the end, it starts again from step 0.
    pub(super) fn play_or_pause(&mut self) -> Result<()> {
        if self.player.is_playing() {
            self.player.stop();
        } else if self.moment.step >= self.last_played() {
            self.look_at(StepId::START)?;
            self.player.play_after_pause();
        } else {
            self.player.play_now();
        }
        Ok(())
    }

    pub(super) fn play_on(&mut self) {
        let played = self.step(Towards::End);
        self.player.play_after_pause();
        if played.is_err() || self.moment.step >= self.last_played() {
            self.player.stop();
        }
        if let Err(error) = played {
            self.fail(&error);
        }
    }

    /// `factor` is by how much faster.
    pub(super) fn change_speed(&mut self, factor: f64) {
        let rate = self.player.speed_up(factor);
        self.say(format!("{rate:.1} steps a second"));
    }
}
