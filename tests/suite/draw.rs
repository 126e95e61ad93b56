//! `dhmap draw`, judged by measuring its pictures against their own scale bars.

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::read;

const VIEWS: [&str; 4] = ["top", "isometric", "front", "side"];

fn object(name: &str, members: Value, collider: Value) -> Value {
    let mut record = json!({ "$type": "object", "name": name, "components": [collider] });
    record["components"][0]["$type"] = "dh.collider".into();
    record.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    record
}

fn holding(name: &str, members: Value, shape: Value) -> Value {
    object(name, members, json!({ "shapes": [shape] }))
}

fn ball(radius: f64) -> Value {
    json!({ "type": "sphere", "radius": radius })
}

fn draw(records: &[Value], options: &str) -> (i32, String, String) {
    let words = format!("draw - -o -{options}");
    Sandbox::new().feed(&json!(records).to_string(), words.split(' ')).into_parts()
}

fn points(path: Node<'_, '_>) -> Vec<[f64; 2]> {
    let numbers = path.attribute("d").unwrap().split(['M', 'L', ' ']).skip(1);
    numbers.map(|number| number.parse().unwrap()).collect::<Vec<_>>().as_chunks().0.to_vec()
}

/// Each owner of a view: its tooltip, its class, and its points.
fn figures(view: Node<'_, '_>) -> Vec<(String, String, Vec<[f64; 2]>)> {
    let figure = |group: Node<'_, '_>| {
        let name = group.first_child().and_then(|title| title.text()).unwrap().to_owned();
        (name, group.attribute("class").unwrap().to_owned(), points(group.last_child().unwrap()))
    };
    view.children().filter(Node::is_element).map(figure).collect()
}

fn view<'a>(svg: &'a Document<'a>, name: &str) -> Node<'a, 'a> {
    svg.descendants().find(|node| node.attribute("id") == Some(name)).unwrap()
}

/// The left, right, bottom and top of a record in each view, in meters from the world's origin.
fn extents(record: Value) -> [[f64; 4]; 4] {
    let (status, svg, err) = draw(&[holding("origin", json!({}), ball(1e-4)), record], "");
    assert_eq!(status, 0, "{err}");
    let svg = Document::parse(&svg).unwrap();
    VIEWS.map(|name| {
        let view = view(&svg, name);
        let bar =
            view.next_siblings().find(|it| it.attribute("class") == Some("mark bar")).unwrap();
        let label = bar.next_sibling_element().and_then(|text| text.text()).unwrap();
        let meters: f64 = label.trim_end_matches(" m").parse().unwrap();
        assert!(view.attribute("transform").unwrap().ends_with("scale(0.01)"));
        let unit = 0.01 * meters / (points(bar)[2][0] - points(bar)[1][0]);

        let [(_, _, origin), (_, _, drawn)] = &figures(view)[..] else { panic!() };
        let along = |axis: usize, sign: f64| {
            let places = drawn.iter().map(|point| (point[axis] - origin[0][axis]) * unit * sign);
            [f64::min, f64::max].map(|pick| places.clone().reduce(pick).unwrap())
        };
        let ([left, right], [bottom, top]) = (along(0, 1.0), along(1, -1.0));
        [left, right, bottom, top]
    })
}

#[track_caller]
fn assert_near(measured: [f64; 4], expected: [f64; 4]) {
    let is_near = measured.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.03);
    assert!(is_near, "{measured:?} is not {expected:?}");
}

/// Asserts the box around a record in the world, by all three straight views.
#[track_caller]
fn assert_spans(record: Value, [x, y, z]: [[f64; 2]; 3]) {
    let [top, _, front, side] = extents(record);
    assert_near(top, [x[0], x[1], -z[1], -z[0]]);
    assert_near(front, [x[0], x[1], y[0], y[1]]);
    assert_near(side, [-z[1], -z[0], y[0], y[1]]);
}

#[test]
fn a_shape_takes_its_own_rotation_and_then_its_owners_scale_rotation_and_position() {
    // About Z and then X, the box's own X comes to lie on Z, its Y on X and its Z on Y.
    let shape = json!({ "type": "box", "center": [1, 0, 0], "halfExtents": [3, 2, 1], "rotation": [90, 0, 90] });
    assert_spans(holding("a", json!({}), shape.clone()), [[-1.0, 3.0], [-1.0, 1.0], [-3.0, 3.0]]);
    let place = json!({ "position": [10, 1, 0], "rotation": [0, 90, 0], "scale": [2, 1, 1] });
    assert_spans(holding("a", place, shape), [[7.0, 13.0], [0.0, 2.0], [-6.0, 2.0]]);
}

#[test]
fn a_brush_is_its_size_and_its_scale_never_scales_it() {
    let brush = json!({ "$type": "boxBrush", "position": [0, 2, 0], "rotation": [0, 0, 90],
                        "size": [4, 2, 6], "scale": [9, 9, 9] });
    assert_spans(brush, [[-1.0, 1.0], [0.0, 4.0], [-3.0, 3.0]]);
}

#[test]
fn round_shapes_and_hulls_have_their_outlines() {
    let stretched = holding("a", json!({ "scale": [3, 1, -2] }), ball(1.0));
    assert_spans(stretched, [[-3.0, 3.0], [-1.0, 1.0], [-2.0, 2.0]]);
    let capsule =
        json!({ "type": "capsule", "radius": 1, "halfHeight": 2, "rotation": [90, 0, 0] });
    assert_spans(holding("a", json!({}), capsule), [[-1.0, 1.0], [-1.0, 1.0], [-3.0, 3.0]]);
    let hull = json!({ "type": "hull", "points": [[0, 0, 0], [2, 0, 0], [1, 0, 3], [1, 4, 1], [1, 1, 1]] });
    assert_spans(
        holding("a", json!({ "position": [1, 0, 0] }), hull),
        [[1.0, 3.0], [0.0, 4.0], [0.0, 3.0]],
    );
}

#[test]
fn the_isometric_view_keeps_lengths_along_the_axes() {
    let (across, radius) = (3_f64.sqrt() / 2.0, 1.5_f64.sqrt());
    let [_, isometric, ..] = extents(holding("a", json!({ "position": [4, 3, 2] }), ball(1.0)));
    let (x, y) = ((4.0 - 2.0) * across, 3.0 - (4.0 + 2.0) / 2.0);
    assert_near(isometric, [x - radius, x + radius, y - radius, y + radius]);
}

#[test]
fn states_have_their_colours_and_names_stay_text() {
    let with_state =
        |name, state| object(name, json!({}), json!({ "state": state, "shapes": [ball(1.0)] }));
    let hostile = "</title><script>&\u{1}\u{ffff}";
    let records =
        [with_state("gate", "trigger"), with_state(hostile, "solid"), with_state("old", "off")];
    let drawn = |options| {
        let svg = draw(&records, options).1;
        let svg = Document::parse(&svg).unwrap();
        let figures = figures(view(&svg, "side")).into_iter();
        figures.map(|(name, class, _)| format!("{class} {name}")).collect::<Vec<_>>()
    };
    assert_eq!(drawn(""), ["off old", "solid </title><script>&\\u{1}\u{fffd}", "trigger gate"]);
    assert_eq!(drawn(" --owner gate --owner old"), ["off old", "trigger gate"]);

    let (status, svg, err) = draw(&records, " --owner gaet");
    assert!(status == 1 && svg.is_empty() && err.contains("did you mean `gate`?"), "{err}");
}

#[test]
fn what_the_map_does_not_place_is_counted_and_not_guessed() {
    let part = json!({ "path": "a", "components": [{ "$type": "dh.collider", "shapes": [ball(1.0), ball(2.0)] }] });
    let records = [
        json!({ "$type": "world", "name": "world", "children": [part] }),
        holding("ball", json!({}), ball(1.0)),
        object("auto", json!({}), json!({})),
        holding("mesh", json!({}), json!({ "type": "mesh" })),
        holding(
            "flat",
            json!({}),
            json!({ "type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]] }),
        ),
        holding("vast", json!({ "scale": [1e300, 1, 1] }), ball(1e300)),
        holding("odd", json!({ "rotation": [0, 0, 0, 1] }), ball(1.0)),
    ];
    let (status, svg, err) = draw(&records, "");
    assert!(status == 1 && err.contains("`rotation` must have three numbers"), "{err}");
    let svg = Document::parse(&svg).unwrap();
    assert_eq!(figures(view(&svg, "top")).len(), 1);
    let legend = svg.descendants().filter(Node::is_text).filter_map(|node| node.text());
    assert_eq!(
        legend.filter_map(|line| line.strip_prefix("Not drawn: ")).collect::<Vec<_>>(),
        [
            "2 shapes on model parts",
            "2 shapes built from a mesh",
            "1 flat hull",
            "1 shape out of range",
            "1 unreadable owner",
        ]
    );
    assert_eq!(
        draw(&records, " --owner world").2,
        "drew 0 shapes; not drawn: 2 shapes on model parts\n"
    );
}

#[test]
fn what_is_not_enabled_is_not_drawn() {
    let off = json!({ "path": "a", "enabled": false, "components": [{ "$type": "dh.collider", "shapes": [ball(1.0)] }] });
    let world = json!({ "$type": "world", "name": "world", "children": [off] });
    assert_eq!(
        draw(&[world], "").2,
        "drew 0 shapes; not drawn: 1 shape on parts that are not enabled\n"
    );
}

#[test]
fn a_nested_record_is_drawn_where_its_parents_put_it() {
    let inner = holding("in", json!({ "position": [1, 0, 0] }), ball(1.0));
    let group = json!({ "$type": "group", "name": "room", "position": [0, 0, 5], "rotation": [0, 0, 90], "scale": [2, 2, 2], "items": [inner] });
    let [_, _, front, _] = extents(group.clone());
    assert!(
        front.iter().zip([-2.0, 2.0, 0.0, 4.0]).all(|(a, b)| (a - b).abs() < 0.02),
        "{front:?}"
    );

    let records = [group, holding("out", json!({}), ball(1.0))];
    for options in [" --owner room", r#" --where {"touches":[[0,3,5],[0,9,5]]}"#] {
        let (_, svg, err) = draw(&records, options);
        assert!(err == "drew 1 shape\n" && svg.contains("<title>in</title>"), "{err}");
    }
}

#[test]
fn no_scene_is_too_empty_or_too_thin_to_draw() {
    let squashed = |scale| vec![holding("a", json!({ "scale": scale }), ball(1.0))];
    for records in
        [vec![], squashed([0.0; 3]), squashed([1.0, 0.0, 0.0]), squashed([1e-9, 1e11, 1.0])]
    {
        let (status, svg, _) = draw(&records, "");
        assert!(status == 0 && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        Document::parse(&svg).unwrap();
    }
}

#[test]
fn the_picture_in_the_docs_is_current_and_no_map_is_overwritten() {
    let (sandbox, harbor) = (Sandbox::new(), read("examples/harbor.dh-map"));
    for name in ["harbor.dh-map", "other.dh-map"] {
        sandbox.write(name, &harbor);
        sandbox.dhmap(&["draw", "harbor.dh-map", "-o", name]).exits(2);
        assert_eq!(sandbox.text(name), harbor);
    }
    sandbox.write("out.svg", "<svg/>");
    assert_eq!(
        sandbox.dhmap(&["draw", "harbor.dh-map", "-o", "out.svg", "--json"]).exits(0).json(),
        json!({ "path": "out.svg", "drawn": 9, "leftOut": { "part": 3 }, "diagnostics": [] })
    );
    assert!(
        sandbox.text("out.svg") == read("docs/harbor.svg"),
        "run `dhmap draw examples/harbor.dh-map -o docs/harbor.svg`"
    );
}

#[test]
fn only_an_empty_file_or_a_picture_is_replaced() {
    let sandbox = Sandbox::with_gates(["a"]);
    let picture = sandbox.dhmap(&["draw", "a", "-o", "-"]).out;
    let others: [&[u8]; 7] = [
        b"{ \"objects\": [",
        b"<<<<<<< ours\n{}\n=======\n[]\n>>>>>>> theirs\n",
        b"// <svg>\n{}",
        b"<!-- <svg> --><html><svg/></html>",
        b"<!-- notes",
        b"<svgs/>",
        b"\x89PNG\r\n",
    ];
    for bytes in others {
        sandbox.write("b.svg", bytes);
        sandbox.dhmap(&["draw", "a", "-o", "b.svg"]).exits(2).says("b.svg, which is no SVG");
        assert_eq!(sandbox.bytes("b.svg"), bytes);
    }
    let prolog =
        "<?xml version=\"1.0\"?>\r\n<!-- > -->\n<!DOCTYPE svg [<!ENTITY a \"b\">]>\n<svg\n/>";
    let wide = crate::sandbox::utf16("<svg/>", u16::to_le_bytes);
    for bytes in [b"", prolog.as_bytes(), &picture[..40], &wide] {
        sandbox.write("b.svg", bytes);
        sandbox.dhmap(&["draw", "a", "-o", "b.svg"]).exits(0);
        assert_eq!(sandbox.bytes("b.svg"), picture);
    }
    assert_eq!(sandbox.names(), ["a", "b.svg"]);
}

#[cfg(unix)]
#[test]
fn a_draw_that_fails_leaves_the_old_picture_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("a", read("examples/harbor.dh-map"));
    sandbox.write("old.svg", "<svg/>");
    for name in ["old.svg", "new.svg"] {
        sandbox.sh(&format!("ulimit -f 1; dhmap draw a -o {name}")).exits(1).says("too large");
    }
    assert_eq!(sandbox.text("old.svg"), "<svg/>");
    assert_eq!(sandbox.names(), ["a", "old.svg"]);
}

#[cfg(unix)]
#[test]
fn links_and_streams_stay_what_they_are_and_a_pipe_with_no_reader_is_no_hang() {
    let sandbox = Sandbox::with_gates(["a"]);
    let picture = sandbox.dhmap(&["draw", "a", "-o", "-"]).out;
    sandbox.sh("mkfifo pipe; mkdir in; ln -s new.svg in/link").exits(0);
    sandbox.dhmap(&["draw", "a", "-o", "pipe"]).exits(1).says("a pipe that no program reads");
    sandbox.dhmap(&["draw", "a", "-o", "in"]).exits(1).says("error[io]");
    assert_eq!(sandbox.sh("dhmap draw a -o /dev/stdout | cat").out, picture);
    sandbox.dhmap(&["draw", "a", "-o", "in/link"]).exits(0);
    assert_eq!(sandbox.bytes("in/new.svg"), picture);
    sandbox.sh("test -p pipe && test -L in/link").exits(0);
}

#[test]
fn a_name_of_another_format_is_refused() {
    let sandbox = Sandbox::with_gates(["a"]);
    sandbox.dhmap(&["draw", "a", "-o", "b.PNG"]).exits(2).says("SVG, not png: end the name in");
    sandbox.dhmap(&["draw", "a", "-o", "b.png.svg"]).exits(0);
    assert_eq!(sandbox.names(), ["a", "b.png.svg"]);
}
