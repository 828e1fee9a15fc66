//! The log reader against every cut, every flipped bit, and files that are well formed but senseless.

use proptest::prelude::*;

use super::error::Damage;
use super::record::{Record, RecordRole, StoredDimension, StoredExtent, StoredRange};
use super::*;
use crate::base::clock::Time;
use crate::base::progress::Progress;
use crate::base::readers::Readers;
use crate::history::{Event, Pace, StepId};
use crate::table::{Cell, Size};

fn log_of(records: &[Record]) -> Vec<u8> {
    let mut journal = Journal::new(Size::PUZZLE, Time(0));
    for record in records {
        journal.push(record, Time(1));
    }
    journal.seal().to_vec()
}

fn counting(count: usize) -> Vec<u8> {
    let values: Vec<String> = (1..=count).map(|n| n.to_string()).collect();
    log_of(
        &values
            .iter()
            .map(|value| Record::Update {
                row: 1,
                col: 1,
                value,
            })
            .collect::<Vec<_>>(),
    )
}

fn opened(bytes: &[u8]) -> Result<Opened, ReadError> {
    open(bytes.to_vec(), Pace::Lazy, &Progress::default())
}

fn count_in(opened: &mut Opened) -> u64 {
    let value = opened.history.value(Cell { row: 1, col: 1 }, None).unwrap();
    opened.history.pool().texts().of(value).parse().unwrap_or(0)
}

#[test]
fn a_log_cut_at_any_byte_opens_as_its_beginning_and_keeps_the_tail() {
    let (log, start) = (counting(12), counting(0).len());
    for length in 0..=log.len() {
        match opened(&log[..length]) {
            Ok(mut opened) => {
                let whole = (0..=12)
                    .rfind(|&count| counting(count).len() <= length)
                    .unwrap();
                assert_eq!(count_in(&mut opened), whole as u64);
                assert_eq!(
                    [opened.journal.seal(), &opened.tail].concat(),
                    log[..length]
                );
            }
            Err(error) => {
                assert!(length < start && matches!(error, ReadError::Empty | ReadError::NoEvents))
            }
        }
    }
}

#[test]
fn any_flipped_bit_is_refused_with_its_event() {
    let log = counting(6);
    for (offset, bit) in (0..log.len()).flat_map(|offset| (0..8).map(move |bit| (offset, bit))) {
        let mut damaged = log.clone();
        damaged[offset] ^= 1 << bit;
        let place = (1..).find(|&count| offset < counting(count).len()).unwrap() as u64;
        match opened(&damaged).err() {
            Some(ReadError::NotASession) => assert!(offset < 8),
            Some(ReadError::DamagedHeader) => assert!((8..16).contains(&offset)),
            Some(ReadError::Damaged { event, .. }) => assert_eq!(event, place, "byte {offset}"),
            other => panic!("byte {offset}: {other:?}"),
        }
    }
}

#[test]
fn a_missing_frame_is_damage() {
    let log = [counting(2), counting(4)[counting(3).len()..].to_vec()].concat();
    assert!(matches!(
        opened(&log).err(),
        Some(ReadError::Damaged {
            event: 3,
            damage: Damage::Checksum,
            ..
        })
    ));
}

#[test]
fn zeros_at_the_end_are_a_tail() {
    let opened = opened(&[counting(3), vec![0; 100]].concat()).unwrap();
    assert_eq!((opened.events, opened.tail.len()), (3, 100));
}

#[test]
fn damage_in_a_long_log_costs_a_small_share_of_what_is_before_it() {
    let mut log = counting(20_000);
    let last = log.len() - 1;
    log[last] ^= 1;
    let Some(ReadError::Damaged { event, .. }) = opened(&log).err() else {
        panic!()
    };
    assert!(event > 19_800);
    assert_eq!(
        count_in(&mut opened(first_events(&log, event - 1).unwrap().seal()).unwrap()),
        event - 1
    );
}

#[test]
fn a_newer_format_is_refused_as_that() {
    assert_eq!(opened(&frame::header(3)).err(), Some(ReadError::Newer(3)));
}

fn in_format_1(mut log: Vec<u8>) -> Vec<u8> {
    frame::set_version(&mut log, 1);
    log
}

#[test]
fn a_named_record_that_is_not_understood_is_newer_and_never_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("newer.cellog");
    for (role, name, arguments) in [
        (RecordRole::Step, "LEVITATE", &b"A1"[..]),
        (RecordRole::Step, "TRIM", b"\xff"),
        (RecordRole::Step, "import", b"\x07"),
        (RecordRole::Change, "import", b""),
        (RecordRole::Note, "remark", b""),
        (RecordRole::Unknown, "remark", b""),
    ] {
        let log = log_of(&[
            Record::Tag { name: "a" },
            Record::named(role, name, arguments),
        ]);
        let newer = ReadError::NewerEvent {
            event: 2,
            name: name.into(),
        };
        assert_eq!(opened(&log).err(), Some(newer.clone()));
        assert_eq!(reader::summarize(&log).err(), Some(newer));
        std::fs::write(&path, &log).unwrap();
        let refusal = save(&path, &counting(1), false, Readers::Anyone).unwrap_err();
        assert!(refusal.to_string().contains("newer cellog"), "{refusal}");
    }
}

#[test]
fn a_stored_expect_is_judged_again_only_by_a_new_revert_that_crosses_it() {
    let update = |col, value| Record::Update { row: 1, col, value };
    let log = log_of(&[
        update(1, "a"),
        update(2, "b"),
        Record::named(RecordRole::Step, "EXPECT", b"A1 = z"),
        Record::Revert { step: 2 },
        update(3, "c"),
    ]);
    for pace in [Pace::Lazy, Pace::Eager] {
        let mut history = open(log.clone(), pace, &Progress::default())
            .unwrap()
            .history;
        assert_eq!(history.table_at(StepId(3)).unwrap().used().cols, 2);
        let mut revert = |step| history.apply(&Event::Revert(StepId(step)), Time(2), Pace::Eager);
        assert!(revert(5).is_ok());
        assert!(revert(1).is_err());
    }
}

#[test]
fn a_log_takes_format_2_with_its_first_named_record_and_loses_it_if_that_is_taken_back() {
    let old = in_format_1(counting(700));
    let mut journal = Journal::resume(old.clone());
    journal.push(&Record::Undo { count: 1 }, Time(2));
    let continued = journal.seal().to_vec();
    assert!(continued.starts_with(&old));

    journal.push(&Record::named(RecordRole::Note, "remark", b""), Time(2));
    assert!(journal.seal().starts_with(&counting(700)));
    journal.truncate(continued.len());
    assert_eq!(journal.seal(), continued);
}

#[test]
fn logs_are_compared_by_their_events_whatever_their_formats_and_frames() {
    let framed_apart = {
        let mut journal = Journal::resume(counting(0));
        for n in 1..=700 {
            let value = &n.to_string();
            journal.push(
                &Record::Update {
                    row: 1,
                    col: 1,
                    value,
                },
                Time(1),
            );
            journal.seal();
        }
        in_format_1(journal.seal().to_vec())
    };
    assert!(compare::holds(&counting(701), &framed_apart, 700));
    assert!(!compare::holds(&counting(699), &framed_apart, 700));
    let mut later_start = Journal::new(Size::PUZZLE, Time(5));
    assert!(!compare::holds(&counting(3), later_start.seal(), 0));
}

#[test]
fn a_damaged_header_is_mended_to_the_format_that_the_frames_have() {
    for log in [counting(3), in_format_1(counting(3))] {
        let mut damaged = log.clone();
        damaged[8] ^= 3;
        assert_eq!(mend_header(damaged), Some(log));
    }
}

#[test]
fn a_senseless_event_is_refused_with_its_number() {
    let set = Record::Update {
        row: 1,
        col: 1,
        value: "a",
    };
    let backwards = StoredRange {
        rows: StoredExtent::Closed { first: 5, last: 2 },
        cols: StoredExtent::Used,
    };
    for bad in [
        Record::Goto { step: 9 },
        Record::Undo { count: u32::MAX },
        Record::Redo { count: 1 },
        Record::Revert { step: 0 },
        Record::Update {
            row: 51,
            col: 1,
            value: "a",
        },
        Record::Update {
            row: 0,
            col: 0,
            value: "a",
        },
        Record::UpdateAll { old: "", new: "a" },
        Record::Print {
            row: 1,
            col: 1,
            step: Some(7),
        },
        Record::Resize {
            rows: 0,
            cols: u32::MAX,
        },
        Record::MergeRange { range: backwards },
        Record::Insert {
            along: StoredDimension::Rows,
            before: 1,
            count: 0,
        },
        Record::Delete {
            along: StoredDimension::Cols,
            first: 1,
            last: 99,
        },
        Record::Import {
            path: "a",
            sheet: None,
            checksum: 0,
            content: b"\xfd\xff\xff\xff\xff\xff\xff\xff\x7f"[..].into(),
        },
        Record::Start { rows: 1, cols: 1 },
    ] {
        // After a revert, events are no longer checked as they are read.
        for second in [set.clone(), Record::Revert { step: 1 }] {
            let error = opened(&log_of(&[set.clone(), second, bad.clone()])).err();
            assert!(
                matches!(error, Some(ReadError::Damaged { event: 3, .. })),
                "{bad:?}: {error:?}"
            );
        }
    }
}

/// Reserving that much would abort the program.
#[test]
fn a_huge_length_anywhere_in_a_pull_is_refused_and_reserves_no_memory() {
    use super::carried::{PULL, StoredAction, StoredLink, StoredPull, StoredStep};
    const HUGE: &[u8] = b"\xfd\0\0\0\0\0\0\0\x10";

    let pull = StoredPull {
        steps: vec![StoredStep {
            parent: 0,
            link: StoredLink::Typed,
            session: Some("theirs"),
            time: None,
            action: StoredAction::of(&Record::Update {
                row: 1,
                col: 1,
                value: "a",
            }),
        }],
        session: "theirs",
        tags: vec![("tag", 1)],
        ..StoredPull::default()
    };
    let opens = |arguments: &[u8]| {
        opened(&log_of(&[Record::named(
            RecordRole::Change,
            PULL,
            arguments,
        )]))
        .is_ok()
    };
    let mut bytes = Vec::new();
    record::encode(&pull, &mut bytes);
    assert!(opens(&bytes));
    for at in 0..bytes.len() {
        assert!(
            !opens(&[&bytes[..at], HUGE, &bytes[at + 1..]].concat()),
            "{at}"
        );
    }
}

#[test]
fn a_huge_length_in_the_note_of_a_tidy_is_refused_and_reserves_no_memory() {
    let opens = |arguments: &[u8]| {
        let record = Record::named(RecordRole::Note, "tidy", arguments);
        opened(&log_of(&[record])).is_ok()
    };
    assert!(opens(b"\x04tidy\x01\x05title"));
    assert!(!opens(b"\xfd\0\0\0\0\0\0\0\x10tidy\x01\x05title"));
    assert!(!opens(b"\x04tidy\x01\xfd\0\0\0\0\0\0\0\x10title"));
}

#[test]
fn shortcuts_with_good_checksums_and_wrong_numbers_cause_no_panic() {
    let log = include_bytes!("../../tests/fixtures/format-2/amends.cellog");
    let name = shortcut::SHORTCUTS.as_bytes();
    let first = log.windows(name.len()).position(|it| it == name).unwrap() + name.len();
    let mut still_opened = 0;
    for at in first + 1..=first + usize::from(log[first]) {
        for byte in [0, 1, 2, 3, 5, 7, 9, 250] {
            let mut log = log.to_vec();
            log[at] = byte;
            frame::set_version(&mut log, frame::VERSION);
            if let Ok(mut opened) = opened(&log) {
                still_opened += usize::from(opened.history.table().is_ok());
            }
        }
    }
    assert!(still_opened > 0);
}

#[test]
fn of_two_saves_to_one_name_only_one_wins() {
    let folder = tempfile::tempdir().unwrap();
    let logs = ["a", "b"].map(|value| {
        log_of(&[Record::Update {
            row: 1,
            col: 1,
            value,
        }])
    });
    for round in 0..40 {
        let path = folder.path().join(format!("{round}.cellog"));
        if round % 2 == 0 {
            save(&path, &counting(0), false, Readers::Anyone).unwrap();
        }
        let won = std::thread::scope(|scope| {
            logs.each_ref()
                .map(|log| scope.spawn(|| save(&path, log, false, Readers::Anyone).is_ok()))
                .map(|saver| saver.join().unwrap())
        });
        assert_ne!(won[0], won[1]);
        assert_eq!(std::fs::read(&path).unwrap(), logs[usize::from(won[1])]);
    }
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn any_bytes_after_a_good_log_are_a_tail_or_damage(bytes in prop::collection::vec(any::<u8>(), 1..40)) {
        match opened(&[counting(2), bytes.clone()].concat()) {
            Ok(opened) => prop_assert_eq!((opened.events, opened.tail), (2, bytes)),
            Err(error) => prop_assert!(matches!(error, ReadError::Damaged { event: 3, .. }), "{error}"),
        }
    }

    #[test]
    fn any_payload_with_good_checksums_opens_or_is_damage(payload in prop::collection::vec(prop_oneof![6 => 0..4u8, 3 => 0..25u8, 1 => any::<u8>()], 0..12)) {
        let mut log = counting(2);
        let start = log.len();
        frame::open(&mut log);
        log.extend(payload);
        frame::seal(&mut log, start);
        match opened(&log) {
            Ok(mut opened) => prop_assert!(opened.tail.is_empty() && opened.history.table().is_ok()),
            Err(error) => prop_assert!(matches!(error, ReadError::Damaged { event: 3.., .. } | ReadError::NewerEvent { event: 3.., .. }), "{error}"),
        }
    }
}
