//! Reading the file of a `LOOKUP`, which the edit cannot do itself.

use std::fs;

use super::Session;
use crate::base::error::{Error, Result};
use crate::edits::{Edit, Lookup};
use crate::formats::{self, ImportOptions, parse_delimiter, parse_encoding};
use crate::table::{Import, Pool};

impl Session {
    /// `edit` as it is or, if it is a `LOOKUP` as it was typed, with what it takes from its file.
    pub(super) fn with_its_file(&mut self, edit: Edit) -> Result<Edit> {
        let Some(lookup) = edit
            .as_operation::<Lookup>()
            .filter(|it| it.taken().is_none())
        else {
            return Ok(edit);
        };
        let path = &lookup.path;
        let options = ImportOptions {
            sheet: lookup.sheet.clone(),
            encoding: lookup.encoding.as_deref().map(parse_encoding).transpose()?,
            delimiter: lookup
                .delimiter
                .as_deref()
                .map(parse_delimiter)
                .transpose()?,
        };
        let read = formats::import(path, &options, &self.progress)?;
        let file = Import::new(read.source, read.sheet, &Pool::default());
        let file = file.map_err(|error| Error::from(error).at(path))?;
        let edit = lookup.reading(&file.table, self.history.table()?)?;

        self.imported.extend(fs::canonicalize(path));
        let warnings = read.warnings.into_iter();
        self.warnings
            .extend(warnings.map(|warning| format!("{path}: {warning}")));
        Ok(edit)
    }
}
