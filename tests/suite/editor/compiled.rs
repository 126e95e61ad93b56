//! A whole compiled map in place of a `compiled` on each edit: for a map, an editor and `apply`.

use dhmap::{Code, Collider, Compiled, Edit, Editor, Field, Map, Shape};

use super::{
    COMPILED, CRANE, CRATE, HARBOR, ROPE, applied, ball, harbor, map, marked, save, stated,
};

/// Both the writer and an editor, which have to agree.
fn with_compiled(text: &str, edit: Edit) -> (Map, Vec<Code>) {
    let mut map = map(text).with_compiled(map(COMPILED));
    let mut editor = Editor::new(map.clone());
    let changes = map.apply([&edit]).unwrap();
    let codes: Vec<_> = editor.apply([edit]).unwrap().iter().map(|found| found.code()).collect();
    save(&mut editor);
    assert_eq!(editor.text(), map.text());
    assert!(changes.warnings().iter().map(|found| found.code()).eq(codes.iter().copied()));
    (map, codes)
}

#[test]
fn w9_a_generated_collider_keeps_its_surface() {
    let round = Collider::default().with_shapes([ball(2.0)]);
    let worn = |edit: Edit, owner: dhmap::Address| {
        stated(&with_compiled(HARBOR, edit.with_shapes([ball(2.0)])).0, owner).unwrap()
    };
    assert_eq!(worn(Edit::set(CRATE), CRATE.into()), round.clone().with_material("wood"));
    assert_eq!(worn(Edit::set("pier"), "pier".into()), round.clone().with_material("wood"));
    assert_eq!(worn(Edit::set(CRATE).without(Field::Material), CRATE.into()), round);
    assert_eq!(worn(Edit::set("steps"), "steps".into()), round.clone().with_material("concrete"));

    let own = Compiled::generated(Collider::default().with_material("ice"));
    assert_eq!(worn(Edit::set(CRATE).with_compiled(own), CRATE.into()), round.with_material("ice"));
}

#[test]
fn w13_remove_puts_back_what_was_compiled() {
    let changed = applied(HARBOR, [Edit::disable(CRANE), Edit::set(CRANE).with_material("ice")]);
    let (restored, warnings) = with_compiled(&changed, Edit::remove(CRANE));
    assert_eq!((restored.text().as_str(), warnings), (HARBOR, vec![]));

    let tower = Shape::mesh(Some("Dock/Crane/Tower"));
    let changed = applied(HARBOR, [Edit::set(CRANE).with_shapes([tower.clone()])]);
    let (restored, warnings) = with_compiled(&changed, Edit::remove(CRANE));
    assert_eq!(
        stated(&restored, CRANE).unwrap().shapes(),
        [tower, Shape::auto(Default::default())]
    );
    assert_eq!(warnings, [Code::UnknownMethod]);

    let changed = applied(HARBOR, [Edit::disable(CRATE)]);
    assert_eq!(stated(&with_compiled(&changed, Edit::remove(CRATE)).0, CRATE), None);
}

#[test]
fn w14_an_authored_component_stays_when_it_is_bare() {
    assert_eq!(
        stated(&with_compiled(HARBOR, Edit::enable(ROPE)).0, ROPE),
        Some(Collider::default())
    );
    assert_eq!(stated(&map(&applied(HARBOR, [Edit::enable(ROPE)])), ROPE), None);
}

#[test]
fn a_fault_in_the_compiled_map_is_blamed_on_it() {
    let edit = [Edit::disable(("world", "Dock/Sign"))];
    let mut map = map(HARBOR).with_compiled(map(COMPILED));
    let by_editor = Editor::new(map.clone()).apply(&edit).unwrap_err();
    let by_writer = map.apply(&edit).unwrap_err();
    for error in [by_writer, by_editor] {
        assert!(error.diagnostics()[0].message().starts_with("in the compiled map, line 13: "));
    }
}

#[test]
fn an_editor_shows_what_the_compiler_built() {
    let mut editor = harbor();
    assert_eq!(editor.effective_collider(CRATE).unwrap(), None);
    editor.set_compiled(map(COMPILED));
    let built = Collider::default().with_material("wood").with_shapes([ball(1.0)]);
    assert_eq!(editor.effective_collider(CRATE).unwrap(), Some(built));
    assert_eq!(
        editor.effective_collider(CRANE).unwrap().unwrap().shapes()[1..],
        [ball(2.0), ball(3.0)]
    );
}

#[test]
fn a_built_shape_that_is_dragged_back_leaves_no_mark() {
    let mut editor = harbor().with_compiled(map(COMPILED));
    for part in [CRATE, CRANE] {
        let built = editor.effective_collider(part).unwrap().unwrap().shapes().to_vec();
        editor
            .apply([Edit::set(part).with_shapes(built.iter().cloned().chain([ball(9.0)]))])
            .unwrap();
        assert!(marked(&editor, part).unwrap().contains(&Field::Shapes));
        // A mouse at rest sends the same value again.
        for _ in 0..2 {
            editor.apply([Edit::set(part).with_shapes(built.clone())]).unwrap();
            assert_eq!(marked(&editor, part), None);
        }
    }
}

#[test]
fn a_generated_mesh_may_keep_its_index() {
    let (mut editor, hut) = (harbor().with_compiled(map(COMPILED)), ("world", "Dock/Hut"));
    editor.apply([Edit::set(hut).with_shapes([Shape::mesh(None), ball(1.0)])]).unwrap();
    let moved = editor.apply([Edit::set(hut).with_shapes([ball(1.0), Shape::mesh(None)])]);
    assert_eq!(moved.unwrap_err().code(), Code::CookedMesh);
}

#[test]
fn remove_finds_the_method_of_an_auto_shape_in_the_baseline() {
    let mut editor = harbor().with_compiled(map(COMPILED));
    editor.apply([Edit::set(CRANE).with_shapes([])]).unwrap();
    assert_eq!(editor.apply([Edit::remove(CRANE)]).unwrap(), []);
    assert!(!editor.is_modified());
}

#[cfg(feature = "cli")]
#[test]
fn apply_takes_the_compiled_map_as_a_file() {
    let edit = Edit::set(CRATE).with_shapes([ball(2.0)]);
    let text = serde_json::to_string(&edit).unwrap();
    let run = |compiled: &str| {
        let files = [("map", HARBOR), ("built", COMPILED), ("-", COMPILED), ("broken", "{ ]")];
        super::dhmap(&files, &["apply", "-e", &text, "map", "--stdout", "--compiled", compiled])
    };
    let expected = applied(HARBOR, [edit.with_material("wood")]);
    for name in ["built", "-"] {
        let (status, out, _) = run(name);
        assert_eq!((status, &out), (0, &expected));
    }
    for name in ["broken", "missing"] {
        let (status, out, err) = run(name);
        assert!(status == 1 && out.is_empty() && err.contains(name), "{err}");
    }
}
