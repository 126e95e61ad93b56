//! Puts users' text into messages.

use std::borrow::Cow;

/// Longer text is cut when it is quoted, and gets no suggestion.
const LONGEST_QUOTE: usize = 80;

/// Whether a terminal would obey `c`, and not show it: a control character, one that sets the
/// direction or the shaping of text, a line or paragraph separator, or an annotation mark.
pub(crate) fn is_command(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}')
}

/// `text` with control and direction characters spelled as escapes.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_command(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// `text` in backticks, printable and of a readable length.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}…`", printable(&text[..cut])),
        None => format!("`{}`", printable(text)),
    }
}

/// The first few `words`, quoted, with commas between.
pub(crate) fn listed<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let mut words = words.into_iter();
    let mut shown: Vec<String> = words.by_ref().take(10).map(|w| quoted(w.as_ref())).collect();
    shown.extend(words.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// A hint that names the candidate nearest to `word`, if one is near.
pub(crate) fn suggestion<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<String> {
    nearest(word, candidates).map(|meant| did_you_mean(meant.as_ref()))
}

pub(super) fn did_you_mean(word: &str) -> String {
    format!("did you mean {}?", quoted(word))
}

/// The candidate nearest to `word`, if one is near.
pub(crate) fn nearest<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    let word = word.to_lowercase();
    let likeness = |other: &str| {
        let comparable = word.len().max(other.len()) <= 4 * LONGEST_QUOTE;
        let other = comparable.then(|| other.to_lowercase())?;
        let distance = strsim::osa_distance(&word, &other);
        (2 * distance <= word.chars().count().max(other.chars().count())).then_some(distance)
    };
    let scored = candidates.into_iter().filter_map(|c| Some((likeness(c.as_ref())?, c)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, nearest)| nearest)
}

/// As [`suggestion`], if `word` is so near that it is surely a slip: by a letter in three, and two at most.
pub(crate) fn slip<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<String> {
    let is_near = |other: &str| {
        let most = (word.len().max(other.len()) / 3).min(2);
        word.len() <= LONGEST_QUOTE
            && word.len().abs_diff(other.len()) <= most
            && strsim::osa_distance(&word.to_lowercase(), &other.to_lowercase()) <= most
    };
    suggestion(word, candidates.into_iter().filter(|it| is_near(it.as_ref())))
}

/// A hint that names the nearest of `allowed`, or else all of them.
pub(crate) fn choices<S: AsRef<str>>(word: &str, allowed: &[S]) -> String {
    suggestion(word, allowed).unwrap_or_else(|| format!("use one of {}", all_of(allowed)))
}

/// Words of dhmap's own, quoted, with commas between.
pub(crate) fn all_of<S: AsRef<str>>(words: &[S]) -> String {
    Vec::from_iter(words.iter().map(|word| quoted(word.as_ref()))).join(", ")
}

/// Such as `1 error`, or `2 errors`.
#[cfg(feature = "cli")]
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
