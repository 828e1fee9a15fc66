//! A condition on rows or on columns: tests of their cells, joined by `AND` and `OR`.

use std::fmt;

use super::arguments::Arguments;
use super::header::Letters;
use super::lines::{Line, Lines};
use super::scale::Scale;
use super::test::Test;
use crate::base::error::Result;
use crate::table::{Content, Dimension, EditError, Follower, Meter, Rect, Span, Stranded, Table};

#[derive(Debug, Clone)]
pub(crate) struct Condition {
    /// What it is tried on.
    dimension: Dimension,
    /// It holds if every clause of one of these does.
    alternatives: Vec<Vec<Clause>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// Where across the line its cell is; `None` for any cell in use.
    pub(crate) place: Option<Line>,
    pub(crate) test: Test,
}

/// What came of trying a condition.
pub(crate) struct Matches {
    /// The lines that it was tried on.
    pub(crate) tried: Option<Span>,
    /// Those for which it holds, ascending.
    pub(crate) found: Vec<Span>,
}

impl Arguments<'_> {
    /// A condition on the lines of `dimension`. It is the last argument, but for a step with `@`.
    pub(crate) fn condition(&mut self, dimension: Dimension) -> Result<Condition> {
        let (mut alternatives, mut clauses) = (Vec::new(), Vec::new());
        loop {
            clauses.push(self.clause(dimension)?);
            if self.keyword("AND")? {
                continue;
            }
            alternatives.push(std::mem::take(&mut clauses));
            if self.is_done()? || self.is_at_step() {
                return Ok(Condition::new(dimension, alternatives));
            }
            if !self.keyword("OR")? {
                let word = self.word("AND or OR")?;
                return Err(self.suggest_quotes(self.expected("AND or OR", word), "value"));
            }
        }
    }

    fn clause(&mut self, dimension: Dimension) -> Result<Clause> {
        let what = dimension.pick(
            "a column or *, and then a test, as in [Qty] > 0",
            "a row number or *, and then a test, as in 1 = Total",
        );
        let word = self.place(what)?;
        let place = match word.raw {
            "*" => None,
            raw => Some(
                Lines::parse(dimension.across(), raw)
                    .and_then(Lines::into_line)
                    .ok_or_else(|| {
                        self.expected(what, word).with_hint(
                            "put a space on each side of a test's sign; `help conditions` has more",
                        )
                    })?,
            ),
        };
        Ok(Clause {
            place,
            test: self.test()?,
        })
    }
}

impl Condition {
    /// It holds if every clause of one of the `alternatives` does. None of them may be empty.
    pub(crate) fn new(dimension: Dimension, alternatives: Vec<Vec<Clause>>) -> Condition {
        Condition {
            dimension,
            alternatives,
        }
    }

    /// What it is tried on.
    pub(crate) fn dimension(&self) -> Dimension {
        self.dimension
    }

    pub(crate) fn alternatives(&self) -> &[Vec<Clause>] {
        &self.alternatives
    }

    /// The clauses of all its alternatives.
    pub(crate) fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.alternatives.iter().flatten()
    }

    /// Whether it gives a column by its name, and so takes row 1 for the header.
    pub(crate) fn has_name(&self) -> bool {
        let mut places = self.clauses().flat_map(|clause| &clause.place);
        places.any(Line::is_named)
    }

    pub(crate) fn clauses_mut(&mut self) -> impl Iterator<Item = &mut Clause> {
        self.alternatives.iter_mut().flatten()
    }

    /// Tries it on each line in use. If it has a name in brackets, row 1 is the header and is left out.
    pub(crate) fn matches(&self, table: &Table, meter: &mut Meter) -> Result<Matches, EditError> {
        self.matches_up_to(u32::MAX, table, meter)
    }

    /// As [`Condition::matches`], but it may miss any match after the first. A header is near the top.
    pub(crate) fn first_match(
        &self,
        table: &Table,
        meter: &mut Meter,
    ) -> Result<Matches, EditError> {
        const NEAR: u32 = 1000;
        // How a column writes its numbers is known only from all of it.
        if self.clauses().any(|clause| clause.test.bound().is_some()) {
            return self.matches(table, meter);
        }
        let near = self.matches_up_to(NEAR, table, meter)?;
        match near.found.is_empty() && near.tried.is_some_and(|it| it.last > NEAR) {
            true => self.matches(table, meter),
            false => Ok(near),
        }
    }

    /// The cells of the lines that it is tried on.
    pub(super) fn tried(&self, table: &Table) -> Option<Rect> {
        let used = table.used().rect()?;
        let first = if self.has_name() { 2 } else { 1 };
        let lines = Span::new(first, used.along(self.dimension).last)?;
        Some(used.with(self.dimension, lines))
    }

    fn matches_up_to(
        &self,
        last: u32,
        table: &Table,
        meter: &mut Meter,
    ) -> Result<Matches, EditError> {
        let used = self.tried(table);
        let tried = used.map(|cells| cells.along(self.dimension));
        let lines = tried.and_then(|tried| Span::new(tried.first, tried.last.min(last)));
        let area = used
            .zip(lines)
            .map(|(used, lines)| used.with(self.dimension, lines));

        let mut any = vec![false; lines.map_or(0, Span::len) as usize];
        for clauses in &self.alternatives {
            let mut all = vec![true; any.len()];
            for clause in clauses {
                let passing = clause.passing(table, self.dimension, area, meter)?;
                for (all, passes) in all.iter_mut().zip(passing) {
                    *all &= passes;
                }
            }
            for (any, all) in any.iter_mut().zip(all) {
                *any |= all;
            }
        }
        let lines = tried.into_iter().flat_map(Span::iter).zip(any);
        let found = Span::coalesce(
            lines
                .filter(|&(_, holds)| holds)
                .map(|(line, _)| Span::one(line)),
        );
        Ok(Matches { tried, found })
    }

    /// Makes it go by the rules of a step that an earlier release stored.
    pub(crate) fn go_by_letter(&mut self) {
        for clause in self.clauses_mut() {
            clause.test.go_by_letter();
        }
    }

    /// Its letters and numbers keep to their lines.
    pub(crate) fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        let across = self.dimension.across();
        for place in self.clauses_mut().flat_map(|clause| &mut clause.place) {
            place.follow(across, follower)?;
        }
        Ok(())
    }

    /// Whether no letter or number in it stands for a line, which another table may have elsewhere.
    pub(crate) fn has_only_names(&self) -> bool {
        let clauses = self.clauses();
        clauses.flat_map(|clause| &clause.place).all(Line::is_named)
    }

    /// The words for "this, and also `clause`". There are no brackets, so each alternative gets it.
    pub(crate) fn spelled_with(&self, clause: &str) -> String {
        let with_clause = |clauses: &Vec<Clause>| {
            let alternative = Condition::new(self.dimension, vec![clauses.clone()]);
            format!("{alternative} AND {clause}")
        };
        let alternatives: Vec<String> = self.alternatives.iter().map(with_clause).collect();
        alternatives.join(" OR ")
    }
}

impl Clause {
    /// Whether it holds for each line of `area`.
    pub(super) fn passing(
        &self,
        table: &Table,
        dimension: Dimension,
        area: Option<Rect>,
        meter: &mut Meter,
    ) -> Result<Vec<bool>, EditError> {
        let place = self
            .place
            .as_ref()
            .map(|line| line.resolve(table, dimension.across(), Letters::Doubted))
            .transpose()?;
        let Some(area) = area else {
            return Ok(Vec::new());
        };
        let area = place.map_or(area, |line| area.with(dimension.across(), Span::one(line)));
        let (lines, length) = (area.along(dimension), area.along(dimension.across()).len());

        let mut passing = vec![false; lines.len() as usize];
        if self.test.needs_cells(table) {
            self.test.on_cells(table, area, meter, |cell, passes| {
                passing[(dimension.pick(cell.row, cell.col) - lines.first) as usize] |= passes;
            })?;
            return Ok(passing);
        }
        let scale = match self.test.bound() {
            Some(_) => Scale::of(table, area),
            None => Scale::default(),
        };
        let mut passes = self.test.on_contents(table, &scale);
        if dimension == Dimension::Row && length == 1 {
            meter.add(lines.len())?;
            let contents = table.column(area.cols.first, lines);
            return Ok(contents.into_iter().map(passes).collect());
        }
        let mut filled = vec![0; passing.len()];
        // This is several times as quick as a `for` loop over the nested iterator.
        table.contents(area).try_for_each(|(piece, content)| {
            let (passes, cells) = (passes(content), piece.along(dimension.across()).len());
            for line in piece.along(dimension).iter() {
                let index = (line - lines.first) as usize;
                passing[index] |= passes;
                filled[index] += cells;
            }
            meter.add(piece.area())
        })?;
        if passes(Content::default()) {
            for (passing, filled) in passing.iter_mut().zip(filled) {
                *passing |= filled < length;
            }
        }
        Ok(passing)
    }
}

impl Matches {
    /// The lines that it was tried on and does not hold for.
    pub(crate) fn others(&self) -> Vec<Span> {
        self.tried
            .map(|tried| tried.gaps(self.found.iter().copied()))
            .unwrap_or_default()
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause = |clause: &Clause| {
            let place = clause
                .place
                .as_ref()
                .map_or("*".into(), |line| line.spell(self.dimension.across()));
            format!("{place} {}", clause.test)
        };
        let all =
            |clauses: &Vec<Clause>| clauses.iter().map(clause).collect::<Vec<_>>().join(" AND ");
        let alternatives: Vec<String> = self.alternatives.iter().map(all).collect();
        f.write_str(&alternatives.join(" OR "))
    }
}
