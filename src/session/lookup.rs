//! Completing an edit as it was typed: reading the file of a `LOOKUP`, which the edit cannot do
//! itself, and taking the best guess for --accept.

use std::fs;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::Session;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::edits::{Edit, Lookup, LookupFile};
use crate::formats::{self, ImportOptions, Imported, parse_delimiter, parse_encoding};
use crate::table::{ImportDraft, Meter, Pool, Sheet, Table};

/// The files that `LOOKUP` has read. The inputs of a stack share them, so that each is read once.
#[derive(Clone, Default)]
pub(crate) struct LookupFiles(Arc<Mutex<LookupCache>>);

#[derive(Default)]
struct LookupCache {
    /// Each with its path and the options that it was read with.
    sheets: Vec<(String, ImportOptions, Result<Imported>)>,
    /// By [`Lookup::request`].
    keyed: HashMap<String, Result<Arc<LookupFile>>>,
}

impl LookupFiles {
    /// The file of `lookup` by its keys, and the warnings and doubts of reading it.
    fn get(
        &self,
        lookup: &Lookup,
        table: &Table,
        progress: &Progress,
    ) -> Result<(Arc<LookupFile>, Vec<String>, Vec<Doubt>)> {
        let (path, options) = (&lookup.path, options_of(lookup)?);
        let request = lookup.request(table)?;
        // The other inputs wait meanwhile, since they need the same file.
        let mut read = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let LookupCache { sheets, keyed } = &mut *read;
        let known = sheets
            .iter()
            .position(|it| it.0 == *path && it.1 == options);
        let index = known.unwrap_or_else(|| {
            let imported = formats::import(path, &options, progress);
            sheets.push((path.clone(), options, imported));
            sheets.len() - 1
        });
        let imported = sheets[index].2.as_ref().map_err(Error::clone)?;
        let file = keyed.entry(request).or_insert_with(|| {
            let file =
                table_of(&imported.sheet, progress).and_then(|file| lookup.key_file(file, table));
            file.map(Arc::new).map_err(|error| error.at(path))
        });
        let mut doubts = imported.doubts.clone();
        doubts.extend(imported.sheet.formulas.missing.cells().next().map(|cell| {
            let cause =
                format!("the result in {cell} is missing, and cellog cannot work its formula out");
            Doubt::new(
                DoubtKind::UnknownResult,
                cause,
                "open the workbook in a spreadsheet program, and save it",
            )
            .guessing("it counts as empty")
        }));
        Ok((file.clone()?, imported.warnings.clone(), doubts))
    }
}

fn options_of(lookup: &Lookup) -> Result<ImportOptions> {
    Ok(ImportOptions {
        sheet: lookup.sheet.clone(),
        encoding: lookup.encoding.as_deref().map(parse_encoding).transpose()?,
        delimiter: lookup
            .delimiter
            .as_deref()
            .map(parse_delimiter)
            .transpose()?,
        accepts: false,
    })
}

fn table_of(sheet: &Sheet, progress: &Progress) -> Result<Table> {
    let draft = ImportDraft::of(sheet, &Pool::default(), &mut Meter::new(progress))?;
    Ok(draft.into_table(Sheet {
        texts: sheet.texts.clone(),
        ..Sheet::default()
    }))
}

impl Session {
    /// `edit` as it is to be made on the current table.
    pub(super) fn with_its_file(&mut self, edit: Edit) -> Result<Edit> {
        let is_unread = edit
            .as_operation::<Lookup>()
            .is_some_and(|it| it.taken().is_none());
        if !is_unread && !self.accepts {
            return Ok(edit);
        }
        let table = self.history.table()?.clone();
        self.completed_for(edit, &table)
    }

    /// `edit` as it is to be made on `table`. A `LOOKUP` then has what it takes from its file, and
    /// under --accept an edit has the options that settle its doubts.
    pub(super) fn completed_for(&mut self, edit: Edit, table: &Table) -> Result<Edit> {
        if self.accepts
            && let Some((doubts, better)) = edit.best_guess(table)
        {
            self.settle(&doubts, true)?;
            return Ok(better);
        }
        let Some(lookup) = edit
            .as_operation::<Lookup>()
            .filter(|it| it.taken().is_none())
        else {
            return Ok(edit);
        };
        // At the prompt, the file may have changed since it was last read.
        let files = self.lookup_files.clone().unwrap_or_default();
        let (file, warnings, doubts) = files.get(lookup, table, &self.progress)?;
        let path = &lookup.path;
        let accepted = Doubt::settle(&doubts, self.accepts).map_err(|error| {
            // `LOOKUP` has no such option of its own.
            let hint = error
                .hint()
                .unwrap_or_default()
                .replace("--accept", "`cellog --accept`");
            error.with_hint(hint).at(path)
        })?;
        let edit = lookup.reading(&file, table, &self.progress)?;

        self.imported.extend(fs::canonicalize(path));
        let warnings = accepted
            .iter()
            .chain(&warnings)
            .map(|warning| format!("{path}: {warning}"));
        self.warnings.extend(warnings);
        Ok(edit)
    }
}
