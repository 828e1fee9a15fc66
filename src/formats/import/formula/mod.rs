//! What can be told of a formula without working it out: whether it is a sum, and of which cells.
//!
//! Each format spells its formulas in its own way. `written` and `compiled` turn those into the same
//! few [`Token`]s, in whatever order they come, and the rule here is the same for all.

mod compiled;
mod written;

pub(super) use compiled::Version;
pub(super) use written::Spelling;

use crate::table::{Cell, Formula, Rect, Span, Sum};

/// The first argument with which `SUBTOTAL` adds, with the hidden rows and without them.
const SUBTOTAL_ADDS: [u32; 2] = [9, 109];

/// A part of a formula. Brackets, the separators of arguments and `+` are left out.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    /// Cells of the formula's own sheet.
    Cells(Rect),
    Whole(u32),
    Sum,
    Subtotal,
    Round,
    Other,
}

/// A sum has only cells, joined by `+`, `SUM` or `SUBTOTAL`. It may be rounded, as accounting
/// programs write it: `ROUND(SUM(B2:B9),5)`.
fn classify(tokens: impl Iterator<Item = Token>, own: Cell) -> Formula {
    let (mut hull, mut ranges, mut has_own_row) = (None::<Rect>, 0, false);
    let (mut adds, mut subtotals, mut roundings) = (false, 0, 0);
    let (mut numbers, mut adding_numbers) = (0, 0);
    for token in tokens {
        match token {
            Token::Cells(cells) => {
                hull = Some(hull.map_or(cells, |hull| hull.hull(cells)));
                has_own_row |= cells.rows.contains(own.row);
                ranges += 1;
            }
            Token::Whole(number) => {
                numbers += 1;
                adding_numbers += u32::from(SUBTOTAL_ADDS.contains(&number));
            }
            Token::Sum => adds = true,
            Token::Subtotal => (adds, subtotals) = (true, subtotals + 1),
            Token::Round => roundings += 1,
            Token::Other => return Formula::Other,
        }
    }
    let is_sum =
        (adds || ranges > 1) && numbers == subtotals + roundings && adding_numbers >= subtotals;
    match hull.filter(|_| is_sum) {
        Some(hull) if hull.rows == Span::one(own.row) => Formula::Sum(Sum::Across),
        // A running balance takes cells of its own row as well, and is no total.
        Some(hull) if !has_own_row && (hull.cols.contains(own.col) || hull.cols.len() == 1) => {
            Formula::Sum(Sum::Down)
        }
        _ => Formula::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_told_from_other_formulas_in_every_spelling() {
        let (down, across) = (Formula::Sum(Sum::Down), Formula::Sum(Sum::Across));
        let in_d9 = |spelling: Spelling, text| spelling.classify(text, Cell { row: 9, col: 4 });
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
            assert_eq!(in_d9(Spelling::A1, text), wanted, "{text}");
        }
        for (spelling, text, wanted) in [
            (Spelling::R1C1, "=SUM(R[-7]C:R[-1]C)", down),
            (Spelling::R1C1, "=RC[-2]+RC3", across),
            (Spelling::R1C1, "=ROUND(R2C4+R3C4,2)", down),
            (Spelling::R1C1, "=SUM(Other!R2C:R8C)", Formula::Other),
            (Spelling::Open, "of:=SUM([.D2:.D8])", down),
            (Spelling::Open, "of:=SUBTOTAL(9;[.$A9:.C9])", across),
            (Spelling::Open, "of:=SUM([$Other.D2:.D8])", Formula::Other),
        ] {
            assert_eq!(in_d9(spelling, text), wanted, "{text}");
        }
    }
}
