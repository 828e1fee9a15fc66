//! What commands say while the view has the screen.

use std::io;

use crate::session::Viewpoint;

/// A sourced script's output cannot be fetched by parts. More than this is not kept.
const MOST_CAPTURED: usize = 1 << 24;

#[derive(Clone, Default)]
pub(super) struct Captured {
    pub(super) text: String,
    pub(super) has_complaints: bool,
    /// Where a `view` command has asked to look.
    pub(super) viewpoint: Option<Viewpoint>,
    /// The line that an `amend` has offered for editing.
    pub(super) offer: Option<String>,
}

impl Captured {
    pub(super) fn add(&mut self, text: &str) -> io::Result<()> {
        if self.text.len() > MOST_CAPTURED {
            return Err(io::Error::other("it is too long for the view"));
        }
        self.text += text;
        Ok(())
    }

    /// A warning, or an error that a script went past.
    pub(super) fn add_complaint(&mut self, text: &str) {
        self.has_complaints |= self.add(text).is_ok();
    }
}
