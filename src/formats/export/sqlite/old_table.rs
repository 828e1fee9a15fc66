//! What a database has under the name of the table to write.

use std::path::Path;

use rusqlite::Connection;

use crate::base::error::{Error, ErrorKind};
use crate::base::text::brief;
use crate::formats::export::records::WriteFailure;

pub(super) struct OldTable {
    /// Its `CREATE TABLE`.
    pub(super) definition: String,
    /// The name and the declared type of each column that takes values.
    pub(super) columns: Vec<(String, String)>,
    /// Its indexes and triggers, which go when it is dropped.
    attached: Vec<SchemaRow>,
}

/// A row of the table in which SQLite lists what a database has.
struct SchemaRow {
    /// `table`, `view`, `index` or `trigger`.
    noun: String,
    name: String,
    definition: String,
}

impl OldTable {
    /// Refuses if a view or an index has the name. SQLite tells no names apart by their letter case.
    pub(super) fn find(
        base: &Connection,
        name: &str,
        path: &Path,
    ) -> Result<Option<Self>, WriteFailure> {
        let mut select = base.prepare(
            "SELECT type, name, sql FROM main.sqlite_schema
             WHERE (name = ?1 COLLATE NOCASE OR tbl_name = ?1 COLLATE NOCASE) AND sql NOT NULL",
        )?;
        let (mut definition, mut attached) = (None, Vec::new());
        for row in select.query_map([name], |row| row.try_into())? {
            let (noun, own_name, sql): (String, String, String) = row?;
            if noun == "table" {
                definition = Some(sql);
            } else if noun != "trigger" && own_name.eq_ignore_ascii_case(name) {
                let (name, path) = (brief(name), path.display());
                let cause = format!("the {noun} {name} of {path} has that name, and is no table");
                return Err(Error::new(cause)
                    .with_hint("--into names another table")
                    .into());
            } else {
                attached.push(SchemaRow {
                    noun,
                    name: own_name,
                    definition: sql,
                });
            }
        }
        let Some(definition) = definition else {
            return Ok(None);
        };
        let mut select = base.prepare("SELECT name, type FROM pragma_table_info(?, 'main')")?;
        let columns = select.query_map([name], |row| row.try_into())?;
        Ok(Some(OldTable {
            definition,
            columns: columns.collect::<Result<_, _>>()?,
            attached,
        }))
    }

    /// Gives its indexes and triggers to the table that has taken its place. An index that no
    /// longer fits is a refusal or, with `force`, one of the warnings that are returned.
    pub(super) fn restore(self, base: &Connection, force: bool) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        for row in self.attached {
            let Err(error) = base.execute(&row.definition, []) else {
                continue;
            };
            let why = match error {
                rusqlite::Error::SqlInputError { msg, .. } => msg,
                error => error.to_string(),
            };
            let (noun, name) = (row.noun, brief(&row.name));
            let cause = format!("the {noun} {name} does not fit the new table ({why})");
            // Some failures, such as a full disk, end the transaction.
            if !force || base.is_autocommit() {
                let error = Error::new(cause).with_kind(ErrorKind::WouldOverwrite);
                return Err(error.with_hint("--force replaces the table without it"));
            }
            warnings.push(format!("{cause}, and is gone"));
        }
        Ok(warnings)
    }
}
