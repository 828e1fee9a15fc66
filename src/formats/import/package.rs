//! The zip archive of XML parts that an xlsx, xlsb or ods file is, for what calamine does not give.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Kind;
use super::workbook::{damaged, protected};
use crate::error::Result;
use crate::progress::Progress;

/// A file's bytes, which report how far they have been read and fail once the user interrupts.
#[derive(Clone)]
pub(super) struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    progress: Progress,
    reports: bool,
}

impl<'a> Watched<'a> {
    pub(super) fn new(bytes: &'a [u8], progress: &Progress, reports: bool) -> Self {
        Watched {
            bytes: Cursor::new(bytes),
            progress: progress.clone(),
            reports,
        }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reports {
            true => self
                .progress
                .report(self.bytes.position(), self.bytes.get_ref().len() as u64)?,
            false => self.progress.check()?,
        }
        self.bytes.read(buffer)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

#[derive(Clone)]
pub(super) struct Package<'a>(ZipArchive<Watched<'a>>);

pub(super) struct Relationship {
    pub(super) id: String,
    pub(super) kind: String,
    /// The name of the part that it points to.
    pub(super) target: String,
}

/// The kind of workbook in a zip archive, if there is one.
pub(super) fn kind(bytes: &[u8]) -> Result<Option<Kind>> {
    let mut package = Package::open(Watched::new(bytes, &Progress::default(), false))?;
    if package.find("content.xml").is_some() {
        let mut encrypted = false;
        if package.find("META-INF/manifest.xml").is_some() {
            package.elements("META-INF/manifest.xml", |element| {
                encrypted |= element.local_name().as_ref() == "encryption-data"
            })?;
        }
        return if encrypted {
            Err(protected())
        } else {
            Ok(Some(Kind::Ods))
        };
    }
    if package.find("encrypted-package").is_some() {
        return Err(protected());
    }
    let main = package
        .find("_rels/.rels")
        .map(|_| package.main_part())
        .transpose()?;
    let main = main.filter(|main| !main.starts_with("word/") && !main.starts_with("ppt/"));
    Ok(main.map(|main| {
        if main.ends_with(".bin") {
            Kind::Xlsb
        } else {
            Kind::Xlsx
        }
    }))
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: Watched<'a>) -> Result<Self> {
        ZipArchive::new(bytes).map(Package).map_err(damaged)
    }

    /// Writers differ in letter case and in their slashes.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let is_it = |other: &str| {
            other
                .replace('\\', "/")
                .trim_start_matches('/')
                .eq_ignore_ascii_case(name)
        };
        self.0.index_for_name(name).or_else(|| {
            self.0
                .file_names()
                .position(|other| other.is_ok_and(|other| is_it(&other)))
        })
    }

    pub(super) fn part(&mut self, name: &str) -> Result<impl BufRead + use<'_, 'a>> {
        let index = self
            .find(name)
            .ok_or_else(|| damaged(format!("{name} is missing")))?;
        Ok(BufReader::with_capacity(
            1 << 16,
            self.0.by_index(index).map_err(damaged)?,
        ))
    }

    /// Visits each XML event of a part until `visit` returns false.
    pub(super) fn events(
        &mut self,
        name: &str,
        mut visit: impl FnMut(&Event) -> Result<bool>,
    ) -> Result<()> {
        let (mut reader, mut buffer) =
            (quick_xml::Reader::from_reader(self.part(name)?), Vec::new());
        reader.config_mut().check_end_names = false;
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer).map_err(damaged)?;
            if matches!(event, Event::Eof) || !visit(&event)? {
                return Ok(());
            }
        }
    }

    /// Visits the opening tag of each element of a part.
    pub(super) fn elements(
        &mut self,
        name: &str,
        mut visit: impl FnMut(&BytesStart),
    ) -> Result<()> {
        self.events(name, |event| {
            if let Event::Start(element) | Event::Empty(element) = event {
                visit(element);
            }
            Ok(true)
        })
    }

    pub(super) fn main_part(&mut self) -> Result<String> {
        let main = self
            .relationships("")?
            .into_iter()
            .find(|relationship| relationship.kind.ends_with("/officeDocument"));
        main.map(|main| main.target)
            .ok_or_else(|| damaged("it names no workbook part"))
    }

    /// The part that `part` points to under `id`.
    pub(super) fn related(&mut self, part: &str, id: &str) -> Result<String> {
        let found = self
            .relationships(part)?
            .into_iter()
            .find(|relationship| relationship.id == id);
        found
            .map(|found| found.target)
            .ok_or_else(|| damaged("a sheet is missing"))
    }

    pub(super) fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut all = Vec::new();
        self.elements(&format!("{folder}_rels/{file}.rels"), |element| {
            if let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| attribute(element, name))
            {
                let target = target.replace('\\', "/");
                all.push(Relationship {
                    id,
                    kind,
                    target: target
                        .strip_prefix('/')
                        .map_or(format!("{folder}{target}"), String::from),
                });
            }
        })?;
        Ok(all)
    }
}

/// The first attribute with this name, whatever its prefix.
pub(super) fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    found
        .normalized_value(XmlVersion::Implicit1_0)
        .ok()
        .map(Into::into)
}
