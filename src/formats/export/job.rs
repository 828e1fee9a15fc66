//! What a writer works from: the used area row by row, its groups, and the options.

use std::io;

use super::concealment::Concealment;
use super::cover::Cover;
use super::options::{ExportOptions, Merged};
use super::relay::Blocks;
use crate::base::progress::Progress;
use crate::table::{Cell, Content, Shape, Size, Span, Style, StyleId, Texts, Value};

/// About how many cells are read from the table at a time, and how many such blocks ahead.
const BLOCK: u32 = 1 << 13;
const BLOCKS_AHEAD: usize = 3;
/// Reading a column has a cost of its own, so a block of a wide table still has several rows.
const FEWEST_ROWS: u32 = 8;

pub(super) struct ExportJob<'a> {
    pub(super) used: Size,
    /// Whether [`ExportJob::visit_plain_rows`] visits row 1.
    pub(super) with_header: bool,
    /// Only if the format or the options have a use for them.
    pub(super) groups: &'a [Shape],
    pub(super) concealment: &'a Concealment,
    pub(super) texts: &'a Texts,
    pub(super) styles: &'a [Style],
    pub(super) options: &'a ExportOptions,
    pub(super) progress: &'a Progress,
    pub(super) blocks: Blocks,
}

/// A cell, with the value of its group if it has one.
#[derive(Clone, Copy, Default)]
pub(super) struct ExportCell<'a> {
    pub(super) text: &'a str,
    pub(super) value: Value,
    pub(super) style: StyleId,
}

impl AsRef<str> for ExportCell<'_> {
    #[inline]
    fn as_ref(&self) -> &str {
        self.text
    }
}

impl ExportJob<'_> {
    /// Visits the first `rows` rows. It reports progress, and fails once the user interrupts.
    pub(super) fn visit_rows(
        &self,
        rows: u32,
        mut visit: impl FnMut(u32, &mut [ExportCell]) -> io::Result<()>,
    ) -> io::Result<()> {
        let cols = self.used.cols.max(1) as usize;
        let height = (BLOCK / cols as u32).max(FEWEST_ROWS);
        let firsts = (1..=rows).step_by(height as usize);
        let spans = firsts.map(|first| Span::between(first, rows.min(first + height - 1)));
        let (mut ahead, mut entries) = (spans.clone(), Vec::new());
        for span in ahead.by_ref().take(BLOCKS_AHEAD) {
            self.blocks.ask_for(span)?;
        }
        for span in spans {
            let block = self.blocks.next()?;
            if let Some(later) = ahead.next() {
                self.blocks.ask_for(later)?;
            }
            entries.resize(span.len() as usize * cols, ExportCell::default());
            for (col, contents) in block.iter().enumerate() {
                let texts = self
                    .texts
                    .of_all(contents.iter().map(|content| content.value));
                for (row, (text, &Content { value, style })) in texts.zip(contents).enumerate() {
                    entries[row * cols + col] = ExportCell { text, value, style };
                }
            }
            for (row, entries) in span.iter().zip(entries.chunks_mut(cols)) {
                self.progress.report(row.into(), rows.into())?;
                visit(row, entries)?;
            }
        }
        Ok(())
    }

    /// For a format with no merges: under `--merged blank`, only a group's first member has its value.
    pub(super) fn visit_plain_rows(
        &self,
        mut visit: impl FnMut(u32, &[ExportCell]) -> io::Result<()>,
    ) -> io::Result<()> {
        let is_blanking = self.options.merged == Some(Merged::Blank);
        let mut cover = is_blanking.then(|| Cover::new(self.groups, self.used));
        self.visit_rows(self.used.rows, |row, entries| {
            if let Some(cover) = &mut cover {
                for (col, entry) in (1..).zip(entries.iter_mut()) {
                    if cover.is_later_member(Cell { row, col }) {
                        *entry = ExportCell::default();
                    }
                }
            }
            if row == 1 && !self.with_header {
                return Ok(());
            }
            visit(row, entries)
        })
    }
}
