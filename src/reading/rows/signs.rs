//! What can be seen of a row: in itself, and beside the rows around it.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::reading::lexicon::sense;
use crate::reading::model::{NO_SIGNS, Signs};
use crate::reading::seen::{Form, Seen, describe, describe_run};
use crate::reading::sheet::{Entry, Origin, Row, SheetRows};
use crate::reading::wording::{column_number, words};
use crate::values::{Kind, TotalLabel};

/// No more values of a row are looked at.
const MOST_VALUES: usize = 40;
/// A row is compared with so many rows of several values above it, and as many below.
const COMPARED: usize = 6;
/// Those are sought no further away than this.
const REACH: usize = 14;

/// What a row holds, at a glance.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Class {
    /// One text of its own. A label may reach down into it from above.
    Lone,
    Words,
    /// A figure after its first value.
    Figures,
}

/// The rows of a region that are not blank. They are known by their indexes here.
pub(super) struct RowSigns<'a> {
    pub(super) sheet: &'a SheetRows,
    pub(super) rows: Vec<Row<'a>>,
    pub(super) classes: Vec<Class>,
    /// The first and the last row that have figures.
    pub(super) figures: Option<(usize, usize)>,
    /// The first row of several values.
    first_wide: usize,
    /// For each column, how many headings among the figures start in it.
    headings: HashMap<u32, usize>,
    values: Vec<OnceCell<Box<[Seen]>>>,
    signs: Vec<OnceCell<Box<Signs>>>,
}

impl<'a> RowSigns<'a> {
    pub(super) fn of(sheet: &'a SheetRows) -> RowSigns<'a> {
        let rows: Vec<Row> = sheet.rows().collect();
        let class = |row: &Row| match row.has_figures() {
            true => Class::Figures,
            false if row.only_own().is_some() => Class::Lone,
            false => Class::Words,
        };
        let classes: Vec<Class> = rows.iter().map(class).collect();
        let first = classes.iter().position(|&it| it == Class::Figures);
        let mut all = RowSigns {
            sheet,
            figures: first.zip(classes.iter().rposition(|&it| it == Class::Figures)),
            first_wide: rows.iter().position(|row| row.width() > 1).unwrap_or(0),
            headings: HashMap::default(),
            values: vec![OnceCell::new(); rows.len()],
            signs: vec![OnceCell::new(); rows.len()],
            rows,
            classes,
        };
        for index in 0..all.rows.len() {
            if let Some(col) = all.heading_among_figures(index) {
                *all.headings.entry(col).or_default() += 1;
            }
        }
        all
    }

    /// The column of a lone text that has figures just below it and somewhere above.
    fn heading_among_figures(&self, index: usize) -> Option<u32> {
        let mut next = self.classes[index + 1..].iter().take(2);
        let is_so = self.classes[index] == Class::Lone
            && self.figures?.0 < index
            && next.any(|&it| it == Class::Figures);
        Some(is_so.then(|| self.rows[index].own().next())??.col())
    }

    /// Whether it is a lone text, and others in its column head rows of figures.
    pub(super) fn is_like_headings(&self, index: usize) -> bool {
        let own = usize::from(self.heading_among_figures(index).is_some());
        let all = self.headings.get(&self.values(index)[0].col);
        self.classes[index] == Class::Lone && all.is_some_and(|&all| all > own)
    }

    /// Whether it stands over the figures just as later headings do: `Both sexes`, before `Men` and `Women`.
    pub(super) fn opens_first_panel(&self, index: usize) -> bool {
        let (row, below) = (self.rows[index], self.rows.get(index + 1));
        self.is_like_headings(index)
            && row.is_lone()
            && row.own().all(|it| it.kind == Kind::Word)
            && below.is_some_and(|it| it.has_figures() && it.start() < row.start())
    }

    /// Whether several of its figures, or marks in their place, stand under such values of the row
    /// just above. For a row that is called a total, one number will do.
    pub(super) fn continues_figures(&self, index: usize) -> bool {
        let (row, above) = (
            self.rows[index],
            self.sheet.row(self.rows[index].number - 1),
        );
        let is_value = |it: &Entry| matches!(it.kind, Kind::Figure | Kind::Mark);
        let is_under_one = |it: &Entry| above.at(it.col()).is_some_and(|it| is_value(&it));
        let mut under = row.own().skip(1).filter(is_under_one);
        match row
            .own()
            .next()
            .and_then(|it| TotalLabel::of(&self.sheet.text(it)))
        {
            Some(TotalLabel::Is) => under.any(|it| it.kind.is_numeric()),
            // A row of nothing but dashes is a ruled line.
            _ => {
                under.filter(is_value).nth(1).is_some()
                    && row
                        .own()
                        .any(|it| self.sheet.text(it).contains(char::is_alphanumeric))
            }
        }
    }

    fn values(&self, index: usize) -> &[Seen] {
        self.values[index].get_or_init(|| {
            let own = self.rows[index].own().take(MOST_VALUES);
            own.map(|entry| Seen::of(self.sheet, entry)).collect()
        })
    }

    /// A sign means one thing in a lone text, and another in a row of names or of figures. And it means
    /// one thing above all the figures, and another among or below them. These are those two contexts.
    pub(super) fn contexts(&self, index: usize) -> [String; 2] {
        let zone = match self.figures {
            None => "text",
            Some((first, _)) if index <= first => "top",
            Some((_, last)) if index <= last => "middle",
            Some(_) => "end",
        };
        let class = self.classes[index];
        [format!("row.{class:?}"), format!("row.{class:?}.{zone}")]
    }

    /// There are none past the last row.
    pub(super) fn signs(&self, index: usize) -> &Signs {
        let Some(known) = self.signs.get(index) else {
            return &NO_SIGNS;
        };
        known.get_or_init(|| {
            let mut signs = Box::<Signs>::default();
            signs.value("is", format_args!("{:?}", self.classes[index]));
            self.place(index, &mut signs);
            self.contents(index, &mut signs);
            self.look(index, &mut signs);
            let above = Vec::from_iter((index.saturating_sub(REACH)..index).rev());
            self.compare(index, "up", &above, &mut signs);
            let below = Vec::from_iter((index + 1..self.rows.len()).take(REACH));
            self.compare(index, "down", &below, &mut signs);
            signs
        })
    }

    fn place(&self, index: usize, signs: &mut Signs) {
        let row = self.rows[index];
        for (side, other) in [("above", index.wrapping_sub(1)), ("below", index + 1)] {
            if let Some(other) = self.rows.get(other) {
                let between = row.number.min(other.number) + 1..row.number.max(other.number);
                let gap = between
                    .take(2)
                    .filter(|&it| self.sheet.row(it).width() == 0);
                signs.value(format_args!("gap-{side}"), gap.count());
            }
        }
        signs.count("before", index, 16);
        signs.count("after", self.rows.len() - index - 1, 8);
        signs.value("first-wide", index.cmp(&self.first_wide) as i8);
        signs.flag("titled", self.first_wide > 0);
        signs.flag("like-headings", self.is_like_headings(index));
        let mut top = self.rows[..index].iter().take(self.first_wide + 4);
        signs.flag(
            "again",
            top.clone().any(|other| other.shares_most_with(row)),
        );
        // A printed page may start with the title again.
        let opening = |row: &Row| row.own().next().map(|it| it.text);
        signs.flag(
            "opens-alike",
            top.any(|other| !other.has_figures() && opening(other) == opening(&row)),
        );
    }

    fn contents(&self, index: usize, signs: &mut Signs) {
        let (row, values) = (self.rows[index], self.values(index));
        let (first, later) = values.split_at(1);
        signs.count("width", values.len(), 8);
        signs.count("length", first[0].size / 4, 16);
        describe(signs, "first-", first);
        describe(signs, "", later);
        // A footnote may have its number in a cell of its own.
        let is_text = matches!(later, [text] if text.form.is_text() && text.size > 8);
        signs.flag("keyed", first[0].size <= 3 && is_text);
        let texts = self.sheet.table().pool().texts();
        if let Some(word) = words(texts.get(first[0].text)).first() {
            signs.value("word", word);
            signs.value("sense", sense(word));
        }
        let is_name = |it: &Seen| {
            let last = it.form.is_text().then(|| words(texts.get(it.text)).pop());
            matches!(
                last.flatten().map(|it| sense(&it)),
                Some("code" | "thing" | "number" | "measure")
            )
        };
        signs.share_of("names", later, is_name);
        let numbers = later
            .iter()
            .map_while(|it| column_number(texts.get(it.text)));
        let numbers: Vec<u64> = numbers.collect();
        if numbers.len() + 1 >= later.len() {
            describe_run(signs, &numbers);
        }

        let below = self.sheet.row(row.number + 1);
        signs.flag("merged", row.has(Origin::Left));
        signs.flag("tied-up", row.has(Origin::Above));
        signs.flag("tied-down", below.has(Origin::Above));
        // A lower row of a header tells apart the columns that the row above names together.
        if let Some(above) = self.rows.get(index.wrapping_sub(1)) {
            let origin = |it: &Seen| above.at(it.col).map(|entry| entry.origin);
            signs.share_of("under-merge", values, |it| origin(it) == Some(Origin::Left));
            signs.share_of("under-gap", values, |it| origin(it).is_none());
        }
    }

    fn look(&self, index: usize, signs: &mut Signs) {
        let (table, row, values) = (self.sheet.table(), self.rows[index], self.values(index));
        let looks = Vec::from_iter(values.iter().map(|it| table.look(row.cell(it.col))));
        signs.share_of("bold", &looks, |it| it.font.bold);
        signs.flag("italic", looks.iter().all(|it| it.font.italic));
        signs.flag("filled", looks.iter().all(|it| it.is_filled()));
        signs.flag("indented", looks[0].indent > 0);
        let last = values[values.len() - 1].col;
        if table.has_borders() {
            let borders = |row| table.borders(self.sheet.row(row).cell(last));
            let own = borders(row.number);
            let top = own.top || (row.number > 1 && borders(row.number - 1).bottom);
            let bottom = own.bottom || borders(row.number + 1).top;
            signs.value("rules", format_args!("{top},{bottom}"));
        }
        signs.flag("formula", table.sum_in(row.cell(last)).is_some());
    }

    /// How the row stands to the nearest rows of data among `others`, which lead away from it.
    fn compare(&self, index: usize, side: &str, others: &[usize], signs: &mut Signs) {
        let nearest = |is_such: &dyn Fn(&usize) -> bool| {
            Vec::from_iter(others.iter().copied().filter(is_such).take(COMPARED))
        };
        let mut sample = nearest(&|&it| self.classes[it] == Class::Figures);
        match sample.first() {
            Some(it) => signs.count(format_args!("{side}-figures"), it.abs_diff(index), 8),
            None => sample = nearest(&|&it| self.rows[it].width() > 1),
        }
        let Some(&nearest) = sample.first() else {
            return signs.flag(format_args!("{side}-nothing"), true);
        };
        let (row, values) = (self.rows[index], self.values(index));
        let column = |col: u32| {
            let rows = sample.iter().map(|&other| self.values(other));
            rows.filter_map(move |row| row.iter().find(|it| it.col == col))
        };
        let mut holds_for_column = |name: &str, test: fn(&Seen, &Seen) -> bool| {
            let holds = |it: &Seen| column(it.col).all(|other| test(it, other));
            signs.share_of(format_args!("{side}-{name}"), values, holds);
        };
        holds_for_column("new", |it, other| it.text != other.text);
        holds_for_column("unlike", |it, other| it.form != other.form);
        holds_for_column("alone", |_, _| false);
        holds_for_column("shorter", |it, other| it.size + 1 < other.size);
        holds_for_column("longer", |it, other| it.size * 2 > other.size * 3);

        let is_of_figures = |&col: &u32| {
            let figures = column(col).filter(|it| it.form.is_figure()).count();
            figures > 0 && figures >= column(col).filter(|it| it.form.is_text()).count()
        };
        let cols = self.values(nearest).iter().skip(1).map(|it| it.col);
        let figure_cols: Vec<u32> = cols.filter(is_of_figures).collect();
        let mut among_figures = |name: &str, test: fn(Form) -> bool| {
            let holds = |&col: &u32| values.iter().any(|it| it.col == col && test(it.form));
            signs.share_of(format_args!("{side}-{name}"), &figure_cols, holds);
        };
        among_figures("names", Form::is_text);
        among_figures("periods", |form| matches!(form, Form::Year | Form::Date));
        among_figures("numbers", |form| form.is_figure() || form == Form::Mark);

        let rows = || sample.iter().map(|&other| self.rows[other]);
        let start = row.start().cmp(&rows().map(Row::start).min().unwrap_or(0));
        match figure_cols.first().is_some_and(|&col| values[0].col >= col) {
            true => signs.value(format_args!("{side}-start"), "figures"),
            false => signs.value(format_args!("{side}-start"), start as i8),
        }
        let end = row.end().cmp(&rows().map(Row::end).max().unwrap_or(0));
        signs.value(format_args!("{side}-end"), end as i8);
        let widths = sample.iter().map(|&other| self.values(other).len());
        let widest = widths.max().unwrap_or(0);
        signs.share(format_args!("{side}-width"), values.len(), widest);
    }
}
