//! Where the stack goes. Nothing of it is seen until all of it has been written.
//!
//! Delimited text, Parquet and databases take it layer by layer, so it needs no memory and may have
//! any number of rows. The other formats need the whole table.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use super::stack::{Layer, add_header};
use crate::base::atomic::Draft;
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::formats::{Concealment, Export, ExportOptions, Spool, temporary_file};
use crate::render::Medium;
use crate::runner::{self, Console, RunStop};
use crate::session::check_output;
use crate::table::{
    Cell, EditError, ImportDraft, Meter, Pool, Rect, Sheet, Size, Source, Span, StyleId, Table,
};

pub(super) struct StackOutput {
    writer: StackWriter,
    target: OutputTarget,
    rows: Rows,
    /// The header so far.
    names: Vec<String>,
    /// Of the rows that are held. A column is hidden if any input hid it.
    concealment: Concealment,
}

#[derive(Clone)]
pub(super) struct StackWriter {
    pub(super) path: String,
    pub(super) options: ExportOptions,
    pub(super) progress: Progress,
}

enum OutputTarget {
    File(Draft),
    /// What is for standard output waits in a temporary file.
    Console(File),
}

/// Where the rows are until the last input is done.
enum Rows {
    /// In the target, under the header.
    Written,
    /// In a temporary file, since the header may still grow, or the types of the columns change.
    Spooled(Spool),
    /// In memory, with the number of the last one.
    Held(Box<Sheet>, u32),
}

impl StackOutput {
    /// It refuses now whatever it can, before any input is read. `like` is the file that the session
    /// of `--like` imported.
    pub(super) fn open(
        writer: StackWriter,
        like: Option<&Source>,
        header_may_grow: bool,
    ) -> Result<StackOutput> {
        let export = writer.export(Table::default())?;
        let rows = match export.delimiter() {
            _ if export.needs_all_records() => Rows::Spooled(Spool::new()?),
            Some(_) if header_may_grow => Rows::Spooled(Spool::new()?),
            Some(_) => Rows::Written,
            None => Rows::Held(Box::default(), 1),
        };
        let target = if writer.path == "-" {
            OutputTarget::Console(temporary_file()?)
        } else {
            check_output(&export, like)?;
            let file = export.path();
            OutputTarget::File(Draft::new(file).map_err(|error| Error::io("write", file, &error))?)
        };
        Ok(StackOutput {
            writer,
            target,
            rows,
            names: Vec::new(),
            concealment: Concealment::default(),
        })
    }

    /// `input` is the name of what the layer came from. Returns the warnings.
    pub(super) fn add(&mut self, layer: Layer, input: &str) -> Result<Vec<String>> {
        let Layer {
            mut sheet,
            size,
            names,
            concealment,
            ..
        } = layer;
        let is_first = std::mem::replace(&mut self.names, names).is_empty();
        match &mut self.rows {
            Rows::Written => {
                if is_first {
                    add_header(&mut sheet, &self.names)?;
                }
                self.writer
                    .part(sheet, size, is_first)?
                    .write_to(self.target.file())
            }
            Rows::Spooled(spool) => {
                self.writer.part(sheet, size, false)?.add_to(spool, input)?;
                Ok(Vec::new())
            }
            Rows::Held(whole, last_row) => {
                let shift = *last_row - 1;
                *last_row = shift + size.rows;
                check_fits(Size {
                    rows: *last_row,
                    ..size
                })?;
                append(whole, &sheet, shift)?;
                let body = Span::new(2, size.rows);
                self.concealment.add(&concealment, body, shift, Some);
                Ok(Vec::new())
            }
        }
    }

    pub(super) fn finish(
        mut self,
        console: &mut dyn Console,
        medium: Medium,
        progress: &Progress,
    ) -> Result<(), RunStop> {
        self.writer.progress = progress.clone();
        let failed = |error| Error::io("write", Path::new(&self.writer.path), &error);
        let mut warn = |warnings: Vec<String>| warnings.iter().for_each(|it| console.warn("", it));
        match self.rows {
            Rows::Written => {}
            Rows::Held(mut whole, rows) => {
                add_header(&mut whole, &self.names)?;
                let cols = self.names.len() as u32;
                let mut export = self.writer.part(*whole, Size { rows, cols }, true)?;
                export.conceal(self.concealment);
                warn(export.write_to(self.target.file())?);
            }
            Rows::Spooled(spool) => {
                let export = self.writer.export(Table::default())?;
                let export = export.of_spool(spool, self.names);
                if export.changes_file() {
                    // The draft has only shown that the folder can be written to.
                    drop(self.target);
                    warn(export.write_file()?.warnings);
                    return Ok(());
                }
                warn(export.write_to(self.target.file())?);
            }
        }
        progress.check()?;
        match self.target {
            OutputTarget::File(draft) => Ok(draft.replace().map_err(failed)?),
            OutputTarget::Console(mut file) => {
                runner::print_file(console, medium, progress, |out| {
                    file.rewind()?;
                    io::copy(&mut file, out)
                })
            }
        }
    }
}

impl OutputTarget {
    fn file(&mut self) -> &mut File {
        match self {
            OutputTarget::File(draft) => draft.file(),
            OutputTarget::Console(file) => file,
        }
    }
}

impl StackWriter {
    pub(super) fn export(&self, table: Table) -> Result<Export> {
        Export::new(table, &self.path, &self.options, &self.progress)
    }

    fn part(&self, sheet: Sheet, size: Size, with_header: bool) -> Result<Export> {
        let draft = ImportDraft::of(&sheet, &Pool::default(), &mut Meter::new(&self.progress))?;
        let export = self.export(draft.into_table(sheet))?;
        Ok(export.into_part(size, with_header))
    }
}

fn check_fits(size: Size) -> Result<()> {
    let hint = "write csv, tsv, parquet or sqlite, which have no such limit";
    if size.rows > Size::MAX.rows {
        let limit = thousands(Size::MAX.rows.into());
        let cause = format!("with it the table passes the limit of {limit} rows");
        return Err(Error::new(cause).with_hint(hint));
    }
    EditError::check_cells(size.rect().map_or(0, Rect::area))
        .map_err(|error| Error::new(error).with_hint(hint))
}

/// Adds `part` to `whole`, `shift` rows further down.
fn append(whole: &mut Sheet, part: &Sheet, shift: u32) -> Result<()> {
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
    for cell in &part.cells {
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
