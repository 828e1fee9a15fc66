use cellog::ErrorKind;

use super::{refusal, warnings};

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
