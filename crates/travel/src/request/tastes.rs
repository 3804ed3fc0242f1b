//! What travellers like to do.

use super::{
    diets::skip_diet,
    refusal::is_wanted,
    text::{Text, skip},
};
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

const INTERESTS: [(Interest, Name, &str); 12] = [
    (
        Interest::History,
        Name::new("history", "歴史"),
        "history|historic|historical|ruins|castle|castles|ancient|heritage|archaeology|old town|歴史|遺跡|\
         史跡|世界遺産|お城|古城|城巡り|城めぐり|旧市街|\
         宮殿|古墳|城下町|戦跡|wwii|ww2|world war|battlefields|palaces|medieval",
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
         小籠包|食い倒れ|ramen|sushi|tacos|海鮮|うどん|そば巡り|餃子|名物|ご当地|食べまく|食べ比べ|酒蔵|\
         pizza|pasta|bbq|dim sum|wineries|breweries|bakeries|places to eat",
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

impl Interest {
    /// Its name as a topic.
    pub fn name(self) -> Name {
        INTERESTS[self as usize].1
    }
}

pub(super) fn interests(text: &Text, has_child: bool) -> Vec<Interest> {
    let is_implied = |interest| has_child && interest == Interest::Family;
    let liked =
        INTERESTS.iter().filter(|&&(interest, _, words)| is_implied(interest) || is_wanted(text, words));
    liked.map(|entry| entry.0).collect()
}

/// What follows the word for an interest or a diet that the text opens with.
pub(super) fn skip_taste(text: &str) -> Option<&str> {
    INTERESTS.iter().find_map(|entry| skip(text, entry.2)).or_else(|| skip_diet(text))
}
