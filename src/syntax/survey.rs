//! How the figures in some cells are written, and whether that leaves their decimal mark in doubt.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use foldhash::HashMap;

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::brief;
use crate::table::{Cell, Content, Meter, Rect, Span, Style, Table};
use crate::values::{Beside, Number, Separators, Written, trim};

/// No figure or date is longer, in bytes.
const LONGEST: usize = 48;
/// A column of names with digits in them would otherwise have a sample for each.
const MOST_WITH_LETTERS: usize = 256;
/// About how many cells, from the top of a sheet, show whether it has decimal commas.
const CELLS_OF_A_SHEET: u32 = 200_000;
/// In a shorter column it does not pay to count the values that come again.
const LONG: usize = 10_000;
/// Amounts in these currencies have no decimal comma, so `$1,200` is never in doubt.
const POINT_CURRENCIES: [&str; 5] = ["$", "£", "¥", "₩", "₹"];

/// The ways in which the values of some cells are written.
#[derive(Default)]
pub(crate) struct ValueSurvey {
    /// In the order in which they were met.
    pub(crate) samples: Vec<Sample>,
    /// The first number that a workbook, `NUMBER` or `COMPUTE` gave. Those are plain in any sheet.
    pub(crate) first_typed: Option<Cell>,
    /// How many cells have a value.
    pub(super) filled: u64,
}

/// The first of some values that differ only in their digits, as `1,205` and `7,309` do.
pub(crate) struct Sample {
    pub(crate) cell: Cell,
    /// It is trimmed.
    pub(crate) text: String,
    pub(super) written: Written,
    pub(crate) count: u64,
}

/// A figure such as `12.000`, in a sheet that makes a decimal comma likely.
pub(crate) struct OpenPoint {
    /// `B2 "12.000" may have a point between its thousands, since A2 "3,50" has a decimal comma`.
    pub(crate) cause: String,
}

/// Tells the cells that hold a typed number from those that hold a text.
pub(crate) struct TypedNumbers(Vec<bool>);

impl TypedNumbers {
    pub(crate) fn of(table: &Table) -> TypedNumbers {
        let styles = table.pool().styles();
        let is_number = |style| matches!(style, &Style::Number(_));
        TypedNumbers(styles.list().iter().map(is_number).collect())
    }

    /// `text` is the content's value. A text that was written over a number may keep its style.
    fn include(&self, content: Content, text: &str) -> bool {
        let is_plain = |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E');
        self.0[usize::from(content.style.0)] && text.bytes().all(is_plain)
    }

    /// The typed number that the content is, if it is one. `text` is its value.
    pub(crate) fn number(&self, content: Content, text: &str) -> Option<Number> {
        Number::parse(text).filter(|_| self.include(content, text))
    }
}

/// Is the decimal mark of these cells in doubt? It is if one has a lone point or comma before three
/// digits, none of them shows which mark is meant, as `12.5` would, and the sheet has decimal commas
/// or was parted by semicolons. The best guess is then a decimal comma.
pub(crate) fn point_in_doubt(table: &Table, area: &[Rect]) -> Option<OpenPoint> {
    first_point_in_doubt(table, &[area]).map(|(_, open)| open)
}

/// As [`point_in_doubt`] for each of several areas: the first that has such a mark, by its index.
pub(crate) fn first_point_in_doubt(table: &Table, areas: &[&[Rect]]) -> Option<(usize, OpenPoint)> {
    // For long columns it is quicker to rule the sheet out first.
    let cells: u64 = areas.iter().copied().flatten().map(|it| it.area()).sum();
    if cells > CELLS_OF_A_SHEET.into() && !has_semicolons(table) {
        let columns = ValueSurvey::of_columns(table.as_imported().unwrap_or(table));
        columns.iter().find_map(ValueSurvey::decimal_comma)?;
    }
    let mut areas = areas.iter().enumerate();
    areas.find_map(|(index, area)| Some((index, ValueSurvey::of(table, area).open_point(table)?)))
}

impl OpenPoint {
    /// `command` is one that takes `--decimal`.
    pub(crate) fn doubt(&self, command: &str) -> Doubt {
        let remedy = format!(
            "if the comma is the decimal mark, type `{command} --decimal ,`; \
             if the point is, `{command} --decimal .`"
        );
        Doubt::new(DoubtKind::DecimalMark, &self.cause, remedy)
            .guessing("the comma is taken for the decimal mark")
    }
}

impl ValueSurvey {
    pub(crate) fn of(table: &Table, area: &[Rect]) -> ValueSurvey {
        let (texts, typed) = (table.pool().texts(), TypedNumbers::of(table));
        let mut survey = ValueSurvey::default();
        let (mut indexes, mut shape) = (HashMap::<Vec<u8>, usize>::default(), Vec::new());
        let mut with_letters = 0;
        let mut take = |(cell, content, count): (Cell, Content, u64), text: &str| {
            survey.filled += count;
            if typed.include(content, text) {
                survey.first_typed.get_or_insert(cell);
                return;
            }
            if text.len() > LONGEST || !write_shape(text, &mut shape) {
                return;
            }
            if let Some(&index) = indexes.get(&shape) {
                survey.samples[index].count += count;
                return;
            }
            if text.contains(char::is_alphabetic) {
                with_letters += 1;
                if with_letters > MOST_WITH_LETTERS {
                    return;
                }
            }
            indexes.insert(shape.clone(), survey.samples.len());
            let text = trim(text).into_owned();
            survey.samples.push(Sample {
                cell,
                written: Written::of(&text),
                text,
                count,
            });
        };
        let value = |it: &(Cell, Content, u64)| it.1.value;
        match *area {
            [column]
                if column.cols.len() == 1 && column.area() as usize > texts.len() / 8 + LONG =>
            {
                let tallies = tally(table, column, &typed).into_iter();
                texts
                    .beside(tallies, value)
                    .for_each(|(it, text)| take(it, text));
            }
            _ => {
                let pieces = area.iter().flat_map(|&rect| table.contents(rect));
                let pieces = pieces.map(|(piece, it)| (piece.top_left(), it, piece.area()));
                texts
                    .beside(pieces, value)
                    .for_each(|(it, text)| take(it, text));
            }
        }
        survey.tell_codes_from_numbers();
        survey
    }

    /// Beside `10.0.0.1`, `192.168.100.200` is no number. Nor are `(1)` and `(2)` on their own.
    fn tell_codes_from_numbers(&mut self) {
        let has_dotted_codes =
            (self.samples.iter()).any(|it| it.written == Written::Code && is_dotted(&it.text));
        let are_all_in_brackets =
            self.first_typed.is_none() && self.numbers().all(|(it, ..)| is_list_number(&it.text));
        for sample in &mut self.samples {
            if (has_dotted_codes && is_dotted(&sample.text))
                || (are_all_in_brackets && is_list_number(&sample.text))
            {
                sample.written = Written::Code;
            }
        }
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&Sample, Separators, &Beside)> {
        self.samples.iter().filter_map(|it| match &it.written {
            Written::Number(separators, beside) => Some((it, *separators, beside)),
            _ => None,
        })
    }

    pub(crate) fn first_with(&self, wanted: Separators) -> Option<&Sample> {
        let found = self.numbers().find(|&(_, it, _)| it == wanted);
        found.map(|(sample, ..)| sample)
    }

    /// The decimal mark, if some figures need it and none needs the other.
    pub(crate) fn needed_point(&self) -> Option<char> {
        match ['.', ','].map(|point| self.first_with(Separators::Need(point))) {
            [Some(_), None] => Some('.'),
            [None, Some(_)] => Some(','),
            _ => None,
        }
    }

    /// Whether the figures are in a currency that never has three digits after a decimal comma.
    pub(crate) fn has_point_currency(&self) -> bool {
        let mut numbers = self.numbers();
        numbers.any(|it| matches!(it.2, Beside::Sign(sign) if POINT_CURRENCIES.contains(&&**sign)))
    }

    /// See [`point_in_doubt`].
    pub(super) fn open_point(&self, table: &Table) -> Option<OpenPoint> {
        let is_open = |&(_, separators, beside): &(_, _, &Beside)| match (separators, beside) {
            (Separators::Open(','), Beside::Sign(sign)) => !POINT_CURRENCIES.contains(&&**sign),
            _ => matches!(separators, Separators::Open(_)),
        };
        let has_point = self.first_with(Separators::Open('.'));
        let open = has_point.or(self.numbers().find(is_open).map(|(sample, ..)| sample));
        let open = open.filter(|_| self.needed_point().is_none())?;

        let sheet = table.as_imported().unwrap_or(table);
        let columns = ValueSurvey::of_columns(sheet);
        let needs_point = |it: &ValueSurvey| it.needed_point() == Some('.');
        let is_hundreds = |(it, separators, _): (&Sample, _, _)| {
            let digits = it.text.bytes().filter(u8::is_ascii_digit).count();
            separators == Separators::Absent && digits == 3
        };
        // Beside `950`, or in a sheet with `12.5`, `1,200` would be an odd fraction.
        let is_grouping = has_point.is_none()
            && (self.numbers().any(is_hundreds) || columns.iter().any(needs_point));
        let because = match columns.iter().find_map(ValueSurvey::decimal_comma) {
            Some(sample) => format!(
                "the sheet has decimal commas, as in {}",
                brief(&sample.text)
            ),
            None if has_semicolons(table) && !is_grouping => {
                "the file was parted by semicolons".into()
            }
            None => return None,
        };
        let what = match has_point {
            Some(_) => "a point between its thousands",
            None => "a decimal comma",
        };
        let cause = format!("{} may have {what}, since {because}", open.named());
        Some(OpenPoint { cause })
    }

    fn of_columns(sheet: &Table) -> Vec<ValueSurvey> {
        let Some(used) = sheet.used().rect() else {
            return Vec::new();
        };
        let last = used
            .rows
            .last
            .min((CELLS_OF_A_SHEET / used.cols.len()).max(100));
        let rows = Span::between(1, last);
        let columns = Rect { rows, ..used }.columns();
        columns.map(|it| ValueSurvey::of(sheet, &[it])).collect()
    }

    /// A figure such as `3,50`, unless it is an odd one out, as `1,2` is among lists of footnotes.
    fn decimal_comma(&self) -> Option<&Sample> {
        let (mut fitting, mut others) = (0, 0);
        for sample in &self.samples {
            match sample.written {
                Written::Number(Separators::Need(','), _) => fitting += sample.count,
                Written::Number(Separators::Need(_), _) => others += sample.count,
                Written::Code if sample.text.contains(',') => others += sample.count,
                _ => {}
            }
        }
        let mut numbers = self.numbers();
        let (sample, ..) = numbers.find(|&(it, separators, _)| {
            separators == Separators::Need(',') && it.text.contains(',')
        })?;
        (fitting > others).then_some(sample)
    }
}

impl Sample {
    /// `B2 "1,200"`.
    pub(crate) fn named(&self) -> String {
        format!("{} {}", self.cell, brief(&self.text))
    }
}

/// The contents of a column in the order in which they come, each with its first cell and a count.
/// Most of those that are written like an earlier one are only counted with that. So each distinct
/// text is read once, and in the order of the pool, which is several times as quick.
fn tally(table: &Table, column: Rect, typed: &TypedNumbers) -> Vec<(Cell, Content, u64)> {
    const MOST_SHAPES: usize = 4096;
    let (texts, mut shape) = (table.pool().texts(), Vec::new());
    let distinct = table.texts_in(&column.into(), &mut Meter::default());
    let (mut shapes, mut classes) = (HashMap::<Vec<u8>, u32>::default(), vec![0; texts.len()]);
    let mut count = 0;
    for id in distinct.unwrap_or_default() {
        write_shape(texts.get(id), &mut shape);
        classes[id.index() as usize] = shapes.get(&shape).copied().unwrap_or_else(|| {
            if shapes.len() < MOST_SHAPES {
                shapes.insert(shape.clone(), count);
            }
            count += 1;
            count - 1
        });
    }
    // For each class, where its texts are counted, and where its typed numbers are.
    let (mut places, mut tallies) = (vec![[None; 2]; count as usize], Vec::new());
    let contents = table.column(column.cols.first, column.rows);
    for (row, content) in column.rows.iter().zip(contents) {
        let Some(id) = content.value else { continue };
        let of_class = &mut places[classes[id.index() as usize] as usize];
        let is_typed = typed.0[usize::from(content.style.0)];
        let place = *of_class[usize::from(is_typed)].get_or_insert_with(|| {
            tallies.push((
                Cell {
                    row,
                    col: column.cols.first,
                },
                content,
                0,
            ));
            tallies.len() as u32 - 1
        });
        tallies[place as usize].2 += 1;
    }
    tallies
}

fn has_semicolons(table: &Table) -> bool {
    table
        .source()
        .is_some_and(|source| source.dialect.delimiter == Some(b';'))
}

/// Whether it is digits with two or more points, and nothing else.
pub(super) fn is_dotted(text: &str) -> bool {
    text.matches('.').count() > 1 && text.bytes().all(|it| it == b'.' || it.is_ascii_digit())
}

/// Whether it is `(1)` or `(12)`.
pub(super) fn is_list_number(text: &str) -> bool {
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    inside.is_some_and(|it| it.len() <= 2 && it.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Writes the text with 1 for each digit but a leading 0, and says whether it has any digit.
fn write_shape(text: &str, shape: &mut Vec<u8>) -> bool {
    shape.clear();
    let (mut has_digit, mut follows_digit) = (false, false);
    for byte in text.bytes() {
        let is_digit = byte.is_ascii_digit();
        let is_kept = !is_digit || (byte == b'0' && !follows_digit);
        shape.push(if is_kept { byte } else { b'1' });
        (has_digit, follows_digit) = (has_digit || is_digit, is_digit);
    }
    has_digit || (!text.is_ascii() && text.contains(char::is_numeric))
}
