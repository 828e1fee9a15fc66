//! Finding the row of an edition at which the session's header starts, by its names.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::names::{Column, bare, period_key};
use crate::anatomy::{Anatomy, Row, Sheet};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Table, TextMap};
use crate::values::trim;

/// The header is first sought among so many rows, and only then in the whole sheet.
const NEAR_THE_TOP: u32 = 300;

/// The first row of the header: the one with the most of these names, or else the anatomy's choice.
pub(super) fn find_header(table: &Table, columns: &[Column], progress: &Progress) -> Result<u32> {
    let top = Anatomy::read_top(table, NEAR_THE_TOP, progress)?;
    if let Some(&row) = best_rows(top.sheet(), columns, 1..=NEAR_THE_TOP).first() {
        return Ok(row);
    }
    let anatomy = Anatomy::read(table, progress)?;
    let row = best_rows(anatomy.sheet(), columns, 1..=anatomy.sheet().bottom())
        .first()
        .copied();
    Ok(row.unwrap_or_else(|| anatomy.whole().top()))
}

/// Those of `rows` at which a header has the most of these names, if that is a third.
pub(super) fn best_rows(sheet: &Sheet, columns: &[Column], rows: RangeInclusive<u32>) -> Vec<u32> {
    let key = |text: &str| period_key(&trim(text)).unwrap_or_else(|| bare(text));
    // For each row of the header, how often each key may count. Only periods count more than once.
    let mut wanted = vec![HashMap::<String, u32>::default(); Column::depth(columns) as usize];
    for (tier, part) in columns.iter().flat_map(|it| it.parts.iter().enumerate()) {
        if !trim(part).is_empty() {
            let times = wanted[tier].entry(key(part)).or_default();
            *times = if period_key(part).is_some() {
                *times + 1
            } else {
                1
            };
        }
    }
    let mut keys = TextMap::new(sheet.table().pool());
    let mut score = |row: Row, wanted: &HashMap<String, u32>| {
        let mut seen = HashMap::<&String, u32>::default();
        for entry in row.values() {
            let found = keys.get_or_insert_with(entry.text, || key(&sheet.text(entry)));
            if let Some((found, _)) = wanted.get_key_value(found) {
                *seen.entry(found).or_default() += 1;
            }
        }
        seen.into_iter()
            .map(|(key, times)| times.min(wanted[key]))
            .sum::<u32>()
    };
    let scores = rows.map(|row| {
        let tiers = (row..).zip(&wanted);
        (
            row,
            tiers
                .map(|(row, it)| score(sheet.row(row), it))
                .sum::<u32>(),
        )
    });
    let scores: Vec<(u32, u32)> = scores.collect();
    let distinct: u32 = wanted.iter().map(|keys| keys.len() as u32).sum();
    let best = scores.iter().map(|(_, score)| *score).max();
    let best = best.filter(|&best| best > 0 && 3 * best >= distinct);
    let best = scores.into_iter().filter(|(_, score)| Some(*score) == best);
    best.map(|(row, _)| row).collect()
}
