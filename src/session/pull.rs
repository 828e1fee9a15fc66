//! The `pick` and `pull` commands. In a pull, another copy's steps become a branch here, and their
//! edits new steps.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::{Answer, Detail, Done, Outcome, Session, StepDiff, cut_short};
use crate::base::clock::Time;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrase::count;
use crate::base::text::quote_path;
use crate::command::PullOptions;
use crate::edits::{Effect, Insert, Scrutiny};
use crate::history::{Conflicts, Event, History, Pace, Pull, PullRequest, Step, StepId, Winner};
use crate::store::{self, Journal, SessionCopy, TheirSteps};
use crate::table::{LineChange, Rect, Table};

/// The most conflicts that a refusal lists.
const MOST_IN_REFUSAL: usize = 1000;

/// What a pull did, or would do.
pub(crate) struct Pulled {
    pub(crate) session: String,
    /// The history with the pull made.
    pub(crate) history: History,
    /// The steps that the current line gains, oldest first.
    pub(crate) steps: Vec<StepId>,
    pub(crate) comparison: StepDiff,
    pub(crate) conflicts: Conflicts,
    pub(crate) winner: Option<Winner>,
    pub(crate) tags: Vec<String>,
}

/// Another copy of the session.
struct Other {
    /// What its steps are marked with here.
    label: Rc<str>,
    history: History,
    table: Table,
    /// Where both copies stood after the last event that they share, and the tags that they had.
    parting: (StepId, BTreeMap<String, StepId>),
}

/// A pull that has been made on a copy of the history, since it is all or nothing.
struct TrialPull {
    history: History,
    /// All that it did after it had added their steps as a branch.
    rest: Pull,
    conflicts: Conflicts,
    warning: Option<String>,
}

impl Session {
    pub(super) fn pick(&mut self, step: StepId, now: Time, detail: Detail) -> Result<Outcome> {
        let before = self.history.hold_table()?;
        let picked = self.history.plan_pick(step)?;
        self.change(&Event::Pick(picked.into()), now)?;
        self.warnings.extend(self.history.take_warnings());
        if !detail.acknowledge {
            return Ok(Outcome::Nothing);
        }
        let effect = Effect::new(before, self.history.table()?.clone(), &self.progress);
        let answer = match (self.history.step(self.history.head()), effect) {
            (Some(Step::Edit(edit)), Ok(effect)) => format!(": {}", edit.answer(&effect)),
            (Some(Step::Revert(target)), _) => format!(": reverted step {target}"),
            (Some(Step::Amend(amend)), _) => format!(": amended step {}", amend.target),
            _ => String::new(),
        };
        Ok(detail.done(Done::Edited(format!("picked step {step}{answer}"))))
    }

    pub(super) fn preview_pick(&mut self, step: StepId, now: Time) -> Result<Answer> {
        let before = self.history.hold_table()?;
        let mut history = self.history.clone();
        let picked = history.plan_pick(step)?;
        let accepts = self.accepts;
        history.apply_new(&Event::Pick(picked.into()), now, Scrutiny::New { accepts })?;
        let comparison = self.compare(before, history.table()?.clone())?;
        Ok(Answer::PickDryRun(step, comparison.into()))
    }

    pub(super) fn pull(
        &mut self,
        options: &PullOptions,
        line: &str,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let path = self.directory.find(&options.session)?;
        let (other, mut their_log) = self.open_other(&path, &options.session)?;
        let (before, old_head) = (self.history.hold_table()?, self.history.head());
        let ours = SessionCopy {
            log: self.journal.seal(),
            history: &self.history,
        };
        let theirs = SessionCopy {
            log: their_log.seal(),
            history: &other.history,
        };
        let mean_the_same = |our_step, their_step| {
            inserted_texts(&self.history, our_step, &before)
                == inserted_texts(&other.history, their_step, &other.table)
        };
        let their_steps =
            TheirSteps::new(ours, theirs, &options.session, &other.label, mean_the_same)
                .map_err(|error| error.about(&path))?;

        let most = match options.dry_run {
            true => usize::MAX,
            false => detail.most.min(MOST_IN_REFUSAL),
        };
        let TrialPull {
            mut history,
            rest,
            conflicts,
            warning,
        } = self.try_pull(&their_steps, &other, options, most, now)?;
        if conflicts.total > 0 && options.winner.is_none() && !options.dry_run {
            return Err(refusal(&options.session, &conflicts, &before));
        }
        self.warnings.extend(warning.filter(|_| !options.dry_run));
        let mut outcome = Outcome::Nothing;
        if options.dry_run || detail.acknowledge {
            let mut steps = history.steps_to(history.head());
            steps.retain(|&step| step > old_head);
            let pulled = Box::new(Pulled {
                session: options.session.clone(),
                comparison: self.compare(before.clone(), history.table()?.clone())?,
                history: history.clone(),
                steps,
                conflicts,
                winner: options.winner,
                tags: rest.tags.iter().map(|(name, _)| name.clone()).collect(),
            });
            outcome = match options.dry_run {
                true => Answer::PullDryRun(pulled).into(),
                false => detail.done(Done::Pulled(pulled)),
            };
        }

        let stands_still =
            rest.head == old_head && rest.taken_in.is_empty() && rest.tags.is_empty();
        let notes = history.notes_from(&other.history, |step| their_steps.number(step));
        if options.dry_run || (stands_still && their_steps.is_empty()) {
            self.append(&Event::Query(line.trim().into()), now);
        } else {
            self.journal.append_results(before.pool(), now);
            their_steps.append_to(&mut self.journal, &rest, before.pool(), now);
            (self.history, self.changed) = (history, true);
        }
        for note in notes.iter().filter(|_| !options.dry_run) {
            self.change(note, now)?;
        }
        Ok(outcome)
    }

    /// `most` is how many conflicts to describe.
    fn try_pull(
        &self,
        their_steps: &TheirSteps,
        other: &Other,
        options: &PullOptions,
        most: usize,
        now: Time,
    ) -> Result<TrialPull> {
        self.history
            .pool()
            .results()
            .take_in(other.history.pool().results());
        let branches = their_steps.branches(self.history.pool());
        let branches = branches
            .ok_or_else(|| Error::new("the two sessions together hold more than one can"))?;
        let mut history = self.history.clone();
        history.apply(&Event::Pull(branches.into()), now, Pace::Eager)?;

        let their_head = their_steps.number(other.history.head());
        let their_own = other
            .history
            .own_steps()
            .map(|step| their_steps.number(step));
        let request = PullRequest {
            session: other.label.clone(),
            their_head,
            parting: other.parting.0,
            own_steps: [self.history.own_steps().collect(), their_own.collect()],
            winner: options.winner,
            most,
        };
        let merged = history.take_in(&request, |step| their_steps.id(step))?;

        let head = history.head();
        let has_decided = merged.conflicts.total > 0 && options.winner.is_some();
        let is_taken_in = merged.had_new_steps || has_decided;
        let mut rest = Pull {
            session: options.session.clone(),
            steps: Vec::new(),
            head,
            taken_in: Vec::from_iter(is_taken_in.then_some((head, their_head))),
            tags: new_tags(history.tags(), other, their_steps),
        };
        history.apply(&Event::Pull(rest.clone().into()), now, Pace::Eager)?;
        rest.steps = merged.steps;
        Ok(TrialPull {
            history,
            rest,
            conflicts: merged.conflicts,
            warning: merged.warning,
        })
    }

    fn open_other(&mut self, path: &Path, session: &str) -> Result<(Other, Journal)> {
        let bytes = store::read_file(path)?;
        let shared = store::shared_records(self.journal.seal(), &bytes)
            .map_err(|error| error.about(path))?;
        let mut parting = Default::default();
        let opened = store::open_watching(bytes, Pace::Lazy, &self.progress, |event, history| {
            // The first record is the start, and no event.
            if event + 1 == shared {
                parting = (history.head(), history.tags().clone());
            }
        });
        let mut opened = opened.map_err(|error| error.about(path))?;
        if shared == 0 {
            let error = Error::new(format!(
                "{} is no copy of this session: the two were started apart",
                path.display()
            ));
            return Err(error.with_hint(
                "to work together, one person saves a session and the others load that file",
            ));
        }
        if !opened.tail.is_empty() {
            self.warnings
                .push(cut_short(path, opened.events, opened.tail.len()));
        }
        let other = Other {
            label: self.history.label_for(session).into(),
            table: opened.history.hold_table()?,
            history: opened.history,
            parting,
        };
        Ok((other, opened.journal))
    }
}

/// For an `INSERT`, the texts that its lines hold in `table`. Two people who each insert a row at one
/// place mean two rows, unless they fill them alike.
fn inserted_texts(history: &History, step: StepId, table: &Table) -> Option<Vec<String>> {
    let Some(Step::Edit(edit)) = history.step(step) else {
        return None;
    };
    edit.as_operation::<Insert>()?;
    let mut found = Vec::new();
    for change in history.line_changes(step) {
        let LineChange::Insert { dimension, ids, .. } = change else {
            continue;
        };
        for lines in table.layout().positions(*dimension, ids) {
            let values = table.values(Rect::band(*dimension, lines, table.size()));
            found.extend(values.map(|(_, text)| table.pool().texts().get(text).to_owned()));
        }
    }
    Some(found)
}

/// The tags that the other copy has set since the two parted. One whose name we have since given to
/// another step gets their session's name after its own.
fn new_tags(
    ours: &BTreeMap<String, StepId>,
    other: &Other,
    their_steps: &TheirSteps,
) -> Vec<(String, StepId)> {
    let (mut tags, (_, at_parting)) = (Vec::new(), &other.parting);
    for (name, their_step) in other.history.tags() {
        let step = their_steps.number(*their_step);
        let is_here = |(own, &at): (&String, &StepId)| {
            let extends = |long: &str, short: &str| {
                long.strip_prefix(short)
                    .is_some_and(|rest| rest.starts_with('-'))
            };
            at == step && (own == name || extends(own, name) || extends(name, own))
        };
        if at_parting.get(name) == Some(their_step) || ours.iter().any(is_here) {
            continue;
        }
        let name = match ours.get(name) {
            Some(own) if at_parting.get(name) != Some(own) => {
                format!(
                    "{name}-{}",
                    other.label.rsplit('/').next().unwrap_or_default()
                )
            }
            _ => name.clone(),
        };
        tags.push((name, step));
    }
    tags
}

fn refusal(session: &str, conflicts: &Conflicts, table: &Table) -> Error {
    let session = quote_path(session);
    let mut hint = format!("`pull {session} --ours` or `--theirs` settles these:");
    for conflict in &conflicts.first {
        hint += &format!("\n{}", conflict.describe(&table.pool().texts()));
    }
    if conflicts.total > conflicts.first.len() {
        hint += &format!(
            "\n… and {} more, which --dry-run lists",
            conflicts.total - conflicts.first.len()
        );
    }
    Error::new(format!(
        "nothing was pulled: {} with {session}",
        count(conflicts.total, "conflict")
    ))
    .with_kind(ErrorKind::Conflict)
    .with_hint(hint)
}
