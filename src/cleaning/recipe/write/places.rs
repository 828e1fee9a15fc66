//! Saying the places of any edit so that they fit another edition. This knows no edit by its name.

use super::names::MOST_NAMES;
use super::step::{Step, cells, column, crossed, listed, spans};
use super::writer::Writer;
use crate::anatomy::Anatomy;
use crate::cleaning::recipe::script::{Action, OTHERS, has_words};
use crate::edits::{CopyRange, Edit, Keep, Place, Set, UnmergeRange};
use crate::syntax::{Condition, Extent, Extents, Line, Lines, Range, Test};
use crate::table::{Dimension, Shape, SmallEdit, Span};
use crate::values::period::is_dated;

/// The ways to say an edit, from the one that fits the most editions.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// As `all` or `[OTHERS]`, and with `LIKE` for a value that has a period in it.
    Widely,
    Named,
    Lettered,
}

/// One try at rewording an edit, with what it relies on.
struct Wording<'w> {
    writer: &'w Writer<'w>,
    edit: &'w Edit,
    way: Way,
    /// The last column that is given by its letters, or 0.
    pin: u32,
    counts_rows: bool,
    /// The columns that `[OTHERS]` stands for, if it has been used.
    others: Option<Vec<u32>>,
}

impl Writer<'_> {
    /// The first way to say a step that does the same here; `None` if it was for this edition alone.
    pub(super) fn reword(&mut self, step: &Step) -> Option<Action> {
        let spell = |edit: &Edit| edit.spell(&step.before.pool().texts());
        let (typed, mut tried) = (spell(&step.edit), String::new());
        for way in [Way::Widely, Way::Named, Way::Lettered] {
            let (writer, edit) = (&*self, &step.edit);
            let mut wording = Wording {
                writer,
                edit,
                way,
                pin: 0,
                counts_rows: false,
                others: None,
            };
            let Some(edit) = wording.rewrite(step) else {
                continue;
            };
            let Wording {
                pin,
                counts_rows,
                others,
                ..
            } = wording;
            let line = spell(&edit);
            if std::mem::replace(&mut tried, line.clone()) == line {
                continue;
            }
            let fixed = self.fixed;
            let action = match (others, self.head) {
                (Some(values), Some(head)) => {
                    let mut labels: Vec<u32> = (1..=self.table.used().cols).collect();
                    labels.retain(|col| values.binary_search(col).is_err());
                    Action::Others(head, self.columns(&labels), edit)
                }
                _ => Action::Edit(edit),
            };
            if line == typed || self.gives(&action, &step.after) {
                self.pin(pin);
                if counts_rows {
                    self.count_rows();
                }
                return Some(action);
            }
            self.fixed = fixed;
        }
        None
    }
}

impl Wording<'_> {
    fn rewrite(&mut self, step: &Step) -> Option<Edit> {
        if let Edit::Small(SmallEdit::Merge(a, b)) = step.edit {
            self.in_header(a.row.max(b.row), a.col.max(b.col))?;
        }
        let (mut index, mut is_said) = (0, true);
        let edit = self.edit.with_places(|place| {
            is_said &= self.say(place, index).is_some();
            index += 1;
        });
        is_said.then_some(edit)
    }

    /// `None` if the place picks some rows of data and not others. It is the edit's `index`th.
    fn say(&mut self, place: Place, index: usize) -> Option<()> {
        match place {
            Place::Cells(range) | Place::Block(range) => *range = self.range(range, index, None)?,
            Place::Along(along, range) => *range = self.range(range, index, Some(along))?,
            Place::Rightwards(first, count) => self.in_header(first.row, first.col + count - 1)?,
            Place::Rows(rows) => self.in_header(rows.last, 0)?,
            Place::Before(Dimension::Row, &mut Line::At(row)) => self.in_header(row - 1, 0)?,
            Place::Before(Dimension::Row, _) | Place::Before(_, Line::At(1)) => {}
            Place::Before(_, line) | Place::Column(line) => self.column(line),
            Place::Lines(lines) if lines.dimension() == Dimension::Row => return None,
            Place::Lines(lines) => *lines = self.columns(lines),
            Place::Condition(condition) => self.condition(condition),
        }
        Some(())
    }

    /// Keeps an address as it is, if it is no lower than the header.
    fn in_header(&mut self, row: u32, col: u32) -> Option<()> {
        (self.counts_rows, self.pin) = (true, self.pin.max(col));
        (row <= self.writer.top()).then_some(())
    }

    fn column(&mut self, line: &mut Line) {
        let Some(col) = column(line, &self.writer.table) else {
            return;
        };
        match self.writer.name(col).filter(|_| self.way != Way::Lettered) {
            Some(name) => *line = name,
            // A name that is data may be another next time.
            None if line.is_named()
                && (self.way == Way::Lettered || !self.is_named_by_data(col)) => {}
            None => (*line, self.pin) = (Line::At(col), self.pin.max(col)),
        }
    }

    /// The column, if it is named after a period.
    fn period(&self, line: &Line) -> Option<u32> {
        let col = column(line, &self.writer.table)?;
        (self.way == Way::Widely && is_dated(&self.writer.text(1, col))).then_some(col)
    }

    fn is_named_by_data(&self, col: u32) -> bool {
        let name = self.writer.text(1, col);
        self.writer.is_value(col)
            || (self.writer.in_start(col).is_none() && name == self.writer.text(2, col))
    }

    fn condition(&mut self, condition: &mut Condition) {
        let is_on_rows = condition.dimension() == Dimension::Row;
        self.counts_rows |= !is_on_rows;
        let may_loosen = self.way == Way::Widely && self.edit.as_operation::<Keep>().is_none();
        for clause in condition.clauses_mut() {
            let is_gap = clause.test.equal_to() == Some("");
            if let Some(line) = clause.place.as_mut().filter(|_| is_on_rows) {
                // A row that lacks its figures lacks them in any month, so the name need not last.
                if is_gap && let Some(col) = self.period(line) {
                    *line = Line::At(col);
                }
                self.column(line);
            }
            let value = clause
                .test
                .equal_to()
                .filter(|it| may_loosen && is_dated(it));
            if let Some(like) = value.map(Test::like).filter(|_| !self.edit.is_guard()) {
                clause.test = like;
            }
        }
    }

    fn columns(&mut self, typed: &Lines) -> Lines {
        let cols = listed(typed, &self.writer.table);
        if let Some(names) = self.names(&cols, typed.has_name(), true) {
            return names;
        }
        // A name that is data may be another next time.
        let has_data_names = typed.has_name() && cols.iter().any(|&it| self.writer.is_value(it));
        if self.way == Way::Widely
            && has_data_names
            && let Some(letters) = Lines::of_spans(Dimension::Col, &spans(&cols))
        {
            let last = cols.iter().copied().max().unwrap_or(0);
            self.pin = self.pin.max(last + u32::from(typed.is_open()));
            return match (typed.is_open(), &spans(&cols)[..]) {
                (true, [span]) => Lines::onwards(Line::At(span.first)),
                _ => letters,
            };
        }
        if !typed.has_name() || typed.has_span() {
            // An open end would take in whatever is new, which is right only for unpivoted columns.
            let is_open = typed.is_open() && !cols.iter().all(|&col| self.writer.is_value(col));
            let last = cols.iter().copied().max().unwrap_or(0);
            self.pin = self.pin.max(last + u32::from(is_open));
        }
        typed.clone()
    }

    /// The columns by name, or as the others. `is_named` is whether they were typed so.
    fn names(&mut self, cols: &[u32], is_named: bool, is_list: bool) -> Option<Lines> {
        let writer = self.writer;
        let is_alone = is_list || self.edit.as_operation::<CopyRange>().is_none();
        if self.way == Way::Widely && is_alone && self.are_the_values(cols) {
            self.others = Some(cols.to_vec());
            self.counts_rows |= writer.head.is_some_and(|head| head.first > 1);
            return Lines::named([OTHERS]);
        }
        match cols {
            _ if self.way == Way::Lettered => None,
            _ if cols.len() <= MOST_NAMES => writer.names(cols),
            _ if is_named || spans(cols).len() > 1 => None,
            [first, .., last] => writer
                .names(cols)
                .filter(|it| it.count() <= MOST_NAMES)
                .or_else(|| Some(Lines::between(writer.name(*first)?, writer.name(*last)?))),
            _ => None,
        }
    }

    /// Whether these are just the columns that will be unpivoted, and hold figures.
    fn are_the_values(&self, cols: &[u32]) -> bool {
        let (writer, table) = (self.writer, &self.writer.table);
        let values = (1..=table.used().cols).filter(|&col| writer.is_value(col));
        if cols.len() < 2 || !values.eq(cols.iter().copied()) {
            return false;
        }
        let block = Anatomy::read(table, writer.progress).ok().zip(writer.head);
        let block = block.map(|(anatomy, head)| anatomy.under(head));
        block.is_some_and(|block| !cols.iter().any(|&col| has_words(&block, col)))
    }

    fn range(&mut self, typed: &Range, index: usize, along: Option<Dimension>) -> Option<Range> {
        let (writer, used) = (self.writer, self.writer.table.used());
        let Some(cells) = cells(typed, &writer.table).filter(|_| *typed != Range::ALL) else {
            return Some(typed.clone());
        };
        let (rows, top, copy) = (
            cells.hull().rows,
            writer.top(),
            self.edit.as_operation::<CopyRange>(),
        );
        let mut cols = crossed(cells.rects(), Dimension::Col);
        if self.may_widen() {
            cols.retain(|&col| col <= used.cols);
        }
        let last = cols.last().copied().unwrap_or(0);
        let is_all_columns = cols.len() as u32 == used.cols && last == used.cols;

        if rows.last <= top {
            self.counts_rows = true;
            if self.may_widen() && (self.way != Way::Lettered || is_all_columns) {
                let (rows, cols) = (Extent::Closed(rows), Extent::Used);
                return Some(Range::One(Extents { rows, cols }));
            }
            if writer.head.is_some_and(|head| rows.last >= head.first) {
                self.pin = self.pin.max(last);
            }
            return Some(typed.clone());
        }

        // Several cells may be copied to the top of a column.
        let is_corner = index == 1
            && copy.is_some_and(|copy| copy.source.cell().is_none())
            && cells.area() == 1
            && rows.first == top + 1;
        if !is_corner && !self.means_whole_columns(typed, &cells, cols.len()) {
            return None;
        }
        let is_whole = rows.first == 1 || self.way == Way::Widely;
        if self.way != Way::Lettered && is_all_columns && self.may_widen() && is_whole {
            return Some(Range::ALL);
        }
        let is_named = typed.columns().is_some_and(Lines::has_name);
        let keeps_order = copy.is_some() || along == Some(Dimension::Col);
        if (!keeps_order || cols.len() == 1)
            && let Some(names) = self.names(&cols, is_named, false)
        {
            return Some(Range::Columns(names.into()));
        }
        if is_named
            && typed
                .columns()
                .is_some_and(|it| !it.has_span() || cols.len() > MOST_NAMES)
        {
            return Some(typed.clone());
        }
        self.pin = self.pin.max(last);
        self.counts_rows |= rows.first > 1;
        match rows.first {
            _ if is_corner => Some(typed.clone()),
            1 => Lines::of_spans(Dimension::Col, &spans(&cols)).map(Range::of_columns),
            first => Range::from_row(first.min(top + 1), &spans(&cols)),
        }
    }

    /// Whether `cells`, which were typed as `range` and lie in `cols` columns, stand for all rows.
    fn means_whole_columns(&self, range: &Range, cells: &Shape, cols: usize) -> bool {
        let rows: Span = cells.hull().rows;
        let is_whole = rows.first <= self.writer.top() + 1
            && rows.last >= self.writer.table.used().rows
            && cells.area() >= u64::from(rows.len()) * cols as u64;
        // One cell is no column, even in a table of one row.
        let is_cell = range.cell().is_some();
        if self.edit.is_guard() || self.edit.as_operation::<Set>().is_some() {
            return is_whole && !is_cell;
        }
        let is_unmerging = self.edit.as_operation::<UnmergeRange>().is_some();
        is_whole || is_unmerging || (self.may_widen() && !is_cell)
    }

    /// Whether doing it to more cells than were pointed at is what was meant, if that changes no more.
    fn may_widen(&self) -> bool {
        let is_unmerging = self.edit.as_operation::<UnmergeRange>().is_some();
        is_unmerging || !(self.edit.points_at_cells() || self.edit.is_guard())
    }
}
