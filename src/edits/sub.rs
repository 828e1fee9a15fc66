//! `SUB`: replace the matches of a pattern inside values.

use std::borrow::Cow;

use regex::Regex;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::syntax::parts::{Optional, RANGE, Slot};
use crate::syntax::{
    ArgumentKind, Arguments, Range, Signature, Test, Topic, compile, pattern_doubt, spell_pattern,
    spell_value,
};
use crate::table::{EditError, Texts};
use crate::values::period::is_dated;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "SUB",
        topic: Topic::Values,
        forms: &[&[
            Slot("PATTERN", ArgumentKind::Pattern),
            Slot("NEW", ArgumentKind::Text),
            Optional(&RANGE),
        ]],
        options: &[],
        summary: "replace inside values",
        about: "Replaces every match of PATTERN inside each value. In NEW, $0 is the match, $1 \
                or ${1} its first group in ( ), and $$ a dollar sign. \"\" deletes the match.",
        example: r#"SUB "\s*\(\d\)$" "" [Item]"#,
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let pattern = args.pattern()?;
    let new = args
        .literal("the new text, or \"\" for none")?
        .value()
        .into_owned();
    let pieces = pieces_of(&new, &pattern)?;
    Ok(Edit::new(Sub {
        pattern,
        new,
        pieces,
        range: args.range_after_value()?,
    }))
}

#[derive(Clone)]
pub(crate) struct Sub {
    pattern: Regex,
    /// As it was typed, and taken apart.
    new: String,
    pieces: Vec<ReplacementPiece>,
    range: Range,
}

#[derive(Clone)]
enum ReplacementPiece {
    Text(String),
    Group(usize),
}

/// Reads `$` as the regex crate does, except that a group that the pattern lacks is an error.
fn pieces_of(mut new: &str, pattern: &Regex) -> Result<Vec<ReplacementPiece>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = new.split_once('$') {
        pieces.push(ReplacementPiece::Text(before.into()));
        let bare = after.split_at(
            after
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(after.len()),
        );
        let braced = after
            .strip_prefix('{')
            .and_then(|rest| rest.split_once('}'));
        match braced.or(Some(bare).filter(|(name, _)| !name.is_empty())) {
            Some((name, rest)) => {
                pieces.push(ReplacementPiece::Group(group_index(name, pattern)?));
                new = rest;
            }
            None => {
                pieces.push(ReplacementPiece::Text("$".into()));
                new = after.strip_prefix('$').unwrap_or(after);
            }
        }
    }
    pieces.push(ReplacementPiece::Text(new.into()));
    Ok(pieces)
}

fn group_index(name: &str, pattern: &Regex) -> Result<usize> {
    let by_number = name
        .parse()
        .ok()
        .filter(|&index| index < pattern.captures_len());
    by_number
        .or_else(|| {
            pattern
                .capture_names()
                .position(|group| group == Some(name))
        })
        .ok_or_else(|| {
            let error = Error::new(format!("the pattern has no group `{name}`"));
            match name.find(|c: char| !c.is_ascii_digit()) {
                Some(digits @ 1..) => {
                    error.with_hint(format!("write ${{{}}}{}", &name[..digits], &name[digits..]))
                }
                _ => error.with_hint(
                    "a group is a part of the pattern in ( ); for a dollar sign, write $$",
                ),
            }
        })
}

impl Sub {
    /// The test that a value passes if it has the pattern. There is none for a pattern with no word,
    /// or with a month, since next month's values may well need no such fix.
    pub(crate) fn sought(&self) -> Option<Test> {
        let pattern = self.pattern.as_str();
        let has_word = pattern
            .split(|c: char| !c.is_alphabetic())
            .any(|it| it.len() > 1);
        Test::matching(pattern).filter(|_| has_word && !is_dated(pattern))
    }

    pub(crate) fn of(pattern: &str, new: &str, range: Range) -> Result<Sub> {
        let pattern = compile(pattern)?;
        Ok(Sub {
            pieces: pieces_of(new, &pattern)?,
            new: new.into(),
            pattern,
            range,
        })
    }

    /// A doubt if the new text has `\1` or `\g<1>`, as Python writes a group that the pattern has.
    fn backslash_doubt(&self) -> Option<Doubt> {
        self.new.split('\\').skip(1).find_map(|after| {
            let (typed, name) = match after
                .strip_prefix("g<")
                .and_then(|rest| rest.split_once('>'))
            {
                Some((name, _)) => (&after[..name.len() + 3], name),
                None => after
                    .get(..1)
                    .filter(|&digit| digit != "0")
                    .map(|it| (it, it))?,
            };
            let is_group = typed != name || name.parse::<usize>().is_ok();
            (is_group && group_index(name, &self.pattern).is_ok()).then(|| {
                Doubt::new(
                    DoubtKind::Backslash,
                    format!("\\{typed} in the new text does not stand for a group"),
                    format!("for what that group matched, write ${{{name}}}"),
                )
            })
        })
    }

    /// `None` if nothing in `text` matches.
    fn replace(&self, text: &str) -> Result<Option<String>, EditError> {
        if !self.pattern.is_match(text) {
            return Ok(None);
        }
        let (mut result, mut copied) = (String::new(), 0);
        for groups in self.pattern.captures_iter(text) {
            let whole = groups.get_match();
            result += &text[copied..whole.start()];
            copied = whole.end();
            for piece in &self.pieces {
                result += match *piece {
                    ReplacementPiece::Text(ref text) => text,
                    ReplacementPiece::Group(index) => {
                        groups.get(index).map_or("", |group| group.as_str())
                    }
                };
                EditError::check_length(&result)?;
            }
        }
        Ok(Some(result + &text[copied..]))
    }
}

impl Operation for Sub {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let table = plan.table;
        plan.doubt(|| pattern_doubt(&self.pattern, table));
        plan.doubt(|| self.backslash_doubt());
        let mut is_matched = false;
        if let Some(area) = plan.area(&self.range)? {
            plan.rewrite(area, |text| {
                let new = self.replace(text)?;
                is_matched |= new.is_some();
                Ok(new.map_or(text.into(), Cow::Owned))
            })?;
        }
        plan.warn(|| {
            (!is_matched).then(|| {
                format!(
                    "no value{} matches {}",
                    self.range.within(),
                    spell_pattern(self.pattern.as_str())
                )
            })
        });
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
        let new = if self.new.is_empty() {
            "\"\"".into()
        } else {
            spell_value(&self.new)
        };
        format!(
            "SUB {} {new}{}",
            spell_pattern(self.pattern.as_str()),
            self.range.unless_all()
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        match effect.diff.changed {
            0 => "nothing changed".into(),
            _ => format!("changed {}{}", effect.cells(), effect.instance()),
        }
    }
}
