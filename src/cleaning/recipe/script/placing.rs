//! `fit place`: gives an edit the rows and columns that its numbers and letters mean in this edition.
//!
//! The line has a legend of the places as they were when the edit was typed. In
//! `fit place FROM B COLS made1,C ROW 9 bottom THEN NUMBER B2:C9`, column B was the first that an edit
//! had made, column C was the first file's column C, and row 9 was the last above the notes.
//!
//! A span of columns takes in the new ones that a person would have taken in: a further month, or
//! one more column of figures between two others.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;

use super::anchor::Anchor;
use super::attempt::Attempt;
use super::edition::Edition;
use super::wanted::Need;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::edits::{
    CopyRange, Delete, Difference, Edit, Keep, Objections, Place, Put, Rename, Set, Unpivot,
    describe_name,
};
use crate::pairing::period_key;
use crate::syntax::{Arguments, Extent, Extents, Header, Line, Lines, Range};
use crate::table::{Cell, Dimension, Size, Span, Table};

/// A span of columns that ends here was typed with an open end.
pub(crate) const OPEN: u32 = Size::MAX.cols;

#[derive(Clone, Default)]
pub(crate) struct Legend {
    /// For each column that the edit gives, its letters in the first file. One that an edit had made has
    /// its name, if that lasts, or else its place among such columns, as in `made2`. There are none
    /// if all stood as in that file.
    pub(crate) columns: Vec<Line>,
    /// How many columns come before those.
    pub(crate) skipped: u32,
    /// A row that is not among these keeps its number.
    pub(crate) rows: BTreeMap<u32, Anchor>,
}

impl Legend {
    pub(super) fn read(args: &mut Arguments) -> Result<Legend> {
        let mut legend = Legend::default();
        if let Some(Line::At(first)) = args.after("FROM", |args| args.line(Dimension::Col))? {
            legend.skipped = first.clamp(1, OPEN) - 1;
        }
        let listed = args.after("COLS", |args| args.lines(Dimension::Col))?;
        for part in listed.iter().flat_map(Lines::parts) {
            match part.span() {
                Some(cols) => legend.columns.extend(cols.iter().map(Line::At)),
                None => legend.columns.extend(part.into_line()),
            }
            legend.columns.truncate(OPEN as usize);
        }
        while let Some(row) = args.after("ROW", Arguments::whole_number)? {
            legend.rows.insert(row, Anchor::read(args)?);
        }
        args.expect_keyword("THEN")?;
        Ok(legend)
    }

    /// What the column with these letters was.
    fn source(&self, letter: u32) -> Option<Line> {
        match letter.checked_sub(self.skipped + 1)? {
            _ if self.columns.is_empty() => Some(Line::At(letter)),
            index => self.columns.get(index as usize).cloned(),
        }
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goes_on = |a: &Line, b: &Line| matches!(*a, Line::At(col) if *b == Line::At(col + 1));
        let runs = self.columns.chunk_by(goes_on).map(|run| match run {
            [first, .., last] => Lines::between(first.clone(), last.clone()).to_string(),
            _ => run[0].spell(Dimension::Col),
        });
        f.write_str("fit place")?;
        if self.skipped > 0 {
            write!(f, " FROM {}", Dimension::Col.label(self.skipped + 1))?;
        }
        if !self.columns.is_empty() {
            write!(f, " COLS {}", Vec::from_iter(runs).join(","))?;
        }
        for (row, anchor) in &self.rows {
            write!(f, " ROW {row} {anchor}")?;
        }
        f.write_str(" THEN")
    }
}

pub(super) struct Placing<'a, 't> {
    attempt: &'a mut Attempt<'t>,
    edition: Rc<Edition>,
    legend: &'a Legend,
    table: Table,
    /// Where the rows of the legend are now, unless they are missing. A line of the title has its column too.
    rows: HashMap<u32, Option<(u32, Option<u32>)>>,
}

/// Why an edit has no places in this edition.
enum Unplaced {
    /// All that it would work on is missing, which is harmless or has been objected to already.
    NothingLeft,
    Refused(String),
}

type Placed<T = ()> = Result<T, Unplaced>;

impl<'a, 't> Placing<'a, 't> {
    /// Finds the rows of the legend, and adds those that are missing to `misfits`.
    pub(super) fn new(
        attempt: &'a mut Attempt<'t>,
        legend: &'a Legend,
        misfits: &mut Objections,
    ) -> Result<Self> {
        let (edition, table) = (attempt.edition()?, attempt.table().clone());
        let mut rows = HashMap::default();
        for (&row, anchor) in &legend.rows {
            let found = anchor.find(attempt, &edition);
            if let Err((label, reason)) = &found {
                misfits.raise(Difference::Line(label), reason);
            }
            rows.insert(row, found.ok());
        }
        Ok(Placing {
            attempt,
            edition,
            legend,
            table,
            rows,
        })
    }

    /// The edits to make in place of `edit`: one, or none if it has nothing to do here. A `PUT`
    /// becomes a `SET` for each value if its columns are no longer side by side.
    pub(super) fn edits(&mut self, edit: &Edit) -> Result<Vec<Edit>> {
        let mut failure = None;
        let placed = edit.with_places(|place| {
            failure = failure.take().or_else(|| self.place(place, edit).err());
        });
        match (failure, edit.as_operation::<Put>()) {
            (None, _) => Ok(vec![placed]),
            (Some(_), Some(put)) => {
                let mut edits = Vec::new();
                for (col, &value) in (put.first.col..).zip(&put.values) {
                    let range = Cell { col, ..put.first }.into();
                    edits.extend(self.edits(&Edit::new(Set { range, value }))?);
                }
                Ok(edits)
            }
            (Some(Unplaced::NothingLeft), None) => Ok(Vec::new()),
            (Some(Unplaced::Refused(cause)), None) => Err(Error::new(cause)),
        }
    }

    fn place(&mut self, place: Place, edit: &Edit) -> Placed {
        match place {
            Place::Cells(range) | Place::Along(Dimension::Row, range) => {
                self.range(range, edit, false)?
            }
            Place::Along(_, range) | Place::Block(range) => self.range(range, edit, true)?,
            Place::Rightwards(first, count) => {
                let cols = (first.col..first.col + count).map(|col| self.column(col, edit));
                let [cols] = Span::runs(&cols.collect::<Placed<Vec<u32>>>()?)[..] else {
                    return Err(Unplaced::NothingLeft);
                };
                *first = Dimension::Row.cell(self.row(first.row)?, cols.first);
            }
            Place::Lines(lines) if let Some(typed) = lines.fixed() => {
                let found = match lines.dimension() {
                    Dimension::Row => Vec::from_iter(typed.iter().flat_map(|&it| self.rows(it))),
                    Dimension::Col => self.columns(&typed, edit)?,
                };
                *lines = Lines::of_spans(lines.dimension(), &found).ok_or(Unplaced::NothingLeft)?;
            }
            Place::Lines(_) | Place::Before(_, Line::At(1)) => {}
            Place::Before(Dimension::Row, Line::At(row)) => *row = self.row(*row)?,
            Place::Column(line) | Place::Before(_, line) => self.line(line, edit, true)?,
            Place::Rows(rows) => *rows = self.rows(*rows)?,
            Place::Condition(condition) => {
                let is_on_rows = condition.dimension() == Dimension::Row;
                for clause in condition.clauses_mut() {
                    // A row that lacks its figures lacks them in any month, however many there are.
                    let period_matters = clause.test.equal_to() != Some("");
                    match &mut clause.place {
                        Some(line) if is_on_rows => self.line(line, edit, period_matters)?,
                        Some(Line::At(row)) => *row = self.row(*row)?,
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn row(&self, typed: u32) -> Placed<u32> {
        match self.rows.get(&typed) {
            None => Ok(typed),
            Some(found) => found.map(|it| it.0).ok_or(Unplaced::NothingLeft),
        }
    }

    fn rows(&self, typed: Span) -> Placed<Span> {
        Span::new(self.row(typed.first)?, self.row(typed.last)?).ok_or(Unplaced::NothingLeft)
    }

    /// `is_block` is whether the columns of a piece must still be side by side.
    fn range(&mut self, range: &mut Range, edit: &Edit, is_block: bool) -> Placed {
        // A line of the title that is copied or checked may be in another column now.
        let is_source = (edit.as_operation()).is_some_and(|it: &CopyRange| it.source == *range);
        let anchored = range.cell().and_then(|cell| *self.rows.get(&cell.row)?);
        if let Some((row, Some(col))) = anchored.filter(|_| is_source || edit.is_guard()) {
            *range = Cell { row, col }.into();
            return Ok(());
        }
        let mut pieces = Vec::new();
        for &Extents { rows, cols } in range.pieces() {
            let rows = match rows {
                Extent::Used => Extent::Used,
                Extent::From(first) => Extent::From(self.row(first)?),
                Extent::Closed(rows) => Extent::Closed(self.rows(rows)?),
            };
            let Extent::Closed(typed) = cols else {
                pieces.push(Extents { rows, cols });
                continue;
            };
            let found = self.columns(&[typed], edit)?;
            if is_block && found.len() > 1 {
                let cause = format!("the columns of {range} are no longer side by side");
                return Err(Unplaced::Refused(cause));
            }
            let found = found.into_iter().map(Extent::Closed);
            pieces.extend(found.map(|cols| Extents { rows, cols }));
        }
        if range.columns().is_none() {
            *range = Range::of_pieces(pieces).or(Err(Unplaced::NothingLeft))?;
        }
        Ok(())
    }

    /// A name stays a name, since that keeps an edit off the header. If the first file had it, it
    /// becomes the name of the column that stands for that one, such as next year's.
    fn line(&mut self, line: &mut Line, edit: &Edit, period_matters: bool) -> Placed {
        let edition = self.edition.clone();
        let col = if let Line::At(letter) = line {
            *letter = self.counterpart(*letter, edit)?;
            *letter
        } else if let Line::Named(name) = line
            && let Some(old) = edition.old.iter().position(|it| it.name == **name)
            && let Some(index) = edition.pairing.new_for[old]
            && let Some(col) = edition.position(index, &self.table)
            && self.table.text(1, col) == edition.new[index].name
        {
            *name = edition.new[index].name.as_str().into();
            col
        } else {
            return Ok(());
        };
        if period_matters {
            self.judge_periods(&[col], false);
        }
        Ok(())
    }

    /// A column that the edit tells from all others.
    fn column(&mut self, letter: u32, edit: &Edit) -> Placed<u32> {
        let col = self.counterpart(letter, edit)?;
        self.judge_periods(&[col], false);
        Ok(col)
    }

    /// A column may be missing only if it was to be renamed.
    fn counterpart(&self, letter: u32, edit: &Edit) -> Placed<u32> {
        match self.counterparts(Span::one(letter)).first() {
            Some(&col) => Ok(col),
            None if edit.is::<Rename>() => Err(Unplaced::NothingLeft),
            None => Err(self.missing(letter)),
        }
    }

    fn missing(&self, letter: u32) -> Unplaced {
        Unplaced::Refused(match self.legend.source(letter) {
            Some(Line::At(col)) => self.edition.missing(col as usize - 1),
            Some(Line::Named(name)) => format!("the column {} is missing", describe_name(&name)),
            _ => "a column that an earlier step made is missing".into(),
        })
    }

    /// The columns that those of a span stand for, from the left, without any that are missing.
    fn counterparts(&self, typed: Span) -> Vec<u32> {
        let (edition, table, legend) = (&self.edition, &self.table, self.legend);
        let (header, mut cols) = (Header::of(table), Vec::new());
        let last = match typed.last {
            OPEN if legend.columns.is_empty() => edition.old.len() as u32,
            last => last,
        };
        for letter in typed.first..=last {
            cols.extend(match legend.source(letter) {
                Some(Line::At(col)) => {
                    // One that was not in use stands as far beyond the last as it did.
                    let beyond = || Some(col as usize - 1 - edition.old.len() + edition.new.len());
                    let paired = edition.pairing.new_for.get(col as usize - 1).copied();
                    let index = paired.unwrap_or_else(beyond);
                    index.and_then(|it| edition.position(it, table))
                }
                Some(Line::Named(name)) => header.find(&name).ok(),
                Some(Line::Bare(word)) => {
                    let nth = word.strip_prefix("made").and_then(|it| it.parse().ok());
                    let mut made = edition.made(table, table.size().cols);
                    made.nth(nth.unwrap_or(1usize).saturating_sub(1))
                }
                None => break,
            });
        }
        // An open end takes in any further columns that a `PIVOT` has made.
        if let (Some(&first), OPEN) = (cols.iter().min(), typed.last) {
            let used = table.used().cols;
            cols.retain(|&col| col <= used);
            cols.extend(edition.made(table, used).filter(|&col| col > first));
        }
        cols.sort_unstable();
        cols.dedup();
        cols
    }

    /// The columns that a list stands for, in its order, with the new ones that it takes in.
    fn columns(&mut self, typed: &[Span], edit: &Edit) -> Placed<Vec<Span>> {
        let mut parts = Vec::new();
        for &span in typed {
            let cols = self.counterparts(span);
            // `fit header` has objected to any other missing column that the result needs.
            let is_made = matches!(self.legend.source(span.first), Some(Line::Named(_)));
            if cols.is_empty() && ((is_made && !edit.is::<Delete>()) || edit.is::<CopyRange>()) {
                return Err(self.missing(span.first));
            }
            parts.push(cols);
        }
        let may_grow = !edit.is::<Delete>() && !edit.points_at_cells();
        self.judge_periods(&parts.concat(), may_grow);
        for (index, col) in self.edition.added_in(&self.table) {
            let kin = self.kin(index).filter(|_| may_grow);

            for (cols, &span) in parts.iter_mut().zip(typed) {
                let at = cols.partition_point(|&it| it < col);
                let is_within = at > 0 && (at < cols.len() || span.last == OPEN);
                if kin.is_some_and(|it| cols.contains(&it))
                    || (is_within && self.takes(edit, span, cols, index))
                {
                    cols.insert(at, col);
                    break;
                }
            }
        }
        let cols = parts.concat();
        if edit.is::<Delete>() || edit.is::<Keep>() {
            (self.attempt).judge_deleted(&self.edition, |col| {
                cols.contains(&col) == edit.is::<Delete>()
            });
        }
        Ok(Span::runs(&cols))
    }

    /// Whether an edit takes in a new column that stands within a span of `cols`. It keeps or unpivots
    /// any, deletes one only by an open end, and else takes one that is like one of its own.
    fn takes(&self, edit: &Edit, typed: Span, cols: &[u32], index: usize) -> bool {
        let edition = &self.edition;
        if edit.is::<Delete>() {
            return typed.last == OPEN;
        }
        let mut own = cols.iter().filter_map(|&it| edition.index(it, &self.table));
        let is_alike = own.any(|it| edition.has_figures(it) == edition.has_figures(index));
        !edition.new[index].is_blank && (is_alike || edit.is::<Keep>() || edit.is::<Unpivot>())
    }

    /// The neighbour of a new column of which it is one more: a period, or figures that are unpivoted.
    /// A period may stand beyond a total that has been deleted, but other figures there are no more of the same.
    fn kin(&self, index: usize) -> Option<u32> {
        let (edition, period) = (&self.edition, period_key(&self.edition.new[index].name));
        let position = |it: usize| edition.position(it, &self.table);
        let is_in_the_way = |it: usize| period.is_none() || position(it).is_some();
        let is_old = |it: &usize| {
            edition.need(*it).is_some_and(|it| it != Need::Vacant) && is_in_the_way(*it)
        };
        let is_kin = |it: &usize| {
            let is_value = edition.need(*it) == Some(Need::Values) && edition.has_figures(index);
            is_value || (period.is_some() && period == period_key(&edition.new[*it].name))
        };
        let left = (0..index).rfind(is_old).filter(is_kin);
        position(left.or((index..edition.new.len()).find(is_old).filter(is_kin))?)
    }

    /// Periods are paired by their order. So an edit that tells them apart needs as many as there
    /// were, and they must run the same way. One that treats all alike, and `may_grow`, does not.
    fn judge_periods(&mut self, cols: &[u32], may_grow: bool) {
        let edition = &self.edition;
        for group in edition.changed_periods.iter() {
            let position =
                |&old: &usize| edition.position(edition.pairing.new_for[old]?, &self.table);
            let paired = group.old.iter().filter_map(position);
            let (taken, left): (Vec<u32>, Vec<u32>) = paired.partition(|it| cols.contains(it));
            if taken.is_empty() || (may_grow && left.is_empty()) {
                continue;
            }
            let (name, was) = (&edition.old[group.old[0]].name, group.old.len());
            let (matter, change) = match group.new.len() {
                now if now == was => ("reversed like", "they run the other way".into()),
                now if now < was => ("fewer like", format!("the session's had {was}")),
                _ => ("more like", format!("the session's had {was}")),
            };
            let (columns, like) = (count(group.new.len(), "column"), describe_name(name));
            let reason = format!("the file has {columns} named like {like}, and {change}");
            self.attempt
                .object(Difference::Column(matter, name), reason);
        }
    }
}
