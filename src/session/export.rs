//! The `export` command, and the files that it does not replace unasked.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrase::{count, listed};
use crate::base::text::brief;
use crate::formats::{Export, ExportOptions, ImportOptions, TableFile};
use crate::store;

/// A message names no more sheets than this.
const MOST_NAMED: usize = 12;

impl Session {
    pub(super) fn export(
        &mut self,
        path: String,
        options: &ExportOptions,
        detail: Detail,
    ) -> Result<Outcome> {
        let table = self.history.table()?.clone();
        let export = Export::new(table, &path, options, &self.progress)?;
        self.warn_of_waiting();
        if path == "-" {
            let write = move |out: &mut dyn Write| export.write_to(out);
            return Ok(Answer::Stream(Box::new(write)).into());
        }
        let file = Path::new(&path);
        store::check_replaceable(file, options.force)?;
        let is_imported = self.has_imported(file);
        let losses = is_imported.then(|| self.losses(&path)).flatten();
        if !options.force && (is_imported || store::is_session(file)) {
            let cause = match losses {
                Some(losses) => format!(
                    "{path} is a file that this session imported, and replacing it would lose {losses}"
                ),
                None if is_imported => format!(
                    "{path} is a file that this session imported, and an export keeps only values and merges"
                ),
                None => format!("{path} is a session"),
            };
            let error = Error::new(cause).with_kind(ErrorKind::WouldOverwrite);
            return Err(error.with_hint("export under another name, or add --force to replace it"));
        }
        let written = export.write_file();
        self.warnings
            .extend(written.map_err(|error| error.if_missing(file))?);
        self.warnings
            .extend(losses.map(|losses| format!("{path} was replaced, and has lost {losses}")));
        let used = export.used();
        Ok(detail.done(Done::Exported { path, used }))
    }

    /// The sheets and formulas of the workbook at `path` that an export over it would not have.
    fn losses(&mut self, path: &str) -> Option<String> {
        // Reading a long text file again would take time, and it has neither.
        let file = TableFile::open(path, &ImportOptions::default(), &self.progress);
        let mut file = file.ok().filter(|file| !file.sheets().is_empty())?;
        let surveys = file.survey().ok()?;
        let own_sheet = self.source().ok()?.and_then(|source| source.sheet);

        let mut losses = Vec::new();
        let others = surveys.iter().map(|sheet| &sheet.tab.name);
        let others = others.filter(|&name| surveys.len() > 1 && Some(name) != own_sheet.as_ref());
        let names: Vec<String> = others.map(|name| brief(name)).collect();
        match &names[..] {
            [] => {}
            [name] => losses.push(format!("the sheet {name}")),
            _ => losses.push(format!("the sheets {}", listed(&names, MOST_NAMED))),
        }
        let (mut formulas, mut first) = (0, None);
        for sheet in &surveys {
            if let Ok(contents) = &sheet.contents {
                formulas += contents.formulas;
                first = first.or(contents.first_formula.zip(Some(&sheet.tab.name)));
            }
        }
        if let Some((cell, sheet)) = first {
            let which = if formulas > 1 { "the first is " } else { "" };
            let (formulas, sheet) = (count(formulas, "formula"), brief(sheet));
            losses.push(format!("{formulas} ({which}in {cell} of {sheet})"));
        }
        (!losses.is_empty()).then(|| losses.join(", and "))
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
