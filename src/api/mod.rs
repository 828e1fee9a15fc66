//! The library: a thin, stable front for the engine.

mod cleaner;
mod session;
mod snapshot;

use std::path::Path;

pub use cleaner::{Cleaned, Cleaner};
pub use session::{Reply, Session};
pub use snapshot::{Area, Snapshot, Value};

use crate::base::error::{Error, Result};
use crate::store::Directory;

/// `path`, written so that it is not taken for a session's name.
fn as_path(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .ok_or_else(|| Error::new(format!("the path {} is not Unicode", path.display())))?;
    Ok(if Directory::is_name(text) {
        format!("./{text}")
    } else {
        text.into()
    })
}
