//! Whether a traveller asks for a cheaper or a dearer trip than usual.

use super::{
    refusal::is_refused,
    text::{Text, ends, starts},
};

pub(super) const CHEAPEST: i8 = -2;
pub(super) const DEAREST: i8 = 1;

const CHEAP: &str = "cheap|cheaper|cheapest|cheaply|affordable|inexpensive|backpacking|backpacker|\
                     shoestring|low-cost|low cost|save money|less expensive|less luxurious|too expensive|\
                     too pricey|格安|激安|節約|安く|安い|安め|安宿|安上がり|低予算|貧乏旅行|バックパッカー|\
                     高すぎ|高過ぎ|予算を抑え|費用を抑え";
const DEAR: &str = "luxury|luxurious|upscale|upmarket|high-end|high end|5-star|5 star|five-star|five star|\
                    splurge|fancier|more comfortable|more comfort|高級|贅沢|ぜいたく|豪華|ラグジュアリー|\
                    5つ星|五つ星|もっと快適";

/// -1, 0 or 1. Beside a stated sum, "budget" only labels it.
pub(super) fn thrift(text: &Text, states_sum: bool) -> i8 {
    let wants = |words| {
        text.find(words).any(|span| {
            let (before, after) = (text.before(span.start), text.after(span.end));
            // 治安いい and 目安いくら only look like 安い.
            let is_other_word = text.folded[span].starts_with('安') && ends(before, "治|目|不");
            let is_declined = is_refused(before, after)
                || ends(before, "less|no need for|don't need|doesn't have to be|needn't be")
                || starts(after, "しな|はしな|はできな|できな|は言わな|は言いません|でなくて|なくて");
            !is_other_word && !is_declined
        })
    };
    let is_cheap = wants(CHEAP) || text.has("not too expensive") || asks_for_budget_kind(text, states_sum);
    i8::from(wants(DEAR)) - i8::from(is_cheap)
}

/// "A budget hotel" and "on a budget", but not "what budget do I need?".
fn asks_for_budget_kind(text: &Text, states_sum: bool) -> bool {
    text.find("budget").any(|span| {
        let (before, after) = (text.before(span.start), text.after(span.end));
        let is_adjective = ends(before, "tight|low|low-|small|limited")
            || starts(after, "trip|travel|hotel|hotels|hostel|option|options|version|friendly|-friendly");
        let is_topic =
            ends(before, "a|the|my|our|no|what|any|big|bigger|high|higher|large|unlimited|flexible")
                || starts(after, "is|isn't|of|for|doesn't|:|?");
        let stands_alone = !states_sum && (ends(before, "on a") || !is_topic);
        (is_adjective || stands_alone) && !is_refused(before, after)
    })
}
