//! The styles of an ods file: how its cells and their runs of text look.

use foldhash::HashMap;

use super::data_style::DataStyles;
use crate::base::error::Result;
use crate::formats::import::colours;
use crate::formats::import::formats::MOST_STYLES;
use crate::formats::import::indents::{self, Indents};
use crate::formats::import::xml::{Next, Tag, Visitor};
use crate::table::{Borders, Font, Look, Rgb};

/// No program nests its styles so deep, and a circle of them ends here.
const MOST_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct OdsStyles {
    /// Those of cells and those of text, by name.
    by_name: [HashMap<String, OdsStyle>; 2],
    data_styles: DataStyles,
    indents: Indents,
    open: Option<(Family, String, OdsStyle)>,
}

#[derive(Clone, Copy)]
enum Family {
    Cell,
    Text,
}

/// A property that is `None` is inherited from the parent.
#[derive(Default)]
struct OdsStyle {
    parent: Option<String>,
    data_style: Option<String>,
    bold: Option<bool>,
    italic: Option<bool>,
    struck: Option<bool>,
    raised: Option<bool>,
    lowered: Option<bool>,
    fill: Option<Option<Rgb>>,
    /// Whether it has a line at the top, the bottom, the left and the right.
    borders: [Option<bool>; 4],
    /// In points.
    margin: Option<u16>,
}

impl OdsStyles {
    /// To be called once all styles are read.
    pub(super) fn finish(&mut self) {
        let styles = self.by_name[Family::Cell as usize].values();
        self.indents = Indents::of(styles.filter_map(|style| style.margin));
    }

    /// The look of a cell with this style, and the code of its number format.
    pub(super) fn of_cell(&self, name: &str) -> (Look, String) {
        let line = || self.ancestry(Family::Cell, name);
        let margin = line().find_map(|style| style.margin);
        let look = Look {
            font: self.font(Family::Cell, name, Font::default()),
            indent: self.indents.steps(margin.unwrap_or(0)),
            fill: line().find_map(|style| style.fill).flatten(),
        };
        let data_style = line().find_map(|style| style.data_style.as_deref());
        let code = data_style.map(|name| self.data_styles.code(name));
        (look, code.unwrap_or_default())
    }

    pub(super) fn borders_of(&self, name: &str) -> Borders {
        let [top, bottom, left, right] = [0, 1, 2, 3].map(|side| {
            let mut line = self.ancestry(Family::Cell, name);
            line.find_map(|style| style.borders[side]).unwrap_or(false)
        });
        Borders {
            top,
            bottom,
            left,
            right,
        }
    }

    /// The font of a run with this style, within text that has the font `outer`.
    pub(super) fn of_run(&self, name: &str, outer: Font) -> Font {
        self.font(Family::Text, name, outer)
    }

    fn font(&self, family: Family, name: &str, outer: Font) -> Font {
        let find = |part: fn(&OdsStyle) -> Option<bool>| self.ancestry(family, name).find_map(part);
        Font {
            bold: find(|style| style.bold).unwrap_or(outer.bold),
            italic: find(|style| style.italic).unwrap_or(outer.italic),
            struck: find(|style| style.struck).unwrap_or(outer.struck),
            raised: find(|style| style.raised).unwrap_or(outer.raised),
            lowered: find(|style| style.lowered).unwrap_or(outer.lowered),
        }
    }

    /// A style, its parent, and so on.
    fn ancestry(&self, family: Family, name: &str) -> impl Iterator<Item = &OdsStyle> {
        let styles = &self.by_name[family as usize];
        let line =
            std::iter::successors(styles.get(name), |style| styles.get(style.parent.as_ref()?));
        line.take(MOST_ANCESTORS)
    }
}

impl OdsStyle {
    fn take_properties(&mut self, tag: &Tag) {
        for (name, value) in tag.attributes() {
            match name {
                "font-weight" => {
                    let is_heavy = value.parse::<u16>().is_ok_and(|weight| weight >= 600);
                    self.bold = Some(value == "bold" || is_heavy);
                }
                "font-style" => self.italic = Some(value != "normal"),
                "text-line-through-style" | "text-line-through-type" => {
                    self.struck = Some(value != "none" && self.struck != Some(false));
                }
                // `super`, `sub`, or how far it is raised, as in `33% 58%`.
                "text-position" => {
                    let height = value
                        .split('%')
                        .next()
                        .and_then(|height| height.parse().ok());
                    self.raised = Some(value.starts_with("super") || height > Some(0.0));
                    self.lowered = Some(value.starts_with("sub") || value.starts_with('-'));
                }
                "background-color" if tag.name() == "table-cell-properties" => {
                    self.fill = Some(colours::from_hex(&value));
                }
                "border" => self.borders = self.borders.map(|own| own.or(Some(value != "none"))),
                "border-top" => self.borders[0] = Some(value != "none"),
                "border-bottom" => self.borders[1] = Some(value != "none"),
                "border-left" => self.borders[2] = Some(value != "none"),
                "border-right" => self.borders[3] = Some(value != "none"),
                "margin-left" => {
                    self.margin = indents::points(&value).map(|points| points.round() as u16);
                }
                _ => {}
            }
        }
    }
}

impl Visitor for OdsStyles {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (tag.name(), &mut self.open) {
            ("body", _) => return Ok(Next::Stop),
            ("table-cell-properties" | "paragraph-properties" | "text-properties", Some(open)) => {
                open.2.take_properties(tag);
            }
            (_, Some(_)) | ("master-styles", _) => return Ok(Next::Skip),
            ("style", None) => {
                let family = match tag.get("family").as_deref() {
                    Some("table-cell") => Family::Cell,
                    Some("text") => Family::Text,
                    _ => return Ok(Next::Skip),
                };
                let style = OdsStyle {
                    parent: tag.get("parent-style-name").map(Into::into),
                    data_style: tag.get("data-style-name").map(Into::into),
                    ..OdsStyle::default()
                };
                self.open = Some((family, tag.string("name"), style));
            }
            _ => self.data_styles.open(tag),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, element: &str) -> Result<()> {
        if let Some((family, name, style)) = self.open.take_if(|_| element == "style") {
            let styles = &mut self.by_name[family as usize];
            if styles.len() < MOST_STYLES {
                styles.insert(name, style);
            }
        }
        self.data_styles.close(element);
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.data_styles.text(text);
        Ok(())
    }
}
