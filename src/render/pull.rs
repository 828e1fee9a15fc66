//! What a `pull` did, or would do.

use super::Page;
use crate::base::phrase::count;
use crate::base::text::{escape, quote, quote_path, width};
use crate::history::Winner;
use crate::session::Pulled;

/// The most steps that the answer to a pull lists.
const MOST_STEPS: usize = 10;

impl Page<'_> {
    pub(super) fn pulled(&mut self, pulled: &Pulled, dry_run: bool) {
        let (session, conflicts) = (quote_path(&pulled.session), &pulled.conflicts);
        if conflicts.total > 0 {
            let fate = match pulled.winner {
                None => "; add --ours or --theirs to settle",
                Some(Winner::Ours) => ", settled our way",
                Some(Winner::Theirs) => ", settled their way",
            };
            self.line(format!(
                "{} with {session}{fate}:",
                count(conflicts.total, "conflict")
            ));
            for conflict in &conflicts.first {
                self.line(format!(
                    "  {}",
                    escape(&conflict.describe(&self.history.pool().texts()))
                ));
                if self.is_cut_off() {
                    return;
                }
            }
            self.left_out(
                conflicts.total as u64,
                conflicts.first.len(),
                "--dry-run lists all",
            );
            if pulled.winner.is_none() {
                return;
            }
        }
        self.pulled_steps(pulled, if dry_run { usize::MAX } else { MOST_STEPS });
        if dry_run {
            self.differences(&pulled.comparison, "  ", usize::MAX);
        }
        if !pulled.tags.is_empty() {
            let names: Vec<_> = pulled.tags.iter().map(|name| quote(name)).collect();
            self.line(format!("their tags: {}", names.join(", ")));
        }
        let (steps, cells) = (
            pulled.steps.len(),
            count(pulled.comparison.diff.changed, "cell"),
        );
        self.line(match (steps, dry_run) {
            (0, _) => format!("{session} has no edit that is not here"),
            (_, true) => format!("that would be {} and change {cells}; nothing was changed", count(steps, "step")),
            (1, false) => format!("pulled 1 step from {session}, which changed {cells}; `undo` takes it back"),
            (_, false) => format!("pulled {} from {session}, which changed {cells}; `undo {steps}` takes them all back", count(steps, "step")),
        });
    }

    fn pulled_steps(&mut self, pulled: &Pulled, most: usize) {
        let digits = pulled
            .steps
            .last()
            .map_or(0, |last| width(&last.to_string()));
        for &step in pulled.steps.iter().take(most) {
            let command = self.fit(&pulled.history.command_of(step), digits + 2);
            self.line(format!("{}  {command}", self.number(step, digits)));
            if self.is_cut_off() {
                return;
            }
        }
        self.left_out(pulled.steps.len() as u64, most, "`history` lists them");
    }
}
