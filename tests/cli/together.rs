//! Tags, relative steps, `pick` and `pull`.

use crate::scratch::{Scratch, project};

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

#[test]
fn the_recipe_of_an_order_that_was_picked_onto_an_empty_table_runs() {
    let scratch = Scratch::new();
    let script = "PUT A1 a b\nKEEP COLS B,A\nundo\nSET A1:B1 EMPTY\npick 2\nSET A1 c\nrecipe";
    let recipe = scratch.ok(&[], script);
    assert!(recipe.contains("KEEP COLS B,A,C:\n"), "{recipe}");
    assert_eq!(scratch.ok(&[], format!("{recipe}export -")), "c\n");
    for list in ["B,A", "B,D:", "A:"] {
        scratch.refuses(&[], format!("KEEP COLS {list}"), &["nothing would be left"]);
    }
}

/// Works on a copy of `base`, and saves it as `name`.
fn copy(scratch: &Scratch, name: &str, script: &str) {
    // The clock stands still, so it takes an event of its own to part the copies.
    scratch.ok(&["base"], format!("save {name}\n{script}\nsave"));
}

fn csv(scratch: &Scratch, session: &str, script: &str) -> String {
    scratch.ok(&[session], format!("{script}\nexport -"))
}

#[test]
fn a_picked_step_finds_its_cells_and_the_lines_of_an_earlier_pick() {
    let scratch = with_base();
    let script = "INSERT ROW 3\nSET A3 bread\nundo 2\nDELETE ROW 1";
    scratch.refuses(
        &["base"],
        format!("{script}\npick 5"),
        &["step 5", "no longer exist"],
    );
    scratch.ok(&["base"], format!("{script}\npick 4\npick 5\nsave"));
    assert_eq!(csv(&scratch, "base", ""), "rice\nbread\nsoup\n");
    assert_eq!(
        csv(&scratch, "base", "revert 6"),
        "tea\nrice\nbread\nsoup\n"
    );
    assert!(
        scratch
            .ok(&["base"], "history")
            .contains("pick 5: SET A2 bread")
    );
    scratch.refuses(&["base"], "pick 4", &["in effect already, as step 7"]);
}

#[test]
fn a_picked_rule_touches_only_the_cells_that_it_touched() {
    let scratch = with_base();
    for (rule, table) in [
        ("DELETE ROWS WHERE A = rice", "tea\nsoup\nrice\n"),
        ("UPDATE rice bap", "tea\nbap\nsoup\nrice\n"),
        ("SORT A DESC", "tea\nsoup\nrice\nrice\n"),
    ] {
        assert_eq!(
            csv(
                &scratch,
                "base",
                &format!("{rule}\nundo\nSET A4 rice\npick 4")
            ),
            table
        );
    }
}

#[test]
fn a_picked_name_keeps_to_its_column_though_another_has_the_name_now() {
    let scratch = with_base();
    let script = "SET [tea] x\nundo\nRENAME A old\nRENAME B tea\npick 4";
    assert_eq!(csv(&scratch, "base", script), "old,tea\nx,\nx,\n");
}

#[test]
fn a_revert_can_be_picked() {
    let scratch = with_base();
    assert_eq!(
        csv(&scratch, "base", "revert 2\nundo\nSET A1 x\npick 4"),
        "x\n\"\"\nsoup\n"
    );
    scratch.refuses(&["base"], "revert 3\ngoto 2\npick 4", &["not in effect"]);
}

#[test]
fn a_pull_brings_edits_reverts_and_tags_and_says_where_they_came_from() {
    let scratch = with_base();
    copy(&scratch, "ours", "INSERT ROW 1\nSET A1 Menu\ntag done");
    copy(
        &scratch,
        "theirs",
        "SET B3 hot\nrevert 2\nSET B1 gone\nundo\ntag done",
    );
    let (file, before) = (
        scratch.read("sessions/theirs.cellog"),
        csv(&scratch, "ours", ""),
    );
    assert!(csv(&scratch, "ours", "pull theirs --dry-run").ends_with(&before));
    scratch.ok(&["ours"], "pull theirs\nsave");
    assert_eq!(scratch.read("sessions/theirs.cellog"), file);
    std::fs::remove_file(scratch.path("sessions/theirs.cellog")).unwrap();

    assert_eq!(csv(&scratch, "ours", ""), "Menu,\ntea,\n,\nsoup,hot\n");
    assert_eq!(csv(&scratch, "ours", "undo 2"), before);
    assert_eq!(
        scratch.ok(&["ours"], "PRINT B1 @8\nPRINT B3 @done-theirs"),
        "gone\nhot\n"
    );
    for query in ["history", "blame B4"] {
        assert!(
            scratch
                .ok(&["ours"], query)
                .contains("from theirs: SET B4 hot")
        );
    }
    assert!(scratch.ok(&["verify", "ours"], "").contains("10 steps"));
    assert!(scratch.ok(&["sessions"], "").contains("10 steps"));
}

#[test]
fn conflicts_are_listed_with_both_values_and_either_side_can_win() {
    let scratch = with_base();
    copy(&scratch, "ours", "SET A1 coffee\nSET B1 same\nSET A3 stew");
    copy(
        &scratch,
        "theirs",
        "SET A1 juice\nSET B1 same\nSET A2 bap\nDELETE ROW 3",
    );
    let listed = [
        "2 conflicts",
        r#"A1: ours "coffee", theirs "juice""#,
        r#"(A3): ours "stew", theirs deleted"#,
    ];
    scratch.refuses(&["ours"], "pull theirs", &listed);
    let dry_run = scratch.ok(&["ours"], "pull theirs --dry-run");
    assert!(
        listed.iter().all(|line| dry_run.contains(line)),
        "{dry_run}"
    );
    assert_eq!(
        csv(&scratch, "ours", "pull theirs --ours\npull theirs"),
        "coffee,same\nbap,\nstew,\n"
    );
    assert_eq!(
        csv(&scratch, "ours", "pull theirs --theirs"),
        "juice,same\nbap,\n"
    );
}

#[test]
fn a_write_follows_its_row_through_a_sort_and_two_sorts_conflict() {
    let scratch = with_base();
    copy(&scratch, "sorted", "SET A4 bap\nSORT A");
    copy(&scratch, "other", "SORT A DESC");
    copy(&scratch, "written", "SET A2 zucchini");
    for (ours, theirs) in [("sorted", "written"), ("written", "sorted")] {
        assert_eq!(
            csv(&scratch, ours, &format!("pull {theirs}")),
            "tea\nbap\nzucchini\nsoup\n"
        );
    }
    scratch.refuses(&["sorted"], "pull other", &["order of the rows"]);
}

#[test]
fn what_both_sides_typed_alike_comes_once_but_two_new_rows_stay_two() {
    let scratch = with_base();
    let recipe = "INSERT ROW 2\nSET A2 pie\nSPLIT A i a b";
    copy(&scratch, "ours", recipe);
    copy(&scratch, "theirs", &format!("{recipe}\nSET B5 hot"));
    assert_eq!(
        csv(&scratch, "ours", "pull theirs"),
        "a,b\np,e\nr,ce\nsoup,\n,hot\n"
    );

    copy(&scratch, "late", "SET B1 x\nSPLIT A i a b");
    scratch.refuses(&["late"], "pull ours", &["reshaped"]);

    copy(&scratch, "pie", "INSERT ROW 2\nSET A2 pie");
    copy(&scratch, "jam", "INSERT ROW 2\nSET A2 jam");
    let both = csv(&scratch, "pie", "pull jam");
    assert!(both.contains("pie\n") && both.contains("jam\n"));
    assert_eq!(csv(&scratch, "jam", "pull pie"), both);
}

#[test]
fn an_undo_of_shared_work_reaches_the_other_side_and_an_undone_pull_can_be_made_again() {
    let scratch = with_base();
    copy(&scratch, "ours", "SET B1 hot");
    copy(&scratch, "theirs", "undo\nSET B2 cold");
    let table = "tea,hot\nrice,cold\n";
    assert_eq!(csv(&scratch, "theirs", "pull ours"), table);
    assert_eq!(
        csv(&scratch, "ours", "pull theirs\ngoto 4\npull theirs"),
        table
    );
}

#[test]
fn an_undo_of_a_step_that_was_pulled_reaches_the_other_side() {
    // With no work of its own, the other side's head only moves on to the step.
    for (work, table) in [
        ("SET B2 cold", "tea,\nrice,cold\nsoup,\n"),
        ("", "tea\nrice\nsoup\n"),
    ] {
        let scratch = with_base();
        copy(&scratch, "author", "SET A1 coffee");
        copy(&scratch, "reader", &format!("{work}\npull author"));
        scratch.ok(&["author"], "undo\nsave");
        assert_eq!(csv(&scratch, "reader", "pull author"), table);
        assert_eq!(csv(&scratch, "author", "pull reader"), table);
    }
}

#[test]
fn an_undo_of_a_revert_reaches_the_other_side() {
    // The reader has the revert from before the parting, or from a pull.
    for is_shared in [true, false] {
        let scratch = with_base();
        copy(&scratch, "author", "revert 1");
        match is_shared {
            true => drop(scratch.ok(&["author"], "save reader\nSET A3 stew\nsave")),
            false => copy(&scratch, "reader", "SET A3 stew\npull author"),
        }
        scratch.ok(&["author"], "undo\nsave");
        assert_eq!(csv(&scratch, "reader", "pull author"), "tea\nrice\nstew\n");
        assert_eq!(csv(&scratch, "author", "pull reader"), "tea\nrice\nstew\n");
    }
}

#[test]
fn a_file_that_has_moved_on_is_saved_over_after_a_pull_and_a_stranger_is_refused() {
    let scratch = with_base();
    copy(&scratch, "mine", "SET B1 mine");
    scratch.ok(&["base"], "SET B2 yours\nsave");
    scratch.refuses(&["mine"], "save base", &["`pull sessions", "base.cellog`"]);
    scratch.ok(&["mine"], "pull base\nsave base");
    assert_eq!(csv(&scratch, "base", ""), "tea,mine\nrice,yours\nsoup,\n");
    scratch.ok(&["--size", "9x9"], START.replace("base", "stranger"));
    scratch.refuses(&["mine"], "pull stranger", &["no copy of this session"]);
}

#[test]
fn a_pull_into_a_format_1_log_is_whole_or_absent_wherever_a_crash_cuts_it() {
    let scratch = Scratch::new();
    let old = std::fs::read(project().join("tests/fixtures/format-1/every-event.cellog")).unwrap();
    for (name, script) in [
        ("ours.cellog", "UPDATE 2 2 x"),
        ("theirs.cellog", "UPDATE 1 1 a\nUPDATE 9 8 b"),
    ] {
        scratch.write(name, &old);
        scratch.ok(&["--log", name], script);
        assert!(scratch.read(name).starts_with(&old));
    }
    let (start, before) = (
        scratch.read("ours.cellog").len(),
        csv(&scratch, "ours.cellog", ""),
    );
    scratch.ok(&["--log", "ours.cellog"], "pull theirs.cellog");
    assert_eq!(scratch.ok(&["ours.cellog"], "PRINT A1\nPRINT H9"), "a\nb\n");
    let log = scratch.read("ours.cellog");
    for length in (start..log.len()).rev().step_by(23) {
        scratch.write("cut.cellog", &log[..length]);
        assert_eq!(csv(&scratch, "cut.cellog", ""), before);
    }
}

#[test]
fn an_import_comes_over_unchanged_work_and_conflicts_with_any_other() {
    let scratch = with_base();
    scratch.write("new.csv", "bread\n");
    copy(&scratch, "imported", "import new.csv\nSET A2 jam");
    copy(&scratch, "looked", "SET A1 x\nrevert -0");
    copy(&scratch, "edited", "SET B1 hot");
    assert_eq!(csv(&scratch, "looked", "pull imported"), "bread\njam\n");
    scratch.refuses(&["edited"], "pull imported", &["whole table"]);
    let edited = csv(&scratch, "edited", "");
    assert_eq!(csv(&scratch, "imported", "pull edited --theirs"), edited);
    assert_eq!(
        csv(&scratch, "edited", "pull imported --ours\nsave"),
        edited
    );
    assert_eq!(csv(&scratch, "imported", "pull edited"), edited);
}

#[test]
fn their_side_can_win_with_an_import_that_we_made_and_reverted() {
    let scratch = with_base();
    scratch.write("a.csv", "a\n");
    scratch.write("b.csv", "b\n");
    copy(&scratch, "ours", "import a.csv");
    copy(&scratch, "theirs", "import b.csv\npull ours --theirs");
    assert_eq!(
        csv(&scratch, "ours", "revert 4\npull theirs --theirs"),
        "a\n"
    );
}

#[test]
fn a_row_that_a_pull_kept_reaches_a_third_copy_without_a_conflict() {
    let scratch = with_base();
    copy(&scratch, "third", "SET C1 c");
    copy(&scratch, "emptied", "SET A2 EMPTY");
    copy(
        &scratch,
        "ours",
        "DELETE COL A\npull third\npull emptied --theirs",
    );
    assert_eq!(
        csv(&scratch, "third", "SET D1 d\npull ours"),
        "tea,,c,d\n,,,\nsoup,,,\n"
    );
}

#[test]
fn a_pulled_rule_stays_in_the_recipe_and_keeps_to_its_cells() {
    let scratch = with_base();
    copy(&scratch, "ours", "SET A4 bap\nSET B1 rice");
    copy(&scratch, "theirs", "SORT A DESC\nUPDATE rice pie");
    let recipe = scratch.ok(&["ours"], "pull theirs\nsave\nrecipe");
    assert!(
        recipe.contains("SORT A DESC\nUPDATE rice pie\n"),
        "{recipe}"
    );
    let table = "tea,rice\nsoup,\npie,\nbap,\n";
    assert_eq!(csv(&scratch, "ours", ""), table);
    assert_eq!(scratch.ok(&[], recipe + "export -"), table);
}

#[test]
fn a_deletion_after_a_reverted_import_is_pulled() {
    let scratch = with_base();
    scratch.write("new.csv", "bread\n");
    copy(&scratch, "ours", "EXPECT A1 = tea");
    copy(
        &scratch,
        "theirs",
        "import new.csv\npull ours\nrevert 4\nDELETE ROW 2",
    );
    assert_eq!(
        csv(&scratch, "ours", "SET B3 hot\npull theirs"),
        "tea,\nsoup,hot\n"
    );
}

/// A session `full`, whose imported table fills its size.
fn full_table() -> Scratch {
    let scratch = Scratch::new();
    let rows: String = (1..=60)
        .map(|n| format!("a{n},{},{n}\n", n * 37 % 61))
        .collect();
    scratch.write("in.csv", format!("item,rank,qty\n{rows}"));
    scratch.write(
        "longer.csv",
        format!("item,rank,qty\n{rows}{}", "z,1,1\n".repeat(40)),
    );
    scratch.ok(&["in.csv"], "save full");
    scratch
}

#[test]
fn both_recipes_work_after_a_pull_into_a_full_table() {
    for (theirs, ours) in [
        ("SORT B", "SET B5 1\nINSERT ROW 9\npull theirs --ours"),
        ("SET B3 9", "DELETE ROW 3\npull theirs --theirs"),
        ("SET E9 x", "DELETE COL E\npull theirs --theirs"),
    ] {
        let scratch = full_table();
        scratch.ok(&["full"], format!("{theirs}\nsave theirs"));
        let table = csv(
            &scratch,
            "full",
            &format!("{ours}\nsave ours\nrecipe r.txt"),
        );
        assert_eq!(csv(&scratch, "in.csv", "source r.txt"), table);
        assert_eq!(
            scratch.ok(&["in.csv", "--like", "ours", "-o", "-"], ""),
            table
        );
        let longer = csv(&scratch, "longer.csv", "source r.txt");
        assert_eq!(longer.matches("z,1,1").count(), 40);
    }
}

#[test]
fn copies_of_a_full_table_that_pulled_each_other_pull_again() {
    let scratch = full_table();
    scratch.ok(&["full"], "DELETE ROW 3\nCOPY B:C F3\nsave x");
    scratch.ok(&["full"], "INSERT ROW 3\nsave y");
    let table = csv(&scratch, "x", "pull y --theirs\nsave x2");
    scratch.ok(&["y"], "pull x --ours\nsave y2");
    assert_eq!(csv(&scratch, "x2", "pull y2"), table);
}

#[test]
fn a_conflict_is_named_by_row_and_column_and_blame_reaches_the_step_that_wrote_the_value() {
    let scratch = full_table();
    scratch.ok(&["full"], "SET C3 9\nsave theirs");
    let conflict = r#"[qty] of "a2" (C3 in their copy): ours deleted, theirs "9""#;
    scratch.refuses(&["full"], "DELETE ROW 3\npull theirs", &[conflict]);
    scratch.ok(&["full"], "DELETE ROW 3\npull theirs --theirs\nsave ours");
    for (cell, writer) in [("C3", "from theirs: SET C3 9"), ("A3", "import in.csv")] {
        let blame = scratch.ok(&["ours"], format!("blame {cell}"));
        let [first, last] = blame.lines().collect::<Vec<_>>()[..] else {
            panic!("{blame}");
        };
        assert!(
            first.contains("pull theirs restores cells") && last.contains(writer),
            "{blame}"
        );
    }
}

#[test]
fn copies_with_one_file_name_are_told_apart_by_their_folders() {
    let scratch = full_table();
    for (person, cell) in [("mina", "A2"), ("joe", "A3")] {
        std::fs::create_dir_all(scratch.path(&format!("{person}/work"))).unwrap();
        scratch.ok(
            &["full"],
            format!("SET {cell} x\nsave {person}/work/shared.cellog"),
        );
    }
    scratch.ok(
        &["full"],
        "SET A9 y\npull mina/work/shared.cellog\nsave ours",
    );
    let history = scratch.ok(&["ours"], "pull ./joe/work/shared.cellog\nhistory");
    for step in ["from work/shared: SET A2", "from joe/work/shared: SET A3"] {
        assert!(history.contains(step), "{history}");
    }
}

#[test]
fn a_pull_says_so_if_it_leaves_a_sorted_table_out_of_order() {
    let scratch = full_table();
    scratch.ok(&["full"], "SORT [rank]\nsave sorted");
    scratch.ok(&["full"], "SET B5 1000\nsave changed");
    scratch.ok(&["full"], "SET A5 tea\nsave renamed");
    for (ours, theirs, warns) in [
        ("changed", "sorted", true),
        ("sorted", "changed", true),
        ("renamed", "sorted", false),
    ] {
        let ran = scratch.run(&[ours], format!("pull {theirs}"));
        assert_eq!(
            ran.stderr.contains("`SORT [rank]`"),
            warns,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn after_rival_imports_a_needless_pull_makes_no_step() {
    let scratch = Scratch::new();
    scratch.write("new.csv", "item,qty\nnoodle,4\n");
    scratch.ok(&[], "PUT A1 item kind\nsave p0\nsave p1\nsave p2");
    for (person, script) in [
        ("p0", "SET A2 x\nimport new.csv"),
        ("p2", "RESIZE 40 30"),
        ("p1", "pull p0 --ours"),
        ("p0", "pull p2 --theirs"),
        ("p1", "KEEP COLS B,A"),
        ("p2", "pull p1 --ours"),
        ("p1", "pull p0 --ours\nSET C1 3"),
        ("p0", "pull p1 --theirs\npull p2 --theirs\npull p1 --theirs"),
        ("p1", "pull p0"),
        ("p2", "pull p0"),
    ] {
        scratch.ok(&[person], format!("{script}\nsave {person}"));
    }
    let answer = scratch.ok(&["p1"], "pull p2 --dry-run");
    assert!(answer.contains("has no edit that is not here"), "{answer}");
}

#[test]
fn a_dry_run_of_a_pick_shows_its_cells_and_makes_no_step() {
    let mut session = cellog::Session::new();
    session
        .run("SET A1 tea\nSET A2 rice\nundo\nINSERT ROW 1")
        .unwrap();
    let shown = session.run("pick 2 --dry-run").unwrap().output;
    assert!(
        shown.contains("would change 1 cell") && shown.contains("A3"),
        "{shown}"
    );
    assert_eq!(session.step(), 3);
    assert_eq!(session.run("PRINT A3").unwrap().output, "EMPTY\n");
}

#[test]
fn three_copies_that_agree_after_an_import_have_nothing_more_to_pull() {
    let scratch = with_base();
    scratch.write("new.csv", "item,qty\nnoodle,4\n");
    copy(
        &scratch,
        "ann",
        "SET B1 n\nSET B2 7\nUNPIVOT B AS key value",
    );
    copy(&scratch, "bo", "import new.csv");
    copy(&scratch, "cy", "pull bo\nRESIZE 40 30\npull ann --ours");
    scratch.ok(&["ann"], "pull bo --theirs\npull cy --theirs\nsave");
    scratch.ok(&["bo"], "pull ann\nsave");
    let before = scratch.ok(&["bo"], "history");
    assert_eq!(scratch.ok(&["bo"], "pull cy\nhistory"), before);
}

#[test]
fn a_pull_goes_through_either_way_when_one_of_two_reshapings_can_be_carried() {
    let scratch = Scratch::new();
    let start = r#"PUT A1 item kind qty day
            PUT A2 tea a 007 1.2.2026
            PUT A3 rice " b" 3 2.2.2026
            PUT A4 salad a 1,200
            PUT A6 bap EMPTY 2 3.2.2026
            MERGE A4:A5
            save base"#;
    scratch.ok(&[], start);
    let amends = "amend 6 EXPLODE [kind] a\namend 7 SET [qty] EMPTY";
    copy(&scratch, "ana", amends);
    copy(&scratch, "bo", "SPLIT [item] a left right");
    let table = csv(&scratch, "ana", "pull bo");
    assert!(table.starts_with("left,right,kind,qty,day\nte,,a,,1.2.2026\n"));
    assert_eq!(csv(&scratch, "bo", "pull ana"), table);
}
