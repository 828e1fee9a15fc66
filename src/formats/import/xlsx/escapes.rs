//! The way of xlsx to spell what XML cannot hold, such as `_x000D_` for a carriage return.

use std::borrow::Cow;

use crate::formats::escaped_unit;
use crate::formats::import::rich::RichText;

/// As [`unescape`], and keeps each run at its characters.
pub(super) fn unescape_runs(rich: &mut RichText) {
    if !rich.text.contains("_x") {
        return;
    }
    let (mut text, mut done) = (String::new(), 0);
    for run in &mut rich.runs {
        text += &unescape(&rich.text[done..run.start]);
        done = std::mem::replace(&mut run.start, text.len());
    }
    rich.text = text + &unescape(&rich.text[done..]);
}

/// Turns each `_x000D_` into the UTF-16 unit that it names.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&b'_') {
        return text.into();
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(c) = rest.chars().next() {
        let is_complete = rest.as_bytes().get("_x000D".len()) == Some(&b'_');
        if let Some(unit) = escaped_unit(rest).filter(|_| is_complete) {
            units.push(unit);
            rest = &rest["_x000D_".len()..];
        } else {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            rest = &rest[c.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}
