//! Reading an expression. From the loosest to the tightest, the operators are `&`, then `+` and
//! `-`, then `*` and `/`, and then a sign in front of a value.

use foldhash::HashMap;
use regex::Regex;

use super::tokens::{ExprToken, Tokens};
use super::{Aspect, Case, ExprNode, Expression, FileFact, Operator};
use crate::base::error::{Error, Result};
use crate::base::phrase::{nearest, thousands};
use crate::base::text::{EMPTY, cut, quoted};
use crate::syntax::arguments::Arguments;
use crate::syntax::header::bracketed;
use crate::syntax::lines::{Line, Lines};
use crate::syntax::range::Range;
use crate::syntax::test::compile;
use crate::table::{Dimension, Size, column_number};
use crate::values::{Decimal, MAX_DIGITS};

/// How deep brackets, functions and signs may lie in each other.
const MAX_DEPTH: usize = 100;

/// Each function, with an example of its use.
pub(crate) const FUNCTIONS: &[(&str, &str)] = &[
    ("ROUND", "ROUND([Price], 2)"),
    ("SUM", "SUM([Jan]:[Dec])"),
    ("UPPER", "UPPER([Name])"),
    ("LOWER", "LOWER([Name])"),
    ("PROPER", "PROPER([Name])"),
    ("MATCH", r#"MATCH([Code], "\d+")"#),
    ("TITLE", r#"TITLE("Period: (.*)")"#),
    ("FILE", "FILE()"),
    ("SHEET", "SHEET()"),
    ("FORMAT", "FORMAT([Price])"),
    ("FILL", "FILL([Price])"),
    ("INDENT", "INDENT([Name])"),
];

/// Functions that people know from spreadsheets, and what to type here.
const HABITS: &[(&[&str], &str)] = &[
    (
        &["IF", "IFS", "IFERROR"],
        "use one COMPUTE for each case, and end it with WHERE and a condition",
    ),
    (
        &["CONCAT", "CONCATENATE", "TEXTJOIN"],
        r#"& joins texts, as in [First] & " " & [Last]"#,
    ),
    (
        &["VLOOKUP", "XLOOKUP", "LOOKUP", "INDEX"],
        "the command LOOKUP adds columns from another file; see `help lookup`",
    ),
    (
        &["LEFT", "RIGHT", "MID", "YEAR", "MONTH", "DAY"],
        r#"MATCH takes a part of a text: MATCH([Code], "^.{4}") gives its first four characters"#,
    ),
    (
        &["AVERAGE", "COUNT", "SUMIF"],
        "an expression sees one row at a time, and SUM adds its cells, as in SUM([Jan]:[Dec])",
    ),
    (
        &["TRIM", "SUBSTITUTE", "VALUE", "DATE", "DATEVALUE"],
        "the commands TRIM, SUB, NUMBER and DATE do that to a whole column",
    ),
];

impl Arguments<'_> {
    /// An expression. It ends with the line, or before a `WHERE`.
    pub(crate) fn expression(&mut self) -> Result<Expression> {
        let mut parser = Parser {
            tokens: Tokens::new(self.unread())?,
            depth: 0,
            columns: Vec::new(),
            numbers_of_columns: HashMap::default(),
            spans: Vec::new(),
            patterns: Vec::new(),
            facts: Vec::new(),
        };
        let root = parser.joined()?;
        if parser.tokens.next != ExprToken::End {
            return Err(parser.no_operator(""));
        }
        self.skip(parser.tokens.start);
        Ok(Expression {
            root: root.into(),
            columns: parser.columns,
            spans: parser.spans,
            patterns: parser.patterns,
            facts: parser.facts,
        })
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    depth: usize,
    columns: Vec<Line>,
    numbers_of_columns: HashMap<Line, usize>,
    spans: Vec<Lines>,
    patterns: Vec<Regex>,
    facts: Vec<FileFact>,
}

impl Parser<'_> {
    fn joined(&mut self) -> Result<ExprNode> {
        let mut parts = vec![self.sum()?];
        while self.tokens.take_sign('&')? {
            parts.push(self.sum()?);
        }
        Ok(match parts.len() {
            1 => parts.remove(0),
            _ => ExprNode::Join(parts),
        })
    }

    fn sum(&mut self) -> Result<ExprNode> {
        self.chain([Operator::Plus, Operator::Minus], Parser::product)
    }

    fn product(&mut self) -> Result<ExprNode> {
        self.chain([Operator::Times, Operator::Over], Parser::signed)
    }

    fn chain(
        &mut self,
        operators: [Operator; 2],
        operand: fn(&mut Self) -> Result<ExprNode>,
    ) -> Result<ExprNode> {
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = self.take_one_of(operators)? {
            rest.push((operator, operand(self)?));
        }
        Ok(match rest.is_empty() {
            true => first,
            false => ExprNode::Arithmetic(first.into(), rest),
        })
    }

    fn take_one_of(&mut self, operators: [Operator; 2]) -> Result<Option<Operator>> {
        for operator in operators {
            if self.tokens.take_sign(operator.sign())? {
                return Ok(Some(operator));
            }
        }
        Ok(None)
    }

    fn signed(&mut self) -> Result<ExprNode> {
        match self.take_one_of([Operator::Plus, Operator::Minus])? {
            Some(sign) => Ok(ExprNode::Signed(sign, self.nested(Parser::signed)?)),
            None => self.value(),
        }
    }

    /// Reads something that lies inside something else. Every recursion passes through here.
    fn nested(&mut self, read: fn(&mut Self) -> Result<ExprNode>) -> Result<Box<ExprNode>> {
        if self.depth == MAX_DEPTH {
            let what = format!("it is nested deeper than the limit of {MAX_DEPTH} levels");
            let hint = "work out a part of it in a column of its own first";
            return Err(self.tokens.fault(what).with_hint(hint));
        }
        self.depth += 1;
        let node = read(self)?;
        self.depth -= 1;
        Ok(node.into())
    }

    fn value(&mut self) -> Result<ExprNode> {
        let start = self.tokens.start;
        Ok(match self.tokens.take()? {
            ExprToken::Number(typed) => {
                let number = Decimal::parse(&format!("0{typed}")).map_err(|_| {
                    let limit = thousands(MAX_DIGITS as u64);
                    let what = format!("this number is longer than the limit of {limit} digits");
                    self.tokens.fault_at(start, what)
                })?;
                ExprNode::Number(typed.into(), number)
            }
            ExprToken::Text(text) => ExprNode::Text(text),
            ExprToken::Name(name) if name.is_empty() => {
                return Err(self.tokens.fault_at(start, "these brackets hold no name"));
            }
            ExprToken::Name(name) => ExprNode::Column(self.column(Line::Named(name.into()))),
            ExprToken::Sign('(') => {
                let inner = self.nested(Parser::joined)?;
                self.close(start)?;
                ExprNode::Brackets(inner)
            }
            ExprToken::Word(word) if self.tokens.next == ExprToken::Sign('(') => {
                self.call(word, start)?
            }
            ExprToken::Word(word) if word.eq_ignore_ascii_case(EMPTY) => ExprNode::Empty,
            ExprToken::Word(word) if let Some(column) = by_letters(word) => {
                ExprNode::Column(self.column(column))
            }
            ExprToken::Word(word) => return Err(self.bare_word(word, start)),
            token @ (ExprToken::Sign(_) | ExprToken::End) => {
                let hint = match token {
                    ExprToken::Sign('\'' | '“' | '‘') => {
                        r#"a text goes in straight double quotes, as in "two words""#
                    }
                    ExprToken::Sign('=') => "one = after the column is enough",
                    _ => r#"a value is a number, a "text", a [column] or a function"#,
                };
                let error = self.tokens.fault_at(start, "a value is missing");
                return Err(error.with_hint(hint));
            }
        })
    }

    /// The number of a column in the expression's list.
    fn column(&mut self, column: Line) -> usize {
        let number = self.numbers_of_columns.entry(column);
        *number.or_insert_with_key(|column| {
            self.columns.push(column.clone());
            self.columns.len() - 1
        })
    }

    /// Takes the `)` for the bracket or the function at `start`.
    fn close(&mut self, start: usize) -> Result<()> {
        match self.tokens.take_sign(')')? {
            true => Ok(()),
            false if self.tokens.next == ExprToken::End => {
                Err(self.tokens.fault_at(start, "this bracket is never closed"))
            }
            false => Err(self.no_operator(" or )")),
        }
    }

    /// A function, whose name has been taken.
    fn call(&mut self, typed: &str, start: usize) -> Result<ExprNode> {
        let mut functions = FUNCTIONS.iter();
        let Some(&(name, example)) = functions.find(|(name, _)| name.eq_ignore_ascii_case(typed))
        else {
            return Err(self.unknown_function(typed, start));
        };
        self.tokens.take()?;
        let misused = |parser: &Parser| {
            let error = parser.tokens.fault(match parser.tokens.next {
                ExprToken::Sign(';') => "arguments are parted by commas".into(),
                _ => format!("{name} takes other arguments"),
            });
            error.with_hint(format!("write it as in {example}"))
        };
        let node = self.arguments_of(name)?.ok_or_else(|| misused(self))?;
        if matches!(self.tokens.next, ExprToken::Sign(',' | ';')) {
            return Err(misused(self));
        }
        self.close(start)?;
        Ok(node)
    }

    /// `None` if the next token is not what the function takes there.
    fn arguments_of(&mut self, function: &str) -> Result<Option<ExprNode>> {
        let case =
            |parser: &mut Parser, case| Ok(parser.argument()?.map(|it| ExprNode::Case(case, it)));
        match function {
            "ROUND" => {
                let Some(number) = self.argument()? else {
                    return Ok(None);
                };
                Ok(match self.tokens.take_sign(',')? {
                    true => self.argument()?.map(|it| ExprNode::Round(number, Some(it))),
                    false => Some(ExprNode::Round(number, None)),
                })
            }
            "SUM" => {
                let mut terms = Vec::new();
                while terms.is_empty() || self.tokens.take_sign(',')? {
                    match self.term()? {
                        Some(term) => terms.push(term),
                        None => return Ok(None),
                    }
                }
                Ok(Some(ExprNode::Sum(terms)))
            }
            "MATCH" => {
                let text = self.argument()?;
                if !self.tokens.take_sign(',')? {
                    return Ok(None);
                }
                Ok(text.zip(self.pattern()?).map(|(text, pattern)| {
                    self.patterns.push(pattern);
                    ExprNode::Match(text, self.patterns.len() - 1)
                }))
            }
            "UPPER" => case(self, Case::Upper),
            "LOWER" => case(self, Case::Lower),
            "PROPER" => case(self, Case::Proper),
            "TITLE" => Ok(self.pattern()?.map(|it| self.fact(FileFact::Title(it)))),
            "FILE" | "SHEET"
                if !matches!(self.tokens.next, ExprToken::Sign(')') | ExprToken::End) =>
            {
                Ok(None)
            }
            "FILE" => Ok(Some(self.fact(FileFact::File))),
            "SHEET" => Ok(Some(self.fact(FileFact::Sheet))),
            "FORMAT" => self.look(Aspect::Format),
            "FILL" => self.look(Aspect::Fill),
            "INDENT" => self.look(Aspect::Indent),
            _ => Ok(None),
        }
    }

    fn argument(&mut self) -> Result<Option<Box<ExprNode>>> {
        match self.tokens.next {
            ExprToken::Sign(')' | ',') => Ok(None),
            _ => self.nested(Parser::joined).map(Some),
        }
    }

    /// An argument of `SUM`: a value, or columns such as `[Jan]:[Dec]`, `[Jan]:` or `[LIKE Jan]`.
    fn term(&mut self) -> Result<Option<ExprNode>> {
        let is_likeness = |it: &Line| matches!(it, Line::Named(name) if name.starts_with("LIKE "));
        let first = match (self.next_column(), self.tokens.sign_after_next()) {
            (Some(first), Some(':')) => first,
            (Some(first), Some(',' | ')')) if is_likeness(&first) => first,
            _ => return Ok(self.argument()?.map(|it| *it)),
        };
        self.tokens.take()?;
        let is_span = self.tokens.take_sign(':')?;
        let span = match (self.next_column(), &self.tokens.next) {
            _ if !is_span => Lines::of_each(Dimension::Col, vec![first]),
            (Some(last), _) => {
                self.tokens.take()?;
                Some(Lines::between(first, last))
            }
            (None, ExprToken::Sign(',' | ')')) => Some(Lines::onwards(first)),
            (None, _) => None,
        };
        Ok(span.map(|span| {
            self.spans.push(span);
            ExprNode::Span(self.spans.len() - 1)
        }))
    }

    /// The column that the next token stands for, if it is one.
    fn next_column(&self) -> Option<Line> {
        match &self.tokens.next {
            ExprToken::Name(name) if !name.is_empty() => Some(Line::Named(name.as_str().into())),
            ExprToken::Word(word) => by_letters(word),
            _ => None,
        }
    }

    fn pattern(&mut self) -> Result<Option<Regex>> {
        let ExprToken::Text(pattern) = &self.tokens.next else {
            return Ok(None);
        };
        let pattern = compile(pattern)?;
        self.tokens.take()?;
        Ok(Some(pattern))
    }

    fn fact(&mut self, fact: FileFact) -> ExprNode {
        self.facts.push(fact);
        ExprNode::Fact(self.facts.len() - 1)
    }

    fn look(&mut self, aspect: Aspect) -> Result<Option<ExprNode>> {
        let Some(column) = self.next_column() else {
            return Ok(None);
        };
        let column = self.column(column);
        self.tokens.take()?;
        Ok(Some(ExprNode::Look(aspect, column)))
    }

    /// The error for whatever follows a value in place of an operator.
    fn no_operator(&self, or_else: &str) -> Error {
        let hint = match self.tokens.next {
            ExprToken::Sign(')') => return self.tokens.fault("this bracket closes nothing"),
            ExprToken::Sign(':') => "a span of columns goes in SUM, as in SUM([Jan]:[Dec])",
            ExprToken::Sign('%') => "for a percentage, write a fraction, such as 0.1 for 10%",
            ExprToken::Sign(',' | ';') => {
                "write a number with a decimal point and without separators, as in 1200.5"
            }
            ExprToken::Sign('<' | '>' | '=' | '!') => {
                "a comparison goes after WHERE, as in COMPUTE [Big] = \"yes\" WHERE [Qty] > 9"
            }
            ExprToken::Sign(_) => "`help expressions` lists what an expression may have",
            _ => "to join two values as text, put & between them",
        };
        let error = self.tokens.fault(format!("expected + - * / &{or_else}"));
        error.with_hint(hint)
    }

    fn bare_word(&self, word: &str, start: usize) -> Error {
        let word = cut(word, 40);
        let mut functions = FUNCTIONS.iter();
        let hint = match functions.find(|(name, _)| name.eq_ignore_ascii_case(&word)) {
            Some((_, example)) if example.ends_with("()") => format!("write {example}"),
            _ if Range::parse(&word).is_some_and(|range| range.cell().is_some()) => format!(
                "an expression has no addresses of cells, so name this row's column by its \
                 header or its letter, as in [Qty] or B; for the text, write {}",
                quoted(&word)
            ),
            _ => format!(
                "write {} for the column with that name, or {} for the text",
                bracketed(&word),
                quoted(&word)
            ),
        };
        let what = format!("{word} has neither brackets nor quotes");
        self.tokens.fault_at(start, what).with_hint(hint)
    }

    fn unknown_function(&self, typed: &str, start: usize) -> Error {
        let names = || FUNCTIONS.iter().map(|&(name, _)| name);
        let is_it = |name: &&str| name.eq_ignore_ascii_case(typed);
        let hint = match HABITS.iter().find(|(names, _)| names.iter().any(is_it)) {
            Some(&(_, hint)) => hint.into(),
            None => match nearest(typed, names()) {
                Some(name) => format!("did you mean {name}?"),
                None => format!("there are {}", names().collect::<Vec<_>>().join(", ")),
            },
        };
        let what = format!("there is no function {}", cut(typed, 40));
        self.tokens.fault_at(start, what).with_hint(hint)
    }
}

/// The column with these letters. They must be capitals, since a word such as `no` or `Qty` more
/// likely lacks its quotes or brackets.
fn by_letters(word: &str) -> Option<Line> {
    let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
    let col = column_number(word).filter(|&col| is_capitals && col <= Size::MAX.cols);
    col.map(Line::At)
}
