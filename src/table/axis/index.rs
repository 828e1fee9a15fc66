//! Which chunk of an axis has a line, by the line's id.
//!
//! An id leads to a label, and a label to a chunk. When chunks come and go, only the short list of
//! labels is renumbered. A deleted line keeps its label, and is then just not found in the chunk.

use std::ops::Range;
use std::rc::Rc;

use super::chunk::Chunk;
use crate::table::address::Span;
use crate::table::trie::Trie;

#[derive(Clone, Default)]
pub(super) struct ChunkIndex {
    labels: Trie<u32>,
    /// The chunk that each label stands for. Several may stand for one.
    chunks: Vec<usize>,
}

impl ChunkIndex {
    /// After an edit that makes more chunks than this, the index is built anew when it is needed.
    pub(super) const MOST_CHUNKS_UPDATED: usize = 4;

    pub(super) fn of(chunks: &[Rc<Chunk>]) -> ChunkIndex {
        let mut index = ChunkIndex::default();
        for (number, chunk) in chunks.iter().enumerate() {
            index.add_chunk(number, chunk);
        }
        index
    }

    /// Visits each part of `ids` with the only chunk that can have it.
    pub(super) fn visit_chunks(&self, ids: Span, mut visit: impl FnMut(usize, Span)) {
        let mut pending: Option<(usize, Span)> = None;
        for (part, &label) in self.labels.runs(ids) {
            let chunk = self.chunks[label as usize];
            match &mut pending {
                Some((same, span)) if *same == chunk => span.last = part.last,
                _ => {
                    if let Some((chunk, span)) = pending.replace((chunk, part)) {
                        visit(chunk, span);
                    }
                }
            }
        }
        if let Some((chunk, span)) = pending {
            visit(chunk, span);
        }
    }

    /// Notes that the chunks numbered `old` have become `new`, which also have the ids `added`.
    pub(super) fn replace(&mut self, old: Range<usize>, new: &[Rc<Chunk>], added: &[Span]) {
        // The first new chunk inherits the old labels, so its lines need no new entries.
        if old.len() != 1 || new.len() != 1 {
            for chunk in &mut self.chunks {
                if old.contains(chunk) {
                    *chunk = old.start;
                } else if *chunk >= old.end {
                    *chunk = *chunk - old.len() + new.len();
                }
            }
        }
        if !added.is_empty()
            && let Some(label) = self.chunks.iter().position(|&chunk| chunk == old.start)
        {
            self.label(added.iter().copied(), label);
        }
        for (offset, chunk) in new.iter().enumerate().skip(1) {
            self.add_chunk(old.start + offset, chunk);
        }
    }

    fn add_chunk(&mut self, number: usize, chunk: &Chunk) {
        self.label(chunk.ids(), self.chunks.len());
        self.chunks.push(number);
    }

    fn label(&mut self, spans: impl Iterator<Item = Span>, label: usize) {
        for ids in spans {
            match ids.len() {
                1 => self.labels.set(ids.first, label as u32),
                _ => self.labels.fill(ids, Some(&(label as u32))),
            }
        }
    }
}
