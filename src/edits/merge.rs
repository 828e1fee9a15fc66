//! `MERGE`: join two cells, or every cell of a range.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{CELL, COL, RANGE, ROW};
use crate::syntax::{Arguments, Range, Signature, Topic};
use crate::table::{Change, EditError, SmallEdit, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "MERGE",
        topic: Topic::Cells,
        forms: &[&[ROW, COL, ROW, COL], &[CELL, CELL], &[RANGE]],
        options: &[],
        summary: "join two cells, or a range",
        about: "Joins the groups of two cells, which need not touch, or every cell of a range. \
                The first value wins and the others are thrown away; `undo` brings them back.",
        example: "MERGE 1 1 1 2",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let first = match args.take_number() {
        Some(row) => args.cell_in_row(row)?,
        None => match args.range()? {
            range
                if let Some(cell) = range.cell()
                    && !args.is_done()? =>
            {
                cell
            }
            range => return Ok(Edit::new(MergeRange { range })),
        },
    };
    Ok(Edit::Small(SmallEdit::Merge(first, args.cell()?)))
}

#[derive(Clone)]
pub(crate) struct MergeRange {
    pub(crate) range: Range,
}

impl Operation for MergeRange {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        if let Some(area) = plan.area_as_typed(&self.range)? {
            plan.push(Change::Join(area));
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
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!("MERGE {}", self.range)
    }

    fn answer(&self, effect: &Effect) -> String {
        effect
            .missed(&self.range)
            .unwrap_or_else(|| effect.merged())
    }
}
