//! Numbers in digits, kanji and English words.

use super::text::{Text, joins, skip, skip_optional, starts};

const KANJI_DIGITS: &str = "〇一二三四五六七八九";
const SMALL_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                           thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS_WORDS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// A number with the text on either side of it.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub(super) value: f64,
    pub(super) before: &'a str,
    pub(super) after: &'a str,
    /// It is "a" or "an", which counts only before some units.
    pub(super) is_article: bool,
}

impl Number<'_> {
    /// The value, if it is whole and no more than `most`.
    pub(super) fn count(&self, most: u32) -> Option<u32> {
        (self.value.fract() == 0.0 && self.value <= f64::from(most)).then_some(self.value as u32)
    }
}

pub(super) fn numbers(text: &Text) -> Vec<Number<'_>> {
    let mut found = Vec::new();
    let mut rest = text.folded.as_str();
    while let Some(first) = rest.chars().next() {
        let start = text.offset_of(rest);
        let in_word = joins(&text.folded[..start], rest);
        match if in_word { None } else { in_figures(rest).or_else(|| in_words(rest)) } {
            Some((value, after)) => {
                let (before, is_article) = (text.before(start), value == 1.0 && first == 'a');
                found.push(Number { value, before, after: after.trim_start_matches(' '), is_article });
                rest = after;
            }
            None => rest = &rest[first.len_utf8()..],
        }
    }
    found.retain(|number| number.value.is_finite());
    found
}

/// Reads `1,500`, `2.5k`, `15万5千` or `二十`.
pub(super) fn in_figures(text: &str) -> Option<(f64, &str)> {
    let (mut total, mut group, mut rest) = (0.0, 0.0, text);
    loop {
        let digits = digits(rest);
        let after = digits.map_or(rest, |(_, after)| after);
        let digits = digits.map(|(value, _)| value);
        match after.chars().next() {
            Some('十') => group += digits.unwrap_or(1.0) * 10.0,
            Some('百') => group += digits.unwrap_or(1.0) * 100.0,
            Some('千') => group += digits.unwrap_or(1.0) * 1000.0,
            Some(unit @ ('万' | '億')) if after.len() < text.len() => {
                total += (group + digits.unwrap_or(0.0)) * if unit == '万' { 1e4 } else { 1e8 };
                group = 0.0;
            }
            _ => {
                return (after.len() < text.len())
                    .then(|| scaled(total + group + digits.unwrap_or(0.0), after));
            }
        }
        rest = &after['万'.len_utf8()..];
    }
}

fn digits(text: &str) -> Option<(f64, &str)> {
    if let Some(digit) = KANJI_DIGITS.chars().position(|digit| text.starts_with(digit)) {
        return Some((digit as f64, &text['一'.len_utf8()..]));
    }
    let run = |from: usize| text.as_bytes()[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = Some(run(0)).filter(|&length| length > 0)?;
    while text[end..].starts_with(',') && run(end + 1) == 3 {
        end += 4;
    }
    if text[end..].starts_with('.') && run(end + 1) > 0 {
        end += 1 + run(end + 1);
    }
    Some((text[..end].replace(',', "").parse().ok()?, &text[end..]))
}

fn in_words(text: &str) -> Option<(f64, &str)> {
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    let word =
        |text, words: &str| words.split(' ').zip(0..).find_map(|(word, n)| Some((n, skip(text, word)?)));
    let (value, rest) = if let Some((tens, rest)) = word(text, TENS_WORDS) {
        let (ones, rest) = word(skip_optional(rest, "-"), SMALL_WORDS).unwrap_or((0, rest));
        (20 + tens * 10 + ones, rest)
    } else if let Some(rest) =
        skip(text, "a couple of|a couple|couple of").filter(|rest| starts(rest, "days|nights|weeks"))
    {
        (2, rest)
    } else {
        word(text, SMALL_WORDS).or_else(|| Some((1, skip(text, "a|an")?)))?
    };
    Some(scaled(f64::from(value), rest))
}

fn scaled(mut value: f64, mut rest: &str) -> (f64, &str) {
    for (words, factor) in
        [("hundred", 1e2), ("k|thousand|grand", 1e3), ("lakh|lakhs|lac", 1e5), ("million", 1e6)]
    {
        if let Some(after) =
            skip(rest.trim_start_matches(' '), words).filter(|after| !starts(after, "canyon"))
        {
            (value, rest) = (value * factor, after);
        }
    }
    (value, rest)
}
