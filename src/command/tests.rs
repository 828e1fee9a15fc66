//! The command language, from text to command and back.

use proptest::prelude::*;

use super::*;
use crate::base::text::is_unsafe;
use crate::edits::Edit;
use crate::edits::Replace;
use crate::seeded;
use crate::syntax::{Progression, Range, last_word};

fn respelled(line: &str) -> String {
    let pool = Pool::default();
    match parse(line, &pool) {
        Ok(Some(Command::Edit(edit))) => edit.spell(&pool.texts()),
        Ok(_) => "no edit".into(),
        Err(error) => format!("{error} / {}", error.hint().unwrap_or_default()),
    }
}

#[test]
fn edits_are_read_as_people_type_them() {
    for (typed, meant) in [
        ("  update\t1\u{a0}2\u{3000}x \r", "UPDATE 1 2 x"),
        ("UPDATE 1 2", "UPDATE 1 2"),
        ("UPDATE a1 x", "UPDATE a1 x"),
        ("UPDATE 1 1 #N/A", "UPDATE 1 1 #N/A"),
        (r"UPDATE 1 1 C:\data\O'Brien", r"UPDATE 1 1 C:\data\O'Brien"),
        (
            r#"UPDATE 1 1 "C:\data files""#,
            r#"UPDATE 1 1 "C:\\data files""#,
        ),
        (r#"UPDATE 1 1 5""#, r#"UPDATE 1 1 5""#),
        (r#"UPDATE 1 1 """#, "UPDATE 1 1 EMPTY"),
        (r#"UPDATE 1 1 "EMPTY""#, r#"UPDATE 1 1 "EMPTY""#),
        (r#"UPDATE 1 1 "C:\u{41}""#, r"UPDATE 1 1 C:\u{41}"),
        ("UPDATE 1 1 empty", "UPDATE 1 1 empty"),
        ("set 2 3 --force", "SET C2 --force"),
        ("set d5:b2 @3", "SET B2:D5 @3"),
        ("replace fill fill", "REPLACE fill fill"),
        ("merge a1 c3", "MERGE 1 1 3 3"),
        ("unmerge 1 2 FILL", "UNMERGE B1 fill"),
        ("unmerge 2:3", "UNMERGE 2:3"),
        ("fill Right b4:b", "FILL RIGHT B4:B"),
        ("insert column 3 2", "INSERT COL C 2"),
        ("delete cols c:b", "DELETE COL B:C"),
        ("\u{feff}header 2:1", "HEADER 1:2"),
        ("  # UPDATE \"", "no edit"),
    ] {
        assert_eq!(respelled(typed), meant);
    }
}

#[test]
fn an_error_names_the_cause_and_a_remedy() {
    for (typed, cause, remedy) in [
        (
            "MERG 1 1 2 2",
            "unknown command `MERG`",
            "did you mean MERGE?",
        ),
        ("frobnicate", "unknown command", "`help`"),
        ("MERGE 1 1 2", "MERGE", "usage: MERGE ROW COL ROW COL"),
        ("UPDATE 1 1 two words", "too many words", "quote the value"),
        ("UPDATE old new value", "a row number", "quote the value"),
        ("REPLACE New York NYC", "a range", "quote the value"),
        ("UPDATE 1 1 \"open", "never closed", "\\\""),
        (
            "UPDATE 1 1 \"a\"b",
            "after a closing quote",
            "quote the whole value",
        ),
        ("UPDATE EMPTY x", "cannot replace EMPTY", "REPLACE EMPTY x"),
        ("PRINT -1 1", "a cell such as", "usage"),
        ("undo 0", "a count from 1", "usage"),
        ("tag 12", "no number", "usage"),
        ("save x --froce", "no option --froce", "--force"),
        ("import a.xlsx --sheet", "needs a value", "usage"),
        ("ball 1,2,3", "K", "usage"),
    ] {
        let message = respelled(typed);
        let (said, hint) = message.split_once(" / ").unwrap();
        assert!(
            said.contains(cause) && hint.contains(remedy),
            "{typed}: {message}"
        );
    }
}

#[test]
fn a_value_is_limited_in_characters_not_bytes() {
    assert!(respelled(&format!("UPDATE 1 1 {}", "한".repeat(32_767))).starts_with("UPDATE"));
    assert!(respelled(&format!("UPDATE 1 1 {}", "x".repeat(32_768))).contains("32,767"));
}

#[test]
fn every_example_in_the_catalog_is_a_command() {
    for spec in signatures() {
        assert!(spec.example.starts_with(spec.name), "{}", spec.name);
        assert!(
            matches!(parse(spec.example, &Pool::default()), Ok(Some(_))),
            "{}",
            spec.example
        );
    }
}

fn likely_word() -> impl Strategy<Value = String> {
    let known = "[0-9]{1,11}|[A-Z]{1,4}[0-9]{0,3}(:[A-Z]?[0-9]?)?|all|fill|ROW|COL|DOWN|WHERE|AS|IN|AND|[=~<*,]|\\[[a\"\\] ]{0,3}[:,]?|EMPTY|--force|--sheet=?|@[0-9]|ago|\"";
    prop_oneof![4 => known, 1 => any::<String>()]
}

proptest! {
#![proptest_config(seeded(2000))]

#[test]
fn any_value_is_spelled_so_that_it_parses_back(text in "(?s)(.|[\"\\\\ #u{}1\n\u{1b}]|EMPTY){1,8}") {
    let pool = Pool::default();
    let value = pool.intern(&text).unwrap();
    let line = Edit::new(Replace { old: value, new: value, range: Range::ALL }).spell(&pool.texts());
    prop_assert!(!line.contains(is_unsafe));
    let Ok(Some(Command::Edit(edit))) = parse(&line, &pool) else { panic!("{line}") };
    let Replace { old, new, .. } = *edit.as_operation().unwrap();
    prop_assert_eq!((old, new), (value, value));
}

#[test]
fn any_line_is_a_command_or_an_error(spec in 0..signatures().count(), words in prop::collection::vec(likely_word(), 0..6)) {
    let signature = signatures().nth(spec).unwrap();
    let line = format!("{} {}", signature.name, words.join(" "));
    match parse(&line, &Pool::default()) {
        Ok(command) => prop_assert!(command.is_some()),
        Err(error) => prop_assert!(!error.to_string().is_empty()),
    }
    prop_assert!(line.is_char_boundary(last_word(&line).1));
    prop_assert!(Progression::all(signature, &line).iter().all(|form| line.is_char_boundary(form.start)));
}

}
