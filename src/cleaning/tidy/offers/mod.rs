//! What is left in a tidied table that only its owner can decide on, each with the command to type.
//!
//! An offer must be right when it is typed. Where the reading is unsure there is a remark and no offer.

mod columns;
mod offer;
mod rows;

use offer::Subject;
pub(crate) use offer::{Offer, Offers};

use crate::reading::{Block, Reading};
use crate::table::{Rect, Table};

/// How many of the tables of a sheet get an offer each.
const MOST_TABLES: usize = 6;

impl Offers {
    /// The offers are in an order in which they can be typed one after another.
    pub(crate) fn of(table: &Table, reading: &Reading) -> Offers {
        let mut offers = Offers::default();
        let block = match (&reading.tables[..], reading.chosen) {
            (tables, Some(index)) => &tables[index],
            ([], _) => return offers,
            ([block], _) => block,
            (tables, _) => {
                offers.add_tables(tables);
                return offers;
            }
        };
        let has_merged_names = |rows| {
            !table
                .merges(
                    &Rect {
                        rows,
                        ..block.region
                    }
                    .into(),
                )
                .is_empty()
        };
        let is_flat = block
            .header
            .is_none_or(|rows| rows.len() == 1 && !has_merged_names(rows));
        if block.area.rows.first > 1 || !is_flat || table.used().rect() != Some(block.region) {
            let reason = "the names of the columns are not yet alone in row 1; to get them there";
            offers.add(Offer::new(Subject::Tidy, reason, "tidy"));
        } else if block.header.is_none() {
            columns::numbers(&mut offers, table, block);
            offers.add(header_to_add(block));
        } else if !rows::repeated_header(&mut offers, table, block) {
            rows::totals_and_groups(&mut offers, table, block);
            columns::numbers(&mut offers, table, block);
            columns::side_notes(&mut offers, table, block);
            rows::headings(&mut offers, table, block);
            columns::cross_tab(&mut offers, table, block);
        }
        offers
    }

    fn add_tables(&mut self, tables: &[Block]) {
        let count = tables.len();
        self.remarks
            .push(format!("the sheet has {count} tables; `tables` lists them"));
        for (number, Block { area, .. }) in (1..).zip(tables).take(MOST_TABLES) {
            let reason = format!("to keep only the table in {area}");
            let command = format!("tidy --table {number}");
            self.add(Offer {
                rows: area.rows.iter().collect(),
                cols: area.cols.iter().collect(),
                ..Offer::new(Subject::Table(number), reason, command)
            });
        }
    }
}

fn header_to_add(block: &Block) -> Offer {
    let names = (1..=block.area.cols.len().min(3)).map(|number| format!("name{number}"));
    let reason = format!(
        "there is no header, since row 1 is data; to add one, make room for it, and then write \
         your names in it as `PUT A1 {}` would",
        Vec::from_iter(names).join(" ")
    );
    Offer {
        rows: vec![1],
        ..Offer::new(Subject::Header, reason, "INSERT ROW 1")
    }
}
