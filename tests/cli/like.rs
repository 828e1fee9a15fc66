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
    scratch.write("a.xlsx", book(&["Actual 03"]));
    scratch.ok(
        &["a.xlsx", "--sheet", "Actual 03"],
        "DELETE ROW 1\nsave month",
    );
    for (session, sheets, wanted) in [
        ("named", &["Cover", "Sales April"][..], "Sales April"),
        ("named", &["Sales April", "Sales March"], "Sales March"),
        ("named", &["Sheet1"], "Sheet1"),
        ("month", &["Budget 03", "Actual 04"], "Actual 04"),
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
    scratch.refuses(&next, "", &[r#"B3 was "1""#, "-c 'revert 2'"]);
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
    scratch.refuses(&["a.csv", "--like", "./a.csv"], "", &["takes a session"]);
    scratch.refuses(
        &["typed", "--like", "a.csv"],
        "",
        &["the session after --like"],
    );
}

/// The table that `--like` makes of `next`, after `script` was typed for `first`; or its refusal.
/// A `|` parts the rows.
fn like(first: &str, script: &str, next: &str) -> Result<String, String> {
    let scratch = Scratch::new();
    scratch.write("codes.csv", "Code,Name\nKR,Korea\n");
    scratch.write("first.csv", first.replace('|', "\n"));
    scratch.write("next.csv", next.replace('|', "\n"));
    scratch.ok(&["first.csv"], format!("{script}\nsave s"));
    let ran = scratch.run(&["next.csv", "--like", "s", "-o", "-"], "");
    if !ran.stderr.contains("error:") {
        return Ok(Vec::from_iter(ran.stdout.lines()).join("|"));
    }
    // Each stop can be accepted once, and the first file still passes then.
    scratch.ok(&["next.csv", "--like", "s", "--accept", "-c", "save t"], "");
    scratch.ok(&["next.csv", "--like", "t"], "");
    scratch.ok(&["first.csv", "--like", "t"], "");
    Err(ran.stderr)
}

#[test]
fn another_meaning_stops_it_once() {
    for (first, script, next, words) in [
        (
            "k,Net pay|a,10",
            "RENAME B net",
            "k,Gross pay|a,12",
            "Gross pay",
        ),
        (
            "k,Fee|a,$10|b,$25",
            "tidy",
            "k,Fee|a,£8|b,£20",
            "currency was $ and is now £",
        ),
        (
            "In thousands,|k,n|a,7|b,9",
            "tidy",
            "In millions,|k,n|a,1|b,2",
            "is now millions",
        ),
        (
            "Stock,|k,n|a,7|b,9",
            "tidy",
            "Stock ('000),|k,n|a,1|b,2",
            "is now thousands",
        ),
        (
            "k,Rent|a,71|b,95",
            "TRIM",
            "k,Rent|a,-70|b,-96",
            "sign was positive",
        ),
        (
            "k,n|Tea,640|Jam,270|Total,910",
            "DELETE ROW 4",
            "k,n|Tea,650|Jam,280|Total,1400",
            "Total",
        ),
        (
            "Code,n|KR,1",
            "LOOKUP [Code] codes.csv",
            "Code,n|KR,1|JP,3",
            "LOOKUP, but row 3 has \"JP\"",
        ),
        (
            "k,East,West|a,11,20|b,23,54",
            "tidy --long",
            "k,East,West|a,11,..|b,23,54",
            "\"mark\"",
        ),
    ] {
        let outcome = like(first, script, next);
        assert!(
            outcome.as_ref().is_err_and(|it| it.contains(words)),
            "{outcome:?}"
        );
    }
}

#[test]
fn it_gives_what_the_same_commands_would() {
    let plan =
        |name: &str| format!("k,Actual,,{name},|,Tea,Jam,Tea,Jam|N,11,27,13,20|S,35,42,31,48");
    let long = like(&plan("Plan"), "tidy --long", &plan("Outlook")).unwrap();
    assert!(long.contains("Outlook") && !long.contains("Plan"), "{long}");
    for (first, script, next, table) in [
        (
            "a,b,c|x,y,1",
            "KEEP COLS [b],[c]:",
            "a,b,c,d|x,y,1,2",
            "b,c,d|y,1,2",
        ),
        ("a,b,c|x,y,1", "KEEP COLS [b],[c]", "b,c,d|y,1,2", "b,c|y,1"),
        (
            "k,p,q|a,3,10",
            "COMPUTE [t] = [p] * [q]\nUNPIVOT B: AS m v",
            "k,p,q|b,2,4",
            "k,m,v|b,p,2|b,q,4|b,t,8",
        ),
        (
            "k,n|a,-7|b,9|c,4",
            "TRIM",
            "k,n|a,-7|b,-9|c,-4",
            "k,n|a,-7|b,-9|c,-4",
        ),
        (
            "k,m,n|a,1,5|b,2,4",
            "SORT B DESC\namend 2 SORT C DESC",
            "k,n,m|c,1,9|d,2,3",
            "k,n,m|d,2,3|c,1,9",
        ),
    ] {
        assert_eq!(like(first, script, next), Ok(table.into()));
    }
}

#[test]
fn a_session_that_was_saved_at_a_stop_has_its_whole_recipe() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "k,n\nx,1\ny,2\n");
    scratch.write("b.csv", "k,n\nx,1\ny,n/a\n");
    scratch.ok(&["a.csv"], "SORT [n] DESC\nsave s");
    scratch.refuses(
        &["b.csv", "--like", "s", "--log", "stopped.cellog"],
        "",
        &["n/a"],
    );
    let table = scratch.table(&["a.csv", "--like", "./stopped.cellog"], "");
    assert_eq!(table["rows"][1][0], "y");
    scratch.refuses(&["b.csv", "--like", "./stopped.cellog"], "", &["n/a"]);
}

#[test]
fn a_sheet_is_found_by_its_header_and_another_can_be_read_at_a_stop() {
    let scratch = Scratch::new();
    let mut book = Workbook::new();
    for (name, header) in [("Sales", "contents"), ("Figures", "sheet")] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_column(0, 0, ["Title", header, name]).unwrap();
    }
    scratch.write("a.xlsx", self::book(&["Sales"]));
    scratch.write("b.xlsx", book.save_to_buffer().unwrap());
    scratch.ok(&["a.xlsx"], "DELETE ROW 1\nRENAME [sheet] name\nsave s");
    let wanted = serde_json::json!([["name"], ["Figures"]]);
    assert_eq!(
        scratch.table(&["b.xlsx", "--like", "s"], "")["rows"],
        wanted
    );

    let wrong = ["b.xlsx", "--sheet", "1", "--like", "s", "--log", "t.cellog"];
    scratch.refuses(&wrong, "", &["stands where"]);
    let table = scratch.table(&["./t.cellog"], "import --sheet Figures\nresume");
    assert_eq!(table["rows"], wanted);
}

#[test]
fn a_sheet_with_another_number_is_another_table() {
    let scratch = Scratch::new();
    scratch.write("a.xlsx", book(&["Table_1", "Table_2"]));
    scratch.ok(&["a.xlsx", "--sheet", "Table_1"], "DELETE ROW 1\nsave s");
    for sheets in [["Table_2", "Table_1a"], ["2", "1"]] {
        scratch.write("b.xlsx", book(&sheets));
        assert_eq!(
            scratch.table(&["b.xlsx", "--like", "s"], "")["rows"][1][0],
            sheets[1]
        );
    }
}
