//! What Tab finds on disk: paths, and the sheets of a workbook.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::progress::Progress;
use crate::formats::{ImportOptions, TableFile};
use crate::syntax::Word;

/// The paths that start with `typed`. Folders end in the separator that the user typed last.
pub(super) fn paths(typed: &str) -> Vec<String> {
    let (folder, start) = typed.split_at(
        typed
            .rfind(std::path::is_separator)
            .map_or(0, |slash| slash + 1),
    );
    let slash = if folder.ends_with('\\') { "\\" } else { "/" };
    let entries = std::fs::read_dir(from_home(folder))
        .into_iter()
        .flatten()
        .flatten();
    let path = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_wanted =
            name.starts_with(start) && (start.starts_with('.') || !name.starts_with('.'));
        is_wanted.then(|| {
            format!(
                "{folder}{name}{}",
                if entry.path().is_dir() { slash } else { "" }
            )
        })
    };
    entries.filter_map(path).collect()
}

/// The names of the sheets in the first of `words` that is a file, or else in the `imported` file.
pub(super) fn sheets(words: &[&str], imported: Option<&str>, typed: &str) -> Vec<String> {
    let named = words.iter().map(|&raw| from_home(&Word { raw }.path()));
    let mut paths = named.chain(imported.map(PathBuf::from));
    let open = |path: PathBuf| {
        TableFile::open(
            path.to_str()?,
            &ImportOptions::default(),
            &Progress::default(),
        )
        .ok()
    };
    let Some(file) = paths.find(|path| path.is_file()).and_then(open) else {
        return Vec::new();
    };
    let names = file.sheets().iter().map(|sheet| sheet.name.clone());
    names
        .filter(|name| name.to_lowercase().starts_with(&typed.to_lowercase()))
        .collect()
}

/// A leading `~/` is the home folder.
fn from_home(path: &str) -> PathBuf {
    files::at_home(path).unwrap_or_else(|| Path::new(".").join(path))
}
