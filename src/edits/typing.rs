//! What `NUMBER` and `DATE` share: giving every value of a range one type, or else refusing.

use super::effect::Effect;
use super::plan::Plan;
use super::rules::RuleVersion;
use crate::base::phrase::{count, thousands};
use crate::base::text::brief;
use crate::syntax::{
    ArgumentKind, Arguments, Extent, Extents, Flag, Range, bracketed, headers, loosely, spell_name,
};
use crate::table::{
    Cell, Change, Content, EditError, Shape, Span, Style, StyleId, Table, TextMap, Value,
};
use crate::values::{format_showing, is_digit, trim};

pub(super) const MISSING: Flag = Flag::with("--missing", "VALUE", ArgumentKind::Value);

/// The most cells that a refusal names.
const MOST_NAMED: usize = 3;
/// The most distinct values that a hint takes into account.
const MOST_TRIED: usize = 200;

/// The range, and the values in it that stand for no value.
#[derive(Clone)]
pub(super) struct Typing {
    pub(super) range: Range,
    pub(super) missing: Vec<String>,
}

/// A type that values can be given.
pub(super) trait ValueType {
    /// `number`.
    const NOUN: &str;

    /// The style of a value that was converted.
    fn style() -> Style;

    /// The plain form of a trimmed text, which is empty if the cell is to be emptied; `None` if the
    /// text is not of this type.
    fn read(&self, text: &str, rules: RuleVersion) -> Option<String>;

    /// The currency symbol that the value's style is to keep.
    fn symbol(&self, _: &str, _: RuleVersion) -> Option<char> {
        None
    }

    /// Whether a value that has this style and this text is of the type already, and stays as it is.
    fn is_own_style(style: &Style) -> bool;
    fn is_plain(text: &str) -> bool;

    /// The command, with this range and these missing values.
    fn command(&self, typing: &Typing) -> String;

    /// If a text is refused because it has several readings, the rest of a sentence that gives them.
    fn doubt(&self, _: &str) -> Option<String> {
        None
    }

    /// What to type for values that cannot be read. It must keep their meaning.
    fn hint(&self, unread: &Unread) -> String;
}

/// The values that an edit could not read.
pub(super) struct Unread<'a> {
    table: &'a Table,
    /// All the cells of the edit.
    pub(super) area: &'a Shape,
    /// The first that could not be read.
    pub(super) cell: Cell,
    /// Some of the distinct texts, trimmed. That of `cell` comes first.
    pub(super) texts: Vec<String>,
}

impl Unread<'_> {
    pub(super) fn first(&self) -> &str {
        &self.texts[0]
    }

    /// A cell of the edit, whether it could be read or not, whose trimmed text passes the test.
    pub(super) fn find(&self, test: impl Fn(&str) -> bool) -> Option<(Cell, String)> {
        let texts = self.table.pool().texts();
        let rects = self.area.rects().iter();
        rects
            .flat_map(|&rect| self.table.values(rect))
            .map(|(piece, text)| (piece.top_left(), trim(texts.get(text))))
            .find(|(_, text)| test(text))
            .map(|(cell, text)| (cell, text.into_owned()))
    }

    /// `typing`, in which the first few texts without a digit also stand for no value.
    pub(super) fn as_missing(&self, typing: &Typing) -> Typing {
        let words = self.texts.iter().filter(|text| !text.contains(is_digit));
        let mut typing = typing.clone();
        typing.missing.extend(words.take(MOST_NAMED).cloned());
        typing
    }

    /// The name in brackets of the edit's column, if it has just one, and that has a header.
    pub(super) fn column(&self) -> Option<String> {
        let header = self
            .table
            .content(Cell {
                row: 1,
                ..self.cell
            })
            .value?;
        (self.area.hull().cols.len() == 1).then(|| bracketed(self.table.pool().texts().get(header)))
    }

    pub(super) fn free_name(&self, name: &str) -> String {
        free_name(self.table, name)
    }

    /// The edit's cells without row 1, if the first unread value is in that row and may be a header.
    fn without_header(&self, range: &Range) -> Option<Range> {
        let hull = self.area.hull();
        if self.cell.row != 1 || hull.rows.len() == 1 || self.area.rects().len() > 1 {
            return None;
        }
        let rows = match range.closed() {
            Some(_) => Extent::Closed(Span::between(2, hull.rows.last)),
            None => Extent::From(2),
        };
        let cols = Extent::Closed(hull.cols);
        Some(Range::One(Extents { rows, cols }))
    }
}

/// `name`, or `name 2` and so on, whichever no column has.
pub(super) fn free_name(table: &Table, name: &str) -> String {
    let texts = table.pool().texts();
    let taken: Vec<String> = headers(table)
        .map(|(_, text)| loosely(texts.get(text)))
        .collect();
    let mut free = name.to_owned();
    for number in 2.. {
        if !taken.contains(&loosely(&free)) {
            break;
        }
        free = format!("{name} {number}");
    }
    free
}

/// What one text turned out to be.
#[derive(Clone, Copy, PartialEq)]
enum Converted {
    Missing,
    /// It is written as a value of the type would be.
    Plain,
    Other,
}

impl Typing {
    /// Call it once the last word has been taken.
    pub(super) fn new(range: Range, args: &Arguments) -> Typing {
        Typing {
            range,
            missing: args.option_values(MISSING.name).map(String::from).collect(),
        }
    }

    /// Whether a trimmed text stands for no value.
    pub(super) fn is_missing(&self, text: &str) -> bool {
        text.is_empty() || self.missing.iter().any(|value| trim(value) == text)
    }

    /// Converts the values in `area`, or refuses.
    pub(super) fn plan<T: ValueType>(
        &self,
        plan: &mut Plan,
        area: &Shape,
        kind: &T,
    ) -> Result<(), EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let (rules, plain_style) = (plan.rules, pool.intern_style(&T::style()));
        let mut styles = foldhash::HashMap::default();
        let readings = plan.map_texts(area, |text| {
            let trimmed = trim(text);
            let converted = match self.is_missing(&trimmed) {
                true => Some(String::new()),
                false => kind.read(&trimmed, rules),
            };
            let reading = match converted.as_deref() {
                Some("") => Converted::Missing,
                _ if T::is_plain(text) => Converted::Plain,
                _ => Converted::Other,
            };
            let style = kind.symbol(&trimmed, rules).map_or(plain_style, |symbol| {
                let showing = || pool.intern_style(&Style::Number(format_showing(symbol)));
                *styles.entry(symbol).or_insert_with(showing)
            });
            Ok((converted.unwrap_or_default().into(), (reading, style)))
        })?;
        let conversion = Conversion {
            readings,
            is_own: pool.styles().list().iter().map(T::is_own_style).collect(),
        };
        let mut readings = conversion.readings.items().iter();
        if readings
            .any(|&(converted, (reading, _))| converted.is_none() && reading != Converted::Missing)
        {
            conversion.check(table, area, self, kind)?;
        }
        plan.push(Change::Convert(
            area.clone(),
            Box::new(move |content| conversion.of(content).unwrap_or(content)),
        ));
        Ok(())
    }

    /// The options, each with a space before it.
    pub(super) fn spell_missing(&self) -> String {
        self.missing
            .iter()
            .map(|value| format!(" --missing {}", spell_name(value)))
            .collect()
    }

    pub(super) fn answer(&self, effect: &Effect, noun: &str) -> String {
        let area = effect.area(&self.range);
        let values_in = |table: &Table| -> u64 {
            let pieces = area
                .iter()
                .flat_map(Shape::rects)
                .flat_map(|&rect| table.values(rect));
            pieces.map(|(piece, _)| piece.area()).sum()
        };
        let (before, after) = (values_in(&effect.before), values_in(&effect.after));
        let emptied = match before - after {
            0 => String::new(),
            missing => format!("; {} became empty", count(missing, "missing value")),
        };
        let instance = effect.diff.cells.iter().find(|change| change.new.is_some());
        let instance = instance.map(|change| {
            format!(
                ", such as {} from {}",
                effect.brief(change.new),
                effect.brief(change.old)
            )
        });
        format!(
            "made {}{}{emptied}",
            count(after, noun),
            instance.unwrap_or_default()
        )
    }
}

struct Conversion {
    /// Each with its plain form, if it can be read, and the style for that.
    readings: TextMap<(Value, (Converted, StyleId))>,
    /// For each style, whether it is one of this type already.
    is_own: Vec<bool>,
}

impl Conversion {
    /// `None` if the content is not of the type.
    fn of(&self, content: Content) -> Option<Content> {
        let Some(&(converted, (reading, style))) =
            content.value.and_then(|text| self.readings.get(text))
        else {
            return Some(content);
        };
        match reading {
            Converted::Missing => Some(Content::default()),
            Converted::Plain if self.is_own[usize::from(content.style.0)] => Some(content),
            Converted::Plain | Converted::Other => Some(Content {
                value: Some(converted?),
                style,
            }),
        }
    }

    /// Fails with the first cells that are not of the type, if there are any.
    fn check<T: ValueType>(
        &self,
        table: &Table,
        area: &Shape,
        typing: &Typing,
        kind: &T,
    ) -> Result<(), EditError> {
        let contents = table.contents_in(area);
        let (mut first, mut total): (Vec<(Cell, Content)>, u64) = (Vec::new(), 0);
        let mut distinct = Vec::new();
        for (piece, content) in contents.filter(|&(_, content)| self.of(content).is_none()) {
            if distinct.len() < MOST_TRIED && !distinct.contains(&content.value) {
                distinct.push(content.value);
            }
            total += piece.area();
            first.push((piece.top_left(), content));
            first.sort_by_key(|&(cell, _)| cell);
            first.truncate(MOST_NAMED);
        }
        let Some(&(cell, content)) = first.first() else {
            return Ok(());
        };
        let texts = table.pool().texts();
        let named: Vec<String> = first
            .iter()
            .map(|(cell, content)| format!("{cell} {}", brief(texts.of(content.value))))
            .collect();
        let doubt = kind.doubt(&trim(texts.of(content.value)));
        let cause = match total - first.len() as u64 {
            _ if let Some(doubt) = doubt => format!("{} {doubt}", named[0]),
            0 if total == 1 => format!("{} is not a {}", named[0], T::NOUN),
            0 => format!("{} are not {}s", named.join(", "), T::NOUN),
            more => format!(
                "{} and {} more are not {}s",
                named.join(", "),
                thousands(more),
                T::NOUN
            ),
        };
        distinct.retain(|&value| value != content.value);
        distinct.insert(0, content.value);
        let unread = Unread {
            table,
            area,
            cell,
            texts: distinct
                .iter()
                .map(|&value| trim(texts.of(value)).into())
                .collect(),
        };
        let hint = match unread.without_header(&typing.range) {
            Some(range) => {
                let below = Typing {
                    range,
                    ..typing.clone()
                };
                let line = kind.command(&below);
                let hint = format!("if row 1 is the header, leave it out: `{line}`");
                // A text with digits, such as `7.35K`, may as well be the first value.
                match unread.first().contains(is_digit) {
                    true => format!("{}; {hint}", kind.hint(&unread)),
                    false => hint,
                }
            }
            None => kind.hint(&unread),
        };
        Err(EditError::refused(cause, hint))
    }
}
