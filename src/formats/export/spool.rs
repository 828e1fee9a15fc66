//! The rows of a stack, which wait in a temporary file until its columns and their types are known.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};

use crate::base::error::{Error, Result};

/// These end a value and a row. UTF-8 has neither byte.
const VALUE_END: u8 = 0xff;
const ROW_END: u8 = 0xfe;
/// No more rows are read at a time once they take this many bytes.
const MOST_BYTES: usize = 1 << 25;

pub(crate) struct Spool {
    file: io::BufWriter<File>,
    rows: u64,
    /// The name of each input, and how many rows there were at its end.
    inputs: Vec<(String, u64)>,
}

pub(crate) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(unwritable)
}

fn unwritable(error: io::Error) -> Error {
    Error::io("write in", &std::env::temp_dir(), &error)
}

impl Spool {
    pub(crate) fn new() -> Result<Spool> {
        Ok(Spool {
            file: io::BufWriter::with_capacity(1 << 16, temporary_file()?),
            rows: 0,
            inputs: Vec::new(),
        })
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn add(&mut self, row: &[&str]) -> Result<()> {
        for text in row {
            self.file.write_all(text.as_bytes()).map_err(unwritable)?;
            self.file.write_all(&[VALUE_END]).map_err(unwritable)?;
        }
        self.rows += 1;
        self.file.write_all(&[ROW_END]).map_err(unwritable)
    }

    pub(super) fn inputs(&self) -> &[(String, u64)] {
        &self.inputs
    }

    /// Says which input the latest rows are from. They can be read only after this.
    pub(super) fn end_input(&mut self, name: &str) -> Result<()> {
        self.inputs.push((name.into(), self.rows));
        self.file.flush().map_err(unwritable)
    }

    /// Gives `take` up to `height` rows at a time, as their number and their `cols` columns. A row
    /// that was added when there were fewer columns is empty in the later ones.
    pub(super) fn read<E: From<io::Error>>(
        &self,
        cols: usize,
        height: usize,
        mut take: impl FnMut(usize, Vec<Vec<&str>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut file = BufReader::with_capacity(1 << 16, self.file.get_ref());
        file.rewind()?;
        let mut bytes = Vec::new();
        while !file.fill_buf()?.is_empty() {
            let mut ends = Vec::new();
            bytes.clear();
            while ends.len() < height
                && bytes.len() < MOST_BYTES
                && file.read_until(ROW_END, &mut bytes)? > 0
            {
                ends.push(bytes.len());
            }
            let (mut columns, mut start) = (vec![Vec::new(); cols], 0);
            for &end in &ends {
                let mut values = bytes[start..end - 1].split(|&byte| byte == VALUE_END);
                for column in &mut columns {
                    let text = str::from_utf8(values.next().unwrap_or_default());
                    column.push(text.map_err(io::Error::other)?);
                }
                start = end;
            }
            take(ends.len(), columns)?;
        }
        Ok(())
    }
}
