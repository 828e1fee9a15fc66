//! The zip archive of parts that an xlsx, xlsb or ods file is.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};

use encoding_rs::{Encoding, UTF_8};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipReadOptions, ZipWriter};

use super::ahead::Ahead;
use super::input::{Bytes, LARGEST_WHOLE};
use super::text;
use super::workbook::{damaged, protected};
use super::xml::{self, Next, Tag, Visitor};
use crate::base::error::{Error, Result};

/// No workbook has more sheets, or more parts to point to.
pub(super) const MOST_SHEETS: usize = 1 << 16;
/// A part of this size is inflated on a second thread while it is parsed.
const WORTH_A_THREAD: u64 = 2 << 20;

#[derive(Clone)]
pub(in crate::formats) struct Package {
    archive: ZipArchive<Bytes>,
    file: Bytes,
    is_decrypted: bool,
}

/// What one part says of the others.
pub(super) struct Relationships {
    /// The part's folder, with its slash.
    folder: String,
    all: Vec<Relationship>,
}

struct Relationship {
    id: String,
    /// The last word of its type, such as `worksheet`.
    kind: String,
    part: String,
}

impl Package {
    pub(super) fn open(bytes: Bytes) -> Result<Package> {
        Ok(Package {
            archive: ZipArchive::new(bytes.clone()).map_err(damaged)?,
            file: bytes,
            is_decrypted: false,
        })
    }

    /// For the archive that was in an encrypted file.
    pub(super) fn decrypted(bytes: Bytes) -> Result<Package> {
        let is_decrypted = true;
        Ok(Package {
            is_decrypted,
            ..Package::open(bytes)?
        })
    }

    pub(in crate::formats) fn is_decrypted(&self) -> bool {
        self.is_decrypted
    }

    /// A whole part as text. If it was not in UTF-8, its XML declaration is rewritten to say UTF-8.
    pub(in crate::formats) fn text(&mut self, part: &str) -> Result<String> {
        let mut bytes = Vec::new();
        self.read(part)?
            .take(LARGEST_WHOLE + 1)
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        if bytes.len() as u64 > LARGEST_WHOLE {
            return Err(Error::new(format!(
                "{part} is larger than the limit of 1 GiB"
            )));
        }
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let encoding = marked
            .or_else(|| xml::declared_encoding(&bytes))
            .unwrap_or(UTF_8);
        let text = text::decode(&bytes, encoding).map_err(damaged)?;
        if encoding != UTF_8
            && text.starts_with("<?xml")
            && let Some((_, rest)) = text.split_once("?>")
        {
            return Ok(format!(
                r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{rest}"#
            ));
        }
        Ok(text.into())
    }

    /// The part of this kind that `part` names or, if it names none, the one with the `usual` name.
    pub(in crate::formats) fn related(
        &mut self,
        part: &str,
        kind: &str,
        usual: &str,
    ) -> Result<Option<String>> {
        Ok(self.relationships(part)?.of_kind(kind, usual, self))
    }

    /// An archive in which these parts have other texts, or are left out. The others keep their bytes.
    pub(in crate::formats) fn copy_with(
        &mut self,
        parts: &BTreeMap<String, Option<String>>,
    ) -> Result<Vec<u8>> {
        let changed: BTreeMap<_, _> = parts
            .iter()
            .filter_map(|(name, text)| Some((self.find(name)?, text)))
            .collect();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.archive.len() {
            let old = self.archive.by_index_raw(index).map_err(damaged)?;
            match changed.get(&index) {
                None => copy.raw_copy_file(old).map_err(damaged)?,
                Some(None) => {}
                Some(Some(text)) => {
                    let name = old.name().map_err(damaged)?;
                    copy.start_file(name, SimpleFileOptions::default())
                        .map_err(damaged)?;
                    copy.write_all(text.as_bytes()).map_err(damaged)?;
                }
            }
        }
        Ok(copy.finish().map_err(damaged)?.into_inner())
    }

    pub(super) fn file(&self) -> &Bytes {
        &self.file
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.find(part).is_some()
    }

    /// Writers differ in letter case, in their slashes, and in how they spell a space.
    fn find(&self, part: &str) -> Option<usize> {
        let plain = |name: &str| {
            let name = name.replace('\\', "/").replace("%20", " ");
            name.trim_start_matches('/').to_lowercase()
        };
        self.archive.index_for_name(part).or_else(|| {
            let wanted = plain(part);
            let mut names = self.archive.file_names();
            names.position(|name| name.is_ok_and(|name| plain(&name) == wanted))
        })
    }

    pub(super) fn read(&mut self, part: &str) -> Result<impl Read + use<'_>> {
        let index = self.find(part);
        let index = index.ok_or_else(|| damaged(format!("{part} is missing")))?;
        // A part's two headers may disagree on its time. Its checksum is still checked.
        let options = ZipReadOptions::new().enforce_header_consistency(false);
        match self.archive.by_index_with_options(index, options) {
            Ok(file) => Ok(file),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => Err(protected()),
            Err(error) => Err(damaged(error)),
        }
    }

    pub(super) fn walk(&mut self, part: &str, visitor: &mut impl Visitor) -> Result<()> {
        let index = self.find(part);
        let entry = index.and_then(|index| self.archive.by_index_data(index).ok());
        if entry.is_none_or(|entry| entry.size() < WORTH_A_THREAD) {
            return xml::walk(self.read(part)?, None, visitor);
        }
        // A part that cannot be opened is refused here, with its own cause.
        self.read(part)?;
        let (mut package, part) = (self.clone(), part.to_owned());
        let inflated = Ahead::start(self.file.progress(), move |feed| {
            feed.copy_from(&mut package.read(&part).map_err(io::Error::other)?)
        });
        xml::walk(inflated.map_err(Error::new)?, None, visitor)
    }

    /// The main part of an xlsx or xlsb file.
    pub(super) fn workbook_part(&mut self) -> Result<Option<String>> {
        let relationships = self.relationships("")?;
        let usual = ["xl/workbook.xml", "xl/workbook.bin"];
        let mut parts = usual
            .iter()
            .filter_map(|usual| relationships.of_kind("officeDocument", usual, self));
        Ok(parts.find(|part| !part.starts_with("word/") && !part.starts_with("ppt/")))
    }

    pub(super) fn relationships(&mut self, part: &str) -> Result<Relationships> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let (list, mut all) = (format!("{folder}_rels/{file}.rels"), Vec::new());
        if self.has(&list) {
            self.walk(&list, &mut |tag: &Tag| {
                if tag.name() == "Relationship" && all.len() < MOST_SHEETS {
                    let kind = tag.string("Type");
                    all.push(Relationship {
                        id: tag.string("Id"),
                        kind: kind.rsplit('/').next().unwrap_or_default().into(),
                        part: resolve(folder, &tag.string("Target")),
                    });
                }
                Next::Enter
            })?;
        }
        let folder = folder.into();
        Ok(Relationships { folder, all })
    }
}

impl Relationships {
    /// The part of this kind or, if none is named, the one with the `usual` name.
    pub(super) fn of_kind(&self, kind: &str, usual: &str, package: &Package) -> Option<String> {
        let named = self.all.iter().find(|other| other.kind == kind);
        let parts = named.map(|named| named.part.clone()).into_iter();
        let mut parts = parts.chain([format!("{}{usual}", self.folder)]);
        parts.find(|part| package.has(part))
    }

    pub(super) fn all_of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        let all = self.all.iter().filter(move |other| other.kind == kind);
        all.map(|other| &*other.part)
    }

    /// The part of the sheet with this id. `None` for a chart, a dialog or a module, which has no cells.
    pub(super) fn sheet(&self, id: &str) -> Option<String> {
        match self.all.iter().find(|other| other.id == id) {
            Some(found) if matches!(found.kind.as_str(), "chartsheet" | "dialogsheet") => None,
            Some(found) => Some(found.part.clone()),
            None if id.is_empty() => None,
            // Reading it fails, and the other sheets can still be read.
            None => Some(format!("the sheet {id}")),
        }
    }
}

/// The name of the part that `target` means from within `folder`.
fn resolve(folder: &str, target: &str) -> String {
    let from = if target.starts_with(['/', '\\']) {
        ""
    } else {
        folder
    };
    let mut names = Vec::new();
    for name in from.split('/').chain(target.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => names.truncate(names.len().saturating_sub(1)),
            _ => names.push(name),
        }
    }
    names.join("/")
}
