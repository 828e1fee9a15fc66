//! Writing csv and tsv.

use std::borrow::Cow;
use std::io::{self, Write};

use foldhash::HashSet;

use super::{Job, Merged};
use crate::phrase::count;

impl Job<'_> {
    pub(super) fn delimited(&mut self, out: &mut impl Write, delimiter: u8) -> io::Result<()> {
        if self.options.bom {
            out.write_all("\u{feff}".as_bytes())?;
        }
        // Fields are quoted here, because the crate would leave another dialect's delimiter bare, and
        // a reader that has to guess could then split at it.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style(csv::QuoteStyle::Never)
            .from_writer(out);
        let quotes_all_delimiters = delimiter == b',' || self.used.cols == 1;
        let needs_quotes = |byte| {
            matches!(byte, b'"' | b'\r' | b'\n' | b'\t')
                || (quotes_all_delimiters && matches!(byte, b',' | b';'))
        };
        let (table, texts) = (self.table, self.table.pool().texts());
        let (mut record, mut written_groups) = (csv::ByteRecord::new(), HashSet::default());
        let (mut guarded, mut first_guarded) = (0, None);
        for row in self.rows() {
            record.clear();
            for cell in row? {
                let group = || table.group(table.key(cell).ok()?);
                let is_blanked = self.options.merged == Some(Merged::Blank)
                    && group().is_some_and(|group| !written_groups.insert(group));
                let text = table
                    .styled(cell)
                    .filter(|_| !is_blanked)
                    .map_or("", |(text, _)| texts.get(text));
                let mut field = Cow::Borrowed(text);
                if !self.options.verbatim && is_formula(text) {
                    (guarded, first_guarded) = (guarded + 1, first_guarded.or(Some(cell)));
                    field = format!("'{text}").into();
                }
                if field.bytes().any(needs_quotes) {
                    field = format!("\"{}\"", field.replace('"', "\"\"")).into();
                }
                record.push_field(field.as_bytes());
            }
            writer.write_byte_record(&record)?;
        }
        if let Some(cell) = first_guarded {
            let values = count(guarded, "value");
            self.warnings.push(format!("put ' before {values} that a spreadsheet would run as a formula (the first at {cell}); --verbatim turns that off"));
        }
        writer.flush()
    }
}

/// Whether a spreadsheet that opens the file would compute `text`. A signed number or a dash, it would not.
#[inline]
fn is_formula(text: &str) -> bool {
    match text.trim_ascii_start().as_bytes() {
        [b'=' | b'@', _, ..] => true,
        [b'+' | b'-', rest @ ..] => {
            let is_number = rest
                .iter()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'%' | b' '))
                || text.parse::<f64>().is_ok_and(f64::is_finite);
            !is_number && rest.iter().any(|&byte| byte != b'-')
        }
        _ => false,
    }
}
