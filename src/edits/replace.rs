//! `REPLACE`: one whole value for another, within a range.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::text::brief;
use crate::syntax::parts::{Optional, RANGE, Slot};
use crate::syntax::{ArgumentKind, Arguments, Letters, Range, Signature, Topic, spell_value};
use crate::table::{Change, Content, EditError, Shape, Table, Texts, Value};
use crate::values::trim;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "REPLACE",
        topic: Topic::Values,
        forms: &[&[
            Slot("OLD", ArgumentKind::Value),
            Slot("NEW", ArgumentKind::Value),
            Optional(&RANGE),
        ]],
        options: &[],
        summary: "replace a whole value",
        about: "Each cell of the range whose whole value is OLD now holds NEW. Either may be \
                EMPTY. To replace a part of a value, use SUB.",
        example: "REPLACE Pusan Busan [Region]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let (old, new) = (args.value("the old value")?, args.value("the new value")?);
    Ok(Edit::new(Replace {
        old,
        new,
        range: args.range_after_value()?,
    }))
}

#[derive(Clone)]
pub(crate) struct Replace {
    pub(crate) old: Value,
    pub(crate) new: Value,
    pub(crate) range: Range,
}

impl Operation for Replace {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, old, new) = (plan.table, self.old, self.new);
        plan.warn(|| self.warning(table));
        if let (&Range::ALL, Some(old)) = (&self.range, old) {
            plan.push(Change::ReplaceEverywhere(old, new));
        } else if let Some(area) = plan.area_as_typed(&self.range)? {
            // A replaced value keeps its style, as it does when it is replaced everywhere.
            let convert = move |content: Content| {
                if content.value == old {
                    Content {
                        value: new,
                        ..content
                    }
                } else {
                    content
                }
            };
            plan.push(Change::Convert(area, Box::new(convert)));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Emptied
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, texts: &Texts) -> String {
        let (old, new) = (
            spell_value(texts.of(self.old)),
            spell_value(texts.of(self.new)),
        );
        format!("REPLACE {old} {new}{}", self.range.unless_all())
    }

    fn answer(&self, effect: &Effect) -> String {
        effect
            .missed(&self.range)
            .unwrap_or_else(|| effect.replaced(self.old, self.new))
    }
}

impl Replace {
    /// What to say if it matches nothing.
    fn warning(&self, table: &Table) -> Option<String> {
        let area = self.range.resolve(table, Letters::AsTyped).ok()?;
        let values = || {
            area.iter()
                .flat_map(Shape::rects)
                .flat_map(|&rect| table.values(rect))
        };
        let is_matched = match self.old {
            Some(old) => values().any(|(_, text)| text == old),
            None => {
                values().map(|(piece, _)| piece.area()).sum::<u64>()
                    < area.as_ref().map_or(0, Shape::area)
            }
        };
        if is_matched {
            return None;
        }
        let texts = table.pool().texts();
        let old = texts.of(self.old);
        let is_near = |text: &str| {
            text.len() <= 2 * old.len() + 8 && trim(text).eq_ignore_ascii_case(&trim(old))
        };
        let near = values()
            .take(100_000)
            .find(|&(_, text)| is_near(texts.get(text)));
        let near = near
            .map(|(piece, text)| format!("; {} is {}", piece.top_left(), brief(texts.get(text))));

        Some(format!(
            "no cell{} holds exactly {}{}",
            self.range.within(),
            brief(old),
            near.unwrap_or_default()
        ))
    }
}
