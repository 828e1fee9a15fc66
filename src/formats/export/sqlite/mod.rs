//! Writing one table of a SQLite database, in one transaction. So a crash or a refusal leaves the
//! database as it was, and two runs at once take turns.
//!
//! Every value is bound as a parameter. A name cannot be, so each goes through [`identifier`].

mod affinity;
mod old_table;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, ErrorCode};

use super::addition::{Addition, key_column};
use super::options::ExportOptions;
use super::records::{Records, WriteFailure};
use super::schema::{self, FieldType, shown};
use super::{Exported, waiting};
use crate::base::error::{Error, ErrorKind};
use crate::base::files;
use crate::base::text::brief;
use crate::formats::scalar;
use affinity::{Affinity, declared_type};
use old_table::OldTable;

/// In a `CREATE TABLE`, which SQLite keeps, this says that cellog may replace the table.
const OWN_MARK: &str = "( -- written by cellog\n";

/// Whether the plain file at `path` starts as a SQLite database does.
pub(super) fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    let read = files::open_plain(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"SQLite format 3\0"
}

/// SQLite keeps the names that start with `sqlite_` for itself.
pub(super) fn is_table_name(name: &str) -> bool {
    !name.is_empty() && !name.contains('\0') && !name.to_ascii_lowercase().starts_with("sqlite_")
}

/// A name as SQL spells it. It must have no NUL.
fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The table that the records go into.
pub(super) struct Destination<'a> {
    pub(super) path: &'a Path,
    pub(super) name: &'a str,
    pub(super) options: &'a ExportOptions,
    /// Whether it may replace a table that cellog wrote, without `--force`.
    pub(super) replaces_own: bool,
}

/// A column of the records on its way into a column of the table.
struct Binding<'a> {
    index: usize,
    name: &'a str,
    declared: &'a str,
    affinity: Affinity,
}

impl Destination<'_> {
    /// Makes the database if there is none.
    pub(super) fn write(&self, records: &Records) -> Result<Exported, WriteFailure> {
        let types = &schema::types_of(records)?;
        let indices = schema::named_columns(&records.names, types)?;
        key_column(&records.names, self.options)?;
        // Whatever fails from here on closes the connection, which rolls the transaction back.
        let base = self.begin(records)?;
        let outcome = match OldTable::find(&base, self.name, self.path)? {
            Some(old) if self.options.appends() => self.append(&base, &old, records, types)?,
            old => {
                if let Some(old) = &old {
                    self.check_replaceable(old)?;
                    base.execute(&format!("DROP TABLE {}", self.sql_name()), [])?;
                }
                self.create(&base, records, types, &indices)?;
                let restored = old.map(|old| old.restore(&base, self.options.force));
                Exported {
                    answer: schema::describe(&records.names, types),
                    warnings: restored.transpose()?.unwrap_or_default(),
                    removed: 0,
                }
            }
        };
        records.progress.check()?;
        base.execute_batch("COMMIT")?;
        Ok(outcome)
    }

    /// `the table "sales" of shop.sqlite`.
    pub(super) fn described(&self) -> String {
        format!("the table {} of {}", brief(self.name), self.path.display())
    }

    fn sql_name(&self) -> String {
        format!("main.{}", identifier(self.name))
    }

    fn begin(&self, records: &Records) -> Result<Connection, WriteFailure> {
        // SQLite says less clearly than the system why a file cannot be opened.
        let mut options = std::fs::File::options();
        drop(options.append(true).create(true).open(self.path)?);
        // SQLite would read a relative path such as `file:a.db` or `:memory:` in its own way.
        let base = Connection::open(std::path::absolute(self.path)?)?;
        // A quoted name that is no column's is then an error, and not a text.
        base.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DDL, false)?;
        // Otherwise removing rows here could remove rows of other tables.
        base.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false)?;
        // SQLite's own wait cannot be interrupted, so it is kept short and repeated.
        base.busy_timeout(Duration::from_millis(100))?;
        waiting::for_lock(self.path, records.progress, || {
            let Err(error) = base.execute_batch("BEGIN EXCLUSIVE") else {
                return Ok(Some(()));
            };
            match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) => Ok(None),
                Some(ErrorCode::NotADatabase) => {
                    let cause = format!("{} is no SQLite database", self.path.display());
                    let error = Error::new(cause).with_hint("choose another name, or delete it");
                    Err(error.into())
                }
                _ => Err(error.into()),
            }
        })?;
        Ok(base)
    }

    fn check_replaceable(&self, old: &OldTable) -> Result<(), Error> {
        let why = match old.definition.contains(OWN_MARK) {
            _ if self.options.force => return Ok(()),
            true if self.replaces_own => return Ok(()),
            true => "exists, and is not as this session has written it",
            false => "exists, and cellog did not write it",
        };
        let error = Error::new(format!("{} {why}", self.described()));
        Err(error
            .with_kind(ErrorKind::WouldOverwrite)
            .with_hint("--append adds to it, --into names another table, and --force replaces it"))
    }

    /// Makes the table of the columns at `indices`, and fills it.
    fn create(
        &self,
        base: &Connection,
        records: &Records,
        types: &[FieldType],
        indices: &[usize],
    ) -> Result<(), WriteFailure> {
        let bind = |&index: &usize| {
            Binding::new(index, &records.names[index], declared_type(types[index]))
        };
        let bindings: Vec<Binding> = indices.iter().map(bind).collect();
        let columns: Vec<String> = bindings.iter().map(Binding::definition).collect();
        let (table, columns) = (self.sql_name(), columns.join(",\n  "));
        base.execute(
            &format!("CREATE TABLE {table} {OWN_MARK}  {columns}\n)"),
            [],
        )?;
        self.insert(base, "INSERT", records, types, &bindings)
    }

    fn append(
        &self,
        base: &Connection,
        old: &OldTable,
        records: &Records,
        types: &[FieldType],
    ) -> Result<Exported, WriteFailure> {
        let old_names = old.columns.iter().map(|(name, _)| name.clone()).collect();
        let output = (self.described(), old_names);
        let mut addition = Addition::new(records, types, output, self.options)?;
        let removed = match addition.key_place() {
            Some(place) if place >= old.columns.len() => 0,
            Some(place) => self.remove(base, &old.columns[place].0, &mut addition)?,
            None => self
                .compare(base, old, records, &mut addition)
                .map(|()| 0)?,
        };
        let mut bindings = Vec::new();
        for (index, place) in addition.places.iter().enumerate() {
            match place.map(|place| old.columns.get(place)) {
                None => {}
                Some(Some((name, declared))) => bindings.push(Binding::new(index, name, declared)),
                Some(None) => {
                    let new =
                        Binding::new(index, &records.names[index], declared_type(types[index]));
                    let (table, column) = (self.sql_name(), new.definition());
                    base.execute(&format!("ALTER TABLE {table} ADD COLUMN {column}"), [])?;
                    bindings.push(new);
                }
            }
        }
        // A table can ask for a row that breaks its rules to be dropped, or to oust another.
        let verb = match old.definition.to_ascii_uppercase().contains("CONFLICT") {
            true => "INSERT OR ABORT",
            false => "INSERT",
        };
        self.insert(base, verb, records, types, &bindings)?;
        let misfits = bindings.iter().filter_map(|it| it.warning(types[it.index]));
        Ok(Exported {
            warnings: misfits.collect(),
            removed,
            ..Exported::default()
        })
    }

    /// Refuses if the table has all the records already.
    fn compare(
        &self,
        base: &Connection,
        old: &OldTable,
        records: &Records,
        addition: &mut Addition,
    ) -> Result<(), WriteFailure> {
        let names: Vec<String> = old.columns.iter().map(|it| identifier(&it.0)).collect();
        let (names, table) = (names.join(", "), self.sql_name());
        let mut select = base.prepare(&format!("SELECT {names} FROM {table}"))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            records.progress.check()?;
            addition.keeps(|place| row.get_ref(place).map(text_of).unwrap_or_default())?;
        }
        Ok(addition.check_is_new(records)?)
    }

    /// Removes the rows that `--replace` asks for, and counts them. Values are compared here and
    /// not by SQLite, whose rules would take `007` for `7`, or `MAY` for `May`.
    fn remove(
        &self,
        base: &Connection,
        column: &str,
        addition: &mut Addition,
    ) -> Result<u64, WriteFailure> {
        let (column, table) = (identifier(column) + " COLLATE BINARY", self.sql_name());
        base.execute_batch(
            "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE cellog_replaced (value)",
        )?;
        let mut insert = base.prepare("INSERT INTO temp.cellog_replaced VALUES (?)")?;
        let mut select = base.prepare(&format!("SELECT DISTINCT {column} FROM {table}"))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let value = row.get_ref(0)?;
            if !addition.keeps(|_| text_of(value))? {
                insert.execute([row.get::<_, Value>(0)?])?;
            }
        }
        let delete = format!("DELETE FROM {table} WHERE {column} IN temp.cellog_replaced");
        Ok(base.execute(&delete, [])? as u64)
    }

    fn insert(
        &self,
        base: &Connection,
        verb: &str,
        records: &Records,
        types: &[FieldType],
        bindings: &[Binding],
    ) -> Result<(), WriteFailure> {
        let names: Vec<String> = bindings.iter().map(|it| identifier(it.name)).collect();
        let (names, marks) = (names.join(", "), vec!["?"; bindings.len()].join(", "));
        let sql = format!("{verb} INTO {} ({names}) VALUES ({marks})", self.sql_name());
        let mut insert = base.prepare(&sql)?;
        records.visit_rows(|row| {
            for (number, binding) in (1..).zip(bindings) {
                let text = row[binding.index];
                let value = binding.affinity.value(text, types[binding.index]);
                insert.raw_bind_parameter(
                    number,
                    value.ok_or_else(|| self.changes(text, binding))?,
                )?;
            }
            insert.raw_execute()?;
            Ok(())
        })
    }

    #[cold]
    fn changes(&self, text: &str, binding: &Binding) -> Error {
        let (column, declared) = (shown(binding.name), binding.declared);
        let (table, text) = (self.described(), brief(text));
        let cause = format!("{column} is {declared} in {table}, which would change {text}");
        Error::new(cause).with_hint(format!(
            "if it is a number, `NUMBER {column}` writes it plainly; if it is a code, write the \
             table anew from all its files, and the column will be text"
        ))
    }
}

impl<'a> Binding<'a> {
    fn new(index: usize, name: &'a str, declared: &'a str) -> Self {
        Binding {
            index,
            name,
            declared,
            affinity: Affinity::of(declared),
        }
    }

    fn definition(&self) -> String {
        let definition = format!("{} {}", identifier(self.name), self.declared);
        definition.trim_end().into()
    }

    /// SQLite keeps a value of any type in any column, but some of its readers do not.
    fn warning(&self, new: FieldType) -> Option<String> {
        let what = match (self.affinity, new) {
            (Affinity::Integer, FieldType::Decimal) => "decimal numbers",
            (Affinity::Integer | Affinity::Real, FieldType::Text | FieldType::Date) => "text",
            _ => return None,
        };
        let (column, declared) = (shown(self.name), self.declared);
        Some(format!(
            "{column} is declared as {declared}, and now has {what} too"
        ))
    }
}

/// A stored value as a cell would have it.
fn text_of(value: ValueRef) -> Cow<str> {
    match value {
        ValueRef::Null => "".into(),
        ValueRef::Integer(whole) => whole.to_string().into(),
        ValueRef::Real(number) => {
            let mut text = String::new();
            scalar::write_shortest(&mut text, number);
            text.into()
        }
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes),
    }
}
