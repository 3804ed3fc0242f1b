//! Messages that are for the host itself.

use crate::replies::Reply;
use crate::words;

const ABILITIES: &str = "what can you do|what do you do|what else can you do|what can you help|how can you help|\
    what can i ask|what are you able to do|what are your skills|who are you|what are you|how does this work|help|\
    何ができ|なにができ|何が出来|どんなことができ|できること|出来ること|何をしてくれ|使い方|ヘルプ|あなたは誰";
const THANKS: &str = "thank you|thanks|thx|cheers|goodbye|bye|ok|okay|great|perfect|got it|ありがと|有難う|\
    どうも|助かり|助かっ|了解|わかりました|さようなら";
const GREETINGS: &str = "good morning|good afternoon|good evening|how are you|hello|hi|hey|こんにちは|こんばんは|\
    おはよう|はじめまして|よろしく";
const FILLERS: &str = "a lot|everyone|again|really|helpful|today|本当に|色々";

/// The reply to a message that has nothing in it but small talk.
pub(crate) fn reply_to(message: &str) -> Option<Reply> {
    let folded = words::folded(message);
    let spaced = folded.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut rest = format!(" {} ", spaced.collect::<Vec<_>>().join(" "));
    let mut take = |phrases: &str| {
        let before = rest.clone();
        for phrase in phrases.split('|') {
            rest =
                rest.replace(&if phrase.is_ascii() { format!(" {phrase} ") } else { phrase.to_owned() }, " ");
        }
        rest != before
    };
    // "Thanks for your help" is thanks, and "thanks, what else can you do?" is a question.
    let is_thanks = take(THANKS);
    let asks = take(ABILITIES) && !(is_thanks && folded.contains("help") && !folded.contains("can"));
    let kinds = [(asks, Reply::Abilities), (is_thanks, Reply::Thanks), (take(GREETINGS), Reply::Greeting)];
    take(FILLERS);
    let is_all = words::terms(&rest).iter().all(|term| !term.is_telling && term.text != words::FIGURE);
    kinds.into_iter().find_map(|(found, reply)| (found && is_all).then_some(reply))
}
