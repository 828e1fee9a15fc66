//! What can be told of a formula without working it out: which cells it reads, and whether it is a sum.
//!
//! Each format spells its formulas in its own way. `written` and `compiled` turn those into the same
//! few [`FormulaToken`]s, in whatever order they come, and the rules here are the same for all.

mod compiled;
mod written;

pub(super) use compiled::Version;
pub(super) use written::ReferenceStyle;

use smallvec::SmallVec;

use crate::formats::formulas::Reference;
use crate::table::{Cell, Formula, Reach, Rect, Span, Sum};

/// The first argument with which `SUBTOTAL` adds, with the hidden rows and without them.
const SUBTOTAL_ADDS: [u32; 2] = [9, 109];

/// A part of a formula. Brackets, the separators of arguments and `+` are left out.
#[derive(Debug, Clone, Copy, PartialEq)]
enum FormulaToken {
    /// Cells of the formula's own sheet.
    Cells(Reference),
    /// A part of one of Excel's tables, which lies somewhere near this cell.
    PartOfTable(Cell),
    /// Cells of another sheet.
    Elsewhere,
    /// A name, or a function such as `OFFSET`. It may stand for any cell.
    Roving,
    Whole(u32),
    /// An empty text, or the joining of two texts, which may give one.
    MayBeEmpty,
    Sum,
    Subtotal,
    Round,
    Other,
}

/// What is known of the formula of one cell, which other cells may share.
#[derive(Clone)]
pub(super) struct Gist {
    pub(super) formula: Formula,
    at: Cell,
    references: SmallVec<[Reference; 3]>,
    /// Whether it may read any cell of its sheet.
    pub(super) is_roving: bool,
    pub(super) reads_other_sheets: bool,
    pub(super) may_be_empty: bool,
}

impl Gist {
    /// Of a formula that cannot be read.
    pub(super) fn unknown(at: Cell) -> Gist {
        Gist::of([FormulaToken::Roving].into_iter(), at)
    }

    /// A sum has only cells, joined by `+`, `SUM` or `SUBTOTAL`. It may be rounded, as accounting
    /// programs write it: `ROUND(SUM(B2:B9),5)`.
    fn of(tokens: impl Iterator<Item = FormulaToken>, at: Cell) -> Gist {
        let mut gist = Gist {
            formula: Formula::Other,
            at,
            references: SmallVec::new(),
            is_roving: false,
            reads_other_sheets: false,
            may_be_empty: false,
        };
        let (mut parts, mut has_other) = (SmallVec::<[Rect; 3]>::new(), false);
        let (mut adds, mut subtotals, mut roundings) = (false, 0, 0);
        let (mut numbers, mut adding_numbers) = (0, 0);
        for token in tokens {
            match token {
                FormulaToken::Cells(cells) => {
                    parts.push(cells.rect());
                    gist.references.push(cells);
                }
                FormulaToken::PartOfTable(near) => {
                    parts.push(near.into());
                    gist.is_roving = true;
                }
                FormulaToken::Whole(number) => {
                    numbers += 1;
                    adding_numbers += u32::from(SUBTOTAL_ADDS.contains(&number));
                }
                FormulaToken::Sum => adds = true,
                FormulaToken::Subtotal => (adds, subtotals) = (true, subtotals + 1),
                FormulaToken::Round => roundings += 1,
                FormulaToken::Elsewhere => (has_other, gist.reads_other_sheets) = (true, true),
                FormulaToken::Roving => (has_other, gist.is_roving) = (true, true),
                FormulaToken::MayBeEmpty => (has_other, gist.may_be_empty) = (true, true),
                FormulaToken::Other => has_other = true,
            }
        }
        let has_only_its_numbers = numbers == subtotals + roundings && adding_numbers >= subtotals;
        if (adds || parts.len() > 1) && has_only_its_numbers && !has_other {
            gist.formula = direction(&parts, at).map_or(Formula::Other, Formula::Sum);
        }
        gist
    }

    /// The same for an array, whose cells all read what the first does.
    pub(super) fn of_array(mut self) -> Gist {
        for cells in &mut self.references {
            *cells = Reference::fixed(cells.rect());
        }
        self
    }

    /// What it reads as the formula of this cell.
    pub(super) fn reads(&self, cell: Cell) -> SmallVec<[Reach; 3]> {
        let reach = |cells: &Reference| cells.moved(self.at, cell).reach(cell.row);
        self.references.iter().map(reach).collect()
    }
}

fn direction(parts: &[Rect], own: Cell) -> Option<Sum> {
    let hull = parts.iter().copied().reduce(Rect::hull)?;
    if hull.rows == Span::one(own.row) {
        return Some(Sum::Across);
    }
    // A running balance takes cells of its own row as well, and is no total.
    let has_own_row = parts.iter().any(|part| part.rows.contains(own.row));
    (!has_own_row && (hull.cols.contains(own.col) || hull.cols.len() == 1)).then_some(Sum::Down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_told_from_other_formulas_in_every_spelling() {
        let (down, across) = (Formula::Sum(Sum::Down), Formula::Sum(Sum::Across));
        let in_d9 =
            |spelling: ReferenceStyle, text| spelling.gist(text, Cell { row: 9, col: 4 }).formula;
        for (text, wanted) in [
            ("SUM(D2:D8)", down),
            ("sum( $D$2:$D$4, D7 ) + D8", down),
            ("+D3+D6", down),
            ("SUM(D12:D20)", down),
            ("SUM(C2:C8)", down),
            ("ROUND(SUM(D2:D8),5)", down),
            ("SUBTOTAL(9,D2:D8)", down),
            ("SUBTOTAL(109,Sales[Net [EUR']]])", down),
            ("SUM(A9:C9)", across),
            ("B9+C9", across),
            ("SUM(Sales[[#This Row],[Q1]:[Q4]])", across),
            ("D8", Formula::Other),
            ("D8+1", Formula::Other),
            ("D8+C9", Formula::Other),
            ("B9*C9", Formula::Other),
            ("D3-D6", Formula::Other),
            ("SUM($C$2:C9)", Formula::Other),
            ("SUBTOTAL(1,D2:D8)", Formula::Other),
            ("SUM(Other!D2:D8)", Formula::Other),
            ("SUM('A (1)'!D2:D8)", Formula::Other),
            ("LOG10(D2)+D3", Formula::Other),
            ("AVERAGE(D2:D8)", Formula::Other),
        ] {
            assert_eq!(in_d9(ReferenceStyle::A1, text), wanted, "{text}");
        }
        for (spelling, text, wanted) in [
            (ReferenceStyle::R1C1, "=SUM(R[-7]C:R[-1]C)", down),
            (ReferenceStyle::R1C1, "=RC[-2]+RC3", across),
            (ReferenceStyle::R1C1, "=ROUND(R2C4+R3C4,2)", down),
            (ReferenceStyle::R1C1, "=SUM(Other!R2C:R8C)", Formula::Other),
            (ReferenceStyle::Open, "of:=SUM([.D2:.D8])", down),
            (ReferenceStyle::Open, "of:=SUBTOTAL(9;[.$A9:.C9])", across),
            (
                ReferenceStyle::Open,
                "of:=SUM([$Other.D2:.D8])",
                Formula::Other,
            ),
        ] {
            assert_eq!(in_d9(spelling, text), wanted, "{text}");
        }
    }
}
