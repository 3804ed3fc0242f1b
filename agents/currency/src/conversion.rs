//! A direct question, such as "what is 50 euros in baht".

use serde_json::json;
use travel::Conversion;
use travel_agent::{Brief, Facts};
use travel_sources::Sources;

use crate::quote::{Quote, quote, rate_line};

pub(crate) async fn answer(
    sources: &Sources,
    brief: &Brief,
    Conversion { amount, from, to }: Conversion,
) -> Facts {
    let lang = brief.lang;
    let Quote { rate, provenance, mut data } = quote(sources, brief, from, to).await;
    let result = rate.as_ref().map(|rate| amount * rate.value);
    data["conversion"] = json!({ "amount": amount, "from": from.code, "to": to.code, "result": result });
    let Some((rate, result)) = rate.zip(result) else {
        return Facts { text: format!("{provenance}\n"), data };
    };

    // A sum that is less than a coin would print as nothing.
    let converted = if result < 1.0 { to.format_rounded(result, lang) } else { to.format(result, lang) };
    let (given, line) = (from.format(amount, lang), rate_line(&rate, from, to, lang));
    let text = lang.pick(
        format!("{given}は約**{converted}**です。\n\n{line}。{provenance}\n"),
        format!("{given} is about **{converted}**.\n\n{line}. {provenance}\n"),
    );
    Facts { text, data }
}
