//! When each step was made, and where the session stood when.

use super::tree::StepId;
use crate::base::clock::Time;

/// The state at the end of one millisecond in which something changed.
#[derive(Clone)]
struct TimedState {
    time: Time,
    head: StepId,
    last: StepId,
}

/// In the order of the log, which is not the order of time if the clock went backwards.
#[derive(Clone)]
pub(super) struct Timeline {
    start: Time,
    moments: Vec<TimedState>,
}

impl Timeline {
    pub(super) fn new(start: Time) -> Timeline {
        Timeline {
            start,
            moments: vec![TimedState {
                time: start,
                head: StepId::START,
                last: StepId::START,
            }],
        }
    }

    #[inline]
    pub(super) fn note(&mut self, time: Time, head: StepId, last: StepId) {
        match self.moments.last_mut() {
            Some(moment) if moment.time == time => (moment.head, moment.last) = (head, last),
            _ => self.moments.push(TimedState { time, head, last }),
        }
    }

    pub(super) fn time_of(&self, step: StepId) -> Time {
        let made = self.moments.partition_point(|moment| moment.last < step);
        self.moments
            .get(made)
            .map_or(self.start, |moment| moment.time)
    }

    pub(super) fn step_at(&self, time: Time) -> Option<StepId> {
        self.moments
            .iter()
            .rfind(|moment| moment.time <= time)
            .map(|moment| moment.head)
    }
}
