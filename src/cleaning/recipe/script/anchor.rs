//! How a row that an edit gave by its number is found again in another edition.

use std::fmt;

use strum::{IntoStaticStr, VariantArray};

use super::attempt::Attempt;
use super::edition::Edition;
use super::spelling::spell_text;
use crate::base::error::Result;
use crate::edits::{Difference, End, describe_name};
use crate::pairing::similarity;
use crate::reading::RowRole;
use crate::syntax::{Arguments, Keyword};
use crate::table::{Cell, Dimension, Follower, Rect, Span, Table};
use crate::values::period::{is_dated, outline};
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

/// The rows that every edition has.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Mark {
    /// The first and the last row of the header. With no header, the last is the one above the data, or 0.
    Top,
    Header,
    /// The first and the last row of data.
    First,
    Last,
    /// The last row above the notes, and the last in use.
    Bottom,
    End,
}

impl Mark {
    /// Where it stands in `now`.
    pub(crate) fn row(self, edition: &Edition, now: &Table) -> u32 {
        let (roles, head) = (&edition.roles, edition.head(now));
        let is_above = |row: &u32| roles.source(now, *row).is_some_and(|it| it < roles.top());
        let is_below = |row: &u32| roles.source(now, *row) > Some(roles.bottom());
        let is_data = |row: &u32| roles.role_in(now, *row) == Some(RowRole::Data);
        let header = head.map_or_else(|| (1..).take_while(is_above).count() as u32, |it| it.last);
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
        if let Some(line) = args.after("title", TitleLine::read)? {
            return Ok(Anchor::Title(line));
        } else if let Some(label) = args.after("label", Arguments::text)? {
            return Ok(Anchor::Labelled(label, End::take(args)?));
        }
        let mark = Mark::take(args)?.ok_or_else(|| args.missing(WHAT))?;
        let offset = args.peek()?.and_then(|word| word.raw.parse::<i32>().ok());
        if offset.is_some() {
            args.text()?;
        }
        Ok(Anchor::Near(mark, offset.unwrap_or(0).into()))
    }

    /// Its row and, for a line of the title, the column of that line. The error has the text that
    /// was sought, and says what is the matter.
    pub(super) fn find(
        &self,
        attempt: &mut Attempt,
        edition: &Edition,
    ) -> Result<(u32, Option<u32>), (&str, String)> {
        match self {
            Anchor::Near(mark, offset) => {
                let row = i64::from(mark.row(edition, attempt.table())) + offset;
                Ok((u32::try_from(row).unwrap_or(0).max(1), None))
            }
            Anchor::Title(line) => match line.find(attempt, edition) {
                Ok(cell) => Ok((cell.row, Some(cell.col))),
                Err(why) => Err((&line.text, why)),
            },
            Anchor::Labelled(label, end) => {
                let mut rows = edition.rows_labelled(label).to_vec();
                if rows.is_empty() {
                    rows.extend(end.and_then(|end| edition.total_at(end)));
                }
                let matter = match edition.roles.follow(rows, attempt.table())[..] {
                    [row] => return Ok((row, None)),
                    [] => "no row has",
                    _ => "several rows have",
                };
                let name = describe_name(label);
                Err((label, format!("{matter} the label {name}")))
            }
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Anchor::Near(mark, 0) => f.write_str(mark.word()),
            Anchor::Near(mark, offset) => write!(f, "{} {offset:+}", mark.word()),
            Anchor::Title(TitleLine { nth, count, text }) => {
                write!(f, "title {nth} of {count} {}", spell_text(text))
            }
            Anchor::Labelled(label, None) => write!(f, "label {}", spell_text(label)),
            Anchor::Labelled(label, Some(end)) => {
                write!(f, "label {} {}", spell_text(label), end.word())
            }
        }
    }
}

/// A value in the title of the first file.
#[derive(Clone)]
pub(crate) struct TitleLine {
    /// It was value `nth` of `count`, in reading order and from 1.
    nth: u32,
    count: u32,
    text: String,
}

impl TitleLine {
    /// The line that `now` has in this cell or, if that is in column A, in its row.
    pub(crate) fn at(edition: &Edition, now: &Table, cell: Cell) -> Option<TitleLine> {
        let (values, own) = (title_values(edition, now), now.text(cell.row, cell.col));
        let is_it = |it: &(Cell, String)| it.0.row == cell.row && (it.1 == own || cell.col == 1);
        let index = values.iter().position(is_it)?;
        Some(TitleLine {
            nth: index as u32 + 1,
            count: values.len() as u32,
            text: values[index].1.clone(),
        })
    }

    /// As in `2 of 4 Alaska`.
    pub(super) fn read(args: &mut Arguments) -> Result<TitleLine> {
        let nth = args.number("a position")?.max(1);
        args.expect_keyword("of")?;
        let (count, text) = (args.number("a count")?, args.text()?);
        Ok(TitleLine { nth, count, text })
    }

    /// The cell of the line that stands for it: the most similar, or else the one in its position.
    /// In a title of another length that position means little, so less likeness will do there.
    pub(super) fn find(&self, attempt: &mut Attempt, edition: &Edition) -> Result<Cell, String> {
        let values = title_values(edition, attempt.table());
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
        let least = if is_as_long { 0.6 } else { 0.45 };
        if let Some((cell, _)) = best.filter(|it| score(it) >= least) {
            return Ok(*cell);
        }
        let lacking = format!("the title has no line like {}", describe_name(&self.text));
        let (cell, text) = in_position.ok_or(&lacking)?;
        if !is_as_long || is_dated(text) != is_dated(&self.text) {
            let key = format!("a title of {} values", values.len());
            let text = describe_name(text);
            let reason = format!("{lacking}, which the session used; {cell} has {text}");
            attempt.object(Difference::Other(&key), reason);
        }
        Ok(*cell)
    }
}

/// The values that the file had above its header, in reading order and where they stand in `now`.
/// One that is merged across counts once.
pub(super) fn title_values(edition: &Edition, now: &Table) -> Vec<(Cell, String)> {
    let (file, top) = (&edition.file.table, edition.file.top());
    let rows = Span::new(top.saturating_sub(LONGEST_TITLE).max(1), top - 1);
    let area = rows.map(|rows| Rect::band(Dimension::Row, rows, file.size()));
    let follower = Follower::new(file.layout(), now.layout());
    let (texts, mut values) = (file.pool().texts(), Vec::new());
    for (piece, id) in area.into_iter().flat_map(|area| file.values(area)) {
        let cells = piece.cells().filter_map(|cell| follower.cell(cell).ok());
        values.extend(cells.map(|cell| (cell, trim(texts.get(id)).into_owned())));
    }
    values.retain(|(_, text)| !text.is_empty());
    values.sort();
    values.dedup_by(|later, earlier| later.0.row == earlier.0.row && later.1 == earlier.1);
    values
}
