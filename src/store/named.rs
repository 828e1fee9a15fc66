//! Named records, by which the format grows without a new version. See `docs/internals/format.md`.
//!
//! A name in capitals is an edit, and its arguments are the rest of its command as text. A name in
//! lower case has arguments of its own. Whatever is not understood here is newer, never damaged.

use encoding_rs::Encoding;

use super::carried::{self, AMEND, ORDER, PATCH, PICK, PULL};
use super::error::Damage;
use super::formulas;
use super::looks;
use super::record::{self, Record, RecordRole, StoredSource};
use super::sheet::{decode_sheet, encode_sheet, import_event};
use super::shortcut::{self, SHORTCUTS};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::edits::{self, Edit};
use crate::history::{Event, Note, StepId};
use crate::table::{Dialect, Formulas, ImportOptions, Looks, Pool, Results, Sheet, Source, Stamp};

const IMPORT: &str = "import";
/// An import that has a look.
const STYLED: &str = "styled";
/// An import that has a structure or a dialect.
const STRUCTURED: &str = "structured";
/// An import from a web page that has text outside the table.
const PAGE: &str = "page";
const LOOKUP: &str = "lookup";
const RESULTS: &str = "results";
const TAG: &str = "tag";
const NOTE: &str = "note";
const TIDY: &str = "tidy";
const TIDIED: &str = "tidied";
const SPARED: &str = "spared";
const FOLLOWED: &str = "followed";
const WAITING: &str = "waiting";

impl<'a> Record<'a> {
    pub(super) fn named(role: RecordRole, name: &'a str, arguments: &'a [u8]) -> Record<'a> {
        Record::Named {
            role,
            name,
            arguments: arguments.into(),
        }
    }

    /// A named record whose arguments are the one `value`. It borrows `buffer`.
    pub(super) fn holding(
        role: RecordRole,
        name: &'a str,
        value: &impl serde::Serialize,
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        record::encode(value, buffer);
        Record::named(role, name, buffer)
    }

    /// Its name and its arguments, if it is a named record.
    pub(super) fn as_named(&self) -> Option<(&'a str, &'a [u8])> {
        match *self {
            Record::Named {
                name, arguments, ..
            } => Some((name, arguments)),
            _ => None,
        }
    }

    /// The record of an edit that is spelled as `command`. It borrows `buffer`.
    pub(super) fn of_spelled(command: String, buffer: &'a mut Vec<u8>) -> Record<'a> {
        let name_length = command.find(' ').unwrap_or(command.len());
        *buffer = command.into_bytes();
        let (name, arguments) = buffer.split_at(name_length);
        Record::named(
            RecordRole::Step,
            str::from_utf8(name).unwrap_or_default(),
            arguments.get(1..).unwrap_or_default(),
        )
    }

    /// The record of a `LOOKUP` that is stored as `command`, with what it took. It borrows `buffer`.
    pub(super) fn of_lookup(command: &str, taken: &Sheet, buffer: &'a mut Vec<u8>) -> Record<'a> {
        record::encode(&command, buffer);
        encode_sheet(taken, buffer, &Progress::default());
        Record::named(RecordRole::Step, LOOKUP, buffer)
    }

    pub(super) fn of_results(
        stamp: Stamp,
        results: &Results,
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        formulas::write_results(stamp, results, buffer);
        Record::named(RecordRole::Note, RESULTS, buffer)
    }

    pub(super) fn of_retag(
        name: &str,
        step: Option<StepId>,
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        let stored = (name, step.map(|step| step.0));
        Record::holding(RecordRole::Change, TAG, &stored, buffer)
    }

    pub(super) fn of_annotation(step: StepId, text: &str, buffer: &'a mut Vec<u8>) -> Record<'a> {
        Record::holding(RecordRole::Change, NOTE, &(step.0, text), buffer)
    }

    pub(super) fn of_note(note: &Note, buffer: &'a mut Vec<u8>) -> Record<'a> {
        match note {
            Note::Tidy { line, purposes } => {
                Record::holding(RecordRole::Note, TIDY, &(line, purposes), buffer)
            }
            Note::Tidied => Record::named(RecordRole::Note, TIDIED, &[]),
            Note::Spared(line) => Record::holding(RecordRole::Note, SPARED, line, buffer),
            Note::Followed { steps, lines } => {
                Record::holding(RecordRole::Change, FOLLOWED, &(steps, lines), buffer)
            }
            Note::Waiting(lines) => Record::holding(RecordRole::Change, WAITING, lines, buffer),
        }
    }

    /// The path of the file, if this is an import.
    pub(super) fn imported_path(&self) -> Option<&'a str> {
        match (self, self.as_named()) {
            (&Record::Import { path, .. }, _) => Some(path),
            (_, Some((IMPORT | STYLED | STRUCTURED | PAGE, mut arguments))) => {
                record::decode(&mut arguments)
            }
            _ => None,
        }
    }

    /// The record of an import, which borrows `buffer`.
    pub(super) fn of_import(
        source: &'a Source,
        sheet: &Sheet,
        buffer: &'a mut Vec<u8>,
        progress: &Progress,
    ) -> Self {
        let (options, dialect, page_text) = (&source.options, source.dialect, &source.page_text);
        let has_formulas = !sheet.formulas.dependencies.strips().is_empty();
        let name = if !page_text.is_empty() {
            PAGE
        } else if dialect != Dialect::default()
            || has_formulas
            || looks::has_structure(&sheet.looks)
        {
            STRUCTURED
        } else if sheet.looks.is_empty() {
            IMPORT
        } else {
            STYLED
        };
        let stored = StoredSource {
            path: &source.path,
            sheet: source.sheet.as_deref(),
            checksum: source.checksum,
            sheet_option: options.sheet.as_deref(),
            encoding: options.encoding.map(Encoding::name),
            delimiter: options.delimiter.map(u32::from),
        };
        record::encode(&stored, buffer);
        if name != IMPORT {
            looks::write(&sheet.looks, buffer);
        }
        if matches!(name, STRUCTURED | PAGE) {
            looks::write_structure(&sheet.looks, buffer);
            let delimiter = dialect.delimiter.map(u32::from);
            record::encode(&(dialect.counts_from_1904, delimiter), buffer);
            formulas::write(&sheet.formulas, buffer);
        }
        if name == PAGE {
            record::encode(&&**page_text, buffer);
        }
        encode_sheet(sheet, buffer, progress);
        Record::named(RecordRole::Step, name, buffer)
    }
}

/// The event of a named record.
pub(super) fn event(
    role: RecordRole,
    name: &str,
    mut arguments: &[u8],
    pool: &Pool,
) -> Result<Event, Damage> {
    let event = match (role, name) {
        (RecordRole::Step, IMPORT | STYLED | STRUCTURED | PAGE) => {
            before_sheet(name, &mut arguments)
                .and_then(|(source, looks)| import_event(source, looks, arguments, pool).ok())
        }
        // Results go straight into the pool, where the steps after them look for them. The history has
        // nothing to do, so it is given a query, which `log` shows.
        (RecordRole::Note, RESULTS) => formulas::read_results(arguments).map(|(stamp, results)| {
            let line = format!(
                "(worked out {})",
                count(results.values.cells.len(), "result")
            );
            pool.results().remember(stamp, results);
            Event::Query(line)
        }),
        (RecordRole::Change, TAG) => record::decode_all(arguments)
            .map(|(name, step): (&str, Option<u32>)| Event::Retag(name.into(), step.map(StepId))),
        (RecordRole::Change, NOTE) => record::decode_all(arguments)
            .map(|(step, text): (u32, &str)| Event::Annotate(StepId(step), text.into())),
        (RecordRole::Note, TIDY) => {
            record::decode_all(arguments).map(|(line, purposes): (&str, Vec<&str>)| {
                let (line, purposes) =
                    (line.into(), purposes.into_iter().map(Into::into).collect());
                Event::Note(Note::Tidy { line, purposes }.into())
            })
        }
        (RecordRole::Note, TIDIED) => arguments
            .is_empty()
            .then(|| Event::Note(Note::Tidied.into())),
        (RecordRole::Note, SPARED) => record::decode_all::<&str>(arguments)
            .map(|line| Event::Note(Note::Spared(line.into()).into())),
        (RecordRole::Change, FOLLOWED) => {
            record::decode_all(arguments).map(|(steps, lines): (u32, &str)| {
                let lines = lines.into();
                Event::Note(Note::Followed { steps, lines }.into())
            })
        }
        (RecordRole::Change, WAITING) => record::decode_all::<&str>(arguments)
            .map(|lines| Event::Note(Note::Waiting(lines.into()).into())),
        (RecordRole::Step, AMEND) => record::decode_all::<carried::StoredAmend>(arguments)
            .and_then(|amend| Some(Event::Amend(amend.read(pool)?))),
        (RecordRole::Note, SHORTCUTS) => shortcut::read(arguments).map(Event::Shortcuts),
        (RecordRole::Step, PICK) => record::decode_all::<carried::StoredStep>(arguments)
            .and_then(|step| Some(Event::Pick(step.read(pool)?.into()))),
        (RecordRole::Change, PULL) => record::decode_all::<carried::StoredPull>(arguments)
            .and_then(|pull| Some(Event::Pull(pull.read(pool)?.into()))),
        (RecordRole::Step, LOOKUP) => read_lookup(arguments, pool).map(Event::Edit),
        (RecordRole::Step, PATCH) => carried::read_patch(arguments, pool).map(Event::Edit),
        (RecordRole::Step, ORDER) => carried::read_reorder(arguments).map(Event::Edit),
        (RecordRole::Step, _) => {
            let arguments = str::from_utf8(arguments).ok();
            arguments
                .and_then(|arguments| edits::read_stored(name, arguments, pool))
                .map(Event::Edit)
        }
        _ => None,
    };
    event.ok_or_else(|| Damage::Newer(name.into()))
}

fn read_lookup(mut arguments: &[u8], pool: &Pool) -> Option<Edit> {
    let (name, rest) = record::decode::<&str>(&mut arguments)?.split_once(' ')?;
    let typed = edits::read_stored(name, rest, pool)?;
    let taken = decode_sheet(arguments, Looks::default()).ok()?;
    typed.holding(taken)
}

/// Fails as [`event`] does, but builds no table.
pub(super) fn check(role: RecordRole, name: &str, mut arguments: &[u8]) -> Result<(), Damage> {
    if matches!(
        (role, name),
        (RecordRole::Step, IMPORT | STYLED | STRUCTURED | PAGE)
    ) && before_sheet(name, &mut arguments).is_some()
    {
        return Ok(());
    }
    event(role, name, arguments, &Pool::default()).map(drop)
}

/// Takes what an import says of its file, and any looks, off the front of its arguments. The sheet is
/// the rest.
fn before_sheet(name: &str, arguments: &mut &[u8]) -> Option<(Source, (Looks, Formulas))> {
    let mut source = source(arguments)?;
    let mut looks = match name {
        IMPORT => Looks::default(),
        _ => looks::read(arguments)?,
    };
    let mut formulas = Formulas::default();
    if matches!(name, STRUCTURED | PAGE) {
        looks::read_structure(arguments, &mut looks)?;
        let (counts_from_1904, delimiter): (bool, Option<u32>) = record::decode(arguments)?;
        source.dialect = Dialect {
            counts_from_1904,
            delimiter: delimiter.map(u8::try_from).transpose().ok()?,
        };
        formulas = formulas::read(arguments)?;
    }
    if name == PAGE {
        source.page_text = record::decode::<&str>(arguments)?.into();
    }
    Some((source, (looks, formulas)))
}

fn source(arguments: &mut &[u8]) -> Option<Source> {
    let stored: StoredSource = record::decode(arguments)?;
    let encoding = match stored.encoding {
        Some(name) => Some(Encoding::for_label_no_replacement(name.as_bytes())?),
        None => None,
    };
    Some(Source {
        path: stored.path.into(),
        sheet: stored.sheet.map(Into::into),
        checksum: stored.checksum,
        options: ImportOptions {
            sheet: stored.sheet_option.map(Into::into),
            encoding,
            delimiter: stored.delimiter.map(u8::try_from).transpose().ok()?,
            accepts: false,
        },
        dialect: Dialect::default(),
        page_text: "".into(),
    })
}
