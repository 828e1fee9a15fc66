use cellog::ErrorKind;

use super::{refusal, warnings};

#[test]
fn sort_warns_of_numbers_that_are_still_text() {
    let warning = warnings("v;15,000;3,400", "SORT [v]");
    assert!(warning.contains("`NUMBER [v]`"), "{warning}");
    for table in [
        "v;b;a;7",
        "v;2026-01-02;2025-12-31",
        "v;09:30:00;08:00:00",
        "v;555-1234;555-0000",
    ] {
        assert_eq!(warnings(table, "SORT [v]"), "", "{table}");
    }
    assert!(warnings("v;24/03/2026;01/04/2026", "SORT [v]").contains("DATE"));
}

#[test]
fn unpivot_warns_of_a_row_that_leaves_no_trace() {
    let warning = warnings("id|a|b;x|1|2;y||;||;z||3", "UNPIVOT B: AS k v");
    assert!(
        warning.contains(r#"row 3 ("y")"#) && warning.contains("--keep-empty"),
        "{warning}"
    );
    assert_eq!(warnings("id|a|b;x|1|;||;z||3", "UNPIVOT B: AS k v"), "");
}

#[test]
fn habits_from_other_tools_patterns_give_a_warning() {
    let table = "v;<5;12kg";
    for line in [
        r"DELETE ROWS WHERE [v] ~ \<",
        r"SUB \>|g x",
        r#"COMPUTE [w] = MATCH([v], "\<\d")"#,
    ] {
        assert!(warnings(table, line).contains("word"), "{line}");
    }
    assert_eq!(warnings(table, r"SUB \\<|kg \1"), "");
}

#[test]
fn what_was_surely_meant_otherwise_is_refused() {
    for (table, line, remedy) in [
        ("v;12kg", r"SUB (\d+)kg \1 [v]", "${1}"),
        ("v;12kg", r"SUB (?<n>\d+)kg \g<n> [v]", "${n}"),
        ("Name|AB;a|x", "DELETE COL AB", "[AB]"),
        ("Name|AB;a|x", "FILL DOWN AB", "[AB]"),
        ("Name|AB;a|x", "SET AB 0", "[AB]"),
        ("Name|AB;a|x", "INSERT COL AB", "[AB]"),
    ] {
        let error = refusal(table, line);
        assert_eq!(error.kind(), ErrorKind::Doubt, "{line}");
        assert!(error.hint().unwrap().contains(remedy), "{line}");
    }
}
