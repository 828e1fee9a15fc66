//! What people have said of why their steps were made, with `note`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::History;
use super::event::Event;
use super::tree::StepId;

/// For each step, every text that it was given, oldest first. The last stands, and may be empty.
pub(super) type Annotations = BTreeMap<StepId, Vec<Rc<str>>>;

impl History {
    /// A picked or pulled step that has no note of its own has that of the step that it repeats.
    pub(crate) fn note_on(&self, mut step: StepId) -> Option<&str> {
        loop {
            match self.annotations.get(&step).and_then(|texts| texts.last()) {
                Some(text) => return Some(&**text).filter(|text| !text.is_empty()),
                None => step = self.origin(step)?.link.source()?,
            }
        }
    }

    pub(crate) fn has_notes(&self) -> bool {
        !self.annotations.is_empty()
    }

    /// The events that bring in the notes of another copy, whose steps have these `numbers` here.
    /// A note that both have rewritten becomes both texts, so that neither is lost.
    pub(crate) fn notes_from(
        &self,
        other: &History,
        number: impl Fn(StepId) -> StepId,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        for (&their_step, theirs) in &other.annotations {
            let step = number(their_step);
            let ours = self.annotations.get(&step).map_or(&[][..], Vec::as_slice);
            let Some(text) = theirs.last().filter(|text| !ours.contains(text)) else {
                continue;
            };
            events.push(Event::Annotate(step, text.clone()));
            if let Some(own) = ours
                .last()
                .filter(|own| !own.is_empty() && !theirs.contains(own))
            {
                let both = format!("{own}; {text}");
                events.push(Event::Annotate(step, both.trim_end_matches("; ").into()));
            }
        }
        events
    }
}
