//! The edits that work values out or reshape them, as a user meets them.
//!
//! A table is written with `|` between its cells and `;` between its rows.

mod compute;
mod date;
mod doubts;
mod lookup;
mod number;
mod shapes;
mod warnings;

use cellog::{Error, Session};

fn session(table: &str) -> Session {
    let mut session = Session::new();
    for (index, row) in table.split(';').enumerate() {
        let quoted = |value: &str| format!("\"{}\"", value.replace('"', "\\\""));
        let values: Vec<String> = row.split('|').map(quoted).collect();
        let line = format!("PUT A{} {}", index + 1, values.join(" "));
        session.run(&line).unwrap();
    }
    session
}

fn shown(session: &mut Session) -> String {
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    let row = |row| {
        let values = (1..=cols).map(|col| table.get(row, col).unwrap_or_default());
        values.collect::<Vec<_>>().join("|")
    };
    (1..=rows).map(row).collect::<Vec<_>>().join(";")
}

#[track_caller]
fn after(table: &str, script: &str) -> String {
    let mut session = session(table);
    if let Err(error) = session.run(script) {
        panic!("{script}: {error}");
    }
    shown(&mut session)
}

#[track_caller]
fn warnings(table: &str, script: &str) -> String {
    session(table).run(script).unwrap().warnings.join("\n")
}

/// The error for `line`, which must leave the table as it was.
#[track_caller]
fn refusal(table: &str, line: &str) -> Error {
    let mut session = session(table);
    let before = shown(&mut session);
    let Err(error) = session.run(line) else {
        panic!("{line} was not refused");
    };
    assert_eq!(shown(&mut session), before, "{line}");
    error
}

/// The commands that the hint for `line` has in backticks.
#[track_caller]
fn hinted(table: &str, line: &str) -> Vec<String> {
    let error = refusal(table, line);
    let pieces = error.hint().unwrap_or_default().split('`');
    pieces.skip(1).step_by(2).map(String::from).collect()
}
