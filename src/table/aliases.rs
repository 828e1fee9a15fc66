//! Replacing a value everywhere without visiting the cells that hold it.
//!
//! A cell holds a token, and tokens form a union-find whose roots say which text they stand for.
//! Union by rank keeps the chains short; there is no path compression, since reads must not write.

use super::address::Span;
use super::texts::{TextId, Value};
use super::trie::Trie;

/// An even token is the first one of text `n / 2`, so a text that is never replaced needs no entry.
/// An odd token was made for a text that was written again after it had been replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Token(u32);

#[derive(Clone, Copy, PartialEq, Default)]
enum AliasLink {
    #[default]
    Original,
    Root {
        value: Value,
        rank: u8,
    },
    Parent(Token),
}

/// The root token that stands for a text now.
#[derive(Clone, Copy, Default)]
enum Current {
    #[default]
    Original,
    /// The text was replaced, and no cell has taken it since.
    Retired,
    Token(Token),
}

#[derive(Clone, Default)]
pub(super) struct Aliases {
    links: Trie<AliasLink>,
    current: Trie<Current>,
    odd_tokens: u32,
    /// Whether any token stands for an empty cell.
    any_emptied: bool,
}

impl Aliases {
    /// The token to store for `text`.
    #[inline]
    pub(super) fn token(&mut self, text: TextId) -> Token {
        self.current(text).unwrap_or_else(|| {
            let token = Token(self.odd_tokens * 2 + 1);
            self.odd_tokens += 1;
            self.make_root(token, Some(text), 0);
            token
        })
    }

    #[inline]
    pub(super) fn value(&self, mut token: Token) -> Value {
        loop {
            match self.link(token) {
                AliasLink::Original => return Some(TextId::from_index(token.0 / 2)),
                AliasLink::Root { value, .. } => return value,
                AliasLink::Parent(parent) => token = parent,
            }
        }
    }

    #[inline]
    pub(super) fn is_empty(&self, token: Token) -> bool {
        self.any_emptied && self.value(token).is_none()
    }

    pub(super) fn replace(&mut self, old: TextId, new: Value) {
        let Some(from) = self.current(old).filter(|_| Some(old) != new) else {
            return;
        };
        self.current.set(old.index(), Current::Retired);
        self.any_emptied |= new.is_none();
        let Some(to) = new.and_then(|new| self.current(new)) else {
            return self.make_root(from, new, self.rank(from));
        };
        let (from_rank, to_rank) = (self.rank(from), self.rank(to));
        let (child, root) = if from_rank > to_rank {
            (to, from)
        } else {
            (from, to)
        };
        self.links.set(child.0, AliasLink::Parent(root));
        self.make_root(
            root,
            new,
            from_rank.max(to_rank) + u8::from(from_rank == to_rank),
        );
    }

    /// Whether every token stands for the same value in both.
    pub(super) fn agrees_with(&self, other: &Aliases) -> bool {
        let mut agrees = true;
        self.links
            .compare(&other.links, &mut |_: Span, ours, theirs| {
                agrees &= ours == theirs
            });
        agrees
    }

    #[inline]
    fn current(&self, text: TextId) -> Option<Token> {
        match self.current.get(text.index()).copied().unwrap_or_default() {
            Current::Original => Some(Token(text.index() * 2)),
            Current::Retired => None,
            Current::Token(token) => Some(token),
        }
    }

    #[inline]
    fn link(&self, token: Token) -> AliasLink {
        self.links.get(token.0).copied().unwrap_or_default()
    }

    fn rank(&self, root: Token) -> u8 {
        if let AliasLink::Root { rank, .. } = self.link(root) {
            rank
        } else {
            0
        }
    }

    fn make_root(&mut self, token: Token, value: Value, rank: u8) {
        self.links.set(token.0, AliasLink::Root { value, rank });
        if let Some(text) = value {
            self.current.set(text.index(), Current::Token(token));
        }
    }
}
