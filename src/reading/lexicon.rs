//! What a word says of the column or the row that it names. The words are in `lexicon.txt`.
//!
//! The model also learns weights for single words, but only for those that many labelled sheets have.
//! A sense gives one weight to hundreds.

use std::sync::LazyLock;

use foldhash::HashMap;

struct Lexicon {
    /// The sense of each word. Of two, the earlier in the file stands.
    words: HashMap<&'static str, &'static str>,
    /// Those that may end a longer word, with their senses.
    endings: Vec<(&'static str, &'static str)>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let (mut words, mut endings) = (HashMap::default(), Vec::new());
    let lines = include_str!("lexicon.txt").lines();
    for (sense, list) in lines.filter_map(|it| it.split_once(' ').filter(|it| it.0 != "#")) {
        for word in list.split(' ') {
            match word.strip_prefix('-') {
                Some(ending) => endings.push((ending, sense)),
                None => _ = words.entry(word).or_insert(sense),
            }
        }
    }
    Lexicon { words, endings }
});

/// Of a word in lower case. `Room` names things, while `Rooms` counts them, so a plural has a sense too.
pub(super) fn sense(word: &str) -> &'static str {
    let by_ending = || LEXICON.endings.iter().find(|it| word.ends_with(it.0));
    let listed = LEXICON.words.get(word).or_else(|| Some(&by_ending()?.1));
    let is_plural = word.len() > 3 && word.ends_with('s') && !word.ends_with("ss");
    listed.unwrap_or(if is_plural { &"plural" } else { &"unknown" })
}
