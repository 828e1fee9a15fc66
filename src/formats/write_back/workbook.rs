//! What a write-back changes outside the sheets: the request to recalculate, the calculation chain,
//! and styles for new dates.

use std::collections::BTreeMap;

use super::part::{StartTag, XmlElement, XmlPart};
use super::tables::Renaming;
use crate::base::error::Result;
use crate::formats::formulas::{Entered, Scalar};
use crate::formats::import::XlsxBook;
use crate::formats::scalar::IsoValue;

pub(super) const CONTENT_TYPES: &str = "[Content_Types].xml";
/// The elements of the main part that come before `<calcPr>`, from `<sheets>` on.
const BEFORE_CALCULATION: [&str; 4] = [
    "sheets",
    "functionGroups",
    "externalReferences",
    "definedNames",
];

/// Adds the new texts to `parts`. The chain lists every formula, and Excel makes it anew if it is gone.
pub(super) fn rewrite(
    file: &mut XlsxBook,
    renamings: &[Renaming],
    drops_chain: bool,
    parts: &mut BTreeMap<String, Option<String>>,
) -> Result<()> {
    let (package, main) = file.package();
    let mut part = XmlPart::new(package.text(main)?);
    let root = part.root()?;
    let children = part.children(&root)?;
    if let Some(old) = children.iter().find(|child| part.name(child) == "calcPr") {
        part.reopen(old, &part.tag(old).with("fullCalcOnLoad", 1), String::new());
    } else if let Some(before) = children
        .iter()
        .rfind(|child| BEFORE_CALCULATION.contains(&part.name(child)))
    {
        let new = StartTag::new(part.prefix(before), "calcPr").with("fullCalcOnLoad", 1);
        part.insert(before.whole.end, new.around(""));
    }
    for list in part.all(&root, "definedNames")? {
        for name in part.children(&list)? {
            let old = part.text(&name);
            let new = Renaming::apply(renamings, old.clone(), None);
            if new != old {
                part.set_text(&name, &new);
            }
        }
    }
    parts.extend(part.finish().map(|text| (main.into(), Some(text))));

    if let Some(chain) = package
        .related(main, "calcChain", "calcChain.xml")?
        .filter(|_| drops_chain)
    {
        let (folder, name) = main.split_at(main.rfind('/').map_or(0, |slash| slash + 1));
        for (list, attribute) in [
            (CONTENT_TYPES.into(), "ContentType"),
            (format!("{folder}_rels/{name}.rels"), "Type"),
        ] {
            let mut part = XmlPart::new(package.text(&list)?);
            for entry in part.children(&part.root()?)? {
                if part
                    .tag(&entry)
                    .get(attribute)
                    .is_some_and(|kind| kind.contains("calcChain"))
                {
                    part.replace(entry.whole, String::new());
                }
            }
            parts.extend(part.finish().map(|text| (list, Some(text))));
        }
        parts.insert(chain, None);
    }
    Ok(())
}

/// A date in a cell with no date format would be shown as a number. So that cell gets a copy of its
/// style that has such a format.
pub(super) struct DateStyles {
    /// The name of the part, the part, its list of cell styles and the items of that.
    styles: Option<(String, XmlPart, XmlElement, Vec<XmlElement>)>,
    /// The style that each new one is a copy of, and the number of its built-in format.
    added: Vec<(u32, u32)>,
}

impl DateStyles {
    pub(super) fn of(file: &mut XlsxBook) -> Result<DateStyles> {
        let ((package, main), mut styles) = (file.package(), None);
        if let Some(name) = package.related(main, "styles", "styles.xml")? {
            let part = XmlPart::new(package.text(&name)?);
            if let Some(list) = part.child(&part.root()?, "cellXfs")? {
                let items = part.children(&list)?;
                styles = Some((name, part, list, items));
            }
        }
        Ok(DateStyles {
            styles,
            added: Vec::new(),
        })
    }

    pub(super) fn for_value(&mut self, style: u32, typed: &Entered, file: &XlsxBook) -> u32 {
        let (Some(moment), &Scalar::Number(days), Some((_, part, _, items))) =
            (typed.moment, &typed.value, &self.styles)
        else {
            return style;
        };
        if file.shows_moment(style, days)
            || items
                .get(style as usize)
                .is_none_or(|item| part.name(item) != "xf")
        {
            return style;
        }
        let format = match moment {
            IsoValue::Date(_, 0) => 14,
            IsoValue::Date(..) => 22,
            IsoValue::Hours(_) if days < 1.0 => 21,
            IsoValue::Hours(_) => 46,
        };
        let known = self
            .added
            .iter()
            .position(|&added| added == (style, format));
        let index = known.unwrap_or(self.added.len());
        self.added
            .extend(known.is_none().then_some((style, format)));
        (items.len() + index) as u32
    }

    pub(super) fn finish(self) -> Option<(String, Option<String>)> {
        let (name, mut part, list, items) = self.styles.filter(|_| !self.added.is_empty())?;
        let copy = |&(style, format): &(u32, u32)| {
            let old = &items[style as usize];
            let tag = part
                .tag(old)
                .with("numFmtId", format)
                .with("applyNumberFormat", 1);
            tag.around(&part.xml[old.inside.clone()])
        };
        let copies = self.added.iter().map(copy).collect();
        part.reopen(
            &list,
            &part
                .tag(&list)
                .with("count", items.len() + self.added.len()),
            copies,
        );
        Some((name, Some(part.finish()?)))
    }
}
