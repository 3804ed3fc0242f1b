//! Prompts in which earlier answers come before the user's words.

use travel::{Lang, users_words};

use crate::{destination_names, parse};

const ANSWERS: &str = "Here is a plan for 7 nights and 4 people. Day 1: fly from Tokyo via Seoul to Istanbul.\n\
                       Day 2: many visitors go on to Athens, Rome or Paris for about 2,000 euros.\n\n\
                       Russian is spoken in Kazakhstan and Kyrgyzstan too, and Turkish in Turkey.";
const WORDS: &str = "ウズベキスタンへの一泊の旅行を計画してください。";

#[test]
fn the_users_words_are_found_after_a_label_or_as_the_last_paragraph() {
    let endings = [
        "\n\nUser request: {}",
        "\n\n**User request:** {}",
        "\nユーザーの依頼：{}",
        "\n\n## User request\n\n{}\n",
        "\n\n【ユーザーの依頼】\n{}",
        "\n<user_request>\n{}\n</user_request>",
        "\n\nRequest: {}",
        "\n---\n{}",
        "\n\n{}",
        "\n{}",
    ];
    for ending in endings {
        let prompt = format!("{ANSWERS}{}", ending.replace("{}", WORDS));
        assert_eq!(users_words(&prompt), WORDS, "{ending:?}");
        let request = parse(&prompt);
        assert_eq!(destination_names(&request), ["Uzbekistan"]);
        assert_eq!((request.lang, request.nights, request.origin), (Lang::Ja, Some(1), None));
    }
}

#[test]
fn a_labelled_request_keeps_all_its_paragraphs() {
    let words = "Lisbon for 3 nights.\n\nWe are vegan.\nTravel agent: none";
    assert_eq!(users_words(&format!("{ANSWERS}\n\nUser request:\n{words}")), words);
}

#[test]
fn a_request_may_come_before_the_answers() {
    let prompt = format!("User request: 3 days in Lisbon\n\n## Travel planner agent\n{ANSWERS}");
    assert_eq!(users_words(&prompt), "3 days in Lisbon");
}

#[test]
fn places_in_earlier_answers_never_stand_in_for_a_missing_destination() {
    assert!(parse(&format!("## Planner\n{ANSWERS}\n\nPlan something nice for me")).question().is_some());
}

#[test]
fn an_ordinary_request_stays_whole() {
    let requests = [
        "行き先: パリ\n日数: 3泊\n要望: 美術館に行きたい",
        "We are going to Japan in April.\n\nMy travel agent said: skip Tokyo.\n\nQuestion: is Kyoto worth 3 nights?",
        "# Our trip\n\nRome and Florence, 6 nights.\n\n## Notes\n\nWe fly from London.",
        "Here is my draft for our honeymoon, which we have been planning since last summer.\n\n\
         Day 1: land in Rome and rest.\nDay 2: the Colosseum and the Forum.\nDay 3: train to Florence.\n\
         Day 4: the Uffizi and a long dinner.\n\nCould we fit in Venice?",
    ];
    for request in requests {
        assert_eq!(users_words(request), request);
    }
}
