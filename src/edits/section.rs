//! `SECTION`: turn heading rows into a column.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLUMN, CONDITION, Keyword, NAME};
use crate::syntax::{Arguments, Condition, Line, Signature, Topic, spell_value};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Rect, Span, TextId, Texts, Value,
};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SECTION",
        topic: Topic::Shape,
        forms: &[&[COLUMN, NAME, Keyword(&["WHERE"]), CONDITION]],
        options: &[],
        summary: "heading rows into a column",
        about: "The rows below the header that match are headings. Each is deleted, and its \
                value in COLUMN goes to the rows under it, in a new column NAME just before COLUMN.",
        example: "SECTION [Item] group WHERE [Qty] = EMPTY",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let column = args.line(Dimension::Col)?;
    let name = args.value("a name for the new column")?;
    args.expect_keyword("WHERE")?;
    Ok(Edit::new(Section {
        column,
        name,
        condition: args.condition(Dimension::Row)?,
    }))
}

#[derive(Clone)]
pub(crate) struct Section {
    column: Line,
    name: Value,
    condition: Condition,
}

impl Operation for Section {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, col) = (plan.table, plan.column(&self.column)?);
        let used = table.used();
        let below_header = Span::new(2, used.rows);
        let found = self.condition.matches(table, &mut plan.meter)?.found;
        plan.question(&self.condition);
        let headings: Vec<Span> = found
            .into_iter()
            .filter_map(|rows| rows.overlap(below_header?))
            .collect();
        plan.warn(|| {
            headings
                .is_empty()
                .then(|| format!("no row below the header matches {}", self.condition))
        });

        plan.grow_to(Cell::header((used.cols + 1).max(col)))?;
        plan.insert(Dimension::Col, col, 1)?;
        let header = Cell::header(col);
        plan.push(Change::Set(header.into(), self.name.into(), None));
        if let Some(first) = headings.first() {
            // Of headings in a row, only the last has rows under it.
            let label = |row| (row, table.content(Cell { row, col }));
            let labels = headings.iter().map(|rows| label(rows.last)).collect();
            if let Some(rows) = Span::new(first.last + 1, used.rows) {
                let labels = Box::new(Labels { col, labels });
                plan.push(Change::Write(Rect::column(col, rows).into(), labels));
            }
        }
        plan.delete(Dimension::Row, headings);
        Ok(())
    }

    fn loss(&self) -> Loss {
        Loss::Unmoved
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![
            Place::Column(&mut self.column),
            Place::Condition(&mut self.condition),
        ]
    }

    fn spell(&self, texts: &Texts) -> String {
        let (column, name) = (
            self.column.spell(Dimension::Col),
            spell_value(texts.of(self.name)),
        );
        format!("SECTION {column} {name} WHERE {}", self.condition)
    }

    fn answer(&self, effect: &Effect) -> String {
        let before = &effect.before;
        let col = effect.column(&self.column);
        let rows = || effect.diff.deleted.iter().flat_map(|(_, rows)| rows.iter());
        let labels: Vec<TextId> = rows()
            .filter_map(|row| before.content(Cell { row, col }).value)
            .take(4)
            .collect();
        let labels = if labels.is_empty() {
            String::new()
        } else {
            format!(" ({})", effect.quotes(&labels))
        };
        let held = effect.diff.deleted.iter().flat_map(|&(_, rows)| {
            before.lone_values(Rect::band(Dimension::Row, rows, before.size()))
        });
        let others: Vec<TextId> = held
            .filter(|(piece, _)| piece.cols.first != col)
            .map(|(_, text)| text)
            .take(4)
            .collect();
        let others = match others[..] {
            [] => String::new(),
            _ => format!(
                "; they also held {}, which `undo` brings back",
                effect.quotes(&others)
            ),
        };
        format!(
            "moved {}{labels} into the new column {}{others}",
            count(rows().count(), "heading row"),
            Dimension::Col.label(col)
        )
    }
}

/// The new column, from under the first heading on.
struct Labels {
    col: u32,
    /// Each heading's row and value, ascending.
    labels: Vec<(u32, Content)>,
}

impl Labels {
    fn above(&self, row: u32) -> (u32, Content) {
        let count = self.labels.partition_point(|&(heading, _)| heading < row);
        self.labels[count.saturating_sub(1)]
    }
}

impl Contents for Labels {
    fn column(&self, _: u32, rows: Span) -> Vec<Content> {
        rows.iter().map(|row| self.above(row).1).collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(Cell {
            row: self.above(cell.row).0,
            col: self.col,
        })
    }
}
