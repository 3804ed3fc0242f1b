//! Models that behave, and models that lie.

use model_stand_ins::{Protocol, Reply, StandIn};
use serde_json::json;
use source_stand_ins::StandIns;

use crate::ask;

const ONE_NIGHT: &str = "One night in Samarkand";
const INVENTED: &str = r#"{"picks": [9001], "skips": [], "from_memory": ["Grand Mirage Hotel"]}"#;
const GARDEN_PAGE: &str = "==See==\n\
    * {{see | name=Babur Park | lat=40.997 | long=71.672 | content=A shady park laid out in 1884.}}\n\
    * {{see | name=Mullah Kyrgyz Madrasa | lat=41.001 | long=71.680 | content=A tiled school by the bazaar.}}\n\
    {{geo|40.998|71.673}}";

/// The number that a prompt gives to the line that starts with these words.
fn id_of(words: &str, prompt: &str) -> u32 {
    let mut lines = prompt.lines().filter_map(|line| line.split_once(". "));
    lines.find(|(_, rest)| rest.starts_with(words)).expect(prompt).0.parse().unwrap()
}

async fn scripted(replies: &[&str]) -> StandIn {
    StandIn::start(Protocol::OpenAi, replies.iter().map(Reply::words).collect::<Vec<_>>()).await
}

#[tokio::test]
async fn a_models_choice_changes_the_plan_and_its_memory_is_kept_apart() {
    let model = StandIn::answering(Protocol::OpenAi, |prompt| {
        if prompt.contains("Facts:") {
            return Reply::words("- Wear shoes that slip off easily.");
        }
        let (pick, skip) = (id_of("Konigil", prompt), id_of("Gur-e-Amir", prompt));
        let from_memory = ["Hoja Ahrar Mosque", "Registan", "Tickets cost 5 dollars"];
        Reply::words(json!({ "picks": [pick], "skips": [skip], "from_memory": from_memory }).to_string())
    });
    let model = model.await;
    let (by_rule, by_model) = (ask(ONE_NIGHT, None, None).await, ask(ONE_NIGHT, None, Some(&model)).await);
    let has = |stops: Vec<&str>| ["Konigil paper mill", "Gur-e-Amir"].map(|name| stops.contains(&name));
    assert_eq!((has(by_rule.stops()), has(by_model.stops())), ([false, true], [true, false]));
    by_model.says("(unverified)\n\n- Hoja Ahrar Mosque\n\n");
    by_model.says("Wear shoes");
    assert!(!by_model.stops().contains(&"Hoja Ahrar Mosque"));
}

#[tokio::test]
async fn a_liar_gets_one_retry_and_none_of_its_lies_is_a_fact() {
    let model =
        scripted(&[INVENTED, INVENTED, "- Stay at the Grand Mirage Hotel.\n- A room is 7 dollars.\n"]).await;
    let (by_rule, answer) = (ask(ONE_NIGHT, None, None).await, ask(ONE_NIGHT, None, Some(&model)).await);
    assert!(model.requests()[1].body.contains("[9001] are not numbers in the list"));
    assert_eq!(model.requests().len(), 3);
    assert_eq!(answer.stops(), by_rule.stops());
    answer.says("chosen by rule");
    answer.says("Grand Mirage Hotel. [unverified]");
    assert!(answer.text.matches("Mirage").count() == 1 && !answer.text.contains("7 dollars"));
}

#[tokio::test]
async fn a_corrected_answer_is_used() {
    let model = scripted(&["Sure! Here you go.", r#"{"picks": [2], "skips": [1]}"#, "- Go early."]).await;
    let answer = ask(ONE_NIGHT, None, Some(&model)).await;
    answer.says("The model chose");
    assert!(!answer.stops().contains(&"Registan") && !answer.text.contains("by rule"));
}

#[tokio::test]
async fn the_prompt_for_a_long_tour_stays_small() {
    let model = scripted(&[r#"{"picks": [1]}"#, "- Go early."]).await;
    ask("14 nights in Japan", None, Some(&model)).await.says("The model chose");
    assert!(model.requests()[0].body.len() < 6000, "{}", model.requests()[0].body);
}

#[tokio::test]
async fn listings_reach_a_japanese_answer_only_in_a_faithful_translation() {
    let sources = StandIns::start();
    sources.set_page("Namangan", GARDEN_PAGE);
    let model = StandIn::answering(Protocol::OpenAi, |prompt| match prompt {
        _ if prompt.contains("Facts:") => Reply::words("- 歩きやすい靴がおすすめです。"),
        _ if prompt.contains("Request:") => Reply::words(r#"{"picks": [1]}"#),
        _ => {
            let honest =
                json!({ "id": id_of("A shady", prompt), "text": "1884年に造られた木陰の多い公園。" });
            let padded = json!({ "id": id_of("A tiled", prompt), "text": "入場料は500スムです。" });
            Reply::words(json!({ "translations": [honest, padded] }).to_string())
        }
    });
    let answer = ask("ナマンガン1泊", Some(&sources), Some(&model.await)).await;
    answer.says("1884年に造られた木陰の多い公園。（AI訳）");
    answer.says("Mullah Kyrgyz Madrasa");
    assert!(!answer.text.contains("500スム") && !answer.text.contains("tiled"));

    let mute = scripted(&[r#"{"picks": [1]}"#, r#"{"translations": []}"#]).await;
    ask("ナマンガン1泊", Some(&sources), Some(&mute)).await.says("翻訳は2回とも使えなかった");
}
