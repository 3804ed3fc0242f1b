//! A plan as the Markdown of an answer.

mod costs;
mod days;
mod words;

pub(super) use self::{
    days::{day_title, journey},
    words::{date_range, duration, list, nights, people, short_date},
};
use super::{Details, Origin, Plan, Stay};
use crate::guide::Guide;
use crate::{Lang, markdown::plain};

/// The answer being written. Map addresses are held back for the end, where they do not break up the lines.
struct Page<'a> {
    plan: &'a Plan,
    lang: Lang,
    text: String,
    maps: Vec<&'a str>,
}

impl Plan {
    /// For a place under a `##` heading.
    pub fn to_markdown(&self) -> String {
        let mut page = Page { plan: self, lang: self.lang, text: String::new(), maps: Vec::new() };
        page.summary();
        page.days();
        page.left_out();
        page.stays();
        page.costs();
        page.section(self.lang.pick("基本情報", "Good to know"), self.practical.iter().map(|it| plain(it)));
        page.section(
            self.lang.pick("AIモデルが記憶から挙げた場所（未確認）", "From the model's memory (unverified)"),
            self.unverified.iter().map(|it| plain(it)),
        );
        page.sources();
        page.text.trim_start().to_owned()
    }
}

impl<'a> Page<'a> {
    fn paragraph(&mut self, text: &str) {
        self.text += &format!("\n{text}\n");
    }

    fn bullets(&mut self, items: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = items.into_iter().map(|item| format!("- {item}")).collect();
        if !lines.is_empty() {
            self.paragraph(&lines.join("\n"));
        }
    }

    fn heading(&mut self, heading: &str) {
        self.paragraph(&format!("### {heading}"));
    }

    /// Left out when it has no items.
    fn section(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let items: Vec<_> = items.into_iter().collect();
        if !items.is_empty() {
            self.heading(heading);
            self.bullets(items);
        }
    }

    fn map_link(&mut self, url: &'a str) -> String {
        self.maps.push(url);
        format!("[{}]", self.map_label(self.maps.len()))
    }

    fn map_label(&self, number: usize) -> String {
        say!(self.lang, "地図{number}", "map {number}")
    }

    fn summary(&mut self) {
        let (plan, lang) = (self.plan, self.lang);
        let (title, party) = (plain(&plan.title), people(plan.travellers, lang));
        self.paragraph(&say!(lang, "**{title}・{party}**", "**{title}, {party}**"));
        if plan.stays.len() > 1 {
            let stays: Vec<_> = plan.stays.iter().map(|stay| stay_label(stay, lang)).collect();
            self.paragraph(&stays.join(" → "));
        }
        if !plan.assumptions.is_empty() {
            let assumed = plain(&plan.assumptions.join(lang.pick("、", "; ")));
            self.paragraph(&say!(lang, "前提：{assumed}としています。", "Assumed: {assumed}."));
        }
        self.bullets(plan.notes.iter().map(|note| plain(note)));
    }

    fn left_out(&mut self) {
        let (plan, lang) = (self.plan, self.lang);
        let line = |stay: &Stay| {
            let in_town = stay.left_out.iter().map(|name| plain(name));
            let away = stay.day_trips_left_out.iter().map(|name| plain(name));
            let away = away.map(|name| say!(lang, "{name}（郊外）", "{name} (day trip)"));
            let names = in_town.chain(away).collect::<Vec<_>>().join(lang.pick("、", ", "));
            let town = plain(&stay.town);
            (!names.is_empty()).then(|| say!(lang, "{town}：{names}", "{town}: {names}"))
        };
        self.section(lang.pick("時間があれば", "With more time"), plan.stays.iter().filter_map(line));
    }

    fn stays(&mut self) {
        let (plan, lang) = (self.plan, self.lang);
        let mut items = Vec::new();
        for stay in plan.stays.iter().filter(|stay| stay.nights > 0) {
            let area = match &stay.area {
                Some(area) => plain(area),
                None if stay.hotels.is_empty() => {
                    say!(lang, "宿の情報はありません。", "No hotels or areas are known.")
                }
                None => say!(lang, "Wikivoyage掲載の宿です。", "As listed on Wikivoyage."),
            };
            let label = stay_label(stay, lang);
            let mut item = say!(lang, "{label}：{area}", "{label}: {area}");
            for hotel in &stay.hotels {
                let tier =
                    hotel.tier.map_or(lang.pick("価格帯不明", "Unclassed"), |tier| tier.name(lang));
                let (name, map) = (plain(&hotel.name), self.map_link(&hotel.map_url));
                let details =
                    hotel.details.iter().map(|it| format!(" {}", details(it, lang))).collect::<String>();
                item += &say!(
                    lang,
                    "\n  - {tier}：**{name}**{details} 〔Wikivoyage〕 {map}",
                    "\n  - {tier}: **{name}**{details} (Wikivoyage) {map}"
                );
            }
            items.push(item);
        }
        self.section(lang.pick("宿泊", "Where to stay"), items);
    }

    fn sources(&mut self) {
        let (plan, lang) = (self.plan, self.lang);
        let mut items = plan.credits.clone();
        let has_guide_text = plan.stays.iter().any(|stay| stay.area.is_some());
        if has_guide_text || plan.stops().any(|stop| stop.origin == Origin::Guide || stop.top) {
            let guide = Guide::credit(lang);
            items.push(match plan.credits.is_empty() {
                true => {
                    say!(lang, "{guide}。人による確認はしていません。", "{guide}; no person has checked it.")
                }
                false => say!(
                    lang,
                    "{guide}。両方に載っている場所の説明と、泊まるエリアも内蔵ガイドによります。",
                    "{guide}, which also describes the places found in both, and the areas to stay in.",
                ),
            });
        }
        self.section(lang.pick("出典", "Sources"), items);
        let maps =
            self.maps.iter().zip(1..).map(|(url, number)| format!("[{}]: {url}", self.map_label(number)));
        let maps = maps.collect::<Vec<_>>().join("\n");
        if !maps.is_empty() {
            self.paragraph(&maps);
        }
    }
}

fn stay_label(stay: &Stay, lang: Lang) -> String {
    let (town, nights) = (plain(&stay.town), nights(stay.nights, lang));
    say!(lang, "{town}（{nights}）", "{town} ({nights})")
}

fn details(details: &Details, lang: Lang) -> String {
    let hours = details.hours.as_deref().map(plain).map(|it| say!(lang, "営業時間 {it}", "Hours: {it}"));
    let facts: Vec<_> = hours.into_iter().chain(details.price.as_deref().map(plain)).collect();
    let facts = facts.join(lang.pick("、", "; "));
    let edited = details.edited.strftime(lang.pick("%Y年%-m月", "%b %Y"));
    say!(lang, "{facts}（{edited}時点）", "{facts} (as of {edited})")
}
