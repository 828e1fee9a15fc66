//! Doing two things at once.

use std::io;

/// Runs `there` on another thread while `here` runs on this one. It fails only if no thread is to be had.
pub(crate) fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> io::Result<(A, B)> {
    std::thread::scope(|scope| {
        let other = std::thread::Builder::new().spawn_scoped(scope, there)?;
        let first = here();
        let second = other.join();
        Ok((
            first,
            second.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        ))
    })
}
