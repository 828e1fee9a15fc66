//! Searching a table for a text: all the cells in reading order for `find`, or the next for `view`.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use memchr::memmem::Finder;
use regex::Regex;

use super::Session;
use crate::error::Result;
use crate::phrase::count;
use crate::progress::Progress;
use crate::syntax::{Letters, Range, compile};
use crate::table::{Cell, Dimension, Pool, Rect, Shape, Span, Table, TextId};

/// What is sought in the texts of one pool.
pub(crate) struct Needle {
    wanted: Wanted,
    pool: Pool,
    /// By text id, for the texts that have been tried: one long text may fill a million cells.
    verdicts: RefCell<Vec<Option<bool>>>,
}

enum Wanted {
    Exact(Box<Finder<'static>>),
    Pattern(Regex),
}

impl Needle {
    pub(crate) fn text(text: &str, ignore_case: bool, pool: &Pool) -> Result<Needle> {
        if ignore_case && !text.is_empty() {
            return Needle::pattern(&regex::escape(text), true, pool);
        }
        let finder = Box::new(Finder::new(text).into_owned());
        Ok(Needle::new(Wanted::Exact(finder), pool))
    }

    fn pattern(pattern: &str, ignore_case: bool, pool: &Pool) -> Result<Needle> {
        // An error should show the pattern as it was typed.
        let mut regex = compile(pattern)?;
        if ignore_case {
            regex = compile(&format!("(?i){pattern}"))?;
        }
        Ok(Needle::new(Wanted::Pattern(regex), pool))
    }

    fn new(wanted: Wanted, pool: &Pool) -> Needle {
        Needle {
            wanted,
            pool: pool.clone(),
            verdicts: RefCell::default(),
        }
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        match &self.wanted {
            Wanted::Exact(finder) => finder.find(text.as_bytes()).is_some(),
            Wanted::Pattern(regex) => regex.is_match(text),
        }
    }

    pub(crate) fn matches(&self, text: TextId) -> bool {
        let (mut verdicts, index) = (self.verdicts.borrow_mut(), text.index() as usize);
        if verdicts.len() <= index {
            verdicts.resize(index + 1, None);
        }
        *verdicts[index].get_or_insert_with(|| self.is_in(self.pool.texts().get(text)))
    }

    /// The matches within `rect`, as pieces of columns. They end early if the user interrupts.
    pub(crate) fn runs(
        &self,
        table: &Table,
        rect: Rect,
        progress: &Progress,
    ) -> impl Iterator<Item = (Rect, TextId)> {
        table
            .values(rect)
            .take_while(|_| progress.check().is_ok())
            .filter(|&(_, text)| self.matches(text))
    }
}

/// A search of one table. It holds no results, so their number costs no memory.
pub(crate) struct Search {
    table: Table,
    area: Vec<Rect>,
    needle: Needle,
    progress: Progress,
}

impl Session {
    pub(super) fn find(
        &mut self,
        text: &str,
        range: &Range,
        ignore_case: bool,
        is_pattern: bool,
    ) -> Result<Search> {
        let table = self.history.table()?;
        let (area, used) = (range.resolve(table, Letters::AsTyped)?, table.used().rect());
        let in_use = area
            .iter()
            .flat_map(Shape::rects)
            .filter_map(|rect| rect.overlap(used?));
        let area: Vec<Rect> = in_use.collect();
        let search = |ignore_case| -> Result<Search> {
            let needle = if is_pattern {
                Needle::pattern
            } else {
                Needle::text
            };
            Ok(Search {
                table: table.clone(),
                area: area.clone(),
                needle: needle(text, ignore_case, table.pool())?,
                progress: self.progress.clone(),
            })
        };
        let mut asked = search(ignore_case)?;
        if asked.runs().next().is_none() {
            asked.area.clear();
            let otherwise = (!ignore_case).then(|| search(true).ok()).flatten();
            if let Some(cells @ 1..) = otherwise.map(|search| search.count()) {
                let cells = count(cells, "cell");
                self.warnings.push(format!(
                    "nothing matches in that letter case; --ignore-case finds {cells}"
                ));
            }
        }
        self.progress.check()?;
        Ok(asked)
    }
}

impl Search {
    /// How long an address can be.
    pub(crate) fn widest_address(&self) -> usize {
        let widths = self
            .area
            .iter()
            .map(|rect| rect.bottom_right().to_string().len());
        widths.max().unwrap_or(0)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, TextId)> {
        let mut columns = Vec::new();
        for rect in &self.area {
            for col in rect.cols.iter() {
                let column = rect.with(Dimension::Col, Span::one(col));
                let runs = self.needle.runs(&self.table, column, &self.progress);
                columns
                    .push(runs.flat_map(|(run, text)| run.cells().map(move |cell| (cell, text))));
            }
        }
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
        self.runs().map(|(run, _)| run.area()).sum()
    }

    fn runs(&self) -> impl Iterator<Item = (Rect, TextId)> {
        let runs = |&rect| self.needle.runs(&self.table, rect, &self.progress);
        self.area.iter().flat_map(runs)
    }
}
