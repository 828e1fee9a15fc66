//! How the numbers of a table are written: its decimal mark, and what brackets mean.

mod verdicts;

pub(crate) use verdicts::judge_numbers;

use super::block::{Column, ColumnRole, Proviso, Verdict};
use super::reader::Reader;
use super::rows::Frame;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::syntax::point_in_doubt;
use crate::table::{Cell, Rect, Span};
use crate::values::{Kind, amount, trim};

/// How many figures tell how they are written.
const SAMPLE: usize = 2000;

pub(super) struct Notation {
    pub(super) point: char,
    pub(super) footnotes: Vec<String>,
    pub(super) doubts: Vec<Doubt>,
}

/// A figure that is text, and so is in the notation of whoever wrote it.
struct Written {
    cell: Cell,
    text: String,
}

/// It also gives each column its verdict.
pub(super) fn read(frame: &Frame, columns: &mut [Column], reader: &Reader) -> Result<Notation> {
    let (sheet, told) = (&frame.sheet, reader.corrections.point);
    let first = frame.header.map_or(frame.rows.first, |rows| rows.last + 1);
    let top_of = |col: u32| {
        let rows = Span::new(first, frame.rows.last.min(first + SAMPLE as u32))?;
        Some(Rect {
            rows,
            cols: Span::one(col),
        })
    };
    if let Some(rows) = Span::new(first, frame.rows.last) {
        let cols = columns.iter().map(|column| column.number);
        let verdicts = verdicts::judge(sheet.table(), rows, cols, told, reader.progress)?;
        for (column, verdict) in columns.iter_mut().zip(verdicts) {
            let area = Vec::from_iter(top_of(column.number));
            let is_open = || told.is_none() && point_in_doubt(sheet.table(), &area).is_some();
            column.numbers = match verdict {
                Verdict::Sure(point @ '.') if is_open() => Verdict::Likely(Proviso {
                    point,
                    ..Proviso::default()
                }),
                verdict => verdict,
            };
        }
    }
    let is_of_figures = |col: u32| {
        let index = columns.binary_search_by_key(&col, |it| it.number);
        index.is_ok_and(|index| columns[index].role == ColumnRole::Figures)
    };
    let cells = frame
        .body()
        .flat_map(|row| row.own().map(move |entry| (row, entry)));
    let figures = cells.filter(|(_, it)| it.kind == Kind::Figure && is_of_figures(it.col()));
    let figures = figures
        .take(SAMPLE)
        .filter(|&(row, entry)| !sheet.is_native(row, entry));
    let written = Vec::from_iter(figures.map(|(row, entry)| Written {
        cell: row.cell(entry.col()),
        text: trim(&sheet.text(entry)).into(),
    }));
    let footnotes = footnotes(frame, &written);
    let cols = columns.iter().filter(|it| it.role == ColumnRole::Figures);
    let area = Vec::from_iter(cols.filter_map(|column| top_of(column.number)));
    let open = point_in_doubt(sheet.table(), &area).filter(|_| told.is_none());
    let doubts = [
        open.as_ref().map(|open| open.doubt("tidy --long")),
        of_brackets(&written).filter(|_| footnotes.is_empty()),
    ];
    Ok(Notation {
        point: told
            .or(open.map(|_| ','))
            .unwrap_or_else(|| decimal_mark(&written)),
        footnotes,
        doubts: doubts.into_iter().flatten().collect(),
    })
}

/// A comma, if only that reads most of the figures that read one way.
fn decimal_mark(figures: &[Written]) -> char {
    let read_by = |point| {
        figures
            .iter()
            .filter(|it| amount(&it.text, point).is_some())
            .count()
    };
    if read_by(',') > read_by('.') {
        ','
    } else {
        '.'
    }
}

fn is_in_brackets(figure: &&Written) -> bool {
    figure.text.starts_with('(')
}

/// The figures in brackets, if each is a digit with which a note below the table starts.
fn footnotes(frame: &Frame, figures: &[Written]) -> Vec<String> {
    let notes = frame.sheet.below(frame.rows.last).take(SAMPLE);
    let notes = Vec::from_iter(notes.map(|row| frame.sheet.joined(row)));
    let is_explained = |text: &String| {
        let digit = text.trim_matches(['(', ')']);
        let starts_so = |note: &String| note.trim_start_matches(['(', '\\']).starts_with(digit);
        digit.len() == 1 && notes.iter().any(starts_so)
    };
    let mut texts = Vec::from_iter(
        figures
            .iter()
            .filter(is_in_brackets)
            .map(|it| it.text.clone()),
    );
    texts.sort();
    texts.dedup();
    if texts.iter().all(is_explained) {
        texts
    } else {
        Vec::new()
    }
}

/// In accounts, brackets mean a negative number. Where the same column has a minus for that, they
/// mean something else, such as a standard error.
fn of_brackets(figures: &[Written]) -> Option<Doubt> {
    let negative = figures
        .iter()
        .filter(|it| it.text.starts_with(['-', '−', '–']));
    let cols = foldhash::HashSet::from_iter(negative.map(|it| it.cell.col));
    let Written { cell, text } = figures
        .iter()
        .filter(is_in_brackets)
        .find(|it| cols.contains(&it.cell.col))?;
    let doubt = Doubt::new(
        DoubtKind::Brackets,
        format!(
            "{} in {cell} may be no negative number, since its column has others with a minus",
            brief(text)
        ),
        r#"if such figures are positive, type `SUB "^\((.*)\)$" $1` first"#,
    );
    Some(doubt.guessing("figures in brackets are taken for negative"))
}
