//! The commands that move through the history, or mark or take back a step of it.

use super::request::{AmendOptions, Command, PullOptions, Query, Request, Spec};
use super::step::StepName;
use crate::base::error::{Error, Result};
use crate::history::Winner;
use crate::syntax::parts::{COUNT, Optional, SESSION, STEP, Slot};
use crate::syntax::{ArgumentKind, Arguments, Flag, Signature, SignaturePart, Topic};

pub(super) const UNDO: Spec = Spec {
    signature: Signature {
        name: "undo",
        topic: Topic::History,
        forms: &[&[COUNT]],
        options: &[],
        summary: "go back a step, or N",
        about: "Goes back N steps, and loses none: an edit after an undo starts a branch. \
                To take back one old step and keep the later ones, use `revert`, and to change it, `amend`.",
        example: "undo 2",
    },
    read: |args| Ok(Request::Undo(args.optional_count()?.unwrap_or(1)).into()),
};

pub(super) const REDO: Spec = Spec {
    signature: Signature {
        name: "redo",
        topic: Topic::History,
        forms: &[&[COUNT]],
        options: &[],
        summary: "go forward again",
        about: "Goes forward N steps, at each fork along the branch visited last.",
        example: "redo",
    },
    read: |args| Ok(Request::Redo(args.optional_count()?.unwrap_or(1)).into()),
};

pub(super) const REVERT: Spec = Spec {
    signature: Signature {
        name: "revert",
        topic: Topic::History,
        forms: &[&[STEP]],
        options: &[Flag::switch("--dry-run")],
        summary: "take back one old step",
        about: "Makes a new step: the table as if STEP had never happened, with every later edit \
                kept. --dry-run shows what would change, and changes nothing.",
        example: "revert 3 --dry-run",
    },
    read: |args| {
        let step = args.step()?;
        Ok(if args.has("--dry-run") {
            Query::RevertDryRun(step).into()
        } else {
            Request::Revert(step).into()
        })
    },
};

pub(super) const AMEND: Spec = Spec {
    signature: Signature {
        name: "amend",
        topic: Topic::History,
        forms: &[&[STEP, Optional(&Slot("EDIT", ArgumentKind::Text))]],
        options: &[Flag::switch("--before"), Flag::switch("--dry-run")],
        summary: "change one old step",
        about: "Makes a new step: the table as it would be had STEP been EDIT, with every later edit \
                kept. With --before, EDIT comes just before STEP. Its addresses are those of the table \
                as it was then. Without EDIT, the prompt offers the old command for you to change. \
                --dry-run shows what would change, and changes nothing.",
        example: "amend 3 MERGE A1:A2",
    },
    read: amend,
};

fn amend(args: &mut Arguments) -> Result<Command> {
    let step = args.word("a step")?;
    let step = args.step_of(&[step])?;
    // This takes the options that stand before the edit, which has options of its own.
    args.is_done()?;
    let (mut edit, mut at_end) = (args.remainder().trim_end(), Vec::new());
    while let Some((rest, last)) = edit.rsplit_once(char::is_whitespace)
        && AMEND.signature.option(last).is_some()
    {
        at_end.push(last.to_lowercase());
        edit = rest.trim_end();
    }
    let has = |option: &str| args.has(option) || at_end.iter().any(|it| it == option);
    let options = AmendOptions {
        step,
        is_before: has("--before"),
        edit: edit.into(),
    };
    Ok(match (edit, has("--dry-run")) {
        ("", _) => Query::OfferAmend(options).into(),
        (_, true) => Query::AmendDryRun(options).into(),
        (_, false) => Request::Amend(options).into(),
    })
}

pub(super) const GOTO: Spec = Spec {
    signature: Signature {
        name: "goto",
        topic: Topic::History,
        forms: &[&[STEP]],
        options: &[],
        summary: "go to any step",
        about: "Goes to any step on any branch, by number, tag or time; -N is N steps back.",
        example: "goto \"10m ago\"",
    },
    read: |args| Ok(Request::Goto(args.step()?).into()),
};

pub(super) const PICK: Spec = Spec {
    signature: Signature {
        name: "pick",
        topic: Topic::History,
        forms: &[&[STEP]],
        options: &[Flag::switch("--dry-run")],
        summary: "redo another branch's step here",
        about: "Makes a new step that does here what STEP, of another branch or undone, did there: \
                to the same cells, wherever they stand now. It is refused if they are gone. \
                --dry-run shows what would change, and changes nothing.",
        example: "pick 4",
    },
    read: |args| {
        let step = args.step()?;
        Ok(if args.has("--dry-run") {
            Query::PickDryRun(step).into()
        } else {
            Request::Pick(step).into()
        })
    },
};

pub(super) const PULL: Spec = Spec {
    signature: Signature {
        name: "pull",
        topic: Topic::History,
        forms: &[&[SESSION]],
        options: &[
            Flag::switch("--ours"),
            Flag::switch("--theirs"),
            Flag::switch("--dry-run"),
        ],
        summary: "bring in another copy's work",
        about: "Brings in what was done in another copy of this session, as new steps on the same \
                cells. If both changed a cell, it lists the conflicts and changes nothing; --ours \
                or --theirs settles them. The other file is only read.",
        example: "pull ./from-mina.cellog",
    },
    read: pull,
};

fn pull(args: &mut Arguments) -> Result<Command> {
    let session = args.path()?;
    let winner = match (args.has("--ours"), args.has("--theirs")) {
        (false, false) => None,
        (true, false) => Some(Winner::Ours),
        (false, true) => Some(Winner::Theirs),
        (true, true) => {
            return Err(
                Error::new("only one side can win conflicts").with_hint("give --ours or --theirs")
            );
        }
    };
    Ok(Request::Pull(PullOptions {
        session,
        winner,
        dry_run: args.has("--dry-run"),
    })
    .into())
}

pub(super) const NOTE: Spec = Spec {
    signature: Signature {
        name: "note",
        topic: Topic::History,
        forms: &[&[TEXT], &[STEP, TEXT]],
        options: &[],
        summary: "say why a step was made",
        about: "Gives STEP, or the current one, a note in place of any that it had; \"\" removes it. \
                `history`, `blame` and `recipe` show it, and `history --find kitchen` searches it.",
        example: "note \"the kitchen asked for it\"",
    },
    read: note,
};

const TEXT: SignaturePart = Slot("\"TEXT\"", ArgumentKind::Text);

fn note(args: &mut Arguments) -> Result<Command> {
    let (step, text) = match args.rest()?[..] {
        [text] if text.raw.parse::<i64>().is_err() => (None, text),
        [step, text] => (Some(args.step_of(&[step])?), text),
        [] | [_] => return Err(args.missing("a text")),
        _ => return Err(args.too_many("text")),
    };
    Ok(Request::Annotate(step, text.text().into()).into())
}

pub(super) const TAG: Spec = Spec {
    signature: Signature {
        name: "tag",
        topic: Topic::History,
        forms: &[&[Slot("NAME", ArgumentKind::Step), Optional(&STEP)]],
        options: &[],
        summary: "name a step",
        about: "Names STEP, or the current one. The name then works wherever a STEP does. A name \
                that is in use moves.",
        example: "tag clean",
    },
    read: tag,
};

pub(super) const UNTAG: Spec = Spec {
    signature: Signature {
        name: "untag",
        topic: Topic::History,
        forms: &[&[Slot("NAME", ArgumentKind::Step)]],
        options: &[],
        summary: "remove a tag",
        about: "Removes the name. Its step stays.",
        example: "untag clean",
    },
    read: |args| Ok(Request::Untag(args.word("a tag")?.text().into()).into()),
};

pub(super) const TAGS: Spec = Spec {
    signature: Signature {
        name: "tags",
        topic: Topic::History,
        forms: &[&[]],
        options: &[],
        summary: "list the tags",
        about: "Lists each tag with its step, on any branch.",
        example: "tags",
    },
    read: |_| Ok(Query::Tags.into()),
};

fn tag(args: &mut Arguments) -> Result<Command> {
    let word = args.word("a name")?;
    match StepName::parse(&word.text()) {
        StepName::Tag(name)
            if name.starts_with(|c: char| c != '@' && c != '-')
                && name.parse::<u128>().is_err() =>
        {
            let step = (!args.is_done()?).then(|| args.step()).transpose()?;
            Ok(Request::Tag(name, step).into())
        }
        _ => Err(args.expected(
            "a name that is no number or time, and starts with neither @ nor -",
            word,
        )),
    }
}
