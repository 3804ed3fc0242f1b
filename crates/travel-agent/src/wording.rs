//! Wording that several answers need.

use travel::{Country, Lang};

/// An English name with one of these words takes "the".
const TAKES_ARTICLE: &str = "United Republic Islands Isle Territory Territories Netherlands Philippines Maldives Bahamas Gambia Comoros";

/// `オランダ` or `the Netherlands`.
pub fn country_in_sentence(country: &Country, lang: Lang) -> String {
    let name = country.name.get(lang);
    let takes_article = lang == Lang::En && TAKES_ARTICLE.split(' ').any(|word| name.contains(word));
    format!("{}{name}", if takes_article { "the " } else { "" })
}
