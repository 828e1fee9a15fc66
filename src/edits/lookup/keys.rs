//! The keys of a `LOOKUP`, in the table and in the file. A key of several columns is one text.

use crate::base::progress::Interrupted;
use crate::base::text::brief;
use crate::edits::rules::RuleVersion;
use crate::table::{Meter, Span, Table, TextBatch, TextId, TextMap, Texts};
use crate::values::{compose, trim};

/// The separator of the values in a key. They are trimmed, which removes this character from them.
pub(super) const BETWEEN: &str = "\u{feff}";

/// The keys in some rows of a table.
#[derive(Default)]
pub(super) struct LookupKeys {
    /// Each key once. Its index there is its index everywhere.
    pub(super) distinct: Texts,
    /// For each key, the first row that has it.
    pub(super) first_rows: Vec<u32>,
    /// For each of the rows, the index of its key. A row with nothing in those columns has none.
    pub(super) of_rows: Vec<Option<u32>>,
}

impl LookupKeys {
    /// Values are trimmed, and from the third rules on their letters are joined too.
    pub(super) fn of(
        table: &Table,
        (rows, cols): (Span, &[u32]),
        rules: RuleVersion,
        meter: &mut Meter,
    ) -> Result<LookupKeys, Interrupted> {
        let texts = table.pool().texts();
        let columns: Vec<_> = cols.iter().map(|&col| table.column(col, rows)).collect();
        // With one column, a key is put together only for the first row that has its text.
        let (mut fresh, mut known) = (Vec::new(), TextMap::new(table.pool()));
        let mut batch = TextBatch::default();
        let mut key = String::new();
        let mut add = |offset: usize| {
            key.clear();
            for (index, column) in columns.iter().enumerate() {
                let part = trim(texts.of(column[offset].value));
                key += if index > 0 { BETWEEN } else { "" };
                key += &if rules < RuleVersion::Third {
                    part
                } else {
                    compose(part)
                };
            }
            (key.len() > (cols.len() - 1) * BETWEEN.len()).then(|| {
                batch.push(&key);
                fresh.push(rows.first + offset as u32);
                fresh.len() as u32 - 1
            })
        };
        let mut keys = LookupKeys::default();
        for offset in 0..rows.len() as usize {
            meter.add(1u32)?;
            keys.of_rows.push(match &columns[..] {
                [only] => (only[offset].value)
                    .and_then(|text| *known.get_or_insert_with(text, || add(offset))),
                _ => add(offset),
            });
        }
        let ids = keys.distinct.intern_batch(&batch);
        for (id, row) in ids.iter().zip(fresh) {
            if id.index() as usize == keys.first_rows.len() {
                keys.first_rows.push(row);
            }
        }
        for index in keys.of_rows.iter_mut().flatten() {
            *index = ids[*index as usize].index();
        }
        Ok(keys)
    }

    pub(super) fn key(&self, index: usize) -> &str {
        self.distinct.get(TextId::from_index(index as u32))
    }
}

/// A key without its letter case and leading zeros.
pub(super) fn loosened(key: &str) -> String {
    let loosen = |part: &str| {
        let mut part = part;
        while let Some(rest) = part.strip_prefix('0')
            && rest.starts_with(|c: char| c.is_ascii_alphanumeric())
        {
            part = rest;
        }
        part.to_lowercase()
    };
    key.split(BETWEEN)
        .map(loosen)
        .collect::<Vec<_>>()
        .join(BETWEEN)
}

/// A key as a message shows it: `"KR"`, or `"31" + "A"`.
pub(super) fn shown(key: &str) -> String {
    key.split(BETWEEN)
        .map(brief)
        .collect::<Vec<_>>()
        .join(" + ")
}
