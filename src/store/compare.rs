//! Whether one log holds the events of another. Formats and frames make no difference.

use super::error::ReadError;
use super::reader::Records;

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
