//! Tags, relative steps, `pick` and `pull`.

use crate::scratch::Scratch;

const START: &str = "SET A1 tea\nSET A2 rice\nSET A3 soup\nsave base\n";

fn with_base() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&[], START);
    scratch
}

#[test]
fn a_relative_step_goes_back_along_the_current_line() {
    let scratch = with_base();
    let script =
        "undo\nSET A3 stew\nPRINT A3 @-0\nPRINT A3 @-1\nrecipe --at -2\nrevert -2\nPRINT A1";
    assert_eq!(
        scratch.ok(&["base"], script),
        "stew\nEMPTY\nSET A1 tea\nEMPTY\n"
    );
    scratch.refuses(&["base"], "goto -4", &["-3 is the empty table"]);
}

#[test]
fn a_tag_can_be_put_on_any_step_and_taken_off_again() {
    let scratch = with_base();
    scratch.ok(&["base"], "tag first -2\ntag gone\nuntag gone\nsave");
    assert_eq!(
        scratch.ok(&["base"], "recipe --at first\nPRINT A3"),
        "SET A1 tea\nsoup\n"
    );
    assert_eq!(scratch.ok(&["base"], "tags").lines().count(), 1);
    scratch.refuses(&["base"], "untag frist", &["did you mean `first`"]);
    scratch.refuses(&["base"], "tag far 9", &["step 9 does not exist"]);
}
