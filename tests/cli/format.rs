//! The stored format. The files in `tests/fixtures` are never rewritten: every release must open them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::scratch::{Scratch, is_updating, project};

/// The fields of each kind of record as docs/internals/format.md lists them: `n` a number, `t` a text or
/// bytes, `r` a range, and `N` and `T` their optional forms.
const FIELDS: [&str; 25] = [
    "nn", "nnt", "tt", "nnnn", "nn", "nnN", "nn", "rt", "r", "rn", "rtt", "rn", "nnn", "nnn", "nn",
    "tTnt", "n", "n", "n", "n", "t", "t", "t", "t", "ntt",
];

fn folder(format: u8) -> PathBuf {
    project().join(format!("tests/fixtures/format-{format}"))
}

fn fixtures(format: u8) -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(folder(format)).unwrap() {
        let entry = entry.unwrap();
        let copy = scratch.path(entry.file_name().to_str().unwrap());
        fs::copy(entry.path(), copy).unwrap();
    }
    scratch
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> &'a [u8] {
    bytes.split_off(..count).unwrap()
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn number(bytes: &mut &[u8]) -> usize {
    match take(bytes, 1)[0] {
        wide @ 251.. => little_endian(take(bytes, 2 << (wide - 251))) as usize,
        small => small.into(),
    }
}

fn skip(field: char, bytes: &mut &[u8]) {
    let first = number(bytes);
    match field {
        't' => drop(take(bytes, first)),
        'N' | 'T' if first == 1 => skip(field.to_ascii_lowercase(), bytes),
        // An extent's tag is also how many numbers follow it.
        'r' | 'e' => {
            for _ in 0..first {
                skip('n', bytes);
            }
            if field == 'r' {
                skip('e', bytes);
            }
        }
        _ => {}
    }
}

/// Reads a log from its description alone, without bincode.
fn kinds_in(format: u8, mut bytes: &[u8]) -> BTreeSet<usize> {
    let header = take(&mut bytes, 12);
    assert_eq!(header, [&b"\x89cellog\n"[..], &[format, 0, 0, 0]].concat());
    let mut chain = crc32fast::hash(header);
    assert_eq!(take(&mut bytes, 4), chain.to_le_bytes());
    let mut kinds = BTreeSet::new();
    while !bytes.is_empty() {
        let length = take(&mut bytes, 8);
        assert_eq!(take(&mut bytes, 4), crc32fast::hash(length).to_le_bytes());
        let mut payload = take(&mut bytes, little_endian(length) as usize);
        let mut hasher = crc32fast::Hasher::new_with_initial(chain);
        hasher.update(payload);
        chain = hasher.finalize();
        assert_eq!(take(&mut bytes, 4), chain.to_le_bytes());
        while !payload.is_empty() {
            let (_time, kind) = (number(&mut payload), number(&mut payload));
            for field in FIELDS[kind].chars() {
                skip(field, &mut payload);
            }
            kinds.insert(kind);
        }
    }
    kinds
}

#[test]
fn the_fixtures_follow_the_documented_format_and_hold_every_kind_of_event() {
    let scratch = fixtures(1);
    assert_eq!(
        kinds_in(1, &scratch.read("every-event.cellog")),
        (0..=23).collect()
    );
    assert_eq!(
        kinds_in(1, &scratch.read("shared-frames.cellog")),
        BTreeSet::from([0, 1, 5])
    );
}

#[test]
fn every_step_of_a_format_1_session_is_what_it_was() {
    let scratch = fixtures(1);
    assert!(
        scratch
            .ok(&["verify", "every-event.cellog"], "")
            .contains("whole")
    );
    let expected: Vec<serde_json::Value> =
        serde_json::from_slice(&scratch.read("every-event.json")).unwrap();
    for (step, table) in expected.iter().enumerate() {
        assert_eq!(
            &scratch.table(&["every-event.cellog"], &format!("goto {step}")),
            table,
            "step {step}"
        );
    }
    assert_eq!(
        scratch.ok(&["replay", "every-event.cellog"], ""),
        "밥\nnoodle\nbap\n"
    );
    assert_eq!(
        scratch.ok(&["every-event.cellog"], "PRINT A1\nPRINT A1 @menu"),
        "Region\nbap\n"
    );
    scratch.ok(&["every-event.cellog", "-o", "typed.xlsx"], "");
    assert_eq!(
        scratch.table(&["typed.xlsx"], "")["rows"],
        expected[expected.len() - 1]["rows"]
    );
}

#[test]
fn a_format_1_log_can_be_continued() {
    let scratch = fixtures(1);
    let before = scratch.read("shared-frames.cellog");
    assert_eq!(
        scratch.ok(
            &["--log", "shared-frames.cellog"],
            "PRINT 300 300\nundo 100\nPRINT 300 300"
        ),
        "400\n300\n"
    );
    assert!(scratch.read("shared-frames.cellog").starts_with(&before));
}

/// The table of each step of `session`.
fn steps_of(scratch: &Scratch, session: &str) -> Vec<serde_json::Value> {
    let verdict = scratch.ok(&["verify", session], "");
    let last: u32 = verdict.split(' ').nth_back(1).unwrap().parse().unwrap();
    let script: String = (0..=last)
        .map(|step| format!("goto {step}\nexport step-{step}.json --accept\n"))
        .collect();
    scratch.ok(&[session], script);
    (0..=last)
        .map(|step| serde_json::from_slice(&scratch.read(&format!("step-{step}.json"))).unwrap())
        .collect()
}

/// To add a fixture, write `NAME.txt` and run this with `UPDATE_EXAMPLES=1`, which makes only the
/// files that are missing: the session, and the table of each of its steps.
#[test]
fn every_step_of_a_format_2_session_is_what_it_was() {
    let scratch = fixtures(2);
    let files = scratch.files(".");
    let names: Vec<&str> = files
        .iter()
        .filter_map(|file| file.strip_suffix(".txt"))
        .collect();
    assert!(!names.is_empty());
    for name in names {
        let (session, tables) = (format!("{name}.cellog"), format!("{name}.json"));
        if is_updating() && !files.contains(&session) {
            let (script, save) = (format!("{name}.txt"), format!("save {session}"));
            scratch.ok(&["-f", &script, "-c", &save], "");
            let lines: Vec<String> = steps_of(&scratch, &session)
                .iter()
                .map(ToString::to_string)
                .collect();
            scratch.write(&tables, format!("[\n{}\n]\n", lines.join(",\n")));
            for file in [&session, &tables] {
                fs::copy(scratch.path(file), folder(2).join(file)).unwrap();
            }
        }
        assert!(kinds_in(2, &scratch.read(&session)).contains(&24), "{name}");
        let expected: Vec<serde_json::Value> =
            serde_json::from_slice(&scratch.read(&tables)).unwrap();
        assert_eq!(steps_of(&scratch, &session), expected, "{name}");
    }
}

#[test]
fn a_session_keeps_what_it_has_learned_at_its_stops() {
    let scratch = fixtures(2);
    let log = scratch.ok(&["learned.cellog"], "log");
    for note in [
        "(recipe: ",
        "stopped)",
        "(tidy ended)",
        "(tidy did not need",
    ] {
        assert!(log.contains(note), "{log}");
    }
    for edition in [
        "Sales\nRegion,Qty,Cost\nNorth,7,50\nSouth,,71\nTotal,7,121\n",
        "Region,Units,Cost\nNorth*,7,50\nSouth,n/a,71\n",
    ] {
        scratch.write("next.csv", edition);
        assert_eq!(
            scratch.ok(&["next.csv", "--like", "learned.cellog", "-o", "-"], ""),
            "Region,column,value\nNorth,Qty,7\nNorth,Cost,50\nSouth,Cost,71\n"
        );
    }
}

#[test]
fn a_stored_tidy_runs_again_without_the_step_that_was_reverted() {
    let scratch = fixtures(2);
    scratch.write(
        "next.csv",
        "Sales in June\nRegion,Qty,Cost\n East,7,50\nWest,9,71\n",
    );
    assert_eq!(
        scratch.ok(&["next.csv", "--like", "tidied.cellog", "-o", "-"], ""),
        "Region,Qty,Cost\n East,7,50\nWest,9,71\n"
    );
}

#[test]
fn an_import_keeps_its_options() {
    let history = fixtures(2).ok(&["import-options.cellog"], "history");
    for command in [
        "import prices.csv --encoding windows-1252 --delimiter :",
        "import prices.csv --encoding windows-1252 --delimiter tab",
        "import book.xlsx --sheet 1",
    ] {
        assert!(history.contains(command), "{history}");
    }
}

const NEEDS_FORMAT_2: &str = "import new.csv --delimiter :";

fn old_session() -> (Scratch, Vec<u8>) {
    let scratch = fixtures(1);
    scratch.write("new.csv", "a:b\n");
    let old = scratch.read("every-event.cellog");
    (scratch, old)
}

#[test]
fn a_format_1_log_is_upgraded_whole_by_the_first_event_that_needs_it() {
    let (scratch, old) = old_session();
    let (log, before) = (
        ["--log", "every-event.cellog"],
        steps_of(&scratch, "every-event.cellog"),
    );
    assert_eq!(scratch.read("every-event.cellog"), old);
    scratch.ok(&log, "UPDATE 1 1 plain\nundo");
    assert!(scratch.read("every-event.cellog").starts_with(&old));

    scratch.ok(&log, format!("SET A1 x\n{NEEDS_FORMAT_2}\nSET A1 after"));
    assert!(kinds_in(2, &scratch.read("every-event.cellog")).contains(&24));
    assert!(steps_of(&scratch, "every-event.cellog").starts_with(&before));
    assert_eq!(scratch.ok(&log, "PRINT A1\nPRINT B1"), "after\nb\n");
}

#[test]
fn a_format_1_file_is_saved_over_by_a_session_that_holds_its_events_and_by_no_other() {
    let (scratch, old) = old_session();
    scratch.write("twin.cellog", &old);
    scratch.ok(&["twin.cellog"], "UPDATE 1 1 other\nsave");
    assert!(scratch.read("twin.cellog").starts_with(&old));
    scratch.ok(&["every-event.cellog"], format!("{NEEDS_FORMAT_2}\nsave"));
    assert_eq!(scratch.ok(&["every-event.cellog"], "PRINT B1"), "b\n");
    scratch.refuses(
        &["every-event.cellog"],
        "save twin.cellog",
        &["holds history"],
    );
}

/// A limit on the size of files kills the process in the middle of a write, at a known byte.
#[cfg(unix)]
#[test]
fn a_crash_at_any_point_of_an_upgrade_leaves_the_old_file_or_the_new_one() {
    let mut formats = BTreeSet::new();
    for blocks in 0..8 {
        let (scratch, old) = old_session();
        scratch.write("new.csv", format!("a:{}\n", "b".repeat(1500)));
        let line = format!(
            "ulimit -c 0; ulimit -f {blocks}; exec cellog --log every-event.cellog -c '{NEEDS_FORMAT_2}'"
        );
        let crashed = scratch.command("sh").args(["-c", &line]).output().unwrap();
        let left = scratch.read("every-event.cellog");
        assert!(left == old || left[8] == 2);
        formats.insert((left[8], crashed.status.success()));
        let first = if crashed.status.success() {
            "a"
        } else {
            "Region"
        };
        let answers = scratch.ok(&["--log", "every-event.cellog"], "PRINT A1\nPRINT A1 @menu");
        assert_eq!(answers, format!("{first}\nbap\n"));
    }
    assert_eq!(formats, BTreeSet::from([(1, false), (2, false), (2, true)]));
}

#[test]
fn a_session_with_an_unknown_edit_is_called_newer_everywhere_and_is_left_alone() {
    let scratch = fixtures(2);
    let newer = scratch.read("from-the-future.cellog");
    let working_log = "sessions/unsaved-20261225-090000.cellog";
    scratch.write(working_log, &newer);
    for args in [
        &["from-the-future.cellog"][..],
        &["--log", "from-the-future.cellog"],
        &["--continue"],
        &["verify", "from-the-future.cellog"],
        &["replay", "from-the-future.cellog"],
        &["repair", "from-the-future.cellog", "mended"],
        &["-c", "save from-the-future.cellog"],
    ] {
        scratch.refuses(args, "", &["newer cellog", "LEVITATE"]);
    }
    assert!(scratch.ok(&["sessions"], "").contains("newer cellog"));
    assert_eq!(scratch.read("from-the-future.cellog"), newer);
}

#[test]
fn tags_of_other_steps_and_removed_tags_are_what_they_were() {
    let tags = fixtures(2).ok(&["tags.cellog"], "tags");
    assert_eq!(tags, "first  step 1  2026-12-25 09:00:00  SET A1 tea\n");
}

#[test]
fn notes_are_what_they_were() {
    let recipe = fixtures(2).ok(&["notes.cellog"], "recipe");
    assert_eq!(recipe, "SET A1 tea\n# for lunch\nSET A2 rice\n");
}
