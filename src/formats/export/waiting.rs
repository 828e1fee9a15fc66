//! Waiting for an output that another program has locked.

use std::path::Path;
use std::time::{Duration, Instant};

use super::records::WriteFailure;
use crate::base::error::{Error, ErrorKind};
use crate::base::progress::Progress;

const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(10);

/// Calls `try_lock` until it gives something, the user interrupts, or it has taken too long.
pub(super) fn for_lock<T>(
    path: &Path,
    progress: &Progress,
    mut try_lock: impl FnMut() -> Result<Option<T>, WriteFailure>,
) -> Result<T, WriteFailure> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(locked) = try_lock()? {
            return Ok(locked);
        }
        progress.check()?;
        std::thread::sleep(PAUSE);
    }
    let (path, seconds) = (path.display(), PATIENCE.as_secs());
    let cause = format!("another program has kept {path} locked for {seconds} seconds");
    let error = Error::new(cause).with_kind(ErrorKind::InUse);
    Err(error
        .with_hint("nothing was written; close it there, and try again")
        .into())
}
