//! The skill's tags and examples. A host that has no model routes by them, and shows the first few.

#[rustfmt::skip]
pub(crate) const TAGS: &[&str] = &[
    "travel", "food", "dishes", "eat", "cuisine", "meal", "breakfast", "lunch", "dinner", "dining", "cafe",
    "vegetarian", "vegan", "halal", "hungry", "supper", "brunch", "snack", "dessert", "drink", "specialty",
    "speciality", "delicacy", "delicious", "tasty", "foodie", "menu", "bar", "bakery", "coffee", "wine",
    "beer", "seafood", "sushi", "noodles", "pizza", "tapas", "steak", "gluten", "kosher", "diet",
    "料理", "レストラン", "グルメ", "名物", "食事", "食べ", "ランチ", "ディナー", "朝食", "昼食", "夕食",
    "屋台", "ベジタリアン", "おいしい", "美味しい", "食う", "ごはん", "ご飯", "めし", "飯", "店", "食堂",
    "居酒屋", "カフェ", "スイーツ", "お酒", "飲み", "うまい", "絶品", "ご当地", "寿司", "ラーメン", "焼肉",
    "海鮮", "麺", "ヴィーガン", "ビーガン", "ハラール", "お腹",
];

pub(crate) const EXAMPLES: &[&str] = &["What should I eat in Hanoi?", "台北でおすすめの料理は？"];
