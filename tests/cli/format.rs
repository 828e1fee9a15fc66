//! The stored format. The files in `tests/fixtures` are never rewritten: every release must open them.

use std::collections::BTreeSet;
use std::fs;

use crate::scratch::{Scratch, project};

/// The fields of each kind of record as docs/format.md lists them: `n` a number, `t` a text or
/// bytes, `r` a range, and `N` and `T` their optional forms.
const FIELDS: [&str; 24] = [
    "nn", "nnt", "tt", "nnnn", "nn", "nnN", "nn", "rt", "r", "rn", "rtt", "rn", "nnn", "nnn", "nn",
    "tTnt", "n", "n", "n", "n", "t", "t", "t", "t",
];

fn fixtures() -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(project().join("tests/fixtures/format-1"))
        .unwrap()
        .map(Result::unwrap)
    {
        fs::copy(
            entry.path(),
            scratch.path(entry.file_name().to_str().unwrap()),
        )
        .unwrap();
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
        'r' | 'e' => (0..first)
            .map(|_| 'n')
            .chain((field == 'r').then_some('e'))
            .for_each(|field| skip(field, bytes)),
        _ => {}
    }
}

/// Reads a log from its description alone, without bincode.
fn kinds_in(mut bytes: &[u8]) -> BTreeSet<usize> {
    let header = take(&mut bytes, 12);
    assert_eq!(header, b"\x89cellog\n\x01\0\0\0");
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
            FIELDS[kind]
                .chars()
                .for_each(|field| skip(field, &mut payload));
            kinds.insert(kind);
        }
    }
    kinds
}

#[test]
fn the_fixtures_follow_the_documented_format_and_hold_every_kind_of_event() {
    let scratch = fixtures();
    assert_eq!(
        kinds_in(&scratch.read("every-event.cellog")),
        (0..FIELDS.len()).collect()
    );
    assert_eq!(
        kinds_in(&scratch.read("shared-frames.cellog")),
        BTreeSet::from([0, 1, 5])
    );
}

#[test]
fn every_step_of_a_format_1_session_is_what_it_was() {
    let scratch = fixtures();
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
    let scratch = fixtures();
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
