//! Rows and columns as they are typed: one, or a list such as `3,29:35,70:` or `B,[Apr]:`.

use std::fmt;
use std::rc::Rc;

use super::header::{Header, Letters, bracketed};
use super::words::{bracketed_length, unbracket};
use crate::table::{Dimension, EditError, Follower, Span, Stranded, Table, column_number};

/// One row or column.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    /// By its number or its letters.
    At(u32),
    /// A column by its header.
    Named(Rc<str>),
    /// A word that is no column. It is refused only when there is a table, to point to its header.
    Bare(Rc<str>),
}

#[derive(Debug, Clone, PartialEq)]
enum LineItem {
    One(Line),
    /// The ends may come in any order.
    Between(Line, Line),
    /// To the last one in use.
    From(Line),
}

/// Never empty.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Lines {
    dimension: Dimension,
    items: Vec<LineItem>,
}

impl Line {
    /// Takes one off the front of `text`.
    fn parse(dimension: Dimension, text: &mut &str) -> Option<Line> {
        let is_named = text.starts_with('[');
        let length = if is_named {
            bracketed_length(text)?
        } else {
            text.find([':', ',']).unwrap_or(text.len())
        };
        let word;
        (word, *text) = text.split_at(length);
        match dimension {
            Dimension::Row => whole_number(word).map(Line::At),
            Dimension::Col if is_named => Some(unbracket(word))
                .filter(|name| !name.is_empty())
                .map(|name| Line::Named(name.into())),
            Dimension::Col => match column_number(word).filter(|_| word.len() <= 3) {
                Some(col) => Some(Line::At(col)),
                None => (!word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_'))
                    .then(|| Line::Bare(word.into())),
            },
        }
    }

    /// The same, but a column may be given by its number, as `INSERT` and `DELETE` allow.
    pub(crate) fn or_number(self) -> Line {
        match &self {
            Line::Bare(word) => whole_number(word).map_or(self, Line::At),
            _ => self,
        }
    }

    pub(crate) fn is_named(&self) -> bool {
        matches!(self, Line::Named(_))
    }

    /// Its position in `table`.
    pub(crate) fn resolve(
        &self,
        table: &Table,
        dimension: Dimension,
        letters: Letters,
    ) -> Result<u32, EditError> {
        self.resolve_in(&Header::of(table), dimension, letters)
    }

    /// The positions of these columns in `table`.
    pub(crate) fn resolve_all<'a>(
        columns: impl IntoIterator<Item = &'a Line>,
        table: &Table,
    ) -> Result<Vec<u32>, EditError> {
        let header = Header::of(table);
        let position = |column: &Line| column.resolve_in(&header, Dimension::Col, Letters::Doubted);
        columns.into_iter().map(position).collect()
    }

    pub(super) fn resolve_in(
        &self,
        header: &Header,
        dimension: Dimension,
        letters: Letters,
    ) -> Result<u32, EditError> {
        let table = header.table;
        match (self, dimension) {
            (&Line::At(row), Dimension::Row) => table.check(dimension.cell(row, 1)).map(|()| row),
            (&Line::At(col), Dimension::Col) => header.check_letters(col, letters).map(|()| col),
            (Line::Named(name), _) => header.find(name),
            (Line::Bare(word), _) => Err(header.not_a_column(word)),
        }
    }

    /// A number or letters keep to their line, and a name is left to be found afresh.
    pub(crate) fn follow(
        &mut self,
        dimension: Dimension,
        follower: &Follower,
    ) -> Result<(), Stranded> {
        if let Line::At(line) = self {
            *line = follower.line(dimension, *line)?;
        }
        Ok(())
    }

    pub(crate) fn spell(&self, dimension: Dimension) -> String {
        match self {
            &Line::At(line) => dimension.label(line),
            Line::Named(name) => bracketed(name),
            Line::Bare(word) => word.to_string(),
        }
    }
}

impl LineItem {
    fn of(span: Span) -> LineItem {
        match span.len() {
            1 => LineItem::One(Line::At(span.first)),
            _ => LineItem::Between(Line::At(span.first), Line::At(span.last)),
        }
    }

    /// Its lines, if they are known without a table.
    fn fixed(&self) -> Option<Span> {
        match *self {
            LineItem::One(Line::At(line)) => Some(Span::one(line)),
            LineItem::Between(Line::At(a), Line::At(b)) => Some(Span::between(a, b)),
            _ => None,
        }
    }

    fn ends(&self) -> [&Line; 2] {
        match self {
            LineItem::One(line) | LineItem::From(line) => [line, line],
            LineItem::Between(a, b) => [a, b],
        }
    }

    fn map(self, change: impl Fn(Line) -> Line) -> LineItem {
        match self {
            LineItem::One(line) => LineItem::One(change(line)),
            LineItem::Between(a, b) => LineItem::Between(change(a), change(b)),
            LineItem::From(line) => LineItem::From(change(line)),
        }
    }
}

impl Lines {
    pub(crate) fn of(dimension: Dimension, span: Span) -> Lines {
        Lines {
            dimension,
            items: vec![LineItem::of(span)],
        }
    }

    /// `None` if there are none, as for the four below.
    fn of_items(dimension: Dimension, items: impl IntoIterator<Item = LineItem>) -> Option<Lines> {
        let items = Vec::from_iter(items);
        (!items.is_empty()).then_some(Lines { dimension, items })
    }

    pub(crate) fn of_spans(dimension: Dimension, spans: &[Span]) -> Option<Lines> {
        Lines::of_items(dimension, spans.iter().copied().map(LineItem::of))
    }

    pub(crate) fn listing(dimension: Dimension, lines: &[u32]) -> Option<Lines> {
        Lines::of_spans(dimension, &Span::runs(lines))
    }

    pub(crate) fn of_each(dimension: Dimension, lines: Vec<Line>) -> Option<Lines> {
        Lines::of_items(dimension, lines.into_iter().map(LineItem::One))
    }

    pub(crate) fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Lines> {
        let columns = names.into_iter().map(|name| Line::Named(name.into()));
        Lines::of_each(Dimension::Col, columns.collect())
    }

    /// The columns from one to another.
    pub(crate) fn between(first: Line, last: Line) -> Lines {
        let (dimension, items) = (Dimension::Col, vec![LineItem::Between(first, last)]);
        Lines { dimension, items }
    }

    /// The columns from this one on.
    pub(crate) fn onwards(first: Line) -> Lines {
        let (dimension, items) = (Dimension::Col, vec![LineItem::From(first)]);
        Lines { dimension, items }
    }

    pub(crate) fn dimension(&self) -> Dimension {
        self.dimension
    }

    /// Each of the parts between its commas.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Lines> {
        let items = self.items.iter().cloned();
        items.filter_map(|item| Lines::of_items(self.dimension, [item]))
    }

    /// How many parts it has.
    pub(crate) fn count(&self) -> usize {
        self.items.len()
    }

    /// Whether a part is more than one line by itself.
    pub(crate) fn has_span(&self) -> bool {
        self.items
            .iter()
            .any(|item| !matches!(item, LineItem::One(_)))
    }

    /// Whether a part runs to the last line in use.
    pub(crate) fn is_open(&self) -> bool {
        self.items
            .iter()
            .any(|item| matches!(item, LineItem::From(_)))
    }

    pub(crate) fn parse(dimension: Dimension, mut text: &str) -> Option<Lines> {
        let mut items = Vec::new();
        loop {
            let first = Line::parse(dimension, &mut text)?;
            items.push(match text.strip_prefix(':') {
                None => LineItem::One(first),
                Some(rest) => {
                    text = rest;
                    match rest.is_empty() || rest.starts_with(',') {
                        true => LineItem::From(first),
                        false => LineItem::Between(first, Line::parse(dimension, &mut text)?),
                    }
                }
            });
            if text.is_empty() {
                return Some(Lines { dimension, items });
            }
            text = text.strip_prefix(',')?.trim_start();
        }
    }

    /// See [`Line::or_number`].
    pub(crate) fn or_numbers(self) -> Lines {
        Lines {
            items: self
                .items
                .into_iter()
                .map(|item| item.map(Line::or_number))
                .collect(),
            ..self
        }
    }

    /// The line, if there is just one.
    pub(crate) fn into_line(self) -> Option<Line> {
        let mut lines = self.into_each()?;
        lines.pop().filter(|_| lines.is_empty())
    }

    /// The lines, if each is given on its own.
    pub(crate) fn into_each(self) -> Option<Vec<Line>> {
        let line = |item| match item {
            LineItem::One(line) => Some(line),
            LineItem::Between(a, b) if a == b => Some(a),
            _ => None,
        };
        self.items.into_iter().map(line).collect()
    }

    /// The spans as they are listed, if they are known without a table.
    pub(crate) fn fixed(&self) -> Option<Vec<Span>> {
        self.items.iter().map(LineItem::fixed).collect()
    }

    /// Those of the spans that are known without a table.
    pub(super) fn fixed_parts(&self) -> impl Iterator<Item = Span> {
        self.items.iter().filter_map(LineItem::fixed)
    }

    /// The span, if it is a single one that is known without a table.
    pub(crate) fn span(&self) -> Option<Span> {
        if let [item] = &self.items[..] {
            item.fixed()
        } else {
            None
        }
    }

    pub(crate) fn has_name(&self) -> bool {
        self.items
            .iter()
            .flat_map(LineItem::ends)
            .any(Line::is_named)
    }

    /// Whether it has a word that is neither letters nor a name, and has a digit.
    pub(super) fn has_stray_digit(&self) -> bool {
        let is_stray = |line: &Line| matches!(line, Line::Bare(word) if word.contains(|c: char| c.is_ascii_digit()));
        self.items.iter().flat_map(LineItem::ends).any(is_stray)
    }

    /// The spans in `table`, as they are listed. An open end past the used area gives none.
    pub(crate) fn resolve(&self, table: &Table, letters: Letters) -> Result<Vec<Span>, EditError> {
        let (header, mut last_in_use) = (Header::of(table), None);
        let position = |line: &Line| line.resolve_in(&header, self.dimension, letters);
        let mut spans = Vec::new();
        for item in &self.items {
            if let LineItem::One(Line::Named(name)) = item
                && let alike @ [_, ..] = header.columns_like(name)
            {
                spans.extend(Span::coalesce(alike.iter().copied().map(Span::one)));
                continue;
            }
            spans.extend(match item {
                LineItem::One(line) => Some(Span::one(position(line)?)),
                LineItem::Between(a, b) => Some(Span::between(position(a)?, position(b)?)),
                // A list of all the lines of a full table may end in "and any others", as in `3,1:2,4:`.
                LineItem::From(Line::At(first))
                    if self.items.len() > 1 && *first == table.size().along(self.dimension) + 1 =>
                {
                    None
                }
                LineItem::From(first) => {
                    let last =
                        last_in_use.get_or_insert_with(|| table.used().along(self.dimension));
                    Span::new(position(first)?, *last)
                }
            });
        }
        Ok(spans)
    }

    /// Numbers and letters keep to their lines, as far as those are left. Names are found afresh.
    pub(crate) fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        let dimension = self.dimension;
        let mut items = Vec::new();
        for item in &self.items {
            if let Some(span) = item.fixed() {
                items.extend(
                    follower
                        .lines(dimension, span)?
                        .into_iter()
                        .map(LineItem::of),
                );
                continue;
            }
            match item.clone() {
                LineItem::From(Line::At(first)) => {
                    let (ahead, from) = follower.onwards(dimension, first)?;
                    items.extend(ahead.into_iter().map(LineItem::of));
                    items.push(LineItem::From(Line::At(from)));
                }
                LineItem::Between(mut a, mut b) => {
                    a.follow(dimension, follower)?;
                    b.follow(dimension, follower)?;
                    items.push(LineItem::Between(a, b));
                }
                named => items.push(named),
            }
        }
        if items.is_empty() {
            return Err(Stranded::Gone);
        }
        self.items = items;
        Ok(())
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |line: &Line| line.spell(self.dimension);
        for (index, item) in self.items.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            match (item.fixed(), item) {
                (Some(span), _) => f.write_str(&self.dimension.span_label(span))?,
                (_, LineItem::One(line)) => f.write_str(&spell(line))?,
                (_, LineItem::Between(a, b)) => write!(f, "{}:{}", spell(a), spell(b))?,
                (_, LineItem::From(first)) => write!(f, "{}:", spell(first))?,
            }
        }
        Ok(())
    }
}

/// A number of nothing but digits. One too large for any table saturates.
#[inline]
pub(super) fn whole_number(text: &str) -> Option<u32> {
    let mut number = 0u64;
    for byte in text.bytes() {
        let digit = byte.is_ascii_digit().then(|| u64::from(byte - b'0'))?;
        number = (number * 10 + digit).min(u32::MAX.into());
    }
    (!text.is_empty()).then_some(number as u32)
}
