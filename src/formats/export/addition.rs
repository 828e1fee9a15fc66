//! The rules of `--append` and `--replace`, which are the same for a text file and a database:
//! which column goes under which, which old rows go, and when the new rows are refused.

use std::borrow::Cow;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::lineup::{Lineup, NamedColumn};
use super::options::ExportOptions;
use super::records::{Records, WriteFailure};
use super::schema::{FieldType, shown};
use crate::base::error::{Error, Result};
use crate::base::phrase::{count, listed};
use crate::base::text::brief;
use crate::syntax::{loosely, unbracket};
use crate::values::compose;

/// New records on their way under the rows of an output.
pub(super) struct Addition {
    /// The output as messages name it.
    output: String,
    /// The output's columns. With `--union` the new ones follow the old.
    pub(super) names: Vec<String>,
    /// For each column of the records, its index among those. A blank column has none.
    pub(super) places: Vec<Option<usize>>,
    rule: AdditionRule,
}

enum AdditionRule {
    /// The fingerprint of each new row in order, and those of them that no old row has had so far.
    Append(Vec<u128>, HashSet<u128>),
    Replace(ReplacedKeys),
}

/// The values that the new rows have in the column of `--replace`.
struct ReplacedKeys {
    /// That column's index in the output.
    place: usize,
    values: HashSet<String>,
    are_dates: bool,
}

impl Addition {
    /// `old_names` are the columns that `output` has.
    pub(super) fn new(
        records: &Records,
        types: &[FieldType],
        (output, old_names): (String, Vec<String>),
        options: &ExportOptions,
    ) -> Result<Addition, WriteFailure> {
        let column = |name, has_values| NamedColumn { name, has_values };
        let mut lineup = Lineup {
            columns: old_names.into_iter().map(|it| column(it, false)).collect(),
            origin: output,
        };
        let new = records.names.iter().zip(types);
        let new = new.map(|(name, &it)| column(name.clone(), it != FieldType::Empty));
        let places = lineup
            .place(&Vec::from_iter(new), options.union)
            .map_err(|error| {
                let hint = "row 1 is the header; RENAME gives a column the output's name, and \
                            --union takes the columns of both";
                error.at("the rows cannot be added").or_hint(hint)
            })?;
        let rule = match key_column(&records.names, options)? {
            Some(index) => AdditionRule::Replace(ReplacedKeys {
                place: places[index].unwrap_or_default(),
                values: values_of(records, index)?,
                are_dates: types[index] == FieldType::Date,
            }),
            None => {
                let all = fingerprints(records, &places)?;
                let unseen = all.iter().copied().collect();
                AdditionRule::Append(all, unseen)
            }
        };
        Ok(Addition {
            output: lineup.origin,
            names: lineup.columns.into_iter().map(|it| it.name).collect(),
            places,
            rule,
        })
    }

    /// The index in the output of the column of `--replace`.
    pub(super) fn key_place(&self) -> Option<usize> {
        match &self.rule {
            AdditionRule::Replace(keys) => Some(keys.place),
            AdditionRule::Append(..) => None,
        }
    }

    /// Whether an old row stays. `text_at` gives its value in a column of the output. It must be
    /// asked about every old row, or with `--replace` about one for each value of that column.
    pub(super) fn keeps<'a>(&mut self, text_at: impl Fn(usize) -> Cow<'a, str>) -> Result<bool> {
        let keys = match &mut self.rule {
            AdditionRule::Replace(keys) => keys,
            AdditionRule::Append(_, unseen) => {
                let texts = self.places.iter().flatten().map(|&place| text_at(place));
                unseen.remove(&fingerprint(texts));
                return Ok(true);
            }
        };
        let text = compose(text_at(keys.place));
        let (is_key, output) = (keys.values.contains(&*text), &self.output);
        let column = || shown(&self.names[keys.place]);
        if is_key && text.is_empty() {
            let cause = format!(
                "both the table and {output} have rows that are empty in {}, so it is unclear \
                 whether those are to be replaced",
                column()
            );
            return Err(Error::new(cause).with_hint("give every row a value there"));
        }
        // A spreadsheet that saves a CSV writes its dates in the user's own notation.
        let has_digit = || text.contains(|c: char| c.is_ascii_digit());
        if keys.are_dates && FieldType::of(&text) != FieldType::Date && has_digit() {
            let cause = format!(
                "{output} has {} in {}, and the table has ISO dates there, so they cannot be compared",
                brief(&text),
                column()
            );
            return Err(Error::new(cause).with_hint("make ISO dates of the old values, with DATE"));
        }
        Ok(!is_key)
    }

    /// Refuses if each new row equals one of the old rows, all of which must have been seen. Each
    /// input of a stack is judged alone, or `cellog *.csv` would add January again in February.
    pub(super) fn check_is_new(&self, records: &Records) -> Result<()> {
        let AdditionRule::Append(all, unseen) = &self.rule else {
            return Ok(());
        };
        let mut start = 0;
        for (input, end) in records.inputs() {
            let own = &all[std::mem::replace(&mut start, end as usize)..end as usize];
            if !own.is_empty() && !own.iter().any(|row| unseen.contains(row)) {
                let rows = count(own.len(), "row");
                let which = input.map_or("to be added".into(), |name| format!("of {name}"));
                let cause = format!("{} already has the {rows} {which}", self.output);
                return Err(Error::new(cause).with_hint(
                    "--replace COLUMN runs a month again; if the rows are new, add a column that \
                     tells them apart, as `COMPUTE [file] = FILE()` does",
                ));
            }
        }
        Ok(())
    }
}

/// The index among `names` of the column that `--replace` names, with or without its brackets.
pub(super) fn key_column(names: &[String], options: &ExportOptions) -> Result<Option<usize>> {
    let Some(typed) = options.replace.as_deref() else {
        return Ok(None);
    };
    let bare = (typed.starts_with('[') && typed.ends_with(']')).then(|| unbracket(typed));
    let bare = bare.as_deref();
    let named: Vec<usize> = (0..names.len())
        .filter(|&it| !names[it].is_empty())
        .collect();
    for wanted in [typed].into_iter().chain(bare) {
        for form in [str::to_owned, loosely] {
            let mut found = named.iter().filter(|&&it| form(&names[it]) == form(wanted));
            match (found.next(), found.next()) {
                (Some(&index), None) => return Ok(Some(index)),
                (Some(_), Some(_)) => {
                    let cause = format!("several columns are named {}", shown(wanted));
                    return Err(Error::new(cause).with_hint("give each a name of its own"));
                }
                (None, _) => {}
            }
        }
    }
    let names: Vec<String> = named.iter().map(|&index| shown(&names[index])).collect();
    let wanted = shown(bare.unwrap_or(typed));
    let error = Error::new(format!("--replace names {wanted}, which is no column"));
    Err(error.with_hint(format!("row 1 has {}", listed(&names, 12))))
}

fn values_of(records: &Records, index: usize) -> Result<HashSet<String>, WriteFailure> {
    let mut values = HashSet::default();
    records.visit(|chunk| {
        for &text in &chunk.columns[index] {
            let text = compose(text.into());
            if !values.contains(&*text) {
                values.insert(text.into_owned());
            }
        }
        Ok(())
    })?;
    Ok(values)
}

fn fingerprints(records: &Records, places: &[Option<usize>]) -> Result<Vec<u128>, WriteFailure> {
    let mut all = Vec::new();
    records.visit_rows(|row| {
        let placed = row.iter().zip(places).filter(|(_, place)| place.is_some());
        all.push(fingerprint(placed.map(|(&text, _)| text.into())));
        Ok(())
    })?;
    Ok(all)
}

/// It has 128 bits, so that two rows that differ never have the same in practice.
fn fingerprint<'a>(texts: impl Iterator<Item = Cow<'a, str>>) -> u128 {
    let mut bytes = smallvec::SmallVec::<[u8; 256]>::new();
    for text in texts {
        bytes.extend_from_slice(compose(text).as_bytes());
        // UTF-8 has no such byte.
        bytes.push(0xff);
    }
    xxh3_128(&bytes)
}
