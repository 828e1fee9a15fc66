//! A session and the model, given the same commands.

use std::collections::BTreeSet;

use cellog::{Session, Snapshot};
use tempfile::TempDir;

use crate::commands::Command;
use crate::edit::Edit;
use crate::history::{History, Made};
use crate::places::address;
use crate::table::{Pair, Table};

pub(crate) const SIDE: u32 = 7;
/// A command is skipped if it would leave more cells than this, since the model is slow.
const MOST_CELLS: u32 = 250;

pub(crate) struct Twins {
    pub(crate) session: Session,
    pub(crate) model: History,
    folder: TempDir,
    /// The commands so far, for the message of a failure.
    script: String,
}

impl Twins {
    pub(crate) fn after(script: &[Command]) -> Twins {
        let mut twins = Twins {
            session: Session::with_size(SIDE, SIDE).unwrap(),
            model: History::new(Table::new([SIDE; 2], 0)),
            folder: tempfile::tempdir().unwrap(),
            script: String::new(),
        };
        for command in script {
            twins.run(command);
        }
        twins
    }

    pub(crate) fn run(&mut self, command: &Command) {
        let steps = self.model.tables.len();
        match *command {
            Command::Edit(ref edit) => self.make(&self.spell(edit), Made::Edit(edit.clone())),
            Command::Undo(count) => self.go(&format!("undo {count}"), self.model.back(count)),
            Command::Redo(count) => self.go(&format!("redo {count}"), self.model.forward(count)),
            Command::Goto(step) => self.go(
                &format!("goto {}", step.index(steps)),
                Some(step.index(steps)),
            ),
            Command::Revert(step) => self.revert(step.index(steps)),
            Command::RevertRecent(back) => self.revert(self.model.back(back).unwrap_or(0)),
            Command::Amend(back, is_before, ref edit) => self.amend(back, is_before, edit),
            Command::AmendAlike(back) => {
                let step = self.model.back(back).unwrap_or(0);
                if let Some(edit) = self.model.edit(self.model.latest_version(step)).cloned() {
                    let before = self.model.table().clone();
                    self.amend(back, false, &edit);
                    assert_same(&self.session.snapshot().unwrap(), &before);
                }
            }
        }
        assert_eq!(self.session.step() as usize, self.model.head);
        assert_same(&self.session.snapshot().unwrap(), self.model.table());
    }

    pub(crate) fn ask(&mut self, query: &str) -> String {
        self.session.run(query).unwrap().output
    }

    pub(crate) fn reload(&mut self) {
        let path = self.folder.path().join("twin.cellog");
        self.session.save(&path).unwrap();
        self.session = Session::open(&path).unwrap();
    }

    /// For an import, it writes the file too.
    pub(crate) fn spell(&self, edit: &Edit) -> String {
        let Edit::Import(rows, merges) = edit else {
            return edit.to_string();
        };
        let merges: Vec<[String; 1]> = merges
            .iter()
            .map(|&[first, last]| [format!("{}:{}", address(first), address(last))])
            .collect();
        let path = self.folder.path().join("table.json");
        std::fs::write(
            &path,
            serde_json::json!({ "rows": rows, "merges": merges }).to_string(),
        )
        .unwrap();
        format!("import {path:?}")
    }

    fn revert(&mut self, step: usize) {
        if !self.model.would_mix_reverts(&Made::Revert(step)) {
            self.make(&format!("revert {step}"), Made::Revert(step));
        }
    }

    fn amend(&mut self, back: u32, is_before: bool, edit: &Edit) {
        let step = self.model.back(back).unwrap_or(0);
        let made = Made::Amend(self.model.latest_version(step), is_before, edit.clone());
        if !self.model.would_mix_reverts(&made) {
            let option = if is_before { " --before" } else { "" };
            self.make(&format!("amend {step}{option} {}", self.spell(edit)), made);
        }
    }

    fn make(&mut self, line: &str, made: Made) {
        let table = self.model.after(&made);
        if table
            .as_ref()
            .is_some_and(|table| table.used()[0] * table.used()[1] > MOST_CELLS)
        {
            return;
        }
        self.script += &format!("{line}\n");
        match (self.session.run(line), table) {
            (Ok(_), Some(table)) => self.model.add(made, table),
            (Err(_), None) => {}
            // A doubt changes nothing, and the model knows none.
            (Err(error), _) if error.kind() == cellog::ErrorKind::Doubt => {}
            // A stored LOOKUP has only the rows that it took, and the model has the whole file.
            (Err(error), Some(_)) if error.to_string().contains("never looked up") => {}
            (Err(error), Some(_)) => panic!("{line}: {error}"),
            (Ok(_), None) => panic!("{line} was accepted"),
        }
    }

    fn go(&mut self, line: &str, step: Option<usize>) {
        self.script += &format!("{line}\n");
        assert_eq!(self.session.run(line).is_ok(), step.is_some(), "{line}");
        if let Some(step) = step {
            self.model.go(step);
        }
    }
}

impl Drop for Twins {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("after:\n{}", self.script);
        }
    }
}

pub(crate) fn cells(size: Pair) -> impl Iterator<Item = Pair> {
    (1..=size[0]).flat_map(move |row| (1..=size[1]).map(move |col| [row, col]))
}

pub(crate) fn assert_same(snapshot: &Snapshot, model: &Table) {
    let used = model.used();
    assert_eq!(
        (snapshot.size(), snapshot.used()),
        (model.size.into(), used.into())
    );
    for at in cells([used[0] + 1, used[1] + 1]) {
        assert_eq!(
            snapshot.get(at[0], at[1]),
            model.get(at),
            "at {}",
            address(at)
        );
    }
    let members = |areas: Vec<cellog::Area>| {
        let cells = areas.into_iter().flat_map(|area| {
            area.rows
                .flat_map(move |row| area.cols.clone().map(move |col| [row, col]))
        });
        cells.collect::<BTreeSet<Pair>>()
    };
    assert_eq!(
        snapshot
            .merges()
            .into_iter()
            .map(members)
            .collect::<BTreeSet<_>>(),
        model.merges()
    );
}
