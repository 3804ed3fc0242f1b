//! One spelling for the many ways people type the same thing.

use unicode_normalization::{UnicodeNormalization, char::decompose_canonical};

/// Lower case, usual width, no Latin accents, and ヴ as the バ row.
pub(crate) fn fold(text: &str) -> String {
    fold_noting_capitals(text, |_| {})
}

/// Folds, and reports the offset in the result of each letter that was a capital.
pub(crate) fn fold_noting_capitals(text: &str, mut capital_at: impl FnMut(usize)) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut letters = text.nfkc().peekable();
    while let Some(letter) = letters.next() {
        if letter.is_uppercase() {
            capital_at(folded.len());
        }
        match letter {
            'ヴ' => {
                let vowel = letters.next_if(|next| "ァィェォ".contains(*next));
                let syllables = "ァィェォ".chars().zip("バビベボ".chars());
                folded.push(
                    syllables.into_iter().find(|pair| Some(pair.0) == vowel).map_or('ブ', |pair| pair.1),
                );
            }
            '\n' => folded.push('\n'),
            _ if letter.is_whitespace() || letter.is_control() => {
                if !folded.ends_with(' ') {
                    folded.push(' ');
                }
            }
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            '\u{3000}'.. => folded.push(if letter == '〜' { '~' } else { letter }),
            _ => letter.to_lowercase().for_each(|lower| {
                decompose_canonical(lower, |part| push_unaccented(&mut folded, part));
            }),
        }
    }
    folded
}

/// What folded names are compared by: no punctuation, and spaces only between Latin words.
pub(crate) fn name_key(folded: &str) -> String {
    let mut key = String::with_capacity(folded.len());
    for word in folded.split([' ', '-', '・', '=', '(', ')', '/', '\n']).filter(|word| !word.is_empty()) {
        if key.ends_with(|last: char| last.is_ascii()) && word.starts_with(|first: char| first.is_ascii()) {
            key.push(' ');
        }
        match word {
            "saint" => key.push_str("st"),
            "mount" => key.push_str("mt"),
            "&" => key.push_str("and"),
            _ => key.extend(word.chars().filter(|letter| !matches!(letter, '.' | '\''))),
        }
    }
    key
}

fn push_unaccented(folded: &mut String, letter: char) {
    match letter {
        '\u{300}'..='\u{36f}' => {}
        '‘' | '’' | 'ʻ' | 'ʼ' => folded.push('\''),
        '‐'..='―' | '−' => folded.push('-'),
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' | 'ð' => folded.push('d'),
        'ı' => folded.push('i'),
        _ => folded.push(letter),
    }
}
