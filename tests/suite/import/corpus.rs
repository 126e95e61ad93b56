//! Real Unity scenes and Vixen terrains, from the folder that `DHMAP_CORPUS` names.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use dhmap::import::{Importer, Terrain};
use dhmap::{Code, Geometry, Map};

use super::ground::Ground;
use super::physics::{Rotation, Vector, bodies};
use super::scene::{Project, Transform};
use super::terrain::changed_objects;
use super::{changed_lines, shapes, tally, written};

/// Each file, how many colliders it and the prefabs that it instances have, and what becomes of them.
const SCENES: [(&str, usize, [usize; 3]); 11] = [
    ("01-navmesh-drop-plank/2_drop_plank.unity", 8 + 1, [9, 0, 0]),
    ("02-vrtk-5.3-crlf/014_Controller_SnappingObjectsOnGrab.unity", 18 + 3 + 1, [2, 0, 20]),
    (
        "03-vrtk-legacy-instances/023_Controller_ChildOfControllerOnGrab.unity",
        18 + 8 + 19 + 2,
        [16, 0, 31],
    ),
    ("04-mirror-instances/MirrorAdditiveScenesMain.unity", 5 + 4 + 1 + 3 + 2, [12, 1, 2]),
    ("05-mirror-billiard/Billiard_Table.prefab", 11 + 7, [18, 0, 0]),
    ("06-hptk-mirrored-hand/Slave.Hand.L.prefab", 1 + 17 + 1, [18, 0, 1]),
    ("07-winnitron-negative-size/Launcher.unity", 6 + 1, [5, 0, 2]),
    ("08-mirror-terrain/PlayerTestScene.unity", 1 + 1, [1, 0, 1]),
    ("09-openkcc-added-to-model/X_Bot_With_Colliders.prefab", 1 + 18 + 14, [0, 0, 33]),
    ("10-player-controller-new/SampleScene.unity", 1 + 2, [0, 2, 1]),
    ("11-splatoon-ink-probuilder/MixAndJam.unity", 4 + 1, [4, 0, 1]),
];

fn corpus(folder: &str, name: &str) -> PathBuf {
    let root = std::env::var_os("DHMAP_CORPUS").expect("DHMAP_CORPUS names the corpus");
    PathBuf::from(root).join(folder).join(name)
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn every_unity_collider_is_accounted_for() {
    for (name, colliders, outcomes) in SCENES {
        let collision = Importer::new().unity(corpus("unity", name), None).unwrap();
        assert_eq!((collision.entries().len(), tally(&collision)), (colliders, outcomes), "{name}");
        assert!(
            collision.entries().iter().all(|it| !it.source().starts_with(['?', '…'])),
            "{name}"
        );
        assert!(collision.warnings().iter().all(|it| it.code() == Code::UnreadPrefab), "{name}");
        assert_eq!(bodies(&written(&collision)).len(), outcomes[0] + outcomes[1]);
    }
}

/// The numbers on the line of a document that starts with `key`.
fn numbers<T: std::str::FromStr>(document: &str, key: &str) -> Vec<T> {
    let line = document.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap_or_default();
    line.split([' ', ',', '}']).filter_map(|word| word.parse().ok()).collect()
}

fn documents(text: &str) -> HashMap<i64, &str> {
    (text.split("--- !u!").skip(1))
        .map(|document| (document.split(['&', '\n']).nth(1).unwrap().parse().unwrap(), document))
        .collect()
}

fn link(document: &str, key: &str) -> i64 {
    numbers(document, key)[0]
}

fn vector(document: &str, key: &str) -> Vector {
    Vector::from_slice(&numbers(document, key))
}

/// The transforms above a collider, from its own upwards.
fn transforms(documents: &HashMap<i64, &str>, collider: &str) -> Vec<Transform> {
    let owner = link(collider, "m_GameObject:");
    let own =
        documents.values().find(|it| it.starts_with("4 ") && link(it, "m_GameObject:") == owner);
    let above = std::iter::successors(own, |below| documents.get(&link(below, "m_Father:")));
    let transforms = above.map(|transform| Transform {
        position: vector(transform, "m_LocalPosition:"),
        rotation: Rotation::from_slice(&numbers(transform, "m_LocalRotation:")).normalize(),
        scale: vector(transform, "m_LocalScale:"),
    });
    transforms.collect()
}

/// For each box and capsule of a file without instances, points on its surface in the world. They
/// are found by text search, and moved through each transform above them in turn.
fn surface_points(text: &str) -> Vec<Vec<Vector>> {
    let documents = documents(text);
    let points = documents.values().filter_map(|&collider| {
        let reaches = match collider.split(' ').next()? {
            "65" => [0.5, -0.5].map(|half| vector(collider, "m_Size:") * half),
            "136" => {
                let axis = Vector::AXES[numbers::<usize>(collider, "m_Direction:")[0]];
                [0.5, -0.5].map(|half| axis * half * numbers::<f64>(collider, "m_Height:")[0])
            }
            _ => return None,
        };
        let transforms = transforms(&documents, collider).into_iter();
        let local = reaches.map(|reach| vector(collider, "m_Center:") + reach);
        Some(transforms.fold(local, |points, it| points.map(|point| it.apply(point))).to_vec())
    });
    points.collect()
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn real_boxes_and_capsules_stand_where_their_transforms_put_them() {
    for (index, count) in [(0, 9), (4, 18), (5, 17)] {
        let path = corpus("unity", SCENES[index].0);
        let bodies = bodies(&written(&Importer::new().unity(&path, None).unwrap()));
        let colliders = surface_points(&fs::read_to_string(&path).unwrap().replace('\r', ""));
        assert_eq!(colliders.len(), count);
        for ends in colliders {
            let middle = ends[0].midpoint(ends[1]);
            let mut here = bodies.iter().filter(|it| it.pose.translation.distance(middle) < 1e-4);
            let reaches_both = here.any(|body| {
                // A capsule that is too short for its caps is a sphere, and reaches past its ends.
                let is_ball = body.shape.as_capsule().is_some_and(|it| it.half_height() == 0.0);
                ends.iter().all(|&end| {
                    let beyond = end + (end - middle).normalize() * 1e-3;
                    body.distance(end) < 1e-4 && (is_ball || body.distance(beyond) > 5e-4)
                })
            });
            assert!(reaches_both, "{ends:?} in {path:?}");
        }
    }
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn real_meshes_have_the_bounds_that_unity_wrote_beside_them() {
    let path = corpus("unity", SCENES[10].0);
    let shapes = shapes(&written(&Importer::new().unity(&path, None).unwrap()));
    let text = fs::read_to_string(&path).unwrap().replace('\r', "");
    let documents = documents(&text);
    let mut colliders: Vec<_> = documents.iter().filter(|(_, it)| it.starts_with("64 ")).collect();
    colliders.sort();
    assert_eq!((colliders.len(), shapes.len()), (4, 4));
    for ((_, collider), shape) in colliders.into_iter().zip(shapes) {
        let Geometry::Hull { points, .. } = shape.geometry() else { panic!("{shape:?}") };
        let above = transforms(&documents, collider);
        let local = points.iter().map(|&at| above.iter().rfold(at.into(), |at, it| it.undo(at)));
        let [low, high] = [Vector::min, Vector::max].map(|end| local.clone().reduce(end).unwrap());
        let bounds = documents[&link(collider, "m_Mesh:")].split_once("m_LocalAABB").unwrap().1;
        assert!(low.midpoint(high).distance(vector(bounds, "m_Center:")) < 1e-4, "{shape:?}");
        assert!(((high - low) / 2.0).distance(vector(bounds, "m_Extent:")) < 1e-4, "{shape:?}");
    }
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn moving_any_real_collider_changes_one_line() {
    let (text, project) =
        (fs::read_to_string(corpus("unity", SCENES[4].0)).unwrap(), Project::new());
    let import = |text: &str| Importer::new().unity(project.write("a.prefab", text), None).unwrap();
    let (before, key) = (written(&import(&text)).text(), "m_Center: {x: ");
    assert_eq!(text.matches(key).count(), 18);
    for (at, _) in text.match_indices(key) {
        let end = at + text[at..].find(',').unwrap();
        let mut map = Map::parse(&before).unwrap();
        import(&format!("{}{key}77{}", &text[..at], &text[end..])).write_to(&mut map).unwrap();
        assert_eq!(changed_lines(&before, &map.text()).len(), 1);
    }
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn rays_hit_real_terrains_within_the_tolerance() {
    // With the counts of hulls that docs/importing.md gives.
    let terrains = [
        ("Meadow.vxterrain", 1.0, 16.0, 573_044_106, 29, 2147),
        ("Outskirts.vxterrain", 2.0, 24.0, 629_468_764, 49, 3389),
    ];
    for (name, spacing, reach, sum, holes, hulls) in terrains {
        let file = fs::read(corpus("vixen", name)).unwrap();
        let heights =
            file[36..][..127 * 127 * 2].as_chunks().0.iter().copied().map(u16::from_le_bytes);
        let holes =
            file[file.len() - holes * 8..].as_chunks().0.iter().copied().map(i32::from_le_bytes);
        let mut ground = Ground {
            tile_samples: 64,
            samples: [127; 2],
            spacing,
            range: [-reach, reach],
            heights: heights.collect(),
            holes: holes.collect::<Vec<_>>().as_chunks().0.to_vec(),
        };
        assert_eq!(ground.heights.iter().copied().map(u32::from).sum::<u32>(), sum);

        let collision = Importer::new().vixen(&file, &Terrain::new()).unwrap();
        assert_eq!(collision.shape_count(), hulls);
        let mut map = written(&collision);
        let (through, worst) = ground.survey(&map, |point| point);
        println!("{name}: {through} rays passed through holes, and the worst miss is {worst} m");
        assert!(through >= ground.holes.len() * 7 && worst <= 0.05);
        ground.assert_seams_are_closed(&map);

        let before = map.text();
        ground.heights[100 * 127 + 20] += 900;
        Importer::new().vixen(&ground.file(), &Terrain::new()).unwrap().write_to(&mut map).unwrap();
        assert_eq!(changed_objects(&before, &map), ["collision-tile-0-1"]);
    }
}
