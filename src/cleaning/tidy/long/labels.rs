//! The steps that clean the labels, and the names that their columns get.

use super::{has_value_in, header};
use crate::base::error::Result;
use crate::cleaning::tidy::describe::label_columns;
use crate::cleaning::tidy::purpose::Purpose::{Labels, Names};
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Put, Rename, Sub, Trim, name_parts};
use crate::reading::{ColumnRole, RowRole};
use crate::syntax::{Line, Lines, Range};
use crate::table::Dimension::Col;
use crate::table::{Cell, Rect, Span, Table};
use crate::values::{Kind, trim, without_marks};

/// The text of a cell without its padding and its footnote marks.
pub(super) fn unmarked(table: &Table, cell: Cell) -> String {
    let texts = table.pool().texts();
    let text = texts.of(table.content(cell).value);
    trim(without_marks(text, &table.raised(cell))).into_owned()
}

/// Makes one label of each heading such as `Account:,4920,Telephone`. One that has only a code before
/// its name fits the columns as it is.
pub(super) fn join_headings(trial: &mut Trial) -> Result<()> {
    let (start, block) = (trial.start, trial.block);
    let Some(nested) = block.nested_column else {
        return Ok(());
    };
    for row in block.rows_that_are(RowRole::Heading) {
        let cells = block
            .area
            .cols
            .iter()
            .map(|col| (col, unmarked(start, Cell { row, col })));
        let mut parts = Vec::from_iter(cells.filter(|it| !it.1.is_empty()));
        while parts
            .pop_if(|it| Kind::of(&it.1) == Some(Kind::Figure))
            .is_some()
        {}
        let (first, last) = (parts.first().map(|it| it.0), parts.last().map(|it| it.0));
        parts.dedup_by(|a, b| a.1 == b.1);
        let fits = last == Some(nested) && !parts.iter().any(|it| it.1.ends_with(':'));
        let Some((first, last)) = first.zip(last).filter(|_| parts.len() > 1 && !fits) else {
            continue;
        };
        let whole = Vec::from_iter(parts.into_iter().map(|it| it.1)).join(" ");
        let (label, cols) = (
            start.pool().intern(&whole)?,
            Span::between(first.min(nested), last.max(nested)),
        );
        let values = Vec::from_iter(cols.iter().map(|col| label.filter(|_| col == nested)));
        let first = trial.rect_now(Rect::row(row, cols)).map(|it| it.top_left());
        trial.make(Labels, first.map(|first| Put { first, values }))?;
    }
    Ok(())
}

/// The column that nests keeps its indents, and `OUTLINE` cleans it.
pub(super) fn trim_labels(trial: &Trial) -> Option<Trim> {
    let mut cols = trial.block.columns_that_are(ColumnRole::Labels);
    cols.retain(|&col| Some(col) != trial.block.nested_column);
    let cols = Lines::listing(Col, &trial.now(Col, &cols))?;
    Some(Trim::without_marks(Range::of_columns(cols)))
}

/// The dots that lead the eye from `Alabama......` to its figures.
pub(super) fn drop_leaders(trial: &Trial) -> Option<Sub> {
    const SAMPLE: usize = 100;
    const LEADERS: [&str; 3] = ["....", ". . .", "……"];
    let (cols, rows) = (label_columns(trial), trial.body()?.iter().take(SAMPLE));
    let cells = rows.flat_map(|row| cols.iter().map(move |&col| (row, col)));
    let mut labels = cells.map(|(row, col)| trial.table.text(row, col));
    let ends_in_dots = |label: &str| LEADERS.iter().any(|it| label.ends_with(it));
    labels.find(|it| it.contains(char::is_alphanumeric) && ends_in_dots(it))?;
    let range = Range::of_columns(Lines::listing(Col, &cols)?);
    Sub::of("[ .…]{2,}$", "", range).ok()
}

/// For each column of labels, what the header calls it, which may be nothing.
pub(super) struct LabelNames(Vec<String>);

impl LabelNames {
    pub(super) fn of(trial: &Trial) -> LabelNames {
        let (table, cols, mut rows) = (&trial.table, trial.cols(ColumnRole::Labels), header(trial));
        // In a pivot table, a last row names the labels, and what is above them names the header's rows.
        let has_corner = (cols.first()).is_some_and(|&col| !table.text(rows.first, col).is_empty());
        if !has_corner && !has_value_in(table, rows.last, &trial.cols(ColumnRole::Figures)) {
            rows = Span::one(rows.last);
        }
        let name = |&col: &u32| name_parts(table, rows, col).join(" / ");
        LabelNames(cols.iter().map(name).collect())
    }

    /// Makes so many `levels` of the column with this index, and returns their names.
    pub(super) fn nest(&mut self, index: usize, levels: usize) -> Vec<String> {
        for _ in 1..levels {
            self.0.insert(index + 1, String::new());
        }
        self.all().drain(index..index + levels).collect()
    }

    /// `Type`, `Type 2`, `Type 3`. A column with no name of its own goes on from the one before it.
    pub(super) fn all(&self) -> Vec<String> {
        let (mut stem, mut level, mut all) = ("label", 0, Vec::new());
        for name in &self.0 {
            if !name.is_empty() && name != stem {
                (stem, level) = (name, 0);
            }
            level += 1;
            all.push(match level {
                1 => stem.into(),
                _ => format!("{stem} {level}"),
            });
        }
        all
    }
}

/// After `UNPIVOT`, the columns of labels are the first.
pub(super) fn rename(trial: &mut Trial, names: &[String]) -> Result<()> {
    for (col, name) in (1..).zip(names) {
        if trial.table.text(1, col) != *name {
            let (column, name) = (Line::At(col), trial.table.pool().intern(name)?);
            trial.make(Names, [Rename { column, name }])?;
        }
    }
    Ok(())
}
