//! Shapes that are there, moved and resized.

use dhmap::{Edit, Method, Shape};

use super::{HARBOR, harbor, save};

#[test]
fn a_drag_changes_only_the_numbers_that_moved() {
    let mut editor = harbor();
    let mut shapes = editor.collider("quay").unwrap().unwrap().shapes().to_vec();
    shapes[1] = shapes[1].clone().with_half_extents([10.0, 0.8, 0.25_f32]);
    shapes[2] = shapes[2].clone().translated([0.0, 0.1, 0.0]).with_half_height(0.6_f32);
    shapes[4] = shapes[4].clone().translated([0.5_f32, 0.0, 0.0]);
    editor.apply([Edit::set("quay").with_shapes(shapes)]).unwrap();
    save(&mut editor);

    let expected = HARBOR
        .replace("[10, 0.5, 0.25]", "[10, 0.8, 0.25]")
        .replace(
            r#"[-4, 1.6,  3], "radius": 0.30, "halfHeight": 0.4"#,
            r#"[-4, 1.7,  3], "radius": 0.30, "halfHeight": 0.6"#,
        )
        .replace(
            "[[10, 1, -2], [10, 1, 2], [10, -1, -2], [10, -1, 2], [15, -1, -2], [15, -1, 2]]",
            "[[10.5, 1, -2], [10.5, 1, 2], [10.5, -1, -2], [10.5, -1, 2], [15.5, -1, -2], [15.5, -1, 2]]",
        );
    assert_eq!(editor.text(), expected);
}

#[test]
fn a_brush_that_is_resized_keeps_the_material_that_is_handed_back() {
    let mut editor = harbor();
    let shown = editor.effective_collider("pier").unwrap().unwrap();
    let wider = shown.shapes()[0].clone().with_half_extents([2.0, 0.25, 5.0]);
    let edit = Edit::set("pier").with_shapes([wider.clone()]);
    editor.apply([edit.with_material(shown.material().unwrap())]).unwrap();
    save(&mut editor);
    assert_eq!(editor.effective_collider("pier").unwrap(), Some(shown.with_shapes([wider])));
}

#[test]
fn each_type_takes_the_fields_that_it_has_and_keeps_its_material() {
    let (center, extents, turn, points) = ([1, 2, 3], [4, 5, 6], [0, 90, 0], [[7, 8, 9]]);
    let pairs = [
        (Shape::cuboid([0; 3], [1; 3]), Shape::cuboid(center, extents).with_rotation(turn)),
        (Shape::sphere([0; 3], 1), Shape::sphere(center, 0.3)),
        (Shape::capsule([0; 3], 1, 1), Shape::capsule(center, 0.3, 2).with_rotation(turn)),
        (Shape::hull([[0; 3]; 4]), Shape::hull(points)),
        (Shape::mesh(None), Shape::mesh(None)),
        (Shape::auto(Method::Box), Shape::auto(Method::Box)),
    ];
    for (old, new) in pairs {
        let placed = old.with_material("ice").with_center(center).with_rotation(turn);
        let sized = placed.with_half_extents(extents).with_radius(0.3_f32).with_half_height(2);
        let sized = sized.with_points(points);
        assert_eq!(sized.material(), Some("ice"));
        assert_eq!(sized.without_material(), new);
    }
}

#[test]
fn a_move_leaves_no_rounding_noise_and_spares_the_other_axes() {
    let ball = |x: f64| Shape::sphere([x, 0.123_456_789_012, 0.0], 1);
    assert_eq!(ball(0.2).translated([0.1, 0.0, 0.0]), ball(0.3));
    assert_eq!(ball(0.3).translated([-0.1_f32, 0.0, 0.0]).translated([-0.2, 0.0, 0.0]), ball(0.0));
    assert_eq!(Shape::mesh(None).translated([1; 3]), Shape::mesh(None));
}

#[test]
fn a_box_that_is_handed_back_leaves_a_default_that_the_text_spells() {
    let text = r#"{ "$type": "boxBrush", "id": "b", "size": [2, 2, 2], "components": [
        { "$type": "dh.collider", "state": "trigger", "shapes": [{ "type": "auto" }] }] }"#;
    let mut editor = dhmap::Editor::new(super::map(text));
    let edit = r#"{ "op": "set", "owner": "b", "state": null,
        "shapes": [{ "type": "box", "halfExtents": [1, 1, 1] }] }"#;
    editor.apply(Edit::parse_list(edit).unwrap()).unwrap();
    super::save(&mut editor);
    assert_eq!(editor.text(), text.replace(r#" "state": "trigger","#, ""));
}

#[test]
fn a_box_that_is_handed_back_without_the_material_loses_it() {
    let text = r#"{ "$type": "boxBrush", "id": "b", "size": [2, 2, 2], "material": "wood" }"#;
    let mut editor = dhmap::Editor::new(super::map(text));
    let edit = r#"{ "op": "set", "owner": "b", "material": null,
        "shapes": [{ "type": "box", "halfExtents": [1, 1, 1] }] }"#;
    editor.apply(Edit::parse_list(edit).unwrap()).unwrap();
    assert_eq!(editor.effective_collider("b").unwrap().unwrap().material(), None);
}
