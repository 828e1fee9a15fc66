//! Telling the user about the keys: all of them after `?`, and the likely next ones on the last line.

use super::pane::Listing;
use super::state::{Mode, View, ViewPurpose};
use crate::base::phrase::count;
use crate::base::text::{cut, pad, width};
use crate::session::RangeSum;
use crate::table::Rect;

const KEYS: &[(&str, &str)] = &[
    (
        "hjkl ←↓↑→",
        "move; so do PgUp, PgDn, Home, End, g, G, and the mouse",
    ),
    ("/ n N", "search, ignoring case; next; previous"),
    (
        "v",
        "select, as dragging does; the keys below then work on that",
    ),
    (
        "t T r",
        "tidy; tidy to one value a row; see and correct the roles",
    ),
    ("d D", "delete the rows; the columns"),
    ("H", "make these rows the header, and delete the rows above"),
    ("f s S", "fill down; sort by this column; sort descending"),
    ("m M", "merge; unmerge"),
    (
        "Enter Del i",
        "edit the cell, as a digit does; empty it; read all of it",
    ),
    ("=", "show only the rows that have this value"),
    ("F", "keep the columns up to here in sight, or let them go"),
    ("u U", "undo; redo"),
    (
        "[ ] { }",
        "look a step back or forward; to one that changed this cell",
    ),
    ("c", "go to a cell that the step changed"),
    ("Space + -", "play or pause the steps; faster; slower"),
    (
        "b x e",
        "the steps that made this cell; revert the step in sight; amend it",
    ),
    (
        ":",
        "any command, or a cell to go to; Tab fills in the selection",
    ),
    ("Esc", "close, deselect, show all rows, or return to now"),
    ("? q", "these keys; back to the prompt"),
];
const KEYS_WIDTH: usize = 12;

impl View<'_> {
    pub(super) fn show_keys(&mut self) {
        let line = |&(keys, meaning)| pad(keys, KEYS_WIDTH) + meaning + "\n";
        self.show_text("keys", &KEYS.iter().map(line).collect::<String>());
    }

    /// As many of the likely next keys as fit. The last of them is always there.
    pub(super) fn hint(&self, columns: usize) -> String {
        if let Mode::Confirming(step) = self.mode {
            return format!("Revert step {step}? y or Enter does; n does not");
        }
        let news = self.news();
        let keys = self.likely_keys().iter().copied();
        let mut parts: Vec<&str> = news.as_deref().into_iter().chain(keys).collect();
        while parts.len() > 1 && width(&parts.join(" · ")) > columns {
            parts.remove((parts.len() - 2).max(usize::from(news.is_some())));
        }
        cut(&parts.join(" · "), columns).into()
    }

    /// What is selected, or else what the step in sight did.
    fn news(&self) -> Option<String> {
        if self.pane.is_some() {
            return None;
        }
        if let Some(rect) = self.selection() {
            return Some(format!("{rect} selected{}", self.sum_of(rect)));
        }
        let summary = &self.moment.effect()?.summary;
        Some(match self.change_out_of_sight() {
            Some(place) => format!("{summary}; c goes to {place}"),
            None => summary.clone(),
        })
    }

    /// `: 8 values, sum 120`, unless there are too many cells to add up at each key.
    fn sum_of(&self, rect: Rect) -> String {
        const MOST_CELLS: u64 = 50_000;
        let area = self
            .moment
            .rows()
            .within(rect.rows)
            .map(|rows| Rect { rows, ..rect });
        let in_use = self.moment.used.rect().and_then(|used| used.overlap(rect));
        if in_use.is_none_or(|rect| rect.area() > MOST_CELLS) {
            return String::new();
        }
        let RangeSum {
            values,
            total,
            numbers,
        } = RangeSum::of(&self.moment.table, &Vec::from_iter(area));
        let total = total.map_or(String::new(), |total| match numbers == values {
            true => format!(", sum {total}"),
            false => format!(", sum {total} of {}", count(numbers, "number")),
        });
        format!(": {}{total}", count(values, "value"))
    }

    fn likely_keys(&self) -> &'static [&'static str] {
        let can_edit = self.purpose == ViewPurpose::Edit;
        match self.pane.as_ref().map(|pane| pane.listing) {
            Some(Listing::Steps) if can_edit => &[
                "↑↓ look at a step",
                "x revert it",
                "e amend it",
                "Esc close",
            ],
            Some(Listing::Steps) => &["↑↓ look at a step", "Esc close"],
            Some(Listing::Cells) => &["↑↓ go to a cell", "Esc close"],
            Some(Listing::Offers) if can_edit && self.selected_offer().is_some() => {
                &["Enter run this offer", "↑↓ another", "Esc close"]
            }
            Some(Listing::Text | Listing::Offers) => &["↑↓ scroll", "Esc close"],
            None if self.roles.is_some() => &[
                "columns: L label",
                "F figure",
                "S total",
                "N note",
                "t T tidy",
                "Esc close",
            ],
            None if self.selection().is_some() && self.moment.filter().is_some() => {
                &["d delete rows", "D delete columns", "Esc cancel"]
            }
            None if self.selection().is_some() => &[
                "d D delete rows, columns",
                "H header",
                "m merge",
                "f fill",
                "M unmerge",
                "t tidy this",
                "Esc cancel",
            ],
            None if self.player.is_playing() => &["+ faster", "- slower", "Space pause"],
            None if matches!(self.purpose, ViewPurpose::Watch(_)) => {
                &["Space play", "[ ] step", "q quit", "? keys"]
            }
            None if can_edit
                && self.moment.filter().is_some()
                && self.moment.step == self.head() =>
            {
                &[
                    "= narrow further",
                    "d delete this row",
                    "g v G d delete all these rows",
                    "? keys",
                ]
            }
            None if self.moment.step != self.head() => {
                &["x revert", "e amend", "Esc now", "[ ] step", "? keys"]
            }
            None => &[
                "q quit",
                "/ search",
                "[ ] step",
                "b blame",
                "t tidy",
                "v select",
                "r roles",
                ": command",
                "Enter edit",
                "d delete row",
                "= filter",
                "? keys",
            ],
        }
    }
}
