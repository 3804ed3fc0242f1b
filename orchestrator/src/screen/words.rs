//! The command's own words around the answers, in the language of the run.

use travel::Lang;

pub(super) struct Words {
    pub no_model: &'static str,
    pub how_to_add_a_model: &'static str,
    pub to_answer: &'static str,
    pub to_resume: &'static str,
    pub to_follow_up: &'static str,
    pub answer_in_the_prompt: &'static str,
    pub revised: &'static str,
    pub sent_back: &'static str,
    pub left_out: &'static str,
    pub tokens: &'static str,
    pub file: &'static str,
    pub file_is_in_json: &'static str,
}

impl Words {
    pub(super) fn of(lang: Lang) -> &'static Self {
        match lang {
            Lang::En => &Self {
                no_model: "no model",
                how_to_add_a_model: "These answers come from data alone. For a model's advice too, use --model PROVIDER/NAME \
                                     or set CARAVAN_MODEL where the agents run.",
                to_answer: "To answer: ",
                to_resume: "To go on from here: ",
                to_follow_up: "To change something: ",
                answer_in_the_prompt: "The agent needs an answer. Run again with it in the prompt, or in a terminal to reply there.",
                revised: "(The agent replaced its answer with the following.)",
                sent_back: "sent back",
                left_out: "This optional step was left out: ",
                tokens: "tokens",
                file: "file",
                file_is_in_json: "--json gives its content",
            },
            Lang::Ja => &Self {
                no_model: "モデルなし",
                how_to_add_a_model: "データだけで回答しました。モデルの助言も加えるには、--model PROVIDER/NAME を付けるか、\
                                     エージェント側で CARAVAN_MODEL を設定してください。",
                to_answer: "回答するには: ",
                to_resume: "続きから再開するには: ",
                to_follow_up: "内容を変えるには: ",
                answer_in_the_prompt: "回答が必要です。答えを依頼文に含めて再実行するか、端末から実行してその場で答えてください。",
                revised: "（エージェントが回答を次の内容に差し替えました）",
                sent_back: "差し戻し",
                left_out: "この任意のステップは省きました: ",
                tokens: "トークン",
                file: "ファイル",
                file_is_in_json: "内容は --json で取得できます",
            },
        }
    }
}
