//! Unity's scale rules, against definitions that are written out here.

use dhmap::import::{Importer, Mirror};
use dhmap::{Map, Shape};

use super::physics::{Rotation, Vector, assert_fills, bodies, distance_to_axis};
use super::scene::{
    BOX, CAPSULE, MESH, Project, SPHERE, Transform, component, document, import, node, vector,
};
use super::{Random, shapes, tally, written};

/// A GameObject below another. The parent's scale is uniform apart from its signs, so nothing skews.
#[derive(Clone, Copy)]
struct Case {
    parent: Transform,
    own: Transform,
    mirror: Option<Mirror>,
}

/// Every way to mirror the parent's axes, with some of the child's and each import's mirror.
fn cases() -> impl Iterator<Item = Case> {
    let mut random = Random(7);
    let signs =
        |bits: usize| Vector::from([1, 2, 4].map(|bit| [1.0, -1.0][usize::from(bits & bit != 0)]));
    (0..24).map(move |index| {
        let (size, stretch) = (random.between(0.5, 2.0), random.vector(0.5, 3.0));
        let mut transform = |scale| Transform {
            position: random.vector(-9.0, 9.0),
            rotation: random.rotation(),
            scale,
        };
        Case {
            parent: transform(signs(index) * size),
            own: transform(signs(index * 5 / 3) * stretch),
            mirror: [None, Some(Mirror::X), Some(Mirror::Z)][index / 8],
        }
    })
}

impl Case {
    fn import(&self, class: u32, fields: &str, outcome: [usize; 3]) -> Map {
        let scene = node(10, "Parent", 0, self.parent)
            + &node(20, "Child", 11, self.own)
            + &component(class, 22, 20, fields);
        let importer = self.mirror.into_iter().fold(Importer::new(), Importer::with_mirror);
        let collision = Project::new().import_with(&importer, &scene).unwrap();
        assert_eq!(tally(&collision), outcome);
        written(&collision)
    }

    fn flip(&self) -> Vector {
        let sign = |axis| if self.mirror == Some(axis) { -1.0 } else { 1.0 };
        Vector::new(sign(Mirror::X), 1.0, sign(Mirror::Z))
    }

    fn world(&self, local: Vector) -> Vector {
        self.parent.apply(self.own.apply(local)) * self.flip()
    }

    fn local(&self, world: Vector) -> Vector {
        self.own.undo(self.parent.undo(world * self.flip()))
    }

    fn scale(&self) -> Vector {
        (self.parent.scale * self.own.scale).abs()
    }
}

const CENTER: Vector = Vector::new(0.3, -0.7, 1.1);

fn built_in(id: u32) -> String {
    format!("m_Mesh: {{fileID: {id}, guid: 0000000000000000e000000000000000, type: 0}}")
}

#[test]
fn a_box_takes_the_whole_world_matrix() {
    let fields = format!("m_Size: {{x: 1, y: -2, z: 3.5}}; m_Center: {}", vector(CENTER));
    for case in cases() {
        assert_fills(&case.import(BOX, &fields, [1, 0, 0]), case.world(CENTER), |point| {
            (case.local(point) - CENTER).abs().cmple(Vector::new(0.5, 1.0, 1.75)).all()
        });
    }
}

#[test]
fn a_sphere_takes_the_largest_scale() {
    let fields = format!("m_Radius: 0.8; m_Center: {}", vector(CENTER));
    for case in cases() {
        let center = case.world(CENTER);
        assert_fills(&case.import(SPHERE, &fields, [1, 0, 0]), center, |point| {
            point.distance(center) <= 0.8 * case.scale().max_element()
        });
    }
}

#[test]
fn a_capsule_takes_its_own_axis_for_height_and_the_larger_other_for_radius() {
    // A height of 0.5 is less than the caps take.
    for (axis, height) in [(0, 5.0), (1, 5.0), (2, 5.0), (1, 0.5)] {
        let fields = format!(
            "m_Radius: 0.4; m_Height: {height}; m_Direction: {axis}; m_Center: {}",
            vector(CENTER)
        );
        for case in cases() {
            let mut across = case.scale();
            across[axis] = 0.0;
            let radius = 0.4 * across.max_element();
            let half = (height * case.scale()[axis] / 2.0 - radius).max(0.0);
            assert_fills(&case.import(CAPSULE, &fields, [1, 0, 0]), case.world(CENTER), |point| {
                distance_to_axis((case.local(point) - CENTER) * case.scale(), axis, half) <= radius
            });
        }
    }
}

#[test]
fn quarter_turns_keep_their_geometry() {
    let angles = [0.0, 30.0, 90.0, 180.0, -90.0_f64].map(f64::to_radians);
    for index in 0..125 {
        let [x, y, z] = [index % 5, index / 5 % 5, index / 25].map(|at| angles[at]);
        let rotation = Rotation::from_rotation_y(y)
            * Rotation::from_rotation_x(x)
            * Rotation::from_rotation_z(z);
        // As 32 bits hold it, which is near a right angle and not on it.
        let rotation = rotation.as_quat().as_dquat();
        let own = Transform { rotation, ..Transform::at(0.0, 0.0, 0.0) };
        let case = Case { parent: Transform::at(0.0, 0.0, 0.0), own, mirror: None };
        let map = case.import(BOX, "m_Size: {x: 2, y: 4, z: 6}", [1, 0, 0]);
        assert_fills(&map, Vector::ZERO, |point| {
            case.local(point).abs().cmple(Vector::new(1.0, 2.0, 3.0)).all()
        });
    }
}

fn skewed() -> Case {
    let parent = Transform { scale: Vector::new(3.0, 1.0, 1.0), ..Transform::at(1.0, 0.0, 0.0) };
    let rotation = Rotation::from_rotation_y(45_f64.to_radians());
    Case { parent, own: Transform { rotation, ..Transform::at(1.0, 0.0, 0.0) }, mirror: None }
}

#[test]
fn a_box_is_never_skewed_and_a_cube_mesh_is() {
    let case = skewed();
    let map = case.import(BOX, "m_Size: {x: 1, y: 1, z: 1}", [0, 1, 0]);
    assert_eq!(shapes(&map), [Shape::cuboid([4, 0, 0], [1.0, 0.5, 1.0]).with_rotation([0, 45, 0])]);

    for case in cases().take(4).chain([case]) {
        let map = case.import(MESH, &built_in(10202), [1, 0, 0]);
        let contains = |point| case.local(point).abs().max_element() <= 0.5;
        assert_fills(&map, case.world(Vector::ZERO), contains);
    }
}

#[test]
fn planes_and_quads_become_slabs_behind_the_side_that_they_face() {
    let sheets = [(10209, 5.0, Vector::Y, Vector::Z), (10210, 0.5, Vector::NEG_Z, Vector::Y)];
    for (id, half, facing, second) in sheets {
        for case in cases().chain([skewed()]) {
            let [body] = &bodies(&case.import(MESH, &built_in(id), [0, 1, 0]))[..] else {
                panic!()
            };
            let front = case.world(facing) - case.world(Vector::ZERO);
            for (u, v) in [(0.0, 0.0), (0.8, -0.8), (-0.8, -0.8), (1.0, 1.0), (-1.0, 1.0)] {
                let on_it = case.world((Vector::X * u + second * v) * half);
                assert!(body.distance(on_it) < 1e-4);
                assert!(body.distance(on_it + front.normalize() * 0.01) > 0.004);
            }
            let middle = case.world(Vector::ZERO);
            assert!(body.distance(middle - front.normalize() * 0.09) < 1e-4);
            assert!(body.distance(case.world(Vector::X * half * 1.02)) > 1e-3);
        }
    }
}

#[test]
fn a_built_in_mesh_is_skipped_if_a_scale_of_zero_flattens_it_at_an_angle() {
    let parent = Transform { scale: Vector::new(0.0, 2.0, 1.0), ..skewed().parent };
    for id in [10202, 10206, 10207, 10208, 10209] {
        let map = Case { parent, ..skewed() }.import(MESH, &built_in(id), [0, 0, 1]);
        assert_eq!(shapes(&map), []);
    }
}

#[test]
fn round_meshes_stay_near_their_smooth_shapes_however_they_are_stretched() {
    type Size = fn(Vector) -> f64;
    let meshes: [(u32, Size); 3] = [
        (10206, |at| at.y.abs().max(at.x.hypot(at.z) * 2.0)),
        (10207, |at| at.length() * 2.0),
        (10208, |at| distance_to_axis(at, 1, 0.5) * 2.0),
    ];
    let plain = Case { parent: Transform::at(1.0, 2.0, 3.0), ..skewed() };
    let mut random = Random(3);
    for ((id, size), case) in meshes
        .into_iter()
        .flat_map(|mesh| cases().take(3).chain([skewed(), plain]).map(move |case| (mesh, case)))
    {
        let [body] = &bodies(&case.import(MESH, &built_in(id), [0, 1, 0]))[..] else { panic!() };
        for at in (0..200).map(|_| random.vector(-1.0, 1.0) * Vector::new(0.6, 1.1, 0.6)) {
            let is_in = body.distance(case.world(at)) < 1e-5;
            assert!(if is_in { size(at) < 1.001 } else { size(at) > 0.95 }, "{id} at {at}");
        }
    }
}

#[test]
fn a_rect_transform_stands_where_its_anchors_put_it() {
    let rect = |id: i64, father: i64, fields: &str| {
        document(1, id, "m_Name: Panel; m_IsActive: 1")
            + &component(224, id + 1, id, &format!("m_Father: {{fileID: {father}}}; {fields}"))
    };
    let scene = rect(
        10,
        0,
        "m_AnchoredPosition: {x: 5, y: 0}; m_SizeDelta: {x: 8, y: 4}; m_Pivot: {x: 0.5, y: 0.5}",
    ) + &rect(
        20,
        11,
        "m_LocalPosition: {x: 0, y: 0, z: 3}; m_AnchorMin: {x: 1, y: 1}; \
             m_AnchorMax: {x: 1, y: 1}; m_AnchoredPosition: {x: -1, y: 0}",
    ) + &component(SPHERE, 22, 20, "m_Radius: 1");
    assert_eq!(shapes(&written(&import(&scene))), [Shape::sphere([8, 2, 3], 1)]);
}

#[test]
fn sizes_that_no_map_can_hold_are_accounted_for() {
    let scene = node(10, "Odd", 0, Transform::at(0.0, 0.0, 0.0))
        + &component(BOX, 12, 10, "m_Size: {x: 2, y: 0, z: 2}")
        + &component(BOX, 13, 10, "m_Size: {x: 0, y: 0, z: 2}")
        + &component(SPHERE, 14, 10, "m_Radius: NaN")
        + &component(CAPSULE, 15, 10, "m_Height: Infinity")
        + &component(CAPSULE, 16, 10, "m_Direction: 3")
        + &component(SPHERE, 17, 10, "m_Center: {x: 1e+30, y: 0, z: 0}");
    let collision = import(&scene);
    assert_eq!(tally(&collision), [0, 1, 5]);
    assert_eq!(shapes(&written(&collision)), [Shape::cuboid([0, 0, 0], [1.0, 0.0005, 1.0])]);
}
