//! What `NUMBER` does about signs, such as currencies, which plain numbers would hide.

use foldhash::HashMap;

use super::options::Options;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::edits::plan::Plan;
use crate::edits::typing::{Typing, free_name};
use crate::syntax::{ColumnSigns, signs_by_column, signs_of_styles};
use crate::table::{Change, Content, EditError, Shape, Style, Table};
use crate::values::Decimal;

/// A doubt if the signs in a column differ, unless `--unit` names them all. One that a factor
/// converts, as in `--unit €=1.1`, does not count.
pub(super) fn doubt(
    table: &Table,
    area: &Shape,
    typing: &Typing,
    options: &Options,
) -> Option<Doubt> {
    // A quick way out. NUMBER has put each currency symbol that it read into a style, and it reads any
    // other sign only by --unit. So without either there are no signs.
    if options.notation().units().is_empty() && signs_of_styles(table).iter().all(Option::is_none) {
        return None;
    }
    let unnamed = |signs: &ColumnSigns| -> Vec<String> {
        let unnamed = signs.each().filter(|sign| options.unit_for(sign).is_none());
        unnamed.map(String::from).collect()
    };
    let is_converted = |sign: &str| options.unit_for(sign).is_some_and(|it| it.factor.is_some());
    let mut columns = signs_by_column(table, area.rects()).map(|it| it.without(is_converted));
    let signs = columns.find(|it| it.are_needed() && !unnamed(it).is_empty())?;
    let dropping = options.with_units(unnamed(&signs).into_iter())?;
    let keeping = match area.hull().cols.len() {
        1 => format!(
            "type `{}`",
            options
                .with_marks(&free_name(table, "sign"))
                .command(typing)
        ),
        _ => "run NUMBER with --marks on that column alone".into(),
    };
    let remedy = format!(
        "to keep the signs in a new column, {keeping}; to drop them, `{}`",
        dropping.command(typing)
    );
    Some(
        Doubt::new(DoubtKind::Signs, signs.difference(), remedy)
            .about(signs.as_units())
            .guessing("just the numbers are kept"),
    )
}

/// Takes signs out of the number formats in `area`: all if they go to a column of marks, and else
/// those that `--unit` names. A unit's factor multiplies, so `--unit Dr=-1` is for formats too.
pub(super) fn take_from_formats(
    plan: &mut Plan,
    area: &Shape,
    options: &Options,
    takes_all: bool,
) -> Result<(), EditError> {
    let (table, pool) = (plan.table, plan.table.pool());
    let signs = signs_of_styles(table);
    let unit_of = |sign: &Option<String>| options.unit_for(sign.as_deref()?);
    let is_taken = |sign: &Option<String>| (takes_all && sign.is_some()) || unit_of(sign).is_some();
    let is_taken: Vec<bool> = signs.iter().map(is_taken).collect();
    if !is_taken.contains(&true) {
        return Ok(());
    }
    let mut products = HashMap::default();
    for (_, content) in table.contents_in(area) {
        plan.meter.add(1u32)?;
        let unit = unit_of(&signs[usize::from(content.style.0)]);
        if let Some(factor) = unit.and_then(|unit| unit.factor.as_ref()) {
            let number = Decimal::parse(pool.texts().of(content.value));
            if let Ok(product) = number.and_then(|number| number.times(factor)) {
                products.insert(content, pool.intern(&product.to_string())?);
            }
        }
    }
    let style = pool.intern_style(&Style::Number(String::new()));
    let convert = move |old: Content| match is_taken.get(usize::from(old.style.0)) {
        Some(true) => {
            let value = products.get(&old).copied().unwrap_or(old.value);
            Content { value, style }
        }
        _ => old,
    };
    plan.push(Change::Convert(area.clone(), Box::new(convert)));
    Ok(())
}
