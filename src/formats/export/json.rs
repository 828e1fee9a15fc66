//! Writing json: full rows, one to a line, and each group as a list of ranges.

use std::io::{self, Write};

use serde::Serializer;

use super::Export;
use crate::table::Rect;

pub(super) fn write(export: &Export, out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"{\"rows\": [")?;
    export.visit_rows(export.used.rows, |row, entries| {
        let values = entries.iter().map(|entry| entry.value.map(|_| entry.text));
        write_line(out, row == 1, values)
    })?;
    end_list(out, export.used.rows == 0)?;

    out.write_all(b", \"merges\": [")?;
    let groups = export.merges();
    for (index, group) in groups.iter().enumerate() {
        export.progress.check()?;
        write_line(out, index == 0, group.rects().iter().map(Rect::to_string))?;
    }
    end_list(out, groups.is_empty())?;
    out.write_all(b"}\n")
}

fn write_line(
    out: &mut impl Write,
    is_first: bool,
    items: impl Iterator<Item = impl serde::Serialize>,
) -> io::Result<()> {
    out.write_all(if is_first { b"\n  " } else { b",\n  " })?;
    Ok(serde_json::Serializer::new(out).collect_seq(items)?)
}

fn end_list(out: &mut impl Write, is_empty: bool) -> io::Result<()> {
    out.write_all(if is_empty { b"]" } else { b"\n]" })
}
