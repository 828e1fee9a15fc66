//! The lines that only an earlier release wrote. Its sessions have them among the lines that they
//! followed or that wait at a stop. Each comes down to an ordinary edit of some columns.

use foldhash::HashSet;

use super::attempt::Attempt;
use super::spelling::parse_edit;
use super::wanted::Need;
use crate::base::error::{Error, Result};
use crate::edits::{Edit, Place, joined_names};
use crate::pairing::period_key;
use crate::reading::{Corrections, Reading, Verdict};
use crate::syntax::{Arguments, Letters, Lines, Range};
use crate::table::{Dimension, Pool, Span};

#[derive(Clone)]
pub(crate) struct OlderFit {
    /// The lists of columns that the line gives.
    lists: Vec<Lines>,
    /// What it does with the columns that are in none of them.
    others: OtherColumns,
}

#[derive(Clone)]
enum OtherColumns {
    /// `fit numbers` makes the numbers that `tidy` would.
    Numbers,
    /// `fit keep` deletes them, unless they stand within a list or are a further period of one.
    Deleted,
    /// `fit others` makes this edit, in which `[OTHERS]` stands for those that have figures.
    Edited(Edit),
}

impl OlderFit {
    pub(super) fn read(name: &str, args: &mut Arguments, pool: &Pool) -> Result<OlderFit> {
        let mut lists = Vec::new();
        args.keyword("BESIDES")?;
        while !args.is_done()? && !args.keyword("THEN")? {
            lists.push(args.lines(Dimension::Col)?);
        }
        let others = match name {
            "numbers" => OtherColumns::Numbers,
            "keep" if lists.is_empty() => return Err(args.missing("the columns to keep")),
            "keep" => OtherColumns::Deleted,
            _ => OtherColumns::Edited(parse_edit(args.remainder(), pool)?),
        };
        Ok(OlderFit { lists, others })
    }

    pub(super) fn edit(&self) -> Option<&Edit> {
        match &self.others {
            OtherColumns::Edited(edit) => Some(edit),
            _ => None,
        }
    }

    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        let (table, mut listed) = (attempt.table().clone(), Vec::new());
        for list in &self.lists {
            let cols = list.resolve(&table, Letters::AsTyped)?;
            match self.others {
                OtherColumns::Deleted => listed.extend(cols.into_iter().reduce(Span::hull)),
                _ => listed.extend(cols),
            }
        }
        let (listed, mut others): (Vec<u32>, Vec<u32>) =
            (1..=table.used().cols).partition(|&col| listed.iter().any(|it| it.contains(col)));
        match &self.others {
            OtherColumns::Numbers => {
                let header = Corrections::default().with_only_header(Span::one(1));
                let reading = Reading::with(&table, &header, attempt.tools.progress)?;
                for col in others {
                    let column = reading.largest().and_then(|block| block.column(col));
                    if let Some(Verdict::Sure(point)) = column.map(|it| &it.numbers) {
                        let col = Dimension::Col.label(col);
                        let line = format!("NUMBER {col}2:{col} --decimal {point}");
                        attempt.make(parse_edit(&line, table.pool())?)?;
                    }
                }
                Ok(())
            }
            OtherColumns::Deleted => {
                let names = joined_names(&table, Span::one(1));
                let period = |col: &u32| period_key(&names[*col as usize - 1]);
                let periods: HashSet<String> = listed.iter().filter_map(period).collect();
                others.retain(|col| period(col).is_none_or(|it| !periods.contains(&it)));
                attempt.delete(Dimension::Col, &others)
            }
            OtherColumns::Edited(edit) => edit_figures(attempt, edit, others),
        }
    }
}

fn edit_figures(attempt: &mut Attempt, edit: &Edit, mut cols: Vec<u32>) -> Result<()> {
    let (edition, table) = (attempt.edition()?, attempt.table());
    let is_value = |it| edition.need(it) == Some(Need::Values) || edition.has_figures(it);
    cols.retain(|&col| edition.index(col, table).is_none_or(is_value));
    let first_row = edition.head(table).map_or(1, |rows| rows.last + 1);
    let places =
        Lines::listing(Dimension::Col, &cols).zip(Range::from_row(first_row, &Span::runs(&cols)));
    let (lines, cells) = places.ok_or_else(|| Error::new("the file has no column of figures"))?;
    let marker = Lines::named(["OTHERS"]);
    attempt.make(edit.with_places(|place| match place {
        Place::Lines(place) if Some(&*place) == marker.as_ref() => *place = lines.clone(),
        Place::Cells(place) | Place::Along(_, place) if place.columns() == marker.as_ref() => {
            *place = cells.clone();
        }
        _ => {}
    }))
}
