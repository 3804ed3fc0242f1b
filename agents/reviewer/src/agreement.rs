//! Whether the answers are about the same trip, and that the one asked for.

use serde_json::Value;
use travel::markdown::plain;
use travel::{Country, Lang};
use travel_agent::{Fault, Planned, country_in_sentence};

use crate::answers::{Answer, Role};
use crate::review::Review;

pub(crate) fn check(review: &mut Review) {
    let (brief, plan) = (review.brief, review.answers.plan());
    let asked: Vec<_> = brief.request.destinations.iter().map(|place| place.country).collect();
    let mut planned: Vec<_> = brief.places().iter().map(|place| place.country).collect();
    planned.extend(brief.planned.as_ref().and_then(Planned::destination).map(|place| place.country));

    for answer in review.answers.all().iter().filter(|answer| answer.role.is_some()) {
        // An agent that follows a wrong plan is not at fault, nor is one that follows the request.
        match answer.role {
            Some(Role::Plan) => country(review, answer, &answer.data["destination"]["country"], &asked),
            _ => {
                let either = [&planned[..], &asked].concat();
                answer.by_country().for_each(|data| country(review, answer, &data["country"], &either));
            }
        }
        let wanted = |asked: Option<u32>, key| asked.or_else(|| plan?.count(key));
        if let Some((given, wanted)) =
            differing(answer, "travellers", wanted(brief.request.travellers, "travellers"))
        {
            let ja = format!("人数が{given}名になっていますが、この旅行は{wanted}名です。");
            let en = format!("The number of travellers is {wanted}, not {given}.");
            review.complain(answer, Fault::Travellers, ja, en);
        }
        if let Some((given, wanted)) = differing(answer, "nights", wanted(brief.request.nights, "nights")) {
            let ja = format!("{given}泊になっていますが、この旅行は{wanted}泊です。");
            let en = format!("The number of nights is {wanted}, not {given}.");
            review.complain(answer, Fault::Nights, ja, en);
        }
        review.did_check(
            "国・人数・泊数：ご依頼と各回答の一致",
            "That the answers agree with your request and each other on country, travellers and nights",
        );
    }
}

fn country(review: &mut Review, answer: &Answer, code: &Value, expected: &[&'static Country]) {
    let (Some(code), Some(first)) = (code.as_str(), expected.first()) else { return };
    if expected.iter().any(|country| country.code.eq_ignore_ascii_case(code)) {
        return;
    }
    let given = |lang| Country::by_code(code).map_or_else(|| plain(code), |it| country_in_sentence(it, lang));
    let wanted = |lang| country_in_sentence(first, lang);
    let ja = format!("回答は{}についてですが、行き先は{}です。", given(Lang::Ja), wanted(Lang::Ja));
    let en = format!("The answer is about {}, but the trip is to {}.", given(Lang::En), wanted(Lang::En));
    review.complain(answer, Fault::Country, ja, en);
}

fn differing(answer: &Answer, key: &str, wanted: Option<u32>) -> Option<(u32, u32)> {
    answer.count(key).zip(wanted).filter(|(given, wanted)| given != wanted)
}
