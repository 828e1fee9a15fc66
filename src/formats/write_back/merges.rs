//! The merges that a session has made and undone, and writing them into their sheet.

use super::part::{StartTag, XmlPart, damaged};
use crate::base::error::{Error, Result};
use crate::base::phrase::listed;
use crate::base::progress::Progress;
use crate::formats::formulas::FormulaBook;
use crate::formats::range_of;
use crate::table::{CellSet, Diff, Rect, Shape, Table};

/// A refusal names no more ranges than this.
const MOST_NAMED: usize = 8;
/// The elements of a sheet that come before `<mergeCells>`, from `<sheetData>` on.
const BEFORE_MERGES: [&str; 9] = [
    "sheetData",
    "sheetCalcPr",
    "sheetProtection",
    "protectedRanges",
    "scenarios",
    "autoFilter",
    "sortState",
    "dataConsolidate",
    "customSheetViews",
];

pub(super) struct MergeChanges {
    pub(super) gone: Vec<Shape>,
    pub(super) new: Vec<Rect>,
    /// The cells of the merges that are gone or new.
    pub(super) cells: CellSet,
}

impl MergeChanges {
    /// Fails if a new merge is one that a workbook cannot hold.
    pub(super) fn between(
        old: &Table,
        new: &Table,
        book: &FormulaBook,
        sheet: usize,
        progress: &Progress,
    ) -> Result<MergeChanges> {
        let diff = Diff::new(old, new, 0, progress)?;
        let mut merges = MergeChanges {
            gone: diff.unmerged,
            new: Vec::new(),
            cells: CellSet::default(),
        };
        for shape in &diff.merged {
            let &[rect] = shape.rects() else {
                let ranges = Vec::from_iter(shape.rects().iter().map(Rect::to_string));
                let cause = format!(
                    "the merge of {} is no rectangle",
                    listed(&ranges, MOST_NAMED)
                );
                return Err(cannot_hold(cause, shape.hull()).with_hint(format!(
                    "`UNMERGE {}` undoes it, and `MERGE {}` makes it one",
                    shape.first_cell(),
                    shape.hull()
                )));
            };
            let mut tables = book.tables.iter().filter(|table| table.sheet == sheet);
            if let Some(table) = tables.find(|table| table.cells.overlap(rect).is_some()) {
                return Err(cannot_hold(
                    format!("the merge of {rect} is in Excel's table {}", table.name),
                    rect,
                ));
            }
            merges.new.push(rect);
        }
        for &rect in merges.gone.iter().flat_map(Shape::rects).chain(&merges.new) {
            merges.cells.add_rect(rect);
        }
        Ok(merges)
    }

    /// The file's own ranges stay as they are, unless they touch a merge that has changed.
    pub(super) fn write(&self, part: &mut XmlPart) -> Result<()> {
        if self.cells.is_empty() {
            return Ok(());
        }
        let children = part.children(&part.root()?)?;
        let before = children
            .iter()
            .rfind(|child| BEFORE_MERGES.contains(&part.name(child)));
        let before = before.ok_or_else(|| damaged("its sheet has no cells"))?;
        let (prefix, mut ranges) = (part.prefix(before), Vec::new());
        let old = children
            .iter()
            .find(|child| part.name(child) == "mergeCells");
        for range in old
            .map(|old| part.all(old, "mergeCell"))
            .transpose()?
            .unwrap_or_default()
        {
            let rect = part.tag(&range).get("ref").and_then(range_of);
            if rect.is_none_or(|rect| self.cells.cells_in(rect).next().is_none()) {
                ranges.push(part.xml[range.whole].to_owned());
            }
        }
        ranges.extend(self.new.iter().map(|rect| {
            StartTag::new(prefix, "mergeCell")
                .with("ref", rect)
                .around("")
        }));
        let list = match ranges.len() {
            0 => String::new(),
            count => StartTag::new(prefix, "mergeCells")
                .with("count", count)
                .around(&ranges.concat()),
        };
        part.replace(
            old.map_or(before.whole.end..before.whole.end, |old| old.whole.clone()),
            list,
        );
        Ok(())
    }
}

fn cannot_hold(cause: String, cells: Rect) -> Error {
    Error::new(format!("{cause}, and a workbook cannot hold that"))
        .with_hint(format!("`UNMERGE {}` undoes it", cells.top_left()))
}
