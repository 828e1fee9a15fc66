//! `PUT`: write several values along a row.

use foldhash::HashMap;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::parts::{CELL, Many, VALUE};
use crate::syntax::{Arguments, Signature, Topic, spell_value};
use crate::table::{Cell, EditError, Rect, Span, Table, Texts, Value};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "PUT",
        topic: Topic::Cells,
        forms: &[&[CELL, Many(&VALUE)]],
        options: &[],
        summary: "write values along a row",
        about: "Writes the values rightwards from the cell, one in each. EMPTY clears a cell.",
        example: "PUT A1 region item \"unit price\"",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Put {
        first: args.cell()?,
        values: args.values(1, "at least one value")?,
    }))
}

#[derive(Clone)]
pub(crate) struct Put {
    pub(crate) first: Cell,
    pub(crate) values: Vec<Value>,
}

impl Put {
    pub(crate) fn cells(&self) -> Rect {
        let last = self.first.col.saturating_add(self.values.len() as u32 - 1);
        Rect::row(self.first.row, Span::between(self.first.col, last))
    }

    /// A warning if two of its cells are merged, so that one value displaces another.
    fn displacement(&self, table: &Table) -> Option<String> {
        let mut groups = HashMap::default();
        let mut written = self.cells().cells().zip(&self.values);
        written.find_map(|(cell, &value)| {
            let group = table.group(table.key(cell).ok()?)?;
            let (earlier, lost) = groups.insert(group, (cell, value))?;
            (lost.is_some() && lost != value).then(|| {
                let lost = brief(table.pool().texts().of(lost));
                format!("{earlier} and {cell} are merged, so {lost} is not kept")
            })
        })
    }
}

impl Operation for Put {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        plan.table.check(self.first)?;
        plan.grow_to(self.cells().bottom_right())?;
        let table = plan.table;
        plan.warn(|| self.displacement(table));
        plan.write_row(self.first, &self.values, None);
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Rightwards(&mut self.first, self.values.len() as u32)]
    }

    fn spell(&self, texts: &Texts) -> String {
        let words: Vec<_> = self
            .values
            .iter()
            .map(|&value| spell_value(texts.of(value)))
            .collect();
        format!("PUT {} {}", self.first, words.join(" "))
    }

    fn answer(&self, effect: &Effect) -> String {
        format!(
            "wrote {} in {}{}",
            count(self.values.len(), "value"),
            self.cells(),
            effect.loss()
        )
    }
}
