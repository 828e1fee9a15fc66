//! Exporting.

use calamine::{DataRef, Reader, Xlsx};
use serde_json::json;

use crate::report;
use crate::scratch::Scratch;

const L_SHAPE: &str = "SET A1 x\nMERGE A1:B1\nMERGE A1 A2\nMERGE A1 C3\nSET B2 other\n";

/// The type and the number format of each cell in a row of a workbook.
fn types(scratch: &Scratch, name: &str, row: u32) -> Vec<String> {
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path(name)).unwrap();
    let mut cells = book
        .worksheet_cells_reader(&book.sheet_names()[0].clone())
        .unwrap();
    let mut types = Vec::new();
    while let Some((cell, style)) = cells.next_cell_with_style_id().unwrap() {
        let code = &cells.styles()[style]
            .number_format
            .as_ref()
            .unwrap()
            .format_code;
        let kind = match cell.get_value() {
            DataRef::Float(number) => format!("{number} as {code}"),
            DataRef::DateTime(date) => format!("day {} as {code}", date.as_f64()),
            DataRef::SharedString(text) => format!("text {text}"),
            other => format!("{other:?}"),
        };
        types.extend((cell.get_position().0 + 1 == row).then_some(kind));
    }
    types
}

#[test]
fn delimited_text_fills_or_blanks_a_group() {
    let scratch = Scratch::new();
    scratch.ok(
        &[],
        format!("{L_SHAPE}export a.csv\nexport b.tsv --merged blank --bom"),
    );
    assert_eq!(scratch.text("a.csv"), "x,x,\nx,other,\n,,x\n");
    assert_eq!(scratch.text("b.tsv"), "\u{feff}x\t\t\n\tother\t\n\t\t\n");
}

#[test]
fn delimited_text_reads_back_as_it_was_written() {
    let scratch = Scratch::new();
    for script in [
        "SET A1:A3 a,b",
        "SET A1:A3 a;b",
        "SET A1:A2 10\nSET B1:B2 20;30",
        "SET A1:B2 \"a\\tb\\n\\\"\"",
        "SET A3 x",
        "SET A1 sep=;\nSET A2 x",
        "SET A1 sep=|\nSET A2 x|y",
        "SET A1 sep=\nSET B2 x",
        "SET A1:A2 a|b",
        "SET A1 \u{feff}x",
        "SET A1 <table><tr><td>x",
    ] {
        let table = scratch.table(&[], &format!("{script}\nexport a.csv\nexport a.tsv"));
        assert_eq!(
            [scratch.table(&["a.csv"], ""), scratch.table(&["a.tsv"], "")],
            [table.clone(), table],
            "{script}"
        );
    }
}

#[test]
fn no_file_and_no_command_empties_nothing() {
    let scratch = Scratch::new();
    scratch.write("kept.csv", "a");
    scratch.refuses(&["-o", "kept.csv"], "", &["nothing to export"]);
    assert_eq!(scratch.text("kept.csv"), "a");
}

#[test]
fn a_formula_stays_text_in_csv_unless_verbatim() {
    let scratch = Scratch::new();
    let values = "=1+1,+A1,-2+3,@SUM(A1),\"\t=x\",-5,+1.5e3,-,-7%\n";
    scratch.write("in.csv", values);
    let ran = scratch.run(&["in.csv", "--delimiter", ",", "-o", "-"], "");
    assert_eq!(
        ran.stdout,
        "'=1+1,'+A1,-2+3,'@SUM(A1),\"'\t=x\",-5,+1.5e3,-,-7%\n"
    );
    assert!(ran.stderr.contains("4 values") && ran.stderr.contains("--verbatim"));
    assert_eq!(
        scratch.ok(&["in.csv", "--delimiter", ",", "-o", "-", "--verbatim"], ""),
        values
    );
}

#[test]
fn a_group_that_is_no_rectangle_is_exact_in_json_and_split_elsewhere() {
    let scratch = Scratch::new();
    let exact = scratch.table(&[], L_SHAPE);
    assert_eq!(exact["merges"], json!([["A1:B1", "A2", "C3"]]));
    assert_eq!(
        scratch
            .run(&[], format!("{L_SHAPE}export a.xlsx\nexport a.html"))
            .stderr
            .matches("no rectangle fits")
            .count(),
        2
    );
    assert_eq!(
        scratch.table(&["a.xlsx"], ""),
        json!({"rows": exact["rows"], "merges": [["A1:B1"]]})
    );
    let rows = "<tr><td colspan=\"2\">x</td><td></td></tr>\n<tr><td>x</td><td>other</td><td></td></tr>\n<tr><td></td><td></td><td>x</td></tr>";
    assert!(scratch.text("a.html").contains(rows));
}

#[test]
fn a_page_escapes_its_text() {
    let scratch = Scratch::new();
    scratch.ok(&["-o", "a&b.html"], "SET A1 <script>&\nMERGE A1:A2");
    let page = scratch.text("a&b.html");
    assert!(
        page.contains("<title>a&amp;b</title>")
            && page.contains("<td rowspan=\"2\">&lt;script&gt;&amp;</td></tr>\n<tr></tr>")
    );
}

#[test]
fn xlsx_keeps_imported_types_across_a_save_and_types_a_value_only_if_nothing_is_lost() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", report::november());
    scratch.ok(
        &["in.xlsx"],
        "SET A1 42\nUNMERGE A1\nSET B1 007\nSET C1 =1+1\nSET D1 1234567890123456789\nSET E1 -0.5\nsave s",
    );
    scratch.ok(&["s", "-o", "out.xlsx"], "");
    assert_eq!(
        types(&scratch, "out.xlsx", 4),
        types(&scratch, "in.xlsx", 4)
    );
    assert_eq!(types(&scratch, "out.xlsx", 4)[1], "4711 as 00000");
    assert_eq!(
        types(&scratch, "out.xlsx", 1),
        [
            "42 as General",
            "text 007",
            "text =1+1",
            "text 1234567890123456789",
            "-0.5 as General"
        ]
    );
}

#[test]
fn a_replaced_value_keeps_its_format_only_while_it_fits() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", report::november());
    scratch.ok(
        &["in.xlsx", "-o", "out.xlsx"],
        "UPDATE 04711 00012\nREPLACE 2026-11-06 soon C:C",
    );
    assert_eq!(
        types(&scratch, "out.xlsx", 4)[1..3],
        ["12 as 00000", "text soon"]
    );
}

#[test]
fn an_imported_file_is_replaced_only_by_force_however_it_is_named() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "a,b\n");
    scratch.refuses(
        &["in.csv"],
        "undo\nsave s\nexport sessions/../in.csv",
        &["--force"],
    );
    std::fs::rename(scratch.path("in.csv"), scratch.path("sessions/in.csv")).unwrap();
    scratch.refuses(&["s", "-o", "sessions/in.csv"], "", &["--force"]);
    scratch.ok(&["s", "-o", "sessions/in.csv", "--force"], "SET A1 new");
    assert_eq!(scratch.text("sessions/in.csv"), "new\n");
}

#[test]
fn a_name_without_a_format_or_a_folder_is_refused() {
    let scratch = Scratch::new();
    scratch.refuses(&[], "export out.ods", &[".xlsx"]);
    scratch.refuses(
        &[],
        "export missing/out.csv",
        &["cannot write missing/out.csv"],
    );
    scratch.refuses(&[], "save out.csv", &["export out.csv"]);
}

#[test]
fn a_session_is_not_exported_over_whatever_its_name() {
    let scratch = Scratch::new();
    scratch.ok(&["--log", "work.json"], "SET A1 kept");
    scratch.refuses(&[], "export work.json", &["is a session", "--force"]);
    assert_eq!(scratch.ok(&["work.json"], "PRINT A1"), "kept\n");
}

#[test]
fn an_amount_is_no_formula_and_a_mark_hides_none() {
    let script =
        "SET A1 \u{feff}=1+1\nSET B1 -$4.00\nSET C1 \"-12,50\u{a0}€\"\nSET D1 -$A$1\nexport -";
    assert_eq!(
        Scratch::new().ok(&[], script),
        "\"'\u{feff}=1+1\",-$4.00,\"-12,50\u{a0}€\",'-$A$1\n"
    );
}

#[test]
fn a_page_json_and_a_workbook_read_back_as_they_were_written() {
    let scratch = Scratch::new();
    let values = [
        " a  <b> &amp;\t",
        "\ntwo\r\nlines\n",
        "_x000D_ _x0041\u{1}",
        "\u{a0}",
        "007",
        "-0.5",
        "😀\u{ffff}",
    ];
    let rows = json!([values, vec![None::<()>; values.len()]]);
    let table = json!({"rows": rows, "merges": [["A2:B2"]]});
    scratch.write("in.json", table.to_string());
    for name in ["a.html", "a.json", "a.xlsx"] {
        scratch.ok(&["in.json", "-o", name], "");
        assert_eq!(scratch.table(&[name], ""), table, "{name}");
    }
    assert!(scratch.text("a.html").contains("<br>lines<br>"));
}

#[test]
fn json_brings_back_a_group_in_pieces_and_a_session_keeps_it() {
    let scratch = Scratch::new();
    let table = scratch.table(&[], &format!("{L_SHAPE}MERGE D4 F5\nexport a.json"));
    assert_eq!(scratch.table(&["a.json"], "save s"), table);
    assert_eq!(scratch.table(&["s"], ""), table);
    for (json, cause) in [
        (r#"[{"a": 1}]"#, "is a list"),
        (r#"{"a": 1}"#, "missing field `rows`"),
        (r#"{"rows": [["a"], 1]}"#, "a row is no list"),
        (r#"{"rows": [["a", []]]}"#, "B1"),
        (r#"{"rows": [["a"]], "merges": [["A0"]]}"#, "no range"),
        (r#"{"rows": [["a""#, "EOF"),
    ] {
        scratch.write("bad.txt", json);
        scratch.refuses(&["bad.txt"], "", &[cause]);
    }
}

#[test]
fn markdown_has_a_header_and_no_markup() {
    let script = "SET A1 a|b\nMERGE A1:B1\nSET A2 \"*x*\\n<i>\"\nSET B2 [l](u)\\\nexport - --format md --merged blank";
    assert_eq!(
        Scratch::new().ok(&[], script),
        "| a\\|b |  |\n| --- | --- |\n| \\*x\\*<br>&lt;i&gt; | \\[l\\](u)\\\\ |\n"
    );
}

#[test]
fn the_format_option_outranks_the_extension() {
    let scratch = Scratch::new();
    scratch.ok(
        &["-o", "a.csv", "--format", "TSV"],
        "SET A1:B1 x\nexport b --format xlsx",
    );
    assert_eq!(scratch.text("a.csv"), "x\tx\n");
    let piped = scratch
        .start(&["b", "-c", "export - --format xlsx"])
        .wait_with_output();
    assert_eq!(piped.unwrap().stdout, scratch.read("b"));
    scratch.refuses(&[], "export a.csv --format ods", &["csv, tsv, xlsx"]);
}

#[test]
fn a_span_past_the_limits_of_html_is_split() {
    let scratch = Scratch::new();
    for (range, pieces) in [
        ("A1:ALN1", ["A1:ALL1", "ALM1:ALN1"]),
        ("A1:A65536", ["A1:A65534", "A65535:A65536"]),
    ] {
        let script = format!("SET A1 x\nMERGE {range}\nexport a.html");
        assert!(
            scratch
                .run(&["--size", "70000x2000"], script)
                .stderr
                .contains("limit")
        );
        assert_eq!(
            scratch.table(&["a.html"], "")["merges"],
            json!(pieces.map(|piece| [piece]))
        );
    }
}

#[test]
fn xlsx_shows_a_long_number_in_full_and_names_a_value_that_is_too_long() {
    let scratch = Scratch::new();
    scratch.ok(
        &["-o", "a.xlsx"],
        "SET A1 12345678901\nSET B1 -123456789012",
    );
    assert_eq!(
        types(&scratch, "a.xlsx", 1),
        ["12345678901 as General", "-123456789012 as 0"]
    );
    let before = scratch.read("a.xlsx");
    let script = format!("SET C2 {}\nexport a.xlsx", "😀".repeat(16_384));
    scratch.refuses(&[], script, &["C2", "32,767"]);
    assert_eq!(scratch.read("a.xlsx"), before);
}

#[test]
fn a_long_table_is_exported_in_its_order_after_a_sort() {
    let scratch = Scratch::new();
    let line = |n: u32| {
        format!(
            "{n},{},g{}\n",
            if n.is_multiple_of(3) { "" } else { "x" },
            n % 7
        )
    };
    let shuffled: String = (0..9001).map(|n| line(n * 4001 % 9001)).collect();
    scratch.write("a.csv", format!("n,x,g\n{shuffled}"));
    let sorted: String = (0..9001).map(line).collect();
    assert!(scratch.ok(&["a.csv", "-o", "-"], "SORT [n]") == format!("n,x,g\n{sorted}"));
}

#[test]
fn set_keeps_a_type_and_a_format_that_the_new_value_fits() {
    use rust_xlsxwriter::{Format, Workbook};
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (col, code) in (0..).zip(["dd/mm/yyyy", "$0.00", "h:mm"]) {
        let format = Format::new().set_num_format(code);
        for row in 0..3 {
            sheet
                .write_with_format(row, col, [46_343.0, 5.0, 0.5][usize::from(col)], &format)
                .unwrap();
        }
    }
    let scratch = Scratch::new();
    scratch.write("in.xlsx", book.save_to_buffer().unwrap());
    let script =
        "SET A1 2026-12-01\nSET B1 7.5\nSET C1 09:30:00\nSET A2:C2 8\nSET A3:C3 soon\nsave s";
    scratch.ok(&["in.xlsx"], script);
    scratch.ok(&["s", "-o", "out.xlsx"], "");
    let formats = "INSERT ROW 1\nPUT A1 a b c\nCOMPUTE [f] = FORMAT([a]) & \"|\" & FORMAT([b]) & \"|\" & FORMAT([c])";
    assert_eq!(
        scratch.ok(&["out.xlsx", "-o", "-"], formats),
        "a,b,c,f\n2026-12-01,7.5,09:30:00,dd/mm/yyyy|$0.00|h:mm\n8,8,8,|$0.00|\nsoon,soon,soon,||\n"
    );
}
