//! What some cells add up to, for `describe` and for a selection in the view.

use crate::syntax::{Scale, TypedNumbers};
use crate::table::{Content, Rect, Table};
use crate::values::{Decimal, read_number, trim};

pub(crate) struct RangeSum {
    /// How many cells have a value. A merged value counts once.
    pub(crate) values: u64,
    /// The exact sum of those that are numbers, in the notation that they show, as `SORT` reads
    /// them. `None` if none is.
    pub(crate) total: Option<Decimal>,
    pub(crate) numbers: u64,
}

impl RangeSum {
    pub(crate) fn of(table: &Table, area: &[Rect]) -> RangeSum {
        let mut sum = RangeSum {
            values: 0,
            total: None,
            numbers: 0,
        };
        let Some(hull) = area.iter().copied().reduce(Rect::hull) else {
            return sum;
        };
        let point = match Scale::of(table, hull).has_decimal_comma() {
            true => ',',
            false => '.',
        };
        let (typed, texts) = (TypedNumbers::of(table), table.pool().texts());
        let mut add = |content: Content, times: u64| {
            let text = trim(texts.of(content.value));
            let plain = match typed.number(content, &text) {
                Some(_) => Some(text.to_string()),
                None => read_number(&text, point),
            };
            sum.values += if text.is_empty() { 0 } else { times };
            let total = plain.and_then(|plain| {
                let part = Decimal::parse(&plain).ok()?;
                let part = part.times(&(times as i64).into()).ok()?;
                sum.total.as_ref().unwrap_or(&0.into()).plus(&part).ok()
            });
            if total.is_some() {
                (sum.total, sum.numbers) = (total, sum.numbers + times);
            }
        };
        for (piece, _) in area.iter().flat_map(|&rect| table.lone_values(rect)) {
            add(table.content(piece.top_left()), piece.area());
        }
        for group in table.merges(&hull.into()) {
            if area.iter().any(|&it| group.hull().overlap(it).is_some()) {
                add(table.content(group.first_cell()), 1);
            }
        }
        sum
    }
}
