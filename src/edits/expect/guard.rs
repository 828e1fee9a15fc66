//! The forms of `EXPECT` as a type: what each says, how it is judged, and how it is spelled.

use std::fmt;

use super::cells::{self, Holding};
use super::header;
use super::lines::{self, Amount, End, Notes, Stray};
use super::roles::Roles;
use super::verdict::{Differences, Verdict};
use crate::base::progress::Progress;
use crate::edits::plan::{Plan, Scrutiny};
use crate::edits::selection::Selection;
use crate::syntax::{Lines, Range, Test, spell_value};
use crate::table::{Dimension, NewLines, Span, Table};

/// Something that is true of a table, or is not.
#[derive(Clone)]
pub(crate) enum Guard {
    /// Every cell passes.
    Cells(Range, Test),
    /// Some cell passes the first test, or else all pass the second.
    SomeCell(Range, Test, Option<Test>),
    /// The cells hold these values.
    Was(Range, Vec<String>),
    /// Row 1 has just these names.
    Header(Vec<String>),
    /// These rows have these names, among others.
    Has(Span, Vec<String>),
    /// These rows have these names, in order from column A.
    Starts(Span, Vec<String>),
    /// The columns with these names in these rows hold nothing else.
    Holds(Holding, Span, Vec<String>),
    /// All but so many columns with values have a name in these rows.
    Named(Span, u32),
    /// So many rows or columns are picked.
    Count(Amount, Dimension, Selection),
    /// The picked rows are no data.
    Notes(Notes, Selection),
    /// The picked rows add up others.
    Sums(Selection),
    /// Some row is picked, or no row may be a total. It is likeliest at the given end.
    Totals(Option<End>, Selection),
    /// No row is of these kinds. The number is the most values that a note has.
    NoStrays(Vec<Stray>, u32),
    NoColumnsBesides(Lines),
    NoNumbersBesides(Lines),
}

impl Guard {
    /// Whether its verdict rests on guesses, which may be others in another release.
    pub(crate) fn asks_the_reading(&self) -> bool {
        use Guard::{NoNumbersBesides, NoStrays, Notes, Sums, Totals};
        matches!(
            self,
            Notes(..) | Sums(_) | Totals(..) | NoStrays(..) | NoNumbersBesides(_)
        )
    }

    /// Objects to whatever differs in `table` and is not among the differences that are allowed.
    /// If the sheet has been read already, it goes by those `roles`.
    pub(crate) fn judge(
        &self,
        table: &Table,
        roles: Option<&Roles>,
        seen: &mut Differences,
        progress: &Progress,
    ) -> Verdict {
        let no_lines = NewLines::default();
        let plan = &mut Plan::new(table, &no_lines, progress, Scrutiny::Replay);
        match self {
            Guard::Cells(range, test) => cells::check_all(plan, range, test, seen),
            Guard::SomeCell(range, test, or) => {
                cells::check_some(plan, (range, test, or.as_ref()), seen)
            }
            Guard::Was(range, values) => cells::check_was(plan, range, values),
            Guard::Holds(kind, rows, names) => {
                cells::check_holding(plan, (*kind, *rows, names), seen)
            }
            Guard::Header(names) => header::check_just(table, names),
            Guard::Has(rows, names) => header::check_has(table, *rows, names),
            Guard::Starts(rows, names) => header::check_starts(table, *rows, names),
            Guard::Named(rows, except) => header::check_named(table, (*rows, *except), seen),
            Guard::NoColumnsBesides(cols) => header::check_besides(plan, (cols, false), seen),
            Guard::NoNumbersBesides(cols) => header::check_besides(plan, (cols, true), seen),
            Guard::Count(amount, dimension, which) => {
                lines::check_count(plan, (*amount, *dimension, which), seen)
            }
            Guard::Notes(notes, which) => lines::check_notes(plan, (*notes, which), roles, seen),
            Guard::Sums(which) => lines::check_sums(plan, which, roles, seen),
            Guard::Totals(end, which) => lines::check_totals(plan, (*end, which), roles, seen),
            Guard::NoStrays(strays, width) => {
                lines::check_strays(plan, (strays, *width), roles, seen)
            }
        }
    }
}

/// What follows `EXPECT`.
impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |values: &[String]| {
            let words: Vec<_> = values.iter().map(|value| spell_value(value)).collect();
            words.join(" ")
        };
        let rows = |rows: &Span, one: &str, several: &str| match rows.len() {
            1 => format!("ROW {} {one}", rows.first),
            _ => format!("ROWS {}:{} {several}", rows.first, rows.last),
        };
        let under = |rows: &Span| match rows.last {
            1 => String::new(),
            _ => format!(" UNDER {}", Dimension::Row.span_label(*rows)),
        };
        match self {
            Guard::Cells(range, test) => write!(f, "{range} {test}"),
            Guard::SomeCell(range, test, None) => write!(f, "SOME {range} {test}"),
            Guard::SomeCell(range, test, Some(or)) => write!(f, "SOME {range} {test} OR ALL {or}"),
            Guard::Was(range, values) => write!(f, "{range} WAS {}", words(values)),
            Guard::Header(names) => write!(f, "HEADER {}", words(names)),
            Guard::Has(at, names) => write!(f, "{} {}", rows(at, "HAS", "HAVE"), words(names)),
            Guard::Starts(at, names) => {
                write!(f, "{} {}", rows(at, "STARTS", "START"), words(names))
            }
            Guard::Holds(kind, at, names) => {
                write!(f, "{}{} IN {}", kind.keywords(), under(at), words(names))
            }
            Guard::Named(at, 0) => write!(f, "NAMES{}", under(at)),
            Guard::Named(at, except) => write!(f, "NAMES{} EXCEPT {except}", under(at)),
            Guard::Count(amount, dimension, selection) => {
                let plural = if *amount == Amount::Just(1) { "" } else { "S" };
                let lines = dimension.pick("ROW", "COL");
                write!(f, "{amount} {lines}{plural} {selection}")
            }
            Guard::Notes(notes, selection) => write!(f, "{notes} {selection}"),
            Guard::Sums(selection) => write!(f, "SUMS {selection}"),
            Guard::Totals(None, selection) => write!(f, "TOTALS {selection}"),
            Guard::Totals(Some(end), selection) => {
                write!(f, "TOTALS {} {selection}", end.keyword())
            }
            Guard::NoStrays(strays, width) => {
                f.write_str("NO")?;
                for stray in strays {
                    write!(f, " {}", stray.keyword())?;
                    if *stray == Stray::Note && *width != 1 {
                        write!(f, " WIDTH {width}")?;
                    }
                }
                Ok(())
            }
            Guard::NoColumnsBesides(cols) => write!(f, "NO COLS BESIDES {cols}"),
            Guard::NoNumbersBesides(cols) => write!(f, "NO NUMBERS BESIDES {cols}"),
        }
    }
}
