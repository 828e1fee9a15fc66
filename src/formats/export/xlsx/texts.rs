//! The list of texts that the cells of an exported workbook point to.

use std::io::{self, Write};

use super::{MAIN, PartSink};
use crate::base::error::{Error, Result};
use crate::formats::export::job::ExportJob;
use crate::formats::xlsx_text;
use crate::table::{Cell, TextId};
use crate::values::MAX_VALUE;

#[derive(Default)]
pub(super) struct TextList {
    list: Vec<TextId>,
    /// For each text of the table, its place in the list from 1, or 0, and whether it has several lines.
    places: Vec<(u32, bool)>,
}

impl TextList {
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

    pub(super) fn write(&self, job: &ExportJob, out: &mut PartSink) -> io::Result<()> {
        let (texts, count) = (job.texts, self.list.len());
        write!(out, r#"<sst xmlns="{MAIN}" uniqueCount="{count}">"#)?;
        for &id in &self.list {
            job.progress.check()?;
            out.write_all(br#"<si><t xml:space="preserve">"#)?;
            out.write_all(xlsx_text(texts.get(id)).as_bytes())?;
            out.write_all(b"</t></si>")?;
        }
        out.write_all(b"</sst>")
    }
}
