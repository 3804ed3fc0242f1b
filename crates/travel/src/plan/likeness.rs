//! Whether two names are the same place, however they are spelled.

use crate::fold::fold;

const FILLERS: [&str; 12] = ["the", "of", "and", "de", "da", "do", "del", "di", "la", "le", "el", "al"];
/// Words that many places share.
const KINDS: &str = "museum mosque temple shrine church cathedral palace castle park garden gardens market \
    bazaar square tower bridge mausoleum madrasa madrasah monastery national old city town street beach lake \
    mount great grand royal complex ensemble fortress gallery house";

/// The same words, give or take spelling and words such as "the" or a missing "temple".
pub(super) fn same_name(a: &str, b: &str) -> bool {
    let ((own_a, kinds_a), (own_b, kinds_b)) = (words(a), words(b));
    let kinds_agree = kinds_a.is_empty() || kinds_b.is_empty() || share(&kinds_a, &kinds_b);
    if own_a.is_empty() || own_b.is_empty() {
        return own_a == own_b && kinds_a == kinds_b;
    }
    kinds_agree && alike(&own_a.concat(), &own_b.concat())
}

/// Weak evidence, which counts only for places that also stand side by side.
pub(super) fn share_a_word(a: &str, b: &str) -> bool {
    let ((own_a, kinds_a), (own_b, kinds_b)) = (words(a), words(b));
    share(&own_a, &own_b) || share(&kinds_a, &kinds_b)
}

/// As "Great Wall at Mutianyu" or "エフェソス遺跡" mention a famous site.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    let letters = |text: &str| fold(text).replace(|letter: char| !letter.is_alphanumeric(), "");
    letters(text).contains(&letters(name))
}

pub(super) fn is_japanese(text: &str) -> bool {
    text.chars().any(|letter| matches!(letter, 'ぁ'..='ヺ' | '一'..='鿿'))
}

/// A name's own words, and those that tell its kind.
fn words(name: &str) -> (Vec<String>, Vec<String>) {
    let folded = fold(name.split(['(', '（']).next().unwrap_or(name));
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(str::to_owned);
    words.partition(|word| !KINDS.split(' ').any(|kind| kind == word))
}

fn share(a: &[String], b: &[String]) -> bool {
    a.iter().any(|a| a.len() > 3 && b.iter().any(|b| alike(a, b)))
}

fn alike(a: &str, b: &str) -> bool {
    let digits = |text: &str| text.replace(|letter: char| !letter.is_ascii_digit(), "");
    strsim::normalized_levenshtein(a, b) >= 0.8 && digits(a) == digits(b)
}
