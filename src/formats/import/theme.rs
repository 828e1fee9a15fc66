//! The colours of the theme of an xlsx or xlsb file.

use super::colours::{self, Colour};
use super::formats::StyleList;
use super::package::{Package, Relationships};
use super::xml::{Next, Tag};

/// In the order in which styles number them, which is not that of the theme's own list.
const NAMES: [&str; 12] = [
    "lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink",
];

pub(super) fn read_if_used(package: &mut Package, related: &Relationships, list: &mut StyleList) {
    let mut colours = list.fills.iter().map(|fill| fill.colour);
    if !colours.any(|colour| matches!(colour, Colour::Theme(_))) {
        return;
    }
    let Some(part) = related.of_kind("theme", "theme/theme1.xml", package) else {
        return;
    };
    let mut index = 0;
    // A damaged theme is no reason to refuse the values: its colours are then the usual ones.
    let _ = package.walk(&part, &mut |tag: &Tag| {
        match tag.name() {
            "theme" | "themeElements" | "clrScheme" => {}
            "srgbClr" => list.palette.theme[index] = colours::from_hex(&tag.string("val")),
            "sysClr" => list.palette.theme[index] = colours::from_hex(&tag.string("lastClr")),
            "fontScheme" => return Next::Stop,
            name => match NAMES.iter().position(|&other| other == name) {
                Some(found) => index = found,
                None => return Next::Skip,
            },
        }
        Next::Enter
    });
}
