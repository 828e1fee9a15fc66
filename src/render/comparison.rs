//! The changes between two files, or across an import, each told by its labels.

use std::collections::BTreeMap;

use anstyle::Style;

use super::{BOLD, DIM, LISTED_WIDTH, MARK, Medium, NEW, OLD, Page, visibly};
use crate::base::phrase::count;
use crate::base::text::{EMPTY, cut, escape};
use crate::comparing::{ChangeKind, FileChanges, ToldChange};
use crate::history::StepId;

impl Medium {
    /// `2 cells changed, 1 row added`.
    pub(crate) fn summary_of(self, changes: &FileChanges) -> String {
        let mut counts = BTreeMap::new();
        for kind in changes.sheets.iter().flat_map(|sheet| sheet.kinds()) {
            *counts.entry(kind).or_insert(0u64) += 1;
        }
        let counted = counts.into_iter().map(|(kind, number)| {
            let (noun, verb) = match kind {
                ChangeKind::Changed => ("cell", "changed"),
                ChangeKind::Merged | ChangeKind::Unmerged => ("group", kind.name()),
                _ => kind.name().split_once(' ').unwrap_or(("row", kind.name())),
            };
            self.paint(style_of(kind), format!("{} {verb}", count(number, noun)))
        });
        match changes.is_empty() {
            true => "no difference".into(),
            false => counted.collect::<Vec<_>>().join(", "),
        }
    }

    /// A line for each change, under the name of its sheet if the files have several.
    pub(crate) fn lines_of(self, changes: &FileChanges) -> impl Iterator<Item = String> {
        changes.sheets.iter().flat_map(move |sheet| {
            let name = escape(&sheet.name);
            let is_whole = sheet
                .kinds()
                .any(|it| matches!(it, ChangeKind::SheetAdded | ChangeKind::SheetRemoved));
            let heading = (changes.has_sheets && !is_whole)
                .then(|| self.paint(BOLD, format!("sheet {name}")));
            let indent = if heading.is_some() { "  " } else { "" };
            let lines = sheet
                .each()
                .map(move |change| format!("{indent}{}", self.change(&change, &name)));
            heading.into_iter().chain(lines)
        })
    }

    fn change(self, change: &ToldChange, sheet: &str) -> String {
        let short = |text: &str, most: usize| match self.screen {
            Some(_) => escape(&cut(text, most)).into_owned(),
            None => escape(text).into_owned(),
        };
        let (label, column) = (
            short(&change.label, 2 * LISTED_WIDTH),
            short(&change.column, LISTED_WIDTH),
        );
        let row = change.new_row.or(change.old_row).unwrap_or_default();
        let arrow = || {
            let [old, new] = self.old_and_new(&change.old, &change.new);
            format!("{} -> {}", self.paint(OLD, old), self.paint(NEW, new))
        };
        let marked =
            |sign: &str, text: &str| self.paint(style_of(change.kind), format!("{sign} {text}"));
        let of_row = |sign: &str, place: &str| match label.is_empty() {
            true => marked(sign, &format!("{place} {row}")),
            false => format!(
                "{} {}",
                marked(sign, &label),
                self.paint(DIM, format!("({place} {row})"))
            ),
        };
        match change.kind {
            ChangeKind::Changed => {
                let label = if label.is_empty() {
                    format!("row {row}")
                } else {
                    label
                };
                let comma = if column.is_empty() { "" } else { ", " };
                format!("{label}{comma}{column}: {}", arrow())
            }
            ChangeKind::Added => of_row("+", "row"),
            ChangeKind::Removed => of_row("-", "old row"),
            ChangeKind::ColumnAdded => marked("+ column", &column),
            ChangeKind::ColumnRemoved => marked("- column", &column),
            ChangeKind::ColumnRenamed => format!("column renamed: {}", arrow()),
            ChangeKind::SheetAdded => marked("+ sheet", sheet),
            ChangeKind::SheetRemoved => marked("- sheet", sheet),
            ChangeKind::Merged => marked("merged", &label),
            ChangeKind::Unmerged => marked("unmerged", &label),
        }
    }

    /// On a screen, long values are cut so that the place where they part is in sight.
    fn old_and_new(self, old: &str, new: &str) -> [String; 2] {
        const LEAD: usize = 10;
        let shared = old
            .chars()
            .zip(new.chars())
            .take_while(|(a, b)| a == b)
            .count();
        let is_long = old.chars().count().max(new.chars().count()) > LISTED_WIDTH;
        let skipped = if self.screen.is_some() && is_long {
            shared.saturating_sub(LEAD)
        } else {
            0
        };
        [old, new].map(|value| {
            let dots = if skipped > 0 { "…" } else { "" };
            let rest: String = dots.chars().chain(value.chars().skip(skipped)).collect();
            let rest = if self.screen.is_some() {
                cut(&rest, LISTED_WIDTH)
            } else {
                rest.as_str().into()
            };
            let (shown, is_plain) = (visibly(&rest), rest != EMPTY && !rest.contains("->"));
            match shown.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                _ if value.is_empty() => EMPTY.into(),
                Some(inside) if is_plain && inside == rest.trim() => inside.into(),
                _ => shown,
            }
        })
    }
}

fn style_of(kind: ChangeKind) -> Style {
    use ChangeKind::*;
    match kind {
        Added | ColumnAdded | SheetAdded | Merged => NEW,
        Removed | ColumnRemoved | SheetRemoved | Unmerged => OLD,
        Changed | ColumnRenamed => MARK,
    }
}

impl Page<'_> {
    pub(super) fn changes_across_import(
        &mut self,
        from: StepId,
        to: StepId,
        changes: &FileChanges,
    ) {
        let summary = Medium::default().summary_of(changes);
        self.remark(format!("from step {from} to step {to}: {summary}"));
        for line in self.medium.lines_of(changes) {
            self.line(line);
            if self.is_cut_off() {
                break;
            }
        }
    }
}
