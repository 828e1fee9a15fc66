//! Whether one log holds the events of another. Formats and frames make no difference.

use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::carried::{PULL, StoredPull};
use super::error::ReadError;
use super::reader::LogRecords;
use super::record::{self, Record};
use crate::base::clock::Time;
use crate::base::files;

/// So many bytes hold the first frame, since cellog writes it with only the start record in it.
const START_BYTES: u64 = 256;

/// A hash of a record and of all the records before it. Copies of a session that start alike have the
/// same digests up to where they part.
#[derive(Default)]
pub(super) struct ChainHash {
    pub(super) value: u64,
    buffer: Vec<u8>,
}

impl ChainHash {
    pub(super) fn add(&mut self, time: Time, record: &Record) {
        self.buffer.clear();
        record::encode(&(time.0, record), &mut self.buffer);
        self.value = xxh3_64_with_seed(&self.buffer, self.value);
    }

    /// The id of the step with this index among the several that the last record, a pull, makes.
    pub(super) fn of_part(&self, index: usize) -> u64 {
        xxh3_64_with_seed(&(index as u64).to_le_bytes(), self.value)
    }
}

/// Whether the file at `path` may have the same start as `log`, told without reading it all.
pub(super) fn may_be_related(path: &Path, log: &[u8]) -> bool {
    let mut start = Vec::new();
    let read =
        files::open_plain(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    let is_unknown = || LogRecords::new(&start).is_ok_and(|mut records| records.next() == Ok(None));
    read.is_ok() && (are_related(log, &start) || is_unknown())
}

/// Whether both are copies of one session.
pub(super) fn are_related(a: &[u8], b: &[u8]) -> bool {
    let start = |log| LogRecords::new(log).ok()?.next().ok()?;
    start(a).is_some_and(|ours| Some(ours) == start(b))
}

/// Whether `log` holds the first `events` events of `other`: it starts with them, or has pulled them.
pub(super) fn holds(log: &[u8], other: &[u8], events: u64) -> bool {
    match shared_records(log, other) {
        Ok(0) | Err(_) => false,
        Ok(shared) => shared > events || has_pulled(log, other, events) == Ok(true),
    }
}

/// How many records the two logs start with alike, at the same times.
pub(crate) fn shared_records(a: &[u8], b: &[u8]) -> Result<u64, ReadError> {
    let (mut a, mut b) = (LogRecords::new(a)?, LogRecords::new(b)?);
    let mut shared = 0;
    while let (Some(ours), Some(theirs)) = (a.next()?, b.next()?)
        && ours == theirs
    {
        shared += 1;
    }
    Ok(shared)
}

/// Whether `log` has pulled `other` at a time when that had at least so many events.
fn has_pulled(log: &[u8], other: &[u8], events: u64) -> Result<bool, ReadError> {
    let (mut records, mut pulled) = (LogRecords::new(log)?, Vec::new());
    while let Some((_, record)) = records.next()? {
        if let Some((PULL, arguments)) = record.as_named() {
            let pull: StoredPull = record::decode_all(arguments).unwrap_or_default();
            pulled.extend(pull.logs);
        }
    }
    let (mut records, mut digest, mut number) = (LogRecords::new(other)?, ChainHash::default(), 0);
    while !pulled.is_empty()
        && let Some((time, record)) = records.next()?
    {
        digest.add(time, &record);
        if number >= events && pulled.contains(&digest.value) {
            return Ok(true);
        }
        number += 1;
    }
    Ok(false)
}
