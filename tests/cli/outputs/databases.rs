//! Writing into a database that has other things in it.

use rusqlite::Connection;

use super::{database, select, with_files, words};
use crate::scratch::Scratch;

fn shop(definitions: &str) -> (Scratch, Connection) {
    let scratch = with_files(&[("a.csv", "code,qty\nb,2\n")]);
    let base = database(&scratch, "shop.db");
    base.execute_batch(definitions).unwrap();
    (scratch, base)
}

#[test]
fn only_a_table_that_cellog_wrote_is_replaced_without_force() {
    let (scratch, base) = shop("CREATE TABLE Theirs AS SELECT 1; CREATE VIEW seen AS SELECT 2");
    for _ in 0..2 {
        scratch.ok(&words("a.csv -o shop.db"), "");
    }
    assert_eq!(select(&base, "SELECT * FROM shop"), ["'b',2"]);
    for (rest, cause) in [
        ("--into THEIRS", "--force"),
        ("--into seen --force", "the view"),
        ("--into SQLite_master --force", "sqlite_"),
        ("--format csv", "is a database"),
    ] {
        scratch.refuses(&words(&format!("a.csv -o shop.db {rest}")), "", &[cause]);
    }
    assert_eq!(select(&base, "SELECT * FROM theirs, seen"), ["1,2"]);
    scratch.ok(&words("a.csv -o shop.db --into theirs --force"), "");
    assert_eq!(select(&base, "SELECT * FROM theirs"), ["'b',2"]);
}

#[test]
fn a_file_that_is_no_database_stays() {
    let scratch = with_files(&[("a.csv", "a\n1\n"), ("notes.db", "my notes")]);
    scratch.refuses(
        &words("a.csv -o notes.db --force"),
        "",
        &["no SQLite database"],
    );
    assert_eq!(scratch.text("notes.db"), "my notes");
}

#[test]
fn a_replaced_table_keeps_its_indexes_and_triggers_and_the_rows_that_refer_to_it() {
    let (scratch, base) = shop("");
    scratch.ok(&words("a.csv -o shop.db"), "");
    base.execute_batch(
        r#"CREATE UNIQUE INDEX by_code ON shop ("code");
           CREATE TABLE notes (code REFERENCES shop (code) ON DELETE CASCADE);
           INSERT INTO notes VALUES ('b');
           CREATE TRIGGER noting AFTER INSERT ON shop BEGIN INSERT INTO notes VALUES (new.code); END"#,
    )
    .unwrap();
    let attached = "SELECT name FROM sqlite_schema WHERE tbl_name = 'shop' AND type != 'table'";
    scratch.ok(&words("a.csv -o shop.db"), "");
    assert_eq!(select(&base, attached), ["'by_code'", "'noting'"]);
    scratch.ok(&words("a.csv -o shop.db --replace code"), "");
    assert_eq!(select(&base, "SELECT * FROM notes"), ["'b'", "'b'"]);

    scratch.refuses(
        &words("a.csv -o shop.db"),
        "RENAME [code] id",
        &["by_code", "--force"],
    );
    assert_eq!(select(&base, "SELECT code FROM shop"), ["'b'"]);
    scratch.ok(&words("a.csv -o shop.db --force"), "RENAME [code] id");
    assert_eq!(select(&base, attached), ["'noting'"]);
}

#[test]
fn a_value_that_its_column_would_change_is_refused_with_all_the_others() {
    let (scratch, base) =
        shop("CREATE TABLE shop (code INT, qty TEXT); INSERT INTO shop VALUES (1, 1)");
    scratch.write("a.csv", "code,qty\n1,5\n007,6\n");
    scratch.refuses(
        &words("a.csv -o shop.db --replace code"),
        "",
        &["[code] is INT", "007"],
    );
    assert_eq!(select(&base, "SELECT * FROM shop"), ["1,'1'"]);

    scratch.write("a.csv", "code,qty\n2.5,5\nn/a,06\n");
    let ran = scratch.run(&words("a.csv -o shop.db --append"), "");
    assert!(ran.stderr.contains("now has text"), "{}", ran.stderr);
    assert_eq!(
        select(&base, "SELECT * FROM shop"),
        ["1,'1'", "2.5,'5'", "'n/a','06'"]
    );
}

#[test]
fn the_rules_of_a_table_hold_and_drop_no_row_in_silence() {
    let (scratch, base) = shop(
        "CREATE TABLE shop (id INTEGER PRIMARY KEY, code UNIQUE ON CONFLICT IGNORE, qty, twice AS (2 * qty))",
    );
    scratch.refuses(&words("a.csv -o shop.db --append"), "", &["lacks [id]"]);
    let line = words("a.csv -o shop.db --append --union");
    scratch.ok(&line, "");
    scratch.refuses(&line, "", &["already has"]);
    scratch.refuses(&line, "PUT A3 c 3\nSET B2 9", &["unique constraint"]);
    assert_eq!(select(&base, "SELECT * FROM shop"), ["1,'b',2,4"]);
}

#[test]
fn a_database_with_a_write_ahead_log_is_written_while_it_is_read() {
    let (scratch, base) = shop("PRAGMA journal_mode = WAL; CREATE TABLE shop (code, qty); BEGIN");
    assert!(select(&base, "SELECT * FROM shop").is_empty());
    scratch.ok(&words("a.csv -o shop.db --append"), "");
    base.execute_batch("COMMIT").unwrap();
    assert_eq!(select(&base, "SELECT * FROM shop"), ["'b',2"]);
    assert_eq!(select(&base, "PRAGMA journal_mode"), ["'wal'"]);
}
