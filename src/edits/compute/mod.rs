//! `COMPUTE`: a column worked out from the others, row by row. It holds values, not formulas.

mod evaluate;
mod facts;
mod inputs;
mod refusal;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLUMN, CONDITION, EXPRESSION};
use crate::syntax::{
    Arguments, Condition, ExprNode, Expression, Header, Letters, Line, Signature, SignaturePart,
    Topic, look_doubt, look_warning,
};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, InputCell, Rect, Shape, Span, Style,
    Table, Texts,
};
use evaluate::Evaluator;
use facts::Facts;
use inputs::Inputs;

const EQUALS: SignaturePart = SignaturePart::Keyword(&["="]);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "COMPUTE",
        topic: Topic::Values,
        forms: &[
            &[COLUMN, EQUALS, EXPRESSION],
            &[
                COLUMN,
                EQUALS,
                EXPRESSION,
                SignaturePart::Keyword(&["WHERE"]),
                CONDITION,
            ],
        ],
        options: &[],
        summary: "work out a column",
        about: "Sets the column in each row below the header, or in those that match. A [name] \
                that no column has makes a new column at the end. The expression is written as in \
                a spreadsheet, with [name] or a capital letter for this row's value in a column. \
                The results are values, and do not follow later edits.",
        example: "COMPUTE [Cost] = ROUND([Qty] * [Apr] * 1.1, 2)",
    },
    read,
};

/// How many rows are worked out before their results are interned together.
const BATCH: usize = 1024;

fn read(args: &mut Arguments) -> Result<Edit> {
    let column = args.assigned_column()?;
    let expression = args.expression()?;
    let condition = match args.keyword("WHERE")? {
        true => Some(args.condition(Dimension::Row)?),
        false => None,
    };
    Ok(Edit::new(Compute {
        column,
        expression,
        condition,
    }))
}

#[derive(Clone)]
pub(crate) struct Compute {
    column: Line,
    expression: Expression,
    condition: Option<Condition>,
}

impl Compute {
    /// Whether it gives every row the same value, whatever the table and its file.
    pub(crate) fn is_constant(&self) -> bool {
        let it = &self.expression;
        it.columns.is_empty()
            && it.spans.is_empty()
            && it.facts.is_empty()
            && self.condition.is_none()
    }

    /// The name of the column that it makes, if `table` has none of that name.
    fn new_name(&self, table: &Table) -> Option<&str> {
        match &self.column {
            Line::Named(name) if !Header::of(table).has(name) => Some(name),
            _ => None,
        }
    }

    /// In `COMPUTE t = 1` the brackets of a name were likely forgotten, if column T is far out.
    fn gap_doubt(&self, table: &Table) -> Option<Doubt> {
        const WIDEST_GAP: u32 = 4;
        let &Line::At(col) = &self.column else {
            return None;
        };
        let gap = col.saturating_sub(table.used().cols + 1);
        let letters = Dimension::Col.label(col);
        let doubt = Doubt::new(
            DoubtKind::Address,
            format!("column {letters} lies past {}", count(gap, "empty column")),
            format!("a new column's name goes in brackets, as in `COMPUTE [{letters}] =`"),
        );
        (gap > WIDEST_GAP).then(|| doubt.guessing("that column is written"))
    }

    /// The rows that it sets, ascending.
    fn rows(&self, plan: &mut Plan) -> Result<Vec<Span>, EditError> {
        let body = Span::new(2, plan.table.used().rows);
        let Some(condition) = &self.condition else {
            return Ok(body.into_iter().collect());
        };
        let found = plan.matches(condition, Dimension::Row)?.found;
        Ok(found
            .iter()
            .filter_map(|rows| rows.overlap(body?))
            .collect())
    }

    /// The result for each of `rows`, in a list of all the rows of `body`.
    fn results(
        &self,
        plan: &mut Plan,
        (rows, body): (&[Span], Span),
        inputs: &Inputs,
        facts: &Facts,
    ) -> Result<Vec<Content>, EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        // A copy keeps its type, so that a date stays a date in a workbook.
        if let ExprNode::Column(index) = self.expression.root.without_brackets() {
            return Ok(table.column(inputs.cols[*index], body));
        }
        let style = match self.expression.root.is_numeric() {
            true => pool.intern_style(&Style::Number(String::new())),
            false => Default::default(),
        };
        let mut results = vec![Content::default(); body.len() as usize];
        let mut evaluator = Evaluator::new(&self.expression, table, inputs, facts);
        let keyword = if self.condition.is_some() {
            "AND"
        } else {
            "WHERE"
        };
        let mut rows = rows.iter().flat_map(|rows| rows.iter()).peekable();
        while rows.peek().is_some() {
            let batch: Vec<u32> = rows.by_ref().take(BATCH).collect();
            let (filled, texts) = evaluator.texts_of(&batch, keyword, &mut plan.meter)?;
            for (row, value) in filled.into_iter().zip(pool.intern_batch(&texts)?) {
                let value = Some(value);
                results[(row - body.first) as usize] = Content { value, style };
            }
        }
        Ok(results)
    }
}

impl Operation for Compute {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let table = plan.table;
        let inputs = Inputs::of(&self.expression, table)?;
        let facts = Facts::of(&self.expression, plan)?;
        let rows = self.rows(plan)?;
        plan.doubt(|| self.expression.pattern_doubt(table));
        plan.doubt(|| inputs::letter_doubt(&self.expression, table));
        if self.condition.is_none() {
            plan.doubt(|| inputs.header_doubt(&self.expression, table));
        }
        let col = match self.new_name(table) {
            Some(name) => plan.append_columns(vec![table.pool().intern(name)?])?.first,
            None => plan.column(&self.column)?,
        };
        plan.doubt(|| self.gap_doubt(table));
        let cols = Span::one(col);
        let Some(area) = Shape::of(rows.iter().map(|&rows| Rect { rows, cols }).collect()) else {
            return Ok(());
        };
        let body = area.hull().rows;
        let results = ComputedColumn {
            first_row: body.first,
            contents: self.results(plan, (&rows, body), &inputs, &facts)?,
            inputs: inputs.cols.clone(),
            titles: facts.title_cells,
        };
        plan.doubt(|| inputs.point_doubt(&self.expression, table));
        if let Some(outcome) = plan
            .remarks
            .as_ref()
            .and_then(|_| facts::lacking_look(&self.expression, table, &inputs.cols, body))
        {
            plan.doubt(|| look_doubt(table, &outcome));
            plan.warn(|| look_warning(table, &outcome));
        }
        if self.new_name(table).is_none() {
            plan.doubt(|| results.merge_doubt(table, &area));
        }
        plan.push(Change::Write(area, Box::new(results)));
        Ok(())
    }

    fn movement(&self) -> Movement {
        match self.column.is_named() {
            true => Movement::ByContent,
            false => Movement::None,
        }
    }

    fn loss(&self) -> Loss {
        match self.expression.columns.contains(&self.column) {
            true => Loss::Emptied,
            false => Loss::Overwritten,
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        let columns = [&mut self.column]
            .into_iter()
            .chain(&mut self.expression.columns);
        let condition = self.condition.as_mut().map(Place::Condition);
        let spans = self.expression.spans.iter_mut().map(Place::Lines);
        columns
            .map(Place::Column)
            .chain(spans)
            .chain(condition)
            .collect()
    }

    fn spell(&self, _: &Texts) -> String {
        let column = self.column.spell(Dimension::Col);
        match &self.condition {
            Some(condition) => format!("COMPUTE {column} = {} WHERE {condition}", self.expression),
            None => format!("COMPUTE {column} = {}", self.expression),
        }
    }

    fn answer(&self, effect: &Effect) -> String {
        if self.new_name(&effect.before).is_none() {
            return match effect.diff.changed {
                0 => "nothing changed".into(),
                _ => format!("changed {}{}", effect.cells(), effect.instance()),
            };
        }
        let after = &effect.after;
        let col = self.column.resolve(after, Dimension::Col, Letters::AsTyped);
        let cols = Span::one(col.unwrap_or(after.used().cols));
        let rows = Span::new(2, after.used().rows);
        let values = || {
            rows.into_iter()
                .flat_map(|rows| after.values(Rect { rows, cols }))
        };
        let filled: u64 = values().map(|(piece, _)| piece.area()).sum();
        let instance = values().next().map(|(piece, text)| {
            format!(
                ", such as {} in {}",
                effect.brief(Some(text)),
                piece.top_left()
            )
        });
        let left_empty = match u64::from(rows.map_or(0, Span::len)) - filled {
            0 => String::new(),
            empty => format!("; it is empty in {}", count(empty, "row")),
        };
        format!(
            "made the new column {} with {}{}{left_empty}",
            Dimension::Col.span_label(cols),
            count(filled, "value"),
            instance.unwrap_or_default()
        )
    }
}

/// What is written to the column.
struct ComputedColumn {
    first_row: u32,
    /// For each row from the first that is written to the last.
    contents: Vec<Content>,
    /// The columns that the expression reads.
    inputs: Vec<u32>,
    /// The cells of the imported sheet that its `TITLE`s found.
    titles: Vec<Cell>,
}

impl ComputedColumn {
    /// A merged group holds one value, so it may not be able to show each row's result.
    fn merge_doubt(&self, table: &Table, area: &Shape) -> Option<Doubt> {
        let hull = area.hull();
        let mut is_written = vec![false; self.contents.len()];
        for row in area.rects().iter().flat_map(|rect| rect.rows.iter()) {
            is_written[(row - self.first_row) as usize] = true;
        }
        // What the cell would hold if it were not merged.
        let alone = |cell: Cell| match cell.row.checked_sub(self.first_row) {
            Some(index) if hull.overlap(cell.into()).is_some() && is_written[index as usize] => {
                self.contents[index as usize].value
            }
            _ => table.content(cell).value,
        };
        let group = table.merges(area).into_iter().find(|group| {
            let first = alone(group.first_cell());
            let mut members = group.rects().iter().flat_map(|rect| rect.cells());
            members.any(|cell| alone(cell) != first)
        })?;
        let cause = format!(
            "{} is merged with cells that would get another result",
            group.first_cell()
        );
        let remedy = "to give each its own, first type `UNMERGE all fill`";
        Some(
            Doubt::new(DoubtKind::SplitMerge, cause, remedy)
                .guessing("they all get the last result"),
        )
    }
}

impl Contents for ComputedColumn {
    fn column(&self, _: u32, rows: Span) -> Vec<Content> {
        let first = (rows.first - self.first_row) as usize;
        self.contents[first..][..rows.len() as usize].to_vec()
    }

    fn source(&self, _: Cell) -> Option<Cell> {
        None
    }

    fn inputs(&self, Cell { row, .. }: Cell) -> Vec<InputCell> {
        let in_row = self
            .inputs
            .iter()
            .map(|&col| InputCell::Cell(Cell { row, col }));
        let titles = self.titles.iter().map(|&cell| InputCell::Imported(cell));
        in_row.chain(titles).collect()
    }
}
