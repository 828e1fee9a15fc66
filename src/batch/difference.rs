//! `cellog diff`: reading two files side by side, and writing their changes as a table.

use std::fs;
use std::path::Path;

use super::clean::{Said, Treatment};
use super::output::{StackOutput, StackWriter};
use super::stack::Layer;
use crate::base::doubt::Doubt;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::text::cut;
use crate::base::threads::side_by_side;
use crate::comparing::{FileChanges, FileSide};
use crate::formats::{ExportOptions, Imported, TableFile};
use crate::runner::{Console, RunStop};
use crate::session::Like;
use crate::table::{Cell, EditError, Import, Pool, Sheet, Size, Style, Table};
use crate::values::MAX_VALUE;

const HEADER: [&str; 8] = [
    "sheet", "change", "old row", "new row", "label", "column", "old", "new",
];
/// So many changes are written at a time.
const LAYER: usize = 100_000;

/// Two files or sessions to compare.
pub(crate) struct Versions<'a> {
    /// The old one, and the new.
    pub(crate) paths: [&'a str; 2],
    /// It has the options of the import, and `--like`. It has no scripts.
    pub(crate) cleaner: &'a Treatment,
}

impl Versions<'_> {
    pub(crate) fn compare(
        &self,
        keys: &[String],
        console: &mut dyn Console,
    ) -> Result<FileChanges> {
        let read = |path| {
            let mut said = Vec::new();
            (self.sides(path, &mut said), said)
        };
        let [old, new] = self.paths;
        if old == "-" && new == "-" {
            return Err(Error::new(
                "standard input can be only one of the two files",
            ));
        }
        let (old, new) = side_by_side(|| read(old), || read(new)).map_err(Error::new)?;
        for (path, said) in self.paths.into_iter().zip([&old.1, &new.1]) {
            for said in said {
                if let Said::Warning(_, warning) = said {
                    console.warn(&format!("{path}: "), warning);
                }
            }
        }
        FileChanges::between(old.0?, new.0?, keys, &self.cleaner.progress)
    }

    /// Every sheet of a file, unless one is named or the file is to be cleaned.
    fn sides(&self, path: &str, said: &mut Vec<Said>) -> Result<Vec<FileSide>> {
        let (cleaner, progress) = (self.cleaner, &self.cleaner.progress);
        // git gives this in place of a file that is new or gone.
        if is_nothing(path) {
            return Ok(vec![FileSide::taking(
                Table::default(),
                String::new(),
                progress,
            )?]);
        }
        if cleaner.directory.is_session(path) {
            let table = cleaner.session_table(path, said)?;
            return Ok(vec![FileSide::taking(table, String::new(), progress)?]);
        }
        if cleaner.like.is_some() {
            let table = cleaner.table(path, said).map_err(|error| error.at(path))?;
            let name = table.source().and_then(|source| source.sheet.clone());
            return Ok(vec![FileSide::taking(
                table,
                name.unwrap_or_default(),
                progress,
            )?]);
        }
        let file = TableFile::open(path, &cleaner.options, progress);
        let mut file = file.map_err(|error| error.if_missing(Path::new(path)))?;
        let tabs = file.sheets().to_vec();
        let indexes = match &cleaner.options.sheet {
            _ if tabs.is_empty() => vec![0],
            Some(wanted) => vec![file.find_sheet(wanted).map_err(|error| error.at(path))?],
            None => Vec::from_iter((0..tabs.len()).filter(|&index| tabs[index].has_cells)),
        };
        let mut sides = Vec::new();
        for index in indexes {
            let table = match file.read_at(index)? {
                Some(imported) => self
                    .table_of(imported, said)
                    .map_err(|error| error.at(path))?,
                None => Table::default(),
            };
            let name = tabs.get(index).map(|tab| tab.name.clone());
            sides.push(FileSide::taking(table, name.unwrap_or_default(), progress)?);
        }
        Ok(sides)
    }

    /// The warnings of an import are about cleaning, and are left out. Its doubts stand.
    fn table_of(&self, imported: Imported, said: &mut Vec<Said>) -> Result<Table> {
        for warning in Doubt::settle(&imported.doubts, self.cleaner.accepts)? {
            said.warn("", &warning);
        }
        Ok(Import::new(imported.source, imported.sheet, &Pool::default())?.table)
    }

    /// Refuses now whatever it can, before either file is read.
    pub(crate) fn open_output(&self, path: &str, options: ExportOptions) -> Result<ChangeFile> {
        let is_output =
            |input: &&str| path != "-" && files::are_same(Path::new(input), Path::new(path));
        if self.paths.iter().any(is_output) {
            let error = Error::new(format!("{path} is one of the two files that are compared"));
            return Err(error
                .with_kind(ErrorKind::WouldOverwrite)
                .with_hint("write the changes under another name"));
        }
        let writer = StackWriter {
            path: path.into(),
            options,
            progress: self.cleaner.progress.clone(),
        };
        let like = self.cleaner.like.as_ref().map(Like::source);
        Ok(ChangeFile(StackOutput::open(writer, like, false)?))
    }
}

fn is_nothing(path: &str) -> bool {
    matches!(path, "/dev/null" | "nul")
        || fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == 0)
}

/// Where `-o` puts the changes.
pub(crate) struct ChangeFile(StackOutput);

impl ChangeFile {
    pub(crate) fn write(
        mut self,
        changes: &FileChanges,
        cleaner: &Treatment,
        console: &mut dyn Console,
    ) -> Result<(), RunStop> {
        let progress = &cleaner.progress;
        let sheets = changes.sheets.iter();
        let mut all = sheets
            .flat_map(|sheet| sheet.each().map(|change| (&sheet.name, change)))
            .peekable();
        let mut warnings = Vec::new();
        loop {
            let (mut sheet, mut last) = (Sheet::default(), 1);
            let [as_text, as_typed] =
                [Style::Text, Style::Untyped].map(|it| sheet.styles.intern(&it));
            for (row, (name, change)) in (2..).zip(all.by_ref().take(LAYER)) {
                let [old_row, new_row] = [change.old_row, change.new_row]
                    .map(|it| it.map(|row| row.to_string()).unwrap_or_default());
                let cells = [
                    (&**name, as_text),
                    (change.kind.name(), as_text),
                    (&old_row, as_typed),
                    (&new_row, as_typed),
                ];
                let texts = [
                    (&*change.label, as_text),
                    (&change.column, as_text),
                    (&change.old, as_typed),
                    (&change.new, as_typed),
                ];
                for (col, (text, style)) in (1..).zip(cells.into_iter().chain(texts)) {
                    // A label is made of several values, and may be too long for one.
                    let text = if EditError::check_length(text).is_err() {
                        cut(text, MAX_VALUE)
                    } else {
                        text.into()
                    };
                    if let Some(text) = sheet.texts.intern(&text).map_err(Error::from)? {
                        sheet
                            .push_known(Cell { row, col }, text, style)
                            .map_err(Error::from)?;
                    }
                }
                last = row;
            }
            progress.check().map_err(Error::from)?;
            let size = Size {
                rows: last,
                cols: HEADER.len() as u32,
            };
            warnings.extend(self.0.add(
                Layer::plain(sheet, size, HEADER.map(String::from).into()),
                "",
            )?);
            if all.peek().is_none() {
                break;
            }
        }
        warnings.dedup();
        warnings
            .iter()
            .for_each(|warning| console.warn("", warning));
        self.0.finish(console, cleaner.medium, progress)
    }
}
