//! Writing a whole log to a file, atomically, without ever losing history.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::compare::holds;
use super::error::ReadError;
use super::frame;
use super::log_file::{lock, set_aside};
use super::reader::summarize;
use crate::atomic::Draft;
use crate::error::{Error, ErrorKind, Result};

/// Without `force`, it replaces only a file whose events `log` holds.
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
        let mut bytes = Vec::new();
        (&old)
            .take(frame::HEADER as u64)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        if frame::check_header(&bytes).is_ok() {
            (&old).read_to_end(&mut bytes).map_err(failed)?;
        }
        let whole = match summarize(&bytes) {
            Ok(summary) if holds(log, &bytes, summary.events) => summary.whole,
            Ok(_) => return Err(would_lose(path, "holds history that this session does not")),
            Err(ReadError::NoEvents) if bytes.len() >= frame::HEADER => frame::HEADER,
            Err(error) => return Err(would_lose(path, &error.to_string())),
        };
        let tail = &bytes[whole..];
        if !tail.is_empty() {
            set_aside(path, tail)?;
        }
    }
    draft.replace().map(drop).map_err(failed)
}

fn would_lose(path: &Path, why: &str) -> Error {
    Error::new(format!("{} {why}", path.display()))
        .with_kind(ErrorKind::WouldOverwrite)
        .with_hint("save under another name, or add --force to replace it")
}
