//! `--like SESSION` on the command line. What a checked recipe does is tested in `tests/editions`.

use rust_xlsxwriter::Workbook;

use crate::scratch::Scratch;

/// A workbook in which each sheet has a title, a header, and its own name as the only value.
fn book(sheets: &[&str]) -> Vec<u8> {
    let mut book = Workbook::new();
    for &name in sheets {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_column(0, 0, ["Title", "sheet", name]).unwrap();
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn it_reads_the_sheet_that_stands_for_the_sessions() {
    let scratch = Scratch::new();
    scratch.write("a.xlsx", book(&["Sales March", "Cover"]));
    scratch.ok(&["a.xlsx"], "DELETE ROW 1\nsave first");
    scratch.ok(
        &["a.xlsx", "--sheet", "Sales March"],
        "DELETE ROW 1\nsave named",
    );
    for (session, sheets, wanted) in [
        ("named", &["Cover", "Sales April"][..], "Sales April"),
        ("named", &["Sales April", "Sales March"], "Sales March"),
        ("named", &["Sheet1"], "Sheet1"),
        ("first", &["Sales April", "Sales March"], "Sales April"),
        ("first", &["Cover", "Sales March"], "Sales March"),
    ] {
        scratch.write("b.xlsx", book(sheets));
        let table = scratch.table(&["b.xlsx", "--like", session], "");
        assert_eq!(table["rows"][1][0], wanted, "{session} on {sheets:?}");
    }
    scratch.write("b.xlsx", book(&["Sales April", "Sales May"]));
    scratch.refuses(&["b.xlsx", "--like", "named"], "", &["no sheet"]);
    let table = scratch.table(&["b.xlsx", "--like", "named", "--sheet", "2"], "");
    assert_eq!(table["rows"][1][0], "Sales May");
}

#[test]
fn it_takes_the_sessions_size_and_delimiter_and_runs_before_other_commands() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "k:n\nx:1\n");
    scratch.write("b.txt", "n:k\n2:y\n");
    let first = ["a.txt", "--delimiter", ":", "--size", "9x70"];
    scratch.ok(&first, "DELETE COL A\nsave s");
    let next = ["b.txt", "--like", "s", "-c", "PRINT A2", "-c", "PRINT 2 70"];
    assert_eq!(scratch.ok(&next, ""), "2\nEMPTY\n");
}

#[test]
fn a_refusal_writes_nothing_and_says_how_to_leave_a_correction_out() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "t\nk,n\nx,1\n");
    scratch.write("b.csv", "t\nk,n\nx,2\n");
    scratch.ok(&["a.csv"], "SET B3 7\nDELETE ROW 1\nsave s");
    let next = ["b.csv", "--like", "s", "-o", "out.csv"];
    scratch.refuses(&next, "", &["B3 in the file", "-c 'revert 2'"]);
    let onwards = [
        "b.csv",
        "--like",
        "s",
        "--keep-going",
        "-c",
        "export out.csv",
    ];
    scratch.refuses(&onwards, "", &["an edit by hand"]);
    assert!(!scratch.path("out.csv").exists());
    scratch.ok(&["s", "-c", "revert 2", "-c", "save rules"], "");
    let table = scratch.table(&["b.csv", "--like", "rules"], "");
    assert_eq!(table["rows"], serde_json::json!([["k", "n"], ["x", "2"]]));
}

#[test]
fn accept_on_the_command_line_learns_only_what_it_saw() {
    let scratch = Scratch::new();
    for (file, name) in [("a.csv", "Qty"), ("b.csv", "Units"), ("c.csv", "Returns")] {
        scratch.write(file, format!("k,{name}\nx,1\n"));
    }
    scratch.ok(&["a.csv"], "TRIM\nsave a");
    scratch.refuses(&["b.csv", "--like", "a"], "", &["Units", "Qty", "--accept"]);
    let ran = scratch.run(&["b.csv", "--like", "a", "--accept", "-c", "save b"], "");
    assert!(ran.stderr.contains("warning: accepted"), "{}", ran.stderr);
    for file in ["a.csv", "b.csv"] {
        let table = scratch.table(&[file, "--like", "b"], "");
        assert_eq!(table["rows"][0][1], "Qty");
    }
    scratch.refuses(&["c.csv", "--like", "b"], "", &["Returns"]);
}

#[test]
fn edits_after_a_like_leave_its_checks_in_force() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "k,m,n\nx,1,5\n");
    scratch.write("b.csv", "k,m,n\nx,n/a,5\n");
    scratch.ok(&["a.csv"], "TRIM\nsave first");
    for edit in ["RENAME [m] other", "UNPIVOT B: AS key value", "SORT [k]"] {
        scratch.ok(
            &["a.csv", "--like", "first"],
            format!("{edit}\nsave second --force"),
        );
        scratch.refuses(&["b.csv", "--like", "second"], "", &["n/a"]);
    }
    scratch.ok(&["second"], "NUMBER [m] --missing n/a\nsave");
    scratch.ok(&["b.csv", "--like", "second"], "");
}

#[test]
fn it_needs_a_table_file_and_a_session_that_imported_one() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "k\nx\n");
    scratch.ok(&[], "SET A1 x\nsave typed");
    scratch.refuses(&["a.csv", "--like", "typed"], "", &["no import"]);
    scratch.refuses(
        &["typed", "--like", "a.csv"],
        "",
        &["the session after --like"],
    );
}
