//! How many people travel.

use super::{
    companions::{Kin, companions},
    numbers::{Number, in_figures},
    text::{Text, ends, skip, skip_back_optional, skip_optional, starts},
};

const LARGEST_PARTY: u32 = 500;
const OLDEST_CHILD: f64 = 12.0;
const EVERYONE: &str = "people|persons|person|ppl|pax|travellers|travelers|guests|of us";
const ADULTS: &str = "adults|adult|grown-ups|大人|おとな";
const CHILDREN: &str = "kids|kid|children|child|teens|teen|teenagers|teenager|toddler|toddlers|baby|infant|\
                        infants|sons|daughters|grandkids|grandchildren|子供|子ども|こども|幼児|乳児|小学生|\
                        中学生|高校生|赤ちゃん|息子|娘|孫|小人";
const OTHERS: &str = "friends|friend|students|seniors|colleagues|colleague|coworkers|guys|girls|boys|mates|\
                      teachers|teacher|chaperones|women|men|ladies|lads|buddies|cousins|sisters|brothers|\
                      grandparents|retirees|others";
/// 友達3人と is three besides the writer, but 友達3人で is three in all.
const OTHERS_JA: &str = "友達|友だち|友人|同僚|後輩|先輩|いとこ";
const TOTAL_BEFORE: &str = "計|全部で|全員で|総勢|あわせて|合わせて|含めて|入れて|total of";
const NOT_PEOPLE: &str = "day|days|night|nights|week|weeks|month|months|hours|weekend|-|/|:";
const ALONE: &str = "solo|alone|by myself|on my own|just me|only me|just myself|ひとり旅|ひとりで|ソロ|\
                     女ひとり|男ひとり|おひとり|単身|単独";

/// The people that a request counts in groups: "2 adults and 3 kids".
#[derive(Default)]
struct Groups {
    people: u32,
    has_adults: bool,
    has_children: bool,
    has_others: bool,
    /// The writer is not among those counted.
    joins_writer: bool,
}

pub(super) fn travellers(text: &Text, numbers: &[Number]) -> Option<u32> {
    let counts = || {
        numbers.iter().filter_map(|number| Some((number, number.count(LARGEST_PARTY).filter(|&n| n > 0)?)))
    };
    let is_total =
        |number: &Number| ends(number.before, TOTAL_BEFORE) && starts(number.after, "人|名|people");
    if let Some((_, total)) = counts().find(|(number, _)| is_total(number)) {
        return Some(total);
    }
    let (mut groups, names_children) = (Groups::default(), text.has(CHILDREN));
    for (number, count) in counts().filter(|(number, _)| !is_price_per_head(number)) {
        let is_parents = count == 2 && ends(number.before, "夫婦") && names_children;
        if !groups.add(number, count) && !is_parents && is_whole_party(number) {
            return Some(count);
        }
    }
    let companions = companions(text, numbers);
    let ages = numbers.iter().filter(|number| is_childs_age(number)).map(|_| 1).sum::<u32>();
    let mut party = groups.people;
    for kin in &companions {
        party = party.saturating_add(match kin {
            Kin::Partner | Kin::Several if groups.has_adults => 0,
            Kin::Adult | Kin::Pair if groups.has_adults && !text.has("plus my|plus our|+ my") => 0,
            Kin::Child | Kin::Children if groups.has_children => 0,
            Kin::Several if groups.has_others => 0,
            Kin::Partner | Kin::Adult | Kin::Child => 1,
            Kin::Pair => 2,
            Kin::Children if ages > 0 => ages,
            Kin::Children | Kin::Several => listed_ages(text).filter(|_| *kin == Kin::Children)?,
        });
    }
    let has_child =
        groups.has_children || companions.iter().any(|kin| matches!(kin, Kin::Child | Kin::Children));
    if party > 0 && !has_child {
        // 夫婦と5歳と2歳 counts the children by their ages.
        party = party.saturating_add(ages);
    }
    let adds_writer = groups.joins_writer || !companions.is_empty() || is_alone(text);
    Some(party.saturating_add((adds_writer && !groups.has_adults).into())).filter(|&party| party > 0)
}

impl Groups {
    /// Adds the number if it counts one kind of member.
    fn add(&mut self, number: &Number, count: u32) -> bool {
        let before = skip_back_optional(number.before, "が|は|my|our|the|:");
        let after = skip_optional(number.after, "young|small|little|other|close|good|of my|teenage");
        let counter = skip(number.after, "人|名");
        let is_bare = !starts(number.after, "歳|才|泊|日|年|月|ヶ月|か月|円|万|週") && count < 10;
        let counts = |words| {
            let is_japanese = !before.ends_with(|last: char| last.is_ascii());
            (is_japanese && (counter.is_some() || is_bare) && ends(before, words))
                || (after.starts_with(|first: char| first.is_ascii()) && starts(after, words))
        };
        let follows_writer = ends(before, "with|w/|me and|and|plus|+|&|taking|bringing");
        let is_couples = starts(after, "couples");
        let (is_adults, is_children) = (is_couples || counts(ADULTS), counts(CHILDREN));
        let is_others =
            counts(OTHERS) || (ends(before, OTHERS_JA) && counter.is_some_and(|rest| starts(rest, "と")));
        // "A friend recommended it" brings nobody along.
        let is_aside = number.is_article && !follows_writer && self.people == 0;
        if is_aside || !(is_adults || is_children || is_others) {
            return false;
        }
        self.joins_writer |= counter.is_some()
            || starts(skip_optional(after, OTHERS), "and i|and me")
            || (follows_writer && (self.people == 0 || !self.has_others));
        let couples = count + u32::from(starts(number.after, "other"));
        self.people = self.people.saturating_add(if is_couples { couples * 2 } else { count });
        self.has_adults |= is_adults;
        self.has_children |= is_children;
        self.has_others |= is_others;
        true
    }
}

/// How many ages "the kids (7 and 10)" lists.
fn listed_ages(text: &Text) -> Option<u32> {
    text.find(CHILDREN).take(8).find_map(|span| {
        let mut rest = skip_optional(skip(text.after(span.end), "(|aged|ages|, aged|, ages")?, "aged|ages");
        let mut count = 0;
        while let Some((_, after)) = in_figures(rest).filter(|(age, _)| *age < 20.0) {
            count += 1;
            rest = skip(after.trim_start(), ",|and|, and|&").unwrap_or_default();
        }
        (count > 0).then_some(count)
    })
}

/// ひとり on its own is a head count, and before a sum a price.
fn is_alone(text: &Text) -> bool {
    text.has(ALONE)
        || text.find("ひとり").any(|span| {
            let rest = &text.folded[span.end..];
            let is_apart = rest.is_empty() || rest.starts_with([' ', '、', '。']) || starts(rest, "です");
            is_apart && in_figures(rest.trim_start()).is_none_or(|(amount, _)| amount < 100.0)
        })
}

pub(super) fn has_young_child(numbers: &[Number]) -> bool {
    numbers.iter().any(is_childs_age)
}

fn is_childs_age(number: &Number) -> bool {
    number.value <= OLDEST_CHILD
        && starts(skip_optional(number.after, "-"), "歳|才|year old|year-old|years old|yo")
}

fn is_whole_party(number: &Number) -> bool {
    let is_bare = !starts(number.after, NOT_PEOPLE)
        && (number.after.is_empty()
            || starts(number.after, ",|.|!|?|\n|in|to|on|with|from|and|for|at|next|under"));
    !number.is_article
        && (starts(number.after, EVERYONE)
            || starts(number.after, "人|名")
            || (ends(number.before, "family of|group of|party of|travellers:|travelers:|people:|人数:"))
            || (ends(number.before, "for|we are|we're") && is_bare && number.value <= 20.0))
}

/// 1人10万円 and 一人あたり give a price, not a head count.
fn is_price_per_head(number: &Number) -> bool {
    let Some(after) = skip(number.after, "人|名") else { return false };
    let price = in_figures(after);
    starts(after, "あたり|当たり|当り|につき|気|前")
        || (number.value == 1.0 && price.is_some_and(|(amount, _)| amount >= 100.0))
}
