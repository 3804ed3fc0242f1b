//! Reading the listing templates of a page.

use travel::{Listing, ListingKind, Page, Position};

use super::{
    closure::says_closed,
    headings::{self, Headings},
};
use crate::wikitext::{self, Line, Node, Template, plain, templates};

const LONGEST_FIELD: usize = 200;
const LONGEST_DESCRIPTION: usize = 1000;

pub(crate) struct Entry {
    pub(crate) listing: Listing,
    pub(crate) wikidata: Option<String>,
}

pub(super) fn entries(nodes: &[Node], page: &Page) -> Vec<Entry> {
    let (mut entries, mut headings) = (Vec::new(), Headings::default());
    for line in wikitext::lines(nodes) {
        match line {
            Line::Heading { level, title } => headings.enter(level, &title),
            Line::Body(_) if headings.is_skipped() => {}
            Line::Body(line) => {
                let items = line.chunk_by(|_, next| !is_listing(next));
                entries.extend(items.filter_map(|item| match item {
                    [first @ Node::Template(template), after @ ..] if is_listing(first) => {
                        entry(template, after, &headings, page)
                    }
                    _ => None,
                }));
            }
        }
    }
    entries
}

fn is_listing(node: &Node) -> bool {
    matches!(node, Node::Template(Template { name, .. }) if name == "listing" || headings::kind(name).is_some())
}

/// `after` is what follows the template on its line.
fn entry(template: &Template, after: &[Node], headings: &Headings, page: &Page) -> Option<Entry> {
    let text = |key| template.named(key).map(plain).filter(|text| !text.is_empty());
    let field = |key| text(key).map(|text| shortened(&text, LONGEST_FIELD));
    let kind = match field("type") {
        Some(kind) => headings::kind(&kind.to_lowercase()).or(headings.kind().filter(|_| kind != "go"))?,
        None => headings::kind(&template.name).or(headings.kind())?,
    };
    let (name, hours) = (field("name")?, field("hours"));
    let description = text("content")
        .unwrap_or_else(|| plain(after).trim_start_matches(['.', ',', ':', '-', '–', '—', ' ']).to_owned());
    let wikidata = field("wikidata").filter(|id| is_wikidata_id(id));

    let mut marks = templates(after).take(1).chain(templates(template.named("url").unwrap_or_default()));
    // A famous temple outlives its web site; a business seldom does.
    let is_landmark = kind == ListingKind::See && wikidata.is_some();
    let is_dead = !is_landmark && marks.any(|mark| mark.name == "dead link");
    if is_dead || [&name, &description].into_iter().chain(&hours).any(|text| says_closed(text)) {
        return None;
    }
    let listing = Listing {
        kind,
        name,
        name_ja: None,
        area: headings.area(),
        position: field("lat").and_then(|latitude| position(&latitude, &field("long")?)),
        address: field("address"),
        tier: headings.tier(),
        description: shortened(&description, LONGEST_DESCRIPTION),
        price: field("price"),
        hours,
        last_edit: field("lastedit").and_then(|date| date.parse().ok()),
        notable: wikidata.is_some(),
        page: page.clone(),
    };
    Some(Entry { listing, wikidata })
}

/// Editors write 0, 0 for a position that they do not know.
pub(super) fn position(latitude: &str, longitude: &str) -> Option<Position> {
    let (latitude, longitude): (f64, f64) = (latitude.parse().ok()?, longitude.parse().ok()?);
    let is_real = latitude.abs() <= 90.0 && longitude.abs() <= 180.0 && (latitude, longitude) != (0.0, 0.0);
    is_real.then_some(Position { latitude, longitude })
}

pub(super) fn shortened(text: &str, letters: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(letters) else { return text.to_owned() };
    format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words))
}

/// One malformed id would fail the whole request for names.
fn is_wikidata_id(id: &str) -> bool {
    let number = id.strip_prefix('Q').filter(|digits| !digits.starts_with(['0', '+']));
    number.is_some_and(|digits| digits.len() <= 9 && digits.parse::<u32>().is_ok())
}
