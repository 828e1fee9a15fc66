//! Sessions on disk: the log's bytes, reading and writing them, and the directory that holds them.
//!
//! ```text
//! event  <-codec->  record  <-journal, reader->  frames  <-log_file, save->  file
//! ```
//!
//! An *event* is what the history takes. A *record* is its stored form (`record`; `format_1`, `named`,
//! `sheet` and `carried` have particular kinds). Records are packed into checksummed *frames*, and the
//! `journal` holds all of those in memory. A file is either appended to while the session runs
//! (`log_file`) or replaced whole (`save`). `docs/internals/format.md` gives the bytes.

mod carried;
mod codec;
mod compare;
mod directory;
mod error;
mod format_1;
mod formulas;
mod frame;
mod journal;
mod lock;
mod log_file;
mod looks;
mod named;
mod places;
mod reader;
mod record;
mod replay;
mod save;
mod sheet;
mod shortcut;
#[cfg(test)]
mod tests;
mod their_steps;
mod working;

pub(crate) use compare::shared_records;
pub(crate) use directory::{
    Directory, ListedSession, Overview, SessionState, data_folder, is_working_log, working_log_at,
};
pub(crate) use error::ReadError;
pub(crate) use journal::{ImportRecord, Journal};
pub(crate) use lock::check_not_in_use;
#[cfg(test)]
pub(crate) use log_file::Disk;
pub(crate) use log_file::{LogFile, SyncEnd};
pub(crate) use reader::{
    Logged, count_events, first_events, has_damaged_header, is_session, mend_header, read_file,
    visit_events,
};
pub(crate) use replay::{Opened, open, open_watching, replay};
pub(crate) use save::{check_replaceable, check_writable, save};
pub(crate) use their_steps::{SessionCopy, TheirSteps};
