//! One function for each command, from its words to its meaning. The catalog points to them.

use super::arguments::Arguments;
use super::catalog::{lookup, unknown};
use super::step::StepName;
use super::{Command, Query, Request};
use crate::ball::Game;
use crate::error::{Error, Result};
use crate::formats::{ExportOptions, ImportOptions, parse_delimiter, parse_encoding};
use crate::table::{Action, Dimension, Edit, Range, Size};

type Parsed = Result<Command>;

fn over(range: Range, action: Action) -> Parsed {
    Ok(Command::Edit(Edit::over(range, action)))
}

pub(super) fn update(args: &Arguments) -> Parsed {
    Ok(Command::Edit(match *args.words {
        [row, col, value] => Edit::Update(
            args.row_col(row, col)
                .map_err(|error| misread_update(args, error))?,
            args.value(value)?,
        ),
        [old, new] => {
            let refusal = || {
                Error::new("UPDATE cannot replace EMPTY").with_hint(format!(
                    "REPLACE EMPTY {} RANGE fills the empty cells of a range",
                    new.raw
                ))
            };
            Edit::UpdateAll(args.value(old)?.ok_or_else(refusal)?, args.value(new)?)
        }
        [] | [_] => return Err(args.misuse()),
        _ => return Err(args.too_many("value")),
    }))
}

/// Three words that do not start with a number were likely meant as two.
#[cold]
fn misread_update(args: &Arguments, error: Error) -> Error {
    match args.words.first() {
        Some(&first) if args.cell(&[first]).is_ok() => error.with_hint(format!(
            "to write to that cell, quote the value after SET: SET {} \"two words\"",
            first.raw
        )),
        Some(first) if first.raw.parse::<i128>().is_err() => args.suggest_quotes(error, "value"),
        _ => error,
    }
}

pub(super) fn merge(args: &Arguments) -> Parsed {
    match *args.words {
        [row1, col1, row2, col2] => Ok(Command::Edit(Edit::Merge(
            args.row_col(row1, col1)?,
            args.row_col(row2, col2)?,
        ))),
        [first, second] if !first.raw.starts_with(|c: char| c.is_ascii_digit()) => Ok(
            Command::Edit(Edit::Merge(args.cell(&[first])?, args.cell(&[second])?)),
        ),
        [range] => over(args.range(&[range])?, Action::Merge),
        _ => Err(args.misuse()),
    }
}

pub(super) fn unmerge(args: &Arguments) -> Parsed {
    match *args.words {
        [ref range @ .., last] if last.is("fill") => {
            over(args.range(range)?, Action::UnmergeAndFill)
        }
        [row, col]
            if !row
                .raw
                .contains(|c: char| c == ':' || c.is_ascii_alphabetic()) =>
        {
            Ok(Command::Edit(Edit::Unmerge(args.row_col(row, col)?)))
        }
        _ => over(args.range(args.words)?, Action::Unmerge),
    }
}

pub(super) fn print(args: &Arguments) -> Parsed {
    let (cell, step) = args.before_step()?;
    Ok(Command::Print(args.cell(cell)?, step.map(Box::new)))
}

pub(super) fn set(args: &Arguments) -> Parsed {
    let place = if args
        .words
        .first()
        .is_some_and(|first| first.raw.parse::<u64>().is_ok())
    {
        2
    } else {
        1
    };
    match args.words.split_at_checked(place) {
        Some((range, &[value])) => over(args.range(range)?, Action::Set(args.value(value)?)),
        Some((_, [_, ..])) => Err(args.too_many("value")),
        _ => Err(args.misuse()),
    }
}

pub(super) fn replace(args: &Arguments) -> Parsed {
    let [old, new, ref range @ ..] = *args.words else {
        return Err(args.misuse());
    };
    let range = args
        .optional_range(range)
        .map_err(|error| args.suggest_quotes(error, "value"))?;
    over(
        range.unwrap_or(Range::ALL),
        Action::Replace(args.value(old)?, args.value(new)?),
    )
}

pub(super) fn fill(args: &Arguments) -> Parsed {
    match *args.words {
        [way, ref range @ ..] if way.is("down") => {
            over(args.range(range)?, Action::Fill(Dimension::Row))
        }
        [way, ref range @ ..] if way.is("right") => {
            over(args.range(range)?, Action::Fill(Dimension::Col))
        }
        [way, ..] => Err(args.expected("DOWN or RIGHT", way)),
        [] => Err(args.misuse()),
    }
}

pub(super) fn insert(args: &Arguments) -> Parsed {
    let [dimension, place, ref count @ ..] = *args.words else {
        return Err(args.misuse());
    };
    let dimension = args.dimension(dimension)?;
    let before = args.lines(dimension, place)?;
    if before.first != before.last {
        return Err(args.expected(&format!("one {} and then a count", dimension.noun()), place));
    }
    Ok(Command::Edit(Edit::insert(
        dimension,
        before.first,
        args.optional_count(count)?.unwrap_or(1),
    )))
}

pub(super) fn delete(args: &Arguments) -> Parsed {
    let [dimension, lines] = *args.words else {
        return Err(args.misuse());
    };
    let dimension = args.dimension(dimension)?;
    Ok(Command::Edit(Edit::Delete(
        dimension,
        args.lines(dimension, lines)?,
    )))
}

pub(super) fn header(args: &Arguments) -> Parsed {
    let [rows] = *args.words else {
        return Err(args.misuse());
    };
    Ok(Command::Edit(Edit::Header(
        args.lines(Dimension::Row, rows)?,
    )))
}

pub(super) fn resize(args: &Arguments) -> Parsed {
    let [rows, cols] = *args.words else {
        return Err(args.misuse());
    };
    let size = Size {
        rows: args.number(rows, "a number of rows")?,
        cols: args.number(cols, "a number of columns")?,
    };
    Ok(Command::Edit(Edit::Resize(size)))
}

pub(super) fn undo(args: &Arguments) -> Parsed {
    Ok(Request::Undo(args.optional_count(args.words)?.unwrap_or(1)).into())
}

pub(super) fn redo(args: &Arguments) -> Parsed {
    Ok(Request::Redo(args.optional_count(args.words)?.unwrap_or(1)).into())
}

pub(super) fn goto(args: &Arguments) -> Parsed {
    Ok(Request::Goto(args.step(args.words)?).into())
}

pub(super) fn revert(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    let step = args.step(&words)?;
    Ok(if options.has("--dry-run") {
        Query::DryRun(step).into()
    } else {
        Request::Revert(step).into()
    })
}

pub(super) fn tag(args: &Arguments) -> Parsed {
    match *args.words {
        [word] => match StepName::parse(&word.text()) {
            StepName::Tag(name)
                if name.starts_with(|c: char| c != '@' && c != '-')
                    && name.parse::<u128>().is_err() =>
            {
                Ok(Request::Tag(name).into())
            }
            _ => Err(args.expected(
                "a name that is no number or time, and starts with neither @ nor -",
                word,
            )),
        },
        [] => Err(args.misuse()),
        _ => Err(args.too_many("name")),
    }
}

pub(super) fn history(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    Ok(Query::History {
        most: args.optional_count(&words)?,
        tree: options.has("--tree"),
    }
    .into())
}

pub(super) fn log(args: &Arguments) -> Parsed {
    Ok(Query::Log(args.optional_count(args.words)?).into())
}

pub(super) fn diff(args: &Arguments) -> Parsed {
    let query = match *args.words {
        [] => Query::Diff(None, None),
        [from, to] if !to.is("ago") => {
            Query::Diff(Some(args.step(&[from])?), Some(args.step(&[to])?))
        }
        [_] | [_, _] => Query::Diff(Some(args.step(args.words)?), None),
        _ => return Err(args.too_many("time")),
    };
    Ok(query.into())
}

pub(super) fn blame(args: &Arguments) -> Parsed {
    Ok(Query::Blame(args.cell(args.words)?).into())
}

pub(super) fn show(args: &Arguments) -> Parsed {
    let (range, step) = args.before_step()?;
    Ok(Query::Show(args.optional_range(range)?, step).into())
}

pub(super) fn merges(args: &Arguments) -> Parsed {
    Ok(Query::Merges(args.optional_range(args.words)?.unwrap_or(Range::ALL)).into())
}

pub(super) fn find(args: &Arguments) -> Parsed {
    let [text, ref range @ ..] = *args.words else {
        return Err(args.misuse());
    };
    let range = args
        .optional_range(range)
        .map_err(|error| args.suggest_quotes(error, "value"))?;
    Ok(Query::Find(text.text().into(), range.unwrap_or(Range::ALL)).into())
}

pub(super) fn import(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    let options = ImportOptions {
        sheet: options.get("--sheet", |name| Ok(name.to_owned()))?,
        encoding: options.get("--encoding", parse_encoding)?,
        delimiter: options.get("--delimiter", parse_delimiter)?,
    };
    Ok(Request::Import(args.path(&words)?, options).into())
}

pub(super) fn export(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    let options = ExportOptions {
        force: options.has("--force"),
        format: options.get("--format", str::parse)?,
        merged: options.get("--merged", str::parse)?,
        verbatim: options.has("--verbatim"),
        bom: options.has("--bom"),
    };
    Ok(Query::Export(args.path(&words)?, options).into())
}

pub(super) fn recipe(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    Ok(Query::Recipe {
        path: args.optional_path(&words)?.filter(|path| path != "-"),
        force: options.has("--force"),
    }
    .into())
}

pub(super) fn source(args: &Arguments) -> Parsed {
    Ok(Query::Source(args.path(args.words)?).into())
}

pub(super) fn save(args: &Arguments) -> Parsed {
    let (words, options) = args.options()?;
    Ok(Request::Save {
        name: args.optional_path(&words)?,
        force: options.has("--force"),
    }
    .into())
}

pub(super) fn load(args: &Arguments) -> Parsed {
    Ok(Request::Load(args.path(args.words)?).into())
}

pub(super) fn ball(args: &Arguments) -> Parsed {
    let words: Vec<&str> = args.words.iter().map(|word| word.raw).collect();
    Ok(Query::Ball(Game::parse(&words.join(" "))?).into())
}

pub(super) fn help(args: &Arguments) -> Parsed {
    let topic = args
        .words
        .first()
        .map(|name| lookup(name.raw).ok_or_else(|| unknown(name.raw)))
        .transpose()?;
    Ok(Query::Help(topic).into())
}

pub(super) fn quit(args: &Arguments) -> Parsed {
    if args.words.is_empty() {
        Ok(Query::Quit.into())
    } else {
        Err(args.misuse())
    }
}
