//! Writing json: full rows, one to a line, and each group as a list of ranges.

use std::io::{self, Write};

use super::Job;
use crate::table::Rect;

impl Job<'_> {
    pub(super) fn json(&self, out: &mut impl Write) -> io::Result<()> {
        let texts = self.table.pool().texts();
        out.write_all(b"{\"rows\": ")?;
        let rows = self.rows().map(|row| {
            Ok(row?
                .map(|cell| self.table.styled(cell).map(|(text, _)| texts.get(text)))
                .collect::<Vec<_>>())
        });
        write_list(out, rows)?;
        out.write_all(b", \"merges\": ")?;
        write_list(
            out,
            self.merges().iter().map(|shape| {
                Ok(shape
                    .rects()
                    .iter()
                    .map(Rect::to_string)
                    .collect::<Vec<_>>())
            }),
        )?;
        out.write_all(b"}\n")
    }
}

fn write_list(
    out: &mut impl Write,
    items: impl Iterator<Item = io::Result<impl serde::Serialize>>,
) -> io::Result<()> {
    let mut written = false;
    for item in items {
        out.write_all(if written { b",\n  " } else { b"[\n  " })?;
        serde_json::to_writer(&mut *out, &item?)?;
        written = true;
    }
    out.write_all(if written { b"\n]" } else { b"[]" })
}
