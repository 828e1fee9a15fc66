//! Importing workbooks.

use rust_xlsxwriter::{Format, FormatAlign, Workbook};
use serde_json::json;

use crate::report;
use crate::scratch::Scratch;
use crate::workbook_files::*;

pub(crate) fn with(name: &str, bytes: Vec<u8>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(name, bytes);
    scratch
}

#[test]
fn every_format_keeps_merges_zeros_and_dates() {
    let ods = ods(r#"<table:table table:name="One"><table:table-row>
        <table:table-cell office:value-type="string" table:number-columns-spanned="2"><text:p>Title</text:p></table:table-cell>
        <table:covered-table-cell/></table:table-row><table:table-row>
        <table:table-cell office:value-type="float" office:value="8629"><text:p>08629</text:p></table:table-cell>
        <table:table-cell office:value-type="date" office:date-value="2026-11-17"/></table:table-row></table:table>"#);
    for (name, bytes) in [("a.xls", xls()), ("a.xlsb", xlsb()), ("a.ods", ods)] {
        let wanted =
            json!({"rows": [["Title", "Title"], ["08629", "2026-11-17"]], "merges": [["A1:B1"]]});
        assert_eq!(with(name, bytes).table(&[name], ""), wanted, "{name}");
    }
}

#[test]
fn typed_cells_read_as_plain_text_and_export_as_they_were() {
    let numbers = [
        (0.104, "0.0%"),
        (46_343.395_833_333_336, "yyyy-mm-dd hh:mm"),
        (0.395_833_333_333_333_3, "h:mm"),
        (1.5, "[h]:mm"),
        (-1.0, "d mmm"),
    ];
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (col, (number, code)) in (0..).zip(numbers) {
        sheet
            .write_with_format(0, col, number, &Format::new().set_num_format(code))
            .unwrap();
    }
    sheet.write(0, 5, true).unwrap().write(0, 6, "42").unwrap();
    let scratch = with("a.xlsm", book.save_to_buffer().unwrap());
    let wanted = "0.104,2026-11-17T09:30:00,09:30:00,36:00:00,1899-12-29,TRUE,42\n";
    assert_eq!(scratch.ok(&["a.xlsm"], "export -\nexport b.xlsx"), wanted);
    assert_eq!(scratch.ok(&["b.xlsx", "-o", "-"], ""), wanted);
}

#[test]
fn odd_merges_join_or_stop_at_the_used_area_and_what_is_left_behind_is_counted() {
    let rows = r#"<row><c><v>1</v></c><c><f>A1</f></c><c t="str"><f>""</f><v></v></c><c t="e"><f>NA()</f><v>#N/A</v></c></row>
        <row><c><v>2</v></c><c><f>A1</f><v/></c><c><f>1+2</f><v>3</v></c></row>"#;
    let scratch = with("a.xlsx", xlsx(rows, &["A:A", "C3:B3", "C2:C3", "D1"]));
    let wanted = json!({"rows": [["1", "1", null, "#N/A"], ["1", "1", "3", null], ["1", "3", "3", null]], "merges": [["A1:A3"], ["C2", "B3:C3"]]});
    assert_eq!(scratch.table(&["a.xlsx"], ""), wanted);
    let said = scratch.run(&["a.xlsx"], "").stderr;
    assert!(said.contains("1 value hidden under a merge"), "{said}");
}

#[test]
fn the_default_sheet_is_the_first_visible_one_with_cells() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Blank").unwrap();
    book.add_worksheet()
        .set_name("Secret")
        .unwrap()
        .set_hidden(true)
        .write(0, 0, "secret")
        .unwrap();
    book.add_worksheet()
        .set_name("월간 보고")
        .unwrap()
        .write(0, 0, "shown")
        .unwrap();
    let scratch = with("a.xlsx", book.save_to_buffer().unwrap());
    let ran = scratch.run(&["a.xlsx"], "PRINT A1");
    assert!(
        ran.stdout == "shown\n" && ran.stderr.contains(r#"1 "Blank", 2 "Secret" (hidden)"#),
        "{}",
        ran.stderr
    );
    assert_eq!(
        scratch.ok(
            &["a.xlsx", "--sheet", "2"],
            "PRINT A1\nimport a.xlsx --sheet \"월간 보고\"\nPRINT A1"
        ),
        "secret\nshown\n"
    );
    scratch.refuses(&["a.xlsx", "--sheet", "4"], "", &["no sheet `4`", "Blank"]);
    scratch.refuses(&["a.xlsx", "--sheet", "blank"], "", &["is empty"]);
}

#[test]
fn an_ods_file_is_read_sparsely_and_without_its_comments() {
    let cell = |attributes: &str, inside: &str| {
        format!("<table:table-cell {attributes}>{inside}</table:table-cell>")
    };
    let row = |repeats: u32, cells: &str| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#
        )
    };
    let text = cell(
        "",
        r#"<office:annotation><text:p>no</text:p></office:annotation><text:p>a<text:s text:c="2"/>&amp;</text:p><text:p><text:span>b</text:span></text:p>"#,
    );
    let time = cell(
        r#"office:value-type="time" office:time-value="PT09H30M00S""#,
        "",
    );
    let gap = cell(r#"table:number-columns-repeated="16383""#, "");
    let rows = [
        row(1, &text),
        row(1_048_574, &gap),
        row(1, &(gap.clone() + &time)),
    ]
    .concat();
    let hidden = format!(
        r#"<table:table table:name="H" table:style-name="unseen">{}</table:table>"#,
        row(1, &time)
    );
    let scratch = with(
        "a.ods",
        ods(&format!(
            r#"{hidden}<table:table table:name="S">{rows}</table:table>"#
        )),
    );
    assert_eq!(
        scratch.ok(&["a.ods"], "PRINT A1\nPRINT XFD1048576"),
        "a  &\nb\n09:30:00\n"
    );

    let truth = cell(
        r#"office:value-type="float" office:value="1""#,
        "<text:p>TRUE</text:p>",
    );
    scratch.write(
        "truth.ods",
        ods(&format!("<table:table>{}</table:table>", row(1, &truth))),
    );
    assert_eq!(scratch.ok(&["truth.ods"], "PRINT A1"), "TRUE\n");

    let flood = row(
        1_000_000,
        &cell(
            r#"table:number-columns-repeated="16000""#,
            "<text:p>x</text:p>",
        ),
    );
    scratch.write(
        "flood.ods",
        ods(&format!("<table:table>{flood}</table:table>")),
    );
    scratch.refuses(&["flood.ods"], "", &["50 million"]);
}

#[test]
fn a_bad_file_names_its_cause_and_the_session_stays_as_it_was() {
    let good = report::november();
    let locked_ods = zip(&[
        ("content.xml", b"\x01"),
        ("META-INF/manifest.xml", b"<manifest:encryption-data/>"),
    ]);
    for (name, bytes, cause) in [
        ("a.xlsx", Vec::new(), "empty"),
        ("a.xlsx", xlsx("", &[]), "empty"),
        ("a.xlsx", good[..good.len() / 2].to_vec(), "cut short"),
        ("a.xls", xls()[..700].to_vec(), "cut short"),
        (
            "a.xlsx",
            compound("EncryptedPackage", b"secret"),
            "password",
        ),
        (
            "a.xls",
            compound("Workbook", b"\x2f\0\x02\0\0\0"),
            "password",
        ),
        ("a.ods", locked_ods, "password"),
        ("a.xls", b"<html><p>Log in</p>".to_vec(), "no table"),
        (
            "a.xls",
            b"\x09\x04\x06\0\0\0\x10\0\0\0".to_vec(),
            "Excel 2, 3 or 4",
        ),
        ("a.xls", b"<?xml version='1.0'?><a><b/></a>".to_vec(), "XML"),
        ("a.csv", b"\x1f\x8b\x08".to_vec(), "unpack"),
        ("a.xlsx", zip(&[("notes.txt", b"")]), "no workbook"),
        (
            "a.xlsx",
            xlsx("<row><c><v>1</v></c></row>", &["A1:XFC1048575"]),
            "50 million",
        ),
        (
            "a.xlsx",
            b"\x9b DRM\0\x01".to_vec(),
            "neither a workbook nor text",
        ),
        (
            "a.json",
            b"// note\n{\"rows\": []}".to_vec(),
            "not the JSON",
        ),
        ("a.xlsx", b"%PDF-1.7".to_vec(), "PDF"),
    ] {
        let ran = with(name, bytes).run(
            &["--keep-going"],
            format!("SET A1 kept\nimport {name}\nimport missing.csv\nPRINT A1"),
        );
        assert!(
            ran.stdout == "kept\n"
                && ran.stderr.contains(cause)
                && ran.stderr.contains("cannot read missing.csv"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_session_outlives_the_file_that_it_imported_and_the_import_can_be_undone() {
    let scratch = with("a.xlsx", report::report(1, "January", &[("North", 60)]));
    let table = scratch.table(&[], "SET A1 before\nimport a.xlsx\nsave s");
    std::fs::remove_file(scratch.path("a.xlsx")).unwrap();
    assert_eq!(scratch.table(&["s"], ""), table);
    assert_eq!(
        scratch.ok(&["s"], "PRINT A63\nundo\nPRINT A1"),
        "North\nbefore\n"
    );
}

#[test]
fn a_workbook_is_read_as_what_it_is_whatever_its_name() {
    for (name, bytes) in [
        ("a.xlsx", xls()),
        ("a.csv", xlsb()),
        ("a.pdf", xls()),
        ("a", xlsb()),
    ] {
        assert_eq!(
            with(name, bytes).ok(&[name], "PRINT A2"),
            "08629\n",
            "{name}"
        );
    }
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&["-", "-c", "PRINT A2"], xlsb()), "08629\n");
}

#[test]
fn hidden_lines_are_counted_and_centred_text_is_named_in_every_format() {
    let mut book = Workbook::new();
    let (sheet, centred) = (
        book.add_worksheet(),
        Format::new().set_align(FormatAlign::CenterAcross),
    );
    sheet.write_with_format(0, 0, "Title", &centred).unwrap();
    sheet.write_blank(0, 1, &centred).unwrap();
    sheet.write(1, 1, 1).unwrap().set_row_hidden(1).unwrap();
    sheet.set_column_range_hidden(1, 99).unwrap();

    let across = |format| biff(0x00e0, &[&words(&[0, format, 0, 6, 0, 0, 0, 0, 0, 0])]);
    let xls = biff_book(
        0x0600,
        &across(0),
        &[
            biff(0x007d, &[&words(&[1, 99, 0, 0, 1])]),
            biff(0x0208, &[&words(&[1, 0, 0, 0, 0, 0, 0x20, 0])]),
            biff(0x0204, &[&words(&[0, 0, 0, 5]), b"\0Title"]),
            biff(0x0201, &[&words(&[0, 1, 0])]),
            biff(0x027e, &[&words(&[1, 1, 9, 6, 0])]),
        ]
        .concat(),
    );
    let xlsb = xlsb_book(
        &xlsb_record(47, &[&words(&[0, 0, 0, 0, 0, 0, 6, 0])]),
        &[
            xlsb_record(60, &[&longs(&[1, 99, 0, 0]), &[1, 0]]),
            xlsb_record(0, &[&longs(&[0, 0, 0])]),
            xlsb_record(62, &[&longs(&[0, 0]), &[0], &xlsb_text("Title")]),
            xlsb_record(12, &[&longs(&[0])]),
            xlsb_record(0, &[&longs(&[1, 0, 0x10 << 24])]),
            xlsb_record(2, &[&longs(&[1, 9, 6])]),
        ]
        .concat(),
    );
    let xml = r#"<Workbook><Styles><Style ss:ID="c"><Alignment ss:Horizontal="CenterAcrossSelection"/></Style></Styles>
        <Worksheet ss:Name="S"><Table><Column ss:Index="2" ss:Span="98" ss:Hidden="1"/>
        <Row ss:StyleID="c"><Cell><Data ss:Type="String">Title</Data></Cell><Cell/></Row>
        <Row ss:Hidden="1"><Cell ss:Index="2"><Data ss:Type="Number">1</Data></Cell></Row></Table></Worksheet></Workbook>"#;
    let ods = ods(
        r#"<table:table><table:table-column/><table:table-column table:visibility="collapse" table:number-columns-repeated="99"/>
        <table:table-row><table:table-cell><text:p>Title</text:p></table:table-cell></table:table-row>
        <table:table-row table:visibility="filter"><table:table-cell/><table:table-cell><text:p>1</text:p></table:table-cell></table:table-row></table:table>"#,
    );
    for (name, bytes) in [
        ("a.xlsx", book.save_to_buffer().unwrap()),
        ("a.xls", xls),
        ("a.xlsb", xlsb),
        ("a.xml", xml.into()),
        ("a.ods", ods),
    ] {
        let ran = with(name, bytes).run(&[name, "-o", "-"], "");
        assert_eq!(ran.stdout, "Title,\n,1\n", "{name}: {}", ran.stderr);
        assert!(
            ran.stderr
                .contains("1 hidden row (2) and 1 hidden column (B)"),
            "{name}: {}",
            ran.stderr
        );
        assert_eq!(
            ran.stderr.contains("`MERGE A1:B1`"),
            name != "a.ods",
            "{name}"
        );
    }
}

#[test]
fn a_number_is_what_the_section_of_its_format_says() {
    let cases = [
        ("8000", "#,##0.00 EUR", "8000"),
        ("8000", "G/표준", "8000"),
        ("46343", r#"[=0]"";yyyy/m/d"#, "2026-11-17"),
        ("0", r#"[=0]"";yyyy/m/d"#, "0"),
        (
            "312345678",
            r"[<=99999999]####\-####;\(00\)\ ####\-####",
            "0312345678",
        ),
        ("-5.5", "000.0", "-005.5"),
        ("1.0625", "h:mm", "25:30:00"),
        ("46343.999999999", "yyyy-mm-dd", "2026-11-18"),
        ("46343", "31", "2026-11-17"),
        ("0.5", "32", "12:00:00"),
        ("46343", "71", "2026-11-17"),
        ("46343", "61", "46343"),
        ("3.3000000000000003", "0", "3.3"),
        ("202612250000000101", "0", "202612250000000101"),
    ];
    let mut book = Xlsx::default();
    for (style, (value, format, _)) in (1..).zip(cases) {
        book.formats.push(format);
        book.sheet += &format!(r#"<row><c s="{style}"><v>{value}</v></c></row>"#);
    }
    book.sheet = format!("<sheetData>{}</sheetData>", book.sheet);
    let scratch = with("a.xlsx", book.bytes());
    let wanted = cases.map(|(.., text)| format!("{text}\n")).concat();
    assert_eq!(scratch.ok(&["a.xlsx"], "export -\nexport b.xlsx"), wanted);
    assert_eq!(scratch.ok(&["b.xlsx", "-o", "-"], ""), wanted);
    assert!(part(&scratch.read("b.xlsx"), "xl/styles.xml").contains(r#"<xf numFmtId="31""#));
}

#[test]
fn dates_count_from_1904_where_the_workbook_says_so_and_durations_never_do() {
    let cells = [("44881", 1), ("0", 1), ("1.0625", 2), ("44881.5", 2)]
        .map(|(value, style)| format!(r#"<c s="{style}"><v>{value}</v></c>"#));
    let book = Xlsx {
        properties: r#"<workbookPr date1904="true"/>"#,
        formats: vec!["14", "20"],
        sheet: format!("<sheetData><row>{}</row></sheetData>", cells.concat()),
        ..Xlsx::default()
    };
    let ran = with("a.xlsx", book.bytes()).run(&["a.xlsx", "-o", "-"], "");
    assert_eq!(
        ran.stdout,
        "2026-11-17,1904-01-01,25:30:00,2026-11-17T12:00:00\n"
    );
}
