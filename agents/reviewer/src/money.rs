//! The currencies, and the rate that the plan and the money answer each use.

use serde_json::Value;
use travel::markdown::plain;
use travel::{Country, Currency, Rate, format_number};
use travel_agent::Fault;

use crate::answers::{Answer, Role};
use crate::review::Review;

/// A plan rounds each line to two digits, which alone moves its rate by up to a twentieth.
const ROUNDING: f64 = 0.08;
/// The built-in rates age, so only a rate that is this many times off is taken for a mistake.
const IMPLAUSIBLE: f64 = 3.0;

pub(crate) fn check(review: &mut Review) {
    for answer in review.answers.in_role(Role::Money) {
        for data in answer.by_country() {
            let (Some(local), Some(home)) = (data["currency"].as_str(), data["home"].as_str()) else {
                continue;
            };
            review.did_check("通貨：行き先の通貨とご自身の通貨", "The local currency, and yours");
            currencies(review, answer, data, local, home);
            if let Some(rate) = data["rate"].as_f64().filter(|_| local != home)
                && is_plausible(review, answer, local, home, rate)
            {
                plans_rate(review, local, home, rate);
            }
        }
    }
}

fn currencies(review: &mut Review, answer: &Answer, data: &Value, local: &str, home: &str) {
    if let Some(country) = data["country"].as_str().and_then(Country::by_code)
        && let Some(usual) = country.currency()
        && country.currencies.iter().all(|currency| currency.code != local)
    {
        let (name, usual, local) = (country.name.get(review.lang), usual.code, plain(local));
        let ja = format!("{name}の通貨は{local}ではなく{usual}です。");
        review.complain(answer, Fault::Currency, ja, format!("{name} uses {usual}, not {local}."));
    }
    let own = review.brief.home;
    if !own.assumed && own.currency.code != home {
        let (own, home) = (own.currency.code, plain(home));
        let ja = format!("レートが{home}建てですが、旅行者の通貨は{own}です。");
        let en = format!("The rate is against {home}, but the traveller counts in {own}.");
        review.complain(answer, Fault::Currency, ja, en);
    }
}

fn is_plausible(review: &mut Review, answer: &Answer, local: &str, home: &str, rate: f64) -> bool {
    let pair = Currency::by_code(local).zip(Currency::by_code(home));
    let Some(Rate { value, date, .. }) = pair.and_then(|(local, home)| Rate::built_in(local, home)) else {
        return rate > 0.0;
    };
    let is_plausible = (1.0 / IMPLAUSIBLE..IMPLAUSIBLE).contains(&(rate / value));
    if !is_plausible {
        let [rate, known] = [rate, value].map(|it| format_number(it, 3));
        let ja = format!("1 {local} = {rate} {home}は、{date}時点のレート（{known}）とかけ離れています。");
        let en = format!("1 {local} = {rate} {home} is far from the rate of {date}, which was {known}.");
        review.complain(answer, Fault::Rate, ja, en);
    }
    is_plausible
}

fn plans_rate(review: &mut Review, local: &str, home: &str, rate: f64) {
    let Some(plan) = review.answers.plan() else { return };
    let estimate = &plan.data["budget"];
    let Some((here, there)) = estimate["high"].as_f64().zip(estimate["local_high"].as_f64()) else { return };
    if estimate["currency"] != home || estimate["local_currency"] != local {
        return;
    }
    review.did_check("レート：旅程と通貨の回答の一致", "That the plan and the money answer use one rate");
    // Each line is also rounded to a whole unit, which tells in dinars.
    let whole_units = estimate["lines"].as_array().map_or(1, Vec::len) as f64;
    if (there - here / rate).abs() > there * ROUNDING + whole_units {
        let [used, quoted] = [here / there, rate].map(|it| format_number(it, 3));
        let (local, home) = (plain(local), plain(home));
        let ja = format!("旅程は1 {local} = {used} {home}で計算していますが、通貨の回答では{quoted}です。");
        let en = format!("The plan counts 1 {local} as {used} {home}, but the money answer has {quoted}.");
        review.complain(plan, Fault::Rate, ja, en).rate = Some(rate);
    }
}
