//! Cutting a sheet into regions that each hold one table at most, with its title and its notes.
//!
//! A blank line is no border by itself, since tables have blank rows between their sections and blank
//! columns between their groups. A table ends where another shows that it starts: by a header of its
//! own below the first, or by labels of its own beside it.

mod below;
mod beside;

use super::sheet::Sheet;
use crate::table::{Dimension, Span};

/// How often a region is cut again the other way.
const MOST_DEPTH: usize = 6;

pub(super) fn cut(sheet: &Sheet) -> Vec<Sheet> {
    let (mut open, mut done) = (vec![(sheet.clone(), 0)], Vec::new());
    while let Some((region, depth)) = open.pop() {
        let mut parts = split(&region, Dimension::Col, &beside::starts(&region));
        if parts.len() == 1 {
            parts = split(&region, Dimension::Row, &below::starts(&region));
        }
        if parts.len() == 1 || depth == MOST_DEPTH {
            done.extend(parts);
        } else {
            open.extend(parts.into_iter().map(|part| (part, depth + 1)));
        }
    }
    done
}

/// `starts` are the lines at which the second and later parts begin, ascending.
fn split(region: &Sheet, dimension: Dimension, starts: &[u32]) -> Vec<Sheet> {
    let mut first = dimension.pick(region.top(), region.left());
    let end = dimension.pick(region.bottom(), region.right()) + 1;
    let mut parts = Vec::new();
    for &next in starts.iter().chain([&end]) {
        parts.push(match Span::new(first, next - 1) {
            Some(lines) => region.part(dimension, lines),
            None => region.clone(),
        });
        first = next;
    }
    parts
}
