//! The thread that has a workbook's calculation.
//!
//! The engine cannot be stopped. So whoever waits for it gives up at Ctrl-C or at the time limit, and
//! leaves it to finish alone.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::book::FormulaBook;
use super::calculation::Calculation;
use crate::base::progress::Progress;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const CHECK_EVERY: Duration = Duration::from_millis(50);
/// The engine goes one call deeper for each operator of a formula.
const STACK: usize = 512 << 20;

type WorkerJob = Box<dyn FnOnce(&mut Calculation) + Send>;

pub(in crate::formats) struct Worker {
    jobs: Sender<WorkerJob>,
    /// Whether it is still at a job.
    is_busy: Arc<AtomicBool>,
    pub(super) time_limit: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) enum Failure {
    Interrupted,
    TooSlow,
    Busy,
    Broken,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Interrupted => f.write_str("working them out was interrupted"),
            Failure::TooSlow => write!(
                f,
                "working them out passed the limit of {} seconds",
                TIME_LIMIT.as_secs()
            ),
            Failure::Busy => f.write_str("the formula engine is still at an earlier correction"),
            Failure::Broken => f.write_str("the formula engine could not take the workbook"),
        }
    }
}

impl Worker {
    pub(in crate::formats) fn start(book: FormulaBook) -> Worker {
        let (jobs, waiting) = channel::<WorkerJob>();
        let work = move || {
            let calculation = Calculation::new(&book);
            drop(book);
            if let Some(mut calculation) = calculation {
                waiting.into_iter().for_each(|job| job(&mut calculation));
            }
        };
        // Without a thread, every job fails.
        let _ = std::thread::Builder::new().stack_size(STACK).spawn(work);
        Worker {
            jobs,
            is_busy: Arc::default(),
            time_limit: TIME_LIMIT,
        }
    }

    /// Unless it fails as [`Failure::Busy`], the job is done sooner or later.
    pub(in crate::formats) fn run<T: Send + 'static>(
        &self,
        progress: &Progress,
        job: impl FnOnce(&mut Calculation) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        if self.is_busy.swap(true, Ordering::SeqCst) {
            return Err(Failure::Busy);
        }
        let ((answer, answers), is_busy) = (channel(), self.is_busy.clone());
        let _ = self.jobs.send(Box::new(move |calculation| {
            let found = job(calculation);
            is_busy.store(false, Ordering::SeqCst);
            let _ = answer.send(found);
        }));
        let started = Instant::now();
        loop {
            match answers.recv_timeout(CHECK_EVERY) {
                Ok(found) => return Ok(found),
                Err(RecvTimeoutError::Disconnected) => {
                    self.is_busy.store(false, Ordering::SeqCst);
                    return Err(Failure::Broken);
                }
                Err(_) if progress.check().is_err() => return Err(Failure::Interrupted),
                Err(_) if started.elapsed() > self.time_limit => return Err(Failure::TooSlow),
                Err(_) => {}
            }
        }
    }
}
