//! What an edit has to give. Everything else about it is worked out from these.

use std::any::Any;

use super::effect::Effect;
use super::place::Place;
use super::plan::Plan;
use crate::base::doubt::Doubt;
use crate::table::{Dimension, EditError, Follower, LineChange, Stranded, Table, Texts, Value};

/// An edit as it was typed. A stored step must give the same table for ever, so what a released one
/// plans, and how its spelling is read, are part of the session format.
pub(crate) trait Operation: Any {
    /// Reads the table and says what is to change.
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError>;

    /// The doubts that one of its own options would settle, and the edit with that option added. With
    /// --accept that edit is made instead, so the step records the guess: `NUMBER B` becomes
    /// `NUMBER B --decimal ,`. Its plan must pass the same doubts to [`Plan::doubts_for_options`].
    fn best_guess(&self, _: &Table) -> Option<(Vec<Doubt>, Self)>
    where
        Self: Sized,
    {
        None
    }

    /// An edit that moves no lines, or always the same ones, should say so: sessions then open sooner.
    fn movement(&self) -> Movement {
        Movement::ByContent
    }

    fn loss(&self) -> Loss {
        Loss::Overwritten
    }

    /// Whether it acts on all the cells that it names, whatever they hold. `pick` and `pull` can
    /// then simply make it again on those cells.
    fn points_at_cells(&self) -> bool {
        false
    }

    /// Every range, row, column and condition that it names, whether it reads or writes there.
    /// A place that is left out would silently mean other cells after a revert, or next month.
    fn places(&mut self) -> Vec<Place<'_>>;

    /// Keeps its letters and numbers on the lines that they meant when it was typed. An edit needs
    /// its own only if its places depend on each other.
    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        Place::follow_all(self.places(), follower)
    }

    /// The command that makes it.
    fn spell(&self, texts: &Texts) -> String;

    /// One line that says what it did.
    fn answer(&self, effect: &Effect) -> String;
}

/// How an edit moves lines, as far as that is known without a table. It lets a session open, and a
/// recipe be written, without building tables on the way.
pub(crate) enum Movement {
    None,
    Inserts {
        dimension: Dimension,
        before: u32,
        count: u32,
    },
    Makes(LineChange),
    /// It takes a look at the table to tell. This is never wrong, only slower.
    ByContent,
}

/// Which of the values that an edit takes out of their cells count as thrown away.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    Overwritten,
    /// It turns values into others, so only those that it turns into nothing.
    Emptied,
    /// It moves values, so only those that it writes nowhere.
    Unmoved,
    /// It only rearranges them.
    Nothing,
}

impl Loss {
    /// Whether a value that was not moved is lost if its cell now holds `new`.
    pub(crate) fn takes(self, new: Value) -> bool {
        match self {
            Loss::Overwritten | Loss::Unmoved => true,
            Loss::Emptied => new.is_none(),
            Loss::Nothing => false,
        }
    }
}
