//! MeshColliders on meshes that are stored in text files.

use dhmap::import::{Collision, Importer};
use dhmap::{Geometry, Shape};

use super::instance::Instance;
use super::meshes::{Mesh, hex, stored};
use super::physics::{Body, Vector, bodies};
use super::scene::{MESH, Project, Transform, component, guid, import, node};
use super::{Random, assert_refused, shapes, tally, told, written};

const ORIGIN: fn() -> Transform = || Transform::at(0.0, 0.0, 0.0);

/// The GameObject 10, whose collider 12 has these fields.
fn collider(transform: Transform, fields: &str) -> String {
    node(10, "Rock", 0, transform) + &component(MESH, 12, 10, fields)
}

fn placed(mesh: &Mesh, transform: Transform) -> Collision {
    import(&(collider(transform, "m_Convex: 0; m_Mesh: {fileID: 7}") + &mesh.document(7)))
}

fn random_transform(random: &mut Random) -> Transform {
    let signs = random.vector(-1.0, 3.0).signum();
    let (position, scale) = (random.vector(-50.0, 50.0), random.vector(0.5, 2.0) * signs);
    Transform { position, rotation: random.rotation(), scale }
}

fn corner_counts(collision: &Collision) -> Vec<usize> {
    let count = |shape: &Shape| match shape.geometry() {
        Geometry::Hull { points, .. } => points.len(),
        other => panic!("{other:?}"),
    };
    shapes(&written(collision)).iter().map(count).collect()
}

/// The one number in the reason.
fn reported_distance(collision: &Collision) -> f64 {
    let reason = collision.entries()[0].reason().unwrap();
    assert!(reason.starts_with("a mesh that is not convex became hulls within"), "{reason}");
    reason.split(' ').find_map(|word| word.parse().ok()).unwrap()
}

fn cast(bodies: &[Body], from: Vector, direction: Vector) -> Option<f64> {
    bodies.iter().filter_map(|body| body.cast(from, direction)).reduce(f64::min)
}

/// Casts rays from all around at random places near the mesh's triangles.
#[track_caller]
fn assert_hit_alike(collision: &Collision, mesh: &Mesh, random: &mut Random) {
    let (bodies, within) = (bodies(&written(collision)), reported_distance(collision));
    let mut hits = 0;
    for _ in 0..200 {
        let corners = mesh.0[random.between(0.0, mesh.0.len() as f64) as usize];
        let aim = corners.into_iter().sum::<Vector>() / 3.0 + random.vector(-0.5, 0.5);
        let direction = random.vector(-1.0, 1.0).normalize();
        let from = aim - direction * 500.0;
        match (mesh.cast(from, direction), cast(&bodies, from, direction)) {
            (Some(theirs), Some(ours)) if (theirs - ours).abs() <= within => hits += 1,
            (None, None) => {}
            differing => panic!("{differing:?} from {from} along {direction}"),
        }
    }
    assert!(hits > 80, "{hits}");
}

#[test]
fn a_convex_mesh_becomes_one_hull_of_its_corners() {
    let collision = placed(&Mesh::block(2.0, 0.1, 3.0), Transform::at(1.0, 0.0, 0.0));
    let shapes = shapes(&written(&collision));
    let Geometry::Hull { points, .. } = shapes[0].geometry() else { panic!() };
    assert_eq!((tally(&collision), shapes.len(), points.len()), ([1, 0, 0], 1, 8));
    assert!(points.contains(&[1.0, 0.0, 0.0]) && points.contains(&[3.0, 0.1, 3.0]), "{points:?}");

    let mut random = Random(3);
    let meshes = [(Mesh::block(400.0, 0.02, 300.0), 8), (Mesh::ball(12), 12 * 11 + 2)];
    for (mesh, corners) in meshes {
        let collision = placed(&mesh, random_transform(&mut random));
        assert_eq!((tally(&collision), corner_counts(&collision)), ([1, 0, 0], vec![corners]));
    }
}

#[test]
fn a_mesh_that_is_marked_convex_becomes_its_hull() {
    let marked = |mesh: Mesh| {
        import(&(collider(ORIGIN(), "m_Convex: 1; m_Mesh: {fileID: 7}") + &mesh.document(7)))
    };
    let ramp = marked(Mesh::stairs(6));
    assert_eq!((tally(&ramp), corner_counts(&ramp)), ([1, 0, 0], vec![10]));
    assert_eq!(
        told(&marked(Mesh::ball(20))),
        ["Rock (MeshCollider): its hull keeps all its faces, where Unity keeps 255"]
    );
}

#[test]
fn rays_hit_stairs_and_arches_where_they_hit_the_mesh() {
    let mut random = Random(5);
    let crossing = Mesh::block(1.0, 4.0, 1.0).moved(|at| at + Vector::new(1.0, -1.0, 0.5));
    let meshes = [
        (Mesh::stairs(8), 8),
        (Mesh::stairs(40), 48),
        (Mesh::arch(2.0, 8, 0.5), 10),
        (Mesh::arch(60.0, 12, 0.3), 14),
        (Mesh::block(3.0, 1.0, 2.0).and(crossing), 12),
    ];
    for (mesh, most_hulls) in meshes {
        // As it is, in some place, and with the turn worked into its 32-bit vertices.
        let (transform, turn) = (random_transform(&mut random), random.rotation());
        let turned = mesh.moved(|at| turn * at);
        for (mesh, transform) in [(&mesh, ORIGIN()), (&mesh, transform), (&turned, ORIGIN())] {
            let collision = placed(mesh, transform);
            assert!(reported_distance(&collision) <= 0.002, "{:?}", told(&collision));
            assert_hit_alike(&collision, &mesh.moved(|at| transform.apply(at)), &mut random);
        }
        let hulls = placed(&mesh, ORIGIN()).shape_count();
        assert!(hulls <= most_hulls, "{hulls} of {most_hulls}");
    }
    assert_eq!(corner_counts(&placed(&Mesh::stairs(4), ORIGIN())), [8; 4]);
}

#[test]
fn heaps_of_blocks_are_solid_where_a_block_is_and_nowhere_else() {
    let mut random = Random(8);
    let cells = (0..64).map(|at| Vector::from([at % 4, at / 4 % 4, at / 16].map(f64::from)));
    for round in 0..8 {
        // Blocks touch with faces, edges and corners, or overlap.
        let (size, turn) = (if round % 2 == 0 { 1.0 } else { 1.3 }, random.rotation());
        let taken: Vec<Vector> = cells.clone().filter(|_| random.between(0.0, 1.0) < 0.5).collect();
        let blocks =
            taken.iter().map(|&cell| Mesh::block(size, size, size).moved(|at| turn * (at + cell)));
        let collision = placed(&blocks.fold(Mesh::default(), Mesh::and), ORIGIN());
        let (bodies, within) = (bodies(&written(&collision)), reported_distance(&collision));
        assert!(within <= 0.02, "{within}");
        for _ in 0..150 {
            let point = random.vector(-0.2, 4.5);
            let depth = |&cell: &Vector| (point - cell).min(cell + size - point).min_element();
            let depth = taken.iter().map(depth).fold(f64::MIN, f64::max);
            let is_solid = bodies.iter().any(|body| body.distance(turn * point) < 2e-4);
            assert!(is_solid == (depth > 0.0) || depth.abs() <= within, "{point} in round {round}");
        }
    }
}

#[test]
fn a_doorway_stays_open_in_a_wall_of_any_size() {
    for (half_width, depth) in [(1.0, 4.0), (500.0, 0.3), (3.0, 0.005)] {
        let bodies = bodies(&written(&placed(&Mesh::arch(half_width, 6, depth), ORIGIN())));
        let is_blocked = |x, y| cast(&bodies, Vector::new(x, y, -1.0), Vector::Z).is_some();
        assert!(
            ![(-0.499, 0.001), (0.499, 1.99), (0.0, 2.49)].iter().any(|it| is_blocked(it.0, it.1))
        );
        assert!([(-0.501, 1.0), (0.501, 1.0), (0.0, 2.51)].iter().all(|it| is_blocked(it.0, it.1)));
    }
}

#[test]
fn a_ring_is_cut_along_its_own_edges() {
    let collision = placed(&Mesh::ring(16), ORIGIN());
    assert_eq!((corner_counts(&collision), reported_distance(&collision)), (vec![32; 16], 0.001));
}

#[test]
fn a_lumpy_mesh_gets_fewer_hulls_than_faces_within_the_reported_distance() {
    let lump = |at: Vector| 1.0 + 0.08 * (3.0 * at.x + 1.0).sin() * (4.0 * at.y + 2.0 * at.z).cos();
    let mesh = Mesh::ball(24).moved(|at| at * lump(at));
    let collision = placed(&mesh, ORIGIN());
    let (bodies, within) = (bodies(&written(&collision)), reported_distance(&collision));
    assert!(within <= 0.02 && bodies.len() < mesh.0.len() / 4, "{within}, {}", bodies.len());
    for &[a, b, c] in
        mesh.0.iter().filter(|[a, b, c]| (b - a).cross(c - a).length() > 1e-6).step_by(7)
    {
        let outwards = (b - a).cross(c - a).normalize();
        let miss = 0.5 - cast(&bodies, (a + b + c) / 3.0 + outwards * 0.5, -outwards).unwrap();
        assert!((-1e-4..=within).contains(&miss), "{miss} of {within}");
    }
}

#[test]
fn a_mesh_that_encloses_nothing_gets_slabs_behind_it() {
    let floor = Mesh::grid(10, |u, v| Vector::new(8.0 * u, 0.0, 6.0 * v));
    let why = "a mesh that encloses nothing became slabs 0.1 m thick behind its surface";
    for x in [1.0, -1.0] {
        let collision = placed(&floor, Transform { scale: Vector::new(x, 0.0, 2.0), ..ORIGIN() });
        assert_eq!(told(&collision), [format!("Rock (MeshCollider): {why}")]);
        assert_eq!(corner_counts(&collision), [8]);
        let hit = cast(&bodies(&written(&collision)), Vector::new(7.0 * x, 1.0, 11.0), -Vector::Y);
        assert!((hit.unwrap() - 1.0).abs() < 1e-6, "{hit:?}");
    }

    let room = placed(&Mesh::block(4.0, 4.0, 4.0).flipped(), ORIGIN());
    assert_eq!(corner_counts(&room), [8; 6]);
    let walls = bodies(&written(&room));
    for direction in Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        assert!((cast(&walls, Vector::splat(2.0), direction).unwrap() - 2.0).abs() < 1e-6);
    }

    let tunnel = placed(&Mesh(Mesh::block(4.0, 4.0, 9.0).0[..8].to_vec()), ORIGIN());
    assert_eq!(corner_counts(&tunnel), [8; 4]);
    assert_eq!(cast(&bodies(&written(&tunnel)), Vector::new(2.0, 2.0, -1.0), Vector::Z), None);
    assert_eq!(corner_counts(&placed(&floor.flipped().and(floor), ORIGIN())), [8; 2]);
}

#[test]
fn a_mesh_is_found_in_an_asset_a_prefab_or_the_scene_that_overrides_one() {
    let project = Project::new();
    let wearing = |reference: &str| collider(ORIGIN(), &format!("m_Mesh: {reference}"));
    project.asset("Assets/Steps.asset", 1, &Mesh::stairs(2).document(4_300_000));
    project.asset(
        "Assets/Steps.prefab",
        2,
        &(wearing("{fileID: 7}") + &Mesh::stairs(3).document(7)),
    );
    let count = |scene: String| {
        project.import(&(scene + &Mesh::stairs(4).document(7))).unwrap().shape_count()
    };
    let instance = |changes| Instance { id: 500, source: 2, changes, ..Instance::default() }.text();
    assert_eq!(count(wearing(&format!("{{fileID: 4300000, guid: {}, type: 2}}", guid(1)))), 2);
    assert_eq!(count(instance(&[])), 3);
    assert_eq!(count(instance(&[(12, "m_Mesh", "{fileID: 7}")])), 4);
    assert_eq!(count(instance(&[(12, "m_Convex", "1")])), 1);

    project.asset("Assets/Rock.fbx", 3, "");
    project.asset("Assets/Rock.asset", 4, "");
    project.write("Assets/Rock.asset", "\0\0\0\u{16}");
    let reasons = [
        (1, "its mesh is not in the file it names"),
        (3, "its mesh is in a model file, which is not read"),
        (4, "its mesh is in an asset that is not text"),
    ];
    for (asset, why) in reasons {
        let scene = wearing(&format!("{{fileID: 7, guid: {}, type: 2}}", guid(asset)));
        assert_eq!(project.import(&scene).unwrap().entries()[0].reason(), Some(why));
    }
    let limited = Importer::new().with_max_shapes(2);
    assert_refused(project.import_with(&limited, &instance(&[])), "too-many-shapes");
}

#[test]
fn every_layout_of_the_buffers_gives_the_same_hull() {
    let corners = [[0_u8, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1], [0, 2, 0]];
    let floats = |pad: usize| {
        let vertex = |at: [u8; 3]| {
            at.into_iter().flat_map(|it| f32::from(it).to_le_bytes()).chain(vec![9; pad])
        };
        hex(corners.into_iter().flat_map(vertex))
    };
    let halves = corners
        .iter()
        .flat_map(|at| at.iter().chain(&[0]))
        .flat_map(|&it| [0, [0, 0x3c, 0x40][usize::from(it)]]);
    // A pyramid: its base, and then its sides counted from the vertex `base`.
    let indices = [0_u32, 1, 2, 3, 1, 0, 4, 0, 3, 4, 1, 0, 3, 2, 1, 3];
    let submeshes = |width: usize| {
        [
            "firstByte: 0, indexCount: 4, topology: 2".to_owned(),
            format!("firstByte: {}, indexCount: 6, topology: 0", 4 * width),
            format!("firstByte: {}, indexCount: 6, topology: 0, baseVertex: 1", 10 * width),
            "firstByte: 0, indexCount: 2, topology: 3".to_owned(),
        ]
    };
    let layouts = [
        (2, vec![[0, 0, 0, 3]], floats(0)),
        (4, vec![[0, 0, 0, 3], [0, 0, 0, 0], [0, 12, 2, 4]], floats(4)),
        // The format 4 has one byte before Unity 2019, and two since.
        (2, vec![[0, 0, 0, 3], [0, 12, 4, 4]], floats(4)),
        (2, vec![[0, 0, 0, 3], [0, 12, 4, 4]], floats(8)),
        (2, vec![[0, 0, 0, 3], [0, 12, 1, 0x34]], floats(8)),
        (2, vec![[1, 0, 0, 3], [0, 0, 0, 1]], hex([9; 32]) + &floats(0)),
        (2, vec![[0, 0, 1, 4]], hex(halves)),
    ];
    for (width, channels, vertices) in layouts {
        let indices = hex(indices.iter().flat_map(|it| it.to_le_bytes().into_iter().take(width)));
        let submeshes = submeshes(width);
        let submeshes = submeshes.each_ref().map(String::as_str);
        let mesh = stored(7, &submeshes, ((width / 4) as u8, &indices), 5, &channels, &vertices);
        let collision = import(&(collider(ORIGIN(), "m_Mesh: {fileID: 7}") + &mesh));
        assert_eq!(told(&collision), ["Rock (MeshCollider): -"], "{channels:?}");
        let shapes = shapes(&written(&collision));
        let Geometry::Hull { points, .. } = shapes[0].geometry() else { panic!() };
        assert!(points.len() == 5 && corners.iter().all(|it| points.contains(&it.map(f64::from))));
    }
}

#[test]
fn a_mesh_that_cannot_be_read_costs_only_its_collider() {
    let scene = collider(ORIGIN(), "m_Mesh: {fileID: 7}") + &Mesh::block(1.0, 1.0, 1.0).document(7);
    let changes = [
        ("m_NumItems: 0", "m_NumItems: 9", "its mesh is compressed"),
        ("path: ", "path: a.resS", "its mesh's vertices are in a binary file"),
        ("Count: 36\n", "Count: 999999999999\n", "line 39: the vertex data does not fit"),
        ("indexCount: 36", "indexCount: 39", "line 25: the index buffer is too short"),
        ("topology: 0", "topology: 0, baseVertex: 1", "a vertex is missing"),
        ("data: 00000000", "data: 0000c07f", "is not a finite number"),
        ("Buffer: 00", "Buffer: zz", "line 27: a buffer is not bytes in hexadecimal"),
        ("indexCount: 36", "indexCount: 0", "it has no size"),
        ("Scale: {x: 1", "Scale: {x: 0", "it has no size"),
        ("Scale: {x: 1", "Scale: {x: 1e300", "not a finite number below a billion"),
    ];
    for (old, new, words) in changes {
        let collision = import(&scene.replace(old, new));
        assert_eq!(tally(&collision), [0, 0, 1], "{new}");
        assert!(told(&collision)[0].contains(words), "{:?}", told(&collision));
    }
}
