//! What an ods cell holds.
//!
//! A cell stores its type, its value and the text that it shows. Leading zeros and the decimals of a
//! percentage are read from that text, which saves working out which section of its format applies.

use crate::formats::import::cells::FileValue;
use crate::formats::import::rich::RichText;
use crate::formats::import::xml::{self, Tag};

/// The attributes of a cell.
#[derive(Default)]
pub(super) struct OdsValue {
    pub(super) repeats: Option<u32>,
    /// The rows and the columns of its merge.
    pub(super) spanned: [Option<u32>; 2],
    pub(super) style: Option<String>,
    kind: String,
    is_error: bool,
    pub(super) has_formula: bool,
    number: Option<String>,
    moment: Option<String>,
    truth: Option<bool>,
    text: Option<String>,
}

impl OdsValue {
    pub(super) fn of(tag: &Tag) -> OdsValue {
        let mut value = OdsValue::default();
        for (name, text) in tag.attributes() {
            match name {
                "number-columns-repeated" => value.repeats = xml::number(&text),
                "number-rows-spanned" => value.spanned[0] = xml::number(&text),
                "number-columns-spanned" => value.spanned[1] = xml::number(&text),
                // LibreOffice adds a second type, in a namespace of its own.
                "value-type" if text == "error" => value.is_error = true,
                "value-type" if value.kind.is_empty() => value.kind = text.into(),
                "style-name" => value.style = Some(text.into()),
                "formula" => value.has_formula = true,
                "value" => value.number = Some(text.into()),
                "date-value" | "time-value" => value.moment = Some(text.into()),
                "boolean-value" => value.truth = Some(xml::is_true(&text)),
                "string-value" => value.text = Some(text.into()),
                _ => {}
            }
        }
        value
    }

    pub(super) fn is_uncomputed(&self) -> bool {
        self.has_formula && self.kind.is_empty() && self.text.is_none()
    }

    pub(super) fn is_date(&self) -> bool {
        self.kind == "date"
    }

    pub(super) fn is_time(&self) -> bool {
        self.kind == "time"
    }

    /// Many writers store an error as 0 or as empty text, and have it only in what the cell shows.
    fn hides_error(&self, shown: &str) -> bool {
        let is_zero = |number: &String| number.trim().parse() == Ok(0.0);
        is_error(shown)
            && match &self.text {
                Some(text) => text.is_empty(),
                None => self.has_formula || self.number.as_ref().is_some_and(is_zero),
            }
    }

    /// Its value, and a format code for it.
    pub(super) fn read<'a>(&'a self, rich: &'a RichText) -> (FileValue<'a>, String) {
        let shown = rich.text.as_str();
        let data = match (self.kind.as_str(), &self.number) {
            _ if self.is_error || self.hides_error(shown) => Some(FileValue::Error(shown)),
            // LibreOffice stores a boolean from another format as a number that is shown as one.
            ("float", _) if matches!(shown, "TRUE" | "FALSE") => {
                Some(FileValue::Boolean(shown == "TRUE"))
            }
            ("percentage", Some(number)) => {
                return (FileValue::Digits(number), format!("0{}%", decimals(shown)));
            }
            ("float" | "currency", Some(number)) => {
                return (
                    FileValue::Digits(number),
                    padded_code(number, shown).unwrap_or_default(),
                );
            }
            ("date" | "time", _) => self.moment.as_deref().map(FileValue::Iso),
            ("boolean", _) => self.truth.map(FileValue::Boolean),
            _ => self
                .text
                .as_deref()
                .filter(|&text| text != shown)
                .map(FileValue::Text),
        };
        (data.unwrap_or(FileValue::Rich(rich)), String::new())
    }
}

/// Such as `#DIV/0!`, `#N/A`, the German `#WERT!` and `#NV`, or LibreOffice's own `Err:502`.
fn is_error(shown: &str) -> bool {
    if let Some(code) = shown.strip_prefix("Err:") {
        return code.parse::<u16>().is_ok();
    }
    shown.strip_prefix('#').is_some_and(|name| {
        let has_digit = name
            .replace("/0", "")
            .contains(|c: char| c.is_ascii_digit());
        name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) && !has_digit
    })
}

/// Whether it has a time such as `0:00` in it.
pub(super) fn has_clock_time(shown: &str) -> bool {
    let mut threes = shown.as_bytes().windows(3);
    threes.any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']))
}

/// `.00` for a text that shows two decimals.
fn decimals(shown: &str) -> String {
    let fraction = shown.rsplit_once(['.', ',']).unwrap_or_default().1;
    match fraction.bytes().take_while(u8::is_ascii_digit).count() {
        0 => String::new(),
        digits => format!(".{}", "0".repeat(digits)),
    }
}

/// A code such as `00000`, if the digits that are shown are zeros and then those of the number.
fn padded_code(number: &str, shown: &str) -> Option<String> {
    let shown = &shown[shown.find(|c: char| c.is_ascii_digit())?..];
    if !shown.starts_with('0') || shown.contains("E+") || shown.contains("E-") {
        return None;
    }
    let size = number.trim().parse::<f64>().ok()?.abs();
    let digits_of = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    if size < 1.0 {
        // Only the zeros before the decimal point or a fraction can be told from the number's own.
        let whole = shown
            .split(['.', ',', ' '])
            .next()
            .filter(|whole| !whole.contains('/'));
        let whole = digits_of(whole?);
        let zeros = whole.len() - whole.trim_start_matches('0').len();
        return (zeros > 1).then(|| "0".repeat(zeros) + &decimals(shown));
    }
    // In `0.1234` for 1234, the format only scales the number.
    let marks = shown
        .trim_end_matches(|c: char| !c.is_ascii_digit())
        .replace(|c: char| c.is_ascii_digit(), "");
    if matches!(&*marks, "." | ",") && shown[1..].starts_with(&marks) {
        return None;
    }
    let digits = digits_of(shown);
    let unpadded = digits.trim_start_matches('0');
    let wholes = [size.trunc(), size.round()].map(|whole| whole.to_string());
    let whole = wholes.iter().find(|whole| unpadded.starts_with(*whole))?;
    let fraction = if unpadded.len() > whole.len() {
        decimals(shown)
    } else {
        String::new()
    };
    Some("0".repeat(digits.len() - unpadded.len() + whole.len()) + &fraction)
}
