//! Statements that only code may make: sums, rates, the currency and the official language.

use travel::{Currency, Lang};

use super::{is_among, latin_words};

const RESERVED: &str = "official language|national language|state language|main language|primary language|\
    official tongue|language is|official currency|currency is|legal tender|公用語|国語は|公式言語|公式の言語|\
    主要言語|主な言語|言語は|法定通貨|通貨は";
const MONEY_SIGNS: &str = "$€£¥￥＄₩฿₹₫₺円";
const MONEY_WORDS: &str = "dollar euro yen pound cent rate price cost buck";
const JAPANESE_MONEY_WORDS: [&str; 7] = ["円", "ドル", "ユーロ", "レート", "料金", "価格", "為替"];
/// "One" is mostly a pronoun, so a rate of one is caught by its comparison.
const FIGURE_WORDS: &str = "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty \
    forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions \
    buys equal equals par parity pegged";
const JAPANESE_FIGURES: [&str; 7] = ["百", "千", "万", "等価", "同じ価値", "固定相場", "一対一"];
const KANJI_DIGITS: &str = "一二三四五六七八九十";

pub(super) struct Claims {
    /// What the trip's currencies are called, in lower case.
    money_names: Vec<String>,
}

impl Claims {
    pub(super) fn new(currencies: impl Iterator<Item = &'static Currency>) -> Self {
        let names = currencies.flat_map(|currency| [Lang::En, Lang::Ja].map(|lang| currency.name.get(lang)));
        let units = names.filter_map(|name| name.rsplit([' ', '・']).next()).map(str::to_lowercase);
        Self { money_names: units.chain(JAPANESE_MONEY_WORDS.map(String::from)).collect() }
    }

    pub(super) fn states_a_fact(&self, sentence: &str) -> bool {
        let lower = sentence.to_lowercase().replace('*', "");
        let japanese = self.money_names.iter().filter(|name| !name.is_ascii());
        let mentions: Vec<_> = japanese.flat_map(|name| lower.match_indices(name.as_str())).collect();
        let is_about_money = !mentions.is_empty()
            || sentence.contains(|it| MONEY_SIGNS.contains(it))
            || latin_words(sentence).any(|word| self.is_money_word(word));
        let has_figure = sentence.contains(char::is_numeric)
            || latin_words(sentence).any(|word| is_among(word, FIGURE_WORDS))
            || JAPANESE_FIGURES.iter().any(|figure| sentence.contains(figure))
            || mentions.iter().any(|(at, _)| lower[..*at].ends_with(|it| KANJI_DIGITS.contains(it)));
        (is_about_money && has_figure) || RESERVED.split('|').any(|claim| lower.contains(claim))
    }

    fn is_money_word(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let singular = lower.strip_suffix('s').unwrap_or(&lower);
        let is_code = word.chars().all(|it| it.is_ascii_uppercase()) && Currency::by_code(word).is_some();
        is_code || is_among(singular, MONEY_WORDS) || self.money_names.iter().any(|name| name == singular)
    }
}
