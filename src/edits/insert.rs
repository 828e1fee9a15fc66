//! `INSERT`: add empty rows or columns.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLUMN, COUNT, Keyword, ROW};
use crate::syntax::{Arguments, Letters, Line, Signature, Topic};
use crate::table::{Change, Dimension, EditError, Span, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "INSERT",
        topic: Topic::Lines,
        forms: &[
            &[Keyword(&["ROW"]), ROW, COUNT],
            &[Keyword(&["COL"]), COLUMN, COUNT],
        ],
        options: &[],
        summary: "add rows or columns",
        about: "Inserts one, or N, before that row or column, and the size grows by as much. A \
                new cell between two neighbours of one group joins that group.",
        example: "INSERT COL C 2",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let dimension = args.dimension()?;
    let before = args.line(dimension)?.or_number();
    Ok(Edit::new(Insert {
        dimension,
        before,
        count: args.optional_count()?.unwrap_or(1),
    }))
}

#[derive(Clone)]
pub(crate) struct Insert {
    pub(crate) dimension: Dimension,
    pub(crate) before: Line,
    pub(crate) count: u32,
}

impl Operation for Insert {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, dimension) = (plan.table, self.dimension);
        let before = self.before.resolve(table, dimension, Letters::AsTyped)?;
        plan.doubt_if_refused(|| self.before.resolve(table, dimension, Letters::Doubted));
        let grown = table.size().along(dimension).saturating_add(self.count);
        let size = table.size().reaching(dimension.cell(grown, 1));
        EditError::check_size(size)?;
        plan.push(Change::Resize(size));
        plan.insert(dimension, before, self.count)?;
        plan.push(Change::Bridge(
            dimension,
            Span::between(before, before + self.count - 1),
        ));
        Ok(())
    }

    fn movement(&self) -> Movement {
        match self.before {
            Line::At(before) => Movement::Inserts {
                dimension: self.dimension,
                before,
                count: self.count,
            },
            _ => Movement::ByContent,
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Before(self.dimension, &mut self.before)]
    }

    fn spell(&self, _: &Texts) -> String {
        let several = if self.count == 1 {
            String::new()
        } else {
            format!(" {}", self.count)
        };
        format!(
            "INSERT {} {}{several}",
            self.dimension.pick("ROW", "COL"),
            self.before.spell(self.dimension)
        )
    }

    fn answer(&self, _: &Effect) -> String {
        let noun = self.dimension.noun();
        format!(
            "inserted {} before {noun} {}",
            count(self.count, noun),
            self.before.spell(self.dimension)
        )
    }
}
