//! What columns hold: `describe` and `values`.

use anstyle::Style;

use super::visible::visibly;
use super::{BOLD, MARK, MERGED, Page};
use crate::base::phrase::{count, thousands};
use crate::base::text::{cut, cut_middle, escape, pad, width};
use crate::session::{ColumnProfile, ColumnType, Odd, Oddity, ValueCounts};
use crate::table::{Dimension, TextId};
use crate::values::trim;

const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HEADINGS: [&str; FIELDS] = [
    "", "header", "kind", "values", "empty", "distinct", "spread",
];
const FIELDS: usize = 7;
const HEADER: usize = 1;
const COUNTS: [usize; 3] = [3, 4, 5];
/// No text is cut shorter than this.
const NARROWEST: usize = 10;

impl Page<'_> {
    /// On a wide screen it is a table with headings. Elsewhere each count says what it counts.
    pub(super) fn describe(&mut self, profiles: &[ColumnProfile]) {
        if profiles.is_empty() {
            return self.remark("the table is empty");
        }
        let has_headings = self.medium.screen.is_some() && !self.is_narrow();
        let rows: Vec<[String; FIELDS]> = profiles
            .iter()
            .map(|it| self.fields(it, has_headings))
            .collect();
        let mut widths = HEADINGS.map(|heading| if has_headings { heading.len() } else { 0 });
        for row in &rows {
            for (widest, field) in widths.iter_mut().zip(row) {
                *widest = width(field).max(*widest);
            }
        }
        if has_headings {
            let others = widths.iter().sum::<usize>() - widths[HEADER] + 2 * (FIELDS - 1);
            widths[HEADER] =
                widths[HEADER].min(self.columns().saturating_sub(others).max(NARROWEST));
            self.aside(lined_up(&HEADINGS.map(String::from), &widths).trim_end());
        }
        let plain = |text| (Style::new(), text);
        for (profile, row) in profiles.iter().zip(rows) {
            let mut pieces = match self.is_narrow() {
                true => Vec::from(row.map(plain)),
                false => vec![plain(lined_up(&row, &widths))],
            };
            pieces.extend(
                profile
                    .ends
                    .map(|ends| plain(self.ends(ends, profile.kind))),
            );
            let sum = profile
                .sum
                .as_ref()
                .map(|sum| cut(&sum.to_string(), 40).into_owned());
            pieces.extend(sum.map(|sum| plain(format!("sum {sum}"))));
            for oddity in &profile.oddities {
                pieces.push((MARK, self.oddity(oddity, profile.kind)));
            }
            self.flow(pieces, widths[0] + 4);
            if self.is_cut_off() {
                break;
            }
        }
    }

    /// Writes the pieces side by side. What does not fit goes on underneath, after `indent`.
    fn flow(&mut self, pieces: Vec<(Style, String)>, indent: usize) {
        let (mut line, mut taken) = (String::new(), 0);
        for (style, piece) in pieces {
            if taken > 0 && taken + width(&piece) > self.columns() {
                self.line(std::mem::replace(&mut line, " ".repeat(indent)));
                taken = indent;
            }
            taken += width(&piece) + 2;
            line += &(self.medium.paint(style, piece) + "  ");
        }
        self.line(line);
    }

    fn fields(&self, profile: &ColumnProfile, has_headings: bool) -> [String; FIELDS] {
        let counted = |n, label| match has_headings {
            true => thousands(n),
            false => format!("{n} {label}"),
        };
        let values = if profile.values == 1 {
            "value"
        } else {
            "values"
        };
        [
            Dimension::Col.label(profile.col),
            escape(&cut(self.history.pool().texts().of(profile.header), 200)).into(),
            profile.kind.map_or("empty", name).into(),
            counted(profile.values, values),
            counted(profile.empties, "empty"),
            counted(profile.distinct, "distinct"),
            histogram(&profile.histogram),
        ]
    }

    fn ends(&self, (least, greatest): (TextId, TextId), kind: Option<ColumnType>) -> String {
        let texts = self.history.pool().texts();
        let end = |text| match kind {
            Some(ColumnType::Text) => visibly(&cut(texts.get(text), 32)),
            _ => cut(&trim(texts.get(text)), 40).into(),
        };
        match least == greatest {
            true => end(least),
            false => format!("{} to {}", end(least), end(greatest)),
        }
    }

    fn oddity(&self, oddity: &Oddity, kind: Option<ColumnType>) -> String {
        let cells = oddity.cells;
        let what = match (oddity.what, kind) {
            (Odd::Stray(stray), Some(ColumnType::Text) | None) => {
                format!("{} among text", count(cells, name(stray)))
            }
            (Odd::Stray(stray), Some(kind)) => {
                format!("{} among {}s", count(cells, name(stray)), name(kind))
            }
            (Odd::Padded, _) => format!("{} padded", thousands(cells)),
            (Odd::DressedNumber, _) => format!("{} written as text", count(cells, "number")),
            (Odd::OtherCase, _) => format!("{} in another letter case", thousands(cells)),
        };
        let texts = self.history.pool().texts();
        let example = |&text: &TextId| visibly(&cut_middle(texts.get(text), 20));
        let examples: Vec<String> = oddity.examples.iter().map(example).collect();
        format!("{what}: {}", examples.join(", "))
    }

    pub(super) fn values(&mut self, tally: &ValueCounts) {
        let distinct = tally.counts.len() as u64;
        self.announce(
            distinct,
            "distinct value",
            "there is no value below the header",
        );
        let most = tally.counts.first().map_or(0, |&(_, cells)| cells);
        let digits = most.to_string().len();
        for &(text, cells) in &tally.counts {
            let value = visibly(self.history.pool().texts().get(text));
            let number = self.medium.paint(BOLD, format!("{cells:>digits$}"));
            match self.medium.screen {
                None => self.line(format!("{number}  {value}")),
                Some(screen) => {
                    let bar = "■".repeat((cells * LEVELS.len() as u64).div_ceil(most) as usize);
                    let bar = self.medium.paint(MERGED, pad(&bar, LEVELS.len()));
                    let room = screen
                        .width
                        .saturating_sub(digits + LEVELS.len() + 4)
                        .max(NARROWEST);
                    self.row(&format!("{number}  {bar}  {}", cut_middle(&value, room)));
                }
            }
            if self.is_cut_off() {
                return;
            }
        }
        if distinct > 0 && tally.empties > 0 {
            self.remark(format!("and {}", count(tally.empties, "empty cell")));
        }
    }
}

fn name(kind: ColumnType) -> &'static str {
    match kind {
        ColumnType::Number => "number",
        ColumnType::Date => "date",
        ColumnType::Text => "text",
    }
}

/// A bar that stands for anything is never as low as one that stands for nothing.
fn histogram(bars: &[u64]) -> String {
    let tallest = bars.iter().copied().max().unwrap_or(0).max(1);
    let level =
        |&cells: &u64| LEVELS[(cells * (LEVELS.len() as u64 - 1)).div_ceil(tallest) as usize];
    bars.iter().map(level).collect()
}

fn lined_up(fields: &[String; FIELDS], widths: &[usize; FIELDS]) -> String {
    let mut padded = Vec::new();
    for (index, (field, &room)) in fields.iter().zip(widths).enumerate() {
        padded.push(match COUNTS.contains(&index) {
            true => format!("{field:>room$}"),
            false => pad(&cut_middle(field, room), room),
        });
    }
    padded.join("  ")
}
