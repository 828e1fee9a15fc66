//! Finding the lines that an edit was typed for, when they stand elsewhere than they did then.

use super::Table;
use super::address::{Cell, Dimension, Size, Span};
use super::layout::Layout;

/// Why an edit cannot follow its cells.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(crate) enum Stranded {
    #[error("its cells would no longer exist")]
    Gone,
    #[error("its cells would no longer be side by side")]
    Split,
    #[error("it would act on other cells")]
    OtherCells,
    #[error("its rows would be columns, and its columns rows")]
    Transposed,
    #[error("with an import reverted as well, there is no telling which cells it meant")]
    Untraceable,
}

/// From the positions of one layout to those of another.
pub(crate) struct Follower<'a>(Result<(&'a Layout, &'a Layout), Stranded>);

impl<'a> Follower<'a> {
    /// `typed` is the layout that the edit was typed in, and `now` the one that it meets.
    pub(crate) fn new(typed: &'a Layout, now: &'a Layout) -> Follower<'a> {
        Follower(match typed.is_related_to(now) {
            false => Err(Stranded::Untraceable),
            true if typed.is_transpose_of(now) => Err(Stranded::Transposed),
            true => Ok((typed, now)),
        })
    }

    /// One that finds no line, so that only an edit without letters and numbers can follow.
    pub(crate) fn untraceable() -> Follower<'static> {
        Follower(Err(Stranded::Untraceable))
    }

    #[inline]
    pub(crate) fn cell(&self, cell: Cell) -> Result<Cell, Stranded> {
        let (typed, now) = self.0?;
        now.cell(typed.key(cell)).ok_or(Stranded::Gone)
    }

    pub(crate) fn line(&self, dimension: Dimension, line: u32) -> Result<u32, Stranded> {
        let (typed, now) = self.0?;
        now.axis(dimension)
            .position(typed.axis(dimension).id(line))
            .ok_or(Stranded::Gone)
    }

    /// Where those of `lines` that are left stand now, in the order that they had.
    pub(crate) fn lines(&self, dimension: Dimension, lines: Span) -> Result<Vec<Span>, Stranded> {
        Ok(Span::coalesce(self.survivors(dimension, lines)?))
    }

    /// Where `lines` stand now, if all are there, side by side and in the order that they had.
    pub(crate) fn intact(&self, dimension: Dimension, lines: Span) -> Result<Span, Stranded> {
        let now = self.lines(dimension, lines)?;
        match now[..] {
            _ if now.iter().map(|span| span.len()).sum::<u32>() < lines.len() => {
                Err(Stranded::Gone)
            }
            [span] => Ok(span),
            _ => Err(Stranded::Split),
        }
    }

    /// Where `line` stands now or, if it is gone, the first one after it that is not.
    pub(crate) fn next_surviving(&self, dimension: Dimension, line: u32) -> Result<u32, Stranded> {
        let mut onwards = self.survivors(dimension, Span::between(line, Size::MAX.rows))?;
        onwards.next().map(|span| span.first).ok_or(Stranded::Gone)
    }

    /// Where the lines from `first` on stand now: from a position on, which takes in any line that is
    /// back there. If a line that came before `first` has been sorted in among them, those ahead of it
    /// are listed as well.
    pub(crate) fn onwards(
        &self,
        dimension: Dimension,
        first: u32,
    ) -> Result<(Vec<Span>, u32), Stranded> {
        let mut last_excluded = 0;
        if let Some(before) = Span::new(1, first.saturating_sub(1)) {
            last_excluded = self
                .survivors(dimension, before)?
                .map(|span| span.last)
                .max()
                .unwrap_or(0);
        }
        let included = self.survivors(dimension, Span::between(first, Size::MAX.rows))?;
        let (ahead, behind): (Vec<Span>, Vec<Span>) =
            included.partition(|span| span.last < last_excluded);
        let from = behind
            .iter()
            .map(|span| span.first)
            .min()
            .ok_or(Stranded::Gone)?;
        Ok((Span::union(ahead), from))
    }

    fn survivors(
        &self,
        dimension: Dimension,
        lines: Span,
    ) -> Result<impl Iterator<Item = Span>, Stranded> {
        let (typed, now) = self.0?;
        let found = typed
            .axis(dimension)
            .stretches(lines)
            .flat_map(move |stretch| now.axis(dimension).find(stretch.ids));
        Ok(found.map(|stretch| stretch.positions))
    }
}

/// `other` is an earlier or a later state of the same table.
impl Table {
    /// Where a line stands in `other`, if it is there.
    pub(crate) fn line_in(&self, other: &Table, dimension: Dimension, line: u32) -> Option<u32> {
        let follower = Follower::new(self.layout(), other.layout());
        follower.line(dimension, line).ok()
    }

    /// The same for several, ascending and without those that are not there.
    pub(crate) fn lines_in(&self, other: &Table, dimension: Dimension, lines: &[u32]) -> Vec<u32> {
        let follower = Follower::new(self.layout(), other.layout());
        let follow = |run| follower.lines(dimension, run).unwrap_or_default();
        let runs = Span::runs(lines).into_iter().flat_map(follow);
        Span::each(&Span::union(runs.collect()))
    }

    /// From the first to the last of those of `lines` that `other` has.
    pub(crate) fn span_in(&self, other: &Table, dimension: Dimension, lines: Span) -> Option<Span> {
        let follower = Follower::new(self.layout(), other.layout());
        let left = follower.lines(dimension, lines).ok()?;
        left.into_iter().reduce(Span::hull)
    }
}
