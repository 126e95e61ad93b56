//! Seeded maps of any size, written as a person would write them.

use std::fmt;

use dhmap::{Address, Edit, State};
use fastrand::Rng;

pub(crate) const KB: usize = 1000;
pub(crate) const MB: usize = 1000 * KB;

const HEAD: &str = r#"// Generated for the benchmarks.
{
  "materials": { "wood": "m/wood.dh-mat", "iron": "m/iron.dh-mat", "ice": "m/ice.dh-mat" },
  "objects": [
"#;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Many plain objects and brushes.
    Records,
    /// One instance with very many overrides.
    Overrides,
    /// One object with very many shapes.
    Shapes,
}

pub(crate) const FORMS: [Form; 3] = [Form::Records, Form::Overrides, Form::Shapes];

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub(crate) struct Sample {
    pub(crate) text: String,
    pub(crate) owners: Vec<Address>,
}

/// One field of one owner gets a new value.
#[derive(Debug, Clone)]
pub(crate) struct FieldEdit {
    pub(crate) owner: Address,
    pub(crate) key: &'static str,
    pub(crate) value: &'static str,
}

impl FieldEdit {
    pub(crate) fn edit(&self) -> Edit {
        match self.key {
            "state" => Edit::set(&self.owner).with_state(State::Trigger),
            _ => Edit::set(&self.owner).with_material(self.value),
        }
    }
}

impl Sample {
    pub(crate) fn new(form: Form, bytes: usize) -> Self {
        let is_full = |text: &str, _| text.len() >= bytes;
        Self::grow(form, is_full)
    }

    /// One object with exactly this many shapes.
    pub(crate) fn with_shapes(count: usize) -> Self {
        Self::grow(Form::Shapes, |_, items| items == count)
    }

    fn grow(form: Form, is_full: impl Fn(&str, usize) -> bool) -> Self {
        let (mut rng, mut text, mut owners) = (Rng::with_seed(9), HEAD.to_owned(), Vec::new());
        let (opening, closing) = match form {
            Form::Records => ("", ""),
            Form::Overrides => (
                "    { \"$type\": \"world\", \"id\": \"w1\", \"name\": \"world\", \"children\": [\n",
                "    ] }\n",
            ),
            Form::Shapes => {
                owners.push("c1".into());
                let opening = "    { \"$type\": \"object\", \"id\": \"c1\", \"name\": \"collision\", \"components\": [\n      \
                               { \"$type\": \"dh.collider\", \"material\": \"wood\", \"shapes\": [\n";
                (opening, "      ] }\n    ] }\n")
            }
        };
        text.push_str(opening);
        for index in 0.. {
            text.push_str(&match form {
                Form::Records => record(&mut rng, index, &mut owners),
                Form::Overrides => part(&mut rng, index, &mut owners),
                Form::Shapes => format!("        {}", shape(&mut rng)),
            });
            let is_last = is_full(&text, index + 1);
            text.extend([if is_last { "" } else { "," }, comment(&mut rng), "\n"]);
            if is_last {
                break;
            }
        }
        Self { text: text + closing + "  ]\n}\n", owners }
    }

    /// The text less its comments, for serde_json. No string in it holds `//`.
    pub(crate) fn plain(&self) -> String {
        self.text
            .lines()
            .flat_map(|line| [line.split("//").next().unwrap_or(line).trim_end(), "\n"])
            .collect()
    }

    /// Edits of different owners, in no order. Some rewrite a field, some add one, and some add a
    /// whole component.
    pub(crate) fn edits(&self, count: usize) -> Vec<FieldEdit> {
        let mut rng = Rng::with_seed(4);
        let mut owners: Vec<&Address> = self.owners.iter().collect();
        rng.shuffle(&mut owners);
        let fields = [("material", "ice"), ("state", "trigger")].into_iter().cycle();
        let edits = owners.into_iter().zip(fields).take(count);
        edits.map(|(owner, (key, value))| FieldEdit { owner: owner.clone(), key, value }).collect()
    }

    /// An edit of the owner in the middle, which a search from either end takes as long to reach.
    pub(crate) fn one_edit(&self) -> FieldEdit {
        FieldEdit {
            owner: self.owners[self.owners.len() / 2].clone(),
            key: "material",
            value: "ice",
        }
    }
}

fn comment(rng: &mut Rng) -> &'static str {
    ["  // checked in the playtest", "  // blocks the shortcut", "", "", "", ""][rng.usize(..6)]
}

fn vector(rng: &mut Rng, least: i32, most: i32) -> String {
    let [x, y, z] = [(); 3].map(|()| f64::from(rng.i32(least * 100 + 1..most * 100)) / 100.0);
    format!("[{x:6.2}, {y:6.2}, {z:6.2}]")
}

fn shape(rng: &mut Rng) -> String {
    let (center, radius) = (vector(rng, -99, 99), f64::from(rng.u8(1..)) / 100.0);
    match rng.usize(..10) {
        0..6 => format!(
            r#"{{ "type": "box",     "center": {center}, "halfExtents": {} }}"#,
            vector(rng, 0, 9)
        ),
        6..8 => format!(r#"{{ "type": "sphere",  "center": {center}, "radius": {radius:.2} }}"#),
        8 => format!(
            r#"{{ "type": "capsule", "center": {center}, "radius": {radius:.2}, "halfHeight": 0.5 }}"#
        ),
        _ => format!(
            r#"{{ "type": "hull", "points": [[0, 0, 0], [2, 0, 0], [1, 0, 2], [1, {radius}, 1]] }}"#
        ),
    }
}

fn record(rng: &mut Rng, index: usize, owners: &mut Vec<Address>) -> String {
    let id = format!("{:08x}-0000-4000-8000-{index:012x}", rng.u32(..));
    let position = vector(rng, -99, 99);
    owners.push(id.as_str().into());
    if rng.usize(..5) == 0 {
        let size = vector(rng, 0, 9);
        return format!(
            r#"    {{ "$type": "boxBrush", "id": "{id}", "name": "wall {index}", "position": {position}, "size": {size} }}"#
        );
    }
    let (first, note, second) = (shape(rng), comment(rng), shape(rng));
    format!(
        r#"    // Prop {index}.
    {{
      "$type": "object", "id": "{id}", "name": "prop {index}",
      "position": {position},
      "components": [
        {{ "$type": "dh.collider", "material": "wood", "shapes": [
          {first},{note}
          {second}
        ] }}
      ]
    }}"#
    )
}

fn part(rng: &mut Rng, index: usize, owners: &mut Vec<Address>) -> String {
    let path = format!("District {}/Block {}/Prop {index}", index / 1000, index / 50 % 20);
    owners.push(("w1", &path).into());
    if rng.usize(..5) == 0 {
        return format!(r#"      {{ "path": "{path}", "enabled": false }}"#);
    }
    format!(
        r#"      {{ "path": "{path}", "components": [
        {{ "$type": "dh.collider", "material": "wood", "shapes": [
          {}
        ] }}
      ] }}"#,
        shape(rng)
    )
}
