//! Merges whose answer is known from the edits that made them.
//!
//! A level is a set of facts, such as "the parent of r-3 is g-1". Each side changes some facts. The
//! answer is the merge of the facts, and the merged text is read back into facts to be compared. A
//! comment is a fact about its record, so one that is doubled or goes astray is seen.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Result, Unstructured};
use serde_json::Value;

use crate::testing::reading::Reading;

/// A thing and one of its attributes.
type Facts = BTreeMap<(String, &'static str), String>;

const TOP: &str = "top";
const FIELDS: [&str; 2] = ["gain", "range"];
const COMMENTS: [&str; 2] = ["above", "behind"];
const SLOTS: [&str; 3] = ["wood", "iron", "ice"];
const SLOT_FIELDS: [&str; 3] = ["file", "sound", "grip"];
const WIDTH: usize = 5;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Level {
    facts: Facts,
    /// Every record, in the order that the children of each group have.
    order: Vec<String>,
    steps: Vec<String>,
}

/// What the merge of a base and two sides has to be.
pub(super) enum Answer {
    Conflict,
    /// `may_clash` is whether both sides have reordered one list, which can be a conflict.
    Clean {
        level: Level,
        may_clash: bool,
    },
}

pub(super) fn levels(data: &mut Unstructured<'_>) -> Result<[Level; 3]> {
    let mut base = Level { steps: vec!["wake".into()], ..Level::default() };
    for (number, name) in
        ["g-1", "g-2", "g-3", "r-1", "r-2", "r-3", "r-4", "n-5", "n-6"].iter().enumerate()
    {
        let parent = data.choose(&[TOP, "g-1", "g-2", "g-3"][..number.min(3) + 1])?;
        base.add(name, parent, 1);
        for place in
            COMMENTS.into_iter().take(data.int_in_range(0..=if number < 3 { 1 } else { 2 })?)
        {
            base.set(name, place, format!("{place} {name}"));
        }
    }
    for slot in SLOTS {
        base.set(slot, "key", slot);
        SLOT_FIELDS.into_iter().for_each(|field| base.set(slot, field, format!("{slot} {field}")));
    }
    for cell in 0..3 * WIDTH {
        base.set(&format!("cell {cell}"), "tile", u8::from(data.ratio(1, 4)?));
    }
    base.set("ramp", "ramp", "0,0,0,0,0");
    let mut side = |name| {
        let mut side = base.clone();
        (0..data.int_in_range(1..=4)?)
            .try_for_each(|turn| side.edit(&format!("{name}{turn}"), data))?;
        Ok(side)
    };
    let [ours, theirs] = [side("o")?, side("t")?];
    Ok([base, ours, theirs])
}

impl Level {
    fn get(&self, thing: &str, attribute: &'static str) -> Option<&str> {
        self.facts.get(&(thing.to_owned(), attribute)).map(String::as_str)
    }

    fn set(&mut self, thing: &str, attribute: &'static str, value: impl ToString) {
        self.facts.insert((thing.to_owned(), attribute), value.to_string());
    }

    fn add(&mut self, record: &str, parent: &str, value: u8) {
        self.set(record, "parent", parent);
        FIELDS.into_iter().for_each(|field| self.set(record, field, value));
        self.order.push(record.to_owned());
    }

    fn remove(&mut self, thing: &str) {
        self.children(thing).iter().for_each(|child| self.remove(child));
        self.facts.retain(|(own, _), _| own != thing);
        self.order.retain(|own| own != thing);
    }

    fn children(&self, group: &str) -> Vec<String> {
        self.order.iter().filter(|it| self.get(it, "parent") == Some(group)).cloned().collect()
    }

    /// A record and those around it. It ends in [`TOP`] unless the record is cut off from that.
    fn ancestry<'a>(&'a self, record: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(record), |it| self.get(it, "parent")).take(self.facts.len())
    }

    /// `fresh` is a word that nothing else has.
    fn edit(&mut self, fresh: &str, data: &mut Unstructured<'_>) -> Result<()> {
        let Ok(record) = data.choose(&self.order).cloned() else { return Ok(()) };
        let (parent, slot) =
            (self.get(&record, "parent").unwrap_or(TOP).to_owned(), *data.choose(&SLOTS)?);
        let groups = self
            .order
            .iter()
            .filter(|it| it.starts_with('g') && self.ancestry(it).all(|up| up != record));
        let group =
            (*data.choose(&Vec::from_iter(groups.map(String::as_str).chain([TOP])))?).to_owned();
        match data.int_in_range(0..=15)? {
            0 | 1 => self.set(&record, data.choose(&FIELDS)?, data.int_in_range(2..=3)?),
            2 => {
                // New lines above a record can both stay, so a side changes only one that is there.
                let has_room = [self.get(&record, "above").is_some(), !record.starts_with('g')];
                let places = COMMENTS.into_iter().zip(has_room).filter(|it| it.1);
                if let Ok((place, _)) = data.choose(&Vec::from_iter(places)) {
                    self.set(&record, place, fresh);
                }
            }
            3 | 4 if group != parent => self.set(&record, "parent", group),
            3..=6 => {
                self.order.retain(|it| *it != record);
                self.order.insert(data.int_in_range(0..=self.order.len())?, record);
            }
            7 => self.remove(&record),
            8 => self.add(&format!("r-{fresh}"), &group, 9),
            9 => {
                self.add(&format!("g-{fresh}"), &parent, 9);
                self.set(&record, "parent", format!("g-{fresh}"));
            }
            10 if record.starts_with('g') => {
                self.children(&record).iter().for_each(|child| self.set(child, "parent", &parent));
                self.remove(&record);
            }
            10 | 11 if self.get(slot, "key").is_some() => match data.int_in_range(0..=4)? {
                0 => self.remove(slot),
                1 | 2 => self.set(slot, "key", format!("{slot}{}", data.int_in_range(1..=2)?)),
                _ => self.set(slot, "grip", format!("{slot} {}", data.int_in_range(1..=2)?)),
            },
            12 | 13 => self.set(
                &format!("cell {}", data.choose_index(3 * WIDTH)?),
                "tile",
                data.int_in_range(0..=2)?,
            ),
            14 => self.set("ramp", "ramp", data.choose(&["0,0,0,0,0,0", "0,0,7,0,0"])?),
            _ => {
                let runs = [["open", "wait"], ["glow", "wait"], ["ring", "fade"]];
                self.steps.splice(1.., data.choose(&runs)?.map(String::from));
            }
        }
        Ok(())
    }

    /// With `has_rows`, the tiles are an array of arrays.
    pub(super) fn text(&self, has_rows: bool) -> String {
        let get = |thing: &str, attribute| self.get(thing, attribute).unwrap_or_default();
        let slots = SLOTS.into_iter().filter_map(|slot| {
            let fields = SLOT_FIELDS.map(|field| format!("\"{field}\": \"{}\"", get(slot, field)));
            Some(format!(
                "\n  \"{}\": {{\n    {}\n  }}",
                self.get(slot, "key")?,
                fields.join(",\n    ")
            ))
        });
        let row = |row: usize| {
            let cells = Vec::from_iter(
                (0..WIDTH).map(|at| get(&format!("cell {}", row * WIDTH + at), "tile")),
            );
            if has_rows {
                format!("\n  [{}]", cells.join(", "))
            } else {
                format!("\n  {}", cells.join(", "))
            }
        };
        format!(
            "{{ \"slots\": {{{}\n}}, \"tiles\": [{}\n], \"ramp\": [{}], \"steps\": {:?}, \"children\": [\n{}] }}\n",
            Vec::from_iter(slots).join(","),
            [0, 1, 2].map(row).join(","),
            get("ramp", "ramp"),
            self.steps,
            self.lines(TOP, "  "),
        )
    }

    fn lines(&self, group: &str, indent: &str) -> String {
        let (children, mut text) = (self.children(group), String::new());
        for (index, record) in children.iter().enumerate() {
            let [above, behind] = COMMENTS.map(|place| self.get(record, place));
            let [gain, range] = FIELDS.map(|field| self.get(record, field).unwrap_or_default());
            let key = if record.starts_with('n') { "name" } else { "id" };
            text.extend(above.map(|words| format!("{indent}// {words}\n")));
            text += &format!(
                "{indent}{{ \"$type\": \"thing\", \"{key}\": \"{record}\", \"gain\": {gain}, \"range\": {range}"
            );
            if record.starts_with('g') {
                text += &format!(
                    ", \"children\": [\n{}{indent}]",
                    self.lines(record, &format!("{indent}  "))
                );
            }
            text += if index + 1 < children.len() { " }," } else { " }" };
            text += &behind.map_or("\n".to_owned(), |words| format!(" // {words}\n"));
        }
        text
    }

    /// `None` if the text holds anything twice, or a comment that is no record's.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (root, mut level) = (Reading::of(text)?.value?, Self::default());
        level.steps = serde_json::from_value(root["steps"].clone()).ok()?;
        level.set("ramp", "ramp", root["ramp"].to_string().trim_matches(['[', ']']));
        let rows = root["tiles"].as_array()?.iter();
        for (cell, tile) in rows
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), |row| row))
            .enumerate()
        {
            level.set(&format!("cell {cell}"), "tile", tile);
        }
        for (key, fields) in root["slots"].as_object()? {
            let slot = key.trim_end_matches(['1', '2']);
            level.get(slot, "key").is_none().then(|| level.set(slot, "key", key))?;
            SLOT_FIELDS.into_iter().try_for_each(|field| {
                fields[field].as_str().map(|it| level.set(slot, field, it))
            })?;
        }
        level.read_records(&root, TOP)?;
        let mut above = None;
        for line in text.lines() {
            let (code, comment) =
                line.split_once("// ").map_or((line, None), |(code, words)| (code, Some(words)));
            let record = level.order.iter().find(|it| code.contains(&format!("\"{it}\""))).cloned();
            match (record, above.take()) {
                (Some(record), above) => {
                    let comments = COMMENTS.into_iter().zip([above, comment]);
                    comments.for_each(|(place, words)| {
                        words.into_iter().for_each(|it| level.set(&record, place, it))
                    });
                }
                (None, None) if comment.is_none() || code.trim().is_empty() => above = comment,
                (None, _) => return None,
            }
        }
        Some(level)
    }

    fn read_records(&mut self, group: &Value, parent: &str) -> Option<()> {
        for record in group["children"].as_array().into_iter().flatten() {
            let name = record["id"].as_str().or(record["name"].as_str())?;
            self.get(name, "parent").is_none().then(|| self.add(name, parent, 0))?;
            FIELDS.into_iter().for_each(|field| self.set(name, field, &record[field]));
            self.read_records(record, name)?;
        }
        Some(())
    }

    /// Whether it says the same as `other`, the order of records aside.
    pub(super) fn says(&self, other: &Self) -> bool {
        (&self.facts, &self.steps) == (&other.facts, &other.steps)
    }
}

/// The order of a group's children in each version, as far as all of them have those children there.
fn orders<const N: usize>(versions: [&Level; N], group: &str) -> [Vec<String>; N] {
    let is_shared =
        |child: &String| versions.iter().all(|it| it.get(child, "parent") == Some(group));
    versions.map(|version| version.children(group).into_iter().filter(is_shared).collect())
}

/// Whether each list that only one side has reordered is in that side's order.
pub(super) fn keeps_orders([base, ours, theirs]: &[Level; 3], result: &Level) -> bool {
    base.order.iter().map(String::as_str).chain([TOP]).all(|group| {
        let [base, ours, theirs, result] = orders([base, ours, theirs, result], group);
        (base != theirs || result == ours) && (base != ours || result == theirs)
    })
}

pub(super) fn answer([base, ours, theirs]: &[Level; 3]) -> Answer {
    let mut level = Level::default();
    for fact in BTreeSet::from_iter([base, ours, theirs].into_iter().flat_map(|it| it.facts.keys()))
    {
        let [was, a, b] = [base, ours, theirs].map(|it| it.facts.get(fact));
        if was != a && was != b && a != b {
            return Answer::Conflict;
        }
        level.facts.extend(if was == a { b } else { a }.map(|value| (fact.clone(), value.clone())));
    }
    // A deletion meets a new comment, a record has no way to the top, or a group that goes has changed.
    let is_adrift = |(thing, attribute): &(String, &str)| {
        (*attribute == "parent" || COMMENTS.contains(attribute))
            && level.ancestry(thing).last() != Some(TOP)
    };
    let loses_work = |(deleter, other): (&Level, &Level)| {
        let mut gone =
            base.order.iter().filter(|it| !deleter.order.contains(it) && other.order.contains(it));
        gone.any(|group| {
            let is_commented = |child: &String| {
                COMMENTS.iter().any(|it| base.get(child, it) != other.get(child, it))
            };
            base.children(group) != other.children(group)
                || base.children(group).iter().any(is_commented)
        })
    };
    let [_, a, b] = [base, ours, theirs].map(|it| &it.steps[1..]);
    let overlap = a != b && a.iter().any(|step| b.contains(step));
    if overlap
        || level.facts.keys().any(is_adrift)
        || [(ours, theirs), (theirs, ours)].into_iter().any(loses_work)
    {
        return Answer::Conflict;
    }
    level.steps = [&ours.steps[..], if a == b { &[][..] } else { b }].concat();
    let may_clash = base.order.iter().map(String::as_str).chain([TOP]).any(|group| {
        let [base, ours, theirs] = orders([base, ours, theirs], group);
        base != ours && base != theirs && ours != theirs
    });
    Answer::Clean { level, may_clash }
}
