//! Parsing never panics, and takes time in proportion to the text.

use std::time::{Duration, Instant};

use crate::parse;

const PIECES: &str = "0|1|31|2027|99999999999999999999|1.5|,|.|/|-|~|(|)|:|\n|\n\n| |万|億|十|一|泊|日|月|年|人|円|$|ドル|€|k|a|\
                      in|to|from|via|and|may|march|nights|weeks|budget|User:|## agent|パリ|ﾊﾞﾘ|ヴ|の|から|島|Georgia|US|İ|ß|\
                      \u{301}|\u{0}|🙂|St.|来月|週間後|kids|予算|換算|🇯|🇵|add|instead|for|各|Morroco|budget|安い|\
                      or|か|は|ので|母|と|my|wife|with|fri|金曜|easter|no|pork|ひとり";

#[test]
fn random_mixtures_give_a_destination_or_a_question() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let request = parse(&text).with_answer(&text);
        assert!(request.question().is_some() || !request.destinations.is_empty(), "{text:?}");
    }
}

#[test]
fn time_grows_in_proportion_to_length() {
    let fastest = |text: &str| -> Duration {
        let timed = |_| {
            let start = Instant::now();
            std::hint::black_box(parse(text));
            start.elapsed()
        };
        (0..3).map(timed).min().unwrap()
    };
    for piece in [
        "9",
        "万1",
        "a ",
        "パリ",
        "ア",
        "$1 ",
        "\n",
        "User:\n",
        "no pork or ",
        "3月5日",
        "-",
        "san ",
        "夫婦2人子供",
        "with my son and ",
        "卵と",
        "fri to ",
        "User: </\n",
    ] {
        let (short, long) = (fastest(&piece.repeat(200)), fastest(&piece.repeat(2000)));
        // Linear is 10 times and quadratic 100; the margin is for a busy machine.
        assert!(long < short * 40 + Duration::from_millis(50), "{piece:?}: {short:?} then {long:?}");
    }
}
