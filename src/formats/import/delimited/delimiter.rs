//! Which character separates the fields of a text file.

use std::cmp::Reverse;

use super::fields::{field, line_end};
use crate::base::error::{Error, Result};

/// How many records are looked at.
const SAMPLE: usize = 200;

/// The delimiter that a first line such as `sep=;` declares, and the text after that line.
pub(super) fn declared(text: &str) -> (Option<u8>, &str) {
    let (first, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
    let rest = &rest[line_end(rest.as_bytes())..];
    let unquoted = first
        .strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'));
    let Some((key, [delimiter, padding @ ..])) =
        unquoted.unwrap_or(first).as_bytes().split_at_checked(4)
    else {
        return (None, text);
    };
    let is_declaration = key.eq_ignore_ascii_case(b"sep=")
        && delimiter.is_ascii()
        && *delimiter != b'"'
        && padding.iter().all(|byte| byte == delimiter || *byte == b' ')
        // In quotes it may as well be a value, so then the delimiter must also be in use.
        && (unquoted.is_none() || Split::of(rest, true, *delimiter).records_split() > 0);
    if is_declaration {
        (Some(*delimiter), rest)
    } else {
        (None, text)
    }
}

/// The first records of a text, as one delimiter would split them.
struct Split {
    delimiter: u8,
    /// How many fields each record has. Lines of white space are no records.
    widths: Vec<usize>,
    /// How many records come before the first blank line that follows one.
    before_blank: Option<usize>,
    /// How many quotes are left within values.
    quotes: usize,
}

impl Split {
    fn of(text: &str, is_whole: bool, delimiter: u8) -> Split {
        let mut split = Split {
            delimiter,
            widths: Vec::new(),
            before_blank: None,
            quotes: 0,
        };
        let (mut at, mut width) = (0, 1);
        while at <= text.len() && split.widths.len() < SAMPLE {
            let field = field(text, at, delimiter);
            split.quotes += field.value.matches('"').count();
            at += field.length;
            let ends_line = line_end(&text.as_bytes()[at..]);
            if ends_line == 0 && at < text.len() {
                (at, width) = (at + 1, width + 1);
                continue;
            }
            let is_cut = ends_line == 0 && !is_whole && !split.widths.is_empty();
            if (width > 1 || !field.value.trim().is_empty()) && !is_cut {
                split.widths.push(width);
            } else if !split.widths.is_empty() {
                split.before_blank.get_or_insert(split.widths.len());
            }
            (at, width) = (at + ends_line.max(1), 1);
        }
        split
    }

    fn records_split(&self) -> usize {
        self.widths.iter().filter(|&&width| width > 1).count()
    }

    fn splits_all(&self) -> bool {
        self.records_split() == self.widths.len()
    }

    /// Whether all records from this one on have the same number of fields, two or more.
    fn is_even_from(&self, first: usize) -> bool {
        let widths = &self.widths[first..];
        widths
            .first()
            .is_some_and(|&usual| usual > 1 && widths.iter().all(|&width| width == usual))
    }

    /// The longest run of records with the same number of fields, two or more.
    fn steadiness(&self) -> usize {
        let runs = self.widths.chunk_by(|a, b| a == b).filter(|run| run[0] > 1);
        runs.map(<[_]>::len).max().unwrap_or(0)
    }

    /// How well it makes a table. Fewer quotes left within values mean that more stood where quotes belong.
    fn fit(&self) -> (Reverse<usize>, usize, usize) {
        (
            Reverse(self.quotes),
            self.steadiness(),
            self.records_split(),
        )
    }

    /// Whether it may win though the file's name suggests `usual`. It must split most records from
    /// the first that it splits, and two of them alike. That passes over a title, and over a stray
    /// one in a lone column.
    fn is_credible(&self, usual: u8) -> bool {
        let title = self.widths.iter().take_while(|&&width| width < 2).count();
        let is_steady = self.steadiness() > 1;
        if self.delimiter == usual {
            self.records_split() > 0
        } else if usual == b'\t' {
            // Most writers leave the commas in a tsv file's lone column bare, so the evidence must be stronger.
            is_steady && self.records_split() * 2 > self.widths.len()
        } else {
            self.records_split() * 2 > self.widths.len() - title && (is_steady || self.splits_all())
        }
    }

    /// Whether it makes two fields of some records, but leaves the first whole.
    fn is_wider_than_its_header(&self) -> bool {
        self.widths.first() == Some(&1) && self.widths.iter().max() == Some(&2)
    }

    fn name(&self) -> &'static str {
        match self.delimiter {
            b'\t' => "tabs",
            b',' => "commas",
            _ => "semicolons",
        }
    }
}

/// `usual` is the one that the file's name suggests. `is_whole` says that the file ends with `text`.
pub(super) fn detect(
    text: &str,
    is_whole: bool,
    usual: u8,
    warnings: &mut Vec<String>,
) -> Result<u8> {
    let [tabs, commas, semicolons, pipes] = b"\t,;|".map(|byte| Split::of(text, is_whole, byte));
    if usual == b'\t' && tabs.records_split() > 0 {
        return Ok(usual);
    }
    let others = [&tabs, &commas, &semicolons];
    // Values often have pipes, so nothing less will do. A title is known by the blank line below it.
    let below_title = pipes
        .before_blank
        .filter(|&title| title + 1 < pipes.widths.len());
    let is_even = |split: &Split| {
        let title = split.before_blank.filter(|_| below_title.is_some());
        split.is_even_from(0) || title.is_some_and(|title| split.is_even_from(title))
    };
    if is_even(&pipes) && !others.into_iter().any(is_even) {
        return Ok(b'|');
    }
    let best = best_of(others, text, usual, warnings)?;
    let piped = pipes.records_split();
    let is_a_better_fit = piped > best.map_or(1, Split::records_split) && pipes.steadiness() > 1;
    if is_a_better_fit && piped * 2 > pipes.widths.len() {
        warnings
            .push("most lines split at |, but not all alike; `--delimiter |` splits there".into());
    }
    let delimiter = best.map_or(usual, |best| best.delimiter);
    let may_be_one_column = commas.is_wider_than_its_header() && are_commas_in_values(text);
    if delimiter == b',' && may_be_one_column {
        warnings.push(
            "split at commas, though the first line has none; if this is one column with values such as 1,5, give `--delimiter \";\"`"
                .into(),
        );
    }
    Ok(delimiter)
}

fn best_of<'a>(
    [tabs, commas, semicolons]: [&'a Split; 3],
    text: &str,
    usual: u8,
    warnings: &mut Vec<String>,
) -> Result<Option<&'a Split>> {
    let are_commas_in_values = are_commas_in_values(text);
    let mut splits = vec![tabs, commas];
    // If commas split every record, semicolons must do as much.
    if semicolons.splits_all() || !commas.splits_all() || are_commas_in_values {
        splits.push(semicolons);
    }
    splits.retain(|split| split.is_credible(usual));
    splits.sort_by_key(|split| Reverse(split.fit()));
    if let [best, next, ..] = splits[..]
        && best.delimiter == b','
    {
        let name = next.name();
        if are_commas_in_values
            && (best.quotes, best.steadiness()) == (next.quotes, next.steadiness())
        {
            warnings.push(format!(
                "split at {name}, though commas fit too; `--delimiter ,` splits at those"
            ));
            return Ok(Some(next));
        }
        if best.fit() == next.fit() {
            return Err(
                Error::new(format!("its lines split as well at commas as at {name}"))
                    .with_hint("say which with --delimiter , or --delimiter \";\""),
            );
        }
    }
    Ok(splits.first().copied())
}

/// Whether every comma stands between two digits or before a space, as in `1,5;Seoul, Korea`.
fn are_commas_in_values(text: &str) -> bool {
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
