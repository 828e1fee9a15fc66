//! `note`: why a step was made.

use crate::scratch::Scratch;

fn noted() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", "k,v\ntea,1\n");
    let script =
        "SET B2 2\nSET B2 3\nnote \"counted\\nagain\"\nnote 2 first\nnote 2 \"a slip\"\nsave s";
    scratch.ok(&["in.csv"], script);
    scratch
}

#[test]
fn a_note_is_shown_with_its_step_and_is_no_step() {
    let scratch = noted();
    let ask = |line: &str| scratch.ok(&["s"], line);
    let history = ask("history");
    assert!(history.contains("SET B2 2\n   # a slip\n3 "), "{history}");
    assert!(ask("blame B2").contains("# counted\\nagain"));
    assert_eq!(ask("history --find SLIP").lines().count(), 2);
    assert_eq!(ask("history --find first"), "");
    assert!(ask("log").contains("note 2 first"));
    assert_eq!(ask("undo\nPRINT B2"), "2\n");
    assert!(!ask("note 2 \"\"\nhistory").contains("slip"));
    assert!(ask("undo\nSET A2 x\npick 3\nblame B2").contains("counted"));
}

#[test]
fn a_recipe_has_the_notes_as_comments_and_still_runs() {
    let scratch = noted();
    assert_eq!(
        scratch.ok(&["s"], "recipe"),
        "# a slip\nSET B2 2\n# counted\n# again\nSET B2 3\n"
    );
    let checked = scratch.ok(&["s"], "recipe --checked");
    assert!(
        checked.contains("# step 2, SET B2 2: a slip\n"),
        "{checked}"
    );
    assert_eq!(scratch.ok(&["in.csv", "-o", "-"], checked), "k,v\ntea,3\n");
}

#[test]
fn a_note_needs_a_step_and_a_text() {
    let scratch = noted();
    scratch.refuses(&[], "note why", &["step 0"]);
    scratch.refuses(&["s"], "note 9 why", &["does not exist"]);
    scratch.refuses(&["s"], "note 2", &["needs a text"]);
    scratch.refuses(&["s"], "note two words", &["quotes"]);
    scratch.refuses(&["s"], "note 2 two words", &["quote"]);
}

#[test]
fn a_pull_brings_notes_and_loses_none() {
    let scratch = noted();
    scratch.ok(&["s"], "note 3 ours\nsave ours");
    let script = "note 2 better\nnote 3 theirs\nSET A2 rice\nnote new\nsave theirs";
    scratch.ok(&["s"], script);
    scratch.ok(&["ours"], "pull theirs\npull theirs\nsave");
    for session in ["ours", "theirs"] {
        assert_eq!(
            scratch.ok(&[session], "pull ours\nrecipe"),
            "# better\nSET B2 2\n# ours; theirs\nSET B2 3\n# new\nSET A2 rice\n"
        );
    }
}
