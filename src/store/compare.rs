//! Whether one log holds the events of another. Formats and frames make no difference.

use std::io::Read;
use std::path::Path;

use super::error::ReadError;
use super::reader::Records;
use crate::files;

/// Enough for a first frame, which cellog writes with just the start in it.
const GLANCE: u64 = 256;

/// Whether the file at `path` may have the same start as `log`, told without reading it all.
pub(super) fn may_be_related(path: &Path, log: &[u8]) -> bool {
    let mut start = Vec::new();
    let read = files::open_plain(path).and_then(|file| file.take(GLANCE).read_to_end(&mut start));
    let is_unknown = || Records::new(&start).is_ok_and(|mut records| records.next() == Ok(None));
    read.is_ok() && (holds(log, &start, 0) || is_unknown())
}

/// Whether `log` holds the first `events` events of `other`, after the same start.
pub(super) fn holds(log: &[u8], other: &[u8], events: u64) -> bool {
    shared_records(log, other).is_ok_and(|shared| shared > events)
}

/// How many records the two logs start with alike, at the same times.
fn shared_records(a: &[u8], b: &[u8]) -> Result<u64, ReadError> {
    let (mut a, mut b) = (Records::new(a)?, Records::new(b)?);
    let mut shared = 0;
    while let (Some(ours), Some(theirs)) = (a.next()?, b.next()?)
        && ours == theirs
    {
        shared += 1;
    }
    Ok(shared)
}
