//! Walking through XML in bounded memory, for every format that is made of it.
//!
//! A [`Visitor`] sees elements by their local names, since writers differ in prefixes and in
//! namespaces. It never sees the wrapping of an `mc:AlternateContent`, only one of its branches.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::text::BY_LANGUAGE;
use super::workbook::damaged;
use crate::base::error::{Error, Result};
use crate::table::EditError;
use crate::values::MAX_VALUE;

/// The most bytes in one tag, or in the text between two.
const LONGEST_PIECE: usize = 16 << 20;
const DEEPEST: usize = 1000;
/// The bytes that the longest value takes if each character is spelled `_x000D_`.
const LONGEST_TEXT: usize = 7 * MAX_VALUE;
const BUFFER: usize = 1 << 16;

/// What to do with the element that has just opened.
#[derive(PartialEq)]
pub(super) enum Next {
    Enter,
    /// Its content and its end are not visited.
    Skip,
    /// Nothing more of the document is visited.
    Stop,
}

pub(super) trait Visitor {
    fn open(&mut self, tag: &Tag) -> Result<Next>;

    fn close(&mut self, _name: &str) -> Result<()> {
        Ok(())
    }

    fn text(&mut self, _text: &str) -> Result<()> {
        Ok(())
    }

    /// A way round the parser. `ahead` is some of what follows a tag: the visitor may read whole
    /// elements from its start, and gives how many bytes they took.
    fn read_ahead(&mut self, _ahead: &[u8]) -> Result<usize> {
        Ok(0)
    }
}

/// A closure sees the opening tags alone.
impl<F: FnMut(&Tag) -> Next> Visitor for F {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        Ok(self(tag))
    }
}

pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub(super) fn name(&self) -> &'a str {
        local(self.0.name().0)
    }

    /// Each attribute's local name and value.
    pub(super) fn attributes(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        attributes.flatten().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            (local(attribute.key.0), value.unwrap_or(attribute.value))
        })
    }

    pub(super) fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.attributes().find(|&(other, _)| other == name);
        found.map(|(_, value)| value)
    }

    pub(super) fn string(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into_owned()
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        number(&self.get(name)?)
    }

    pub(super) fn is(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|found| found == value)
    }

    pub(super) fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| is_true(&value))
    }
}

/// One too large for any sheet saturates.
pub(super) fn number(text: &str) -> Option<u32> {
    let number: u128 = text.trim().parse().ok()?;
    Some(number.min(1 << 30) as u32)
}

pub(super) fn is_true(text: &str) -> bool {
    text.trim() == "1" || text.trim().eq_ignore_ascii_case("true")
}

fn local(name: &str) -> &str {
    let colon = name.bytes().position(|byte| byte == b':');
    colon.map_or(name, |colon| &name[colon + 1..])
}

/// Adds a piece to the text of one cell, unless that would be longer than any value.
pub(super) fn append(text: &mut String, piece: &str) -> Result<()> {
    if text.len() + piece.len() > LONGEST_TEXT {
        return Err(EditError::ValueTooLong.into());
    }
    text.push_str(piece);
    Ok(())
}

/// Visits a document, which is in the encoding that it declares unless one is given.
pub(super) fn walk(
    input: impl Read,
    encoding: Option<&'static Encoding>,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let mut input = BufReader::with_capacity(BUFFER, input);
    let declared = declared_encoding(input.fill_buf().map_err(damaged)?);
    // UTF-8 passes through, and the parser checks it.
    let text = DecodeReaderBytesBuilder::new()
        .encoding(encoding.or(declared).filter(|&encoding| encoding != UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut reader = quick_xml::Reader::from_reader(Bounded {
        input: BufReader::with_capacity(BUFFER, text),
        taken: 0,
    });
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_dangling_amp = true;

    let (mut buffer, mut walk) = (Vec::new(), XmlWalk::default());
    while !walk.is_stopped {
        buffer.clear();
        reader.get_mut().taken = 0;
        let event = match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) if walk.depth == 0 => break,
            Ok(Event::Eof) => return Err(damaged("its XML ends too soon")),
            Ok(event) => event,
            Err(_) if reader.get_ref().taken > LONGEST_PIECE => return Err(too_long()),
            Err(quick_xml::Error::Encoding(_)) => return Err(not_text()),
            Err(error) => return Err(damaged(error)),
        };
        walk.choose(&event, visitor)?;
        let is_tag = matches!(event, Event::Start(_) | Event::End(_) | Event::Empty(_));
        if is_tag && walk.is_visiting() {
            let input = &mut reader.get_mut().input;
            let taken = visitor.read_ahead(input.buffer())?;
            input.consume(taken);
        }
    }
    Ok(())
}

fn too_long() -> Error {
    Error::new(format!("{}, or a tag than 16 MiB", EditError::ValueTooLong))
}

fn not_text() -> Error {
    damaged("its XML is not text in the encoding that it declares").with_hint(format!(
        "get a new copy; for Excel 2003 XML, name its encoding with --encoding: {BY_LANGUAGE}"
    ))
}

/// The encoding that the XML declaration names. A declaration that is readable byte by byte cannot
/// be in UTF-16, so one that claims to be is taken as UTF-8.
pub(super) fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [b'<', 0, ..] => return Some(UTF_16LE),
        [0, b'<', ..] => return Some(UTF_16BE),
        _ => {}
    }
    let Ok(Event::Decl(declaration)) =
        quick_xml::Reader::from_reader(head.trim_ascii_start()).read_event()
    else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    let encoding = super::options::parse_encoding(&label).ok()?;
    Some(encoding.output_encoding())
}

#[derive(Default)]
struct XmlWalk {
    depth: usize,
    /// The depth outside the element that is being skipped.
    skipping: Option<usize>,
    /// How deep it is within an `mc:Choice`.
    in_choice: usize,
    /// The first choice of an `mc:AlternateContent`, which counts if no fallback follows.
    choice: Vec<Event<'static>>,
    choice_bytes: usize,
    is_keeping_choice: bool,
    is_stopped: bool,
}

impl XmlWalk {
    fn is_visiting(&self) -> bool {
        self.skipping.is_none() && self.in_choice == 0 && !self.is_stopped
    }

    /// Passes an event on, unless it belongs to a branch that does not count.
    fn choose(&mut self, event: &Event, visitor: &mut impl Visitor) -> Result<()> {
        if self.in_choice > 0 {
            return self.take_choice(event);
        }
        let name = match event {
            Event::Start(tag) | Event::Empty(tag) => local(tag.name().0),
            Event::End(tag) => local(tag.name().0),
            _ => "",
        };
        match (name, event) {
            ("Choice", Event::Start(_)) => {
                (self.in_choice, self.choice_bytes) = (1, 0);
                self.is_keeping_choice = self.choice.is_empty();
            }
            ("Fallback", _) => self.choice.clear(),
            ("AlternateContent", _) => {
                for event in std::mem::take(&mut self.choice) {
                    self.visit(&event, visitor)?;
                }
            }
            _ => self.visit(event, visitor)?,
        }
        Ok(())
    }

    fn take_choice(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(_) => self.in_choice += 1,
            Event::End(_) => self.in_choice -= 1,
            _ => {}
        }
        self.choice_bytes += event.len() + size_of::<Event>();
        if self.in_choice > DEEPEST {
            return Err(too_deep());
        } else if self.choice_bytes > LONGEST_PIECE {
            // No style or text is so large: it is a drawing or a control.
            self.choice.clear();
        } else if self.in_choice > 0 && self.is_keeping_choice {
            self.choice.push(event.clone().into_owned());
        }
        Ok(())
    }

    fn visit(&mut self, event: &Event, visitor: &mut impl Visitor) -> Result<()> {
        match event {
            Event::Start(tag) => self.open(tag, visitor),
            Event::End(tag) => self.close(tag.name().0, visitor),
            Event::Empty(tag) => {
                self.open(tag, visitor)?;
                self.close(tag.name().0, visitor)
            }
            _ if !self.is_visiting() => Ok(()),
            Event::Text(text) => visitor.text(&text.xml10_content()),
            Event::CData(text) => visitor.text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                // One that XML does not know stays as it was written.
                let written = format!("&{};", &**name);
                let meant = quick_xml::escape::unescape(&written);
                visitor.text(meant.as_deref().unwrap_or(&written))
            }
            _ => Ok(()),
        }
    }

    fn open(&mut self, tag: &BytesStart, visitor: &mut impl Visitor) -> Result<()> {
        if self.is_visiting() {
            match visitor.open(&Tag(tag))? {
                Next::Enter => {}
                Next::Skip => self.skipping = Some(self.depth),
                Next::Stop => self.is_stopped = true,
            }
        }
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(too_deep());
        }
        Ok(())
    }

    fn close(&mut self, name: &str, visitor: &mut impl Visitor) -> Result<()> {
        self.depth = self.depth.saturating_sub(1);
        if self.is_visiting() {
            visitor.close(local(name))?;
        } else if self.skipping == Some(self.depth) {
            self.skipping = None;
        }
        Ok(())
    }
}

fn too_deep() -> Error {
    damaged("its XML nests past the limit of 1,000 elements")
}

/// Fails once the parser has taken too much for one event.
struct Bounded<R> {
    input: BufReader<R>,
    taken: usize,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: Read> BufRead for Bounded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken > LONGEST_PIECE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.taken += length;
        self.input.consume(length);
    }
}
