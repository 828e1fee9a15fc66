//! Names, conditions and the cleaning edits, as a user meets them. `tests/model` has their rules.

use cellog::Session;

const SHOP: &str = r#"
PUT A1 Region Item "Unit price" Qty ID
PUT A2 East " tea " "1,200" 3 007
PUT A3 East Total EMPTY 3
PUT A4 west rice (50) n/a 008
PUT A5 West Tea 7.50 12 009
"#;

fn shop() -> Session {
    let mut session = Session::with_size(20, 300).unwrap();
    session.run(SHOP).unwrap();
    session
}

/// The table after `script`, with `|` between cells and `;` between rows.
fn after(script: &str) -> String {
    let mut session = shop();
    session
        .run(script)
        .unwrap_or_else(|error| panic!("{script}: {error}"));
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    let row = |row| {
        (1..=cols)
            .map(|col| table.get(row, col).unwrap_or_default())
            .collect::<Vec<_>>()
            .join("|")
    };
    (1..=rows).map(row).collect::<Vec<_>>().join(";")
}

#[test]
fn columns_are_found_as_people_type_them() {
    for (script, table) in [
        (
            "keep cols [qty], [UNITPRICE]\nKEEP ROWS 1:2",
            "Qty|Unit price;3|1,200",
        ),
        (
            "RENAME B \"a [b]\"\nKEEP COLS [\"a [b]\"]\nDELETE ROWS 3:",
            "a [b]; tea ",
        ),
        ("RENAME B qty\nKEEP COLS [qty]\nKEEP ROWS 4,1", "rice;qty"),
        ("DELETE COLS [Qty]:[Item],5\nDELETE ROW 2,4:", "Region;East"),
        (
            "SORT [Region] desc, [Item] ASC\nKEEP COLS B",
            "Item;rice;Tea; tea ;Total",
        ),
        (
            "SET A2 [a\nUPDATE [a b]\nKEEP ROWS WHERE A = b]\nKEEP COLS A",
            "b]",
        ),
        (
            "SET B2 and\nKEEP ROWS WHERE [Item] IN \"and\" rice and [Qty] != n/a\nKEEP COLS B",
            "Item;and",
        ),
        (
            "INSERT COL [Qty]\nKEEP ROWS 1",
            "Region|Item|Unit price||Qty|ID",
        ),
    ] {
        assert_eq!(after(script), table, "{script}");
    }
}

#[test]
fn a_refusal_names_its_cause_and_a_remedy_and_changes_nothing() {
    for (line, cause, remedy) in [
        (
            "NUMBER [Qty]",
            "D4 \"n/a\" is not a number",
            "--missing n/a",
        ),
        ("NUMBER C", "C1", "`NUMBER C2:C`"),
        (
            "NUMBER [Item]:[Region]",
            "A2 \"East\", B2 \" tea \", A3 \"East\" and 5 more",
            "--missing East",
        ),
        (
            "NUMBER C5 --decimal ,",
            "7.50",
            "type `NUMBER C5 --decimal .`",
        ),
        ("DATE [Qty] %d/%m/%Y", "are not dates", "%d/%m/%Y"),
        ("DATE [Qty] dd/mm/yyyy", "not a date format", "%Y"),
        (
            "DELETE COL [Qtty]",
            "no column is named [Qtty]",
            "did you mean [Qty]?",
        ),
        ("DELETE COL Qty", "QTY is outside", "write [Qty]"),
        ("KEEP COLS ID", "ID is not in use", "write [ID]"),
        ("KEEP ROWS WHERE ID > 3", "ID is not in use", "write [ID]"),
        ("TRIM Region", "`Region` is not a column", "write [Region]"),
        ("KEEP COLS 1,2", "`1` is not a column", "brackets"),
        ("KEEP COLS Z", "nothing would be left", "brackets"),
        ("UNPIVOT Z: AS a b", "no row would be left", "brackets"),
        ("UNPIVOT D AS a b --keep-emtpy", "no option", "--keep-empty"),
        ("KEEP COLS A,[Region]", "A is listed twice", "COPY"),
        (
            "KEEP ROWS WHERE [Qty]>3",
            "expected a column",
            "a space on each side",
        ),
        (
            "KEEP ROWS WHERE [Item] = fried egg",
            "expected AND or OR",
            "quote",
        ),
        (
            "KEEP ROWS WHERE [Qty] < many",
            "a number, a time or a date",
            "usage",
        ),
        (
            "DELETE ROWS BEFORE A = North",
            "no row matches A = North",
            "~ looks for a part",
        ),
        ("KEEP ROWS WHERE [Qty] IS", "INDENTED after IS", "usage"),
        (
            "KEEP ROWS WHERE [Qty] IS EMPTY",
            "INDENTED after IS",
            "= EMPTY",
        ),
        ("TRIM [Unit price", "never closed", "[Unit price]"),
        ("SUB ( x", "unclosed group", "help patterns"),
        ("SUB (a) $1x", "no group `1x`", "${1}x"),
        ("SUB a $2", "no group `2`", "$$"),
        ("SUB a b D", "expected a range", "D:D"),
        ("SPLIT B , one", "at least two", "usage"),
    ] {
        let mut session = shop();
        let error = session.run(line).unwrap_err();
        let (said, hint) = (error.to_string(), error.hint().unwrap_or_default());
        assert!(
            said.contains(cause) && hint.contains(remedy),
            "{line}: {said} / {hint}"
        );
        assert_eq!(session.step(), shop().step());
    }
}

#[test]
fn a_name_that_two_columns_have_is_an_error_that_lists_them() {
    let error = shop()
        .run("RENAME A ITEM\nTRIM [item]")
        .unwrap_err()
        .to_string();
    assert!(error.contains("A [ITEM], B [Item]"), "{error}");
}

#[test]
fn a_rule_that_matches_nothing_warns_once_and_not_again_in_a_replay() {
    for line in [
        "REPLACE tea x",
        "REPLACE EMPTY x [Item]",
        "SUB zz y",
        "SPLIT [Item] ; a b",
        "SECTION A a WHERE A = Region",
        "DELETE ROWS WHERE A = zz",
        "KEEP COLS WHERE 1 = zz",
    ] {
        let mut session = shop();
        assert_eq!(session.run(line).unwrap().warnings.len(), 1, "{line}");
        assert_eq!(
            session.run("revert 3\nSET A9 x").unwrap().warnings,
            [""; 0],
            "{line}"
        );
    }
    assert!(shop().run("REPLACE tea x").unwrap().warnings[0].contains("B2 is \" tea \""));
    assert_eq!(
        shop().run("UPDATE zz y\nSUB tea tea").unwrap().warnings,
        [""; 0]
    );
}

#[test]
fn a_put_across_a_merge_warns_of_the_value_that_it_displaces() {
    let warnings = |values| {
        shop()
            .run(&format!("MERGE A7:B7\nPUT A7 {values}"))
            .unwrap()
            .warnings
    };
    assert_eq!(
        warnings("a b"),
        [r#"line:2: A7 and B7 are merged, so "a" is not kept"#]
    );
    assert_eq!(warnings("a a b"), [""; 0]);
}

#[test]
fn a_result_past_a_limit_is_refused_at_once() {
    let long = format!("SET A1 {}", "x".repeat(30_000));
    for (script, limit) in [
        (format!("{long}\nSUB x $0$0"), "32,767"),
        ("RESIZE 20000 9\nSET A20000 x\nTRANSPOSE".into(), "16,384"),
        (
            "RESIZE 600000 9\nSET A2:B600000 x\nUNPIVOT A:B AS k v".into(),
            "1,048,576",
        ),
        (
            "RESIZE 1000000 200\nCOPY A1:CZ1000000 B1".into(),
            "50 million",
        ),
        (r"SUB \w{9999}{99} x".into(), "10 MiB"),
    ] {
        let error = shop().run(&script).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn the_size_grows_to_hold_a_result() {
    for (line, size) in [
        ("PUT B1 a b", (2, 3)),
        ("COPY A1:B2 B2", (3, 3)),
        ("SPLIT A - x y z", (2, 4)),
        ("UNPIVOT A:B AS k v", (3, 2)),
    ] {
        let mut session = Session::with_size(2, 2).unwrap();
        session
            .run(&format!("PUT A1 a b\nPUT A2 c-d e\n{line}"))
            .unwrap();
        assert_eq!(session.snapshot().unwrap().size(), size, "{line}");
    }
}

#[test]
fn a_two_row_merged_header_unpivots_into_two_columns() {
    let script = "DELETE ROW 1:5\nPUT A1 item 2025 EMPTY 2026\nPUT B2 H1 H2 H1\nPUT A3 tea 1 2 3\nMERGE A1:A2\nMERGE B1:C1";
    let table = after(&format!("{script}\nUNPIVOT B: AS year half n"));
    assert_eq!(
        table,
        "item|year|half|n;tea|2025|H1|1;tea|2025|H2|2;tea|2026|H1|3"
    );
}

#[test]
fn an_edit_of_a_long_table_keeps_to_its_row_when_an_earlier_step_is_reverted() {
    let script = "KEEP COLS B,D\nDELETE ROW 2\nUNPIVOT [Qty] AS key n\nSET C3 0\nSORT [Item] DESC\nSET B2 top\nrevert 7";
    assert_eq!(
        after(script),
        "Item|key|n;Total|top|3; tea |Qty|3;Tea|Qty|12;rice|Qty|0"
    );
}

#[test]
fn an_open_range_keeps_to_its_rows_when_a_sort_is_reverted() {
    assert_eq!(
        after("KEEP COLS B\nSORT A\nSET A3:A x\nrevert 7"),
        "Item;x;x;rice;x"
    );
}

#[test]
fn one_letter_is_doubted_only_beside_a_header_that_is_that_capital() {
    let scratch = crate::scratch::Scratch::new();
    assert_eq!(scratch.ok(&[], "SET A1 d\nDELETE COL D\nPRINT A1"), "d\n");
    scratch.refuses(&[], "SET A1 D\nDELETE COL D", &["write [D]"]);
}
