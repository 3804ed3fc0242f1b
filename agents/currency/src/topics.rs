//! The skill's tags and examples. A host that has no model routes by them, and shows the first few.

#[rustfmt::skip]
pub(crate) const TAGS: &[&str] = &[
    "travel", "money", "exchange rate", "exchange", "convert", "cash", "ATM", "dollar", "euro", "yen",
    "pound", "baht", "peso", "rupee", "franc", "yuan", "USD", "EUR", "JPY", "GBP", "$", "€", "£", "tipping",
    "conversion", "banknotes", "coins", "credit card", "by card", "take cards", "withdraw", "tip in",
    "bucks", "quid", "sterling", "lira", "dong", "dirham", "riyal", "dinar", "rupiah", "ringgit", "ruble",
    "zloty", "koruna", "forint", "krona", "krone", "kroner", "shekel", "rand", "reais", "AUD", "BRL", "CAD",
    "CHF", "CNY", "CZK", "DKK", "HKD", "HUF", "IDR", "INR", "KRW", "MXN", "MYR", "NOK", "NZD", "PLN", "SEK",
    "SGD", "THB", "TWD", "VND", "ZAR", "¥",
    "通貨", "両替", "為替", "レート", "換算", "現金", "お金", "円", "ドル", "ユーロ", "ポンド", "ウォン",
    "バーツ", "チップ", "クレジットカード", "キャッシュ", "紙幣", "硬貨", "外貨", "人民元", "ペソ", "ルピー",
    "ルピア", "リンギット", "ディルハム", "ルーブル", "スイスフラン", "トルコリラ", "ベトナムドン",
];

pub(crate) const EXAMPLES: &[&str] = &["What is 50 euros in baht?", "1万円をドルに換算して"];
