//! What every other module needs, and that knows nothing of tables.

pub(crate) mod atomic;
pub(crate) mod clock;
pub(crate) mod doubt;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod phrase;
pub(crate) mod progress;
pub(crate) mod readers;
pub(crate) mod text;
pub(crate) mod threads;
