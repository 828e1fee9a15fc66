//! The sessions directory: saved sessions by name, and the working logs beside them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::compare::holds;
use super::log_file::{LogFile, in_use, is_locked, lock};
use super::reader::{Summary, read_file, read_open_file, summarize};
use crate::atomic::create_folder;
use crate::clock::Time;
use crate::error::{Error, ErrorKind, Result};

const EXTENSION: &str = "cellog";
const WORKING_PREFIX: &str = "unsaved-";

#[derive(Debug, Clone)]
pub(crate) struct Directory(PathBuf);

/// A session file in the directory.
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    modified: SystemTime,
}

/// cellog's own folder among the user's data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .data_dir()
            .join("cellog"),
    )
}

impl Directory {
    /// `chosen`, or else `./sessions` if that exists, or else one among the user's data.
    pub(crate) fn new(chosen: Option<PathBuf>) -> Directory {
        let local = PathBuf::from("sessions");
        let usual = || Directory::in_user_data().filter(|_| !local.is_dir());
        chosen
            .map(Directory)
            .or_else(usual)
            .unwrap_or(Directory(local))
    }

    fn in_user_data() -> Option<Directory> {
        data_folder().map(|folder| Directory(folder.join("sessions")))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Whether `session` is a name in the directory, and not a path.
    pub(crate) fn is_name(session: &str) -> bool {
        !session.contains(std::path::is_separator) && Path::new(session).extension().is_none()
    }

    pub(crate) fn resolve(&self, session: &str) -> PathBuf {
        if Self::is_name(session) {
            self.0.join(format!("{session}.{EXTENSION}"))
        } else {
            session.into()
        }
    }

    /// The file of a session that must exist.
    pub(crate) fn find(&self, session: &str) -> Result<PathBuf> {
        let path = self.resolve(session);
        if path.try_exists().unwrap_or(true) {
            return Ok(path);
        }
        let names = self.list();
        let bare = session.strip_suffix(".cellog").unwrap_or(session);
        let elsewhere = Directory::in_user_data()
            .map(|other| other.resolve(session))
            .filter(|path| path.exists());
        let hint =
            match crate::phrase::nearest(bare, names.iter().map(|listed| listed.name.as_str())) {
                _ if let Some(path) = elsewhere => {
                    format!("there is one among your data: {}", path.display())
                }
                Some(name) => format!("did you mean `{name}`?"),
                None if Path::new(session).exists() => {
                    format!("for the file in this folder, write ./{session}")
                }
                None => "`cellog sessions` lists the ones there are".into(),
            };
        Err(Error::new(format!(
            "there is no session `{session}`: {} does not exist",
            path.display()
        ))
        .with_kind(ErrorKind::NoSuchSession)
        .with_hint(hint))
    }

    pub(crate) fn create(&self) -> Result<()> {
        create_folder(&self.0).map_err(|error| self.unwritable(&error))
    }

    /// Oldest first. A directory that cannot be read has none.
    pub(crate) fn list(&self) -> Vec<Listed> {
        let listed = |entry: io::Result<fs::DirEntry>| {
            let path = entry
                .ok()
                .map(|entry| entry.path())
                .filter(|path| path.extension().is_some_and(|it| it == EXTENSION))?;
            let modified = fs::metadata(&path)
                .ok()
                .filter(fs::Metadata::is_file)?
                .modified()
                .ok()?;
            Some(Listed {
                name: path.file_stem()?.to_string_lossy().into(),
                path,
                modified,
            })
        };
        let mut all: Vec<Listed> = fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .filter_map(listed)
            .collect();
        all.sort_by_cached_key(|listed| {
            (
                listed.modified,
                is_working_log(&listed.path),
                listed.name.clone(),
            )
        });
        all
    }

    /// What `load` takes to open the session that changed last.
    pub(crate) fn latest(&self) -> Option<String> {
        let Listed { name, path, .. } = self.list().pop()?;
        Some(if Self::is_name(&name) {
            name
        } else {
            path.to_string_lossy().into()
        })
    }

    pub(crate) fn create_working_log(&self, log: &[u8], now: Time) -> Result<LogFile> {
        self.create()?;
        let stem = format!("{WORKING_PREFIX}{}", now.local().format("%Y%m%d-%H%M%S"));
        let (mut name, mut number) = (stem.clone(), 1);
        loop {
            match LogFile::create(&self.resolve(&name), log) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                created => return created.map_err(|error| self.unwritable(&error)),
            }
            name = format!("{stem}-{number}");
        }
    }

    /// Whether a saved file holds all the changes of `log`: the one that it was last saved to or
    /// loaded from, or any in the directory. A cut-off tail may be a change that none holds.
    pub(crate) fn holds_changes(&self, log: &[u8]) -> bool {
        let Ok(summary) = summarize(log) else {
            return false;
        };
        if summary.whole < log.len() {
            return false;
        }
        let named = summary.name.map(|name| self.resolve(&name));
        let listed = self.list().into_iter().map(|listed| listed.path);
        summary.last_change == 0
            || named.into_iter().chain(listed).any(|path| {
                !is_working_log(&path)
                    && read_file(&path).is_ok_and(|saved| holds(&saved, log, summary.last_change))
            })
    }

    /// Removes the working logs of ended runs that have nothing unsaved and no cut-off tail, and returns the others.
    pub(crate) fn tidy(&self) -> Vec<Listed> {
        let is_unsaved = |listed: &Listed| {
            let Some(file) = File::open(&listed.path)
                .ok()
                .filter(|file| lock(file, &listed.path).is_ok())
            else {
                return false;
            };
            let saved =
                read_open_file(&file, &listed.path).is_ok_and(|log| self.holds_changes(&log));
            if saved {
                // If it cannot be removed it is only clutter.
                let _ = fs::remove_file(&listed.path);
            }
            !saved
        };
        self.list()
            .into_iter()
            .filter(|listed| is_working_log(&listed.path))
            .filter(is_unsaved)
            .collect()
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        Error::io("write in the sessions directory", &self.0, error)
            .with_hint("choose another with --sessions DIR or CELLOG_SESSIONS")
    }
}

impl Listed {
    pub(crate) fn summary(&self) -> Result<Summary> {
        summarize(&read_file(&self.path)?).map_err(|error| error.about(&self.path))
    }

    pub(crate) fn is_in_use(&self) -> bool {
        is_locked(&self.path)
    }
}

/// Whether the file has the name that the prompt gives to its working logs.
pub(crate) fn is_working_log(path: &Path) -> bool {
    let stamp = path
        .file_stem()
        .and_then(|stem| stem.to_str()?.strip_prefix(WORKING_PREFIX));
    stamp.is_some_and(|stamp| {
        stamp.len() >= 15
            && stamp
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-')
    })
}

/// Fails if a process is writing to the file at `path`.
pub(crate) fn check_not_in_use(path: &Path) -> Result<()> {
    if is_locked(path) {
        Err(in_use(path))
    } else {
        Ok(())
    }
}
