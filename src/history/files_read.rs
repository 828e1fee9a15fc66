//! The files whose cells a session holds.

use super::History;
use super::event::Event;
use crate::edits::{Edit, Lookup};

/// A file that gave the session cells, as it was typed.
#[derive(Clone)]
pub(crate) enum FileRead {
    Import(String),
    Lookup(String),
    /// By name or path. It was loaded, so it holds the cells of all the files before it.
    Loaded(String),
    /// By name or path.
    Pulled(String),
}

impl FileRead {
    #[inline]
    pub(super) fn by(event: &Event) -> Option<FileRead> {
        match event {
            Event::Edit(edit @ Edit::Planned(_)) => FileRead::by_edit(edit),
            Event::Amend(amend) => FileRead::by_edit(&amend.edit),
            Event::Load(session) => Some(FileRead::Loaded(session.clone())),
            Event::Pull(pull) => Some(FileRead::Pulled(pull.session.clone())),
            _ => None,
        }
    }

    fn by_edit(edit: &Edit) -> Option<FileRead> {
        match edit.as_import() {
            Some(import) => Some(FileRead::Import(import.source.path.clone())),
            None => Some(FileRead::Lookup(
                edit.as_operation::<Lookup>()?.path.clone(),
            )),
        }
    }
}

impl History {
    /// In the order of the log, on any branch.
    pub(crate) fn files_read(&self) -> &[FileRead] {
        &self.files_read
    }

    pub(crate) fn lookup_files(&self) -> impl Iterator<Item = &str> {
        self.files_read.iter().filter_map(|file| match file {
            FileRead::Lookup(path) => Some(path.as_str()),
            _ => None,
        })
    }
}
