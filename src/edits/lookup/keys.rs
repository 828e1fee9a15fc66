//! The keys of a `LOOKUP`, in the table and in the file. A key of several columns is one text.

use foldhash::HashMap;

use crate::base::progress::Interrupted;
use crate::base::text::brief;
use crate::edits::rules::RuleVersion;
use crate::table::{Meter, Span, Table, TextMap};
use crate::values::{compose, trim};

/// The separator of the values in a key. They are trimmed, which removes this character from them.
pub(super) const BETWEEN: &str = "\u{feff}";

/// The keys in some rows of a table.
#[derive(Default)]
pub(super) struct LookupKeys {
    /// Each key once, with the first row that has it.
    pub(super) distinct: Vec<(String, u32)>,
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
        let (mut distinct, mut indexes) = (Vec::new(), HashMap::default());
        let mut index_of = |offset: usize| {
            let parts = columns.iter().map(|column| {
                let part = trim(texts.of(column[offset].value));
                if rules < RuleVersion::Third {
                    part
                } else {
                    compose(part)
                }
            });
            let key = parts.collect::<Vec<_>>().join(BETWEEN);
            if key.len() == (cols.len() - 1) * BETWEEN.len() {
                return None;
            }
            Some(*indexes.entry(key).or_insert_with_key(|key: &String| {
                distinct.push((key.clone(), rows.first + offset as u32));
                distinct.len() as u32 - 1
            }))
        };
        let (mut of_rows, mut known) = (Vec::new(), TextMap::new(table.pool()));
        for offset in 0..rows.len() as usize {
            meter.add(1u32)?;
            of_rows.push(match &columns[..] {
                [only] => (only[offset].value)
                    .and_then(|text| *known.get_or_insert_with(text, || index_of(offset))),
                _ => index_of(offset),
            });
        }
        Ok(LookupKeys { distinct, of_rows })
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
