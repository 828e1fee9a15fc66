//! The options of `NUMBER`, which say how its numbers are written.

use crate::base::error::{Error, Result};
use crate::base::text::brief;
use crate::edits::typing::Typing;
use crate::syntax::{ArgumentKind, Arguments, Flag, spell_name};
use crate::values::{
    Decimal, Figure, Notation, Unit, are_one_sign, read_figure, read_number, symbol_in, trim,
};

pub(super) const DECIMAL: Flag = Flag::with("--decimal", ",", ArgumentKind::OneOf(&[",", "."]));
pub(super) const UNIT: Flag = Flag::with("--unit", "TEXT[=FACTOR]", ArgumentKind::Text);
pub(super) const MARKS: Flag = Flag::with("--marks", "NAME", ArgumentKind::Text);
pub(super) const AS_MARK: Flag = Flag::with("--as-mark", "VALUE", ArgumentKind::Value);
pub(super) const ANY_MARK: Flag = Flag::switch("--any-mark");

#[derive(Clone)]
pub(super) struct Options {
    notation: Notation,
    /// Whether --decimal was given.
    pub(super) has_point: bool,
    /// As they were typed, such as `K=1000`.
    units: Vec<String>,
    /// The name of the new column for marks.
    pub(super) marks: Option<String>,
    /// The values that go to that column whole, although they have digits. They are trimmed.
    pub(super) whole_marks: Vec<String>,
    /// Whether every value that makes no number goes to that column whole.
    pub(super) takes_any_mark: bool,
}

impl Options {
    /// Call it once the last word has been taken.
    pub(super) fn read(args: &Arguments) -> Result<Options> {
        let point = args.decimal_mark()?;
        let units = args.option_values(UNIT.name).map(String::from).collect();
        args.option(MARKS.name, |_| Ok(()))?;
        let marks = args.option_values(MARKS.name).next().map(String::from);
        if marks.as_deref() == Some("") {
            return Err(Error::new("--marks needs a name for the new column")
                .with_hint("give one, as in --marks mark"));
        }
        let whole_marks = args
            .option_values(AS_MARK.name)
            .map(|it| trim(&it).into())
            .collect();
        let mut needing = [AS_MARK.name, ANY_MARK.name].into_iter();
        if let Some(option) = needing.find(|it| args.has(it) && marks.is_none()) {
            let error = Error::new(format!("{option} needs a column for the marks"));
            return Err(error.with_hint("add --marks mark"));
        }
        Ok(Options {
            whole_marks,
            takes_any_mark: args.has(ANY_MARK.name),
            has_point: point.is_some(),
            ..Options::new(point.unwrap_or('.'), units, marks)?
        })
    }

    pub(super) fn plain(point: Option<char>) -> Options {
        Options {
            notation: Notation::new(point.unwrap_or('.'), Vec::new()),
            has_point: point.is_some(),
            units: Vec::new(),
            marks: None,
            whole_marks: Vec::new(),
            takes_any_mark: false,
        }
    }

    fn new(point: char, units: Vec<String>, marks: Option<String>) -> Result<Options> {
        let mut read: Vec<Unit> = Vec::new();
        for typed in &units {
            let unit = read_unit(typed, point)?;
            if read.iter().any(|earlier| earlier.text == unit.text) {
                return Err(Error::new(format!(
                    "the unit {} is given twice",
                    brief(&unit.text)
                )));
            }
            read.push(unit);
        }
        Ok(Options {
            notation: Notation::new(point, read),
            units,
            marks,
            ..Options::plain(None)
        })
    }

    pub(super) fn notation(&self) -> &Notation {
        &self.notation
    }

    /// The `--unit` that names a sign.
    pub(super) fn unit_for(&self, sign: &str) -> Option<&Unit> {
        let mut units = self.notation.units().iter();
        units.find(|unit| are_one_sign(&unit.text, sign))
    }

    /// The currency symbol in a text, unless a `--unit` takes it off.
    pub(super) fn symbol_in(&self, text: &str) -> Option<char> {
        let is_taken = |&symbol: &char| {
            let mut units = self.notation.units().iter();
            units.any(|unit| symbol_in(&unit.text) == Some(symbol))
        };
        symbol_in(text).filter(|symbol| !is_taken(symbol))
    }

    /// A trimmed text as `--marks` takes it apart.
    pub(super) fn figure<'a>(&self, text: &'a str) -> Option<Figure<'a>> {
        let whole = Figure {
            number: None,
            mark: text,
        };
        match self.whole_marks.iter().any(|mark| mark == text) {
            true => Some(whole),
            false => read_figure(text, &self.notation).or(self.takes_any_mark.then_some(whole)),
        }
    }

    /// The plain number in a trimmed text. It is empty where a mark stands in its place.
    pub(super) fn number_in(&self, text: &str) -> Option<String> {
        match self.marks {
            Some(_) => Some(self.figure(text)?.number.unwrap_or_default()),
            None => self.notation.read(text),
        }
    }

    pub(super) fn with_point(&self, point: char) -> Option<Options> {
        Some(Options {
            has_point: true,
            ..self.with_notation(point, self.units.clone())?
        })
    }

    pub(super) fn with_units(&self, more: impl Iterator<Item = String>) -> Option<Options> {
        let units = self.units.iter().cloned().chain(more).collect();
        self.with_notation(self.notation.point(), units)
    }

    fn with_notation(&self, point: char, units: Vec<String>) -> Option<Options> {
        Some(Options {
            whole_marks: self.whole_marks.clone(),
            takes_any_mark: self.takes_any_mark,
            has_point: self.has_point,
            ..Options::new(point, units, self.marks.clone()).ok()?
        })
    }

    pub(super) fn with_marks(&self, name: &str) -> Options {
        Options {
            marks: Some(name.into()),
            ..self.clone()
        }
    }

    /// The whole command.
    pub(super) fn command(&self, typing: &Typing) -> String {
        let mut command = format!("NUMBER {}", typing.range);
        if self.has_point {
            command += &format!(" --decimal {}", self.notation.point());
        }
        for unit in &self.units {
            command += &format!(" --unit {}", spell_name(unit));
        }
        if let Some(name) = &self.marks {
            command += &format!(" --marks {}", spell_name(name));
        }
        for mark in &self.whole_marks {
            command += &format!(" --as-mark {}", spell_name(mark));
        }
        command += if self.takes_any_mark {
            " --any-mark"
        } else {
            ""
        };
        command + &typing.spell_missing()
    }
}

/// `kg`, or `K=1000`.
fn read_unit(typed: &str, point: char) -> Result<Unit> {
    const HINT: &str = "write the text, and after = its factor, as in --unit kg or --unit K=1000";
    let (text, factor) = match typed.rsplit_once('=') {
        Some((text, factor)) => (text, Some(read_factor(factor, point))),
        None => (typed, None),
    };
    let text = trim(text).into_owned();
    let fault = if text.is_empty() {
        "has no text"
    } else if text.chars().all(|c| c.is_ascii_digit() || c == point) {
        "would take digits off the numbers"
    } else if matches!(factor, Some(None)) {
        "has no plain number as its factor"
    } else {
        let factor = factor.flatten();
        return Ok(Unit { text, factor });
    };
    Err(Error::new(format!("the unit {} {fault}", brief(typed))).with_hint(HINT))
}

/// A factor may have a decimal point, or the edit's own decimal mark. `None` if that leaves it in
/// doubt, as `1.000` is beside `--decimal ,`.
fn read_factor(text: &str, point: char) -> Option<Decimal> {
    let plain = match (read_number(text, '.'), read_number(text, point)) {
        (Some(one), Some(other)) if one != other => return None,
        (one, other) => one.or(other)?,
    };
    Decimal::parse(&plain).ok()
}
