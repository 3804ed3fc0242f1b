//! The page's own files, which are in the binary.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");
const INDEX: &str = include_str!("../../page/index.html");

pub(super) fn index(root: &str) -> Response {
    Html(INDEX.replace("\"_page/", &format!("\"{}_page/", root.replace('&', "&amp;")))).into_response()
}

pub(super) async fn serve(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let (Some(file), Some(media_type)) = (FILES.get_file(&path), media_type(&path)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let mut hasher = DefaultHasher::new();
    file.contents().hash(&mut hasher);
    let tag = format!("\"{:x}\"", hasher.finish());
    // Asked for again each time, so that a browser never mixes the files of two releases.
    let caching = [(header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    match headers.get(header::IF_NONE_MATCH) {
        Some(known) if *known == *tag => (StatusCode::NOT_MODIFIED, caching).into_response(),
        _ => (caching, [(header::CONTENT_TYPE, media_type)], file.contents()).into_response(),
    }
}

fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "json" => Some("application/json"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
