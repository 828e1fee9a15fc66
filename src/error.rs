//! The error that reaches a user: a cause and, where there is one, a remedy.

use std::fmt;
use std::path::Path;

/// Why a command was refused or a file could not be used.
///
/// It displays as its cause. The wording is for people and may change between releases.
#[derive(Debug, Clone)]
pub struct Error(Box<Message>);

#[derive(Debug, Clone)]
struct Message {
    cause: String,
    hint: Option<String>,
    has_line: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Message {
            cause: cause.to_string(),
            hint: None,
            has_line: false,
        }))
    }

    /// A failure to `verb` the file at `path`.
    pub(crate) fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let reason = error.to_string();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        Self::new(format!(
            "cannot {verb} {}: {}",
            path.display(),
            reason.to_lowercase()
        ))
    }

    pub(crate) fn with_hint(mut self, hint: impl fmt::Display) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    /// Adds `hint` unless a more specific one is there already.
    pub(crate) fn or_hint(self, hint: impl fmt::Display) -> Self {
        if self.0.hint.is_some() {
            self
        } else {
            self.with_hint(hint)
        }
    }

    /// Puts `place` in front of the cause.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.cause = format!("{place}: {}", self.0.cause);
        self
    }

    /// Puts `SCRIPT:LINE` in front of the cause.
    pub(crate) fn at_line(mut self, script: &str, line: u64) -> Self {
        self.0.has_line = true;
        self.at(format_args!("{script}:{line}"))
    }

    pub(crate) fn has_line(&self) -> bool {
        self.0.has_line
    }

    /// What the user can do about it, if that is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}
