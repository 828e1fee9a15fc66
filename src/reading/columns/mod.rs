//! The names and the role of each column of a table.

mod names;
mod signs;

use foldhash::HashMap;

use super::block::{Column, ColumnRole, Verdict};
use super::model::{OUT_OF_ORDER, RULED_OUT, Scores, Signs, likeliest, margins};
use super::reader::Reader;
use super::rows::Frame;
use super::wording::name_key;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::table::{Rect, column_letters};
use signs::{NUMBERS, Survey, Tally};

/// The states, in the order of their weights.
const ROLES: [ColumnRole; 4] = [
    ColumnRole::Labels,
    ColumnRole::Figures,
    ColumnRole::Flags,
    ColumnRole::Note,
];
/// Another role is a doubt if it is this near.
const NEAR: f64 = 0.25;
/// What it is worth that a column of this name had a role in an earlier edition.
const PRIOR: f64 = 8.0;

pub(super) struct Columns {
    /// Their numbers are not judged yet.
    pub(super) list: Vec<Column>,
    pub(super) spreads: Vec<Rect>,
    pub(super) doubts: Vec<Doubt>,
}

pub(super) fn read(frame: &Frame, reader: &Reader) -> Result<Columns> {
    let (tallies, records) = Tally::all(frame);
    let cols = frame.sheet.left()..=frame.sheet.right();
    let cols: Vec<u32> = cols.filter(|&it| tallies[it as usize].is_filled).collect();
    let classes: Vec<&str> = cols
        .iter()
        .map(|&it| tallies[it as usize].class())
        .collect();
    let mut later = cols.iter().zip(&classes).skip(1);
    let first_value = later.find(|it| *it.1 == NUMBERS).map(|it| it.0);
    let first_value = first_value.or(cols.get(1)).copied().unwrap_or(0);
    let spreads = names::spreads(frame, &cols, first_value);
    let names = names::names(frame, &cols, &spreads);
    let survey = Survey {
        frame,
        cols: &cols,
        tallies: &tallies,
        classes: &classes,
        names: &names,
        records,
    };
    let margins = margins(&scores(&survey, reader)?, &order(reader));

    let (mut list, mut doubts) = (Vec::new(), Vec::new());
    for ((number, names), margins) in cols.into_iter().zip(names).zip(margins) {
        let state = likeliest(&margins, 0..ROLES.len()).unwrap_or(0);
        let column = Column {
            number,
            role: ROLES[state],
            names,
            numbers: Verdict::Leave,
        };
        // Flags are never the better guess for the user to type, and an empty column gives nothing.
        let is_rival = |&other: &usize| other != state && ROLES[other] != ColumnRole::Flags;
        let rival = likeliest(&margins, (0..ROLES.len()).filter(is_rival));
        let rival = rival.filter(|&it| {
            margins[it] < NEAR && tallies[number as usize].tells_apart([column.role, ROLES[it]])
        });
        doubts.extend(rival.map(|rival| doubt(&column, ROLES[rival])));
        list.push(column);
    }
    Ok(Columns {
        list,
        spreads,
        doubts,
    })
}

fn scores(survey: &Survey, reader: &Reader) -> Result<Vec<Scores>> {
    let mut signs = vec![Signs::default()];
    for index in 0..survey.cols.len() {
        reader.progress.check()?;
        signs.push(survey.signs(index));
    }
    signs.push(Signs::default());
    let key = |names: &[String]| name_key(&names.join(" "));
    let earlier = reader.prior.iter().flat_map(|prior| &prior.columns);
    let earlier = earlier.filter(|it| !it.0.is_empty());
    let earlier: HashMap<_, _> = earlier.map(|(names, role)| (key(names), *role)).collect();

    let mut items = Vec::new();
    for (index, signs) in signs.windows(3).enumerate() {
        let (col, rows) = (survey.cols[index], survey.frame.rows);
        let mut scores = reader.score(
            format_args!("column {col} {} {}", rows.first, rows.last),
            &[
                ("column", &signs[1]),
                (survey.classes[index], &signs[1]),
                ("column.left", &signs[0]),
                ("column.right", &signs[2]),
            ],
        );
        let expected = earlier.get(&key(&survey.names[index])).copied().flatten();
        let told = reader.corrections.column(col);
        for (state, score) in scores.iter_mut().enumerate() {
            let role = ROLES.get(state).copied();
            if role.is_none() || told.is_some_and(|told| role != Some(told)) {
                *score = RULED_OUT;
            } else if role == expected {
                *score += PRIOR;
            } else if index == 0 && role == Some(ColumnRole::Flags) {
                *score += OUT_OF_ORDER;
            }
        }
        items.push(scores);
    }
    Ok(items)
}

/// Flags belong to the figures on their left.
fn order(reader: &Reader) -> [Scores; super::model::STATES] {
    let names = ROLES.map(ColumnRole::name);
    let mut transitions = reader.weights.transitions("column.after", &names);
    for (scores, role) in transitions.iter_mut().zip(ROLES) {
        if role != ColumnRole::Figures {
            scores[ColumnRole::Flags as usize] += OUT_OF_ORDER;
        }
    }
    transitions
}

fn doubt(column: &Column, rival: ColumnRole) -> Doubt {
    let (letter, role) = (column_letters(column.number), column.role);
    let name = match column.names.is_empty() {
        true => String::new(),
        false => format!(" ({})", brief(&column.names.join(" / "))),
    };
    let line = |role: ColumnRole| format!("`ROLE COL {letter} {}`", role.name());
    let remedy = match role {
        ColumnRole::Flags => format!("type {} first", line(rival)),
        _ => format!("type {} or {} first", line(role), line(rival)),
    };
    let (role, rival) = (role.name(), rival.name());
    let cause = format!("column {letter}{name} is read as {role}s, and may be {rival}s");
    Doubt::new(DoubtKind::ColumnRole, cause, remedy)
        .about(column.names.join(" / "))
        .guessing(format!("it is taken for {role}s"))
}
