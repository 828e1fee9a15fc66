//! `--like SESSION`: what it takes to treat another file as that session treated its own.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock};

use super::load::cut_short;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::text::quote_path;
use crate::cleaning::recipe::{Recipe, RecipeEntry};
use crate::formats::{ImportOptions, TableFile};
use crate::history::Pace;
use crate::pairing::numbers;
use crate::store::{self, Directory};
use crate::table::{Import, Pool, Size, Source, Table};
use crate::values::period::{is_dated, outline};

/// A plain value, so that any number of threads may each clean a file by it.
pub(crate) struct Like {
    /// What to call the script in a message.
    pub(crate) name: String,
    /// The size that the session began with.
    pub(crate) size: Size,
    /// It comes from the thread that writes it, and is then kept.
    coming: Mutex<Receiver<Result<String>>>,
    recipe: OnceLock<Result<String>>,
    /// Whether every check that cellog made is accepted.
    pub(super) accepts: bool,
    /// As it was typed.
    pub(super) session: String,
    source: Source,
}

/// As large as the main thread's, on which the session's steps were first made.
const STACK: usize = 8 << 20;

impl Like {
    /// Reads a session, by name or path, and leaves its file as it is.
    pub(crate) fn open(name: &str, directory: &Directory, progress: &Progress) -> Result<Like> {
        let like = Like::begin(name, directory, progress)?;
        like.recipe()?;
        Ok(like)
    }

    /// As [`Like::open`], but it returns once it knows how the session imported its file. Writing
    /// the recipe takes about as long as importing and reading an edition, so the two go on at once.
    pub(crate) fn begin(name: &str, directory: &Directory, progress: &Progress) -> Result<Like> {
        let (path, progress) = (directory.find(name)?, progress.clone());
        let ((tell_import, opened), (tell_recipe, coming)) = (mpsc::channel(), mpsc::channel());
        let file = path.clone();
        // Nobody listens any longer if the edition could not be imported.
        let work = move || match read_recipe(&file, &progress) {
            Ok(recipe) => {
                let _ = tell_import.send(Ok((recipe.source().cloned(), recipe.size())));
                let _ = tell_recipe.send(recipe.checked(&progress));
            }
            Err(error) => drop(tell_import.send(Err(error))),
        };
        let spawned = std::thread::Builder::new().stack_size(STACK).spawn(work);
        spawned.map_err(|error| Error::io("read", &path, &error))?;
        let (source, size) = opened.recv().map_err(Error::new)??;
        let source = source.ok_or_else(|| {
            let write = format!(
                "cellog {}{} -c 'recipe edits.txt'",
                quote_path(name),
                directory.as_option()
            );
            let cause = format!(
                "--like needs a session that imported a file, and `{name}` has no import in effect"
            );
            let hint = format!(
                "to run its edits anyway, write them out with `{write}`, and use -f edits.txt"
            );
            Error::new(cause).with_hint(hint)
        })?;
        Ok(Like {
            name: format!("--like {name}"),
            size,
            coming: coming.into(),
            recipe: OnceLock::new(),
            accepts: false,
            session: name.into(),
            source,
        })
    }

    /// Waits until it has been written.
    pub(super) fn recipe(&self) -> Result<&String> {
        let wait = || {
            self.coming
                .lock()
                .map_err(Error::new)?
                .recv()
                .map_err(Error::new)?
        };
        self.recipe.get_or_init(wait).as_ref().map_err(Error::clone)
    }

    /// The file that the session imported.
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// With `accepts`, it passes every check that cellog made.
    pub(crate) fn accepting(self, accepts: bool) -> Like {
        Like { accepts, ..self }
    }

    /// As [`Like::import_options`], where the caller picks the sheets.
    pub(crate) fn options_for_any_sheet(&self, given: ImportOptions) -> ImportOptions {
        let own = &self.source.options;
        ImportOptions {
            encoding: given.encoding.or(own.encoding),
            delimiter: given.delimiter.or(own.delimiter),
            ..given
        }
    }

    /// How to import the file at `path`: as `given`, and otherwise as the session did.
    pub(crate) fn import_options(
        &self,
        path: &str,
        given: ImportOptions,
        progress: &Progress,
    ) -> ImportOptions {
        let mut options = self.options_for_any_sheet(given);
        if options.sheet.is_none() {
            options.sheet = self.sheet_in(path, &options, progress);
        }
        options
    }

    /// The sheet that stands for the one that the session read. A file that cannot be opened, or
    /// has no such sheet, is left for the import to refuse.
    fn sheet_in(&self, path: &str, options: &ImportOptions, progress: &Progress) -> Option<String> {
        let asked = self.source.options.sheet.clone();
        let read = self.source.sheet.as_ref()?;
        // A pipe can be read only once.
        if !Path::new(path).is_file() {
            return asked;
        }
        let mut file = TableFile::open(path, options, progress).ok()?;
        let tabs = Vec::from_iter(file.sheets().iter().filter(|tab| tab.has_cells));
        let has_it = tabs.iter().any(|tab| tab.name == *read);
        let visible = Vec::from_iter(
            tabs.iter()
                .filter(|tab| tab.visible)
                .map(|tab| tab.name.clone()),
        );
        let number = asked
            .as_ref()
            .filter(|it| *it != read)
            .and_then(|it| file.find_sheet(it).ok());
        let successors = Vec::from_iter(visible.iter().filter(|name| succeeds(read, name)));
        let numbered = number.map(|index| file.sheets()[index].name.clone());
        let is_later = |name: &str| outline(name) == outline(read) && succeeds(read, name);
        let named = match (&visible[..], &successors[..]) {
            _ if numbered.is_some() => numbered.as_ref(),
            // A new month in front of the old ones is the sheet to read, but a new cover is not.
            ([first, ..], _) if asked.is_none() && is_later(first) => Some(first),
            _ if has_it => Some(read),
            (_, [only]) => Some(*only),
            _ => None,
        };
        if visible.len() < 2 {
            return named
                .filter(|it| asked.is_some() || !visible.contains(it))
                .cloned();
        }
        let mut fits = |name: &&String| self.fits_sheet(&mut file, name, progress);
        let found = named.filter(&mut fits).or_else(|| {
            let mut others = visible
                .iter()
                .filter(|&name| Some(name) != named)
                .filter(fits);
            others.next().filter(|_| others.next().is_none())
        });
        match found.or(named) {
            Some(name) if asked.is_none() && *name == visible[0] => None,
            Some(name) => Some(name.clone()),
            None => asked,
        }
    }

    /// Whether a table in the sheet has most of the names that the session's had.
    fn fits_sheet(&self, file: &mut TableFile, name: &str, progress: &Progress) -> bool {
        let pool = Pool::default();
        let sheet = file.read(Some(name)).ok();
        let import = sheet.and_then(|it| Import::new(it.source, it.sheet, &pool).ok());
        let script = self.recipe().map_or("", String::as_str);
        let entries = RecipeEntry::parse_all(script, &pool).unwrap_or_default();
        let likeness = |table: Table| entries.iter().find_map(|it| it.likeness(&table, progress));
        import
            .and_then(|it| likeness(it.table))
            .is_some_and(|share| share > 0.5)
    }
}

/// Whether a sheet's name is the `old` one for another period. A table's number is not a period:
/// `Table 1` may become `Table 1a` or `1`, but `Table 2` is another table.
fn succeeds(old: &str, new: &str) -> bool {
    const TABLES: [&str; 8] = [
        "table", "tab", "tableau", "tabelle", "tabla", "cuadro", "표", "表",
    ];
    let is_table = |name: &str| {
        let first = name
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        TABLES.contains(&first.to_lowercase().as_str())
    };
    if !is_table(old) || is_dated(old) {
        return outline(old) == outline(new);
    }
    numbers(old) == numbers(new) && (is_table(new) || new.matches(char::is_alphabetic).count() < 2)
}

fn read_recipe(path: &Path, progress: &Progress) -> Result<Recipe> {
    // The recipe makes the steps itself, so the session's last table is not built.
    let go_on = |_: &mut _, _: &_| Ok(ControlFlow::Continue(()));
    let bytes = store::read_file(path).map_err(|error| match error.kind() {
        ErrorKind::NotASession => {
            error.with_hint("--like takes a session: clean a file, `save NAME`, and give that name")
        }
        _ => error,
    })?;
    let opened = store::replay(&bytes, Pace::Lazy, progress, go_on).map_err(|it| it.about(path))?;
    if opened.tail > 0 {
        let cause = cut_short(path, opened.events, opened.tail);
        return Err(Error::new(cause).with_hint(
            "its recipe may lack steps; open it, check the table, and `save` it again",
        ));
    }
    let (head, mut history) = (opened.history.head(), opened.history);
    Recipe::of(&mut history, head)
}
