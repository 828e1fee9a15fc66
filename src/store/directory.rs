//! The sessions directory: saved sessions by name, and the working logs beside them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::lock::is_locked;
use super::reader::{Summary, is_session, read_file, summarize};
use crate::base::atomic::{Draft, create_folder};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::phrase::{listed, nearest};
use crate::base::readers::Readers;
use crate::base::text::quote_path;

const EXTENSION: &str = "cellog";
pub(super) const WORKING_PREFIX: &str = "unsaved-";
const CHOOSE_ANOTHER: &str =
    "choose another folder with --sessions, or in the variable CELLOG_SESSIONS";
/// A hint names no more sessions than this.
const MOST_NAMED: usize = 8;
/// The file with the path of the last session that the prompt saved outside the directory.
const SAVED_ELSEWHERE: &str = ".saved-elsewhere";

#[derive(Debug, Clone)]
pub(crate) struct Directory(PathBuf);

/// A session file in the directory.
pub(crate) struct ListedSession {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    modified: SystemTime,
}

/// What `sessions` says of one.
pub(crate) struct Overview {
    pub(crate) name: String,
    pub(crate) state: SessionState,
    pub(crate) summary: Result<Summary>,
}

#[derive(PartialEq)]
pub(crate) enum SessionState {
    InUse,
    Unsaved,
    Saved,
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

/// Whether the file has the name that the prompt gives to its working logs.
pub(crate) fn is_working_log(path: &Path) -> bool {
    let stamp = path
        .file_stem()
        .and_then(|stem| stem.to_str()?.strip_prefix(WORKING_PREFIX));
    let is_stamp = |byte: u8| byte.is_ascii_digit() || byte == b'-';
    stamp.is_some_and(|stamp| stamp.len() >= 15 && stamp.bytes().all(is_stamp))
}

/// The working log that `path` names, or that it is a symbolic link to.
pub(crate) fn working_log_at(path: &Path) -> Option<PathBuf> {
    if is_working_log(path) {
        return Some(path.into());
    }
    files::follow_links(path)
        .ok()
        .filter(|target| is_working_log(target))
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

    /// What a `cellog` command in a hint must end with to use this directory. Mostly that is nothing.
    pub(crate) fn as_option(&self) -> String {
        let chosen = std::env::var_os("CELLOG_SESSIONS").filter(|folder| !folder.is_empty());
        match Directory::new(chosen.map(Into::into)).0 == self.0 {
            true => String::new(),
            false => format!(" --sessions {}", quote_path(&self.0.to_string_lossy())),
        }
    }

    /// Whether `session` is a name in the directory, and not a path.
    pub(crate) fn is_name(session: &str) -> bool {
        !session.contains(std::path::is_separator) && Path::new(session).extension().is_none()
    }

    /// Whether FILE on the command line means a session, and not a table file. A session is known
    /// by its first bytes or by `.cellog`. A bare name is one, unless only a file has that name.
    pub(crate) fn is_session(&self, file: &str) -> bool {
        let path = Path::new(file);
        match path.extension() {
            _ if file == "-" => false,
            Some(extension) => extension.eq_ignore_ascii_case(EXTENSION) || is_session(path),
            None if Self::is_name(file) && self.resolve(file).exists() => true,
            None => !path.exists() || path.is_dir() || is_session(path),
        }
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
        let hint = match nearest(bare, names.iter().map(|listed| listed.name.as_str())) {
            _ if let Some(path) = elsewhere => {
                format!("there is one among your data: {}", path.display())
            }
            _ if Path::new(&format!("{session}.cellog")).is_file() => {
                format!("did you mean `{session}.cellog`?")
            }
            Some(name) => format!("did you mean `{name}`?"),
            None if Path::new(session).exists() => {
                format!("for the file in this folder, write ./{session}")
            }
            None if names.is_empty() => "no session has been saved there yet".into(),
            None => {
                let newest_first: Vec<String> = names.into_iter().rev().map(|it| it.name).collect();
                format!(
                    "the sessions there are {}",
                    listed(&newest_first, MOST_NAMED)
                )
            }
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

    /// Oldest first. A directory that is yet to be made has none.
    pub(super) fn read(&self) -> Result<Vec<ListedSession>> {
        let failed = |error| {
            Error::io("read the sessions directory", &self.0, &error).with_hint(CHOOSE_ANOTHER)
        };
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(failed)?,
        };
        let mut all = Vec::new();
        for entry in entries {
            let path = entry.map_err(failed)?.path();
            if path.extension().is_none_or(|it| it != EXTENSION) {
                continue;
            }
            // A folder that can be listed but not entered would otherwise seem to have no sessions.
            match path.symlink_metadata() {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failed(error)),
                _ => all.extend(ListedSession::at(path)),
            }
        }
        all.sort_by_cached_key(|it| (it.modified, is_working_log(&it.path), it.name.clone()));
        Ok(all)
    }

    /// As [`Directory::read`], for a hint or a completion, which can do without.
    pub(crate) fn list(&self) -> Vec<ListedSession> {
        self.read().unwrap_or_default()
    }

    /// Newest first.
    pub(crate) fn overview(&self) -> Result<Vec<Overview>> {
        let overview = |listed: ListedSession| Overview {
            state: match working_log_at(&listed.path) {
                _ if listed.is_in_use() => SessionState::InUse,
                Some(_) => SessionState::Unsaved,
                None => SessionState::Saved,
            },
            summary: listed.summary(),
            name: listed.name,
        };
        Ok(self.read()?.into_iter().rev().map(overview).collect())
    }

    /// What `load` takes to open the session that changed last, here or saved elsewhere.
    pub(crate) fn latest(&self) -> Result<Option<String>> {
        let here = self.read()?.pop();
        let is_later =
            |it: &ListedSession| here.as_ref().is_none_or(|here| here.modified < it.modified);
        if let Some(elsewhere) = self.saved_elsewhere().filter(is_later) {
            return Ok(Some(elsewhere.path.to_string_lossy().into()));
        }
        Ok(here.map(
            |ListedSession { name, path, .. }| match Self::is_name(&name) {
                true => name,
                false => path.to_string_lossy().into(),
            },
        ))
    }

    /// Lets [`Directory::latest`] know of the session at `path`, outside the directory.
    pub(super) fn remember(&self, path: &Path) -> io::Result<()> {
        let saved = ListedSession::at(std::path::absolute(path)?).ok_or(io::ErrorKind::NotFound)?;
        if self
            .saved_elsewhere()
            .is_some_and(|known| known.modified > saved.modified)
        {
            return Ok(());
        }
        let path = saved.path.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
        let mut draft = Draft::for_readers(&self.0.join(SAVED_ELSEWHERE), Readers::Nobody)?;
        draft.file().write_all(path.as_bytes())?;
        draft.replace()
    }

    fn saved_elsewhere(&self) -> Option<ListedSession> {
        let note = files::open_plain(&self.0.join(SAVED_ELSEWHERE)).ok()?;
        ListedSession::at(io::read_to_string(note).ok()?.into())
    }

    pub(super) fn unwritable(&self, error: &io::Error) -> Error {
        Error::io("write in the sessions directory", &self.0, error).with_hint(CHOOSE_ANOTHER)
    }
}

impl ListedSession {
    /// `None` unless a plain file is there.
    fn at(path: PathBuf) -> Option<ListedSession> {
        Some(ListedSession {
            name: path.file_stem()?.to_string_lossy().into(),
            modified: files::plain_or_absent(&path).ok()??.modified().ok()?,
            path,
        })
    }

    pub(crate) fn summary(&self) -> Result<Summary> {
        summarize(&read_file(&self.path)?).map_err(|error| error.about(&self.path))
    }

    pub(crate) fn is_in_use(&self) -> bool {
        is_locked(&self.path)
    }
}
