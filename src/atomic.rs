//! Writing a file so that a crash leaves the old one or the new one, never a mix.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file being written beside its destination. Dropping it leaves the destination as it was.
pub(crate) struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub(crate) fn new(destination: &Path) -> io::Result<Self> {
        // Write through a symbolic link to a file, not over it.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.into());
        let old = fs::metadata(&destination).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            _ => {}
        }
        // Opened here, so that it gets the permissions of any new file and not private ones.
        let open = |path: &Path| {
            File::options()
                .read(true)
                .write(true)
                .create_new(true)
                .open(path)
        };
        let file = tempfile::Builder::new()
            .prefix(".cellog-")
            .make_in(folder_of(&destination), open)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, destination })
    }

    pub(crate) fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Puts the draft in place of whatever is at the destination.
    pub(crate) fn replace(self) -> io::Result<File> {
        self.publish(|file, to| file.persist(to))
    }

    /// Puts the draft in place, or fails with `AlreadyExists`.
    pub(crate) fn create(self) -> io::Result<File> {
        self.publish(|file, to| file.persist_noclobber(to))
    }

    fn publish(
        self,
        rename: fn(NamedTempFile, &Path) -> Result<File, tempfile::PersistError>,
    ) -> io::Result<File> {
        self.file.as_file().sync_all()?;
        let file = rename(self.file, &self.destination)?;
        sync_folder(folder_of(&self.destination))?;
        Ok(file)
    }
}

/// Makes `folder` and its missing parents, durably.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    let parent = folder_of(folder);
    if !parent.exists() && parent != folder {
        create_folder(parent)?;
    }
    fs::create_dir_all(folder)?;
    sync_folder(parent)
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Windows cannot open a folder as a file, and journals renames by itself.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
