//! `ATTACH`: join columns to the one on their left.

use foldhash::HashMap;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::COLS;
use crate::syntax::{Arguments, Letters, Lines, Signature, Topic};
use crate::table::{Cell, Change, Content, Dimension, EditError, Rect, Shape, Span, Texts};
use crate::values::is_blank;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "ATTACH",
        topic: Topic::Shape,
        forms: &[&[COLS]],
        options: &[],
        summary: "join columns to the left",
        about: "Each value in COLS goes to the end of the cell on its left, after a space, and the \
                columns are deleted. That holds for the header too. A cell that is merged with the \
                one on its left adds nothing.",
        example: "ATTACH [Store]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let cols = args.lines(Dimension::Col)?;
    Ok(Edit::new(Attach { cols }))
}

#[derive(Clone)]
pub(crate) struct Attach {
    pub(crate) cols: Lines,
}

impl Operation for Attach {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let chosen = Span::union(self.cols.resolve(table, Letters::Doubted)?);
        if chosen.first().is_some_and(|cols| cols.first == 1) {
            return Err(EditError::refused(
                "column A has no column on its left to be attached to",
                "to join A and B, type `ATTACH B`",
            ));
        }
        let rows = Span::between(1, table.used().rows.max(1));
        // The cells that get more, each with its new content and the cell that this starts with.
        let mut joined: HashMap<Cell, (Content, Cell)> = HashMap::default();
        for &cols in &chosen {
            for (piece, text) in table.values(Rect { rows, cols }) {
                plan.meter.add(piece.area())?;
                let addition = pool.texts().get(text).to_owned();
                for cell in piece.cells().filter(|_| !is_blank(&addition)) {
                    let left = Cell {
                        col: cell.col - 1,
                        ..cell
                    };
                    if table.joined(table.key(left)?, table.key(cell)?) {
                        continue;
                    }
                    let target = Cell {
                        col: cols.first - 1,
                        ..cell
                    };
                    let old = joined.get(&target).map_or(table.content(target), |it| it.0);
                    let start = pool.texts().of(old.value).to_owned();
                    let new = match is_blank(&start) {
                        true => (table.content(cell), cell),
                        false => (pool.intern(&format!("{start} {addition}"))?.into(), target),
                    };
                    joined.insert(target, new);
                }
            }
        }
        if let Some(cells) = Shape::union(joined.keys().map(|&cell| cell.into()).collect()) {
            // Each row of a merged cell may get another value.
            plan.push(Change::Dissolve {
                area: cells.clone(),
                fill: true,
            });
            plan.push(Change::Write(cells, Box::new(joined)));
        }
        plan.delete(Dimension::Col, chosen);
        Ok(())
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Lines(&mut self.cols)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!("ATTACH {}", self.cols)
    }

    fn answer(&self, effect: &Effect) -> String {
        let cols = effect.deleted(Dimension::Col);
        format!(
            "attached {} to the left, which changed {}",
            count(cols, "column"),
            effect.cells()
        )
    }
}
