//! The story of a session: its steps in effect as one web page, for a reader with no terminal. It is pure.
//!
//! The page holds the first table and then only what each step changed, as JSON. Its script builds
//! any table from that, and writes every value into the page as text.

mod chapter;
mod frame;

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::phrase::{count, thousands};
use crate::base::progress::Progress;
use crate::base::text::cut;
use crate::edits::{Edit, Effect};
use crate::history::{History, StepId};
use crate::table::Table;
use chapter::{Chapter, ChapterHeading, Chapters};

/// The earlier steps of a longer session are told as one.
const MOST_STEPS: usize = 1000;
/// In characters.
const LONGEST_COMMAND: usize = 2000;
/// Data of more bytes than this is compressed. Less is left as it is, so that it can be searched.
const MOST_PLAIN: usize = 3_000_000;

pub(crate) struct Story {
    pub(crate) page: String,
    /// How many steps it tells of, after the import.
    pub(crate) steps: usize,
    /// Whether some table is too large to be there whole.
    pub(crate) is_partial: bool,
}

/// What the page's script reads.
#[derive(Serialize)]
struct PageData<'a> {
    title: &'a str,
    chapters: &'a [Chapter],
    origins: Vec<&'a chapter::CellOrigin>,
}

impl Story {
    /// It begins with the last import, since nothing before that is left in the table.
    pub(crate) fn of(history: &mut History, progress: &Progress) -> Result<Story> {
        let edits = history.edits_in_effect(history.head(), None)?;
        let import = edits
            .iter()
            .rposition(|(_, edit)| edit.as_import().is_some());
        let (opening, steps) = edits.split_at(import.map_or(0, |index| index + 1));
        let mut table = history.table_at(StepId::START)?;
        make_all(opening, &mut table, progress)?;

        let title = title_of(&table);
        let first = opening.last().map_or(StepId::START, |&(step, _)| step);
        let mut chapters = Chapters::new(heading(history, first, title.clone()), &table);
        let (earlier, later) = steps.split_at(steps.len().saturating_sub(MOST_STEPS));
        if let Some(&(last, _)) = earlier.last() {
            make_all(earlier, &mut table, progress)?;
            let command = format!("{}, told as one", count(earlier.len(), "earlier step"));
            chapters.add(heading(history, last, command), None, &table, progress)?;
        }
        for (done, step @ (id, edit)) in (0..).zip(later) {
            progress.report(done, later.len() as u64)?;
            let before = table.clone();
            make_all(std::slice::from_ref(step), &mut table, progress)?;
            let command = cut(&edit.spell(&table.pool().texts()), LONGEST_COMMAND).to_string();
            let answer = edit.account(&Effect::new(before, table.clone(), progress)?);
            let heading = ChapterHeading {
                answer,
                ..heading(history, *id, command)
            };
            chapters.add(heading, Some(edit), &table, progress)?;
        }
        let data = PageData {
            title: &title,
            chapters: &chapters.list,
            origins: chapters.origins(),
        };
        Ok(Story {
            page: page_with(&data).map_err(Error::new)?,
            steps: steps.len(),
            is_partial: chapters.list.iter().any(|chapter| chapter.is_partial),
        })
    }

    /// `the first 10,000 rows, 200 columns and 200,000 cells`.
    pub(crate) fn limits() -> String {
        let [rows, cols, cells] =
            [frame::MOST_ROWS, frame::MOST_COLS, frame::MOST_CELLS].map(|it| thousands(it.into()));
        format!("the first {rows} rows, {cols} columns and {cells} cells")
    }
}

fn make_all(edits: &[(StepId, Edit)], table: &mut Table, progress: &Progress) -> Result<()> {
    for (_, edit) in edits.iter().filter(|(_, edit)| !edit.is_guard()) {
        edit.apply(table, progress)?;
    }
    Ok(())
}

/// The file's name is given without its folders, which the reader has no use for.
fn title_of(table: &Table) -> String {
    let Some(source) = table.source() else {
        return "A table".into();
    };
    let name = source.path.rsplit(['/', '\\']).next().unwrap_or_default();
    match &source.sheet {
        Some(sheet) => format!("{name}, {sheet}"),
        None => name.into(),
    }
}

fn heading(history: &History, step: StepId, command: String) -> ChapterHeading {
    ChapterHeading {
        step: step.0,
        command,
        answer: String::new(),
        note: history.note_on(step).unwrap_or_default().into(),
        time: history.time_of(step).to_string(),
    }
}

fn page_with(data: &PageData) -> io::Result<String> {
    let json = serde_json::to_string(data)?;
    // With no `<` in it, no text can end the element that it stands in.
    let mut embedded = json.replace('<', "\\u003c");
    if embedded.len() > MOST_PLAIN {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(json.as_bytes())?;
        embedded = format!("\"{}\"", BASE64_STANDARD.encode(encoder.finish()?));
    }
    let script = concat!(
        include_str!("tables.js"),
        include_str!("grid.js"),
        include_str!("page.js")
    );
    // The data goes in last, so that nothing in it is taken for a place to fill.
    Ok(include_str!("page.html")
        .replacen("/* style */", include_str!("page.css"), 1)
        .replacen("/* script */", script, 1)
        .replacen("/* data */", &embedded, 1))
}
