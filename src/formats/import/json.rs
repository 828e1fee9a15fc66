//! Reading the JSON that `export` writes: full rows, and each group as a list of ranges.

use std::fmt;

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess};
use serde_json::value::RawValue;

use super::filler::Filler;
use super::input::Bytes;
use super::text;
use super::workbook::ReadSheet;
use crate::base::error::{Error, Result};
use crate::formats::range_of;
use crate::table::{Cell, Rect, Sheet, Size, StyleId};

#[derive(Deserialize)]
#[serde(expecting = "an object with rows")]
struct JsonTable<'a> {
    #[serde(borrow)]
    rows: &'a RawValue,
    #[serde(borrow)]
    merges: Option<&'a RawValue>,
}

pub(super) fn read(bytes: &Bytes, encoding: Option<&'static Encoding>) -> Result<ReadSheet> {
    let text = text::decode(bytes.all(), encoding.unwrap_or(UTF_8))?;
    if text.trim_start().starts_with('[') {
        return Err(foreign("it is a list"));
    }
    let document: JsonTable = serde_json::from_str(&text).map_err(foreign)?;

    let (mut filler, mut cell) = (Filler::default(), Cell { row: 0, col: 0 });
    visit_items(document.rows, "`rows`", |row| {
        bytes.progress().check()?;
        (cell.row, cell.col) = (cell.row.saturating_add(1), 0);
        visit_items(row, "a row", |value| {
            cell.col = cell.col.saturating_add(1);
            add(&mut filler, cell, value.get()).map_err(|error| error.at(cell))
        })
    })?;
    let mut sheet = filler.finish();
    if let Some(merges) = document.merges {
        visit_items(merges, "`merges`", |group| {
            bytes.progress().check()?;
            add_group(&mut sheet, group)
        })?;
    }
    Ok(ReadSheet {
        sheet,
        ..ReadSheet::default()
    })
}

/// `export` writes only strings and nulls. A number or a boolean keeps its spelling.
fn add(filler: &mut Filler, cell: Cell, json: &str) -> Result<()> {
    let string: String;
    let text = match json.as_bytes() {
        b"null" => "",
        [b'[' | b'{', ..] => return Err(foreign("a value is a list or an object")),
        [b'"', ..] => {
            string = serde_json::from_str(json).map_err(foreign)?;
            &string
        }
        _ => json,
    };
    filler.add(cell, text, StyleId::default())?;
    Ok(())
}

fn add_group(sheet: &mut Sheet, group: &RawValue) -> Result<()> {
    let mut first = None;
    visit_items(group, "a group", |range| {
        let is_inside =
            |rect: &Rect| Size::MAX.holds(rect.top_left()) && Size::MAX.holds(rect.bottom_right());
        let rect = range_of(range.get().trim_matches('"')).filter(is_inside);
        let rect = rect.ok_or_else(|| foreign("a merge is no range such as \"A1:B2\""))?;
        if rect.area() > 1 {
            sheet.merges.push(rect);
        }
        match first {
            Some(first) => sheet.links.push([first, rect.top_left()]),
            None => first = Some(rect.top_left()),
        }
        Ok(())
    })
}

fn foreign(cause: impl fmt::Display) -> Error {
    Error::new(format!("it is not the JSON that `export` writes: {cause}"))
        .with_hint(r#"import reads {"rows": [["a", null]], "merges": [["A1:B1"]]}; convert other JSON to CSV first"#)
}

/// Visits the items of a list one by one, so that a huge list is refused before it is held.
fn visit_items<'a>(
    list: &'a RawValue,
    what: &str,
    visit: impl FnMut(&'a RawValue) -> Result<()>,
) -> Result<()> {
    let mut items = Items {
        visit,
        failure: None,
    };
    let parsed = list.deserialize_seq(&mut items);
    match items.failure {
        Some(failure) => Err(failure),
        None => parsed.map_err(|_| foreign(format!("{what} is no list"))),
    }
}

struct Items<F> {
    visit: F,
    failure: Option<Error>,
}

impl<'a, F: FnMut(&'a RawValue) -> Result<()>> de::Visitor<'a> for &mut Items<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while self.failure.is_none()
            && let Some(item) = list.next_element()?
        {
            self.failure = (self.visit)(item).err();
        }
        Ok(())
    }
}
