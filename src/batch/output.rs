//! Where the stack goes. Nothing of it is seen until all of it has been written.
//!
//! Delimited text is written part by part, so it takes no memory and may have any number of rows.
//! The other formats need the whole table.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use crate::base::atomic::Draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::formats::{Export, ExportOptions};
use crate::render::Medium;
use crate::runner::{self, Console, Stop};
use crate::store;
use crate::table::{Cell, EditError, ImportDraft, Meter, Pool, Rect, Sheet, Size, StyleId, Table};

pub(super) struct Output {
    path: String,
    options: ExportOptions,
    progress: Progress,
    target: Target,
    /// The table so far, for a format that needs all of it.
    whole: Option<Sheet>,
    /// With the header. Its rows are counted only for `whole`.
    size: Size,
}

enum Target {
    File(Draft),
    /// What is for standard output waits here.
    Spool(File),
}

impl Output {
    /// It refuses now whatever it can, before any input is read.
    pub(super) fn open(
        path: &str,
        options: ExportOptions,
        inputs: &[&str],
        progress: &Progress,
    ) -> Result<Output> {
        let is_delimited = Export::new(Table::default(), path, &options, progress)?.is_delimited();
        let file = Path::new(path);
        let target = if path == "-" {
            let spool = tempfile::tempfile();
            Target::Spool(
                spool.map_err(|error| Error::io("write in", &std::env::temp_dir(), &error))?,
            )
        } else {
            check_replaceable(file, options.force, inputs)?;
            Target::File(Draft::new(file).map_err(|error| Error::io("write", file, &error))?)
        };
        Ok(Output {
            path: path.into(),
            options,
            progress: progress.clone(),
            target,
            whole: (!is_delimited).then(Sheet::default),
            size: Size::default(),
        })
    }

    /// Each part has the header as its row 1. Returns the warnings.
    pub(super) fn add(&mut self, part: Sheet, size: Size) -> Result<Vec<String>> {
        let is_first = self.size.rows == 0;
        let Some(whole) = &mut self.whole else {
            self.size = size;
            let progress = self.progress.clone();
            return self.write(part, is_first, &progress);
        };
        let shift = self.size.rows.saturating_sub(1);
        self.size = Size {
            rows: shift + size.rows,
            ..size
        };
        let hint = "write csv or tsv, which have no such limit";
        if self.size.rows > Size::MAX.rows {
            let limit = thousands(Size::MAX.rows.into());
            return Err(Error::new(format!(
                "with it the table passes the limit of {limit} rows"
            ))
            .with_hint(hint));
        }
        EditError::check_cells(self.size.rect().map_or(0, Rect::area))
            .map_err(|error| Error::new(error).with_hint(hint))?;
        append(whole, &part, is_first, shift)?;
        Ok(Vec::new())
    }

    pub(super) fn finish(
        mut self,
        console: &mut dyn Console,
        medium: Medium,
        progress: &Progress,
    ) -> Result<(), Stop> {
        if let Some(whole) = self.whole.take() {
            for warning in self.write(whole, true, progress)? {
                console.warn("", &warning);
            }
        }
        progress.check()?;
        match self.target {
            Target::File(draft) => {
                let failed = |error| Error::io("write", Path::new(&self.path), &error);
                Ok(draft.replace().map_err(failed)?)
            }
            Target::Spool(mut spool) => runner::print_file(console, medium, progress, |out| {
                spool.rewind()?;
                io::copy(&mut spool, out)
            }),
        }
    }

    fn write(
        &mut self,
        sheet: Sheet,
        with_header: bool,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let draft = ImportDraft::of(&sheet, &Pool::default(), &mut Meter::new(progress))?;
        let export = Export::new(draft.into_table(sheet), &self.path, &self.options, progress)?;
        let file = match &mut self.target {
            Target::File(draft) => draft.file(),
            Target::Spool(file) => file,
        };
        export.into_part(self.size, with_header).write_to(file)
    }
}

fn check_replaceable(path: &Path, force: bool, inputs: &[&str]) -> Result<()> {
    store::check_replaceable(path, force)?;
    let what = match force {
        false
            if inputs
                .iter()
                .any(|input| files::are_same(Path::new(input), path)) =>
        {
            "one of the inputs"
        }
        false if store::is_session(path) => "a session",
        _ => return Ok(()),
    };
    Err(Error::new(format!("{} is {what}", path.display()))
        .with_kind(ErrorKind::WouldOverwrite)
        .with_hint("write under another name or in another folder, or add --force to replace it"))
}

/// Adds `part` to `whole`, `shift` rows further down.
fn append(whole: &mut Sheet, part: &Sheet, with_header: bool, shift: u32) -> Result<()> {
    let styles: Vec<StyleId> = part
        .styles
        .list()
        .iter()
        .map(|style| whole.styles.intern(style))
        .collect();
    let mut texts = vec![None; part.texts.len()];
    let moved = |cell: Cell| Cell {
        row: cell.row + shift,
        ..cell
    };
    for cell in part.cells.iter().filter(|cell| with_header || cell.row > 1) {
        let known = &mut texts[cell.text.index() as usize];
        if known.is_none() {
            *known = whole.texts.intern(part.texts.get(cell.text))?;
        }
        if let Some(text) = *known {
            whole.push_known(moved(cell.cell()), text, styles[usize::from(cell.style.0)])?;
        }
    }
    for rect in &part.merges {
        let rows = rect.rows.moved_to(rect.rows.first + shift);
        whole.merges.push(Rect { rows, ..*rect });
    }
    whole
        .links
        .extend(part.links.iter().map(|link| link.map(moved)));
    Ok(())
}
