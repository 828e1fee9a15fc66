//! The progress bar, which a thread of its own shows for anything that takes over half a second.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress::Progress;

pub(super) const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(super) struct Bar(Arc<Mutex<BarState>>);

struct BarState {
    busy_since: Option<Instant>,
    shown: Option<ProgressBar>,
}

impl Bar {
    /// It starts out busy.
    pub(super) fn start(progress: Progress) -> Bar {
        let bar = Bar(Arc::new(Mutex::new(BarState {
            busy_since: Some(Instant::now()),
            shown: None,
        })));
        let watched = bar.clone();
        // If the thread cannot start, the program runs without a bar.
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(TICK);
                watched.state().draw(progress.last());
            }
        });
        bar
    }

    pub(super) fn set_busy(&self, busy: bool) {
        let mut state = self.state();
        state.hide();
        state.busy_since = busy.then(Instant::now);
    }

    /// Takes the bar off the screen while `write` runs.
    pub(super) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        let mut state = self.state();
        state.hide();
        write()
    }

    fn state(&self) -> MutexGuard<'_, BarState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BarState {
    fn draw(&mut self, (done, total): (u64, u64)) {
        let Some(elapsed) = self
            .busy_since
            .map(|since| since.elapsed())
            .filter(|&elapsed| elapsed >= DELAY)
        else {
            return;
        };
        let bar = self
            .shown
            .get_or_insert_with(|| ProgressBar::new(0).with_elapsed(elapsed));
        let template = if done < total {
            "{spinner} [{bar:30}] {percent}%, {elapsed}"
        } else {
            "{spinner} working, {elapsed}"
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar())
                .progress_chars("=> "),
        );
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }

    fn hide(&mut self) {
        if let Some(bar) = self.shown.take() {
            bar.finish_and_clear();
        }
    }
}
