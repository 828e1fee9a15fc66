//! The spelling and the answers of the puzzle's four edits, which the table makes without a plan.

use super::effect::Effect;
use crate::syntax::{Range, spell_value};
use crate::table::{Cell, Rect, SmallEdit, TextId, Texts, Value};

/// A longer value is not repeated in a hint.
const LONGEST_REPEATED: usize = 60;

pub(super) fn spell(edit: &SmallEdit, texts: &Texts) -> String {
    let word = |value: Value| spell_value(texts.of(value));
    match *edit {
        SmallEdit::Update(cell, value) => {
            format!("UPDATE {} {} {}", cell.row, cell.col, word(value))
        }
        SmallEdit::UpdateAll(old, new) => format!("UPDATE {} {}", word(Some(old)), word(new)),
        SmallEdit::Merge(a, b) => format!("MERGE {} {} {} {}", a.row, a.col, b.row, b.col),
        SmallEdit::Unmerge(cell) => format!("UNMERGE {} {}", cell.row, cell.col),
    }
}

pub(super) fn answer(edit: &SmallEdit, effect: &Effect) -> String {
    match *edit {
        SmallEdit::Update(cell, value) => effect.set(&cell.into(), value),
        SmallEdit::UpdateAll(old, new) if effect.diff.is_empty() && Some(old) != new => {
            matched_nothing(old, new, effect)
        }
        SmallEdit::UpdateAll(old, new) => effect.replaced(Some(old), new),
        SmallEdit::Merge(first, second) => effect.merged() + &note_if_apart(first, second, effect),
        SmallEdit::Unmerge(cell) => {
            effect.unmerged(|text| format!("; {} stays in {cell}", effect.brief(Some(text))))
        }
    }
}

fn matched_nothing(old: TextId, new: Value, effect: &Effect) -> String {
    let texts = effect.after.pool().texts();
    let cell = Range::parse(texts.get(old)).and_then(|range| range.closed());
    let way = cell.map(|cell| match spell_value(texts.of(new)) {
        value if value.len() <= LONGEST_REPEATED => {
            format!("; to write to that cell, type `SET {cell} {value}`")
        }
        _ => format!("; to write to the cell {cell}, type SET in place of UPDATE"),
    });
    format!(
        "no cell holds {}, so nothing changed{}",
        effect.brief(Some(old)),
        way.unwrap_or_default()
    )
}

/// Someone who knows spreadsheets expects the cells between the two to be merged as well.
fn note_if_apart(first: Cell, second: Cell, effect: &Effect) -> String {
    let between = Rect::from(first).hull(second.into());
    let Some(group) = effect.diff.merged.first().filter(|_| between.area() > 2) else {
        return String::new();
    };
    let covered: u64 = group
        .rects()
        .iter()
        .filter_map(|rect| rect.overlap(between))
        .map(Rect::area)
        .sum();
    match covered < between.area() {
        true => format!(
            "; {first} and {second} do not touch, and `MERGE {between}` takes in the cells between"
        ),
        false => String::new(),
    }
}
