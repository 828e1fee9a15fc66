//! Given values and merges for given cells. No command makes this edit: `pick` and `pull` do, where
//! a step's own command would do something else here than it did there.

use super::edit::Edit;
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::syntax::spell_value;
use crate::table::{
    Cell, Change, Content, Dimension, EditError, Follower, Rect, Shape, Stranded, Texts,
};

/// Its parts are made in this order.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    /// The groups of these cells end, and every member keeps the value.
    pub(crate) dissolved: Vec<Cell>,
    pub(crate) joined: Vec<Shape>,
    pub(crate) written: Vec<(Rect, Content)>,
}

impl Patch {
    /// Cells that come column by column, from the top, are kept in runs.
    pub(crate) fn write(&mut self, cell: Cell, content: Content) {
        match self.written.last_mut() {
            Some((run, same))
                if *same == content
                    && run.bottom_right()
                        == (Cell {
                            row: cell.row - 1,
                            ..cell
                        }) =>
            {
                run.rows.last = cell.row;
            }
            _ => self.written.push((cell.into(), content)),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.dissolved.is_empty() && self.joined.is_empty() && self.written.is_empty()
    }
}

impl From<Patch> for Edit {
    fn from(patch: Patch) -> Edit {
        Edit::new(patch)
    }
}

impl Operation for Patch {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        for &cell in &self.dissolved {
            plan.table.check(cell)?;
            plan.push(Change::Dissolve {
                area: cell.into(),
                fill: true,
            });
        }
        for shape in &self.joined {
            plan.table.check(shape.hull().bottom_right())?;
            plan.push(Change::Join(shape.clone()));
        }
        for &(rect, content) in &self.written {
            plan.table.check(rect.bottom_right())?;
            plan.push(Change::Set(rect.into(), content, None));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    /// It has no command. A recipe has the commands that it is spelled as, with their places.
    fn places(&mut self) -> Vec<Place<'_>> {
        Vec::new()
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        for cell in &mut self.dissolved {
            *cell = follower.cell(*cell)?;
        }
        for shape in &mut self.joined {
            let mut rects = Vec::new();
            for &rect in shape.rects() {
                rects.extend(survivors(rect, follower)?);
            }
            *shape = Shape::of(rects).ok_or(Stranded::Gone)?;
        }
        for (rect, content) in std::mem::take(&mut self.written) {
            let pieces = survivors(rect, follower)?;
            if pieces.is_empty() {
                return Err(Stranded::Gone);
            }
            self.written
                .extend(pieces.into_iter().map(|piece| (piece, content)));
        }
        Ok(())
    }

    /// A command on each line.
    fn spell(&self, texts: &Texts) -> String {
        if self.is_empty() {
            return "# nothing to change here".into();
        }
        let mut lines: Vec<String> = self
            .dissolved
            .iter()
            .map(|cell| format!("UNMERGE {cell} fill"))
            .collect();
        for shape in &self.joined {
            let first = shape.first_cell();
            for rect in shape.rects() {
                let corner = rect.top_left();
                if corner != first {
                    lines.push(format!(
                        "MERGE {} {} {} {}",
                        first.row, first.col, corner.row, corner.col
                    ));
                }
                if rect.area() > 1 {
                    lines.push(format!("MERGE {rect}"));
                }
            }
        }
        for (rect, content) in &self.written {
            lines.push(format!(
                "SET {rect} {}",
                spell_value(texts.of(content.value))
            ));
        }
        lines.join("\n")
    }

    fn answer(&self, effect: &Effect) -> String {
        match effect.diff.is_empty() {
            true => "nothing changed".into(),
            false => format!("changed {}{}", effect.cells(), effect.instance()),
        }
    }
}

/// Where the cells of `rect` that are left stand now.
fn survivors(rect: Rect, follower: &Follower) -> Result<Vec<Rect>, Stranded> {
    let cols = follower.lines(Dimension::Col, rect.cols)?;
    let rows = follower.lines(Dimension::Row, rect.rows)?;
    Ok(rows
        .into_iter()
        .flat_map(|rows| cols.iter().map(move |&cols| Rect { rows, cols }))
        .collect())
}
