//! The CSS of a page, as a browser on a wide screen applies it.
//!
//! `sheet` reads the rules, `media` judges their conditions, and `declared` keeps the few properties
//! that bear on a cell's text and look. The `selectors` crate matches rules against the `tree` of
//! elements, and [`Styler`] lets the strongest win.

mod declared;
mod media;
mod sheet;
mod tree;

pub(super) use declared::{Baseline, Display, FontSize, Spacing};
pub(super) use sheet::CssRules;
pub(super) use tree::{HtmlTree, NodeId};

use html5gum::StartTag;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::matching::matches_selector;

use super::tags::attribute;
use crate::base::error::{Error, Result};
use declared::Declared;
use sheet::CssRule;
use tree::Pseudo;

/// Works out the style of each element of a page in turn.
#[derive(Default)]
pub(super) struct Styler {
    rules: CssRules,
    pub(super) tree: HtmlTree,
    caches: SelectorCaches,
}

/// All that holds for one element.
pub(super) struct Styled {
    pub(super) declared: Declared,
    /// What `::before` and `::after` add to it, as far as that belongs to a figure.
    pub(super) signs: [Option<Box<str>>; 2],
    /// Whether it has a class that none of the page's own rules matches.
    pub(super) has_unknown_class: bool,
}

impl Styler {
    pub(super) fn new(rules: CssRules, tree: HtmlTree) -> Styler {
        Styler {
            rules,
            tree,
            caches: SelectorCaches::default(),
        }
    }

    /// An element that is only implied has no tag.
    pub(super) fn style(
        &mut self,
        node: NodeId,
        name: &str,
        tag: Option<&StartTag<()>>,
    ) -> Result<Styled> {
        let value = |attribute_name| attribute(tag?, attribute_name);
        let classes = value("class").unwrap_or_default();
        let mut matched: Vec<&CssRule> = Vec::new();
        for rule in self.rules.candidates(name, value("id"), classes) {
            let mode = match rule.side {
                Some(_) => MatchingMode::ForStatelessPseudoElement,
                None => MatchingMode::Normal,
            };
            let mut context = MatchingContext::new(
                mode,
                None,
                &mut self.caches,
                QuirksMode::NoQuirks,
                NeedsSelectorFlags::No,
                MatchingForInvalidation::No,
            );
            let element = self.tree.visit(node).ok_or_else(too_intricate)?;
            if matches_selector(&rule.selector, 0, None, element, &mut context) {
                matched.push(rule);
            }
        }
        if self.tree.is_exhausted() {
            return Err(too_intricate());
        }
        matched.sort_unstable_by_key(|rule| rule.rank);
        let inline = value("style").map(sheet::inline);
        let cascade = |mut declared: Declared, side: Option<Pseudo>| {
            let rules = matched.iter().filter(|rule| rule.side == side);
            let blocks = rules.map(|rule| &*rule.block);
            let blocks = blocks.chain(inline.as_ref().filter(|_| side.is_none()));
            for block in blocks.clone() {
                declared.overrule_with(&block.normal);
            }
            for important in blocks.filter_map(|block| block.important.as_deref()) {
                declared.overrule_with(important);
            }
            declared
        };
        let sign = |side| {
            matched.iter().find(|rule| rule.side == Some(side))?;
            let declared = cascade(Declared::default(), Some(side));
            declared
                .sign
                .filter(|_| declared.display != Some(Display::Absent))
        };
        let usual = tag.map_or_else(Declared::default, |tag| Declared::usual(name, tag));
        Ok(Styled {
            declared: cascade(usual, None),
            signs: [Pseudo::Before, Pseudo::After].map(sign),
            has_unknown_class: !classes.trim().is_empty() && !self.rules.knows_any(classes),
        })
    }
}

fn too_intricate() -> Error {
    Error::new("matching the page's CSS passes the limit of 2,000 steps for each element")
        .with_hint("open the page in a browser, and copy its table into a spreadsheet")
}
