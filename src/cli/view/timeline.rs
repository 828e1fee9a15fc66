//! The line of steps that the view moves along, and the clock that plays them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::history::{History, StepId};
use crate::table::Span;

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

/// Which way to move along the steps, or to search through the cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Towards {
    Start,
    End,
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

    pub(super) fn beside(&self, step: StepId, way: Towards) -> Option<StepId> {
        let index = self.spans.partition_point(|span| span.last < step.0);
        let span = self.spans.get(index)?;
        Some(StepId(match way {
            Towards::Start if step.0 > span.first => step.0 - 1,
            Towards::Start => self.spans.get(index.checked_sub(1)?)?.last,
            Towards::End if step.0 < span.last => step.0 + 1,
            Towards::End => self.spans.get(index + 1)?.first,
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

    pub(super) fn play_now(&mut self) {
        self.due = Some(Instant::now());
    }

    pub(super) fn play_after_pause(&mut self) {
        self.due = Some(Instant::now() + self.pause);
    }

    /// Plays `factor` times as fast, and returns how many steps a second that makes.
    pub(super) fn speed_up(&mut self, factor: f64) -> f64 {
        let pause = self.pause.div_f64(factor);
        self.pause = pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        1.0 / self.pause.as_secs_f64()
    }
}
