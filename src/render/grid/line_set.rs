//! Some of a table's rows, or some of its columns: those that a filter lets through, or those in sight.

use crate::table::Span;

/// Lines in ascending order. Each has an index, which is how many of the set's lines come before it.
/// Going from a line to its index or back is a binary search, however large the set is.
#[derive(Clone, Default)]
pub(crate) struct LineSet {
    /// They neither overlap nor touch.
    spans: Vec<Span>,
    /// The index of each span's first line.
    starts: Vec<u32>,
    len: u32,
}

impl LineSet {
    /// `spans` ascend and do not overlap.
    pub(crate) fn new(spans: impl IntoIterator<Item = Span>) -> LineSet {
        let spans = Span::coalesce(spans);
        let (mut starts, mut len) = (Vec::with_capacity(spans.len()), 0);
        for span in &spans {
            starts.push(len);
            len += span.len();
        }
        LineSet { spans, starts, len }
    }

    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        self.spans.iter().flat_map(|span| span.iter())
    }

    /// From the first line to the last, with whatever is left out between them.
    pub(crate) fn hull(&self) -> Option<Span> {
        Some(self.spans.first()?.hull(*self.spans.last()?))
    }

    pub(crate) fn contains(&self, line: u32) -> bool {
        self.index_of(line).is_some()
    }

    pub(crate) fn index_of(&self, line: u32) -> Option<u32> {
        let at = self.spans.partition_point(|span| span.last < line);
        let span = self.spans.get(at).filter(|span| span.contains(line))?;
        Some(self.starts[at] + (line - span.first))
    }

    /// How many of the set's lines come before `line`, which need not be one of them.
    pub(crate) fn count_before(&self, line: u32) -> u32 {
        let at = self.spans.partition_point(|span| span.last < line);
        match self.spans.get(at) {
            Some(span) => self.starts[at] + line.saturating_sub(span.first),
            None => self.len,
        }
    }

    pub(crate) fn get(&self, index: u32) -> Option<u32> {
        let at = self.starts.partition_point(|&start| start <= index);
        let at = at.checked_sub(1).filter(|_| index < self.len)?;
        Some(self.spans[at].first + (index - self.starts[at]))
    }

    /// The set's lines that lie in `span`.
    pub(crate) fn within(&self, span: Span) -> impl Iterator<Item = Span> {
        let at = self.spans.partition_point(|own| own.last < span.first);
        self.spans[at..]
            .iter()
            .map_while(move |own| own.overlap(span))
    }

    /// At most `count` lines, from the one at `index` on.
    pub(crate) fn slice(&self, index: u32, count: u32) -> impl Iterator<Item = Span> {
        let last = index.saturating_add(count).min(self.len).checked_sub(1);
        let ends = self.get(index).zip(last.and_then(|last| self.get(last)));
        let span = ends.and_then(|(first, last)| Span::new(first, last));
        span.into_iter().flat_map(|span| self.within(span))
    }
}

impl From<Span> for LineSet {
    fn from(span: Span) -> LineSet {
        LineSet::new([span])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_list() {
        let lines = [1, 4, 5, 6, 9, 12, 13];
        let set = LineSet::new(lines.map(Span::one));
        assert_eq!(set.spans.len(), 4);
        for n in 0..15 {
            let before = lines.iter().filter(|&&line| line < n).count() as u32;
            assert_eq!(set.count_before(n), before);
            assert_eq!(set.index_of(n), lines.contains(&n).then_some(before));
            assert_eq!(set.get(n), lines.get(n as usize).copied());
            for count in 0..9 {
                let wanted = lines.into_iter().skip(n as usize).take(count as usize);
                assert!(set.slice(n, count).flat_map(Span::iter).eq(wanted));
            }
        }
    }
}
