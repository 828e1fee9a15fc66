//! Signs: the currency of an amount, or its side of an account (`Dr` or `Cr`). Two amounts with
//! different signs cannot be compared or added.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::notation::currency_sign;

/// The codes of the usual currencies. Those that are also words, such as `ALL` and `TOP`, are left out.
const CODES: &str = "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF \
    IDR ILS INR ISK JPY KES KRW KWD KZT LKR MXN MYR NGN NOK NZD PHP PKR PLN QAR RMB RON RSD RUB SAR \
    SEK SGD THB TRY TWD TZS UAH UGX USD VND XAF XOF ZAR";

const WORDS: &str = "kr zł Kč Ft lei лв руб р грн Fr Rs Rp RM DM TL kn 円 元 원 đ บาท";

static KNOWN: LazyLock<HashSet<&str>> =
    LazyLock::new(|| CODES.split(' ').chain(WORDS.split(' ')).collect());

/// Each of these is another way to write the sign after it.
const ALIASES: [(&str, &str); 10] = [
    ("USD", "$"),
    ("US$", "$"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("JPY", "¥"),
    ("円", "¥"),
    ("KRW", "₩"),
    ("원", "₩"),
    ("INR", "₹"),
    ("PLN", "zł"),
];

/// Whether a word is a sign, as `€`, `R$`, `CHF`, `kr.` and `Dr` are.
pub(crate) fn is_sign(word: &str) -> bool {
    let word = word.trim_end_matches('.');
    word.contains(|c| currency_sign(c).is_some())
        || ["dr", "cr"].iter().any(|it| it.eq_ignore_ascii_case(word))
        || KNOWN.contains(word)
}

/// Whether they are one sign, however it is written: `EUR` and `€`, or `DR` and `Dr.`.
pub(crate) fn are_one_sign(one: &str, other: &str) -> bool {
    usual_sign(one) == usual_sign(other)
}

/// What all the ways to write one sign come to.
pub(crate) fn usual_sign(sign: &str) -> String {
    let sign = sign.trim_end_matches('.');
    let alias = ALIASES.iter().find(|(alias, _)| *alias == sign);
    alias.map_or(sign, |&(_, usual)| usual).to_ascii_lowercase()
}

/// The first currency symbol in a text, in its ordinary width.
pub(crate) fn symbol_in(text: &str) -> Option<char> {
    let may_be_one = |c: &char| *c == '$' || !c.is_ascii();
    text.chars().filter(may_be_one).find_map(currency_sign)
}

/// The signs among the words of a text: `€` for `Price (€)`.
pub(crate) fn signs_in(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphabetic() || currency_sign(c).is_some();
    let words = text.split(move |c| !is_in_word(c));
    words.filter(|word| is_sign(word))
}

/// The sign that a workbook's number format shows beside a positive number. What it shows beside a
/// negative one, as `0" Dr";0" Cr"` does, says no more than the number's own minus.
pub(crate) fn sign_in_format(code: &str) -> Option<String> {
    let (mut shown, mut rest) = (String::new(), code.chars());
    while let Some(c) = rest.next() {
        match c {
            ';' => break,
            '"' => shown.extend(rest.by_ref().take_while(|&c| c != '"')),
            '\\' => shown.extend(rest.next()),
            // The next character only leaves a gap, or fills one.
            '_' | '*' => shown.extend(rest.next().map(|_| ' ')),
            '[' => {
                let inside: String = rest.by_ref().take_while(|&c| c != ']').collect();
                let currency = inside.strip_prefix('$').and_then(|it| it.split('-').next());
                match currency {
                    None | Some("") => {}
                    Some(currency) => return Some(currency.into()),
                }
            }
            _ => shown.push(c),
        }
    }
    let shown = shown.replace("General", " ");
    let signs: Vec<&str> = signs_in(&shown).collect();
    (!signs.is_empty()).then(|| signs.join(" "))
}

/// The number format that shows a plain number with this symbol in front.
pub(crate) fn format_showing(symbol: char) -> String {
    format!("\"{symbol}\"General")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_shows_a_currency_or_a_side() {
        for (code, sign) in [
            ("\"€\"#,##0", Some("€")),
            (r"_-[$£-809]* #,##0.00_-;\-[$£-809]* #,##0.00_-", Some("£")),
            ("($#,##0)", Some("$")),
            ("#,##0.00 [$CHF]", Some("CHF")),
            ("#,##0.00 EUR", Some("EUR")),
            (r"0\ \z\ł", Some("zł")),
            ("0.00\" Dr\";0.00\" Cr\"", Some("Dr")),
            (&format_showing('¥'), Some("¥")),
            ("0\" kg\"", None),
            ("[$-409]0_€", None),
            ("[Red]General", None),
        ] {
            assert_eq!(sign_in_format(code).as_deref(), sign, "{code}");
        }
    }

    #[test]
    fn one_sign_may_be_written_in_several_ways() {
        assert!(are_one_sign("EUR", "€") && are_one_sign("DR", "Dr."));
        assert!(!are_one_sign("$", "C$") && !are_one_sign("Dr", "Cr"));
    }
}
