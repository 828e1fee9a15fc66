//! `SPLIT`: one column into several, at a separator.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::Plan;
use super::plan::Restyling;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::parts::{COLUMN, Many, NAME, SEPARATOR};
use crate::syntax::{Arguments, Line, Signature, Test, Topic, spell_value};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Rect, Span, TextMap, Texts, Value,
};
use crate::values::trim;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SPLIT",
        topic: Topic::Shape,
        forms: &[&[COLUMN, SEPARATOR, NAME, Many(&NAME)]],
        options: &[],
        summary: "one column into several",
        about: "Replaces the column by columns with these names. Each value is cut at the \
                separator, and the pieces are trimmed. The last column takes the rest, and \
                missing pieces are empty.",
        example: "SPLIT [Store] , city name",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let column = args.line(Dimension::Col)?;
    let separator = args.separator()?;
    Ok(Edit::new(Split {
        column,
        separator,
        names: args.values(2, "a name for each new column, at least two")?,
    }))
}

#[derive(Clone)]
pub(crate) struct Split {
    column: Line,
    separator: String,
    names: Vec<Value>,
}

impl Split {
    /// The test that a value passes if it has the separator.
    pub(crate) fn sought(&self) -> Option<Test> {
        Test::matching(&regex::escape(&self.separator))
    }
}

impl Operation for Split {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, col) = (plan.table, plan.column(&self.column)?);
        let count = self.names.len() as u32;
        let (used, pool) = (table.used(), table.pool());
        plan.grow_to(Cell::header(used.cols.max(col) + count - 1))?;
        plan.delete(Dimension::Col, vec![Span::one(col)]);
        plan.insert(Dimension::Col, col, count)?;
        plan.write_row(Cell::header(col), &self.names, None);

        let Some(rows) = Span::new(2, used.rows) else {
            return Ok(());
        };
        let written = Rect {
            rows,
            cols: Span::between(col, col + count - 1),
        };
        EditError::check_cells(written.area())?;
        let whole = written.with(Dimension::Col, Span::one(col));
        let mut pieces = TextMap::new(pool);
        for text in table.texts_in(&whole.into(), &mut plan.meter)? {
            plan.meter.add(1u32)?;
            let copy = pool.texts().get(text).to_owned();
            let parts = copy.splitn(self.names.len(), &self.separator);
            let values = parts.map(|part| pool.intern(&trim(part)));
            pieces.insert(text, values.collect::<Result<Vec<Value>, _>>()?);
        }
        let is_matched = pieces.items().iter().any(|pieces| pieces.len() > 1);
        plan.warn(|| {
            (!is_matched).then(|| {
                format!(
                    "no value in {} has {}",
                    self.column.spell(Dimension::Col),
                    brief(&self.separator)
                )
            })
        });
        let pieces = SplitColumns {
            col,
            whole: table.column(col, rows),
            pieces,
            restyling: Restyling::new(pool),
        };
        plan.push(Change::Write(written.into(), Box::new(pieces)));
        Ok(())
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Column(&mut self.column)]
    }

    fn spell(&self, texts: &Texts) -> String {
        let names: Vec<_> = self
            .names
            .iter()
            .map(|&name| spell_value(texts.of(name)))
            .collect();
        format!(
            "SPLIT {} {} {}",
            self.column.spell(Dimension::Col),
            spell_value(&self.separator),
            names.join(" ")
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let before = &effect.before;
        let col = effect.column(&self.column);
        let texts = before.pool().texts();
        let (mut all, mut short) = (0, 0);
        for (piece, text) in before.values(Rect::column(col, Span::between(2, before.size().rows)))
        {
            all += piece.area();
            if texts
                .get(text)
                .splitn(self.names.len(), &self.separator)
                .count()
                < self.names.len()
            {
                short += piece.area();
            }
        }
        let cols = Span::between(col, col + self.names.len() as u32 - 1);
        let short = if short == 0 {
            String::new()
        } else {
            format!("; {} had fewer pieces", count(short, "value"))
        };
        format!(
            "split {} into columns {}{short}",
            count(all, "value"),
            Dimension::Col.span_label(cols)
        )
    }
}

/// The new columns below the header. They start where the old one stood.
struct SplitColumns {
    col: u32,
    whole: Vec<Content>,
    pieces: TextMap<Vec<Value>>,
    restyling: Restyling,
}

impl Contents for SplitColumns {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        let piece = |&whole: &Content| {
            let pieces = whole.value.and_then(|text| self.pieces.get(text));
            let value = pieces.and_then(|pieces| *pieces.get((col - self.col) as usize)?);
            self.restyling.piece(whole, value)
        };
        self.whole.iter().map(piece).collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(Cell {
            col: self.col,
            ..cell
        })
    }
}
