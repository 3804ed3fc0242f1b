//! Whether a listed restaurant suits a diet, as far as its description tells.

use travel::{Diet, Listing};

const NEGATIONS: [&str; 7] = ["no", "not", "non", "few", "little", "nothing", "without"];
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
        Diet::GlutenFree => Rule::Needs(&["gluten", "coeliac", "celiac", "グルテンフリー"]),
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
    match rule(diet) {
        Rule::Needs(words) => offers(&text, words),
        Rule::Shuns(words) => !offers(&text, words),
    }
}

fn offers(text: &str, wanted: &[&str]) -> bool {
    let in_japanese = wanted.iter().any(|word| !word.is_ascii() && text.contains(word));
    in_japanese
        || text.split(['.', ';', ',']).any(|clause| {
            let words: Vec<_> =
                clause.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty()).collect();
            words.iter().enumerate().any(|(at, word)| {
                let is_wanted =
                    wanted.contains(word) || word.strip_suffix('s').is_some_and(|one| wanted.contains(&one));
                is_wanted
                    && !words[at.saturating_sub(NEGATION_REACH)..at].iter().any(|it| NEGATIONS.contains(it))
            })
        })
}
