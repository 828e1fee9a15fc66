//! The rules of the edits that work out a column or make lines from values.

use super::Maker;
use crate::places::{Condition, Line, trimmed};
use crate::table::{Pair, Value};

/// The rows of `keys.csv`, whose other column is named `t`.
const KEYS: [(&str, &str); 3] = [("a", "b"), ("7", " a "), ("1,200", "a-b")];

impl Maker<'_> {
    fn has_column(&self, name: &str) -> bool {
        let is_named = |col| {
            let header = self.before.get([1, col]).unwrap_or_default();
            header.replace(' ', "").eq_ignore_ascii_case(name)
        };
        (1..=self.before.used()[1]).any(is_named)
    }

    fn append_column(&mut self, name: &str) -> u32 {
        let col = self.before.used()[1] + 1;
        self.table.grow_to([1, col]);
        self.insert(1, col, 1, false);
        self.write([1, col], Some(name.into()), None);
        col
    }

    pub(super) fn compute(
        &mut self,
        target: &Line,
        source: &str,
        condition: Option<&Condition>,
    ) -> Option<()> {
        let source = self.places.line(1, &Line::Named(source.into()))?;
        let mut rows = match condition {
            Some(condition) => self.places.matches(0, condition)?.1,
            None => (1..=self.before.used()[0]).collect(),
        };
        rows.retain(|&row| row > 1);
        let col = match target {
            Line::Named(name) if !self.has_column(name) => self.append_column(name),
            _ => self.places.line(1, target)?,
        };
        for row in rows {
            let value = self.before.get([row, source]);
            let value = value.map(|text| text.to_uppercase());
            self.write([row, col], value, Some([row, source]));
        }
        Some(())
    }

    pub(super) fn lookup(&mut self, key_col: u32) -> Option<()> {
        (!self.has_column("t")).then_some(())?;
        let col = self.append_column("t");
        for row in 2..=self.before.used()[0] {
            let key = trimmed(&self.before.get([row, key_col]));
            let found = KEYS.iter().find(|(other, _)| key.as_deref() == Some(other));
            let value = found.map(|&(_, value)| value.into());
            self.write([row, col], value, Some([row, key_col]));
        }
        Some(())
    }

    pub(super) fn explode(&mut self, col: u32) {
        let (before, used) = (self.before, self.before.used());
        for row in 2..=used[0] {
            (1..=used[1]).for_each(|col| self.table.unmerge([row, col], true));
        }
        let mut at = 1;
        for row in 2..=used[0] {
            let whole = before.get([row, col]).unwrap_or_default();
            for (index, piece) in whole.split('-').enumerate() {
                let piece = trimmed(&Some(piece.into()));
                at += 1;
                if index == 0 {
                    self.table.change([at, col], piece, self.step);
                    continue;
                }
                self.table.grow_to([at + used[0] - row, 1]);
                let name = self.new_name((before.names(0)[row as usize - 1], index));
                self.table.insert(0, at, vec![name], false);
                (1..=used[1]).for_each(|col| self.copy([row, col], [at, col]));
                self.write([at, col], piece, Some([row, col]));
            }
        }
    }

    pub(super) fn pivot(&mut self, names: u32, values: u32) -> Option<()> {
        let (before, used) = (self.before, self.before.used());
        (names != values && names.max(values) <= used[1]).then_some(())?;
        let others = || (1..=used[1]).filter(|&col| col != names && col != values);
        let (mut kept, mut gone): (Vec<Vec<Value>>, _) = (Vec::new(), Vec::new());
        // Each new column's name, and each value's new cell, with the old cells that they come from.
        let mut columns: Vec<(Value, Pair)> = Vec::new();
        let mut cells: Vec<(Pair, Pair)> = Vec::new();
        for row in 2..=used[0] {
            let labels: Vec<Value> = others().map(|col| before.get([row, col])).collect();
            let (name, value) = (before.get([row, names]), before.get([row, values]));
            let is_named = trimmed(&name).is_some();
            (is_named || trimmed(&value).is_none()).then_some(())?;
            if kept.contains(&labels) || (!is_named && labels.iter().all(Option::is_none)) {
                gone.push(row);
            } else {
                kept.push(labels.clone());
            }
            if is_named && columns.iter().all(|(other, _)| *other != name) {
                columns.push((name.clone(), [row, names]));
            }
            if is_named && value.is_some() {
                let new_row = 2 + kept.iter().position(|other| *other == labels)?;
                let new_col = columns.iter().position(|(other, _)| *other == name)?;
                let at = [new_row as u32, used[1] - 1 + new_col as u32];
                cells.iter().all(|cell| cell.0 != at).then_some(())?;
                cells.push((at, [row, values]));
            }
        }
        self.table.delete(0, &gone);
        self.table.delete(1, &[names, values]);
        self.table.grow_to([1, used[1] - 2 + columns.len() as u32]);
        let ids = columns.iter().map(|(name, _)| self.new_name(name));
        self.table.insert(1, used[1] - 1, ids.collect(), false);
        for (col, (_, source)) in (used[1] - 1..).zip(columns) {
            self.copy(source, [1, col]);
        }
        cells
            .into_iter()
            .for_each(|(at, source)| self.copy(source, at));
        Some(())
    }
}
