//! Writing json: full rows, one to a line, and each group as a list of ranges.

use std::io::{self, Write};

use serde::Serializer;

use super::job::ExportJob;
use crate::table::Rect;

pub(super) fn write(job: &ExportJob, out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"{\"rows\": [")?;
    job.visit_rows(job.used.rows, |row, entries| {
        let values = entries.iter().map(|entry| entry.value.map(|_| entry.text));
        write_line(out, row == 1, values)
    })?;
    end_list(out, job.used.rows == 0)?;

    out.write_all(b", \"merges\": [")?;
    for (index, group) in job.groups.iter().enumerate() {
        job.progress.check()?;
        write_line(out, index == 0, group.rects().iter().map(Rect::to_string))?;
    }
    end_list(out, job.groups.is_empty())?;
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
