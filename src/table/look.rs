//! What a cell looked like in the file that it was imported from.

use std::fmt;

/// The default is a plain cell. Its number format and its raised characters are asked for apart,
/// with [`super::Table::number_format`] and [`super::Table::raised`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Look {
    /// What holds for all of its text. White space and raised footnote marks do not count.
    pub(crate) font: Font,
    /// In the steps of a spreadsheet's indent button. Leading white space is not counted here.
    pub(crate) indent: u8,
    pub(crate) fill: Option<Rgb>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Font {
    pub(crate) bold: bool,
    pub(crate) italic: bool,
    pub(crate) struck: bool,
    pub(crate) raised: bool,
    /// Only a reader sets this, for a run of text. No cell keeps it.
    pub(crate) lowered: bool,
}

/// The sides of a cell that have a line. One between two cells may belong to either of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Borders {
    pub(crate) top: bool,
    pub(crate) bottom: bool,
    pub(crate) left: bool,
    pub(crate) right: bool,
}

/// What a cell's formula does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Formula {
    Sum(Sum),
    Other,
}

/// Which cells a sum adds up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sum {
    /// Cells of other rows, as `SUM(B2:B9)` in B10 does.
    Down,
    /// Cells of its own row, as `B2+C2` in D2 does.
    Across,
}

/// Red, green and blue. It is displayed as `#RRGGBB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rgb(pub(crate) [u8; 3]);

impl Look {
    /// A white fill does not count: reports use it to hide the grid lines.
    pub(crate) fn is_filled(self) -> bool {
        self.fill.is_some_and(|fill| fill != Rgb::WHITE)
    }
}

impl Rgb {
    pub(crate) const WHITE: Rgb = Rgb([255; 3]);

    /// From a number such as `0xFF8000`. Any higher bits are ignored.
    pub(crate) const fn of(number: u32) -> Rgb {
        let [_, red, green, blue] = number.to_be_bytes();
        Rgb([red, green, blue])
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}
