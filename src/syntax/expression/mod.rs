//! The expression of a `COMPUTE`, such as `ROUND([Qty] * [Price], 2)`: its tree and its spelling.
//!
//! The tree names columns and patterns by their numbers in lists beside it. So the columns can be
//! rewritten, and looked up in a table, without a walk over the tree.

mod parser;
mod tokens;

use std::fmt;
use std::rc::Rc;

use regex::Regex;

use super::lines::{Line, Lines};
use super::test::pattern_doubt;
use super::words::quote_pattern;
use crate::base::doubt::Doubt;
use crate::base::text::{EMPTY, quoted};
use crate::table::{Dimension, Table};
use crate::values::Decimal;

pub(crate) use parser::FUNCTIONS;

#[derive(Clone)]
pub(crate) struct Expression {
    pub(crate) root: Rc<ExprNode>,
    /// Each column that it names, once.
    pub(crate) columns: Vec<Line>,
    /// Each `[Jan]:[Dec]` of a `SUM`.
    pub(crate) spans: Vec<Lines>,
    /// The pattern of each `MATCH`.
    pub(crate) patterns: Vec<Regex>,
    pub(crate) facts: Vec<FileFact>,
}

pub(crate) enum ExprNode {
    Empty,
    /// As it was typed, and its value.
    Number(String, Decimal),
    Text(String),
    Column(usize),
    Fact(usize),
    Look(Aspect, usize),
    Brackets(Box<ExprNode>),
    /// A value with `+` or `-` in front.
    Signed(Operator, Box<ExprNode>),
    /// Operators of one rank, which go from left to right. A long sum is thus no deeper than a short one.
    Arithmetic(Box<ExprNode>, Vec<(Operator, ExprNode)>),
    Join(Vec<ExprNode>),
    /// The number, and the decimal places if they are given.
    Round(Box<ExprNode>, Option<Box<ExprNode>>),
    /// Those of the terms that are not empty, added up.
    Sum(Vec<ExprNode>),
    /// A term of a sum, by its number among the spans.
    Span(usize),
    Case(Case, Box<ExprNode>),
    /// The text, and the number of the pattern.
    Match(Box<ExprNode>, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Upper,
    Lower,
    Proper,
}

/// A part of a cell's look.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aspect {
    Format,
    Fill,
    Indent,
}

/// Something about the imported file, which is the same for every row.
#[derive(Clone)]
pub(crate) enum FileFact {
    File,
    Sheet,
    Title(Regex),
}

impl ExprNode {
    pub(crate) fn without_brackets(&self) -> &ExprNode {
        match self {
            ExprNode::Brackets(inner) => inner.without_brackets(),
            node => node,
        }
    }

    /// Whether it gives a number, or nothing, whatever the cells hold.
    pub(crate) fn is_numeric(&self) -> bool {
        matches!(
            self.without_brackets(),
            ExprNode::Number(..)
                | ExprNode::Signed(..)
                | ExprNode::Arithmetic(..)
                | ExprNode::Round(..)
                | ExprNode::Sum(_)
                | ExprNode::Look(Aspect::Indent, _)
        )
    }

    /// The nodes directly in it that it takes for numbers.
    pub(crate) fn operands(&self) -> Vec<&ExprNode> {
        match self {
            ExprNode::Signed(_, inner) | ExprNode::Round(inner, _) => vec![inner],
            ExprNode::Arithmetic(first, rest) => [&**first]
                .into_iter()
                .chain(rest.iter().map(|(_, it)| it))
                .collect(),
            ExprNode::Sum(terms) => terms.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` with this node and with every node in it, from left to right.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&ExprNode)) {
        visit(self);
        match self {
            ExprNode::Brackets(inner)
            | ExprNode::Signed(_, inner)
            | ExprNode::Case(_, inner)
            | ExprNode::Match(inner, _)
            | ExprNode::Round(inner, None) => inner.walk(visit),
            ExprNode::Round(number, Some(places)) => {
                number.walk(visit);
                places.walk(visit);
            }
            ExprNode::Arithmetic(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, node)| node.walk(visit));
            }
            ExprNode::Join(parts) | ExprNode::Sum(parts) => {
                parts.iter().for_each(|part| part.walk(visit))
            }
            ExprNode::Empty
            | ExprNode::Number(..)
            | ExprNode::Text(_)
            | ExprNode::Column(_)
            | ExprNode::Span(_)
            | ExprNode::Fact(_)
            | ExprNode::Look(..) => {}
        }
    }
}

impl Operator {
    fn sign(self) -> char {
        match self {
            Operator::Plus => '+',
            Operator::Minus => '-',
            Operator::Times => '*',
            Operator::Over => '/',
        }
    }
}

impl Aspect {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Aspect::Format => "FORMAT",
            Aspect::Fill => "FILL",
            Aspect::Indent => "INDENT",
        }
    }
}

impl Expression {
    /// A doubt if one of its patterns may not mean what it seems to.
    pub(crate) fn pattern_doubt(&self, table: &Table) -> Option<Doubt> {
        let of_titles = self.facts.iter().filter_map(|fact| match fact {
            FileFact::Title(pattern) => Some(pattern),
            FileFact::File | FileFact::Sheet => None,
        });
        self.patterns
            .iter()
            .chain(of_titles)
            .find_map(|pattern| pattern_doubt(pattern, table))
    }

    /// One of its nodes as it is typed.
    pub(crate) fn spell(&self, node: &ExprNode) -> String {
        let column = |index: usize| self.columns[index].spell(Dimension::Col);
        match node {
            ExprNode::Empty => EMPTY.into(),
            ExprNode::Number(typed, _) => typed.clone(),
            ExprNode::Text(text) => quoted(text),
            ExprNode::Column(index) => column(*index),
            ExprNode::Fact(index) => self.facts[*index].to_string(),
            ExprNode::Look(aspect, index) => format!("{}({})", aspect.name(), column(*index)),
            ExprNode::Brackets(inner) => format!("({})", self.spell(inner)),
            ExprNode::Signed(operator, inner) => {
                format!("{}{}", operator.sign(), self.spell(inner))
            }
            ExprNode::Arithmetic(first, rest) => {
                let mut spelled = self.spell(first);
                for (operator, node) in rest {
                    spelled += &format!(" {} {}", operator.sign(), self.spell(node));
                }
                spelled
            }
            ExprNode::Join(parts) => {
                let parts: Vec<String> = parts.iter().map(|part| self.spell(part)).collect();
                parts.join(" & ")
            }
            ExprNode::Sum(terms) => {
                let terms: Vec<String> = terms.iter().map(|term| self.spell(term)).collect();
                format!("SUM({})", terms.join(", "))
            }
            ExprNode::Span(index) => self.spans[*index].to_string(),
            ExprNode::Round(number, None) => format!("ROUND({})", self.spell(number)),
            ExprNode::Round(number, Some(places)) => {
                format!("ROUND({}, {})", self.spell(number), self.spell(places))
            }
            ExprNode::Case(Case::Upper, text) => format!("UPPER({})", self.spell(text)),
            ExprNode::Case(Case::Lower, text) => format!("LOWER({})", self.spell(text)),
            ExprNode::Case(Case::Proper, text) => format!("PROPER({})", self.spell(text)),
            ExprNode::Match(text, index) => {
                let pattern = quote_pattern(self.patterns[*index].as_str());
                format!("MATCH({}, {pattern})", self.spell(text))
            }
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&self.root))
    }
}

impl fmt::Display for FileFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FileFact::File => f.write_str("FILE()"),
            FileFact::Sheet => f.write_str("SHEET()"),
            FileFact::Title(pattern) => write!(f, "TITLE({})", quote_pattern(pattern.as_str())),
        }
    }
}
