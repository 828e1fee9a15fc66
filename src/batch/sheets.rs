//! What `--sheets` asks for, and which sheets of a file that is.

use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::formats::TableFile;

#[derive(Clone)]
pub(crate) enum SheetChoice {
    All,
    /// What stood between the commas: a sheet, or a span such as `2:11`, `Jan:Mar` or `2:`.
    Listed(Vec<String>),
}

impl FromStr for SheetChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<SheetChoice> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(SheetChoice::All);
        }
        let makes_sense = |item: &str| {
            let (first, last) = item.split_once(':').unwrap_or((item, item));
            match (number(first), number(last)) {
                (Some(0), _) => false,
                (Some(first), Some(last)) => first <= last,
                _ => !first.trim().is_empty(),
            }
        };
        if !text.split(',').all(makes_sense) {
            return Err(Error::new(
                "write all, names such as Jan,Feb or Jan:Jun, or numbers from 1 such as 2:11, 2: or 1,3",
            ));
        }
        Ok(SheetChoice::Listed(
            text.split(',').map(Into::into).collect(),
        ))
    }
}

impl SheetChoice {
    /// The indices of the sheets of `file`, in the order that they were asked for.
    pub(super) fn in_file(&self, file: &TableFile) -> Result<Vec<usize>> {
        let mut items = match self {
            SheetChoice::All => return Ok((0..sheet_count(file)).collect()),
            SheetChoice::Listed(items) => &items[..],
        };
        let mut indices = Vec::new();
        while let [item, rest @ ..] = items {
            // A sheet's name may have commas in it, so several items may be one name.
            let named = (2..=items.len()).rev().find_map(|taken| {
                let has_a_word = items[..taken].iter().any(|item| number(item).is_none());
                let index = file.find_sheet(&items[..taken].join(",")).ok();
                index.filter(|_| has_a_word).map(|index| (index, taken))
            });
            if let Some((index, taken)) = named {
                indices.push(index);
                items = &items[taken..];
            } else {
                indices.extend(span(file, item)?);
                items = rest;
            }
        }
        Ok(indices)
    }
}

/// Delimited text is one sheet without a name.
fn sheet_count(file: &TableFile) -> usize {
    file.sheets().len().max(1)
}

fn number(text: &str) -> Option<usize> {
    text.trim().parse().ok()
}

fn span(file: &TableFile, item: &str) -> Result<std::ops::RangeInclusive<usize>> {
    let (first, last) = match item.split_once(':') {
        None => (index(file, item)?, index(file, item)?),
        Some((first, "")) => (index(file, first)?, sheet_count(file) - 1),
        Some((first, last)) => (index(file, first)?, index(file, last)?),
    };
    if first > last {
        let cause = format!("in {item}, the first sheet comes after the second");
        return Err(Error::new(cause));
    }
    Ok(first..=last)
}

/// A number is a sheet's place. Only where the file has no such place is it a name, as `2026` may be.
fn index(file: &TableFile, sheet: &str) -> Result<usize> {
    let last = sheet_count(file);
    match number(sheet) {
        Some(number) if (1..=last).contains(&number) => Ok(number - 1),
        Some(number) => file.find_sheet(sheet).map_err(|_| {
            let cause = format!(
                "it has {}, so there is no sheet {number}",
                count(last, "sheet")
            );
            Error::new(cause).with_hint("an open end, as in 2:, stops at the last")
        }),
        None => file.find_sheet(sheet),
    }
}
