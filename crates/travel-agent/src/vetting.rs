//! A model's advice, sentence by sentence, so that nothing it makes up passes as a fact.
//!
//! A sentence that states a sum, a rate, the currency or the official language is left out, since
//! code has printed those. One that names something that the facts do not is marked unverified.

use travel::{Currency, Lang};

use crate::Brief;

const RESERVED_CLAIMS: [&str; 8] = [
    "official language",
    "national language",
    "official currency",
    "currency is",
    "公用語",
    "国語は",
    "法定通貨",
    "通貨は",
];
const MONEY_SIGNS: &str = "$€£¥￥₩฿₹₫₺円";
const MONEY_WORDS: [&str; 8] = ["dollar", "euro", "yen", "cent", "rate", "price", "cost", "buck"];
const JAPANESE_MONEY_WORDS: [&str; 6] = ["ドル", "ユーロ", "レート", "料金", "価格", "為替"];
const LARGE_NUMBERS: [&str; 6] = ["hundred", "thousand", "million", "百", "千", "万"];
/// Capitalised, yet no claim about the place.
const COMMON_NAMES: &str = "I English Japanese ATM ATMs SIM eSIM Wi Fi WiFi QR PIN ID AM PM OK Visa Mastercard Day \
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday Mondays Fridays Saturdays Sundays January February March \
    April May June July August September October November December 英語 日本語 現地語 言語 外国語 単語 敬語";
/// In Japanese, a run of katakana or kanji with one of these in it is a name.
const NAME_MARKS: [&str; 12] = [
    "ホテル",
    "レストラン",
    "カフェ",
    "旅館",
    "食堂",
    "美術館",
    "博物館",
    "寺",
    "宮殿",
    "市場",
    "広場",
    "語",
];

pub(crate) struct Vetter {
    lang: Lang,
    /// Lower case.
    facts: String,
    /// What the trip's currencies are called, in lower case.
    money_names: Vec<String>,
    pending: String,
    /// The list marker of a sentence that was left out, for the next one in its line.
    marker: Option<String>,
    line_is_open: bool,
    pub left_out: usize,
}

impl Vetter {
    pub(crate) fn new(brief: &Brief, facts: String) -> Self {
        let local =
            brief.request.destinations.iter().flat_map(|place| place.country.currencies.iter().copied());
        let asked = brief.request.conversion.iter().flat_map(|it| [it.from, it.to]);
        Self::for_currencies(brief.lang, &facts, local.chain(asked).chain([brief.home.currency]))
    }

    fn for_currencies(lang: Lang, facts: &str, currencies: impl Iterator<Item = &'static Currency>) -> Self {
        let names = currencies.flat_map(|currency| [Lang::En, Lang::Ja].map(|lang| currency.name.get(lang)));
        let money_names =
            names.filter_map(|name| name.rsplit([' ', '・']).next()).map(str::to_lowercase).collect();
        let facts = facts.to_lowercase();
        Self {
            lang,
            facts,
            money_names,
            pending: String::new(),
            marker: None,
            line_is_open: false,
            left_out: 0,
        }
    }

    /// Returns the sentences that this piece completes.
    pub(crate) fn push(&mut self, piece: &str) -> String {
        self.pending.push_str(piece);
        let mut vetted = String::new();
        while let Some(end) = sentence_end(&self.pending) {
            let sentence: String = self.pending.drain(..end).collect();
            vetted.push_str(&self.vet(&sentence));
        }
        vetted
    }

    pub(crate) fn finish(&mut self) -> String {
        let rest = std::mem::take(&mut self.pending);
        self.vet(&rest)
    }

    fn vet(&mut self, sentence: &str) -> String {
        // A heading could pass for a section of facts.
        let sentence = if self.line_is_open { sentence } else { sentence.trim_start_matches('#') };
        let (marker, rest) = sentence.split_at(if self.line_is_open { 0 } else { marker_length(sentence) });
        let (words, gap) = rest.split_at(rest.trim_end().len());
        let ends_line = gap.contains('\n');
        let marker = self.marker.take().unwrap_or_else(|| marker.to_owned());
        if self.states_a_fact(words) {
            self.left_out += 1;
            self.marker = (!ends_line && !self.line_is_open).then_some(marker);
            let closes_line = ends_line && std::mem::take(&mut self.line_is_open);
            return if closes_line { "\n".into() } else { String::new() };
        }
        if words.is_empty() && !self.line_is_open {
            return gap.to_owned();
        }
        self.line_is_open = !ends_line;
        let mark = if self.names_a_stranger(words) {
            self.lang.pick("［未確認］", " [unverified]")
        } else {
            ""
        };
        format!("{marker}{words}{mark}{gap}")
    }

    fn states_a_fact(&self, sentence: &str) -> bool {
        let lower = sentence.to_lowercase();
        let is_money_word = |word: &str| {
            let singular = word.to_lowercase();
            let singular = singular.strip_suffix('s').unwrap_or(&singular);
            let is_code = word.chars().all(|it| it.is_ascii_uppercase()) && Currency::by_code(word).is_some();
            is_code || MONEY_WORDS.contains(&singular) || self.money_names.iter().any(|name| name == singular)
        };
        let mut japanese =
            JAPANESE_MONEY_WORDS.into_iter().chain(self.money_names.iter().map(String::as_str));
        let is_about_money = sentence.contains(|it| MONEY_SIGNS.contains(it))
            || latin_words(sentence).any(is_money_word)
            || japanese.any(|word| !word.is_ascii() && sentence.contains(word));
        let has_figure =
            sentence.contains(char::is_numeric) || LARGE_NUMBERS.iter().any(|it| lower.contains(it));
        (is_about_money && has_figure) || RESERVED_CLAIMS.iter().any(|claim| lower.contains(claim))
    }

    fn names_a_stranger(&self, sentence: &str) -> bool {
        let is_known = |name: &str| {
            COMMON_NAMES.split(' ').any(|it| it == name) || self.facts.contains(&name.to_lowercase())
        };
        // The first word of a clause is capitalised anyway.
        let opens_clause = usize::from(self.lang == Lang::En);
        let clauses = sentence.split([':', '"', '“', '(']);
        let mut capitalised = clauses.flat_map(|clause| latin_words(clause).skip(opens_clause));
        let is_name_letter = |it: char| matches!(it, 'ァ'..='ー' | '一'..='鿿');
        let is_marked =
            |run: &&str| NAME_MARKS.iter().any(|mark| run.contains(mark) && run.len() > mark.len());
        let quoted = sentence.split('「').skip(1).filter_map(|rest| Some(rest.split_once('」')?.0));
        let is_venue = NAME_MARKS.iter().any(|mark| sentence.contains(mark));
        sentence.contains("://")
            || capitalised.any(|word| word.starts_with(char::is_uppercase) && !is_known(word))
            || (sentence.split(|it| !is_name_letter(it)).filter(is_marked).chain(quoted.filter(|_| is_venue)))
                .any(|name| !is_known(name))
    }
}

fn latin_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !(letter.is_alphabetic() && letter < 'ʰ')).filter(|word| !word.is_empty())
}

/// The length of a leading `- `, `* ` or `1. `, with its indentation.
fn marker_length(line: &str) -> usize {
    let rest = line.trim_start_matches(' ');
    let numbered = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    let after = if numbered.len() < rest.len() {
        numbered.strip_prefix(". ")
    } else {
        rest.strip_prefix("- ").or(rest.strip_prefix("* "))
    };
    line.len() - after.unwrap_or(rest).len()
}

fn sentence_end(text: &str) -> Option<usize> {
    let start = marker_length(text);
    text[start..].char_indices().find_map(|(at, letter)| {
        let end = start + at + letter.len_utf8();
        match letter {
            '\n' | '。' | '！' | '？' => Some(end),
            '.' | '!' | '?' => text[end..].starts_with(' ').then_some(end + 1),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same whether the advice comes whole or a letter at a time.
    #[track_caller]
    fn check(lang: Lang, advice: &str, expected: &str) {
        let facts = "Samarkand Registan Uzbek サマルカンド レギスタン広場 ウズベク語";
        for size in [1, usize::MAX] {
            let mut vetter = Vetter::for_currencies(lang, facts, Currency::by_code("UZS").into_iter());
            let letters: Vec<char> = advice.chars().collect();
            let vetted: String =
                letters.chunks(size).map(|piece| vetter.push(&String::from_iter(piece))).collect();
            assert_eq!(vetted + &vetter.finish(), expected);
        }
    }

    #[test]
    fn sound_advice_passes_unchanged() {
        let english =
            "1. See the Registan at 8 am. Use ATMs in Samarkand.\n\n2. **Cash:** Carry small som notes.\n";
        check(Lang::En, english, english);
        let japanese =
            "- レギスタン広場は朝8時がおすすめです。タクシーはアプリで呼べます。\n- 英語はホテルで通じます。";
        check(Lang::Ja, japanese, japanese);
    }

    #[test]
    fn figures_and_reserved_claims_are_left_out() {
        check(
            Lang::En,
            "- 1 USD is 7 UZS. Carry cash.\n- Tea is $0.50.\n- Go early. A taxi is 5,000 som.\n",
            "- Carry cash.\n- Go early. \n",
        );
        check(Lang::En, "The official language is French. Expect ten thousand soms. Smile.", "Smile.");
        check(
            Lang::Ja,
            "- 公用語はフランス語です。\n- １スムは９９円です。現金が便利です。\n",
            "- 現金が便利です。\n",
        );
    }

    #[test]
    fn names_from_memory_are_marked() {
        check(
            Lang::En,
            "Stay at the Grand Mirage Hotel. Most speak French.",
            "Stay at the Grand Mirage Hotel. [unverified] Most speak French. [unverified]",
        );
        check(
            Lang::Ja,
            "グランド・ミラージュ・ホテルが便利です。\nフランス語が通じます。",
            "グランド・ミラージュ・ホテルが便利です。［未確認］\nフランス語が通じます。［未確認］",
        );
        check(Lang::Ja, "ホテルは「まぼろし」が便利です。", "ホテルは「まぼろし」が便利です。［未確認］");
        check(Lang::En, "## Money\n", " Money\n");
    }
}
