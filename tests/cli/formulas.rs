//! The results of a workbook's formulas: how they follow corrections, and when they are not known.

use std::fs;

use rust_xlsxwriter::{Formula, Table, TableColumn, Workbook};

use crate::looks::fods;
use crate::scratch::Scratch;
use crate::workbook_files::*;
use crate::workbooks::with;

fn formula(text: &str, result: impl ToString) -> Formula {
    Formula::new(text).set_result(result.to_string())
}

/// ```text
/// Item   Qty  Amount    each amount is its quantity times a price of the second sheet,
/// tea    2    6         and that sheet has twice the total in D1
/// rice   4    20
/// Total       26
/// ```
pub(crate) fn order() -> Workbook {
    let mut book = Workbook::new();
    let amount = |row: u32, result| {
        formula(
            &format!("B{row}*VLOOKUP(A{row},'Price list'!A:B,2,FALSE)"),
            result,
        )
    };
    let sheet = book.add_worksheet().set_name("Order").unwrap();
    sheet
        .write_row(0, 0, ["Item", "Qty", "Amount"])
        .and_then(|sheet| sheet.write_column(1, 0, ["tea", "rice", "Total"]))
        .and_then(|sheet| sheet.write_column(1, 1, [2, 4]))
        .and_then(|sheet| {
            sheet.write_column(
                1,
                2,
                [amount(2, 6), amount(3, 20), formula("SUM(C2:C3)", 26)],
            )
        })
        .unwrap();
    let prices = book.add_worksheet().set_name("Price list").unwrap();
    prices
        .write_column(0, 0, ["tea", "rice"])
        .and_then(|sheet| sheet.write_column(0, 1, [3, 5]))
        .and_then(|sheet| sheet.write(0, 3, formula("Order!C4*2", 52)))
        .unwrap();
    book
}

pub(crate) fn saved(mut book: Workbook) -> Scratch {
    with("a.xlsx", book.save_to_buffer().unwrap())
}

/// What the script prints, on one line.
fn printed(scratch: &Scratch, file: &str, script: &str) -> String {
    let lines = scratch.ok(&[file], script.replace("; ", "\n"));
    lines.trim_end().replace('\n', " ")
}

/// A sheet with these cells in row 1, each a number or `formula|result`.
pub(crate) fn one_row(properties: &'static str, cells: &[&str]) -> Scratch {
    let cell = |cell: &&str| match cell.split_once('|') {
        Some((formula, result)) => format!(
            "<c t=\"{}\"><f>{}</f><v>{result}</v></c>",
            if result.ends_with(char::is_alphabetic) {
                "str"
            } else {
                "n"
            },
            quick_xml::escape::escape(formula)
        ),
        None => format!("<c><v>{cell}</v></c>"),
    };
    let sheet = format!(
        "<sheetData><row>{}</row></sheetData>",
        cells.iter().map(cell).collect::<String>()
    );
    with(
        "a.xlsx",
        Xlsx {
            properties,
            sheet,
            ..Xlsx::default()
        }
        .bytes(),
    )
}

#[test]
fn results_follow_every_correction_and_no_other_edit() {
    let scratch = saved(order());
    for (script, wanted) in [
        ("SET B2 10", "50"),
        ("UPDATE 2 2 2.50", "27.5"),
        ("SET B2 1,000", "3020"),
        ("UPDATE tea rice", "30"),
        ("PUT B2 1 ", "23"),
        ("REPLACE 4 EMPTY B:B", "6"),
        ("COMPUTE [Qty] = [Qty] * 2", "52"),
        ("MERGE B2:B3", "6"),
        ("MERGE 2 2 3 2", "6"),
        ("SET C2 100; SET B2 1; SET B3 1", "105"),
        ("SET A2 coffee", "#N/A"),
        ("MERGE A4:B4", "26"),
        ("SUB 4 5 B:B; TRIM; FILL DOWN B:B; COPY B2 B3", "26"),
        ("SORT [Qty] DESC; SET B2 1", "11"),
        ("TRANSPOSE; SET B2 10; TRANSPOSE", "50"),
    ] {
        assert_eq!(
            printed(&scratch, "a.xlsx", &format!("{script}; PRINT C4")),
            wanted,
            "{script}"
        );
    }
}

#[test]
fn a_search_in_sorted_keys_passes_over_the_empty_end_of_its_range() {
    let mut book = Workbook::new();
    let searches = [
        "VLOOKUP(C1,A:B,2)",
        "INDEX(B:B,MATCH(C1,A:A))",
        "LOOKUP(C1,A1:A99,B1:B99)",
        "MAX(A:A)*COUNT(B:B)",
    ];
    book.add_worksheet()
        .write_column(0, 0, [10, 20, 30])
        .and_then(|sheet| sheet.write_column(0, 1, [1, 2, 3]))
        .and_then(|sheet| sheet.write(0, 2, 25))
        .and_then(|sheet| sheet.write_column(0, 3, searches.map(|text| formula(text, ""))))
        .unwrap();
    let scratch = saved(book);
    for (script, wanted) in [
        ("SET C1 25", "2 2 2 90"),
        ("SET C1 99", "3 3 3 90"),
        ("SET C1 99; SET A4 40; SET B4 4", "4 4 4 160"),
        ("SET C1 99; SET A3 EMPTY", "2 2 2 60"),
    ] {
        let script = format!("{script}; PRINT D1; PRINT D2; PRINT D3; PRINT D4");
        assert_eq!(printed(&scratch, "a.xlsx", &script), wanted, "{script}");
    }
    scratch.refuses(&["a.xlsx"], "SET A2 EMPTY\nexport -", &["D1 is"]);
}

#[test]
fn a_result_is_stale_where_the_engine_is_known_to_differ_from_a_spreadsheet() {
    for (cells, harmless, misleading) in [
        (
            ["1", "2", "3", "MATCH(2,A1:C1)|2"],
            ("SET B1 1.5", "2"),
            "SET C1 2",
        ),
        (
            ["1", "2", "3", "A1/4&\"x\"|0.25x"],
            ("SET A1 2", "0.5x"),
            "SET A1 0.1234567890123457",
        ),
        (
            ["1", "2", "3", "COUNTIF(A1:C1,\"<>\"&A1)|2"],
            ("SET B1 1", "1"),
            "SET A1 x",
        ),
    ] {
        let scratch = one_row("", &cells);
        let script = format!("{}; PRINT D1", harmless.0);
        assert_eq!(printed(&scratch, "a.xlsx", &script), harmless.1);
        scratch.refuses(
            &["a.xlsx"],
            format!("{misleading}\nexport -"),
            &["D1 is stale"],
        );
    }
}

#[test]
fn results_follow_a_revert_and_an_amend_and_a_session_has_them_without_the_file() {
    let scratch = saved(order());
    let script = "SET B2 10; SET B3 1; UNPIVOT B: AS what value; PRINT C6; revert 2; PRINT C6; amend 3 SET B3 2; PRINT C6; save s";
    assert_eq!(printed(&scratch, "a.xlsx", script), "35 11 16");
    fs::remove_file(scratch.path("a.xlsx")).unwrap();
    assert_eq!(
        printed(
            &scratch,
            "s",
            "PRINT C6; undo; PRINT C6; PRINT C6 @4; PRINT C4 @2"
        ),
        "16 11 35 50"
    );
    let blame = scratch.ok(&["s"], "blame C6");
    assert!(
        blame.contains("SET B3 2") && blame.contains("its formula then gave"),
        "{blame}"
    );
    assert!(scratch.ok(&["verify", "s"], "").contains("whole"));
}

#[test]
fn a_pull_and_a_pick_bring_the_corrections_and_the_results_follow_both() {
    let scratch = saved(order());
    printed(&scratch, "a.xlsx", "save base");
    printed(&scratch, "base", "SET B2 10; save ours");
    printed(&scratch, "base", "SET B3 1; save theirs");
    assert_eq!(
        printed(
            &scratch,
            "ours",
            "pull theirs; PRINT C4; SET B3 2; PRINT C4; save"
        ),
        "35 40"
    );
    assert_eq!(
        printed(
            &scratch,
            "base",
            "REPLACE 4 1; undo; SET B2 10; pick 2; PRINT C4; SET B3 2; PRINT C4"
        ),
        "35 40"
    );
    fs::remove_file(scratch.path("a.xlsx")).unwrap();
    assert_eq!(
        printed(&scratch, "ours", "PRINT C4 @3; PRINT C4 @4; PRINT C4"),
        "11 35 40"
    );
}

#[test]
fn a_recipe_works_out_the_results_of_the_new_workbook() {
    let scratch = one_row("", &["1", "2", "A1+B1|3"]);
    printed(&scratch, "a.xlsx", "REPLACE 1 5; recipe r.txt");
    scratch.write("b.xlsx", one_row("", &["1", "7", "A1+B1|8"]).read("a.xlsx"));
    assert_eq!(
        scratch.ok(&["b.xlsx", "-f", "r.txt", "-o", "-"], ""),
        "5,7,12\n"
    );
}

#[test]
fn the_edit_of_a_header_recalculates_nothing() {
    let mut book = order();
    let sheet = book.worksheet_from_index(0).unwrap();
    sheet
        .write(4, 2, formula("HLOOKUP(\"Qty\",A1:C3,2,FALSE)", 2))
        .unwrap();
    let script = "SET B1 Units; PRINT C5; SET B2 7; PRINT C5; export out.csv";
    assert_eq!(printed(&saved(book), "a.xlsx", script), "2 7");
}

#[test]
fn names_tables_arrays_subtotals_and_spans_of_sheets_are_followed() {
    let mut book = order();
    book.define_name("Rate", "=0.5").unwrap();
    book.define_name("Amounts", "=Order!$C$2:$C$3").unwrap();
    let columns = ["Item", "Qty", "Amount"].map(|name| TableColumn::new().set_header(name));
    let sheet = book.worksheet_from_index(0).unwrap();
    let formulas = [
        formula("SUM(Amounts)*Rate", 13),
        formula("Sales[[#This Row],[Qty]]+SUM(Sales[Qty])", 8),
        formula("SUM('Order:Price list'!B2)", 7),
        formula("SUBTOTAL(9,B3)", 4),
        formula("SUBTOTAL(9,E2:E4)", 15),
        formula("SUM(OFFSET(A1,1,1))+INDIRECT(\"Order!B2\")", 4),
    ];
    sheet
        .add_table(
            0,
            0,
            2,
            2,
            &Table::new().set_name("Sales").set_columns(&columns),
        )
        .and_then(|sheet| sheet.write_column(0, 4, formulas))
        .and_then(|sheet| sheet.write_array_formula(0, 5, 1, 5, formula("B2:B3*2", 4)))
        .and_then(|sheet| sheet.write(1, 5, 8))
        .unwrap();
    let script = "SET B2 10; PRINT E1; PRINT E2; PRINT E3; PRINT E5; PRINT E6; SET B3 1; PRINT F1; PRINT F2; export out.csv";
    assert_eq!(
        printed(&saved(book), "a.xlsx", script),
        "25 24 15 39 20 20 2"
    );
}

#[test]
fn a_result_that_the_engine_is_not_trusted_with_is_stale_once_an_input_differs() {
    for (properties, untrusted) in [
        ("", "A1*2|5"),
        (
            "",
            &format!("{}A1+4{}|5", "(".repeat(9000), ")".repeat(9000)),
        ),
        ("", "IFERROR(NOSUCH(A1),5)|5"),
        ("", "A1*[1]Rates!B2|5"),
        ("", "A1+RAND()*0+4|5"),
        ("", "A1:A2 A1:A3|5"),
        (r#"<workbookPr date1904="1"/>"#, "MONTH(A1)+4|5"),
    ] {
        let scratch = one_row(properties, &["1", "7", untrusted, "C1+B1|12"]);
        assert_eq!(
            printed(&scratch, "a.xlsx", "SET B1 8; export -"),
            "1,8,5,13",
            "{untrusted}"
        );
        scratch.refuses(
            &["a.xlsx"],
            "SET A1 2\nexport -",
            &["C1 is stale, and so is 1 other", "--write-back"],
        );
        for (script, wanted) in [
            ("export - --accept", "2,7,5,12"),
            ("SET A1 1; export -", "1,7,5,12"),
            ("SET C1 3; export -", "2,7,3,10"),
            ("DELETE COLS C:D; export -", "2,7"),
        ] {
            assert_eq!(
                printed(&scratch, "a.xlsx", &format!("SET A1 2; {script}")),
                wanted,
                "{untrusted}"
            );
        }
    }
    let long = format!("A1{}|15001", "+1".repeat(15_000));
    assert_eq!(
        printed(&one_row("", &["1", &long]), "a.xlsx", "SET A1 2; export -"),
        "2,15002"
    );
    let scratch = one_row("", &["1", "TODAY()|100", "B1+A1|101"]);
    assert_eq!(
        printed(&scratch, "a.xlsx", "SET A1 2; export -"),
        "2,100,102"
    );
}

#[test]
fn without_the_file_results_are_stale_until_the_correction_is_typed_again() {
    let scratch = one_row("", &["1", "7", "A1*2|2"]);
    printed(&scratch, "a.xlsx", "save s");
    fs::rename(scratch.path("a.xlsx"), scratch.path("away")).unwrap();
    assert_eq!(
        printed(&scratch, "s", "SET B1 8; export -; SET A1 5; save"),
        "1,8,2"
    );
    scratch.refuses(&["s"], "export -", &["C1 is stale", "a.xlsx is not there"]);
    fs::rename(scratch.path("away"), scratch.path("a.xlsx")).unwrap();
    assert_eq!(printed(&scratch, "s", "SET A1 5; export -"), "5,8,10");
}

#[test]
fn a_formula_with_no_stored_result_is_worked_out_or_else_missing_wherever_it_goes() {
    let asks = r#"<calcPr fullCalcOnLoad="1"/>"#;
    let xlsxwriter = r#"<calcPr calcId="124519" fullCalcOnLoad="1"/>"#;
    for (properties, cells, wanted) in [
        ("", ["2", "A1*3|", "B1&\"x\"|"], "2,6,6x"),
        (asks, ["2", "A1*3|0", "B1-6|0"], "2,6,0"),
        (xlsxwriter, ["2", "A1*3|0", "A1+1|3"], "2,6,3"),
        (asks, ["2", "NOSUCH(A1)|0", "A1+1|3"], "2,0,3"),
        ("", ["2", "A1*3|0", "B1|0"], "2,0,0"),
    ] {
        assert_eq!(
            printed(&one_row(properties, &cells), "a.xlsx", "export -"),
            wanted
        );
    }
    let scratch = one_row("", &["2", "NOSUCH(A1)|", "B1+1|", "A1*2|"]);
    for script in [
        "",
        "COPY B1 F1\nDELETE COLS B:C",
        "INSERT ROW 1\nSET A1:D1 x\nUNPIVOT B: AS k v",
    ] {
        scratch.refuses(&["a.xlsx", "-o", "-"], script, &["B1", "missing"]);
    }
    assert_eq!(
        printed(&scratch, "a.xlsx", "SET B1 4; SET A1 3; export -"),
        "3,4,5,6"
    );
}

#[test]
fn in_other_workbooks_a_result_is_stale_or_missing() {
    let cell = |more| format!(r#"<table-cell {more} value-type="float" value="2"/>"#);
    let row = format!(
        "<table-row>{}{}{}</table-row>",
        cell(""),
        cell(""),
        cell(r#"formula="of:=[.A1]""#)
    );
    let scratch = with("a.fods", fods("", &row));
    assert_eq!(printed(&scratch, "a.fods", "SET B1 5; export -"), "2,5,2");
    scratch.refuses(&["a.fods"], "SET A1 5\nexport -", &["C1 is stale"]);

    // As xlwt writes `=A1*2`, and as Excel writes `=""`.
    for (tokens, is_missing) in [
        (&[0x44, 0, 0, 0, 0xc0, 0x1e, 2, 0, 0x05][..], true),
        (&[0x17, 0, 0], false),
    ] {
        let result = [3, 0, 0, 0, 0, 0, 0xff, 0xff];
        let sheet = [
            biff(0x0203, &[&words(&[0, 0, 0]), &1f64.to_le_bytes()]),
            biff(
                0x0006,
                &[
                    &words(&[0, 1, 0]),
                    &result,
                    &words(&[0, 0, 0, tokens.len() as u16]),
                    tokens,
                ],
            ),
        ];
        let ran =
            with("a.xls", biff_book(0x0600, &[], &sheet.concat())).run(&["a.xls", "-o", "-"], "");
        assert_eq!(
            ran.status == Some(1) && ran.stderr.contains("B1 is missing"),
            is_missing
        );
    }
}
