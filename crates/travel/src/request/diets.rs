//! What travellers do not eat.

use std::ops::Range;

use super::{
    refusal::{is_refused, is_wanted},
    text::{Text, ends, is_kanji, is_katakana, skip},
};
use crate::Name;

/// A rule about what a traveller eats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Diet {
    /// No meat or fish.
    Vegetarian,
    /// Nothing from animals.
    Vegan,
    /// Fish but no meat.
    Pescatarian,
    /// By Islamic law.
    Halal,
    /// By Jewish law.
    Kosher,
    /// No wheat or other gluten.
    GlutenFree,
    /// No pork.
    NoPork,
    /// No beef.
    NoBeef,
    /// No fish or shellfish.
    NoSeafood,
    /// No milk products.
    NoDairy,
    /// No eggs.
    NoEggs,
    /// No nuts or peanuts.
    NoNuts,
    /// No alcohol.
    NoAlcohol,
    /// Nothing hot.
    NoSpice,
}

/// Each diet with the words that declare it, and the foods whose refusal does.
const DIETS: [(Diet, Name, &str, &str); 14] = [
    (
        Diet::Vegetarian,
        Name::new("vegetarian", "ベジタリアン"),
        "vegetarian|vegetarians|veggie|ベジタリアン|菜食",
        "meat|お肉|肉類|肉",
    ),
    (
        Diet::Vegan,
        Name::new("vegan", "ヴィーガン"),
        "vegan|vegans|plant-based|plant based|ビーガン|完全菜食",
        "animal products",
    ),
    (
        Diet::Pescatarian,
        Name::new("pescatarian", "ペスカタリアン"),
        "pescatarian|pescetarian|ペスカタリアン",
        "",
    ),
    (Diet::Halal, Name::new("halal", "ハラール"), "halal|muslim|ハラール|ハラル|ムスリム|イスラム教徒", ""),
    (Diet::Kosher, Name::new("kosher", "コーシャ"), "kosher|コーシャ|コーシェル", ""),
    (
        Diet::GlutenFree,
        Name::new("gluten-free", "グルテンフリー"),
        "celiac|coeliac|グルテンフリー",
        "gluten|wheat|小麦|グルテン",
    ),
    (Diet::NoPork, Name::new("no pork", "豚肉なし"), "", "pork|bacon|ham|red meat|豚肉|豚"),
    (Diet::NoBeef, Name::new("no beef", "牛肉なし"), "", "beef|red meat|牛肉"),
    (
        Diet::NoSeafood,
        Name::new("no seafood", "魚介なし"),
        "",
        "seafood|shellfish|fish|shrimp|prawns|crab|海老|蟹|貝類|\
         魚介類|魚介|海鮮|シーフード|甲殻類|エビ|えび|カニ|魚",
    ),
    (
        Diet::NoDairy,
        Name::new("no dairy", "乳製品なし"),
        "乳糖不耐",
        "dairy|lactose|milk|cheese|チーズ|乳製品|牛乳",
    ),
    (Diet::NoEggs, Name::new("no eggs", "卵なし"), "", "egg|eggs|卵|たまご|玉子"),
    (
        Diet::NoNuts,
        Name::new("no nuts", "ナッツなし"),
        "",
        "nut|nuts|peanut|peanuts|くるみ|ピーナッツ|ナッツ|落花生",
    ),
    (
        Diet::NoAlcohol,
        Name::new("no alcohol", "お酒なし"),
        "teetotal|don't drink|下戸",
        "alcohol|お酒|アルコール",
    ),
    (
        Diet::NoSpice,
        Name::new("nothing spicy", "辛いものなし"),
        "辛くない",
        "spicy|spice|chilli|chili|激辛|辛い食べ物|辛いもの|辛い物|辛いの|辛い料理",
    ),
];

impl Diet {
    /// Its name as a requirement.
    pub fn name(self) -> Name {
        DIETS[self as usize].1
    }
}

pub(super) fn diets(text: &Text) -> Vec<Diet> {
    let is_off_the_menu = |span: Range<usize>| {
        !is_one_kind(text, &span) && is_refused(text.before(span.start), text.after(span.end))
    };
    let stated = DIETS
        .iter()
        .filter(|(_, _, words, foods)| is_wanted(text, words) || text.find(foods).any(is_off_the_menu));
    stated.map(|entry| entry.0).collect()
}

/// What follows the word for a diet that the text opens with.
pub(super) fn skip_diet(text: &str) -> Option<&str> {
    DIETS.iter().find_map(|entry| skip(text, entry.2))
}

/// The lists of foods that a diet may refuse.
pub(super) fn foods() -> impl Iterator<Item = &'static str> {
    DIETS.iter().map(|entry| entry.3)
}

/// 豚肉 and red meat are not all meat, nor raw fish all fish.
fn is_one_kind(text: &Text, span: &Range<usize>) -> bool {
    let before = &text.folded[..span.start];
    match &text.folded[span.clone()] {
        "肉" => before.ends_with(|last| is_kanji(last) || is_katakana(last)),
        _ => ends(before.trim_end(), "red|raw|生|生の"),
    }
}
