//! The README and the docs say what is so. The README's Rust example is a doctest.

use super::files;
use crate::support::{read, root};

fn block(text: &str, language: &str) -> String {
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

#[test]
#[cfg(feature = "cli")]
fn the_first_command_prints_the_diff_that_is_shown() {
    let readme = read("README.md");
    let commands = block(&readme, "sh");
    let words = commands.lines().next().unwrap().strip_prefix("cargo run -- ").unwrap();
    let sandbox = crate::sandbox::Sandbox::new();
    let words: Vec<_> = words.split(' ').collect();
    words[1..3].iter().for_each(|path| sandbox.write(path, read(path)));
    let (status, diff, _) = sandbox.dhmap(&words).into_parts();
    assert_eq!(status, 0);
    assert!(diff.contains(&block(&readme, "diff")), "{diff}");
}

#[test]
fn ci_runs_the_second_command() {
    let commands = block(&read("README.md"), "sh");
    assert!(read(".ci/run").contains(&format!("step {}\n", commands.lines().nth(1).unwrap())));
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_listed() {
    let (readme, pages) = (read("README.md"), files(&root().join("docs"), "md"));
    for page in &pages {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("](docs/{name})")), "{name} is not listed");
    }
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages.into_iter().chain([root().join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (path, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == fragment)
            };
            let is_sound = target.exists() && (fragment.is_empty() || has_heading());
            assert!(is_sound || link.starts_with("https:"), "{} links to {link}", page.display());
        }
    }
}
