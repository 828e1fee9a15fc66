//! `RENAME`: set a column's header.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{COLUMN, NAME};
use crate::syntax::{Arguments, Line, Signature, Topic, spell_value};
use crate::table::{Cell, Change, Dimension, EditError, Texts, Value};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "RENAME",
        topic: Topic::Shape,
        forms: &[&[COLUMN, NAME]],
        options: &[],
        summary: "name a column",
        about: "Sets the column's header, which is its cell in row 1. The new name has no \
                brackets: quote it if it has spaces.",
        example: "RENAME [Sales / Qty] qty",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Rename {
        column: args.line(Dimension::Col)?,
        name: args.value("the new name")?,
    }))
}

#[derive(Clone)]
pub(crate) struct Rename {
    pub(crate) column: Line,
    pub(crate) name: Value,
}

impl Operation for Rename {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let header = Cell::header(plan.column(&self.column)?);
        plan.push(Change::Set(header.into(), self.name.into(), Some(header)));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Column(&mut self.column)]
    }

    fn spell(&self, texts: &Texts) -> String {
        format!(
            "RENAME {} {}",
            self.column.spell(Dimension::Col),
            spell_value(texts.of(self.name))
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let Some(change) = effect.diff.cells.first() else {
            return "that is its name already, so nothing changed".into();
        };
        let merged = if effect.diff.changed > 1 {
            format!(" (a merged header of {})", effect.cells())
        } else {
            String::new()
        };
        let (letters, old, new) = (
            Dimension::Col.label(change.cell.col),
            effect.brief(change.old),
            effect.brief(change.new),
        );
        format!("renamed column {letters} from {old} to {new}{merged}")
    }
}
