//! Moving in time: the line of steps, looking at one of them, and playing them.
//!
//! None of this moves the session.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::moment::Moment;
use super::{Purpose, View};
use crate::base::error::Result;
use crate::history::{History, StepId};
use crate::table::{Cell, Span};

const USUAL_PAUSE: Duration = Duration::from_millis(600);
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// The steps from 0 through some step and on to where `redo` would end.
pub(super) struct StepLine {
    /// Of step numbers, oldest first.
    spans: Vec<Span>,
    /// Each reverted step, with the step that reverts it.
    pub(super) reverted: BTreeMap<StepId, StepId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Back,
    Forward,
}

pub(super) struct Player {
    pause: Duration,
    /// When the next step is to be shown, while it plays.
    due: Option<Instant>,
}

impl StepLine {
    pub(super) fn through(history: &History, step: StepId) -> StepLine {
        StepLine {
            spans: history.tree().whole_line(step),
            reverted: history.reverted(history.head()),
        }
    }

    pub(super) fn last(&self) -> StepId {
        StepId(self.spans.last().map_or(0, |span| span.last))
    }

    /// How many steps lead to `step`, if it is on the line.
    pub(super) fn position(&self, step: StepId) -> Option<u32> {
        let index = self.spans.iter().position(|span| span.contains(step.0))?;
        let before: u32 = self.spans[..index].iter().map(|span| span.len()).sum();
        Some(before + step.0 - self.spans[index].first)
    }

    fn beside(&self, step: StepId, way: Way) -> Option<StepId> {
        let index = self.spans.partition_point(|span| span.last < step.0);
        let span = self.spans.get(index)?;
        Some(StepId(match way {
            Way::Back if step.0 > span.first => step.0 - 1,
            Way::Back => self.spans.get(index.checked_sub(1)?)?.last,
            Way::Forward if step.0 < span.last => step.0 + 1,
            Way::Forward => self.spans.get(index + 1)?.first,
        }))
    }
}

impl Default for Player {
    fn default() -> Player {
        Player {
            pause: USUAL_PAUSE,
            due: None,
        }
    }
}

impl Player {
    pub(super) fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    pub(super) fn time_to_next(&self) -> Option<Duration> {
        Some(self.due?.saturating_duration_since(Instant::now()))
    }

    pub(super) fn stop(&mut self) {
        self.due = None;
    }
}

impl View<'_> {
    /// Shows `moment`, with the cursor on the cell that it was on and at the same height.
    pub(super) fn show(&mut self, moment: Moment) {
        if moment.used.cols != self.moment.used.cols {
            self.viewport.forget_widths();
        }
        let cell = self.followed.place_in(&moment.table);
        let cursor = moment.nearest(cell.unwrap_or(self.cursor));
        self.viewport.shift(self.cursor, cursor);
        (self.moment, self.cursor, self.selected_from) = (moment, cursor, None);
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

    pub(super) fn step(&mut self, way: Way) -> Result<()> {
        let Some(step) = self.line.beside(self.moment.step, way) else {
            self.player.stop();
            self.say(match way {
                Way::Back => "there is no earlier step",
                Way::Forward => "there is no later step",
            });
            return Ok(());
        };
        self.look_at(step)?;
        if matches!(self.purpose, Purpose::Watch(_)) || self.player.is_playing() {
            self.bring_change_into_sight();
        }
        Ok(())
    }

    /// Looks at the nearest step that changed the cell under the cursor.
    pub(super) fn step_to_change(&mut self, way: Way) -> Result<()> {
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
        let which = if way == Way::Back { "earlier" } else { "later" };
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
        match places
            .iter()
            .find(|&&place| place > self.cursor)
            .or(places.first())
        {
            Some(&place) => self.go_to(place),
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
        let seen = self.viewport.window?;
        let places = &self.moment.effect()?.places;
        let mut cells = seen.body.cells();
        let is_in_sight = places.iter().any(|&place| seen.index_of(place).is_some())
            || cells.any(|cell| self.moment.old_value(cell).is_some());
        places.first().copied().filter(|_| !is_in_sight)
    }

    /// Where playing ends.
    fn last_played(&self) -> StepId {
        match self.purpose {
            Purpose::Watch(last) => last,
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
            self.player.due = Some(Instant::now() + self.player.pause);
        } else {
            self.player.due = Some(Instant::now());
        }
        Ok(())
    }

    pub(super) fn play_on(&mut self) {
        let played = self.step(Way::Forward);
        self.player.due = Some(Instant::now() + self.player.pause);
        if played.is_err() || self.moment.step >= self.last_played() {
            self.player.stop();
        }
        if let Err(error) = played {
            self.fail(&error);
        }
    }

    /// `factor` is by how much faster.
    pub(super) fn change_speed(&mut self, factor: f64) {
        let pause = self.player.pause.div_f64(factor);
        self.player.pause = pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let rate = 1.0 / self.player.pause.as_secs_f64();
        self.say(format!("{rate:.1} steps a second"));
    }
}
