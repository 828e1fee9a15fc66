//! The parts of a text that change from one edition of a report to the next: numbers and months.
//!
//! `LIKE` goes by these rules, so they are part of the session format and never change.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::months::whole_names;

const SHORT_MONTHS: &str = "jan feb mar apr jun jul aug sep sept oct nov dec";

static MONTH_SET: LazyLock<HashSet<&str>> =
    LazyLock::new(|| whole_names().chain(SHORT_MONTHS.split(' ')).collect());

/// Beside a number, one of these is a part of the date.
pub(crate) const WEEKDAYS: &str = "mon tue tues wed thu thur thurs fri sat sun \
    monday tuesday wednesday thursday friday saturday sunday";

/// Words that make a period of the number beside them.
const UNITS: &str = "q h w fy wk week month day quarter period 년 월 일 주 분기 年 月 日 季度";

#[derive(PartialEq)]
enum PeriodToken<'a> {
    Number(&'a str),
    Month,
    Weekday,
    Other(&'a str),
}

/// The runs of digits, the runs of letters and the signs of a text in lower case. White space and
/// footnote marks are left out, and so is the ending of `1st`.
fn tokens(mut rest: &str) -> Vec<PeriodToken<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let numeral = run(|c| "一二三四五六七八九十".contains(c));
        let is_numeral = numeral > 0 && rest[numeral..].starts_with('月');
        let length = match first {
            '0'..='9' => run(|c| c.is_ascii_digit()),
            _ if is_numeral => numeral,
            _ if first.is_alphabetic() => run(char::is_alphabetic),
            _ => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        let follows_number = matches!(tokens.last(), Some(PeriodToken::Number(_)));
        match word {
            _ if first.is_ascii_digit() || is_numeral => tokens.push(PeriodToken::Number(word)),
            _ if first.is_whitespace() => {}
            "*" | "†" | "‡" | "\u{200b}" | "\u{feff}" => {}
            "st" | "nd" | "rd" | "th" if follows_number => {}
            _ if MONTH_SET.contains(word) => tokens.push(PeriodToken::Month),
            _ => tokens.push(PeriodToken::Other(word)),
        }
    }
    if tokens
        .iter()
        .any(|token| matches!(token, PeriodToken::Number(_)))
    {
        for token in &mut tokens {
            if matches!(*token, PeriodToken::Other(word) if WEEKDAYS.split(' ').any(|day| day == word))
            {
                *token = PeriodToken::Weekday;
            }
        }
    }
    tokens
}

/// What is left of a text without its numbers, months, letter case, spacing and footnote marks.
/// Texts with the same outline are alike.
pub(crate) fn outline(text: &str) -> String {
    let lower = text.to_lowercase();
    let parts = tokens(&lower).into_iter().map(|token| match token {
        PeriodToken::Number(_) => "0",
        PeriodToken::Month => "M",
        PeriodToken::Weekday => "W",
        PeriodToken::Other(word) => word,
    });
    parts.collect()
}

/// Whether it names a period, as `Jan`, `Sales 2026` and `Q3` do and `Address 2` does not.
pub(crate) fn is_dated(text: &str) -> bool {
    let lower = text.to_lowercase();
    let tokens = tokens(&lower);
    let is_date = |token: &PeriodToken| match *token {
        PeriodToken::Number(digits) => {
            matches!(digits.len(), 4 | 6 | 8) && matches!(digits.get(..2), Some("19" | "20"))
        }
        PeriodToken::Month | PeriodToken::Weekday => true,
        PeriodToken::Other(_) => false,
    };
    let is_counted = |pair: &[PeriodToken]| match *pair {
        [PeriodToken::Number(_), PeriodToken::Other(word)]
        | [PeriodToken::Other(word), PeriodToken::Number(_)] => {
            UNITS.split(' ').any(|unit| unit == word)
        }
        _ => false,
    };
    tokens.iter().any(is_date) || tokens.windows(2).any(is_counted)
}

/// The first year that it names.
pub(crate) fn year(text: &str) -> Option<&str> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.find(|digits| digits.len() == 4 && matches!(&digits[..2], "19" | "20"))
}

/// Whether a header may be another in the next edition: it is dated, or a number such as a day's.
pub(crate) fn is_changing(header: &str) -> bool {
    is_dated(header)
        || (header.contains(|c: char| c.is_ascii_digit()) && !header.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_only_in_their_period_are_alike() {
        for (a, b) in [
            ("Sales in March 2026", "sales in  MAY 2027*"),
            ("2019년 01월 입국", "2020년 2월 입국"),
            ("1st quarter", "2nd quarter"),
            ("1 / Mon", "1 / Thursday"),
            ("十二月", "1月"),
            ("Umsatz März", "Umsatz April"),
        ] {
            assert_eq!(outline(a), outline(b));
            assert!(is_dated(a), "{a}");
        }
    }

    #[test]
    fn words_that_only_start_like_a_month_are_no_period() {
        assert_ne!(outline("Margin"), outline("March"));
        assert_ne!(outline("Mon"), outline("Tue"));
        assert_ne!(outline("2026"), outline("2026 %"));
        for text in ["Market", "Address 2", "Rate per 100,000", "", "十"] {
            assert!(!is_changing(text), "{text}");
        }
    }
}
