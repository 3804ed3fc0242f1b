//! Asking instead of guessing, and reading the reply.

use std::ops::Range;

use super::{
    numbers::numbers,
    text::{Text, ends, starts},
};
use crate::{Lang, Place, PlaceKind};

const ORDINALS: [&str; 4] = ["first|former|前者|最初", "second|latter|後者", "third", "fourth"];

/// What must be asked before a trip can be planned.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The question, in the language of the request.
    pub text: String,
    /// The places a name may mean, as numbered in the text; empty when no destination was named.
    pub choices: Vec<Place>,
}

impl Question {
    pub(super) fn new(choices: &[Place], lang: Lang) -> Question {
        let numbered =
            choices.iter().zip(1..).map(|(place, number)| format!("({number}) {}", describe(place, lang)));
        let options = numbered.collect::<Vec<_>>().join(lang.pick("、", "; "));
        let text = match lang {
            Lang::Ja if choices.is_empty() => {
                "行き先はどちらですか？国名か都市名を教えてください。".to_owned()
            }
            Lang::En if choices.is_empty() => {
                "Where would you like to go? Please name a country or a city.".to_owned()
            }
            Lang::Ja => format!("行き先はどちらですか？番号か名前でお答えください。{options}"),
            Lang::En => format!("Which do you mean? Reply with a number or a name: {options}"),
        };
        Question { text, choices: choices.to_vec() }
    }
}

fn is_denied(text: &Text, span: &Range<usize>) -> bool {
    ends(text.before(span.start), "not|not the|not the us") || starts(text.after(span.end), "ではな|じゃな")
}

fn describe(place: &Place, lang: Lang) -> String {
    match place.kind {
        PlaceKind::Country => {
            format!("{}{}", place.name.get(lang), lang.pick("（国・地域）", " (country or territory)"))
        }
        _ => place.label(lang),
    }
}

/// Whether the reply takes every choice. "Both of us" is about the party.
pub(super) fn wants_all(reply: &Text) -> bool {
    reply.has("both|all of them|両方|どちらも|どっちも")
        && !reply.has("both of us|we're both|not|ない|ません")
}

/// The choice that a reply picks by name, country, kind or number. `named` are the reply's clear places.
pub(super) fn chosen(choices: &[Place], reply: &str, named: &[Place]) -> Option<Place> {
    let text = Text::new(reply);
    let only = |suits: &dyn Fn(&Place) -> bool| {
        let mut suitable = choices.iter().filter(|place| suits(place));
        suitable.next().filter(|_| suitable.next().is_none()).copied()
    };
    if !named.is_empty() {
        return only(&|choice| named.iter().any(|place| place == choice || place.contains(choice)));
    }
    let by_kind = [
        ("state|province|州|american", PlaceKind::Region),
        ("country|nation|国|caucasus|コーカサス", PlaceKind::Country),
    ]
    .iter()
    .find(|(words, _)| text.find(words).any(|span| !is_denied(&text, &span)))
    .and_then(|&(_, kind)| only(&|choice| choice.kind == kind));
    let by_number = || {
        let is_choice =
            |after: &str| after.is_empty() || starts(after, ")|.|,|、|。|番|つ目|で|please|st|nd|rd|th");
        let number = numbers(&text).iter().find(|number| is_choice(number.after))?.count(99)?;
        usize::try_from(number).ok()?.checked_sub(1)
    };
    by_kind.or_else(|| {
        choices.get(ORDINALS.iter().position(|words| text.has(words)).or_else(by_number)?).copied()
    })
}
