//! Indents that a file gives as lengths, as ods and web pages do, in the steps of a spreadsheet.

/// A step of LibreOffice's indent button, in points.
const USUAL_STEP: f32 = 10.0;
/// Anything narrower, in points, is a cell's padding and no indent.
const NARROWEST: u16 = 4;
/// The steps of other programs and of other fonts lie in this range.
const LIKELY_STEPS: std::ops::RangeInclusive<u16> = 6..=15;

/// A length such as `0.353cm` or `2em`, in points.
pub(super) fn points(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match &length[number.len()..] {
        "" | "px" => 0.75,
        "pt" => 1.0,
        "em" | "rem" | "pc" => 12.0,
        "ex" | "ch" => 6.0,
        "in" => 72.0,
        "cm" => 72.0 / 2.54,
        "mm" => 72.0 / 25.4,
        _ => return None,
    };
    Some(number.trim().parse::<f32>().ok()? * unit)
}

/// The indents of one table, in whole points, each with its steps. A wider one always has more.
#[derive(Default)]
pub(super) struct Indents(Vec<(u16, u8)>);

impl Indents {
    pub(super) fn of(widths: impl Iterator<Item = u16>) -> Indents {
        let mut widths: Vec<u16> = widths.filter(|&width| width >= NARROWEST).collect();
        widths.sort_unstable();
        // Two programs round the same indent differently.
        widths.dedup_by(|wider, narrower| *wider - *narrower < 2);
        let step = match widths.first() {
            Some(width) if LIKELY_STEPS.contains(width) => f32::from(*width),
            _ => USUAL_STEP,
        };
        let mut steps = 0u8;
        let with_steps = |width: u16| {
            steps = ((f32::from(width) / step).round() as u8).max(steps.saturating_add(1));
            (width, steps)
        };
        Indents(widths.into_iter().map(with_steps).collect())
    }

    pub(super) fn steps(&self, width: u16) -> u8 {
        let narrower = &self.0[..self.0.partition_point(|&(other, _)| other <= width)];
        narrower.last().map_or(0, |&(_, steps)| steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_become_steps_whatever_the_width_of_a_step() {
        for (lengths, wanted) in [
            (["0", "0.353cm", "1.059cm"], [0, 1, 3]),
            (["0.1154in", "0.2307in", "0.3461in"], [1, 2, 3]),
            (["1px", "20px", "40px"], [0, 1, 2]),
            (["2em", "28pt", "4em"], [2, 3, 5]),
        ] {
            let widths = lengths.map(|length| points(length).unwrap().round() as u16);
            let indents = Indents::of(widths.into_iter());
            assert_eq!(widths.map(|width| indents.steps(width)), wanted);
        }
    }
}
