//! What Tab has found, and how much of it is filled in.

use crate::base::text::{quote, quoted, quoted_path};

/// What the end of a line could become.
#[derive(Default)]
pub(in crate::cli) struct Candidates {
    /// Where the part to replace starts.
    pub(in crate::cli) start: usize,
    pub(in crate::cli) found: Vec<String>,
    pub(super) sort: CandidateKind,
}

#[derive(Default, PartialEq)]
pub(super) enum CandidateKind {
    #[default]
    Words,
    /// Commands and keywords. One is filled in whole even if another starts with it, as `MERGES` does.
    Keywords,
    Paths,
    /// In brackets, so they take no quotes, and may be followed by `,` or `:`.
    Columns,
    /// Within an expression, where no space follows, since a bracket may.
    Functions,
    /// Tags, and numbers that are listed with their commands.
    Steps,
}

impl Candidates {
    /// What replaces the end of `line`: the one candidate, or else what they all start with. A quote
    /// is opened only for a start that needs one, since the user may finish the word by hand.
    pub(in crate::cli) fn filled_in(&self, line: &str) -> String {
        let typed = &line[self.start..];
        let Some(first) = self.found.first() else {
            return typed.into();
        };
        let is_shared = |&end: &usize| {
            first.is_char_boundary(end)
                && self
                    .found
                    .iter()
                    .all(|word| word.starts_with(&first[..end]))
        };
        let shared = &first[..(0..=first.len()).rfind(is_shared).unwrap_or(0)];
        let is_whole = match self.sort {
            CandidateKind::Keywords => self.found.iter().any(|word| word == shared),
            _ => self.found.len() == 1 && !shared.ends_with(std::path::is_separator),
        };
        let quoted = if self.sort == CandidateKind::Paths {
            quoted_path
        } else {
            quoted
        };
        let filled = match (typed.starts_with('"') || quote(shared) != shared, is_whole) {
            _ if matches!(self.sort, CandidateKind::Columns | CandidateKind::Functions)
                || shared.is_empty() =>
            {
                shared.into()
            }
            (true, true) => quoted(shared) + " ",
            (true, false) => quoted(shared).strip_suffix('"').unwrap_or_default().into(),
            (false, true) => format!("{shared} "),
            (false, false) => shared.into(),
        };
        if filled.len() < typed.len() && !is_whole {
            typed.into()
        } else {
            filled
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tab_opens_a_quote_only_for_what_it_fills_in() {
        for (typed, found, filled) in [
            ("", &["fried egg", "soup"][..], ""),
            ("", &["fried egg", "green tea"], ""),
            ("s", &["soup", "sour cream"], "sou"),
            ("sour", &["sour cream"], "\"sour cream\" "),
            ("f", &["fried egg", "fried rice"], "\"fried "),
            ("\"s", &["soup"], "\"soup\" "),
            ("m", &["my files/"], "\"my files/"),
            ("s", &["Sales", "summary"], "s"),
            ("가", &["가나", "가난"], "가"),
        ] {
            let found = found.iter().map(|&word| word.into()).collect();
            assert_eq!(
                Candidates {
                    found,
                    ..Candidates::default()
                }
                .filled_in(typed),
                filled
            );
        }
    }
}
