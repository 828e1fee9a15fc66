//! The values that the fields of a form show.

use html5gum::StartTag;

use super::tags::attribute;

/// The value that an `<input>` shows. A ticked box gives what its form would send.
pub(super) fn value_of_input(tag: &StartTag<()>) -> Option<&str> {
    let kind = attribute(tag, "type").unwrap_or_default();
    let value = attribute(tag, "value");
    match &*kind.trim().to_ascii_lowercase() {
        "hidden" | "password" | "file" | "submit" | "reset" | "button" | "image" => None,
        "checkbox" | "radio" => attribute(tag, "checked").map(|_| value.unwrap_or("on")),
        _ => value,
    }
}

/// A `<select>` that is being read.
pub(super) struct Choice {
    allows_several: bool,
    /// The texts of the options that it shows so far.
    chosen: Vec<String>,
    /// Whether the last of those is still open.
    is_in_chosen: bool,
}

impl Choice {
    pub(super) fn new(tag: &StartTag<()>) -> Choice {
        Choice {
            allows_several: attribute(tag, "multiple").is_some(),
            chosen: Vec::new(),
            is_in_chosen: false,
        }
    }

    /// A list of one choice shows its last selected option, or else the first that can be chosen.
    pub(super) fn open_option(&mut self, tag: &StartTag<()>) {
        let is_default =
            !self.allows_several && self.chosen.is_empty() && attribute(tag, "disabled").is_none();
        self.is_in_chosen = is_default || attribute(tag, "selected").is_some();
        if self.is_in_chosen {
            self.chosen.retain(|_| self.allows_several);
            self.chosen.push(String::new());
        }
    }

    pub(super) fn add_text(&mut self, text: &str) {
        if let Some(chosen) = self.chosen.last_mut().filter(|_| self.is_in_chosen) {
            chosen.push_str(text);
        }
    }

    pub(super) fn finish(self) -> Vec<String> {
        self.chosen
    }
}
