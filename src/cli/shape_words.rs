//! Shapes as words that every shell passes on unquoted: `box halfExtents=1,2,3 center=0,1,0`.
//!
//! A word with no `=` is a type, and starts the next shape. Numbers are parted by commas, and a
//! hull's `points` are three numbers each. This only makes JSON of the words: the reader of edits
//! says which types, fields and values there are.

/// The fields whose value is text, even if it looks like a number.
const TEXT_FIELDS: [&str; 3] = ["material", "node", "method"];

/// The JSON array that `arguments` spell, or why they spell none.
pub(super) fn list(arguments: &[String]) -> Result<String, String> {
    let mut shapes: Vec<Vec<(&str, String)>> = Vec::new();
    for word in arguments.iter().flat_map(|argument| words(argument)) {
        match (word.split_once('='), shapes.last_mut()) {
            (None, _) => shapes.push(vec![("type", string(word))]),
            (Some((key, text)), Some(shape)) => shape.push((key, value(key, text))),
            (Some(_), None) => {
                return Err(format!("a shape starts with its type, as in `--shape box {word}`"));
            }
        }
    }
    Ok(array(shapes.into_iter().map(object)))
}

/// A whole shape may stand in one pair of quotes. A value alone may have spaces: `"node=Old Pier"`.
fn words(argument: &str) -> Vec<&str> {
    let key = argument.split('=').next().unwrap_or_default();
    if key.contains(' ') { argument.split_whitespace().collect() } else { vec![argument] }
}

fn value(key: &str, text: &str) -> String {
    let numbers = Vec::from_iter(text.split(',').map(str::trim));
    let vector = |numbers: &[&str]| array(numbers.iter().map(|text| number(text)));
    match key {
        _ if TEXT_FIELDS.contains(&key) => string(text),
        "points" => array(numbers.chunks(3).map(vector)),
        _ if numbers.len() > 1 => vector(&numbers),
        _ => number(text),
    }
}

/// `.5` and `+1` are numbers too. What is none stays text, to be refused in its place.
fn number(text: &str) -> String {
    match text.parse::<f64>() {
        Ok(_) if text.parse::<serde_json::Number>().is_ok() => text.to_owned(),
        Ok(number) if number.is_finite() => number.to_string(),
        _ => string(text),
    }
}

pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn array(elements: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(elements).join(", "))
}

/// Each member is a key, and its value as JSON.
pub(super) fn object(members: Vec<(&str, String)>) -> String {
    let members = members.iter().map(|(key, value)| format!("{}: {value}", string(key)));
    format!("{{ {} }}", Vec::from_iter(members).join(", "))
}
