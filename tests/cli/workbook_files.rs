//! Small workbooks, put together byte by byte, for what rust_xlsxwriter cannot write.

use std::io::{Cursor, Write};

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

pub(crate) fn compound(stream: &str, bytes: &[u8]) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream)
        .unwrap()
        .write_all(bytes)
        .unwrap();
    file.into_inner().into_inner()
}

fn relationships(targets: &[(&str, &str)]) -> Vec<u8> {
    let each = targets.iter().zip(1..).map(|((kind, target), id)| {
        format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
    });
    format!(
        "<Relationships>{}</Relationships>",
        each.collect::<String>()
    )
    .into()
}

pub(crate) fn xlsx(rows: &str, merges: &[&str]) -> Vec<u8> {
    let merges: String = merges
        .iter()
        .map(|range| format!(r#"<mergeCell ref="{range}"/>"#))
        .collect();
    zip(&[
        ("_rels/.rels", &relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/_rels/workbook.xml.rels", &relationships(&[("worksheet", "/xl/worksheets/one.xml")])),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets><sheet name="One" r:id="rId1"/></sheets></workbook>"#
            )
            .as_bytes(),
        ),
        (
            "xl/worksheets/one.xml",
            format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>").as_bytes(),
        ),
    ])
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

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

/// "Title" merged over A1:B1, then 8629 in the format `00000`, and a date.
pub(crate) fn xls() -> Vec<u8> {
    let record = |kind: u16, parts: &[&[u8]]| {
        [words(&[kind, parts.concat().len() as u16]), parts.concat()].concat()
    };
    let begin = |what| record(0x0809, &[&words(&[0x0600, what, 0, 0, 0, 0, 0, 0])]);
    let style = |format| record(0x00e0, &[&words(&[0, format, 0, 0, 0, 0, 0, 0, 0, 0])]);
    let number =
        |col, style, value: f64| record(0x0203, &[&words(&[1, col, style]), &value.to_le_bytes()]);
    let globals = |sheet_at: u32| {
        let (format, sheet) = (
            record(0x041e, &[&words(&[164, 5]), b"\x0000000"]),
            record(0x0085, &[&sheet_at.to_le_bytes(), b"\0\0\x03\0One"]),
        );
        [
            begin(5),
            format,
            style(0),
            style(164),
            style(14),
            sheet,
            record(0x000a, &[]),
        ]
        .concat()
    };
    let (title, merge) = (
        record(0x0204, &[&words(&[0, 0, 0, 5]), b"\0Title"]),
        record(0x00e5, &[&words(&[1, 0, 0, 0, 255])]),
    );
    let sheet = [
        begin(16),
        title,
        number(0, 1, 8629.0),
        number(1, 2, 46343.0),
        merge,
        record(0x000a, &[]),
    ]
    .concat();
    compound(
        "Workbook",
        &[globals(globals(0).len() as u32), sheet].concat(),
    )
}

/// The same as [`xls`].
pub(crate) fn xlsb() -> Vec<u8> {
    let record = |kind: u16, parts: &[&[u8]]| {
        let kind = if kind < 128 {
            vec![kind as u8]
        } else {
            vec![kind as u8 | 128, (kind >> 7) as u8]
        };
        [kind, vec![parts.concat().len() as u8], parts.concat()].concat()
    };
    let longs = |numbers: &[u32]| {
        numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect::<Vec<u8>>()
    };
    let text = |text: &str| {
        [
            longs(&[text.len() as u32]),
            words(&text.encode_utf16().collect::<Vec<_>>()),
        ]
        .concat()
    };
    let mark = |kind| record(kind, &[]);
    let style = |format| record(47, &[&words(&[0, format, 0, 0, 0, 0, 0, 0])]);
    let row = |row| record(0, &[&longs(&[row, 0, 300, 0]), &[0]]);
    let number = |col, style, value: f64| record(5, &[&longs(&[col, style]), &value.to_le_bytes()]);

    let book = [
        mark(131),
        mark(143),
        record(156, &[&longs(&[0, 1]), &text("rId1"), &text("One")]),
        mark(144),
        mark(132),
    ];
    let formats = [
        mark(278),
        record(615, &[&longs(&[1])]),
        record(44, &[&words(&[164]), &text("00000")]),
        mark(616),
    ];
    let styles = [
        record(617, &[&longs(&[3])]),
        style(0),
        style(164),
        style(14),
        mark(618),
        mark(279),
    ];
    let cells = [
        row(0),
        record(6, &[&longs(&[0, 0]), &text("Title")]),
        row(1),
        number(0, 1, 8629.0),
        number(1, 2, 46343.0),
    ];
    let merges = [
        record(177, &[&longs(&[1])]),
        record(176, &[&longs(&[0, 0, 0, 1])]),
        mark(178),
    ];
    let sheet = [
        mark(129),
        record(148, &[&longs(&[0, 1, 0, 1])]),
        mark(145),
        cells.concat(),
        mark(146),
        merges.concat(),
        mark(130),
    ];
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
        ("xl/workbook.bin", &book.concat()),
        (
            "xl/styles.bin",
            &[formats.concat(), styles.concat()].concat(),
        ),
        ("xl/worksheets/sheet1.bin", &sheet.concat()),
    ])
}
