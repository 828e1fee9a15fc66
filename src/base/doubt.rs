//! A doubt: cellog has a result, and knows that it may be wrong.
//!
//! A warning scrolls past while a script goes on, so it is only for what is worth knowing. Whatever
//! could make a table wrong is a doubt instead. It refuses the command, names the cell, and gives a
//! line to type. Doubts arise when a command is typed or replayed on another file, and never when a
//! stored session is opened.

use std::fmt::Display;

use super::error::{Error, ErrorKind, Result};

/// A refusal lists no more doubts than this.
const MOST_LISTED: usize = 5;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Doubt {
    /// What may be wrong, and where: `B2 has "1.234", which may be 1234`.
    pub(crate) cause: String,
    /// What settles it, with the line to type in backticks.
    pub(crate) remedy: String,
    /// What cellog does if the doubt is accepted: `it is read as 1.234`. `None` if only the remedy
    /// settles it.
    pub(crate) guess: Option<String>,
}

impl Doubt {
    pub(crate) fn new(cause: impl Display, remedy: impl Display) -> Doubt {
        Doubt {
            cause: cause.to_string(),
            remedy: remedy.to_string(),
            guess: None,
        }
    }

    /// Lets `--accept` go on, and say that it did this.
    pub(crate) fn guessing(mut self, guess: impl Display) -> Doubt {
        self.guess = Some(guess.to_string());
        self
    }

    /// Refuses if there are doubts, unless `accepts` and each has a guess. Then it gives a warning
    /// for each.
    pub(crate) fn settle(doubts: &[Doubt], accepts: bool) -> Result<Vec<String>> {
        let is_open = |doubt: &&Doubt| !accepts || doubt.guess.is_none();
        let open: Vec<&Doubt> = doubts.iter().filter(is_open).collect();
        let Some((first, others)) = open.split_first() else {
            return Ok(doubts.iter().filter_map(Doubt::accepted).collect());
        };
        let mut hints = vec![first.remedy.clone()];
        for other in others.iter().take(MOST_LISTED - 1) {
            hints.push(format!("also, {}; {}", other.cause, other.remedy));
        }
        if open.len() > MOST_LISTED {
            hints.push(format!(
                "there are {} more doubts",
                open.len() - MOST_LISTED
            ));
        }
        if open.iter().all(|doubt| doubt.guess.is_some()) {
            hints.push(match (&first.guess, others) {
                (Some(guess), []) => format!("with --accept, {guess}"),
                _ => "--accept takes cellog's best guess for each".into(),
            });
        }
        let error = Error::new(&first.cause).with_kind(ErrorKind::Doubt);
        Err(error.with_hint(hints.join("\n")))
    }

    fn accepted(&self) -> Option<String> {
        let guess = self.guess.as_ref()?;
        Some(format!("{}; by --accept, {guess}", self.cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepting_passes_only_doubts_that_have_a_guess() {
        let guessed = Doubt::new("the page is cut short", "save it again").guessing("it is read");
        let open = Doubt::new("B2 may be 1234", "add `--decimal ,`");
        assert!(Doubt::settle(&[], false).unwrap().is_empty());

        let one = [guessed.clone()];
        let refusal = Doubt::settle(&one, false).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Doubt);
        assert_eq!(
            refusal.hint(),
            Some("save it again\nwith --accept, it is read")
        );
        assert_eq!(
            Doubt::settle(&one, true).unwrap(),
            ["the page is cut short; by --accept, it is read"]
        );

        let refusal = Doubt::settle(&[guessed, open], true).unwrap_err();
        assert_eq!(refusal.to_string(), "B2 may be 1234");
        assert_eq!(refusal.hint(), Some("add `--decimal ,`"));
    }
}
