//! `HEADER`: join several header rows into one.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::naming::{BlankParts, column_names};
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::Slot;
use crate::syntax::{ArgumentKind, Arguments, Signature, Topic};
use crate::table::{Change, Dimension, EditError, LineChange, Span, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "HEADER",
        topic: Topic::Shape,
        forms: &[&[Slot("FIRST:LAST", ArgumentKind::Rows)]],
        options: &[],
        summary: "join header rows into one",
        about: "Replaces those rows by one row of plain cells. Each column's values are joined \
                by \" / \", and a name that is taken gets \" (2)\".",
        example: "HEADER 1:2",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let rows = args
        .lines(Dimension::Row)?
        .span()
        .ok_or_else(|| args.missing("rows that are side by side, such as 1:2"))?;
    Ok(Edit::new(JoinHeader {
        rows,
        blanks: BlankParts::LeftOut,
    }))
}

#[derive(Clone)]
pub(crate) struct JoinHeader {
    pub(crate) rows: Span,
    pub(crate) blanks: BlankParts,
}

impl JoinHeader {
    /// The first row takes the names, and these go.
    fn later_rows(&self) -> Option<Span> {
        Span::new(self.rows.first.saturating_add(1), self.rows.last)
    }
}

impl Operation for JoinHeader {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, first) = (plan.table, Dimension::Row.cell(self.rows.first, 1));
        table.check(first)?;
        table.check(Dimension::Row.cell(self.rows.last, 1))?;
        let names = column_names(table, self.rows, 1..=table.used().cols, self.blanks)?;
        plan.push(Change::ClearRows(Span::one(first.row)));
        plan.changes.extend(Change::write_row(first, names));
        plan.delete(Dimension::Row, self.later_rows().into_iter().collect());
        Ok(())
    }

    fn movement(&self) -> Movement {
        self.later_rows().map_or(Movement::None, |rows| {
            Movement::Makes(LineChange::Delete(Dimension::Row, [rows].into()))
        })
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Rows(&mut self.rows)]
    }

    fn spell(&self, _: &Texts) -> String {
        format!("HEADER {}", Dimension::Row.span_label(self.rows))
    }

    fn answer(&self, _: &Effect) -> String {
        let plural = if self.rows.len() == 1 { "" } else { "s" };
        format!(
            "made row{plural} {} into one header row",
            Dimension::Row.span_label(self.rows)
        )
    }
}
