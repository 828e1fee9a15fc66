//! Numbers as people write them: `1,234.50`, `₩8,000`, `(300)`, `12%`. No digit is rounded.

use super::MAX_VALUE;
use super::plain::{split_digits, split_exponent};

/// The en dash, and the triangles of Japanese and Korean accounts.
const MINUS_IN_FRONT: [char; 3] = ['–', '△', '▲'];

/// The plain form of a trimmed text whose decimal mark is `point`; `None` if it is no number.
pub(crate) fn read_number(text: &str, point: char) -> Option<String> {
    read_common_number(text, point).or_else(|| read_common_number(&with_usual_minus(text)?, point))
}

/// `4.20-`, `–5`, `△300` or `▲300` with an ordinary minus in front of its digits; `None` if the text
/// has no such sign, or no digit.
fn with_usual_minus(text: &str) -> Option<String> {
    let first_digit = text.find(char::is_numeric)?;
    if text[..first_digit].contains(MINUS_IN_FRONT) {
        return Some(text.replace(MINUS_IN_FRONT, "-"));
    }
    // The minus may come before a currency sign, as in `4,20- €`.
    let unsigned = text
        .trim_end_matches(|c| currency_sign(c).is_some())
        .trim_end();
    let number = unsigned.strip_suffix(|c| simplified(c) == '-' || c == '–')?;
    Some(["-", number.trim_end(), &text[unsigned.len()..]].concat())
}

/// As [`read_number`], but only where a minus or brackets in front make a number negative.
///
/// The other signs may mean something else: `2015-` can be an open span of years, and `▲5%` a rise.
/// So this is the one to ask where nobody has said that the text is a number.
pub(crate) fn read_common_number(text: &str, point: char) -> Option<String> {
    if is_grouped_whole(text, point) {
        let mut digits = String::with_capacity(text.len());
        digits.extend(text.bytes().filter(u8::is_ascii_digit).map(char::from));
        return Some(digits);
    }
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
    let significant = digits.trim_start_matches('0');
    let whole_digits = whole_digits.saturating_sub((digits.len() - significant.len()) as i64);
    if !significant.is_empty() && whole_digits.unsigned_abs() >= MAX_VALUE as u64 {
        return None;
    }
    let mut plain = String::new();
    push_plain(negative, significant, whole_digits, &mut plain);
    Some(plain)
}

/// Whether it is a whole number such as `7`, `1200` or `1,200`. Most figures are, and this is quick to tell.
pub(super) fn is_grouped_whole(text: &str, point: char) -> bool {
    const LONGEST: usize = 30;
    let (bytes, mark) = (text.as_bytes(), if point == '.' { b',' } else { b'.' });
    let is_in_place = |(from_end, byte): (usize, &u8)| match from_end % 4 {
        3 => *byte == mark,
        _ => byte.is_ascii_digit(),
    };
    matches!(bytes.first(), Some(b'1'..=b'9'))
        && bytes.len() <= LONGEST
        && (bytes.iter().all(u8::is_ascii_digit) || bytes.iter().rev().enumerate().all(is_in_place))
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

/// The currency sign that `c` is, if it is one, in its ordinary width.
pub(crate) fn currency_sign(c: char) -> Option<char> {
    (simplified(c) == '$').then_some(match c {
        '＄' | '﹩' => '$',
        '￠' => '¢',
        '￡' => '£',
        '￥' => '¥',
        '￦' => '₩',
        _ => c,
    })
}

/// Whether it may stand around a number: a sign, a bracket, a currency sign or a space.
pub(crate) fn is_dressing(c: char) -> bool {
    MINUS_IN_FRONT.contains(&c) || matches!(simplified(c), '+' | '-' | '(' | ')' | '$' | ' ')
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

/// The digits before the decimal mark, and the rest. If they are grouped, the last group has three
/// digits, the middle ones two or three (as in the Indian `1,23,456`), and the first one to three with
/// no leading zero. All are parted by the same mark, so the comma of `1 234,567` is a decimal mark.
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

/// Appends `digits` with the decimal point after `whole_digits` of them, and no needless zero.
/// Unless the number is zero, `digits` must not start with 0.
pub(super) fn push_plain(negative: bool, digits: &str, whole_digits: i64, text: &mut String) {
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return text.push('0');
    }
    if negative {
        text.push('-');
    }
    let count = whole_digits.unsigned_abs() as usize;
    let zeros = |count| std::iter::repeat_n('0', count);
    if whole_digits <= 0 {
        text.push_str("0.");
        text.extend(zeros(count));
        text.push_str(significant);
    } else if count < significant.len() {
        text.extend([&significant[..count], ".", &significant[count..]]);
    } else {
        text.push_str(significant);
        text.extend(zeros(count - significant.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_of_a_whole_number_is_the_full_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let sign = |_| char::from(b"0123456789,,.."[random.usize(..14)]);
            let text: String = (0..9).map(sign).collect();
            let text = &text[random.usize(..9)..];
            for point in ['.', ','] {
                let signed = read_common_number(&format!("+{text}"), point);
                assert_eq!(read_common_number(text, point), signed, "{text}");
            }
        }
    }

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
            ("–5", "-5"),
            ("4.20-", "-4.2"),
            ("$1,200.00 -", "-1200"),
            ("4.20- €", "-4.2"),
            ("4.20 €-", "-4.2"),
            ("△300", "-300"),
            ("¥▲ 1.5%", "-0.015"),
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
            "-5-",
            "+5-",
            "(5)-",
            "△-5",
            "12.-",
            "1–5",
            "5△",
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
