//! Looking at a path that may be a link, a pipe or a device, without waiting on it for ever.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::time::Duration;

use same_file::Handle;

use super::phrase::nearest;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// How long a named pipe's writer has to open it.
const WAIT_FOR_WRITER: Duration = Duration::from_secs(1);

/// What `path` stands for if it starts with `~/`, which is the home folder. Windows also takes `~\`.
pub(crate) fn at_home(path: &str) -> Option<PathBuf> {
    let rest = path
        .strip_prefix('~')?
        .strip_prefix(std::path::is_separator)?;
    Some(std::env::home_dir()?.join(rest))
}

/// For a path with nothing there: that its folder is missing, or a file with nearly its name.
pub(crate) fn why_missing(path: &Path) -> Option<String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let Ok(entries) = fs::read_dir(Path::new(".").join(folder)) else {
        return Some(format!("there is no folder {}", folder.display()));
    };
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let names: Vec<String> = names.collect();
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    // Windows hides extensions, so people often do not know them.
    let has_stem = |name: &&str| Path::new(name).file_stem() == path.file_name();
    let candidates = || names.iter().map(String::as_str);
    let name = candidates()
        .find(has_stem)
        .or(nearest(&typed, candidates()))?;
    Some(format!("did you mean {}?", folder.join(name).display()))
}

/// Where the symbolic links at `path` lead, whether or not a file is there.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// Fails if something is at `path` that is no plain file.
pub(crate) fn plain_or_absent(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => Ok(Some(found)),
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(_) => Err(io::Error::other(
            "it is a pipe or a device, not a plain file",
        )),
        // Whatever is tried on it next reports the cause.
        Err(_) => Ok(None),
    }
}

/// Opens a plain file, and refuses a pipe or a device, since reading one would use up its data.
pub(crate) fn open_plain(path: &Path) -> io::Result<File> {
    plain_or_absent(path)?;
    File::open(path)
}

/// For reading a file once, so it may also be a pipe that something writes to.
pub(crate) fn open_to_read(path: &Path) -> io::Result<File> {
    if !is_pipe(path) {
        return open_plain(path);
    }
    let (sender, opened) = channel();
    let pipe = path.to_path_buf();
    std::thread::Builder::new().spawn(move || sender.send(File::open(pipe)))?;
    opened.recv_timeout(WAIT_FOR_WRITER).unwrap_or_else(|_| {
        // The thread is still waiting to open the pipe, and would take the data of a later writer.
        // Opening the pipe for writing here wakes it, so that it ends.
        let _ = File::options().read(true).write(true).open(path);
        Err(io::Error::other(
            "it is a named pipe, and nothing writes to it",
        ))
    })
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    fs::metadata(path).is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_: &Path) -> bool {
    false
}

/// Whether both paths lead to one plain file.
pub(crate) fn are_same(a: &Path, b: &Path) -> bool {
    open_plain(a).is_ok_and(|file| is_at(&file, b))
}

/// What a file is known by, however its path is spelled. It holds no file open, so there can be many.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// Its device and its number there.
    #[cfg(unix)]
    Node(u64, u64),
    Path(PathBuf),
}

impl Identity {
    pub(crate) fn of(path: &Path) -> Identity {
        #[cfg(unix)]
        if let Ok(found) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Identity::Node(found.dev(), found.ino());
        }
        Identity::Path(fs::canonicalize(path).unwrap_or_else(|_| path.into()))
    }
}

/// Whether `path` leads to the open `file`.
pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    let handle = |file: io::Result<File>| file.and_then(Handle::from_file).ok();
    handle(file.try_clone()).is_some_and(|own| Some(own) == handle(open_plain(path)))
}

/// Whether the plain file at `path` is marked read-only, or this user may not write to it.
pub(crate) fn is_read_only(path: &Path) -> bool {
    let Ok(Some(found)) = plain_or_absent(path) else {
        return false;
    };
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    found.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied)
}
