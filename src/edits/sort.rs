//! `SORT`: order the rows below the header. Only the rows' order changes, so merges come along.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::{count, thousands};
use crate::base::text::brief;
use crate::syntax::parts::COLUMN;
use crate::syntax::{Arguments, Kind, Line, Part, Signature, Topic};
use crate::table::{Dimension, EditError, Meter, Rect, Span, Table, TextMap, Texts};
use crate::values::{Number, is_numeric, read_number, trim};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SORT",
        topic: Topic::Lines,
        forms: &[&[
            COLUMN,
            Part::Optional(&Part::Keyword(&["DESC"])),
            Part::Optional(&Part::Many(&Part::Slot("MORE", Kind::Columns))),
        ]],
        options: &[],
        summary: "order the rows",
        about: "Sorts the rows below row 1 by the first column, ties by the next, and keeps the \
                order of the rest. Numbers come by value, then text whatever its case; DESC after \
                a column reverses that. Empty cells are last. Merged cells stay merged.",
        example: "SORT [Region] [Qty] DESC",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let mut keys = Vec::new();
    while keys.is_empty() || !args.is_done()? {
        let columns = args.lines(Dimension::Col)?.into_each();
        let columns = columns.ok_or_else(|| args.missing("each column on its own, not a span"))?;
        keys.extend(columns.into_iter().map(|column| SortKey {
            column,
            descending: false,
        }));
        // As in SQL, a comma may follow, and ASC may be said.
        let descending = args.keyword("DESC")? || args.keyword("DESC,")?;
        if let Some(key) = keys.last_mut().filter(|_| descending) {
            key.descending = true;
        } else if !args.keyword("ASC")? {
            args.keyword("ASC,")?;
        }
    }
    Ok(Edit::new(Sort { keys }))
}

#[derive(Clone)]
pub(crate) struct Sort {
    keys: Vec<SortKey>,
}

#[derive(Clone)]
struct SortKey {
    column: Line,
    descending: bool,
}

/// What a value is sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(Number),
    Text(String),
}

impl Rank {
    fn of(text: &str) -> Option<Rank> {
        let text = trim(text);
        (!text.is_empty()).then(|| {
            Number::parse(&text).map_or_else(|| Rank::Text(text.to_lowercase()), Rank::Number)
        })
    }
}

/// What would make a text in `range` sort as the number or the date that it seems to be.
fn conversion_for(text: &str, range: &str) -> Option<String> {
    if !is_numeric(text) || Number::parse(text).is_some() {
        return None;
    }
    let lengths: Vec<usize> = text.split(['/', '.', '-']).map(str::len).collect();
    if matches!(lengths[..], [1 | 2, 1 | 2, 4]) {
        return Some("convert it with DATE".into());
    }
    let options = match read_number(text, '.') {
        Some(_) => "",
        None => read_number(text, ',').map(|_| " --decimal ,")?,
    };
    Some(format!("type `NUMBER {range}{options}`"))
}

impl SortKey {
    /// A warning if the column has a value such as `1,200` or `24/03/2026`, which sorts as text.
    fn doubt(&self, table: &Table, col: u32, rows: Span) -> Option<String> {
        let column = Rect {
            rows,
            cols: Span::one(col),
        };
        let distinct = table.texts_in(&column.into(), &mut Meter::default()).ok()?;
        let range = match self.column {
            Line::At(_) => format!("{0}2:{0}", Dimension::Col.label(col)),
            _ => self.column.spell(Dimension::Col),
        };
        let texts = table.pool().texts();
        let (text, remedy) = distinct.into_iter().find_map(|id| {
            let text = texts.get(id);
            Some((text, conversion_for(&trim(text), &range)?))
        })?;
        Some(format!(
            "{} in column {} was sorted as text, character by character; to sort by value, {remedy} and sort again",
            brief(text),
            Dimension::Col.label(col)
        ))
    }

    /// For each of `rows`, how many distinct values come before its own. Empty cells have the highest.
    fn places(&self, plan: &mut Plan, col: u32, rows: Span) -> Result<Vec<u32>, EditError> {
        let (contents, texts) = (plan.table.column(col, rows), plan.table.pool().texts());
        let (mut indexes, mut ranks) = (TextMap::new(plan.table.pool()), Vec::new());
        let mut index_of_row = Vec::with_capacity(contents.len());
        for content in contents {
            plan.meter.add(1u32)?;
            index_of_row.push(content.value.and_then(|text| {
                *indexes.get_or_insert_with(text, || {
                    ranks.push((Rank::of(texts.get(text))?, ranks.len()));
                    Some(ranks.len() as u32 - 1)
                })
            }));
        }
        let table = plan.table;
        let has_text = ranks.iter().any(|(rank, _)| matches!(rank, Rank::Text(_)));
        if has_text && ranks.len() > 1 {
            plan.warn(|| self.doubt(table, col, rows));
        }
        ranks.sort_unstable();
        if self.descending {
            ranks.reverse();
        }
        let (mut place_of_index, mut count) = (vec![0; ranks.len()], 0);
        for equal in ranks.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in equal {
                place_of_index[index] = count;
            }
            count += 1;
        }
        Ok(index_of_row
            .into_iter()
            .map(|index| index.map_or(count, |index| place_of_index[index as usize]))
            .collect())
    }
}

/// `order`, stably sorted by the place of each of its rows.
fn by_counting(order: &[u32], places: &[u32]) -> Vec<u32> {
    let mut starts = vec![0u32; places.iter().max().map_or(0, |&most| most as usize + 2)];
    for &place in places {
        starts[place as usize + 1] += 1;
    }
    for place in 1..starts.len() {
        starts[place] += starts[place - 1];
    }
    let mut sorted = vec![0; order.len()];
    for &row in order {
        let next = &mut starts[places[row as usize] as usize];
        sorted[*next as usize] = row;
        *next += 1;
    }
    sorted
}

impl Operation for Sort {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let cols = Line::resolve_all(self.keys.iter().map(|key| &key.column), plan.table)?;
        let Some(rows) = Span::new(2, plan.table.used().rows) else {
            return Ok(());
        };
        EditError::check_cells(u64::from(rows.len()) * cols.len() as u64)?;
        let mut order: Vec<u32> = (0..rows.len()).collect();
        for (key, col) in self.keys.iter().zip(cols).rev() {
            order = by_counting(&order, &key.places(plan, col, rows)?);
        }
        let below_header = order.into_iter().map(|index| rows.first + index);
        plan.reorder(
            Dimension::Row,
            [1].into_iter().chain(below_header).map(Span::one),
        );
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::ByContent
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        let keys = self.keys.iter_mut();
        keys.map(|key| Place::Column(&mut key.column)).collect()
    }

    fn spell(&self, _: &Texts) -> String {
        let mut line = String::from("SORT");
        for key in &self.keys {
            let column = key.column.spell(Dimension::Col);
            // Column 1,173 has the letters of a keyword.
            line += if column == "ASC" { " ASC:" } else { " " };
            line += &column;
            line += if key.descending { " DESC" } else { "" };
        }
        line
    }

    fn answer(&self, effect: &Effect) -> String {
        let rows = count(effect.after.used().rows.saturating_sub(1), "row");
        match effect
            .diff
            .moved
            .iter()
            .map(|moved| u64::from(moved.to.len()))
            .sum()
        {
            0 => format!("the {rows} below the header are in that order, so nothing changed"),
            moved => format!(
                "sorted {rows} below the header, and {} moved",
                thousands(moved)
            ),
        }
    }
}
