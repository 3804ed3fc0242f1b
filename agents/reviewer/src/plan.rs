//! The plan by itself, through the plan checker.

use serde::Deserialize;
use travel::markdown::plain;
use travel::plan::{self, Plan, Rule};
use travel_agent::Fault;

use crate::review::Review;

/// One broken day can draw dozens.
const MOST_COMPLAINTS: usize = 10;

pub(crate) fn check(review: &mut Review) {
    let Some(answer) = review.answers.plan() else {
        return review.could_not_check(
            "旅程：データ付きの旅程がありません。",
            "The itinerary: no answer has a plan as data.",
        );
    };
    let Ok(plan) = Plan::deserialize(&answer.data) else {
        return review.could_not_check(
            "旅程の時間配分・出典・合計：旅程のデータに必要な項目がありません。",
            "The itinerary's hours, sources and sums: its data lacks the detail.",
        );
    };
    review.did_check(
        "旅程：日数、時間配分、移動、場所の出典、費用の合計",
        "The itinerary: its length, hours, route, sources and sums",
    );
    for complaint in plan::check(&plan).into_iter().take(MOST_COMPLAINTS) {
        let (rule, detail) = (in_japanese(complaint.rule), plain(&complaint.detail));
        let (ja, en) = (format!("{rule}（{detail}）。"), format!("The plan checker found that {detail}."));
        review.complain(answer, Fault::Plan, ja, en);
    }
}

/// The checker's details are in English.
fn in_japanese(rule: Rule) -> &'static str {
    match rule {
        Rule::Length => "日数と泊数が合いません",
        Rule::Source => "出典のない場所があります",
        Rule::Town => "その街にない場所があります",
        Rule::Kind => "場所の種類が合いません",
        Rule::Repeat => "同じ場所を2回訪れています",
        Rule::Route => "同じ街に後戻りしています",
        Rule::Full => "予定の少なすぎる日があります",
        Rule::Feasible => "時間内に回れない日があります",
        Rule::Sums => "費用の計算が合いません",
        Rule::Budget => "予算に収まるかどうかの説明が誤っています",
    }
}
