//! Writing a Markdown table, whose header is row 1.

use std::io::{self, Write};

use super::job::ExportJob;

pub(super) fn write(job: &ExportJob, out: &mut impl Write) -> io::Result<()> {
    let mut escaped = String::new();
    job.visit_plain_rows(|row, entries| {
        for entry in entries {
            escape(entry.text, &mut escaped);
            write!(out, "| {escaped} ")?;
        }
        out.write_all(b"|\n")?;
        if row == 1 {
            writeln!(out, "{}|", "| --- ".repeat(entries.len()))?;
        }
        Ok(())
    })
}

/// So that no value becomes markup, or ends its cell or its row.
fn escape(text: &str, escaped: &mut String) {
    // Some sites take what lies between two dollar signs for mathematics.
    let has_dollars = text.matches('$').nth(1).is_some();
    escaped.clear();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\n' => escaped.push_str("<br>"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '~' | '[' | ']' => escaped.extend(['\\', c]),
            '$' if has_dollars => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
}
