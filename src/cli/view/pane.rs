//! The pane under the table, which holds an answer of several lines.
//!
//! Where the lines are about steps, cells or offers, moving down them takes the view along.

use crate::base::text::width;
use crate::history::StepId;
use crate::render::fold;
use crate::syntax::Range;
use crate::table::Cell;

/// How much further than its start the rest of a folded line is indented.
const HANGING: usize = 2;

/// What the first word of each line names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    Steps,
    Cells,
    Offers,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PaneTarget {
    Step(StepId),
    Cell(Cell),
    /// Its index in the list that was shown last.
    Offer(usize),
}

pub(super) struct Pane {
    pub(super) title: String,
    pub(super) listing: Listing,
    /// The answer's own lines, which may be of any length.
    entries: Vec<String>,
    selected: Option<usize>,
    /// The entries, folded to the width that there was room for last.
    pub(super) lines: Vec<ScreenLine>,
    width: usize,
    /// The first line in sight, how many there is room for, and where on the screen the first is.
    pub(super) top: usize,
    pub(super) height: usize,
    pub(super) drawn_at: usize,
}

pub(super) struct ScreenLine {
    pub(super) text: String,
    /// The index of the entry that it is a part of.
    entry: usize,
}

impl Pane {
    pub(super) fn new(title: impl Into<String>, listing: Listing, text: &str) -> Pane {
        let mut pane = Pane {
            title: title.into(),
            listing,
            entries: Vec::new(),
            selected: None,
            lines: Vec::new(),
            width: usize::MAX,
            top: 0,
            height: 1,
            drawn_at: usize::MAX,
        };
        pane.add(text);
        let has_no_target = (0..pane.entries.len()).all(|entry| pane.target(entry).is_none());
        // What `tidy` did is read beside the table, even if it has nothing to offer.
        if has_no_target && listing != Listing::Offers {
            pane.listing = Listing::Text;
        }
        pane
    }

    pub(super) fn text(&self) -> String {
        self.entries
            .iter()
            .map(|entry| format!("{entry}\n"))
            .collect()
    }

    pub(super) fn add(&mut self, text: &str) {
        let first = self.entries.len();
        self.entries
            .extend(text.lines().map(|line| line.replace('\t', "    ")));
        self.fold_from(first);
    }

    /// Folds the lines that are longer than `width`, so that all of each can be read.
    pub(super) fn fold_to(&mut self, width: usize) {
        if std::mem::replace(&mut self.width, width) != width {
            let top_entry = self.lines.get(self.top).map_or(0, |line| line.entry);
            self.lines.clear();
            self.fold_from(0);
            self.top = self.first_line_of(top_entry);
            self.reveal_selected();
        }
    }

    fn fold_from(&mut self, first: usize) {
        for (entry, text) in self.entries.iter().enumerate().skip(first) {
            let parts = folded(text, self.width).into_iter();
            self.lines
                .extend(parts.map(|text| ScreenLine { text, entry }));
        }
    }

    fn first_line_of(&self, entry: usize) -> usize {
        self.lines.partition_point(|line| line.entry < entry)
    }

    /// The line that is drawn at line `y` of the screen.
    pub(super) fn line_at(&self, y: usize) -> Option<usize> {
        let below_top = y.checked_sub(self.drawn_at)?;
        Some(self.top + below_top)
            .filter(|&line| below_top < self.height && line < self.lines.len())
    }

    pub(super) fn is_selected(&self, line: usize) -> bool {
        self.selected_lines().contains(&line)
    }

    /// The screen lines of the selected entry, and of the indented entries that continue it.
    fn selected_lines(&self) -> std::ops::Range<usize> {
        let Some(first) = self.selected else {
            return 0..0;
        };
        let following = self.entries[first + 1..].iter();
        let indented = following.take_while(|entry| entry.starts_with(' ')).count();
        self.first_line_of(first)..self.first_line_of(first + 1 + indented)
    }

    pub(super) fn selected(&self) -> Option<PaneTarget> {
        self.target(self.selected?)
    }

    fn target(&self, entry: usize) -> Option<PaneTarget> {
        // An entry has columns, unlike a remark such as `25 steps:`.
        let (first_column, _) = self.entries.get(entry)?.split_once("  ")?;
        let word = first_column.split(' ').next()?;
        match self.listing {
            Listing::Steps => Some(PaneTarget::Step(StepId(word.parse().ok()?))),
            Listing::Cells => Some(PaneTarget::Cell(Range::parse(word)?.closed()?.top_left())),
            Listing::Offers => Some(PaneTarget::Offer(
                word.parse::<usize>().ok()?.checked_sub(1)?,
            )),
            Listing::Text => None,
        }
    }

    pub(super) fn select_step(&mut self, step: StepId) {
        if self.listing == Listing::Steps {
            let is_it = |&entry: &usize| self.target(entry) == Some(PaneTarget::Step(step));
            self.selected = (0..self.entries.len()).find(is_it);
            self.reveal_selected();
        }
    }

    pub(super) fn select_first(&mut self) -> Option<PaneTarget> {
        self.selected = (0..self.entries.len()).find(|&entry| self.target(entry).is_some());
        self.selected()
    }

    /// Selects what a line is about, which may have been named on a line above it.
    pub(super) fn select_line(&mut self, line: usize) -> Option<PaneTarget> {
        let mut upwards = (0..=self.lines.get(line)?.entry).rev();
        self.selected = Some(upwards.find(|&entry| self.target(entry).is_some())?);
        self.selected()
    }

    /// Moves about `lines` down, or up if that is negative, and returns what is selected then.
    pub(super) fn scroll(&mut self, lines: isize) -> Option<PaneTarget> {
        let count = self.entries.len();
        let top_entry = self.lines.get(self.top).map_or(0, |line| line.entry);
        let from = self
            .selected
            .map_or(top_entry as isize - 1, |entry| entry as isize);
        let aim = from
            .saturating_add(lines)
            .clamp(0, count.saturating_sub(1) as isize) as usize;
        let has_target = |&entry: &usize| self.target(entry).is_some();
        let (above, below) = ((0..=aim).rfind(has_target), (aim..count).find(has_target));
        let next = if lines < 0 {
            above.or(below)
        } else {
            below.or(above)
        };
        let runs_on = lines == 1 && self.selected_lines().end > self.top + self.height;
        if next == self.selected || runs_on {
            // The selection stays, and the text scrolls: either the selected entry is taller than the
            // pane, or there is text after the last entry that can be selected.
            let lowest = self.lines.len().saturating_sub(self.height);
            self.top = self.top.saturating_add_signed(lines).min(lowest);
        } else {
            self.selected = next;
            self.reveal_selected();
        }
        self.selected()
    }

    /// Makes room for `height` lines.
    pub(super) fn resize(&mut self, height: usize) {
        if std::mem::replace(&mut self.height, height.max(1)) != self.height {
            self.top = self.top.min(self.lines.len().saturating_sub(height));
            self.reveal_selected();
        }
    }

    fn reveal_selected(&mut self) {
        if self.selected.is_some() {
            let std::ops::Range { start, end } = self.selected_lines();
            self.top = self.top.max(end.saturating_sub(self.height)).min(start);
            self.top = if end <= self.height { 0 } else { self.top };
        }
    }
}

fn folded(text: &str, columns: usize) -> Vec<String> {
    if width(text) <= columns {
        return vec![text.into()];
    }
    let words = text.trim_start_matches(' ');
    let indent = (text.len() - words.len()).min(columns / 3);
    let mut lines = fold(words, columns.saturating_sub(indent + HANGING), usize::MAX);
    for (n, line) in lines.iter_mut().enumerate() {
        line.insert_str(0, &" ".repeat(indent + if n == 0 { 0 } else { HANGING }));
    }
    lines
}
