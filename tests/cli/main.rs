//! The real binary, driven from outside in a scratch folder.

mod amend;
mod bad_input;
mod cleaning;
mod comparing;
mod delimited;
mod durability;
#[cfg(unix)]
mod emulator;
mod examples;
mod export;
mod format;
mod formulas;
mod hints;
mod history;
#[cfg(unix)]
mod learning;
mod like;
mod looking;
mod looks;
#[cfg(unix)]
mod lost_work;
mod misreads;
mod notes;
mod outputs;
#[cfg(unix)]
mod pointing;
#[cfg(unix)]
mod prompt;
mod puzzles;
mod report;
mod reshaped_copies;
mod scratch;
mod scripts;
mod several;
mod sheets;
mod story;
mod streaming;
#[cfg(unix)]
mod terminal;
mod tidy;
mod together;
#[cfg(unix)]
mod transcripts;
mod values;
#[cfg(unix)]
mod view;
mod web_pages;
mod workbook_dialects;
mod workbook_files;
mod workbooks;
mod write_back;
mod writing;
