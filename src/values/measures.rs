//! The currencies, scales and units that a text names, as in `thousands of EUR`.
//!
//! These are guesses for comparing two editions. No stored step depends on them, so the lists may grow.

/// In each list, the spellings of one measure stand together, and the first is its name.
const SCALES: &str = "thousands thousand 000 000s tsd tausend milliers keur teur kusd tusd kchf tchf tkr 천 천원 千 千円|\
    millions million mn mio millionen millones meur musd mchf msek 백만 백만원 百万 百万円|\
    billions billion bn mrd milliarden milliards|trillions trillion|lakhs lakh|crores crore|\
    만원 万円 万元|억원 億円 亿元";
const CURRENCIES: &str = "$ usd dollar dollars|€ eur euro euros|£ gbp sterling|¥ jpy yen ￥ 円|\
    ₩ krw ￦ 원|₹ inr rupee rupees|chf|cad|aud|nzd|cny rmb yuan|sek|nok|dkk|pln zł|czk|huf|₽ rub|\
    brl|mxn|zar|₺|₦ ngn|sgd|hkd|₪ ils|₫ vnd|฿ thb|₱";
const UNITS: &str = "kg kilogram kilograms|tonnes tonne|tons ton|lbs lb|litres litre liters liter|\
    hectolitres hl|gallons gallon|barrels barrel bbl|km kilometres kilometers|miles|hectares|acres|\
    kwh|mwh|gwh|twh|tj|hours|minutes";
const BASES: [&str; 5] = [
    "per 100",
    "per 1,000",
    "per 10,000",
    "per 100,000",
    "per 1,000,000",
];

/// The kind and the name of each measure that `text` mentions: `("currency", "€")` for `in EUR`.
pub(crate) fn measures(text: &str) -> Vec<(&'static str, &'static str)> {
    let is_of_number = |c: char| c.is_ascii_digit() || ".,- ".contains(c);
    if text.chars().all(is_of_number) {
        return Vec::new();
    }
    let lower = text.to_lowercase();
    let signs = lower.matches(|c: char| !c.is_alphanumeric() && !is_of_number(c));
    // The `000` of `(000)` is a scale, and that of `100,000` or `0.000` is not.
    let words = lower.split(|c: char| !c.is_alphanumeric() && !".,#".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ',']));
    let is_counted = |word: &str| word == "000" && lower.contains(" 000");
    let words = words.filter(|word| !is_counted(word));
    let mut found = Vec::from_iter(words.clone().chain(signs).filter_map(named));
    // A lone letter is a scale only beside a currency, as in `$m` and `EUR k`.
    if found.iter().any(|it| it.0 == "currency") {
        found.extend(words.filter_map(|word| match word {
            "k" => named("thousands"),
            "m" => named("millions"),
            _ => None,
        }));
    }
    found.extend(base(&lower).map(|name| ("unit", name)));
    found
}

/// The `per 1,000` of a rate, in a text in lower case.
fn base(lower: &str) -> Option<&'static str> {
    let (_, rest) = lower.split_once("per 1")?;
    let number = rest.chars().take_while(|&c| "0,. ".contains(c));
    BASES
        .get(number.filter(|&c| c == '0').count().checked_sub(2)?)
        .copied()
}

fn named(word: &str) -> Option<(&'static str, &'static str)> {
    let lists = [("scale", SCALES), ("currency", CURRENCIES), ("unit", UNITS)];
    lists.into_iter().find_map(|(kind, all)| {
        let found = all
            .split('|')
            .find(|it| it.split(' ').any(|it| it == word))?;
        Some((kind, found.split(' ').next()?))
    })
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
            ("Rate per 100,000 or 100 000 in Europe", "per 100,000"),
            ("Sales in $m", "$ millions"),
            ("Depth in m", ""),
            ("#,##0.000", ""),
        ] {
            let found = Vec::from_iter(measures(text).iter().map(|it| it.1));
            assert_eq!(found.join(" "), names, "{text}");
        }
    }
}
