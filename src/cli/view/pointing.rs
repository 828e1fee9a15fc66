//! The keys that work on the selection, or else at the cursor. Each spells ordinary commands, runs
//! them and shows them.

use super::places;
use super::state::View;
use crate::base::error::{Error, Result};
use crate::base::text::quote;
use crate::syntax::spell_name;
use crate::table::{Dimension, Rect, Shape, Span};
use crate::values::trim;

impl View<'_> {
    pub(super) fn set_value(&mut self, text: &str) -> Result<()> {
        if self.moment.text(self.cursor) == text {
            return Ok(());
        }
        self.make(format!("SET {} {}", self.cursor, quote(text)))
    }

    /// Empties the selection, or else the cell.
    pub(super) fn clear(&mut self) -> Result<()> {
        self.check_editable()?;
        match self.selection() {
            Some(rect) => self.make(format!("SET {} EMPTY", places::range(&self.moment, rect)?)),
            None if self.moment.value(self.cursor).is_none() => Ok(()),
            None => self.make(format!("SET {} EMPTY", self.cursor)),
        }
    }

    pub(super) fn merge(&mut self) -> Result<()> {
        self.check_editable()?;
        self.check_unfiltered("a merge")?;
        match self.selection().filter(|rect| rect.area() > 1) {
            Some(rect) => self.make(format!("MERGE {rect}")),
            None => Err(Error::new("a merge needs two cells or more")
                .with_hint("press v, move, and then m")),
        }
    }

    pub(super) fn unmerge(&mut self) -> Result<()> {
        self.check_editable()?;
        let range = match self.selection() {
            Some(rect) => places::range(&self.moment, rect)?,
            None => self.cursor.to_string(),
        };
        self.make(format!("UNMERGE {range}"))
    }

    pub(super) fn delete_rows(&mut self) -> Result<()> {
        self.check_editable()?;
        let rows = places::shown_rows(&self.moment, self.pointed(Dimension::Row)?)?;
        let command = match (self.moment.filter(), &rows[..]) {
            // Written with the condition, the step is short and also fits next month's file.
            (Some(filter), _) if filter.matching() == rows => {
                format!("DELETE ROWS WHERE {}", filter.condition)
            }
            (_, [only]) if only.len() == 1 => format!("DELETE ROW {}", only.first),
            _ => format!("DELETE ROWS {}", places::rows(&rows)?),
        };
        self.make_at_start(command, Dimension::Row)
    }

    pub(super) fn delete_columns(&mut self) -> Result<()> {
        self.check_editable()?;
        let cols = self.pointed(Dimension::Col)?;
        let noun = if cols.len() == 1 { "COL" } else { "COLS" };
        let command = format!("DELETE {noun} {}", Dimension::Col.span_label(cols));
        self.make_at_start(command, Dimension::Col)?;
        self.viewport.columns_deleted(cols);
        Ok(())
    }

    pub(super) fn make_header(&mut self) -> Result<()> {
        self.check_editable()?;
        self.check_unfiltered("setting the header")?;
        let rows = self.with_their_merges(self.pointed(Dimension::Row)?);
        let mut cursor = self.cursor;
        if let Some(above) = Span::new(1, rows.first - 1) {
            let noun = if above.len() == 1 { "ROW" } else { "ROWS" };
            self.make(format!("DELETE {noun} {}", places::rows(&[above])?))?;
        }
        self.make(format!("HEADER {}", places::rows(&[rows.moved_to(1)])?))?;
        cursor.row = 1;
        self.go_to(cursor);
        if self.made.len() > 1 {
            self.say(format!(
                "steps {} and {}: deleted the rows above and made the header; u undoes one at a time",
                self.head().0 - 1,
                self.head()
            ));
        }
        Ok(())
    }

    /// By each selected column, from the left.
    pub(super) fn sort(&mut self, is_descending: bool) -> Result<()> {
        self.check_editable()?;
        let mut command = String::from("SORT");
        for col in self.pointed(Dimension::Col)?.iter() {
            command += &format!(" {}", places::column(&self.moment, col));
            if is_descending {
                command += " DESC";
            }
        }
        self.make(command)
    }

    /// A range that reaches the last row is left open, so that it fits a longer table too.
    pub(super) fn fill_down(&mut self) -> Result<()> {
        self.check_editable()?;
        self.check_unfiltered("filling down")?;
        let cols = self.pointed(Dimension::Col)?;
        let open_from = |row: u32| {
            let label = |col| Dimension::Col.label(col);
            format!("{}{row}:{}", label(cols.first), label(cols.last))
        };
        let range = match self.selection() {
            None => places::name_of(&self.moment, cols.first).unwrap_or_else(|| open_from(2)),
            Some(rect) if rect.rows.len() == 1 => {
                return Err(Error::new("one row has nothing below it to fill")
                    .with_hint("select the empty cells under it too, or press Esc to fill the whole column"));
            }
            Some(rect) if rect.rows.last >= self.moment.used.rows => open_from(rect.rows.first),
            Some(rect) => Rect { cols, ..rect }.to_string(),
        };
        self.make(format!("FILL DOWN {range}"))
    }

    /// Shows only the rows that have the cursor's value, among those that are shown already.
    pub(super) fn filter_by_value(&mut self) -> Result<()> {
        if self.cursor.row == 1 {
            return Err(Error::new("row 1 is the header")
                .with_hint("move down to a value, and = shows only the rows that have it"));
        }
        for dimension in Dimension::BOTH {
            self.in_use(self.cursor.into(), dimension)?;
        }
        let text = self.moment.text(self.cursor);
        let column = places::column(&self.moment, self.cursor.col);
        let clause = format!("{column} = {}", spell_name(&trim(&text)));
        let condition = match self.moment.filter() {
            Some(filter) => filter.condition.spelled_with(&clause),
            None => clause,
        };
        let cursor = self.cursor;
        self.make(format!("view WHERE {condition}{}", self.at_step()))?;
        self.go_to(cursor);
        Ok(())
    }

    pub(super) fn freeze_or_thaw(&mut self) -> Result<()> {
        if self.viewport.thaw() {
            self.say("all columns scroll again");
            return Ok(());
        }
        let cols = Span::between(1, self.pointed_rect().cols.last);
        self.viewport.freeze(cols.last)?;
        self.selected_from = None;
        self.say(match Dimension::Col.span_label(cols) {
            label if cols.len() == 1 => format!("column {label} stays in sight; F lets it go"),
            label => format!("columns {label} stay in sight; F lets them go"),
        });
        Ok(())
    }

    /// The rows, and all that a merge joins to them, so that a header is not cut through its merges.
    fn with_their_merges(&self, mut rows: Span) -> Span {
        let table = &self.moment.table;
        loop {
            let band = Rect::band(Dimension::Row, rows, table.size());
            let merges = table.merges(&band.into());
            let rects = merges.iter().flat_map(Shape::rects);
            let touching = rects.filter(|rect| rect.rows.overlap(rows).is_some());
            match touching.fold(rows, |all, rect| all.hull(rect.rows)) {
                all if all == rows => return rows,
                all => rows = all,
            }
        }
    }

    fn pointed_rect(&self) -> Rect {
        self.selection().unwrap_or(self.cursor.into())
    }

    /// The rows or the columns that are pointed at, as far as they are in use.
    pub(super) fn pointed(&self, dimension: Dimension) -> Result<Span> {
        self.in_use(self.pointed_rect(), dimension)
    }

    fn in_use(&self, rect: Rect, dimension: Dimension) -> Result<Span> {
        let lines = rect.along(dimension);
        let last = lines.last.min(self.moment.used.along(dimension));
        Span::new(lines.first, last).ok_or_else(|| {
            let (noun, first) = (dimension.noun(), dimension.label(lines.first));
            Error::new(format!("there is nothing in {noun} {first} or after it"))
        })
    }

    /// Runs a command that deletes the lines that are pointed at, and leaves the cursor where they began.
    fn make_at_start(&mut self, command: String, dimension: Dimension) -> Result<()> {
        let start = self.pointed_rect().along(dimension).first;
        let across = dimension.pick(self.cursor.col, self.cursor.row);
        self.make(command)?;
        let last = self.moment.used.along(dimension);
        self.go_to(dimension.cell(start.min(last), across));
        Ok(())
    }

    fn check_unfiltered(&self, doing: &str) -> Result<()> {
        match self.moment.filter() {
            None => Ok(()),
            Some(_) => {
                let cause = format!("{doing} would also change rows that the filter hides");
                Err(Error::new(cause).with_hint("Esc shows all rows again"))
            }
        }
    }
}
