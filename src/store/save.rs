//! Writing a whole log to a file, atomically, without ever losing history.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::error::ReadError;
use super::frame;
use super::log_file::{lock, set_aside};
use super::reader::{read_open_file, summarize};
use crate::atomic::Draft;
use crate::error::{Error, Result};

/// Without `force`, it replaces only a file whose whole frames `log` starts with.
pub(crate) fn save(path: &Path, log: &[u8], force: bool) -> Result<()> {
    let failed = |error| Error::io("write", path, &error);
    let mut draft = Draft::new(path).map_err(failed)?;
    draft.file().write_all(log).map_err(failed)?;
    let old = match File::open(path) {
        Ok(old) => old,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return draft
                .create()
                .map(drop)
                .map_err(|error| match error.kind() {
                    io::ErrorKind::AlreadyExists => {
                        would_lose(path, "was just written by another process")
                    }
                    _ => failed(error),
                });
        }
        Err(error) => return Err(failed(error)),
    };
    // Held until the rename, so that no other save gets between the check and it.
    lock(&old, path)?;
    if !force {
        let bytes = read_open_file(&old, path)
            .map_err(|_| would_lose(path, "exists and is not a session that this cellog reads"))?;
        let whole = match summarize(&bytes) {
            Ok(summary) => summary.whole,
            Err(ReadError::NoEvents) => frame::HEADER,
            Err(_) => return Err(would_lose(path, "is damaged")),
        };
        let (events, tail) = bytes.split_at(whole);
        if !log.starts_with(events) {
            return Err(would_lose(path, "holds history that this session does not"));
        }
        if !tail.is_empty() {
            set_aside(path, tail)?;
        }
    }
    draft.replace().map(drop).map_err(failed)
}

fn would_lose(path: &Path, why: &str) -> Error {
    Error::new(format!("{} {why}", path.display()))
        .with_hint("save under another name, or add --force to replace it")
}
