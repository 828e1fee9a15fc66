//! The little of CSS that decides a cell's text: what is hidden or set off, and whether white space is kept.
//!
//! It is read from `style` attributes, and from the page's own rules whose selector is one
//! element, class or id: `td`, `.note`, `td.note`, `#total`.

use foldhash::HashMap;
use html5gum::StartTag;

use super::tags::attribute;

#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Spacing {
    /// Each run of white space is one space.
    #[default]
    Collapse,
    KeepLines,
    Keep,
}

/// What is declared for an element. `None` is as its parent has it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    /// It takes no room.
    pub(super) is_absent: Option<bool>,
    /// It takes room, and shows nothing.
    pub(super) is_invisible: Option<bool>,
    pub(super) spacing: Option<Spacing>,
    /// It is raised, lowered or struck out, and so is all within it.
    pub(super) is_set_off: bool,
}

impl Look {
    fn parse(declarations: &str) -> Look {
        let mut look = Look::default();
        for declaration in declarations.to_ascii_lowercase().split(';') {
            let (property, value) = declaration.split_once(':').unwrap_or_default();
            match (
                property.trim(),
                value.trim().trim_end_matches("!important").trim(),
            ) {
                ("display", value) => look.is_absent = Some(value == "none"),
                ("visibility", value) => look.is_invisible = Some(value == "hidden"),
                ("white-space", "pre" | "pre-wrap" | "break-spaces") => {
                    look.spacing = Some(Spacing::Keep);
                }
                ("white-space", "pre-line") => look.spacing = Some(Spacing::KeepLines),
                ("white-space", "normal" | "nowrap") => look.spacing = Some(Spacing::Collapse),
                ("vertical-align", "super" | "sub") | ("text-decoration", "line-through") => {
                    look.is_set_off = true;
                }
                _ => {}
            }
        }
        look
    }

    fn overrule_with(&mut self, other: Look) {
        self.is_absent = other.is_absent.or(self.is_absent);
        self.is_invisible = other.is_invisible.or(self.is_invisible);
        self.spacing = other.spacing.or(self.spacing);
        self.is_set_off |= other.is_set_off;
    }
}

#[derive(Default)]
pub(super) struct Rules(HashMap<String, Look>);

impl Rules {
    /// Adds those of a `<style>`. Rules within braces of their own, as for printing, are passed over.
    pub(super) fn add(&mut self, sheet: &str) {
        let mut pieces = sheet.split("/*");
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        plain.extend(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)));

        let (mut depth, mut selectors) = (0usize, "");
        for piece in plain.split_inclusive(['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                depth += 1;
                selectors = if depth == 1 { before } else { "" };
            } else if let Some(declarations) = piece.strip_suffix('}') {
                depth = depth.saturating_sub(1);
                self.add_rule(std::mem::take(&mut selectors), Look::parse(declarations));
            }
        }
    }

    fn add_rule(&mut self, selectors: &str, look: Look) {
        if look == Look::default() {
            return;
        }
        for selector in selectors.replace("<!--", "").split(',') {
            let selector = selector.trim().to_ascii_lowercase();
            self.0.entry(selector).or_default().overrule_with(look);
        }
    }

    pub(super) fn look_of(&self, name: &str, tag: &StartTag<()>) -> Look {
        let is_absent = match name {
            "script" | "style" | "title" | "noscript" | "iframe" | "noembed" | "rt" | "rp" => true,
            "option" => attribute(tag, "selected").is_none(),
            _ => attribute(tag, "hidden").is_some(),
        };
        let mut look = Look {
            is_absent: Some(is_absent),
            is_invisible: None,
            spacing: matches!(name, "pre" | "textarea" | "xmp").then_some(Spacing::Keep),
            is_set_off: matches!(name, "sup" | "sub" | "del" | "s" | "strike"),
        };
        if !self.0.is_empty() {
            let mut selectors = vec![name.to_owned()];
            for class in attribute(tag, "class")
                .unwrap_or_default()
                .split_whitespace()
            {
                selectors.extend([format!(".{class}"), format!("{name}.{class}")]);
            }
            selectors.extend(attribute(tag, "id").map(|id| format!("#{id}")));
            for selector in selectors {
                let rule = self.0.get(&selector.to_ascii_lowercase());
                look.overrule_with(rule.copied().unwrap_or_default());
            }
        }
        if let Some(style) = attribute(tag, "style") {
            look.overrule_with(Look::parse(style));
        }
        look
    }
}
