//! The looks of an imported sheet, and its structure, as the records of imports store them. See `docs/internals/format.md`.

use super::places::{cell, ends, span};
use super::record::{decode, encode};
use crate::table::{
    Band, Borders, Dimension, Font, Formula, Grouping, Look, Looks, Paint, Raised, Rgb, Size, Span,
    Stroke, StyleId, Sum,
};

/// The bits of a font, an indent, a fill, and the index of a style.
type StoredPaint = (u32, u32, Option<u32>, u16);

pub(super) fn write(looks: &Looks, bytes: &mut Vec<u8>) {
    encode(&looks.palette.len(), bytes);
    for &Paint { look, format, .. } in &looks.palette {
        let font = look.font;
        let bits = bits_of([font.bold, font.italic, font.struck, font.raised]);
        let stored: StoredPaint = (bits, look.indent.into(), look.fill.map(number), format.0);
        encode(&stored, bytes);
    }
    encode(&looks.pattern_ends.len(), bytes);
    for pattern in 1..=looks.pattern_ends.len() as u32 {
        let (strokes, mut col) = (looks.pattern(pattern), 0);
        encode(&strokes.len(), bytes);
        for stroke in strokes {
            encode(&(stroke.last_col - col, stroke.paint), bytes);
            col = stroke.last_col;
        }
    }
    encode(&looks.bands.len(), bytes);
    let mut row = 0;
    for band in &looks.bands {
        encode(&(band.last_row - row, band.pattern), bytes);
        row = band.last_row;
    }
    encode(&looks.raised.len(), bytes);
    for Raised { cell, bytes: run } in &looks.raised {
        encode(&[cell.row, cell.col, run.start, run.end], bytes);
    }
    for dimension in Dimension::BOTH {
        let lines = looks.lines(dimension);
        encode(&ends(&lines.hidden), bytes);
        let fills = lines.fills.iter();
        let fills = fills.map(|&(span, fill)| [span.first, span.last, number(fill)]);
        encode(&fills.collect::<Vec<_>>(), bytes);
    }
}

/// Takes the looks off the front of `bytes`. It is `None` unless they are in order, and every number
/// names something. The styles that they name are the sheet's, and are checked with those.
pub(super) fn read(bytes: &mut &[u8]) -> Option<Looks> {
    let mut looks = Looks::default();
    for (bits, indent, fill, format) in decode::<Vec<StoredPaint>>(bytes)? {
        let font = Font {
            bold: bits & 1 != 0,
            italic: bits & 2 != 0,
            struck: bits & 4 != 0,
            raised: bits & 8 != 0,
            lowered: false,
        };
        let look = Look {
            font,
            indent: indent.try_into().ok()?,
            fill: fill.map(Rgb::of),
        };
        let format = StyleId(format);
        looks.palette.push(Paint {
            look,
            format,
            ..Paint::default()
        });
    }
    for _ in 0..decode::<u32>(bytes)? {
        let mut last_col = 0u16;
        for (cols, paint) in decode::<Vec<(u16, u16)>>(bytes)? {
            last_col = last_col.checked_add(cols)?;
            require(usize::from(paint) <= looks.palette.len())?;
            looks.strokes.push(Stroke { last_col, paint });
        }
        looks
            .pattern_ends
            .push(looks.strokes.len().try_into().ok()?);
    }
    let mut last_row = 0u32;
    for (rows, pattern) in decode::<Vec<(u32, u32)>>(bytes)? {
        last_row = last_row.checked_add(rows)?;
        require(pattern as usize <= looks.pattern_ends.len())?;
        looks.bands.push(Band { last_row, pattern });
    }
    for [row, col, start, end] in decode::<Vec<[u32; 4]>>(bytes)? {
        require(start < end && col <= Size::MAX.cols)?;
        looks.raised.push(Raised {
            cell: cell(row, col).ok()?,
            bytes: start..end,
        });
    }
    require(
        looks
            .raised
            .is_sorted_by_key(|run| (run.cell, run.bytes.start)),
    )?;
    for dimension in Dimension::BOTH {
        let lines = looks.lines_mut(dimension);
        for [first, last] in decode::<Vec<[u32; 2]>>(bytes)? {
            lines.hidden.push(span(first, last).ok()?);
        }
        for [first, last, fill] in decode::<Vec<[u32; 3]>>(bytes)? {
            lines.fills.push((span(first, last).ok()?, Rgb::of(fill)));
        }
        let is_before = |a: &Span, b: &Span| a.last < b.first;
        require(lines.hidden.is_sorted_by(is_before))?;
        require(lines.fills.is_sorted_by(|a, b| is_before(&a.0, &b.0)))?;
    }
    Some(looks)
}

/// Whether there is anything for [`write_structure`] to store.
pub(super) fn has_structure(looks: &Looks) -> bool {
    let is_grouped = |dimension| looks.lines(dimension).grouping != Grouping::default();
    let mut paints = looks.palette.iter();
    paints.any(|paint| paint.formula.is_some() || paint.borders != Borders::default())
        || Dimension::BOTH.into_iter().any(is_grouped)
}

/// A stored formula is its index here.
const FORMULAS: [Option<Formula>; 4] = [
    None,
    Some(Formula::Other),
    Some(Formula::Sum(Sum::Down)),
    Some(Formula::Sum(Sum::Across)),
];

pub(super) fn write_structure(looks: &Looks, bytes: &mut Vec<u8>) {
    for paint in &looks.palette {
        let lines = paint.borders;
        let sides = bits_of([lines.top, lines.bottom, lines.left, lines.right]);
        let formula = FORMULAS.iter().position(|&other| other == paint.formula);
        encode(&(sides, formula.unwrap_or(0)), bytes);
    }
    for dimension in Dimension::BOTH {
        let grouping = &looks.lines(dimension).grouping;
        let levels = grouping.levels.iter();
        let levels = levels.map(|&(span, level)| [span.first, span.last, level.into()]);
        encode(
            &(grouping.summary_comes_first, levels.collect::<Vec<_>>()),
            bytes,
        );
    }
}

/// Takes the structure off the front of `bytes`, and adds it to the `looks` that came before it.
pub(super) fn read_structure(bytes: &mut &[u8], looks: &mut Looks) -> Option<()> {
    for paint in &mut looks.palette {
        let (sides, formula): (u32, usize) = decode(bytes)?;
        paint.formula = *FORMULAS.get(formula)?;
        paint.borders = Borders {
            top: sides & 1 != 0,
            bottom: sides & 2 != 0,
            left: sides & 4 != 0,
            right: sides & 8 != 0,
        };
    }
    for dimension in Dimension::BOTH {
        let grouping = &mut looks.lines_mut(dimension).grouping;
        grouping.summary_comes_first = decode(bytes)?;
        for [first, last, level] in decode::<Vec<[u32; 3]>>(bytes)? {
            let lines = span(first, last).ok()?;
            grouping.levels.push((lines, level.try_into().ok()?));
        }
        require(grouping.levels.is_sorted_by(|a, b| a.0.last < b.0.first))?;
    }
    Some(())
}

fn number(Rgb([red, green, blue]): Rgb) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// The first flag is the lowest bit.
fn bits_of(flags: [bool; 4]) -> u32 {
    (0..4).map(|bit| u32::from(flags[bit]) << bit).sum()
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_structure_comes_back_as_it_was_written() {
        let mut looks = Looks::default();
        for (index, formula) in FORMULAS.into_iter().enumerate() {
            let [top, bottom, left, right] = [0, 1, 2, 3].map(|side| side == index);
            let borders = Borders {
                top,
                bottom,
                left,
                right,
            };
            looks.palette.push(Paint {
                borders,
                formula,
                ..Paint::default()
            });
        }
        looks.cols.grouping = Grouping {
            levels: vec![(Span::between(2, 5), 1), (Span::one(6), 7)],
            summary_comes_first: true,
        };
        let mut bytes = Vec::new();
        write(&looks, &mut bytes);
        write_structure(&looks, &mut bytes);
        let mut rest = &bytes[..];
        let mut again = read(&mut rest).unwrap();
        assert!(!has_structure(&again));
        read_structure(&mut rest, &mut again).unwrap();
        assert_eq!((again, rest), (looks, &[][..]));
    }
}
