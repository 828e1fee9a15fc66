//! What is left in a tidied table that only its owner can decide on, each with the command to type.
//!
//! An offer must be right when it is typed. Where the reading is unsure there is a doubt and no offer.

mod columns;
mod offer;
mod rows;

use offer::Subject;
pub(crate) use offer::{Offer, Offers};

use super::trial::Trial;
use crate::anatomy::{Anatomy, Block, are_side_by_side};
use crate::base::error::Result;

/// How many of the tables of a sheet get an offer each.
const MOST_TABLES: usize = 6;

impl Offers {
    /// The offers are in an order in which they can be typed one after another.
    pub(super) fn find(trial: &Trial, anatomy: &Anatomy) -> Result<Offers> {
        let mut offers = Offers::default();
        let (tables, block) = (anatomy.tables(), anatomy.whole());
        if tables.len() > 1 {
            offers.add_tables(&tables);
        } else if block.is_list() {
            return Ok(offers);
        } else if block.top() > 1 || !block.has_flat_header() {
            let reason = "the names of the columns are not yet alone in row 1; to get them there";
            offers.add(Offer::new(Subject::Tidy, reason, "tidy"));
        } else if block.header().is_none() {
            offers.add(header_to_add(&block));
            columns::numbers(&mut offers, trial, 1)?;
            offers.list.rotate_left(1);
        } else if !rows::repeated_header(&mut offers, trial, &block)? {
            rows::totals(&mut offers, trial, &block)?;
            columns::numbers(&mut offers, trial, 2)?;
            columns::side_notes(&mut offers, &block);
            rows::headings(&mut offers, trial, &block)?;
            columns::cross_tab(&mut offers, &block);
        }
        Ok(offers)
    }

    fn add_tables(&mut self, tables: &[Block]) {
        let how = match are_side_by_side(tables) {
            true => "side by side",
            false => "one above another",
        };
        let count = tables.len();
        self.doubts.push(format!(
            "the sheet has {count} tables, {how}; `tables` lists them, and `tidy --table 1` keeps the first"
        ));
        for (number, table) in (1..).zip(tables).take(MOST_TABLES) {
            let Some(area) = table.area() else { continue };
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
    let names = (1..=block.sheet().right().min(3)).map(|number| format!("name{number}"));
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
