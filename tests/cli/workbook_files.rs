//! Small workbooks, put together byte by byte, for what rust_xlsxwriter cannot write.

use std::io::{Cursor, Read, Write};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub(crate) fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The text of one part of an archive.
pub(crate) fn part(archive: &[u8], name: &str) -> String {
    let (mut archive, mut text) = (
        zip::ZipArchive::new(Cursor::new(archive)).unwrap(),
        String::new(),
    );
    archive
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

pub(crate) fn compound(stream: &str, bytes: &[u8]) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream)
        .unwrap()
        .write_all(bytes)
        .unwrap();
    file.into_inner().into_inner()
}

pub(crate) fn relationships(targets: &[(&str, &str)]) -> Vec<u8> {
    let each = targets.iter().zip(1..).map(|((kind, target), id)| {
        format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
    });
    format!(
        "<Relationships>{}</Relationships>",
        each.collect::<String>()
    )
    .into()
}

/// The XML inside each part of an xlsx file.
#[derive(Default)]
pub(crate) struct Xlsx {
    pub(crate) properties: &'static str,
    /// Those of the styles from 1: a code, or the number of a built-in format.
    pub(crate) formats: Vec<&'static str>,
    pub(crate) texts: String,
    pub(crate) sheet: String,
}

impl Xlsx {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let (mut codes, mut styles) = (String::new(), String::new());
        for (own, format) in (164..).zip(&self.formats) {
            let number = format
                .parse()
                .ok()
                .filter(|&number| number > 0)
                .unwrap_or(own);
            let code = quick_xml::escape::escape(*format);
            codes += &format!(r#"<numFmt numFmtId="{own}" formatCode="{code}"/>"#);
            styles += &format!(r#"<xf numFmtId="{number}"/>"#);
        }
        let styles = format!(
            "<styleSheet><numFmts>{codes}</numFmts><cellXfs><xf/>{styles}</cellXfs></styleSheet>"
        );
        let book = format!(
            r#"<workbook xmlns:r="{RELATIONSHIPS}">{}<sheets><sheet name="One" r:id="rId1"/></sheets></workbook>"#,
            self.properties
        );
        zip(&[
            (
                "_rels/.rels",
                &relationships(&[("officeDocument", "xl/workbook.xml")]),
            ),
            (
                "xl/_rels/workbook.xml.rels",
                &relationships(&[("worksheet", "/xl/worksheets/one.xml")]),
            ),
            ("xl/workbook.xml", book.as_bytes()),
            ("xl/styles.xml", styles.as_bytes()),
            (
                "xl/sharedStrings.xml",
                format!("<sst>{}</sst>", self.texts).as_bytes(),
            ),
            (
                "xl/worksheets/one.xml",
                format!("<worksheet>{}</worksheet>", self.sheet).as_bytes(),
            ),
        ])
    }
}

pub(crate) fn xlsx(rows: &str, merges: &[&str]) -> Vec<u8> {
    let merges = merges
        .iter()
        .map(|range| format!(r#"<mergeCell ref="{range}"/>"#));
    let merges: String = merges.collect();
    let book = Xlsx {
        sheet: format!("<sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells>"),
        ..Xlsx::default()
    };
    book.bytes()
}

pub(crate) fn ods(tables: &str) -> Vec<u8> {
    let hidden = r#"<style:style style:name="unseen"><style:table-properties table:display="false"/></style:style>"#;
    let content = format!(
        "<office:document-content>{hidden}<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    );
    zip(&[
        (
            "mimetype",
            b"application/vnd.oasis.opendocument.spreadsheet",
        ),
        ("content.xml", content.as_bytes()),
    ])
}

pub(crate) const EXCEL_XML: &str = r#"<?xml version="1.0" encoding="euc-kr"?>
<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Styles>
<Style ss:ID="zip"><NumberFormat ss:Format="00000"/></Style><Style ss:ID="bold" ss:Parent="zip"/>
<Style ss:ID="time"><NumberFormat ss:Format="Short Time"/></Style></Styles>
<Worksheet ss:Name="Old"><Table><Row><Cell><Data ss:Type="String">old</Data></Cell></Row></Table>
<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
<Worksheet ss:Name="New"><Table><Column ss:Index="3" ss:StyleID="bold"/>
<Row><Cell ss:MergeAcross="1" ss:MergeDown="1"><ss:Data ss:Type="String">R&D <B>서울</B>&#10;x</ss:Data>
<Comment><ss:Data>no</ss:Data></Comment></Cell><Cell><Data ss:Type="Number">8629</Data></Cell></Row>
<Row><Cell ss:Index="3"><Data ss:Type="Boolean">1</Data></Cell></Row>
<Row ss:Index="4"><Cell><Data ss:Type="DateTime">2026-11-17T00:00:00.000</Data></Cell>
<Cell ss:StyleID="time"><Data ss:Type="DateTime">1899-12-31T09:30:00.000</Data></Cell><Cell ss:Formula="=1"/></Row>
</Table></Worksheet></Workbook>"#;

pub(crate) fn words(numbers: &[u16]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

pub(crate) fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

/// A record of an xls file.
pub(crate) fn biff(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let fields = fields.concat();
    [words(&[kind, fields.len() as u16]), fields].concat()
}

/// An xls file of one sheet, from the records that sheets share and the sheet's own.
pub(crate) fn biff_book(version: u16, shared: &[u8], sheet: &[u8]) -> Vec<u8> {
    let substream = |what, records: &[&[u8]]| {
        let begin = biff(0x0809, &[&words(&[version, what, 0, 0, 0, 0, 0, 0])]);
        [begin, records.concat(), biff(0x000a, &[])].concat()
    };
    let (stream, name): (_, &[u8]) = match version {
        0x0600 => ("Workbook", b"\0\0\x03\0One"),
        _ => ("Book", b"\0\0\x03One"),
    };
    let globals = |at: u32| substream(5, &[shared, &biff(0x0085, &[&at.to_le_bytes(), name])]);
    let globals = globals(globals(0).len() as u32);
    compound(stream, &[globals, substream(16, &[sheet])].concat())
}

/// "Title" merged over A1:B1, then 8629 in the format `00000`, and a date.
pub(crate) fn xls() -> Vec<u8> {
    let style = |format| biff(0x00e0, &[&words(&[0, format, 0, 0, 0, 0, 0, 0, 0, 0])]);
    let number =
        |col, style, value: f64| biff(0x0203, &[&words(&[1, col, style]), &value.to_le_bytes()]);
    let format = biff(0x041e, &[&words(&[164, 5]), b"\x0000000"]);
    let sheet = [
        biff(0x0204, &[&words(&[0, 0, 0, 5]), b"\0Title"]),
        number(0, 1, 8629.0),
        number(1, 2, 46343.0),
        biff(0x00e5, &[&words(&[1, 0, 0, 0, 255])]),
    ];
    biff_book(
        0x0600,
        &[format, style(0), style(164), style(14)].concat(),
        &sheet.concat(),
    )
}

pub(crate) fn xlsb_record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let kind = if kind < 128 {
        vec![kind as u8]
    } else {
        vec![kind as u8 | 128, (kind >> 7) as u8]
    };
    [kind, vec![fields.concat().len() as u8], fields.concat()].concat()
}

pub(crate) fn xlsb_text(text: &str) -> Vec<u8> {
    let units: Vec<u16> = text.encode_utf16().collect();
    [longs(&[units.len() as u32]), words(&units)].concat()
}

/// An xlsb file of one sheet, from the records of its cell styles and of the sheet. Format 164 is `00000`.
pub(crate) fn xlsb_book(styles: &[u8], sheet: &[u8]) -> Vec<u8> {
    let book = xlsb_record(
        156,
        &[&longs(&[0, 1]), &xlsb_text("rId1"), &xlsb_text("One")],
    );
    let format = xlsb_record(44, &[&words(&[164]), &xlsb_text("00000")]);
    let styles = [
        &format,
        &xlsb_record(617, &[]),
        styles,
        &xlsb_record(618, &[]),
    ]
    .concat();
    zip(&[
        (
            "_rels/.rels",
            &relationships(&[("officeDocument", "xl/workbook.bin")]),
        ),
        (
            "xl/_rels/workbook.bin.rels",
            &relationships(&[
                ("worksheet", "worksheets/sheet1.bin"),
                ("styles", "styles.bin"),
            ]),
        ),
        ("xl/workbook.bin", &book),
        ("xl/styles.bin", &styles),
        ("xl/worksheets/sheet1.bin", sheet),
    ])
}

/// The same as [`xls`].
pub(crate) fn xlsb() -> Vec<u8> {
    let style = |format| xlsb_record(47, &[&words(&[0, format, 0, 0, 0, 0, 0, 0])]);
    let row = |row| xlsb_record(0, &[&longs(&[row, 0, 300, 0]), &[0]]);
    let number =
        |col, style, value: f64| xlsb_record(5, &[&longs(&[col, style]), &value.to_le_bytes()]);
    let sheet = [
        row(0),
        xlsb_record(6, &[&longs(&[0, 0]), &xlsb_text("Title")]),
        row(1),
        number(0, 1, 8629.0),
        number(1, 2, 46343.0),
        xlsb_record(176, &[&longs(&[0, 0, 0, 1])]),
    ];
    xlsb_book(&[style(0), style(164), style(14)].concat(), &sheet.concat())
}
