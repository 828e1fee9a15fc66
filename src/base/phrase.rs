//! Small pieces of messages: counts, and guesses at what was meant.

/// `1 cell`, `12,000 cells`.
pub(crate) fn count(n: impl TryInto<u64>, noun: &str) -> String {
    let n = n.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", thousands(n), if n == 1 { "" } else { "s" })
}

/// `1,048,576`.
pub(crate) fn thousands(n: u64) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", thousands(n / 1000), n % 1000),
    }
}

/// `a, b, c`, or with more than `most` names, `a, b and 5 more`.
pub(crate) fn listed(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, more @ [_, ..])) => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let scored = candidates.map(|name| {
        (
            strsim::damerau_levenshtein(&typed, &name.to_lowercase()),
            name,
        )
    });
    let close =
        scored.filter(|&(distance, name)| distance <= (name.chars().count() / 3).clamp(1, 3));
    close
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
