//! Why the order that a [`Scale`] gives may not be the one that was meant.

use super::scale::Scale;
use super::survey::Sample;
use super::words::spell_name;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::values::{
    Beside, DateFormat, Separators, Written, are_one_sign, as_iso_date, formats_for,
};

/// Units that come in several sizes, in lower case.
const SIZED_UNITS: &str = "k m b mn bn tn mio mrd million billion 만 억 万 億 \
    mg g kg t mm cm km ml l kb mb gb tb ms s min h";
/// How many values, spread over a column, show whether a date format fits it.
const DATES_TRIED: usize = 100;

impl Scale {
    /// The doubts about a sort. `range` names the cells in a command, and `texts` are the distinct
    /// trimmed values that have no measure, in the order in which they are sorted.
    pub(crate) fn doubt_about_sorting(&self, range: &str, texts: &[&str]) -> Option<Doubt> {
        // If every figure has the same one mark, both readings give one order.
        let mut separators = self.survey.numbers().map(|(_, it, _)| it);
        let first = separators.next();
        let is_uniform =
            self.survey.first_typed.is_none() && separators.all(|it| Some(it) == first);
        let of_point = self.doubt_about_point(range).filter(|_| !is_uniform);
        (self.dates_out_of_order(range, texts))
            .or(of_point)
            .or_else(|| self.doubt_about_kinds(range))
            .or_else(|| self.units_of_several_sizes(range))
    }

    /// For a figure such as `1.234` that may be read in two ways.
    pub(super) fn doubt_about_point(&self, range: &str) -> Option<Doubt> {
        if let Some(open) = &self.open_point {
            let mut doubt = open.doubt(&format!("NUMBER {range}"));
            doubt.remedy = format!("first make plain numbers: {}", doubt.remedy);
            return Some(doubt);
        }
        let first_with = |separators| self.survey.first_with(separators);
        let open = first_with(Separators::Open('.')).or(first_with(Separators::Open(',')))?;
        let [point, comma] = ['.', ','].map(|it| first_with(Separators::Need(it)));
        let cause = format!(
            "{} can be read in two ways, since {} has a decimal point and {} a decimal comma",
            open.named(),
            point?.named(),
            comma?.named()
        );
        let remedy = format!("first make plain numbers with `NUMBER {range}`");
        Some(
            Doubt::new(DoubtKind::DecimalMark, cause, remedy)
                .guessing("the point is taken for the decimal mark"),
        )
    }

    /// For two currencies, or for `59:30` beside `1:02:03`.
    pub(super) fn doubt_about_kinds(&self, range: &str) -> Option<Doubt> {
        let mut signed = self.survey.numbers().filter_map(|it| match it {
            (sample, _, Beside::Sign(sign)) => Some((sample, sign)),
            _ => None,
        });
        if let Some((one, sign)) = signed.next()
            && let Some((other, other_sign)) = signed.find(|(_, it)| !are_one_sign(it, sign))
        {
            let cause = format!("{} and {} have different signs", one.named(), other.named());
            let (sign, other_sign) = (spell_name(sign), spell_name(other_sign));
            let remedy = format!(
                "to compare just the numbers, first type `NUMBER {range} --marks sign`, or to drop \
                 the signs `NUMBER {range} --unit {sign} --unit {other_sign}`"
            );
            return Some(
                Doubt::new(DoubtKind::Signs, cause, remedy)
                    .about(format!("{sign} {other_sign}"))
                    .guessing("just the numbers are compared"),
            );
        }
        let [short, long] = [false, true].map(|has_seconds| {
            let mut samples = self.survey.samples.iter();
            samples.find(|it| it.written == Written::Duration { has_seconds })
        });
        let cause = format!(
            "beside {}, {} may be hours and minutes, or minutes and seconds",
            long?.named(),
            short?.named()
        );
        let remedy = format!(
            r"for hours and minutes, first type `SUB ^\d+:\d\d$ ${{0}}:00 {range}`; for minutes and seconds, `SUB ^\d+:\d\d$ 0:$0 {range}`"
        );
        Some(
            Doubt::new(DoubtKind::Duration, cause, remedy)
                .guessing("it is taken for hours and minutes"),
        )
    }

    /// For `900K` beside `1.2M`, which are sorted as text.
    fn units_of_several_sizes(&self, range: &str) -> Option<Doubt> {
        let (mut first, mut figures): (Option<&Sample>, u64) = (None, 0);
        for (sample, _, beside) in self.survey.numbers() {
            figures += sample.count;
            if let Beside::Unit(unit) = beside {
                let unit = unit.to_lowercase();
                SIZED_UNITS.split(' ').find(|it| *it == unit)?;
                first.get_or_insert(sample);
            }
        }
        let first = first.filter(|it| self.measure(&it.text).is_none())?;
        let is_of_figures = figures * 2 > self.survey.filled || self.survey.first_typed.is_some();
        is_of_figures.then(|| {
            let cause = format!("{} has a unit that not all the others have", first.named());
            let remedy = format!("first make plain numbers with `NUMBER {range}` and its --unit");
            Doubt::new(DoubtKind::Units, cause, remedy).guessing("such values are sorted as text")
        })
    }

    /// For dates such as `24/03/2026`, whose order as text is not that of the calendar.
    fn dates_out_of_order(&self, range: &str, texts: &[&str]) -> Option<Doubt> {
        let (sample, formats) = self.written_dates(texts, 2)?;
        let is_out_of_order = |format: &DateFormat| {
            let place = |field| format.as_str().find(field);
            let starts_with_year = place("%d").is_none() || place("%Y").is_some_and(|it| it == 0);
            !starts_with_year
                || !texts
                    .iter()
                    .filter_map(|it| date_in(it, format))
                    .is_sorted()
        };
        formats.iter().any(is_out_of_order).then(|| {
            let cause = format!("{} is a date that would be sorted as text", sample.named());
            Doubt::new(DoubtKind::DatesAsText, cause, dating(range, &formats))
                .guessing("the dates are sorted as text")
        })
    }

    /// If many of `texts`, and `least` of them, are dates, not all in ISO form: one of them, and the formats that
    /// read the most.
    pub(super) fn written_dates(
        &self,
        texts: &[&str],
        least: usize,
    ) -> Option<(&Sample, Vec<DateFormat>)> {
        const SAMPLES_TRIED: usize = 8;
        let is_no_figure = |it: &&Sample| matches!(it.written, Written::Code | Written::Words);
        let samples = self.survey.samples.iter().filter(is_no_figure);
        let mut samples = samples
            .filter(|it| as_iso_date(&it.text).is_none())
            .take(SAMPLES_TRIED);
        let spread = texts
            .iter()
            .step_by(texts.len().div_ceil(DATES_TRIED).max(1));
        let tried: Vec<&&str> = spread.filter(|it| it.contains(char::is_numeric)).collect();
        samples.find_map(|sample| {
            let mut best: (usize, Vec<DateFormat>) = (least, Vec::new());
            for format in formats_for(&sample.text, "%d%m") {
                let has = |fields: &[&str]| fields.iter().any(|it| format.as_str().contains(it));
                let read = tried.iter().filter(|it| date_in(it, &format).is_some());
                let read = read.count();
                // Codes such as `1.2.10` fit `%d.%m.%y` now and then.
                let least_tenths = if has(&["%Y", "%b", "%p"]) { 3 } else { 9 };
                if !has(&["%m", "%b", "%q", "%p"])
                    || format.readings(&sample.text).is_empty()
                    || read * 10 < tried.len() * least_tenths
                    || read < best.0
                {
                    continue;
                }
                if read > best.0 {
                    best = (read, Vec::new());
                }
                best.1.push(format);
            }
            (!best.1.is_empty()).then_some((sample, best.1))
        })
    }
}

fn date_in(text: &str, format: &DateFormat) -> Option<String> {
    let iso = as_iso_date(text).map(String::from);
    iso.or_else(|| Some(format.readings(text).pop()?.iso))
}

/// The remedy for dates in one of these formats.
pub(super) fn dating(range: &str, formats: &[DateFormat]) -> String {
    let line = |format: &DateFormat| format!("`DATE {range} {}`", spell_name(format.as_str()));
    let lines: Vec<String> = formats.iter().take(2).map(line).collect();
    format!("first make ISO dates with {}", lines.join(" or "))
}
