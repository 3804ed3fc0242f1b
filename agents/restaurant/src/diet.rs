//! Whether a listed restaurant suits a diet, as far as its description tells.

use travel::{Diet, Listing};

const NEGATIONS: [&str; 7] = ["no", "not", "non", "few", "little", "nothing", "without"];
/// After a mention, these take a promise back: "vegetarians will struggle".
const RETRACTIONS: [&str; 8] =
    ["not", "none", "limited", "scarce", "unavailable", "struggle", "beware", "elsewhere"];
const JAPANESE_NEGATIONS: [&str; 4] = ["ない", "ません", "不可", "非対応"];
/// How many words before a mention are searched for a negation.
const NEGATION_REACH: usize = 4;

enum Rule {
    /// The diet is strict, so the listing has to promise it.
    Needs(&'static [&'static str]),
    /// Most kitchens can leave it out, but not one that is known for it.
    Shuns(&'static [&'static str]),
}

fn rule(diet: Diet) -> Rule {
    match diet {
        Diet::Vegetarian => Rule::Needs(&["vegetarian", "vegan", "veggie", "ベジタリアン", "精進"]),
        Diet::Vegan => Rule::Needs(&["vegan", "ヴィーガン", "ビーガン"]),
        Diet::Pescatarian => Rule::Needs(&["fish", "seafood", "sushi", "vegetarian", "vegan", "魚", "寿司"]),
        Diet::Halal => Rule::Needs(&["halal", "ハラル", "ハラール"]),
        Diet::Kosher => Rule::Needs(&["kosher", "コーシャ"]),
        Diet::GlutenFree => Rule::Needs(&["glutenfree", "coeliac", "celiac", "グルテンフリー"]),
        Diet::NoPork => {
            Rule::Shuns(&["pork", "ham", "bacon", "sausage", "tonkatsu", "ramen", "suckling", "豚"])
        }
        Diet::NoBeef => Rule::Shuns(&["beef", "steak", "steakhouse", "burger", "wagyu", "veal", "牛"]),
        Diet::NoSeafood => Rule::Shuns(&[
            "fish", "seafood", "sushi", "oyster", "crab", "shrimp", "prawn", "sardine", "cod", "魚",
        ]),
        Diet::NoDairy => Rule::Shuns(&["cheese", "fondue", "cream", "gelato", "pizza", "チーズ"]),
        Diet::NoEggs => Rule::Shuns(&["egg", "omelette", "custard", "pancake", "卵"]),
        Diet::NoNuts => Rule::Shuns(&["nut", "peanut", "satay", "baklava", "ナッツ"]),
        Diet::NoAlcohol => Rule::Shuns(&["pub", "brewery", "izakaya", "居酒屋"]),
        Diet::NoSpice => Rule::Shuns(&["spicy", "chilli", "chili", "sichuan", "激辛"]),
    }
}

pub(crate) fn suits(listing: &Listing, diet: Diet) -> bool {
    let text = format!("{}. {}", listing.name, listing.description).to_lowercase();
    let text = text.replace("-free", "free").replace("gluten free", "glutenfree");
    let mut clauses = text.split(['.', ';', ',', '。', '、']);
    match rule(diet) {
        Rule::Needs(words) => clauses.any(|clause| offers(clause, words, &RETRACTIONS)),
        Rule::Shuns(words) => !clauses.any(|clause| offers(clause, words, &[])),
    }
}

fn offers(clause: &str, wanted: &[&str], retractions: &[&str]) -> bool {
    if wanted.iter().any(|word| !word.is_ascii() && clause.contains(word)) {
        return !JAPANESE_NEGATIONS.iter().any(|negation| clause.contains(negation));
    }
    let words: Vec<_> =
        clause.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    words.iter().enumerate().any(|(at, word)| {
        (wanted.contains(word) || word.strip_suffix('s').is_some_and(|one| wanted.contains(&one)))
            && !words[at.saturating_sub(NEGATION_REACH)..at].iter().any(|it| NEGATIONS.contains(it))
            && !words[at..].iter().any(|it| retractions.contains(it))
    })
}
