//! The role of each row, and from those, where each table of a region starts and ends.

mod signs;
mod states;

pub(super) use states::Holding;

use super::Reader;
use super::block::{Block, RowRole};
use super::draft::{self, Alternative, BlockDraft};
use super::sheet::{Entry, Origin, Row, SheetRows};
use crate::base::doubt::DoubtKind;
use crate::base::error::Result;
use crate::table::{Dimension, Span};
use crate::values::{Kind, names_a_part};
use states::{DATA, HEADER, HEADING, NOTE, ROLES, RowState, TITLE};

/// The tables of a region, from the top. There are none if it is blank.
pub(super) fn drafts<'a>(
    region: &SheetRows,
    holding: Holding,
    reader: &'a Reader,
) -> Result<Vec<BlockDraft<'a>>> {
    let read = states::read(region, holding, reader)?;
    let (mut drafts, mut start, mut top) = (Vec::new(), 0, region.area.rows.first);
    // The first row of the present table's header.
    let mut header: Option<Row> = None;
    for (index, this) in read.iter().enumerate() {
        let row = this.row.number;
        let follows_table = index > 0 && read[index - 1].state >= DATA && this.state < DATA;
        // A header that only comes again, as after a page break, starts no table.
        let is_again = header.is_some_and(|names| names.shares_most_with(this.row));
        if holding == Holding::AnyTables
            && follows_table
            && (region.has_gap_above(row) || !is_again)
        {
            let sheet = region.part(Dimension::Row, Span::between(top, row - 1));
            drafts.push(draft(sheet, &read[start..index], reader));
            (start, top, header) = (index, row, None);
        }
        if this.state == HEADER {
            header.get_or_insert(this.row);
        }
    }
    if !read.is_empty() {
        let sheet = region.part(Dimension::Row, Span::between(top, region.area.rows.last));
        drafts.push(draft(sheet, &read[start..], reader));
    }
    Ok(drafts)
}

/// `read` has the rows of `sheet` that are not blank, and at least one.
fn draft<'a>(sheet: SheetRows, read: &[RowState], reader: &'a Reader) -> BlockDraft<'a> {
    let told = |it: &RowState| reader.corrections.row(it.row.number);
    let start = read.iter().position(|it| it.state != TITLE).unwrap_or(0);
    let tiers = read[start..].iter().take_while(|it| it.state < DATA);
    let names = &read[start..start + tiers.count()];
    let is_body = |it: &RowState| it.state != NOTE && told(it) != Some(RowRole::Note);
    let end = read.iter().rposition(is_body).unwrap_or(0).max(start);

    let region = sheet.area;
    let mut roles = vec![RowRole::Blank; region.rows.len() as usize];
    for (index, this @ &RowState { row, state, .. }) in read.iter().enumerate() {
        let is_of_which = |it| names_a_part(&sheet.text(it)) == Some("");
        roles[(row.number - region.rows.first) as usize] = match told(this) {
            _ if index < start => RowRole::Title,
            _ if index < start + names.len() => RowRole::Header,
            None if names.iter().any(|it| it.row.shares_most_with(row)) => RowRole::RepeatedHeader,
            _ if index > end => RowRole::Note,
            Some(RowRole::Note | RowRole::Title) => RowRole::Note,
            Some(RowRole::Heading) => RowRole::Heading,
            Some(RowRole::Header) => RowRole::RepeatedHeader,
            Some(_) => RowRole::Data,
            None if row.is_lone() && row.own().all(is_of_which) => RowRole::Note,
            None if state == HEADING && may_head(&sheet, row) => RowRole::Heading,
            None => RowRole::Data,
        };
    }
    let top = read[start].row.number;
    // The header takes in the rows that its merges reach down into.
    let is_merged_in = |&row: &u32| sheet.row(row).is_blank() && sheet.row(row).has(Origin::Above);
    let header = names.last().map(|it| {
        let last = (it.row.number + 1..).take_while(is_merged_in).last();
        Span::between(top, last.unwrap_or(it.row.number))
    });
    let bottom = read[end].row.number.max(header.map_or(0, |it| it.last));
    let mut block = Block::of_rows(region, Span::between(top, bottom), roles);
    let title = |it: &RowState| (it.row.number, sheet.joined(it.row));
    (block.header, block.title) = (header, read[..start].iter().map(title).collect());
    add_doubts(&mut block, &sheet, read);
    BlockDraft {
        sheet,
        block,
        reader,
    }
}

/// A heading gives no figures to a long form, so any that it has must be codes: the one in front, or
/// those of `Account:,4920,Telephone`.
fn may_head(sheet: &SheetRows, row: Row) -> bool {
    let is_figure = |it: &Entry| it.kind == Kind::Figure;
    let mut figures = row.own().skip(1).filter(is_figure);
    let are_codes = row
        .own()
        .next_back()
        .is_some_and(|it| it.kind == Kind::Word)
        && figures.all(|it| sheet.text(it).bytes().all(|byte| byte.is_ascii_digit()));
    are_codes || (!row.has_figures() && !row.own().all(|it| is_figure(&it)))
}

/// One for each run of rows that have one role and one rival.
fn add_doubts(block: &mut Block, sheet: &SheetRows, read: &[RowState]) {
    for run in read.chunk_by(|a, b| (ROLES[a.state], a.rival) == (ROLES[b.state], b.rival)) {
        let (first, last) = (run[0].row, run[run.len() - 1].row);
        let is_again = block.role(first.number) == RowRole::RepeatedHeader;
        let Some(rival) = run[0].rival.filter(|_| !is_again) else {
            continue;
        };
        let roles = [ROLES[run[0].state], rival];
        let ways = roles.map(<&str>::from).map(|name| Alternative {
            phrase: name.into(),
            role: name.into(),
        });
        let rows = (Dimension::Row, Span::between(first.number, last.number));
        let doubt = draft::doubt(DoubtKind::RowRole, rows, &sheet.joined(first), ways);
        // A lone text gives no row of a long form, whether it is data or not.
        let gives_labels = |role| matches!(role, RowRole::Header | RowRole::Heading);
        match run.iter().all(|it| it.row.is_lone()) && !roles.into_iter().any(gives_labels) {
            true => block.plain_doubts.push(doubt),
            false => block.doubts.push(doubt),
        }
    }
}
