//! The commands of a checked recipe, and those that go on after it has stopped.

use super::request::{Command, Request, Spec};
use crate::base::error::Result;
use crate::syntax::{ArgumentKind, Arguments, Signature, SignaturePart, Topic};

const WORDS: SignaturePart = SignaturePart::Optional(&SignaturePart::Many(&SignaturePart::Slot(
    "WORD",
    ArgumentKind::Text,
)));

pub(crate) const CHECK: Signature = Signature {
    name: "check",
    topic: Topic::Other,
    forms: &[&[SignaturePart::Many(&SignaturePart::Slot(
        "WORD",
        ArgumentKind::Text,
    ))]],
    options: &[],
    summary: "in a recipe: test the table",
    about: "Takes the same words as EXPECT, but makes no step. `recipe --checked` writes these \
            lines. Each --allow TEXT before the words is a difference that has been accepted.",
    example: "check NUMBERS IN Qty",
};

pub(crate) const FIT: Signature = Signature {
    name: "fit",
    topic: Topic::Other,
    forms: &[
        &[
            SignaturePart::Keyword(&["header", "meaning", "columns", "numbers", "keep", "others"]),
            WORDS,
        ],
        &[
            SignaturePart::Keyword(&[
                "title", "notes", "totals", "headings", "headers", "blanks", "tables",
            ]),
            WORDS,
        ],
        &[
            SignaturePart::Keyword(&[
                "tidy", "place", "hand", "about", "end", "edit", "same", "instead",
            ]),
            WORDS,
        ],
    ],
    options: &[],
    summary: "in a recipe: adapt the file",
    about: "Makes the ordinary steps that this edition of a file needs to be like the first, or \
            stops. `fit header` finds the header and the columns by their names. `fit title`, `fit notes` \
            and `fit totals` delete those rows. `fit place` finds what the letters and numbers of \
            an edit stood for. `recipe --checked` writes these lines.",
    example: "fit header Item Qty",
};

pub(crate) const MEND: Signature = Signature {
    name: "mend",
    topic: Topic::Other,
    forms: &[
        &[SignaturePart::Slot("N", ArgumentKind::Number), WORDS],
        &[SignaturePart::Keyword(&["for"]), WORDS],
    ],
    options: &[],
    summary: "in a recipe: a way past a stop",
    about: "`mend 1 LINE` keeps a line for later. `mend for LINE` runs its own line and, only if \
            that stops, tries it again after the lines of mend 1, then of mend 2, and so on. \
            `recipe --checked` writes these lines for the edits that you made at a stop.",
    example: "mend 1 NUMBER [Qty] --missing n/a",
};

pub(super) const CHECK_LINE: Spec = Spec {
    signature: CHECK,
    read: read_line,
};

pub(super) const FIT_LINE: Spec = Spec {
    signature: FIT,
    read: read_line,
};

pub(super) const MEND_LINE: Spec = Spec {
    signature: MEND,
    read: read_line,
};

/// The recipe reads its own lines, when they are run.
fn read_line(args: &mut Arguments) -> Result<Command> {
    args.remainder();
    Ok(Request::RecipeLine.into())
}

pub(super) const RESUME: Spec = Spec {
    signature: Signature {
        name: "resume",
        topic: Topic::Files,
        forms: &[&[]],
        options: &[],
        summary: "go on after --like stopped",
        about: "Tries the line that stopped --like again, and goes on with the steps that are \
                waiting. Mend the table first. Once the session is saved, it makes your edits by \
                itself whenever a file stops at that line.",
        example: "resume",
    },
    read: |_| Ok(Request::Resume { accepts: false }.into()),
};

pub(super) const ACCEPT: Spec = Spec {
    signature: Signature {
        name: "accept",
        topic: Topic::Files,
        forms: &[&[]],
        options: &[],
        summary: "pass the check that stopped",
        about: "Says that the table is right as it is, and goes on with the steps that are waiting. \
                A column with another name in the same place takes the old name, and a step that is refused is left out. Once the session \
                is saved, it lets this very difference pass, and still stops for any other.",
        example: "accept",
    },
    read: |_| Ok(Request::Resume { accepts: true }.into()),
};
