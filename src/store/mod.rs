//! Sessions on disk: the log's bytes, reading and writing them, and the directory that holds them.

mod codec;
mod compare;
mod directory;
mod error;
mod frame;
mod journal;
mod log_file;
mod named;
mod reader;
mod record;
mod replay;
mod save;
#[cfg(test)]
mod tests;

pub(crate) use directory::{Directory, Listed, check_not_in_use, data_folder, is_working_log};
pub(crate) use error::ReadError;
pub(crate) use journal::Journal;
#[cfg(test)]
pub(crate) use log_file::Disk;
pub(crate) use log_file::LogFile;
pub(crate) use reader::{
    Logged, count_events, first_events, has_damaged_header, is_session, mend_header, read_file,
    visit_events,
};
pub(crate) use replay::{Opened, open, replay};
pub(crate) use save::save;
