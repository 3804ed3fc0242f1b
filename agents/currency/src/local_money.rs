//! A destination's money: its rate, a table to carry, and the budget in it.

use futures::future::join_all;
use serde_json::json;
use travel::{Country, Currency, Lang, Place, Rate, format_number, round_significant};
use travel_agent::{Brief, Facts, country_in_sentence};
use travel_sources::Sources;

use crate::quote::{Quote, full_name, quote, rate_line};
use crate::sums::Sums;

/// Multiples of a round sum worth about a dollar or less: from a snack to a night's stay.
const TABLE: [f64; 5] = [1.0, 5.0, 10.0, 50.0, 100.0];

pub(crate) async fn describe(sources: &Sources, brief: &Brief, places: &[Place]) -> Facts {
    let mut groups: Vec<Vec<&Country>> = Vec::new();
    for place in places {
        match groups.iter_mut().find(|group| group[0].currency() == place.country.currency()) {
            Some(group) => group.push(place.country),
            None => groups.push(vec![place.country]),
        }
    }
    let each =
        groups.iter().enumerate().map(|(index, group)| of_countries(sources, brief, group, index == 0));
    let mut facts = Facts::of_countries(join_all(each).await);
    let is_abroad = places.iter().any(|place| place.country.currency() != Some(brief.home.currency));
    if brief.home.assumed && is_abroad && brief.lang == Lang::En {
        facts.text += &format!("\nI assumed that you count in {}.\n", brief.home.currency.code);
    }
    facts
}

/// The countries share a currency.
async fn of_countries(
    sources: &Sources,
    brief: &Brief,
    countries: &[&'static Country],
    with_budget: bool,
) -> Facts {
    let (country, lang, home) = (countries[0], brief.lang, brief.home.currency);
    let names = countries
        .iter()
        .map(|it| country_in_sentence(it, lang))
        .collect::<Vec<_>>()
        .join(lang.pick("と", " and "));
    let Some(local) = country.currency() else {
        let text = lang
            .pick(format!("{names}に通貨はありません。\n"), format!("There is no currency for {names}.\n"));
        return Facts { text, data: json!({ "country": country.code, "currency": null, "home": home.code }) };
    };
    let money = full_name(local, lang);
    let mut text = lang
        .pick(format!("{names}の通貨は{money}です。"), format!("The currency of {names} is the {money}."));
    let others: Vec<_> = country.currencies[1..].iter().map(|other| full_name(other, lang)).collect();
    if !others.is_empty() {
        text += &lang.pick(
            format!("{}も使われます。", others.join("、")),
            format!(" Also in use: {}.", others.join(", ")),
        );
    }
    if local == home {
        text += match brief.home.assumed {
            true => lang.pick(
                "日本円をお持ちなら両替は不要です。\n",
                " For a rate against another currency, say where you travel from.\n",
            ),
            false => lang.pick("両替は不要です。\n", " You need not change money.\n"),
        };
        let data = json!({
            "country": country.code, "currency": local.code, "home": home.code,
            "rate": 1.0, "date": brief.today, "source": lang.pick("同一通貨", "the same currency"),
        });
        return Facts { text, data };
    }

    let Quote { rate, provenance, mut data } = quote(sources, brief, local, home).await;
    data["country"] = json!(country.code);
    text += "\n\n";
    if let Some(rate) = &rate {
        text += &format!("- {}\n", rate_line(rate, local, home, lang));
        if let Some((line, [low, high])) = budget(brief, local, rate).filter(|_| with_budget) {
            text += &format!("- {line}\n");
            data["budget"] = json!({ "low": low, "high": high });
        }
        text += &format!("\n{}\n", table(brief, local, rate));
    }
    text += &provenance;
    Facts { text: text + "\n", data }
}

fn table(brief: &Brief, local: &Currency, rate: &Rate) -> String {
    let (lang, home) = (brief.lang, brief.home.currency);
    let dollars = Currency::by_code("USD")
        .and_then(|dollar| Rate::built_in(local, dollar))
        .map_or(rate.value, |it| it.value);
    let unit = 10f64.powf((1.5 / dollars).log10().floor()).max(1.0);
    let rows = TABLE.map(|times| {
        let (sum, worth) = (unit * times, round_significant(unit * times * rate.value, 3));
        format!("| {} | {} |\n", format_number(sum, 3), home.format(worth, lang))
    });
    let code = local.code;
    let head = lang.pick(format!("現地の値段（{code}） | およそ"), format!("Price in {code} | About"));
    format!("| {head} |\n|--:|--:|\n{}", rows.concat())
}

/// The planner's estimate in local money, or else the budget that the traveller stated.
fn budget(brief: &Brief, local: &Currency, rate: &Rate) -> Option<(String, [f64; 2])> {
    let (lang, home) = (brief.lang, brief.home.currency);
    let (local_sums, home_sums) = (Sums::new(local, home, lang), Sums::new(home, local, lang));
    let rounded = |sum: f64| round_significant(sum / rate.value, 3);
    if let Some(planned) =
        brief.planned.as_ref().and_then(|plan| plan.budget.as_ref()).filter(|it| it.currency == home.code)
    {
        // The planner's own figures where it gave them, so that two answers never disagree.
        let given = planned
            .local_low
            .zip(planned.local_high)
            .filter(|_| planned.local_currency.as_deref() == Some(local.code));
        let range = given.map_or([planned.low, planned.high].map(rounded), Into::into);
        let (there, here) = (local_sums.range(range), home_sums.range([planned.low, planned.high]));
        let line = lang.pick(
            format!("プラン全体の予算（{here}）は、約{there}"),
            format!("The whole plan's budget of {here} is about {there}"),
        );
        return Some((line, range));
    }
    let stated = brief.request.budget.filter(|budget| budget.currency == home)?;
    let (given, sum) = (home_sums.exact(stated.amount), local_sums.exact(rounded(stated.amount)));
    let each = if stated.per_person { lang.pick("1人", " each") } else { "" };
    let daily = if stated.per_day { lang.pick("1日", " a day") } else { "" };
    let per = if stated.per_person || stated.per_day { "あたり" } else { "" };
    let line = lang.pick(
        format!("ご予算（{each}{daily}{per}{given}）は、約{sum}"),
        format!("Your budget of {given}{each}{daily} is about {sum}"),
    );
    Some((line, [rounded(stated.amount); 2]))
}
