//! The tokens of a formula as xls and xlsb store it. See "Ptg" in [MS-XLS] and [MS-XLSB].
//!
//! A token is a byte for its kind and then fields, whose sizes depend on the version of the format.

use super::{FormulaToken, Gist};
use crate::formats::formulas::Reference;
use crate::formats::import::binary::{self, Fields};
use crate::table::{Cell, Size};

/// The cell takes a formula that several share, which a record of its own spells out.
const SHARED: u8 = 0x01;
const ADD: u8 = 0x03;
const JOIN: u8 = 0x08;
const UNION: u8 = 0x10;
const PLUS_SIGN: u8 = 0x12;
const BRACKETS: u8 = 0x15;
const TEXT: u8 = 0x17;
const ATTRIBUTE: u8 = 0x19;
const WHOLE: u8 = 0x1e;
const FUNCTION: u8 = 0x21;
const FUNCTION_WITH_COUNT: u8 = 0x22;
const CELL: u8 = 0x24;
const RANGE: u8 = 0x25;
/// As `CELL` and `RANGE`, in a shared formula: what has no `$` counts from the formula's own cell.
const CELL_NEARBY: u8 = 0x2c;
const RANGE_NEARBY: u8 = 0x2d;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats::import) enum Version {
    Excel5,
    Excel97,
    Xlsb,
}

impl Version {
    /// `fields` start with the length of the tokens. `own` is the cell that has the formula.
    pub(in crate::formats::import) fn gist(self, fields: Fields, own: Cell) -> Gist {
        let mut rest = self.tokens_in(fields);
        let tokens = std::iter::from_fn(|| {
            let kind = rest.u8().ok()?;
            Some(self.token(kind, &mut rest, own).unwrap_or_else(|| {
                rest = Fields(&[]);
                Some(FormulaToken::Roving)
            }))
        });
        Gist::of(tokens.flatten(), own)
    }

    /// The first cell of the shared formula that these fields point to, if they do.
    pub(in crate::formats::import) fn shared_from(self, fields: Fields) -> Option<Cell> {
        let tokens = self.tokens_in(fields);
        tokens.0.starts_with(&[SHARED]).then(|| match self {
            // The column comes after the tokens, behind another length.
            Version::Xlsb => binary::cell(tokens.number_at(1, 4), fields.number_at(13, 4)),
            _ => binary::cell(tokens.number_at(1, 2), tokens.number_at(3, 2)),
        })
    }

    fn tokens_in(self, fields: Fields) -> Fields {
        let width = self.pick([2, 2, 4]);
        let length = fields.number_at(0, width) as usize;
        let rest = fields.0.get(width..).unwrap_or_default();
        Fields(rest.get(..length).unwrap_or(rest))
    }

    fn pick<T: Copy>(self, by_version: [T; 3]) -> T {
        by_version[self as usize]
    }

    /// Takes the fields of one token. `Some(None)` is one that says nothing, and `None` one whose
    /// end is not known.
    fn token(self, kind: u8, rest: &mut Fields, own: Cell) -> Option<Option<FormulaToken>> {
        // From 0x20 on, two bits say only whether a value or a reference is wanted.
        let kind = if kind < 0x20 {
            kind
        } else {
            kind & 0x1f | 0x20
        };
        let fields = Fields(rest.bytes(self.size_of(kind, *rest)?).ok()?);
        let function = |number| match number {
            4 => FormulaToken::Sum,
            27 => FormulaToken::Round,
            78 | 148 => FormulaToken::Roving,
            344 => FormulaToken::Subtotal,
            _ => FormulaToken::Other,
        };
        Some(match kind {
            ADD | UNION | PLUS_SIGN | BRACKETS | 0x26..=0x29 => None,
            // A `SUM` of one argument is written so.
            ATTRIBUTE => fields.has_flag(0, 0x10).then_some(FormulaToken::Sum),
            WHOLE => Some(FormulaToken::Whole(fields.number_at(0, 2))),
            FUNCTION => Some(function(fields.number_at(0, 2))),
            FUNCTION_WITH_COUNT => Some(function(fields.number_at(1, 2))),
            CELL | RANGE | CELL_NEARBY | RANGE_NEARBY => {
                let from = (kind >= CELL_NEARBY).then_some(own);
                let corners = if matches!(kind, CELL | CELL_NEARBY) {
                    1
                } else {
                    2
                };
                let [first, last] =
                    [0, corners - 1].map(|index| self.corner(fields, index, corners, from));
                Some(FormulaToken::Cells(Reference {
                    rows: [first[0], last[0]],
                    cols: [first[1], last[1]],
                }))
            }
            JOIN => Some(FormulaToken::MayBeEmpty),
            TEXT if fields.number_at(0, self.pick([1, 1, 2])) == 0 => {
                Some(FormulaToken::MayBeEmpty)
            }
            // A range between two references that are worked out, and a name.
            0x11 | 0x23 => Some(FormulaToken::Roving),
            0x39..=0x3b => Some(FormulaToken::Elsewhere),
            _ => Some(FormulaToken::Other),
        })
    }

    /// The bytes of the fields of a token of this kind, which `rest` starts with.
    fn size_of(self, kind: u8, rest: Fields) -> Option<usize> {
        let cell = self.pick([3, 4, 6]);
        let sheet = self.pick([14, 2, 2]);
        let count = |width| rest.number_at(0, width) as usize;
        Some(match kind {
            0x03..=0x16 => 0,
            TEXT => match self {
                Version::Excel5 => 1 + count(1),
                Version::Excel97 => 2 + (count(1) << u8::from(rest.has_flag(1, 1))),
                Version::Xlsb => 2 + 2 * count(2),
            },
            // That of `CHOOSE` goes on with a list of jumps.
            ATTRIBUTE if rest.has_flag(0, 0x04) => 5 + 2 * rest.number_at(1, 2) as usize,
            ATTRIBUTE | FUNCTION_WITH_COUNT => 3,
            0x1c | 0x1d => 1,
            WHOLE | FUNCTION | 0x29 => 2,
            0x1f => 8,
            0x20 => self.pick([7, 7, 14]),
            0x23 => self.pick([14, 4, 4]),
            CELL | CELL_NEARBY | 0x2a => cell,
            RANGE | RANGE_NEARBY | 0x2b => 2 * cell,
            0x26..=0x28 => 6,
            0x39 => self.pick([24, 6, 6]),
            0x3a | 0x3c => sheet + cell,
            0x3b | 0x3d => sheet + 2 * cell,
            _ => return None,
        })
    }

    /// Reads corner `index` of a reference that has one or two `corners`: its row and its column,
    /// each with whether it has a `$`. The fields hold all the rows first, and then the columns.
    ///
    /// In a shared formula, a line with no `$` is an offset from the cell `from`, and wraps round
    /// the edge of the sheet.
    fn corner(
        self,
        fields: Fields,
        index: usize,
        corners: usize,
        from: Option<Cell>,
    ) -> [(u32, bool); 2] {
        const FREE_ROW: u32 = 0x8000;
        const FREE_COL: u32 = 0x4000;
        let (row_width, col_width) = self.pick([(2, 1), (2, 2), (4, 2)]);
        let row = fields.number_at(index * row_width, row_width);
        let col = fields.number_at(corners * row_width + index * col_width, col_width);
        let flags = self.pick([row, col, col]);
        let (rows, cols) = self.pick([
            (1 << 14, 256),
            (1 << 16, 256),
            (Size::MAX.rows, Size::MAX.cols),
        ]);
        let start = |flag, line: fn(Cell) -> u32| {
            let from = from.filter(|_| flags & flag != 0);
            from.map_or(0, |from| line(from).saturating_sub(1))
        };
        let row = row.wrapping_add(start(FREE_ROW, |cell| cell.row)) % rows;
        let col = col.wrapping_add(start(FREE_COL, |cell| cell.col)) % cols;
        [
            (row + 1, flags & FREE_ROW == 0),
            (col + 1, flags & FREE_COL == 0),
        ]
    }
}
