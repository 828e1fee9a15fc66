//! Any bytes as the parts of an xlsx file: its sheet, its styles and its texts, parted by NULs.
#![no_main]

mod table_file;

use std::io::{Cursor, Write};

const BOOK: &str = r#"<workbook><sheets><sheet name="S" id="1"/></sheets></workbook>"#;
const RELATIONSHIPS: &str = r#"<Relationship Id="1" Type="worksheet" Target="sheet.xml"/>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let fixed = [
        ("xl/workbook.xml", BOOK.as_bytes()),
        ("xl/_rels/workbook.xml.rels", RELATIONSHIPS.as_bytes()),
    ];
    let names = ["xl/sheet.xml", "xl/styles.xml", "xl/sharedStrings.xml"];
    let fuzzed = names.into_iter().zip(bytes.splitn(3, |&byte| byte == 0));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in fixed.into_iter().chain(fuzzed) {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(part).unwrap();
    }
    table_file::check(zip.finish().unwrap().get_ref());
});
