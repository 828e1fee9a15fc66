//! The warning for a column whose amounts are in two currencies, which plain numbers would hide.

use super::options::Options;
use crate::base::text::brief;
use crate::edits::typing::Typing;
use crate::table::{Cell, Dimension, Meter, Rect, Shape, Table, TextMap};
use crate::values::{Notation, currency_sign, is_digit, trim};

/// Names the first two currencies of the first column that has two.
pub(super) fn warning(
    table: &Table,
    area: &Shape,
    typing: &Typing,
    options: &Options,
) -> Option<String> {
    let distinct = table.texts_in(area, &mut Meter::default()).ok()?;
    let texts = table.pool().texts();
    let mut currencies = TextMap::new(table.pool());
    for id in distinct {
        let text = trim(texts.get(id));
        if let Some(currency) = currency(&text, options.notation())
            && !typing.is_missing(&text)
        {
            currencies.insert(id, currency);
        }
    }
    if currencies.items().windows(2).all(|pair| pair[0] == pair[1]) {
        return None;
    }
    let mut columns: Vec<Rect> = area
        .rects()
        .iter()
        .flat_map(|rect| rect.columns())
        .collect();
    columns.sort_by_key(|column| (column.cols.first, column.rows.first));
    let mut first: Option<(Cell, &str, &String)> = None;
    for (piece, id) in columns.into_iter().flat_map(|column| table.values(column)) {
        let Some(currency) = currencies.get(id) else {
            continue;
        };
        let (cell, text) = (piece.top_left(), texts.get(id));
        match first.filter(|(earlier, ..)| earlier.col == cell.col) {
            None => first = Some((cell, text, currency)),
            Some((_, _, same)) if same == currency => {}
            Some((earlier, earlier_text, _)) => {
                return Some(format!(
                    "column {} has two currencies, as in {earlier} {} and {cell} {}, and its \
                     numbers no longer say which is which",
                    Dimension::Col.label(cell.col),
                    brief(earlier_text),
                    brief(text)
                ));
            }
        }
    }
    None
}

/// The currency of an amount: its sign, or a unit such as `NGN` or `US$`. One that a factor
/// converts does not count.
fn currency(text: &str, notation: &Notation) -> Option<String> {
    let is_bare = text
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'));
    if is_bare || !text.contains(is_digit) {
        return None;
    }
    let sign_in = |text: &str| text.chars().find_map(currency_sign);
    let Some((rest, units)) = notation.take_units(text) else {
        return sign_in(text).map(String::from);
    };
    let is_code = |text: &str| text.len() == 3 && text.bytes().all(|c| c.is_ascii_uppercase());
    let mut plain_units = units.iter().filter(|unit| unit.factor.is_none());
    match plain_units.find(|unit| is_code(&unit.text) || sign_in(&unit.text).is_some()) {
        Some(unit) => Some(unit.text.clone()),
        None => sign_in(&rest).map(String::from),
    }
}
