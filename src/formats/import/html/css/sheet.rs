//! Reading the rules of a page's `<style>` elements, and the declarations of a `style` attribute.

use std::rc::Rc;

use cssparser::Token::{
    Comment, CurlyBracketBlock, Function, ParenthesisBlock, SquareBracketBlock,
};
use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};
use foldhash::HashMap;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use selectors::SelectorList;
use selectors::parser::{Component, ParseRelative, Selector, SelectorParseErrorKind};

use super::declared::Declared;
use super::media;
use super::tree::{CssName, Html, Pseudo};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::import::html::tags::attribute;

/// Rules within rules multiply their selectors, so they are followed no deeper than pages nest them.
const DEEPEST_NESTING: u8 = 4;
/// Matching goes one call deeper for each part of a selector.
const LONGEST_SELECTOR: usize = 256;

type Parsed<T> = std::result::Result<T, ParseError<SelectorParseErrorKind>>;

/// The rules that declare something of interest, by what an element must have for one to match.
#[derive(Default)]
pub(crate) struct CssRules {
    by_id: HashMap<String, Vec<CssRule>>,
    by_class: HashMap<String, Vec<CssRule>>,
    by_name: HashMap<String, Vec<CssRule>>,
    others: Vec<CssRule>,
    count: usize,
    /// Whether one of them may ask about the siblings or the children of an element.
    pub(crate) needs_all_elements: bool,
}

pub(super) struct CssRule {
    pub(super) selector: Selector<Html>,
    pub(super) side: Option<Pseudo>,
    /// Whether it is outside any `@layer`, how specific it is, and its place. The greatest wins.
    pub(super) rank: (bool, u32, usize),
    pub(super) block: Rc<CssBlock>,
}

/// The declarations between two braces.
#[derive(Default, PartialEq)]
pub(super) struct CssBlock {
    pub(super) normal: Declared,
    pub(super) important: Option<Box<Declared>>,
}

impl CssRules {
    /// A `<style>` holds for the whole page, wherever it stands.
    pub(crate) fn of_page(html: &str, progress: &Progress) -> Result<CssRules> {
        let mut rules = CssRules::default();
        let Some(last) = last_style_tag(html) else {
            return Ok(rules);
        };
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let (mut sheet, mut templates) = (None::<Vec<u8>>, 0usize);
        for token in Tokenizer::new_with_emitter(&html[..last], emitter).flatten() {
            progress.check()?;
            match token {
                Token::StartTag(tag) if tag.name == b"template" => templates += 1,
                Token::EndTag(tag) if tag.name == b"template" => {
                    templates = templates.saturating_sub(1)
                }
                Token::StartTag(tag) if tag.name == b"style" && templates == 0 => {
                    sheet = attribute(&tag, "media")
                        .is_none_or(media::holds)
                        .then(Vec::new);
                }
                Token::String(text) if let Some(sheet) = &mut sheet => sheet.extend(text.iter()),
                Token::EndTag(_) if let Some(sheet) = sheet.take() => {
                    CssReader::new(&mut rules)
                        .read_rules(&mut Parser::new(&String::from_utf8_lossy(&sheet)));
                }
                _ => {}
            }
        }
        Ok(rules)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn candidates<'a>(
        &'a self,
        name: &str,
        id: Option<&str>,
        classes: &'a str,
    ) -> impl Iterator<Item = &'a CssRule> + use<'a> {
        let by_class = classes
            .split_ascii_whitespace()
            .map(|class| self.by_class.get(class));
        let by_id = id.and_then(|id| self.by_id.get(id));
        let lists = [Some(&self.others), self.by_name.get(name), by_id].into_iter();
        lists.chain(by_class).flatten().flatten()
    }

    /// Whether some rule names one of these classes, whatever it declares.
    pub(super) fn knows_any(&self, classes: &str) -> bool {
        let mut classes = classes.split_ascii_whitespace();
        classes.any(|class| self.by_class.contains_key(class))
    }

    fn add(&mut self, selector: &Selector<Html>, block: &Rc<CssBlock>, is_layered: bool) {
        let (mut id, mut class, mut name) = (None, None, None);
        let mut parts = selector.iter();
        if selector.has_pseudo_element() {
            parts.by_ref().for_each(drop);
            parts.next_sequence();
        }
        for part in parts {
            match part {
                Component::ID(own) => id = Some(own),
                Component::Class(own) => class = Some(own),
                Component::LocalName(own) => name = Some(&own.lower_name),
                Component::Invalid(_) => return,
                _ => {}
            }
        }
        let list = match (id, class, name) {
            (Some(id), ..) => self.by_id.entry(id.0.clone()).or_default(),
            (_, Some(class), _) => self.by_class.entry(class.0.clone()).or_default(),
            (_, _, Some(name)) => self.by_name.entry(name.0.clone()).or_default(),
            _ => &mut self.others,
        };
        if **block == CssBlock::default() || selector.len() > LONGEST_SELECTOR {
            return;
        }
        self.count += 1;
        self.needs_all_elements |= looks_around(selector);
        list.push(CssRule {
            selector: selector.clone(),
            side: selector.pseudo_element().copied(),
            rank: (!is_layered, selector.specificity(), self.count),
            block: block.clone(),
        });
    }
}

/// Whether matching it may look at other elements than the one and those around it.
fn looks_around(selector: &Selector<Html>) -> bool {
    selector.iter_raw_match_order().any(|part| match part {
        Component::Combinator(combinator) => combinator.is_sibling(),
        Component::Nth(_) | Component::NthOf(_) | Component::Empty | Component::Has(_) => true,
        Component::Negation(list) | Component::Is(list) | Component::Where(list) => {
            list.slice().iter().any(looks_around)
        }
        _ => false,
    })
}

/// Where the last `</style>` ends. The page need not be searched for rules beyond that.
fn last_style_tag(html: &str) -> Option<usize> {
    let bytes = html.as_bytes();
    let start = memchr::memrchr_iter(b'<', bytes).find(|&at| {
        let tag = bytes.get(at..at + "</style".len());
        tag.is_some_and(|tag| tag.eq_ignore_ascii_case(b"</style"))
    })?;
    Some(start + html[start..].find('>')? + 1)
}

/// The declarations of a `style` attribute.
pub(super) fn inline(declarations: &str) -> CssBlock {
    let mut rules = CssRules::default();
    let mut reader = CssReader::new(&mut rules);
    reader.depth = DEEPEST_NESTING;
    RuleBodyParser::new(&mut Parser::new(declarations), &mut reader).for_each(drop);
    reader.block
}

/// Takes in what `cssparser` finds at one level of a sheet. What is wrong there is passed over.
struct CssReader<'a> {
    rules: &'a mut CssRules,
    is_layered: bool,
    /// How many rules it is within, the selectors of the innermost, and what that has declared so far.
    depth: u8,
    selectors: Option<SelectorList<Html>>,
    block: CssBlock,
}

impl<'a> CssReader<'a> {
    fn new(rules: &'a mut CssRules) -> CssReader<'a> {
        CssReader {
            rules,
            is_layered: false,
            depth: 0,
            selectors: None,
            block: CssBlock::default(),
        }
    }

    fn inner(&mut self) -> CssReader<'_> {
        CssReader {
            is_layered: self.is_layered,
            depth: self.depth,
            selectors: self.selectors.clone(),
            ..CssReader::new(self.rules)
        }
    }

    fn read_rules(mut self, input: &mut Parser) {
        if self.selectors.is_none() {
            return StyleSheetParser::new(input, &mut self).for_each(drop);
        }
        RuleBodyParser::new(input, &mut self).for_each(drop);
        self.end_block();
    }

    fn end_block(&mut self) {
        let block = Rc::new(std::mem::take(&mut self.block));
        for selector in self.selectors.iter().flat_map(SelectorList::slice) {
            self.rules.add(selector, &block, self.is_layered);
        }
    }
}

impl<'i> DeclarationParser<'i> for CssReader<'_> {
    type Declaration = ();
    type Error = SelectorParseErrorKind;

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        let (mut value, mut is_important) = (String::new(), false);
        loop {
            is_important |= input.try_parse(cssparser::parse_important).is_ok();
            let start = input.position();
            match input.next_including_whitespace_and_comments() {
                Err(_) => break,
                Ok(Comment(_)) => continue,
                // It is a rule within a rule, such as `td:first-child { … }`.
                Ok(CurlyBracketBlock) => return Err(ParseError::unexpected_token()),
                Ok(Function(_) | ParenthesisBlock | SquareBracketBlock) => {
                    // This fails at what is in the brackets, and goes on to their end.
                    let _: Parsed<()> = input.parse_nested_block(|_| Ok(()));
                }
                Ok(_) => {}
            }
            value += input.slice_from(start);
        }
        let declared = match is_important {
            true => self.block.important.get_or_insert_default(),
            false => &mut self.block.normal,
        };
        declared.declare(&name, value.trim());
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for CssReader<'_> {
    type Prelude = SelectorList<Html>;
    type QualifiedRule = ();
    type Error = SelectorParseErrorKind;

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<SelectorList<Html>> {
        match &self.selectors {
            None => SelectorList::parse_forgiving(&Html, input, ParseRelative::No),
            Some(outer) => {
                let own = SelectorList::parse(&Html, input, ParseRelative::ForNesting)?;
                Ok(own.replace_parent_selector(outer))
            }
        }
    }

    fn parse_block(
        &mut self,
        selectors: SelectorList<Html>,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        self.end_block();
        let mut inner = self.inner();
        (inner.selectors, inner.depth) = (Some(selectors), inner.depth + 1);
        inner.read_rules(input);
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for CssReader<'_> {
    /// Whether it is a `@layer`. A rule whose condition does not hold fails here.
    type Prelude = bool;
    type AtRule = ();
    type Error = SelectorParseErrorKind;

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<bool> {
        let start = input.position();
        while input.next().is_ok() {}
        let condition = input.slice_from(start).trim();
        match &*name.to_ascii_lowercase() {
            "media" | "container" if media::holds(condition) => Ok(false),
            // A browser of today has what pages ask for.
            "supports" if !condition.starts_with("not") => Ok(false),
            "layer" => Ok(true),
            _ => Err(ParseError::unexpected_token()),
        }
    }

    fn parse_block(
        &mut self,
        is_layer: bool,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        if self.selectors.is_some() || self.depth == 0 {
            self.end_block();
            let mut inner = self.inner();
            inner.is_layered |= is_layer;
            inner.read_rules(input);
        }
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), SelectorParseErrorKind> for CssReader<'_> {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        self.depth < DEEPEST_NESTING
    }
}

impl<'i> selectors::Parser<'i> for Html {
    type Impl = Html;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Parsed<CssName> {
        Ok(CssName(name.to_ascii_lowercase()))
    }

    fn parse_pseudo_element(&self, name: &str) -> Parsed<Pseudo> {
        match &*name.to_ascii_lowercase() {
            "before" => Ok(Pseudo::Before),
            "after" => Ok(Pseudo::After),
            _ => Err(ParseError::unexpected_token()),
        }
    }
}
