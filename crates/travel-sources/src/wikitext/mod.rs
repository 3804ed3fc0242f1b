//! As much of wikitext as guide pages need: templates, links, lines and headings.
//!
//! Anyone can edit a page, so it is read in one pass with no backtracking, in time linear in its size.

mod plain;
mod tree;

pub(crate) use plain::{one_line, plain, with_emphasis};
pub(crate) use tree::{Node, Template, parse};

/// One line of a page, in which a template counts as one node however many lines it spans.
pub(crate) enum Line<'a> {
    Heading { level: usize, title: String },
    Body(&'a [Node<'a>]),
}

pub(crate) fn lines<'a>(nodes: &'a [Node<'a>]) -> impl Iterator<Item = Line<'a>> {
    nodes.split(|node| matches!(node, Node::LineBreak)).map(|line| match line.first() {
        Some(Node::Text(text)) if text.starts_with("==") => Line::Heading {
            level: text.bytes().take_while(|&byte| byte == b'=').count(),
            title: plain(line).trim_matches(['=', ' ']).to_owned(),
        },
        _ => Line::Body(line),
    })
}

pub(crate) fn templates<'a>(nodes: &'a [Node<'a>]) -> impl Iterator<Item = &'a Template<'a>> {
    nodes.iter().filter_map(|node| match node {
        Node::Template(template) => Some(template),
        _ => None,
    })
}

/// The titles that are linked to, from inside templates too, without their `#section`.
pub(crate) fn links(nodes: &[Node]) -> Vec<String> {
    let of_node = |node: &Node| match node {
        Node::Link(parts) => {
            let target = plain(&parts[0]).replace('_', " ");
            let title = target.split('#').next().unwrap_or_default().trim();
            Vec::from_iter((!title.is_empty() && !title.contains([':', '|'])).then(|| title.to_owned()))
        }
        Node::Template(template) => template.arguments.iter().flat_map(|(_, value)| links(value)).collect(),
        Node::Text(_) | Node::LineBreak => Vec::new(),
    };
    nodes.iter().flat_map(of_node).collect()
}
