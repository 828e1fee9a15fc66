//! The warnings of all the inputs, kept so that each is said only once.

use foldhash::HashMap;

use crate::base::phrase::listed;
use crate::runner::Console;

/// How many of the inputs that share a warning are named.
const MOST_NAMED: usize = 2;

#[derive(Default)]
pub(super) struct Warnings {
    /// In order of first appearance, each with the names of the inputs that gave it.
    given: Vec<(Warning, Vec<String>)>,
    indices: HashMap<Warning, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Warning {
    /// Its line in a script, as `SCRIPT:LINE: `, or empty.
    place: String,
    text: String,
}

impl Warnings {
    pub(super) fn add(&mut self, input: &str, place: String, text: String) {
        let warning = Warning { place, text };
        let index = *self.indices.entry(warning.clone()).or_insert_with(|| {
            self.given.push((warning, Vec::new()));
            self.given.len() - 1
        });
        let inputs = &mut self.given[index].1;
        if inputs.last().is_none_or(|last| last != input) {
            inputs.push(input.into());
        }
    }

    pub(super) fn say(self, console: &mut dyn Console) {
        for (Warning { place, text }, inputs) in self.given {
            let names = match &inputs[..] {
                [only] => only.clone(),
                _ => format!("{} inputs ({})", inputs.len(), listed(&inputs, MOST_NAMED)),
            };
            console.warn(&format!("{names}: {place}"), &text);
        }
    }
}
