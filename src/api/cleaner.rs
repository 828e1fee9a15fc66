//! `--like` for a Rust program.

use std::fmt;
use std::path::Path;

use super::as_path;
use super::snapshot::Snapshot;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::batch::{self, Said};
use crate::formats::ImportOptions;
use crate::render::Medium;
use crate::session::Like;
use crate::store::Directory;

/// Cleans table files as a saved session cleaned its own, like `cellog FILE --like SESSION`.
///
/// One cleaner serves any number of files, from any number of threads.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # std::env::set_current_dir(&folder).unwrap();
/// use cellog::{Cleaner, ErrorKind, Session, Value};
///
/// // In March, somebody cleaned the report and saved the session.
/// std::fs::write("march.csv", "Sales in March\nItem,Qty\ntea,3\nrice,\"1,200\"\n")?;
/// let mut march = Session::new();
/// march.run("import march.csv\nDELETE ROW 1\nNUMBER [Qty]")?;
/// march.save("march.cellog")?;
///
/// // April has the same layout, so it comes out as a clean table.
/// std::fs::write("april.csv", "Sales in April\nItem,Qty\nsoup,\"2,500\"\n")?;
/// let cleaner = Cleaner::like("march.cellog")?;
/// let april = cleaner.clean("april.csv")?;
/// let below_header: Vec<Vec<Value>> = april.table.rows().skip(1).collect();
/// assert_eq!(below_header, [[Value::Text("soup".into()), Value::Number(2500.0)]]);
///
/// // May has lost a column, which calls for a person. June has only not arrived yet.
/// std::fs::write("may.csv", "Sales in May\nItem,Shop\ntea,north\n")?;
/// assert_eq!(cleaner.clean("may.csv").unwrap_err().kind(), ErrorKind::LayoutChanged);
/// assert_eq!(cleaner.clean("june.csv").unwrap_err().kind(), ErrorKind::Io);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cleaner(batch::Treatment);

/// What a [`Cleaner`] made of one file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cleaned {
    /// The clean table. Row 1 is its header, if the session left one there.
    pub table: Snapshot,
    /// What the program would warn of, such as values that the import left behind.
    pub warnings: Vec<String>,
}

impl Cleaner {
    /// Reads the session file at `path`, and leaves it as it is.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged or is no session, or if the session imported no file.
    pub fn like(path: impl AsRef<Path>) -> Result<Cleaner> {
        let (directory, progress) = (Directory::new(None), Progress::default());
        let like = Like::open(&as_path(path.as_ref())?, &directory, &progress)?;
        Ok(Cleaner(batch::Treatment {
            size: like.size,
            like: Some(like),
            accepts: false,
            scripts: Vec::new(),
            options: ImportOptions::default(),
            directory,
            medium: Medium::default(),
            clock: Clock::System,
            progress,
        }))
    }

    /// Imports the table file at `path` as the session imported its own, and runs the session's
    /// checked recipe on it. No file is written.
    ///
    /// # Errors
    ///
    /// If the file cannot be read. If it is not laid out as the session's was, the kind is
    /// [`LayoutChanged`](crate::ErrorKind::LayoutChanged).
    pub fn clean(&self, path: impl AsRef<Path>) -> Result<Cleaned> {
        let mut said = Vec::new();
        let table = self.0.table(&as_path(path.as_ref())?, &mut said)?;
        let warnings = said.into_iter().filter_map(|said| match said {
            Said::Warning(place, warning) => Some(place + &warning),
            Said::Text(_) => None,
        });
        Ok(Cleaned {
            table: Snapshot(table),
            warnings: warnings.collect(),
        })
    }
}

impl fmt::Debug for Cleaner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleaner").finish_non_exhaustive()
    }
}
