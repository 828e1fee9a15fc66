//! Rows of csv or tsv that wait in a temporary file until the number of columns is known.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::base::error::{Error, Result};
use crate::base::progress::Progress;

pub(super) struct Spool {
    file: File,
    delimiter: u8,
    /// From each of these offsets on, the rows have that many columns.
    widths: Vec<(u64, u32)>,
}

pub(super) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(unwritable)
}

fn unwritable(error: io::Error) -> Error {
    Error::io("write in", &std::env::temp_dir(), &error)
}

impl Spool {
    pub(super) fn new(delimiter: u8) -> Result<Spool> {
        Ok(Spool {
            file: temporary_file()?,
            delimiter,
            widths: Vec::new(),
        })
    }

    /// Where to write the next rows, which have `cols` columns.
    pub(super) fn rows_of(&mut self, cols: u32) -> Result<&mut File> {
        let offset = self.file.stream_position().map_err(unwritable)?;
        self.widths.push((offset, cols));
        Ok(&mut self.file)
    }

    /// Writes all the rows, each with as many empty fields at its end as make it `cols` wide.
    pub(super) fn copy_to(
        mut self,
        out: &mut File,
        cols: u32,
        progress: &Progress,
    ) -> io::Result<()> {
        let length = self.file.stream_position()?;
        self.file.rewind()?;
        let (mut rows, mut out) = (BufReader::new(self.file), BufWriter::new(out));
        let mut widths = self.widths.into_iter().peekable();
        let (mut line, mut padding) = (Vec::new(), Vec::new());
        let (mut offset, mut is_in_quotes) = (0, false);
        while rows.read_until(b'\n', &mut line)? > 0 {
            while let Some((_, width)) = widths.next_if(|&(start, _)| start <= offset) {
                padding = vec![self.delimiter; (cols - width) as usize];
            }
            offset += line.len() as u64;
            // A line break between quotes is part of a value, and does not end the row.
            is_in_quotes ^= memchr::memchr_iter(b'"', &line).count() % 2 == 1;
            if !is_in_quotes {
                line.pop();
                line.extend(&padding);
                line.push(b'\n');
            }
            out.write_all(&line)?;
            line.clear();
            progress.report(offset, length)?;
        }
        out.flush()
    }
}
