//! What a text says of how figures are measured, as `thousands of EUR` and `excl. VAT` do.
//!
//! These are guesses for comparing two editions. No stored step depends on them, so the lists may grow.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::period::is_dated;

/// In each list, the spellings of one measure stand together, and the first is its name. An
/// underscore joins two words.
const SCALES: &str = "thousands thousand 000 000s tsd tausend milliers migliaia milhares miles_de \
    x_1000 x_1,000 x_1.000 in_1000 in_1,000 in_1.000 keur teur kusd tusd kchf tchf tkr 천 천원 千 千円|\
    millions million mn mio millionen millones milioni milhões meur musd mchf msek 백만 백만원 百万 百万円|\
    billions billion bn mrd milliarden milliards|trillions trillion|lakhs lakh|crores crore|\
    만원 万円 万元|억원 億円 亿元";
const CURRENCIES: &str = "$ usd dollar dollars|€ eur euro euros|£ gbp sterling|¥ jpy yen ￥ 円|\
    ₩ krw ￦ 원|₹ inr rupee rupees|chf|cad|aud|nzd|cny rmb yuan|sek|nok|dkk|pln zł|czk|huf|₽ rub|\
    brl|mxn|zar|₺|₦ ngn|sgd|hkd|₪ ils|₫ vnd|฿ thb|₱";
/// The word before `$` or `dollars`, which says whose they are.
const DOLLARS: &str = "US us_$|NZ nz_$ zealand_$|AU a_$ au_$ australian_$|CA c_$ ca_$ can_$ canadian_$|HK hk_$ kong_$";
const UNITS: &str = "kg kilogram kilograms|tonnes tonne|tons ton|lbs lb|litres litre liters liter|\
    hectolitres hl|gallons gallon|barrels barrel bbl|km kilometres kilometers|miles|hectares|acres|\
    kwh|mwh|gwh|twh|tj|pj|millimetres millimeters|inches|\
    in_days|hours|minutes|persons personas personen personnes 명|\
    households hogares haushalte ménages 가구";

/// Spellings that would be misread word by word, each with what is read in its place. The `000` of
/// `(000)` is a scale, and that of `100 000` is not.
const RESPELLED: [(&str, &str); 6] = [
    ("(days)", "in days"),
    ("0 000", "0000"),
    ("1 000", "1000"),
    ("not seasonally", "unadjusted"),
    ("non-seasonally", "unadjusted"),
    ("non seasonally", "unadjusted"),
];

/// How a pivot table begins the name of its figures.
const SUMMARIES: &str = "sum of |count of |average of |max of |min of |summe von |anzahl von |\
    mittelwert von |somme de |moyenne de |suma de |cuenta de |promedio de ";
const TAXES: &str = "included incl_vat including_vat inc_vat incl_tax inkl_mwst ttc|\
    excluded excl_vat excluding_vat ex_vat excl_tax exkl_mwst zzgl_mwst ht";
const PRICES: &str = "current_prices jeweiligen_preisen prix_courants precios_corrientes|\
    constant_prices real_terms chained_volume preisbereinigt prix_constants precios_constantes";
const SEASONS: &str = "seasonally_adjusted saisonbereinigt|unadjusted nsa unbereinigt";
const ACCOUNTING: &str = "accrual accrual_basis|cash_basis basis_cash";

/// A kind of measure and its name, such as `("currency", "€")`.
pub(crate) type StatedMeasure = (&'static str, String);

static BY_SPELLING: LazyLock<HashMap<&str, StatedMeasure>> = LazyLock::new(|| {
    let mut all = HashMap::default();
    for (kind, list) in [
        ("scale", SCALES),
        ("currency", CURRENCIES),
        ("dollar", DOLLARS),
        ("unit", UNITS),
        ("tax", TAXES),
        ("accounting", ACCOUNTING),
        ("valuation", PRICES),
        ("adjustment", SEASONS),
    ] {
        for spellings in list.split('|') {
            let name = spellings.split(' ').next().unwrap_or_default();
            let measure = (kind, name.replace('_', " "));
            all.extend(spellings.split(' ').map(|it| (it, measure.clone())));
        }
    }
    all
});

/// The base of a rate, the base year of an index, and a date whose day is above 12.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let (late, early) = ("(?:1[3-9]|2[0-9]|3[01])", "(?:0?[1-9]|1[0-2])");
    let dates = format!("(?<day>{late}/{early})|(?<month>{early}/{late})");
    let pattern = format!(
        r"per (?<rate>1[0,.]*00)|(?<index>[0-9]{{4}}) ?= ?100|(?:^|[^0-9/])(?:{dates})/[0-9]{{2}}"
    );
    Regex::new(&pattern).expect("the pattern is well formed")
});

/// Each measure that `text` mentions.
pub(crate) fn measures(text: &str) -> Vec<StatedMeasure> {
    let is_of_number = |c: char| c.is_ascii_digit() || ".,- ".contains(c);
    if text.chars().all(is_of_number) {
        return Vec::new();
    }
    let mut lower = text.to_lowercase();
    for (spelling, meant) in RESPELLED {
        if lower.contains(spelling) {
            lower = lower.replace(spelling, meant);
        }
    }
    let words = lower.split(|c: char| !c.is_alphanumeric() && !".,#".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ',']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |it| words[it]);
        let measure = named(&format!("{before}_{word}")).or_else(|| named(word));
        found.extend(
            measure.filter(|it| it.0 != "scale" || is_a_scale([before, word], text, &lower)),
        );
        if word.starts_with("dollar") {
            found.extend(named(&format!("{before}_$")));
        } else if lower.contains(&format!("{word}$")) {
            found.extend(named(&format!("{word}_$")));
        }
        // Other words may stand between: `constant 2010 US dollars`.
        if matches!(*word, "current" | "constant")
            && words[at..]
                .iter()
                .take(4)
                .any(|it| ["prices", "dollars", "euros", "us"].contains(it))
        {
            found.extend(named(&format!("{word}_prices")));
        }
    }
    let signs = lower.matches(|c: char| !c.is_alphanumeric() && !is_of_number(c));
    found.extend(signs.filter_map(named));
    // A lone letter, or Minnesota's `MN`, is a scale only beside a currency, as in `$m` and `EUR k`.
    if found.iter().any(|it| it.0 == "currency") {
        found.extend(words.iter().filter_map(|&word| match word {
            "k" => named("thousands"),
            "m" | "mn" => named("millions"),
            _ => None,
        }));
    }
    if let Some(start) = SUMMARIES.split('|').find(|it| lower.starts_with(it)) {
        let subject = words.get(2).filter(|it| !is_dated(it)).unwrap_or(&"");
        found.push(("summary", format!("{start}{subject}").trim().into()));
    }
    if lower.contains(['/', '=']) || lower.contains("per 1") {
        found.extend(NUMBERED.captures_iter(&lower).map(numbered));
    }
    found
}

/// Whether a `word` for a scale is meant as one, given the word `before` it, in a text that is also
/// given in `lower` case.
fn is_a_scale([before, word]: [&str; 2], text: &str, lower: &str) -> bool {
    // `$912.4 million` is one amount, and says nothing of the others. `$1 million` is a unit.
    let is_amount = before.contains(|c| matches!(c, '2'..='9'))
        && ["$", "€", "£"]
            .iter()
            .any(|it| lower.contains(&format!("{it}{before} {word}")));
    let is_group = word == "000"
        && before.ends_with(char::is_numeric)
        && lower.contains(&format!("{before} 000"));
    let may_be_state = word == "mn" && text.contains("MN");
    !(is_amount || is_group || may_be_state)
}

fn named(spelling: &str) -> Option<StatedMeasure> {
    BY_SPELLING.get(spelling).cloned()
}

fn numbered(found: regex::Captures) -> StatedMeasure {
    if let Some(rate) = found.name("rate") {
        let zeros = "0".repeat(rate.as_str().matches('0').count());
        ("rate", format!("per 1{zeros}"))
    } else if let Some(year) = found.name("index") {
        ("base-year", year.as_str().into())
    } else {
        let order = found.name("day").map_or("month/day", |_| "day/month");
        ("date-order", order.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_are_whole_words_and_signs() {
        for (text, names) in [
            ("Sales in thousands of EUR", "thousands €"),
            ("($'000)", "thousands $"),
            ("Mio. Euro", "millions €"),
            ("¥15000", "¥"),
            ("Rate per 100,000 or 100 000 in Europe", "per 100000"),
            ("Unidades: miles de personas", "miles thousands persons"),
            ("x 1 000 euro, excl. VAT", "thousands € excluded"),
            ("Net assets of $912.4 million", "$"),
            ("Sales in 2025 (millions)", "millions"),
            ("Count of Sales", "count of sales"),
            ("Sum of May", "sum of"),
            ("Prices (2015=100), quarterly", "2015"),
            ("01/03/2026 to 31/03/2026", "day/month"),
            ("As of 4/30/26", "month/day"),
            ("Sales in $m", "$ millions"),
            ("Depth in m", ""),
            ("Duluth, MN", ""),
            ("Target: 25 000", ""),
            ("Sales ($MN)", "$ millions"),
            ("Deaths per 1,000", "per 1000"),
            ("Deaths per 1.000.000", "per 1000000"),
            ("Unit: 100 million yen", "millions ¥"),
            ("Umsatz 31.03.2026 TEUR", "thousands"),
            ("Hours worked in 21 days", "hours"),
            ("Timesheet (days)", "in days"),
            ("Sum of sales (final)", "sum of sales"),
            ("#,##0.000", ""),
            ("NZ$ millions", "NZ millions $"),
            ("Constant 2015 prices", "constant prices"),
            ("current US dollars", "current prices $ US"),
            ("Not seasonally adjusted", "unadjusted"),
        ] {
            let found = Vec::from_iter(measures(text).iter().map(|it| it.1.clone()));
            assert_eq!(found.join(" "), names, "{text}");
        }
    }
}
