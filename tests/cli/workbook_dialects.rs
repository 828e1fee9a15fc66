//! Each kind of workbook, in the ways that different programs write it.

use serde_json::json;

use crate::workbook_files::*;
use crate::workbooks::with;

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
    scratch.refuses(&["a.xls", "-o", "-"], "", &["C4 is missing"]);
    assert_eq!(
        scratch.table(&["a.xls", "--accept"], ""),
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
        said.contains(r#"1 "Old" (hidden)"#) && said.contains("formula of C4"),
        "{said}"
    );
    scratch.write("cut.xls", &scratch.read("a.xls")[..EXCEL_XML.len() - 60]);
    scratch.refuses(&["cut.xls"], "", &["cut short"]);
}
