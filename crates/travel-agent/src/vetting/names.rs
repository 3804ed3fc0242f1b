//! Names in a model's words that the facts do not vouch for.

use travel::{Country, Lang};

use super::{is_among, is_latin, latin_words};

/// They look like names, yet claim nothing about the place.
const COMMON: &str = "I English Japanese ATM ATMs SIM eSIM Wi Fi WiFi QR PIN ID AM PM OK Visa Mastercard Day \
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday Mondays Fridays Saturdays Sundays January February March \
    April May June July August September October November December 英語 日本語 現地語 言語 外国語 単語 敬語 \
    ホテル レストラン カフェ フロント タクシー スタッフ チェックイン チェックアウト クレジットカード パスポート エリア \
    アプリ カード チップ メモ バス ロビー トイレ レート サービス スーツケース";
const VENUES: &str = "hotel hostel inn resort guesthouse lodge restaurant cafe café";
/// Before a venue, these describe it and do not name it.
const DESCRIPTIONS: &str = "a an the your their our my any each every one this that same or and at in of for from \
    to by with s nearby local good small large big busy quiet central cheap budget luxury popular reputable";
/// In Japanese, a run of katakana or kanji with one of these in it is a name.
const MARKS: &str = "ホテル レストラン カフェ 旅館 食堂 美術館 博物館 寺 宮殿 市場 広場 語";
const LODGING: [&str; 4] = ["ホテル", "旅館", "宿", "泊ま"];
/// Particles and the endings of modifiers. Any other hiragana before ホテル ends a name.
const JOINING_KANA: &str = "のはがをにでともやないるたらりてへばくかずき";

pub(super) struct Names {
    lang: Lang,
    /// Lower case, as are the `unverified`.
    facts: String,
    unverified: Vec<String>,
}

impl Names {
    pub(super) fn new(lang: Lang, facts: &str, unverified: &[String]) -> Self {
        let unverified: Vec<_> =
            unverified.iter().map(|name| name.trim().to_lowercase()).filter(|it| !it.is_empty()).collect();
        let facts = unverified.iter().fold(facts.to_lowercase(), |facts, name| facts.replace(name, "|"));
        Self { lang, facts, unverified }
    }

    pub(super) fn has_stranger(&self, sentence: &str) -> bool {
        let lower = sentence.to_lowercase();
        let mut clauses = sentence.split([':', '"', '“', '(']);
        sentence.contains("://")
            || lower.contains("www.")
            || self.unverified.iter().any(|name| lower.contains(name))
            || clauses.any(|clause| self.in_capitals(clause) || self.in_english(clause))
            || self.in_japanese(sentence)
    }

    fn is_known(&self, name: &str) -> bool {
        is_among(name, COMMON) || self.facts.contains(&name.to_lowercase())
    }

    /// A run of capitalised words has to be known whole, since known words can make an unknown hotel.
    fn in_capitals(&self, clause: &str) -> bool {
        let opener = latin_words(clause).next().filter(|_| self.lang == Lang::En);
        let is_name = |word: &&str| word.starts_with(char::is_uppercase) && !is_among(word, COMMON);
        clause.split(|it| !is_latin(it) && it != ' ').any(|phrase| {
            let words: Vec<_> = latin_words(phrase).collect();
            words.split(|word| !is_name(word)).any(|run| {
                // The first word of a clause is capitalised anyway.
                let rest = match run {
                    [first, rest @ ..] if opener.is_some_and(|it| std::ptr::eq(it, *first)) => rest,
                    _ => run,
                };
                let is_bare_venue = matches!(rest, [word] if is_among(word, VENUES));
                !self.is_known(&if is_bare_venue { run } else { rest }.join(" "))
            })
        })
    }

    /// What capitals do not show: a name that opens the clause, or one in lower case.
    fn in_english(&self, clause: &str) -> bool {
        let words: Vec<_> = latin_words(clause).collect();
        let Some(&first) = words.first() else { return false };
        let is_language =
            || Country::all().flat_map(|it| &it.languages).any(|language| language.name.en == first);
        let is_venue = words.get(1).is_some_and(|verb| is_among(verb, "is has offers makes"))
            && words[1..].iter().any(|word| is_among(word, VENUES) || is_among(word, "stay"));
        let names_venue = |pair: &[&str]| {
            is_among(pair[1], VENUES) && !is_among(pair[0], DESCRIPTIONS) && !self.is_known(&pair.join(" "))
        };
        (!self.is_known(first) && (is_venue || is_language())) || words[1..].windows(2).any(names_venue)
    }

    fn in_japanese(&self, sentence: &str) -> bool {
        let is_katakana = |it: char| matches!(it, 'ァ'..='ー');
        let is_marked =
            |run: &&str| MARKS.split(' ').any(|mark| run.contains(mark) && run.len() > mark.len());
        let marked = sentence.split(|it| !is_katakana(it) && !matches!(it, '一'..='鿿')).filter(is_marked);
        let is_lodging = LODGING.iter().any(|word| sentence.contains(word));
        let is_venue = is_lodging || MARKS.split(' ').any(|mark| sentence.contains(mark));
        let quoted = sentence.split(['「', '『']).skip(1).filter_map(|rest| rest.split(['」', '』']).next());
        let katakana = sentence.split(|it| !is_katakana(it)).filter(|_| is_lodging);
        let ends_name = |it: char| matches!(it, 'ぁ'..='ゖ') && !JOINING_KANA.contains(it);
        let mut venues = ["ホテル", "旅館"].into_iter().flat_map(|word| sentence.match_indices(word));
        marked.chain(quoted.filter(|_| is_venue)).chain(katakana).any(|name| !self.is_known(name))
            || venues.any(|(at, _)| sentence[..at].ends_with(ends_name))
    }
}
