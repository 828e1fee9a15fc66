//! The one line that answers a change at the prompt.

use super::Page;
use crate::base::phrase::count;
use crate::base::text::{brief, escape, quote};
use crate::history::{Move, StepId};
use crate::session::Done;

impl Page<'_> {
    pub(crate) fn done(mut self, done: &Done) {
        let history = self.history;
        let (head, steps) = (history.head(), count(history.tree().last().0, "step"));
        let line = match done {
            Done::Edited(answer) => format!("step {head}: {answer}"),
            Done::Followed(0) => "the table passes, and no step was needed".into(),
            &Done::Followed(steps) => {
                format!(
                    "the recipe made {}; now at step {head}",
                    count(steps, "step")
                )
            }
            Done::Imported(answer, table) => return self.imported(answer, table),
            Done::Tidied(tidying, accounts) => return self.tidied(tidying, accounts),
            Done::Applied(answer, command) => return self.applied(answer, command),
            Done::Rewritten(rewritten) => return self.rewritten(rewritten, false),
            &Done::Moved { how, from } => self.moved(how, from),
            Done::Tagged { name, step, was } => match was.filter(|was| was != step) {
                Some(was) => format!(
                    "moved the tag {} from step {was} to step {step}",
                    quote(name)
                ),
                None => format!("tagged step {step} as {}", quote(name)),
            },
            Done::Pulled(pulled) => return self.pulled(pulled, false),
            Done::Untagged(name, step) => {
                format!("removed the tag {} from step {step}", quote(name))
            }
            Done::Annotated { step, was } => {
                let named = self.named_step(*step);
                match (history.note_on(*step), was) {
                    (Some(_), None) => format!("noted on {named}"),
                    (Some(_), Some(was)) => format!("noted on {named}, in place of {}", brief(was)),
                    (None, _) => format!("{named} has no note now"),
                }
            }
            Done::Saved(path) => format!("saved {steps} to {}", path.display()),
            Done::Loaded(path) => format!("loaded {}: {steps}, now at step {head}", path.display()),
            Done::Discarded(path) => format!("threw away {}", path.display()),
            Done::WrittenBack(answer) | Done::Exported(answer) | Done::WroteStory(answer) => {
                answer.clone()
            }
            Done::WroteRecipe {
                path,
                edits,
                is_unchecked,
            } => {
                let advice = match is_unchecked {
                    true => "; --checked makes it safe for next month's file",
                    false => "",
                };
                format!("wrote {} to {path}{advice}", count(*edits, "edit"))
            }
        };
        self.line(escape(&line));
    }

    /// Says where the steps have gone that were undone before a new one was made: so many, up to `last`.
    pub(crate) fn branched(mut self, (steps, last): (u32, StepId)) {
        self.aside(match steps {
            1 => format!("  the undone step is now on a branch; `goto {last}` goes there"),
            _ => {
                format!("  the {steps} undone steps are now on a branch; `goto {last}` goes there")
            }
        });
    }

    fn moved(&self, how: Move, from: StepId) -> String {
        let head = self.history.head();
        let named = |step| self.named_step(step);
        match how {
            Move::Undo(1) => format!("undid {}; `redo` brings it back", named(from)),
            Move::Undo(n) => {
                format!("undid {n} steps, now at step {head}; `redo {n}` brings them back")
            }
            Move::Redo(1) => format!("redid {}", named(head)),
            Move::Redo(n) => format!("redid {n} steps, now at step {head}"),
            Move::Goto(_) if head == from => format!("already at {}", named(head)),
            Move::Goto(_) => format!("now at {}; `goto {from}` goes back", named(head)),
        }
    }
}
