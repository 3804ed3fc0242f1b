//! Finding the user's own words in a prompt that also carries other agents' answers.

use super::{mentions::mentions, text::Text};
use crate::{Lang, fold::fold};

/// Labels that only an orchestrator writes.
const USER_LABELS: &str = "user request|user's request|users request|the user's request|original request|\
                           original user request|user query|user question|user prompt|user input|\
                           user message|the user asked|user|ユーザーの依頼|ユーザーからの依頼|\
                           ユーザーのリクエスト|ユーザーリクエスト|ユーザーの要望|ユーザーの質問|\
                           ユーザーの入力|ユーザー入力|ユーザの依頼|ユーザー|元の依頼|元のリクエスト|\
                           利用者の依頼|旅行者の依頼|traveller's request|traveler's request";
/// Labels that a person might also put in a request of their own.
const PLAIN_LABELS: &str = "request|query|question|prompt|task|依頼|依頼内容|リクエスト|質問|要望";
const AGENT_WORDS: &str = "agent|planner|blackboard|earlier answers|previous answers|previous results|\
                           assistant|エージェント|プランナー|黒板|これまでの回答|前の回答";
const ANSWER_WORDS: &str = "day 1|day 2|1日目|2日目|official language|exchange rate|here is|here's|\
                            i recommend|公用語|為替レート|おすすめです|ご提案|いかがでしょう";
const TRIP_WORDS: &str = "plan|trip|itinerary|travel|visit|days|night|nights|week|weekend|旅|泊|日間|\
                          日帰り|計画|プラン|行きたい";
const FIRST_PERSON: &str = "my|our|i'm|we're|we've|we are|i want|私|僕|たいです|予定です";
const AFTERTHOUGHT: &str = "also|too|as well|あと、|それから|ちなみに";
const FEWEST_PLACES_IN_ANSWERS: usize = 4;
const DECORATION: [char; 13] = ['#', '*', '_', '[', ']', '【', '】', '<', '>', '=', '-', ' ', '■'];
const SHORTEST_ANSWER_BYTES: usize = 200;

/// The user's own words: all of an ordinary request, or the end of another orchestrator's blackboard.
///
/// They follow the last label such as `User request:`. Without one they are the last paragraph, provided
/// that what comes before reads as agents' answers.
pub fn users_words(prompt: &str) -> &str {
    let prompt = prompt.trim();
    if let Some((_, words)) = split_at_label(prompt, USER_LABELS) {
        return words;
    }
    let split = split_at_label(prompt, PLAIN_LABELS).or_else(|| split_last_paragraph(prompt));
    split.filter(|(earlier, words)| are_answers(earlier, words)).map_or(prompt, |(_, words)| words)
}

fn split_at_label<'a>(prompt: &'a str, labels: &str) -> Option<(&'a str, &'a str)> {
    let mut start = prompt.len();
    for line in prompt.split_inclusive('\n').rev() {
        start -= line.len();
        let head = line.split_inclusive([':', '：', '】', ']', '>']).next().unwrap_or(line);
        let label = fold(head).replace('_', " ");
        let label = label.trim().trim_end_matches(':').trim_matches(DECORATION);
        if labels.split('|').any(|known| known == label) {
            let words =
                until_next_section(prompt[start + head.len()..].trim_start_matches(['*', ':', '：']).trim());
            if !words.is_empty() {
                return Some((&prompt[..start], words));
            }
        }
    }
    None
}

/// Some orchestrators put the request first, or close it with a tag.
fn until_next_section(words: &str) -> &str {
    let words = words.split("</").next().unwrap_or_default();
    let mut end = 0;
    for line in words.split_inclusive('\n') {
        if end > 0 && is_agent_heading(line) {
            break;
        }
        end += line.len();
    }
    words[..end].trim()
}

/// The last paragraph, or only its last line where an answer runs right up to it.
fn split_last_paragraph(prompt: &str) -> Option<(&str, &str)> {
    let is_text = |line: &&str| !line.trim().trim_matches(DECORATION).is_empty();
    let length: usize = prompt.split_inclusive('\n').rev().take_while(is_text).map(str::len).sum();
    let (earlier, paragraph) = prompt.split_at(prompt.len() - length);
    let Some((above, last_line)) = paragraph.rsplit_once('\n') else {
        return (length > 0).then(|| (earlier, paragraph.trim()));
    };
    let is_answer_above = above.len() >= SHORTEST_ANSWER_BYTES
        || above.lines().any(|line| line.starts_with(['#', '-', '*', '|']) || is_agent_heading(line))
        || Lang::detect(above) != Lang::detect(last_line);
    if earlier.is_empty() || (is_answer_above && Text::new(last_line).has(TRIP_WORDS)) {
        prompt.rsplit_once('\n').map(|(earlier, line)| (earlier, line.trim()))
    } else {
        Some((earlier, paragraph.trim()))
    }
}

fn is_agent_heading(line: &str) -> bool {
    let head = line.split([':', '：']).next().unwrap_or(line);
    let is_heading = line.starts_with(['#', '[', '【', '*', '=', '<']) || head.len() < line.len();
    let names_agent = |head: Text| head.has(AGENT_WORDS) && !head.has("travel agent|my|our");
    is_heading && head.len() < 80 && names_agent(Text::new(head))
}

fn are_answers(earlier: &str, words: &str) -> bool {
    if earlier.lines().any(is_agent_heading) {
        return true;
    }
    let (earlier, words) = (Text::new(earlier), Text::new(words));
    if earlier.folded.len() < SHORTEST_ANSWER_BYTES
        || words.has(AFTERTHOUGHT)
        || well_known_names(&words) == 0
    {
        return false;
    }
    // A person's own draft also has days and places, but says "our" and ends in less than a request.
    let (is_personal, is_request) = (earlier.has(FIRST_PERSON), words.has(TRIP_WORDS));
    if earlier.has(ANSWER_WORDS) || earlier.folded.lines().any(|line| line.starts_with("##")) {
        is_request || !is_personal
    } else {
        is_request && !is_personal && well_known_names(&earlier) >= FEWEST_PLACES_IN_ANSWERS
    }
}

fn well_known_names(text: &Text) -> usize {
    mentions(text).iter().filter(|name| name.candidates[0].is_well_known()).count()
}
