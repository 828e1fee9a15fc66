//! What is left in a tidied table that only its owner can decide on, each with the command to type.
//!
//! Offers come from the same reading as the steps of `tidy`. One must be right when it is typed, so
//! where the reading is unsure there is a remark and no offer.

mod columns;
mod rows;

use super::describe::in_words;
use super::tidying::{Offer, Offers};
use super::trial::Trial;
use crate::base::progress::Progress;
use crate::reading::{Block, ColumnRole, Reading, RowRole};
use crate::table::Dimension::{self, Row};
use crate::table::{Span, Table};

/// How many of the tables of a sheet get an offer each.
const MOST_TABLES: usize = 6;

impl Offers {
    /// Those for a table as it is, which may have to be chosen or tidied first.
    pub(crate) fn of(table: &Table, reading: &Reading) -> Offers {
        let (tables, chosen) = (&reading.tables, reading.chosen);
        let list = match tables.get(chosen.unwrap_or(0)) {
            None => Vec::new(),
            Some(_) if tables.len() > 1 && chosen.is_none() => return Offers::of_tables(tables),
            Some(block) if is_bare(table, block) => {
                return Offers::after(&Trial::new(table, block, &Progress::default()));
            }
            Some(_) => {
                let reason = "the names of the columns are not yet alone in row 1";
                vec![Offer::new("tidy", reason, "tidy")]
            }
        };
        let remarks = Vec::new();
        Offers { list, remarks }
    }

    fn of_tables(tables: &[Block]) -> Offers {
        let remark = format!("the sheet has {} tables; `tables` lists them", tables.len());
        let (mut list, remarks) = (Vec::new(), vec![remark]);
        for (number, Block { area, .. }) in (1..).zip(tables).take(MOST_TABLES) {
            let reason = format!("to keep only the table in {area}");
            let command = format!("tidy --table {number}");
            let mut offer = Offer::new(&command, &reason, &command);
            (offer.rows, offer.cols) = (area.rows.iter().collect(), area.cols.iter().collect());
            list.push(offer);
        }
        Offers { list, remarks }
    }

    /// Those for the table that the steps of a trial have left.
    pub(super) fn after(trial: &Trial) -> Offers {
        let (mut list, mut remarks) = (Vec::new(), Vec::new());
        let again = trial.rows(RowRole::RepeatedHeader);
        if trial.block.header.is_none() {
            list.extend(columns::numbers(trial));
            let reason = "there is no header, since row 1 is data; to add one, make room for it, \
                          and then write your names in it as `PUT A1 name1 name2` would";
            list.push(Offer::new("header", reason, "INSERT ROW 1").on(Row, vec![1]));
        } else if !again.is_empty() {
            // Until it is gone, nothing else about the columns is sure.
            list.extend(rows::delete(trial, again, "repeated header"));
        } else {
            list.extend(rows::totals(trial, &mut remarks));
            list.extend(columns::groups(trial));
            list.extend(columns::numbers(trial));
            list.extend(columns::delete(trial, trial.cols(ColumnRole::Note), "note"));
            list.extend(rows::headings(trial, &mut remarks));
            list.extend(columns::cross_tab(trial));
        }
        Offers { list, remarks }
    }
}

impl Offer {
    fn new(subject: &str, reason: &str, command: &str) -> Offer {
        Offer {
            subject: subject.into(),
            reason: reason.into(),
            command: command.into(),
            ..Offer::default()
        }
    }

    fn on(mut self, dimension: Dimension, lines: Vec<u32>) -> Offer {
        *dimension.pick(&mut self.rows, &mut self.cols) = lines;
        self
    }
}

/// `row 4 looks like a total`, `rows 4 and 7 look like totals`.
fn look_like(dimension: Dimension, lines: &[u32], noun: &str) -> String {
    match (in_words(dimension, lines), lines.len()) {
        (line, 1) => format!("{line} looks like a {noun}"),
        (lines, _) => format!("{lines} look like {noun}s"),
    }
}

/// Whether the table is alone in its sheet and starts in row 1, with no more than one plain row of names.
fn is_bare(table: &Table, block: &Block) -> bool {
    let has_merges = |rows| {
        !table
            .merges(&block.region.with(Row, rows).into())
            .is_empty()
    };
    let is_flat = |rows: Span| rows.len() == 1 && !has_merges(rows);
    block.area.rows.first == 1
        && block.header.is_none_or(is_flat)
        && table.used().rect() == Some(block.region)
}
