//! How far a long command has come, and whether the user wants it stopped.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::base::error::{Error, ErrorKind};

/// How often a wait looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

/// A handle shared by the code that works and the code that draws the bar.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    done: Arc<AtomicU64>,
    total: Arc<AtomicU64>,
    stop: Arc<AtomicBool>,
}

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Progress {
    /// Reports `done` parts of `total`, and fails if the user has asked to stop.
    pub(crate) fn report(&self, done: u64, total: u64) -> Result<(), Interrupted> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.stop.load(Relaxed) {
            Err(Interrupted)
        } else {
            Ok(())
        }
    }

    /// Waits for the next item, unless the user asks to stop. `None` once nothing more can come.
    pub(crate) fn wait_for<T>(&self, items: &Receiver<T>) -> Result<Option<T>, Interrupted> {
        loop {
            self.check()?;
            match items.recv_timeout(TICK) {
                Ok(item) => return Ok(Some(item)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// The last report. A total of zero means that the amount of work is unknown.
    pub(crate) fn last(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub(crate) fn reset(&self) {
        self.stop.store(false, Relaxed);
        self.total.store(0, Relaxed);
    }

    pub(crate) fn interrupt(&self) {
        self.stop.store(true, Relaxed);
    }

    /// The flag for a signal handler to raise.
    pub(crate) fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.stop)
    }
}

impl From<Interrupted> for Error {
    fn from(interrupted: Interrupted) -> Self {
        Error::new(interrupted).with_kind(ErrorKind::Interrupted)
    }
}

impl From<Interrupted> for io::Error {
    fn from(interrupted: Interrupted) -> Self {
        io::Error::other(interrupted)
    }
}
