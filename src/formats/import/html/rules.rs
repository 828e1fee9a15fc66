//! The rules of a page's `<style>` elements, and which elements they apply to.
//!
//! A selector may name elements, classes and ids, and what they stand in: `td.note`, `#total`,
//! `tr.sum > td`. A rule with any other selector, such as `tr:hover`, is passed over.

use foldhash::HashMap;
use html5gum::StartTag;

use super::declared::{Declared, split_outside_quotes};
use super::tags::attribute;

/// Each element is tried against the rules for each of its names, so their number has a limit.
const MOST_FOR_ONE_NAME: usize = 200;
const LONGEST_SELECTOR: usize = 8;

/// What selectors know an element by, or what one asks of it: `td`, `.note` and `#total`.
#[derive(Default, PartialEq)]
pub(super) struct Names(Vec<String>);

#[derive(Default)]
pub(super) struct Rules {
    /// By the last name in their selector.
    by_name: HashMap<String, Vec<Rule>>,
    count: usize,
}

struct Rule {
    /// The element, and then those around it, each with whether it must be the very next one out.
    selector: Vec<(Names, bool)>,
    /// How many ids, classes and elements it names, and its place in the page. The greatest wins.
    rank: [usize; 4],
    declared: Declared,
}

impl Names {
    fn has_all(&self, wanted: &Names) -> bool {
        wanted.0.iter().all(|name| self.0.contains(name))
    }

    fn parse(text: &str) -> Option<Names> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '#');
        let spaced = text.replace('.', " .").replace('#', " #");
        let names = spaced.split_whitespace().map(String::from).collect();
        text.chars().all(is_plain).then_some(Names(names))
    }
}

impl Rule {
    fn applies<'a>(&self, own: &Names, mut around: impl Iterator<Item = &'a Names>) -> bool {
        own.has_all(&self.selector[0].0)
            && self.selector[1..]
                .iter()
                .all(|(wanted, is_next)| match is_next {
                    true => around.next().is_some_and(|names| names.has_all(wanted)),
                    false => around.any(|names| names.has_all(wanted)),
                })
    }
}

impl Rules {
    /// Adds those of a `<style>`. Rules within braces of their own, as for printing, are passed over.
    pub(super) fn add(&mut self, sheet: &str) {
        let mut pieces = sheet.split("/*");
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        plain.extend(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)));

        let (mut depth, mut selectors) = (0usize, "");
        for piece in split_outside_quotes(&plain, &['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                depth += 1;
                selectors = if depth == 1 { before } else { "" };
            } else if let Some(declarations) = piece.strip_suffix('}') {
                depth = depth.saturating_sub(1);
                let declared = Declared::parse(declarations);
                let selectors = std::mem::take(&mut selectors).replace("<!--", "");
                // What comes before a semicolon is a line such as `@charset "utf-8";`.
                for selector in selectors.rsplit(';').take(1).flat_map(|all| all.split(',')) {
                    self.add_rule(&selector.to_ascii_lowercase(), &declared);
                }
            }
        }
    }

    fn add_rule(&mut self, text: &str, declared: &Declared) -> Option<()> {
        let (mut selector, mut rank, mut is_next) = (Vec::new(), [0, 0, 0, self.count], false);
        for word in text.replace('>', " > ").split_whitespace().rev() {
            if word == ">" {
                is_next = true;
                continue;
            }
            let names = Names::parse(word)?;
            for name in &names.0 {
                let sort = ['#', '.'].iter().position(|&sign| name.starts_with(sign));
                rank[sort.unwrap_or(2)] += 1;
            }
            selector.push((names, std::mem::take(&mut is_next)));
        }
        let name = selector.first()?.0.0.last()?.clone();
        if *declared == Declared::default() || selector.len() > LONGEST_SELECTOR {
            return None;
        }
        let rules = self.by_name.entry(name).or_default();
        if rules.len() < MOST_FOR_ONE_NAME {
            self.count += 1;
            rules.push(Rule {
                selector,
                rank,
                declared: declared.clone(),
            });
        }
        Some(())
    }

    /// An element's names. It has none in a page without rules, which saves the time.
    pub(super) fn names_of(&self, name: &str, tag: Option<&StartTag<()>>) -> Names {
        if self.by_name.is_empty() {
            return Names::default();
        }
        let value = |attribute_name| tag.and_then(|tag| attribute(tag, attribute_name));
        let classes = value("class").unwrap_or_default().split_whitespace();
        let mut names = vec![name.to_owned()];
        names.extend(classes.map(|class| format!(".{}", class.to_ascii_lowercase())));
        names.extend(value("id").map(|id| format!("#{}", id.to_ascii_lowercase())));
        names.sort_unstable();
        names.dedup();
        Names(names)
    }

    /// Overrules `declared` by the rules for an element. `around` goes from its parent outward.
    pub(super) fn apply<'a>(
        &self,
        declared: &mut Declared,
        own: &Names,
        around: impl Iterator<Item = &'a Names> + Clone,
    ) {
        let candidates = own.0.iter().filter_map(|name| self.by_name.get(name));
        let mut rules: Vec<&Rule> = candidates
            .flatten()
            .filter(|rule| rule.applies(own, around.clone()))
            .collect();
        rules.sort_unstable_by_key(|rule| rule.rank);
        for rule in rules {
            declared.overrule_with(&rule.declared);
        }
    }
}
