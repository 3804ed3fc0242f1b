//! The page's files are embedded as a folder, so a new one has to set off a build too.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
