//! `tidy --table N`: the steps that delete the other tables of a sheet, by what they hold.

use super::frame::{delete_by, deletion};
use super::landmarks;
use super::trial::Trial;
use crate::anatomy::{Anatomy, Block, Row, Sheet};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::table::{Dimension, Rect, Span};

/// Leaves the table with this number, from 1, with the notes below it at most.
pub(super) fn table(trial: &mut Trial, anatomy: &Anatomy, number: u32) -> Result<()> {
    let tables = anatomy.tables();
    let chosen = (number as usize)
        .checked_sub(1)
        .and_then(|it| tables.get(it));
    let Some((block, area)) = chosen.and_then(|block| Some((block, block.area()?))) else {
        let found = count(tables.len(), "table");
        let error = Error::new(format!("there is no table {number}: the sheet has {found}"));
        return Err(error.with_hint("`tables` lists them"));
    };
    keep_only(trial, anatomy.sheet(), block, area)
}

pub(super) fn keep_only(trial: &mut Trial, sheet: &Sheet, block: &Block, area: Rect) -> Result<()> {
    if block.is_whole_sheet() && area.cols.last == sheet.right() {
        return Ok(());
    }
    delete_above(trial, sheet, block)?;
    delete_below(trial, sheet, block)?;
    delete_beside(trial, block, area)
}

/// A header that an earlier table has too cannot be found from the top. Then the rows go in
/// several steps: first those before a line that only this table has, such as its title.
fn delete_above(trial: &mut Trial, sheet: &Sheet, block: &Block) -> Result<()> {
    /// How many rows above the header are tried as such a line.
    const MOST_TRIED: usize = 40;
    const MOST_HOPS: usize = 4;
    let (region, top, mut gone) = (block.sheet(), block.top(), 0);
    for _ in 0..MOST_HOPS {
        let is_lasting = |row: &Row| !row.has_figures();
        let own = region
            .between(gone + 2, top)
            .rev()
            .filter(|row| row.number == top || is_lasting(row));
        let others = sheet
            .between(gone + 2, region.top() - 1)
            .rev()
            .filter(is_lasting);
        let mut reached = None;
        for row in own.chain(others).take(MOST_TRIED) {
            let place = if row.number == top {
                "above the header"
            } else {
                "above the table"
            };
            let summary = deletion(sheet, Span::between(gone + 1, row.number - 1), place);
            let lines = landmarks::of_row(sheet, row).into_iter();
            let lines = lines.map(|condition| format!("DELETE ROWS BEFORE {condition}"));
            let rows = Span::between(1, row.number - 1 - gone);
            if trial.delete(Dimension::Row, &[rows], lines, &summary)? {
                reached = Some(row.number);
                break;
            }
        }
        match reached {
            Some(row) if row == top => return Ok(()),
            Some(row) => gone = row - 1,
            None => break,
        }
    }
    let Some(rows) = Span::new(gone + 1, top - 1) else {
        return Ok(());
    };
    let summary = deletion(sheet, rows, "above the header");
    let conditions = landmarks::of_repeat(sheet, gone + 1, region.row(top));
    // Those conditions leave row 1 alone, since it is the header that they know.
    if let Some(between) = Span::new(2, rows.len()) {
        let lines = conditions
            .iter()
            .map(|it| format!("DELETE ROWS BEFORE {it}"));
        if trial.delete(Dimension::Row, &[between], lines, &summary)? {
            return trial.make(
                "DELETE ROW 1",
                "deleted the header of the table above".into(),
            );
        }
    }
    delete_by(
        trial,
        Dimension::Row,
        rows.moved_to(1),
        "BEFORE",
        &[],
        summary,
    )
}

/// The trial's table starts at the block's header.
fn delete_below(trial: &mut Trial, sheet: &Sheet, block: &Block) -> Result<()> {
    /// How many of the rows that open the next table are tried as its landmark.
    const MOST_TRIED: usize = 6;
    let (top, after) = (block.top(), block.sheet().bottom());
    let openers = sheet.below(after).take(MOST_TRIED);
    let from = |row: Row| {
        let rows = Span::between(row.number, sheet.bottom());
        let summary = deletion(sheet, rows, "below the table");
        (rows.moved_to(row.number + 1 - top), summary)
    };
    for row in openers.clone().take_while(|row| !row.has_figures()) {
        let mut conditions = landmarks::of_row(sheet, row);
        conditions.extend(landmarks::of_repeat(sheet, top, row));
        let lines = conditions.iter().map(|it| format!("DELETE ROWS FROM {it}"));
        let (rows, summary) = from(row);
        if trial.delete(Dimension::Row, &[rows], lines, &summary)? {
            return Ok(());
        }
        // What stays above a later landmark must be able to go as notes.
        if row.width() > 1 {
            break;
        }
    }
    match openers.map(from).next() {
        Some((rows, summary)) => delete_by(trial, Dimension::Row, rows, "FROM", &[], summary),
        None => Ok(()),
    }
}

/// The columns at the right go first, so that those at the left keep their letters.
fn delete_beside(trial: &mut Trial, block: &Block, area: Rect) -> Result<()> {
    let anatomy = trial.anatomy()?;
    let sheet = anatomy.sheet();
    let summary = |cols: Span, side: &str| {
        format!(
            "deleted {} {side} of the table",
            count(cols.len(), "column")
        )
    };
    let is_right = |col: &u32| *col > area.cols.last;
    let starts = sheet
        .rows()
        .filter_map(|row| row.own().map(|it| it.col()).find(is_right));
    if let Some(next) = starts.min() {
        // By the next table's name if it has one, so that a new column of this table is kept.
        let cols = Span::between(next, sheet.right());
        let conditions = landmarks::of_column(sheet, next).into_iter();
        let lines = conditions.map(|condition| format!("DELETE COLS FROM {condition}"));
        if !trial.delete(Dimension::Col, &[cols], lines, &summary(cols, "right"))? {
            let cols = Span::between(area.cols.last + 1, sheet.right());
            let conditions = landmarks::of_column(sheet, area.cols.last);
            let summary = summary(cols, "right");
            delete_by(trial, Dimension::Col, cols, "AFTER", &conditions, summary)?;
        }
    }
    match Span::new(1, area.cols.first - 1).filter(|_| block.sheet().left() > 1) {
        Some(cols) => {
            let conditions = landmarks::of_column(sheet, area.cols.first);
            let summary = summary(cols, "left");
            delete_by(trial, Dimension::Col, cols, "BEFORE", &conditions, summary)
        }
        None => Ok(()),
    }
}
