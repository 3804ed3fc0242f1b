//! Agents' Markdown as HTML that is safe to show: no raw HTML, no images, and only links to the web or to mail.

use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};
use serde::Serialize;

use super::cjk_bold;

/// An unfinished block up to this size is rendered again whenever it grows.
const SMALL_BLOCK: usize = 2048;
const TAGS: [&str; 23] = [
    "a",
    "blockquote",
    "br",
    "code",
    "del",
    "em",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "strong",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "ul",
];

static SANITISER: LazyLock<Builder> = LazyLock::new(|| {
    let mut builder = Builder::default();
    builder
        .tags(TAGS.into())
        .generic_attributes([].into())
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(UrlRelative::Deny)
        .set_tag_attribute_value("a", "target", "_blank");
    builder
});

/// A text that is still being written. Work and bytes stay in proportion to its length, because finished
/// blocks are rendered once, and a large unfinished one only when it has grown by a quarter.
#[derive(Default)]
pub(super) struct Growing {
    /// Offsets in the text: the end of the finished blocks, of what was rendered, and of what was sent.
    finished: usize,
    rendered: usize,
    sent: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Growth {
    /// HTML to add for good, and HTML to follow it until the next of these.
    Blocks { finished: String, open: String },
    /// Plain text to add to the open block meanwhile.
    Plain { plain: String },
}

pub(super) fn render(text: &str) -> String {
    let text = cjk_bold::padded(text);
    let events = parse(&text).map(|event| match event {
        Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => Event::HardBreak,
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::SoftBreak => Event::HardBreak,
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: below_the_pages(level), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(below_the_pages(level))),
        event => event,
    });
    let mut unsafe_html = String::new();
    html::push_html(&mut unsafe_html, within_depth(with_links_named(events.map(cjk_bold::unpad_link))));
    SANITISER.clean(&cjk_bold::unpadded(&unsafe_html)).to_string()
}

impl Growing {
    /// `text` is all of it so far. Once it `is_whole`, it is rendered in one piece.
    pub(super) fn grow(&mut self, text: &str, is_whole: bool) -> Option<Growth> {
        let sent = std::mem::replace(&mut self.sent, text.len());
        let (rest, rendered) = (&text[self.finished..], self.rendered - self.finished);
        if sent == text.len() {
            return None;
        }
        if !is_whole && rendered > SMALL_BLOCK && rest.len() < rendered + rendered / 4 {
            // Rendering dropped the space at the end, which the next word needs.
            let shown = if sent == self.rendered { text[..sent].trim_end().len() } else { sent };
            return Some(Growth::Plain { plain: text[shown..].into() });
        }
        let (finished, open) = rest.split_at(if is_whole { rest.len() } else { last_block(rest) });
        (self.finished, self.rendered) = (self.finished + finished.len(), text.len());
        Some(Growth::Blocks { finished: render(finished), open: render(open) })
    }
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// The page's own headings are the first two levels.
fn below_the_pages(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from((level as usize + 1).clamp(3, 6)).expect("there are six levels")
}

/// A link with no text could not be seen, so it shows its address.
fn with_links_named<'a>(events: impl Iterator<Item = Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    let mut just_opened = None;
    events.flat_map(move |event| {
        let name = just_opened.take().filter(|_| event == Event::End(TagEnd::Link));
        if let Event::Start(Tag::Link { dest_url, .. }) = &event {
            just_opened = Some(Event::Text(dest_url.clone()));
        }
        name.into_iter().chain([event])
    })
}

/// Keeps the text of what is nested deeper than anyone writes, since HTML parsers slow down with depth.
fn within_depth<'a>(events: impl Iterator<Item = Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    const MOST_DEPTH: usize = 24;
    with_depth(events, |event| event)
        .filter(|(depth, event)| *depth < MOST_DEPTH || !matches!(event, Event::Start(_) | Event::End(_)))
        .map(|(_, event)| event)
}

/// Where the line starts on which the last outermost block starts, of those whose first line is whole.
fn last_block(text: &str) -> usize {
    let lines = &text[..text.rfind('\n').unwrap_or(0)];
    let outermost =
        with_depth(parse(lines).into_offset_iter(), |(event, _)| event).filter(|(depth, _)| *depth == 0);
    let start = outermost.last().map_or(0, |(_, (_, range))| range.start);
    text[..start].rfind('\n').map_or(0, |end| end + 1)
}

/// Each item with the number of tags around it.
fn with_depth<'a, T>(
    items: impl Iterator<Item = T>,
    event: impl Fn(&T) -> &Event<'a>,
) -> impl Iterator<Item = (usize, T)> {
    items.scan(0, move |open, item| {
        *open -= usize::from(matches!(event(&item), Event::End(_)));
        let depth = *open;
        *open += usize::from(matches!(event(&item), Event::Start(_)));
        Some((depth, item))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The HTML that the page ends up with, and the bytes that it was sent.
    fn streamed(text: &str, chunk: usize) -> (String, usize) {
        let (mut growing, mut shown, mut last, mut bytes) =
            (Growing::default(), String::new(), String::new(), 0);
        for end in
            (chunk..text.len()).step_by(chunk).chain([text.len()]).filter(|end| text.is_char_boundary(*end))
        {
            let growth = growing.grow(&text[..end], false).unwrap();
            bytes += serde_json::json!(growth).to_string().len();
            match growth {
                Growth::Blocks { finished, open } => (shown, last) = (shown + &finished, open),
                Growth::Plain { plain } => last += &plain,
            }
        }
        (shown + &last, bytes)
    }

    #[test]
    fn a_text_reads_the_same_however_it_is_cut() {
        let text = "# 旅\n\n1. one\n\n2. two\n\n```\na\n\nb\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n    code\n\n**end**";
        for chunk in 1..20 {
            assert_eq!(streamed(text, chunk).0, render(text), "in chunks of {chunk}");
        }
    }

    #[test]
    fn a_large_block_keeps_its_words_apart() {
        let (mut growing, text) = (Growing::default(), "word ".repeat(1000));
        growing.grow(&text, false);
        assert!(
            matches!(growing.grow(&(text + "next"), false), Some(Growth::Plain { plain }) if plain == " next")
        );
    }

    #[test]
    fn twice_the_text_costs_about_twice_the_bytes() {
        for piece in ["one long paragraph ", "- an item\n", "A paragraph.\n\n"] {
            let [short, long] = [2000, 4000].map(|count| streamed(&piece.repeat(count), 100).1);
            assert!(long < short * 5 / 2, "{piece:?}: {short} and {long}");
        }
    }

    #[test]
    fn bold_works_beside_japanese_punctuation() {
        for text in [
            "**浅草寺（せんそうじ）**は有名。**「寿司」**を食べる。**注意：**現金のみ",
            "税は**10%**です。**(例)**、 **寿司** と**5%**。",
        ] {
            let shown = render(text);
            assert!(!shown.contains('*'), "{shown}");
            assert_eq!(
                shown.replace("<strong>", "**").replace("</strong>", "**"),
                format!("<p>{text}</p>\n")
            );
        }
        assert_eq!(render("`「**」` \\**あ"), "<p><code>「**」</code> **あ</p>\n");
        assert!(render("[a](https://a.example/あ**b)").contains("/%E3%81%82**b\""));
    }

    #[test]
    fn an_image_with_no_words_shows_its_address() {
        assert!(render("![](https://a.example/a.png)").ends_with(">https://a.example/a.png</a></p>\n"));
    }

    #[test]
    fn nothing_runs_or_loads() {
        let link = r#"target="_blank" rel="noopener noreferrer""#;
        for (text, shown) in [
            ("<script>x()</script>", "<p>&lt;script&gt;x()&lt;/script&gt;</p>\n".into()),
            ("[a](JavaScript:x())", format!("<p><a {link}>a</a></p>\n")),
            ("[a](/_api/runs)", format!("<p><a {link}>a</a></p>\n")),
            ("![a](https://a.example/)", format!("<p><a href=\"https://a.example/\" {link}>a</a></p>\n")),
        ] {
            assert_eq!(render(text), shown);
        }
        assert_eq!(render(&format!("{} deep", ">".repeat(5000))).matches("<blockquote>").count(), 24);
    }
}
