//! The `export` command, and the files that it does not replace unasked.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::error::{Error, ErrorKind, Result};
use crate::formats::{Export, ExportOptions};
use crate::store;

impl Session {
    pub(super) fn export(
        &mut self,
        path: String,
        options: &ExportOptions,
        detail: Detail,
    ) -> Result<Outcome> {
        let table = self.history.table()?.clone();
        let export = Export::new(table, &path, options, &self.progress)?;
        if path == "-" {
            let write = move |out: &mut dyn Write| export.write_to(out);
            return Ok(Answer::Stream(Box::new(write)).into());
        }
        let file = Path::new(&path);
        store::check_replaceable(file, options.force)?;
        let precious = match options.force {
            false if self.has_imported(file) => Some(
                "a file that this session imported, and an export keeps only values and merges",
            ),
            false if store::is_session(file) => Some("a session"),
            _ => None,
        };
        if let Some(what) = precious {
            let error =
                Error::new(format!("{path} is {what}")).with_kind(ErrorKind::WouldOverwrite);
            return Err(error.with_hint("export under another name, or add --force to replace it"));
        }
        self.warnings.extend(export.write_file()?);
        let used = export.used();
        Ok(detail.done(Done::Exported { path, used }))
    }

    /// An earlier run may have had another current folder, so a file is also known by its name and checksum.
    fn has_imported(&self, path: &Path) -> bool {
        let is_it = |other: &Path| crate::base::files::are_same(other, path);
        let has_checksum =
            |checksum| fs::read(path).is_ok_and(|bytes| crc32fast::hash(&bytes) == checksum);
        self.imported.iter().any(|imported| is_it(imported))
            || self.history.sources().any(|source| {
                let typed = Path::new(&source.path);
                is_it(typed)
                    || (typed.file_name() == path.file_name() && has_checksum(source.checksum))
            })
    }
}
