//! The two sides of a pull, and which of each side's steps the other one has already.
//!
//! Copies pull from each other in any order, so a step may have reached a side in several ways: it
//! was there when the copies parted, it was pulled, or it came with a third copy. It may also have
//! been undone there since, and then it must not come back.

use super::{OURS, PullRequest, THEIRS};
use crate::history::standing::LineOfSteps;
use crate::history::{History, StepId};

/// What a step of one side is to the other side.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    /// The other side has the step too, or has dealt with it in an earlier pull.
    Known,
    /// The other side has never seen it.
    New,
    /// The other side has seen it and does without it. They undid it, or it lost a conflict there.
    Rejected,
}

/// What one side knows of a step, in whichever copy that was first made.
#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    Unseen,
    /// It is on the side's line, or on a line that the side has pulled.
    Has,
    /// The side made it, or had it when the copies parted, and its line does not have it now.
    Undid,
}

pub(super) struct PullSide {
    pub(super) head: StepId,
    pub(super) line: LineOfSteps,
    /// One for each of the line's steps.
    pub(super) statuses: Vec<Status>,
}

/// A side, before its steps have been compared with the other's.
struct SideSurvey {
    line: LineOfSteps,
    /// By the number of each step that is its own [`History::original`].
    knowledge: Vec<Knowledge>,
}

impl PullSide {
    /// A step that is not on the side's line counts as known.
    pub(super) fn status(&self, step: StepId) -> Status {
        let index = self.line.steps.binary_search(&step);
        index.map_or(Status::Known, |index| self.statuses[index])
    }

    pub(super) fn has_new_steps(&self) -> bool {
        self.statuses.contains(&Status::New)
    }

    /// Its steps that have `status`, oldest first.
    pub(super) fn steps(&self, status: Status) -> impl DoubleEndedIterator<Item = StepId> {
        let steps = self.line.steps.iter().zip(&self.statuses);
        steps
            .filter(move |(_, other)| **other == status)
            .map(|(&step, _)| step)
    }
}

impl History {
    pub(super) fn sides(&self, request: &PullRequest) -> [PullSide; 2] {
        let heads = [self.head(), request.their_head];
        let [ours, theirs] = [OURS, THEIRS].map(|side| SideSurvey {
            line: self.line_to(heads[side]),
            knowledge: self.knowledge(side, heads[side], request),
        });
        let statuses = |own: &SideSurvey, other: &SideSurvey| {
            let steps = own.line.steps.iter();
            steps.map(|&step| self.status(step, own, other)).collect()
        };
        let (our_statuses, their_statuses) = (statuses(&ours, &theirs), statuses(&theirs, &ours));
        [
            PullSide {
                head: heads[OURS],
                line: ours.line,
                statuses: our_statuses,
            },
            PullSide {
                head: heads[THEIRS],
                line: theirs.line,
                statuses: their_statuses,
            },
        ]
    }

    /// Whether `step` is the one that puts its edit into effect on that side.
    pub(super) fn is_in_effect_on(&self, side: &PullSide, step: StepId) -> bool {
        side.line.edits[&self.root_edit(step)].in_effect == Some(step)
    }

    /// A side's new steps that are edits in effect, oldest first, without those that a pull made on its own.
    pub(super) fn new_edits(&self, side: &PullSide) -> Vec<StepId> {
        let is_edit = |&step: &StepId| self.is_in_effect_on(side, step) && !self.settles(step);
        side.steps(Status::New).filter(is_edit).collect()
    }

    fn knowledge(&self, side: usize, head: StepId, request: &PullRequest) -> Vec<Knowledge> {
        let has = self.originals_behind(head);
        let mut had = self.originals_behind(request.parting);
        for step in request.own_steps[side].difference(&request.own_steps[1 - side]) {
            had[step.0 as usize] = true;
        }
        let knowledge = |(has, had)| match (has, had) {
            (true, _) => Knowledge::Has,
            (false, true) => Knowledge::Undid,
            (false, false) => Knowledge::Unseen,
        };
        has.into_iter().zip(had).map(knowledge).collect()
    }

    /// For each step number, whether it is the original of a step that leads to `end`, or of one on a
    /// line that was pulled on the way there.
    fn originals_behind(&self, end: StepId) -> Vec<bool> {
        let mut ends = vec![end];
        let mut is_behind = vec![false; self.tree().last().0 as usize + 1];
        let mut visited = is_behind.clone();
        while let Some(end) = ends.pop() {
            let steps = self.tree().line(end).flat_map(|span| span.iter().rev());
            for step in steps.map(StepId) {
                if std::mem::replace(&mut visited[step.0 as usize], true) {
                    break;
                }
                is_behind[self.original(step).0 as usize] = true;
                ends.extend(self.origins.taken_in.get(&step).into_iter().flatten());
            }
        }
        is_behind
    }

    /// What `step`, which is on the line of `own`, is to `other`.
    fn status(&self, step: StepId, own: &SideSurvey, other: &SideSurvey) -> Status {
        let knows =
            |side: &SideSurvey, step: StepId| side.knowledge[self.original(step).0 as usize];
        let edit = self.root_edit(step);
        let (here, there) = (own.line.edits[&edit], other.line.edits.get(&edit));

        // Both lines have the edit. It is the same one even if each of them picked it by itself.
        if there.is_some() && step == here.first {
            return Status::Known;
        }
        if knows(other, step) == Knowledge::Unseen {
            return Status::New;
        }
        let is_rejected = match there {
            // The step is a revert that they undid. The sides disagree on the edit because of that,
            // and not because they have done something with it that we have yet to see.
            Some(there) => {
                step == here.last
                    && knows(other, step) == Knowledge::Undid
                    && knows(own, there.last) == Knowledge::Has
                    && here.in_effect.is_some() != there.in_effect.is_some()
            }
            // They have seen all our steps about the edit, and still their line lacks it, so they do not
            // want it. A pull's own adjustments are an exception, since those are never copied.
            None => {
                here.in_effect.is_some()
                    && knows(other, here.last) != Knowledge::Unseen
                    && !self.settles(edit)
            }
        };
        if is_rejected {
            Status::Rejected
        } else {
            Status::Known
        }
    }
}
