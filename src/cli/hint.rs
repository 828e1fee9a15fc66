//! The hint after a half-typed line, from the forms in the command catalog.

use crate::command::{Expects, Spec, last_word, lookup};

/// The arguments still to come, in each form that the words so far fit.
pub(super) fn arguments_to_come(line: &str) -> Option<String> {
    let (mut words, start, _) = last_word(line);
    let at_new_word = start == line.len();
    words.extend((!at_new_word).then_some(&line[start..]));
    let (name, typed) = words.split_first()?;
    let spec = lookup(name)?;
    let mut forms: Vec<String> = spec
        .forms
        .iter()
        .filter_map(|form| rest_of(form, typed, spec))
        .filter(|rest| !rest.is_empty())
        .collect();
    forms.dedup();
    (!forms.is_empty()).then(|| {
        format!(
            "{}{}",
            if at_new_word { "" } else { " " },
            forms.join("  |  ")
        )
    })
}

/// What is left of `form` after the words that were typed; `None` if they do not fit it.
fn rest_of(form: &str, typed: &[&str], spec: &Spec) -> Option<String> {
    let (plain, options) = form.split_at(form.find("[--").unwrap_or(form.len()));
    let is_option = |word: &&str| word.starts_with("--");
    let is_keyword = |slot| matches!(spec.expects.first(), Some(Expects::OneOf(keywords)) if keywords.contains(&slot));
    // The next one is on top.
    let mut slots: Vec<&str> = plain.split_whitespace().rev().collect();
    for word in typed.iter().take_while(|word| !is_option(word)) {
        match (
            slots.pop()?.trim_matches(['[', ']']),
            word.parse::<u32>().is_ok(),
        ) {
            (slot, _) if is_keyword(slot) => slot.starts_with(&word.to_uppercase()).then_some(())?,
            ("ROW" | "COL", false) | ("RANGE", true) => return None,
            ("CELL", true) => slots.push("COL"),
            _ => {}
        }
    }
    slots.reverse();
    slots.extend((!options.is_empty() && !typed.iter().any(is_option)).then_some(options));
    Some(slots.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_shows_the_arguments_still_to_come() {
        assert_eq!(
            arguments_to_come("update").unwrap(),
            " ROW COL VALUE  |  OLD NEW"
        );
        assert_eq!(arguments_to_come("update rice ").unwrap(), "NEW");
        assert_eq!(arguments_to_come("insert col ").unwrap(), "LETTER [COUNT]");
        assert_eq!(arguments_to_come("print 1 ").unwrap(), "COL [@STEP]");
        assert_eq!(arguments_to_come("blame B1"), None);
    }
}
