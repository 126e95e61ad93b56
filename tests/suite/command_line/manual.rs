//! Runs what the pages about commands show.

use crate::sandbox::Sandbox;
use crate::support::read;

#[test]
fn each_session_prints_what_its_page_says() {
    for page in ["README.md", "docs/command-line.md", "docs/diffs.md", "docs/drawing.md"].map(read)
    {
        assert!(page.contains("```console\n"));
        for rest in page.split("```console\n").skip(1) {
            let sandbox = Sandbox::new();
            sandbox.write("examples/harbor.dh-map", read("examples/harbor.dh-map"));
            sandbox.assert_session(rest.split("```").next().unwrap());
        }
    }
}
