//! Tables with merged cells that never forget.
//!
//! A [`Session`] takes the commands of the `cellog` program, keeps each in its event log, and
//! gives a [`Snapshot`] of the table at any step.
//!
//! ```
//! use cellog::Session;
//!
//! let mut session = Session::new();
//! session.run("UPDATE 1 1 rice")?;
//! session.run("UPDATE 1 2 noodle")?;
//! session.run("MERGE 1 1 1 2")?;
//! let merged = session.snapshot()?;
//!
//! session.run("undo")?;
//! assert_eq!(session.run("PRINT 1 2")?.output, "noodle\n");
//! assert_eq!(merged.get(1, 2).as_deref(), Some("rice"));
//! # Ok::<(), cellog::Error>(())
//! ```
//!
//! A [`Cleaner`] cleans next month's file as a saved session cleaned this month's, and
//! [`Snapshot::rows`] reads the result as typed values.
//!
//! [`solve`] and [`ball()`] answer the two puzzles that the program grew from.

// Each group of modules imports only from the groups above it, which tests/layers.rs checks.
// docs/internals/architecture.md says what each is for.
mod base;

mod values;

mod table;

mod nesting;
mod syntax;

mod pairing;
mod reading;

mod comparing;
mod edits;
mod formats;

mod history;

mod command;
mod store;
mod story;

mod cleaning;
mod puzzles;

mod session;

mod render;

mod runner;

mod batch;

mod api;
mod cli;

pub use api::{Area, Cleaned, Cleaner, Reply, Session, Snapshot, Value};
pub use base::error::{Error, ErrorKind};
pub use cli::run_cli;
pub use puzzles::ball::ball;
pub use puzzles::solve::solve;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
