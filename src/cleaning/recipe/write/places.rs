//! Writing any edit so that it means the same in another edition. This knows an edit by its places.
//!
//! One that has only names that will last is written as it is. Any other gets a legend that
//! says what its letters and numbers stood for.

use super::step::{Step, column, each, resolved};
use super::writer::Writer;
use crate::cleaning::recipe::script::{
    Action, Anchor, ByHand, Legend, Line, Mark, OPEN, TitleLine, text,
};
use crate::edits::{CopyRange, Delete, Edit, Guard, Place, Role, Selection, Unpivot};
use crate::pairing::words;
use crate::syntax::{self, Extent, Extents, Lines, Range};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::month_named;
use crate::values::period::{is_changing, is_dated};

/// An edit by hand is known by at most so many cells of so many rows.
const MOST_WITNESSES: u32 = 10;

/// An edit as it gets its legend.
struct Placer<'w> {
    writer: &'w Writer<'w>,
    table: &'w Table,
    legend: Legend,
    /// Whether the edit can do without one.
    is_plain: bool,
    /// The last column that it gives.
    last: u32,
    /// The rows of data that it tells from the others, and whether one of those has no label.
    picked: Vec<u32>,
    is_unlabelled: bool,
}

impl Writer<'_> {
    /// Writes the line for an edit of `table`. `step` is the session's, unless it is a check.
    pub(super) fn write_edit(&mut self, table: &Table, mut action: Action, step: Option<&Step>) {
        let (legend, picked) = (Legend::default(), Vec::new());
        let mut placer = Placer {
            writer: self,
            table,
            legend,
            is_plain: true,
            last: 1,
            picked,
            is_unlabelled: false,
        };
        if let Action::Edit(edit) | Action::Check(edit) | Action::End(edit) = &mut action {
            let placed = placer.place_all(edit);
            let cells = step.map_or(Vec::new(), |step| placer.witnesses(step));
            let rects = Vec::from_iter(cells.iter().copied().map(Rect::from));
            if let Some((step, range)) = step.zip(Range::of_rects(&rects)) {
                placer.place_all(&Edit::new(Guard::Was(range.clone(), Vec::new())));
                let values = Vec::from_iter(cells.iter().map(|it| text(table, it.row, it.col)));
                // The puzzle's MERGE lists no places, so it is made only at the very same addresses.
                placer.is_plain = matches!(edit, Edit::Small(_));
                action = Action::ByHand(
                    ByHand {
                        step: step.id,
                        cells: range,
                        values,
                    },
                    placed,
                );
            } else if !placer.is_plain {
                *edit = placed;
            }
        }
        let mut line = Line::of_edit(action, placer.into_legend(), &table.pool().texts());
        line.allowed = step.map_or(Vec::new(), |it| it.doubts.clone());
        self.lines.push(line);
    }
}

impl Placer<'_> {
    fn into_legend(mut self) -> Option<Legend> {
        let (edition, table) = (&self.writer.edition, self.table);
        let header = syntax::Header::of(table);
        let last = (!self.is_plain).then(|| self.last.max(edition.new.len() as u32))?;
        let is_named = |col| {
            self.writer.has_lasting_name(table, col) && header.find(&text(table, 1, col)).is_ok()
        };
        let source = |col| match edition.index(col, table) {
            Some(index) => syntax::Line::At(index as u32 + 1),
            None if is_named(col) => syntax::Line::Named(text(table, 1, col).into()),
            None => syntax::Line::Bare("made".into()),
        };
        if !edition.has_columns_in_place(table, last) {
            let last = self.last.max(table.used().cols);
            self.legend.columns = (1..=last).map(source).collect();
        }
        Some(self.legend)
    }

    /// If no rule explains a step, the cells that have to be the same again for it to be made: its
    /// own, if they are few and not empty, and else their rows. A month or a year that was typed is
    /// known by the periods that it replaces, or else by the first row of data.
    fn witnesses(&self, step: &Step) -> Vec<Cell> {
        let (table, texts) = (self.table, self.table.pool().texts());
        let types_period = step.typed().iter().any(|&it| is_dated(texts.of(it)));
        // To be found by its labels is enough for a row that is only deleted, checked or given a role.
        let is_found =
            step.is::<Guard>() || step.is::<Role>() || (step.is::<Delete>() && !self.is_unlabelled);
        if !types_period
            && !matches!(step.edit, Edit::Small(_))
            && (is_found || self.picked.is_empty())
        {
            return Vec::new();
        }
        let renamed = step
            .columns()
            .into_iter()
            .flatten()
            .map(|col| Cell { row: 1, col });
        let own = step
            .rects()
            .into_iter()
            .flat_map(Rect::cells)
            .chain(renamed);
        let mut cells = Vec::from_iter(own.take(MOST_WITNESSES as usize));
        let value = |it: &Cell| text(table, it.row, it.col);
        let mut rows = self.picked.clone();
        if types_period && rows.is_empty() {
            cells.retain(|it| is_changing(&value(it)));
            rows.push(self.mark(Mark::First));
        }
        if self.is_unlabelled || cells.iter().all(|it| value(it).is_empty()) {
            let cols = Span::between(1, table.used().cols.clamp(1, MOST_WITNESSES));
            for &row in rows.iter().take(MOST_WITNESSES as usize) {
                // A blank row is known by the one above it.
                let row_at = |row| Rect {
                    rows: Span::one(row),
                    cols,
                };
                let is_blank = row > 1 && table.values(row_at(row)).next().is_none();
                cells.extend(row_at(row - u32::from(is_blank)).cells());
            }
        }
        cells.sort();
        cells.dedup();
        cells
    }

    fn mark(&self, mark: Mark) -> u32 {
        mark.row(&self.writer.edition, self.table)
    }

    /// The edit with letters in place of the names in its lists.
    fn place_all(&mut self, edit: &Edit) -> Edit {
        // What these two do to the reading and the columns is followed only in a line of `fit`.
        self.is_plain &= !edit.is::<Unpivot>() && !edit.is::<Role>();
        // A list of names keeps the header out of this comparison, which letters would not.
        let compares = matches!(
            edit.as_operation(),
            Some(Delete {
                selection: Selection::Duplicate(_),
                ..
            })
        );
        edit.with_places(|place| match place {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                self.range(range, edit)
            }
            Place::Rightwards(first, count) => {
                self.rows(Span::one(first.row), first.col);
                (self.is_plain, self.last) = (false, self.last.max(first.col + count - 1));
            }
            Place::Lines(lines) if lines.dimension() == Dimension::Row => {
                let mut spans = resolved(lines, self.table);
                if edit.is::<Delete>() {
                    spans = each(&spans).into_iter().map(Span::one).collect();
                }
                // These are just the rows that it gives, even if they are all that there are.
                for row in spans.iter().flat_map(|it| [it.first, it.last]) {
                    self.rows(Span::one(row), 1);
                }
                *lines = Lines::of_spans(Dimension::Row, &spans).unwrap_or(lines.clone());
            }
            Place::Lines(lines) if compares && lines.has_name() => {}
            Place::Lines(lines) => {
                *lines =
                    Lines::of_spans(Dimension::Col, &self.letters(lines)).unwrap_or(lines.clone());
            }
            Place::Before(_, syntax::Line::At(1)) => {}
            Place::Before(Dimension::Row, &mut syntax::Line::At(row)) => self.start(row),
            Place::Column(line) | Place::Before(_, line) => self.line(line),
            Place::Rows(rows) => self.rows(*rows, 1),
            Place::Condition(condition) => {
                let is_on_rows = condition.dimension() == Dimension::Row;
                for line in condition.clauses_mut().flat_map(|it| &mut it.place) {
                    match *line {
                        syntax::Line::At(row) if !is_on_rows => self.rows(Span::one(row), 1),
                        _ => self.line(line),
                    }
                }
            }
        })
    }

    /// A name is spelled as the header has it. One that no column has yet is that of a new column.
    fn line(&mut self, line: &mut syntax::Line) {
        if let Some(col) = column(line, self.table) {
            self.is_plain &= line.is_named() && self.writer.has_lasting_name(self.table, col);
            self.last = self.last.max(col);
            let name = text(self.table, 1, col);
            if let syntax::Line::Named(typed) = line
                && syntax::loosely(typed) == syntax::loosely(&name)
            {
                *typed = name.into();
            }
        }
    }

    /// A span needs the legend, since other columns may come to stand within it.
    fn letters(&mut self, lines: &Lines) -> Vec<Span> {
        let (mut all, spans) = (Vec::new(), resolved(lines, self.table));
        let is_lasting =
            |it: &Span| it.len() == 1 && self.writer.has_lasting_name(self.table, it.first);
        let are_names = lines
            .clone()
            .into_each()
            .is_some_and(|it| it.iter().all(syntax::Line::is_named));
        self.is_plain &= are_names && spans.iter().all(is_lasting);
        self.last = spans.iter().map(|it| it.last).fold(self.last, u32::max);
        if !lines.is_open() {
            return spans;
        }
        for part in lines.parts() {
            let open =
                |it: Span| Span::between(it.first, if part.is_open() { OPEN } else { it.last });
            all.extend(resolved(&part, self.table).into_iter().map(open));
        }
        all
    }

    fn range(&mut self, range: &mut Range, edit: &Edit) {
        // A block that is copied lands with its corner at the target, however long it is.
        let is_corner = edit
            .as_operation()
            .is_some_and(|it: &CopyRange| it.source.cell().is_none() && it.target == *range);
        let mut pieces = range.pieces().to_vec();
        self.is_plain &= pieces.is_empty() || *range == Range::ALL;
        if let Some(cols) = range.columns() {
            let rows = if cols.has_name() {
                Extent::From(2)
            } else {
                Extent::Used
            };
            let piece = |cols| Extents {
                rows,
                cols: Extent::Closed(cols),
            };
            pieces = self.letters(cols).into_iter().map(piece).collect();
        }
        for piece in &mut pieces {
            let mut left = 1;
            if let Extent::From(first) = piece.cols {
                piece.cols = Extent::Closed(Span::between(first, OPEN));
            } else if let Extent::Closed(cols) = piece.cols {
                (left, self.last) = (cols.first, self.last.max(cols.last % OPEN));
            }
            match piece.rows {
                Extent::Used => {}
                Extent::Closed(rows) if !is_corner || rows.len() > 1 => self.rows(rows, left),
                Extent::Closed(Span { first, .. }) | Extent::From(first) => self.start(first),
            }
        }
        *range = Range::of_pieces(pieces).unwrap_or(range.clone());
    }

    /// `left` is the first column that the rows are given for.
    fn rows(&mut self, rows: Span, left: u32) {
        if rows.len() > 1 {
            self.start(rows.first);
        }
        let is_whole = || {
            rows.len() > 1
                && rows.first <= self.mark(Mark::First)
                && rows.last >= self.mark(Mark::Last)
        };
        if rows.last <= self.mark(Mark::Header) {
            self.above_body(rows.last, left);
        } else if !is_whole() {
            self.in_body(rows.last);
        } else if rows.last < self.mark(Mark::Bottom) {
            self.near(rows.last, Mark::Last);
        } else if rows.last > self.mark(Mark::Bottom) && rows.last >= self.mark(Mark::End) {
            self.near(rows.last, Mark::End);
        } else {
            self.near(rows.last, Mark::Bottom);
        }
    }

    /// The first row of a range.
    fn start(&mut self, row: u32) {
        match self.mark(Mark::Header) {
            _ if row == 1 => {}
            header if row <= header => self.above_body(row, 1),
            header if row == header + 1 => self.near(row, Mark::Header),
            _ if row <= self.mark(Mark::First) => self.near(row, Mark::First),
            _ => self.in_body(row),
        }
    }

    fn above_body(&mut self, row: u32, col: u32) {
        let (edition, top) = (&self.writer.edition, self.mark(Mark::Top));
        let line = (row < top).then(|| TitleLine::at(edition, self.table, Cell { row, col }));
        match line.flatten() {
            Some(line) => self.anchor(row, Anchor::Title(line)),
            None if row <= top && row < self.mark(Mark::Header) => self.near(row, Mark::Top),
            None => self.near(row, Mark::Header),
        }
    }

    fn in_body(&mut self, row: u32) {
        let (edition, source) = (
            &self.writer.edition,
            self.writer.edition.roles.source(self.table, row),
        );
        let label = source.map(|it| edition.label(it)).unwrap_or_default();
        // Whoever picks the row of 2026 may mean the latest year, so a period is no name for a row.
        let is_word = |it: &String| {
            it.len() > 2 && it.chars().all(char::is_alphabetic) && month_named(it).is_none()
        };
        let is_name = !label.is_empty() && (!is_dated(&label) || words(&label).iter().any(is_word));
        self.picked.push(row);
        if is_name && !self.writer.is_sorted && source.as_slice() == edition.rows_labelled(&label) {
            let end = source.and_then(|row| edition.total_end(row));
            return self.anchor(row, Anchor::Labelled(label, end));
        }
        self.is_unlabelled = true;
        let is_added = source.is_none() && row >= self.mark(Mark::End);
        self.near(row, if is_added { Mark::End } else { Mark::Header });
    }

    /// Once the title is gone, a header of one row is in row 1 of every edition.
    fn near(&mut self, row: u32, mark: Mark) {
        let at = self.mark(mark);
        if mark != Mark::Header || at != 1 || (!self.writer.is_whole && !self.is_plain) {
            self.anchor(row, Anchor::Near(mark, i64::from(row) - i64::from(at)));
        }
    }

    fn anchor(&mut self, row: u32, anchor: Anchor) {
        self.is_plain = false;
        self.legend.rows.entry(row).or_insert(anchor);
    }
}
