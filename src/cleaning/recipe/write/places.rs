//! Writing any edit so that it means the same in another edition. This knows an edit by its places.
//!
//! One that has only names that will last is written as it is. Any other gets a legend that
//! says what its letters and numbers stood for.

use super::Writer;
use super::step::{OwnStep, column, resolved};
use crate::cleaning::recipe::script::{
    Anchor, Correction, Legend, Manner, Mark, OPEN, TitleLine, with_allowed,
};
use crate::edits::{
    Compute, CopyRange, Delete, Edit, Guard, Place, Role, Selection, Unpivot, is_blank_line,
    is_void,
};
use crate::syntax::{Extent, Extents, Header, Line, Lines, Range, loosely};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::month_named;
use crate::values::period::{is_changing, is_dated};

/// An edit by hand is known by at most so many cells of so many rows.
const MOST_WITNESSES: u32 = 10;

impl Writer<'_> {
    /// Writes the line for a step of the session's.
    pub(super) fn write_own(&mut self, step: &OwnStep, mut manner: Manner) {
        let mut draft = LegendDraft::new(self, &step.before);
        let placed = draft.place(&step.edit);
        let cells = draft.witnesses(step);
        let rects = Vec::from_iter(cells.iter().copied().map(Rect::from));
        if let Some(range) = Range::of_rects(&rects) {
            draft.place(&Edit::new(Guard::Was(range.clone(), Vec::new())));
            // The puzzle's MERGE lists no places, so it is made only at the very same addresses.
            draft.is_needed = !matches!(step.edit, Edit::Small(_));
            manner = Manner::ByHand(Correction {
                step: step.id,
                cells: range,
                values: Vec::from_iter(cells.iter().map(|it| step.before.text(it.row, it.col))),
            });
        }
        let line = draft.into_line(&step.edit, &placed, &manner);
        self.lines.push(with_allowed(&line, &step.doubts));
        self.so_far.has_picked_rows |= matches!(manner, Manner::ByHand(_)) && !step.is::<Delete>();
    }

    pub(super) fn write_check(
        &mut self,
        table: &Table,
        guard: Guard,
        had: Option<&str>,
        allowed: &[String],
    ) {
        let (mut draft, edit) = (LegendDraft::new(self, table), Edit::new(guard));
        let placed = draft.place(&edit);
        let line = draft.into_line(&edit, &placed, &Manner::Check(had.map(Into::into)));
        self.lines.push(with_allowed(&line, allowed));
    }
}

/// What is noted while the places of an edit are gone through.
struct LegendDraft<'w> {
    writer: &'w Writer<'w>,
    table: &'w Table,
    legend: Legend,
    /// Whether the edit has more than lasting names, and so needs the legend.
    is_needed: bool,
    /// From the first column that it gives to the last, and whether it has an open end too.
    cols: Option<Span>,
    is_open: bool,
    /// The rows of data that it tells from the others, and whether one of those has no label of its own.
    picked: Vec<u32>,
    is_unlabelled: bool,
}

impl<'w> LegendDraft<'w> {
    fn new(writer: &'w Writer<'w>, table: &'w Table) -> Self {
        LegendDraft {
            writer,
            table,
            legend: Legend::default(),
            is_needed: false,
            cols: None,
            is_open: false,
            picked: Vec::new(),
            is_unlabelled: false,
        }
    }

    fn row(&self, mark: Mark) -> u32 {
        self.writer.row(mark, self.table)
    }

    /// The line with the edit as it was `typed` or, with the legend, as it is `placed`.
    fn into_line(mut self, typed: &Edit, placed: &Edit, manner: &Manner) -> String {
        let texts = self.table.pool().texts();
        if !self.is_needed {
            return manner.spell(typed.spell(&texts));
        }
        self.list_columns();
        format!("{} {}", self.legend, manner.spell(placed.spell(&texts)))
    }

    /// Notes what the columns that the edit gives are, unless they stand where they stood in the file.
    fn list_columns(&mut self) {
        let (edition, table) = (&self.writer.edition, self.table);
        let Some(mut cols) = self.cols else {
            return;
        };
        if self.is_open {
            cols.last = cols.last.max(table.used().cols);
        }
        let is_in_place = |col| edition.index(col, table) == Some(col as usize - 1);
        if cols.iter().all(is_in_place)
            && (!self.is_open || cols.last as usize >= edition.new.len())
        {
            return;
        }
        let header = Header::of(table);
        self.legend.skipped = cols.first - 1;
        for col in cols.iter() {
            let name = table.text(1, col);
            let is_named =
                || self.writer.has_lasting_name(table, col) && header.find(&name).is_ok();
            self.legend.columns.push(match edition.index(col, table) {
                Some(index) => Line::At(index as u32 + 1),
                None if is_named() => Line::Named(name.into()),
                None => Line::Bare(format!("made{}", edition.made(table, col).count()).into()),
            });
        }
    }

    fn mention(&mut self, mut cols: Span) {
        if cols.last == OPEN {
            (cols.last, self.is_open) = (cols.first, true);
        }
        self.cols = Some(self.cols.map_or(cols, |it| it.hull(cols)));
    }

    /// If no rule explains a step, the cells that have to be the same again for it to be made: its
    /// own, if they are not empty, and else their rows. A month or a year that was typed is known by
    /// the periods that it replaces, or else by the first row of data.
    fn witnesses(&self, step: &OwnStep) -> Vec<Cell> {
        let (table, texts) = (self.table, self.table.pool().texts());
        let types_period = step.typed().iter().any(|&it| is_dated(texts.of(it)));
        // To be found by its labels is enough for a row that is only deleted, checked or given a role.
        let is_found =
            step.is::<Guard>() || step.is::<Role>() || (step.is::<Delete>() && !self.is_unlabelled);
        let is_explained = is_found || self.picked.is_empty();
        if is_found && step.is::<Delete>() {
            return self.void_figures();
        } else if is_explained && !types_period && !matches!(step.edit, Edit::Small(_)) {
            return Vec::new();
        }
        let names = step.columns().into_iter().flatten().map(Cell::header);
        let own = step.rects().into_iter().flat_map(Rect::cells).chain(names);
        let mut cells = Vec::from_iter(own.take(MOST_WITNESSES as usize));
        let (mut rows, value) = (self.picked.clone(), |it: &Cell| table.text(it.row, it.col));
        if types_period && rows.is_empty() {
            cells.retain(|it| is_changing(&value(it)));
            rows.push(self.row(Mark::First));
        }
        if self.is_unlabelled || cells.iter().all(|it| value(it).is_empty()) {
            let cols = Span::between(1, table.used().cols.clamp(1, MOST_WITNESSES));
            for &row in rows.iter().take(MOST_WITNESSES as usize) {
                // A blank row is known by the one above it.
                let is_blank = row > 1 && is_blank_line(table, Dimension::Row, row);
                cells.extend(Rect::row(row - u32::from(is_blank), cols).cells());
            }
        }
        cells.sort();
        cells.dedup();
        cells
    }

    /// The cells for the figures of the rows that are picked, if those have none. Such rows may have
    /// been deleted for that, and not for their labels.
    fn void_figures(&self) -> Vec<Cell> {
        let (edition, table, mut cells) = (&self.writer.edition, self.table, Vec::new());
        let is_figure = |&col: &u32| {
            edition
                .index(col, table)
                .is_some_and(|it| edition.has_figures(it))
        };
        for &row in self.picked.iter().take(MOST_WITNESSES as usize) {
            let cols = (1..=table.used().cols).filter(is_figure);
            cells.extend(
                cols.take(MOST_WITNESSES as usize)
                    .map(|col| Cell { row, col }),
            );
        }
        match cells.iter().all(|&cell| is_void(table, cell.into())) {
            true => cells,
            false => Vec::new(),
        }
    }

    /// Notes the places of an edit, and gives it with letters in place of the names in its lists.
    fn place(&mut self, edit: &Edit) -> Edit {
        // What these two do to the reading and the columns is followed only in a line of `fit`.
        self.is_needed |= edit.is::<Unpivot>() || edit.is::<Role>();
        let selection = edit.as_operation().map(|it: &Delete| &it.selection);
        let drops_duplicates = matches!(selection, Some(Selection::Duplicate(_)));
        edit.with_places(|place| match place {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                self.range(range, edit)
            }
            Place::Rightwards(first, count) => {
                self.rows(Span::one(first.row), first.col);
                self.mention(Span::between(first.col, first.col + count - 1));
                self.is_needed = true;
            }
            Place::Lines(lines) if lines.dimension() == Dimension::Row => {
                let mut spans = resolved(lines, self.table);
                if edit.is::<Delete>() {
                    spans = Span::each(&spans).into_iter().map(Span::one).collect();
                }
                // These are just the rows that it gives, even if they are all that there are.
                for row in spans.iter().flat_map(|it| [it.first, it.last]) {
                    self.rows(Span::one(row), 1);
                }
                *lines = Lines::of_spans(Dimension::Row, &spans).unwrap_or(lines.clone());
            }
            // Names keep the header out of the search for duplicates, which letters would not.
            Place::Lines(lines) if drops_duplicates && lines.has_name() => {}
            Place::Lines(lines) => {
                // A column that was to be deleted may be missing.
                self.is_needed |= selection.is_some();
                let mut spans = self.letters(lines);
                if let ([cols], true) = (&mut spans[..], edit.is::<Compute>())
                    && self.has_all_made(*cols)
                {
                    cols.last = OPEN;
                    self.mention(*cols);
                }
                let letters = Lines::of_spans(Dimension::Col, &spans);
                *lines = letters.unwrap_or(lines.clone());
            }
            Place::Before(_, Line::At(1)) => {}
            Place::Before(Dimension::Row, &mut Line::At(row)) => self.start(row),
            Place::Column(line) | Place::Before(_, line) => self.line(line),
            Place::Rows(rows) => self.rows(*rows, 1),
            Place::Condition(condition) => {
                let is_on_rows = condition.dimension() == Dimension::Row;
                for line in condition.clauses_mut().flat_map(|it| &mut it.place) {
                    match *line {
                        Line::At(row) if !is_on_rows => self.rows(Span::one(row), 1),
                        _ => self.line(line),
                    }
                }
            }
        })
    }

    /// A name is spelled as the header has it. One that no column has yet is that of a new column.
    fn line(&mut self, line: &mut Line) {
        let Some(col) = column(line, self.table) else {
            return;
        };
        self.is_needed |= !line.is_named() || !self.writer.has_lasting_name(self.table, col);
        self.mention(Span::one(col));
        let name = self.table.text(1, col);
        if matches!(line, Line::Named(typed) if loosely(typed) == loosely(&name)) {
            *line = Line::Named(name.into());
        }
    }

    /// Whether a span has all of several columns that edits made at the end of the table. A `SUM` of the
    /// columns of a `PIVOT` means whichever it makes.
    fn has_all_made(&self, cols: Span) -> bool {
        let made = self.writer.edition.made(self.table, self.table.used().cols);
        cols.len() > 1 && cols.last == self.table.used().cols && made.eq(cols.iter())
    }

    /// A span needs the legend, since other columns may come to stand within it.
    fn letters(&mut self, lines: &Lines) -> Vec<Span> {
        let mut spans = resolved(lines, self.table);
        let is_lasting =
            |it: &Span| it.len() == 1 && self.writer.has_lasting_name(self.table, it.first);
        let are_names = (lines.clone().into_each()).is_some_and(|it| it.iter().all(Line::is_named));
        self.is_needed |= !are_names || !spans.iter().all(is_lasting);
        if lines.is_open() {
            spans.clear();
            for part in lines.parts() {
                for cols in resolved(&part, self.table) {
                    let last = if part.is_open() { OPEN } else { cols.last };
                    spans.push(Span::between(cols.first, last));
                }
            }
        }
        spans.iter().for_each(|&cols| self.mention(cols));
        spans
    }

    fn range(&mut self, range: &mut Range, edit: &Edit) {
        // A block that is copied lands with its corner at the target, however long it is.
        let copy = edit.as_operation::<CopyRange>();
        let is_corner = copy.is_some_and(|it| it.source.cell().is_none() && it.target == *range);
        let mut pieces = range.pieces().to_vec();
        self.is_needed |= !pieces.is_empty() && *range != Range::ALL;
        if let Some(listed) = range.columns() {
            let rows = match listed.has_name() {
                true => Extent::From(2),
                false => Extent::Used,
            };
            let cols = self.letters(listed).into_iter().map(Extent::Closed);
            pieces = cols.map(|cols| Extents { rows, cols }).collect();
        }
        for piece in &mut pieces {
            if let Extent::From(first) = piece.cols {
                piece.cols = Extent::Closed(Span::between(first, OPEN));
            }
            let mut left = 1;
            if let Extent::Closed(cols) = piece.cols {
                self.mention(cols);
                left = cols.first;
            }
            match piece.rows {
                Extent::Used => {}
                Extent::Closed(rows) if !is_corner || rows.len() > 1 => self.rows(rows, left),
                Extent::Closed(Span { first, .. }) | Extent::From(first) => self.start(first),
            }
        }
        *range = Range::of_pieces(pieces).unwrap_or(range.clone());
    }

    /// Rows that take in all the data end where the data ends next time. `left` is their first column.
    fn rows(&mut self, rows: Span, left: u32) {
        if rows.len() > 1 {
            self.start(rows.first);
        }
        let is_whole = rows.len() > 1 && self.writer.covers_data(rows, self.table);
        let bottom = || self.row(Mark::Bottom);
        match rows.last {
            row if row <= self.row(Mark::Header) => self.above_body(row, left),
            row if !is_whole => self.in_body(row),
            row if row < bottom() => self.near(row, Mark::Last),
            row if row > bottom() && row >= self.row(Mark::End) => self.near(row, Mark::End),
            row => self.near(row, Mark::Bottom),
        }
    }

    /// The first row of a range.
    fn start(&mut self, row: u32) {
        match self.row(Mark::Header) {
            _ if row == 1 => {}
            header if row <= header => self.above_body(row, 1),
            header if row == header + 1 => self.near(row, Mark::Header),
            _ if row <= self.row(Mark::First) => self.near(row, Mark::First),
            _ => self.in_body(row),
        }
    }

    fn above_body(&mut self, row: u32, col: u32) {
        let (edition, top) = (&self.writer.edition, self.row(Mark::Top));
        let line = (row < top).then(|| TitleLine::at(edition, self.table, Cell { row, col }));
        match line.flatten() {
            Some(line) => self.anchor(row, Anchor::Title(line)),
            None if row <= top && row < self.row(Mark::Header) => self.near(row, Mark::Top),
            None => self.near(row, Mark::Header),
        }
    }

    /// A row is known by its labels, if no other has them. Any other is counted from the header.
    fn in_body(&mut self, row: u32) {
        if self.picked.last() == Some(&row) {
            return;
        }
        self.picked.push(row);
        let edition = &self.writer.edition;
        let source = edition.roles.source(self.table, row);
        if let Some(source) = source.filter(|_| !self.writer.so_far.is_sorted)
            && let label = edition.label(source)
            && is_name(&label)
            && edition.rows_labelled(&label) == [source]
        {
            return self.anchor(row, Anchor::Labelled(label, edition.total_end(source)));
        }
        self.is_unlabelled = true;
        let is_added = source.is_none() && row >= self.row(Mark::End);
        self.near(row, if is_added { Mark::End } else { Mark::Header });
    }

    /// Once the title is gone, a header of one row is in row 1 of every edition and needs no anchor.
    /// A mend cannot count on that.
    fn near(&mut self, row: u32, mark: Mark) {
        let at = self.row(mark);
        if mark != Mark::Header || at != 1 || (!self.writer.passage.is_whole && self.is_needed) {
            self.anchor(row, Anchor::Near(mark, i64::from(row) - i64::from(at)));
        }
    }

    fn anchor(&mut self, row: u32, anchor: Anchor) {
        self.is_needed = true;
        self.legend.rows.entry(row).or_insert(anchor);
    }
}

/// Whoever picks the row of 2026 may mean the latest year, so a mere period is no name for a row.
fn is_name(label: &str) -> bool {
    let is_word =
        |it: &str| it.len() > 2 && it.chars().all(char::is_alphabetic) && month_named(it).is_none();
    !label.is_empty()
        && (label.split(|c: char| !c.is_alphanumeric()).any(is_word) || !is_dated(label))
}
