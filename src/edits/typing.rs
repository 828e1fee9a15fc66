//! What `NUMBER` and `DATE` share: giving every value of a range one type, or else refusing.

use super::effect::Effect;
use super::plan::Plan;
use crate::base::phrase::{count, thousands};
use crate::base::text::{brief, cut};
use crate::syntax::{Arguments, Flag, Kind, Range, spell_name, spell_value};
use crate::table::{
    Cell, Change, Content, EditError, Shape, Style, StyleId, Table, TextMap, Value,
};
use crate::values::trim;

pub(super) const MISSING: Flag = Flag::with("--missing", "VALUE", Kind::Value);

/// The most cells that a refusal names.
const MOST_NAMED: usize = 3;

/// The range, and the values in it that stand for no value.
#[derive(Clone)]
pub(super) struct Typing {
    pub(super) range: Range,
    missing: Vec<String>,
}

/// A type that values can be given.
pub(super) trait Type {
    /// `number`.
    const NOUN: &str;

    /// The style of a value that was converted.
    fn style() -> Style;

    /// The plain form of a trimmed text; `None` if it is not of this type.
    fn read(&self, text: &str) -> Option<String>;

    /// Whether a value that has this style and this text is of the type already, and stays as it is.
    fn is_own_style(style: &Style) -> bool;
    fn is_plain(text: &str) -> bool;

    /// What else to try for a value that cannot be read, if there is something.
    fn advice(&self, text: &str) -> Option<String>;
}

/// What one text turned out to be.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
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

    pub(super) fn plan<T: Type>(&self, plan: &mut Plan, kind: &T) -> Result<(), EditError> {
        let Some(area) = plan.area(&self.range)? else {
            return Ok(());
        };
        let (table, pool) = (plan.table, plan.table.pool());
        let missing: Vec<_> = self.missing.iter().map(|value| trim(value)).collect();
        let readings = plan.map_texts(&area, |text| {
            let trimmed = trim(text);
            if trimmed.is_empty() || missing.contains(&trimmed) {
                return Ok(("".into(), Reading::Missing));
            }
            let converted = kind.read(&trimmed).unwrap_or_default().into();
            match T::is_plain(text) {
                true => Ok((converted, Reading::Plain)),
                false => Ok((converted, Reading::Other)),
            }
        })?;
        let style = pool.intern_style(&T::style());
        let conversion = Conversion {
            readings,
            style,
            is_own: pool.styles().list().iter().map(T::is_own_style).collect(),
        };
        let mut readings = conversion.readings.items().iter();
        if readings.any(|&(converted, reading)| converted.is_none() && reading != Reading::Missing)
        {
            conversion.check(table, &area, kind)?;
        }
        plan.push(Change::Convert(
            area,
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
    /// Each with its plain form, if it can be read.
    readings: TextMap<(Value, Reading)>,
    style: StyleId,
    /// By style.
    is_own: Vec<bool>,
}

impl Conversion {
    /// `None` if the content is not of the type.
    fn of(&self, content: Content) -> Option<Content> {
        let Some(&(converted, reading)) = content.value.and_then(|text| self.readings.get(text))
        else {
            return Some(content);
        };
        match reading {
            Reading::Missing => Some(Content::default()),
            Reading::Plain if self.is_own[usize::from(content.style.0)] => Some(content),
            Reading::Plain | Reading::Other => Some(Content {
                value: Some(converted?),
                style: self.style,
            }),
        }
    }

    /// Fails with the first cells that are not of the type, if there are any.
    fn check<T: Type>(&self, table: &Table, area: &Shape, kind: &T) -> Result<(), EditError> {
        let contents = area.rects().iter().flat_map(|&rect| table.contents(rect));
        let (mut first, mut total): (Vec<(Cell, Content)>, u64) = (Vec::new(), 0);
        for (piece, content) in contents.filter(|&(_, content)| self.of(content).is_none()) {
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
        let cause = match total - first.len() as u64 {
            0 if total == 1 => format!("{} is not a {}", named[0], T::NOUN),
            0 => format!("{} are not {}s", named.join(", "), T::NOUN),
            more => format!(
                "{} and {} more are not {}s",
                named.join(", "),
                thousands(more),
                T::NOUN
            ),
        };
        let text = trim(texts.of(content.value));
        let hint = kind.advice(&text).unwrap_or_else(|| match cell.row {
            1 => "a column by name, such as [Qty], leaves the header out".into(),
            // `--missing` would erase an amount.
            _ if text.contains(char::is_numeric) => {
                "SUB takes a unit or a mark out of a text; `help sub` has an example".into()
            }
            _ => format!(
                "if it stands for no value, add --missing {}; SUB mends a text",
                spell_value(&cut(&text, 40))
            ),
        });
        Err(EditError::refused(cause, hint))
    }
}
