//! `sheets`: a line for each sheet of a file.

use super::{BOLD, DIM, Page};
use crate::base::phrase::count;
use crate::base::text::{cut, escape, pad, quote, quoted, width};
use crate::formats::SheetSurvey;
use crate::session::SheetList;
use crate::values::trim;

/// Excel allows 31 characters. A web page's captions may be of any length.
const LONGEST_NAME: usize = 31;

impl Page<'_> {
    pub(super) fn sheets(&mut self, sheets: &SheetList) {
        let name = |sheet: &SheetSurvey| {
            let hidden = if sheet.tab.visible { "" } else { " (hidden)" };
            format!("{}{hidden}", escape(&cut(&sheet.tab.name, LONGEST_NAME)))
        };
        let names: Vec<String> = sheets.surveys.iter().map(name).collect();
        let sizes: Vec<String> = sheets.surveys.iter().map(size).collect();
        let widest = |texts: &[String]| texts.iter().map(|it| width(it)).max().unwrap_or(0);
        let (name_width, size_width) = (widest(&names), widest(&sizes));
        let digits = names.len().to_string().len();

        for (index, sheet) in sheets.surveys.iter().enumerate() {
            let about = match &sheet.contents {
                Ok(contents) => contents.first_text.as_ref().map(|text| quoted(&trim(text))),
                Err(error) => Some(escape(&error.to_string()).into()),
            };
            let taken = digits + name_width + size_width + 6;
            self.row(&format!(
                "{}  {}  {}  {}",
                pad(&(index + 1).to_string(), digits),
                self.medium.paint(BOLD, pad(&names[index], name_width)),
                self.medium.paint(DIM, pad(&sizes[index], size_width)),
                self.fit(&about.unwrap_or_default(), taken)
            ));
        }
        if let Some(index) = sheets.imported {
            let mut remark = format!("the table is from sheet {}", index + 1);
            remark.extend(way_to_another(sheets, index));
            self.remark(remark);
        }
    }
}

fn size(sheet: &SheetSurvey) -> String {
    match &sheet.contents {
        _ if !sheet.tab.has_cells => "no cells".into(),
        Ok(contents) if contents.size.rows == 0 => "empty".into(),
        Ok(contents) => {
            let size = contents.size;
            format!(
                "{}, {}",
                count(size.rows, "row"),
                count(size.cols, "column")
            )
        }
        Err(_) => "unreadable".into(),
    }
}

/// The command that imports the next sheet with values after the one at `index`.
fn way_to_another(sheets: &SheetList, index: usize) -> Option<String> {
    let all = &sheets.surveys;
    let has_values = |&other: &usize| {
        all[other]
            .contents
            .as_ref()
            .is_ok_and(|it| it.size.rows > 0)
    };
    let next = (index + 1..all.len()).chain(0..index).find(has_values)?;
    let name = &all[next].tab.name;
    // A name is tried before a number, but the tables of a page may share one.
    let is_shared = all[..next].iter().any(|other| other.tab.name == *name);
    let word = match is_shared {
        true => (next + 1).to_string(),
        false => quote(name).into(),
    };
    Some(format!("; `import --sheet {word}` reads another"))
}
