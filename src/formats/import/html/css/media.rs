//! Whether a media query, such as `screen and (min-width: 768px)`, holds on a wide screen.

use cssparser::{ParseError, Parser, Token};

use crate::formats::import::indents;

/// That of the screen, in CSS pixels.
const WIDTH: f32 = 1920.0;
const HEIGHT: f32 = 1080.0;

/// `queries` are parted by commas, and one must hold. No query at all always does.
pub(super) fn holds(queries: &str) -> bool {
    let queries = queries.to_ascii_lowercase();
    let mut input = Parser::new(&queries);
    input.is_exhausted()
        || input
            .parse_comma_separated_ignoring_errors(condition)
            .contains(&true)
}

/// Kinds of medium and conditions in brackets, joined by `and` or by `or`, perhaps after a `not`.
fn condition(input: &mut Parser) -> Result<bool, ParseError<()>> {
    let (mut parts, mut is_negated, mut needs_all) = (Vec::new(), false, true);
    while let Ok(token) = input.next().cloned() {
        match token {
            Token::Ident(word) => match &*word {
                "not" => is_negated = true,
                "or" => needs_all = false,
                "and" | "only" => {}
                medium => parts.push(matches!(medium, "all" | "screen")),
            },
            Token::ParenthesisBlock => parts.push(input.parse_nested_block(in_brackets)?),
            _ => return Err(ParseError::unexpected_token()),
        }
    }
    let holds = match needs_all {
        true => !parts.contains(&false),
        false => parts.contains(&true),
    };
    Ok(holds != is_negated)
}

fn in_brackets(input: &mut Parser) -> Result<bool, ParseError<()>> {
    let start = input.state();
    while input.next().is_ok() {}
    let text = input.slice_from(start.position()).trim();
    if text.starts_with('(') || text.starts_with("not ") {
        input.reset(&start);
        return condition(input);
    }
    Ok(feature(text).unwrap_or(false))
}

/// `min-width: 40em`, `400px <= width < 700px` or `orientation: landscape`. One that is not known
/// does not hold.
fn feature(text: &str) -> Option<bool> {
    if let Some((name, value)) = text.split_once(':') {
        let (name, value) = (name.trim(), value.trim());
        return Some(match (name.split_once('-'), name, value) {
            (Some(("min", name)), ..) => amount(name)? >= amount(value)?,
            (Some(("max", name)), ..) => amount(name)? <= amount(value)?,
            (_, "orientation", "landscape")
            | (_, "hover" | "any-hover", "hover")
            | (_, "pointer" | "any-pointer", "fine")
            | (_, _, "light" | "no-preference") => true,
            _ => amount(name)? == amount(value)?,
        });
    }
    let sides = text.split(['<', '=', '>']).filter(|side| !side.is_empty());
    let sides: Vec<f32> = sides
        .map(|side| amount(side.trim()))
        .collect::<Option<_>>()?;
    let signs = text.split(|c| !matches!(c, '<' | '=' | '>'));
    let signs = signs.filter(|sign| !sign.is_empty());
    Some(signs.zip(sides.windows(2)).all(|(sign, pair)| {
        (sign.contains('<') && pair[0] < pair[1])
            || (sign.contains('=') && pair[0] == pair[1])
            || (sign.contains('>') && pair[0] > pair[1])
    }))
}

/// A length, or a measure of the screen by its name, in pixels.
fn amount(word: &str) -> Option<f32> {
    match word.trim_start_matches("device-") {
        "width" => Some(WIDTH),
        "height" => Some(HEIGHT),
        length => Some(indents::points(length)? / 0.75),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_judged_for_a_wide_screen() {
        for query in [
            "",
            "ALL",
            "print, screen",
            "not print",
            "only screen and (min-width:48em) and (orientation: landscape)",
            "not all and (max-width: 600px)",
            "(width >= 640px)",
            "(600px < width <= 3000px)",
            "((max-width: 1px) or (min-height: 1px))",
        ] {
            assert!(holds(query), "{query}");
        }
        for query in [
            "print",
            "screen and (max-width: 767.98px)",
            "(min-width: 768px) and (max-width: 991px)",
            "(width < 40rem)",
            "(prefers-color-scheme: dark)",
            "(-ms-high-contrast: none)",
            "screen 3",
        ] {
            assert!(!holds(query), "{query}");
        }
    }
}
