//! The error that reaches a user: a cause and, where there is one, a remedy.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use super::files;

/// Why a command was refused or a file could not be used.
///
/// It displays as its cause. The wording is for people and may change between releases, so a
/// program should go by its [`kind`](Error::kind). Where the operating system failed, its
/// [`source`](std::error::Error::source) is the [`io::Error`].
///
/// ```
/// use std::error::Error as _;
///
/// let error = cellog::Session::new().run("import nowhere.csv").unwrap_err();
/// assert_eq!(error.kind(), cellog::ErrorKind::Io);
/// let source = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
/// assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
/// ```
#[derive(Debug, Clone)]
pub struct Error(Box<ErrorBody>);

/// What sort of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The command, or what it was given to read, is not valid here.
    Invalid,
    /// The operating system could not read or write a file.
    Io,
    /// There is no session of that name or path.
    NoSuchSession,
    /// The file holds no session.
    NotASession,
    /// The session file is damaged. `cellog repair` keeps what is before the damage.
    Damaged,
    /// The session file was made by a newer cellog.
    Newer,
    /// Another session is being kept in that file.
    InUse,
    /// A file is in the way that only `--force` replaces.
    WouldOverwrite,
    /// A `pull` found conflicts, which the [hint](Error::hint) lists.
    Conflict,
    /// A file that was to be cleaned like a saved session differs from that session's own, in a
    /// way that could make the result wrong.
    LayoutChanged,
    /// The result may be wrong, and cellog cannot tell. The [hint](Error::hint) says what settles it.
    Doubt,
    /// The user asked to stop.
    Interrupted,
}

#[derive(Debug, Clone)]
struct ErrorBody {
    kind: ErrorKind,
    /// `io::Error` is not `UnwindSafe`. This one is never changed, so a panic cannot leave it broken.
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
    cause: String,
    hint: Option<String>,
    /// The line of the innermost script.
    line: Option<u64>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(ErrorBody {
            kind: ErrorKind::Invalid,
            source: None,
            cause: cause.to_string(),
            hint: None,
            line: None,
        }))
    }

    /// A failure to `verb` the file at `path`.
    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let reason = error.to_string();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        let mut failure = Self::new(format!(
            "cannot {verb} {}: {}",
            path.display(),
            reason.to_lowercase()
        ));
        let copy = match error.raw_os_error() {
            Some(code) => io::Error::from_raw_os_error(code),
            None => io::Error::new(error.kind(), reason),
        };
        failure.0.source = Some(Arc::new(AssertUnwindSafe(copy)));
        failure.with_kind(ErrorKind::Io)
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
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

    /// If the system failed because nothing is at `path`, adds which part of it is likely wrong.
    pub(crate) fn if_missing(self, path: &Path) -> Self {
        let source = self.0.source.as_ref();
        let is_missing = source.is_some_and(|source| source.kind() == io::ErrorKind::NotFound);
        match is_missing.then(|| files::why_missing(path)).flatten() {
            Some(hint) => self.or_hint(hint),
            None => self,
        }
    }

    /// Puts `place` in front of the cause.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.cause = format!("{place}: {}", self.0.cause);
        self
    }

    /// Puts `SCRIPT:LINE` in front of the cause.
    pub(crate) fn at_line(mut self, script: &str, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self.at(format_args!("{script}:{line}"))
    }

    pub(crate) fn has_line(&self) -> bool {
        self.0.line.is_some()
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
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

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}

/// Fails to compile if `Error` loses one of these traits, which are part of the public API.
const _: fn(Error) = |error| {
    fn is_portable(_: impl Clone + Send + Sync + std::panic::UnwindSafe) {}
    is_portable(error);
};
