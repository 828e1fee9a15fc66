//! Cutting a sheet into regions that each hold one table, with its title and its notes.
//!
//! Tables side by side are parted in `beside`, and tables one above another by the roles of their
//! rows. Each part may then be cut again the other way.

mod beside;

use super::Reader;
use super::draft::BlockDraft;
use super::rows::{self, Holding};
use super::sheet::SheetRows;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::table::{Dimension, Rect, Span, column_letters};

/// How often a region is cut again.
const MOST_CUTS: usize = 6;

pub(super) fn drafts<'a>(sheet: &SheetRows, reader: &'a Reader) -> Result<Vec<BlockDraft<'a>>> {
    if reader.corrections.only_header.is_some() {
        return rows::drafts(sheet, Holding::OneTable, reader);
    }
    let (mut drafts, mut rest) = (Vec::new(), vec![sheet.area]);
    let told = reader.corrections.tables.iter();
    for area in told.filter_map(|area| area.overlap(sheet.area)) {
        drafts.extend(rows::drafts(
            &sheet.inside(area),
            Holding::BareTable,
            reader,
        )?);
        rest = rest.iter().flat_map(|&part| around(part, area)).collect();
    }
    let mut others = Vec::new();
    for part in rest {
        cut(&sheet.inside(part), 0, reader, &mut others)?;
    }
    // What is left beside a table may be no more than a title or a few stray cells.
    let count = others.len();
    others.retain(|draft| (count == 1 && drafts.is_empty()) || is_a_table(draft));
    drafts.extend(others);
    if drafts.len() < count.min(2) && reader.corrections.tables.is_empty() {
        return rows::drafts(sheet, Holding::OneTable, reader);
    }
    Ok(drafts)
}

fn is_a_table(draft: &BlockDraft) -> bool {
    let rows = draft.sheet.within(draft.block.area.rows);
    rows.filter(|row| row.width() > 1).nth(1).is_some()
}

fn cut<'a>(
    region: &SheetRows,
    cuts: usize,
    reader: &'a Reader,
    all: &mut Vec<BlockDraft<'a>>,
) -> Result<()> {
    let (parts, near) = beside::parts(region, reader);
    for cols in parts {
        let part = region.part(Dimension::Col, cols);
        let drafts = rows::drafts(&part, Holding::AnyTables, reader)?;
        let may_go_on = drafts.len() > 1 && cuts < MOST_CUTS;
        for mut draft in drafts {
            if may_go_on && beside::parts(&draft.sheet, reader).0.len() > 1 {
                cut(&draft.sheet, cuts + 1, reader, all)?;
                continue;
            }
            if let Some(&col) = near.iter().find(|&&col| cols.contains(col)) {
                draft.block.doubts.push(doubt(draft.block.area, col));
            }
            all.push(draft);
        }
    }
    Ok(())
}

fn doubt(whole: Rect, col: u32) -> Doubt {
    let cause = format!("another table may start in column {}", column_letters(col));
    let left = whole.with(Dimension::Col, Span::between(whole.cols.first, col - 1));
    let remedy = format!("type `ROLE {whole} table` or `ROLE {left} table` first");
    Doubt::new(DoubtKind::SeveralTables, cause, remedy).guessing("it is read as one table")
}

/// What is left of `all` without `hole`: above it, below it, and on either side.
fn around(all: Rect, hole: Rect) -> Vec<Rect> {
    let Some(hole) = all.overlap(hole) else {
        return vec![all];
    };
    let bands = all.rows.without(&[hole.rows]).into_iter();
    let sides = all.cols.without(&[hole.cols]).into_iter();
    let bands = bands.map(|rows| Rect { rows, ..all });
    bands
        .chain(sides.map(|cols| Rect { cols, ..hole }))
        .collect()
}
