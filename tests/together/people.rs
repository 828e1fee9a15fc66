//! People who each work at random on their own copy of a session.

use std::path::PathBuf;

use cellog::{Area, ErrorKind, Session, Snapshot};
use fastrand::Rng;

/// Every edit, with `%r` for a row, `%c` a column, `%n` a header, `%v` a value and `%s` a step.
pub(crate) const EDITS: &[&str] = &[
    "UPDATE %r 2 %v",
    "UPDATE %v %v",
    "MERGE %r 1 %r 3",
    "MERGE %c%r:%c%r",
    "UNMERGE %r 1",
    "UNMERGE %c:%c fill",
    "SET %c%r %v",
    "SET %c%r %v",
    "SET %c%r:%c%r %v",
    "SET %n %v",
    "PUT %c%r %v %v",
    "COPY %c%r %c%r",
    "FILL DOWN %c:%c",
    "INSERT ROW %r",
    "INSERT ROW %r 2",
    "INSERT COL %c",
    "DELETE ROW %r",
    "DELETE COL %c",
    "DELETE ROWS WHERE %n = %v",
    "DELETE ROWS BLANK",
    "KEEP ROWS WHERE %c != %v",
    "KEEP COLS C,A,B,D:",
    "SORT %n",
    "SORT %c DESC",
    "RESIZE 40 30",
    "REPLACE %v %v",
    "SUB a aa",
    "TRIM",
    "NUMBER [qty]",
    "DATE [day] %d.%m.%Y",
    "EXPECT %n != zzz",
    "HEADER 1:2",
    "RENAME %c %v",
    "SPLIT %n a left right",
    "SECTION A part WHERE %n = %v",
    "UNPIVOT C:D AS key value",
    "PIVOT %n %c",
    "EXPLODE %n a",
    "ATTACH %n",
    "OUTLINE %n outer inner",
    "ROLE ROW %r header",
    "COMPUTE %n = %n & \"x\" WHERE %c != %v",
    "COMPUTE [both] = [item] & [kind]",
    "NUMBER [qty] --marks mark",
    "DELETE ROWS DUPLICATE %n",
    "LOOKUP %n %f",
    "TRANSPOSE",
    "import %f",
];

const MOVES: &[&str] = &["revert %s", "revert -0", "revert -1", "undo", "pick %s"];

const AMENDS: &[&str] = &["amend %s", "amend -0", "amend -1", "amend %s --before"];

const START: &str = r#"PUT A1 item kind qty day
PUT A2 tea a 007 1.2.2026
PUT A3 rice " b" 3 2.2.2026
PUT A4 salad a 1,200
PUT A6 bap EMPTY 2 3.2.2026
MERGE A4:A5"#;

/// What a user can see of a table.
#[derive(Debug, PartialEq)]
pub(crate) struct Seen {
    pub(crate) rows: Vec<Vec<Option<String>>>,
    pub(crate) merges: Vec<Vec<Area>>,
}

impl Seen {
    pub(crate) fn of(table: &Snapshot) -> Seen {
        let (rows, cols) = table.used();
        let row = |row| (1..=cols).map(|col| table.get(row, col)).collect();
        Seen {
            rows: (1..=rows).map(row).collect(),
            merges: table.merges(),
        }
    }
}

/// How much room the table has around its values.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Room {
    Ample,
    /// The values fill the size, as they do after the import of a large file.
    Tight,
}

/// Prints all that was typed if its test fails.
pub(crate) struct Office {
    folder: tempfile::TempDir,
    pub(crate) rng: Rng,
    pub(crate) people: Vec<Session>,
    typed: Vec<String>,
}

impl Room {
    pub(crate) fn session(self) -> Session {
        match self {
            Room::Ample => Session::new(),
            Room::Tight => Session::with_size(6, 4).unwrap(),
        }
    }
}

impl Office {
    pub(crate) fn new((seed, room): (u64, Room), people: usize) -> Office {
        let folder = tempfile::tempdir().unwrap();
        let mut office = Office {
            folder,
            rng: Rng::with_seed(seed),
            people: Vec::new(),
            typed: vec![format!("seed {seed}, {room:?}")],
        };
        std::fs::write(office.path("new.csv"), "item,qty\nnoodle,4\nsalad,1\n").unwrap();
        let mut first = room.session();
        first.run(START).unwrap();
        first.save(office.path("base.cellog")).unwrap();
        for person in 0..people {
            office
                .people
                .push(Session::open(office.path("base.cellog")).unwrap());
            // The copies part here, even if what follows is typed alike in one millisecond.
            office.publish(person);
        }
        office
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn file_of(&self, person: usize) -> PathBuf {
        self.path(&format!("{person}.cellog"))
    }

    pub(crate) fn publish(&mut self, person: usize) {
        let file = self.file_of(person);
        self.people[person].save(file).unwrap();
    }

    pub(crate) fn run(&mut self, person: usize, line: &str) -> Result<String, cellog::Error> {
        let result = self.people[person].run(line).map(|reply| reply.output);
        let refusal = result
            .as_ref()
            .err()
            .map(|error| format!("  (refused: {error})"));
        let step = self.people[person].step();
        self.typed.push(format!(
            "{person}[{step}]: {line}{}",
            refusal.unwrap_or_default()
        ));
        result
    }

    pub(crate) fn fill_in(&mut self, template: &str, last_step: u32) -> String {
        let mut line = template.replace("%f", &format!("{:?}", self.path("new.csv")));
        for mark in ["%r", "%c", "%n", "%v", "%s"] {
            while line.contains(mark) {
                let word = match mark {
                    "%r" => self.rng.u32(1..=7).to_string(),
                    "%s" => self.rng.u32(1..=last_step + 1).to_string(),
                    "%c" => self.one_of(&["A", "B", "C", "D", "E"]).into(),
                    "%n" => self.one_of(&["[item]", "[kind]", "[qty]"]).into(),
                    _ => self
                        .one_of(&["a", "b", "\" b\"", "tea", "3", "x", "EMPTY"])
                        .into(),
                };
                line = line.replacen(mark, &word, 1);
            }
        }
        line
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    /// Types up to `most` random lines, some of which are refused.
    pub(crate) fn work(&mut self, person: usize, most: usize) {
        for _ in 0..self.rng.usize(1..=most) {
            let template = match self.rng.u8(..10) {
                0 | 1 => self.one_of(MOVES).into(),
                2 => format!("{} {}", self.one_of(AMENDS), self.one_of(EDITS)),
                _ => self.one_of(EDITS).into(),
            };
            let line = self.fill_in(&template, self.people[person].step());
            let _ = self.run(person, &line);
        }
    }

    /// Pulls what `other` last published, and returns whether there was no conflict to stop it.
    pub(crate) fn pull(&mut self, person: usize, other: usize, option: &str) -> bool {
        let line = format!("pull {:?} {option}", self.file_of(other));
        match self.run(person, &line) {
            Err(error) if error.kind() == ErrorKind::Conflict => false,
            result => result.is_ok() || panic!("{result:?}"),
        }
    }

    pub(crate) fn seen(&mut self, person: usize) -> Seen {
        Seen::of(&self.people[person].snapshot().unwrap())
    }

    pub(crate) fn size(&mut self, person: usize) -> (u32, u32) {
        self.people[person].snapshot().unwrap().size()
    }
}

impl Drop for Office {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.typed.join("\n"));
        }
    }
}
