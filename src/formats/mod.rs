//! Table files: reading them into a sheet, and writing a table to them. It knows only `table`.

mod export;
mod import;
mod scalar;

use std::path::Path;

pub(crate) use export::{ExportOptions, Merged, check_exportable, export, export_to};
pub(crate) use import::{ImportOptions, import, parse_delimiter, parse_encoding};

/// Whether the extension is that of a file that `import` reads.
pub(crate) fn is_importable(path: &Path) -> bool {
    import::Kind::of(path).is_some()
}

/// Whether the name says that the file holds a table. A `txt` file may as well be a script.
pub(crate) fn is_table_file(path: &Path) -> bool {
    extension(path) != "txt" && (is_importable(path) || export::Kind::of(path).is_some())
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
