//! How wide the columns are drawn.

use foldhash::HashMap;

use crate::base::text::{cut, escape, width};
use crate::render::{GUTTER, GridPatch, Patches};
use crate::table::Texts;

pub(super) const NARROWEST: usize = 5;
/// How wide a column may be: if the table is wider than the screen, and if it is not.
const USUAL: usize = 24;
const WIDEST: usize = 60;

#[derive(Default)]
pub(super) struct Widths {
    /// The most room that each column has needed. It only grows, so that scrolling shifts no columns.
    needs: HashMap<u32, usize>,
}

impl Widths {
    /// How wide each column of the window would like to be.
    pub(super) fn measure(&mut self, patches: &Patches, texts: &Texts) -> Vec<usize> {
        let need = |patch: &GridPatch| {
            // A title over many columns is cut rather than spread them apart.
            let most = if patch.whole.cols.len() > 1 {
                USUAL
            } else {
                WIDEST
            };
            let is_all_seen = patch.seen.cols == patch.whole.cols;
            if is_all_seen {
                width(&label(patch, texts, most))
            } else {
                0
            }
        };
        let needs: Vec<usize> = patches.list.iter().map(need).collect();
        let cols = &patches.window.cols;
        let known = |col| self.needs.get(&col).copied().unwrap_or(NARROWEST);
        let mut widths: Vec<usize> = cols.iter().map(known).collect();
        patches.widen(&mut widths, &needs, WIDEST);
        self.needs.extend(cols.iter().zip(widths.iter().copied()));
        widths
    }

    /// Narrows the widest columns, down to the usual width, until all that are in use fit.
    pub(super) fn squeeze(&self, widths: &mut [usize], used: u32, room: usize) {
        let all_fit = |&most: &usize| {
            let need = |col| self.needs.get(&col).map_or(most, |&need| need.min(most));
            used as usize <= room && (1..=used).map(|col| need(col) + GUTTER).sum::<usize>() <= room
        };
        let most = (USUAL..=WIDEST).rev().find(all_fit).unwrap_or(USUAL);
        for width in widths {
            *width = most.min(*width);
        }
    }
}

pub(super) fn taken_by(widths: &[usize]) -> usize {
    widths.iter().map(|width| width + GUTTER).sum()
}

/// A third of the room, and at least one column, is left to scroll in.
pub(super) fn room_for_frozen(room: usize) -> usize {
    room.saturating_sub((room / 3).max(NARROWEST + GUTTER))
}

pub(super) fn most_frozen(room: usize) -> u32 {
    (room_for_frozen(room) / (NARROWEST + GUTTER)) as u32
}

/// Narrows the widest of `widths` until all fit in `room`, and returns how much they take.
pub(super) fn narrow(widths: &mut [usize], room: usize) -> usize {
    while taken_by(widths) > room
        && let Some(widest) = widths.iter_mut().max().filter(|width| **width > NARROWEST)
    {
        *widest -= 1;
    }
    taken_by(widths)
}

/// A patch's text on one line of at most `room`. A percentage is rounded as its workbook shows it,
/// since the status line has the whole value.
pub(super) fn label(patch: &GridPatch, texts: &Texts, room: usize) -> String {
    let percentage = patch.appearance.percentage.as_deref();
    let text = percentage.map_or_else(|| patch.text(texts), Into::into);
    let text = cut(&text, room);
    let text = escape(&text);
    match &patch.mark {
        Some(mark) => cut(format!("({mark}) {text}").trim_end(), room).into(),
        None => cut(&text, room).into(),
    }
}
