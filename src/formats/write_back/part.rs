//! Changing a few elements of an XML part, and leaving all its other bytes as they are.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::base::error::{Error, Result};

pub(super) struct XmlPart {
    pub(super) xml: String,
    /// What is to stand in place of some bytes. None of those overlap.
    splices: Vec<(Range<usize>, String)>,
}

/// Where an element is in its part.
#[derive(Clone)]
pub(super) struct XmlElement {
    pub(super) whole: Range<usize>,
    /// Between its tags. For one such as `<row/>`, that is nothing, at its end.
    pub(super) inside: Range<usize>,
}

/// A start tag, taken apart. Its values are as they are written.
pub(super) struct StartTag {
    pub(super) name: String,
    attributes: Vec<(String, String)>,
}

impl XmlPart {
    pub(super) fn new(xml: String) -> XmlPart {
        XmlPart {
            xml,
            splices: Vec::new(),
        }
    }

    pub(super) fn root(&self) -> Result<XmlElement> {
        let all = self.elements_in(0..self.xml.len())?;
        all.into_iter()
            .next()
            .ok_or_else(|| damaged("a part is empty"))
    }

    pub(super) fn children(&self, parent: &XmlElement) -> Result<Vec<XmlElement>> {
        self.elements_in(parent.inside.clone())
    }

    /// The children with this name, whatever their prefix.
    pub(super) fn all(&self, parent: &XmlElement, name: &str) -> Result<Vec<XmlElement>> {
        let mut children = self.children(parent)?;
        children.retain(|child| self.name(child) == name);
        Ok(children)
    }

    pub(super) fn child(&self, parent: &XmlElement, name: &str) -> Result<Option<XmlElement>> {
        Ok(self.all(parent, name)?.into_iter().next())
    }

    /// Without its prefix.
    pub(super) fn name(&self, element: &XmlElement) -> &str {
        let name = self.full_name(element);
        name.split_once(':').map_or(name, |(_, local)| local)
    }

    /// Such as `x:`, which the elements that are made beside it need too.
    pub(super) fn prefix(&self, element: &XmlElement) -> &str {
        let name = self.full_name(element);
        &name[..name.len() - self.name(element).len()]
    }

    pub(super) fn tag(&self, element: &XmlElement) -> StartTag {
        let name = self.full_name(element);
        let text =
            self.xml[element.whole.start + 1..element.inside.start].trim_end_matches(['>', '/']);
        let start = BytesStart::from_content(text, name.len());
        let mut attributes = start.attributes();
        let pairs = attributes.with_checks(false).flatten();
        StartTag {
            name: name.into(),
            attributes: pairs
                .map(|pair| (pair.key.0.into(), pair.value.into()))
                .collect(),
        }
    }

    /// What stands between its tags, with characters in place of their references.
    pub(super) fn text(&self, element: &XmlElement) -> String {
        let written = &self.xml[element.inside.clone()];
        let literal = written
            .strip_prefix("<![CDATA[")
            .and_then(|rest| rest.strip_suffix("]]>"));
        literal.map_or_else(
            || {
                quick_xml::escape::unescape(written)
                    .unwrap_or(written.into())
                    .into()
            },
            Into::into,
        )
    }

    /// Texts that are inserted at the same place keep the order of the calls.
    pub(super) fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    pub(super) fn replace(&mut self, bytes: Range<usize>, text: String) {
        self.splices.push((bytes, text));
    }

    pub(super) fn set_text(&mut self, element: &XmlElement, text: &str) {
        self.replace(
            element.inside.clone(),
            quick_xml::escape::partial_escape(text).into(),
        );
    }

    /// Gives the element another start tag, and puts `more` after its last child.
    pub(super) fn reopen(&mut self, element: &XmlElement, tag: &StartTag, more: String) {
        if element.inside.end == element.whole.end {
            return self.replace(element.whole.clone(), tag.around(&more));
        }
        self.replace(
            element.whole.start..element.inside.start,
            format!("{}>", tag.unclosed()),
        );
        self.insert(element.inside.end, more);
    }

    /// Its new text, unless nothing has changed.
    pub(super) fn finish(mut self) -> Option<String> {
        self.splices
            .sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (mut new, mut done) = (String::with_capacity(self.xml.len()), 0);
        for (bytes, text) in &self.splices {
            new.extend([self.xml.get(done..bytes.start).unwrap_or_default(), text]);
            done = done.max(bytes.end);
        }
        new += &self.xml[done..];
        (new != self.xml).then_some(new)
    }

    fn full_name(&self, element: &XmlElement) -> &str {
        let rest = &self.xml[element.whole.start + 1..];
        rest.split(|c: char| c.is_ascii_whitespace() || c == '/' || c == '>')
            .next()
            .unwrap_or(rest)
    }

    fn elements_in(&self, bytes: Range<usize>) -> Result<Vec<XmlElement>> {
        let mut reader = Reader::from_str(&self.xml[bytes.clone()]);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_dangling_amp = true;
        let (mut elements, mut depth, mut end) = (Vec::<XmlElement>::new(), 0usize, bytes.start);
        loop {
            let event = reader.read_event().map_err(damaged)?;
            let start =
                std::mem::replace(&mut end, bytes.start + reader.buffer_position() as usize);
            match (&event, depth, elements.last_mut()) {
                (Event::Eof, ..) => return Ok(elements),
                (Event::Start(_) | Event::Empty(_), 0, _) => elements.push(XmlElement {
                    whole: start..end,
                    inside: end..end,
                }),
                (Event::End(_), 1, Some(open)) => (open.inside.end, open.whole.end) = (start, end),
                _ => {}
            }
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}

impl StartTag {
    pub(super) fn new(prefix: &str, name: &str) -> StartTag {
        StartTag {
            name: format!("{prefix}{name}"),
            attributes: Vec::new(),
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        Some(&self.attributes.iter().find(|(other, _)| other == name)?.1)
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.trim().parse().ok()
    }

    /// `value` must be escaped already.
    pub(super) fn with(mut self, name: &str, value: impl ToString) -> StartTag {
        match self.attributes.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((name.into(), value.to_string())),
        }
        self
    }

    pub(super) fn without(mut self, names: &[&str]) -> StartTag {
        self.attributes
            .retain(|(name, _)| !names.contains(&name.as_str()));
        self
    }

    /// The whole element, with this XML in it.
    pub(super) fn around(&self, inside: &str) -> String {
        match inside {
            "" => format!("{}/>", self.unclosed()),
            _ => format!("{}>{inside}</{}>", self.unclosed(), self.name),
        }
    }

    fn unclosed(&self) -> String {
        let attributes = self
            .attributes
            .iter()
            .map(|(name, value)| format!(" {name}=\"{}\"", value.replace('"', "&quot;")));
        format!("<{}{}", self.name, attributes.collect::<String>())
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "the workbook cannot be written back, since it is damaged ({cause})"
    ))
    .with_hint("open it in a spreadsheet program, save it, and import it again")
}
