//! What a step is called in `history`, `blame` and the like.

use std::path::Path;

use super::History;
use super::origins::Link;
use super::steps::Step;
use super::tree::StepId;
use crate::base::text::quote_path;
use crate::edits::{Delete, Edit, Insert, Patch, Reorder, Resize};

/// A step that was not typed may stand for thousands of commands. Only so many are shown.
const MOST_COMMANDS: usize = 4;

impl History {
    /// The command that made a step, after where it came from if it was not typed here.
    pub(crate) fn command_of(&self, step: StepId) -> String {
        let Some(origin) = self.origin(step) else {
            return self.spell(step);
        };
        let session = origin.session.as_deref().map(quote_path);
        let edit = self.steps.edit(step);
        let is_idle = self.steps.is_idle(step);
        let source = match (origin.link, session) {
            (Link::Settles, Some(session)) if is_idle => {
                return format!("pull {session} changes no cell, but decides the conflicts");
            }
            (Link::Settles, Some(session)) => format!("pull {session} {}", purpose(edit)),
            (Link::Picked(source), Some(session)) => format!("pick {source}, from {session}"),
            (Link::Picked(source), None) => format!("pick {source}"),
            (_, session) => format!("from {}", session.unwrap_or_default()),
        };
        if is_idle {
            let commands = on_one_line(&self.spell(self.root_edit(step)));
            return format!("{source}: {commands} (nothing to change here)");
        }
        format!("{source}: {}", on_one_line(&self.spell(step)))
    }

    /// What the step `by` has done to the one that it cancels: `reverted by 7` or `amended by 7`.
    pub(crate) fn fate_by(&self, by: StepId) -> String {
        match self.steps.amend(by) {
            Some(_) => format!("amended by {by}"),
            None => format!("reverted by {by}"),
        }
    }

    /// What to mark the steps with that come from `session`, a name or a path as it was typed.
    ///
    /// People's copies often have one file name, so a path keeps its last folder, as in `mina/stock`.
    /// It keeps more where that would not tell it from a path that was pulled before.
    pub(crate) fn label_for(&self, session: &str) -> String {
        let own = path_parts(session);
        let mut kept = 2;
        for other in self.origins.pulled.iter().map(|other| path_parts(other)) {
            let ends = own.iter().rev().zip(other.iter().rev());
            if other != own {
                kept = kept.max(ends.take_while(|(a, b)| a == b).count() + 1);
            }
        }
        own[own.len().saturating_sub(kept)..].join("/")
    }

    fn spell(&self, step: StepId) -> String {
        match self.step(step) {
            Some(Step::Edit(edit)) => edit.spell(&self.pool().texts()),
            Some(Step::Revert(target)) => format!("revert {target}"),
            Some(Step::Amend(amend)) => {
                let option = if amend.is_before { " --before" } else { "" };
                let edit = amend.edit.spell(&self.pool().texts());
                format!("amend {}{option} {edit}", amend.target)
            }
            None => "the empty table".into(),
        }
    }
}

/// Why a pull made a step of its own, which is `edit` or else a revert.
fn purpose(edit: Option<&Edit>) -> String {
    let Some(edit) = edit else {
        return "takes a step back".into();
    };
    if let Some(insert) = edit.as_operation::<Insert>() {
        format!("restores {}s", insert.dimension.noun())
    } else if let Some(reorder) = edit.as_operation::<Reorder>() {
        format!("restores the order of the {}s", reorder.dimension.noun())
    } else if edit.is::<Patch>() {
        "restores cells".into()
    } else if edit.is::<Resize>() {
        "gives both copies one size".into()
    } else if edit.is::<Delete>() {
        "repeats a deletion".into()
    } else {
        "gives both copies one table".into()
    }
}

fn on_one_line(commands: &str) -> String {
    let first: Vec<&str> = commands.split('\n').take(MOST_COMMANDS).collect();
    match commands.split('\n').count() - first.len() {
        0 => first.join("; "),
        more => format!("{}; and {more} more", first.join("; ")),
    }
}

/// The names of the folders, and then the file's without its extension.
fn path_parts(path: &str) -> Vec<String> {
    let path = Path::new(path).with_extension("");
    let names = path.components().filter_map(|part| match part {
        std::path::Component::Normal(name) => Some(name.to_string_lossy().into()),
        _ => None,
    });
    names.collect()
}
