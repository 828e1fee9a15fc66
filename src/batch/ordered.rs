//! Working on several things at once, and taking the results in order with only a few in hand.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::base::progress::Progress;
use crate::runner::RunStop;

/// Each thread holds a whole input in memory.
const MOST_THREADS: usize = 8;

/// Gives `take` the result of `work` on each item, until it fails or `progress` is interrupted. Then
/// `abandon` is to cut short the work that is under way.
pub(super) fn run<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), RunStop>,
    progress: &Progress,
    abandon: impl FnOnce(),
) -> Result<(), RunStop> {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // Whoever takes an item queues a place for its result, and waits while the queue is full.
    let (queue, places) = sync_channel::<Receiver<R>>(threads);
    let source = Arc::new(Mutex::new((items, queue)));
    let work = &work;
    thread::scope(move |scope| {
        for _ in 0..threads {
            let source = Arc::clone(&source);
            let next = move || {
                let (items, queue) = &mut *source.lock().ok()?;
                let (item, (result, place)) = (items.next()?, sync_channel(1));
                queue.send(place).ok()?;
                Some((item, result))
            };
            thread::Builder::new().spawn_scoped(scope, move || {
                while let Some((item, result)) = next() {
                    // Nobody waits for it if an earlier one has failed.
                    let _ = result.send(work(item));
                }
            })?;
        }
        drop(source);
        let mut take_all = || {
            while let Some(place) = progress.wait_for(&places)? {
                // It is missing only after a panic, which the scope passes on.
                let Some(result) = progress.wait_for(&place)? else {
                    break;
                };
                take(result)?;
            }
            Ok(())
        };
        let taken = take_all();
        drop(places);
        if taken.is_err() {
            abandon();
        }
        taken
    })
}
