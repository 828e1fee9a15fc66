//! A session on a disk that fails: nothing is acknowledged that is not kept.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;

use super::*;
use crate::store::{self, Disk, LogFile};
use crate::table::Cell;

/// What the system has been given, and what would survive a power cut.
#[derive(Default)]
struct Platter {
    written: Vec<u8>,
    durable: Vec<u8>,
    calls: usize,
    failing: std::ops::Range<usize>,
}

#[derive(Clone, Default)]
struct FaultyDisk(Rc<RefCell<Platter>>);

impl FaultyDisk {
    fn call(&self, act: impl FnOnce(&mut Platter, bool)) -> io::Result<()> {
        let platter = &mut *self.0.borrow_mut();
        let works = !platter.failing.contains(&platter.calls);
        platter.calls += 1;
        act(platter, works);
        if works {
            Ok(())
        } else {
            Err(io::ErrorKind::StorageFull.into())
        }
    }
}

impl Disk for FaultyDisk {
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        io::Read::read_exact(&mut &self.0.borrow().written[offset as usize..], bytes)
    }

    fn length_at(&self, _: &Path) -> Option<u64> {
        Some(self.0.borrow().written.len() as u64)
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.call(|platter, works| {
            assert_eq!(
                offset as usize,
                platter.written.len(),
                "a write must append"
            );
            platter
                .written
                .extend(&bytes[..if works { bytes.len() } else { bytes.len() / 2 }]);
        })
    }

    fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.call(|platter, works| {
            platter
                .written
                .truncate(if works { length as usize } else { usize::MAX })
        })
    }

    fn sync(&mut self) -> io::Result<()> {
        self.call(|platter, works| {
            if works {
                platter.durable = platter.written.clone();
            } else {
                // As Linux does, forget the pages that could not be written.
                let kept = platter.durable.len().min(platter.written.len());
                platter.written[kept..].fill(0);
            }
        })
    }
}

fn session_on(disk: &FaultyDisk, failing: std::ops::Range<usize>) -> Session {
    let mut session = Session::new(
        Table::default(),
        Storage::Memory,
        Directory::new(None),
        Time(0),
        Progress::default(),
    );
    let start = session.journal.seal().to_vec();
    session.storage = Storage::Given(LogFile::on(
        Box::new(disk.clone()),
        Path::new("faulty"),
        &start,
    ));
    *disk.0.borrow_mut() = Platter {
        written: start.clone(),
        durable: start,
        calls: 0,
        failing,
    };
    session
}

fn run(session: &mut Session, line: &str) -> Result<(), CommitError> {
    let command = crate::command::parse(line, session.history.pool())
        .unwrap()
        .unwrap();
    session
        .execute(
            command,
            line,
            Time(0),
            Detail {
                acknowledge: true,
                most: 10,
            },
        )
        .unwrap();
    session.commit(Time(0))
}

fn first_cell(history: &mut History) -> String {
    let value = history.value(Cell { row: 1, col: 1 }, None).unwrap();
    history.pool().texts().of(value).into()
}

fn first_cell_in(log: Vec<u8>) -> String {
    first_cell(
        &mut store::open(log, Pace::Eager, &Progress::default())
            .unwrap()
            .history,
    )
}

#[test]
fn whichever_calls_fail_the_disk_and_the_table_hold_just_what_was_acknowledged() {
    for failing in (0..20).flat_map(|first| [1, 2, 3, 1000].map(|count| first..first + count)) {
        let disk = FaultyDisk::default();
        let mut session = session_on(&disk, failing.clone());
        let (mut acknowledged, mut failures) = (String::new(), 0);
        for n in 0..6 {
            match run(&mut session, &format!("SET A1 v{n}")) {
                Ok(()) => acknowledged = format!("v{n}"),
                Err(error) => failures += usize::from(error.rolled_back),
            }
            assert_eq!(
                first_cell(&mut session.history),
                acknowledged,
                "{failing:?}"
            );
            assert_eq!(
                first_cell_in(disk.0.borrow().durable.clone()),
                acknowledged,
                "{failing:?}"
            );
            failures +=
                usize::from(run(&mut session, "PRINT A1").is_err_and(|error| !error.rolled_back));
        }
        assert!(failures > 0, "{failing:?}");
    }
}

#[test]
fn with_a_dead_disk_the_session_can_still_be_saved_elsewhere_twice() {
    let mut session = session_on(&FaultyDisk::default(), 2..usize::MAX);
    assert!(run(&mut session, "SET A1 kept").is_ok());
    assert!(run(&mut session, "SET A1 refused").is_err());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("elsewhere.cellog");
    for _ in 0..2 {
        let saved = run(
            &mut session,
            &format!("save {}", crate::base::text::quoted(path.to_str().unwrap())),
        );
        assert!(saved.is_err_and(|error| !error.rolled_back));
        assert_eq!(first_cell_in(std::fs::read(&path).unwrap()), "kept");
    }
}

#[test]
fn an_interrupted_command_changes_nothing() {
    let mut session = session_on(&FaultyDisk::default(), 0..0);
    for line in ["SET A1 a", "SET A1 b", "SET B1 c"] {
        assert!(run(&mut session, line).is_ok());
    }
    session
        .progress
        .stop_flag()
        .store(true, std::sync::atomic::Ordering::Relaxed);
    let revert = Request::Revert(StepName::Number(StepId(2))).into();
    let refusal = session
        .execute(
            revert,
            "",
            Time(0),
            Detail {
                acknowledge: false,
                most: 10,
            },
        )
        .err()
        .unwrap();
    assert_eq!(refusal.to_string(), "interrupted");
    assert_eq!(
        (
            first_cell(&mut session.history).as_str(),
            session.history.head()
        ),
        ("b", StepId(3))
    );
}
