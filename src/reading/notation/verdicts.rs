//! Which columns are numbers beyond doubt, and which only may be.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::reading::block::{Proviso, Verdict};
use crate::table::{Rect, Span, Style, Table};
use crate::values::{Kind, Number, read_common_number, trim};

/// More digits than a spreadsheet keeps make an id.
const MOST_DIGITS: usize = 15;
const MOST_MARKS: usize = 3;
/// No sum in these has three digits after a decimal comma.
const POINT_CURRENCIES: [char; 7] = ['$', '£', '¥', '￥', '₩', '￦', '₹'];

/// A verdict on each column in use, from `first_row` down.
pub(crate) fn judge_numbers(
    table: &Table,
    first_row: u32,
    progress: &Progress,
) -> Result<Vec<Verdict>> {
    let (used, rows) = (table.used(), Span::new(first_row, table.used().rows));
    match rows {
        Some(rows) => judge(table, rows, 1..=used.cols, None, progress),
        None => Ok(Vec::new()),
    }
}

/// A verdict on each of `cols`. `point` is the decimal mark, if that is known.
pub(super) fn judge(
    table: &Table,
    rows: Span,
    cols: impl Iterator<Item = u32>,
    point: Option<char>,
    progress: &Progress,
) -> Result<Vec<Verdict>> {
    let mut columns = Vec::new();
    let (texts, styles) = (table.pool().texts(), table.pool().styles());
    for col in cols {
        let (mut evidence, mut shapes) = (Evidence::default(), HashSet::default());
        let cols = Span::one(col);
        let contents = table.contents(Rect { rows, cols }).map(|it| it.1);
        for (content, text) in texts.beside(contents.filter(|it| it.value.is_some()), |it| it.value)
        {
            progress.check()?;
            match styles.list()[usize::from(content.style.0)] {
                Style::Number(_) if Number::parse(text).is_some() => {
                    evidence.has_native = true;
                    evidence.has_native_fraction |= text.contains('.');
                }
                Style::Moment(_) | Style::Boolean => evidence.is_text = true,
                _ if shape(text).is_none_or(|shape| shapes.insert(shape)) => {
                    evidence.add(&trim(text))
                }
                _ => {}
            }
            if evidence.is_text {
                break;
            }
        }
        evidence.needs_point |= point == Some('.');
        evidence.needs_comma |= point == Some(',');
        columns.push(evidence);
    }
    // A column that reads both ways goes with the others, if they agree.
    let points: BTreeSet<char> = columns.iter().filter_map(Evidence::point).collect();
    let usual = points.first().copied().filter(|_| points.len() == 1);
    // A fraction that is a number already no longer shows how it was written.
    let may_have_commas =
        points.contains(&',') || columns.iter().any(|column| column.has_native_fraction);
    Ok(columns
        .iter()
        .map(|column| column.verdict(usual, may_have_commas))
        .collect())
}

/// A short text with 1 for each digit that is not 0. Texts of one shape, such as `1,205` and
/// `7,309`, show the same about a notation, so only the first is looked at.
fn shape(text: &str) -> Option<[u8; 12]> {
    let mut shape = [0; 12];
    let start = shape.get_mut(..text.len())?;
    for (slot, byte) in start.iter_mut().zip(text.bytes()) {
        *slot = if matches!(byte, b'1'..=b'9') {
            b'1'
        } else {
            byte
        };
    }
    Some(shape)
}

/// Whether it is `950`. Beside that, `1,234` would be an odd fraction.
fn is_hundreds(text: &str) -> bool {
    text.len() == 3 && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What the distinct values of one column have shown.
#[derive(Default)]
struct Evidence {
    is_text: bool,
    has_padded: bool,
    has_native: bool,
    has_native_fraction: bool,
    numbers: usize,
    marks: BTreeSet<String>,
    /// Whether some number is not plain.
    is_dressed: bool,
    needs_point: bool,
    needs_comma: bool,
    /// Whether some number, such as `1,234` or `1.234`, reads both ways.
    has_open_comma: bool,
    has_open_point: bool,
    has_hundreds: bool,
    /// The currency or percent sign of each number, or nothing.
    units: BTreeSet<String>,
    /// How many digits each has, if it is digits and spaces alone, as a phone number is.
    lengths: BTreeSet<usize>,
    digits_only: usize,
    signed: usize,
    bracketed: usize,
    has_fraction_or_minus: bool,
}

impl Evidence {
    fn add(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let by_point = read_common_number(text, '.');
        let by_comma = match text.bytes().all(|byte| byte.is_ascii_digit()) {
            true => by_point.clone(),
            false => read_common_number(text, ','),
        };
        let Some(number) = by_point.as_ref().or(by_comma.as_ref()) else {
            self.is_text |= Kind::of(text) != Some(Kind::Mark) || self.marks.len() > MOST_MARKS;
            self.marks.insert(text.into());
            return;
        };
        self.is_text |= is_code(text);
        self.has_padded |= is_padded(text);
        self.numbers += 1;
        self.is_dressed |= Number::parse(text).is_none();
        self.needs_point |= by_comma.is_none();
        self.needs_comma |= by_point.is_none();
        if by_point.is_some() && by_comma.is_some() && by_point != by_comma {
            self.has_open_comma |= text.contains([',', '，']);
            self.has_open_point |= !text.contains([',', '，']);
        }
        self.has_hundreds |= is_hundreds(text);
        let is_unit = |c: &char| !c.is_numeric() && !" .,'’+-−()，．－＋（）".contains(*c);
        self.units.insert(text.chars().filter(is_unit).collect());
        if text.chars().all(|c| c.is_ascii_digit() || c == ' ') {
            self.digits_only += 1;
            self.lengths.insert(number.len());
        }
        self.signed += usize::from(text.starts_with('+'));
        self.bracketed += usize::from(text.starts_with(['(', '（']));
        self.has_fraction_or_minus |= number.contains(['.', '-']) || text.contains(['%', ',']);
    }

    /// The decimal mark, if only one reads the whole column.
    fn point(&self) -> Option<char> {
        match (self.is_text, self.needs_point, self.needs_comma) {
            (false, true, false) => Some('.'),
            (false, false, true) => Some(','),
            _ => None,
        }
    }

    fn has_unit(&self, signs: &[char]) -> bool {
        self.units.iter().any(|unit| unit.contains(signs))
    }

    fn may_be_codes(&self) -> bool {
        let is_even = self.lengths.len() == 1 && self.lengths.first() >= Some(&8);
        (is_even && self.digits_only == self.numbers && !self.has_native)
            || (self.signed > 0 && !self.has_fraction_or_minus)
            || (self.bracketed == self.numbers && !self.has_native)
    }

    /// `usual` is the decimal mark of the other columns, and `may_have_commas` whether any may use a comma.
    fn verdict(&self, usual: Option<char>, may_have_commas: bool) -> Verdict {
        if self.has_padded {
            return Verdict::Padded;
        }
        if self.has_native && !self.is_text && self.numbers + self.marks.len() == 0 {
            return Verdict::Native;
        }
        let signs = self.units.iter().filter(|unit| !unit.is_empty()).count();
        let is_percent = self.has_unit(&['%', '％']);
        let is_mixed = signs > 1
            || (is_percent && self.units.len() > 1)
            || (self.needs_point && self.needs_comma);
        let may_be_grouped = self.has_open_point && usual == Some(',');
        let has_marks = !self.marks.is_empty() && (self.numbers > 0 || self.has_native);
        let is_plain = !(self.is_dressed || may_be_grouped || has_marks);
        if self.is_text || is_mixed || self.may_be_codes() || is_plain {
            return Verdict::Leave;
        }
        let is_money = self.has_unit(&POINT_CURRENCIES);
        // Outside accounts, `(12)` is a share, an error or an estimate.
        let has_brackets = self.bracketed > 0 && (signs == 0 || is_percent);
        let point = match (self.has_open_comma, self.has_open_point) {
            _ if self.point().is_some() => self.point(),
            (false, false) => Some(usual.unwrap_or('.')),
            (true, false) if is_money || (self.has_hundreds && !may_have_commas) => Some('.'),
            (true, false) => usual.filter(|&point| point == '.' || !self.has_hundreds),
            _ => None,
        };
        match point {
            Some(point) if self.marks.is_empty() && !has_brackets => Verdict::Sure(point),
            _ => Verdict::Likely(Proviso {
                point: point.or(usual).unwrap_or('.'),
                marks: self.marks.clone(),
                has_brackets,
            }),
        }
    }
}

/// Whether a text that reads as a number is more likely an id: `007`, `12E5`, `20 12 345`.
fn is_code(text: &str) -> bool {
    let digits = text.trim_start_matches(|c: char| !c.is_numeric() && !".,．，".contains(c));
    let is_pair = |group: &str| group.len() == 2 && group.bytes().all(|byte| byte.is_ascii_digit());
    let whole = digits.split(['.', ',']).next().unwrap_or_default();
    is_padded(digits)
        || text.contains(char::is_alphabetic)
        || whole.chars().filter(|c| c.is_numeric()).count() > MOST_DIGITS
        || digits.split(' ').skip(1).any(is_pair)
        || is_address(digits)
}

fn is_padded(text: &str) -> bool {
    text.strip_prefix(['0', '０'])
        .is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// Whether it is `192.168.100.200`.
fn is_address(text: &str) -> bool {
    text.parse::<std::net::Ipv4Addr>().is_ok()
}
