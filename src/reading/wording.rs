//! What the punctuation of a text says about its part in a sheet, in any language.

use crate::values::period::is_dated;
use crate::values::{TotalLabel, is_year};

/// No more of a text is looked at for its words.
const MOST_LETTERS: usize = 120;
const COLONS: [char; 2] = [':', '：'];

/// Something that a text may show, with the name of its sign.
pub(super) struct Trait(pub(super) &'static str, pub(super) fn(&str) -> bool);

pub(super) const TRAITS: [Trait; 16] = [
    Trait("padded", |it| it.starts_with(char::is_whitespace)),
    Trait("small", |it| it.trim().starts_with(char::is_lowercase)),
    Trait("capitals", is_capitals),
    Trait("colon", has_colon),
    Trait("ends-in-colon", |it| it.trim_end().ends_with(COLONS)),
    Trait("footnote", has_footnote_sign),
    Trait("sentence", is_sentence),
    Trait("prose", |it| it.len() > 36),
    Trait("unit", is_unit),
    Trait("letters", |it| it.trim().len() <= 2 && letters(it) > 0),
    Trait("year", |it| {
        it.split(|c: char| !c.is_numeric()).any(is_year)
    }),
    Trait("dated", |it| letters(it) > 0 && is_dated(it)),
    Trait("total", |it| TotalLabel::of(it).is_some()),
    Trait("zero-led", is_zero_led),
    // `13.1 (p)` and `75t` are figures with a flag, while `100 m` may be the name of a race.
    Trait("flagged", |it| {
        starts_with_digit(it) && matches!(letters(it), 1..=2)
    }),
    Trait("measure", |it| {
        starts_with_digit(it) && it.contains(' ') && it.ends_with(char::is_lowercase)
    }),
];

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

fn starts_with_digit(text: &str) -> bool {
    text.trim_start().starts_with(char::is_numeric)
}

/// Whether it is a code such as `007`.
pub(super) fn is_zero_led(text: &str) -> bool {
    let rest = text.strip_prefix(['0', '０']);
    rest.is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// Whether it is `Source: ours` or `单位：元`. The colon of a time or of a link does not count.
fn has_colon(text: &str) -> bool {
    text.split_once(COLONS).is_some_and(|(before, after)| {
        let is_time = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        !is_time && !after.starts_with(['/', '\\']) && !after.trim().is_empty()
    })
}

/// The number that a column has in a row such as `(1)`, `(2)`, `3=1+2`.
pub(super) fn column_number(text: &str) -> Option<u64> {
    let number = text.split(['=', '＝']).next()?;
    let is_around = |c: char| c.is_whitespace() || "()（）[]".contains(c);
    number.trim_matches(is_around).parse().ok()
}

/// Whether it is `(kg)`, `%` or `€`.
fn is_unit(text: &str) -> bool {
    let text = text.trim();
    let is_bracketed = text.starts_with(['(', '（', '[', '［', '【', '<', '〈'])
        && text.ends_with([')', '）', ']', '］', '】', '>', '〉']);
    is_bracketed || !text.contains(char::is_alphanumeric)
}

/// Whether it starts as a footnote does: `*`, `※`, `¹`, `(a) `, `1)`, `주1)`, or a drawn line.
fn has_footnote_sign(text: &str) -> bool {
    let text = text.trim();
    let start = || text.chars().take(4);
    let is_keyed = text.starts_with('#') || start().any(|c| matches!(c, ')' | '）' | ']'));
    // `#misc` and `(주)새롬` are names.
    let is_name = !text.contains(char::is_whitespace) && !start().any(char::is_numeric);
    text.starts_with(|c| "*＊※†‡§©¹²³①②③\\_".contains(c)) || (is_keyed && !is_name)
}

/// Whether it is several words and a full stop.
fn is_sentence(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with('。')
        || (text.ends_with('.') && text.len() >= 16 && text.split_whitespace().nth(2).is_some())
}

/// Whether it has several letters, and all are capitals.
pub(super) fn is_capitals(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.chars().filter(|c| c.is_uppercase()).nth(2).is_some()
}

/// In lower case. `#` is the word `no`, and `storeId` is two words.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for c in text.chars().take(MOST_LETTERS) {
        let goes_on = before.is_alphabetic() && !(before.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if "#№".contains(c) || (c == '°' && "nN".contains(before)) => {
                words.push("no".into())
            }
            _ if !c.is_alphabetic() => {}
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        before = c;
    }
    words
}

/// How the items of one level of an outline are counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Numbering {
    /// With so many parts: 1 for `2. Costs` and 2 for `2.1 Rent`.
    Digits(usize),
    Roman,
    Capital,
    Small,
}

impl Numbering {
    /// A bare number, as in `15 to 19 years`, is none.
    pub(super) fn in_front_of(label: &str) -> Option<Numbering> {
        let (number, rest) = label.trim().split_once(' ')?;
        let is_label = rest.trim_start().starts_with(char::is_uppercase);
        Numbering::of(number).filter(|_| is_label && number.contains(['.', ')']))
    }

    pub(super) fn of(number: &str) -> Option<Numbering> {
        let number = number.trim_matches(['.', '(', ')', ' ']);
        let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
        match number.as_bytes() {
            [b'I' | b'V' | b'X', ..] if number.chars().all(|c| "IVX".contains(c)) => {
                Some(Numbering::Roman)
            }
            [b'A'..=b'Z'] => Some(Numbering::Capital),
            [b'a'..=b'z'] => Some(Numbering::Small),
            _ => (number.split('.').all(is_part))
                .then(|| Numbering::Digits(number.split('.').count())),
        }
    }
}
