//! `tags`: each name with its step.

use super::{BOLD, DIM, Page};
use crate::base::text::{pad, quote, width};

impl Page<'_> {
    pub(super) fn tags(&mut self) {
        let tags = self.history.tags().iter();
        let mut tags: Vec<_> = tags.map(|(name, &step)| (step, quote(name))).collect();
        tags.sort();
        let Some((last, _)) = tags.last() else {
            return self.remark(
                "there are no tags; to name the current step, type for example `tag checked`",
            );
        };
        let digits = last.to_string().len();
        let columns = tags.iter().map(|(_, name)| width(name)).max().unwrap_or(0);
        for (step, name) in &tags {
            let time = self.time_column(self.history.time_of(*step));
            let taken = columns + digits + time.len() + 9;
            self.line(format!(
                "{}  step {}  {}{}",
                self.medium.paint(BOLD, pad(name, columns)),
                pad(&step.to_string(), digits),
                self.medium.paint(DIM, time),
                self.fit(&self.history.command_of(*step), taken)
            ));
        }
    }
}
