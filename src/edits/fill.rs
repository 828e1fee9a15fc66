//! `FILL`: copy values down or rightwards into the gaps.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{Keyword, RANGE};
use crate::syntax::{Arguments, Flag, Range, Signature, Topic};
use crate::table::{Change, Dimension, EditError, Rect, Shape, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "FILL",
        topic: Topic::Cells,
        forms: &[&[Keyword(&["DOWN", "RIGHT"]), RANGE]],
        options: &[Flag::switch("--nested")],
        summary: "copy values into the gaps",
        about: "Each empty, unmerged cell takes the value before it in the range. For merged \
                cells use `UNMERGE RANGE fill`, which knows where each value ends. With --nested, \
                a value is not carried past a row that has one further left in the range, so a \
                group ends with the group that it is in. FILL RIGHT looks further up.",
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
    let range = args.range()?;
    args.finish()?;
    Ok(Edit::new(Fill {
        dimension,
        range,
        is_nested: args.has("--nested"),
    }))
}

#[derive(Clone)]
pub(crate) struct Fill {
    /// Down the rows, or right along the columns.
    pub(crate) dimension: Dimension,
    pub(crate) range: Range,
    pub(crate) is_nested: bool,
}

impl Fill {
    /// The cells of `area` without the empty ones from the start of a new outer group to the next
    /// value. A fill ends where its area has a gap.
    fn within_groups(&self, area: &Shape, plan: &mut Plan) -> Result<Option<Shape>, EditError> {
        let (along, hull) = (self.dimension, area.hull());
        EditError::check_cells(hull.area())?;
        let lines = hull.along(along);
        let mut opens_group = vec![false; lines.len() as usize];
        let mut pieces = Vec::new();
        for track in hull.along(along.across()).iter() {
            plan.meter.add(lines.len())?;
            let mut is_open = false;
            for (line, opens) in lines.iter().zip(&mut opens_group) {
                let cell = along.cell(line, track);
                let is_inside = area.contains(cell);
                let has_value = is_inside && plan.table.content(cell).value.is_some();
                is_open = has_value || (is_open && is_inside && !*opens);
                *opens |= has_value;
                match pieces.last_mut() {
                    _ if !is_open => {}
                    Some(piece) if !has_value => *piece = Rect::hull(*piece, cell.into()),
                    _ => pieces.push(cell.into()),
                }
            }
        }
        pieces.retain(|piece| piece.area() > 1);
        Ok(Shape::union(pieces))
    }
}

impl Operation for Fill {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let mut area = plan.area_as_typed(&self.range)?;
        if let Some(whole) = area.as_ref().filter(|_| self.is_nested) {
            area = self.within_groups(whole, plan)?;
        }
        if let Some(area) = area {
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
            "FILL {} {}{}",
            self.dimension.pick("DOWN", "RIGHT"),
            self.range,
            if self.is_nested { " --nested" } else { "" }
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
