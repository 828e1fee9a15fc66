//! The number formats of an ods file, which it gives as elements, spelled as the codes of a workbook.
//!
//! These codes are part of a cell's look. Its value does not depend on them.

use foldhash::HashMap;

use crate::formats::import::formats::{LONGEST_CODE, MOST_STYLES};
use crate::formats::import::xml::Tag;

/// A format shows no more digits on either side of its point.
const MOST_PLACES: u32 = 30;

#[derive(Default)]
pub(super) struct DataStyles {
    by_name: HashMap<String, DataStyle>,
    open: Option<(String, DataStyle)>,
    /// The text so far of the open element, if that is a piece of literal text or a currency symbol.
    literal: Option<String>,
}

#[derive(Default)]
struct DataStyle {
    code: String,
    /// Whether its first unit of time runs on past a day or an hour.
    is_duration: bool,
    /// The styles that apply in its place, each with its condition, such as `>=0`.
    others: Vec<(String, String)>,
}

impl DataStyles {
    /// It is empty for General, and for a style that is not known.
    pub(super) fn code(&self, name: &str) -> String {
        let Some(style) = self.by_name.get(name) else {
            return String::new();
        };
        let conditions: Vec<&str> = style.others.iter().map(|other| &*other.0).collect();
        let is_usual = matches!(conditions[..], [">=0"] | [">0", "<0"] | [">0", "<0", "=0"]);
        let mut code = String::new();
        for (condition, other) in &style.others {
            if !is_usual {
                code += &format!("[{condition}]");
            }
            code += self.by_name.get(other).map_or("", |other| &other.code);
            code.push(';');
        }
        code + &style.code
    }

    pub(super) fn open(&mut self, tag: &Tag) {
        let Some((_, style)) = &mut self.open else {
            if is_data_style(tag.name()) {
                let style = DataStyle {
                    is_duration: tag.is("truncate-on-overflow", "false"),
                    ..DataStyle::default()
                };
                self.open = Some((tag.string("name"), style));
            }
            return;
        };
        match tag.name() {
            "text" | "currency-symbol" => self.literal = Some(String::new()),
            "map" if style.others.len() < 3 => {
                let condition = tag.string("condition").replace("value()", "");
                style
                    .others
                    .push((condition, tag.string("apply-style-name")));
            }
            "hours" | "minutes" | "seconds" if std::mem::take(&mut style.is_duration) => {
                style.add(&format!("[{}]", symbols(tag)));
            }
            _ => style.add(&symbols(tag)),
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        if let Some(literal) = self
            .literal
            .as_mut()
            .filter(|literal| literal.len() < LONGEST_CODE)
        {
            literal.push_str(text);
        }
    }

    pub(super) fn close(&mut self, element: &str) {
        if let (Some(literal), Some((_, style))) = (self.literal.take(), &mut self.open) {
            let needs_quotes = !literal.chars().all(|c| " -/:.,()%".contains(c));
            style.add(&match element {
                "currency-symbol" => format!("[${literal}]"),
                _ if needs_quotes => format!("\"{}\"", literal.replace('"', "\"\\\"\"")),
                _ => literal,
            });
        } else if let Some((name, style)) = self.open.take_if(|_| is_data_style(element))
            && self.by_name.len() < MOST_STYLES
        {
            self.by_name.insert(name, style);
        }
    }
}

impl DataStyle {
    fn add(&mut self, piece: &str) {
        if self.code.len() <= LONGEST_CODE {
            self.code += piece;
        }
    }
}

fn is_data_style(element: &str) -> bool {
    let kinds = ["number", "currency", "percentage", "date", "time", "text"];
    element
        .strip_suffix("-style")
        .is_some_and(|kind| kinds.contains(&kind))
}

/// What stands in a code for one element of a format.
fn symbols(tag: &Tag) -> String {
    let places = |symbol: &str, attribute| {
        symbol.repeat(tag.number(attribute).unwrap_or(0).min(MOST_PLACES) as usize)
    };
    let by_length = |short: &str, long: &str| match tag.is("style", "long") {
        true => long.to_owned(),
        false => short.to_owned(),
    };
    let whole = places("0", "min-integer-digits");
    let decimals = match places("0", "decimal-places") {
        zeros if zeros.is_empty() => zeros,
        zeros => format!(".{zeros}"),
    };
    match tag.name() {
        "number" if tag.is_true("grouping") => {
            let whole = format!("{whole:#>4}");
            let (thousands, units) = whole.split_at(whole.len() - 3);
            format!("{thousands},{units}{decimals}")
        }
        "number" if tag.get("decimal-places").is_none() && whole.len() < 2 => "General".into(),
        "number" => format!("{whole:#>1}{decimals}"),
        "scientific-number" => {
            format!("{whole}{decimals}E+{}", places("0", "min-exponent-digits"))
        }
        "fraction" => {
            let below = tag.get("denominator-value").map(Into::into);
            let below = below.unwrap_or_else(|| places("?", "min-denominator-digits"));
            format!(
                "{whole:#>1} {}/{below}",
                places("?", "min-numerator-digits")
            )
        }
        "year" => by_length("yy", "yyyy"),
        "month" if tag.is_true("textual") => by_length("mmm", "mmmm"),
        "month" | "minutes" => by_length("m", "mm"),
        "day" => by_length("d", "dd"),
        "day-of-week" => by_length("ddd", "dddd"),
        "hours" => by_length("h", "hh"),
        "seconds" => by_length("s", "ss") + &decimals,
        "am-pm" => "AM/PM".into(),
        "text-content" => "@".into(),
        _ => String::new(),
    }
}
