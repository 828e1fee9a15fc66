//! No file may be in a stack twice, or be both an input and the output: its rows would count double.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::inputs::is_owner_file;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::Identity;
use crate::store::Directory;

/// A file is known however its path is spelled, and through links.
pub(super) fn check(inputs: &[&str], output: &str, directory: &Directory) -> Result<()> {
    let identity = |input: &str| match input {
        "-" => Identity::Path(PathBuf::from("-")),
        _ if directory.is_session(input) => Identity::of(&directory.resolve(input)),
        _ => Identity::of(Path::new(input)),
    };
    let mut seen: HashMap<Identity, &str> = HashMap::default();
    for &input in inputs.iter().filter(|input| !is_owner_file(input)) {
        if let Some(earlier) = seen.insert(identity(input), input) {
            let cause = match earlier == input {
                true => format!("{input} is given twice"),
                false => format!("{earlier} and {input} are the same file"),
            };
            let error = Error::new(format!("{cause}, so its rows would be stacked twice"));
            return Err(error.with_hint("give it only once"));
        }
    }
    if output == "-" || !seen.contains_key(&Identity::of(Path::new(output))) {
        return Ok(());
    }
    let cause = format!("{output} is one of the inputs, so each run would stack its rows again");
    Err(Error::new(cause)
        .with_kind(ErrorKind::WouldOverwrite)
        .with_hint(
            "to add a month to it, give only the new file, with --append; or write the output in another folder",
        ))
}
