//! A header of several rows without merges, as a CSV file has it: which gaps belong to the name on
//! their left.

use foldhash::HashSet;

use super::trial::Trial;
use crate::anatomy::{Anatomy, Origin, Row, Sheet};
use crate::base::error::Result;
use crate::table::{Rect, Span};

/// The trial's table starts with a header of `rows` rows. It has no blank column, and `labels`
/// columns before its figures.
pub(super) fn fill_gaps(trial: &mut Trial, rows: u32, labels: u32) -> Result<()> {
    let header = Anatomy::read_top(&trial.table, rows, trial.progress)?;
    for range in gaps(header.sheet(), labels) {
        let summary = format!("spread the names in {range} over their columns");
        trial.make(&format!("FILL RIGHT {range}"), summary)?;
    }
    Ok(())
}

fn gaps(header: &Sheet, labels: u32) -> Vec<Rect> {
    if header.rows().any(|tier| tier.has(Origin::Left)) {
        return Vec::new();
    }
    let mut ranges = Vec::new();
    for tier in header.rows() {
        let Some(below) = header.below(tier.number).next() else {
            break;
        };
        if !names_start_their_groups(tier, below, labels) {
            continue;
        }
        let has_name_below = |col| header.below(tier.number).any(|row| row.has_own(col));
        let starts_a_group = |col| {
            header
                .between(1, tier.number)
                .any(|row| row.at(col).is_some())
        };
        let mut runs: Vec<Span> = Vec::new();
        for name in tier.own().filter(|name| has_name_below(name.col())) {
            let gap = (name.col() + 1..=header.right())
                .take_while(|&col| has_name_below(col) && !starts_a_group(col));
            runs.extend(gap.last().map(|last| Span::between(name.col(), last)));
        }
        let rows = Span::one(tier.number);
        ranges.extend(
            Span::coalesce(runs)
                .into_iter()
                .map(|cols| Rect { rows, cols }),
        );
    }
    ranges
}

/// It is not so where names are centred over their groups, or where a long name takes two rows.
fn names_start_their_groups(tier: Row, below: Row, labels: u32) -> bool {
    let Some(first) = tier.own().find(|name| below.has_own(name.col())) else {
        return false;
    };
    let (before, under): (Vec<_>, Vec<_>) = below.own().partition(|it| it.col() < first.col());
    let names: HashSet<_> = under.iter().map(|entry| entry.text).collect();
    if before.iter().any(|entry| names.contains(&entry.text)) {
        return false;
    }
    before.is_empty() || names.len() < under.len() || first.col() <= labels + 1
}
