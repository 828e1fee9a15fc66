//! The cell styles of an exported workbook: number formats, bold and struck-out text, and alignment
//! for merged and wrapped text.

use std::io::{self, Write};

use foldhash::HashMap;
use quick_xml::escape::escape;

use super::{MAIN, PartSink};
use crate::formats::built_in::built_in_number;

/// The formats below this number are built in.
const FIRST_OWN_FORMAT: usize = 164;

/// All that a cell's style depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct StyleKey<'a> {
    pub(super) code: &'a str,
    pub(super) is_merged: bool,
    pub(super) is_wrapped: bool,
    pub(super) is_struck: bool,
    pub(super) is_bold: bool,
}

/// Style 0, the default, is not among them.
#[derive(Default)]
pub(super) struct ExportStyles {
    /// Each code's place in `codes`, and the index of its style for each alignment and font, or 0.
    by_code: HashMap<String, (usize, [usize; 16])>,
    codes: Vec<String>,
    /// Each style's code, and whether it is merged, wrapped, struck out and bold.
    styles: Vec<(usize, [bool; 4])>,
}

impl ExportStyles {
    pub(super) fn index_of(&mut self, appearance: StyleKey) -> usize {
        if appearance == StyleKey::default() {
            return 0;
        }
        let StyleKey {
            code,
            is_merged,
            is_wrapped,
            is_struck,
            is_bold,
        } = appearance;
        let (code, indexes) = match self.by_code.get_mut(code) {
            Some(known) => known,
            None => {
                self.codes.push(code.into());
                let new = (self.codes.len() - 1, [0; 16]);
                self.by_code.entry(code.into()).or_insert(new)
            }
        };
        let marks = [is_merged, is_wrapped, is_struck, is_bold];
        let [merged, wrapped, struck, bold] = marks.map(usize::from);
        let index = &mut indexes[merged * 8 + wrapped * 4 + struck * 2 + bold];
        if *index == 0 {
            self.styles.push((*code, marks));
            *index = self.styles.len();
        }
        *index
    }

    pub(super) fn write(&self, out: &mut PartSink) -> io::Result<()> {
        const PLAIN: &str = r#"fontId="0" fillId="0" borderId="0""#;
        write!(out, r#"<styleSheet xmlns="{MAIN}">"#)?;
        let numbers = self.write_codes(out)?;
        out.write_all(br#"<fonts count="4">"#)?;
        for marks in ["", "<strike/>", "<b/>", "<b/><strike/>"] {
            write!(
                out,
                r#"<font>{marks}<sz val="11"/><name val="Calibri"/><family val="2"/></font>"#
            )?;
        }
        out.write_all(
            concat!(
                "</fonts>",
                r#"<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>"#,
                r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
            )
            .as_bytes(),
        )?;
        write!(
            out,
            r#"<cellStyleXfs count="1"><xf numFmtId="0" {PLAIN}/></cellStyleXfs>"#
        )?;
        let count = self.styles.len() + 1;
        write!(
            out,
            r#"<cellXfs count="{count}"><xf numFmtId="0" {PLAIN} xfId="0"/>"#
        )?;
        for &(code, [is_merged, is_wrapped, is_struck, is_bold]) in &self.styles {
            let (number, font) = (numbers[code], u8::from(is_struck) + 2 * u8::from(is_bold));
            let vertical = if is_merged {
                r#" vertical="center""#
            } else {
                ""
            };
            let wrap = if is_wrapped { r#" wrapText="1""# } else { "" };
            write!(
                out,
                r#"<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1"><alignment{vertical}{wrap}/></xf>"#
            )?;
        }
        out.write_all(br#"</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"#)
    }

    /// Gives each code's number. A built-in format goes by its own, so that each reader's locale
    /// shapes it as before.
    fn write_codes(&self, out: &mut PartSink) -> io::Result<Vec<usize>> {
        let (mut numbers, mut own) = (Vec::new(), Vec::new());
        for code in &self.codes {
            numbers.push(built_in_number(code).map(usize::from).unwrap_or_else(|| {
                let number = FIRST_OWN_FORMAT + own.len();
                let code =
                    escape(code.replace(|c| c < ' ' || matches!(c, '\u{fffe}' | '\u{ffff}'), ""));
                own.push(format!(
                    r#"<numFmt numFmtId="{number}" formatCode="{code}"/>"#
                ));
                number
            }));
        }
        if !own.is_empty() {
            write!(
                out,
                r#"<numFmts count="{}">{}</numFmts>"#,
                own.len(),
                own.concat()
            )?;
        }
        Ok(numbers)
    }
}
