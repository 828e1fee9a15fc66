//! What the label of each row shows about its level: its indent, and its emphasis.

use foldhash::HashSet;

use crate::table::{Cell, Dimension, Look, Rect, Span, Table, TextId};
use crate::values::{is_blank, trim, without_marks};

/// An indent of a cell's style is as wide as so many spaces, as it is in a spreadsheet.
const STYLE_INDENT: u32 = 3;
/// A dash counts for more than `…`, since a list of dashes often stands under dotted rows.
const DASH_INDENT: u32 = 4;

/// What counts besides indents. By default, nothing does.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LevelMarks {
    /// A bold row is the parent of the plain rows below it.
    pub(crate) bold: bool,
    /// So is a row that has a label and nothing to the right of it.
    pub(crate) headings: bool,
    /// A leading dash or bullet is an indent.
    pub(crate) dashes: bool,
    /// Indents that differ by no more than so many spaces are the same.
    pub(crate) slack: u32,
    /// Rows with these labels are parents as bold ones are.
    pub(crate) parents: Vec<String>,
    /// Rows with these labels are the last of their group.
    pub(crate) subtotals: Vec<String>,
    /// Rows with these labels are in no group, and end all groups.
    pub(crate) tops: Vec<String>,
}

pub(crate) struct Label {
    /// Where it stands, which for a heading may be another column.
    pub(crate) cell: Cell,
    pub(crate) text: TextId,
    /// In spaces.
    pub(crate) indent: u32,
    pub(crate) is_bold: bool,
    /// Whether the row has no value to the right of it.
    pub(crate) is_last_value: bool,
    /// Whether the row has no other value at all.
    pub(crate) is_only_value: bool,
    /// Whether it is merged with the label above it.
    pub(crate) goes_on: bool,
    pub(super) emphasis: Emphasis,
    pub(super) closing: Option<Closing>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Emphasis {
    None,
    Bold,
    Heading,
    BoldHeading,
    /// A heading that has another heading of its kind just below it.
    OuterHeading,
    /// A heading that stands over the figures, as `Per cent` may.
    Panel,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closing {
    Group,
    All,
}

impl Label {
    /// That of a row with one value, wherever it stands, or else with a word for its last value.
    pub(super) fn only_value(table: &Table, row: u32) -> Option<Label> {
        let area = table.used().rect()?.with(Dimension::Row, Span::one(row));
        let texts = table.pool().texts();
        let values = Vec::from_iter(table.values(area).filter(|it| !is_blank(texts.get(it.1))));
        let &(piece, text) = values.iter().max_by_key(|it| it.0.cols.first)?;
        let is_only_value = values.iter().all(|it| it.1 == text);
        (is_only_value || texts.get(text).contains(char::is_alphabetic)).then(|| Label {
            cell: piece.top_left(),
            text,
            indent: 0,
            is_bold: false,
            is_last_value: true,
            is_only_value,
            goes_on: false,
            emphasis: Emphasis::Panel,
            closing: None,
        })
    }

    /// Its text without its indent, its padding and its footnote marks.
    pub(crate) fn name(&self, table: &Table, signs: &LevelMarks) -> String {
        let texts = table.pool().texts();
        let unmarked = without_marks(texts.get(self.text), &table.raised(self.cell));
        trim(without_indent(unmarked, signs).1).into_owned()
    }
}

/// In spaces, by the cell's style and by its text.
pub(crate) fn indent_of(text: &str, look: Look, signs: &LevelMarks) -> u32 {
    u32::from(look.indent) * STYLE_INDENT + without_indent(text, signs).0
}

/// How wide the leading white space, dots and perhaps dashes are, and the text without them. A text
/// that is nothing else, such as `..`, has no indent.
pub(crate) fn without_indent<'a>(text: &'a str, signs: &LevelMarks) -> (u32, &'a str) {
    let mut indent = 0;
    for (at, c) in text.char_indices() {
        let is_sign = || text[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_digit());
        indent += match c {
            '…' => 3,
            '\t' => STYLE_INDENT,
            '\u{3000}' => 2,
            '\u{200b}' | '\u{feff}' => 0,
            '.' => 1,
            '-' | '–' | '—' | '•' | '·' if signs.dashes && !is_sign() => DASH_INDENT,
            _ if c.is_whitespace() => 1,
            _ => return (indent, &text[at..]),
        };
    }
    (0, text)
}

/// What a row holds besides its label.
#[derive(Clone, Copy, Default)]
struct Rest {
    has_left: bool,
    /// The first value to the right, and whether there is another.
    right: Option<(u32, TextId)>,
    has_more: bool,
}

/// The labels of `rows`, from the top.
pub(super) fn read(table: &Table, col: u32, rows: Span, signs: &LevelMarks) -> Vec<Label> {
    let texts = table.pool().texts();
    let own = table.column(col, rows);
    let mut rests = vec![Rest::default(); own.len()];
    let cols = Span::between(1, table.used().cols.max(col));
    let is_merged = |a: Cell, b: Cell| match (table.key(a), table.key(b)) {
        (Ok(a), Ok(b)) => table.joined(a, b),
        _ => false,
    };
    for (piece, text) in table.values(Rect { rows, cols }) {
        for cell in piece.cells().filter(|cell| cell.col != col) {
            let index = (cell.row - rows.first) as usize;
            let rest = &mut rests[index];
            let is_label = own[index].value == Some(text) && is_merged(cell, Cell { col, ..cell });
            if rest.has_more || is_label || is_blank(texts.get(text)) {
                continue;
            }
            match rest.right {
                _ if cell.col < col => rest.has_left = true,
                Some((_, first)) => rest.has_more = first != text,
                None => rest.right = Some((cell.col, text)),
            }
        }
    }
    let mut labels: Vec<Label> = Vec::new();
    for ((row, content), rest) in rows.iter().zip(own).zip(rests) {
        let text = content.value.filter(|&text| !is_blank(texts.get(text)));
        let has_words = |text| {
            texts
                .get(text)
                .chars()
                .filter(|c| c.is_alphabetic())
                .count()
                > 2
        };
        let is_panel = signs.headings && text.is_none() && !rest.has_left && !rest.has_more;
        let panel = rest.right.filter(|&(_, text)| is_panel && has_words(text));
        let Some((col, text)) = panel.or(text.map(|text| (col, text))) else {
            continue;
        };
        let cell = Cell { row, col };
        let look = table.look(cell);
        let is_last_value = panel.is_some() || rest.right.is_none();
        let above = labels
            .last()
            .filter(|it| it.text == text && it.cell.row + 1 == row);
        labels.push(Label {
            cell,
            text,
            indent: indent_of(texts.get(text), look, signs),
            is_bold: look.font.bold,
            is_last_value,
            is_only_value: is_last_value && !rest.has_left,
            goes_on: above.is_some_and(|above| is_merged(above.cell, cell)),
            emphasis: if panel.is_some() {
                Emphasis::Panel
            } else {
                Emphasis::None
            },
            closing: None,
        });
    }
    emphasise(table, &mut labels, signs);
    if signs.headings {
        emphasise_headings(&mut labels, signs);
    }
    labels
}

fn emphasise(table: &Table, labels: &mut [Label], signs: &LevelMarks) {
    let [parents, subtotals, tops] = [&signs.parents, &signs.subtotals, &signs.tops]
        .map(|names| HashSet::from_iter(names.iter().map(|name| trim(name))));
    let has_lists = parents.len() + subtotals.len() + tops.len() > 0;
    for label in labels.iter_mut().filter(|it| it.emphasis == Emphasis::None) {
        let name = if has_lists {
            label.name(table, signs)
        } else {
            String::new()
        };
        if subtotals.contains(name.as_str()) {
            label.closing = Some(Closing::Group);
        } else if tops.contains(name.as_str()) {
            label.closing = Some(Closing::All);
        } else if parents.contains(name.as_str()) || (signs.bold && label.is_bold) {
            label.emphasis = Emphasis::Bold;
        }
    }
}

/// A heading whose rows are indented needs no emphasis, and must have none: it ends where they do.
fn emphasise_headings(labels: &mut [Label], signs: &LevelMarks) {
    // Going up: the least indent down to the next heading.
    let mut least_below = u32::MAX;
    for index in (0..labels.len()).rev() {
        let (label, below) = labels[index..].split_at_mut(1);
        let label = &mut label[0];
        if !label.is_last_value || label.goes_on || label.closing.is_some() {
            least_below = least_below.min(label.indent);
            continue;
        }
        let is_indented = |other: &Label| other.indent > label.indent + signs.slack;
        // One indented row may be a total, with the other rows of the heading not indented.
        let has_indented_rows = below.first().is_some_and(is_indented)
            && below
                .get(1)
                .is_none_or(|second| is_indented(second) || second.is_last_value);
        if label.emphasis == Emphasis::Panel {
            label.indent = 0;
        } else if !has_indented_rows {
            let emphasis = if label.is_bold {
                Emphasis::BoldHeading
            } else {
                Emphasis::Heading
            };
            let next = below.first().filter(|next| next.emphasis == emphasis);
            label.emphasis = next.map_or(emphasis, |_| Emphasis::OuterHeading);
            // A heading may be centred by spaces.
            label.indent = label.indent.min(least_below);
        }
        least_below = label.indent;
    }
}
