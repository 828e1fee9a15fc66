//! Writing one self-contained web page.

use std::io::{self, Write};

use foldhash::HashMap;
use quick_xml::escape::escape;

use super::Job;
use crate::formats::scalar::typed_number;
use crate::table::{Cell, Rect};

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

impl Job<'_> {
    pub(super) fn html(&mut self, out: &mut impl Write, title: &str) -> io::Result<()> {
        let merges: HashMap<Cell, Rect> = self
            .merges_as_rects()
            .into_iter()
            .map(|rect| (rect.top_left(), rect))
            .collect();
        let texts = self.table.pool().texts();
        // For each column, the last row that a merge has covered.
        let mut covered = vec![0; self.used.cols as usize + 1];
        write!(
            out,
            "{HEAD}<title>{}</title>\n</head>\n<body>\n<table>\n",
            escape(title)
        )?;
        for row in self.rows() {
            out.write_all(b"<tr>")?;
            for cell in row? {
                if covered[cell.col as usize] >= cell.row {
                    continue;
                }
                out.write_all(b"<td")?;
                if let Some(rect) = merges.get(&cell) {
                    rect.cols
                        .iter()
                        .for_each(|col| covered[col as usize] = rect.rows.last);
                    let spans = [("rowspan", rect.rows.len()), ("colspan", rect.cols.len())];
                    spans
                        .iter()
                        .filter(|&&(_, length)| length > 1)
                        .try_for_each(|(name, length)| write!(out, " {name}=\"{length}\""))?;
                }
                let text = self
                    .table
                    .styled(cell)
                    .map_or("", |(text, _)| texts.get(text));
                write!(
                    out,
                    "{}>{}</td>",
                    if typed_number(text).is_some() {
                        " class=\"number\""
                    } else {
                        ""
                    },
                    escape(text)
                )?;
            }
            out.write_all(b"</tr>\n")?;
        }
        out.write_all(b"</table>\n</body>\n</html>\n")
    }
}
