//! Generated merges, and what has to hold of them.

mod apart;
mod comments;
mod known;

use arbitrary::{Arbitrary, Unstructured};
use serde_json::Value;

use self::known::{Answer, Level};
use super::reading::Reading;
use super::violation::guarded;
use super::{Case, Invariant, StyledMap, Violation};
use crate::merge::{Conflict, ConflictKind, Merge, Side};
use crate::{Code, Diagnostic, Edit, Layout, Map, Patch, Style};

/// The base, ours and theirs.
type Texts = [String; 3];

/// Makes two sides of a map from any bytes, merges them, and holds the result to the invariants.
/// It returns how many conflicts there were.
///
/// The first byte, modulo 3, chooses the kind. With 0 the sides edit different records or fields,
/// and have to merge cleanly to what one after the other gives. With 1 they edit anything. With 2
/// they move, rename, paint and add, and the edits say what the result is or that it is a conflict.
/// Its next digit in base 3 chooses the style: 1 is `aligned`, and the others are `native`.
///
/// # Errors
/// The first invariant that is broken. Its input is the three texts.
pub fn check_merge(bytes: &[u8]) -> Result<usize, Violation> {
    let data = &mut Unstructured::new(bytes);
    let first = u8::arbitrary(data).unwrap_or_default();
    let (kind, style) =
        (first % 3, if first / 3 % 3 == 1 { Style::Aligned } else { Style::Native });
    if kind == 2 {
        let has_rows = bool::arbitrary(data).unwrap_or_default();
        let Ok(levels) = known::levels(data) else { return Ok(0) };
        let texts = levels.each_ref().map(|level| level.text(has_rows));
        return judged(&texts, || {
            check_answer(&levels, &texts, style).and_then(|()| check(&texts, style, None))
        });
    }
    // The map would use up a short input.
    let data_of_edits = &mut Unstructured::new(data.bytes(data.len() / 3).unwrap_or_default());
    let base = StyledMap::arbitrary(data).map(String::from).unwrap_or_default();
    let (sides, both) = match (kind == 0).then(|| apart::edit(&base, data_of_edits)).flatten() {
        Some((sides, both)) => (sides, Some(both)),
        None => (["ours", "theirs"].map(|name| edited(&base, name, data_of_edits)), None),
    };
    let [ours, theirs] = sides;
    let texts = [base, ours, theirs];
    judged(&texts, || check(&texts, style, both.as_ref()))
}

fn judged(
    texts: &Texts,
    check: impl FnOnce() -> Result<usize, Violation>,
) -> Result<usize, Violation> {
    guarded(check).map_err(|violation| {
        let [base, ours, theirs] = texts;
        violation.with_input(format!("--- base\n{base}\n--- ours\n{ours}\n--- theirs\n{theirs}"))
    })
}

fn check_answer(
    levels: &[Level; 3],
    [base, ours, theirs]: &Texts,
    style: Style,
) -> Result<(), Violation> {
    let mut merge = Merge::new_with(base, ours, theirs, style, Layout::default());
    let Answer::Clean { level, may_clash } = known::answer(levels) else {
        Invariant::Meaning.demand(!merge.is_clean(), || "a conflict is merged")?;
        return [Side::Ours, Side::Theirs].into_iter().try_for_each(|side| {
            (0..merge.conflicts().len()).for_each(|index| drop(merge.settle(index, side)));
            let result = text(&merge)?;
            let found = Invariant::Meaning.demand(Level::read(&result).is_some(), || {
                format!("if {side} wins, something is doubled or astray")
            });
            found.map_err(|violation| violation.with_result(&result))
        });
    };
    if let Some(conflict) =
        merge.conflicts().iter().find(|it| !(may_clash && it.kind() == ConflictKind::Order))
    {
        return Err(Invariant::Meaning.broken(conflict.cause().message()));
    }
    merge.settle_all(Side::Ours);
    let result = text(&merge)?;
    let is_right =
        Level::read(&result).is_some_and(|it| it.says(&level) && known::keeps_orders(levels, &it));
    Invariant::Meaning
        .demand(is_right, || "the edits give another result")
        .map_err(|it| it.with_result(&result))
}

/// `base` after whichever of some edits it takes, and with some new comments.
fn edited(base: &str, name: &str, data: &mut Unstructured<'_>) -> String {
    let Ok(mut map) = Map::parse(base) else { return base.to_owned() };
    let is_patch = bool::arbitrary(data).unwrap_or_default();
    let case = if is_patch {
        Case::arbitrary_patch(base, data)
    } else {
        Case::arbitrary_edits(base, data)
    };
    for step in serde_json::from_str::<Vec<Value>>(case.script()).unwrap_or_default() {
        let _refused = match is_patch {
            true => Patch::parse(step.to_string()).and_then(|patch| map.patch(&patch)),
            false => Edit::parse_list(step.to_string()).and_then(|edits| map.apply(edits)),
        };
    }
    comments::scatter(map.text(), name, data)
}

/// `both` is what the two sides' edits give together, if they touch nothing in common.
fn check(texts: &Texts, style: Style, both: Option<&Value>) -> Result<usize, Violation> {
    let [base, ours, theirs] = texts;
    let merge = |ours, theirs| Merge::new_with(base, ours, theirs, style, Layout::default());
    for side in [ours, theirs] {
        for (ours, theirs) in [(side, base), (base, side), (side, side)] {
            let is_side = text(&merge(ours, theirs))? == *side;
            Invariant::KeptText
                .demand(is_side, || "a side that alone has changed loses its bytes")?;
        }
    }
    let (merge, swapped) = (merge(ours, theirs), merge(theirs, ours));
    let result = text(&merge)?;
    let outcome = check_halves(&merge, &result).and_then(|()| match why_by_lines(&merge) {
        None => check_meaning(texts, [&merge, &swapped], both),
        // Where items cannot be told apart, git's clean merge stands.
        Some(warning) if warning.message().ends_with("which item is which") && both.is_none() => {
            check_meaning(texts, [&merge, &swapped], None)
        }
        Some(warning) => {
            let repeats_a_key = warning.message().ends_with("is repeated");
            Invariant::NoReadBack.demand(repeats_a_key, || warning.message())
        }
    });
    outcome.map(|()| merge.conflicts().len()).map_err(|violation| violation.with_result(&result))
}

fn why_by_lines(merge: &Merge) -> Option<&Diagnostic> {
    merge.warnings().iter().find(|warning| warning.code() == Code::LineMerge)
}

fn text(merge: &Merge) -> Result<String, Violation> {
    merge.text().map_err(|error| Invariant::NoReadBack.broken(error.to_string()))
}

fn read(text: &str) -> Result<Reading, Violation> {
    Reading::of(text)
        .ok_or_else(|| Invariant::Parses.broken(format!("this does not parse:\n{text}")))
}

/// Markers stand exactly where there is a conflict, and each way to settle them parses.
fn check_halves(merge: &Merge, marked: &str) -> Result<(), Violation> {
    let has_markers = marked.contains("<<<<<<< ours");
    Invariant::Meaning
        .demand(has_markers != merge.is_clean(), || "markers and conflicts disagree")?;
    for side in [Side::Ours, Side::Theirs] {
        let mut settled = merge.clone();
        settled.settle_all(side);
        let is_same = read(&half(marked, side))?.value == read(&text(&settled)?)?.value;
        Invariant::Meaning.demand(is_same, || format!("keeping {side} is not settling for it"))?;
    }
    let mut mixed = merge.clone();
    for (index, side) in
        (0..merge.conflicts().len()).zip([Side::Ours, Side::Theirs].into_iter().cycle())
    {
        mixed.settle(index, side).map_err(|error| Invariant::Refusal.broken(error.to_string()))?;
    }
    // Lines know nothing of syntax, so a mix of them need not parse.
    if why_by_lines(merge).is_none() { read(&text(&mixed)?).map(drop) } else { Ok(()) }
}

/// What is left when a person keeps one half of every conflict.
fn half(marked: &str, kept: Side) -> String {
    let (mut text, mut within, mut was_marker) = (String::new(), None, false);
    for line in marked.split_inclusive(['\n', '\r']) {
        let is_marker_end = std::mem::replace(&mut was_marker, true) && line == "\n";
        match line.trim_end() {
            "<<<<<<< ours" => within = Some(Side::Ours),
            "=======" => within = Some(Side::Theirs),
            ">>>>>>> theirs" => within = None,
            _ => {
                was_marker = false;
                text.extend(
                    (!is_marker_end && within.is_none_or(|side| side == kept)).then_some(line),
                );
            }
        }
    }
    text
}

fn check_meaning(
    texts: &Texts,
    [merge, swapped]: [&Merge; 2],
    both: Option<&Value>,
) -> Result<(), Violation> {
    let errors = |text: &str| {
        Map::parse(text).map_or(0, |map| map.check().iter().filter(|it| it.is_error()).count())
    };
    let is_due = |conflict: &Conflict| {
        conflict.kind() == ConflictKind::Check
            && both.is_some_and(|both| errors(&both.to_string()) > 0)
    };
    if let Some(conflict) = merge.conflicts().iter().find(|it| both.is_some() && !is_due(it)) {
        return Err(Invariant::Meaning.broken(conflict.cause().message()));
    }
    if !(merge.is_clean() && swapped.is_clean()) {
        let agree = merge.is_clean() == swapped.is_clean();
        return Invariant::Meaning.demand(agree, || "only one way round has a conflict");
    }
    let found = Map::parse(text(merge)?).map(|map| map.check()).unwrap_or_default();
    for warning in merge.warnings().iter().filter(|it| it.code() != Code::LineMerge) {
        let is_true = found.iter().any(|it| !it.is_error() && it.message() == warning.message());
        Invariant::Meaning
            .demand(is_true, || format!("`check` does not say: {}", warning.message()))?;
    }
    let (result, swapped) = (read(&text(merge)?)?, read(&text(swapped)?)?);
    let base = read(&texts[0])?;
    let unordered = |value: &Value| unordered(value, base.value.as_ref().as_slice());
    let meaning = result.value.as_ref().map(unordered);
    let is_symmetric = meaning == swapped.value.as_ref().map(unordered);
    Invariant::Meaning
        .demand(is_symmetric, || format!("the other way round gives\n{}", swapped.text))?;
    if let Some(both) = both {
        let is_both = meaning == Some(unordered(both));
        Invariant::Meaning.demand(is_both, || format!("one after the other gives {both}"))?;
    }
    comments::check([&base, &read(&texts[1])?, &read(&texts[2])?], &result)
}

/// A value's meaning, apart from the order of what can be added to. A few numbers are a vector, whose
/// order counts, unless the base has only lists of other things under the same keys, which are `bases`.
fn unordered(value: &Value, bases: &[&Value]) -> Value {
    match value {
        Value::Number(number) => number.as_f64().map(|number| number + 0.0).into(),
        Value::Array(items) => {
            let inner = Vec::from_iter(bases.iter().filter_map(|it| it.as_array()).flatten());
            let mut items: Vec<Value> = items.iter().map(|it| unordered(it, &inner)).collect();
            let has_others = |items: &Vec<Value>| !items.iter().all(Value::is_number);
            let was_list = !bases.is_empty()
                && bases.iter().all(|base| base.as_array().is_some_and(has_others));
            if items.len() > 4 || has_others(&items) || was_list {
                items.sort_by_cached_key(Value::to_string);
            }
            items.into()
        }
        Value::Object(members) => {
            let under = |key| Vec::from_iter(bases.iter().filter_map(|base| base.get(key)));
            let mut members: Vec<_> =
                members.iter().map(|(key, it)| (key, unordered(it, &under(key)))).collect();
            members.sort_by_key(|(key, _)| *key);
            members.into_iter().collect()
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_order_of_a_few_numbers_counts_unless_the_base_has_only_other_lists_there() {
        let counts = |base: Value| {
            let [one, other] =
                [[1, 2], [2, 1]].map(|it| unordered(&json!([{ "a": it }]), &[&base]));
            one != other
        };
        assert!(!counts(json!([{ "a": [{}] }, { "b": [0, 0] }])));
        assert!(counts(json!([{ "a": [{}] }, { "a": [0, 0] }])));
        assert!(counts(json!([{ "a": [] }])));
        assert!(counts(json!([{ "b": [{}] }])));
    }
}
