//! structured-3d and Zero, as Rust values and as JSON.

use dhmap::Shape;
use dhmap::import::structured_3d::{Collider, Probe, Response};
use dhmap::import::zero::{Body, Rounding};
use dhmap::import::{Collision, Importer, Mirror};

use super::physics::{Vector, assert_fills, distance_to_axis};
use super::scene::Transform;
use super::{Random, assert_refused, objects, shapes, tally, written};

fn zero(bodies: &[Body], rounding: Rounding) -> Collision {
    Importer::new().zero(bodies, rounding).unwrap()
}

#[test]
fn structured_3d_scales_a_radius_by_the_largest_of_all_three_axes() {
    let (probe, mut random) =
        (Probe::new("ball").with_response("default", Response::Block), Random(2));
    for round in 0..12 {
        let (position, rotation) = (random.vector(-9.0, 9.0), random.rotation());
        let size = random.vector(0.5, 3.0);
        let (importer, flip) = match round % 2 {
            0 => (Importer::new(), Vector::ONE),
            _ => (Importer::new().with_mirror(Mirror::X), Vector::new(-1.0, 1.0, 1.0)),
        };
        let radius = 0.4 * size.max_element();
        let definitions: [(Collider, &dyn Fn(Vector) -> bool); 3] = [
            (Collider::cuboid(1.0, 2.0, 3.0), &|at| {
                (at / size).abs().cmple(Vector::new(0.5, 1.0, 1.5)).all()
            }),
            (Collider::sphere(0.4), &|at| at.length() <= radius),
            (Collider::capsule(0.4, 3.0), &|at| distance_to_axis(at, 1, 1.5 * size.y) <= radius),
        ];
        for (collider, contains) in definitions {
            let collider = collider
                .with_position(position.into())
                .with_rotation((rotation * 3.0).to_array())
                .with_scale((size * if round % 3 == 0 { -1.0 } else { 1.0 }).into());
            let map = written(&importer.structured_3d(&[collider], &probe).unwrap());
            assert_fills(&map, position * flip, |point| {
                contains(rotation.inverse() * (point * flip - position))
            });
        }
    }
}

#[test]
fn structured_3d_passes_over_what_has_no_volume_and_takes_the_magnitude_of_a_size() {
    let colliders = [
        Collider::cuboid(4.0, 0.0, 4.0),
        Collider::cuboid(4.0, 1.0, 4.0).with_scale([1.0, 1.0, 0.0]),
        Collider::sphere(0.0),
        Collider::capsule(0.0, 2.0),
        Collider::cuboid(-4.0, 1.0, -2.0),
        Collider::sphere(-1.0),
        Collider::capsule(-1.0, -3.0),
    ];
    let probe = Probe::new("ball").with_response("default", Response::Block);
    let collision = Importer::new().structured_3d(&colliders, &probe).unwrap();
    assert_eq!(tally(&collision), [3, 0, 4]);
    assert_eq!(
        shapes(&written(&collision)),
        [
            Shape::cuboid([0; 3], [2.0, 0.5, 1.0]),
            Shape::sphere([0; 3], 1),
            Shape::capsule([0; 3], 1, 1.5)
        ]
    );
}

#[test]
fn a_pair_takes_the_stronger_of_its_two_answers() {
    use Response::{Block, Ignore, Overlap};
    let state = |own: Option<Response>, probes: Option<Response>, enabled| {
        let wall = Collider::sphere(1.0).with_channel("wall").with_enabled(enabled);
        let wall = own.into_iter().fold(wall, |wall, it| wall.with_response("ball", it));
        let ball = Probe::new("ball").with_response("goal", Block);
        let ball = probes.into_iter().fold(ball, |ball, it| ball.with_response("wall", it));
        objects(&written(&Importer::new().structured_3d(&[wall], &ball).unwrap())).concat()
    };
    assert_eq!(state(None, None, true), "collision-off: off 1");
    assert_eq!(state(Some(Ignore), Some(Overlap), true), "collision-trigger: trigger 1");
    assert_eq!(state(Some(Overlap), None, true), "collision-trigger: trigger 1");
    assert_eq!(state(Some(Overlap), Some(Block), true), "collision: solid 1");
    assert_eq!(state(Some(Block), Some(Ignore), true), "collision: solid 1");
    assert_eq!(state(Some(Block), None, false), "collision-off: off 1");
    assert_eq!(state(Some(Overlap), None, false), "collision-trigger: off (trigger) 1");
}

#[test]
fn a_rounded_box_is_everything_within_its_rounding_of_the_core() {
    let mut random = Random(4);
    let cores = [
        ([0.0, 0.0, 0.0], Rounding::OuterBox, 1),
        ([2.0, 0.0, 0.0], Rounding::OuterBox, 1),
        ([0.0, 2.0, 0.0], Rounding::OuterBox, 1),
        ([0.0, 0.0, 2.0], Rounding::Exact, 1),
        ([1.0, 0.0, 2.0], Rounding::Exact, 5),
        ([1.0, 0.1, 2.0], Rounding::Exact, 15),
    ];
    for (core, rounding, count) in cores {
        let (position, rotation) = (random.vector(-9.0, 9.0), random.rotation());
        let body = Body::cuboid(core, 0.5).with_position(position.into()).with_static(true);
        let collision = zero(&[body.with_rotation(rotation.to_array())], rounding);
        assert_eq!((collision.shape_count(), tally(&collision)), (count, [1, 0, 0]));
        assert_fills(&written(&collision), position, |point| {
            let local = rotation.inverse() * (point - position);
            (local.abs() - Vector::from(core)).max(Vector::ZERO).length() <= 0.5
        });
    }
    let boxes =
        [0.5, 0.0].map(|rounding| Body::cuboid([1.0, 0.1, 2.0], rounding).with_static(true));
    let collision = zero(&boxes, Rounding::OuterBox);
    assert_eq!(tally(&collision), [1, 1, 0]);
    let expected = [[1.5, 0.6, 2.5], [1.0, 0.1, 2.0]].map(|half| Shape::cuboid([0, 0, 0], half));
    assert_eq!(shapes(&written(&collision)), expected);
}

#[test]
fn a_volume_takes_its_own_transform_and_then_its_bodys() {
    let mut random = Random(6);
    for _ in 0..8 {
        let [outer, inner] = [(); 2].map(|()| Transform {
            position: random.vector(-4.0, 4.0),
            rotation: random.rotation(),
            scale: Vector::splat(random.between(0.5, 2.0)),
        });
        let placed = |body: Body, at: Transform| {
            body.with_position(at.position.into())
                .with_rotation(at.rotation.to_array())
                .with_scale(at.scale.x)
        };
        let body = placed(Body::compound([placed(Body::capsule(0.3, 1.0), inner)]), outer);
        let map = written(&zero(&[body.with_static(true)], Rounding::OuterBox));
        assert_fills(&map, outer.apply(inner.position), |point| {
            distance_to_axis(inner.undo(outer.undo(point)), 1, 1.0) <= 0.3
        });
    }
}

#[test]
fn zero_bodies_are_ordered_switched_off_or_skipped() {
    let bodies = Body::parse_list(
        r#"[
          // The engine's other fields are passed over.
          { "shape": "compound", "isStatic": true, "mass": 4, "volumes": [
            { "shape": "sphere", "radius": 1, "order": 7.0 },
            { "shape": "sphere", "radius": 2, "order": -1, "position": { "x": 1, "y": 2, "z": 3 } },
            { "shape": "sphere", "radius": 3, "collisionEnabled": false },
          ] },
          { "shape": "sphere", "radius": 4, "isStatic": true, "collision_enabled": false },
          { "shape": "sphere", "radius": 5, "name": "ball" },
          { "shape": "mesh", "mesh": "ramp", "meshScale": [1, 1, 1], "isStatic": true },
        ]"#,
    );
    let collision = zero(&bodies.unwrap(), Rounding::OuterBox);
    let map = written(&collision);
    assert_eq!(objects(&map), ["collision: solid 2", "collision-off: off 2"]);
    let at_origin = |radius| Shape::sphere([0, 0, 0], radius);
    assert_eq!(
        shapes(&map),
        [Shape::sphere([1, 2, 3], 2), at_origin(1), at_origin(3), at_origin(4)]
    );
    let skipped = collision.entries().iter().filter(|entry| entry.reason().is_some());
    assert_eq!(skipped.map(|entry| entry.source()).collect::<Vec<_>>(), ["ball", "body 3"]);
}

#[test]
fn json_gives_the_same_colliders_as_the_builders() {
    let parsed = Collider::parse_list(
        r#"{ "name": "goal", "shape": { "kind": "box", "width": 1, "height": 2, "depth": 3 },
             "channel": "goal", "responses": { "ball": "overlap" }, "enabled": false,
             "transform": { "position": { "x": 1, "y": 2, "z": 3 }, "scale": [2, 2, 1],
                            "rotation": { "x": 0, "y": 1, "z": 0, "w": 0 } } }"#,
    );
    let built = Collider::cuboid(1.0, 2.0, 3.0)
        .with_name("goal")
        .with_channel("goal")
        .with_response("ball", Response::Overlap)
        .with_enabled(false)
        .with_position([1.0, 2.0, 3.0])
        .with_rotation([0.0, 1.0, 0.0, 0.0])
        .with_scale([2.0, 2.0, 1.0]);
    assert_eq!(parsed.unwrap(), [built]);
}

#[test]
fn a_fault_is_placed_at_its_value() {
    let colliders = [
        (
            r#"[{ "shape": { "kind": "sphere", "radius": 1 }, "transform": { "rotation": [0, 0, 0, 0] } }]"#,
            "1:75: error[bad-number]: `rotation` is not a rotation",
        ),
        (r#"[{ "shape": { "kind": "cone" } }]"#, "1:23: error[bad-source]: unknown variant `cone`"),
        (r#"[{ "chanel": "a" }]"#, "1:14: error[bad-source]: unknown field `chanel`"),
        (r#"[{ "transform": { "scale": [1, "2", 3] } }]"#, "1:32: error[bad-source]: invalid type"),
        (r#"[{ "enabled": true, "enabled": false }]"#, "1:21: error[repeated-key]"),
        ("[{}, 3]", "1:6: error[bad-source]: invalid type: integer `3`, expected a collider"),
        ("[{", "error["),
    ];
    for (text, words) in colliders {
        assert_refused(Collider::parse_list(text), words);
    }
    let bodies = [
        (r#"{ "shape": "box" }"#, "1:1: error[missing-field]: `halfExtents` is missing"),
        (r#"{ "shape": "box", "halfExtents": [1, 0, 1] }"#, "1:34: error[bad-size]"),
        (r#"{ "shape": "mesh", "isstatic": true }"#, "did you mean `isStatic`?"),
        (r#"{ "shape": "mesh", "rotation": [0, 0, 0, 0] }"#, "1:32: error[bad-number]"),
        (
            r#"{ "shape": "compound", "volumes": [{ "shape": "compound" }] }"#,
            "1:47: error[unknown-value]",
        ),
    ];
    for (text, words) in bodies {
        assert_refused(Body::parse_list(text), words);
    }
    let nested = [Body::mesh(), Body::compound([Body::sphere(f64::NAN)])];
    assert_refused(
        Importer::new().zero(&nested, Rounding::Exact),
        "`/1/volumes/0/radius` must be positive",
    );
}
