//! `FILL`: copy values down or rightwards into the gaps.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::RANGE;
use crate::syntax::{Arguments, Part, Range, Signature, Topic};
use crate::table::{Change, Dimension, EditError, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "FILL",
        topic: Topic::Cells,
        forms: &[&[Part::Keyword(&["DOWN", "RIGHT"]), RANGE]],
        options: &[],
        summary: "copy values into the gaps",
        about: "Each empty, unmerged cell takes the value before it in the range. For merged \
                cells use `UNMERGE RANGE fill`, which knows where each value ends.",
        example: "FILL DOWN [Region]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let dimension = match args.word("DOWN or RIGHT")? {
        way if way.is("DOWN") => Dimension::Row,
        way if way.is("RIGHT") => Dimension::Col,
        way => return Err(args.expected("DOWN or RIGHT", way)),
    };
    Ok(Edit::new(Fill {
        dimension,
        range: args.range()?,
    }))
}

#[derive(Clone)]
pub(crate) struct Fill {
    /// Down the rows, or right along the columns.
    pub(crate) dimension: Dimension,
    pub(crate) range: Range,
}

impl Operation for Fill {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        if let Some(area) = plan.area_as_typed(&self.range)? {
            plan.push(Change::Fill(area, self.dimension));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Along(self.dimension, &mut self.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!(
            "FILL {} {}",
            self.dimension.pick("DOWN", "RIGHT"),
            self.range
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        if effect.diff.changed > 0 {
            return format!("filled {}", effect.cells());
        }
        let range = &self.range;
        let area = effect.area(range);
        let has_merges = area.is_some_and(|area| !effect.before.merges(&area).is_empty());
        let side = self.dimension.pick("under", "to the right of");
        effect.missed(range).unwrap_or_else(|| match has_merges {
            true => format!(
                "nothing changed, since merged cells are not empty; `UNMERGE {range} fill` gives each of them the value"
            ),
            false => format!("{range} has no empty cell {side} a value, so nothing changed"),
        })
    }
}
