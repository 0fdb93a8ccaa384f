//! Links between the manual's pages, and to its pictures.

use super::{Page, is_markdown, pages};

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let is_kept = |sign: &char| sign.is_alphanumeric() || [' ', '-', '_'].contains(sign);
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase();
        String::from_iter(title.chars().filter(is_kept)).replace(' ', "-")
    };
    page.prose.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn relative_links(page: &Page) -> impl Iterator<Item = &str> {
    let links = page.prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    links.filter(|link| !link.contains("://"))
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
    let has_anchor = || is_markdown(&path) && anchors(&Page::read(&path)).iter().any(|found| found == anchor);
    path.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = relative_links(&page).filter(|link| !resolves(&page, link));
        broken.extend(links.map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let pages = pages();
    let readme = Page::read(&std::path::Path::new(super::REPOSITORY).join("README.md"));
    let linked = Vec::from_iter(relative_links(&readme).map(|link| readme.path.with_file_name(link)));
    let mut unlinked = Vec::from_iter(pages.iter().map(|page| &page.path));
    unlinked.retain(|path| **path != readme.path && !linked.contains(path));
    assert!(unlinked.is_empty(), "{unlinked:#?}");
}
