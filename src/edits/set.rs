//! `SET`: one value for a cell or a range.

use std::collections::BTreeMap;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::rules::RuleVersion;
use crate::base::error::Result;
use crate::syntax::parts::{CELL, RANGE, VALUE};
use crate::syntax::{Arguments, Range, Signature, Topic, spell_value};
use crate::table::{Change, Content, EditError, Rect, Shape, Style, StyleId, Table, Texts, Value};
use crate::values::{Number, is_iso_date};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SET",
        topic: Topic::Cells,
        forms: &[&[CELL, VALUE], &[RANGE, VALUE]],
        options: &[],
        summary: "set a cell or a range",
        about: "Sets each cell, and every cell merged with it. The value EMPTY clears them. \
                A number or a date keeps the format of one that it replaces.",
        example: "SET B2:B5 open",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(Set {
        range: args.range()?,
        value: args.value("a value")?,
    }))
}

#[derive(Clone)]
pub(crate) struct Set {
    pub(crate) range: Range,
    pub(crate) value: Value,
}

impl Set {
    /// The cells whose type the value fits, by their styles: a price stays a price, and a date a date.
    fn keeping_their_styles(&self, table: &Table, area: &Shape) -> Vec<(StyleId, Shape)> {
        let (texts, styles) = (table.pool().texts(), table.pool().styles());
        let new = texts.of(self.value);
        let is_number = Number::parse(new).is_some();
        if !is_number && !is_iso_date(new) && !is_time(new) {
            return Vec::new();
        }
        let mut kept: BTreeMap<u16, Vec<Rect>> = BTreeMap::new();
        for (piece, old) in table.contents_in(area) {
            let was = texts.of(old.value);
            let fits = match styles.list()[usize::from(old.style.0)] {
                Style::Number(_) => is_number,
                // A format that shows only the day would hide a new time.
                Style::Moment(_) if is_iso_date(was) => {
                    is_iso_date(new) && (was.contains('T') || !new.contains('T'))
                }
                Style::Moment(_) => is_time(new),
                Style::Untyped | Style::Text | Style::Boolean => false,
            };
            if fits {
                kept.entry(old.style.0).or_default().push(piece);
            }
        }
        let shapes = kept.into_iter();
        shapes
            .filter_map(|(style, pieces)| Some((StyleId(style), Shape::union(pieces)?)))
            .collect()
    }
}

/// As an import writes a time of day or a duration: `09:30:00`.
fn is_time(text: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_digit()) && Number::parse(part).is_some()
    };
    text.split(':').count() == 3 && text.split(':').all(is_part)
}

impl Operation for Set {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(area) = plan.area_as_typed(&self.range)? else {
            return Ok(());
        };
        let typed = match plan.rules {
            RuleVersion::First => Vec::new(),
            _ => self.keeping_their_styles(plan.table, &area),
        };
        if !matches!(&typed[..], [(_, all)] if all.area() == area.area()) {
            plan.push(Change::Set(area, self.value.into(), None));
        }
        for (style, cells) in typed {
            let value = self.value;
            plan.push(Change::Set(cells, Content { value, style }, None));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn points_at_cells(&self) -> bool {
        true
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, texts: &Texts) -> String {
        format!("SET {} {}", self.range, spell_value(texts.of(self.value)))
    }

    fn answer(&self, effect: &Effect) -> String {
        effect
            .missed(&self.range)
            .unwrap_or_else(|| effect.set(&self.range, self.value))
    }
}
