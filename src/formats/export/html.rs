//! Writing one self-contained web page.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::escape::escape;

use super::concealment::Concealment;
use super::cover::{Cover, PlaceInGroup, on_split_groups};
use super::job::ExportJob;
use crate::formats::scalar::is_typed_number;
use crate::formats::{HTML_COLS_SPANNED, HTML_ROWS_SPANNED};
use crate::table::{Cell, Dimension, Rect, Size};

const LARGEST_SPAN: Size = Size {
    rows: HTML_ROWS_SPANNED,
    cols: HTML_COLS_SPANNED,
};

const HEAD: &str = r#"<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 14px system-ui, sans-serif }
table { border-collapse: collapse; margin: 1em }
td { border: 1px solid #8888; padding: .3em .6em; height: 1.3em; white-space: pre-wrap; vertical-align: top }
td[rowspan], td[colspan] { background: #8882 }
.number { text-align: right; font-variant-numeric: tabular-nums }
</style>
"#;

pub(super) fn write(
    job: &ExportJob,
    path: &str,
    out: &mut impl Write,
    warnings: &mut Vec<String>,
) -> io::Result<()> {
    warnings.extend(on_split_groups(job.groups, LARGEST_SPAN));
    let hidden_rows = job.concealment.hidden(Dimension::Row);
    let mut cover = Cover::of_pieces(job.groups, job.used, LARGEST_SPAN, hidden_rows);
    let name = Path::new(path).file_stem().filter(|&name| name != "-");
    let title = escape(name.map_or("Table".into(), |name| name.to_string_lossy()));
    write!(
        out,
        "{HEAD}<title>{title}</title>\n</head>\n<body>\n<table>\n"
    )?;
    job.visit_rows(job.used.rows, |row, entries| {
        match job.concealment.hides(Dimension::Row, row) {
            true => out.write_all(b"<tr hidden>")?,
            false => out.write_all(b"<tr>")?,
        }
        for (col, entry) in (1..).zip(entries) {
            let cell = Cell { row, col };
            let rect = match cover.place_of(cell) {
                PlaceInGroup::Alone => cell.into(),
                PlaceInGroup::Corner { rect, .. } => rect,
                PlaceInGroup::Covered => continue,
            };
            write_cell(out, rect, entry.text, job.concealment)?;
        }
        out.write_all(b"</tr>\n")
    })?;
    out.write_all(b"</table>\n</body>\n</html>\n")
}

/// A page has no way to hide a column that every browser knows. So each of its cells is hidden, and
/// a span counts only the columns that show.
fn write_cell(
    out: &mut impl Write,
    rect: Rect,
    text: &str,
    concealment: &Concealment,
) -> io::Result<()> {
    let is_shown = |&col: &u32| !concealment.hides(Dimension::Col, col);
    let cols = rect.cols.iter().filter(is_shown).count() as u32;
    out.write_all(if cols == 0 { b"<td hidden" } else { b"<td" })?;
    for (name, length) in [("rowspan", rect.rows.len()), ("colspan", cols)] {
        if length > 1 {
            write!(out, " {name}=\"{length}\"")?;
        }
    }
    if is_typed_number(text) {
        out.write_all(b" class=\"number\"")?;
    }
    let mut html = escape(text);
    if text.contains(['\r', '\n']) {
        // A parser would turn a bare CR into a line break of its own.
        html = html.replace('\r', "&#13;").replace('\n', "<br>").into();
    }
    let veil = concealment.veil(rect.top_left());
    if veil.is_struck {
        html = format!("<s>{html}</s>").into();
    }
    if veil.is_blank {
        html = format!("<span hidden>{html}</span>").into();
    }
    write!(out, ">{html}</td>")
}
