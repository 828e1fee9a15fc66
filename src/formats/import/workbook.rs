//! What all workbooks have in common: picking a sheet, bounding its merges, and their errors.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Imported, Kind, ods, xls, xlsb, xlsx};
use crate::error::{Error, Result};
use crate::phrase::count;
use crate::progress::Progress;
use crate::table::{Cell, Rect, Sheet, Size, Source, Span};

pub(super) struct Tab {
    pub(super) name: String,
    pub(super) visible: bool,
    /// False for a chart or a dialog.
    pub(super) has_cells: bool,
}

impl From<&calamine::Sheet> for Tab {
    fn from(sheet: &calamine::Sheet) -> Self {
        let has_cells = matches!(
            sheet.typ,
            calamine::SheetType::WorkSheet | calamine::SheetType::MacroSheet
        );
        Tab {
            name: sheet.name.clone(),
            visible: sheet.visible == calamine::SheetVisible::Visible,
            has_cells,
        }
    }
}

#[derive(Default)]
pub(super) struct Content {
    pub(super) sheet: Sheet,
    pub(super) uncomputed: u64,
}

pub(super) trait Workbook {
    fn tabs(&self) -> Vec<Tab>;

    fn read(&mut self, index: usize, name: &str) -> Result<Content>;

    /// The last row and column of a sheet in this format.
    fn edge(&self) -> Size {
        Size::MAX
    }
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the workbook is damaged or cut short ({cause})"))
        .with_hint("get a new copy, or open it in a spreadsheet program and save it again")
}

pub(super) fn protected() -> Error {
    Error::new("the workbook is password-protected")
        .with_hint("open it in a spreadsheet program and save a copy without the password")
}

pub(super) fn read(
    bytes: &[u8],
    kind: Kind,
    source: Source,
    wanted: Option<&str>,
    progress: &Progress,
) -> Result<Imported> {
    let read = || match kind {
        Kind::Xls => pick(xls::open(bytes)?, source, wanted),
        Kind::Xlsb => pick(xlsb::open(bytes, progress)?, source, wanted),
        Kind::Ods => pick(ods::open(bytes, progress)?, source, wanted),
        _ => pick(xlsx::open(bytes, progress)?, source, wanted),
    };
    // These parsers index into bytes from outside. A slip in one must not end the session.
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("its reader gave up")))
}

fn pick(mut book: impl Workbook, source: Source, wanted: Option<&str>) -> Result<Imported> {
    let tabs = book.tabs();
    let listing = |skipped: Option<usize>| {
        let others = tabs
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != skipped);
        others
            .map(|(index, tab)| {
                format!(
                    "{} \"{}\"{}",
                    index + 1,
                    tab.name,
                    if tab.visible { "" } else { " (hidden)" }
                )
            })
            .collect::<Vec<_>>()
    };
    let with_listing =
        |error: Error| error.with_hint(format!("its sheets are {}", listing(None).join(", ")));
    let mut candidates: Vec<usize> =
        match wanted {
            Some(wanted) => {
                vec![find(&tabs, wanted).ok_or_else(|| {
                    with_listing(Error::new(format!("there is no sheet `{wanted}`")))
                })?]
            }
            None => (0..tabs.len()).collect(),
        };
    candidates.sort_by_key(|&index| !tabs[index].visible);

    let mut chosen = None;
    for index in candidates
        .into_iter()
        .filter(|&index| tabs[index].has_cells)
    {
        let content = book.read(index, &tabs[index].name)?;
        if !content.sheet.cells.is_empty() {
            chosen = Some((index, content));
            break;
        }
        // A sheet with nothing but merges or formulas is the last resort.
        if chosen.is_none() && (content.uncomputed > 0 || !content.sheet.merges.is_empty()) {
            chosen = Some((index, content));
        }
    }
    let empty = || {
        with_listing(Error::new(wanted.map_or(
            "the workbook is empty: no sheet has cells".into(),
            |name| format!("sheet `{name}` is empty"),
        )))
    };
    let (
        index,
        Content {
            mut sheet,
            uncomputed,
        },
    ) = chosen.ok_or_else(empty)?;
    bound_merges(&mut sheet, book.edge());
    let source = Source {
        sheet: Some(tabs[index].name.clone()),
        ..source
    };
    let mut warnings = Vec::new();
    if uncomputed > 0 {
        let formulas = count(uncomputed, "formula");
        warnings.push(format!(
            "left behind: {formulas} with no stored result; save the file in a spreadsheet program first"
        ));
    }
    if wanted.is_none() && tabs.len() > 1 {
        warnings.push(format!(
            "only sheet \"{}\" was read; --sheet picks another: {}",
            tabs[index].name,
            listing(Some(index)).join(", ")
        ));
    }
    Ok(Imported {
        source,
        sheet,
        warnings,
    })
}

/// By its name, in any letter case if need be, or else by its number.
fn find(tabs: &[Tab], wanted: &str) -> Option<usize> {
    let exact = tabs.iter().position(|tab| tab.name == wanted);
    let loose = || {
        tabs.iter()
            .position(|tab| tab.name.trim().to_lowercase() == wanted.trim().to_lowercase())
    };
    exact.or_else(loose).or_else(|| {
        wanted
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|&index| index < tabs.len())
    })
}

/// Stops the merges that run to the sheet's edge at the used area.
fn bound_merges(sheet: &mut Sheet, edge: Size) {
    sheet.merges.retain(|rect| Size::MAX.holds(rect.top_left()));
    let meant_end = |span: Span, edge: u32, most: u32| {
        if span.last == edge || span.last >= most {
            span.first
        } else {
            span.last
        }
    };
    let meant_corner = |rect: &Rect| Cell {
        row: meant_end(rect.rows, edge.rows, Size::MAX.rows),
        col: meant_end(rect.cols, edge.cols, Size::MAX.cols),
    };
    let used = sheet
        .merges
        .iter()
        .map(meant_corner)
        .fold(sheet.filled(), Size::reaching);
    for rect in &mut sheet.merges {
        (rect.rows.last, rect.cols.last) =
            (rect.rows.last.min(used.rows), rect.cols.last.min(used.cols));
    }
    sheet.merges.retain(|rect| rect.area() > 1);
}

/// A merged range as calamine gives it, from 0.
pub(super) fn rect_of(range: &calamine::Dimensions) -> Rect {
    let span = |a: u32, b: u32| Span::between(a.saturating_add(1), b.saturating_add(1));
    Rect {
        rows: span(range.start.0, range.end.0),
        cols: span(range.start.1, range.end.1),
    }
}
