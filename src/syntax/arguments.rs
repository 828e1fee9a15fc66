//! Reading the words after a command's name as cells, ranges, values, paths and options.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::lines::{Line, Lines, whole_number};
use super::range::Range;
use super::signature::{ArgumentKind, Signature};
use super::words::{Word, Words, bracketed_length};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::phrase::nearest;
use crate::table::{Cell, Dimension, Pool, Value};

/// The methods take what comes next. All but [`Arguments::value`] and [`Arguments::literal`] first
/// set aside any of the command's options, so those are known once the last word has been taken.
#[derive(Clone)]
pub(crate) struct Arguments<'a> {
    signature: &'static Signature,
    words: Words<'a>,
    pool: &'a Pool,
    /// The options met so far. One that takes no value has its name as the word.
    options: Vec<(&'static str, Word<'a>)>,
}

impl<'a> Arguments<'a> {
    #[inline]
    pub(crate) fn new(signature: &'static Signature, words: Words<'a>, pool: &'a Pool) -> Self {
        Arguments {
            signature,
            words,
            pool,
            options: Vec::new(),
        }
    }

    /// The next word without taking it, if there is one and it is well formed.
    pub(crate) fn peek(&mut self) -> Result<Option<Word<'a>>> {
        self.take_options()?;
        Ok({ self.words }.word().ok().flatten())
    }

    #[inline(always)]
    pub(crate) fn is_done(&mut self) -> Result<bool> {
        self.take_options()?;
        Ok(self.words.rest().is_empty())
    }

    /// Fails unless every word has been taken.
    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Result<()> {
        if self.is_done()? {
            return Ok(());
        }
        // A word that is not well formed is the likelier fault.
        self.words.word()?;
        Err(self.too_many("value"))
    }

    /// `what` is for the error if there is none.
    #[inline(always)]
    pub(crate) fn word(&mut self, what: &str) -> Result<Word<'a>> {
        self.take_options()?;
        self.literal(what)
    }

    /// The next word, even if it looks like an option.
    #[inline(always)]
    pub(crate) fn literal(&mut self, what: &str) -> Result<Word<'a>> {
        self.words.word()?.ok_or_else(|| self.missing(what))
    }

    /// The next word, in which brackets hold a name with its spaces.
    pub(crate) fn place(&mut self, what: &str) -> Result<Word<'a>> {
        self.take_options()?;
        self.words.place()?.ok_or_else(|| self.missing(what))
    }

    /// The next word, if there is one, even if it looks like an option.
    #[inline(always)]
    pub(crate) fn optional_literal(&mut self) -> Result<Option<Word<'a>>> {
        self.words.word()
    }

    /// All the words that are left.
    pub(crate) fn rest(&mut self) -> Result<SmallVec<[Word<'a>; 4]>> {
        let mut words = SmallVec::new();
        loop {
            self.take_options()?;
            let Some(word) = self.words.word()? else {
                return Ok(words);
            };
            words.push(word);
        }
    }

    /// All that is left, as it was typed.
    pub(crate) fn remainder(&mut self) -> &'a str {
        std::mem::replace(&mut self.words, Words::new("")).rest()
    }

    /// Takes the next word if it is this keyword, in any letter case.
    pub(crate) fn keyword(&mut self, keyword: &str) -> Result<bool> {
        let found = self.peek()?.is_some_and(|word| word.is(keyword));
        if found {
            self.words.word()?;
        }
        Ok(found)
    }

    pub(crate) fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        let word = self.word(keyword)?;
        if word.is(keyword) {
            Ok(())
        } else {
            Err(self.expected(keyword, word))
        }
    }

    /// Takes the next word if it is a whole number.
    #[inline(always)]
    pub(crate) fn take_number(&mut self) -> Option<u32> {
        let mut ahead = self.words;
        let number = whole_number(ahead.word().ok()??.raw)?;
        self.words = ahead;
        Some(number)
    }

    pub(crate) fn value(&mut self, what: &str) -> Result<Value> {
        let word = self.literal(what)?;
        self.value_of(word)
    }

    /// All the words that are left, as values. There must be at least `least`.
    pub(crate) fn values(&mut self, least: usize, what: &str) -> Result<Vec<Value>> {
        let words = self.rest()?;
        if words.len() < least {
            return Err(self.missing(what));
        }
        words.into_iter().map(|word| self.value_of(word)).collect()
    }

    #[inline]
    pub(crate) fn value_of(&self, word: Word) -> Result<Value> {
        Ok(self.pool.intern(&word.value())?)
    }

    /// A whole number. One too large for any table saturates.
    #[inline(always)]
    pub(crate) fn number(&mut self, what: &str) -> Result<u32> {
        let word = self.word(what)?;
        self.number_of(word, what)
    }

    #[inline]
    fn number_of(&self, word: Word, what: &str) -> Result<u32> {
        whole_number(word.raw).ok_or_else(|| self.expected(what, word))
    }

    /// A count from 1 that may be left out.
    pub(crate) fn optional_count(&mut self) -> Result<Option<u32>> {
        const WHAT: &str = "a count from 1";
        if self.is_done()? {
            return Ok(None);
        }
        let word = self.word(WHAT)?;
        let count = whole_number(word.raw).filter(|&count| count > 0);
        count.map(Some).ok_or_else(|| self.expected(WHAT, word))
    }

    #[inline]
    pub(crate) fn row_col(&self, row: Word, col: Word) -> Result<Cell> {
        Ok(Cell {
            row: self.number_of(row, "a row number")?,
            col: self.number_of(col, "a column number")?,
        })
    }

    /// `B2`, or `2 2`.
    #[inline]
    pub(crate) fn cell(&mut self) -> Result<Cell> {
        const WHAT: &str = "a cell such as B2 or `2 2`";
        if let Some(row) = self.take_number() {
            return self.cell_in_row(row);
        }
        let first = self.word(WHAT)?;
        Range::parse(first.raw)
            .and_then(|range| range.cell())
            .ok_or_else(|| self.expected(WHAT, first))
    }

    /// The rest of a cell whose row number has been taken.
    #[inline]
    pub(crate) fn cell_in_row(&mut self, row: u32) -> Result<Cell> {
        Ok(Cell {
            row,
            col: self.number("a column number")?,
        })
    }

    /// A range, or a cell as `2 2`.
    pub(crate) fn range(&mut self) -> Result<Range> {
        const WHAT: &str = "a range such as B2, B2:D5, B:D, 2:5, [Qty] or all";
        let word = self.place(WHAT)?;
        if let Some(row) = whole_number(word.raw)
            && let Some(col) = self.take_number()
        {
            return Ok(Cell { row, col }.into());
        }
        Range::parse(word.raw).ok_or_else(|| self.expected(WHAT, word))
    }

    /// A range that may be left out. A step with `@` may come in its place.
    pub(crate) fn optional_range(&mut self) -> Result<Option<Range>> {
        let is_left_out = self.is_done()? || self.is_at_step();
        (!is_left_out).then(|| self.range()).transpose()
    }

    /// Whether the next word starts with `@`, in quotes or not.
    #[inline]
    pub(crate) fn is_at_step(&self) -> bool {
        matches!(self.words.rest().as_bytes(), [b'@', ..] | [b'"', b'@', ..])
    }

    /// A range that may be left out, after a value. Letters alone are more likely a forgotten quote.
    pub(crate) fn range_after_value(&mut self) -> Result<Range> {
        if self.is_done()? {
            return Ok(Range::ALL);
        }
        let word = { self.words }.place().ok().flatten();
        if let Some(word) =
            word.filter(|word| word.raw.chars().all(char::is_alphabetic) && !word.is("all"))
        {
            let column = if word.raw.len() == 1 {
                format!("{0}:{0}", word.raw)
            } else {
                format!("[{}]", word.raw)
            };
            let hint = format!(
                "quote the value if it has spaces, as in \"two words\"; for a column, write {column}"
            );
            return Err(self.expected("a range", word).with_hint(hint));
        }
        self.range()
            .map_err(|error| self.suggest_quotes(error, "value"))
    }

    /// `ROW` or `COL`, also in the plural.
    pub(crate) fn dimension(&mut self) -> Result<Dimension> {
        const WHAT: &str = "ROWS or COLS";
        let word = self.place(WHAT)?;
        match word.raw.to_ascii_lowercase().as_str() {
            "row" | "rows" => Ok(Dimension::Row),
            "col" | "cols" | "column" | "columns" => Ok(Dimension::Col),
            _ => {
                let error = self.expected(WHAT, word);
                Err(match self.guess_at_dimension(word) {
                    Some(hint) => error.with_hint(hint),
                    None => error,
                })
            }
        }
    }

    /// What to type in place of `DELETE 3`, `INSERT B 2` or `DELETE 1 1`, where `word` follows the name.
    fn guess_at_dimension(&self, word: Word) -> Option<String> {
        let (name, rest) = (self.signature.name, self.words.rest().trim_end());
        let numbers = whole_number(word.raw).zip(whole_number(rest));
        let cells = match numbers.filter(|&(row, col)| row > 0 && col > 0) {
            Some((row, col)) => Some(Range::from(Cell { row, col })),
            None => Range::parse(word.raw).filter(|it| rest.is_empty() && it.closed().is_some()),
        };
        if let Some((cells, rect)) = cells.as_ref().and_then(|it| Some((it, it.closed()?)))
            && name == "DELETE"
        {
            let rows = Dimension::Row.span_label(rect.rows);
            return Some(format!(
                "`SET {cells} EMPTY` empties {cells}, and `DELETE ROWS {rows}` deletes all of the row"
            ));
        }
        // Only INSERT takes a second word, and it takes one line.
        let fits = |lines: Lines| match name {
            "INSERT" => {
                let has_count = whole_number(rest).is_some_and(|count| count > 0);
                (rest.is_empty() || has_count) && lines.into_line().is_some()
            }
            _ => rest.is_empty(),
        };
        let is_list = |&dimension: &Dimension| {
            let lines = Lines::parse(dimension, word.raw);
            lines.is_some_and(|lines| (lines.fixed().is_some() || lines.has_name()) && fits(lines))
        };
        let which = Dimension::BOTH
            .into_iter()
            .find(is_list)?
            .pick("ROWS", "COLS");
        let line = format!("{name} {which} {} {rest}", word.raw);
        Some(format!("did you mean `{}`?", line.trim_end()))
    }

    /// A list of rows, or of columns by letter or by name.
    pub(crate) fn lines(&mut self, dimension: Dimension) -> Result<Lines> {
        let what = dimension.pick(
            "rows such as 3, 3:5 or 3,9",
            "columns such as C, C:E or [Qty]",
        );
        let word = self.place(what)?;
        Lines::parse(dimension, word.raw).ok_or_else(|| self.expected(what, word))
    }

    /// One row, or one column by letter or by name.
    pub(crate) fn line(&mut self, dimension: Dimension) -> Result<Line> {
        let what = dimension.pick("one row, such as 3", "one column, such as C or [Qty]");
        let word = self.place(what)?;
        Lines::parse(dimension, word.raw)
            .and_then(Lines::into_line)
            .ok_or_else(|| self.expected(what, word))
    }

    /// The text at which values are cut into pieces.
    pub(crate) fn separator(&mut self) -> Result<String> {
        let separator = self.literal("a separator")?.value();
        if separator.is_empty() {
            let hint = "to split at a space, write \" \"";
            return Err(Error::new("the separator is empty").with_hint(hint));
        }
        Ok(separator.into())
    }

    /// A column and the `=` after it, which needs no space around it.
    pub(crate) fn assigned_column(&mut self) -> Result<Line> {
        const WHAT: &str = "a column and then =, as in [Total] =";
        let text = self.unread();
        let length = match text.starts_with('[') {
            true => bracketed_length(text),
            false => text.find(|c: char| c == '=' || c.is_whitespace()),
        };
        let (typed, after) = text.split_at(length.unwrap_or(0));
        let column = Lines::parse(Dimension::Col, typed).and_then(Lines::into_line);
        let Some((column, after)) = column.zip(after.trim_start().strip_prefix('=')) else {
            return Err(match text.is_empty() {
                true => self.missing(WHAT),
                false => self.expected(WHAT, Word { raw: text }),
            });
        };
        self.skip(text.len() - after.len());
        Ok(column)
    }

    /// The rest of the line, for an argument that is not made of words.
    pub(super) fn unread(&self) -> &'a str {
        self.words.rest()
    }

    /// Takes so many bytes off the front of [`Arguments::unread`].
    pub(super) fn skip(&mut self, length: usize) {
        self.words.take(length);
    }

    /// A path, in which a leading `~/` is the home folder. It is the last argument.
    pub(crate) fn path(&mut self) -> Result<String> {
        self.take_options()?;
        let path = self.words.path()?.map(Word::path).unwrap_or_default();
        if path.is_empty() {
            return Err(self.missing("a path"));
        }
        if !self.is_done()? {
            return Err(self.too_many("path"));
        }
        let at_home = files::at_home(&path).and_then(|path| path.to_str().map(String::from));
        Ok(at_home.unwrap_or_else(|| path.into()))
    }

    pub(crate) fn optional_path(&mut self) -> Result<Option<String>> {
        (!self.is_done()?).then(|| self.path()).transpose()
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.option_words(option).next().is_some()
    }

    /// The value of an option that may be given only once.
    pub(crate) fn option<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut words = self.option_words(name);
        match (words.next(), words.next()) {
            (Some(first), Some(second)) => {
                let cause = format!("{name} is given twice, and takes one value");
                let hint = format!(
                    "keep either `{name} {}` or `{name} {}`",
                    first.raw, second.raw
                );
                Err(Error::new(cause).with_hint(hint))
            }
            (word, _) => word.map(|word| parse(&word.text())).transpose(),
        }
    }

    /// [`Arguments::option`] for one that takes any text.
    pub(crate) fn text_option(&self, name: &str) -> Result<Option<String>> {
        self.option(name, |text| Ok(text.to_owned()))
    }

    /// The mark that `--decimal` gives.
    pub(crate) fn decimal_mark(&self) -> Result<Option<char>> {
        self.option("--decimal", |mark| match mark {
            "," => Ok(','),
            "." => Ok('.'),
            _ => Err(Error::new("--decimal takes , or .")),
        })
    }

    /// Every value of an option that may be repeated.
    pub(crate) fn option_values(&self, name: &str) -> impl Iterator<Item = Cow<'a, str>> {
        self.option_words(name).map(Word::value)
    }

    fn option_words(&self, name: &str) -> impl Iterator<Item = Word<'a>> {
        self.options
            .iter()
            .filter(move |(given, _)| *given == name)
            .map(|&(_, word)| word)
    }

    #[inline(always)]
    fn take_options(&mut self) -> Result<()> {
        while !self.signature.options.is_empty() && self.words.rest().starts_with("--") {
            self.take_option()?;
        }
        Ok(())
    }

    /// `--name`, `--name value` or `--name=value`.
    #[inline(never)]
    fn take_option(&mut self) -> Result<()> {
        let word = self.literal("an option")?;
        let (typed, attached) = word
            .raw
            .split_once('=')
            .map_or((word.raw, None), |(name, value)| (name, Some(value)));
        let flag = self
            .signature
            .option(typed)
            .ok_or_else(|| self.unknown_option(typed))?;
        let value = match (flag.value, attached) {
            (None, None) => Some(word),
            (None, Some(_)) => {
                return Err(self.with_usage(Error::new(format!("{} takes no value", flag.name))));
            }
            (Some(_), Some(value)) => Some(Word {
                raw: value.trim_matches('"'),
            }),
            (Some((_, ArgumentKind::Columns)), None) => self.words.place()?,
            (Some(_), None) => self.words.word()?,
        };
        let value = value
            .ok_or_else(|| self.with_usage(Error::new(format!("{} needs a value", flag.name))))?;
        self.options.push((flag.name, value));
        Ok(())
    }

    fn unknown_option(&self, typed: &str) -> Error {
        let error = Error::new(format!("{} has no option {typed}", self.signature.name));
        match nearest(typed, self.signature.options.iter().map(|flag| flag.name)) {
            Some(name) => error.with_hint(format!("did you mean {name}?")),
            None => self.with_usage(error),
        }
    }

    #[cold]
    pub(crate) fn missing(&self, what: &str) -> Error {
        self.with_usage(Error::new(format!("{} needs {what}", self.signature.name)))
    }

    #[cold]
    pub(crate) fn expected(&self, what: &str, word: Word) -> Error {
        let shown: String = word.raw.chars().take(40).collect();
        self.with_usage(Error::new(format!("expected {what}, found `{shown}`")))
    }

    /// The error for more words than the command takes. `noun` is what may have needed quotes.
    #[cold]
    pub(crate) fn too_many(&self, noun: &str) -> Error {
        let error = Error::new(format!("too many words for {}", self.signature.name));
        if self.signature.takes_text() {
            self.suggest_quotes(error, noun)
        } else {
            self.with_usage(error)
        }
    }

    pub(crate) fn suggest_quotes(&self, error: Error, noun: &str) -> Error {
        if self
            .words
            .line()
            .split_whitespace()
            .any(|word| word.starts_with(['“', '\'']))
        {
            return error.with_hint(format!(
                "quote the {noun} with straight double quotes, as in \"two words\""
            ));
        }
        error.with_hint(format!(
            "quote the {noun} if it has spaces, as in \"two words\"\n{}",
            self.usage()
        ))
    }

    fn with_usage(&self, error: Error) -> Error {
        error.with_hint(self.usage())
    }

    fn usage(&self) -> String {
        let usages: Vec<String> = self.signature.usages().collect();
        let is_short = usages.iter().map(|usage| usage.len() + 6).sum::<usize>() <= 70;
        let mut usage = format!(
            "usage: {}",
            usages.join(if is_short { "  or  " } else { "\n   or: " })
        );
        if self.signature.example != self.signature.name {
            usage += &format!("\nas in: {}", self.signature.example);
        }
        usage
    }
}
