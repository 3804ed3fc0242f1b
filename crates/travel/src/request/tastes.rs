//! What travellers like to do, and what they do not eat.

use super::text::{Text, ends, is_kanji, is_katakana, skip, skip_back, skip_optional, starts};
use crate::Name;

/// Something a traveller wants from a trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interest {
    /// Ruins, castles and old towns.
    History,
    /// Museums and galleries.
    Art,
    /// Mountains, parks and wildlife.
    Nature,
    /// Eating and drinking.
    Food,
    /// Shops and markets.
    Shopping,
    /// Bars and clubs.
    Nightlife,
    /// The seaside.
    Beach,
    /// Things to do with children.
    Family,
    /// Temples, shrines, churches and mosques.
    Religion,
    /// Buildings.
    Architecture,
    /// Scenery and viewpoints.
    Views,
    /// Spas and a slow pace.
    Relaxation,
}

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

const INTERESTS: [(Interest, Name, &str); 12] = [
    (
        Interest::History,
        Name::new("history", "歴史"),
        "history|historic|historical|ruins|castle|castles|ancient|heritage|archaeology|old town|歴史|遺跡|\
         史跡|世界遺産|お城|古城|城巡り|城めぐり|旧市街",
    ),
    (
        Interest::Art,
        Name::new("art", "アート"),
        "art|arts|museum|museums|gallery|galleries|opera|美術|博物館|アート|芸術|オペラ",
    ),
    (
        Interest::Nature,
        Name::new("nature", "自然"),
        "nature|hiking|hike|hikes|trek|trekking|mountains|wildlife|safari|outdoors|national parks|\
         waterfalls|northern lights|自然|ハイキング|トレッキング|登山|サファリ|オーロラ|紅葉|動物",
    ),
    (
        Interest::Food,
        Name::new("food", "グルメ"),
        "food|foodie|foodies|eating|cuisine|restaurants|wine|tapas|cafes|culinary|グルメ|食べ歩き|美食|\
         料理|屋台|ワイン|カフェ|スイーツ|おいしい|美味しい|食べたい|夜市|ラーメン|寿司|焼肉|\
         小籠包|食い倒れ|ramen|sushi|tacos",
    ),
    (
        Interest::Shopping,
        Name::new("shopping", "買い物"),
        "shopping|shop|shops|markets|souvenirs|bazaar|bazaars|買い物|買物|ショッピング|土産|雑貨|コスメ|\
         バザール|市場",
    ),
    (
        Interest::Nightlife,
        Name::new("nightlife", "ナイトライフ"),
        "nightlife|night life|bars|clubs|clubbing|pubs|partying|live music|casino|casinos|ナイトライフ|\
         夜遊び|クラブ|バー巡り|飲み歩き|カジノ",
    ),
    (
        Interest::Beach,
        Name::new("beaches", "ビーチ"),
        "beach|beaches|snorkeling|snorkelling|diving|surf|surfing|seaside|ビーチ|海水浴|シュノーケ|\
         ダイビング|サーフィン|海で|きれいな海|綺麗な海|海がきれい|海が綺麗",
    ),
    (
        Interest::Family,
        Name::new("family", "家族向け"),
        "family|kid|kids|child|children|toddler|theme park|theme parks|家族|子連れ|子供|子ども|こども|\
         ファミリー|テーマパーク|遊園地",
    ),
    (
        Interest::Religion,
        Name::new("religious sites", "寺社・宗教建築"),
        "temple|temples|shrine|shrines|church|churches|cathedral|cathedrals|mosque|mosques|monasteries|\
         pilgrimage|お寺|寺院|寺社|寺巡り|神社|教会|聖堂|モスク|巡礼",
    ),
    (
        Interest::Architecture,
        Name::new("architecture", "建築"),
        "architecture|buildings|gaudi|建築|建物|街並み|町並み|ガウディ",
    ),
    (
        Interest::Views,
        Name::new("views", "絶景"),
        "views|scenery|scenic|viewpoints|photography|sunset|sunsets|絶景|夜景|景色|展望|写真|夕日",
    ),
    (
        Interest::Relaxation,
        Name::new("relaxation", "のんびり"),
        "relax|relaxing|relaxed|relaxation|spa|spas|onsen|hot springs|unwind|chill|massage|のんびり|\
         ゆっくり|ゆったり|リラックス|温泉|癒|エステ|マッサージ|スパで|スパと|スパも",
    ),
];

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
    (Diet::NoPork, Name::new("no pork", "豚肉なし"), "", "pork|豚肉|豚"),
    (Diet::NoBeef, Name::new("no beef", "牛肉なし"), "", "beef|牛肉"),
    (
        Diet::NoSeafood,
        Name::new("no seafood", "魚介なし"),
        "",
        "seafood|shellfish|fish|shrimp|魚介類|魚介|海鮮|シーフード|甲殻類|エビ|えび|カニ|魚",
    ),
    (Diet::NoDairy, Name::new("no dairy", "乳製品なし"), "乳糖不耐", "dairy|lactose|milk|乳製品|牛乳"),
    (Diet::NoEggs, Name::new("no eggs", "卵なし"), "", "egg|eggs|卵"),
    (Diet::NoNuts, Name::new("no nuts", "ナッツなし"), "", "nut|nuts|peanut|peanuts|ナッツ|落花生"),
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
        "spicy|辛いもの|辛い物|辛いの|辛い料理",
    ),
];

const REFUSAL_BEFORE: &str = "no|not|nothing|without|avoid|skip|hate|allergic to|not into|\
                              not interested in|no interest in|don't like|dont like|don't eat|dont eat|\
                              doesn't eat|can't eat|cant eat|cannot eat|do not eat|don't want|\
                              don't care about|not a|not too";
const REFUSAL_AFTER: &str = "free|-free|allergy|allergies|intolerant|intolerance|アレルギー|抜き|なし|\
                             無し|以外|ng|だめ|ダメ|苦手|嫌い|不要|いらない|興味がな|興味な|興味はな|\
                             興味がありません|食べられ|食べれ|食べません|食べない|飲めな|飲めま|飲まな|\
                             避け|ではな|ではありま|じゃな";

impl Interest {
    /// Its name as a topic.
    pub fn name(self) -> Name {
        INTERESTS[self as usize].1
    }
}

impl Diet {
    /// Its name as a requirement.
    pub fn name(self) -> Name {
        DIETS[self as usize].1
    }
}

pub(super) fn interests(text: &Text, has_child: bool) -> Vec<Interest> {
    let is_implied = |interest| has_child && interest == Interest::Family;
    let liked =
        INTERESTS.iter().filter(|&&(interest, _, words)| is_implied(interest) || is_said(text, words, false));
    liked.map(|entry| entry.0).collect()
}

pub(super) fn diets(text: &Text) -> Vec<Diet> {
    let stated =
        DIETS.iter().filter(|(_, _, words, foods)| is_said(text, words, false) || is_said(text, foods, true));
    stated.map(|entry| entry.0).collect()
}

/// What follows the word for an interest or a diet that the text opens with.
pub(super) fn skip_taste(text: &str) -> Option<&str> {
    INTERESTS
        .iter()
        .map(|entry| entry.2)
        .chain(DIETS.iter().map(|entry| entry.2))
        .find_map(|words| skip(text, words))
}

fn is_said(text: &Text, words: &str, refused: bool) -> bool {
    text.find(words).any(|span| {
        let (before, after) = (text.before(span.start), text.after(span.end));
        // 豚肉 and ラム肉 are one meat, not all of it.
        let is_one_meat = &text.folded[span.clone()] == "肉"
            && text.folded[..span.start].ends_with(|last| is_kanji(last) || is_katakana(last));
        !is_one_meat && is_refused(before, after) == refused
    })
}

/// A refusal reaches over one neighbour in a list: "no pork or beef", "卵と小麦のアレルギー".
pub(super) fn is_refused(before: &str, after: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let before = match skip_back(before, "or|nor") {
        Some(list) => list.trim_end_matches(is_letter).trim_end(),
        None => before,
    };
    let neighbour = skip(after, "と|や|も|・");
    let after = neighbour.and_then(|list| DIETS.iter().find_map(|diet| skip(list, diet.3))).unwrap_or(after);
    let after = skip_optional(skip_optional(after, "館|料理"), "は|が|を|の|に|には|も");
    ends(before, REFUSAL_BEFORE) || starts(after, REFUSAL_AFTER)
}
