//! Importing workbooks.

use rust_xlsxwriter::{Format, FormatAlign, Workbook};
use serde_json::json;

use crate::report;
use crate::scratch::Scratch;
use crate::workbook_files::*;

fn with(name: &str, bytes: Vec<u8>) -> Scratch {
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
    let wanted = "0.104,2026-11-17T09:30:00,09:30:00,36:00:00,-1,TRUE,42\n";
    assert_eq!(scratch.ok(&["a.xlsm"], "export -\nexport b.xlsx"), wanted);
    assert_eq!(scratch.ok(&["b.xlsx", "-o", "-"], ""), wanted);
}

#[test]
fn odd_merges_join_or_stop_at_the_used_area_and_what_is_left_behind_is_counted() {
    let rows = r#"<row><c><v>1</v></c><c><f>A1</f></c><c t="str"><f>""</f><v></v></c><c t="e"><f>NA()</f><v>#N/A</v></c></row>
        <row><c><v>2</v></c><c><f>A1</f><v/></c><c><f>1+2</f><v>3</v></c></row>"#;
    let scratch = with("a.xlsx", xlsx(rows, &["A:A", "C3:B3", "C2:C3", "D1"]));
    let wanted = json!({"rows": [["1", null, null, "#N/A"], ["1", null, "3", null], ["1", "3", "3", null]], "merges": [["A1:A3"], ["C2", "B3:C3"]]});
    assert_eq!(scratch.table(&["a.xlsx"], ""), wanted);
    let said = scratch.run(&["a.xlsx"], "").stderr;
    assert!(
        said.contains("1 value hidden under a merge")
            && said.contains("2 formulas with no stored result"),
        "{said}"
    );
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
    assert_eq!(ran.stdout, "2026-11-17,1904-01-01,25:30:00,1077156:00:00\n");
    assert!(
        ran.stderr.contains("D1 were read as durations"),
        "{}",
        ran.stderr
    );
}

#[test]
fn sound_xlsx_is_read_however_it_is_written() {
    let choice = |first: &str, fallback: &str| {
        format!(
            "<mc:AlternateContent><mc:Choice>{first}</mc:Choice>{fallback}</mc:AlternateContent>"
        )
    };
    let styles = format!(
        r#"<styleSheet><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/>{}{}<xf numFmtId="14"/></cellXfs>
        <dxfs><dxf><numFmt numFmtId="14" formatCode="0"/></dxf></dxfs></styleSheet>"#,
        choice(r#"<xf numFmtId="14"/>"#, "<mc:Fallback><xf/></mc:Fallback>"),
        choice("<xf/>", ""),
    );
    let texts = "<sst><si/><si><r><t>a_x000D_</t></r><r><t><![CDATA[<b>]]> </t></r><rPh><t>no</t></rPh></si></sst>";
    let sheet = r#"<x:worksheet><x:dimension ref="A1:A0"/><x:sheetData><x:row r="1">
        <x:c s="1"><x:v>8000</x:v></x:c><x:c s="3"><x:new><x:v>1</x:v></x:new><x:v> 46343 </x:v></x:c>
        <x:c t="s"><x:v>1</x:v></x:c><x:c t="inlineStr"><x:is><x:t>&#xC11C;&amp;</x:t></x:is></x:c>
        <x:c t="d"><x:v>2026-11-17T09:29:59.9999998</x:v></x:c><x:c t="d"><x:v>PT36H</x:v></x:c>
        </x:row></x:sheetData></x:worksheet>"#;
    let sheet: Vec<u8> = format!("\u{feff}{sheet}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    let mut bytes = zip(&[
        (
            "_rels/.rels",
            &relationships(&[("officeDocument", "/book/main.xml")]),
        ),
        (
            "book/_rels/main.xml.rels",
            &relationships(&[
                ("worksheet", "../My%20Sheet.xml"),
                ("styles", "./s.xml"),
                ("sharedStrings", "T.xml"),
            ]),
        ),
        (
            "book/main.xml",
            br#"<workbook><sheets><sheet name="One" r:id="rId1"/></sheets></workbook>"#,
        ),
        ("book/s.xml", styles.as_bytes()),
        ("book/t.xml", texts.as_bytes()),
        ("my sheet.xml", &sheet),
    ]);
    // The time in the first part's own header, which the directory repeats.
    bytes[10] ^= 1;
    assert_eq!(
        with("a.xlsx", bytes).table(&["a.xlsx"], "")["rows"],
        json!([[
            "8000",
            "2026-11-17",
            "a\r<b> ",
            "서&",
            "2026-11-17T09:30:00",
            "36:00:00"
        ]])
    );
}

#[test]
fn a_large_sheet_reads_the_same_whether_or_not_its_cells_are_written_the_usual_way() {
    let table = |separator: &str| {
        let mut book = Xlsx {
            formats: vec!["00000"],
            texts: "<si><t>x</t></si><si><t>y</t></si>".into(),
            ..Xlsx::default()
        };
        for row in 1..=12_000 {
            let (text, number) = (row % 2, row % 700);
            book.sheet += &format!(
                r#"<row r="{row}"><c {separator}r="A{row}" t="s"><v>{text}</v></c><c {separator}r="B{row}" s="1"/><c {separator}r="C{row}" s="1"><v>{number}</v></c><c><v>-{row}.5E1</v></c></row>"#
            );
        }
        book.sheet = format!("<sheetData>{}</sheetData>", book.sheet);
        with("a.xlsx", book.bytes()).table(&["a.xlsx"], "")
    };
    let usual = table("");
    assert_eq!(
        usual["rows"][11_998],
        json!(["y", null, "00099", "-119995"])
    );
    assert!(usual == table(" "));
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
fn an_xls_text_may_be_parted_anywhere_and_a_chart_has_no_cells() {
    let texts = [
        biff(
            0x00fc,
            &[
                &longs(&[2, 2]),
                &words(&[4]),
                &[9],
                &words(&[1, 0x61, 0xd83d]),
            ],
        ),
        biff(0x003c, &[&[1], &words(&[0xde00])]),
        biff(0x003c, &[b"\0b\0\0"]),
        biff(0x003c, &[b"\0\0\x01\0\0\xe9"]),
    ];
    let sheet = [
        biff(0x00fd, &[&words(&[0, 0, 0]), &longs(&[0])]),
        biff(0x00fd, &[&words(&[0, 1, 0]), &longs(&[1])]),
        biff(0x0006, &[&words(&[0, 2, 0, 0, 0, 0, 0xffff])]),
        biff(0x0207, &[&words(&[3]), b"\0sum"]),
        biff(0x0205, &[&words(&[0, 3, 0]), &[0x2a, 1]]),
        biff(
            0x00bd,
            &[
                &words(&[0, 4, 0]),
                &longs(&[1250 << 2 | 3]),
                &words(&[0]),
                &longs(&[0x4000_0000]),
                &words(&[5]),
            ],
        ),
        biff(0x0809, &[&words(&[0x0600, 0x20])]),
        biff(0x0203, &[&words(&[0, 0, 0]), &9f64.to_le_bytes()]),
        biff(0x000a, &[]),
        biff(0x00e5, &[&words(&[1, 0, 1, 0, 0])]),
    ];
    let table =
        with("a.xls", biff_book(0x0600, &texts.concat(), &sheet.concat())).table(&["a.xls"], "");
    assert_eq!(
        table["rows"][0],
        json!(["a😀b", "é", "sum", "#N/A", "12.5", "2"])
    );
    assert_eq!(table["merges"], json!([["A1:A2"]]));
}

#[test]
fn an_excel_95_file_has_its_own_formats_and_takes_an_encoding() {
    let styles = [
        biff(0x041e, &[&words(&[164]), b"\x0a#,##0 \"DM\""]),
        biff(0x041e, &[&words(&[165]), b"\x03[h]"]),
        biff(0x00e0, &[&words(&[0, 164])]),
        biff(0x00e0, &[&words(&[0, 165])]),
    ]
    .concat();
    let number = |col, value: f64| biff(0x0203, &[&words(&[0, col, col]), &value.to_le_bytes()]);
    let label = biff(0x0204, &[&words(&[0, 2, 0, 4]), b"\xd6\xe5\xed\xe0"]);
    let sheet = [number(0, 8000.0), number(1, 1.5), label.clone()].concat();
    let scratch = with("unknown.xls", biff_book(0x0500, &styles, &sheet));
    let code_page = biff(0x0042, &[&words(&[1251])]);
    scratch.write(
        "known.xls",
        biff_book(0x0500, &[code_page, styles].concat(), &sheet),
    );
    scratch.write(
        "bare.xls",
        [
            biff(0x0809, &[&words(&[0, 0x10])]),
            label,
            biff(0x000a, &[]),
        ]
        .concat(),
    );

    let wanted = "8000,36:00:00,Цена\n";
    assert_eq!(scratch.ok(&["known.xls"], "export -"), wanted);
    assert_eq!(
        scratch.ok(&["unknown.xls", "--encoding", "cp1251"], "export -"),
        wanted
    );
    assert_eq!(
        scratch.ok(&["bare.xls", "--encoding", "cp1251"], "export -"),
        ",,Цена\n"
    );
    let said = scratch.run(&["unknown.xls"], "").stderr;
    assert!(said.contains("C1") && said.contains("--encoding"), "{said}");
}

#[test]
fn an_ods_cell_keeps_the_zeros_that_it_shows_and_no_phonetic_guide() {
    let numbers = [
        ("1234567890", "012.345.678-90", "01234567890"),
        ("312345678", "(03) 1234-5678", "0312345678"),
        ("5.96", "006.0", "005.96"),
        ("0", "000-0000", "0000000"),
        ("0.3", "0 m2", "0.3"),
        ("5000", "0.005", "5000"),
        ("0.25", "0,250", "0.25"),
    ];
    let cells = numbers.map(|(value, shown, _)| {
        format!(r#"<table:table-cell office:value-type="float" office:value="{value}"><text:p>{shown}</text:p></table:table-cell>"#)
    });
    let ruby = "<table:table-cell><text:p><text:ruby><text:ruby-base>東京</text:ruby-base><text:ruby-text>トウキョウ</text:ruby-text></text:ruby></text:p></table:table-cell>";
    let table = format!(
        "<table:table><table:table-row>{}{ruby}</table:table-row></table:table>",
        cells.concat()
    );
    let scratch = with("a.ods", ods(&table));
    scratch.write(
        "a.xml",
        format!(r#"<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"><office:spreadsheet>{table}</office:spreadsheet></office:document>"#),
    );
    let wanted = numbers.map(|(.., text)| text).join(",") + ",東京\n";
    for name in ["a.ods", "a.xml"] {
        assert_eq!(scratch.ok(&[name], "export -"), wanted);
    }
}

#[test]
fn excel_2003_xml_has_sheets_merges_and_formats() {
    let scratch = with("a.xls", encoding_rs::EUC_KR.encode(EXCEL_XML).0.into());
    assert_eq!(
        scratch.table(&["a.xls"], ""),
        json!({
            "rows": [
                ["R&D 서울\nx", "R&D 서울\nx", "08629"],
                ["R&D 서울\nx", "R&D 서울\nx", "TRUE"],
                [null, null, null],
                ["2026-11-17", "09:30:00", null]
            ],
            "merges": [["A1:B2"]]
        })
    );
    let said = scratch.run(&["a.xls"], "").stderr;
    assert!(
        said.contains(r#"1 "Old" (hidden)"#) && said.contains("1 formula"),
        "{said}"
    );
    scratch.write("cut.xls", &scratch.read("a.xls")[..EXCEL_XML.len() - 60]);
    scratch.refuses(&["cut.xls"], "", &["cut short"]);
}
