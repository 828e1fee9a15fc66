//! `COPY`: write the values of one range into another.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::Slot;
use crate::syntax::{ArgumentKind, Arguments, Range, Signature, Topic};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Follower, Rect, Shape, Span, Stranded,
    Table, Texts,
};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "COPY",
        topic: Topic::Cells,
        forms: &[&[
            Slot("FROM", ArgumentKind::Range),
            Slot("TO", ArgumentKind::Range),
        ]],
        options: &[],
        summary: "copy values elsewhere",
        about: "Copies the values of one range, empties too, to the top left of another. One \
                cell fills the whole target. Merges are not copied.",
        example: "COPY B1 [Month]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(CopyRange {
        source: args.range()?,
        target: args.range()?,
    }))
}

#[derive(Clone)]
pub(crate) struct CopyRange {
    pub(crate) source: Range,
    pub(crate) target: Range,
}

impl Operation for CopyRange {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (Some(source), Some(target)) = (plan.area(&self.source)?, plan.area(&self.target)?)
        else {
            return Ok(());
        };
        let (from, to) = (source.hull().top_left(), target.first_cell());
        if source.area() == 1 {
            plan.push(Change::Set(target, plan.table.content(from), Some(from)));
            return Ok(());
        }
        let moved = source
            .rects()
            .iter()
            .map(|&rect| shifted(rect, from, to))
            .collect();
        if let Some(written) = Shape::of(moved) {
            plan.grow_to(written.hull().bottom_right())?;
            plan.push(Change::Write(
                written,
                Box::new(Copied {
                    table: plan.table.clone(),
                    from,
                    to,
                }),
            ));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        let place = match self.source.cell() {
            Some(_) => Place::Cells,
            None => Place::Block,
        };
        vec![place(&mut self.source), place(&mut self.target)]
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        if self.source.cell().is_some() {
            return Place::follow_all(self.places(), follower);
        }
        // Each value goes as far from the target's first cell as it was from the source's.
        for dimension in Dimension::BOTH {
            let (source, target) = (
                self.source.named_lines(dimension),
                self.target.named_lines(dimension),
            );
            if let Some((source, target)) = source.zip(target) {
                follower.intact(dimension, source.moved_to(target.first))?;
            }
        }
        Place::follow_all(self.places(), follower)
    }

    fn spell(&self, _: &Texts) -> String {
        format!("COPY {} {}", self.source, self.target)
    }

    fn answer(&self, effect: &Effect) -> String {
        let copied = || {
            format!(
                "copied {} to {}, which changed {}{}",
                self.source,
                self.target,
                effect.cells(),
                effect.loss()
            )
        };
        effect
            .missed(&self.source)
            .or_else(|| effect.missed(&self.target))
            .unwrap_or_else(copied)
    }
}

/// `rect`, which lies below and to the right of `from`, moved so that `from` would be at `to`.
fn shifted(rect: Rect, from: Cell, to: Cell) -> Rect {
    Rect {
        rows: rect.rows.moved_to(rect.rows.first - from.row + to.row),
        cols: rect.cols.moved_to(rect.cols.first - from.col + to.col),
    }
}

struct Copied {
    table: Table,
    from: Cell,
    to: Cell,
}

impl Contents for Copied {
    fn column(&self, col: u32, rows: Span) -> Vec<Content> {
        let source = shifted(Rect::column(col, rows), self.to, self.from);
        self.table.column(source.cols.first, source.rows)
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(shifted(cell.into(), self.to, self.from).top_left())
    }
}
