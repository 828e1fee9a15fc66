//! The shape of the history: which step follows which, and where the session stands.
//!
//! Most steps follow the step numbered just before them, so the tree is kept as its branches.
//!
//! ```text
//! 0 - 1 - 2 - 3          branch 0..=3
//!      \
//!       4 - 5            branch 4..=5, whose parent is 1
//! ```

use std::collections::BTreeMap;
use std::fmt;

use crate::table::Span;

/// The number of a step. Step 0 is the empty table, and a step's parent has a lower number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub(crate) struct StepId(pub(crate) u32);

impl StepId {
    pub(crate) const START: StepId = StepId(0);
}

/// Stands for a revert or an amend that is being tried out, and so has no number yet. It comes after
/// all steps.
pub(super) const TRIAL: StepId = StepId(u32::MAX);

impl fmt::Display for StepId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A way to another step that exists already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    Undo(u32),
    Redo(u32),
    Goto(StepId),
}

/// Steps with consecutive numbers, each the parent of the next. It ends where the next branch starts.
#[derive(Clone)]
struct Branch {
    first: StepId,
    /// The step that it leaves from, and the index of that step's branch.
    parent: Option<(StepId, usize)>,
    /// The steps where `redo` leaves this branch, each with the step that it goes to.
    turns: BTreeMap<StepId, StepId>,
}

impl Branch {
    /// Makes `redo` stay on this branch from `from` up to `to`.
    fn straighten(&mut self, from: StepId, to: StepId) {
        if from < to {
            while let Some((&fork, _)) = self.turns.range(from..to).next() {
                self.turns.remove(&fork);
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct StepTree {
    branches: Vec<Branch>,
    last: StepId,
    head: StepId,
}

impl StepTree {
    pub(super) fn new() -> StepTree {
        let trunk = Branch {
            first: StepId::START,
            parent: None,
            turns: BTreeMap::new(),
        };
        StepTree {
            branches: vec![trunk],
            last: StepId::START,
            head: StepId::START,
        }
    }

    /// The current step.
    pub(crate) fn head(&self) -> StepId {
        self.head
    }

    /// The newest step.
    pub(crate) fn last(&self) -> StepId {
        self.last
    }

    pub(crate) fn parent(&self, step: StepId) -> Option<StepId> {
        self.ancestor(step, 1).ok()
    }

    /// The step whose table `step` was made on: its parent, or step 0 for step 0 itself.
    pub(crate) fn before(&self, step: StepId) -> StepId {
        self.parent(step).unwrap_or(step)
    }

    /// The line that leads to `step`, as spans of step numbers from `step` back to 0.
    pub(crate) fn line(&self, step: StepId) -> impl Iterator<Item = Span> {
        let ends = std::iter::successors(Some((step, self.branch_of(step))), |&(_, index)| {
            self.branches[index].parent
        });
        ends.map(|(last, index)| Span::between(self.branches[index].first.0, last.0))
    }

    /// The steps that `redo` would go through from `step`, as spans of step numbers.
    pub(crate) fn onward(&self, step: StepId) -> impl Iterator<Item = Span> {
        let mut next = self.next(step);
        std::iter::from_fn(move || {
            let first = next?;
            let turn = self.branches[self.branch_of(first)]
                .turns
                .range(first..)
                .next();
            let last = turn.map_or_else(|| self.end_of_branch(first), |(&fork, _)| fork);
            next = self.next(last);
            Some(Span::between(first.0, last.0))
        })
    }

    /// The line from 0 through `step` and on to where `redo` would end, as spans, oldest first.
    pub(crate) fn whole_line(&self, step: StepId) -> Vec<Span> {
        let mut spans: Vec<Span> = self.line(step).collect();
        spans.reverse();
        spans.extend(self.onward(step));
        spans
    }

    /// How many steps `redo` could go through from the head, and the last of them.
    pub(crate) fn undone(&self) -> Option<(u32, StepId)> {
        let count = self.onward(self.head).map(Span::len).sum();
        Some((count, StepId(self.onward(self.head).last()?.last)))
    }

    /// The step that `redo` goes to from `step`.
    pub(crate) fn next(&self, step: StepId) -> Option<StepId> {
        self.branches[self.branch_of(step)]
            .turns
            .get(&step)
            .copied()
            .or_else(|| self.successor(step))
    }

    /// The children of each step that has more than one, oldest first.
    pub(crate) fn forks(&self) -> BTreeMap<StepId, Vec<StepId>> {
        let mut forks: BTreeMap<StepId, Vec<StepId>> = BTreeMap::new();
        for branch in &self.branches {
            let Some((parent, _)) = branch.parent else {
                continue;
            };
            forks
                .entry(parent)
                .or_insert_with(|| self.successor(parent).into_iter().collect())
                .push(branch.first);
        }
        forks.retain(|_, children| children.len() > 1);
        forks
    }

    /// Whether `step` is on the line that leads to `end`.
    pub(crate) fn leads_to(&self, step: StepId, end: StepId) -> bool {
        self.line(end)
            .find(|span| span.first <= step.0)
            .is_some_and(|span| span.contains(step.0))
    }

    /// The step `count` before `step`, or else how many there are.
    pub(crate) fn ancestor(&self, step: StepId, count: u32) -> Result<StepId, u32> {
        let mut passed = 0;
        for span in self.line(step) {
            if count - passed < span.len() {
                return Ok(StepId(span.last - (count - passed)));
            }
            passed += span.len();
        }
        Err(passed - 1)
    }

    /// The step `count` redos after `step`, or else how many there are.
    pub(super) fn descendant(&self, step: StepId, count: u32) -> Result<StepId, u32> {
        let Some(index) = count.checked_sub(1) else {
            return Ok(step);
        };
        let mut passed = 0;
        for span in self.onward(step) {
            if index - passed < span.len() {
                return Ok(StepId(span.first + (index - passed)));
            }
            passed += span.len();
        }
        Err(passed)
    }

    /// Adds a step after the head, and goes to it.
    #[inline]
    pub(super) fn grow(&mut self) -> StepId {
        let step = StepId(self.last.0 + 1);
        if self.head != self.last {
            self.fork(step);
        }
        (self.head, self.last) = (step, step);
        step
    }

    #[cold]
    fn fork(&mut self, first: StepId) {
        let index = self.branch_of(self.head);
        self.branches[index].turns.insert(self.head, first);
        self.branches.push(Branch {
            first,
            parent: Some((self.head, index)),
            turns: BTreeMap::new(),
        });
    }

    /// Goes to `target`, and makes `redo` lead there from every fork before it. The forks before the
    /// old head already lead the right way, so only those between the two steps are changed.
    pub(super) fn go(&mut self, target: StepId) {
        let [mut from, mut to] = [self.head, target].map(|step| (step, self.branch_of(step)));
        self.head = target;
        // Climb from both ends until they are on one branch.
        while from.1 != to.1
            && let Branch {
                first,
                parent: Some(parent),
                ..
            } = self.branches[from.1.max(to.1)]
        {
            if from.1 > to.1 {
                from = parent;
            } else {
                self.branches[to.1].straighten(first, to.0);
                self.branches[parent.1].turns.insert(parent.0, first);
                to = parent;
            }
        }
        self.branches[to.1].straighten(from.0, to.0);
    }

    fn successor(&self, step: StepId) -> Option<StepId> {
        (step < self.end_of_branch(step)).then(|| StepId(step.0 + 1))
    }

    fn branch_of(&self, step: StepId) -> usize {
        self.branches.partition_point(|branch| branch.first <= step) - 1
    }

    fn end_of_branch(&self, step: StepId) -> StepId {
        self.branches
            .get(self.branch_of(step) + 1)
            .map_or(self.last, |next| StepId(next.first.0 - 1))
    }
}
