//! Counting the work of an edit, and stopping it when the user asks.

use crate::base::progress::{Interrupted, Progress};

/// Roughly what an edit cost, in cells visited.
pub(crate) type Work = u64;

#[derive(Default)]
pub(crate) struct Meter<'a> {
    /// `None` for work that must not stop halfway.
    progress: Option<&'a Progress>,
    pub(super) work: Work,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(progress: &'a Progress) -> Meter<'a> {
        Meter {
            progress: Some(progress),
            work: 0,
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, work: impl Into<Work>) -> Result<(), Interrupted> {
        self.work += work.into();
        self.progress.map_or(Ok(()), Progress::check)
    }
}
