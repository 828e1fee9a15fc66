//! The stored form of the steps that `amend`, `pick` and `pull` add, and of the edits that only they make.

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::places::{cell, corners, dimension, ends, rect, span};
use super::record::{self, Record, RecordRole, StoredStyle};
use super::sheet::{stored_style, style};
use crate::base::clock::Time;
use crate::edits::{Edit, Patch, Reorder};
use crate::history::{self, Amend, CarriedAction, Event, Link, NewStep, Pull, StepId, StepOrigin};
use crate::table::{Content, Dimension, Pool, Shape, Span};

pub(super) const AMEND: &str = "amend";
pub(super) const PICK: &str = "pick";
pub(super) const PULL: &str = "pull";
pub(super) const PATCH: &str = "patch";
pub(super) const ORDER: &str = "order";

// These types are the format, like those in `record.rs`: never reorder or change a field or a variant.
// Each has a namesake in `history/origins.rs`, which says what the fields mean.

#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredPull<'a> {
    /// They come first, so that their number can be read without decoding the rest.
    #[serde(borrow)]
    pub(super) steps: Vec<StoredStep<'a>>,
    pub(super) session: &'a str,
    pub(super) head: u32,
    pub(super) taken_in: Vec<(u32, u32)>,
    pub(super) tags: Vec<(&'a str, u32)>,
    /// The ids that steps have in other sessions.
    pub(super) ids: Vec<(u32, u64)>,
    /// The digests of the logs whose steps are now all here.
    pub(super) logs: Vec<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredStep<'a> {
    pub(super) parent: u32,
    pub(super) link: StoredLink,
    pub(super) session: Option<&'a str>,
    pub(super) time: Option<i64>,
    #[serde(borrow)]
    pub(super) action: StoredAction<'a>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum StoredLink {
    Typed,
    Picked(u32),
    Pulled(u32),
    Settles,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum StoredAction<'a> {
    /// The record of an edit.
    Edit(#[serde(borrow, with = "serde_bytes")] Cow<'a, [u8]>),
    Revert(u32),
    Repeat,
    Restore {
        is_col: bool,
        before: u32,
        from: u32,
        first: u32,
        last: u32,
    },
    Amend(#[serde(borrow)] StoredAmend<'a>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredAmend<'a> {
    target: u32,
    is_before: bool,
    /// The record of its edit.
    #[serde(borrow, with = "serde_bytes")]
    edit: Cow<'a, [u8]>,
}

#[derive(Serialize, Deserialize)]
struct StoredPatch<'a> {
    dissolved: Vec<[u32; 2]>,
    joined: Vec<Vec<[u32; 4]>>,
    #[serde(borrow)]
    written: Vec<([u32; 4], &'a str, StoredStyle<'a>)>,
}

impl<'a> StoredAction<'a> {
    /// For the record of a typed step.
    pub(super) fn of(record: &Record<'a>) -> StoredAction<'a> {
        match *record {
            Record::Revert { step } => StoredAction::Revert(step),
            _ if let Some((AMEND, arguments)) = record.as_named()
                && let Some(amend) = record::decode_all(arguments) =>
            {
                StoredAction::Amend(amend)
            }
            _ => StoredAction::Edit(encoded(record)),
        }
    }
}

impl StoredAmend<'_> {
    fn of(amend: &Amend, pool: &Pool) -> StoredAmend<'static> {
        StoredAmend {
            target: amend.target.0,
            is_before: amend.is_before,
            edit: encode_edit(&amend.edit, pool),
        }
    }

    pub(super) fn read(&self, pool: &Pool) -> Option<Rc<Amend>> {
        Some(Rc::new(Amend {
            target: StepId(self.target),
            is_before: self.is_before,
            edit: decode_edit(&self.edit, pool)?,
        }))
    }
}

fn encoded(record: &Record) -> Cow<'static, [u8]> {
    let mut bytes = Vec::new();
    record::encode(record, &mut bytes);
    bytes.into()
}

/// It must not be an import, since the history does not keep an import's stored form.
fn encode_edit(edit: &Edit, pool: &Pool) -> Cow<'static, [u8]> {
    let (texts, buffer) = (pool.texts(), &mut Vec::new());
    encoded(&match (edit.as_operation(), edit.as_operation()) {
        (Some(patch), _) => Record::of_patch(patch, pool, buffer),
        (_, Some(reorder)) => Record::of_reorder(reorder, buffer),
        _ => Record::of_edit(edit, &texts, buffer),
    })
}

fn decode_edit(bytes: &[u8], pool: &Pool) -> Option<Edit> {
    let record: Record = record::decode_all(bytes)?;
    // A damaged log could nest these until the stack overflows.
    if let Some((AMEND | PICK | PULL, _)) = record.as_named() {
        return None;
    }
    match record.event(pool) {
        Ok(Event::Edit(edit)) => Some(edit),
        _ => None,
    }
}

impl<'a> StoredStep<'a> {
    pub(super) fn of(step: &'a NewStep, pool: &Pool) -> StoredStep<'a> {
        let action = match step.action {
            CarriedAction::Edit(ref edit) => StoredAction::Edit(encode_edit(edit, pool)),
            CarriedAction::Amend(ref amend) => StoredAction::Amend(StoredAmend::of(amend, pool)),
            CarriedAction::Revert(target) => StoredAction::Revert(target.0),
            CarriedAction::Repeat => StoredAction::Repeat,
            CarriedAction::Restore {
                dimension,
                before,
                from,
                lines,
            } => StoredAction::Restore {
                is_col: dimension == Dimension::Col,
                before,
                from: from.0,
                first: lines.first,
                last: lines.last,
            },
        };
        let link = match step.origin.link {
            Link::Typed => StoredLink::Typed,
            Link::Picked(source) => StoredLink::Picked(source.0),
            Link::Pulled(source) => StoredLink::Pulled(source.0),
            Link::Settles => StoredLink::Settles,
        };
        StoredStep {
            parent: step.parent.0,
            link,
            session: step.origin.session.as_deref(),
            time: step.origin.time.map(|time| time.0),
            action,
        }
    }

    /// Gives every step that it names its number in another session.
    pub(super) fn renumber(&mut self, number: impl Fn(u32) -> u32) {
        self.parent = number(self.parent);
        if let StoredLink::Picked(step) | StoredLink::Pulled(step) = &mut self.link {
            *step = number(*step);
        }
        if let StoredAction::Revert(step)
        | StoredAction::Restore { from: step, .. }
        | StoredAction::Amend(StoredAmend { target: step, .. }) = &mut self.action
        {
            *step = number(*step);
        }
    }

    pub(super) fn read(&self, pool: &Pool) -> Option<NewStep> {
        let action = match self.action {
            StoredAction::Edit(ref bytes) => CarriedAction::Edit(decode_edit(bytes, pool)?),
            StoredAction::Amend(ref amend) => CarriedAction::Amend(amend.read(pool)?),
            StoredAction::Revert(target) => CarriedAction::Revert(StepId(target)),
            StoredAction::Repeat => CarriedAction::Repeat,
            StoredAction::Restore {
                is_col,
                before,
                from,
                first,
                last,
            } => CarriedAction::Restore {
                dimension: dimension(is_col),
                before: super::places::line(before).ok()?,
                from: StepId(from),
                lines: span(first, last).ok()?,
            },
        };
        let link = match self.link {
            StoredLink::Typed => Link::Typed,
            StoredLink::Picked(source) => Link::Picked(StepId(source)),
            StoredLink::Pulled(source) => Link::Pulled(StepId(source)),
            StoredLink::Settles => Link::Settles,
        };
        let origin = StepOrigin {
            link,
            session: self.session.map(Rc::from),
            time: self.time.map(Time),
        };
        Some(NewStep {
            parent: StepId(self.parent),
            origin,
            action,
        })
    }
}

impl<'a> StoredPull<'a> {
    /// It has no ids and no digests yet.
    pub(super) fn of(pull: &'a Pull, pool: &Pool) -> StoredPull<'a> {
        StoredPull {
            steps: pull
                .steps
                .iter()
                .map(|step| StoredStep::of(step, pool))
                .collect(),
            session: &pull.session,
            head: pull.head.0,
            taken_in: pull
                .taken_in
                .iter()
                .map(|(step, other)| (step.0, other.0))
                .collect(),
            tags: pull
                .tags
                .iter()
                .map(|(name, step)| (name.as_str(), step.0))
                .collect(),
            ..StoredPull::default()
        }
    }

    pub(super) fn read(&self, pool: &Pool) -> Option<Pull> {
        Some(Pull {
            session: self.session.into(),
            steps: self
                .steps
                .iter()
                .map(|step| step.read(pool))
                .collect::<Option<_>>()?,
            head: StepId(self.head),
            taken_in: self
                .taken_in
                .iter()
                .map(|&(step, other)| (StepId(step), StepId(other)))
                .collect(),
            tags: self
                .tags
                .iter()
                .map(|&(name, step)| (name.into(), StepId(step)))
                .collect(),
        })
    }
}

impl<'a> Record<'a> {
    pub(super) fn of_amend(
        amend: &history::Amend,
        pool: &Pool,
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        Record::holding(
            RecordRole::Step,
            AMEND,
            &StoredAmend::of(amend, pool),
            buffer,
        )
    }

    pub(super) fn of_pick(step: &NewStep, pool: &Pool, buffer: &'a mut Vec<u8>) -> Record<'a> {
        Record::holding(RecordRole::Step, PICK, &StoredStep::of(step, pool), buffer)
    }

    pub(super) fn of_pull(pull: &StoredPull, buffer: &'a mut Vec<u8>) -> Record<'a> {
        Record::holding(RecordRole::Change, PULL, pull, buffer)
    }

    fn of_patch(patch: &Patch, pool: &Pool, buffer: &'a mut Vec<u8>) -> Record<'a> {
        let (texts, styles) = (pool.texts(), pool.styles());
        let written = patch.written.iter().map(|(rect, content)| {
            let style = &styles.list()[usize::from(content.style.0)];
            (corners(rect), texts.of(content.value), stored_style(style))
        });
        let stored = StoredPatch {
            dissolved: patch
                .dissolved
                .iter()
                .map(|cell| [cell.row, cell.col])
                .collect(),
            joined: patch
                .joined
                .iter()
                .map(|shape| shape.rects().iter().map(corners).collect())
                .collect(),
            written: written.collect(),
        };
        Record::holding(RecordRole::Step, PATCH, &stored, buffer)
    }

    fn of_reorder(reorder: &Reorder, buffer: &'a mut Vec<u8>) -> Record<'a> {
        let stored = (reorder.dimension == Dimension::Col, ends(&reorder.lines));
        Record::holding(RecordRole::Step, ORDER, &stored, buffer)
    }

    /// How many steps it makes.
    pub(super) fn steps(&self) -> u32 {
        match self.as_named() {
            Some((PULL, mut arguments)) => record::decode(&mut arguments).unwrap_or(0),
            _ => self.is_step().into(),
        }
    }
}

pub(super) fn read_patch(arguments: &[u8], pool: &Pool) -> Option<Edit> {
    let stored: StoredPatch = record::decode_all(arguments)?;
    let mut patch = Patch::default();
    for [row, col] in stored.dissolved {
        patch.dissolved.push(cell(row, col).ok()?);
    }
    for rects in stored.joined {
        let rects: Result<_, _> = rects.into_iter().map(rect).collect();
        patch.joined.push(Shape::union(rects.ok()?)?);
    }
    for (corners, text, stored) in stored.written {
        let content = Content {
            value: pool.intern(text).ok()?,
            style: pool.intern_style(&style(stored)),
        };
        patch.written.push((rect(corners).ok()?, content));
    }
    Some(patch.into())
}

pub(super) fn read_reorder(arguments: &[u8]) -> Option<Edit> {
    let (is_col, lines): (bool, Vec<[u32; 2]>) = record::decode_all(arguments)?;
    let lines: Vec<Span> = lines
        .into_iter()
        .map(|[first, last]| span(first, last).ok())
        .collect::<Option<_>>()?;
    let count = |lines: &[Span]| lines.iter().map(|span| u64::from(span.len())).sum::<u64>();
    let each_is_listed_once = count(&lines) == count(&Span::union(lines.clone()));
    let dimension = dimension(is_col);
    each_is_listed_once.then(|| Reorder { dimension, lines }.into())
}
