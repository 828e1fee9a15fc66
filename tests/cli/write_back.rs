//! `--write-back`: the imported workbook with the session's values in it, and all else as it was.

use std::fs;
use std::io::{Cursor, Read};

use rust_xlsxwriter::{Format, Formula, Note, Table, TableColumn};

use crate::formulas::{one_row, order, saved};
use crate::scratch::Scratch;
use crate::workbook_files::*;
use crate::workbooks::with;

const OWN: &str = "xl/worksheets/sheet1.xml";

/// Runs the script on `a.xlsx`, and gives the workbook that is written back.
fn written(scratch: &Scratch, script: &str) -> Vec<u8> {
    scratch.ok(
        &["a.xlsx", "-o", "b.xlsx", "--write-back", "--force"],
        script.replace("; ", "\n"),
    );
    scratch.read("b.xlsx")
}

fn parts(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let count = archive.len();
    let read = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(read).collect()
}

/// The XML of a sheet that has this XML, after the script.
fn sheet_after(properties: &'static str, sheet: &str, script: &str) -> String {
    let book = Xlsx {
        properties,
        formats: vec!["14"],
        sheet: sheet.into(),
        texts: "<si><t>tea</t></si>".into(),
    };
    let xml = part(
        &written(&with("a.xlsx", book.bytes()), script),
        "xl/worksheets/one.xml",
    );
    xml.replace("<worksheet>", "").replace("</worksheet>", "")
}

#[test]
fn only_the_cells_concerned_change_in_any_sheet() {
    let mut book = order();
    book.worksheet_from_index(0)
        .unwrap()
        .insert_note(0, 0, &Note::new("mind this"))
        .unwrap();
    let scratch = saved(book);
    let (old, new) = (
        parts(&scratch.read("a.xlsx")),
        parts(&written(&scratch, "SET B2 10")),
    );
    assert_eq!(old.len(), new.len());
    for ((name, old), (_, new)) in old.into_iter().zip(new) {
        let mut wanted = String::from_utf8(old).unwrap();
        let changes: &[(u8, u8)] = match &*name {
            OWN => &[(6, 30), (26, 50)],
            "xl/worksheets/sheet2.xml" => &[(52, 100)],
            _ => &[],
        };
        for (old, new) in changes {
            wanted = wanted.replace(&format!("</f><v>{old}</v>"), &format!("</f><v>{new}</v>"));
        }
        wanted = wanted.replace(r#"<c r="B2"><v>2</v>"#, r#"<c r="B2"><v>10</v>"#);
        assert_eq!(String::from_utf8(new).unwrap(), wanted, "{name}");
    }
}

#[test]
fn a_value_keeps_its_style_and_gets_its_type() {
    let sheet = r#"<cols><col min="3" max="3" style="1"/></cols><sheetData><row r="2" spans="1:1"><c s="1"><v>5</v></c></row></sheetData>"#;
    let in_1904 = r#"<workbookPr date1904="1"/>"#;
    for (properties, script, wanted) in [
        ("", "SET A2 2026-11-17", r#"<c s="1"><v>46343</v></c>"#),
        (in_1904, "SET A2 2026-11-17", r#"<c s="1"><v>44881</v></c>"#),
        ("", "SET A2 EMPTY", r#"<c s="1"/></row>"#),
        (
            "",
            "SET B2 3.50",
            r#"<row r="2"><c s="1"><v>5</v></c><c r="B2"><v>3.5</v></c></row>"#,
        ),
        (
            "",
            "SET C1 TRUE",
            r#"<sheetData><row r="1"><c r="C1" s="1" t="b"><v>1</v></c></row><row r="2""#,
        ),
        (
            "",
            "SET A3 2026-11-17",
            r#"</row><row r="3"><c r="A3" s="2"><v>46343</v></c></row></sheetData>"#,
        ),
        (
            "",
            "SET A3 007",
            r#"t="inlineStr"><is><t xml:space="preserve">007</t></is></c>"#,
        ),
        (
            "",
            "SET A3 =A1&<b>",
            r#"t="inlineStr"><is><t xml:space="preserve">=A1&amp;&lt;b&gt;</t></is></c>"#,
        ),
    ] {
        let xml = sheet_after(properties, sheet, script);
        assert!(xml.contains(wanted), "{script}: {xml}");
    }
    let scratch = one_row("", &["1"]);
    written(&scratch, "SET A1 2026-11-17T09:30:00");
    assert_eq!(
        scratch.ok(&["b.xlsx", "-o", "-"], ""),
        "2026-11-17T09:30:00\n"
    );
    assert!(
        part(&scratch.read("b.xlsx"), "xl/workbook.xml")
            .contains(r#"</sheets><calcPr fullCalcOnLoad="1"/>"#)
    );
}

#[test]
fn elements_get_the_prefix_that_the_sheet_uses() {
    let sheet = "<x:sheetData><x:row><x:c><x:v>1</x:v></x:c></x:row></x:sheetData><x:autoFilter/><x:pageMargins/>";
    assert_eq!(
        sheet_after("", sheet, "SET A1 2; MERGE A2:B2"),
        r#"<x:sheetData><x:row><x:c><x:v>2</x:v></x:c></x:row></x:sheetData><x:autoFilter/><x:mergeCells count="1"><x:mergeCell ref="A2:B2"/></x:mergeCells><x:pageMargins/>"#
    );
}

#[test]
fn a_merge_is_made_and_undone_with_the_values_that_the_session_has() {
    let sheet = r#"<sheetData><row><c t="s"><v>0</v></c><c><v>9</v></c><c/><c><v>4</v></c></row></sheetData><mergeCells count="1"><mergeCell ref="A1:B1"/></mergeCells>"#;
    assert_eq!(
        sheet_after("", sheet, "UNMERGE A1"),
        r#"<sheetData><row><c t="s"><v>0</v></c><c/><c/><c><v>4</v></c></row></sheetData>"#
    );
    assert_eq!(
        sheet_after("", sheet, "MERGE C1:D1"),
        r#"<sheetData><row><c t="s"><v>0</v></c><c><v>9</v></c><c><v>4</v></c><c/></row></sheetData><mergeCells count="2"><mergeCell ref="A1:B1"/><mergeCell ref="C1:D1"/></mergeCells>"#
    );
}

#[test]
fn the_other_cells_of_a_shared_formula_outlive_its_first() {
    let sheet = r#"<sheetData><row><c><v>1</v></c><c><f t="shared" si="0" ref="B1:B2">A1*$A$1</f><v>1</v></c></row>
        <row><c><v>3</v></c><c><f t="shared" si="0"/><v>3</v></c></row></sheetData>"#;
    let xml = sheet_after("", sheet, "SET B1 7");
    assert!(
        xml.contains("<c><v>7</v></c>") && xml.contains("<c><f>A2*$A$1</f><v>3</v></c>"),
        "{xml}"
    );
    let xml = sheet_after("", sheet, "SET A2 5");
    assert!(
        xml.contains(r#"<c><f t="shared" si="0"/><v>5</v></c>"#),
        "{xml}"
    );
}

#[test]
fn the_calculation_chain_goes_with_a_formula() {
    let mut all = parts(&one_row("", &["1", "A1|1"]).read("a.xlsx"));
    let types =
        r#"<Types><Override PartName="/xl/calcChain.xml" ContentType="x.calcChain+xml"/></Types>"#;
    all.extend([
        ("[Content_Types].xml".into(), types.into()),
        ("xl/calcChain.xml".into(), "<calcChain/>".into()),
    ]);
    let all = Vec::from_iter(all.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    let scratch = with("a.xlsx", zip(&all));
    for (script, has_chain) in [("SET A1 2", true), ("SET B1 2", false)] {
        let book = written(&scratch, script);
        assert_eq!(
            parts(&book)
                .iter()
                .any(|(name, _)| name.contains("calcChain")),
            has_chain
        );
        assert_eq!(
            part(&book, "[Content_Types].xml").contains("calcChain"),
            has_chain
        );
    }
}

#[test]
fn cleaning_is_worked_out_too_and_a_result_that_is_not_known_is_left_to_the_spreadsheet() {
    let sheet = r#"<sheetData><row><c t="str"><v>a </v></c><c t="str"><f>A1</f><v>a </v></c><c><f>LEN(A1)</f><v>2</v></c>
        <c><f>NOSUCH(A1)</f><v>9</v></c></row></sheetData>"#;
    let xml = sheet_after("", sheet, "TRIM");
    for wanted in [
        "<f>A1</f><v>a</v>",
        "<f>LEN(A1)</f><v>1</v>",
        "<c><f>NOSUCH(A1)</f></c>",
    ] {
        assert!(xml.contains(wanted), "{xml}");
    }
}

#[test]
fn a_header_of_one_of_excels_tables_is_renamed_in_the_table_and_in_formulas() {
    let mut book = order();
    let columns = ["Item", "Qty", "Amount"].map(|name| TableColumn::new().set_header(name));
    let sheet = book.worksheet_from_index(0).unwrap();
    sheet
        .add_table(
            0,
            0,
            2,
            2,
            &Table::new().set_name("Sales").set_columns(&columns),
        )
        .unwrap();
    let other = book.worksheet_from_index(1).unwrap();
    other
        .write(2, 3, Formula::new("SUM(Sales[Qty])").set_result("6"))
        .unwrap();
    let scratch = saved(book);
    let book = written(&scratch, "SET B1 2026; SET B2 3");
    assert!(part(&book, "xl/tables/table1.xml").contains(r#"name="2026""#));
    assert!(part(&book, OWN).contains(r#"<t xml:space="preserve">2026</t>"#));
    assert!(part(&book, "xl/worksheets/sheet2.xml").contains("<f>SUM(Sales[2026])</f><v>7</v>"));
    for (script, words) in [
        ("SET B1 item", "B1 heads a column"),
        ("MERGE A2:A3", "Excel's table Sales"),
    ] {
        scratch.refuses(
            &["a.xlsx", "-o", "c.xlsx", "--write-back"],
            script,
            &[words],
        );
    }
}

#[test]
fn what_a_workbook_cannot_take_is_refused_and_nothing_is_written() {
    let mut book = order();
    let array = Formula::new("B2:B3").set_result("2");
    book.worksheet_from_index(0)
        .unwrap()
        .write_array_formula_with_format(1, 4, 2, 4, array, &Format::new())
        .unwrap();
    let scratch = saved(book);
    scratch.write("a.csv", "k,v\n");
    for (args, script, words) in [
        (
            &["a.xlsx", "-o", "b.xlsx"][..],
            "SORT [Qty] DESC",
            "step 2 (SORT [Qty] DESC) has moved rows",
        ),
        (
            &["a.xlsx", "-o", "b.xlsx"],
            "INSERT COL B",
            "inserted columns",
        ),
        (&["a.xlsx", "-o", "b.xlsx"], "DELETE ROW 2", "`revert 2`"),
        (
            &["a.xlsx", "-o", "b.xlsx"],
            "MERGE 6 1 8 2",
            "A6, B8 is no rectangle",
        ),
        (
            &["a.xlsx", "-o", "b.xlsx"],
            "SET E3 1",
            "array formula in E2:E3",
        ),
        (&["a.xlsx", "-o", "a.xlsx"], "", "--force"),
        (&["a.xlsx", "-o", "b.xlsm"], "", "end the name in .xlsx"),
        (&["a.xlsx", "-o", "b.csv"], "", "no other format"),
        (&["a.csv", "-o", "b.xlsx"], "", "a.csv is no xlsx"),
        (&["a.xlsx", "a.csv", "-o", "b.xlsx"], "", "one workbook"),
    ] {
        scratch.refuses(&[args, &["--write-back"]].concat(), script, &[words]);
    }
    scratch.ok(&["a.xlsx"], "SET B2 1\nsave s");
    fs::copy(scratch.path("a.csv"), scratch.path("a.xlsx")).unwrap();
    scratch.refuses(
        &["s", "-o", "b.xlsx", "--write-back"],
        "",
        &["a.xlsx has changed"],
    );
    assert_eq!(scratch.files("."), ["a.csv", "a.xlsx", "sessions"]);
}

#[test]
fn a_reverted_move_and_a_column_at_the_end_are_no_obstacle_and_force_replaces_the_workbook() {
    let scratch = saved(order());
    let script = "SORT [Qty] DESC\nSET B2 1\nrevert 2\nCOMPUTE [Twice] = [Qty] * 2";
    scratch.ok(
        &["a.xlsx", "-o", "a.xlsx", "--write-back", "--force"],
        script,
    );
    let wanted = "Item,Qty,Amount,Twice\ntea,2,6,4\nrice,1,5,2\nTotal,,11,\n";
    assert_eq!(scratch.ok(&["a.xlsx", "-o", "-"], ""), wanted);
}
