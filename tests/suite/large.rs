//! Large objects, piles of comments, copies that multiply, and numbers that `f64` cannot hold.

use dhmap::{Code, Document, Patch};
use serde_json::{Value, json};

fn patched(text: &str, patch: Value) -> Result<String, dhmap::Error> {
    let mut document = Document::parse(text)?;
    document.patch(&Patch::parse(patch.to_string())?).map(|_| document.text())
}

#[test]
fn a_value_that_is_copied_into_itself_again_and_again_is_refused() {
    let text = format!(r#"{{"a":["{}"]}}"#, "x".repeat(1000));
    let doubling =
        |times| json!(vec![json!({ "op": "copy", "from": "/a", "path": "/a/-" }); times]);
    assert!(patched(&text, doubling(10)).unwrap().len() > 1_000_000);
    let error = patched(&text, doubling(17)).unwrap_err();
    assert_eq!((error.code(), error.diagnostics()[0].edit_index()), (Code::TooLarge, Some(15)));
}

#[test]
fn numbers_are_compared_by_value_however_they_are_spelled() {
    let is_equal = |a: &str, b: &str| {
        let patch = Patch::parse(format!(r#"{{ "op": "test", "path": "", "value": {b} }}"#));
        Document::parse(a).unwrap().patch(&patch.unwrap()).is_ok()
    };
    for same in [
        "9007199254740993.0",
        "9.007199254740993e15",
        "90071992547409930E-1",
        "0.9007199254740993e+16",
    ] {
        assert!(is_equal("9007199254740993", same) && is_equal(same, "9007199254740993"), "{same}");
        assert!(
            !is_equal("9007199254740992", same) && !is_equal("-9007199254740993", same),
            "{same}"
        );
    }
    assert!(is_equal("-1000000000000000000000000000001", "-1000000000000000000000000000001.00"));
    assert!(is_equal("0.1", "0.10000000000000001"));

    let mut document = Document::parse("0").unwrap();
    let numbers = "[9007199254740993.0, 1000000000000000000000001.0, 1.5e300]";
    let patch = format!(r#"{{ "op": "replace", "path": "", "value": {numbers} }}"#);
    document.patch(&patch.parse().unwrap()).unwrap();
    assert_eq!(document.text(), "[9007199254740993, 1000000000000000000000001, 1.5e300]");
}

#[test]
fn keys_of_a_large_object_are_found_through_every_kind_of_edit() {
    let mut model: serde_json::Map<String, Value> =
        (0..300).map(|n| (format!("k{n}"), n.into())).collect();
    let mut document = Document::parse(serde_json::to_string_pretty(&model).unwrap()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for step in 0..600 {
        let [key, other] = [(); 2].map(|()| format!("k{}", rng.usize(..400)));
        let (pointer, is_there) = (format!("/{key}"), model.contains_key(&key));
        assert_eq!(document.get(&pointer).unwrap().as_ref(), model.get(&key));
        match rng.usize(..3) {
            0 => assert_eq!(document.remove(&pointer).is_ok(), model.remove(&key).is_some()),
            1 if is_there => {
                document.move_value(&pointer, &format!("/{other}")).unwrap();
                let value = model.remove(&key).unwrap();
                model.insert(other, value);
            }
            _ => drop((document.set(&pointer, &step).unwrap(), model.insert(key, step.into()))),
        }
    }
    assert_eq!(document.text().parse::<Value>().unwrap(), Value::Object(model));

    let repeated = document.text().replacen('{', r#"{ "twin": 1, "tw\u0069n": 2,"#, 1);
    let error = Document::parse(repeated).unwrap().remove("/twin").unwrap_err();
    assert_eq!(error.code(), Code::RepeatedKey);
}

#[test]
fn a_new_first_item_finds_the_heading_in_a_pile_of_comments_that_was_read_before() {
    let remove = json!({ "op": "remove", "path": "/0" });
    let add = json!({ "op": "add", "path": "/0", "value": "new" });
    // Each removal leaves seven more lines behind, so that what was read before grows.
    let patch = [vec![remove.clone(); 6], vec![add.clone(), remove, add]].concat();
    for odd in ["  // \"old\",\n", "\n", "\n  // Lights\n", "\n  // Lights\n  // and more\n"] {
        for at in 0..49 {
            let line = |n| {
                let (odd, item) = (if n == at { odd } else { "" }, n % 7 == 6);
                format!("{odd}  // Note {n}.\n{}", if item { "  0,\n" } else { "" })
            };
            let text = format!("[\n{}  1,\n\n  2\n]", String::from_iter((0..49).map(line)));
            let afresh =
                patch.iter().fold(text.clone(), |it, op| patched(&it, json!([op])).unwrap());
            assert_eq!(patched(&text, json!(patch)).unwrap(), afresh, "{odd:?} at {at}");
        }
    }
}

/// An open document steps over a pile that it has read, and a reopened one has not read it.
#[test]
fn a_pile_of_comments_gives_the_same_bytes_whether_or_not_it_was_read_before() {
    let comment = |n: usize| {
        ["// c", "/* c, */", "// ----", "/* c\n  c */ // d"][if n % 50 < 4 { n % 50 } else { 0 }]
    };
    let lines: String = (0..200).map(|n| format!("  {n}, {}\n", comment(n))).collect();
    let mut document = Document::parse(format!("[\n{lines}]")).unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    for step in 0..180 {
        let at = if step % 2 == 0 { "/0".to_owned() } else { format!("/{}", 199 - step) };
        let mut patch = vec![json!({ "op": "remove", "path": at })];
        if step % 9 == 0 {
            let op = ["add", "move"][rng.usize(..2)];
            patch.push(json!({ "op": op, "from": "/3", "path": "/0", "value": 0 }));
            patch.extend((op == "add").then(|| json!({ "op": "remove", "path": "/1" })));
        }
        let reopened = patched(&document.text(), json!(patch)).unwrap();
        document.patch(&Patch::parse(json!(patch).to_string()).unwrap()).unwrap();
        assert_eq!(document.text(), reopened);
    }
}
