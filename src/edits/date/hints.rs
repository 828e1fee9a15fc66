//! What to type when `DATE` cannot read a value, or can read it in two ways.
//!
//! A hint is a whole command that has been tried on the value, and says which date it gives.

use super::DateFormats;
use crate::base::text::brief;
use crate::edits::typing::{Typing, Unread};
use crate::syntax::spell_name;
use crate::values::{DateFormat, formats_for, is_digit};

/// The letters of a spreadsheet's formats, the longest of each kind first, and the field for each.
const SPREADSHEET_FIELDS: [(&str, &str); 10] = [
    ("yyyy", "%Y"),
    ("yy", "%y"),
    ("mmmm", "%B"),
    ("mmm", "%b"),
    ("hh:mm", "%H:%M"),
    ("mm", "%m"),
    ("m", "%m"),
    ("dd", "%d"),
    ("d", "%d"),
    ("ss", "%S"),
];

/// The hint for a word that is no format. It may be one as a spreadsheet writes it: `dd/mm/yyyy`.
pub(super) fn for_format(typed: &str) -> String {
    let (lower, mut format) = (typed.to_lowercase(), String::new());
    let mut rest = lower.as_str();
    while let Some(first) = rest.chars().next() {
        let mut fields = SPREADSHEET_FIELDS.iter();
        let (letters, field) = match fields.find(|(letters, _)| rest.starts_with(letters)) {
            Some(&known) => known,
            None if first.is_alphabetic() || first == '%' => break,
            None => (&rest[..first.len_utf8()], &rest[..first.len_utf8()]),
        };
        format += field;
        rest = &rest[letters.len()..];
    }
    match rest.is_empty() && format.contains('%') {
        true => format!("write it as {}", spell_name(&format)),
        false => "write it with %Y, %m and %d, as in %d/%m/%Y; `help date` has more".into(),
    }
}

/// The two latest readings of a text that has several. A year of one digit thus comes last.
fn two_readings<'a>(formats: &'a DateFormats, text: &str) -> Option<[(String, &'a DateFormat); 2]> {
    let mut readings = formats.readings(text);
    readings.sort_by(|a, b| b.0.cmp(&a.0));
    readings.truncate(2);
    readings.try_into().ok()
}

/// `can be 2026-02-01 by %d/%m/%Y or 2026-01-02 by %m/%d/%Y`, for a text with several readings.
pub(super) fn doubt(formats: &DateFormats, text: &str) -> Option<String> {
    let [(one, by_one), (other, by_other)] = two_readings(formats, text)?;
    let (by_one, by_other) = (by_one.as_str(), by_other.as_str());
    Some(match by_one == by_other {
        true => format!("can be {one} or {other}, since the fields of {by_one} touch"),
        false => format!("can be {one} by {by_one} or {other} by {by_other}"),
    })
}

pub(super) fn hint(typing: &Typing, formats: &DateFormats, unread: &Unread) -> String {
    let hinter = DateHinter {
        typing,
        formats,
        unread,
    };
    let (cell, text) = (unread.cell, unread.first());
    if let Some([(one, _), (other, _)]) = two_readings(formats, text) {
        let by_hand = format!("say which it is with `SET {cell} {one}` or `SET {cell} {other}`");
        let for_all = hinter.lost_zero().or_else(|| hinter.one_format_for_all());
        return for_all.map_or(by_hand.clone(), |hint| format!("{hint}; or else {by_hand}"));
    }
    if !text.contains(is_digit) {
        let line = formats.command(&unread.as_missing(typing));
        return format!("if {} stands for no value, type `{line}`", brief(text));
    }
    hinter.other_formats().unwrap_or_else(|| {
        format!(
            "a date must fit {}, have a year, and be a day of the calendar; correct {cell} with \
             SET, or add its format with --or, which `help date` explains",
            formats.list[0].as_str()
        )
    })
}

struct DateHinter<'a> {
    typing: &'a Typing,
    formats: &'a DateFormats,
    unread: &'a Unread<'a>,
}

impl DateHinter<'_> {
    /// Whether these formats read every value of the edit that has digits.
    fn read_all(&self, formats: &DateFormats) -> bool {
        let is_date = |text: &str| text.contains(is_digit) && !self.typing.is_missing(text);
        let refused = |text: &str| is_date(text) && formats.read(text).is_none();
        self.unread.find(refused).is_none()
    }

    /// For `10126`, which is what a spreadsheet makes of `010126`.
    fn lost_zero(&self) -> Option<String> {
        let text = self.unread.first();
        let iso = self.formats.read(&format!("0{text}"))?;
        text.bytes().all(|byte| byte.is_ascii_digit()).then(|| {
            format!(
                "if it is {iso} and has lost a leading zero, first type `SUB ^\\d{{{}}}$ 0$0 {}`",
                text.len(),
                self.typing.range
            )
        })
    }

    /// For a value that two formats read differently, where the other values show which is right.
    fn one_format_for_all(&self) -> Option<String> {
        let alone = self
            .formats
            .list
            .iter()
            .map(|it| self.formats.with(vec![it.clone()]));
        let fitting: Vec<DateFormats> = alone.filter(|it| self.read_all(it)).collect();
        let [only] = &fitting[..] else {
            return None;
        };
        let line = only.command(self.typing);
        Some(format!(
            "only {} fits every value, so type `{line}`",
            only.list[0].as_str()
        ))
    }

    /// Up to two commands that read the first of the refused values, each in another way.
    fn other_formats(&self) -> Option<String> {
        let text = self.unread.first();
        let (mut for_all, mut for_some) = (Vec::new(), Vec::new());
        for guess in formats_for(text, self.formats.list[0].as_str()) {
            let alone = self.formats.with(vec![guess]);
            let Some(iso) = alone.read(text) else {
                continue;
            };
            match self.read_all(&alone) {
                true => for_all.push((iso, alone)),
                false => for_some.push((
                    iso,
                    self.formats
                        .with([&self.formats.list[..], &alone.list].concat()),
                )),
            }
        }
        let mut offers = if for_all.is_empty() {
            for_some
        } else {
            for_all
        };
        offers.dedup_by(|later, earlier| later.0 == earlier.0);
        let offer = |(iso, formats): &(String, DateFormats)| {
            format!("is {iso}, type `{}`", formats.command(self.typing))
        };
        let offers: Vec<String> = offers.iter().take(2).map(offer).collect();
        (!offers.is_empty()).then(|| format!("if {} {}", brief(text), offers.join("; if it ")))
    }
}
