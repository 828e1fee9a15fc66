//! Reading the words after `EXPECT`.
//!
//! `NO` and `ROW` are the letters of columns too, and a number may be the row of a cell.

use super::cells::Holding;
use super::guard::Guard;
use super::lines::{Amount, End, Notes, Stray};
use crate::base::error::Result;
use crate::edits::selection::Selection;
use crate::syntax::{Arguments, Range};
use crate::table::{Dimension, Span};

const WIDTH: &str = "the most values that a note has";

impl Guard {
    pub(crate) fn read(args: &mut Arguments) -> Result<Guard> {
        if args.keyword("HEADER")? {
            Ok(Guard::Header(texts(args, "at least one name")?))
        } else if args.keyword("SOME")? {
            read_some(args)
        } else if args.keyword("NOTES")? {
            let width = number_after(args, "WIDTH", WIDTH)?.unwrap_or(1);
            read_notes(args, Some(width))
        } else if args.keyword("SUMS")? {
            Ok(Guard::Sums(Selection::read(args, Dimension::Row)?))
        } else if args.keyword("TOTALS")? {
            let end = End::read(args)?;
            Ok(Guard::Totals(end, Selection::read(args, Dimension::Row)?))
        } else if args.keyword("NAMES")? {
            let header = read_header_rows(args)?;
            let except = number_after(args, "EXCEPT", "a number of columns")?;
            Ok(Guard::Named(header, except.unwrap_or(0)))
        } else if let Some(holding) = take_holding(args)? {
            let header = read_header_rows(args)?;
            args.expect_keyword("IN")?;
            let names = texts(args, "at least one name")?;
            Ok(Guard::Holds(holding, header, names))
        } else if args.keyword("NO")? {
            read_no(args)
        } else if args.keyword("ROWS")? || args.keyword("ROW")? {
            read_names(args)
        } else if let Some(number) = args.take_number() {
            match take_dimension(args)? {
                Some(dimension) => read_count(args, Amount::Just(number), dimension),
                None => args
                    .cell_in_row(number)
                    .and_then(|cell| read_cells(args, cell.into())),
            }
        } else {
            args.range().and_then(|range| read_cells(args, range))
        }
    }
}

/// All the words that are left. There must be one.
fn texts(args: &mut Arguments, what: &str) -> Result<Vec<String>> {
    let words = args.rest()?;
    if words.is_empty() {
        return Err(args.missing(what));
    }
    Ok(words.iter().map(|word| word.value().into()).collect())
}

fn number_after(args: &mut Arguments, keyword: &str, what: &str) -> Result<Option<u32>> {
    args.keyword(keyword)?
        .then(|| args.number(what))
        .transpose()
}

fn take_dimension(args: &mut Arguments) -> Result<Option<Dimension>> {
    Ok(if args.keyword("ROWS")? || args.keyword("ROW")? {
        Some(Dimension::Row)
    } else if args.keyword("COLS")? || args.keyword("COL")? {
        Some(Dimension::Col)
    } else {
        None
    })
}

fn take_holding(args: &mut Arguments) -> Result<Option<Holding>> {
    let (numbers, dates) = match args.keyword("WRITTEN")? {
        true => (Holding::WrittenNumbers, Holding::WrittenDates),
        false => (Holding::Numbers, Holding::Dates),
    };
    if args.keyword("NUMBERS")? {
        Ok(Some(numbers))
    } else if args.keyword("DATES")? {
        Ok(Some(dates))
    } else if numbers == Holding::WrittenNumbers {
        Err(args.missing("NUMBERS or DATES after WRITTEN"))
    } else {
        Ok(None)
    }
}

fn read_header_rows(args: &mut Arguments) -> Result<Span> {
    match args.keyword("UNDER")? {
        true => read_rows(args),
        false => Ok(Span::one(1)),
    }
}

fn read_rows(args: &mut Arguments) -> Result<Span> {
    let rows = args.lines(Dimension::Row)?.span();
    let rows = rows.filter(|rows| rows.first > 0);
    rows.ok_or_else(|| args.missing("rows that are side by side, such as 1:2"))
}

fn read_cells(args: &mut Arguments, range: Range) -> Result<Guard> {
    Ok(match args.keyword("WAS")? {
        true => Guard::Was(range, texts(args, "at least one value")?),
        false => Guard::Cells(range, args.test()?),
    })
}

/// The test of the column whose letters were taken for a keyword.
fn read_column(args: &mut Arguments, letters: &str) -> Result<Guard> {
    read_cells(args, Range::parse(letters).unwrap_or(Range::ALL))
}

fn read_count(args: &mut Arguments, amount: Amount, dimension: Dimension) -> Result<Guard> {
    let selection = Selection::read(args, dimension)?;
    Ok(Guard::Count(amount, dimension, selection))
}

fn read_notes(args: &mut Arguments, width: Option<u32>) -> Result<Guard> {
    let notes = Notes {
        width,
        except: number_after(args, "EXCEPT", "a number of rows")?.unwrap_or(0),
        apart: args.keyword("APART")?,
    };
    Ok(Guard::Notes(notes, Selection::read(args, Dimension::Row)?))
}

fn read_some(args: &mut Arguments) -> Result<Guard> {
    if let Some(dimension) = take_dimension(args)? {
        return read_count(args, Amount::Some, dimension);
    }
    let (range, test) = (args.range()?, args.test()?);
    if !args.keyword("OR")? {
        return Ok(Guard::SomeCell(range, test, None));
    }
    args.expect_keyword("ALL")?;
    Ok(Guard::SomeCell(range, test, Some(args.test()?)))
}

fn read_no(args: &mut Arguments) -> Result<Guard> {
    if let Some(dimension) = take_dimension(args)? {
        if dimension == Dimension::Col && args.keyword("BESIDES")? {
            return Ok(Guard::NoColumnsBesides(args.lines(dimension)?));
        }
        return read_count(args, Amount::Just(0), dimension);
    }
    if args.keyword("DATA")? {
        return read_notes(args, None);
    }
    if args.keyword("NUMBERS")? {
        args.expect_keyword("BESIDES")?;
        return Ok(Guard::NoNumbersBesides(args.lines(Dimension::Col)?));
    }
    let (mut strays, mut width) = (Vec::new(), 1);
    while let Some(word) = args.peek()?
        && let Some(&(stray, ..)) = Stray::ALL.iter().find(|it| word.is(it.1))
    {
        args.expect_keyword(stray.keyword())?;
        if stray == Stray::Note {
            width = number_after(args, "WIDTH", WIDTH)?.unwrap_or(width);
        }
        strays.push(stray);
    }
    match strays.is_empty() {
        true => read_column(args, "NO"),
        false => Ok(Guard::NoStrays(strays, width)),
    }
}

fn read_names(args: &mut Arguments) -> Result<Guard> {
    let next = args.peek()?;
    if !next.is_some_and(|word| word.raw.starts_with(|c: char| c.is_ascii_digit())) {
        return read_column(args, "ROW");
    }
    let rows = read_rows(args)?;
    let form = match args.word("HAS or STARTS")? {
        word if word.is("HAS") || word.is("HAVE") => Guard::Has,
        word if word.is("STARTS") || word.is("START") => Guard::Starts,
        word => return Err(args.expected("HAS or STARTS", word)),
    };
    Ok(form(rows, texts(args, "at least one name")?))
}
