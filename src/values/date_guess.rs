//! The formats that a date may have been written in, for a hint to offer.

use std::sync::LazyLock;

use regex::Regex;

use super::date_format::{DateFormat, SERIAL};
use super::months::month_named;
use super::period::WEEKDAYS;

/// Words that stand in dates and carry no meaning of their own.
const FILLERS: &str = "t st nd rd th er de del of at am um г 년 월 일 年 月 日 z utc gmt";

/// The orders in which people write the fields of a date.
const ORDERS: [&str; 5] = ["dmy", "mdy", "ymd", "my", "ym"];

/// A time of day, or else a run of digits, a run of letters, or any one character.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"[0-9]{1,2}:[0-9]{2}(?<seconds>:[0-9]{2}(?:(?<point>[.,])[0-9]+)?)?";
    let after_time = r"(?<half> ?[AaPp][Mm])?(?<offset> ?[+-][0-9]{2}:?[0-9]{2})?";
    Regex::new(&format!(r"(?<time>{time}{after_time})|[0-9]+|[\pL\pM]+|."))
        .expect("it is a pattern")
});

/// A piece of a date.
enum DatePiece {
    /// It is the same in every format.
    Settled(String),
    /// The day, the month or the year, with so many digits.
    Number(usize),
    MonthName,
}

/// Formats that have the shape of `text`. Not all of them read it. Those in which the day and the
/// month come in the order that they have in `like` are first.
pub(crate) fn formats_for(text: &str, like: &str) -> Vec<DateFormat> {
    let whole_digits = text.split('.').next().unwrap_or_default();
    let mut formats: Vec<String> = match whole_digits.len() {
        _ if !whole_digits.bytes().all(|byte| byte.is_ascii_digit()) => Vec::new(),
        5 => vec![SERIAL.into()],
        6 => ["%d%m%y", "%m%d%y", "%y%m%d"].map(String::from).into(),
        8 => ["%Y%m%d", "%d%m%Y", "%m%d%Y"].map(String::from).into(),
        _ => Vec::new(),
    };
    if let Some(pieces) = pieces_of(text) {
        let orders = ORDERS.into_iter().chain(["y", ""]);
        formats.extend(orders.filter_map(|order| in_order(&pieces, order)));
    }
    let is_day_first = |format: &str| format.find("%d") < format.find("%m");
    formats.sort_by_key(|format| is_day_first(format) != is_day_first(like));
    formats
        .iter()
        .filter_map(|it| DateFormat::new(it))
        .collect()
}

/// `None` if there is a word whose meaning would be lost, such as `week` in `week 3 2026`.
fn pieces_of(text: &str) -> Option<Vec<DatePiece>> {
    let (mut pieces, mut is_quarter) = (Vec::new(), false);
    for found in PIECE.captures_iter(text) {
        let (piece, word) = (&found[0], found[0].to_lowercase());
        let is_weekday = WEEKDAYS.split(' ').any(|day| day == word);
        pieces.push(match piece {
            _ if found.name("time").is_some() => DatePiece::Settled(time_format(&found)),
            "1" | "2" | "3" | "4" if is_quarter => DatePiece::Settled("%q".into()),
            _ if is_quarter => return None,
            _ if piece.starts_with(|c: char| c.is_ascii_digit()) => DatePiece::Number(piece.len()),
            _ if month_named(piece).is_some() => DatePiece::MonthName,
            _ if is_weekday => DatePiece::Settled("%A".into()),
            _ if word == "q" || FILLERS.split(' ').any(|it| it == word) => {
                DatePiece::Settled(piece.into())
            }
            _ if piece.contains(char::is_alphabetic) => return None,
            _ => DatePiece::Settled(piece.replace('%', "%%")),
        });
        is_quarter = word == "q";
    }
    Some(pieces)
}

fn time_format(time: &regex::Captures) -> String {
    let spaced = |name: &str, field: &str| match time.name(name) {
        Some(part) if part.as_str().starts_with(' ') => format!(" {field}"),
        Some(_) => field.into(),
        None => String::new(),
    };
    let half = spaced("half", "%p");
    let hours = if half.is_empty() { "%H" } else { "%I" };
    let fraction = time
        .name("point")
        .map(|point| format!("{}%f", point.as_str()));
    let (seconds, offset) = (spaced("seconds", ":%S"), spaced("offset", "%z"));
    format!(
        "{hours}:%M{seconds}{}{half}{offset}",
        fraction.unwrap_or_default()
    )
}

/// The format in which the open pieces are these fields; `None` if they cannot be.
fn in_order(pieces: &[DatePiece], order: &str) -> Option<String> {
    let (mut format, mut fields) = (String::new(), order.chars());
    for piece in pieces {
        format += match piece {
            DatePiece::Settled(text) => text,
            DatePiece::MonthName => fields.next().filter(|&field| field == 'm').map(|_| "%b")?,
            DatePiece::Number(digits) => match (fields.next()?, digits) {
                ('y', 4) => "%Y",
                // Without a day, two digits are as likely the day as the year.
                ('y', 2) if order.contains('d') => "%y",
                ('m', 1 | 2) => "%m",
                ('d', 1 | 2) => "%d",
                _ => return None,
            },
        };
    }
    fields.next().is_none().then_some(format)
}
