//! The pieces that commands are made of: words, places, tests and conditions, and the signature that
//! says which of them a command takes. Each piece parses, spells itself back, and is worked out
//! against a table only when it is used.

mod arguments;
mod bound;
mod by_letter;
mod condition;
mod condition_doubts;
mod expression;
mod header;
mod keywords;
mod lines;
mod order_doubts;
mod partial;
mod quality;
mod range;
mod scale;
mod signature;
mod signs;
mod survey;
mod test;
mod words;

pub(crate) use arguments::Arguments;
pub(crate) use condition::{Clause, Condition, Matches};
pub(crate) use expression::{Aspect, Case, ExprNode, Expression, FUNCTIONS, FileFact, Operator};
pub(crate) use header::{Header, Letters, bracketed, headers, loosely, unnamed_columns};
pub(crate) use keywords::{Keyword, flag, option};
pub(crate) use lines::{Line, Lines};
pub(crate) use partial::{Progression, last_word};
pub(crate) use quality::{look_doubt, look_warning};
pub(crate) use range::{Extent, Extents, Range};
pub(crate) use scale::{Measure, Scale};
pub(crate) use signature::{ArgumentKind, Flag, Signature, SignaturePart, Topic, parts};
pub(crate) use signs::{
    ColumnSigns, differing_signs, hidden_signs, lost_signs, signs_by_column, signs_of_styles,
};
pub(crate) use survey::{
    OpenPoint, Sample, TypedNumbers, ValueSurvey, first_point_in_doubt, point_in_doubt,
};
pub(crate) use test::{SIGNS, Test, compile, pattern_doubt};
pub(crate) use words::{Word, Words, spell_name, spell_pattern, spell_value, unbracket};
