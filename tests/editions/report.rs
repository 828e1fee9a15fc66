//! Made-up families of reports, and their editions as the layout drifts.

use fastrand::Rng;
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Drift {
    NextMonth,
    MoreRows,
    FewerRows,
    NewGroup,
    EmptyCell,

    LongerTitle,
    NoTitle,
    NewColumn,
    MovedColumn,
    MoreNotes,
    NoNotes,
    ShiftedRight,
    AnotherPeriod,
    AllAtOnce,

    StoreNamedTotal,
    Respelled,
    OneRespelled,
    NewSubtotals,
    DataAfterTotal,
    NoTotal,
    UnitsRow,
    FlatHeader,
    NewTotalColumn,
    LastRowWithoutNumbers,

    MissingColumn,
    AnotherReport,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Groups {
    None,
    Merged,
    FirstRowOnly,
    Headings,
}

/// What all editions of one report share.
#[derive(Debug, Clone)]
pub(crate) struct Family {
    pub(crate) title_lines: usize,
    pub(crate) margin: bool,
    pub(crate) deep_header: bool,
    pub(crate) units_row: bool,
    pub(crate) groups: Groups,
    /// `{}` stands for the group.
    pub(crate) subtotal: Option<&'static str>,
    pub(crate) spacer_rows: bool,
    pub(crate) total: Option<&'static str>,
    pub(crate) notes: usize,
    pub(crate) merged_notes: bool,
    /// The names of the columns of numbers change with the period.
    pub(crate) periods: Option<fn(usize) -> String>,
    pub(crate) code: bool,
    pub(crate) status: bool,
    pub(crate) void_rows: bool,
    pub(crate) spacer_column: bool,
    pub(crate) total_column: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Row {
    Title,
    Header,
    Units,
    Heading,
    Data,
    Void,
    Subtotal,
    Spacer,
    Total,
    Note,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Col {
    Margin,
    Group,
    Store,
    Manager,
    Code,
    Status,
    Spacer,
    Number,
    Total,
    /// Added by whoever cleans it.
    Month,
}

pub(crate) struct Edition {
    pub(crate) rows: Vec<Row>,
    pub(crate) cols: Vec<Col>,
    pub(crate) cells: Vec<Vec<String>>,
    /// Each is its top, left, bottom and right, from 0.
    merges: Vec<[usize; 4]>,
    /// How the status `closed` is misspelled.
    pub(crate) typo: &'static str,
}

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const GROUPS: [&str; 6] = ["Seoul", "Busan", "Daegu", "North Coast", "Jeju", "Ulsan"];

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

pub(crate) fn letter(col: usize) -> char {
    (b'A' + col as u8) as char
}

impl Family {
    pub(crate) fn new(rng: &mut Rng) -> Family {
        let groups = pick(
            rng,
            &[
                Groups::None,
                Groups::Merged,
                Groups::FirstRowOnly,
                Groups::Headings,
            ],
        );
        let subtotals = [
            None,
            Some("Subtotal"),
            Some("{} total"),
            Some("Total {}"),
            Some("소계"),
            Some("All of {}"),
            Some(""),
        ];
        let periods: [fn(usize) -> String; 3] = [
            |n| MONTHS[n % 12][..3].into(),
            |n| (2010 + n).to_string(),
            |n| format!("{}년 {}월", 2020 + n / 12, n % 12 + 1),
        ];
        let periods = rng.bool().then(|| pick(rng, &periods));
        let status = rng.bool();
        Family {
            title_lines: rng.usize(0..4),
            margin: rng.u8(..5) == 0,
            deep_header: periods.is_none() && rng.bool(),
            units_row: rng.u8(..6) == 0,
            groups,
            subtotal: pick(rng, &subtotals).filter(|_| groups != Groups::None),
            spacer_rows: groups != Groups::None && rng.u8(..3) == 0,
            total: pick(
                rng,
                &[
                    None,
                    Some("Total"),
                    Some("Grand total"),
                    Some("합계"),
                    Some("Nationwide"),
                ],
            ),
            notes: rng.usize(0..4),
            merged_notes: rng.bool(),
            periods,
            code: rng.bool(),
            status,
            void_rows: status && rng.u8(..3) == 0,
            spacer_column: rng.u8(..5) == 0,
            total_column: rng.u8(..3) == 0,
        }
    }

    /// The first edition has no drift.
    pub(crate) fn edition(&self, drift: Option<Drift>, rng: &mut Rng) -> Edition {
        let is = |wanted: Drift| {
            let is_part = matches!(
                wanted,
                Drift::LongerTitle | Drift::NewColumn | Drift::MoreNotes | Drift::NewGroup
            );
            drift == Some(wanted) || (is_part && drift == Some(Drift::AllAtOnce))
        };
        let columns = self.columns(&is, rng);
        let mut sheet = Edition {
            rows: Vec::new(),
            cols: columns.iter().map(|(col, ..)| *col).collect(),
            cells: Vec::new(),
            merges: Vec::new(),
            typo: if is(Drift::Respelled) { "cls." } else { "clsd" },
        };
        self.write_title(&mut sheet, &is, rng);
        self.write_header(&mut sheet, &columns, &is);
        self.write_body(&mut sheet, &is, rng);

        let count = if is(Drift::NoNotes) {
            0
        } else {
            self.notes + 2 * usize::from(is(Drift::MoreNotes))
        };
        for note in [
            "",
            "Source: head office",
            "1 Closed for repairs",
            "* Provisional",
            "Totals may not add up",
        ]
        .iter()
        .take(count)
        {
            sheet.write_line(Row::Note, note, self.merged_notes);
        }
        sheet
    }

    /// Each column with its upper and lower name.
    fn columns(&self, is: &dyn Fn(Drift) -> bool, rng: &mut Rng) -> Vec<(Col, String, String)> {
        let plain = |col, name: &str| (col, name.to_owned(), String::new());
        let mut columns = vec![
            plain(Col::Margin, "");
            usize::from(self.margin) + usize::from(is(Drift::ShiftedRight))
        ];
        let has_groups = matches!(self.groups, Groups::Merged | Groups::FirstRowOnly);
        columns.extend(has_groups.then(|| plain(Col::Group, "Region")));
        columns.push(plain(Col::Store, "Store"));
        columns.extend(is(Drift::NewColumn).then(|| plain(Col::Manager, "Manager")));
        columns.extend(self.code.then(|| plain(Col::Code, "Internal code")));
        let first = rng.usize(..12);
        match self.periods {
            Some(name) => {
                let periods = first..first + 4 + usize::from(is(Drift::AnotherPeriod));
                columns.extend(periods.map(|n| plain(Col::Number, &name(n))));
            }
            None if self.deep_header => {
                columns.extend(
                    ["Qty", "Amount", "Tax"].map(|name| (Col::Number, "Sales".into(), name.into())),
                );
            }
            None => columns.extend(["Qty", "Amount", "Tax"].map(|name| plain(Col::Number, name))),
        }
        if is(Drift::MissingColumn) {
            columns.pop();
        }
        columns.extend(self.spacer_column.then(|| plain(Col::Spacer, "")));
        columns.extend(
            (self.total_column || is(Drift::NewTotalColumn)).then(|| plain(Col::Total, "Overall")),
        );
        columns.extend(self.status.then(|| plain(Col::Status, "Status")));
        if is(Drift::MovedColumn) {
            let from = columns
                .iter()
                .rposition(|(col, ..)| matches!(col, Col::Status | Col::Code | Col::Total));
            if let Some(column) = from.map(|from| columns.remove(from)) {
                let store = columns
                    .iter()
                    .position(|(col, ..)| *col == Col::Store)
                    .unwrap();
                columns.insert(
                    if column.0 == Col::Code {
                        columns.len()
                    } else {
                        store + 1
                    },
                    column,
                );
            }
        }
        if is(Drift::AnotherReport) {
            for (_, upper, _) in columns.iter_mut().filter(|(_, upper, _)| !upper.is_empty()) {
                *upper = format!("Team {}", upper.len());
            }
        }
        columns
    }

    fn write_title(&self, sheet: &mut Edition, is: &dyn Fn(Drift) -> bool, rng: &mut Rng) {
        let first = format!("Sales in {} {}", pick(rng, &MONTHS), rng.u32(2020..2030));
        let mut lines = [first.as_str(), "Unit: KRW", ""][..self.title_lines].to_vec();
        if is(Drift::LongerTitle) {
            lines.extend(["Provisional figures", ""]);
        }
        for (index, line) in lines.iter().enumerate().filter(|_| !is(Drift::NoTitle)) {
            sheet.write_line(Row::Title, line, index == 0);
        }
    }

    fn write_header(
        &self,
        sheet: &mut Edition,
        columns: &[(Col, String, String)],
        is: &dyn Fn(Drift) -> bool,
    ) {
        let top = sheet.rows.len();
        if self.deep_header && !is(Drift::FlatHeader) {
            sheet.push(
                Row::Header,
                columns.iter().map(|(_, upper, _)| upper.clone()).collect(),
            );
            sheet.push(
                Row::Header,
                columns.iter().map(|(.., lower)| lower.clone()).collect(),
            );
            let numbers = sheet.columns(Col::Number);
            sheet
                .merges
                .push([top, numbers[0], top, numbers[numbers.len() - 1]]);
            for (col, (_, upper, lower)) in columns.iter().enumerate() {
                sheet
                    .merges
                    .extend((lower.is_empty() && !upper.is_empty()).then_some([
                        top,
                        col,
                        top + 1,
                        col,
                    ]));
            }
        } else {
            let name = |(_, upper, lower): &(Col, String, String)| {
                if lower.is_empty() { upper } else { lower }.clone()
            };
            sheet.push(Row::Header, columns.iter().map(name).collect());
        }
        if self.units_row || is(Drift::UnitsRow) {
            let unit = |col: &Col| if *col == Col::Number { "thousands" } else { "" }.into();
            sheet.push(Row::Units, sheet.cols.iter().map(unit).collect());
        }
    }

    fn write_body(&self, sheet: &mut Edition, is: &dyn Fn(Drift) -> bool, rng: &mut Rng) {
        let groups =
            if self.groups == Groups::None { 2 } else { 3 } + usize::from(is(Drift::NewGroup));
        let heights = match () {
            _ if is(Drift::MoreRows) => 6..12,
            _ if is(Drift::FewerRows) => 2..3,
            _ => 3..6,
        };
        let store = sheet.columns(Col::Store)[0];
        let first = sheet.rows.len();
        for (index, group) in GROUPS.iter().take(groups).enumerate() {
            if self.groups == Groups::Headings {
                sheet.write_line(Row::Heading, group, false);
            }
            let top = sheet.rows.len();
            for n in 0..rng.usize(heights.clone()) {
                let is_void = self.void_rows && n == 2;
                sheet.write_data(if is_void { Row::Void } else { Row::Data }, n, rng);
            }
            if index == 1 && is(Drift::StoreNamedTotal) {
                sheet.cells[top + 1][store] = pick(rng, &["Total Wine", "Gas total"]).into();
            }
            if index == 1 && is(Drift::EmptyCell) {
                let col = sheet.columns(Col::Number)[1];
                sheet.cells[top + 1][col].clear();
            }
            if index + 1 == groups && is(Drift::LastRowWithoutNumbers) {
                sheet.write_data(Row::Data, 0, rng);
                for col in [sheet.columns(Col::Number), sheet.columns(Col::Total)].concat() {
                    sheet.cells.last_mut().unwrap()[col].clear();
                }
            }
            let bottom = sheet.rows.len() - 1;
            for col in sheet.columns(Col::Group) {
                sheet.cells[top][col] = group.to_string();
                sheet
                    .merges
                    .extend((self.groups == Groups::Merged).then_some([top, col, bottom, col]));
            }
            let label = match self.subtotal {
                Some(_) if is(Drift::Respelled) || (index == 1 && is(Drift::OneRespelled)) => {
                    Some("Zw. {}")
                }
                None if is(Drift::NewSubtotals) => Some("Subtotal"),
                label => label,
            };
            if let Some(label) = label {
                sheet.write_sums(Row::Subtotal, store, &label.replace("{}", group), top);
            }
            if self.spacer_rows && index + 1 < groups {
                sheet.write_line(Row::Spacer, "", false);
            }
        }
        if let Some(label) = self.total.filter(|_| !is(Drift::NoTotal)) {
            sheet.write_sums(Row::Total, sheet.left(), label, first);
            if is(Drift::DataAfterTotal) {
                sheet.write_data(Row::Data, 0, rng);
                for col in sheet.columns(Col::Group) {
                    sheet.cells.last_mut().unwrap()[col] = "Abroad".into();
                }
            }
        }
    }
}

impl Edition {
    pub(crate) fn columns(&self, kind: Col) -> Vec<usize> {
        (0..self.cols.len())
            .filter(|&col| self.cols[col] == kind)
            .collect()
    }

    fn left(&self) -> usize {
        self.columns(Col::Margin).len()
    }

    fn push(&mut self, kind: Row, cells: Vec<String>) {
        self.rows.push(kind);
        self.cells.push(cells);
    }

    fn write_line(&mut self, kind: Row, text: &str, is_merged: bool) {
        let (row, left) = (self.rows.len(), self.left());
        self.push(kind, vec![String::new(); self.cols.len()]);
        self.cells[row][left] = text.into();
        self.merges
            .extend((is_merged && !text.is_empty()).then_some([
                row,
                left,
                row,
                self.cols.len() - 1,
            ]));
    }

    fn write_data(&mut self, kind: Row, n: usize, rng: &mut Rng) {
        let cell = |col: &Col| match col {
            Col::Store => format!(
                "{} {}",
                pick(rng, &["Harbor", "Station", "Market"]),
                rng.u32(1..10_000)
            ),
            Col::Manager => pick(rng, &["Kim", "Lee", "Park"]).into(),
            Col::Code => format!("X{}", rng.u32(100..1000)),
            Col::Status if kind == Row::Void => "void".into(),
            Col::Status => [self.typo, "open"][n % 2].into(),
            Col::Number | Col::Total => rng.u32(1..9000).to_string(),
            _ => String::new(),
        };
        self.push(kind, self.cols.iter().map(cell).collect());
    }

    /// A row with the sums of the rows of data from `first` on.
    fn write_sums(&mut self, kind: Row, label_col: usize, label: &str, first: usize) {
        let mut cells = vec![String::new(); self.cols.len()];
        cells[label_col] = label.into();
        for col in [self.columns(Col::Number), self.columns(Col::Total)].concat() {
            let rows = (first..self.rows.len())
                .filter(|&row| matches!(self.rows[row], Row::Data | Row::Void));
            cells[col] = rows
                .map(|row| self.cells[row][col].parse().unwrap_or(0))
                .sum::<u32>()
                .to_string();
        }
        self.push(kind, cells);
    }

    /// The file, in the JSON that `export` writes.
    pub(crate) fn json(&self) -> String {
        let mut cells = self.cells.clone();
        let mut merges = Vec::new();
        for &[top, left, bottom, right] in &self.merges {
            merges.push([format!(
                "{}{}:{}{}",
                letter(left),
                top + 1,
                letter(right),
                bottom + 1
            )]);
            for row in &mut cells[top..=bottom] {
                row[left..=right].fill(self.cells[top][left].clone());
            }
        }
        json!({"rows": cells, "merges": merges}).to_string()
    }
}
