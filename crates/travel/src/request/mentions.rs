//! Finding the names of places in running text.

use std::ops::Range;

use super::{
    spelling::{flags, misspelt},
    tastes::skip_taste,
    text::{Text, is_katakana, joins, skip, starts},
};
use crate::{
    Place,
    fold::name_key,
    gazetteer::{is_name, is_ordinary_word, places_with_key, some_name_starts_with},
};

const LONGEST_NAME_BYTES: usize = 120;
/// Katakana words that are run together with a name, as in ハワイツアー.
const COMPOUND_WORDS: &str = "ツアー|プラン|ホテル|リゾート|ステイ|ドライブ|クルーズ|ハネムーン|\
                              ファミリー|トランジット|モデルコース|ガイド|エリア|ディズニー|スキー|ゴルフ|\
                              ストップオーバー|プチ|ソロ|レストラン|マラソン|フェス|カーニバル|\
                              クリスマス|ライブ|ワーホリ|ホームステイ|グランプリ";
/// Words that some town happens to be called, or that start with a place's name.
const NOT_PLACES: &str = "高山病|日光浴|北京ダック|上海蟹|日本酒|日本食|日本海|日本庭園|日本語|観光|温泉|自然|文化|大人|中央|高原|海岸|\
                          空港|平和|東西|南北|ホテル|プラン|ツアー|リゾート|バス|プール|カレー|パーク|\
                          センター|マーケット|ビザ|ベスト|コース|シティ|ゴルフ|スパ|サンド|ロスト|メイン|\
                          ルート|タワー|セール|デート|レート|パン|バー|ビール|south america|north america|\
                          central america|latin america|南アメリカ|北アメリカ|asia|アジア|europe|\
                          ヨーロッパ|africa|アフリカ|eid|ramadan|bbq|airbnb|asap|ok|hi|gw|pax|visa|\
                          golden week|jfk museum|jfk library";
const CALENDAR_WORDS: &str = "spring|summer|winter|easter|christmas|jan|feb|mar|march|apr|may|jun|jul|aug|\
                              august|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun";
const JAPANESE_SUFFIXES: &str = "島|諸島|市内|市|県|州|府|地方|周辺|近郊|国内|国際空港|空港|駅|温泉|遺跡|\
                                 神殿|方面|あたり|共和国|王国";

/// A name in the text, with everything it may stand for.
pub(super) struct Mention {
    pub(super) span: Range<usize>,
    /// Where the name ends once a suffix such as 島 or "airport" is included.
    pub(super) end: usize,
    /// The likeliest first; never empty.
    pub(super) candidates: Vec<Place>,
    pub(super) is_ordinary_word: bool,
}

/// The longest name at each point, in order.
pub(super) fn mentions(text: &Text) -> Vec<Mention> {
    let folded = text.folded.as_str();
    let mut found: Vec<Mention> = Vec::new();
    let (mut start, mut last_word_end) = (0, 0);
    while let Some(first) = folded[start..].chars().next() {
        let rest = &folded[start..];
        let can_start = first.is_alphabetic() && (start == last_word_end || !splits_word(folded, start));
        if !can_start {
            start += first.len_utf8();
            continue;
        }
        let name = longest_name(folded, start);
        let word = (name.is_some() || is_katakana(first)).then(|| other_word_end(text, rest)).flatten();
        match (name, word) {
            (Some((end, key)), word) if word.is_none_or(|word_end| word_end < end) => {
                let candidates = places_with_key(&key);
                let suffix = skip(&folded[end..], JAPANESE_SUFFIXES)
                    .or_else(|| skip(text.after(end), "airport|city|island|area"));
                if !candidates.is_empty() {
                    let full_end = suffix.map_or(end, |rest| text.offset_of(rest));
                    // "LAX" is the airport, whatever "lax" means.
                    let is_code =
                        key.len() == 3 && text.is_capital(start + 2) && candidates[0].is_well_known();
                    found.push(Mention {
                        span: start..end,
                        end: full_end,
                        candidates,
                        is_ordinary_word: is_ordinary_word(&key) && !is_code,
                    });
                }
                (start, last_word_end) = (end, end);
            }
            (_, Some(end)) if !splits_word(folded, end) || longest_name(folded, end).is_some() => {
                (start, last_word_end) = (end, end)
            }
            _ => {
                let unlisted = misspelt(text, start).filter(|_| other_word_end(text, rest).is_none());
                start = unlisted.as_ref().map_or(start + first.len_utf8(), |mention| mention.end);
                found.extend(unlisted);
            }
        }
    }
    // Beside a name, a flag may be the writer's own.
    if found.iter().all(|mention| mention.is_ordinary_word && !mention.candidates[0].is_well_known()) {
        found.append(&mut flags(text));
        found.sort_by_key(|mention| mention.span.start);
    }
    found
}

fn other_word_end(text: &Text, rest: &str) -> Option<usize> {
    let lists = [NOT_PLACES, COMPOUND_WORDS, CALENDAR_WORDS];
    let after = lists.iter().find_map(|words| skip(rest, words)).or_else(|| skip_taste(rest))?;
    Some(text.before(text.offset_of(after)).len())
}

fn longest_name(folded: &str, start: usize) -> Option<(usize, String)> {
    names_from(folded, start).into_iter().rev().find(|&(end, _)| {
        let rest = &folded[end..];
        // タイ is no place in タイムズスクエア, but パリ is one in パリロンドン and パリグルメ.
        !splits_word(folded, end)
            || starts(rest, COMPOUND_WORDS)
            || skip_taste(rest).is_some()
            || names_from(folded, end).iter().any(|(next_end, key)| {
                let is_known = |key| places_with_key(key).first().is_some_and(Place::is_well_known);
                !splits_word(folded, *next_end)
                    && is_known(key)
                    && folded[start..end] != folded[end..*next_end]
            })
    })
}

fn names_from(folded: &str, start: usize) -> Vec<(usize, String)> {
    let mut names = Vec::new();
    for (offset, letter) in folded[start..].char_indices() {
        let end = start + offset + letter.len_utf8();
        if offset > LONGEST_NAME_BYTES || letter == '\n' {
            break;
        }
        if joins(&folded[..end], &folded[end..]) || " -・=(.'&".contains(letter) {
            continue;
        }
        let key = name_key(&folded[start..end]);
        if !some_name_starts_with(&key) {
            break;
        }
        let is_city_break = key.ends_with(" city") && folded[end..].starts_with(" break");
        if is_name(&key)
            && !is_city_break
            && letter != '/'
            && (letter != ')' || folded[start..end].contains('('))
        {
            names.push((end, key));
        }
    }
    names
}

fn splits_word(folded: &str, offset: usize) -> bool {
    let (left, right) = folded.split_at(offset);
    joins(left, right) || (left.ends_with(is_katakana) && right.starts_with(is_katakana))
}
