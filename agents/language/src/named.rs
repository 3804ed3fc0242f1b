//! A question about a language rather than a place, such as "how do I say hello in Korean?".

use serde_json::json;
use travel::guide::Guide;
use travel::{Country, Lang, Language, TripRequest};
use travel_agent::{Brief, Facts};
use travel_sources::Sources;

use crate::phrases;

/// The phrases of the language that the last message names, unless there is a place to go by.
pub(crate) async fn answer(sources: &Sources, brief: &Brief) -> Option<Facts> {
    let message = brief.words.lines().last()?;
    let has_place = |request: &TripRequest| request.question().is_none_or(|it| !it.choices.is_empty());
    let is_own_question = brief.is_follow_up && !has_place(&TripRequest::parse(message, brief.today));
    if brief.planned.is_some() || (has_place(&brief.request) && !is_own_question) {
        return None;
    }
    let (country, language) = named_in(message, brief.lang)?;
    let Facts { text, mut data } = phrases::find(sources, country, Some(language), brief.lang).await;
    data["languages"] = json!([{ "code": language.code, "name": language.name.get(brief.lang) }]);
    Some(Facts { text: text.trim_start().into(), data })
}

/// Among the main languages of the guide's countries, other than the reader's own.
fn named_in(message: &str, lang: Lang) -> Option<(&'static Country, &'static Language)> {
    let is_named = |language: &Language| {
        let mut words = message.split(|letter: char| !letter.is_ascii_alphabetic());
        words.any(|word| word.eq_ignore_ascii_case(language.name.en))
            || language.name.ja.is_some_and(|name| message.contains(name))
    };
    let spoken = Guide::countries().filter_map(|country| Some((country, country.languages.first()?)));
    let named = spoken.filter(|(_, language)| language.code != lang.code() && is_named(language));
    // Portuguese is Portugal's before it is Brazil's.
    named.min_by_key(|(country, language)| !country.code.eq_ignore_ascii_case(language.code))
}
