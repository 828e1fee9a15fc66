//! Keeping an edit on its cells when the lines around them stand elsewhere than when it was typed.

use super::address::{Dimension, Rect, Size, Span};
use super::axis::Layout;
use super::edit::{Action, Edit};
use super::range::{Extent, Range};

/// Every replay makes each piece again, and a recipe lists them all.
const MOST_PIECES: usize = 20_000;

/// Why an edit cannot follow its cells.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(crate) enum Stranded {
    #[error("its cells would no longer exist")]
    Gone,
    #[error("its cells would no longer be side by side")]
    Split,
    #[error("with an import reverted as well, there is no telling which cells it meant")]
    Untraceable,
}

impl Edit {
    /// The edits that do, in the layout `now`, what this one did to the same cells in the layout `typed`.
    ///
    /// A closed range keeps to the lines that it had, so it comes in pieces around lines that are
    /// back. An open end takes in whatever is there.
    pub(crate) fn follow(&self, typed: &Layout, now: &Layout) -> Result<Vec<Edit>, Stranded> {
        let follower = Follower { typed, now };
        let cell = |cell| now.cell(typed.key(cell)).ok_or(Stranded::Gone);
        Ok(match *self {
            Edit::Update(at, value) => vec![Edit::Update(cell(at)?, value)],
            Edit::Merge(first, second) => vec![Edit::Merge(cell(first)?, cell(second)?)],
            Edit::Unmerge(at) => vec![Edit::Unmerge(cell(at)?)],
            Edit::Over(ref over) => follower.over(over.0, over.1)?,
            Edit::Insert {
                dimension,
                before,
                count,
                ids,
            } => {
                vec![Edit::Insert {
                    dimension,
                    before: follower.next_surviving(dimension, before)?,
                    count,
                    ids,
                }]
            }
            Edit::Delete(dimension, lines) => {
                let from_the_end = follower.lines(dimension, lines)?.into_iter().rev();
                from_the_end
                    .map(|lines| Edit::Delete(dimension, lines))
                    .collect()
            }
            Edit::Header(rows) => match follower.lines(Dimension::Row, rows)?[..] {
                [rows] => vec![Edit::Header(rows)],
                _ => return Err(Stranded::Split),
            },
            Edit::UpdateAll(..) | Edit::Resize(_) | Edit::Import(_) => vec![self.clone()],
        })
    }
}

struct Follower<'a> {
    typed: &'a Layout,
    now: &'a Layout,
}

impl Follower<'_> {
    /// Where the lines that are left of `lines` stand now.
    fn lines(&self, dimension: Dimension, lines: Span) -> Result<Vec<Span>, Stranded> {
        let (typed, now) = (self.typed.axis(dimension), self.now.axis(dimension));
        let mut spans: Vec<Span> = typed
            .stretches(lines)
            .flat_map(|stretch| now.positions(stretch.ids))
            .collect();
        spans.sort();
        if spans.is_empty() {
            Err(Stranded::Gone)
        } else {
            Ok(Span::coalesce(spans))
        }
    }

    /// Where `line` stands now or, if it is gone, the first one after it that is not.
    fn next_surviving(&self, dimension: Dimension, line: u32) -> Result<u32, Stranded> {
        let (typed, now) = (self.typed.axis(dimension), self.now.axis(dimension));
        let mut onwards = typed.stretches(Span::between(line, Size::MAX.rows));
        onwards
            .find_map(|stretch| now.positions(stretch.ids).next())
            .map(|span| span.first)
            .ok_or(Stranded::Gone)
    }

    fn extent(&self, dimension: Dimension, extent: Extent) -> Result<Vec<Extent>, Stranded> {
        Ok(match extent {
            Extent::Used => vec![Extent::Used],
            Extent::From(first) => vec![Extent::From(self.next_surviving(dimension, first)?)],
            Extent::Closed(lines) => self
                .lines(dimension, lines)?
                .into_iter()
                .map(Extent::Closed)
                .collect(),
        })
    }

    fn over(&self, range: Range, action: Action) -> Result<Vec<Edit>, Stranded> {
        let (mut rows, cols) = (
            self.extent(Dimension::Row, range.rows)?,
            self.extent(Dimension::Col, range.cols)?,
        );
        match action {
            Action::Fill(dimension) if dimension.pick(&rows, &cols).len() > 1 => {
                return Err(Stranded::Split);
            }
            // Here the first cell in reading order wins, so the pieces must come in that order.
            Action::Merge | Action::Unmerge if cols.len() > 1 => rows = row_by_row(&rows)?,
            _ => {}
        }
        if rows.len() * cols.len() > MOST_PIECES {
            return Err(Stranded::Split);
        }
        let pieces: Vec<Range> = rows
            .iter()
            .flat_map(|&rows| cols.iter().map(move |&cols| Range { rows, cols }))
            .collect();
        if action != Action::Merge || pieces.len() == 1 {
            return Ok(pieces
                .into_iter()
                .map(|piece| Edit::over(piece, action))
                .collect());
        }
        // Each piece's first cell joins before the piece does, so that the value so far is its first.
        let rects: Vec<Rect> = pieces
            .into_iter()
            .map(Range::closed)
            .collect::<Option<_>>()
            .ok_or(Stranded::Split)?;
        let merges = rects.iter().enumerate().flat_map(|(index, &rect)| {
            let join = (index > 0).then(|| Edit::Merge(rects[0].top_left(), rect.top_left()));
            join.into_iter()
                .chain((rect.area() > 1).then(|| Edit::over(rect.into(), action)))
        });
        Ok(merges.collect())
    }
}

fn row_by_row(extents: &[Extent]) -> Result<Vec<Extent>, Stranded> {
    let mut rows = Vec::new();
    for extent in extents {
        let Extent::Closed(span) = extent else {
            return Err(Stranded::Split);
        };
        rows.extend(
            span.iter()
                .take(MOST_PIECES)
                .map(|row| Extent::Closed(Span::one(row))),
        );
    }
    Ok(rows)
}
