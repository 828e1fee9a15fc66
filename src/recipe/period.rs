//! The parts of a text that change from one edition of a report to the next: numbers and months.

use std::sync::LazyLock;

use regex::Regex;

/// A number, or an English month. Other languages' months mostly have a number or start alike.
const PERIOD: &str = r"(?i)\d+|\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b";

static PERIODS: LazyLock<Regex> = LazyLock::new(|| Regex::new(PERIOD).expect("it is a pattern"));

/// Whether two texts differ in nothing but their numbers and months.
pub(crate) fn same_but_for_period(a: &str, b: &str) -> bool {
    PERIODS.split(a).eq(PERIODS.split(b))
}
