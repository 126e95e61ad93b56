//! Transforms of random nested maps, judged by matrices that are worked out here from plain JSON.

use dhmap::{Axis, Code, Document, Edit, Filter, Map, Style};
use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec3, EulerRot};
use serde_json::{Value, json};

use crate::sample;

fn turn(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    DMat3::from_euler(EulerRot::XYZ, x, y, z)
}

fn vector(value: &Value, default: f64) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap_or(default)))
}

/// Points of the world, in any order, and how far a round shape reaches around them.
type Corners = (Vec<DVec3>, DMat3);

/// Each shape and each light, with the names of the records around it.
fn corners(record: &Value, outer: DAffine3, around: &[String]) -> Vec<(Vec<String>, Corners)> {
    let is_brush = record["$type"] == "boxBrush";
    let scale = if is_brush { DVec3::ONE } else { vector(&record["scale"], 1.0) };
    let axes = turn(vector(&record["rotation"], 0.0)) * DMat3::from_diagonal(scale);
    let frame = outer * DAffine3::from_mat3_translation(axes, vector(&record["position"], 0.0));
    let names = [around, &[record["name"].as_str().unwrap_or("").to_owned()]].concat();
    let own = json!({ "halfExtents": (vector(&record["size"], 1.0) / 2.0).to_array() });
    let stated = record["components"][0]["shapes"].as_array().into_iter().flatten();
    let origin = json!({ "halfExtents": [1, 2, 3] });
    let extra = [is_brush.then_some(&own), (record["$type"] == "light").then_some(&origin)];
    let shapes = stated.chain(extra.into_iter().flatten()).map(|shape| {
        let (turn, center) = (turn(vector(&shape["rotation"], 0.0)), vector(&shape["center"], 0.0));
        let place = frame * DAffine3::from_mat3_translation(turn, center);
        let height = DVec3::Y * shape["halfHeight"].as_f64().unwrap_or(0.0);
        let half =
            if shape["radius"].is_null() { vector(&shape["halfExtents"], 0.0) } else { height };
        let signs =
            (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        let points: Vec<_> = match shape["points"].as_array() {
            Some(points) => points.iter().map(|point| vector(point, 0.0)).collect(),
            None => signs.map(|signs| half * DVec3::from(signs)).collect(),
        };
        let points = points.into_iter().map(|point| place.transform_point3(point)).collect();
        (names.clone(), (points, place.matrix3 * shape["radius"].as_f64().unwrap_or(0.0)))
    });
    let children = record["children"].as_array().into_iter().flatten();
    shapes.chain(children.flat_map(|child| corners(child, frame, &names))).collect()
}

fn all_corners(text: &str) -> Vec<(Vec<String>, Corners)> {
    let mut found = corners(&plain(text), DAffine3::IDENTITY, &[]);
    found.sort_by_key(|(names, _)| names.last().cloned());
    found
}

fn plain(text: &str) -> Value {
    Document::parse(text).unwrap().get("").unwrap().unwrap()
}

fn is_moved((old, old_ball): &Corners, by: DAffine3, (new, new_ball): &Corners) -> bool {
    let old: Vec<_> = old.iter().map(|point| by.transform_point3(*point)).collect();
    let covers =
        |a: &[DVec3], b: &[DVec3]| a.iter().all(|a| b.iter().any(|b| a.distance(*b) < 1e-4));
    let form = |ball: DMat3| ball * ball.transpose();
    covers(&old, new)
        && covers(new, &old)
        && form(by.matrix3 * *old_ball).abs_diff_eq(form(*new_ball), 1e-3)
}

struct Maker {
    dice: Rng,
    count: usize,
}

impl Maker {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    fn point(&mut self) -> [f64; 3] {
        [(); 3].map(|()| f64::from(self.dice.i32(-900..900)) / 100.0)
    }

    fn size(&mut self) -> [f64; 3] {
        [(); 3].map(|()| f64::from(self.dice.i32(1..40)) / 10.0)
    }

    fn degrees(&mut self) -> [f64; 3] {
        let angles: &[f64] =
            if self.dice.bool() { &[0.0, 90.0, 180.0] } else { &[0.0, 15.0, -37.5] };
        [(); 3].map(|()| self.pick(angles))
    }

    fn factors(&mut self) -> [f64; 3] {
        self.pick(&[[2.0; 3], [0.5; 3], [-1.0, 1.0, 1.0], [2.0, 2.0, -2.0], [2.0, 1.0, 0.5]])
    }

    fn shape(&mut self) -> Value {
        match self.dice.u8(..5) {
            0 => json!({ "type": "box", "center": self.point(), "halfExtents": self.size() }),
            1 => {
                json!({ "type": "box", "center": self.point(), "halfExtents": self.size(), "rotation": [10, 20, 30] })
            }
            2 => json!({ "type": "sphere", "center": self.point(), "radius": 0.7 }),
            3 => {
                json!({ "type": "capsule", "center": self.point(), "radius": 0.3, "halfHeight": 1, "rotation": [0, 0, 40] })
            }
            _ => json!({ "type": "hull", "points": ([(); 5].map(|()| self.point())) }),
        }
    }

    /// With comments and uneven spacing, which must all stay.
    fn record(&mut self, depth: u8) -> String {
        self.count += 1;
        let kind = self.pick(&["object", "object", "boxBrush", "light"]);
        let mut text = format!(r#"{{ "$type": "{kind}", "name": "r{}",  "gain": 1.50"#, self.count);
        let members =
            [("position", self.point()), ("rotation", self.degrees()), ("scale", self.factors())];
        for (key, value) in members {
            if self.dice.bool() && value != [0.0; 3] {
                text += &format!(r#", "{key}": {}"#, json!(value));
            }
        }
        if kind == "boxBrush" {
            text += &format!(r#", "size": {}"#, json!(self.size()));
        }
        if kind != "light" {
            let shapes: Value = (0..self.dice.u8(..3)).map(|_| self.shape()).collect();
            text += &format!(
                r#", "components": [{{ "$type": "dh.collider", "shapes": {shapes} }} /* c */]"#
            );
        }
        if depth > 0 && self.dice.bool() {
            text += &format!(", \"children\": {}", self.list(depth - 1));
        }
        text + " }"
    }

    fn list(&mut self, depth: u8) -> String {
        let records =
            (0..self.dice.u8(1..4)).map(|_| format!("  {}, // note\n", self.record(depth)));
        format!("[\n{}]", records.collect::<String>())
    }

    fn name(&mut self) -> String {
        format!("r{}", self.dice.usize(1..=self.count))
    }

    fn map(seed: u64) -> (Self, String) {
        let mut maker = Self { dice: Rng::with_seed(seed), count: 0 };
        let text = format!("// A map.\n{{ \"children\": {} }}\n", maker.list(3));
        (maker, text)
    }

    /// An edit, the one that takes it back, and its matrix.
    fn transform(&mut self, names: &[String]) -> (Edit, Edit, DAffine3) {
        let (who, by, pivot) = (|| Filter::new().with_records(names), self.point(), self.point());
        let about = |axes: DMat3| {
            DAffine3::from_mat3_translation(axes, DVec3::from(pivot) - axes * DVec3::from(pivot))
        };
        let (there, back, axes) = match self.dice.u8(..4) {
            0 => {
                let back = Edit::translate(who(), by.map(|it| -it));
                return (Edit::translate(who(), by), back, DAffine3::from_translation(by.into()));
            }
            1 => {
                let mut degrees = [0.0; 3];
                degrees[self.dice.usize(..3)] = self.pick(&[90.0, 180.0, 30.0, -12.5]);
                let back = Edit::rotate(who(), degrees.map(|it| -it));
                (Edit::rotate(who(), degrees), back, turn(degrees.into()))
            }
            2 => {
                let by = self.factors();
                let back = Edit::scale(who(), by.map(f64::recip));
                (Edit::scale(who(), by), back, DMat3::from_diagonal(by.into()))
            }
            _ => {
                let axis = self.pick(&[Axis::X, Axis::Y, Axis::Z]);
                let by = DVec3::ONE - 2.0 * DVec3::AXES[axis as usize];
                (Edit::mirror(who(), axis), Edit::mirror(who(), axis), DMat3::from_diagonal(by))
            }
        };
        (there.about(pivot), back.about(pivot), about(axes))
    }
}

/// Opens a map in one of the two styles. The fuzzers' judge sees the edit first, in both.
#[cfg_attr(not(feature = "testing"), expect(unused_variables))]
fn open_for(edit: &Edit, text: &str, seed: u64) -> Map {
    #[cfg(feature = "testing")]
    dhmap::testing::Case::edits(text, json!(edit).to_string()).check().unwrap();
    Map::parse(text).unwrap().with_style([Style::Native, Style::Aligned][seed as usize % 2])
}

/// The text without the members that a transform may write.
fn other_bytes(text: &str) -> String {
    let keys = ["position", "rotation", "scale", "size", "center", "halfExtents", "points"];
    let mut document = Document::parse(text).unwrap();
    let mut waiting = vec![(String::new(), plain(text))];
    while let Some((pointer, value)) = waiting.pop() {
        let elements = value.as_array().into_iter().flatten().enumerate();
        waiting.extend(elements.map(|(index, it)| (format!("{pointer}/{index}"), it.clone())));
        for (key, member) in value.as_object().into_iter().flatten() {
            match keys.contains(&key.as_str()) || ["radius", "halfHeight"].contains(&key.as_str()) {
                true => drop(document.remove(&format!("{pointer}/{key}")).unwrap()),
                false => waiting.push((format!("{pointer}/{key}"), member.clone())),
            }
        }
    }
    document.text()
}

/// The same numbers, where a default may be spelled or not, and a rotation be spelled in any way.
fn assert_same_numbers(old: &Value, new: &Value, story: &str) {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
    for key in keys {
        let (old, new) = (&old[key], &new[key]);
        match key.as_str() {
            "rotation" => {
                let [old, new] = [old, new].map(|it| vector(it, 0.0));
                assert!(turn(old).abs_diff_eq(turn(new), 1e-12), "{old} {new} {story}");
            }
            "position" => assert_eq!(vector(old, 0.0), vector(new, 0.0), "{story}"),
            _ => assert_same_numbers(old, new, story),
        }
    }
    for (index, item) in old.as_array().into_iter().flatten().enumerate() {
        assert_same_numbers(item, &new[index], story);
    }
    assert_eq!(old.as_f64(), new.as_f64(), "{story}");
}

#[test]
fn every_corner_moves_as_the_matrix_does_and_comes_back_and_no_other_byte_changes() {
    let (mut done, mut refused) = (0, 0);
    for seed in sample::seeds(600) {
        let (mut maker, text) = Maker::map(seed);
        let names = [(); 3].map(|()| maker.name());
        let (there, back, matrix) = maker.transform(&names);
        let mut map = open_for(&there, &text, seed);
        if let Err(error) = map.apply([&there]) {
            // Only an uneven scale, in the edit or around a record, can be too much for a shape.
            let is_uneven =
                text.contains("[2.0,1.0,0.5]") || json!(there)["by"] == json!([2.0, 1.0, 0.5]);
            assert!(
                error.code() == Code::Distorted && is_uneven && map.text() == text,
                "{seed}: {error}"
            );
            refused += 1;
            continue;
        }
        let story = format!("{seed}: {}\n{text}\n{map}", json!(there));
        let (before, after) = (all_corners(&text), all_corners(&map.text()));
        assert_eq!(before.len(), after.len());
        for ((around, old), (_, new)) in before.iter().zip(&after) {
            let is_selected = around.iter().any(|name| names.contains(name));
            let by = if is_selected { matrix } else { DAffine3::IDENTITY };
            assert!(is_moved(old, by, new), "{around:?} {story}");
        }
        // `aligned` may pad the lines that it writes, which the fuzzers' judge has seen to.
        let is_padding = |c| c == ' ' && map.document().style() == Style::Aligned;
        let [old, new] = [&text, &map.text()].map(|it| other_bytes(it).replace(is_padding, ""));
        assert_eq!(new, old, "{story}");

        // A shape that the edit has made true again would be distorted by the way back.
        map.set_force(true);
        map.apply([&back]).unwrap();
        assert_same_numbers(&plain(&text), &plain(&map.text()), &format!("{story}\n{map}"));
        done += 1;
    }
    assert!(done > 3 * refused && 50 * refused > done, "{done} {refused}");
    sample::report(2 * done + refused, "transforms");
}

#[test]
fn a_record_keeps_its_place_in_the_world_in_whichever_group_or_map_it_is_put() {
    let mut done = 0;
    for seed in sample::seeds(400) {
        let (mut maker, text) = Maker::map(seed);
        let (record, other) = (maker.name(), maker.name());
        let (mut before, mut into) = (all_corners(&text), text.as_str());
        let edit = match seed % 3 {
            0 => Edit::move_into(&record, other),
            1 => Edit::move_before(&record, other),
            _ => {
                before.retain(|(around, _)| around.contains(&record));
                into = r#"{ "children": [{ "$type": "object" }] }"#;
                Edit::copy(&Document::parse(&text).unwrap(), &record)
            }
        };
        let mut map = open_for(&edit, into, seed);
        if let Err(error) = map.apply([&edit]) {
            assert!([Code::Distorted, Code::BadEdit].contains(&error.code()), "{seed}: {error}");
            continue;
        }
        let after = all_corners(&map.text());
        assert_eq!(before.len(), after.len());
        for ((around, old), (_, new)) in before.iter().zip(&after) {
            assert!(is_moved(old, DAffine3::IDENTITY, new), "{seed}: {around:?}\n{text}\n{map}");
        }
        done += 1;
    }
    assert!(10 * done > 7 * sample::seeds(400).count(), "{done}");
    sample::report(done, "transforms");
}

#[test]
fn snap_puts_a_record_on_the_nearest_point_of_the_grid_through_any_parents() {
    let mut done = 0;
    for seed in sample::seeds(200) {
        let (mut maker, text) = Maker::map(seed);
        let (name, map) = (maker.name(), Map::parse(text.clone()).unwrap());
        if map.record(&name).unwrap().type_name() != "light" {
            continue;
        }
        let edit = Edit::snap(&name, [2.0, 0.0, 0.5]);
        let mut map = open_for(&edit, &text, seed);
        map.apply([edit]).unwrap();
        let [old, new] = [text, map.text()].map(|text| {
            let own =
                all_corners(&text).into_iter().find(|(around, _)| around.last() == Some(&name));
            own.unwrap().1.0.into_iter().sum::<DVec3>() / 8.0
        });
        let steps = DVec3::new(new.x / 2.0, 0.0, new.z / 0.5);
        assert!(steps.abs_diff_eq(steps.round(), 1e-4), "{seed}: {new}");
        assert!(
            (new - old).abs().cmplt(DVec3::new(1.0001, 1e-4, 0.2501)).all(),
            "{seed}: {old} {new}"
        );
        done += 1;
    }
    assert!(100 * done > 15 * sample::seeds(200).count(), "{done}");
    sample::report(done, "transforms");
}
