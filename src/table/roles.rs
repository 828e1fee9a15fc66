//! What the user has said that rows and columns are for. It changes no cell, and stays with its
//! lines when others come and go.

use std::rc::Rc;

use super::Table;
use super::address::{Dimension, Rect, Span};
use super::follow::Follower;
use super::layout::Layout;

/// One `ROLE` step, by the positions of its lines.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Statement {
    Lines(Dimension, Vec<Span>, LineRole),
    /// These rows are directly under that one, or under none.
    Under(Vec<Span>, Option<u32>),
    Table(Rect),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum LineRole {
    Title,
    Header,
    Data,
    Heading,
    Label,
    Figure,
    Total,
    Note,
}

/// Each statement with the layout that it was made in, from the first.
pub(super) type Statements = Option<Rc<Vec<(Layout, Statement)>>>;

impl Table {
    /// What has been said of the lines that are still here, where they stand now, from the first.
    pub(crate) fn statements(&self) -> Vec<Statement> {
        let all = self.statements.iter().flat_map(|all| all.iter());
        all.filter_map(|(layout, said)| said.followed(&Follower::new(layout, &self.layout)))
            .collect()
    }

    pub(super) fn state(&mut self, statement: Statement) {
        let all = Rc::make_mut(self.statements.get_or_insert_default());
        all.push((self.layout.clone(), statement));
    }
}

impl Statement {
    fn followed(&self, follower: &Follower) -> Option<Statement> {
        let left = |dimension: Dimension, spans: &[Span]| {
            let found = spans.iter().flat_map(|&it| follower.lines(dimension, it));
            Span::union(found.flatten().collect())
        };
        let hull = |dimension, span| left(dimension, &[span]).into_iter().reduce(Span::hull);
        Some(match *self {
            Statement::Lines(dimension, ref lines, role) => {
                Statement::Lines(dimension, left(dimension, lines), role)
            }
            Statement::Under(ref rows, parent) => {
                let parent = parent.map(|row| follower.line(Dimension::Row, row));
                Statement::Under(left(Dimension::Row, rows), parent.transpose().ok()?)
            }
            // An `UNPIVOT` leaves only the first of a table's rows, and that is no table.
            Statement::Table(area) => Statement::Table(Rect {
                rows: hull(Dimension::Row, area.rows).filter(|rows| rows.len() > 1)?,
                cols: hull(Dimension::Col, area.cols)?,
            }),
        })
    }
}
