//! The one worksheet of an exported workbook.

use std::io::{self, Write};

use super::styles::{ExportStyles, StyleKey};
use super::texts::TextList;
use super::typed::{ParsedStyle, TypedValue};
use super::{MAIN, PartSink, widths};
use crate::formats::export::cover::{Cover, PlaceInGroup};
use crate::formats::export::job::ExportJob;
use crate::formats::number_format::Blanking;
use crate::table::{Cell, Dimension, Rect, Shape};
use crate::values::is_blank;

/// The used area, if it is a plain table: one with a name over every column, and no merges. Its
/// header is bold and frozen, and has a filter.
pub(super) fn filtered_range(job: &ExportJob) -> io::Result<Option<Rect>> {
    let mut is_plain = job.groups.is_empty();
    job.visit_rows(job.used.rows.min(1), |_, cells| {
        is_plain &= cells.iter().all(|cell| !is_blank(cell.text));
        Ok(())
    })?;
    Ok(job.used.rect().filter(|_| is_plain))
}

pub(super) fn write(
    job: &ExportJob,
    filter: Option<Rect>,
    styles: &mut ExportStyles,
    texts: &mut TextList,
    out: &mut PartSink,
) -> io::Result<()> {
    let typings: Vec<ParsedStyle> = job.styles.iter().map(ParsedStyle::of).collect();
    let hidden = |dimension, line| match job.concealment.hides(dimension, line) {
        true => r#" hidden="1""#,
        false => "",
    };
    write!(out, r#"<worksheet xmlns="{MAIN}">"#)?;
    if let Some(used) = job.used.rect() {
        write!(out, r#"<dimension ref="{used}"/>"#)?;
        if filter.is_some() {
            out.write_all(br#"<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"#)?;
        }
        out.write_all(b"<cols>")?;
        for (col, width) in (1..).zip(widths::of(job, &typings, filter.is_some())?) {
            let hidden = hidden(Dimension::Col, col);
            write!(
                out,
                r#"<col min="{col}" max="{col}" width="{width}.7" customWidth="1"{hidden}/>"#
            )?;
        }
        out.write_all(b"</cols>")?;
    }

    out.write_all(b"<sheetData>")?;
    let mut cover = Cover::new(job.groups, job.used);
    let letters: Vec<String> = (1..=job.used.cols)
        .map(|col| Dimension::Col.label(col))
        .collect();
    job.visit_rows(job.used.rows, |row, entries| {
        let (row_number, mut has_cells) = (row.to_string(), false);
        let hidden = hidden(Dimension::Row, row);
        for ((col, letters), entry) in (1..).zip(&letters).zip(entries) {
            let cell = Cell { row, col };
            let place = cover.place_of(cell);
            let Some(id) = entry
                .value
                .filter(|_| !matches!(place, PlaceInGroup::Covered))
            else {
                continue;
            };
            if !std::mem::replace(&mut has_cells, true) {
                write_pieces(out, &["<row r=\"", &row_number, "\"", hidden, ">"])?;
            }
            let (typed, code) = typings[usize::from(entry.style.0)].apply(entry.text);
            let veil = job.concealment.veil(cell);
            let needs_blanking = veil.is_blank && !Blanking::parse(code).hides(entry.text);
            let mut appearance = StyleKey {
                code: if needs_blanking { ";;;" } else { code },
                is_struck: veil.is_struck,
                is_merged: matches!(place, PlaceInGroup::Corner { .. }),
                is_wrapped: false,
                is_bold: row == 1 && filter.is_some(),
            };
            let (mut digits, serial);
            let (kind, value) = match &typed {
                TypedValue::Number(number) => ("", &**number),
                TypedValue::Boolean(truth) => ("\" t=\"b", if *truth { "1" } else { "0" }),
                TypedValue::Serial(days) => {
                    serial = days.to_string();
                    ("", serial.as_str())
                }
                TypedValue::Text => {
                    let index;
                    (index, appearance.is_wrapped) =
                        texts.add(cell, id, entry.text).map_err(io::Error::other)?;
                    digits = itoa::Buffer::new();
                    ("\" t=\"s", digits.format(index))
                }
            };
            write_pieces(out, &["<c r=\"", letters, &row_number])?;
            if let style @ 1.. = styles.index_of(appearance) {
                write_pieces(out, &["\" s=\"", itoa::Buffer::new().format(style)])?;
            }
            write_pieces(out, &[kind, "\"><v>", value, "</v></c>"])?;
        }
        match (has_cells, hidden) {
            (true, _) => out.write_all(b"</row>"),
            (false, "") => Ok(()),
            (false, _) => write!(out, r#"<row r="{row}"{hidden}/>"#),
        }
    })?;
    out.write_all(b"</sheetData>")?;
    if let Some(range) = filter {
        write!(out, r#"<autoFilter ref="{range}"/>"#)?;
    }
    write_merges(job, out)?;
    out.write_all(b"</worksheet>")
}

/// Several times as fast as `write!`.
#[inline]
fn write_pieces(out: &mut PartSink, pieces: &[&str]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}

fn write_merges(job: &ExportJob, out: &mut PartSink) -> io::Result<()> {
    let rects = job
        .groups
        .iter()
        .flat_map(Shape::rects)
        .filter(|rect| rect.area() > 1);
    let count = rects.clone().count();
    if count == 0 {
        return Ok(());
    }
    write!(out, r#"<mergeCells count="{count}">"#)?;
    for rect in rects {
        job.progress.check()?;
        write!(out, r#"<mergeCell ref="{rect}"/>"#)?;
    }
    out.write_all(b"</mergeCells>")
}
