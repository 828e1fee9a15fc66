//! Getting an answer of any length to its reader.
//!
//! In a script a short answer waits with the other output, so that many share one sync. For a long
//! one the log is synced first, and it is then printed as it is put into words. A person gets one
//! screen of it; the next is made by writing the answer again and leaving out what was read.

use std::fmt;

use super::outlet::{AnswerWindow, Ended, Outlet};
use super::{Console, GROUP, RunStop, Runner};
use crate::render::{Medium, Page};
use crate::session::Answer;

/// An answer that was cut off at the foot of the screen.
pub(super) struct CutAnswer {
    answer: Box<Answer>,
    /// As it was for the first screen, so that the lines come out the same again.
    medium: Medium,
    /// How many parts of it have been read.
    read: u64,
}

/// Output that waits for a sync. Writing fails rather than let it grow large.
struct HeldOutput<'a>(&'a mut String);

impl fmt::Write for HeldOutput<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() >= 2 * GROUP {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

impl<C: Console> Runner<C> {
    /// As [`Runner::run_line`], but an answer stops after `rows` rows of the screen.
    pub(crate) fn run_line_paged(&mut self, line: &str, rows: usize) -> Result<(), RunStop> {
        (self.page_rows, self.unread) = (Some(rows), None);
        let result = self.run_line(line);
        self.page_rows = None;
        result
    }

    /// Whether the last answer stopped short of its end.
    pub(crate) fn has_unread(&self) -> bool {
        self.unread.is_some()
    }

    pub(crate) fn drop_unread(&mut self) {
        self.unread = None;
    }

    /// Prints `rows` more rows of the last answer, or else all the rest.
    pub(crate) fn read_on(&mut self, rows: Option<usize>) -> Result<(), RunStop> {
        match self.unread.take() {
            Some(unread) => self.print_as_written(unread, rows),
            None => Ok(()),
        }
    }

    pub(super) fn answer(&mut self, answer: Box<Answer>) -> Result<(), RunStop> {
        let rows = self
            .page_rows
            .filter(|_| self.scripts.is_empty() && !answer.fits_the_screen());
        if rows.is_none() && !matches!(*answer, Answer::Stream(_)) {
            let start = self.output.len();
            let waiting = &mut HeldOutput(&mut self.output);
            let page = Page::new(waiting, self.medium, &self.session);
            if page.answer(&answer).is_ok() {
                return Ok(self.session.progress().check()?);
            }
            self.output.truncate(start);
        }
        self.flush()?;
        let unread = CutAnswer {
            answer,
            medium: self.medium,
            read: 0,
        };
        self.print_as_written(unread, rows)
    }

    /// The log must be on disk.
    fn print_as_written(&mut self, unread: CutAnswer, rows: Option<usize>) -> Result<(), RunStop> {
        let (medium, read) = (unread.medium, unread.read);
        let window = medium
            .screen
            .map(|screen| AnswerWindow::new(screen, read, rows));
        let mut outlet = Outlet::new(&mut self.console, self.session.progress(), window);
        let warnings = match &*unread.answer {
            Answer::Stream(write) => write(&mut outlet),
            _ => {
                // Only the outlet makes this fail, and it knows why.
                let _ = Page::new(&mut outlet, medium, &self.session).answer(&unread.answer);
                Ok(Vec::new())
            }
        };
        match outlet.finish() {
            Ok(()) => self.warn(&warnings?),
            Err(Ended::Screenful { read }) => self.unread = Some(CutAnswer { read, ..unread }),
            Err(Ended::Stopped(stop)) => return Err(stop),
        }
        Ok(())
    }
}
