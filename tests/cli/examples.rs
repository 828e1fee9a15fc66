//! The files in `sessions/`.

use std::fs;

use crate::report;
use crate::scratch::{Scratch, is_updating, project};

const SESSIONS: [(&str, &str); 3] = [
    ("puzzle-1", "EMPTY\ngroup\n"),
    ("puzzle-2", "d\nEMPTY\n"),
    ("bad-merge", "rice\nnoodle\n9000\n"),
];

/// A folder with the examples in it, and none of the user's own sessions.
pub(crate) fn checkout() -> Scratch {
    let scratch = Scratch::new();
    let sessions = SESSIONS
        .iter()
        .flat_map(|(name, _)| [format!("{name}.txt"), format!("{name}.cellog")]);
    for name in sessions.chain(
        [
            "november.xlsx",
            "december.xlsx",
            "order.xlsx",
            "clean.txt",
            "march.csv",
            "march-revised.csv",
            "april.csv",
            "may.csv",
            "harvest.html",
            "households.csv",
        ]
        .map(String::from),
    ) {
        let name = format!("sessions/{name}");
        // While they are being made, some may be missing.
        fs::read(project().join(&name))
            .into_iter()
            .for_each(|bytes| scratch.write(&name, bytes));
    }
    scratch
}

#[test]
fn each_script_and_its_saved_session_give_the_same_answers() {
    let scratch = checkout();
    for (name, answers) in SESSIONS {
        let saved = format!("sessions/{name}.cellog");
        assert_eq!(
            scratch.ok(
                &[
                    "-f",
                    &format!("sessions/{name}.txt"),
                    "--log",
                    &format!("{name}.log")
                ],
                ""
            ),
            answers
        );
        if is_updating() {
            scratch.write(&saved, scratch.read(&format!("{name}.log")));
            fs::write(project().join(&saved), scratch.read(&saved)).unwrap();
        }
        assert_eq!(scratch.ok(&["replay", name], ""), answers);
        assert_eq!(
            scratch.ok(&[], format!("load {name}\nhistory")),
            scratch.ok(&[&format!("{name}.log")], "history")
        );
    }
}

#[test]
fn the_reports_are_the_ones_that_the_tests_make() {
    let scratch = checkout();
    for (name, made) in [
        ("sessions/november.xlsx", report::november()),
        ("sessions/december.xlsx", report::december()),
        ("sessions/order.xlsx", report::order()),
    ] {
        if is_updating() && !project().join(name).exists() {
            scratch.write(name, &made);
            fs::write(project().join(name), &made).unwrap();
        }
        scratch.write("made.xlsx", made);
        assert_eq!(
            scratch.table(&[name], ""),
            scratch.table(&["made.xlsx"], "")
        );
    }
}

#[test]
fn the_recipe_cleans_next_months_report_and_leaves_the_unnamed_region_empty() {
    let table = checkout().table(&["sessions/december.xlsx", "-f", "sessions/clean.txt"], "");
    assert_eq!(
        table["rows"][0],
        serde_json::json!(["Region", "Zip", "Date", "Sales / Qty", "Sales / Amount"])
    );
    let regions: Vec<&str> = table["rows"].as_array().unwrap()[1..]
        .iter()
        .map(|row| row[0].as_str().unwrap_or(""))
        .collect();
    assert_eq!(
        regions,
        [
            "부산 Busan",
            "부산 Busan",
            "부산 Busan",
            "",
            "",
            "제주 Jeju",
            "제주 Jeju"
        ]
    );
    assert_eq!(table["merges"], serde_json::json!([]));
}
