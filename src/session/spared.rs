//! The files that an export replaces only with `--force`, because somebody would miss them.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::storage::FileStamp;
use super::{Detail, Session};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::phrase::{count, listed};
use crate::base::text::brief;
use crate::command::{self, Command, Query, Request};
use crate::formats::{Export, ExportOptions, ImportOptions, TableFile};
use crate::history::Event;
use crate::store;
use crate::table::{Pool, Source};

/// A message names no more sheets than this.
const MOST_NAMED: usize = 12;
/// A file counts as written by a logged export if it is dated from 2 seconds before that command to 60
/// seconds after it. It may seem earlier because some file systems round times down.
const WRITTEN_WITHIN: (i64, i64) = (2_000, 60_000);

/// Refuses what no export may replace, whichever session it is of. `like` is the file that the
/// session of `--like` imported.
pub(crate) fn check_output(export: &Export, like: Option<&Source>) -> Result<()> {
    let (path, force) = (export.path(), export.options().force);
    // A run that changes a part of its file waits for any other, and refuses a file of another kind.
    let changes_file = export.changes_file();
    match changes_file {
        true => store::check_writable(path, force)?,
        false => store::check_replaceable(path, force)?,
    }
    let why = if force {
        return Ok(());
    } else if like.is_some_and(|source| is_file_of(source, path)) {
        "is the file that the session of --like imported"
    } else if changes_file {
        return Ok(());
    } else if store::is_session(path) {
        "is a session"
    } else if export.would_replace_a_database() {
        "is a database, and this format would replace all its tables"
    } else if export.would_replace_a_workbook() {
        "is a workbook that another program has saved, and an export would replace all its sheets"
    } else {
        return Ok(());
    };
    Err(in_the_way(path, why))
}

fn in_the_way(path: &Path, why: &str) -> Error {
    Error::new(format!("{} {why}", path.display()))
        .with_kind(ErrorKind::WouldOverwrite)
        .with_hint("export under another name, or add --force to replace it")
}

/// The options of a logged export that wrote the file at `path`, and did not just add to it.
fn export_to(path: &Path, event: Option<&Event>, pool: &Pool) -> Option<ExportOptions> {
    if let Some(Event::Query(line)) = event
        && let Ok(Some(Command::Other(request))) = command::parse(line, pool)
        && let Request::Query(Query::Export(typed, options)) = *request
    {
        return (!options.appends() && files::are_same(Path::new(&typed), path)).then_some(options);
    }
    None
}

/// An earlier run may have had another current folder, so a file is also known by its name and checksum.
fn is_file_of(source: &Source, path: &Path) -> bool {
    let typed = Path::new(&source.path);
    let has_checksum = |bytes: Vec<u8>| crc32fast::hash(&bytes) == source.checksum;
    files::are_same(typed, path)
        || (typed.file_name() == path.file_name() && fs::read(path).is_ok_and(has_checksum))
}

impl Session {
    /// Makes all the checks of this file. It gives the warning of [`Session::check_not_imported`].
    pub(super) fn check_export_spares(
        &mut self,
        export: &mut Export,
        detail: Detail,
    ) -> Result<Option<String>> {
        let (path, force) = (export.path(), export.options().force);
        let appends = export.options().appends();
        if appends && !force && self.has_imported(path) {
            let cause = format!(
                "{} is a file that this session has read, so its own rows may be added to it",
                path.display()
            );
            let error = Error::new(cause).with_kind(ErrorKind::WouldOverwrite);
            return Err(
                error.with_hint("start from the new file alone, or add --force if that is meant")
            );
        }
        let loss = self.check_not_imported(path, force)?;
        check_output(export, self.like_source.as_ref())?;
        if !detail.acknowledge || force || appends {
            return Ok(loss);
        }
        match export.table_name() {
            None => self.check_is_own_export(path)?,
            Some(name)
                if self.has_logged_table(path, name) && self.check_is_own_export(path).is_ok() => {}
            Some(_) => export.spare_own_table(),
        }
        Ok(loss)
    }

    /// Refuses if the file at `path` gave this session cells. With `force` it does not refuse, and
    /// returns the warning to give after the export, if the file then loses sheets or formulas.
    pub(crate) fn check_not_imported(
        &mut self,
        path: &Path,
        force: bool,
    ) -> Result<Option<String>> {
        if !self.has_imported(path) {
            return Ok(None);
        }
        let loss = match (force, self.losses(path)) {
            (true, losses) => {
                let path = path.display();
                return Ok(losses.map(|lost| format!("{path} was replaced, and has lost {lost}")));
            }
            (false, Some(losses)) => format!("replacing it would lose {losses}"),
            (false, None) => "an export keeps only values and merges".into(),
        };
        let why = format!("is a file that this session imported, and {loss}");
        Err(in_the_way(path, &why))
    }

    /// At the prompt a name is typed from memory, or by Tab. So an export there replaces only a
    /// file that is still as this session wrote it.
    pub(super) fn check_is_own_export(&mut self, path: &Path) -> Result<()> {
        let Some(stamp) = FileStamp::of(path).filter(|stamp| stamp.length > 0) else {
            return Ok(());
        };
        let mut written = self.exported.iter().rev();
        let own = written.find(|own| files::are_same(&own.path, path));
        let why = match own.map(FileStamp::is_current) {
            Some(true) => return Ok(()),
            Some(false) => "has changed since this session wrote it",
            None if self.has_logged_export_of(&stamp) => return Ok(()),
            None => "exists, and is not as this session has written it",
        };
        Err(in_the_way(path, why))
    }

    /// Whether an earlier run of this session wrote the file: the log has an export to it, and the
    /// file is dated between that command and the next.
    fn has_logged_export_of(&mut self, file: &FileStamp) -> bool {
        let since_1970 = file.modified.duration_since(UNIX_EPOCH).unwrap_or_default();
        let modified = since_1970.as_millis() as i64;
        let (early, late) = WRITTEN_WITHIN;
        let (log, pool) = (self.journal.seal(), self.history.pool());
        let mut is_found = false;
        // The log has been read once already, when it was opened.
        let _ = store::visit_events(log, 1..=u64::MAX, pool, |logged| {
            let age = modified - logged.time.0;
            if is_found && age <= 0 {
                return ControlFlow::Break(());
            }
            is_found = (-early..=late).contains(&age)
                && export_to(&file.path, logged.event.as_ref(), pool).is_some();
            ControlFlow::Continue(())
        });
        is_found
    }

    /// Whether the log has an export that made the table `name` of the database at `path`.
    fn has_logged_table(&mut self, path: &Path, name: &str) -> bool {
        let (log, pool) = (self.journal.seal(), self.history.pool());
        let mut is_found = false;
        let _ = store::visit_events(log, 1..=u64::MAX, pool, |logged| {
            let options = export_to(path, logged.event.as_ref(), pool);
            is_found |= options.is_some_and(|it| it.table_in(path).eq_ignore_ascii_case(name));
            ControlFlow::Continue(())
        });
        is_found
    }

    fn has_imported(&self, path: &Path) -> bool {
        let mut read_here = self.imported.iter();
        let mut looked_up = self.history.lookup_files();
        read_here.any(|read| files::are_same(read, path))
            || looked_up.any(|read| files::are_same(Path::new(read), path))
            || self.history.sources().any(|it| is_file_of(it, path))
    }

    /// The sheets and formulas of the workbook at `path` that an export over it would not have.
    fn losses(&mut self, path: &Path) -> Option<String> {
        // Reading a long text file again would take time, and it has neither.
        let file = TableFile::open(path.to_str()?, &ImportOptions::default(), &self.progress);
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
}
