//! One table whose rows have their roles, while the rest of its reading is filled in.

use foldhash::HashSet;

use super::Reader;
use super::block::{Block, RowRole};
use super::sheet::{Row, SheetRows};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::table::{Dimension, Span};

pub(super) struct BlockDraft<'a> {
    /// The cells of the block's region.
    pub(super) sheet: SheetRows,
    /// Until it is finished, a total has the role of data.
    pub(super) block: Block,
    pub(super) reader: &'a Reader<'a>,
}

impl BlockDraft<'_> {
    /// Each stage builds on those before it.
    pub(super) fn finish(mut self) -> Result<Block> {
        self.read_columns()?;
        self.read_notation()?;
        self.block.totals = self.row_totals()?;
        let is_plain_list = self.is_plain_list();
        if !is_plain_list {
            self.block.groups = self.groups();
            self.block.wrapped = self.wrapped_labels();
            self.read_levels()?;
            self.prove_parents()?;
            self.block.shares = self.shares();
        }
        let column_totals = self.column_totals()?;
        self.settle_roles();
        if !is_plain_list {
            self.doubt_lone_labels();
        }
        self.block.totals.extend(column_totals);
        Ok(self.block)
    }

    pub(super) fn header_rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        let header = self.block.header.iter();
        header.flat_map(|&rows| self.sheet.within(rows))
    }

    /// The rows of data and the headings.
    pub(super) fn body(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let is_in = |&row: &u32| matches!(self.block.role(row), RowRole::Data | RowRole::Heading);
        let rows = self.block.area.rows.iter().filter(is_in);
        rows.map(|row| self.sheet.row(row))
    }

    /// The levels show what a lone label is. If rows are under it, it is a heading. If it is only
    /// under another row, it is an item that lacks its figures.
    fn settle_roles(&mut self) {
        let block = &mut self.block;
        let heads = HashSet::from_iter(block.parents.iter().map(|it| it.1));
        let top = block.region.rows.first;
        for &(row, parent) in &block.parents {
            if self.sheet.row(parent).is_lone() {
                block.roles[(parent - top) as usize] = RowRole::Heading;
            }
            if !heads.contains(&row) && self.reader.corrections.row(row).is_none() {
                block.roles[(row - top) as usize] = RowRole::Data;
            }
        }
        for total in block.totals.iter().filter(|it| it.is_sure()) {
            block.roles[(total.line - top) as usize] = RowRole::Total;
        }
    }
}

/// One way to read some lines: how a message says it, and the end of the `ROLE` that makes it so.
pub(super) struct Alternative {
    pub(super) phrase: String,
    pub(super) role: String,
}

impl Alternative {
    pub(super) fn under(parent: Option<u32>) -> Alternative {
        Alternative {
            phrase: parent.map_or("under no row".into(), |it| format!("under row {it}")),
            role: parent.map_or("top".into(), |it| format!("under {it}")),
        }
    }
}

/// The doubt that some lines, which are known by `text`, may as well be read as `rival`.
pub(super) fn doubt(
    kind: DoubtKind,
    (dimension, lines): (Dimension, Span),
    text: &str,
    [taken, rival]: [Alternative; 2],
) -> Doubt {
    let (noun, place) = (dimension.noun(), dimension.span_label(lines));
    let (plural, are) = if lines.len() == 1 {
        ("", "is")
    } else {
        ("s", "are")
    };
    let name = match text {
        "" => String::new(),
        _ => format!(" ({})", brief(text)),
    };
    let (phrase, other) = (taken.phrase, rival.phrase);
    let cause = format!("{noun}{plural} {place}{name} {are} read as {phrase}, and may be {other}");
    let command = format!("ROLE {} {place}", dimension.pick("ROW", "COL"));
    let (role, other) = (taken.role, rival.role);
    let remedy = format!("type `{command} {role}` or `{command} {other}` first");
    let doubt = Doubt::new(kind, cause, remedy).about(text);
    doubt.guessing(format!("it is read as {phrase}"))
}
