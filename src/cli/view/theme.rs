//! The view's styles. Without colour, everything can still be told apart.

use ratatui_core::style::{Color, Modifier, Style};

use crate::render::GridPatch;

pub(super) struct Theme {
    pub(super) faint: Style,
    pub(super) strong: Style,
    pub(super) merged: Style,
    /// The frame of the group that the cursor is in.
    pub(super) own_group: Style,
    pub(super) cursor: Style,
    pub(super) selected: Style,
    pub(super) found: Style,
    pub(super) changed: Style,
    /// The cells that the selected offer is about.
    pub(super) offered: Style,
    pub(super) status: Style,
    /// For the line of steps, at the session's own step and at any other.
    pub(super) now: Style,
    pub(super) past: Style,
    pub(super) failure: Style,
    has_colour: bool,
}

impl Theme {
    pub(super) fn new(has_colour: bool) -> Theme {
        let plain = Style::new();
        let ink = |colour| if has_colour { plain.fg(colour) } else { plain };
        let marker = |colour, otherwise| match has_colour {
            true => plain.fg(Color::Black).bg(colour).not_dim(),
            false => otherwise,
        };
        Theme {
            faint: plain.dim(),
            strong: plain.bold(),
            merged: ink(Color::Cyan),
            own_group: ink(Color::LightCyan).bold(),
            cursor: plain.reversed().not_dim(),
            selected: marker(Color::LightBlue, plain.reversed()),
            found: marker(Color::Green, plain.underlined()),
            changed: marker(Color::Yellow, plain.bold().underlined()),
            offered: marker(Color::LightMagenta, plain.reversed()),
            status: plain.reversed(),
            now: ink(Color::Green),
            past: ink(Color::Yellow).bold(),
            failure: ink(Color::Red).bold(),
            has_colour,
        }
    }

    /// For the text of a patch, as its file had it.
    pub(super) fn lettering(&self, patch: &GridPatch) -> Style {
        let font = patch.appearance.look.font;
        let mut modifiers = Modifier::empty();
        modifiers.set(Modifier::BOLD, font.bold);
        modifiers.set(Modifier::ITALIC, font.italic);
        modifiers.set(Modifier::CROSSED_OUT, font.struck);
        modifiers.set(Modifier::DIM, patch.appearance.is_hidden);
        Style::new().add_modifier(modifiers)
    }

    /// For the cells of a patch that its file had filled.
    pub(super) fn fill(&self, patch: &GridPatch) -> Option<Style> {
        let (text, fill) = patch.appearance.colours().filter(|_| self.has_colour)?;
        Some(
            Style::new()
                .fg(Color::Indexed(text))
                .bg(Color::Indexed(fill)),
        )
    }
}
