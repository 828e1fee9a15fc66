//! The words after `EXPECT`: how a guard is read, how it is spelled, and what a refusal calls it.

use std::fmt;

use super::cells::ValueKind;
use super::guard::Guard;
use super::lines::{Claim, Notes, Stray};
use super::roles::End;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::cut;
use crate::edits::selection::Selection;
use crate::syntax::{Arguments, Keyword, flag, option, spell_value};
use crate::table::{Dimension, Span};

impl Guard {
    /// `NO` and `ROW` are the letters of columns too, and a number may be the row of a cell. So each
    /// group of forms is tried on a copy of the words, and those that start with a range come last.
    pub(crate) fn read(args: &mut Arguments) -> Result<Guard> {
        for read in [read_columns, read_names, read_picked, read_strays] {
            let mut ahead = args.clone();
            if let Some(guard) = read(&mut ahead)? {
                *args = ahead;
                return Ok(guard);
            }
        }
        if let Some(range) = args.after("SOME", Arguments::range)? {
            let test = args.test()?;
            let or_all = args.after("OR ALL", Arguments::test)?;
            return Ok(Guard::SomeCell(range, test, or_all));
        }
        let range = args.range()?;
        Ok(match args.after("WAS", some_texts)? {
            Some(values) => Guard::Was(range, values),
            None => Guard::Cells(range, args.test()?),
        })
    }

    /// What it expects, in words that can follow "expected".
    pub(crate) fn expectation(&self) -> String {
        let words = match self {
            Guard::Cells(..) => self.to_string(),
            Guard::SomeCell(range, test, None) => format!("a cell {test} in {range}"),
            Guard::SomeCell(range, test, _) => format!("a cell {test} in {range}, or nothing new"),
            Guard::Was(range, _) => format!("other values in {range}"),
            Guard::Holds(kind, ..) => format!("only {}", kind.noun()),
            Guard::Header(_) | Guard::Has(..) | Guard::Starts(..) => "another header".into(),
            Guard::Named(..) => "a name for each column".into(),
            Guard::NoColumnsBesides(cols) => format!("no column besides {cols}"),
            Guard::NoNumbersBesides(cols) => format!("no column of numbers besides {cols}"),
            Guard::NoStrays(..) => "only data below the header".into(),
            Guard::Picked(claim, dimension, which) => {
                let noun = dimension.noun();
                match claim {
                    Claim::Any => format!("some {noun} {which}"),
                    Claim::Count(0) => format!("no {noun} {which}"),
                    Claim::Count(n) => format!("{} {which}", count(*n, noun)),
                    Claim::Notes(_) => format!("no data in the rows {which}"),
                    Claim::Sums => format!("only sums of other rows {which}"),
                    Claim::Totals(_) => format!("no total besides the rows {which}"),
                }
            }
        };
        cut(&words, 300).into()
    }
}

fn some_texts(args: &mut Arguments) -> Result<Vec<String>> {
    match args.is_done()? {
        true => Err(args.missing("at least one name or value")),
        false => args.texts(),
    }
}

/// `NAMES`, `NUMBERS IN` and their like, and the two forms with `BESIDES`.
fn read_columns(args: &mut Arguments) -> Result<Option<Guard>> {
    let header = |args: &mut Arguments| -> Result<Span> {
        let rows = args.after("UNDER", Arguments::header_rows)?;
        Ok(rows.unwrap_or(Span::one(1)))
    };
    Ok(Some(if args.keyword("NAMES")? {
        let header = header(args)?;
        let except = args.after("EXCEPT", Arguments::whole_number)?;
        Guard::Named(header, except.unwrap_or(0))
    } else if let Some(kind) = ValueKind::take(args)? {
        let header = header(args)?;
        args.expect_keyword("IN")?;
        Guard::Holds(kind, header, some_texts(args)?)
    } else if args.keywords("NO COLS BESIDES")? || args.keywords("NO COL BESIDES")? {
        Guard::NoColumnsBesides(args.lines(Dimension::Col)?)
    } else if args.keywords("NO NUMBERS BESIDES")? {
        Guard::NoNumbersBesides(args.lines(Dimension::Col)?)
    } else {
        return Ok(None);
    }))
}

/// `HEADER`, `ROW 1 HAS` and `ROW 1 STARTS`.
fn read_names(args: &mut Arguments) -> Result<Option<Guard>> {
    if let Some(names) = args.after("HEADER", some_texts)? {
        return Ok(Some(Guard::Header(names)));
    }
    let (Ok(Dimension::Row), Ok(rows)) = (args.dimension(), args.header_rows()) else {
        return Ok(None);
    };
    let form = match args.word("HAS or STARTS")? {
        word if word.is("HAS") || word.is("HAVE") => Guard::Has,
        word if word.is("STARTS") || word.is("START") => Guard::Starts,
        word => return Err(args.expected("HAS or STARTS", word)),
    };
    Ok(Some(form(rows, some_texts(args)?)))
}

/// The forms that end in the words by which `DELETE` picks rows or columns.
fn read_picked(args: &mut Arguments) -> Result<Option<Guard>> {
    let notes = |args: &mut Arguments, width| -> Result<Claim> {
        Ok(Claim::Notes(Notes {
            width,
            except: args.after("EXCEPT", Arguments::whole_number)?.unwrap_or(0),
            apart: args.keyword("APART")?,
        }))
    };
    let claim = if let Some(width) = args.after("NOTES", read_width)? {
        notes(args, Some(width))?
    } else if args.keywords("NO DATA")? {
        notes(args, None)?
    } else if args.keyword("SUMS")? {
        Claim::Sums
    } else if args.keyword("TOTALS")? {
        Claim::Totals(End::take(args)?)
    } else if args.keyword("SOME")? {
        Claim::Any
    } else if let Some(count) = args
        .keyword("NO")?
        .then_some(0)
        .or_else(|| args.take_number())
    {
        Claim::Count(count)
    } else {
        return Ok(None);
    };
    let dimension = match claim {
        Claim::Any | Claim::Count(_) => args.dimension().ok(),
        _ => Some(Dimension::Row),
    };
    let picked = |it| Ok(Guard::Picked(claim, it, Selection::read(args, it)?));
    dimension.map(picked).transpose()
}

/// `NO` and some kinds of row.
fn read_strays(args: &mut Arguments) -> Result<Option<Guard>> {
    let (mut strays, mut width) = (Vec::new(), 1);
    let is_negated = args.keyword("NO")?;
    while is_negated && let Some(stray) = Stray::take(args)? {
        if stray == Stray::Notes {
            width = read_width(args)?;
        }
        strays.push(stray);
    }
    Ok((!strays.is_empty()).then_some(Guard::NoStrays(strays, width)))
}

fn read_width(args: &mut Arguments) -> Result<u32> {
    Ok(args.after("WIDTH", Arguments::whole_number)?.unwrap_or(1))
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |all: &[String]| Vec::from_iter(all.iter().map(|it| spell_value(it))).join(" ");
        let label = |rows: &Span| Dimension::Row.span_label(*rows);
        let under = |rows: &Span| option("UNDER", (rows.last > 1).then(|| label(rows)));
        let except = |count: u32| option("EXCEPT", (count > 0).then_some(count));
        let notes = |width: u32| format!("NOTES{}", option("WIDTH", (width != 1).then_some(width)));
        let rows = |rows: &Span, one: &str, several: &str| match rows.len() {
            1 => format!("ROW {} {one}", label(rows)),
            _ => format!("ROWS {} {several}", label(rows)),
        };
        f.write_str(&match self {
            Guard::Cells(range, test) => format!("{range} {test}"),
            Guard::SomeCell(range, test, or_all) => {
                format!("SOME {range} {test}{}", option("OR ALL", or_all.as_ref()))
            }
            Guard::Was(range, values) => format!("{range} WAS {}", words(values)),
            Guard::Holds(kind, at, all) => {
                format!("{}{} IN {}", kind.word(), under(at), words(all))
            }
            Guard::Header(all) => format!("HEADER {}", words(all)),
            Guard::Has(at, all) => format!("{} {}", rows(at, "HAS", "HAVE"), words(all)),
            Guard::Starts(at, all) => format!("{} {}", rows(at, "STARTS", "START"), words(all)),
            Guard::Named(at, count) => format!("NAMES{}{}", under(at), except(*count)),
            Guard::NoColumnsBesides(cols) => format!("NO COLS BESIDES {cols}"),
            Guard::NoNumbersBesides(cols) => format!("NO NUMBERS BESIDES {cols}"),
            Guard::NoStrays(strays, width) => {
                let word = |stray: &Stray| match stray {
                    Stray::Notes => notes(*width),
                    other => other.word().into(),
                };
                format!("NO {}", Vec::from_iter(strays.iter().map(word)).join(" "))
            }
            Guard::Picked(claim, dimension, which) => {
                match (*claim, dimension.pick("ROW", "COL")) {
                    (Claim::Any, line) => format!("SOME {line}S {which}"),
                    (Claim::Count(0), line) => format!("NO {line}S {which}"),
                    (Claim::Count(1), line) => format!("1 {line} {which}"),
                    (Claim::Count(count), line) => format!("{count} {line}S {which}"),
                    (Claim::Sums, _) => format!("SUMS {which}"),
                    (Claim::Totals(None), _) => format!("TOTALS {which}"),
                    (Claim::Totals(Some(end)), _) => format!("TOTALS {} {which}", end.word()),
                    (Claim::Notes(it), _) => {
                        let (form, apart) = (it.width.map(notes), flag("APART", it.apart));
                        let form = form.as_deref().unwrap_or("NO DATA");
                        format!("{form}{}{apart} {which}", except(it.except))
                    }
                }
            }
        })
    }
}
