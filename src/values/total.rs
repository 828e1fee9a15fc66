//! The words for a total and for its parts. They are guesses for reading a sheet, so the lists may grow.

use std::sync::LazyLock;

use regex::Regex;

static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(sub-? ?|sous-|grand )?total(s|e|es|t)?|totaal|sum|(zwischen|gesamt)?summe|\
        (ins)?gesamt|zusammen|i alt|summa|yhteensä|samlet|razem|ogółem|celkem|összesen|ukupno|toplam|\
        jumlah|σύνολο|итого|всего";
    let eastern = r"[합소총누] *계|[合小总總総] *[计計]|(^|\s)[계计計]\s*$|^\s*[总總総][数數]\s*$";
    let pattern = format!(r"(?i)\b({words})(\b|\d)|{eastern}");
    Regex::new(&pattern).expect("the pattern is well formed")
});

/// These mean a total only where they stand alone.
const ALONE: [&str; 4] = ["all", "overall", "both sexes", "ensemble"];

/// A text with more bytes than this is no label of a total.
const LONGEST_LABEL: usize = 120;

/// How plainly a label says that its row or column is a total, from the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TotalLabel {
    /// It has the word, as `Total revenue` and `Total Wine` have.
    Mentions,
    /// It is short and ends in the word, as `Seoul total` does.
    Ends,
    /// It is the word and no more: `Sub-total:`.
    Is,
}

impl TotalLabel {
    pub(crate) fn of(label: &str) -> Option<TotalLabel> {
        if label.len() > LONGEST_LABEL {
            return None;
        }
        let letters = label.trim_matches(|c: char| !c.is_alphabetic());
        // No word for a total has fewer bytes, and ids such as `r48` are common.
        if letters.len() < 3 {
            return None;
        }
        if ALONE.iter().any(|word| word.eq_ignore_ascii_case(letters)) {
            return Some(TotalLabel::Is);
        }
        // A survey's `NET: Agree` adds up some of the answers.
        if label.starts_with("NET:") {
            return Some(TotalLabel::Mentions);
        }
        let word = TOTAL.find(label)?;
        let has_letters = |text: &str| text.contains(char::is_alphabetic);
        let (before, after) = (&label[..word.start()], &label[word.end()..]);
        let opening = before.trim_end().to_lowercase();
        let is_share = ["%", "percent", "per cent", "share"]
            .iter()
            .any(|it| opening.contains(it));
        if is_share
            && [" of", " du", " del"]
                .iter()
                .any(|it| opening.ends_with(it))
        {
            return None;
        }
        // A lump sum is no total.
        let is_sum = word.as_str().eq_ignore_ascii_case("sum");
        Some(match (has_letters(before), has_letters(after)) {
            (false, false) => TotalLabel::Is,
            (true, false) if !is_sum && label.split_whitespace().count() <= 4 => TotalLabel::Ends,
            _ => TotalLabel::Mentions,
        })
    }
}

/// Whether a label names what is left of an amount, as `Gross profit`, `Net pay` and `Variance` do.
/// `Other income` and `Net migration` are parts of a whole instead.
pub(crate) fn names_a_result(label: &str) -> bool {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(gross|net|operating) (income|loss|result|earnings|sales|amount|pay|value)|\
            (income|loss|earnings) (before|after|from)|profit|surplus|margin|ebit(da)?|\
            résultat|bénéfice|beneficio|var(iance|iation|iazione|iación)?|diff?(er[eé]n[cz]\\w*)?|\
            ^change|net change|delta|balance|saldo|solde|écart|over\\W+under|remaining|outstanding|available|book value|nbv";
        let parts = "gewinn|ergebnis|überschuss|abw(eichung|\\.)|veränderung|이익|증감|利润|利益|[増增][減减]|差";
        let pattern = format!(r"(?i)\b({words})\b|{parts}|^net(to)?$|\+/-|±");
        Regex::new(&pattern).expect("the pattern is well formed")
    });
    RESULT.is_match(label)
}

/// The word for a total that a text has, as it is written there.
pub(crate) fn total_word(text: &str) -> Option<&str> {
    let word = TOTAL.find(text)?.as_str();
    Some(word.trim_end_matches(char::is_numeric).trim())
}

/// What a label is the total of: the `Fuel` of `Total for Fuel` and of `Fuel total`.
pub(crate) fn subject_of_total(label: &str) -> Option<&str> {
    let word = TOTAL.find(label)?;
    let is_padding = |c: char| c.is_whitespace() || ":-–,".contains(c);
    let [before, after] =
        [&label[..word.start()], &label[word.end()..]].map(|it| it.trim_matches(is_padding));
    let mut links = ["for ", "of ", "des ", "de ", "du "].into_iter();
    let after = links.find_map(|it| after.strip_prefix(it)).unwrap_or(after);
    (before.is_empty() != after.is_empty()).then_some(before.max(after))
}

fn has_word(text: &str, list: &str) -> bool {
    let is_listed = |word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    text.split(|c: char| !c.is_alphabetic()).any(is_listed)
}

pub(crate) fn names_a_mean(label: &str) -> bool {
    let words = "average averages avg mean durchschnitt mittelwert moyenne média promedio \
        gemiddelde 평균 平均";
    has_word(label, words)
}

/// Whether a column's name says that it is worked out from others, as a total or an average.
pub(crate) fn names_a_summary(name: &str) -> bool {
    TotalLabel::of(name).is_some()
        || names_a_mean(name)
        || has_word(name, "median ytd cumulative difference variance")
}

/// What follows the `of which` that a label opens with, in some language: the `tax` of
/// `Of which: tax`, or nothing. `None` if the label does not say that it is a part of the row above.
pub(crate) fn names_a_part(label: &str) -> Option<&str> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let words = "of which|of whom|thereof|darunter|davon|dont|di cui|waarvan|de los cuales|\
            dos quais|varav|därav|heraf|hvorav|w tym|z toho|в том числе|из них";
        let pattern = format!(r"(?i)^\P{{L}}*(({words})\b|其中|うち)");
        Regex::new(&pattern).expect("the pattern is well formed")
    });
    let rest = &label[OPENING.find(label)?.end()..];
    Some(rest.trim_matches(|c: char| !c.is_alphanumeric()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_says_more_or_less_plainly_that_it_is_a_total() {
        for (label, plainness) in [
            (" SUB-TOTAL:", Some(TotalLabel::Is)),
            ("Total3", Some(TotalLabel::Is)),
            ("합 계", Some(TotalLabel::Is)),
            ("All", Some(TotalLabel::Is)),
            ("Seoul total", Some(TotalLabel::Ends)),
            ("Total Wine", Some(TotalLabel::Mentions)),
            ("Lump sum", Some(TotalLabel::Mentions)),
            ("NET: Agree", Some(TotalLabel::Mentions)),
            ("Percent of total", None),
            ("% Total", Some(TotalLabel::Is)),
            ("All Saints", None),
            ("Totality", None),
        ] {
            assert_eq!(TotalLabel::of(label), plainness, "{label}");
        }
    }
}
