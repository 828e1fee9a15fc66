//! The list of texts that the cells of an exported workbook point to.

use std::io::{self, Write};

use super::{MAIN, Part};
use crate::base::error::{Error, Result};
use crate::formats::escaped_unit;
use crate::formats::export::job::Job;
use crate::table::{Cell, TextId};
use crate::values::MAX_VALUE;

#[derive(Default)]
pub(super) struct SharedTexts {
    list: Vec<TextId>,
    /// For each text of the table, its place in the list from 1, or 0, and whether it has several lines.
    places: Vec<(u32, bool)>,
}

impl SharedTexts {
    /// The index of the text that `cell` holds, and whether it has several lines.
    pub(super) fn add(&mut self, cell: Cell, id: TextId, text: &str) -> Result<(u32, bool)> {
        let index = id.index() as usize;
        if index >= self.places.len() {
            self.places.resize(index + 1, (0, false));
        }
        if self.places[index].0 == 0 {
            if text.len() > MAX_VALUE && text.encode_utf16().count() > MAX_VALUE {
                return Err(Error::new(format!(
                    "{cell} is longer than xlsx's limit of 32,767 UTF-16 units, of which an emoji takes two"
                ))
                .with_hint("shorten it, or export to another format"));
            }
            self.list.push(id);
            self.places[index] = (self.list.len() as u32, text.contains('\n'));
        }
        let (place, has_lines) = self.places[index];
        Ok((place - 1, has_lines))
    }

    pub(super) fn write(&self, job: &Job, out: &mut Part) -> io::Result<()> {
        let (texts, count) = (job.texts, self.list.len());
        write!(out, r#"<sst xmlns="{MAIN}" uniqueCount="{count}">"#)?;
        for &id in &self.list {
            job.progress.check()?;
            out.write_all(br#"<si><t xml:space="preserve">"#)?;
            write_escaped(out, texts.get(id))?;
            out.write_all(b"</t></si>")?;
        }
        out.write_all(b"</sst>")
    }
}

/// What XML cannot hold is spelled `_x000D_`, and so is the `_` of a text that starts like that.
fn write_escaped(out: &mut Part, text: &str) -> io::Result<()> {
    let mut written = 0;
    for (at, c) in text.char_indices() {
        let escaped = match c {
            '\t' | '\n' => continue,
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '_' if escaped_unit(&text[at..]).is_none() => continue,
            '_' | ..' ' | '\u{fffe}' | '\u{ffff}' => format!("_x{:04X}_", u32::from(c)),
            _ => continue,
        };
        write!(out, "{}{escaped}", &text[written..at])?;
        written = at + c.len_utf8();
    }
    out.write_all(&text.as_bytes()[written..])
}
