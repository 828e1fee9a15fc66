//! Who may read a session's file: only those who may read every file whose cells it holds.
//!
//! A log has even the cells that were deleted, so it must not open a private file to others.

use std::fs;
use std::path::Path;

use super::Session;
use crate::base::readers::Readers;
use crate::history::FileRead;

impl Session {
    /// For `save`. A session that was loaded stands for the files that it was made of, so that its
    /// owner can share it with `chmod`.
    pub(super) fn readers(&self) -> Readers {
        let files = self.history.files_read();
        let is_load = |file: &FileRead| matches!(file, FileRead::Loaded(_));
        let first = files.iter().rposition(is_load).unwrap_or(0);
        match self.given_log() {
            Some(log) => Readers::at(log).and(self.readers_since(self.confined)),
            None => self.readers_since(first),
        }
    }

    /// Of the files that the history has read, from this index on.
    pub(super) fn readers_since(&self, first: usize) -> Readers {
        let files = self.history.files_read().iter().skip(first);
        let readers = files.map(|file| match file {
            FileRead::Import(path) | FileRead::Lookup(path) if path == "-" => {
                readers_of_standard_input()
            }
            FileRead::Import(path) | FileRead::Lookup(path) => Readers::at(Path::new(path)),
            FileRead::Loaded(name) | FileRead::Pulled(name) => {
                Readers::at(&self.directory.resolve(name))
            }
        });
        readers.fold(Readers::Anyone, Readers::and)
    }
}

/// Only a file that the shell has redirected says anything, and a pipe does not.
fn readers_of_standard_input() -> Readers {
    let file = fs::metadata("/dev/stdin").ok().filter(|it| it.is_file());
    file.map_or(Readers::Anyone, |found| Readers::of(&found))
}
