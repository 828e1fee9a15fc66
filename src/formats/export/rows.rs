//! The used area row by row, as every writer takes it.

use std::io;

use super::cover::{Cover, Place};
use super::{Export, Merged};
use crate::table::{Cell, Shape, Span, StyleId, Texts, Value};

/// About how many cells are read from the table at a time.
const BLOCK: u32 = 1 << 13;

/// A cell, with the value of its group if it has one.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry<'a> {
    pub(super) text: &'a str,
    pub(super) value: Value,
    pub(super) style: StyleId,
}

impl Export {
    /// Visits the first `rows` rows. It reports progress, and fails once the user interrupts.
    pub(super) fn visit_rows(
        &self,
        rows: u32,
        mut visit: impl FnMut(u32, &mut [Entry]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (texts, cols) = (self.table.pool().texts(), self.used.cols.max(1));
        let (height, mut block) = (BLOCK.div_ceil(cols), Vec::new());
        for first in (1..=rows).step_by(height as usize) {
            let span = Span::between(first, rows.min(first + height - 1));
            self.read_block(span, &texts, &mut block);
            for (row, entries) in span.iter().zip(block.chunks_mut(cols as usize)) {
                self.progress.report(row.into(), rows.into())?;
                visit(row, entries)?;
            }
        }
        Ok(())
    }

    /// For a format with no merges: under `--merged blank`, only a group's first member has its value.
    pub(super) fn visit_plain_rows(
        &self,
        mut visit: impl FnMut(u32, &[Entry]) -> io::Result<()>,
    ) -> io::Result<()> {
        let is_blanking = self.options.merged == Some(Merged::Blank);
        let mut cover = is_blanking.then(|| Cover::new(&self.merges(), self.used));
        self.visit_rows(self.used.rows, |row, entries| {
            if let Some(cover) = &mut cover {
                for (col, entry) in (1..).zip(entries.iter_mut()) {
                    match cover.place_of(Cell { row, col }) {
                        Place::Alone | Place::Corner { is_first: true, .. } => {}
                        Place::Corner { .. } | Place::Covered => *entry = Entry::default(),
                    }
                }
            }
            visit(row, entries)
        })
    }

    pub(super) fn merges(&self) -> Vec<Shape> {
        let used = self.used.rect();
        used.map(|rect| self.table.merges(&rect.into()))
            .unwrap_or_default()
    }

    fn read_block<'a>(&self, rows: Span, texts: &'a Texts, block: &mut Vec<Entry<'a>>) {
        block.clear();
        for row in rows.iter() {
            for col in 1..=self.used.cols {
                let styled = self.table.styled(Cell { row, col });
                block.push(styled.map_or_else(Entry::default, |(text, style)| Entry {
                    text: texts.get(text),
                    value: Some(text),
                    style,
                }));
            }
        }
    }
}
