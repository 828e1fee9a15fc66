//! The hint after a half-typed line, from the command's signature.

use crate::command::lookup;
use crate::syntax::Progression;

/// The arguments still to come, in each form that the words so far fit.
pub(super) fn arguments_to_come(line: &str) -> Option<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_shows_the_arguments_still_to_come() {
        for (line, hint) in [
            ("update", " ROW COL VALUE  |  OLD NEW"),
            ("update rice ", "NEW"),
            ("insert col ", "COLUMN [N]"),
            ("print 1 ", "COL [@STEP]"),
            ("keep rows where [Unit price] ", "TEST [AND|OR]"),
            ("delete rows where * in a b or ", "CONDITION"),
            (
                "number [a b] ",
                "[--decimal ,] [--unit TEXT[=FACTOR]] [--marks NAME] [--as-mark VALUE] [--missing VALUE]",
            ),
        ] {
            assert_eq!(arguments_to_come(line).unwrap(), hint, "{line}");
        }
        assert_eq!(arguments_to_come("merges B1"), None);
    }
}
