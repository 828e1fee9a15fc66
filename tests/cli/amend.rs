//! `amend`, and opening a session whose past has been changed many times.

use crate::scratch::Scratch;

const TABLE: &str = "k,v\na,1\nb,2\nc,3\nd,4\n";

/// The session `s`, which has imported the table as step 1 and then run the script.
fn after(script: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", TABLE);
    scratch.ok(&["in.csv"], format!("{script}\nsave s"));
    scratch
}

/// With `|` between the rows.
fn table(scratch: &Scratch, args: &[&str], script: &str) -> String {
    let csv = scratch.ok(&[args, &["-o", "-"]].concat(), script);
    csv.trim_end().replace('\n', "|")
}

#[test]
fn an_open_list_keeps_to_the_last_row_of_a_full_table_when_a_sort_is_put_before_it() {
    let scratch = after("RESIZE 5 2\nDELETE ROWS 5:\namend 3 --before SORT [v] DESC");
    assert_eq!(table(&scratch, &["s"], ""), "k,v|c,3|b,2|a,1");
    let recipe = scratch.ok(&["s"], "recipe");
    assert!(recipe.contains("DELETE ROW 2,6:\n"), "{recipe}");
    assert_eq!(table(&scratch, &["in.csv"], &recipe), "k,v|c,3|b,2|a,1");
}

#[test]
fn the_table_is_as_if_that_edit_had_been_typed_and_both_recipes_give_it() {
    for (script, wanted) in [
        (
            "DELETE ROW 2\nSET B4 9\namend 2 DELETE ROW 3:4",
            "k,v|a,1|d,9",
        ),
        (
            "SORT [v] DESC\nSET B2 9\namend 2 --before DELETE ROW 2",
            "k,v|d,9|c,3|b,2",
        ),
        (
            "SET B2 x\namend 2 SET B3 y\namend 2 SET B4 z",
            "k,v|a,1|b,2|c,z|d,4",
        ),
        (
            "SET B2 x\namend 2 SET B3 y\namend 3 SET B4 z\nrevert 4",
            "k,v|a,1|b,y|c,3|d,4",
        ),
        (
            "SET B2 x\namend 2 --before SET B3 y\namend 2 --before SET B3 z\nrevert 2",
            "k,v|a,1|b,z|c,3|d,4",
        ),
        (
            "SET B2 x\nrevert 2\namend 3 SET B3 y",
            "k,v|a,x|b,y|c,3|d,4",
        ),
        (
            "INSERT ROW 2\nPUT A2 e 5\namend 2 INSERT ROW 5",
            "k,v|a,1|b,2|c,3|e,5|d,4",
        ),
        (
            "INSERT ROW 2\nPUT A2 e 5\namend 2 INSERT ROW 3 2\nPUT A4 f 6",
            "k,v|a,1|e,5|f,6|b,2|c,3|d,4",
        ),
        (
            "COMPUTE [w] = [v] * 2\nSET C2 0\namend 2 COMPUTE [w] = [v] * 3",
            "k,v,w|a,1,0|b,2,6|c,3,9|d,4,12",
        ),
        (
            "DELETE ROW 4:5\nUNPIVOT B AS m n\nSET C3 9\namend 3 UNPIVOT B AS what n",
            "k,what,n|a,v,1|b,v,9",
        ),
    ] {
        let scratch = after(script);
        assert_eq!(table(&scratch, &["in.csv"], script), wanted, "{script}");
        assert_eq!(table(&scratch, &["s"], ""), wanted, "{script}");
        let recipe = scratch.ok(&["s"], "recipe");
        assert_eq!(table(&scratch, &["in.csv"], &recipe), wanted, "{recipe}");
        assert_eq!(
            table(&scratch, &["in.csv", "--like", "s"], ""),
            wanted,
            "{script}"
        );
        scratch.ok(&["verify", "s"], "");
    }
}

#[test]
fn a_refused_amend_says_why_and_leaves_no_step() {
    let scratch =
        after("DELETE ROW 2\nSET B4 9\nRENAME B n\nSORT [n]\nSET A1 x\nrevert 6\namend 3 SET B4 8");
    for (line, words) in [
        (
            "amend 2 DELETE ROW 5",
            &["later step 8", "no longer exist"][..],
        ),
        ("amend 4 RENAME B m", &["later step 5", "`revert 5`"]),
        ("amend 2 SORT [n]", &["[n]"]),
        ("amend 2 SUB (a) \\1", &["$"]),
        ("amend 1 TRIM", &["import", "--like"]),
        ("amend 1 --before TRIM", &["--like"]),
        ("amend 2 import in.csv", &["--like"]),
        ("amend 2 undo", &["one edit"]),
        ("amend 6 TRIM", &["reverted"]),
        ("amend 0 TRIM", &["step 0"]),
        ("amend 3", &["amend 3 SET B4 8"]),
        ("revert 3", &["`revert 8`"]),
    ] {
        scratch.refuses(&["s"], line, words);
        let ran = scratch.run(&["s", "--keep-going"], format!("{line}\nhistory 1"));
        assert!(ran.stdout.starts_with("8 "), "{line}: {}", ran.stdout);
    }
}

#[test]
fn a_dry_run_tells_what_would_differ_wherever_its_option_stands() {
    let scratch = after("SET B2 7\nUPDATE 7 8");
    for line in ["amend 2 --dry-run PUT B2 5", "amend 2 PUT B2 5 --dry-run"] {
        let said = scratch.ok(&["s"], format!("{line}\nPRINT B2"));
        assert!(said.contains("B2  \"8\" -> \"5\""), "{said}");
        assert!(
            said.ends_with("step 3 (UPDATE 7 8) changes 0 cells, not 1\n8\n"),
            "{said}"
        );
    }
}

#[test]
fn history_diff_and_blame_tell_of_it() {
    let scratch = after("SET B2 7\nUPDATE 5 6\namend 2 SET B3 5");
    let ask = |line: &str| scratch.ok(&["s"], line);
    assert!(ask("history").contains("SET B2 7  (amended by 4)"));
    assert_eq!(ask("diff"), "B2  \"7\" -> \"1\"\nB3  \"2\" -> \"6\"\n");
    assert_eq!(
        ask("blame B3"),
        "3  UPDATE 5 6        turned \"5\" into \"6\"\n4  amend 2 SET B3 5  wrote \"5\" in B3\n"
    );
    assert!(ask("blame B2").starts_with("4  amend 2 SET B3 5  turned \"7\" into \"1\""));
}

#[test]
fn a_lookup_in_the_past_takes_the_rows_that_the_table_had_then() {
    let scratch = after("TRIM\nDELETE ROW 3:5");
    scratch.write("names.csv", "k,name\na,Ann\nd,Di\n");
    scratch.ok(&["s"], "amend 2 LOOKUP [k] names.csv\nsave");
    std::fs::remove_file(scratch.path("names.csv")).unwrap();
    assert_eq!(
        table(&scratch, &["s"], "revert 3"),
        "k,v,name|a,1,Ann|b,2,|c,3,|d,4,Di"
    );
}

#[test]
fn an_amend_is_picked_and_pulled_as_an_amend() {
    let scratch = after("SET B2 7\nINSERT ROW 2");
    let picked = "amend 2 SET B3 8\nundo\nSET A2 new\npick 4";
    let wanted = "k,v|new,|a,1|b,8|c,3|d,4";
    assert_eq!(table(&scratch, &["s"], picked), wanted);
    let gone = "amend 2 SET B3 8\ngoto 1\npick 4";
    scratch.refuses(&["s"], gone, &["amends step 2", "`pick 2`"]);

    scratch.ok(&["s"], "SET A2 new\nsave ours");
    scratch.ok(
        &["s"],
        "SET B6 x\namend 2 SET B3 8\namend 4 SET B6 4\nsave theirs",
    );
    for (own, other) in [("ours", "theirs"), ("theirs", "ours")] {
        let pull = format!("pull {other}");
        assert_eq!(table(&scratch, &[own], &pull), wanted);
        let recipe = scratch.ok(&[own], format!("{pull}\nrecipe"));
        assert!(recipe.starts_with("SET B3 8\nINSERT ROW 2\n"), "{recipe}");
        assert_eq!(recipe.lines().count(), 4, "{recipe}");
    }
}

#[test]
fn a_log_that_is_cut_anywhere_has_each_amend_whole_or_not_at_all() {
    let scratch = after("DELETE ROW 2\nUNPIVOT B AS m n");
    std::fs::copy(
        scratch.path("sessions/s.cellog"),
        scratch.path("log.cellog"),
    )
    .unwrap();
    let (start, mut tables) = (scratch.read("log.cellog").len(), Vec::new());
    for line in [
        "",
        "amend 2 DELETE ROW 3",
        "SET C2 x",
        "amend 2 DELETE ROW 4",
    ] {
        tables.push(table(&scratch, &["--log", "log.cellog"], line));
    }
    let (log, mut seen) = (scratch.read("log.cellog"), Vec::new());
    for length in (start..log.len()).step_by(5).chain([log.len()]) {
        scratch.write("cut.cellog", &log[..length]);
        seen.push(table(&scratch, &["cut.cellog"], ""));
    }
    seen.dedup();
    assert_eq!(seen, tables);
}

#[test]
fn a_session_with_shortcuts_opens_with_the_table_of_every_step() {
    let script = "DELETE ROW 2\nSET B2 EMPTY\nSET B3 9\nUNPIVOT B AS m n\nSORT [n]\n\
                  revert 2\nSET A2 first\nDELETE ROWS WHERE [n] = 4\nSET B3 second\n\
                  revert 3\nSET B3 third\namend 4 SET B3 0\nSET C2 fourth\nrevert 13";
    let scratch = after(script);
    assert!(scratch.ok(&["s"], "log").contains("(where the rows"));
    for step in 1..=15 {
        let goto = format!("goto {step}");
        let live = table(&scratch, &["in.csv"], &format!("{script}\n{goto}"));
        assert_eq!(table(&scratch, &["s"], &goto), live, "step {step}");
    }
}

#[test]
fn a_revert_or_an_amend_leaves_no_later_step_with_a_new_doubt() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "k,v\na,24/03/2026\nb,01/12/2026\nc,05/01/2025\n");
    scratch.ok(&["in.csv"], "DATE [v] %d/%m/%Y\nSORT [v]\nsave s");
    for line in ["revert 2", "amend 2 TRIM", "revert 2 --dry-run"] {
        scratch.refuses(&["s"], line, &["later step 3", "doubt", "`revert 3`"]);
    }
    let accepted = "SET A2 x\nMERGE B2:B3\nCOMPUTE [v] = [k]\nsave accepted";
    scratch.ok(&["in.csv", "--accept"], accepted);
    scratch.ok(&["accepted"], "amend 2 SET A2 y\nrevert 5");
}

#[test]
fn a_session_opens_again_after_an_amend_of_a_lookup_whose_column_was_edited() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "k\n1\n2\n");
    scratch.write("old.csv", "k,name\n1,Ana\n2,Bo\n");
    scratch.write("new.csv", "k,name\n1,Ann\n2,Bob\n");
    scratch.ok(
        &["a.csv"],
        "LOOKUP [k] old.csv\nSET B3 Cy\namend 2 LOOKUP [k] new.csv\nsave s",
    );
    assert_eq!(scratch.ok(&["s"], "PRINT 2 2\nPRINT 3 2"), "Ann\nCy\n");
}
