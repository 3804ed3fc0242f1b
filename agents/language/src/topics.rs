//! The skill's tags and examples. A host that has no model routes by them, and shows the first few.

#[rustfmt::skip]
pub(crate) const TAGS: &[&str] = &[
    "travel", "phrases", "translation", "speak", "spoken", "say", "pronounce", "greetings", "words",
    "English", "understood", "talk", "greet", "phrasebook", "vocabulary", "expressions", "dialect", "lingo",
    "alphabet", "pronunciation", "translate", "communicate", "in Spanish", "in French", "in German",
    "in Italian", "in Japanese", "in Chinese",
    "言語", "会話", "フレーズ", "発音", "言葉", "語", "挨拶", "あいさつ", "翻訳", "話す", "話さ", "話せ",
    "通じ", "言う", "言い方", "言えば", "単語", "表現", "方言", "読み方",
];

pub(crate) const EXAMPLES: &[&str] =
    &["What language do they speak in Peru?", "How do I say hello in Korean?", "スイスの公用語は？"];
