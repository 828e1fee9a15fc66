//! Which character separates the fields of a text file.

use crate::error::{Error, Result};

const CANDIDATES: [(u8, &str); 3] = [(b'\t', "tabs"), (b',', "commas"), (b';', "semicolons")];
/// How many records are looked at.
const SAMPLE: usize = 200;

pub(super) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// The delimiter that a first line such as `sep=;` declares, and the text after that line.
pub(super) fn declared(text: &str) -> (Option<u8>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let first = first.trim_end_matches('\r');
    // In quotes it may as well be a value, so then the delimiter must also be in use.
    let unquoted = first
        .strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'));
    let unquoted = unquoted.filter(|inside| {
        inside
            .chars()
            .last()
            .is_some_and(|delimiter| rest.contains(delimiter))
    });
    match unquoted.unwrap_or(first).as_bytes() {
        &[ref key @ .., b'=', delimiter] if key.eq_ignore_ascii_case(b"sep") => {
            (Some(delimiter), rest)
        }
        _ => (None, text),
    }
}

/// How well a delimiter makes a table of the text. Greater is better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Fewer quotes left within fields mean that more of them stood where quotes belong.
    quotes: std::cmp::Reverse<usize>,
    /// The longest run of records with the same number of fields, two or more.
    steady: usize,
    split: usize,
}

/// `usual` is the one that the file's name suggests. Another wins only if it splits most records
/// from the first that it splits, and two of them alike. That passes over a title, and over a stray
/// one in a lone column.
pub(super) fn detect(text: &str, usual: u8, warnings: &mut Vec<String>) -> Result<u8> {
    let mut fits: Vec<(Fit, u8, &str)> = Vec::new();
    let mut splits_all = false;
    for (delimiter, name) in CANDIDATES {
        let records: Vec<csv::ByteRecord> = reader(text, delimiter)
            .into_byte_records()
            .take(SAMPLE)
            .flatten()
            .collect();
        let widths: Vec<usize> = records
            .iter()
            .map(csv::ByteRecord::len)
            .skip_while(|&width| width < 2)
            .collect();
        let fit = Fit {
            steady: widths
                .chunk_by(|a, b| a == b)
                .filter(|run| run[0] > 1)
                .map(<[_]>::len)
                .max()
                .unwrap_or(0),
            split: widths.iter().filter(|&&width| width > 1).count(),
            quotes: std::cmp::Reverse(
                records
                    .iter()
                    .map(|record| memchr::memchr_iter(b'"', record.as_slice()).count())
                    .sum(),
            ),
        };
        // Most writers leave the commas in a tsv file's lone column bare, so there the evidence must be stronger.
        let enough = if usual == b'\t' {
            fit.steady > 1 && fit.split * 2 > records.len()
        } else {
            fit.split * 2 > widths.len() && (fit.steady > 1 || fit.split == records.len())
        };
        if delimiter == usual && usual == b'\t' && fit.split > 0 {
            return Ok(usual);
        }
        // If commas split every record, semicolons must do as much.
        splits_all |=
            delimiter == b',' && fit.split == records.len() && !commas_are_within_values(text);
        if splits_all && fit.split < records.len() {
            continue;
        }
        if enough || (delimiter == usual && fit.split > 0) {
            fits.push((fit, delimiter, name));
        }
    }
    fits.sort_by_key(|&(fit, ..)| std::cmp::Reverse(fit));
    match fits[..] {
        [] => Ok(usual),
        [(best, b',', _), (next, other, name), ..]
            if (best.quotes, best.steady) == (next.quotes, next.steady)
                && commas_are_within_values(text) =>
        {
            warnings.push(format!(
                "split at {name}, though commas fit too; `--delimiter ,` splits at those"
            ));
            Ok(other)
        }
        [(best, b',', first), (next, _, second), ..] if best == next => Err(Error::new(format!(
            "its lines split as well at {first} as at {second}"
        ))
        .with_hint("say which with --delimiter , or --delimiter \";\"")),
        [(_, best, _), ..] => Ok(best),
    }
}

/// Whether every comma stands between two digits or before a space, as in `1,5;Seoul, Korea`.
fn commas_are_within_values(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b',', bytes)
        .take(SAMPLE * 10)
        .all(|at| {
            matches!(
                bytes[at.saturating_sub(1)..],
                [b'0'..=b'9', b',', b'0'..=b'9', ..] | [_, b',', b' ', ..]
            )
        })
}
