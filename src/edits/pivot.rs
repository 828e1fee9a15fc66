//! `PIVOT`: long form into a cross-tab.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::equal_lines::{Composed, first_equals};
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::parts::COLUMN;
use crate::syntax::{Arguments, Line, Signature, Topic, headers};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Key, Rect, Span, Table, TextId, TextMap,
    Texts,
};
use crate::values::is_blank;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "PIVOT",
        topic: Topic::Shape,
        forms: &[&[COLUMN, COLUMN]],
        options: &[],
        summary: "rows into columns (wide form)",
        about: "The reverse of UNPIVOT. Each value of the first column becomes a column at the end, \
                filled from the second. Rows that agree in all the other columns become one. It \
                adds nothing up, so two values for one cell refuse the edit.",
        example: "PIVOT [Item] [Qty]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Pivot {
        names: args.line(Dimension::Col)?,
        values: args.line(Dimension::Col)?,
    }))
}

#[derive(Clone)]
pub(crate) struct Pivot {
    /// The column whose values name the new columns.
    names: Line,
    values: Line,
}

/// The new columns, and where in the old table their values are.
struct Wide {
    before: Table,
    names_col: u32,
    values_col: u32,
    first_col: u32,
    columns: Vec<NewColumn>,
}

struct NewColumn {
    name: TextId,
    /// The first row that has this name.
    named_in: u32,
    /// For each of its values, the new row and the old one.
    values: Vec<(u32, u32)>,
}

impl Pivot {
    /// The two columns, which must differ and be in use.
    fn columns(&self, table: &Table) -> Result<[u32; 2], EditError> {
        const HINT: &str =
            "give the column of the new columns' names, and then that of their values";
        let cols = Line::resolve_all([&self.names, &self.values], table)?;
        let last = cols[0].max(cols[1]);
        let fault = match cols[0] == cols[1] {
            true => "is given twice",
            false if last > table.used().cols => "is not in use",
            false => return Ok([cols[0], cols[1]]),
        };
        let cause = format!("column {} {fault}", Dimension::Col.label(last));
        Err(EditError::refused(cause, HINT))
    }
}

impl Wide {
    /// Sorts the values of `rows` into the new columns. It returns the rows that go: those that join
    /// an earlier one, and those with nothing in them.
    fn gather(
        &mut self,
        plan: &mut Plan,
        rows: Span,
        others: &[Span],
    ) -> Result<Vec<Span>, EditError> {
        let table = plan.table;
        let firsts = first_equals(plan, Dimension::Row, rows, others)?;
        let has_labels = has_values(table, rows, others);
        let names = table.column(self.names_col, rows);
        let values = table.column(self.values_col, rows);
        let cols = Span::one(self.names_col);
        let composed = Composed::of(plan, [Rect { rows, cols }].into_iter())?;
        let texts = table.pool().texts();
        let filled = |content: Content| content.value.filter(|&text| !is_blank(texts.get(text)));

        let mut indexes = TextMap::new(table.pool());
        // By the first of the rows that agree: the new row that they become, or 0 so far.
        let mut new_rows = vec![0; firsts.len()];
        let (mut last_new_row, mut gone) = (1, Vec::new());
        for (index, row) in rows.iter().enumerate() {
            plan.meter.add(1u32)?;
            let (name, value) = (filled(names[index]), values[index]);
            if name.is_none() && filled(value).is_some() {
                return Err(self.nameless(row));
            }
            let is_blank_row = name.is_none() && !has_labels[index];
            let new_row = &mut new_rows[(firsts[index] - rows.first) as usize];
            if *new_row != 0 || is_blank_row {
                gone.push(Span::one(row));
            } else {
                last_new_row += 1;
                *new_row = last_new_row;
            }
            let Some(name) = name else {
                continue;
            };
            let &column = indexes.get_or_insert_with(composed.get(name), || {
                self.columns.push(NewColumn {
                    name,
                    named_in: row,
                    values: Vec::new(),
                });
                self.columns.len() - 1
            });
            let values = &mut self.columns[column].values;
            values.extend(value.value.map(|_| (*new_row, row)));
        }
        self.check_one_value_each(last_new_row)?;
        for column in &mut self.columns {
            column.values.sort_unstable();
        }
        Ok(gone)
    }

    fn check_one_value_each(&self, last_new_row: u32) -> Result<(), EditError> {
        // For each new row, the last column that had a value there, and the old row of that value.
        let mut last: Vec<Option<(TextId, u32)>> = vec![None; last_new_row as usize + 1];
        for column in &self.columns {
            for &(new_row, row) in &column.values {
                if let Some((name, earlier)) = last[new_row as usize].replace((column.name, row))
                    && name == column.name
                {
                    return Err(self.clash(name, earlier, row));
                }
            }
        }
        Ok(())
    }

    /// `C2 "12"`.
    fn value_in(&self, row: u32) -> String {
        let cell = Dimension::Row.cell(row, self.values_col);
        let value = self.before.content(cell).value;
        format!("{cell} {}", brief(self.before.pool().texts().of(value)))
    }

    fn clash(&self, name: TextId, earlier: u32, row: u32) -> EditError {
        EditError::refused(
            format!(
                "{} and {} would go to one cell under {}, since rows {earlier} and {row} agree in \
                 all the other columns",
                self.value_in(earlier),
                self.value_in(row),
                brief(self.before.pool().texts().get(name))
            ),
            "PIVOT adds nothing up; keep a column that tells such rows apart, or, if one only \
             repeats the other, first type `DELETE ROWS DUPLICATE`",
        )
    }

    fn nameless(&self, row: u32) -> EditError {
        let name = Dimension::Row.cell(row, self.names_col);
        let col = Dimension::Col.label(self.names_col);
        EditError::refused(
            format!(
                "{} has no column to go to, since {name} is empty",
                self.value_in(row)
            ),
            format!(
                "name such rows first, as with `COMPUTE {col} = \"other\" WHERE {col} = EMPTY`"
            ),
        )
    }

    /// A warning if a new column is named like one of the others.
    fn taken_name(&self) -> Option<String> {
        let stays = |&(col, _): &(u32, TextId)| col != self.names_col && col != self.values_col;
        let taken: foldhash::HashSet<TextId> = headers(&self.before)
            .filter(stays)
            .map(|(_, name)| name)
            .collect();
        let column = self
            .columns
            .iter()
            .find(|column| taken.contains(&column.name))?;
        let name = brief(self.before.pool().texts().get(column.name));
        Some(format!(
            "two columns are now named {name}; `HEADER 1` makes the names differ"
        ))
    }
}

/// Whether each of `rows` has a value in any of `cols`.
fn has_values(table: &Table, rows: Span, cols: &[Span]) -> Vec<bool> {
    let mut has = vec![false; rows.len() as usize];
    for (piece, _) in cols
        .iter()
        .flat_map(|&cols| table.values(Rect { rows, cols }))
    {
        let first = (piece.rows.first - rows.first) as usize;
        has[first..][..piece.rows.len() as usize].fill(true);
    }
    has
}

impl Operation for Pivot {
    /// The other columns stay the lines that they were, and so does the first of the rows that agree.
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, used) = (plan.table, plan.table.used());
        let [names_col, values_col] = self.columns(table)?;
        let both = Span::union(vec![Span::one(names_col), Span::one(values_col)]);
        let mut wide = Wide {
            before: table.clone(),
            names_col,
            values_col,
            first_col: used.cols - 1,
            columns: Vec::new(),
        };
        let others = Span::between(1, used.cols).without(&both);
        let gone = match Span::new(2, used.rows) {
            Some(rows) => wide.gather(plan, rows, &others)?,
            None => Vec::new(),
        };
        plan.warn(|| wide.taken_name());

        let rows = Span::between(1, used.rows - gone.len() as u32);
        plan.delete(Dimension::Row, gone);
        plan.delete(Dimension::Col, both);
        let last_col = wide.first_col - 1 + wide.columns.len() as u32;
        let Some(cols) = Span::new(wide.first_col, last_col) else {
            return Ok(());
        };
        let written = Rect { rows, cols };
        plan.grow_to(written.bottom_right())?;
        // A column is the same line whenever it is made for the same name.
        let made_for = |column: &NewColumn| Key::of_name(column.name);
        plan.insert_for(
            Dimension::Col,
            cols.first,
            wide.columns.iter().map(made_for).collect(),
        )?;
        plan.push(Change::Write(written.into(), Box::new(wide)));
        Ok(())
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![
            Place::Column(&mut self.names),
            Place::Column(&mut self.values),
        ]
    }

    fn spell(&self, _: &Texts) -> String {
        let [names, values] = [&self.names, &self.values].map(|it| it.spell(Dimension::Col));
        format!("PIVOT {names} {values}")
    }

    fn answer(&self, effect: &Effect) -> String {
        let body = |table: &Table| count(table.used().rows.saturating_sub(1), "row");
        let new = effect.inserted(Dimension::Col);
        let others = effect.before.used().cols - 2;
        let names = headers(&effect.after).filter(|&(col, _)| col > others);
        let names: Vec<TextId> = names.map(|(_, name)| name).take(4).collect();
        let names = match new {
            0 => String::new(),
            _ => format!(" ({})", effect.quotes(&names)),
        };
        format!(
            "turned {} below the header into {}, with {}{names}",
            body(&effect.before),
            body(&effect.after),
            count(new, "new column")
        )
    }
}

impl Contents for Wide {
    fn column(&self, col: u32, rows: Span) -> Vec<Content> {
        let column = &self.columns[(col - self.first_col) as usize];
        let old = |row, col| self.before.content(Cell { row, col });
        let mut contents = vec![Content::default(); rows.len() as usize];
        contents[0] = old(column.named_in, self.names_col);
        for &(new_row, row) in &column.values {
            contents[new_row as usize - 1] = old(row, self.values_col);
        }
        contents
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        let column = &self.columns[(cell.col - self.first_col) as usize];
        if cell.row == 1 {
            return Some(Dimension::Row.cell(column.named_in, self.names_col));
        }
        let index = column
            .values
            .binary_search_by_key(&cell.row, |it| it.0)
            .ok()?;
        Some(Dimension::Row.cell(column.values[index].1, self.values_col))
    }
}
