//! The main points of a Markdown answer, told from its form: how it opens, and what it sets in bold.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ITEMS_SHOWN: usize = 3;
const NAMES_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Heading,
    Paragraph,
    Item,
    HeadRow,
    Row,
}

struct Block {
    kind: Kind,
    /// A row has several, and all else one.
    cells: Vec<String>,
    /// The bold words that it starts with.
    lead: Option<String>,
}

pub(crate) fn points(markdown: &str) -> Vec<String> {
    let blocks = blocks(markdown);
    let Some(start) = blocks.iter().position(|block| block.kind != Kind::Heading) else { return Vec::new() };
    let (opening, rest) = (&blocks[start], &blocks[start + 1..]);
    let mut points = match opening.kind {
        Kind::Item => list(&blocks[start..]),
        _ => vec![opening.cells.join(" ")],
    };
    // A plain opening sentence introduces what follows.
    if opening.kind == Kind::Paragraph && opening.lead.is_none() {
        points.extend(list(rest));
    }
    points.extend(total(&blocks));
    points.extend(
        rest.iter().filter(|it| it.kind == Kind::Paragraph).filter_map(|it| it.lead.clone()).next_back(),
    );
    points
}

/// The list that the blocks start with: its names if the items have them, else its first items.
fn list(blocks: &[Block]) -> Vec<String> {
    let items = blocks.iter().take_while(|block| block.kind == Kind::Item);
    match items.clone().take(NAMES_SHOWN).map(|item| item.lead.clone()).collect() {
        Some(names) => names,
        None => items.take(ITEMS_SHOWN).map(|item| item.cells.concat()).collect(),
    }
}

/// A table's bold row, with the heading of its first figure.
fn total(blocks: &[Block]) -> Option<String> {
    let at = blocks.iter().position(|block| block.kind == Kind::Row && block.lead.is_some())?;
    let head = blocks[..at].iter().rfind(|block| block.kind == Kind::HeadRow)?;
    Some(format!("{} {} ({})", blocks[at].cells.first()?, blocks[at].cells.get(1)?, head.cells.get(1)?))
}

fn blocks(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut opens_bold) = (Vec::<Block>::new(), false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let is_fresh = blocks.last().is_some_and(|block| block.cells.concat().is_empty());
        let kind = match &event {
            Event::Start(Tag::Heading { .. }) => Some(Kind::Heading),
            // The items of a loose list hold paragraphs.
            Event::Start(Tag::Paragraph | Tag::CodeBlock(_)) if !is_fresh => Some(Kind::Paragraph),
            Event::Start(Tag::Item) => Some(Kind::Item),
            Event::Start(Tag::TableHead) => Some(Kind::HeadRow),
            Event::Start(Tag::TableRow) => Some(Kind::Row),
            _ => None,
        };
        blocks.extend(kind.map(|kind| Block { kind, cells: vec![String::new()], lead: None }));
        let Some(Block { cells, lead, .. }) = blocks.last_mut() else { continue };
        let cell = cells.len() - 1;
        match event {
            Event::Text(text) | Event::Code(text) => cells[cell].push_str(&text),
            Event::SoftBreak | Event::HardBreak => cells[cell].push(' '),
            Event::End(TagEnd::TableCell) => cells.push(String::new()),
            Event::Start(Tag::Strong) => opens_bold = is_fresh,
            Event::End(TagEnd::Strong) if opens_bold => *lead = Some(cells[cell].clone()),
            _ => {}
        }
    }
    blocks.retain(|block| !block.cells.concat().trim().is_empty());
    blocks
}
