//! What can be seen of a row: in itself, and beside the rows around it.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use crate::reading::form::{Form, Value};
use crate::reading::model::Signs;
use crate::reading::sheet::{Entry, Origin, Row, Sheet};
use crate::reading::wording::{
    column_number, ends_in_colon, first_word, has_colon, has_footnote_sign, has_year_and_month,
    is_bracketed, is_capitals, is_sentence, is_unit,
};
use crate::table::TextId;
use crate::values::period::is_dated;
use crate::values::{TotalLabel, is_year};

/// No more values of a row are looked at.
const MOST_VALUES: usize = 40;
/// A row is compared with so many rows of several values above it, and as many below.
const COMPARED: usize = 6;
/// Those are sought no further away than this.
const REACH: usize = 14;

/// The rows of a region that are not blank.
pub(super) struct Survey<'a> {
    sheet: &'a Sheet,
    pub(super) rows: Vec<Row<'a>>,
    /// For each row, whether it has a figure after its first value.
    pub(super) has_figures: Vec<bool>,
    /// The indexes of the first and the last of those.
    figures: Option<(usize, usize)>,
    /// The index of the first row of several values.
    first_wide: usize,
    /// How many lone texts start in each column and have figures below them and somewhere above.
    headings: HashMap<u32, usize>,
    values: Vec<OnceCell<Box<[Value]>>>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(sheet: &'a Sheet) -> Survey<'a> {
        let rows: Vec<Row> = sheet.rows().collect();
        let has_figures: Vec<bool> = rows.iter().map(|row| row.has_figures()).collect();
        let first = has_figures.iter().position(|&it| it);
        let mut survey = Survey {
            sheet,
            figures: first.zip(has_figures.iter().rposition(|&it| it)),
            first_wide: rows.iter().position(|row| row.width() > 1).unwrap_or(0),
            headings: HashMap::default(),
            values: vec![OnceCell::new(); rows.len()],
            rows,
            has_figures,
        };
        for index in 0..survey.rows.len() {
            if survey.is_heading_among_figures(index) {
                let col = survey.first_col(index);
                *survey.headings.entry(col).or_default() += 1;
            }
        }
        survey
    }

    pub(super) fn sheet(&self) -> &Sheet {
        self.sheet
    }

    fn is_heading_among_figures(&self, index: usize) -> bool {
        let mut next = self.has_figures[index + 1..].iter().take(2);
        self.figures.is_some_and(|(first, _)| first < index)
            && self.is_lone(index)
            && next.any(|&it| it)
    }

    /// Whether it has one text of its own. A label may reach down into it from above.
    fn is_lone(&self, index: usize) -> bool {
        !self.has_figures[index] && self.rows[index].only_own().is_some()
    }

    fn first_col(&self, index: usize) -> u32 {
        self.rows[index].own().next().map_or(0, Entry::col)
    }

    fn values(&self, index: usize) -> &[Value] {
        self.values[index].get_or_init(|| {
            let own = self.rows[index].own().take(MOST_VALUES);
            own.map(|entry| Value::of(self.sheet, entry)).collect()
        })
    }

    /// A sign means one thing in a lone text, and another in a row of names or of figures. And it means
    /// one thing above all the figures, and another among or below them. These are those two contexts.
    pub(super) fn contexts(&self, index: usize) -> [&'static str; 2] {
        let [class, text, top, middle, end] = match self.is_lone(index) {
            true => [
                "row.lone",
                "row.lone.text",
                "row.lone.top",
                "row.lone.middle",
                "row.lone.end",
            ],
            false if self.has_figures[index] => [
                "row.figures",
                "",
                "row.figures.top",
                "row.figures.middle",
                "",
            ],
            false => [
                "row.words",
                "row.words.text",
                "row.words.top",
                "row.words.middle",
                "row.words.end",
            ],
        };
        match self.figures {
            None => [class, text],
            Some((first, _)) if index <= first => [class, top],
            Some((_, last)) if index <= last => [class, middle],
            Some(_) => [class, end],
        }
    }

    pub(super) fn signs(&self, index: usize) -> Signs {
        let mut signs = Signs::default();
        signs.value("is", &self.contexts(index)[0]["row.".len()..]);
        self.place(index, &mut signs);
        self.contents(index, &mut signs);
        self.first_text(index, &mut signs);
        self.merges(index, &mut signs);
        self.look(index, &mut signs);
        let above = (index.saturating_sub(REACH)..index).rev();
        self.compare(index, "up", above, &mut signs);
        let below = (index + 1..self.rows.len()).take(REACH);
        self.compare(index, "down", below, &mut signs);
        signs
    }

    fn place(&self, index: usize, signs: &mut Signs) {
        let row = self.rows[index];
        let gap = |rows: &mut dyn Iterator<Item = u32>| {
            let rows = rows.take(2).map(|number| self.sheet.row(number));
            rows.take_while(|row| row.start() == 0).count()
        };
        if index > 0 {
            signs.value("gap-above", gap(&mut (1..row.number).rev()));
        }
        if index + 1 < self.rows.len() {
            signs.value("gap-below", gap(&mut (row.number + 1..)));
        }
        signs.count("before", index, 16);
        signs.count("after", self.rows.len() - index - 1, 8);
        signs.value("first-wide", index.cmp(&self.first_wide) as i8);
        signs.flag("titled", self.first_wide > 0);
        let others = self
            .headings
            .get(&self.first_col(index))
            .copied()
            .unwrap_or(0)
            - usize::from(self.is_heading_among_figures(index));
        signs.flag("like-headings", self.is_lone(index) && others > 0);
        let says_the_same = |other: &Row| other.width() > 1 && other.shares_most_with(row);
        let mut top = self.rows[..index].iter().take(self.first_wide + 4);
        signs.flag("again", top.any(says_the_same));
    }

    fn contents(&self, index: usize, signs: &mut Signs) {
        let (row, values) = (self.rows[index], self.values(index));
        signs.count("width", values.len(), 8);
        let later = &values[1..];
        for form in [Form::Word, Form::Code, Form::Date, Form::Year, Form::Mark] {
            let count = later.iter().filter(|it| it.form == form).count();
            signs.share(format_args!("{form:?}"), count, later.len());
        }
        let figures = later.iter().filter(|it| it.form.is_figure()).count();
        signs.share("Figure", figures, later.len());
        signs.flag("amounts", later.iter().any(|it| it.form == Form::Amount));
        let is_keyed =
            values[0].size <= 3 && matches!(later, [text] if text.form.is_text() && text.size > 8);
        signs.flag("keyed", is_keyed);
        signs.flag("prose", later.iter().any(|it| it.size > 40));
        let different: HashSet<TextId> = later.iter().map(|it| it.text).collect();
        signs.share(
            "repeats",
            later.len() - different.len(),
            later.len().max(2) - 1,
        );

        let entries = || row.own().take(MOST_VALUES).skip(1);
        let mut share = |name: &str, test: fn(&str) -> bool| {
            let passes = |entry: &Entry| test(&self.sheet.text(*entry));
            signs.share(name, entries().filter(passes).count(), later.len());
        };
        share("units", is_unit);
        share("colons", has_colon);
        share("dated", is_dated);
        share("lower", |text| text.starts_with(char::is_lowercase));
        let numbers = entries().map_while(|entry| column_number(&self.sheet.text(entry)));
        let numbers: Vec<usize> = numbers.collect();
        if numbers.len() > 1 && numbers.len() + 1 >= later.len() {
            let counts = |pair: &[usize]| pair[1].abs_diff(pair[0]) == 1 || pair[1] == numbers[0];
            if numbers[0] != numbers[1] && numbers.windows(2).all(counts) {
                signs.count("counts", numbers.len(), 4);
                signs.flag("counts-from-one", numbers[0] <= 2);
            } else if numbers.is_sorted_by(|a, b| a < b) {
                signs.count("rises", numbers.len(), 8);
            }
        }
    }

    fn first_text(&self, index: usize, signs: &mut Signs) {
        let (Some(entry), first) = (self.rows[index].own().next(), self.values(index)[0]) else {
            return;
        };
        let text = self.sheet.text(entry);
        signs.value("first", format_args!("{:?}", first.form));
        signs.count("length", first.size / 4, 16);
        signs.flag("padded", text.starts_with(char::is_whitespace));
        signs.flag("colon", has_colon(&text) && !ends_in_colon(&text));
        signs.flag("ends-in-colon", ends_in_colon(&text));
        signs.flag("footnote", has_footnote_sign(&text));
        signs.flag("sentence", is_sentence(&text));
        signs.flag("bracketed", is_bracketed(&text));
        signs.flag("capitals", is_capitals(&text));
        signs.flag("small", text.trim().starts_with(char::is_lowercase));
        signs.flag("month", has_year_and_month(&text));
        let mut numbers = text.split(|c: char| !c.is_ascii_digit());
        signs.flag("year", numbers.any(is_year));
        signs.flag("total", TotalLabel::of(&text).is_some());
        if let Some(word) = first_word(&text) {
            signs.value("word", word);
        }
    }

    fn merges(&self, index: usize, signs: &mut Signs) {
        let row = self.rows[index];
        signs.flag("merged", row.has(Origin::Left));
        let last = row
            .entries()
            .rev()
            .take_while(|it| it.origin == Origin::Left);
        signs.flag("ends-merged", last.count() > 1);
        signs.flag("tied-up", row.has(Origin::Above));
        signs.flag(
            "tied-down",
            self.sheet.row(row.number + 1).has(Origin::Above),
        );
        let Some(above) = index.checked_sub(1).map(|index| self.rows[index]) else {
            return;
        };
        // A lower row of a header tells apart the columns that the row above names together.
        let values = self.values(index);
        let under = |origin: Option<Origin>| {
            let origin_above = |it: &Value| above.at(it.col).map(|entry| entry.origin);
            values
                .iter()
                .filter(|it| origin_above(it) == origin)
                .count()
        };
        signs.share("under-merge", under(Some(Origin::Left)), values.len());
        signs.share("under-gap", under(None), values.len());
    }

    fn look(&self, index: usize, signs: &mut Signs) {
        let (table, row, values) = (self.sheet.table(), self.rows[index], self.values(index));
        let last = row.cell(values[values.len() - 1].col);
        if table.has_look() {
            let looks = || values.iter().map(|it| table.look(row.cell(it.col)));
            signs.share(
                "bold",
                looks().filter(|it| it.font.bold).count(),
                values.len(),
            );
            signs.flag("italic", looks().all(|it| it.font.italic));
            signs.flag("filled", looks().all(|it| it.is_filled()));
            signs.flag("indented", looks().next().is_some_and(|it| it.indent > 0));
        }
        if table.has_borders() {
            let above = self.sheet.row(row.number - 1).cell(last.col);
            let below = self.sheet.row(row.number + 1).cell(last.col);
            let has_rule_above = above.row > 0 && table.borders(above).bottom;
            let top = u8::from(table.borders(last).top || has_rule_above);
            let bottom = u8::from(table.borders(last).bottom || table.borders(below).top);
            signs.value("rules", format_args!("{top}{bottom}"));
        }
        signs.flag("formula", table.has_sums() && table.sum_in(last).is_some());
    }

    /// How the row stands to the nearest rows of data among `others`, which lead away from it.
    fn compare(
        &self,
        index: usize,
        side: &str,
        others: impl Iterator<Item = usize> + Clone,
        signs: &mut Signs,
    ) {
        let with_figures = others.clone().filter(|&other| self.has_figures[other]);
        let mut sample: Vec<usize> = with_figures.take(COMPARED).collect();
        match sample.first() {
            Some(nearest) => {
                signs.count(format_args!("{side}-figures"), nearest.abs_diff(index), 8)
            }
            None => sample.extend(
                others
                    .filter(|&it| self.rows[it].width() > 1)
                    .take(COMPARED),
            ),
        }
        let Some(&nearest) = sample.first() else {
            return signs.flag(format_args!("{side}-nothing"), true);
        };
        let (row, values) = (self.rows[index], self.values(index));
        let column = |col: u32| {
            let rows = sample.iter().map(|&other| self.values(other));
            rows.filter_map(move |row| row.iter().find(|it| it.col == col))
        };
        let is_of_figures = |col: u32| {
            let figures = column(col).filter(|it| it.form.is_figure()).count();
            figures > 0 && figures >= column(col).filter(|it| it.form.is_text()).count()
        };
        let mut share = |name: &str, test: &dyn Fn(&Value) -> bool| {
            let count = values.iter().filter(|it| test(it)).count();
            signs.share(format_args!("{side}-{name}"), count, values.len());
        };
        share("same", &|it| {
            column(it.col).any(|other| other.text == it.text)
        });
        share("unlike", &|it| {
            column(it.col).all(|other| other.form != it.form)
        });
        share("alone", &|it| column(it.col).next().is_none());
        share("shorter", &|it| {
            column(it.col).all(|other| other.size > it.size + 1)
        });
        share("longer", &|it| {
            column(it.col).all(|other| other.size * 3 < it.size * 2)
        });

        let cols = self.values(nearest).iter().skip(1).map(|it| it.col);
        let figure_cols: Vec<u32> = cols.filter(|&col| is_of_figures(col)).collect();
        let mut in_figures = |name: &str, test: fn(Form) -> bool| {
            let passes = |it: &&Value| figure_cols.contains(&it.col) && test(it.form);
            let count = values.iter().filter(passes).count();
            signs.share(format_args!("{side}-{name}"), count, figure_cols.len());
        };
        in_figures("names", Form::is_text);
        in_figures("periods", |form| matches!(form, Form::Year | Form::Date));
        in_figures("numbers", |form| form.is_figure() || form == Form::Mark);

        let rows = || sample.iter().map(|&other| self.rows[other]);
        let start = match rows().map(Row::start).min().unwrap_or(0) {
            _ if figure_cols.first().is_some_and(|&col| values[0].col >= col) => "figures",
            left if row.start() > left => "right",
            left if row.start() < left => "left",
            _ => "same",
        };
        signs.value(format_args!("{side}-start"), start);
        let end = rows().map(Row::end).max().unwrap_or(0);
        signs.value(format_args!("{side}-end"), row.end().cmp(&end) as i8);
        let widest = sample.iter().map(|&other| self.values(other).len()).max();
        signs.share(
            format_args!("{side}-width"),
            values.len(),
            widest.unwrap_or(0),
        );
        let labels = rows().filter_map(|row| row.own().next());
        let colons = labels.filter(|&it| has_colon(&self.sheet.text(it))).count();
        signs.flag(format_args!("{side}-colons"), colons > 0);
    }
}
