//! The list of sessions.

use super::{Medium, Page};
use crate::base::phrase::count;
use crate::base::text::{escape, pad, width};
use crate::store::{Directory, Overview, SessionState};

impl Page<'_> {
    pub(super) fn sessions(&mut self, all: &[Overview]) {
        if all.is_empty() {
            self.remark(no_sessions(self.session.directory()));
        }
        self.write(&sessions(all, self.medium));
    }
}

pub(crate) fn no_sessions(directory: &Directory) -> String {
    let folder = directory.path().to_string_lossy();
    format!("there are no sessions in {}", escape(&folder))
}

/// A line for each session: its name, steps, last change, state and the file that it imported.
pub(crate) fn sessions(all: &[Overview], medium: Medium) -> String {
    let names = all.iter().map(|session| width(&escape(&session.name)));
    let name_width = names.max().unwrap_or(0);
    let summaries = all.iter().flat_map(|session| &session.summary);
    let counts = summaries.map(|summary| count(summary.steps, "step").len());
    let count_width = counts.max().unwrap_or(0);
    let mut out = String::new();
    for session in all {
        let state = match session.state {
            SessionState::InUse => "in use",
            SessionState::Unsaved => "unsaved",
            SessionState::Saved => "saved",
        };
        let about = match &session.summary {
            Ok(summary) => format!(
                "{:>count_width$}  {}  {state:7}  {}",
                count(summary.steps, "step"),
                summary.changed,
                summary.imported.as_deref().unwrap_or_default()
            ),
            // Windows and SMB let nobody else read a locked file.
            Err(_) if session.state == SessionState::InUse => state.into(),
            Err(error) => error.to_string(),
        };
        let name = pad(&escape(&session.name), name_width);
        out += &medium.wrapped(&format!("{name}  {}", escape(about.trim_end())));
    }
    out
}
