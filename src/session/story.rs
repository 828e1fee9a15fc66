//! The `story` command.

use std::io::Write;
use std::path::Path;

use super::spared::check_output;
use super::storage::FileStamp;
use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::atomic::Draft;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::formats::{Export, ExportFormat, ExportOptions};
use crate::story::Story;
use crate::table::Table;

impl Session {
    pub(super) fn story(&mut self, path: String, force: bool, detail: Detail) -> Result<Outcome> {
        let file = Path::new(&path);
        if path != "-" {
            self.check_story_path(&path, force, detail)?;
        }
        let story = Story::of(&mut self.history, &self.progress)?;
        let caution = "the page has the cells that were deleted or hidden too, so mind who gets it";
        if story.is_partial {
            self.warnings.push(format!(
                "of a large table the page has only {}",
                Story::limits()
            ));
        }
        if path == "-" {
            let write = move |out: &mut dyn Write| {
                let written = out.write_all(story.page.as_bytes());
                written.map_err(|error| Error::io("write", Path::new("the page"), &error))?;
                Ok(vec![caution.into()])
            };
            return Ok(Answer::Stream(Box::new(write)).into());
        }
        // It holds as much as the session does, so no more people may read it.
        let written = Draft::for_readers(file, self.readers()).and_then(|mut draft| {
            draft.file().write_all(story.page.as_bytes())?;
            draft.replace()
        });
        written.map_err(|error| Error::io("write", file, &error).if_missing(file))?;
        self.exported.extend(FileStamp::of(file));
        if !detail.acknowledge {
            self.warnings.push(caution.into());
        }
        let steps = count(story.steps, "step");
        Ok(detail.done(Done::WroteStory(format!(
            "wrote the story of {steps} to {path}; {caution}"
        ))))
    }

    /// A story replaces just the files that an export would.
    fn check_story_path(&mut self, path: &str, force: bool, detail: Detail) -> Result<()> {
        let file = Path::new(path);
        if ExportFormat::of(file).is_some_and(|format| format != ExportFormat::Html) {
            let error = Error::new(format!("a story is a web page, which {path} does not name"));
            return Err(error.with_hint("end the name with .html; `export` writes the table alone"));
        }
        let options = ExportOptions {
            force,
            format: Some(ExportFormat::Html),
            ..ExportOptions::default()
        };
        let loss = self.check_not_imported(file, force)?;
        let export = Export::new(Table::default(), path, &options, &self.progress)?;
        check_output(&export, self.like_source.as_ref())?;
        if detail.acknowledge && !force {
            self.check_is_own_export(file)?;
        }
        self.warnings.extend(loss);
        Ok(())
    }
}
