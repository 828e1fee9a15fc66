//! The other sheets of the file that was imported: `sheets`, and `import` with no path.

use super::{Answer, Done, Session};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::formats::{self, ImportOptions, SheetSurvey, TableFile};
use crate::table::Source;

pub(crate) struct SheetList {
    pub(crate) surveys: Vec<SheetSurvey>,
    /// If the table came from this file, the index of its sheet.
    pub(crate) imported: Option<usize>,
}

impl Session {
    pub(super) fn sheets(&mut self, path: Option<String>) -> Result<Answer> {
        let (path, source) = match path {
            Some(path) => {
                let source = self.source()?.filter(|source| source.path == path);
                (path, source)
            }
            None => {
                let source = self.own_file("list its sheets")?;
                (source.path.clone(), Some(source))
            }
        };
        let options = source.as_ref().map(|source| source.options.clone());
        let options = options.unwrap_or_default();
        let mut file = TableFile::open(&path, &options, &self.progress)?;
        let own_sheet = source.as_ref().and_then(|source| {
            let wanted = source.options.sheet.as_ref().or(source.sheet.as_ref())?;
            file.find_sheet(wanted).ok()
        });
        Ok(Answer::Sheets(SheetList {
            surveys: file.survey()?,
            imported: own_sheet,
        }))
    }

    /// Reads the same file as before, and in the same way as far as `given` does not say otherwise.
    pub(super) fn import_own_file(&mut self, given: ImportOptions, now: Time) -> Result<Done> {
        let source = self.own_file("read it again")?;
        let options = ImportOptions {
            sheet: given.sheet.or(source.options.sheet),
            encoding: given.encoding.or(source.options.encoding),
            delimiter: given.delimiter.or(source.options.delimiter),
            accepts: given.accepts,
        };
        let mut imported = formats::import(&source.path, &options, &self.progress)?;
        if imported.source.checksum != source.checksum {
            let warning = format!("{} has changed since it was last imported", source.path);
            imported.warnings.push(warning);
        }
        self.take_import(imported, now)
    }

    /// The file that the table came from or, after an `undo` of that, the last that was imported.
    pub(crate) fn source(&mut self) -> Result<Option<Source>> {
        let own = self.history.table()?.source().cloned();
        Ok(own.or_else(|| self.history.sources().last().cloned()))
    }

    /// As [`Session::source`], but it must be a file that can be opened again, in order to `purpose`.
    fn own_file(&mut self, purpose: &str) -> Result<Source> {
        let cause = match self.source()? {
            Some(source) if source.path != "-" => return Ok(source),
            Some(_) => format!("the table came from standard input, so cellog cannot {purpose}"),
            None => "this session has not imported a file".into(),
        };
        Err(Error::new(cause).with_hint("give the file's path after the command"))
    }
}
