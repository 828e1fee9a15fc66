//! The list of sessions.

use super::Page;
use crate::phrase::count;
use crate::store::{Overview, State};
use crate::text::{escape, pad, width};

impl Page<'_> {
    pub(super) fn sessions(&mut self, all: &[Overview]) {
        if all.is_empty() {
            let folder = self.session.directory().path().to_string_lossy();
            self.remark(format!("there are no sessions in {}", escape(&folder)));
        }
        self.write(&sessions(all));
    }
}

/// A line for each session: its name, steps, last change, state and the file that it imported.
pub(crate) fn sessions(all: &[Overview]) -> String {
    let names = all.iter().map(|session| width(&escape(&session.name)));
    let columns = names.max().unwrap_or(0);
    let mut out = String::new();
    for session in all {
        let state = match session.state {
            State::InUse => "in use",
            State::Unsaved => "unsaved",
            State::Saved => "saved",
        };
        let about = match &session.summary {
            Ok(summary) => format!(
                "{:>13}  {}  {state:7}  {}",
                count(summary.steps, "step"),
                summary.changed,
                summary.imported.as_deref().unwrap_or_default()
            ),
            // Windows and SMB let nobody else read a locked file.
            Err(_) if session.state == State::InUse => state.into(),
            Err(error) => error.to_string(),
        };
        let name = pad(&escape(&session.name), columns);
        out += &format!("{name}  {}\n", escape(about.trim_end()));
    }
    out
}
