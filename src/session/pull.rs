//! The `pick` and `pull` commands. In a pull, another copy's steps become a branch here, and their
//! edits new steps.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::{Answer, Comparison, Detail, Done, Outcome, Session, cut_short};
use crate::clock::Time;
use crate::command::PullOptions;
use crate::edits::{Effect, Insert};
use crate::error::{Error, ErrorKind, Result};
use crate::history::{Conflicts, Event, History, Pace, Pull, PullRequest, Step, StepId, Winner};
use crate::phrase::count;
use crate::store::{self, Graft, Opened, Replica};
use crate::table::{LineChange, Rect, Table};
use crate::text::quote;

/// The most conflicts that a refusal lists.
const MOST_IN_REFUSAL: usize = 1000;

/// What a pull did, or would do.
pub(crate) struct Pulled {
    pub(crate) session: String,
    /// The history with the pull made.
    pub(crate) history: History,
    /// The steps that the current line gains, oldest first.
    pub(crate) steps: Vec<StepId>,
    pub(crate) comparison: Comparison,
    pub(crate) conflicts: Conflicts,
    pub(crate) winner: Option<Winner>,
    pub(crate) tags: Vec<String>,
}

/// Where two copies stood after the last event that they share.
#[derive(Default)]
struct Parting {
    step: StepId,
    tags: BTreeMap<String, StepId>,
}

impl Session {
    pub(super) fn pick(&mut self, step: StepId, now: Time, detail: Detail) -> Result<Outcome> {
        let before = self.history.hold_table()?;
        let picked = self.history.plan_pick(step)?;
        self.change(&Event::Pick(picked.into()), now)?;
        if !detail.acknowledge {
            return Ok(Outcome::Nothing);
        }
        let effect = Effect::new(before, self.history.table()?.clone(), &self.progress);
        let answer = match (self.history.step(self.history.head()), effect) {
            (Some(Step::Edit(edit)), Ok(effect)) => format!(": {}", edit.answer(&effect)),
            (Some(Step::Revert(target)), _) => format!(": reverted step {target}"),
            _ => String::new(),
        };
        Ok(detail.done(Done::Edited(format!("picked step {step}{answer}"))))
    }

    pub(super) fn pull(
        &mut self,
        options: &PullOptions,
        line: &str,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let PullOptions {
            session,
            winner,
            dry_run,
        } = options;
        let path = self.directory.find(session)?;
        let (mut other, parting) = self.open_other(&path)?;
        let label: Rc<str> = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
        let (before, their_table) = (self.history.hold_table()?, other.history.hold_table()?);
        let (old_head, pool) = (self.history.head(), before.pool());

        let ours = Replica {
            log: self.journal.seal(),
            history: &self.history,
        };
        let theirs = Replica {
            log: other.journal.seal(),
            history: &other.history,
        };
        let are_twins = |our_step, their_step| {
            inserted_texts(&self.history, our_step, &before)
                == inserted_texts(&other.history, their_step, &their_table)
        };
        let graft = Graft::new(ours, theirs, (session, &label), are_twins)
            .map_err(|error| error.about(&path))?;
        let branches = graft.branches(pool).ok_or_else(|| {
            Error::new(format!(
                "{} holds more than this session can take",
                path.display()
            ))
        })?;

        // It is all or nothing, so it is made on a copy.
        let mut history = self.history.clone();
        history.apply(&Event::Pull(branches.into()), now, Pace::Eager)?;
        let most = if *dry_run {
            usize::MAX
        } else {
            detail.most.min(MOST_IN_REFUSAL)
        };
        let their_head = graft.number(other.history.head());
        let request = PullRequest {
            session: label.clone(),
            their_head,
            parting: parting.step,
            winner: *winner,
            most,
        };
        let merged = history.take_in(&request, |step| graft.id(step))?;
        if merged.conflicts.total > 0 && winner.is_none() && !dry_run {
            return Err(refusal(session, &merged.conflicts, &before));
        }
        let their_tags = other
            .history
            .tags()
            .iter()
            .filter(|&(name, step)| parting.tags.get(name) != Some(step));
        let their_tags = their_tags.map(|(name, &step)| (name.as_str(), graft.number(step)));
        let rest = Pull {
            session: session.clone(),
            steps: Vec::new(),
            head: history.head(),
            taken_in: merged
                .had_news
                .then_some((history.head(), their_head))
                .into_iter()
                .collect(),
            tags: new_tags(their_tags, history.tags(), &parting.tags, &label),
        };
        history.apply(&Event::Pull(rest.clone().into()), now, Pace::Eager)?;

        let is_answered = *dry_run || detail.acknowledge;
        let comparison =
            is_answered.then(|| self.compare(before.clone(), history.table()?.clone()));
        let pulled = comparison.transpose()?.map(|comparison| Pulled {
            session: session.clone(),
            steps: history
                .steps_to(history.head())
                .into_iter()
                .filter(|&step| step > old_head)
                .collect(),
            history: history.clone(),
            comparison,
            conflicts: merged.conflicts,
            winner: *winner,
            tags: rest.tags.iter().map(|(name, _)| name.clone()).collect(),
        });
        let changes_nothing = graft.is_empty()
            && rest.head == old_head
            && rest.taken_in.is_empty()
            && rest.tags.is_empty();
        if *dry_run || changes_nothing {
            self.journal
                .append(&Event::Query(line.trim().into()), pool, now);
        } else {
            let rest = Pull {
                steps: merged.steps,
                ..rest
            };
            graft.append_to(&mut self.journal, &rest, pool, now);
            (self.history, self.changed) = (history, true);
        }
        Ok(match pulled {
            Some(pulled) if *dry_run => Answer::PullDryRun(pulled.into()).into(),
            Some(pulled) => detail.done(Done::Pulled(pulled.into())),
            None => Outcome::Nothing,
        })
    }

    /// Reads another copy of this session.
    fn open_other(&mut self, path: &Path) -> Result<(Opened, Parting)> {
        let bytes = store::read_file(path)?;
        let shared = store::shared_records(self.journal.seal(), &bytes)
            .map_err(|error| error.about(path))?;
        let mut parting = Parting::default();
        let opened = store::open_watching(bytes, Pace::Lazy, &self.progress, |event, history| {
            // The first record is the start, and no event.
            if event + 1 == shared {
                parting = Parting {
                    step: history.head(),
                    tags: history.tags().clone(),
                };
            }
        });
        let opened = opened.map_err(|error| error.about(path))?;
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
        Ok((opened, parting))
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

/// The tags to take over. One whose name we use for another step gets their session's name after its own.
fn new_tags<'a>(
    theirs: impl Iterator<Item = (&'a str, StepId)>,
    ours: &BTreeMap<String, StepId>,
    at_parting: &BTreeMap<String, StepId>,
    label: &str,
) -> Vec<(String, StepId)> {
    let mut tags = Vec::new();
    for (name, step) in theirs {
        let is_here = |(other, &at): (&String, &StepId)| {
            at == step && (other.starts_with(name) || name.starts_with(other))
        };
        if ours.iter().any(is_here) {
            continue;
        }
        let is_free = ours
            .get(name)
            .is_none_or(|step| at_parting.get(name) == Some(step));
        tags.push((
            if is_free {
                name.into()
            } else {
                format!("{name}-{label}")
            },
            step,
        ));
    }
    tags
}

fn refusal(session: &str, conflicts: &Conflicts, table: &Table) -> Error {
    let session = quote(session);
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
