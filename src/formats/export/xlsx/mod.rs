//! Writing xlsx as a stream, with real merges, and with numbers and dates as they were imported.
//!
//! The sheet goes first, and collects the texts and the styles that the parts after it list. So
//! memory follows the distinct values, and not the cells.

mod own;
mod sheet;
mod styles;
mod texts;
mod typed;
mod widths;

use std::io::{self, BufWriter, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub(super) use own::is_own_export;
pub(crate) use typed::{ParsedStyle, TypedValue};

use super::cover::on_split_groups;
use super::job::ExportJob;
use crate::table::{Dimension, Rect, Size};
use styles::ExportStyles;
use texts::TextList;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";

/// The workbook's own parts: each one's kind, and its name below `xl/`.
const SHEET: (&str, &str) = ("worksheet", "worksheets/sheet1.xml");
const STYLES: (&str, &str) = ("styles", "styles.xml");
const TEXTS: (&str, &str) = ("sharedStrings", "sharedStrings.xml");

pub(super) fn write(
    job: &ExportJob,
    out: &mut impl Write,
    warnings: &mut Vec<String>,
) -> io::Result<()> {
    warnings.extend(on_split_groups(job.groups, Size::MAX));
    let mut zip = ZipWriter::new_stream(out);
    let filter = sheet::filtered_range(job)?;
    let absolute = filter.map(|Rect { rows, cols }| {
        format!("$A$1:${}${}", Dimension::Col.label(cols.last), rows.last)
    });
    for (name, xml) in fixed_parts(absolute.as_deref()) {
        write_part(&mut zip, name, |out| out.write_all(xml.as_bytes()))?;
    }
    let (mut styles, mut texts) = (ExportStyles::default(), TextList::default());
    write_part(&mut zip, &format!("xl/{}", SHEET.1), |out| {
        sheet::write(job, filter, &mut styles, &mut texts, out)
    })?;
    write_part(&mut zip, &format!("xl/{}", STYLES.1), |out| {
        styles.write(out)
    })?;
    write_part(&mut zip, &format!("xl/{}", TEXTS.1), |out| {
        texts.write(job, out)
    })?;
    zip.finish()?;
    Ok(())
}

/// Where the XML of a part goes.
type PartSink<'a> = BufWriter<&'a mut dyn Write>;

fn write_part(
    zip: &mut ZipWriter<impl Write + io::Seek>,
    name: &str,
    write: impl FnOnce(&mut PartSink) -> io::Result<()>,
) -> io::Result<()> {
    zip.start_file(
        name,
        SimpleFileOptions::default().compression_level(Some(2)),
    )?;
    let mut out: PartSink = BufWriter::with_capacity(1 << 16, zip);
    out.write_all(DECLARATION.as_bytes())?;
    write(&mut out)?;
    out.into_inner()?;
    Ok(())
}

/// `filter` is the range of the sheet's filter, as in `$A$1:$C$9`. Spreadsheets expect a name for it.
fn fixed_parts(filter: Option<&str>) -> [(&'static str, String); 4] {
    let names = filter.map_or(String::new(), |range| {
        format!(
            r#"<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">Sheet1!{range}</definedName></definedNames>"#
        )
    });
    let content_type = |kind: &str, name: &str| {
        format!(
            r#"<Override PartName="/xl/{name}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let relationships = |parts: &[(&str, &str)]| {
        let each = parts.iter().zip(1..).map(|((kind, name), id)| {
            format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{name}"/>"#)
        });
        let all: String = each.collect();
        format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#)
    };
    let parts = [("sheet.main", "workbook.xml"), SHEET, STYLES, TEXTS];
    let types = parts.map(|(kind, name)| content_type(kind, name)).concat();
    [
        (
            "[Content_Types].xml",
            format!(
                r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{types}</Types>"#
            ),
        ),
        (
            "_rels/.rels",
            relationships(&[("officeDocument", "xl/workbook.xml")]),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            relationships(&[SHEET, STYLES, TEXTS]),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>{names}</workbook>"#
            ),
        ),
    ]
}
