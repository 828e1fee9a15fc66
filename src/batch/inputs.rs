//! The inputs in order: each file, or with `--sheets` each chosen sheet of each file.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;

use super::sheets::SheetChoice;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::formats::{ImportOptions, Imported, TableFile};

/// A file's share of the progress bar, which its sheets divide.
const SHARE: u64 = 1000;

/// Where an input is from.
pub(super) struct InputLabel {
    /// As it was given.
    pub(super) path: String,
    /// If it was chosen by `--sheets`.
    pub(super) sheet: Option<String>,
    /// How far the run has come once this input is done, and out of how much.
    pub(super) progress: (u64, u64),
}

impl InputLabel {
    pub(super) fn file(&self) -> &str {
        if self.path == "-" {
            "standard input"
        } else {
            &self.path
        }
    }

    pub(super) fn name(&self) -> String {
        match &self.sheet {
            Some(sheet) => format!("{}, sheet \"{sheet}\"", self.file()),
            None => self.file().into(),
        }
    }
}

pub(super) enum InputSource {
    File,
    Sheet(Arc<SharedBook>, usize),
    /// It is not read, because it is what this says.
    LeftOut(&'static str),
    Unreadable(Error),
}

pub(super) struct BatchInput {
    pub(super) label: InputLabel,
    pub(super) origin: InputSource,
}

/// A workbook is opened only when its turn comes.
pub(super) fn list<'a>(
    paths: &'a [&str],
    sheets: Option<&'a SheetChoice>,
    options: ImportOptions,
    progress: &'a Progress,
) -> impl Iterator<Item = BatchInput> + Send + 'a {
    (0..).zip(paths).flat_map(move |(index, &path)| {
        let origins = match sheets {
            _ if paths.len() > 1 && is_owner_file(path) => {
                let what = "the file in which Excel notes who has a workbook open";
                vec![(None, InputSource::LeftOut(what))]
            }
            Some(sheets) => SharedBook::list(path, sheets, &options, progress)
                .unwrap_or_else(|error| vec![(None, InputSource::Unreadable(error))]),
            None => vec![(None, InputSource::File)],
        };
        let (parts, total) = (origins.len() as u64, paths.len() as u64 * SHARE);
        (1..).zip(origins).map(move |(part, (sheet, origin))| {
            let label = InputLabel {
                path: path.into(),
                sheet,
                progress: (index * SHARE + part * SHARE / parts, total),
            };
            BatchInput { label, origin }
        })
    })
}

/// Excel keeps `~$report.xlsx` beside an open `report.xlsx`, and `*.xlsx` matches both.
pub(super) fn is_owner_file(path: &str) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default();
    name.to_string_lossy().starts_with("~$")
}

/// A file whose sheets several threads read.
pub(super) struct SharedBook {
    path: String,
    options: ImportOptions,
    progress: Progress,
    /// Opening it reads what all its sheets share, so that is done at most once for each thread.
    idle: Mutex<Vec<TableFile>>,
}

impl SharedBook {
    fn list(
        path: &str,
        sheets: &SheetChoice,
        options: &ImportOptions,
        progress: &Progress,
    ) -> Result<Vec<(Option<String>, InputSource)>> {
        let file = TableFile::open(path, options, progress)?;
        let tabs = file.sheets().to_vec();
        let indices = sheets.in_file(&file)?;
        let book = Arc::new(SharedBook {
            path: path.into(),
            options: options.clone(),
            progress: progress.clone(),
            idle: Mutex::new(vec![file]),
        });
        let mut origins = Vec::new();
        let mut seen = HashSet::default();
        for index in indices {
            let tab = tabs.get(index);
            if !seen.insert(index) {
                let cause = format!(
                    "--sheets has sheet {} twice, so its rows would be stacked twice",
                    index + 1
                );
                return Err(Error::new(cause).with_hint("give it only once"));
            }
            let origin = match sheets {
                SheetChoice::All if tab.is_some_and(|tab| !tab.visible) => {
                    InputSource::LeftOut("hidden")
                }
                _ => InputSource::Sheet(Arc::clone(&book), index),
            };
            origins.push((tab.map(|tab| tab.name.clone()), origin));
        }
        Ok(origins)
    }

    /// `None` if the sheet has no value.
    pub(super) fn read(&self, index: usize) -> Result<Option<Imported>> {
        let lock = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut idle = lock();
        // A pipe cannot be opened again, so its sheets are read in turn.
        if let Some(file) = idle
            .last_mut()
            .filter(|_| self.path == "-" || !Path::new(&self.path).is_file())
        {
            return file.read_at(index);
        }
        let taken = idle.pop();
        drop(idle);
        let open = || TableFile::open(&self.path, &self.options, &self.progress);
        let mut file = taken.map_or_else(open, Ok)?;
        let imported = file.read_at(index);
        lock().push(file);
        imported
    }
}
