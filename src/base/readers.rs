//! Who may read a file, so that a file made of it is open to no more people.
//!
//! This goes by the mode bits of Unix. On Windows a new file takes the rights of its folder.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::Path;

/// Who may read a file besides its owner.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) enum Readers {
    Anyone,
    /// The members of the group with this id.
    Group(u32),
    Nobody,
}

impl Readers {
    /// The readers of the file at `path`. If it is gone it may have been private, so there are none.
    pub(crate) fn at(path: &Path) -> Readers {
        fs::metadata(path).map_or(Readers::Nobody, |found| Readers::of(&found))
    }

    /// Those who are among both.
    pub(crate) fn and(self, other: Readers) -> Readers {
        match (self, other) {
            (Readers::Anyone, only) | (only, Readers::Anyone) => only,
            _ if self == other => self,
            _ => Readers::Nobody,
        }
    }
}

#[cfg(unix)]
impl Readers {
    pub(crate) fn of(file: &Metadata) -> Readers {
        use std::os::unix::fs::MetadataExt;
        match file.mode() {
            mode if mode & 0o004 != 0 => Readers::Anyone,
            mode if mode & 0o040 != 0 => Readers::Group(file.gid()),
            _ => Readers::Nobody,
        }
    }

    /// A file that `options` create is closed to others from its first moment. It still needs
    /// [`Readers::confine`], since it may get another group.
    pub(super) fn create_with(self, options: &mut OpenOptions) {
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o666 & self.most_rights());
    }

    /// Narrows the mode of `file` until only these readers have rights to it. It never adds a right.
    pub(crate) fn confine(self, file: &File) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        let found = file.metadata()?;
        let readers = match self {
            Readers::Group(id) if found.gid() != id && fchown(file, None, Some(id)).is_err() => {
                Readers::Nobody
            }
            readers => readers,
        };
        let mode = found.mode() & 0o777;
        match mode & readers.most_rights() {
            narrowed if narrowed == mode => Ok(()),
            narrowed => file.set_permissions(PermissionsExt::from_mode(narrowed)),
        }
    }

    /// Gives `file` the group and the mode of the `old` one, as far as these readers allow.
    pub(super) fn pass_on(self, old: &Metadata, file: &File) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        // A user may not give a file to another's group, and `confine` then closes it to their own.
        let _ = fchown(file, None, Some(old.gid()));
        file.set_permissions(PermissionsExt::from_mode(old.mode() & self.most_rights()))
    }

    fn most_rights(self) -> u32 {
        match self {
            Readers::Anyone => 0o777,
            Readers::Group(_) => 0o770,
            Readers::Nobody => 0o700,
        }
    }
}

#[cfg(not(unix))]
impl Readers {
    pub(crate) fn of(_: &Metadata) -> Readers {
        Readers::Anyone
    }

    pub(super) fn create_with(self, _: &mut OpenOptions) {}

    pub(crate) fn confine(self, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub(super) fn pass_on(self, _: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }
}
