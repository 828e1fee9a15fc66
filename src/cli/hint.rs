//! The hint after a half-typed line, from the command's signature.

use crate::command::lookup;
use crate::syntax::Progression;

/// The arguments still to come, in each form that the words so far fit.
pub(super) fn arguments_to_come(line: &str) -> Option<String> {
    let line = start_of_amends_edit(line).map_or(line, |start| &line[start..]);
    let signature = lookup(line.split_whitespace().next()?)?;
    let gap = if line.ends_with(char::is_whitespace) {
        ""
    } else {
        " "
    };
    // The word being typed counts as whole.
    let line = format!("{line}{gap}");
    let progressions = Progression::all(signature, &line)
        .into_iter()
        .filter(|form| form.start == line.len());
    let mut forms: Vec<String> = progressions
        .map(|form| form.to_come(signature))
        .filter(|rest| !rest.is_empty())
        .collect();
    forms.dedup();
    (!forms.is_empty()).then(|| format!("{gap}{}", forms.join("  |  ")))
}

/// Where the edit starts in `amend 3 SET B2`, once some of it has been typed.
pub(super) fn start_of_amends_edit(line: &str) -> Option<usize> {
    let mut words = line.split_whitespace().filter(|it| !it.starts_with("--"));
    let (name, _step, first) = (words.next()?, words.next()?, words.next()?);
    // The word is a slice of the line.
    (lookup(name)?.name == "amend").then(|| first.as_ptr().addr() - line.as_ptr().addr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_shows_the_arguments_still_to_come() {
        for (line, hint) in [
            ("update", " ROW COL VALUE  |  OLD NEW"),
            ("update rice ", "NEW"),
            ("amend 3 --before update rice ", "NEW"),
            ("insert col ", "COLUMN [N]"),
            ("print 1 ", "COL [@STEP]"),
            ("keep rows where [Unit price] ", "TEST [AND|OR]"),
            ("delete rows where * in a b or ", "CONDITION"),
            (
                "number [a b] ",
                "[--decimal ,] [--unit TEXT[=FACTOR]] [--marks NAME] [--as-mark VALUE] [--any-mark] [--missing VALUE]",
            ),
        ] {
            assert_eq!(arguments_to_come(line).unwrap(), hint, "{line}");
        }
        assert_eq!(arguments_to_come("merges B1"), None);
    }
}
