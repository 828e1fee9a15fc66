//! The names of the months, in the languages that `LIKE` and `DATE` know.
//!
//! Stored steps rely on them, so they are part of the session format and never change.

use std::sync::LazyLock;

use foldhash::HashMap;

/// From January on, in English, German, French, Spanish, Italian, Portuguese and Dutch.
const NAMES: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

/// Common spellings that are not the start of one of those names.
const OTHER_SPELLINGS: [(&str, u32); 4] = [("janner", 1), ("maerz", 3), ("mrz", 3), ("mrt", 3)];

const CHINESE_NUMERALS: [&str; 12] = [
    "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二",
];

/// Every way to write a month, simplified, with its number. One that fits two months has none.
static SPELLINGS: LazyLock<HashMap<String, Option<u32>>> = LazyLock::new(|| {
    let mut spellings = HashMap::default();
    for (month, names) in (1..).zip(NAMES) {
        for name in names.split(' ').map(simplified) {
            for length in 3..=name.len() {
                let known = spellings
                    .entry(name[..length].into())
                    .or_insert(Some(month));
                *known = known.filter(|&known| known == month);
            }
        }
    }
    for (month, numeral) in (1..).zip(CHINESE_NUMERALS) {
        let names = [
            format!("{numeral}月"),
            format!("{month}月"),
            format!("{month}월"),
        ];
        spellings.extend(names.map(|name| (name, Some(month))));
    }
    spellings.extend(OTHER_SPELLINGS.map(|(name, month)| (name.into(), Some(month))));
    spellings
});

/// Every whole name, in lower case.
pub(super) fn whole_names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().flat_map(|names| names.split(' '))
}

/// The month, from 1, that a word names: whole, or cut to three or more letters that fit only that
/// month. So `Okt` and `févr` do, but `jui` does not. Letter case and accents do not count.
pub(crate) fn month_named(word: &str) -> Option<u32> {
    *SPELLINGS.get(&simplified(word))?
}

/// Whether it is an accent that is stored apart from its letter.
pub(crate) fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// In lower case, and without the accents that the names have.
fn simplified(word: &str) -> String {
    let bare = |c| match c {
        'ä' => 'a',
        'ç' => 'c',
        'é' => 'e',
        'û' => 'u',
        _ => c,
    };
    let letters = word.chars().filter(|&c| !is_accent(c));
    letters.flat_map(char::to_lowercase).map(bare).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_be_cut_as_long_as_it_fits_one_month() {
        for (month, words) in [
            (1, "Jan ENE genn Jänner"),
            (2, "févr fe\u{301}vrier FEVRIER"),
            (3, "Mär mar Mrz maart 三月 3월"),
            (7, "juil Jul luglio"),
            (8, "août Aout ago"),
            (9, "Sept set"),
            (12, "Dez déc dic 十二月"),
        ] {
            for word in words.split(' ') {
                assert_eq!(month_named(word), Some(month), "{word}");
            }
        }
        for word in ["jui", "ma", "", "marchs", "Monday"] {
            assert_eq!(month_named(word), None, "{word}");
        }
        assert!(whole_names().all(|name| month_named(name).is_some()));
    }
}
