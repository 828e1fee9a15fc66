//! `UNMERGE`: take groups apart.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{COL, Keyword, Optional, RANGE, ROW};
use crate::syntax::{Arguments, Range, Signature, Topic};
use crate::table::{Change, EditError, SmallEdit, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "UNMERGE",
        topic: Topic::Cells,
        forms: &[&[ROW, COL], &[RANGE, Optional(&Keyword(&["fill"]))]],
        options: &[],
        summary: "take groups apart",
        about: "Dissolves each group with a member in the range. The value stays at its first \
                member there or, with `fill`, at every member. Other cells are not touched.",
        example: "UNMERGE all fill",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let range = match args.take_number() {
        Some(row) => match args.cell_in_row(row)? {
            cell if args.is_done()? => return Ok(Edit::Small(SmallEdit::Unmerge(cell))),
            cell => cell.into(),
        },
        None => args.range()?,
    };
    Ok(Edit::new(UnmergeRange {
        range,
        fill: args.keyword("fill")?,
    }))
}

#[derive(Clone)]
pub(crate) struct UnmergeRange {
    pub(crate) range: Range,
    pub(crate) fill: bool,
}

impl Operation for UnmergeRange {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        if let Some(area) = plan.area_as_typed(&self.range)? {
            plan.push(Change::Dissolve {
                area,
                fill: self.fill,
            });
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!(
            "UNMERGE {}{}",
            self.range,
            if self.fill { " fill" } else { "" }
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let left = if self.fill {
            ", and every cell has the value"
        } else {
            "; a value stays in its first cell only"
        };
        effect
            .missed(&self.range)
            .unwrap_or_else(|| effect.unmerged(|_| left.into()))
    }
}
