//! `TRIM`: tidy the white space in values, and take off their footnote marks.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::{Plan, Restyling};
use super::rules::RuleVersion;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::text::brief;
use crate::syntax::parts::{Optional, RANGE};
use crate::syntax::{Arguments, Flag, Range, Signature, Topic};
use crate::table::{Cell, Change, Content, EditError, Rect, Shape, Table, TextId, Texts};
use crate::values::{compose, trim, with_raised_last, without_marks};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "TRIM",
        topic: Topic::Values,
        forms: &[&[Optional(&RANGE)]],
        options: &[Flag::switch("--marks"), Flag::switch("--raised")],
        summary: "tidy white space, or remove footnote marks",
        about: "Strips the ends of each value, turns each run of white space into one space, \
                drops zero-width spaces and byte-order marks, and joins accents to their letters. \
                --marks also removes the footnote marks at the end of a value: raised characters \
                and * † ‡, but never the ² of m². --raised keeps raised characters, and moves them \
                to the end with their digits as superscripts, where NUMBER --marks finds them.",
        example: "TRIM [Item]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let range = args.optional_range()?.unwrap_or(Range::ALL);
    args.finish()?;
    let marks = match (args.has("--marks"), args.has("--raised")) {
        (false, false) => MarksOption::Left,
        (true, false) => MarksOption::Removed,
        (false, true) => MarksOption::MovedToEnd,
        (true, true) => {
            return Err(Error::new(
                "--marks removes what --raised keeps, so give only one",
            ));
        }
    };
    Ok(Edit::new(Trim { range, marks }))
}

/// What becomes of footnote marks.
#[derive(Clone, Copy, PartialEq)]
enum MarksOption {
    Left,
    Removed,
    MovedToEnd,
}

#[derive(Clone)]
pub(crate) struct Trim {
    range: Range,
    marks: MarksOption,
}

impl Trim {
    pub(crate) fn of(range: Range) -> Trim {
        let marks = MarksOption::Left;
        Trim { range, marks }
    }

    /// With `--marks`.
    pub(crate) fn without_marks(range: Range) -> Trim {
        let marks = MarksOption::Removed;
        Trim { range, marks }
    }

    pub(crate) fn drops_marks(&self) -> bool {
        matches!(self.marks, MarksOption::Removed)
    }

    /// With `--raised`.
    pub(crate) fn keeping_raised(range: Range) -> Trim {
        let marks = MarksOption::MovedToEnd;
        Trim { range, marks }
    }
}

impl Operation for Trim {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(area) = plan.area(&self.range)? else {
            return Ok(());
        };
        // Most marks, such as * and ¹, are in the text, and are handled once for each distinct text. An
        // ordinary character that is raised shows only in the look, so those follow cell by cell.
        let rules = plan.rules;
        plan.rewrite(area.clone(), |text| {
            Ok(match (self.marks, rules) {
                (MarksOption::Removed, _) => tidy(without_marks(text, &[])),
                // The first rules leave letters that are stored in parts as they are.
                (_, RuleVersion::First) => trim(text),
                _ => tidy(text),
            })
        })?;
        if self.marks == MarksOption::Left {
            return Ok(());
        }
        let (table, unmarked) = (plan.table, Unmarked::of(plan, &area, self.marks)?);
        if self.marks == MarksOption::Removed {
            plan.doubt(|| unmarked.copies_left(table, &area));
        }
        if let Some(cells) = Shape::union(unmarked.0.keys().map(|&cell| cell.into()).collect()) {
            plan.push(Change::Write(cells, Box::new(unmarked.0)));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Emptied
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Cells(&mut self.range)]
    }

    fn spell(&self, _: &Texts) -> String {
        let marks = match self.marks {
            MarksOption::Left => "",
            MarksOption::Removed => " --marks",
            MarksOption::MovedToEnd => " --raised",
        };
        format!("TRIM{}{marks}", self.range.unless_all())
    }

    fn answer(&self, effect: &Effect) -> String {
        match effect.diff.changed {
            0 => "nothing to trim".into(),
            _ => format!("trimmed {}{}", effect.cells(), effect.instance()),
        }
    }
}

fn tidy(text: &str) -> Cow<'_, str> {
    compose(trim(text))
}

/// The cells with ordinary characters that were raised, and what each is left with.
struct Unmarked(HashMap<Cell, (Content, Cell)>);

impl Unmarked {
    fn of(plan: &mut Plan, area: &Shape, marks: MarksOption) -> Result<Unmarked, EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let restyling = Restyling::new(pool);
        let mut contents = HashMap::default();
        for cell in table.cells_with_raised() {
            plan.meter.add(1u32)?;
            let old = table.content(cell);
            let text = pool.texts().of(old.value).to_owned();
            let [kept, without_look] = [table.raised(cell), Vec::new()].map(|raised| match marks {
                MarksOption::MovedToEnd => with_raised_last(&text, &raised),
                _ => without_marks(&text, &raised).into(),
            });
            if area.contains(cell) && kept != without_look {
                let value = pool.intern(&tidy(&kept))?;
                contents.insert(cell, (restyling.rewritten(old, value), cell));
            }
        }
        Ok(Unmarked(contents))
    }

    /// A doubt if an edit such as `FILL` has copied one of these to another cell.
    fn copies_left(&self, table: &Table, area: &Shape) -> Option<Doubt> {
        let mut marked: HashMap<TextId, u64> = HashMap::default();
        for text in self.0.keys().filter_map(|&cell| table.content(cell).value) {
            *marked.entry(text).or_default() += 1;
        }
        // If the file has a text in more cells than those where it is raised, the plain ones are its own
        // and no copies. Such a text is taken off the list.
        let imported = table.as_imported().filter(|_| !marked.is_empty())?;
        for (piece, text) in imported.values(imported.used().rect()?) {
            if let Entry::Occupied(mut left) = marked.entry(text) {
                match left.get().checked_sub(piece.area()) {
                    Some(fewer) => *left.get_mut() = fewer,
                    None => drop(left.remove()),
                }
            }
        }
        let values = area
            .rects()
            .iter()
            .flat_map(|&rect| table.lone_values(rect));
        let (cell, text) = values
            .filter(|(_, text)| marked.contains_key(text))
            .flat_map(|(piece, text): (Rect, _)| piece.cells().map(move |cell| (cell, text)))
            .find(|(cell, _)| !self.0.contains_key(cell))?;
        let text = brief(table.pool().texts().get(text));
        let cause =
            format!("{cell} is a copy of {text}, and has no look to show what is raised in it");
        let remedy = "run TRIM --marks before the edit that copies it";
        Some(Doubt::new(DoubtKind::NoLook, cause, remedy).guessing("the copies keep their marks"))
    }
}
