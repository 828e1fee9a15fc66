//! What SQLite does to a value that goes into a column, by the type that the column was declared with.

use rusqlite::types::ValueRef;

use crate::formats::export::schema::FieldType;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Affinity {
    /// Every value is kept as it is given.
    None,
    /// A number becomes text.
    Text,
    /// A text that spells a number becomes that number.
    Numeric,
    /// The same, in a column that is meant for whole numbers.
    Integer,
    /// The same, and every number becomes a 64-bit float.
    Real,
}

/// A column without values gets no type, so that it suits whatever is appended later.
pub(super) fn declared_type(field_type: FieldType) -> &'static str {
    match field_type {
        FieldType::Empty => "",
        FieldType::Whole | FieldType::LongWhole => "INTEGER",
        FieldType::Decimal => "REAL",
        FieldType::Date => "DATE",
        FieldType::Text => "TEXT",
    }
}

impl Affinity {
    /// SQLite goes by the words within the declared type, in this order.
    pub(super) fn of(declared: &str) -> Affinity {
        let declared = declared.to_ascii_uppercase();
        let has = |words: &[&str]| words.iter().any(|word| declared.contains(word));
        if has(&["INT"]) {
            Affinity::Integer
        } else if has(&["CHAR", "CLOB", "TEXT"]) {
            Affinity::Text
        } else if has(&["BLOB"]) || declared.is_empty() {
            Affinity::None
        } else if has(&["REAL", "FLOA", "DOUB"]) {
            Affinity::Real
        } else {
            Affinity::Numeric
        }
    }

    /// What to bind for a value of a column of this type. `None` if it would not read back the same.
    #[inline]
    pub(super) fn value(self, text: &str, field_type: FieldType) -> Option<ValueRef<'_>> {
        let own_type = match (self, field_type) {
            _ if text.is_empty() => FieldType::Empty,
            (Affinity::Text, _) | (Affinity::None, FieldType::Text) => FieldType::Text,
            (Affinity::Real, FieldType::LongWhole) | (_, FieldType::Text) => FieldType::of(text),
            _ => field_type,
        };
        let converts = !matches!(self, Affinity::None | Affinity::Text);
        Some(match own_type {
            FieldType::Empty => ValueRef::Null,
            FieldType::LongWhole if self == Affinity::Real => return None,
            FieldType::Whole | FieldType::LongWhole => ValueRef::Integer(text.parse().ok()?),
            FieldType::Decimal => ValueRef::Real(text.parse().ok()?),
            FieldType::Text if converts && is_number_to_sqlite(text) => return None,
            FieldType::Text | FieldType::Date => ValueRef::Text(text.as_bytes()),
        })
    }
}

/// It reads what Rust does, between white space, except for the words `inf` and `nan`.
fn is_number_to_sqlite(text: &str) -> bool {
    let text = text.split('\0').next().unwrap_or_default();
    let text = text.trim_matches(|c| matches!(c, ' ' | '\t'..='\r'));
    text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SQLite itself is the judge: a value is refused just if binding it as text would change it.
    #[test]
    fn a_value_is_refused_only_if_its_column_would_change_it() {
        let texts = "7|007|-0|+7| 7 |2.5|2.50|.5|5.|1e5|1e|0x10|inf|n/a|1,200|2026-03-01|\
                     9007199254740993|12345678901234567890|1e999";
        for declared in [
            "",
            "TEXT",
            "varchar(9)",
            "INTEGER",
            "REAL",
            "DATE",
            "DECIMAL(9,2)",
        ] {
            let base = rusqlite::Connection::open_in_memory().unwrap();
            base.execute(&format!("CREATE TABLE t (c {declared})"), [])
                .unwrap();
            let stored = |value: &dyn rusqlite::ToSql| {
                let read = |row: &rusqlite::Row| Ok(super::super::text_of(row.get_ref(0)?).into());
                let text: String = base
                    .query_row("INSERT INTO t VALUES (?) RETURNING c", [value], read)
                    .unwrap();
                text
            };
            for text in texts.split('|') {
                for field_type in [FieldType::of(text), FieldType::Text] {
                    match Affinity::of(declared).value(text, field_type) {
                        Some(value) => assert_eq!(stored(&value), text, "{declared}"),
                        None => assert_ne!(stored(&text), text, "{declared}"),
                    }
                }
            }
        }
    }
}
