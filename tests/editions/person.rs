//! Someone who knows what each row and column of an edition is, and cleans it by pointing.

use fastrand::Rng;

use crate::report::{Col, Edition, Family, Groups, Row, letter, pick};

/// What they want of every edition. How they go about it is left to chance each time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wishes {
    pub(crate) copy_month: bool,
    pub(crate) rename: bool,
    pub(crate) split: bool,
    pub(crate) sort: bool,
    pub(crate) unpivot: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Rows(&'static [Row]),
    Columns(&'static [Col]),
    Header,
    FillGroups,
    Respell,
    Numbers,
    Resize,
}

pub(crate) struct Person<'a> {
    family: &'a Family,
    rng: &'a mut Rng,
    typo: &'static str,
    rows: Vec<Row>,
    cols: Vec<Col>,
    commands: Vec<String>,
}

impl Wishes {
    pub(crate) fn new(family: &Family, rng: &mut Rng) -> Wishes {
        Wishes {
            copy_month: family.title_lines > 0 && rng.u8(..6) == 0,
            rename: rng.bool(),
            split: rng.u8(..6) == 0,
            sort: rng.u8(..4) == 0,
            unpivot: rng.u8(..3) == 0,
        }
    }
}

impl Person<'_> {
    pub(crate) fn clean(
        family: &Family,
        wishes: Wishes,
        edition: &Edition,
        rng: &mut Rng,
    ) -> String {
        let mut tasks = vec![
            Task::Header,
            Task::FillGroups,
            Task::Respell,
            Task::Numbers,
            Task::Columns(&[Col::Code, Col::Total]),
            Task::Columns(&[Col::Margin, Col::Spacer]),
        ];
        let batches: [&[&[Row]]; 3] = [
            &[&[
                Row::Title,
                Row::Units,
                Row::Subtotal,
                Row::Void,
                Row::Spacer,
                Row::Total,
                Row::Note,
            ]],
            &[
                &[Row::Title],
                &[Row::Units, Row::Subtotal, Row::Void, Row::Spacer],
                &[Row::Total, Row::Note],
            ],
            &[
                &[Row::Title, Row::Note],
                &[Row::Units],
                &[Row::Subtotal, Row::Total],
                &[Row::Void],
                &[Row::Spacer],
            ],
        ];
        tasks.extend(pick(rng, &batches).iter().map(|kinds| Task::Rows(kinds)));
        tasks.extend(rng.bool().then_some(Task::Resize));
        rng.shuffle(&mut tasks);

        let (rows, cols) = (edition.rows.clone(), edition.cols.clone());
        let mut person = Person {
            family,
            rng,
            typo: edition.typo,
            rows,
            cols,
            commands: Vec::new(),
        };
        if wishes.copy_month {
            person.copy_month();
        }
        for task in tasks {
            person.work(task);
        }
        person.finish(wishes);
        person.commands.join("\n")
    }

    fn type_in(&mut self, command: String) {
        self.commands.push(command);
    }

    /// The numbers of the rows of these kinds.
    fn rows(&self, kinds: &[Row]) -> Vec<usize> {
        (1..=self.rows.len())
            .filter(|row| kinds.contains(&self.rows[row - 1]))
            .collect()
    }

    fn letters(&self, kind: Col) -> Vec<char> {
        (0..self.cols.len())
            .filter(|&col| self.cols[col] == kind)
            .map(letter)
            .collect()
    }

    /// From the first row of data to the last, or with an open end.
    fn down(&mut self, first: char, last: char) -> String {
        let rows = self.rows(&[Row::Data, Row::Void]);
        let is_last = rows[rows.len() - 1] == self.rows.len();
        match is_last && self.rng.bool() {
            true => format!("{first}{}:{last}", rows[0]),
            false => format!("{first}{}:{last}{}", rows[0], rows[rows.len() - 1]),
        }
    }

    fn copy_month(&mut self) {
        self.cols.insert(0, Col::Month);
        let title = letter(1 + self.letters(Col::Margin).len());
        let target = match self.rng.bool() {
            true => self.down('A', 'A'),
            false => "A:A".into(),
        };
        self.type_in(format!("INSERT COL A\nCOPY {title}1 {target}"));
    }

    fn work(&mut self, task: Task) {
        match task {
            Task::Rows(kinds) => {
                self.delete("ROW", &self.rows(kinds), |row| row.to_string());
                self.rows.retain(|row| !kinds.contains(row));
            }
            Task::Columns(kinds) => {
                let cols: Vec<usize> = (1..=self.cols.len())
                    .filter(|col| kinds.contains(&self.cols[col - 1]))
                    .collect();
                self.delete("COL", &cols, |col| letter(col - 1).into());
                self.cols.retain(|col| !kinds.contains(col));
            }
            Task::Header => {
                if let [upper, lower] = self.rows(&[Row::Header])[..] {
                    self.type_in(format!("HEADER {upper}:{lower}"));
                    self.rows.remove(upper);
                }
            }
            Task::FillGroups => {
                for col in self.letters(Col::Group) {
                    let range = self.down(col, col);
                    self.type_in(match self.family.groups {
                        Groups::Merged => format!("UNMERGE {range} fill"),
                        _ => format!("FILL DOWN {range}"),
                    });
                }
            }
            Task::Respell => {
                let typo = self.typo;
                for col in self.letters(Col::Status) {
                    let ways = [
                        format!("REPLACE {typo} closed {}", self.down(col, col)),
                        format!("UPDATE {typo} closed"),
                    ];
                    let way = self.rng.usize(..2);
                    self.type_in(ways[way].clone());
                }
            }
            Task::Numbers => {
                let cols = self.letters(Col::Number);
                let range = self.down(cols[0], cols[cols.len() - 1]);
                self.type_in(format!("NUMBER {range}"));
            }
            Task::Resize => self.type_in(format!("RESIZE {} 20", self.rows.len() + 1)),
        }
    }

    /// In one command, from the bottom up, or from the top down.
    fn delete(&mut self, noun: &str, lines: &[usize], label: impl Fn(usize) -> String) {
        let commands: Vec<String> = match self.rng.u8(..3) {
            _ if lines.is_empty() => Vec::new(),
            0 => vec![
                lines
                    .iter()
                    .map(|&line| label(line))
                    .collect::<Vec<_>>()
                    .join(","),
            ],
            1 => lines.iter().rev().map(|&line| label(line)).collect(),
            _ => lines
                .iter()
                .enumerate()
                .map(|(gone, line)| label(line - gone))
                .collect(),
        };
        for lines in commands {
            self.type_in(format!("DELETE {noun} {lines}"));
        }
    }

    /// What takes a header in row 1.
    fn finish(&mut self, wishes: Wishes) {
        for col in self.letters(Col::Month) {
            self.type_in(format!("SET {col}1 month"));
        }
        let store = self.letters(Col::Store)[0];
        if self.family.groups == Groups::Headings {
            let number = self.letters(Col::Number)[0];
            self.type_in(format!(
                "SECTION {store} Region WHERE {number} = EMPTY AND {store} !~ \\d"
            ));
            self.rows.retain(|row| *row != Row::Heading);
            self.cols.insert(store as usize - 'A' as usize, Col::Group);
        }
        let store = self.letters(Col::Store)[0];
        let index = store as usize - 'A' as usize;
        if wishes.rename {
            let ways = [
                format!("SET {store}1 shop"),
                format!("UPDATE 1 {} shop", index + 1),
                format!("PUT {store}1 shop"),
                format!("RENAME {store} shop"),
            ];
            let way = self.rng.usize(..4);
            self.type_in(ways[way].clone());
        }
        if wishes.sort {
            self.type_in(format!("SORT {store} DESC"));
        }
        if wishes.split {
            self.type_in(format!("SPLIT {store} \" \" kind lot"));
            self.cols.insert(index, Col::Store);
        }
        if wishes.unpivot {
            let cols = self.letters(Col::Number);
            self.type_in(format!(
                "UNPIVOT {}:{} AS key value",
                cols[0],
                cols[cols.len() - 1]
            ));
        }
    }
}
