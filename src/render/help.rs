//! `help`, from the commands' signatures.

use super::wrap::{fill, wrap};
use super::{BOLD, DIM, MERGED, Page};
use crate::base::text::{pad, width};
use crate::command::{GUIDES, Guide, HelpHeading, HelpPage, TOPICS, signatures};
use crate::syntax::{ArgumentKind, Signature};

const TEXT_WIDTH: usize = 76;
const HEADING_WIDTH: usize = 10;

/// The arguments that stand for more than they say.
const TERMS: [(&[ArgumentKind], &str); 2] = [
    (&[ArgumentKind::Cell], "CELL is ROW COL or B2."),
    (
        &[ArgumentKind::Step, ArgumentKind::AtStep],
        "STEP is a number, a tag, \"10m ago\" or \"2026-12-25 14:00\".",
    ),
];

impl Page<'_> {
    pub(super) fn help(&mut self, page: HelpPage) {
        match page {
            HelpPage::Overview => self.overview(),
            HelpPage::Topic(heading) => self.topic(heading),
            HelpPage::Guide(guide) => self.guide(guide),
            HelpPage::Command(signature) => self.explain(signature),
        }
    }

    fn overview(&mut self) {
        let room = TEXT_WIDTH.min(self.columns()).saturating_sub(HEADING_WIDTH);
        for heading in TOPICS {
            let names: Vec<&str> = commands_of(heading)
                .map(|signature| signature.name)
                .collect();
            let mut label = self.medium.paint(BOLD, pad(heading.name, HEADING_WIDTH));
            for names in wrap(&names.join(" "), room) {
                self.line(format!("{label}{}", self.medium.paint(MERGED, names)));
                label = pad("", HEADING_WIDTH);
            }
            let examples = heading.examples.join(" · ");
            if !examples.is_empty() && width(&examples) + 2 <= room {
                self.line(format!("{label}  {}", self.medium.paint(DIM, examples)));
            }
        }
        self.line("`help merge` explains a command, and `help cleaning` a group. Tab completes.");
        self.paragraph(&format!("Guides: {}.", ways_to(GUIDES.iter())), "");
    }

    fn topic(&mut self, heading: &HelpHeading) {
        for signature in commands_of(heading) {
            self.line(format!(
                "{} {}",
                self.medium
                    .paint(MERGED, pad(signature.name, HEADING_WIDTH)),
                signature.summary
            ));
        }
        if let Some(first) = commands_of(heading).next() {
            let name = first.name;
            self.aside(format!(
                "`help {name}` explains the first of them, with an example."
            ));
        }
    }

    fn guide(&mut self, guide: &Guide) {
        self.line(self.medium.paint(BOLD, guide.lead));
        let columns = guide
            .rows
            .iter()
            .map(|(typed, _)| width(typed))
            .max()
            .unwrap_or(0);
        for (typed, meaning) in guide.rows {
            self.line(format!(
                "  {}  {meaning}",
                self.medium.paint(MERGED, pad(typed, columns))
            ));
        }
        self.paragraph(guide.note, "");
    }

    fn explain(&mut self, signature: &Signature) {
        for usage in signature.usages() {
            for line in fill(&usage, TEXT_WIDTH.min(self.columns()), 4).lines() {
                self.line(self.medium.paint(BOLD, line));
            }
        }
        self.paragraph(signature.about, "  ");
        let takes_any = |kinds: &[ArgumentKind]| kinds.iter().any(|&kind| signature.takes(kind));
        for (_, meaning) in TERMS.iter().filter(|(kinds, _)| takes_any(kinds)) {
            self.paragraph(meaning, "  ");
        }
        self.line(format!(
            "  example: {}",
            self.medium.paint(MERGED, signature.example)
        ));
        let guides = ways_to(GUIDES.iter().filter(|guide| takes_any(guide.kinds)));
        if !guides.is_empty() {
            self.aside(format!("  see also: {guides}"));
        }
    }

    fn paragraph(&mut self, text: &str, indent: &str) {
        let room = self.columns().saturating_sub(indent.len());
        for line in wrap(text, TEXT_WIDTH.min(room)) {
            self.line(format!("{indent}{line}"));
        }
    }
}

/// The commands that print these guides.
fn ways_to<'a>(guides: impl Iterator<Item = &'a Guide>) -> String {
    let commands: Vec<String> = guides
        .map(|guide| format!("`help {}`", guide.name))
        .collect();
    commands.join(", ")
}

fn commands_of(heading: &HelpHeading) -> impl Iterator<Item = &'static Signature> {
    signatures().filter(|signature| signature.topic == heading.topic)
}
