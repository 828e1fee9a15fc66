//! A stop of `--like` at the prompt: mending it, accepting it, and what the saved session then takes.

use crate::prompt::{ask, quit, start};
use crate::scratch::Scratch;

const MARCH: &str = "Sales in March\nRegion,Qty\nNorth,12\nSouth,3\nEast,8\nTotal,23\n";
const CLEAN: &str = "Region,Qty\nNorth,12\nEast,8\nSouth,3\n";

/// A folder with the session `march`.
fn march() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("march.csv", MARCH);
    let typed = "tidy\nDELETE ROW 5\nSORT [Qty] DESC\nsave march";
    scratch.ok(&["march.csv"], typed);
    scratch
}

/// Opens `file` like the session `older`, types each line once the last is answered, and saves.
fn mend(scratch: &Scratch, file: &str, (older, newer): (&str, &str), lines: &[(&str, &str)]) {
    scratch.write("next.csv", file);
    let (mut terminal, _) = start(scratch, &["next.csv", "--like", older]);
    for (line, answer) in lines {
        ask(&mut terminal, &format!("{line}\r"), answer);
    }
    ask(&mut terminal, &format!("save {newer}\r"), "saved");
    quit(terminal);
}

#[track_caller]
fn gives(scratch: &Scratch, session: &str, file: &str, table: &str) {
    scratch.write("edition.csv", file);
    let made = scratch.ok(&["edition.csv", "--like", session, "-o", "-"], "");
    assert_eq!(made.replace('\r', ""), table);
}

#[track_caller]
fn stops(scratch: &Scratch, session: &str, file: &str, words: &str) {
    scratch.write("edition.csv", file);
    scratch.refuses(&["edition.csv", "--like", session], "", &[words]);
}

#[test]
fn each_new_layout_costs_one_stop_and_the_older_ones_still_pass() {
    let scratch = march();
    let april = MARCH.replace("South,3", "South,n/a").replace("23", "20");
    let lines = [("NUMBER [Qty] --missing n/a", "step"), ("resume", "made")];
    mend(&scratch, &april, ("march", "april"), &lines);
    let may = MARCH.replace("Qty", "Units");
    mend(&scratch, &may, ("april", "may"), &[("accept", "accepted")]);
    let june = MARCH.replace("Total", "All of them");
    let lines = [("DELETE ROW 5", "step"), ("resume", "made")];
    mend(&scratch, &june, ("may", "june"), &lines);
    for older in ["march", "april", "may"] {
        std::fs::remove_file(scratch.path(&format!("sessions/{older}.cellog"))).unwrap();
    }

    for file in [MARCH, &may, &june] {
        gives(&scratch, "june", file, CLEAN);
    }
    let without = "Region,Qty\nNorth,12\nEast,8\nSouth,\n";
    gives(&scratch, "june", &april, without);
    gives(&scratch, "june", &april.replace("Qty", "Units"), without);
    stops(&scratch, "june", &april.replace("n/a", "tbd"), "tbd");
    stops(
        &scratch,
        "june",
        &MARCH.replace("Qty", "Returns"),
        "Returns",
    );

    scratch.ok(&["june", "-c", "recipe june.txt --checked"], "");
    scratch.write("april.csv", &april);
    let made = scratch.ok(&["april.csv", "-f", "june.txt", "-o", "-"], "");
    assert_eq!(made.replace('\r', ""), without);
}

#[test]
fn a_session_that_was_saved_at_a_stop_is_not_exported_and_can_go_on() {
    let scratch = march();
    let lines = [("export out.csv", "not finished")];
    mend(
        &scratch,
        &MARCH.replace("Qty", "Units"),
        ("march", "may"),
        &lines,
    );
    let ran = scratch.run(&["may", "-o", "-"], "");
    assert!(ran.stderr.contains("not finished"), "{}", ran.stderr);
    scratch.refuses(&["may", "-c", "resume"], "", &["Units"]);
    let made = scratch.ok(&["may", "-c", "accept", "-o", "-"], "");
    assert_eq!(made.replace('\r', ""), CLEAN);
    scratch.refuses(&["march", "-c", "resume"], "", &["no steps are waiting"]);
}

#[test]
fn an_accept_that_is_undone_is_forgotten_and_its_steps_wait_again() {
    let scratch = march();
    let june = MARCH.replace("Total", "All of them");
    let lines = [
        ("accept", "accepted"),
        ("undo", "undid"),
        ("DELETE ROW 5", "step"),
        ("export out.csv", "not finished"),
        ("resume", "made"),
    ];
    mend(&scratch, &june, ("march", "june"), &lines);
    gives(&scratch, "june", &june, CLEAN);
    gives(&scratch, "june", MARCH, CLEAN);
    scratch.refuses(&["june", "-c", "undo", "-o", "-"], "", &["not finished"]);
}

#[test]
fn a_step_that_is_refused_can_be_made_in_another_way() {
    let scratch = Scratch::new();
    let first = "k,n\nFood,9\n  Tea,4\n";
    scratch.write("first.csv", first);
    scratch.ok(&["first.csv"], "OUTLINE A kind item\nsave first");
    let deeper = "k,n\nFood,9\n  Tea,4\n    Green,1\n";
    let lines = [("OUTLINE A kind item sort", "step"), ("accept", "left out")];
    mend(&scratch, deeper, ("first", "second"), &lines);

    gives(
        &scratch,
        "second",
        first,
        "kind,item,n\nFood,,9\nFood,Tea,4\n",
    );
    let table = "kind,item,sort,n\nFood,,,9\nFood,Tea,,4\nFood,Tea,Green,1\n";
    gives(&scratch, "second", deeper, table);
}

#[test]
fn a_guard_of_the_users_cannot_be_accepted() {
    let scratch = Scratch::new();
    scratch.write("first.csv", "k,n\na,1\n");
    scratch.ok(&["first.csv"], "EXPECT [n] > 0\nsave first");
    let lines = [("accept", "cannot be accepted")];
    mend(&scratch, "k,n\na,-1\n", ("first", "second"), &lines);
    let accepting = ["next.csv", "--like", "first", "--accept"];
    scratch.refuses(&accepting, "", &["expected [n] > 0"]);
}

#[test]
fn a_deletion_that_is_added_to_a_session_comes_before_the_check_that_it_is_for() {
    let scratch = Scratch::new();
    let march = MARCH.replace("Total,23\n", "");
    scratch.write("march.csv", &march);
    scratch.ok(&["march.csv"], "tidy\nSORT [Qty] DESC\nsave march");
    let june = march.replace("East", "Subtotal,15\nEast");
    stops(&scratch, "march", &june, "Subtotal");
    scratch.ok(&["march"], "DELETE ROWS WHERE [Region] = Subtotal\nsave");
    gives(&scratch, "march", &june, CLEAN);
}

#[test]
fn what_was_learned_of_a_row_holds_in_a_later_year() {
    let with = |year: u32| MARCH.replace("North", &format!("Stock of {year},\nNorth"));
    for (lines, table) in [
        (
            &[("DELETE ROW 2", "step"), ("resume", "passes")][..],
            CLEAN.to_owned(),
        ),
        (
            &[("accept", "accepted")],
            format!("{CLEAN}Stock of 2031,\n"),
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write("march.csv", MARCH);
        scratch.ok(&["march.csv"], "DELETE ROW 1,6\nsave march");
        mend(&scratch, &with(2030), ("march", "april"), lines);
        scratch.ok(&["april"], "SORT [Qty] DESC\nsave");
        gives(&scratch, "april", &with(2031), &table);
    }
}
