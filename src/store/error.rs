//! What can be wrong with a session file.

use std::path::Path;

use crate::base::error::{Error, ErrorKind};
use crate::base::progress::Interrupted;
use crate::base::text::quote_path;
use crate::history::HistoryError;
use crate::table::EditError;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("is empty, so it is not a cellog session")]
    Empty,
    #[error("is not a cellog session")]
    NotASession,
    #[error("is in session format {0}, which is newer than this cellog reads")]
    Newer(u32),
    #[error("was made by a newer cellog: this one does not know event {event}, `{name:.40}`")]
    NewerEvent { event: u64, name: String },
    #[error("is damaged in its header (bytes 8 to 15), before event 1")]
    DamagedHeader,
    #[error("is cut short before its first event")]
    NoEvents,
    /// `event` is the first one that cannot be trusted, and `offset` is where its frame starts.
    #[error("is damaged at event {event} (in the record at byte {offset}): {damage}")]
    Damaged {
        event: u64,
        offset: usize,
        damage: Damage,
    },
    #[error("was not read: the system would not start another thread")]
    NoThread,
    #[error("was not read: interrupted")]
    Interrupted(#[from] Interrupted),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("its length fails its checksum")]
    Length,
    #[error("its bytes fail their checksum")]
    Checksum,
    #[error("it is no event that this cellog knows")]
    Undecodable,
    /// A record that only a newer cellog knows. [`Damage::at`] reports it as that, and not as damage.
    #[error("`{0}` is newer than this cellog")]
    Newer(String),
    #[error("it makes no sense: {0}")]
    Senseless(#[from] HistoryError),
}

impl Damage {
    /// Damage in the start record, which comes before the first event, is reported at event 1.
    #[cold]
    pub(super) fn at(self, event: u64, offset: usize) -> ReadError {
        match self {
            Damage::Senseless(HistoryError::Interrupted(interrupted)) => interrupted.into(),
            Damage::Newer(name) => ReadError::NewerEvent { event, name },
            damage => ReadError::Damaged {
                event: event.max(1),
                offset,
                damage,
            },
        }
    }
}

impl From<EditError> for Damage {
    fn from(error: EditError) -> Self {
        Damage::Senseless(error.into())
    }
}

impl ReadError {
    fn kind(&self) -> ErrorKind {
        use ReadError::*;
        match self {
            Empty | NoEvents | NotASession => ErrorKind::NotASession,
            Newer(_) | NewerEvent { .. } => ErrorKind::Newer,
            DamagedHeader | Damaged { .. } => ErrorKind::Damaged,
            NoThread => ErrorKind::Io,
            Interrupted(_) => ErrorKind::Interrupted,
        }
    }

    pub(crate) fn about(&self, path: &Path) -> Error {
        let error = Error::new(format!("{} {self}", path.display())).with_kind(self.kind());
        let path = path.to_string_lossy();
        let path = quote_path(&path);
        match self {
            ReadError::Damaged { .. } => error.with_hint(format!(
                "`cellog repair {path} mended.cellog` keeps every event before the damage"
            )),
            ReadError::Newer(_) | ReadError::NewerEvent { .. } => {
                error.with_hint("open it with a newer cellog")
            }
            ReadError::Empty | ReadError::NoEvents => {
                error.with_hint("it holds no work: remove it or choose another name")
            }
            ReadError::NotASession => {
                error.with_hint(format!("at the prompt, `import {path}` reads it as a table, and `source {path}` runs it as a script"))
            }
            ReadError::DamagedHeader => error.with_hint(format!(
                "`cellog repair {path} mended.cellog` writes a copy with a new header"
            )),
            ReadError::NoThread | ReadError::Interrupted(_) => error,
        }
    }
}
