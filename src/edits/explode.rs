//! `EXPLODE`: a row for each piece of a cell.

use std::ops::Range;
use std::rc::Rc;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::{Plan, Restyling};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLUMN, SEPARATOR};
use crate::syntax::{Arguments, Line, Signature, Topic, spell_value};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Rect, Size, Span, Table, TextMap, Texts,
    Value,
};
use crate::values::trim;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "EXPLODE",
        topic: Topic::Shape,
        forms: &[&[COLUMN, SEPARATOR]],
        options: &[],
        summary: "a row for each piece of a cell",
        about: "Cuts each value of the column at the separator, and gives each trimmed piece a copy \
                of its row. A row whose cell is empty stays, once. Merged cells below the header \
                become plain cells that each have the value.",
        example: "EXPLODE [Store] ,",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Explode {
        column: args.line(Dimension::Col)?,
        separator: args.separator()?,
    }))
}

#[derive(Clone)]
pub(crate) struct Explode {
    column: Line,
    separator: String,
}

/// The pieces of each distinct text of a column.
struct TextPieces {
    /// Where each text's pieces are in `all`. It has at least one.
    places: TextMap<Range<usize>>,
    all: Vec<Value>,
    restyling: Restyling,
}

impl TextPieces {
    fn count(&self, whole: Content) -> usize {
        let place = whole.value.and_then(|text| self.places.get(text));
        place.map_or(1, Range::len)
    }

    /// The piece with this index, from 0.
    fn nth(&self, whole: Content, index: usize) -> Content {
        let place = whole.value.and_then(|text| self.places.get(text));
        let value = place.and_then(|place| self.all[place.start + index]);
        self.restyling.piece(whole, value)
    }
}

impl Explode {
    fn pieces(&self, plan: &mut Plan, column: Rect) -> Result<TextPieces, EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let (mut places, mut all) = (TextMap::new(pool), Vec::new());
        let distinct = table.texts_in(&column.into(), &mut plan.meter)?;
        for (done, text) in distinct.into_iter().enumerate() {
            let (whole, start) = (pool.texts().get(text).to_owned(), all.len());
            for piece in whole.split(&self.separator) {
                plan.meter.add(1u32)?;
                all.push(pool.intern(&trim(piece))?);
            }
            places.insert(text, start..all.len());
            // Each text stands in at least one row, so this many rows are new at the least.
            check_rows(all.len() - done)?;
        }
        Ok(TextPieces {
            places,
            all,
            restyling: Restyling::new(pool),
        })
    }
}

fn check_rows(rows: usize) -> Result<(), EditError> {
    if rows <= Size::MAX.rows as usize {
        return Ok(());
    }
    Err(EditError::refused(
        "the result would have more rows than the limit of 1,048,576",
        "KEEP fewer rows first",
    ))
}

impl Operation for Explode {
    /// A row keeps its first piece, and so stays the row that it was. The rows for the other pieces
    /// are made at the end of the table, and then moved to their places.
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, col, used) = (plan.table, plan.column(&self.column)?, plan.table.used());
        let Some(rows) = Span::new(2, used.rows) else {
            return Ok(());
        };
        let cols = Span::between(1, used.cols);
        let column = Rect::column(col, rows);
        let pieces = Rc::new(self.pieces(plan, column)?);
        let (mut extras, mut order) = (Vec::new(), vec![Span::one(1)]);
        for (row, whole) in rows.iter().zip(table.column(col, rows)) {
            let first_new = used.rows + 1 + extras.len() as u32;
            extras.extend((1..pieces.count(whole)).map(|piece| Extra { row, piece }));
            check_rows(used.rows as usize + extras.len())?;
            order.push(Span::one(row));
            order.extend(Span::new(first_new, used.rows + extras.len() as u32));
        }
        plan.warn(|| {
            let (column, separator) = (self.column.spell(Dimension::Col), &self.separator);
            (extras.is_empty())
                .then(|| format!("no value in {column} has {}", spell_value(separator)))
        });

        plan.push(Change::Dissolve {
            area: Rect { rows, cols }.into(),
            fill: true,
        });
        let firsts = pieces.clone();
        let first_piece = move |whole| firsts.nth(whole, 0);
        plan.push(Change::Convert(column.into(), Box::new(first_piece)));
        let Some(new_rows) = Span::new(used.rows + 1, used.rows + extras.len() as u32) else {
            return Ok(());
        };
        plan.grow_to(Dimension::Row.cell(new_rows.last, 1))?;
        let keys = table.keys(used);
        let made_for = |&Extra { row, piece }: &Extra| keys.of(Cell { row, col }).piece(piece);
        plan.insert_for(
            Dimension::Row,
            new_rows.first,
            extras.iter().map(made_for).collect(),
        )?;
        let copies = Copies {
            before: table.clone(),
            col,
            pieces,
            first_row: new_rows.first,
            extras,
        };
        let written = Rect {
            rows: new_rows,
            cols,
        };
        plan.push(Change::Write(written.into(), Box::new(copies)));
        plan.reorder(Dimension::Row, order);
        Ok(())
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Column(&mut self.column)]
    }

    fn spell(&self, _: &Texts) -> String {
        let column = self.column.spell(Dimension::Col);
        format!("EXPLODE {column} {}", spell_value(&self.separator))
    }

    fn answer(&self, effect: &Effect) -> String {
        let before = effect.before.used().rows.saturating_sub(1);
        match effect.inserted(Dimension::Row) {
            0 => "no value has several pieces, so there are no new rows".into(),
            new => format!(
                "turned {} below the header into {}",
                count(before, "row"),
                count(before + new, "row")
            ),
        }
    }
}

/// A new row: the row that it is a copy of, and the index of its piece.
struct Extra {
    row: u32,
    piece: usize,
}

/// The new rows, while they stand at the end of the table.
struct Copies {
    before: Table,
    /// The column that is cut up.
    col: u32,
    pieces: Rc<TextPieces>,
    first_row: u32,
    extras: Vec<Extra>,
}

impl Contents for Copies {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        let old = self
            .before
            .column(col, Span::between(1, self.first_row - 1));
        let content = |extra: &Extra| match old[extra.row as usize - 1] {
            whole if col == self.col => self.pieces.nth(whole, extra.piece),
            other => other,
        };
        self.extras.iter().map(content).collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        let row = self.extras[(cell.row - self.first_row) as usize].row;
        Some(Cell { row, ..cell })
    }
}
