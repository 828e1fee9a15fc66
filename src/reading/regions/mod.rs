//! Cutting a sheet into regions that each hold one table, with its title and its notes.
//!
//! Tables side by side are parted by a rule, in `beside`. Tables one above another are parted by
//! the roles of their rows. Each part may then be cut again the other way.

mod beside;

use super::reader::Reader;
use super::rows::{self, Frame, Holding};
use super::sheet::Sheet;
use crate::base::error::Result;
use crate::table::{Dimension, Rect, Span};

/// How often a region is cut again.
const MOST_DEPTH: usize = 6;

pub(super) fn frames(sheet: &Sheet, reader: &Reader) -> Result<Vec<Frame>> {
    if reader.corrections.only_header.is_some() {
        return rows::frames(sheet, Holding::OneTable, reader);
    }
    let (mut frames, mut rest) = (Vec::new(), vec![sheet.clone()]);
    for &area in &reader.corrections.tables {
        frames.extend(rows::frames(
            &sheet.inside(area),
            Holding::BareTable,
            reader,
        )?);
        rest = rest.iter().flat_map(|part| around(part, area)).collect();
    }
    let mut others = Vec::new();
    for part in &rest {
        cut(part, 0, reader, &mut others)?;
    }
    // What is left beside a table may be no more than a title or a few stray cells.
    let count = others.len();
    others.retain(|frame| (count == 1 && frames.is_empty()) || is_a_table(frame));
    frames.extend(others);
    if frames.len() < count.min(2) && reader.corrections.tables.is_empty() {
        return rows::frames(sheet, Holding::OneTable, reader);
    }
    Ok(frames)
}

fn is_a_table(frame: &Frame) -> bool {
    let records = frame.sheet.within(frame.rows).filter(|row| row.width() > 1);
    records.take(2).count() == 2
}

fn cut(region: &Sheet, depth: usize, reader: &Reader, frames: &mut Vec<Frame>) -> Result<()> {
    let starts = if depth < MOST_DEPTH {
        beside::starts(region)
    } else {
        Vec::new()
    };
    if starts.is_empty() {
        let found = rows::frames(region, Holding::AnyTables, reader)?;
        let is_alone = found.len() == 1;
        for frame in found {
            match is_alone || depth >= MOST_DEPTH || beside::starts(&frame.sheet).is_empty() {
                true => frames.push(frame),
                false => cut(&frame.sheet, depth + 1, reader, frames)?,
            }
        }
        return Ok(());
    }
    let mut first = region.left();
    for next in starts.into_iter().chain([region.right() + 1]) {
        let cols = Span::between(first, next - 1);
        cut(
            &region.part(Dimension::Col, cols),
            depth + 1,
            reader,
            frames,
        )?;
        first = next;
    }
    Ok(())
}

/// What is left of `region` without `hole`: above it, below it, and on either side.
fn around(region: &Sheet, hole: Rect) -> Vec<Sheet> {
    let Some((all, hole)) = region
        .rect()
        .and_then(|all| Some((all, all.overlap(hole)?)))
    else {
        return vec![region.clone()];
    };
    let bands = all
        .rows
        .without(&[hole.rows])
        .into_iter()
        .map(|rows| Rect { rows, ..all });
    let sides = all
        .cols
        .without(&[hole.cols])
        .into_iter()
        .map(|cols| Rect { cols, ..hole });
    bands.chain(sides).map(|area| region.inside(area)).collect()
}
