//! Which character separates the fields of a text file.

use std::cmp::Reverse;

use super::fields::{field, line_end};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::formats::import::workbook::ReadSheet;

/// How many records are looked at.
const SAMPLE: usize = 200;
/// The delimiter of a file of one column. No text has this byte.
pub(super) const NONE: u8 = 0;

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
        && (unquoted.is_none() || TrialSplit::of(rest, true, *delimiter).records_split() > 0);
    if is_declaration {
        (Some(*delimiter), rest)
    } else {
        (None, text)
    }
}

/// The first records of a text, as one delimiter would split them.
struct TrialSplit {
    delimiter: u8,
    /// How many fields each record has. Lines of white space are no records.
    widths: Vec<usize>,
    /// How many records come before the first blank line that follows one.
    before_blank: Option<usize>,
    /// How many quotes are left within values.
    quotes: usize,
}

impl TrialSplit {
    fn of(text: &str, is_whole: bool, delimiter: u8) -> TrialSplit {
        let mut split = TrialSplit {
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

    fn name(&self) -> &'static str {
        match self.delimiter {
            b'\t' => "tabs",
            b',' => "commas",
            _ => "semicolons",
        }
    }
}

/// `usual` is the one that the file's name suggests. `is_whole` says that the file ends with `text`.
/// Warnings and doubts go into `content`.
pub(super) fn detect(text: &str, is_whole: bool, usual: u8, content: &mut ReadSheet) -> Result<u8> {
    let [tabs, commas, semicolons, pipes] =
        b"\t,;|".map(|byte| TrialSplit::of(text, is_whole, byte));
    if usual == b'\t' && tabs.records_split() > 0 {
        return Ok(usual);
    }
    let others = [&tabs, &commas, &semicolons];
    // Values often have pipes, so nothing less will do. A title is known by the blank line below it.
    let below_title = pipes
        .before_blank
        .filter(|&title| title + 1 < pipes.widths.len());
    let is_even = |split: &TrialSplit| {
        let title = split.before_blank.filter(|_| below_title.is_some());
        split.is_even_from(0) || title.is_some_and(|title| split.is_even_from(title))
    };
    if is_even(&pipes) && !others.into_iter().any(is_even) {
        return Ok(b'|');
    }
    let best = best_of(others, text, usual, &mut content.warnings)?;
    let piped = pipes.records_split();
    let is_a_better_fit =
        piped > best.map_or(1, TrialSplit::records_split) && pipes.steadiness() > 1;
    let delimiter = best.map_or(usual, |best| best.delimiter);
    if is_a_better_fit && piped * 2 > pipes.widths.len() {
        let doubt = Doubt::new(
            DoubtKind::UnevenSplit,
            "most lines split at |, but not all alike",
            format!(
                "add `--delimiter '|'` to split there, or `--delimiter {}` not to",
                spelled(delimiter)
            ),
        );
        content
            .doubts
            .push(doubt.guessing("the lines are not split there"));
    }
    if delimiter == b','
        && commas.widths.first() == Some(&1)
        && is_one_column(text, is_whole, content)
    {
        return Ok(NONE);
    }
    Ok(delimiter)
}

fn spelled(delimiter: u8) -> &'static str {
    match delimiter {
        b'\t' => "tab",
        b';' => "';'",
        _ => ",",
    }
}

/// Whether the commas of a text whose first line has none belong to its values, as those of `1,5`
/// and `Seoul, Korea` do. They part fields if the first line is a title.
fn is_one_column(text: &str, is_whole: bool, content: &mut ReadSheet) -> bool {
    let is_quoted =
        |line: &str| line.starts_with('"') && line.ends_with('"') && line.matches('"').count() == 2;
    let is_parted = |line: &&str| line.contains(',') && !is_quoted(line);
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = text.trim_start().split(line_end).map(str::trim).peekable();
    let header = std::iter::from_fn(|| lines.next_if(|line| !is_parted(line))).last();
    let is_below_blank = header == Some("");
    let lines = lines.filter(|line| !line.is_empty()).take(SAMPLE);
    let (parted, whole): (Vec<&str>, Vec<&str>) = lines.partition(is_parted);
    if parted.is_empty() || header.is_none() {
        return parted.is_empty() && !is_whole;
    }
    let is_phrase =
        |line: &&str| line.matches(',').count() == 1 && line.contains(", ") && !line.contains('"');
    if parted.iter().all(|line| is_figure(line)) {
        if !is_below_blank {
            return true;
        }
    } else if is_below_blank || !parted.iter().all(is_phrase) {
        return false;
    } else if whole.len() > parted.len() {
        return true;
    }
    let doubt = Doubt::new(
        DoubtKind::CommaInValue,
        format!(
            "the first line has no comma, so {} may be one value or two",
            quoted(parted[0])
        ),
        "add `--delimiter ,` to split at the commas, or `--delimiter ';'` to keep one column",
    );
    content.doubts.push(doubt.guessing(match is_below_blank {
        true => "the lines are split at their commas",
        false => "it is read as one column",
    }));
    !is_below_blank
}

/// Whether a line is one number with commas in it, such as `1,5`, `-1.200,50 €` or `12,000,000`.
fn is_figure(line: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = line.trim_matches(|c: char| !is_digit(c) && c != ',');
    // A unit stands apart, so `Q1,5` is a label and a number.
    let is_label = line[..line.find(digits).unwrap_or(0)].ends_with(char::is_alphabetic);
    let Some((whole, last)) = digits.rsplit_once(',') else {
        return false;
    };
    let mut groups = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'']);
    let is_number = |part: &str| !part.is_empty() && part.chars().all(is_digit);
    let (last, fraction) = last.split_once('.').unwrap_or((last, "0"));
    let parts_thousands = whole.contains(',') || digits.len() > whole.len() + 1 + last.len();
    let first = groups.next().unwrap_or_default();
    !is_label
        && [first, last, fraction].into_iter().all(is_number)
        && groups.all(|group| is_number(group) && group.len() == 3 && first.len() <= 3)
        && (!parts_thousands || (last.len() == 3 && first.len() <= 3 && !whole.contains('.')))
}

fn best_of<'a>(
    [tabs, commas, semicolons]: [&'a TrialSplit; 3],
    text: &str,
    usual: u8,
    warnings: &mut Vec<String>,
) -> Result<Option<&'a TrialSplit>> {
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
