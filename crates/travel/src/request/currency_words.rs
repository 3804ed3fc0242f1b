//! The currencies that a request names, by word, symbol, name or code.

use std::{ops::Range, sync::LazyLock};

use super::text::{Text, is_katakana, joins, skip};
use crate::{Currency, fold::fold};

/// Everyday words, each with the currency it means when nothing in the request says otherwise.
const WORDS: [(&str, &str); 44] = [
    ("yen|円|¥|えん", "JPY"),
    ("dollar|dollars|bucks|ドル|$", "USD"),
    ("us$|us dollars|usドル|アメリカドル", "USD"),
    ("euro|euros|ユーロ|€", "EUR"),
    ("pound|pounds|quid|sterling|ポンド|£", "GBP"),
    ("a$|au$|aussie dollars|豪ドル", "AUD"),
    ("c$|ca$|加ドル", "CAD"),
    ("nz$|nz dollars|nzドル", "NZD"),
    ("s$", "SGD"),
    ("hk$|hk dollars", "HKD"),
    ("nt$|taiwan dollars|台湾ドル|台湾元", "TWD"),
    ("yuan|rmb|renminbi|人民元|元", "CNY"),
    ("won|ウォン|₩", "KRW"),
    ("baht|バーツ|฿", "THB"),
    ("dong|ドン|₫", "VND"),
    ("rupee|rupees|ルピー|₹", "INR"),
    ("rupiah|ルピア", "IDR"),
    ("ringgit|リンギット", "MYR"),
    ("peso|pesos|ペソ", "MXN"),
    ("franc|francs|フラン", "CHF"),
    ("lira|リラ|₺", "TRY"),
    ("dirham|dirhams|ディルハム", "AED"),
    ("riyal|riyals|リヤル", "SAR"),
    ("dinar|dinars|ディナール", "JOD"),
    ("som|soum|スム|ソム", "UZS"),
    ("tenge|テンゲ", "KZT"),
    ("lari|ラリ", "GEL"),
    ("ruble|rubles|rouble|roubles|ルーブル", "RUB"),
    ("zloty|zlotys|ズウォティ|ズロチ", "PLN"),
    ("koruna|コルナ", "CZK"),
    ("forint|forints|フォリント", "HUF"),
    ("krona|kronor|クローナ", "SEK"),
    ("krone|kroner|クローネ", "NOK"),
    ("shekel|shekels|シェケル", "ILS"),
    ("rand|ランド", "ZAR"),
    ("shilling|shillings|シリング", "KES"),
    ("reais|r$|レアル", "BRL"),
    ("soles|ソル", "PEN"),
    ("riel|リエル", "KHR"),
    ("kip|キープ", "LAK"),
    ("kyat|チャット", "MMK"),
    ("tugrik|トゥグルグ", "MNT"),
    ("naira|ナイラ", "NGN"),
    ("hryvnia|フリブニャ", "UAH"),
];
/// Codes that people type in lower case; the rest could be words ("all", "try", "cup").
const COMMON_CODES: &str = "usd|eur|jpy|gbp|aud|cad|nzd|chf|cny|krw|thb|twd|hkd|sgd|vnd|inr|idr|myr|mxn|\
                            uzs|aed";

/// Full names as people write them: "thai baht", "タイバーツ", "タイ・バーツ".
static FULL_NAMES: LazyLock<Vec<(String, &Currency)>> = LazyLock::new(|| {
    let spellings = |currency: &Currency| {
        let (en, ja) = (fold(currency.name.en), fold(currency.name.get(crate::Lang::Ja)).replace(' ', "・"));
        format!("{en}|{en}s|{ja}|{}", ja.replace('・', ""))
    };
    Currency::all().iter().map(|currency| (spellings(currency), currency)).collect()
});

pub(super) struct CurrencyWord {
    pub(super) span: Range<usize>,
    usual: &'static Currency,
    /// For a word such as "peso", its English singular, which other currencies' names share.
    family: Option<&'static str>,
}

impl CurrencyWord {
    /// The first of `nearby` that goes by this word, or else the word's usual meaning.
    pub(super) fn meaning(&self, nearby: &[&'static Currency]) -> &'static Currency {
        let shares_word =
            |currency: &&Currency| self.family.is_some_and(|word| fold(currency.name.en).ends_with(word));
        nearby.iter().copied().find(shares_word).unwrap_or(self.usual)
    }

    /// "$" and "pounds" are the writer's own money, wherever the trip goes.
    pub(super) fn is_usually_home_money(&self) -> bool {
        matches!(self.family, Some("dollar" | "pound"))
    }
}

/// The longest reading at each point, in order.
pub(super) fn currency_words(text: &Text) -> Vec<CurrencyWord> {
    let mut found = Vec::new();
    for (words, code) in WORDS {
        let Some(usual) = Currency::by_code(code) else { continue };
        let family = words.split('|').next();
        found.extend(text.find(words).map(|span| CurrencyWord { span, usual, family }));
    }
    for (names, usual) in FULL_NAMES.iter() {
        found.extend(text.find(names).map(|span| CurrencyWord { span, usual, family: None }));
    }
    found.extend(codes(text));
    found.sort_by_key(|word| (word.span.start, usize::MAX - word.span.end));
    found.retain(|word| !is_inside_katakana_word(text, &word.span));
    found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    found
}

fn codes(text: &Text) -> impl Iterator<Item = CurrencyWord> {
    text.folded.char_indices().filter_map(|(start, _)| {
        let (code, span) = (text.folded.get(start..start + 3)?, start..start + 3);
        let is_word = !joins(&text.folded[..start], code) && !joins(code, &text.folded[span.end..]);
        let is_code = is_word && (text.is_capital(start + 2) || skip(code, COMMON_CODES).is_some());
        Some(CurrencyWord { span, usual: is_code.then(|| Currency::by_code(code))??, family: None })
    })
}

fn is_inside_katakana_word(text: &Text, span: &Range<usize>) -> bool {
    let (word, after) = (&text.folded[span.clone()], &text.folded[span.end..]);
    (word.starts_with(is_katakana) && text.folded[..span.start].ends_with(is_katakana))
        || (word.ends_with(is_katakana) && after.starts_with(is_katakana) && !after.starts_with("レート"))
}
