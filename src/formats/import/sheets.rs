//! Picking one of a workbook's sheets.

use super::workbook::{ReadSheet, Tab, Workbook};
use crate::base::error::{Error, Result};
use crate::table::{Cell, Sheet, Size, Span};

/// A message names no more sheets than this.
const MOST_LISTED: usize = 40;

/// Reads the sheet that is `wanted`, or else the first with cells, visible ones before hidden ones.
pub(super) fn pick(book: &mut dyn Workbook, wanted: Option<&str>) -> Result<(usize, ReadSheet)> {
    let tabs = book.tabs().to_vec();
    let mut candidates: Vec<usize> = match wanted {
        Some(wanted) => vec![find(&tabs, wanted)?],
        None => (0..tabs.len()).collect(),
    };
    candidates.retain(|&index| tabs[index].has_cells);
    candidates.sort_by_key(|&index| !tabs[index].visible);

    let mut chosen = None;
    for index in candidates {
        let content = book.read(index)?;
        // A sheet that is cut short before its first cell is not passed over as an empty one.
        if !content.sheet.cells.is_empty()
            || !content.sheet.formulas.missing.is_empty()
            || !content.doubts.is_empty()
        {
            chosen = Some((index, content));
            break;
        }
        // A sheet with nothing but merges or formulas is the last resort.
        if chosen.is_none() && (content.formulas > 0 || !content.sheet.merges.is_empty()) {
            chosen = Some((index, content));
        }
    }
    let Some((index, mut content)) = chosen else {
        return Err(refusal(
            &tabs,
            match wanted {
                Some(name) => format!("sheet `{name}` is empty"),
                None => "the workbook is empty: no sheet has cells".into(),
            },
        ));
    };
    book.work_out(index, &mut content)?;
    if let Some(edge) = book.edge() {
        bound_merges(&mut content.sheet, edge);
    }
    Ok((index, content))
}

/// The warning that names the sheets other than the one that was read.
pub(super) fn others(tabs: &[Tab], read: usize) -> Option<String> {
    (tabs.len() > 1).then(|| {
        let (name, others) = (&tabs[read].name, listing(tabs, Some(read)));
        format!("only sheet \"{name}\" was read; `sheets` lists them all, and --sheet picks another: {others}")
    })
}

fn refusal(tabs: &[Tab], cause: String) -> Error {
    match tabs {
        [] => Error::new(cause),
        _ => Error::new(cause).with_hint(format!("its sheets are {}", listing(tabs, None))),
    }
}

fn listing(tabs: &[Tab], skipped: Option<usize>) -> String {
    let mut names = Vec::new();
    for (index, tab) in tabs.iter().enumerate() {
        if names.len() == MOST_LISTED {
            names.push(format!("and so on to {}", tabs.len()));
            break;
        }
        if Some(index) != skipped {
            let hidden = if tab.visible { "" } else { " (hidden)" };
            names.push(format!("{} \"{}\"{hidden}", index + 1, tab.name));
        }
    }
    names.join(", ")
}

/// By its name, in any letter case if need be, or else by its number.
pub(super) fn find(tabs: &[Tab], wanted: &str) -> Result<usize> {
    let loose = |name: &str| name.trim().to_lowercase();
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1);
    tabs.iter()
        .position(|tab| tab.name == wanted)
        .or_else(|| {
            tabs.iter()
                .position(|tab| loose(&tab.name) == loose(wanted))
        })
        .or_else(|| by_number().filter(|&index| index < tabs.len()))
        .ok_or_else(|| refusal(tabs, format!("there is no sheet `{wanted}`")))
}

/// Shortens merges of whole rows or columns, such as A1:XFD1, to the area that is in use. Otherwise
/// they would make the table as large as the sheet.
fn bound_merges(sheet: &mut Sheet, edge: Size) {
    if sheet.merges.is_empty() {
        return;
    }
    sheet.merges.retain(|rect| Size::MAX.holds(rect.top_left()));
    let meant_end = |span: Span, edge: u32, most: u32| {
        if span.last == edge || span.last >= most {
            span.first
        } else {
            span.last
        }
    };
    let mut used = sheet.filled();
    for rect in &sheet.merges {
        used = used.reaching(Cell {
            row: meant_end(rect.rows, edge.rows, Size::MAX.rows),
            col: meant_end(rect.cols, edge.cols, Size::MAX.cols),
        });
    }
    for rect in &mut sheet.merges {
        rect.rows.last = rect.rows.last.min(used.rows);
        rect.cols.last = rect.cols.last.min(used.cols);
    }
    sheet.merges.retain(|rect| rect.area() > 1);
}
