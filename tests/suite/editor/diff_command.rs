//! `dhmap diff`

use dhmap::{Edit, Field};

use super::{CRANE, HARBOR, applied, dhmap, map};
use crate::support::snapshot;

fn diff(new: &str, options: &[&str]) -> (i32, String, String) {
    dhmap(
        &[("old", HARBOR), ("new", new)],
        &[&["diff", "--colliders", "old", "new"], options].concat(),
    )
}

fn next_day() -> String {
    let mut edits = Edit::parse_list(include_str!("../../../examples/edits.jsonc")).unwrap();
    edits.push(Edit::set(CRANE).without(Field::Material));
    applied(HARBOR, edits).replace(r#""s-01", "name": "bell""#, r#""s-02", "name": "horn""#)
}

#[test]
fn a_reviewer_is_told_each_owner_and_field() {
    let (status, out, err) = diff(&next_day(), &[]);
    snapshot("diff", "by owner and field", &out);
    assert!(
        out.contains("gate (brush b-03)\n  state: trigger -> off\n  wasTrigger: false -> true\n")
    );
    assert_eq!((status, err.as_str()), (0, ""));
}

#[test]
fn json_is_an_edits_file_that_apply_takes() {
    let (status, edits, err) = diff(&next_day(), &["--json"]);
    snapshot("diff", "as an edits file", &edits);
    assert_eq!(
        (status, err.as_str()),
        (0, "only in old: bell (sound s-01)\nonly in new: horn (sound s-02)\n")
    );
    let apply = |edits| dhmap(&[("old", HARBOR), ("-", edits)], &["apply", "-", "old", "--stdout"]);
    assert_eq!(map(&apply(&edits).1).diff(&map(&next_day())).owners(), []);

    let (_, nothing, _) = diff(HARBOR, &["--json"]);
    assert_eq!((nothing.as_str(), apply(&nothing).1.as_str()), ("[]\n", HARBOR));
}

#[test]
fn only_exit_code_turns_a_difference_into_a_failure() {
    let broken = HARBOR.replace("0.75 }", "\"big\" }");
    for new in [next_day(), HARBOR.replace("s-01", "s-02"), broken] {
        assert_eq!([diff(&new, &[]).0, diff(&new, &["--exit-code"]).0], [0, 1]);
    }
    let same = diff(&HARBOR.replace("  ", "\t"), &["--exit-code"]);
    assert_eq!(same, (0, String::new(), "no collider differs\n".to_owned()));
}

#[test]
fn what_the_edits_cannot_carry_is_said_on_standard_error() {
    let new =
        applied(&HARBOR.replace("\"ice\"", "\"snow\""), [Edit::set("pier").with_material("snow")]);
    let (status, out, err) = diff(&new.replace("0.75 }", "\"big\" }"), &["--json"]);
    assert_eq!(
        (status, Edit::parse_list(out).unwrap()),
        (0, vec![Edit::set("b-01").with_material("snow")])
    );
    snapshot("diff", "what the edits cannot carry", &err);
    assert!(err.contains("no material slot `snow`") && err.contains("new:59:64"), "{err}");
}

#[test]
fn bad_input_is_refused_with_its_name() {
    // With `--json`, standard output goes to an edits file or to `apply`, where nobody reads it.
    for options in [&[][..], &["--json"]] {
        let (status, out, err) = diff("{ ]", options);
        assert!(status == 1 && out.is_empty() && err.contains("new:1:3"), "{err}");
    }
    assert_eq!(dhmap(&[("-", HARBOR)], &["diff", "-", "-"]).0, 2);
    assert_eq!(dhmap(&[("-", HARBOR), ("new", HARBOR)], &["diff", "-", "new", "--exit-code"]).0, 0);
}

#[test]
fn names_from_a_map_cannot_command_a_terminal() {
    let old = HARBOR
        .replace("gate", "ga\\u001bte")
        .replace("b-03", "b\\u009b")
        .replace("ice", "i\\u0007ce");
    let new =
        applied(&old, [Edit::set("b\u{9b}").with_material("i\u{7}ce")]).replace("s-01", "\\u001b");
    for options in [&[][..], &["--json"]] {
        let (_, out, err) = dhmap(
            &[("old", &old), ("new", &new)],
            &[&["diff", "--colliders", "old", "new"], options].concat(),
        );
        assert!(!out.is_empty() && !(out + &err).contains(|c: char| c.is_control() && c != '\n'));
    }
}
