//! The little of CSS that decides a cell's text and its look: what is declared for one element.

use std::rc::Rc;

use html5gum::StartTag;

use super::tags::{attribute, is_block};
use crate::formats::import::indents;
use crate::table::Rgb;

#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Spacing {
    /// Each run of white space is one space.
    #[default]
    Collapse,
    KeepLines,
    Keep,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Display {
    /// It takes no room.
    Absent,
    Inline,
    /// It starts a line, and ends one.
    Block,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

/// `None` is where nothing is declared.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Declared {
    pub(super) display: Option<Display>,
    /// It takes room, and shows nothing.
    pub(super) is_invisible: Option<bool>,
    pub(super) spacing: Option<Spacing>,
    pub(super) bold: Option<bool>,
    pub(super) italic: Option<bool>,
    pub(super) struck: Option<bool>,
    pub(super) script: Option<Script>,
    /// `Some(None)` is a transparent background.
    pub(super) fill: Option<Option<Rgb>>,
    /// Left and right, in points.
    padding: [Option<f32>; 2],
    margin: [Option<f32>; 2],
    text_indent: Option<f32>,
    /// Excel writes these three: the steps of an indent, a number format, and that a span only lets
    /// text run over its empty neighbours.
    pub(super) indent_steps: Option<u8>,
    pub(super) number_format: Option<Rc<str>>,
    pub(super) is_span_ignored: Option<bool>,
}

impl Declared {
    /// What a browser gives an element that the page does not style.
    pub(super) fn usual(name: &str, tag: &StartTag<()>) -> Declared {
        let is_absent = match name {
            "script" | "style" | "title" | "noscript" | "iframe" | "noembed" | "rt" | "rp" => true,
            "option" => attribute(tag, "selected").is_none(),
            _ => attribute(tag, "hidden").is_some(),
        };
        let mut usual = Declared {
            display: Some(match is_block(name) {
                _ if is_absent => Display::Absent,
                true => Display::Block,
                false => Display::Inline,
            }),
            fill: attribute(tag, "bgcolor")
                .and_then(|value| colour(value).or_else(|| colour(&format!("#{value}")))),
            ..Declared::default()
        };
        match name {
            "pre" | "textarea" | "xmp" => usual.spacing = Some(Spacing::Keep),
            "b" | "strong" | "th" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                usual.bold = Some(true);
            }
            "i" | "em" | "cite" | "var" | "dfn" | "address" => usual.italic = Some(true),
            "s" | "del" | "strike" => usual.struck = Some(true),
            "sup" => usual.script = Some(Script::Raised),
            "sub" => usual.script = Some(Script::Lowered),
            _ => {}
        }
        usual
    }

    /// From declarations such as `font-weight: bold; display: none`.
    pub(super) fn parse(declarations: &str) -> Declared {
        let mut declared = Declared::default();
        for declaration in split_outside_quotes(declarations, &[';']) {
            let (property, value) = declaration.split_once(':').unwrap_or_default();
            let property = property.trim().to_ascii_lowercase();
            let value = value.trim_end_matches(';').trim();
            if property == "mso-number-format" {
                declared.number_format = Some(unquote(value).into());
            } else {
                let value = value.to_ascii_lowercase();
                declared.set(&property, value.trim_end_matches("!important").trim());
            }
        }
        declared
    }

    fn set(&mut self, property: &str, value: &str) {
        let words = || value.split_whitespace();
        match (property, value) {
            ("display", "none") => self.display = Some(Display::Absent),
            ("display", "contents" | "table-cell" | "initial" | "unset") => {
                self.display = Some(Display::Inline);
            }
            ("display", _) if value.contains("inline") => self.display = Some(Display::Inline),
            ("display", _) => self.display = Some(Display::Block),
            ("visibility", _) => self.is_invisible = Some(matches!(value, "hidden" | "collapse")),
            ("white-space", "pre" | "pre-wrap" | "break-spaces") => {
                self.spacing = Some(Spacing::Keep);
            }
            ("white-space", "pre-line") => self.spacing = Some(Spacing::KeepLines),
            ("white-space", "normal" | "nowrap") => self.spacing = Some(Spacing::Collapse),
            (_, "inherit") => {}
            ("font-weight", _) => self.bold = Some(is_bold(value)),
            ("font-style", _) => self.italic = Some(words().any(is_italic)),
            ("font", _) => {
                self.bold = Some(words().any(is_bold));
                self.italic = Some(words().any(is_italic));
            }
            ("text-decoration" | "text-decoration-line", _) => {
                self.struck = Some(value.contains("line-through"));
            }
            ("vertical-align", "super") => self.script = Some(Script::Raised),
            ("vertical-align", "sub") => self.script = Some(Script::Lowered),
            ("background", "none") => self.fill = Some(None),
            ("background" | "background-color", _) => {
                self.fill = colour(value).or_else(|| words().find_map(colour));
            }
            ("padding", _) => self.padding = left_and_right(value),
            ("padding-left" | "padding-inline-start", _) => {
                self.padding[0] = indents::points(value)
            }
            ("padding-right" | "padding-inline-end", _) => self.padding[1] = indents::points(value),
            ("margin", _) => self.margin = left_and_right(value),
            ("margin-left" | "margin-inline-start", _) => self.margin[0] = indents::points(value),
            ("margin-right" | "margin-inline-end", _) => self.margin[1] = indents::points(value),
            ("text-indent", _) => self.text_indent = indents::points(value),
            ("mso-char-indent-count", _) => self.indent_steps = value.parse().ok(),
            ("mso-ignore", _) => self.is_span_ignored = Some(value.contains("span")),
            _ => {}
        }
    }

    pub(super) fn overrule_with(&mut self, other: &Declared) {
        fn take<T: Clone>(own: &mut Option<T>, other: &Option<T>) {
            if other.is_some() {
                own.clone_from(other);
            }
        }
        take(&mut self.display, &other.display);
        take(&mut self.is_invisible, &other.is_invisible);
        take(&mut self.spacing, &other.spacing);
        take(&mut self.bold, &other.bold);
        take(&mut self.italic, &other.italic);
        take(&mut self.struck, &other.struck);
        take(&mut self.script, &other.script);
        take(&mut self.fill, &other.fill);
        for side in 0..2 {
            take(&mut self.padding[side], &other.padding[side]);
            take(&mut self.margin[side], &other.margin[side]);
        }
        take(&mut self.text_indent, &other.text_indent);
        take(&mut self.indent_steps, &other.indent_steps);
        take(&mut self.number_format, &other.number_format);
        take(&mut self.is_span_ignored, &other.is_span_ignored);
    }

    /// How many points it moves its text to the right. Room that it leaves on both sides is no indent.
    pub(super) fn offset(&self) -> f32 {
        let excess =
            |[left, right]: [Option<f32>; 2]| (left.unwrap_or(0.0) - right.unwrap_or(0.0)).max(0.0);
        excess(self.padding) + excess(self.margin) + self.text_indent.unwrap_or(0.0)
    }
}

/// The pieces of `text`, each up to and with one of `ends` that is neither quoted nor escaped.
pub(super) fn split_outside_quotes<'a>(
    text: &'a str,
    ends: &'a [char],
) -> impl Iterator<Item = &'a str> {
    let (mut quote, mut is_escaped) = (None, false);
    text.split_inclusive(move |c| {
        match (c, quote) {
            _ if is_escaped => is_escaped = false,
            ('\\', _) => is_escaped = true,
            // A quote that is never closed ends with its line.
            (_, Some(open)) if c == open || c == '\n' => quote = None,
            ('"' | '\'', None) => quote = Some(c),
            (_, None) => return ends.contains(&c),
            _ => {}
        }
        false
    })
}

/// Excel spells `"$"#,##0` as `"\0022$\0022\#\,\#\#0"`, with four digits to each code.
fn unquote(value: &str) -> String {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    let mut rest = inside('"').or_else(|| inside('\'')).unwrap_or(value);
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let code = after
            .get(..4)
            .filter(|hex| !hex.starts_with('+'))
            .and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let mut chars = after.chars();
        text.extend(code.and_then(char::from_u32).or_else(|| chars.next()));
        rest = code.map_or(chars.as_str(), |_| &after[4..]);
    }
    text + rest
}

/// `Some(None)` for a transparent one. One that lets the page show through is mixed with white.
fn colour(value: &str) -> Option<Option<Rgb>> {
    let [red, green, blue, opacity] = color::parse_color(value)
        .ok()?
        .to_alpha_color::<color::Srgb>()
        .components;
    let on_white = |part: f32| ((part * opacity + 1.0 - opacity) * 255.0).round() as u8;
    Some((opacity > 0.0).then(|| Rgb([red, green, blue].map(on_white))))
}

fn is_bold(word: &str) -> bool {
    word.starts_with("bold") || word.parse::<u16>().is_ok_and(|weight| weight >= 600)
}

fn is_italic(word: &str) -> bool {
    matches!(word, "italic" | "oblique")
}

/// From one to four lengths, which go round from the top.
fn left_and_right(value: &str) -> [Option<f32>; 2] {
    let sides: Vec<&str> = value.split_whitespace().collect();
    let [left, right] = match sides[..] {
        [all] => [all, all],
        [_, right, _, left] => [left, right],
        [_, both, ..] => [both, both],
        [] => return [None; 2],
    };
    [left, right].map(|side| indents::points(side).or(Some(0.0)))
}
