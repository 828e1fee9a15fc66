//! The elements of a page, as the `selectors` crate asks about them.
//!
//! Most rules ask only what an element stands in, and then the open elements are all that is held. A
//! rule such as `tr:last-child` needs all of them, which a pass of its own collects beforehand.

use std::cell::Cell;
use std::fmt;

use cssparser::ToCss;
use html5gum::StartTag;
use precomputed_hash::PrecomputedHash;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::MatchingContext;
use selectors::matching::ElementSelectorFlags;
use selectors::parser::{NonTSPseudoClass, PseudoElement};
use selectors::{Element, OpaqueElement, SelectorImpl};

/// Matching may take this many steps from one element to another, and so many more for each element.
const FREE_STEPS: u64 = 20_000_000;
const STEPS_PER_ELEMENT: u64 = 2_000;

/// Node 0 is the page itself, so 0 also stands for no element.
pub(crate) type NodeId = u32;

pub(crate) struct HtmlTree {
    nodes: Vec<HtmlNode>,
    /// For each node, its name and then the name and value of each attribute, each with a NUL after it.
    tags: String,
    keeps: Keeps,
    /// How many elements have been opened.
    opened: u32,
    steps: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Keeps {
    Nothing,
    OpenElements,
    All,
    /// It has all of them from an earlier pass.
    AllAlready,
}

#[derive(Default)]
struct HtmlNode {
    parent: NodeId,
    previous: NodeId,
    next: NodeId,
    last_child: NodeId,
    has_text: bool,
    /// Where its part of `tags` ends.
    tag_end: usize,
}

impl Default for HtmlTree {
    fn default() -> HtmlTree {
        HtmlTree::keeping(Keeps::Nothing)
    }
}

impl HtmlTree {
    fn keeping(keeps: Keeps) -> HtmlTree {
        HtmlTree {
            nodes: vec![HtmlNode::default()],
            tags: String::new(),
            keeps,
            opened: 0,
            steps: Cell::new(0),
        }
    }

    pub(crate) fn of_open_elements() -> HtmlTree {
        HtmlTree::keeping(Keeps::OpenElements)
    }

    pub(crate) fn of_all_elements() -> HtmlTree {
        HtmlTree::keeping(Keeps::All)
    }

    /// For another pass over the same page, which opens the same elements in the same order.
    pub(crate) fn again(self) -> HtmlTree {
        HtmlTree {
            keeps: Keeps::AllAlready,
            opened: 0,
            ..self
        }
    }

    pub(crate) fn open(
        &mut self,
        parent: NodeId,
        name: &str,
        tag: Option<&StartTag<()>>,
    ) -> NodeId {
        self.opened += 1;
        let mut previous = 0;
        match self.keeps {
            Keeps::Nothing => return 0,
            Keeps::AllAlready => return self.opened,
            Keeps::OpenElements => {
                self.nodes.truncate(parent as usize + 1);
                self.tags.truncate(self.nodes[parent as usize].tag_end);
            }
            Keeps::All => {
                let last_child = &mut self.nodes[parent as usize].last_child;
                previous = std::mem::replace(last_child, self.opened);
                if previous != 0 {
                    self.nodes[previous as usize].next = self.opened;
                }
            }
        }
        self.tags.extend([name, "\0"]);
        for (name, value) in tag.into_iter().flat_map(|tag| &tag.attributes) {
            let [name, value] = [&name[..], &value[..]].map(String::from_utf8_lossy);
            self.tags.extend([&*name, "\0", &*value, "\0"]);
        }
        self.nodes.push(HtmlNode {
            parent,
            previous,
            tag_end: self.tags.len(),
            ..HtmlNode::default()
        });
        self.nodes.len() as NodeId - 1
    }

    pub(crate) fn note_text(&mut self, node: NodeId) {
        self.nodes[node as usize].has_text = true;
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() > FREE_STEPS + STEPS_PER_ELEMENT * u64::from(self.opened)
    }

    /// Takes a step to this element, if it is one and the steps are not used up.
    pub(super) fn visit(&self, id: NodeId) -> Option<Visit<'_>> {
        self.steps.set(self.steps.get() + 1);
        (id != 0 && !self.is_exhausted()).then_some(Visit { tree: self, id })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    tree: &'a HtmlTree,
    id: NodeId,
}

impl fmt::Debug for Visit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}>", self.name())
    }
}

impl<'a> Visit<'a> {
    fn node(self) -> &'a HtmlNode {
        &self.tree.nodes[self.id as usize]
    }

    fn words(self) -> impl Iterator<Item = &'a str> {
        let start = self.tree.nodes[self.id as usize - 1].tag_end;
        self.tree.tags[start..self.node().tag_end].split_terminator('\0')
    }

    fn name(self) -> &'a str {
        self.words().next().unwrap_or_default()
    }

    fn attribute(self, wanted: &str) -> Option<&'a str> {
        let mut words = self.words().skip(1);
        loop {
            let (name, value) = (words.next()?, words.next()?);
            if name == wanted {
                return Some(value);
            }
        }
    }
}

impl Element for Visit<'_> {
    type Impl = Html;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.node())
    }

    fn parent_element(&self) -> Option<Self> {
        self.tree.visit(self.node().parent)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.tree.visit(self.node().previous)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.tree.visit(self.node().next)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.tree
            .visit(self.id + 1)
            .filter(|_| self.node().last_child != 0)
    }

    fn has_local_name(&self, name: &CssName) -> bool {
        self.name() == name.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.name() == other.name()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&CssName>,
        name: &CssName,
        operation: &AttrSelectorOperation<&CssName>,
    ) -> bool {
        self.attribute(&name.0)
            .is_some_and(|value| operation.eval_str(value))
    }

    fn has_id(&self, id: &CssName, _: CaseSensitivity) -> bool {
        self.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, class: &CssName, _: CaseSensitivity) -> bool {
        let classes = self.attribute("class").unwrap_or_default();
        classes.split_ascii_whitespace().any(|own| own == class.0)
    }

    /// Nobody points at the page or types in it, so only the states that its tags give hold.
    fn match_non_ts_pseudo_class(&self, state: &CssName, _: &mut MatchingContext<Html>) -> bool {
        match &*state.0 {
            "checked" | "disabled" | "required" | "open" => self.attribute(&state.0).is_some(),
            "link" | "any-link" => self.is_link(),
            _ => false,
        }
    }

    fn is_link(&self) -> bool {
        self.name() == "a" && self.attribute("href").is_some()
    }

    fn is_empty(&self) -> bool {
        self.node().last_child == 0 && !self.node().has_text
    }

    fn is_root(&self) -> bool {
        self.node().parent == 0
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    // The rest is for namespaces, web components and a browser's own speed, and has no part here.

    fn has_namespace(&self, _: &CssName) -> bool {
        true
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<Html>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &CssName) -> bool {
        false
    }

    fn imported_part(&self, _: &CssName) -> Option<CssName> {
        None
    }

    fn is_part(&self, _: &CssName) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

/// Tells the `selectors` crate which types stand for the parts of a selector.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Html;

impl SelectorImpl for Html {
    type ExtraMatchingData<'a> = ();
    type AttrValue = CssName;
    type Identifier = CssName;
    type LocalName = CssName;
    type NamespaceUrl = CssName;
    type NamespacePrefix = CssName;
    type BorrowedNamespaceUrl = CssName;
    type BorrowedLocalName = CssName;
    type NonTSPseudoClass = CssName;
    type PseudoElement = Pseudo;
}

/// Any word in a selector.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(super) struct CssName(pub(super) String);

impl From<&str> for CssName {
    fn from(text: &str) -> CssName {
        CssName(text.into())
    }
}

impl AsRef<str> for CssName {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for CssName {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for CssName {
    fn precomputed_hash(&self) -> u32 {
        crc32fast::hash(self.0.as_bytes())
    }
}

impl NonTSPseudoClass for CssName {
    fn is_active_or_hover(&self) -> bool {
        matches!(&*self.0, "active" | "hover")
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover() || self.0.starts_with("focus")
    }
}

/// `::before` or `::after`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pseudo {
    Before,
    After,
}

impl ToCss for Pseudo {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(match self {
            Pseudo::Before => "::before",
            Pseudo::After => "::after",
        })
    }
}

impl PseudoElement for Pseudo {}
