//! Searching a table for a text: all the cells in reading order for `find`, or the next for `view`.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use memchr::memmem::Finder;
use regex::Regex;

use super::Session;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::syntax::{Letters, Range, compile, pattern_doubt};
use crate::table::{Cell, Pool, Rect, Shape, Table, TextId};
use crate::values::{compose, is_decomposed};

/// What is sought in the texts of one pool.
pub(crate) struct Needle {
    wanted: Matcher,
    pool: Pool,
    /// By text id, for the texts that have been tried: one long text may fill a million cells.
    verdicts: RefCell<Vec<Option<bool>>>,
}

enum Matcher {
    Exact(Box<Finder<'static>>),
    Pattern(Regex),
}

impl Needle {
    pub(crate) fn text(text: &str, ignore_case: bool, pool: &Pool) -> Result<Needle> {
        if ignore_case && !text.is_empty() {
            return Needle::pattern(&regex::escape(text), true, pool);
        }
        let finder = Box::new(Finder::new(text).into_owned());
        Ok(Needle::new(Matcher::Exact(finder), pool))
    }

    fn pattern(pattern: &str, ignore_case: bool, pool: &Pool) -> Result<Needle> {
        // An error should show the pattern as it was typed.
        let mut regex = compile(pattern)?;
        if ignore_case {
            regex = compile(&format!("(?i){pattern}"))?;
        }
        Ok(Needle::new(Matcher::Pattern(regex), pool))
    }

    fn new(wanted: Matcher, pool: &Pool) -> Needle {
        Needle {
            wanted,
            pool: pool.clone(),
            verdicts: RefCell::default(),
        }
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        let is_in = |text: &str| match &self.wanted {
            Matcher::Exact(finder) => finder.find(text.as_bytes()).is_some(),
            Matcher::Pattern(regex) => regex.is_match(text),
        };
        is_in(text) || (is_decomposed(text) && is_in(&compose(text.into())))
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
pub(crate) struct TableSearch {
    table: Table,
    /// Pieces of columns, each from a first match to a last.
    columns: Vec<Rect>,
    /// How many cells match.
    pub(crate) count: u64,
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
    ) -> Result<TableSearch> {
        if is_pattern {
            let doubt = pattern_doubt(&compile(text)?, self.history.table()?);
            self.settle(doubt.as_slice(), false)?;
        }
        let table = self.history.table()?;
        let area = range.resolve(table, Letters::AsTyped)?;
        let search = |ignore_case| -> Result<TableSearch> {
            let needle = if is_pattern {
                Needle::pattern
            } else {
                Needle::text
            };
            let needle = needle(text, ignore_case, table.pool())?;
            Ok(TableSearch::new(
                table,
                area.as_ref(),
                needle,
                &self.progress,
            ))
        };
        let asked = search(ignore_case)?;
        if asked.count == 0
            && !ignore_case
            && let Ok(TableSearch {
                count: cells @ 1.., ..
            }) = search(true)
        {
            let cells = count(cells, "cell");
            self.warnings.push(format!(
                "nothing matches in that letter case; --ignore-case finds {cells}"
            ));
        }
        self.progress.check()?;
        Ok(asked)
    }
}

impl TableSearch {
    /// It reads the whole area once, so that listing the cells reads only where they are.
    fn new(
        table: &Table,
        area: Option<&Shape>,
        needle: Needle,
        progress: &Progress,
    ) -> TableSearch {
        let (mut columns, mut count) = (Vec::<Rect>::new(), 0);
        for &rect in area.into_iter().flat_map(Shape::rects) {
            let earlier = columns.len();
            for (run, _) in needle.runs(table, rect, progress) {
                count += run.area();
                match columns[earlier..].last_mut() {
                    Some(column) if column.cols == run.cols => column.rows.last = run.rows.last,
                    _ => columns.push(run),
                }
            }
        }
        TableSearch {
            table: table.clone(),
            columns,
            count,
            needle,
            progress: progress.clone(),
        }
    }

    /// How long an address can be.
    pub(crate) fn widest_address(&self) -> usize {
        let lasts = self.columns.iter().map(|column| column.bottom_right());
        lasts.map(|cell| cell.to_string().len()).max().unwrap_or(0)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, TextId)> {
        let mut columns = Vec::new();
        for &column in &self.columns {
            let runs = self.needle.runs(&self.table, column, &self.progress);
            columns.push(runs.flat_map(|(run, text)| run.cells().map(move |cell| (cell, text))));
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
}
