//! The hint after a half-typed line, from the forms in the command catalog.

use crate::command::{last_word, lookup};

/// The arguments still to come, in each form that the words so far fit.
pub(super) fn arguments_to_come(line: &str) -> Option<String> {
    let (mut words, start, _) = last_word(line);
    let at_new_word = start == line.len();
    words.extend((!at_new_word).then_some(&line[start..]));
    let (name, typed) = words.split_first()?;
    let to_come = |form: &&str| {
        let (plain, options) = form.split_at(form.find("[--").unwrap_or(form.len()));
        let mut slots = plain.split_whitespace();
        let mut typed = typed.iter().take_while(|word| !word.starts_with("--")).peekable();
        while let Some(word) = typed.next() {
            let (slot, is_number) = (slots.next()?.trim_matches(['[', ']']), word.parse::<u32>().is_ok());
            let is_keyword = matches!(slot, "DOWN" | "RIGHT")
                || (matches!(slot, "ROW" | "COL") && form.contains(['N', 'T']) && !form.contains("ROW COL"));
            match slot {
                _ if is_keyword && !slot.starts_with(&word.to_uppercase()) => return None,
                "ROW" | "COL" if !is_keyword && !is_number => return None,
                "RANGE" if is_number => return None,
                "CELL" if is_number && typed.next().is_none() => {
                    return Some(["COL"].into_iter().chain(slots).collect::<Vec<_>>().join(" "));
                }
                _ => {}
            }
        }
        Some(
            slots
                .chain(Some(options).filter(|_| !line.contains(" --")))
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end()
                .to_owned(),
        )
    };
    let mut forms: Vec<String> =
        lookup(name)?.forms.iter().filter_map(to_come).filter(|form| !form.is_empty()).collect();
    forms.dedup();
    (!forms.is_empty()).then(|| format!("{}{}", if at_new_word { "" } else { " " }, forms.join("  |  ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_shows_the_arguments_still_to_come() {
        assert_eq!(arguments_to_come("update").unwrap(), " ROW COL VALUE  |  OLD NEW");
        assert_eq!(arguments_to_come("update rice ").unwrap(), "NEW");
        assert_eq!(arguments_to_come("insert col ").unwrap(), "LETTER [COUNT]");
        assert_eq!(arguments_to_come("print 1 ").unwrap(), "COL [@STEP]");
        assert_eq!(arguments_to_come("blame B1"), None);
    }
}
