//! The bytes of the file to import: from a file, a named pipe or standard input.
//!
//! Every read reports progress and fails once the user interrupts, so a reader need not ask.

use std::io::{self, Cursor, IsTerminal, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::ahead::Ahead;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::progress::Progress;

/// How much of a file tells its kind.
pub(super) const HEAD: u64 = 1 << 16;
/// The limit for any file but delimited text, which is never held whole.
pub(super) const LARGEST_WHOLE: u64 = 1 << 30;
/// No read is larger, so that an interruption is soon noticed.
const LARGEST_READ: usize = 1 << 20;

static STANDARD_INPUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Says that standard input holds a script, so that `import -` does not take its lines for a table.
pub(crate) fn reserve_standard_input() {
    STANDARD_INPUT_IS_TAKEN.store(true, Ordering::Relaxed);
}

pub(super) fn name_of(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// A file that is read once, from start to end.
pub(super) struct InputFile {
    head: Cursor<Vec<u8>>,
    rest: Box<dyn Read + Send>,
    /// Zero if it is not known.
    size: u64,
    done: u64,
    checksum: crc32fast::Hasher,
    progress: Progress,
}

impl InputFile {
    pub(super) fn open(path: &str, progress: &Progress) -> Result<InputFile> {
        let failed = |error| match progress.check() {
            Ok(()) => Error::io("read", Path::new(name_of(path)), &error),
            Err(interrupted) => interrupted.into(),
        };
        let (mut rest, size) = match path {
            "-" => (standard_input()?, 0),
            _ => open_file(path, progress).map_err(failed)?,
        };
        let mut head = Vec::new();
        let mut start = rest.by_ref().take(HEAD);
        start.read_to_end(&mut head).map_err(failed)?;
        Ok(InputFile {
            head: Cursor::new(head),
            rest,
            size,
            done: 0,
            checksum: crc32fast::Hasher::new(),
            progress: progress.clone(),
        })
    }

    /// Its first bytes, which are still to be read.
    pub(super) fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// Zero if it is not known.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    /// The CRC-32 of all that has been read.
    pub(super) fn checksum(&self) -> u32 {
        self.checksum.clone().finalize()
    }

    pub(super) fn whole(&mut self) -> Result<Bytes> {
        let too_large = || {
            Error::new("the file is larger than the limit of 1 GiB")
                .with_hint("save it as CSV, which may be larger")
        };
        if self.size > LARGEST_WHOLE {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve(self.size as usize).map_err(Error::new)?;
        let mut allowed = self.by_ref().take(LARGEST_WHOLE + 1);
        allowed.read_to_end(&mut bytes).map_err(Error::new)?;
        if bytes.len() as u64 > LARGEST_WHOLE {
            return Err(too_large());
        }
        Ok(Bytes::new(bytes, &self.progress))
    }
}

impl Read for InputFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(self.done, self.size)?;
        let most = buffer.len().min(LARGEST_READ);
        let length = match self.head.read(buffer)? {
            0 => self.rest.read(&mut buffer[..most])?,
            length => length,
        };
        self.checksum.update(&buffer[..length]);
        self.done += length as u64;
        Ok(length)
    }
}

fn standard_input() -> Result<Box<dyn Read + Send>> {
    let why = if io::stdin().is_terminal() {
        "is the terminal"
    } else if STANDARD_INPUT_IS_TAKEN.swap(true, Ordering::Relaxed) {
        "holds the script, or was read before"
    } else {
        return Ok(Box::new(io::stdin()));
    };
    let error = Error::new(format!(
        "standard input {why}, so it has no table to import"
    ));
    Err(error.with_hint(
        "pipe the table in and give the commands with -c or -f, as in `cat a.csv | cellog - -c show`",
    ))
}

fn open_file(path: &str, progress: &Progress) -> io::Result<(Box<dyn Read + Send>, u64)> {
    let mut file = files::open_to_read(Path::new(path))?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        return Ok((Box::new(file), metadata.len()));
    }
    // A read from a silent pipe cannot be interrupted, so another thread does the reading.
    let pipe = Ahead::start(progress, move |feed| feed.copy_from(&mut file))?;
    Ok((Box::new(pipe), 0))
}

/// A whole file in memory. A clone shares the bytes, and has a position of its own.
#[derive(Clone)]
pub(super) struct Bytes {
    cursor: Cursor<SharedBytes>,
    progress: Progress,
}

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Bytes {
    pub(super) fn new(bytes: Vec<u8>, progress: &Progress) -> Bytes {
        Bytes {
            cursor: Cursor::new(SharedBytes(Arc::new(bytes))),
            progress: progress.clone(),
        }
    }

    pub(super) fn all(&self) -> &[u8] {
        self.cursor.get_ref().as_ref()
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.all().len() as u64;
        self.progress.report(self.cursor.position(), size)?;
        self.cursor.read(buffer)
    }
}

impl Seek for Bytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
