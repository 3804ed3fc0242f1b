//! The skill's tags and examples. A host that has no model routes by them, and shows the first few.

#[rustfmt::skip]
pub(crate) const TAGS: &[&str] = &[
    "travel", "itinerary", "sights", "budget", "trip", "plan", "visit", "holiday", "vacation", "sightseeing",
    "attractions", "hotel", "stay", "tour", "nights", "days in", "week in", "weekend", "things to do",
    "want to go", "schedule", "route", "getaway", "honeymoon", "backpacking", "city break", "fortnight",
    "two weeks", "3 days", "days around", "going to", "heading to", "flying to", "to see", "worth seeing",
    "must-see", "what to do", "explore", "landmarks", "museums", "temples", "beaches", "hiking", "hostel",
    "accommodation",
    "旅程", "観光", "ホテル", "予算", "旅行", "計画", "プラン", "日程", "名所", "泊", "日間", "日帰り",
    "行きたい", "見どころ", "見所", "モデルコース", "週末", "旅", "ルート", "コース", "スケジュール", "回り",
    "回る", "巡り", "巡る", "めぐり", "行く", "行き先", "行って", "訪れ", "滞在", "宿", "週間", "連休",
    "夏休み", "冬休み", "春休み", "年末年始", "ゴールデンウィーク", "ハネムーン", "スポット", "世界遺産",
    "温泉", "美術館", "博物館",
];

pub(crate) const EXAMPLES: &[&str] = &[
    "3 days in Lisbon",
    "What should we see in Vienna?",
    "ウズベキスタンへの一泊の旅行を計画してください。",
];
