//! Dishes and places to eat, against the user's diet and the plan's route.

use serde::Deserialize;
use serde_json::Value;
use travel::guide::{Dish, Guide};
use travel::markdown::plain;
use travel::plan::Point;
use travel::{Country, Diet, Lang, Position};
use travel_agent::{Fault, PlannedDay, PlannedStop, diets_in_sentence};

use crate::answers::{Answer, Role, items};
use crate::review::Review;

/// Dinner may be back in town after a day out, so this is measured from every stop made from that town.
const ON_THE_WAY_KM: f64 = 35.0;

pub(crate) fn check(review: &mut Review) {
    let has_diet = !review.brief.request.diet.is_empty();
    if has_diet && review.answers.in_role(Role::Food).next().is_none() {
        review.could_not_check(
            "食事の条件：料理や店のデータを含む回答がありません。",
            "Your diet: no answer has dishes or places as data.",
        );
    }
    for answer in review.answers.in_role(Role::Food) {
        if has_diet {
            diet(review, answer);
        }
        items(&answer.data["places"]).for_each(|place| route(review, answer, place));
    }
}

fn diet(review: &mut Review, answer: &Answer) {
    let diets = &review.brief.request.diet;
    let named = diets_in_sentence(diets, review.lang);
    review.did_check(
        format!("食事の条件（{named}）：料理の一般的な材料と、店の説明文。アレルギーの安全は保証できません"),
        format!("Your diet ({named}), against usual ingredients and the places' descriptions; not safe for an allergy"),
    );
    let dishes = answer.by_country().flat_map(|data| {
        items(&data["dishes"]).map(|dish| (dish, in_guide(&data["country"], name_of(dish))))
    });
    let places = items(&answer.data["places"]).filter(|place| place["diet_warning"] != true);
    for (item, known) in dishes.chain(places.map(|place| (place, None))) {
        let description = format!("{}. {}", name_of(item), item["about"].as_str().unwrap_or_default());
        let is_broken =
            |diet: &Diet| known.map_or_else(|| diet.is_at_odds_with(&description), |dish| !dish.suits(*diet));
        let broken: Vec<_> = diets.iter().copied().filter(is_broken).collect();
        if broken.is_empty() {
            continue;
        }
        let (name, broken) = (plain(name_of(item)), diets_in_sentence(&broken, review.lang));
        let ja = format!("「{name}」は、食事の条件（{broken}）に合わないおそれがあります。");
        let en = format!("{name} is unlikely to suit the diet ({broken}).");
        review.complain(answer, Fault::Diet, ja, en).name = Some(name_of(item).to_owned());
    }
    let is_unknown =
        |data: &Value| items(&data["dishes"]).any(|it| in_guide(&data["country"], name_of(it)).is_none());
    if answer.by_country().any(is_unknown) {
        review.could_not_check(
            "内蔵ガイドにない料理の材料：名前と説明文だけで判断しました。",
            "The ingredients of dishes that the built-in guide lacks: only their names and descriptions were read.",
        );
    }
}

fn in_guide(country: &Value, name: &str) -> Option<&'static Dish> {
    let guide = Guide::of(Country::by_code(country.as_str()?)?)?;
    let names = |dish: &'static Dish| [dish.name.get(Lang::En), dish.name.get(Lang::Ja), &dish.local];
    guide.dishes.iter().find(|dish| names(dish).iter().any(|it| it.to_lowercase() == name.to_lowercase()))
}

fn route(review: &mut Review, answer: &Answer, place: &Value) {
    let days = review.brief.planned.as_ref().map_or(&[][..], |plan| &plan.days);
    let day = place["day"].as_f64().and_then(|number| days.get((number as usize).checked_sub(1)?));
    let town = day.and_then(PlannedDay::town);
    let in_town = days.iter().filter(|other| town.is_none() || other.town() == town);
    let stops: Vec<_> = in_town.flat_map(|day| &day.stops).filter_map(PlannedStop::position).collect();
    let at = Point::deserialize(&place["position"]).ok().map(Position::from);
    let Some(at) = at.filter(|_| !stops.is_empty()) else {
        return review.could_not_check(
            "食事の場所の一部：店か立ち寄り先の位置情報がなく、道順に沿うか確認できません。",
            "Whether some places to eat are on the route: they or the stops have no position.",
        );
    };
    review.did_check("食事の場所：旅程の道順に沿っているか", "That the places to eat are on the route");
    let anchors = stops.into_iter().chain(town.map(|town| town.position));
    let km = anchors.map(|stop| stop.distance_km(at)).fold(f64::INFINITY, f64::min);
    if km > ON_THE_WAY_KM {
        let name = plain(name_of(place));
        let ja = format!("「{name}」は、旅程の立ち寄り先から{km:.0}km離れています。");
        let en = format!("{name} is {km:.0} km from the plan's stops.");
        review.complain(answer, Fault::Route, ja, en).name = Some(name_of(place).to_owned());
    }
}

fn name_of(item: &Value) -> &str {
    item["name"].as_str().or(item.as_str()).unwrap_or_default()
}
