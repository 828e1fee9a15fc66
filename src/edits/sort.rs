//! `SORT`: order the rows below the header. Only the rows' order changes, so merges come along.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::rules::RuleVersion;
use crate::base::error::Result;
use crate::base::phrase::{count, thousands};
use crate::syntax::parts::COLUMN;
use crate::syntax::{
    ArgumentKind, Arguments, Line, Measure, Scale, Signature, SignaturePart, Topic, TypedNumbers,
};
use crate::table::{Dimension, EditError, Rect, Span, TextMap, Texts};
use crate::values::{Number, compose, trim};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SORT",
        topic: Topic::Lines,
        forms: &[&[
            COLUMN,
            SignaturePart::Optional(&SignaturePart::Keyword(&["DESC"])),
            SignaturePart::Optional(&SignaturePart::Many(&SignaturePart::Slot(
                "MORE",
                ArgumentKind::Columns,
            ))),
        ]],
        options: &[],
        summary: "order the rows",
        about: "Sorts the rows below row 1 by the first column, ties by the next, and keeps the \
                order of the rest. Numbers and times come by value, however they are written, then text whatever its case; DESC after \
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
    Measure(Measure),
    Text(String),
}

impl Rank {
    /// Without a scale, as for a step with the first rules, only a plain number goes by its value.
    fn of(text: &str, scale: Option<&Scale>) -> Option<Rank> {
        let text = Some(trim(text)).filter(|text| !text.is_empty())?;
        let measure = match scale {
            Some(scale) => scale.measure(&text),
            None => Number::parse(&text).map(Measure::Number),
        };
        Some(match (measure, scale) {
            (Some(measure), _) => Rank::Measure(measure),
            (None, Some(_)) => Rank::Text(compose(text).to_lowercase()),
            (None, None) => Rank::Text(text.to_lowercase()),
        })
    }
}

impl SortKey {
    /// For each of `rows`, how many distinct values come before its own. Empty cells have the highest.
    fn places(&self, plan: &mut Plan, col: u32, rows: Span) -> Result<Vec<u32>, EditError> {
        let (table, cols) = (plan.table, Span::one(col));
        let scale = (plan.rules >= RuleVersion::Third)
            .then(|| Scale::for_sorting(table, Rect { rows, cols }));
        let has_decimal_comma = scale.as_ref().is_some_and(Scale::has_decimal_comma);
        let (texts, typed) = (table.pool().texts(), TypedNumbers::of(table));
        // Each rank has its own index, at which `ids` has its text.
        let (mut indexes, mut ranks, mut ids) =
            (TextMap::new(table.pool()), Vec::new(), Vec::new());
        let mut index_of_row = Vec::with_capacity(rows.len() as usize);
        for content in table.column(col, rows) {
            plan.meter.add(1u32)?;
            index_of_row.push(content.value.and_then(|id| {
                let mut add = |rank: Rank| {
                    ranks.push((rank, ids.len()));
                    ids.push(id);
                    Some(ids.len() as u32 - 1)
                };
                if has_decimal_comma && let Some(number) = typed.number(content, texts.get(id)) {
                    return add(Rank::Measure(Measure::Number(number)));
                }
                *indexes.get_or_insert_with(id, || add(Rank::of(texts.get(id), scale.as_ref())?))
            }));
        }
        ranks.sort_unstable();
        plan.doubt(|| {
            let first_text = ranks.partition_point(|(rank, _)| matches!(rank, Rank::Measure(_)));
            let unmeasured = ranks[first_text..]
                .iter()
                .map(|&(_, index)| texts.get(ids[index]).trim());
            let range = self.column.values(Dimension::Col);
            let scale = scale.as_ref().filter(|_| ranks.len() > 1)?;
            scale.doubt_about_sorting(&range, &unmeasured.collect::<Vec<_>>())
        });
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
