//! The pane under the table, which holds an answer of several lines.
//!
//! Where the lines are about steps or cells, moving down them takes the view along.

use crate::history::StepId;
use crate::syntax::Range;
use crate::table::Cell;

/// What the first word of each line names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    Steps,
    Cells,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Step(StepId),
    Cell(Cell),
}

pub(super) struct Pane {
    pub(super) title: String,
    pub(super) listing: Listing,
    pub(super) lines: Vec<String>,
    pub(super) selected: Option<usize>,
    /// The first line in sight, and how many there is room for.
    pub(super) top: usize,
    pub(super) height: usize,
}

impl Pane {
    pub(super) fn new(title: impl Into<String>, listing: Listing, text: &str) -> Pane {
        let mut pane = Pane {
            title: title.into(),
            listing,
            lines: Vec::new(),
            selected: None,
            top: 0,
            height: 1,
        };
        pane.add(text);
        if (0..pane.lines.len()).all(|line| pane.target(line).is_none()) {
            pane.listing = Listing::Text;
        }
        pane
    }

    pub(super) fn add(&mut self, text: &str) {
        self.lines
            .extend(text.lines().map(|line| line.replace('\t', "    ")));
    }

    fn target(&self, line: usize) -> Option<Target> {
        // An entry has columns, unlike a remark such as `25 steps:`.
        let (first_column, _) = self.lines.get(line)?.split_once("  ")?;
        let word = first_column.split(' ').next()?;
        match self.listing {
            Listing::Steps => Some(Target::Step(StepId(word.parse().ok()?))),
            Listing::Cells => Some(Target::Cell(Range::parse(word)?.closed()?.top_left())),
            Listing::Text => None,
        }
    }

    pub(super) fn select_step(&mut self, step: StepId) {
        if self.listing == Listing::Steps {
            let is_it = |&line: &usize| self.target(line) == Some(Target::Step(step));
            self.selected = (0..self.lines.len()).find(is_it);
            self.reveal_selected();
        }
    }

    /// Moves about `lines` down, or up if that is negative, and returns what is selected then.
    pub(super) fn scroll(&mut self, lines: isize) -> Option<Target> {
        let count = self.lines.len();
        let from = self
            .selected
            .map_or(self.top as isize - 1, |line| line as isize);
        let aim = from
            .saturating_add(lines)
            .clamp(0, count.saturating_sub(1) as isize) as usize;
        let has_target = |&line: &usize| self.target(line).is_some();
        let (above, below) = ((0..=aim).rfind(has_target), (aim..count).find(has_target));
        let next = if lines < 0 {
            above.or(below)
        } else {
            below.or(above)
        };
        if next == self.selected {
            // There may be lines beyond the last that can be selected.
            self.top = self
                .top
                .saturating_add_signed(lines)
                .min(count.saturating_sub(self.height));
        } else {
            self.selected = next;
            self.reveal_selected();
        }
        self.target(self.selected?)
    }

    /// Makes room for `height` lines.
    pub(super) fn resize(&mut self, height: usize) {
        if std::mem::replace(&mut self.height, height.max(1)) != self.height {
            self.top = self.top.min(self.lines.len().saturating_sub(height));
            self.reveal_selected();
        }
    }

    fn reveal_selected(&mut self) {
        if let Some(line) = self.selected {
            // The line after it may be its second half.
            let last = (line + 1).min(self.lines.len() - 1);
            self.top = self
                .top
                .max((last + 1).saturating_sub(self.height))
                .min(line);
            self.top = if last < self.height { 0 } else { self.top };
        }
    }
}
