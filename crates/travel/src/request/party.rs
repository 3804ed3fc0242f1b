//! How many people travel.

use super::{
    numbers::{Number, in_figures},
    text::{Text, ends, skip, skip_back_optional, skip_optional, starts},
};

const LARGEST_PARTY: u32 = 500;
const OLDEST_CHILD: f64 = 12.0;
const EVERYONE: &str = "people|persons|person|ppl|pax|travellers|travelers|guests|of us";
const MEMBERS: &str = "adults|adult|kids|kid|children|child|teens|teenagers|toddler|toddlers|baby|friends|\
                       friend|students|seniors|colleagues|sons|daughters|guys|girls|mates";
const MEMBERS_JA: &str = "大人|おとな|子供|子ども|こども|幼児|小学生|中学生|高校生|赤ちゃん";
const NOT_PEOPLE: &str = "day|days|night|nights|week|weeks|month|months|hours|weekend|-|/|:";
const PAIR: &str = "honeymoon|as a couple|for a couple|are a couple|we're a couple|couple's|couples trip|\
                    my wife|my husband|my partner|my girlfriend|my boyfriend|my gf|my bf|my fiance|\
                    my fiancee|with a friend|夫婦|カップル|新婚|ハネムーン|ふたり|彼女と|彼氏と|恋人と|\
                    妻と|夫と|母と|父と|娘と|息子と|母を連れ|父を連れ|the wife|the husband|hubby|+ wife|\
                    + husband|and wife|and husband|with wife|with husband|we're both|we are both|both of us";
const COMPANION: &str = "my friend|my mum|my mom|my mother|my dad|my father|my sister|my brother|my son|\
                         my daughter";
const ALONE: &str = "solo|alone|by myself|on my own|just me|ひとり旅|ひとりで|ソロ";

pub(super) fn travellers(text: &Text, numbers: &[Number]) -> Option<u32> {
    let (mut members, mut counts_adults, mut accompanies) = (0_u32, false, false);
    let names_members = text.has(MEMBERS_JA);
    for number in numbers {
        let Some(count) = number.count(LARGEST_PARTY).filter(|&count| count > 0) else { continue };
        let before = skip_back_optional(number.before, "が|は|my|our");
        let after_ja = skip(number.after, "人|名").filter(|_| !is_price_per_head(number));
        let is_member = match after_ja {
            Some(after) => {
                ends(before, MEMBERS_JA) || (starts(after, "と") && ends(before, "友達|友人|同僚"))
            }
            None => starts(skip_optional(number.after, "young|small|little|other"), MEMBERS),
        };
        if starts(number.after, "couples") {
            members = members.saturating_add(count * 2);
            counts_adults = true;
        } else if is_member {
            members = members.saturating_add(count);
            counts_adults |= starts(number.after, "adult|adults") || ends(before, "大人|おとな");
            accompanies |= after_ja.is_some() || ends(before, "with|w/|me and|and|plus");
        } else if after_ja.is_some() || is_whole_party(number) {
            let is_couple_with_children = count == 2 && ends(before, "夫婦") && names_members;
            if !is_couple_with_children {
                return Some(count);
            }
        }
    }
    let speakers = match () {
        () if text.has("with my parents|taking my parents|両親と|両親を連れ") => Some(3),
        () if text.has(PAIR) || has_companion(text) => Some(2),
        () if text.has(ALONE) || accompanies => Some(1),
        () => None,
    };
    if members == 0 && speakers.is_some() && names_members {
        // 5歳と2歳の子ども counts the children by their ages.
        members = numbers.iter().filter(|number| is_childs_age(number)).map(|_| 1).sum();
    }
    match members {
        0 => speakers,
        _ if counts_adults => Some(members.saturating_add(text.has("子供と|子どもと|赤ちゃんと").into())),
        _ if members == 1 && text.has("with a friend") => Some(2),
        _ => Some(members.saturating_add(speakers.unwrap_or(0))),
    }
}

pub(super) fn has_young_child(numbers: &[Number]) -> bool {
    numbers.iter().any(is_childs_age)
}

fn is_childs_age(number: &Number) -> bool {
    number.value <= OLDEST_CHILD
        && starts(skip_optional(number.after, "-"), "歳|才|year old|year-old|years old|yo")
}

/// "With my sister" or "Anna and I are going", but not "visiting my sister".
fn has_companion(text: &Text) -> bool {
    text.find(COMPANION).any(|span| ends(text.before(span.start), "with|w/|taking|bringing|me and"))
        || text.find("and i").any(|span| {
            let subject =
                text.before(span.start).trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
            let subject = subject.trim_end_matches(' ');
            subject.is_empty() || ends(subject, ".|!|\n|my") || ends(subject, COMPANION)
        })
}

fn is_whole_party(number: &Number) -> bool {
    let is_bare = !starts(number.after, NOT_PEOPLE)
        && (number.after.is_empty()
            || starts(number.after, ",|.|!|?|\n|in|to|on|with|from|and|for|at|next|under"));
    !number.is_article
        && (starts(number.after, EVERYONE)
            || (ends(number.before, "family of|group of|party of|travellers:|travelers:|people:|人数:"))
            || (ends(number.before, "for|we are|we're") && is_bare && number.value <= 20.0))
}

/// 1人10万円 and 一人あたり give a price, not a head count.
fn is_price_per_head(number: &Number) -> bool {
    let after = skip_optional(number.after, "人|名");
    let price = in_figures(after);
    starts(after, "あたり|当たり|当り|につき|気|前")
        || (number.value == 1.0 && price.is_some_and(|(amount, _)| amount >= 100.0))
}
