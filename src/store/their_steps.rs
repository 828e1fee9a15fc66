//! Adding the steps of another copy of a session to this one as a branch, each only once.
//!
//! Step numbers differ between copies: our step 7 and their step 7 may be different edits, and a step
//! that we pulled last week has another number here than there. So across copies a step is known by
//! its *id*, which is the digest of the log that it was made in, up to its record. A pull stores the
//! ids of the steps that it adds, and so the next pull knows them again.

use foldhash::{HashMap, HashSet};

use super::carried::{PICK, PULL, StoredAction, StoredLink, StoredPull, StoredStep};
use super::compare::{ChainHash, holds};
use super::error::{Damage, ReadError};
use super::journal::Journal;
use super::reader::LogRecords;
use super::record::{self, Record};
use crate::base::clock::Time;
use crate::history::{self, History, StepId};
use crate::table::Pool;

/// The steps of a log that has been replayed, as they are stored.
struct LoggedSteps<'a> {
    /// Step `n` is at index `n - 1`.
    entries: Vec<LoggedStep<'a>>,
    /// Each step with its id. A step that was typed alike in several copies has several ids.
    ids: Vec<(u32, u64)>,
    /// The digests of the logs that it has pulled, and then its own.
    logs: Vec<u64>,
    events: u64,
}

enum LoggedStep<'a> {
    Typed(Record<'a>),
    /// A pick or a pull added it.
    Added(Box<StoredStep<'a>>),
}

impl<'a> LoggedSteps<'a> {
    fn of(log: &'a [u8]) -> Result<LoggedSteps<'a>, ReadError> {
        let mut steps = LoggedSteps {
            entries: Vec::new(),
            ids: Vec::new(),
            logs: Vec::new(),
            events: 0,
        };
        let (mut records, mut digest) = (LogRecords::new(log)?, ChainHash::default());
        while let Some((time, record)) = records.next()? {
            digest.add(time, &record);
            steps.events += u64::from(!matches!(record, Record::Start { .. }));
            steps
                .add(record, &digest)
                .ok_or_else(|| Damage::Undecodable.at(steps.events, records.offset()))?;
        }
        steps.logs.push(digest.value);
        Ok(steps)
    }

    fn add(&mut self, record: Record<'a>, digest: &ChainHash) -> Option<()> {
        match record.as_named() {
            Some((PULL, arguments)) => {
                let pull: StoredPull = record::decode_all(arguments)?;
                for (index, step) in pull.steps.into_iter().enumerate() {
                    // A step with a time of its own was made elsewhere, and its id is in `pull.ids`.
                    let id = step.time.is_none().then(|| digest.of_part(index));
                    self.push(LoggedStep::Added(step.into()), id);
                }
                self.ids.extend(pull.ids);
                self.logs.extend(pull.logs);
            }
            Some((PICK, arguments)) => {
                let step = record::decode_all(arguments)?;
                self.push(LoggedStep::Added(step), Some(digest.value));
            }
            _ if record.is_step() => self.push(LoggedStep::Typed(record), Some(digest.value)),
            _ => {}
        }
        Some(())
    }

    fn push(&mut self, entry: LoggedStep<'a>, id: Option<u64>) {
        self.entries.push(entry);
        self.ids
            .extend(id.map(|id| (self.entries.len() as u32, id)));
    }

    fn steps_by_id(&self) -> HashMap<u64, u32> {
        self.ids.iter().map(|&(step, id)| (id, step)).collect()
    }

    /// For each step, the number that `known` has for one of its ids, or else 0.
    fn numbers_among(&self, known: &HashMap<u64, u32>) -> Vec<u32> {
        let mut numbers = vec![0; self.entries.len() + 1];
        for (step, id) in &self.ids {
            if let Some(number @ 0) = numbers.get_mut(*step as usize) {
                *number = known.get(id).copied().unwrap_or(0);
            }
        }
        numbers
    }

    /// The least id of each step, including those that `pull` adds. All copies agree on the least.
    fn least_ids_after(&self, pull: &StoredPull) -> Vec<u64> {
        let mut least_ids = vec![u64::MAX; self.entries.len() + pull.steps.len() + 1];
        for &(step, id) in self.ids.iter().chain(&pull.ids) {
            if let Some(least) = least_ids.get_mut(step as usize) {
                *least = id.min(*least);
            }
        }
        least_ids
    }

    /// A step in the form that a pull stores, with this log's step numbers. `history` is this log's.
    fn step(&self, step: StepId, history: &History) -> StoredStep<'a> {
        match &self.entries[step.0 as usize - 1] {
            LoggedStep::Added(step) => StoredStep::clone(step),
            LoggedStep::Typed(record) => StoredStep {
                parent: history.tree().before(step).0,
                link: StoredLink::Typed,
                session: None,
                time: None,
                action: StoredAction::of(record),
            },
        }
    }
}

/// A session's log, and the history that it gives.
pub(crate) struct SessionCopy<'a, 'h> {
    pub(crate) log: &'a [u8],
    pub(crate) history: &'h History,
}

/// The other copy's steps in our numbering, and the record of the pull that adds those which we lack.
pub(crate) struct TheirSteps<'a> {
    pull: StoredPull<'a>,
    /// Our number for each of their steps.
    numbers: Vec<u32>,
    /// The least id of each step, by our numbers.
    least_ids: Vec<u64>,
}

impl<'a> TheirSteps<'a> {
    /// `session` is theirs as it was typed, and `label` what their steps are to be marked with.
    ///
    /// If both people typed the same edit on the same table, that is one step and not two, unless
    /// `mean_the_same(our_step, their_step)` denies it. Two `INSERT ROW 3` may well mean two rows.
    pub(crate) fn new(
        ours: SessionCopy,
        theirs: SessionCopy<'a, '_>,
        session: &'a str,
        label: &'a str,
        mean_the_same: impl Fn(StepId, StepId) -> bool,
    ) -> Result<TheirSteps<'a>, ReadError> {
        let our_steps = LoggedSteps::of(ours.log)?;
        let their_steps = LoggedSteps::of(theirs.log)?;
        let known = our_steps.steps_by_id();
        let mut numbers = their_steps.numbers_among(&known);
        let mut unshared = unshared_children(ours.history, &numbers);
        let mut pull = StoredPull {
            session,
            head: ours.history.head().0,
            ..StoredPull::default()
        };
        for their_step in (1..numbers.len() as u32).map(StepId) {
            if numbers[their_step.0 as usize] != 0 {
                continue;
            }
            let mut step = their_steps.step(their_step, theirs.history);
            step.renumber(|step| numbers[step as usize]);
            let siblings = unshared.entry(step.parent).or_default();
            let typed_alike = siblings.iter().position(|&our_step| {
                let own = our_steps.step(our_step, ours.history);
                (own.link, step.link) == (StoredLink::Typed, StoredLink::Typed)
                    && own.action == step.action
                    && mean_the_same(our_step, their_step)
            });
            numbers[their_step.0 as usize] = match typed_alike {
                Some(index) => siblings.remove(index).0,
                None => {
                    step.session.get_or_insert(label);
                    step.time = Some(theirs.history.time_of(their_step).0);
                    pull.steps.push(step);
                    (our_steps.entries.len() + pull.steps.len()) as u32
                }
            };
        }

        for &(step, id) in &their_steps.ids {
            if let Some(&number) = numbers.get(step as usize)
                && !known.contains_key(&id)
            {
                pull.ids.push((number, id));
            }
        }
        pull.taken_in = newly_taken_in(ours.history, theirs.history, &numbers);
        if !holds(ours.log, theirs.log, their_steps.events) {
            pull.logs = their_steps.logs;
            pull.logs.retain(|log| !our_steps.logs.contains(log));
        }
        Ok(TheirSteps {
            least_ids: our_steps.least_ids_after(&pull),
            pull,
            numbers,
        })
    }

    /// Our number for a step of theirs.
    pub(crate) fn number(&self, their_step: StepId) -> StepId {
        StepId(self.numbers[their_step.0 as usize])
    }

    /// A number for the step that is the same in every copy that has it.
    pub(crate) fn id(&self, step: StepId) -> u64 {
        self.least_ids[step.0 as usize]
    }

    /// The pull that adds their steps, and leaves the head where it is.
    pub(crate) fn branches(&self, pool: &Pool) -> Option<history::Pull> {
        self.pull.read(pool)
    }

    /// Whether this session has all of theirs already.
    pub(crate) fn is_empty(&self) -> bool {
        self.pull.steps.is_empty() && self.pull.logs.is_empty()
    }

    /// Appends the whole pull as one record: their branches, and then the `rest`.
    pub(crate) fn append_to(
        self,
        journal: &mut Journal,
        rest: &history::Pull,
        pool: &Pool,
        time: Time,
    ) {
        let (mut pull, rest) = (self.pull, StoredPull::of(rest, pool));
        pull.steps.extend(rest.steps);
        pull.taken_in.extend(rest.taken_in);
        (pull.head, pull.tags) = (rest.head, rest.tags);
        journal.push(&Record::of_pull(&pull, &mut Vec::new()), time);
    }
}

/// Their notes of which lines they have pulled, as far as we lack them, in our `numbers`. With these,
/// we do not bring again what they got from a third copy and have dealt with.
fn newly_taken_in(ours: &History, theirs: &History, numbers: &[u32]) -> Vec<(u32, u32)> {
    let had: HashSet<(StepId, StepId)> = ours.taken_in().collect();
    let number = |step: StepId| numbers[step.0 as usize];
    theirs
        .taken_in()
        .map(|(step, other)| (number(step), number(other)))
        .filter(|&(step, other)| !had.contains(&(StepId(step), StepId(other))))
        .collect()
}

/// The steps of `history` that are not among `shared`, by their parents.
fn unshared_children(history: &History, shared: &[u32]) -> HashMap<u32, Vec<StepId>> {
    let shared: HashSet<u32> = shared.iter().copied().collect();
    let mut children: HashMap<u32, Vec<StepId>> = HashMap::default();
    for step in (1..=history.tree().last().0)
        .filter(|step| !shared.contains(step))
        .map(StepId)
    {
        children
            .entry(history.tree().before(step).0)
            .or_default()
            .push(step);
    }
    children
}
