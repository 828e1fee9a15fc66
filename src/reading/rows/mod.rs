//! The role of each row, and from those, where each table of a region starts and ends.
//!
//! The rows that are not blank are a sequence of states: some title, a header, data and headings,
//! and some notes. Another title or header starts the next table.

mod signs;

use foldhash::HashSet;

use super::block::RowRole;
use super::model::{OUT_OF_ORDER, RULED_OUT, STATES, Scores, Signs, likeliest, margins};
use super::reader::Reader;
use super::sheet::{Row, Sheet};
use super::wording::{name_key, rows_are};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::table::{Dimension, Span};
use crate::values::{Kind, names_a_part};
use signs::Survey;

const TITLE: usize = 0;
/// The first row of a header.
const HEADER: usize = 1;
/// Any later row of a header.
const TIER: usize = 2;
const DATA: usize = 3;
const HEADING: usize = 4;
const NOTE: usize = 5;
const NAMES: [&str; STATES] = ["title", "header", "tier", "data", "heading", "note"];

/// Another reading is a doubt if it is this near: about three chances in five for the one taken.
const NEAR: f64 = 0.4;
/// And if it is this near, where it would keep a row that the one taken deletes.
const NEAR_TO_LOSS: f64 = 0.9;
/// So many rows at each end of a region are scored, however plainly they are data.
const ALWAYS_SCORED: usize = 60;
/// What it is worth that a row has just the names of an earlier edition.
const PRIOR: f64 = 25.0;

/// The rows of one table, with its title and its notes.
pub(super) struct Frame {
    pub(super) sheet: Sheet,
    /// For each row of `sheet`. None is a total yet.
    pub(super) roles: Vec<RowRole>,
    pub(super) header: Option<Span>,
    /// From the header to the last row of data.
    pub(super) rows: Span,
    pub(super) doubts: Vec<Doubt>,
    pub(super) plain_doubts: Vec<Doubt>,
}

impl Frame {
    pub(super) fn role(&self, row: u32) -> RowRole {
        self.roles[(row - self.sheet.top()) as usize]
    }

    pub(super) fn header_rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.header.iter().flat_map(|&rows| self.sheet.within(rows))
    }

    /// The rows of data and the headings.
    pub(super) fn body(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let rows = self.sheet.within(self.rows);
        rows.filter(|row| matches!(self.role(row.number), RowRole::Data | RowRole::Heading))
    }
}

/// What a region is known to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holding {
    AnyTables,
    OneTable,
    /// One table, with no title and no notes.
    BareTable,
}

/// A row with its state, and with the other state that it nearly has.
#[derive(Clone, Copy)]
struct Read<'a> {
    row: Row<'a>,
    state: usize,
    rival: Option<usize>,
}

/// The tables of a region, from the top. There are none if it is blank.
pub(super) fn frames(region: &Sheet, holding: Holding, reader: &Reader) -> Result<Vec<Frame>> {
    let read = states(&Survey::of(region), holding, reader)?;
    let mut starts = vec![0];
    let mut header = 0..0;
    for (index, pair) in (1..).zip(read.windows(2)) {
        let (above, this) = (pair[0], pair[1]);
        if above.state == HEADER && header.start <= starts[starts.len() - 1] {
            header = index - 1..index;
        }
        if above.state < DATA || this.state >= DATA || holding != Holding::AnyTables {
            continue;
        }
        // A header that only comes again, as after a page break, starts no table.
        let is_again = |names: &Read| names.row.shares_most_with(this.row);
        if region.has_gap_above(this.row.number) || !read[header.clone()].iter().any(is_again) {
            starts.push(index);
            header = 0..0;
        }
    }
    let mut frames = Vec::new();
    for (nth, &start) in starts.iter().enumerate().filter(|_| !read.is_empty()) {
        let end = starts.get(nth + 1).copied().unwrap_or(read.len());
        let rows = Span::between(
            if nth == 0 {
                region.top()
            } else {
                read[start].row.number
            },
            read.get(end)
                .map_or(region.bottom(), |it| it.row.number - 1),
        );
        let sheet = region.part(Dimension::Row, rows);
        frames.push(frame(sheet, &read[start..end], reader));
    }
    Ok(frames)
}

fn states<'a>(survey: &Survey<'a>, holding: Holding, reader: &Reader) -> Result<Vec<Read<'a>>> {
    let (rows, count) = (&survey.rows, survey.rows.len());
    // Deep in a long table, a row that is like its neighbours is data, and a run of them is one item.
    let is_plain = |index: usize| {
        let is_alike = |other: usize| {
            survey.has_figures[other] == survey.has_figures[index]
                && (survey.has_figures[other] || !rows[other].is_lone())
        };
        (ALWAYS_SCORED..count.saturating_sub(ALWAYS_SCORED)).contains(&index)
            && (index - 1..=index + 1).all(is_alike)
            && (survey.has_figures[index] || rows[index + 1].number == rows[index - 1].number + 2)
            && reader.corrections.row(rows[index].number).is_none()
    };
    // In a single column, nothing tells a title or a note from an item.
    let is_list = rows.iter().filter(|row| row.width() > 1).nth(1).is_none();
    let names = PriorNames::of(reader);
    let first_figures = survey.has_figures.iter().position(|&it| it).unwrap_or(1);
    let (mut indexes, mut items) = (Vec::new(), Vec::new());
    let (mut was_plain, mut signs) = (false, <[Option<Signs>; 3]>::default());
    for (index, &row) in rows.iter().enumerate() {
        let is_plain = is_plain(index) || (is_list && reader.corrections.row(row.number).is_none());
        signs = [signs[1].take(), signs[2].take(), None];
        let mut scores = match (is_plain, was_plain) {
            (true, _) if is_list && index < ALWAYS_SCORED => of_list(index),
            (true, true) => continue,
            (true, false) => only(&[DATA], Scores::default()),
            (false, _) => score(survey, index, &mut signs, reader),
        };
        reader.progress.check()?;
        was_plain = is_plain;
        names.favour(survey.sheet(), row, &mut scores);
        items.push(obeying(
            scores,
            row.number,
            index <= first_figures,
            holding,
            reader,
        ));
        indexes.push(index);
    }
    if let Some(first) = items.first_mut() {
        first[TIER] += OUT_OF_ORDER;
        first[NOTE] += OUT_OF_ORDER;
    }
    if let Some(last) = items.last_mut().filter(|_| count > 1) {
        for score in &mut last[..DATA] {
            *score += OUT_OF_ORDER;
        }
    }
    let as_data = |&row: &Row<'a>| Read {
        row,
        state: DATA,
        rival: None,
    };
    let mut read: Vec<Read> = rows.iter().map(as_data).collect();
    for (index, margins) in indexes
        .into_iter()
        .zip(margins(&items, &order(holding, reader)))
    {
        let state = likeliest(&margins, 0..STATES).unwrap_or(DATA);
        let is_pinned = reader.corrections.row(rows[index].number).is_some();
        let rivals = (0..STATES).filter(|&it| !is_pinned && is_rival(state, it, margins[it]));
        read[index].state = state;
        read[index].rival = likeliest(&margins, rivals);
    }
    Ok(read)
}

/// `signs` keeps those of the row above, of this one and of the one below, for the next call.
fn score(survey: &Survey, index: usize, signs: &mut [Option<Signs>; 3], reader: &Reader) -> Scores {
    for (offset, slot) in signs.iter_mut().enumerate() {
        let other = (index + offset).checked_sub(1);
        let other = other.filter(|&other| other < survey.rows.len());
        slot.get_or_insert_with(|| other.map(|it| survey.signs(it)).unwrap_or_default());
    }
    let [Some(above), Some(own), Some(below)] = &*signs else {
        return Scores::default();
    };
    let [class, zone] = survey.contexts(index);
    let (sheet, row) = (survey.sheet(), survey.rows[index].number);
    reader.score(
        format_args!("row {row} {} {}", sheet.left(), sheet.right()),
        &[
            ("row", own),
            (class, own),
            (zone, own),
            ("row.above", above),
            ("row.below", below),
        ],
    )
}

/// A list has its name in its first row, unless a correction or an earlier edition says otherwise.
fn of_list(index: usize) -> Scores {
    let mut scores = [-PRIOR / 5.0; STATES];
    scores[if index == 0 { HEADER } else { DATA }] = PRIOR / 5.0;
    scores
}

fn only(states: &[usize], scores: Scores) -> Scores {
    std::array::from_fn(|it| {
        if states.contains(&it) {
            scores[it]
        } else {
            RULED_OUT
        }
    })
}

/// The scores without the states that the corrections rule out.
fn obeying(
    scores: Scores,
    row: u32,
    is_above_figures: bool,
    holding: Holding,
    reader: &Reader,
) -> Scores {
    let corrections = reader.corrections;
    let follows_header = row > 1 && corrections.row(row - 1) == Some(RowRole::Header);
    let states: &[usize] = match corrections.row(row) {
        Some(RowRole::Title) => &[TITLE],
        Some(RowRole::Header) if follows_header => &[TIER],
        Some(RowRole::Header) => &[HEADER, TIER],
        Some(RowRole::Heading) => &[HEADING],
        // A remark may stand anywhere, and does not end the table if data follows.
        Some(RowRole::Note) if is_above_figures => &[TITLE, HEADING, NOTE],
        Some(RowRole::Note) => return only(&[HEADING, NOTE], Scores::default()),
        Some(_) => &[DATA],
        None if corrections.parents.contains_key(&row) => &[DATA, HEADING],
        None if corrections.only_header.is_some() => &[DATA, HEADING, NOTE],
        None if holding == Holding::BareTable => &[HEADER, TIER, DATA, HEADING],
        None => return scores,
    };
    only(states, scores)
}

/// The scores of each state after each other one.
fn order(holding: Holding, reader: &Reader) -> [Scores; STATES] {
    let mut transitions = reader.weights.transitions("row.after", &NAMES);
    for (before, scores) in transitions.iter_mut().enumerate() {
        for (state, score) in scores.iter_mut().enumerate() {
            let may_follow = match (before, state) {
                (TITLE, _) => state != TIER && state != NOTE,
                (HEADER | TIER, _) => matches!(state, TIER | DATA | HEADING),
                (_, TITLE | HEADER) => holding == Holding::AnyTables,
                (NOTE, _) => state == NOTE,
                _ => state != TIER,
            };
            *score += if may_follow { 0.0 } else { OUT_OF_ORDER };
        }
    }
    transitions
}

/// Whether `other` would give another table than `state` does, and is nearly as likely.
fn is_rival(state: usize, other: usize, margin: f64) -> bool {
    match (role_of(state), role_of(other)) {
        (RowRole::Title | RowRole::Note, RowRole::Title | RowRole::Note) => false,
        (RowRole::Data | RowRole::Heading, RowRole::Data | RowRole::Heading) => false,
        (RowRole::Title | RowRole::Note, RowRole::Data) => margin < NEAR_TO_LOSS,
        (role, other) => role != other && margin < NEAR,
    }
}

fn role_of(state: usize) -> RowRole {
    match state {
        TITLE => RowRole::Title,
        HEADER | TIER => RowRole::Header,
        HEADING => RowRole::Heading,
        NOTE => RowRole::Note,
        _ => RowRole::Data,
    }
}

/// The names in an earlier edition's header.
struct PriorNames(HashSet<String>);

impl PriorNames {
    fn of(reader: &Reader) -> PriorNames {
        let columns = reader.prior.iter().flat_map(|prior| &prior.columns);
        PriorNames(
            columns
                .flat_map(|it| &it.0)
                .map(|it| name_key(it))
                .collect(),
        )
    }

    /// One name is not enough, since a title or a heading may have it too.
    fn favour(&self, sheet: &Sheet, row: Row, scores: &mut Scores) {
        if self.0.is_empty() {
            return;
        }
        let keys = row.own().map(|entry| name_key(&sheet.text(entry)));
        let known = keys.filter(|key| self.0.contains(key)).count();
        if known >= self.0.len().min(2) && (known * 2 > row.own().count() || known > 2) {
            let share = known as f64 / row.own().count() as f64;
            scores[HEADER] += PRIOR * share;
            scores[TIER] += PRIOR * share;
        }
    }
}

/// `read` has the rows of `sheet` that are not blank, and at least one.
fn frame(sheet: Sheet, read: &[Read], reader: &Reader) -> Frame {
    let start = read.iter().position(|it| it.state != TITLE).unwrap_or(0);
    let tiers = read[start..]
        .iter()
        .take_while(|it| it.state < DATA)
        .count();
    let is_body = |it: &Read| {
        it.state != NOTE && reader.corrections.row(it.row.number) != Some(RowRole::Note)
    };
    let end = read.iter().rposition(is_body).unwrap_or(0).max(start);
    // A merge is not cut in two.
    let through_merges = |mut last: u32| {
        while sheet.row(last + 1).is_blank() && sheet.row(last + 1).has_merge() {
            last += 1;
        }
        last
    };
    let top = read[start].row.number;
    let names = &read[start..start + tiers];
    let header = names
        .last()
        .map(|it| Span::between(top, through_merges(it.row.number)));

    let mut roles = vec![RowRole::Blank; (sheet.bottom() + 1 - sheet.top()) as usize];
    for (index, &Read { row, state, .. }) in read.iter().enumerate() {
        let is_amount = || row.own().all(|it| it.kind == Kind::Figure);
        let leads_on = || {
            row.own()
                .all(|it| names_a_part(&sheet.text(it)) == Some(""))
        };
        roles[(row.number - sheet.top()) as usize] = match reader.corrections.row(row.number) {
            _ if index < start => RowRole::Title,
            _ if index < start + tiers => RowRole::Header,
            None if names.iter().any(|it| it.row.shares_most_with(row)) => RowRole::RepeatedHeader,
            _ if index > end => RowRole::Note,
            Some(RowRole::Note | RowRole::Title) => RowRole::Note,
            Some(RowRole::Heading) => RowRole::Heading,
            Some(RowRole::Header) => RowRole::RepeatedHeader,
            Some(_) => RowRole::Data,
            None if row.is_lone() && leads_on() => RowRole::Note,
            None if state == HEADING && !row.has_figures() && !is_amount() => RowRole::Heading,
            None => RowRole::Data,
        };
    }
    let same = |a: &Read, b: &Read| {
        (role_of(a.state), a.rival.map(role_of)) == (role_of(b.state), b.rival.map(role_of))
    };
    let is_again =
        |run: &[Read]| roles[(run[0].row.number - sheet.top()) as usize] == RowRole::RepeatedHeader;
    // A lone text gives no row of a long form, whether it is data or not.
    let is_only_plain = |run: &&[Read]| {
        let is_inert = |state| matches!(state, TITLE | DATA | NOTE);
        run.iter()
            .all(|it| it.row.is_lone() && is_inert(it.state) && it.rival.is_none_or(is_inert))
    };
    let runs = read.chunk_by(same).filter(|run| !is_again(run));
    let (plain, others): (Vec<_>, Vec<_>) = runs.partition(is_only_plain);
    let doubts =
        |runs: Vec<&[Read]>| Vec::from_iter(runs.iter().filter_map(|run| doubt(&sheet, run)));
    Frame {
        doubts: doubts(others),
        plain_doubts: doubts(plain),
        rows: Span::between(
            top,
            header.map_or(0, |it| it.last).max(read[end].row.number),
        ),
        sheet,
        roles,
        header,
    }
}

/// `run` has rows with one role and one rival.
fn doubt(sheet: &Sheet, run: &[Read]) -> Option<Doubt> {
    let (first, last) = (run.first()?, run.last()?);
    let (role, rival) = (role_of(first.state).name(), role_of(first.rival?).name());
    let rows = Span::between(first.row.number, last.row.number);
    let (are, rows) = (rows_are(rows), Dimension::Row.span_label(rows));
    let subject = sheet.joined(first.row);
    let text = brief(&subject);
    let doubt = Doubt::new(
        DoubtKind::RowRole,
        format!("{are} read as {role}, and may be {rival}: {text}"),
        format!("type `ROLE ROW {rows} {role}` or `ROLE ROW {rows} {rival}` first"),
    );
    Some(
        doubt
            .about(subject)
            .guessing(format!("it is taken for {role}")),
    )
}
