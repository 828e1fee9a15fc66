//! The little of CSS that decides a cell's text and its look: what is declared for one element.

use std::rc::Rc;

use html5gum::StartTag;

use crate::formats::import::html::tags::{attribute, is_block};
use crate::formats::import::indents;
use crate::table::Rgb;
use crate::values::currency_sign;

/// So many points of room part two numbers. Less is what pages put between the thousands of one.
const GAP: f32 = 3.5;
/// What is moved so many points to the left or up is off the screen.
const FAR_AWAY: f32 = -500.0;
/// The sizes that have a name, in points. From the second on, they are those of `<font size>`.
const NAMED_SIZES: [(&str, f32); 8] = [
    ("xx-small", 6.75),
    ("x-small", 7.5),
    ("small", 9.75),
    ("medium", 12.0),
    ("large", 13.5),
    ("x-large", 18.0),
    ("xx-large", 24.0),
    ("xxx-large", 36.0),
];
const SMALLER: FontSize = FontSize::Times(1.0 / 1.2);
const LARGER: FontSize = FontSize::Times(1.2);

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Spacing {
    /// Each run of white space is one space.
    #[default]
    Collapse,
    KeepLines,
    Keep,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Display {
    /// It takes no room.
    Absent,
    Inline,
    /// It starts a line, and ends one.
    Block,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Baseline {
    #[default]
    Level,
    Raised,
    Lowered,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FontSize {
    Points(f32),
    /// The size of the text around it, times this.
    Times(f32),
}

/// `None` is where nothing is declared.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Declared {
    pub(crate) display: Option<Display>,
    /// It takes room, and shows nothing.
    pub(crate) is_invisible: Option<bool>,
    pub(crate) spacing: Option<Spacing>,
    pub(crate) bold: Option<bool>,
    pub(crate) italic: Option<bool>,
    pub(crate) struck: Option<bool>,
    pub(crate) script: Option<Baseline>,
    pub(crate) size: Option<FontSize>,
    /// Which way `vertical-align` moves it, other than as a script.
    alignment: Option<Baseline>,
    /// Whether `top`, `bottom` and `left` count, and how many points they move it down and right.
    is_positioned: Option<bool>,
    down: Option<f32>,
    right: Option<f32>,
    is_floating: Option<bool>,
    /// Whether it lays out its children side by side, each in a box of its own.
    pub(crate) parts_children: Option<bool>,
    is_transparent: Option<bool>,
    is_clipped: Option<bool>,
    /// The `content` of a `::before` or an `::after`. It is empty unless it may be part of a figure.
    pub(crate) sign: Option<Box<str>>,
    /// Whether it has a line at the top, the right, the bottom and the left.
    pub(crate) borders: [Option<bool>; 4],
    /// `Some(None)` is a transparent background.
    pub(crate) fill: Option<Option<Rgb>>,
    /// Left and right, in points.
    padding: [Option<f32>; 2],
    margin: [Option<f32>; 2],
    text_indent: Option<f32>,
    /// Excel writes these four: the steps of an indent, an outline level, a number format, and that a
    /// span only lets text run over its empty neighbours.
    pub(crate) indent_steps: Option<u8>,
    pub(crate) outline_level: Option<u8>,
    pub(crate) number_format: Option<Rc<str>>,
    pub(crate) is_span_ignored: Option<bool>,
}

impl Declared {
    /// What a browser gives an element that the page does not style.
    pub(crate) fn usual(name: &str, tag: &StartTag<()>) -> Declared {
        let is_absent = match name {
            "script" | "style" | "title" | "noscript" | "iframe" | "noembed" | "rt" | "rp" => true,
            "datalist" => true,
            "dialog" => attribute(tag, "open").is_none(),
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
            "sup" => usual.script = Some(Baseline::Raised),
            "sub" => usual.script = Some(Baseline::Lowered),
            "small" => usual.size = Some(SMALLER),
            "big" => usual.size = Some(LARGER),
            "font" => usual.size = attribute(tag, "size").and_then(numbered_size),
            _ => {}
        }
        usual
    }

    /// Takes in one declaration, such as `font-weight: bold`.
    pub(super) fn declare(&mut self, property: &str, value: &str) {
        match &*property.to_ascii_lowercase() {
            "mso-number-format" => self.number_format = Some(unquote(value).into()),
            "content" => self.sign = Some(sign_in(value).unwrap_or_default()),
            _ if value.contains("var(") => {}
            property => self.set(property, &value.to_ascii_lowercase()),
        }
    }

    fn set(&mut self, property: &str, value: &str) {
        let words = || value.split_whitespace();
        if property == "display" {
            self.parts_children = Some(value.contains("flex") || value.contains("grid"));
        }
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
                self.size = words().find_map(|word| size(word.split('/').next()?));
            }
            ("font-size", _) => self.size = size(value),
            ("text-decoration" | "text-decoration-line", _) => {
                self.struck = Some(value.contains("line-through"));
            }
            ("vertical-align", "super") => self.script = Some(Baseline::Raised),
            ("vertical-align", "sub") => self.script = Some(Baseline::Lowered),
            ("vertical-align", "top" | "text-top") => self.alignment = Some(Baseline::Raised),
            ("vertical-align", "bottom" | "text-bottom") => {
                self.alignment = Some(Baseline::Lowered)
            }
            ("vertical-align", _) => self.alignment = Some(moved_by(-length(value))),
            ("position", _) => self.is_positioned = Some(value != "static"),
            ("top", _) => self.down = Some(length(value)),
            ("bottom", _) if length(value) != 0.0 => self.down = Some(-length(value)),
            ("left", _) => self.right = Some(length(value)),
            ("float", _) => self.is_floating = Some(value != "none"),
            ("opacity", _) => {
                self.is_transparent = Some(value.trim_end_matches('%').parse() == Ok(0.0))
            }
            ("clip" | "clip-path", _) => self.is_clipped = Some(clips_all(value)),
            ("border", _) => self.borders = [Some(is_line(value)); 4],
            ("border-style", _) => self.borders = four_sides(value).map(|side| Some(is_line(side))),
            ("border-top" | "border-top-style", _) => self.borders[0] = Some(is_line(value)),
            ("border-right" | "border-right-style", _) => self.borders[1] = Some(is_line(value)),
            ("border-bottom" | "border-bottom-style", _) => self.borders[2] = Some(is_line(value)),
            ("border-left" | "border-left-style", _) => self.borders[3] = Some(is_line(value)),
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
            ("mso-outline-level", _) => self.outline_level = value.parse().ok(),
            ("mso-ignore", _) => self.is_span_ignored = Some(value.contains("span")),
            _ => {}
        }
    }

    pub(crate) fn overrule_with(&mut self, other: &Declared) {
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
        take(&mut self.size, &other.size);
        take(&mut self.alignment, &other.alignment);
        take(&mut self.is_positioned, &other.is_positioned);
        take(&mut self.down, &other.down);
        take(&mut self.right, &other.right);
        take(&mut self.is_floating, &other.is_floating);
        take(&mut self.parts_children, &other.parts_children);
        take(&mut self.is_transparent, &other.is_transparent);
        take(&mut self.is_clipped, &other.is_clipped);
        take(&mut self.sign, &other.sign);
        take(&mut self.fill, &other.fill);
        take(&mut self.outline_level, &other.outline_level);
        for side in 0..4 {
            take(&mut self.borders[side], &other.borders[side]);
        }
        for side in 0..2 {
            take(&mut self.padding[side], &other.padding[side]);
            take(&mut self.margin[side], &other.margin[side]);
        }
        take(&mut self.text_indent, &other.text_indent);
        take(&mut self.indent_steps, &other.indent_steps);
        take(&mut self.number_format, &other.number_format);
        take(&mut self.is_span_ignored, &other.is_span_ignored);
    }

    /// Which way it is moved off the line of the text around it.
    pub(crate) fn shift(&self) -> Baseline {
        match (self.is_positioned, self.down.map(moved_by)) {
            (Some(true), Some(shift)) if shift != Baseline::Level => shift,
            _ => self.alignment.unwrap_or_default(),
        }
    }

    /// Whether it is kept from the eye in one of the ways that leave it to a screen reader.
    pub(crate) fn is_out_of_sight(&self) -> bool {
        let is_far = |points: Option<f32>| points.is_some_and(|points| points < FAR_AWAY);
        self.is_transparent == Some(true)
            || self.is_clipped == Some(true)
            || is_far(self.text_indent)
            || (self.is_positioned == Some(true) && (is_far(self.down) || is_far(self.right)))
    }

    /// Whether there is room between it and the text beside it.
    pub(crate) fn stands_apart(&self) -> bool {
        let mut room = self.padding.iter().chain(&self.margin).flatten();
        self.is_floating == Some(true) || room.any(|&points| points >= GAP)
    }

    /// How many points it moves its text to the right. Room that it leaves on both sides is no indent.
    pub(crate) fn offset(&self) -> f32 {
        let excess =
            |[left, right]: [Option<f32>; 2]| (left.unwrap_or(0.0) - right.unwrap_or(0.0)).max(0.0);
        excess(self.padding) + excess(self.margin) + self.text_indent.unwrap_or(0.0)
    }
}

/// A length or a share of a line, in points. Anything else is 0.
fn length(value: &str) -> f32 {
    let share = value.strip_suffix('%').and_then(|share| share.parse().ok());
    let points = share
        .map(|share: f32| share * 0.12)
        .or(indents::points(value));
    points.unwrap_or(0.0)
}

fn moved_by(points_down: f32) -> Baseline {
    match points_down {
        ..-0.5 => Baseline::Raised,
        0.5.. => Baseline::Lowered,
        _ => Baseline::Level,
    }
}

/// A bare number other than 0 is no size: in `font`, it is a weight.
fn size(value: &str) -> Option<FontSize> {
    let number = |unit| value.strip_suffix(unit)?.parse::<f32>().ok();
    let named = NAMED_SIZES.iter().find(|(name, _)| *name == value);
    match value {
        "smaller" => Some(SMALLER),
        "larger" => Some(LARGER),
        _ if let Some(&(_, points)) = named => Some(FontSize::Points(points)),
        _ if let Some(percent) = number("%") => Some(FontSize::Times(percent / 100.0)),
        _ if let Some(times) = number("em") => Some(FontSize::Times(times)),
        _ if number("").is_some_and(|bare| bare != 0.0) => None,
        _ => indents::points(value).map(FontSize::Points),
    }
}

/// That of `<font size>`: from 1 to 7, or so many more or less than 3.
fn numbered_size(value: &str) -> Option<FontSize> {
    let from = if value.starts_with(['+', '-']) { 3 } else { 0 };
    let number = value.trim().parse::<i32>().ok()?.saturating_add(from);
    Some(FontSize::Points(NAMED_SIZES[number.clamp(1, 7) as usize].1))
}

/// Such as `rect(0, 0, 0, 0)`, `rect(1px 1px 1px 1px)` or `inset(50%)`.
fn clips_all(value: &str) -> bool {
    let sides = value
        .strip_prefix("rect(")
        .map(|sides| sides.split([',', ' ', ')']));
    let is_tiny =
        |side: &str| side.is_empty() || indents::points(side).is_some_and(|points| points <= 1.0);
    matches!(value, "inset(50%)" | "inset(100%)")
        || sides.is_some_and(|mut sides| sides.all(is_tiny))
}

/// Whether a border such as `1px solid black` can be seen.
fn is_line(value: &str) -> bool {
    const STYLES: [&str; 9] = [
        "solid", "double", "dotted", "dashed", "groove", "ridge", "inset", "outset", "hairline",
    ];
    let mut words = value.split_whitespace();
    words.clone().any(|word| STYLES.contains(&word))
        && !words.any(|word| word == "transparent" || indents::points(word) == Some(0.0))
}

/// A `content` of minus signs, brackets, currencies or percent signs, which change what a figure means.
fn sign_in(value: &str) -> Option<Box<str>> {
    let mut input = cssparser::Parser::new(value);
    let text = input.expect_string().ok()?;
    let is_sign = |c| "-−–()% \u{a0}".contains(c) || currency_sign(c).is_some();
    text.chars().all(is_sign).then(|| text.as_ref().into())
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

/// From one to four words, which go round from the top.
fn four_sides(value: &str) -> [&str; 4] {
    match value.split_whitespace().collect::<Vec<_>>()[..] {
        [] => [""; 4],
        [all] => [all; 4],
        [top, right] => [top, right, top, right],
        [top, right, bottom] => [top, right, bottom, right],
        [top, right, bottom, left, ..] => [top, right, bottom, left],
    }
}

fn left_and_right(value: &str) -> [Option<f32>; 2] {
    let [_, right, _, left] = four_sides(value);
    [left, right].map(|side| indents::points(side).or(Some(0.0)))
}
