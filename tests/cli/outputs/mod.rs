//! Typed outputs, and adding a month to last month's output.

mod appending;
mod databases;
mod safety;
mod typed;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::scratch::Scratch;

fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in files {
        scratch.write(name, text);
    }
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn database(scratch: &Scratch, name: &str) -> Connection {
    Connection::open(scratch.path(name)).unwrap()
}

/// The rows of a query, with commas between the values. Text is in quotes, and a float has a point.
fn select(base: &Connection, query: &str) -> Vec<String> {
    let mut statement = base.prepare(query).unwrap();
    let spell = |value: ValueRef| match value {
        ValueRef::Null => String::new(),
        ValueRef::Integer(whole) => whole.to_string(),
        ValueRef::Real(number) => format!("{number:?}"),
        other => format!("'{}'", other.as_str().unwrap()),
    };
    let rows = statement.query_map([], |row| {
        let values = (0..row.as_ref().column_count()).map(|index| spell(row.get_ref_unwrap(index)));
        Ok(values.collect::<Vec<_>>().join(","))
    });
    rows.unwrap().map(Result::unwrap).collect()
}

/// The rows below the header of `all.csv` or `all.db`, without types.
fn held(scratch: &Scratch, output: &str) -> Vec<String> {
    match output {
        "all.db" => select(&database(scratch, output), r#"SELECT * FROM "all""#)
            .iter()
            .map(|row| row.replace('\'', ""))
            .collect(),
        _ => scratch
            .text(output)
            .lines()
            .skip(1)
            .map(String::from)
            .collect(),
    }
}

/// The outputs that rows can be added to.
const GROWING: [&str; 2] = ["all.csv", "all.db"];
