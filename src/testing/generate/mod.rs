//! Turns a fuzzer's bytes into maps, edits and patches.
//!
//! Values are made up first and spelled last, so a short input gives a plain map with edits, and
//! not an ornate one with none. Any bytes give a result: a zero, or no byte, is the plainest choice.

mod edits;
mod maps;
mod patches;
mod records;
mod style;
mod tables;

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use serde_json::Value;

use super::Case;
use super::language::Language;
use super::model::{self, Expected};
use super::reading::Reading;

/// A map as a person might have written it: inline, hanging, expanded and comma-first lists,
/// grids and padded columns, comments in every gap, trailing commas, tabs, mixed line ends, and now
/// and then a fault that is not one of syntax. Some are as a program prints them. `Display` writes
/// its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StyledMap(String);

impl fmt::Display for StyledMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<StyledMap> for String {
    fn from(map: StyledMap) -> Self {
        map.0
    }
}

impl<'a> Arbitrary<'a> for StyledMap {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let dice = &mut Dice(data);
        Ok(Self(style::spell(&maps::map(dice), dice.one_in(4), dice)))
    }
}

/// An edits file if the first byte is even, and a patch if it is odd.
impl<'a> Arbitrary<'a> for Case {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let dice = &mut Dice(data);
        let language = dice.pick(&[Language::Edits, Language::Patch]);
        let is_map = language == Language::Edits || dice.one_in(4);
        let is_table = !is_map && dice.one_in(2);
        let (root, operation): (_, Maker) = match (is_map, is_table) {
            (true, _) => (maps::map(dice), patches::operation),
            (_, true) => (tables::document(dice), tables::operation),
            _ => (patches::container(dice, 2), patches::operation),
        };
        let script = script(language, root.clone(), operation, dice);
        let map = match dice.below(4) {
            3 if is_table => style::print(&root, dice),
            choice => style::spell(&root, choice >= if is_table { 1 } else { 3 }, dice),
        };
        Ok(Self { map, language, script })
    }
}

impl Case {
    /// Makes up edits for the owners and records of any map.
    pub fn arbitrary_edits(map: impl Into<String>, data: &mut Unstructured<'_>) -> Self {
        Self::made_for(map.into(), Language::Edits, data)
    }

    /// Makes up a patch for the values of any document.
    pub fn arbitrary_patch(map: impl Into<String>, data: &mut Unstructured<'_>) -> Self {
        Self::made_for(map.into(), Language::Patch, data)
    }

    fn made_for(map: String, language: Language, data: &mut Unstructured<'_>) -> Self {
        let root = Reading::of(&map).and_then(|reading| reading.value).unwrap_or_default();
        Self { script: script(language, root, patches::operation, &mut Dice(data)), map, language }
    }
}

/// Makes up one operation of a patch.
type Maker = fn(&Value, &mut Dice<'_, '_>) -> Value;

/// Each step is made for what the model says the one before it leaves.
fn script(
    language: Language,
    mut root: Value,
    operation: Maker,
    dice: &mut Dice<'_, '_>,
) -> String {
    let mut lines = Vec::new();
    let edits_records = language == Language::Edits && dice.one_in(4);
    for _ in 0..dice.pick(&[1, 1, 2, 3, 4, 8]) {
        let (step, forecast): (_, fn(&Value, &Value) -> Expected) = match language {
            Language::Edits if edits_records && !dice.one_in(4) => {
                (records::edit(&root, dice), model::forecast)
            }
            Language::Edits => (edits::edit(&root, dice), model::forecast),
            Language::Patch => (operation(&root, dice), model::patch::forecast),
        };
        root = forecast(&root, &step).result.unwrap_or(root);
        lines.push(step.to_string());
    }
    format!("[{}]", lines.join(",\n "))
}

/// Choices that never fail.
struct Dice<'a, 'data>(&'a mut Unstructured<'data>);

impl Dice<'_, '_> {
    /// A number from 0 up to `count`, which it is never.
    fn below(&mut self, count: usize) -> usize {
        self.0.choose_index(count).unwrap_or(0)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) + 1 == count
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: &[T; N]) -> T {
        choices[self.below(N)]
    }

    fn among<'c, T>(&mut self, choices: &'c [T]) -> Option<&'c T> {
        choices.get(self.below(choices.len()))
    }

    /// As many of something as one of `counts` says.
    fn several<const N: usize>(
        &mut self,
        counts: &[usize; N],
        mut make: impl FnMut(&mut Self) -> Value,
    ) -> Vec<Value> {
        (0..self.pick(counts)).map(|_| make(self)).collect()
    }

    /// Gives an object a member, one time in `count`.
    fn maybe<V: Into<Value>>(
        &mut self,
        count: usize,
        object: &mut Value,
        key: &str,
        make: impl FnOnce(&mut Self) -> V,
    ) {
        if let Some(members) = object.as_object_mut().filter(|_| self.one_in(count)) {
            members.insert(key.to_owned(), make(self).into());
        }
    }

    /// Edits a list as a person would: takes out, adds, repeats, moves or changes some elements.
    fn rearrange(
        &mut self,
        list: &mut Vec<Value>,
        mut make: impl FnMut(&mut Self) -> Value,
        mut change: impl FnMut(&mut Self, &mut Value),
    ) {
        for _ in 0..self.pick(&[1, 1, 1, 2, 2, 3, 5, 0]) {
            let (from, to) = (self.below(list.len()), self.below(list.len() + 1));
            match if list.is_empty() { 0 } else { self.below(12) } {
                0 | 1 => list.insert(to, make(self)),
                2 | 3 => drop(list.remove(from)),
                4 | 5 => change(self, &mut list[from]),
                6..=8 => {
                    let moved = list.remove(from);
                    list.insert(to.min(list.len()), moved);
                }
                9 => list.insert(to, list[from].clone()),
                _ => list.reverse(),
            }
        }
    }
}
