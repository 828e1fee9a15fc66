//! Writing a whole log to a file, atomically, without ever losing history.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::compare::{are_related, holds};
use super::error::ReadError;
use super::frame;
use super::lock::{check_not_in_use, hold};
use super::reader::summarize;
use crate::base::atomic::Draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::readers::Readers;
use crate::base::text::quote_path;

/// Without `force`, it replaces only a file whose events `log` holds. Returns the file, locked.
pub(crate) fn save(path: &Path, log: &[u8], force: bool, readers: Readers) -> Result<File> {
    let failed = |error| Error::io("write", path, &error);
    check_writable(path, force)?;
    let mut draft = Draft::for_readers(path, readers).map_err(failed)?;
    draft.file().write_all(log).map_err(failed)?;
    // The slow part comes before the comparison, to leave the least time between that and the rename.
    draft.file().sync_all().map_err(failed)?;
    // Held until the rename, so that no other save gets in between.
    let Some(old) = hold(path)? else {
        return draft.create().map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => would_lose(path, "was just written by another process"),
            _ => failed(error),
        });
    };
    if !force {
        make_way(&old, path, log)?;
    }
    draft.replace_open(&mut Some(old)).map_err(failed)
}

/// Fails unless `log` holds the events of the `old` file at `path`, and sets its cut-off tail aside.
fn make_way(mut old: &File, path: &Path, log: &[u8]) -> Result<()> {
    let failed = |error| Error::io("read", path, &error);
    let mut bytes = Vec::new();
    old.take(frame::HEADER as u64)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if frame::check_header(&bytes).is_ok() {
        old.read_to_end(&mut bytes).map_err(failed)?;
    }
    let whole = match summarize(&bytes) {
        Ok(summary) if holds(log, &bytes, summary.events) => summary.whole,
        Ok(_) => {
            let error = would_lose(path, "holds history that this session does not");
            return Err(match are_related(log, &bytes) {
                true => error.with_hint(format!(
                    "`pull {}` brings it in, and then this goes through; --force throws it away",
                    quote_path(&path.to_string_lossy())
                )),
                false => error,
            });
        }
        Err(ReadError::NoEvents) if bytes.len() >= frame::HEADER => frame::HEADER,
        Err(error) => return Err(would_lose(path, &error.to_string())),
    };
    if whole < bytes.len() {
        set_aside(path, &bytes[whole..])?;
    }
    Ok(())
}

/// What `export` and `recipe` must not replace: anything but a plain file, a log in use and,
/// without `force`, a read-only file.
pub(crate) fn check_replaceable(path: &Path, force: bool) -> Result<()> {
    check_writable(path, force)?;
    check_not_in_use(path)
}

pub(crate) fn check_writable(path: &Path, force: bool) -> Result<()> {
    files::plain_or_absent(path)
        .map_err(|error| Error::io("write", path, &error).with_hint("choose another name"))?;
    if !force && files::is_read_only(path) {
        return Err(would_lose(path, "is read-only"));
    }
    Ok(())
}

fn would_lose(path: &Path, why: &str) -> Error {
    Error::new(format!("{} {why}", path.display()))
        .with_kind(ErrorKind::WouldOverwrite)
        .with_hint("choose another name, or add --force to replace it")
}

/// Makes a file that holds `bytes` and returns it, locked, or fails with `AlreadyExists`.
pub(super) fn create(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<File> {
    let mut draft = Draft::for_readers(path, readers)?;
    draft.file().write_all(bytes)?;
    draft.create()
}

/// As [`create`], at the first of `path(1)`, `path(2)` and so on that is free.
pub(super) fn create_numbered(
    path: impl Fn(u32) -> PathBuf,
    bytes: &[u8],
    readers: Readers,
) -> io::Result<(File, PathBuf)> {
    let mut number = 0;
    loop {
        number += 1;
        let path = path(number);
        if path.symlink_metadata().is_ok() {
            continue;
        }
        match create(&path, bytes, readers) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

/// Keeps the cut-off `tail` of the log at `path` beside it, as `NAME.cut-1` or the next free number.
pub(super) fn set_aside(path: &Path, tail: &[u8]) -> Result<PathBuf> {
    let aside = |number| path.with_added_extension(format!("cut-{number}"));
    match create_numbered(aside, tail, Readers::at(path)) {
        Ok((_, aside)) => Ok(aside),
        Err(error) => Err(Error::io("write a file beside", path, &error)),
    }
}
