//! Numbers as people write them: `1,234.50`, `₩8,000`, `(300)`, `12%`. No digit is rounded.

use super::MAX_VALUE;
use super::plain::{split_digits, split_exponent};

/// The plain form of a trimmed text whose decimal mark is `point`; `None` if it is no number.
pub(crate) fn read_number(text: &str, point: char) -> Option<String> {
    let text: String = text.chars().map(simplified).collect();
    let (negative, rest) = without_sign_and_currency(&text)?;
    let (mut digits, rest) = whole_part(rest, point)?;
    let (fraction, rest) = rest
        .strip_prefix(point)
        .map_or(Some(("", rest)), split_digits)?;
    let (power, rest) = split_exponent(rest)?;
    let percent = match rest {
        "" | " " => 0,
        "%" | " %" => 2,
        _ => return None,
    };
    let whole_digits = power.saturating_add(digits.len() as i64 - percent);
    digits += fraction;
    if digits.is_empty() {
        return None;
    }
    plain(negative, &digits, whole_digits)
}

/// Full-width forms as ASCII, any minus as `-`, any apostrophe as `'`, and any currency sign as `$`.
fn simplified(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '−' => '-',
        '’' => '\'',
        // Unicode's currency symbols, written out so that a stored step reads the same for ever.
        '¢'..='¥' | '֏' | '؋' | '\u{7fe}' | '\u{7ff}' | '৲' | '৳' | '৻' | '૱' | '௹' | '฿' | '៛' => {
            '$'
        }
        '₠'..='\u{20cf}' | '꠸' | '﷼' | '﹩' | '￠' | '￡' | '￥' | '￦' => '$',
        '\u{11fdd}'..='\u{11fe0}' | '\u{1e2ff}' | '\u{1ecb0}' => '$',
        _ => c,
    }
}

/// Whether it is negative, by a sign or by parentheses, and what is left without one currency sign.
fn without_sign_and_currency(text: &str) -> Option<(bool, &str)> {
    fn signed(text: &str) -> (Option<bool>, &str) {
        if let Some(inside) = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            return (Some(true), inside);
        }
        text.strip_prefix(['-', '+'])
            .map_or((None, text), |rest| (Some(text.starts_with('-')), rest))
    }
    let (mut negative, mut rest) = signed(text);
    if let Some(after) = rest.strip_prefix('$') {
        let (later, after) = signed(after.trim_start());
        if negative.is_some() && later.is_some() {
            return None;
        }
        (negative, rest) = (negative.or(later), after);
    } else if let Some(before) = rest.strip_suffix('$') {
        rest = before.trim_end();
    }
    Some((negative == Some(true), rest.trim_start()))
}

/// The digits before the decimal mark, and the rest. The last group has three digits, the others
/// two or three, and the first one to three with no leading zero. One mark parts them all, for the
/// comma of `1 234,567` is a decimal mark.
fn whole_part(text: &str, point: char) -> Option<(String, &str)> {
    let Some((first, mut rest)) = split_digits(text) else {
        return Some((String::new(), text));
    };
    let marks = [if point == '.' { ',' } else { '.' }, ' ', '\''];
    let (mut digits, mut last) = (first.to_owned(), None);
    let mark = rest.chars().next().filter(|mark| marks.contains(mark));
    while let Some((group, after)) = mark.and_then(|mark| split_digits(rest.strip_prefix(mark)?)) {
        if !(2..=3).contains(&group.len()) {
            return None;
        }
        digits += group;
        (last, rest) = (Some(group), after);
    }
    let is_well_grouped =
        last.is_none_or(|last| last.len() == 3 && first.len() <= 3 && !first.starts_with('0'));
    is_well_grouped.then_some((digits, rest))
}

/// `digits` with the decimal point after `whole_digits` of them, and no needless zero.
fn plain(negative: bool, digits: &str, whole_digits: i64) -> Option<String> {
    let significant = digits.trim_start_matches('0');
    let whole_digits = whole_digits.saturating_sub((digits.len() - significant.len()) as i64);
    let significant = significant.trim_end_matches('0');
    if significant.is_empty() {
        return Some("0".into());
    }
    let count = usize::try_from(whole_digits.unsigned_abs())
        .ok()
        .filter(|&count| count < MAX_VALUE)?;
    let sign = if negative { "-" } else { "" };
    Some(match significant.split_at_checked(count) {
        _ if whole_digits <= 0 => [sign, "0.", &"0".repeat(count), significant].concat(),
        Some((whole, fraction)) if !fraction.is_empty() => [sign, whole, ".", fraction].concat(),
        _ => [sign, significant, &"0".repeat(count - significant.len())].concat(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them_and_exactly() {
        for (text, number) in [
            ("1,234.50", "1234.5"),
            ("₩8,000", "8000"),
            ("-$4.00", "-4"),
            ("$ -4", "-4"),
            ("12 500 €", "12500"),
            ("1’234'567", "1234567"),
            ("1,23,456", "123456"),
            ("($ 300)", "-300"),
            ("$ (1,234.50)", "-1234.5"),
            ("−5", "-5"),
            ("+ 5", "5"),
            ("12.5 %", "0.125"),
            ("(5%)", "-0.05"),
            ("1e3", "1000"),
            ("1.5E-3", "0.0015"),
            (".5", "0.5"),
            ("007", "7"),
            ("-0.00", "0"),
            ("１２３．５", "123.5"),
            ("123456789012345678901.10", "123456789012345678901.1"),
        ] {
            assert_eq!(read_number(text, '.').as_deref(), Some(number), "{text}");
        }
        assert_eq!(read_number("1.234,5", ',').as_deref(), Some("1234.5"));
    }

    #[test]
    fn what_is_in_doubt_is_no_number() {
        let doubtful = [
            "1,5",
            "0,123",
            "12,34",
            "1234,567",
            "1,2345",
            "12²",
            "5$5",
            "$5$",
            "5.",
            "1.2.3",
            "(-5)",
            "--5",
            "-$(5)",
            "1 234,567",
        ];
        for text in
            doubtful
                .into_iter()
                .chain(["-", "$", "%", "e3", "1e", "1e99999", "n/a", "2026-01-02"])
        {
            assert_eq!(read_number(text, '.'), None, "{text}");
        }
        assert_eq!(read_number("1.5", ','), None);
    }
}
