//! `help`, from the command catalog.

use super::wrap::wrap;
use super::{BOLD, MERGED, Page};
use crate::command::{CATALOG, Spec};
use crate::text::pad;

const TEXT_WIDTH: usize = 76;

/// The words in capitals that stand for more than they say.
const TERMS: [(&str, &str); 3] = [
    ("CELL", "CELL is ROW COL or B2."),
    (
        "RANGE",
        "RANGE is B2, B2:D5, B:D, 2:5, B4:B (from B4 down) or all.",
    ),
    (
        "STEP",
        "STEP is a number, a tag, \"10m ago\" or \"2026-12-25 14:00\".",
    ),
];

impl Page<'_> {
    pub(super) fn overview(&mut self) {
        let mut topics: Vec<&str> = Vec::new();
        for spec in CATALOG {
            if !topics.contains(&spec.topic) {
                topics.push(spec.topic);
            }
        }
        for topic in topics {
            self.line(self.look.paint(BOLD, topic));
            let specs: Vec<&Spec> = CATALOG.iter().filter(|spec| spec.topic == topic).collect();
            for pair in specs.chunks(2) {
                let entry = |spec: &&Spec| {
                    format!(
                        " {} {}",
                        self.look.paint(MERGED, pad(spec.name, 7)),
                        pad(spec.summary, 31)
                    )
                };
                self.line(pair.iter().map(entry).collect::<String>());
            }
        }
        self.aside("`help merge` explains one command, with an example. Tab completes.");
    }

    pub(super) fn explain(&mut self, spec: &Spec) {
        spec.usages()
            .for_each(|usage| self.line(self.look.paint(BOLD, usage)));
        let terms = TERMS
            .iter()
            .filter(|(term, _)| spec.forms.iter().any(|form| form.contains(term)));
        let paragraphs = [spec.about]
            .into_iter()
            .chain(terms.map(|&(_, meaning)| meaning));
        paragraphs
            .flat_map(|text| wrap(text, TEXT_WIDTH))
            .for_each(|line| self.line(format!("  {line}")));
        self.line(format!(
            "  example: {}",
            self.look.paint(MERGED, spec.example)
        ));
    }
}
