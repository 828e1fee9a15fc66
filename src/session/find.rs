//! `find`: the cells whose values have a text, in reading order, one at a time.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use memchr::memmem::Finder;

use crate::progress::Progress;
use crate::table::{Cell, Dimension, Rect, Shape, Span, Table, TextId};

/// A search of one table. It holds no results, so their number costs no memory.
pub(crate) struct Search {
    table: Table,
    /// `None` if no cell is to be searched.
    pub(crate) within: Option<Rect>,
    /// The cells to search, which may be only a part of `within`.
    area: Option<Shape>,
    wanted: Finder<'static>,
    /// By text id, for the texts that have been tried: one long text may fill a million cells.
    verdicts: RefCell<Vec<Option<bool>>>,
    progress: Progress,
}

impl Search {
    pub(crate) fn new(
        table: Table,
        area: Option<Shape>,
        wanted: &str,
        progress: Progress,
    ) -> Search {
        Search {
            within: area
                .as_ref()
                .and_then(|area| area.hull().overlap(table.used().rect()?)),
            area,
            table,
            wanted: Finder::new(wanted).into_owned(),
            verdicts: RefCell::default(),
            progress,
        }
    }

    /// It ends early if the user interrupts.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, TextId)> {
        let columns = self.within.into_iter().flat_map(|rect| {
            let column = move |col| rect.with(Dimension::Col, Span::one(col));
            rect.cols.iter().map(column)
        });
        let mut columns: Vec<_> = columns
            .map(|column| {
                self.runs(column)
                    .flat_map(|(run, text)| run.cells().map(move |cell| (cell, text)))
            })
            .collect();
        // Each column waits with its next cell, which gives reading order.
        let mut waiting = BinaryHeap::new();
        for (index, column) in columns.iter_mut().enumerate() {
            waiting.extend(column.next().map(|hit| Reverse((hit, index))));
        }
        std::iter::from_fn(move || {
            let Reverse((hit, index)) = waiting.pop()?;
            waiting.extend(columns[index].next().map(|hit| Reverse((hit, index))));
            Some(hit)
        })
    }

    pub(crate) fn count(&self) -> u64 {
        let runs = self.within.into_iter().flat_map(|rect| self.runs(rect));
        runs.map(|(run, _)| run.area()).sum()
    }

    /// The matches within `rect`, as pieces of columns.
    fn runs(&self, rect: Rect) -> impl Iterator<Item = (Rect, TextId)> {
        let parts = self
            .area
            .iter()
            .flat_map(Shape::rects)
            .filter_map(move |part| part.overlap(rect));
        parts
            .flat_map(|part| self.table.values(part))
            .take_while(|_| self.progress.check().is_ok())
            .filter(|&(_, text)| self.matches(text))
    }

    fn matches(&self, text: TextId) -> bool {
        let (mut verdicts, index) = (self.verdicts.borrow_mut(), text.index() as usize);
        if verdicts.len() <= index {
            verdicts.resize(index + 1, None);
        }
        *verdicts[index].get_or_insert_with(|| {
            let texts = self.table.pool().texts();
            self.wanted.find(texts.get(text).as_bytes()).is_some()
        })
    }
}
