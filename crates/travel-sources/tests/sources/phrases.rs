use travel::{Country, guide::Meaning};
use travel_sources::{Found, Freshness, Phrase, Phrases};

use crate::rig::Rig;

async fn phrases(rig: &Rig, country: &str) -> Found<Option<Phrases>> {
    rig.sources(false).phrases(&Country::by_code(country).unwrap().languages[0]).await
}

#[tokio::test]
async fn the_polite_row_of_each_meaning_is_taken() {
    let Phrases { page, rows } = phrases(&Rig::new(), "AL").await.value.unwrap();
    assert_eq!((&*page.title, rows.len()), ("Albanian phrasebook", 13));
    let hello = Phrase { local: "Përshëndetje.".into(), say: Some("pur-shun-DET-yeh".into()) };
    assert_eq!(rows[0], (Meaning::Hello, hello));
}

#[tokio::test]
async fn a_language_without_a_phrasebook_is_no_failure() {
    assert_eq!(phrases(&Rig::new(), "UZ").await, Found { value: None, freshness: Freshness::Current });
}

#[tokio::test]
async fn untidy_rows() {
    for (row, expected) in [
        (";Yes:{{Lang|sq|Po}}(''paw'')", Some(("Po", Some("paw")))),
        ("; Yes. : Po\u{a0}(paw'' '')", Some(("Po", Some("paw")))),
        ("; Yes. : Po.(paw)", Some(("Po.", Some("paw")))),
        ("; Yes. : Po.", Some(("Po.", None))),
        ("; Yes. : ''Po''. ('' '')", Some(("Po", None))),
        ("; Po. (''paw'') : Yes.", Some(("Po.", Some("paw")))),
        ("; Yes. : Po. (''paw'') or Ëhë. (uh-huh)", Some(("Po.", Some("paw")))),
        ("; Yes. : はい。 ''Hai.'' (''HIGH'')", Some(("はい。", Some("HIGH")))),
        ("; Yes. : はい。 ''Hai.''", Some(("はい。", Some("Hai.")))),
        (
            "; Thanks. : Obrigado(a) (formal) (''oh-bree-GAH-doo'')",
            Some(("Obrigado(a)", Some("oh-bree-GAH-doo"))),
        ),
        ("; Yes. :  . ('' '')", None),
        ("; Yes. : (''paw'')", None),
        ("; Nine : No", None),
        ("; No parking : Mos parko", None),
        ("; Hello, _____. : Tung, _____.", None),
    ] {
        let rig = Rig::new();
        rig.web.set_page("Albanian phrasebook", row);
        let found = phrases(&rig, "AL").await.value;
        let phrase = found.as_ref().map(|phrases| &phrases.rows[0].1);
        assert_eq!(phrase.map(|phrase| (&*phrase.local, phrase.say.as_deref())), expected, "{row}");
    }
}
