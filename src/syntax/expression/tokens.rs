//! Cutting an expression into its numbers, texts, names and signs.

use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::syntax::words::{bracketed_length, closing_quote, unbracket, unescape};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum ExprToken<'a> {
    Number(&'a str),
    /// What stood between quotes.
    Text(String),
    /// What stood between square brackets.
    Name(String),
    /// A run of letters and digits, such as the name of a function.
    Word(&'a str),
    Sign(char),
    /// The end of the line, or the `WHERE` that follows the expression.
    End,
}

/// An expression that is being read, with its next token at hand.
pub(super) struct Tokens<'a> {
    text: &'a str,
    pub(super) next: ExprToken<'a>,
    /// Where that token starts, and where it ends.
    pub(super) start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Tokens<'a>> {
        let mut tokens = Tokens {
            text,
            next: ExprToken::End,
            start: 0,
            end: 0,
        };
        tokens.take()?;
        Ok(tokens)
    }

    /// Gives the next token, and reads the one after it.
    pub(super) fn take(&mut self) -> Result<ExprToken<'a>> {
        let rest = self.text[self.end..].trim_start();
        self.start = self.text.len() - rest.len();
        let (token, length) = match rest.chars().next() {
            None => (ExprToken::End, 0),
            Some('"') => quoted_text(rest).ok_or_else(|| {
                self.fault("this quote is never closed")
                    .with_hint(r#"end the text with "; inside it, write \" for a quote"#)
            })?,
            Some('[') => {
                let length = bracketed_length(rest).ok_or_else(|| {
                    self.fault("this square bracket is never closed")
                        .with_hint("a column's name goes in brackets, as in [Unit price]")
                })?;
                (ExprToken::Name(unbracket(&rest[..length]).into()), length)
            }
            Some(_) if let length @ 1.. = number_length(rest) => {
                (ExprToken::Number(&rest[..length]), length)
            }
            Some(first) if first.is_alphabetic() => {
                let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                match &rest[..rest.len() - after.len()] {
                    word if word.eq_ignore_ascii_case("WHERE") => (ExprToken::End, 0),
                    word => (ExprToken::Word(word), word.len()),
                }
            }
            Some(sign) => (ExprToken::Sign(sign), sign.len_utf8()),
        };
        self.end = self.start + length;
        Ok(std::mem::replace(&mut self.next, token))
    }

    /// The first character after the next token.
    pub(super) fn sign_after_next(&self) -> Option<char> {
        self.text[self.end..].trim_start().chars().next()
    }

    /// Takes the next token if it is this sign.
    pub(super) fn take_sign(&mut self, sign: char) -> Result<bool> {
        let is_there = self.next == ExprToken::Sign(sign);
        if is_there {
            self.take()?;
        }
        Ok(is_there)
    }

    /// An error that points at the next token.
    pub(super) fn fault(&self, what: impl AsRef<str>) -> Error {
        self.fault_at(self.start, what)
    }

    /// An error that points at a place, by its number and by what stands there.
    pub(super) fn fault_at(&self, at: usize, what: impl AsRef<str>) -> Error {
        let (before, from_there) = self.text.split_at(at);
        let place = match from_there.trim_end() {
            "" => "the end of the expression".into(),
            rest => format!(
                "character {} of the expression, `{}`",
                before.chars().count() + 1,
                cut(rest, 24)
            ),
        };
        Error::new(format!("at {place}: {}", what.as_ref()))
    }
}

/// The quoted text that `text` starts with, and its length. As in a spreadsheet, two quotes in a
/// row stand for one.
fn quoted_text(text: &str) -> Option<(ExprToken<'_>, usize)> {
    let (mut pieces, mut length) = (Vec::new(), 0);
    while text[length..].starts_with('"') {
        let end = length + closing_quote(&text[length..])?;
        pieces.push(unescape(&text[length + 1..end - 1]));
        length = end;
    }
    Some((ExprToken::Text(pieces.join("\"")), length))
}

/// The length of the `12`, `.5` or `1.5e-3` that `text` starts with, or else 0.
fn number_length(text: &str) -> usize {
    let digits_at = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    // Each further part counts only if digits follow its lead.
    let part = |at: usize, leads: &[&str]| {
        let mut fitting = leads.iter().filter(|lead| text[at..].starts_with(**lead));
        let with_digits = fitting.find_map(|lead| match digits_at(at + lead.len()) {
            0 => None,
            digits => Some(lead.len() + digits),
        });
        at + with_digits.unwrap_or(0)
    };
    match part(digits_at(0), &["."]) {
        0 => 0,
        length => part(length, &["e", "E", "e-", "E-", "e+", "E+"]),
    }
}
