//! How a row that an edit gave by its number is found again in another edition.

use std::fmt;

use super::edition::Edition;
use super::run::{Run, text};
use super::wanted::{spell_text, text_after};
use crate::base::error::Result;
use crate::edits::{Difference, End, describe_name};
use crate::pairing::similarity;
use crate::reading::RowRole;
use crate::syntax::Arguments;
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::period::outline;
use crate::values::trim;

/// A line of the title is sought among so many rows above the header.
const LONGEST_TITLE: u32 = 100;

#[derive(Clone)]
pub(crate) enum Anchor {
    /// So many rows below a mark, or above it.
    Near(Mark, i64),
    Title(TitleLine),
    /// The one row that was read with these labels. If it was a total at one end of the table, and
    /// they are gone, it is any total that stands there.
    Labelled(String, Option<End>),
}

/// A row that every edition has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// The first and the last row of the header.
    Top,
    Header,
    /// The first and the last row of data.
    First,
    Last,
    /// The last row above the notes, and the last in use.
    Bottom,
    End,
}

const MARKS: [(Mark, &str); 6] = [
    (Mark::Top, "top"),
    (Mark::Header, "header"),
    (Mark::First, "first"),
    (Mark::Last, "last"),
    (Mark::Bottom, "bottom"),
    (Mark::End, "end"),
];

/// A value in the title of the first file.
#[derive(Clone)]
pub(crate) struct TitleLine {
    /// It was value `nth` of `count`, in reading order and from 1.
    nth: u32,
    count: u32,
    text: String,
}

impl Mark {
    /// Its row in `now`. With no header, the header's last row is the one above the data, or 0.
    pub(crate) fn row(self, edition: &Edition, now: &Table) -> u32 {
        let roles = &edition.roles;
        let is_above = |row: u32| roles.source(now, row).is_some_and(|it| it < roles.top());
        let is_below = |row: &u32| {
            roles
                .source(now, *row)
                .is_some_and(|it| it > roles.bottom())
        };
        let is_data = |row: &u32| roles.role_in(now, *row) == Some(RowRole::Data);
        let head = edition.head(now);
        let header = head.map_or_else(
            || (1..).take_while(|&it| is_above(it)).count() as u32,
            |it| it.last,
        );
        let body = || header + 1..=now.used().rows;
        match self {
            Mark::Top => head.map_or(header + 1, |it| it.first),
            Mark::Header => header,
            Mark::First => body().find(is_data).unwrap_or(header + 1),
            Mark::Last => body().rfind(is_data).unwrap_or(header),
            Mark::Bottom => body().rfind(|it| !is_below(it)).unwrap_or(header),
            Mark::End => now.used().rows,
        }
    }
}

impl Anchor {
    pub(super) fn read(args: &mut Arguments) -> Result<Anchor> {
        const WHAT: &str = "title, label, or one of top, header, first, last, bottom and end";
        if args.keyword("title")? {
            return Ok(Anchor::Title(TitleLine::read(args)?));
        } else if let Some(label) = text_after(args, "label")? {
            return Ok(Anchor::Labelled(label, End::read(args)?));
        }
        let word = args.word(WHAT)?;
        let (name, offset) = word
            .raw
            .split_at(word.raw.find(['+', '-']).unwrap_or(word.raw.len()));
        let mark = MARKS.iter().find(|it| it.1.eq_ignore_ascii_case(name));
        let offset = if offset.is_empty() {
            Ok(0)
        } else {
            offset.parse::<i32>()
        };
        match (mark, offset) {
            (Some(&(mark, _)), Ok(offset)) => Ok(Anchor::Near(mark, offset.into())),
            _ => Err(args.expected(WHAT, word)),
        }
    }

    /// Its row and, for a line of the title, the column of that line. The error says what is missing.
    pub(super) fn find(
        &self,
        run: &mut Run,
        edition: &Edition,
    ) -> Result<(u32, Option<u32>), String> {
        match self {
            Anchor::Near(mark, offset) => {
                let row = i64::from(mark.row(edition, run.table())) + offset;
                Ok((u32::try_from(row).unwrap_or(0).max(1), None))
            }
            Anchor::Title(line) => line
                .find(run, edition)
                .map(|cell| (cell.row, Some(cell.col))),
            Anchor::Labelled(label, end) => {
                let (roles, mut rows) = (&edition.roles, edition.rows_labelled(label).to_vec());
                rows.extend(
                    end.filter(|_| rows.is_empty())
                        .and_then(|it| edition.total_at(it)),
                );
                match roles.follow(rows, run.table())[..] {
                    [row] => Ok((row, None)),
                    [] => Err(format!("no row has the label {}", describe_name(label))),
                    _ => Err(format!(
                        "several rows have the label {}",
                        describe_name(label)
                    )),
                }
            }
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Anchor::Near(mark, 0) => f.write_str(MARKS[*mark as usize].1),
            Anchor::Near(mark, offset) => write!(f, "{}{offset:+}", MARKS[*mark as usize].1),
            Anchor::Title(it) => write!(
                f,
                "title {} of {} {}",
                it.nth,
                it.count,
                spell_text(&it.text)
            ),
            Anchor::Labelled(label, None) => write!(f, "label {}", spell_text(label)),
            Anchor::Labelled(label, Some(end)) => {
                write!(f, "label {} {}", spell_text(label), end.keyword())
            }
        }
    }
}

impl TitleLine {
    /// The line that `now` has in this cell or, if that is in column A, in its row.
    pub(crate) fn at(edition: &Edition, now: &Table, cell: Cell) -> Option<TitleLine> {
        let (values, own) = (title_values(edition, now), text(now, cell.row, cell.col));
        let is_it = |it: &(Cell, String)| it.0.row == cell.row && (it.1 == own || cell.col == 1);
        let index = values.iter().position(is_it)?;
        let (nth, count, text) = (
            index as u32 + 1,
            values.len() as u32,
            values[index].1.clone(),
        );
        Some(TitleLine { nth, count, text })
    }

    /// As in `2 of 4 Alaska`.
    pub(super) fn read(args: &mut Arguments) -> Result<TitleLine> {
        let nth = args.number("a position")?.max(1);
        args.expect_keyword("of")?;
        let count = args.number("a count")?;
        let text = args.literal("the text of the line")?.value().into();
        Ok(TitleLine { nth, count, text })
    }

    /// The cell of the line that stands for it: the most similar, or else the one in its position.
    pub(super) fn find(&self, run: &mut Run, edition: &Edition) -> Result<Cell, String> {
        let values = title_values(edition, run.table());
        let in_position = values.get(self.nth as usize - 1);
        let score = |(_, text): &(Cell, String)| {
            let (a, b) = (text.len() as f64, self.text.len() as f64);
            match outline(text) == outline(&self.text) {
                true => 2.0,
                false => similarity(text, &self.text) * (a.min(b) / a.max(b)).sqrt(),
            }
        };
        // The last of equals wins, so the one in its position comes last.
        let candidates = values.iter().rev().chain(in_position);
        let best = candidates.max_by(|a, b| score(a).total_cmp(&score(b)));
        let is_as_long = values.len() == self.count as usize;
        if let Some((cell, _)) = best.filter(|it| score(it) >= if is_as_long { 0.6 } else { 0.45 })
        {
            return Ok(*cell);
        }
        let lacking = format!("the title has no line like {}", describe_name(&self.text));
        let (cell, text) = in_position.ok_or(&lacking)?;
        if !is_as_long {
            let objection = format!(
                "{lacking}, which the session used; {cell} has {}",
                describe_name(text)
            );
            run.object(
                Difference::Other(&format!("a title of {} values", values.len())),
                objection,
            );
        }
        Ok(*cell)
    }
}

/// The values that the file had above its header, in reading order and where they stand in `now`.
/// One that is merged across counts once.
pub(super) fn title_values(edition: &Edition, now: &Table) -> Vec<(Cell, String)> {
    let (file, top) = (&edition.file.table, edition.file.top());
    let Some(rows) = Span::new(top.saturating_sub(LONGEST_TITLE).max(1), top - 1) else {
        return Vec::new();
    };
    let texts = file.pool().texts();
    let values = file.values(Rect::band(Dimension::Row, rows, file.size()));
    let values = values.flat_map(|(piece, text)| piece.cells().map(move |cell| (cell, text)));
    let mut values = Vec::from_iter(values.filter_map(|(cell, text)| {
        let cell = now.cell(file.key(cell).ok()?)?;
        Some((cell, trim(texts.get(text)).into_owned())).filter(|it| !it.1.is_empty())
    }));
    values.sort();
    values.dedup_by(|later, earlier| later.0.row == earlier.0.row && later.1 == earlier.1);
    values
}
