//! `*.xlsx` on Windows, where neither cmd nor PowerShell expands it.

use glob::MatchOptions;

use crate::base::error::{Error, Result};

/// The files that `pattern` stands for, in the order of their names. No file on Windows has `*` or
/// `?` in its name, so these are wildcards even if they were typed in quotes.
pub(super) fn expand(pattern: &str) -> Result<Vec<String>> {
    // A long path may start with `\\?\`, and its question mark is no wildcard.
    if !pattern.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return Ok(vec![pattern.into()]);
    }
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };
    // A bracket is an ordinary part of a name, as it is in cmd.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options)
        .map_err(|error| Error::new(format!("cannot look for {pattern}: {}", error.msg)))?;
    let mut files = Vec::new();
    for path in found {
        let path = path.map_err(|error| Error::io("read", error.path(), error.error()))?;
        if path.is_file() {
            files.push(path.to_string_lossy().into_owned());
        }
    }
    if files.is_empty() {
        return Err(Error::new(format!("no file matches {pattern}")));
    }
    files.sort_by_key(|file| file.to_lowercase());
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_the_files_in_order_whatever_their_letter_case() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        for name in ["B [2].CSV", "a [1].csv", "c.txt"] {
            std::fs::write(path(name), "").unwrap();
        }
        std::fs::create_dir(path("d.csv")).unwrap();
        let both = [path("a [1].csv"), path("B [2].CSV")];
        assert_eq!(expand(&path("*.csv")).unwrap(), both);
        assert_eq!(expand(&path("? [1].csv")).unwrap(), both[..1]);
        assert_eq!(expand("none [1].csv").unwrap(), ["none [1].csv"]);
        let error = expand(&path("*.xlsx")).unwrap_err().to_string();
        assert!(error.starts_with("no file matches"), "{error}");
    }
}
