//! What an editor shows, marks and refuses.

use dhmap::{Code, Collider, Edit, Editor, Field, Filter, Layout, Method, OwnerKind, Shape, State};

use super::{CRANE, CRATE, HARBOR, ROPE, applied, ball, harbor, map, marked, save, stated};

#[test]
fn an_edit_is_shown_and_marked_while_the_baseline_stays() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate"), Edit::add("bollard").with_material("iron")]).unwrap();

    let off = Collider::default().with_state(State::Off).with_was_trigger(true);
    assert_eq!(editor.collider("gate").unwrap(), Some(off));
    let exact = Shape::cuboid([0, 0, 0], [1.5, 1.0, 0.5]);
    assert_eq!(editor.effective_collider("gate").unwrap().unwrap().shapes(), [exact]);
    let marks: Vec<_> =
        editor.marks().map(|mark| (mark.name(), mark.kind(), mark.fields())).collect();
    assert_eq!(
        marks,
        [
            (Some("gate"), OwnerKind::Brush, &[Field::State, Field::WasTrigger][..]),
            (Some("bollard"), OwnerKind::Object, &[Field::Material, Field::Shapes]),
        ]
    );
    assert_eq!((marked(&editor, "pier"), marked(&editor, "nobody")), (None, None));
    assert_eq!((editor.baseline().text().as_str(), editor.is_modified()), (HARBOR, true));
}

#[test]
fn every_edit_of_a_map_is_taken_and_is_in_the_text_at_once() {
    let text = HARBOR.replace(
        r#""material": "concrete", "shapes""#,
        r#""state": "solid", "material": "concrete", "shapes""#,
    );
    let brushes = Filter::new().with_kind(OwnerKind::Brush);
    for edit in [
        Edit::disable(brushes),
        Edit::tidy("quay"),
        Edit::rename_material(Filter::new(), "iron", "ice"),
    ] {
        let mut editor = Editor::new(map(&text));
        editor.apply([&edit]).unwrap();
        assert_eq!((editor.text(), editor.is_modified()), (applied(&text, [edit]), true));
    }
}

#[test]
fn an_owner_has_one_mark_by_whichever_name_it_is_called() {
    let mut editor = harbor();
    editor.apply([Edit::disable("B-01"), Edit::set("pier").with_material("ice")]).unwrap();
    assert_eq!(editor.marks().len(), 1);
    assert_eq!(marked(&editor, "b-01").unwrap(), [Field::State, Field::Material]);
}

#[test]
fn records_that_share_an_id_are_held_apart_by_name() {
    let text = HARBOR.replace("b-02", "b-01");
    let mut editor = Editor::new(map(&text));
    let edits = [Edit::disable("pier"), Edit::set("steps").with_material("ice")];
    editor.apply(&edits).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(&text, edits));
}

#[test]
fn a_change_that_is_changed_back_has_no_mark_and_writes_nothing() {
    let shapes =
        |owner: &str| harbor().effective_collider(owner).unwrap().unwrap().shapes().to_vec();
    let round_trips = [
        [Edit::disable("gate"), Edit::enable("gate")],
        [Edit::disable(CRATE), Edit::enable(CRATE)],
        [Edit::enable(ROPE), Edit::disable(ROPE)],
        [Edit::add("bollard"), Edit::remove("bollard")],
        [Edit::remove("buoy"), Edit::add("buoy").with_shapes(shapes("buoy"))],
        [Edit::set("quay").with_shapes([]), Edit::set("quay").with_shapes(shapes("quay"))],
        // The host hands back what it was shown, which the file only implies.
        [Edit::set("pier").with_shapes([ball(1.0)]), Edit::set("pier").with_shapes(shapes("pier"))],
        [Edit::set("pier").with_material("ice"), Edit::set("pier").with_material("wood")],
    ];
    for [there, back] in round_trips {
        let mut editor = harbor();
        editor.apply([&there]).unwrap();
        assert_eq!(editor.marks().len(), 1, "{there:?}");
        editor.apply([&back]).unwrap();
        assert!(!editor.is_modified() && save(&mut editor).is_empty(), "{back:?}");
    }
}

#[test]
fn a_bare_component_is_a_mark_with_no_field() {
    let mut editor = harbor();
    editor.apply([Edit::add(CRATE)]).unwrap();
    assert_eq!(marked(&editor, CRATE), Some(vec![]));
    save(&mut editor);
    editor.apply([Edit::disable(CRATE), Edit::enable(CRATE)]).unwrap();
    assert_eq!(
        (editor.collider(CRATE).unwrap(), marked(&editor, CRATE)),
        (Some(Collider::default()), None)
    );
}

#[test]
fn a_stray_was_trigger_does_not_come_alive() {
    let text = HARBOR.replace(r#""state": "trigger""#, r#""wasTrigger": true"#);
    let mut editor = Editor::new(map(&text));
    editor.apply([Edit::set("gate").with_state(State::Off)]).unwrap();
    save(&mut editor);
    assert_eq!(stated(editor.baseline(), "gate"), Some(Collider::default().with_state(State::Off)));
}

#[test]
fn a_bad_edit_is_refused_when_it_is_made_and_takes_its_batch_along() {
    let refused = [
        (Edit::disable("peer"), Code::UnknownOwner),
        (Edit::disable("bell"), Code::NotAnOwner),
        (Edit::disable("bollard"), Code::NeedsShapes),
        (Edit::set("pier").with_material("lava"), Code::UnknownMaterial),
        (Edit::set("pier").with_shapes([ball(1.0).with_material("lava")]), Code::UnknownMaterial),
        (Edit::set("buoy").with_shapes([ball(0.0)]), Code::BadSize),
        (Edit::set("buoy").with_shapes([ball(f64::NAN)]), Code::BadNumber),
        (Edit::set("gate").with_shapes([ball(1.0)]), Code::TriggerShape),
        (Edit::remove("pier").with_state(State::Off), Code::BadEdit),
    ];
    for (edit, code) in refused {
        let mut editor = harbor();
        let error = editor.apply([Edit::disable("steps"), edit]).unwrap_err();
        assert_eq!((error.code(), error.diagnostics()[0].edit_index()), (code, Some(1)));
        assert!(!editor.is_modified() && !editor.can_undo(), "{error}");
    }
}

#[test]
fn a_brush_keeps_its_material_through_a_drag() {
    let mut editor = Editor::new(map(HARBOR));
    let mut drag = |radius: f64| {
        let edit = Edit::set("pier").with_shapes([Shape::sphere([0, 0, 0], radius)]);
        editor.apply([edit]).unwrap().iter().map(|found| found.code()).collect::<Vec<_>>()
    };
    assert_eq!((drag(1.0), drag(2.0)), (vec![], vec![]));
    assert_eq!(editor.collider("pier").unwrap().unwrap().material(), Some("wood"));
}

#[test]
fn a_warning_names_its_owner_and_comes_once() {
    let (mut editor, flat) = (harbor(), Shape::hull([[0, 0, 0], [1, 0, 0], [0, 1, 0]]));
    let warnings = editor.apply([Edit::set(CRATE).with_shapes([flat.clone()])]).unwrap();
    let found: Vec<_> =
        warnings.iter().map(|found| (found.code(), found.owner(), found.part())).collect();
    assert_eq!(found, [(Code::DegenerateHull, Some("world"), Some("Dock/Crate"))]);
    assert_eq!(editor.apply([Edit::set(CRATE).with_shapes([ball(1.0), flat])]).unwrap(), []);
}

#[test]
fn a_mesh_can_be_neither_added_nor_moved_though_a_plain_apply_may() {
    let (tower, auto) = (Shape::mesh(Some("Dock/Crane/Tower")), Shape::auto(Method::Hulls));
    let mut editor = harbor();
    for edit in [
        Edit::set(CRATE).with_shapes([Shape::mesh(None)]),
        Edit::set(CRANE).with_shapes([auto.clone(), tower.clone()]),
        Edit::set(CRANE).with_shapes([Shape::mesh(Some("Dock/Crane/Jib")), auto]),
    ] {
        let error = editor.apply([&edit]).unwrap_err();
        assert_eq!(error.code(), Code::CookedMesh);
        assert!(error.to_string().contains("its cook is keyed by its owner and its index"));
        assert_eq!(map(HARBOR).apply([edit]).unwrap().warnings()[0].code(), Code::NeedsRebuild);
    }
    // It can go, and come back to its place in another material.
    editor.apply([Edit::set(CRANE).with_shapes([ball(1.0)])]).unwrap();
    editor.apply([Edit::set(CRANE).with_shapes([tower.with_material("ice"), ball(1.0)])]).unwrap();
    assert_eq!(editor.collider(CRANE).unwrap().unwrap().shapes().len(), 2);
}

#[test]
fn an_owner_that_cannot_be_read_blocks_no_other() {
    let text = HARBOR.replace(r#""radius": 0.75"#, r#""radius": "big""#);
    let mut editor = Editor::new(map(&text));
    let error = editor.collider("buoy").unwrap_err();
    assert_eq!((error.code(), error.diagnostics()[0].owner()), (Code::WrongType, Some("buoy")));
    editor.apply([Edit::disable("pier")]).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(&text, [Edit::disable("pier")]));
}

#[test]
fn a_layout_lasts_through_reloads_and_undone_saves() {
    let text = HARBOR.replace("\"path\"", "\"node\"");
    let layout = Layout::parse(r#"{ "partKey": "node" }"#).unwrap();
    let mut editor = harbor().with_layout(layout);
    editor.reload(&text).unwrap();
    for _ in 0..2 {
        editor.apply([Edit::enable(ROPE)]).unwrap();
        assert!(!save(&mut editor).is_empty());
        editor.undo().unwrap();
        save(&mut editor);
        assert_eq!(editor.text(), text);
    }
}

#[test]
fn a_long_list_is_not_shown_stale_after_a_save_or_a_reload() {
    let long = |radius| Edit::set("quay").with_shapes(vec![ball(radius); 100]);
    let mut editor = Editor::new(map(&applied(HARBOR, [long(1.0)])));
    let first =
        |editor: &Editor| editor.collider("quay").unwrap().map(|quay| quay.shapes()[0].clone());
    assert_eq!(first(&editor), Some(ball(1.0)));
    for (edit, shape) in
        [(long(2.0), Some(ball(2.0))), (Edit::remove("quay"), None), (long(3.0), Some(ball(3.0)))]
    {
        editor.apply([edit]).unwrap();
        save(&mut editor);
        assert_eq!(first(&editor), shape);
    }
    editor.reload(applied(HARBOR, [long(4.0)])).unwrap();
    assert_eq!(first(&editor), Some(ball(4.0)));
}

#[test]
fn a_refusal_has_no_line_and_so_prints_its_owner() {
    let error = harbor().apply([Edit::set(CRANE).with_shapes([ball(0.0)])]).unwrap_err();
    assert!(error.to_string().starts_with("world: Dock/Crane: error[bad-size]: "), "{error}");
}

#[test]
fn a_part_has_its_mark_again_when_its_record_no_longer_shares_its_id() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [] }]"#;
    let mut editor = Editor::new(map(text).with_force(true));
    let twin = Edit::create(&serde_json::json!({ "$type": "object", "id": "w" })).unwrap();
    editor.begin_group();
    editor.apply([Edit::add(("w", "p"))]).unwrap();
    assert!(editor.mark(("w", "p")).is_some());
    editor.apply([twin]).unwrap();
    editor.undo().unwrap();
    assert_eq!((editor.text().as_str(), editor.marks().len()), (text, 0));
}

#[test]
fn overrides_that_go_and_come_back_take_their_comments_back() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [
  { "path": "a", "components": [{ "$type": "dh.collider" }] }, // one
  { "path": "b", "components": [{ "$type": "dh.collider" }] }  // two
] }]"#;
    for order in [["a", "b"], ["b", "a"]] {
        let mut editor = Editor::new(map(text));
        for edit in
            [["a", "b"].map(|it| Edit::remove(("w", it))), order.map(|it| Edit::add(("w", it)))]
                .concat()
        {
            editor.apply([edit]).unwrap();
        }
        assert_eq!(editor.text(), text);
    }
}

#[test]
fn a_list_that_a_toggle_empties_is_spelled_as_it_was() {
    let text = "{ \"$type\": \"world\", \"id\": \"w\", \"children\": [\n] }";
    let mut editor = Editor::new(map(text));
    for edit in [Edit::add(("w", "p")), Edit::disable(("w", "p")), Edit::enable(("w", "p"))] {
        editor.apply([edit]).unwrap();
    }
    assert_eq!(editor.text(), text);
}

#[test]
fn a_bare_component_that_is_switched_off_is_written_as_a_map_writes_it() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [
  { "target": "p", "components": [{ "$type": "dh.collider" }] }
] }]"#;
    let mut editor = Editor::new(map(text));
    editor.apply([Edit::disable(("w", "p"))]).unwrap();
    editor.undo().unwrap();
    editor.apply([Edit::disable(("w", "p"))]).unwrap();
    assert_eq!(editor.text(), applied(text, [Edit::disable(("w", "p"))]));
    assert_eq!(editor.mark(("w", "p")).unwrap().record_change(), None);
}

#[test]
fn an_edit_that_breaks_the_map_needs_force() {
    let mut editor = harbor();
    let edit = Edit::set("gate").with_material("lava");
    assert_eq!(editor.apply([&edit]).unwrap_err().code(), Code::UnknownMaterial);
    editor.set_force(true);
    assert_eq!(editor.apply([&edit]).unwrap()[0].code(), Code::BrokenRecord);
}

#[test]
fn an_edit_that_was_cancelled_has_no_say_in_the_next() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [
  { "path": "p", "components": [{ "$type": "dh.collider", "shapes": [{ "type": "auto" }] }] }
] }]"#;
    let edits = r#"{ "op": "add", "owner": "w", "part": "p", "material": "oak", "shapes": null }"#;
    let mut editor = Editor::new(map(text));
    editor.begin_group();
    editor.apply([Edit::remove(("w", "p"))]).unwrap();
    editor.cancel_group().unwrap();
    editor.apply(Edit::parse_list(edits).unwrap()).unwrap();
    assert_eq!(editor.text(), applied(text, Edit::parse_list(edits).unwrap()));
}

#[test]
fn a_record_that_gets_its_id_back_has_the_marks_of_its_parts() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [
  { "path": "p", "components": [{ "$type": "dh.collider" }] }
] }]"#;
    let with_id = |id: &str| {
        let patch = format!(r#"{{ "op": "add", "path": "/id", "value": "{id}" }}"#);
        patch.parse().unwrap()
    };
    let mut editor = Editor::new(map(text));
    editor.apply([Edit::patch("w", with_id("n"))]).unwrap();
    editor.apply([Edit::add(("n", "q")).with_state(State::Off)]).unwrap();
    editor.apply([Edit::patch("n", with_id("w"))]).unwrap();
    assert_eq!(Vec::from_iter(editor.marks().map(|it| it.address().to_string())), ["w: q"]);
}

#[test]
fn an_undo_after_a_pull_marks_a_part_whose_text_it_takes_from_a_copy() {
    let text = r#"[{ "$type": "world", "id": "w", "children": [
  { "path": "p", "components": [{ "$type": "dh.collider", "state": "trigger" }] },
  { "path": "q", "components": [{ "$type": "dh.collider", "state": "off" }] },
] }]"#;
    let mut editor = Editor::new(map(text));
    editor.apply([Edit::duplicate("w").with_id("n"), Edit::delete(("w", "q"))]).unwrap();
    save(&mut editor);
    editor.reload(editor.text() + "// pulled").unwrap();
    editor.undo().unwrap();
    assert_eq!(editor.mark(("w", "q")).unwrap().after().unwrap().state(), State::Off);
}

#[test]
fn a_removed_part_is_marked_when_its_instance_has_come_to_share_its_id() {
    let text = r#"[{ "$type": "instance", "id": "i", "name": "v", "children": [
  { "path": "p", "components": [{ "$type": "dh.collider" }] }
] }]"#;
    let mut editor = Editor::new(map(text).with_force(true));
    let twin = serde_json::json!({ "$type": "object", "id": "i" });
    editor.apply([Edit::create(&twin).unwrap()]).unwrap();
    editor.apply([Edit::remove(("v", "p"))]).unwrap();
    let mark = editor.mark(("v", "p")).unwrap();
    assert_eq!((mark.before().is_some(), mark.after()), (true, None));
}
