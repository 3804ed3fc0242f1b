//! Finding the user's own words in a prompt that also carries other agents' answers.

use super::{mentions::mentions, text::Text};
use crate::fold::fold;

/// Labels that only an orchestrator writes.
const USER_LABELS: &str = "user request|user's request|users request|the user's request|original request|\
                           original user request|user query|user question|user prompt|user input|user message|\
                           the user asked|user|ユーザーの依頼|ユーザーからの依頼|ユーザーのリクエスト|ユーザーリクエスト|\
                           ユーザーの要望|ユーザーの質問|ユーザーの入力|ユーザー入力|ユーザの依頼|ユーザー|元の依頼|元のリクエスト|\
                           利用者の依頼|旅行者の依頼|traveller's request|traveler's request";
/// Labels that a person might also put in a request of their own.
const PLAIN_LABELS: &str = "request|query|question|prompt|task|依頼|依頼内容|リクエスト|質問|要望";
const AGENT_WORDS: &str = "agent|planner|blackboard|earlier answers|previous answers|previous results|assistant|\
                           エージェント|プランナー|黒板|これまでの回答|前の回答";
const ANSWER_WORDS: &str = "day 1|day 2|1日目|2日目|official language|exchange rate|here is|here's|i recommend|\
                            公用語|為替レート|おすすめです|ご提案|いかがでしょう";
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
    let mut end = 0;
    for line in words.split_inclusive('\n') {
        if end > 0 && is_agent_heading(line) {
            break;
        }
        end += line.len();
    }
    words[..end].split("</").next().unwrap_or_default().trim()
}

fn split_last_paragraph(prompt: &str) -> Option<(&str, &str)> {
    let mut start = prompt.len();
    for line in prompt.split_inclusive('\n').rev() {
        if line.trim().trim_matches(DECORATION).is_empty() {
            return Some((&prompt[..start], prompt[start..].trim())).filter(|(_, words)| !words.is_empty());
        }
        start -= line.len();
    }
    prompt.rsplit_once('\n')
}

fn is_agent_heading(line: &str) -> bool {
    let head = line.split([':', '：']).next().unwrap_or(line);
    let is_heading = line.starts_with(['#', '[', '【', '*', '=', '<']) || head.len() < line.len();
    is_heading && head.len() < 80 && Text::new(head).has(AGENT_WORDS)
}

fn are_answers(earlier: &str, words: &str) -> bool {
    if earlier.lines().any(is_agent_heading) {
        return true;
    }
    // A person's own draft itinerary also has days and places, but its last paragraph is then not a whole request.
    let well_known = |text: &Text| {
        mentions(text)
            .iter()
            .filter(|name| name.candidates[0].is_well_known() && !name.is_ordinary_word)
            .count()
    };
    let (earlier, words) = (Text::new(earlier), Text::new(words));
    let reads_as_answer =
        earlier.has(ANSWER_WORDS) || earlier.folded.lines().any(|line| line.starts_with("##"));
    let adds_to_request = words.has("also|too|as well|as for|あと|それから|ちなみに|出発");
    earlier.folded.len() >= SHORTEST_ANSWER_BYTES
        && reads_as_answer
        && !adds_to_request
        && well_known(&words) > 0
}
