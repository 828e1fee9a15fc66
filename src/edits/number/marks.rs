//! `NUMBER --marks`: the new column for what stood beside the numbers, or in their place.

use super::options::Options;
use super::signs;
use crate::base::phrase::count;
use crate::edits::effect::Effect;
use crate::edits::plan::Plan;
use crate::edits::rules::RuleVersion;
use crate::edits::typing::{Typing, ValueType};
use crate::syntax::{Extent, Letters, Range, differing_signs, signs_of_styles};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Rect, Shape, Span, Table, TextMap, Value,
};
use crate::values::trim;

/// Plans the numbers and the new column. Row 1 is the header.
pub(super) fn plan(
    plan: &mut Plan,
    typing: &Typing,
    options: &Options,
    name: &str,
    numbers: &impl ValueType,
) -> Result<(), EditError> {
    let table = plan.table;
    let (col, area) = column_and_cells(table, &typing.range)?;
    let mut keeps_signs = false;
    if let Some(area) = &area {
        typing.plan(plan, area, numbers)?;
        if plan.rules >= RuleVersion::Third {
            keeps_signs = differing_signs(table, area.rects()).is_some();
            signs::take_from_formats(plan, area, options, keeps_signs)?;
        }
    }
    let header = Cell::header(col + 1);
    plan.grow_to(Cell::header(table.used().cols.max(col) + 1))?;
    plan.insert(Dimension::Col, header.col, 1)?;
    let name = table.pool().intern(name)?;
    plan.push(Change::Set(Rect::from(header).into(), name.into(), None));

    let Some(area) = area else {
        return Ok(());
    };
    let marks = plan.map_texts(&area, |text| {
        let text = trim(text);
        let figure = options.figure(&text).filter(|_| !typing.is_missing(&text));
        let mark = figure.map_or("", |figure| figure.mark);
        let figure = &text[..text.len() - mark.len()];
        let mark = match options
            .symbol_in(figure)
            .filter(|_| keeps_signs && !typing.is_missing(&text))
        {
            Some(symbol) => format!("{symbol} {mark}").trim_end().into(),
            None => mark.to_owned(),
        };
        Ok((mark.into(), ()))
    })?;
    let mut signs = Vec::new();
    for sign in signs_of_styles(table) {
        let sign = sign.filter(|sign| keeps_signs && options.unit_for(sign).is_none());
        signs.push(table.pool().intern(&sign.unwrap_or_default())?);
    }
    let beside = |rect: &Rect| rect.with(Dimension::Col, Span::one(header.col));
    if let Some(written) = Shape::union(area.rects().iter().map(beside).collect()) {
        let before = table.clone();
        plan.push(Change::Write(
            written,
            Box::new(MarksColumn {
                before,
                col,
                marks,
                signs,
            }),
        ));
    }
    Ok(())
}

/// The one column of a range, and its cells below the header.
fn column_and_cells(table: &Table, range: &Range) -> Result<(u32, Option<Shape>), EditError> {
    let area = range.resolve(table, Letters::Doubted)?;
    // A column with nothing below its header has no cells to tell it by.
    let cols = match (&area, range) {
        (Some(area), _) => Some(area.hull().cols),
        (None, Range::Columns(cols)) => {
            let spans = cols.resolve(table, Letters::Doubted)?;
            spans.into_iter().reduce(Span::hull)
        }
        (None, Range::One(extents)) => match extents.cols {
            Extent::Closed(cols) => Some(cols),
            Extent::Used | Extent::From(_) => None,
        },
        (None, Range::Several(_)) => None,
    };
    let Some(cols) = cols.filter(|cols| cols.len() == 1) else {
        return Err(EditError::refused(
            format!("--marks is for one column, which {range} is not"),
            "run NUMBER on each column in turn, or UNPIVOT them into one column first",
        ));
    };
    let below_header = |rect: &Rect| {
        let rows = Span::new(rect.rows.first.max(2), rect.rows.last)?;
        Some(rect.with(Dimension::Row, rows))
    };
    let rects = area.iter().flat_map(Shape::rects).filter_map(below_header);
    Ok((cols.first, Shape::union(rects.collect())))
}

/// `made 3 numbers, and moved 2 marks ("E", "..") into the new column C`.
pub(super) fn answer(effect: &Effect, typing: &Typing) -> String {
    let (col, area) = column_and_cells(&effect.before, &typing.range).unwrap_or((1, None));
    let values_in = |col: u32| {
        let rects = area.iter().flat_map(Shape::rects);
        rects.flat_map(move |rect| {
            effect
                .after
                .values(rect.with(Dimension::Col, Span::one(col)))
        })
    };
    let numbers: u64 = values_in(col).map(|(piece, _)| piece.area()).sum();
    let (mut marks, mut first) = (0, Vec::new());
    for (piece, mark) in values_in(col + 1) {
        marks += piece.area();
        if first.len() < 4 && !first.contains(&mark) {
            first.push(mark);
        }
    }
    let (numbers, column) = (count(numbers, "number"), Dimension::Col.label(col + 1));
    match marks {
        0 => format!("made {numbers}; none has a mark, so the new column {column} is empty"),
        _ => format!(
            "made {numbers}, and moved {} ({}) into the new column {column}",
            count(marks, "mark"),
            effect.quotes(&first)
        ),
    }
}

/// The new column below its header.
struct MarksColumn {
    before: Table,
    /// The column of the numbers.
    col: u32,
    marks: TextMap<(Value, ())>,
    /// By style, the sign of its number format, if that is to be a mark.
    signs: Vec<Value>,
}

impl Contents for MarksColumn {
    fn column(&self, _: u32, rows: Span) -> Vec<Content> {
        let mark = |figure: Content| {
            let written = self.marks.get(figure.value?)?.0;
            written.or(self.signs[usize::from(figure.style.0)])
        };
        let figures = self.before.column(self.col, rows).into_iter();
        figures.map(|figure| mark(figure).into()).collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(Cell {
            col: self.col,
            ..cell
        })
    }
}
