//! A number for each cell, which is the same for two cells just if they mean the same.
//!
//! Numbers, times and ISO dates go by their values, and other texts as `=` compares them. The numbers
//! are 64-bit hashes with a new seed for each comparison, so no file can be made to collide.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use super::dates;
use super::side::FileSide;
use crate::table::Content;
use crate::values::{
    Beside, Number, as_iso_date, compose, number_in, seconds_in, trim, usual_sign,
};

/// That of a blank cell.
pub(super) const BLANK: u64 = 0;

/// Two columns that stand for each other.
#[derive(Clone, Copy)]
pub(super) struct ColumnPair {
    /// Their indexes among the columns of the old part and of the new.
    pub(super) indexes: [usize; 2],
    pub(super) lenses: [Lens; 2],
    pub(super) is_label: bool,
    pub(super) is_key: bool,
}

/// How to read one column of a side.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub(super) col: u32,
    has_decimal_comma: bool,
    heeds_signs: bool,
    /// The index of the format of its dates, if the other column has them in ISO form.
    date_format: Option<usize>,
}

impl Lens {
    /// For two columns that stand for each other.
    pub(super) fn pair(sides: [&FileSide; 2], cols: [u32; 2]) -> [Lens; 2] {
        let columns = [0, 1].map(|at| sides[at].column(cols[at]));
        let are_alike = sides[0].delimiter == sides[1].delimiter;
        [0, 1].map(|at| {
            // A column with only figures such as `1,200` does not show its decimal mark. It takes that of
            // the other file's column, if both files have the same delimiter.
            let of_other = columns[1 - at].needed_point.filter(|_| are_alike);
            let point = columns[at]
                .needed_point
                .or(of_other)
                .unwrap_or(match are_alike {
                    true => columns[0].likely_point,
                    false => columns[at].likely_point,
                });
            Lens {
                col: cols[at],
                has_decimal_comma: point == ',',
                // `$5` is not `€5`, but it is the 5 of a file that has no currencies.
                heeds_signs: columns[0].has_signs == columns[1].has_signs,
                date_format: dates::fitting_format(
                    sides[at],
                    cols[at],
                    (sides[1 - at], cols[1 - at]),
                ),
            }
        })
    }

    pub(super) fn alone(side: &FileSide, col: u32) -> Lens {
        let has_decimal_comma = side.column(col).likely_point == ',';
        Lens {
            col,
            has_decimal_comma,
            heeds_signs: false,
            date_format: None,
        }
    }
}

pub(super) struct Fingerprints<'a> {
    pub(super) side: &'a FileSide,
    hasher: RandomState,
    /// For each way to read a text, its fingerprint by its id, or 0 so far. The system hands out
    /// zeroed memory lazily, so the ways that no column has cost nothing.
    known: [Vec<u64>; 4],
}

impl<'a> Fingerprints<'a> {
    pub(super) fn of(sides: [&'a FileSide; 2]) -> [Fingerprints<'a>; 2] {
        let hasher = RandomState::default();
        sides.map(|side| Fingerprints {
            side,
            hasher: hasher.clone(),
            known: Default::default(),
        })
    }

    /// Shows `visit` the index in `rows` and the fingerprint of each cell of a column that is not empty.
    pub(super) fn visit(&mut self, lens: Lens, rows: &[u32], mut visit: impl FnMut(usize, u64)) {
        let (side, hasher) = (self.side, &self.hasher);
        let contents = &side.column(lens.col).contents;
        let known = &mut self.known
            [usize::from(lens.has_decimal_comma) * 2 + usize::from(lens.heeds_signs)];
        if known.is_empty() {
            *known = vec![0; side.texts.len()];
        }
        let date_format = lens
            .date_format
            .map(|index| &side.column(lens.col).date_formats[index]);
        let has_typed_signs = lens.heeds_signs && side.signs.iter().any(Option::is_some);
        for (index, &row) in rows.iter().enumerate().filter(|_| !contents.is_empty()) {
            let content @ Content {
                value: Some(id),
                style,
            } = contents[row as usize - 1]
            else {
                continue;
            };
            if let Some(iso) = date_format.and_then(|format| dates::iso(side.texts.get(id), format))
            {
                visit(index, of_text(hasher, &iso, lens));
                continue;
            }
            let may_differ_from_text = lens.has_decimal_comma || has_typed_signs;
            if may_differ_from_text
                && let Some(number) = side.typed.number(content, side.texts.get(id))
            {
                let sign = side.signs[usize::from(style.0)].as_deref();
                visit(
                    index,
                    of_number(hasher, &number, sign.filter(|_| lens.heeds_signs)),
                );
                continue;
            }
            let print = &mut known[id.index() as usize];
            if *print == 0 {
                *print = of_text(hasher, side.texts.get(id), lens);
            }
            visit(index, *print);
        }
    }

    pub(super) fn column(&mut self, lens: Lens, rows: &[u32]) -> Vec<u64> {
        let mut prints = vec![BLANK; rows.len()];
        self.visit(lens, rows, |index, print| prints[index] = print);
        prints
    }
}

/// What a cell adds to the fingerprint of its row, in the column with this index. A row's is the sum
/// of these, so that of a row without one cell takes one subtraction.
pub(super) fn term(print: u64, column: usize) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = u128::from(print) * u128::from((column as u64 * 2 + 1).wrapping_mul(GOLDEN));
    mixed as u64 ^ (mixed >> 64) as u64
}

fn of_number(hasher: &RandomState, number: &Number, sign: Option<&str>) -> u64 {
    hasher.hash_one((number, sign.map(usual_sign)))
}

fn of_text(hasher: &RandomState, text: &str, lens: Lens) -> u64 {
    let text = trim(text);
    // `is_word` spares most texts the attempts to read them as a number, a time or a date.
    let (is_word, is_plain) = match text.as_bytes() {
        [] => return BLANK,
        // `007` is a code, and the loss of its zeros is a change.
        [b'0', b'0'..=b'9', ..] => (
            text.bytes().all(|it| it.is_ascii_digit() || it == b' '),
            false,
        ),
        [first, ..] => (first.is_ascii_lowercase(), !lens.has_decimal_comma),
    };
    if !is_word {
        if is_plain && let Some(number) = Number::parse(&text) {
            return of_number(hasher, &number, None);
        }
        match number_in(&text, if lens.has_decimal_comma { ',' } else { '.' }) {
            Some((number, Beside::Sign(sign))) if lens.heeds_signs => {
                return of_number(hasher, &number, Some(&sign));
            }
            Some((_, Beside::Unit(_))) | None => {}
            Some((number, _)) => return of_number(hasher, &number, None),
        }
        if let Some(seconds) = seconds_in(&text) {
            return hasher.hash_one(("seconds", seconds));
        }
        if let Some(date) = as_iso_date(&text) {
            return hasher.hash_one(date.trim_end_matches("T00:00:00"));
        }
    }
    hasher.hash_one(&*compose(text))
}
