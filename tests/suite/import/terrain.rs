//! Vixen terrains and heightmaps.

use dhmap::import::{Collision, Heightmap, Importer, Mirror, Terrain};
use dhmap::{Geometry, Map};

use super::ground::{Ground, integers};
use super::physics::Vector;
use super::{Random, assert_refused, objects, shapes, tally, written};

fn vixen(bytes: &[u8]) -> Result<Collision, dhmap::Error> {
    Importer::new().vixen(bytes, &Terrain::new())
}

fn text(words: &str) -> Vec<u8> {
    [integers([words.len() as i32]), words.into()].concat()
}

/// A layer with one chunk, all of whose samples have the same delta.
fn edit_layer(alpha: f32, is_visible: bool, chunk: [i32; 2], delta: i32) -> Vec<u8> {
    let head = [0, alpha.to_bits().cast_signed(), is_visible.into(), 0, 1, chunk[0], chunk[1]];
    [text("Sculpt"), integers(head), integers([delta; 64 * 64])].concat()
}

fn paint_layer(name: &str, physics: &str, weights: impl Iterator<Item = u8>) -> Vec<u8> {
    let textures = text("a.png").repeat(3);
    [text(name), textures, integers([0; 3]), text(physics), weights.collect()].concat()
}

#[test]
fn rays_hit_within_the_tolerance_and_pass_through_holes() {
    let mut ground = Ground::hills([3, 2]);
    // Inside a tile, where four meet, at a corner, and out of range.
    ground.holes = vec![[3, 3], [14, 7], [0, 0], [-1, 2], [22, 0]];
    let mut counts = Vec::new();
    for tolerance in [0.0, 0.01, 0.05, 0.2] {
        let terrain = Terrain::new().with_tolerance(tolerance);
        let collision = Importer::new().vixen(&ground.file(), &terrain).unwrap();
        assert_eq!(tally(&collision), if tolerance == 0.0 { [6, 0, 0] } else { [0, 6, 0] });
        let map = written(&collision);
        let (through, worst) = ground.survey(&map, |point| point);
        assert!(worst <= tolerance.max(2e-5) && worst >= tolerance / 2.0, "{worst} of {tolerance}");
        // A hole takes 3 quads' worth of triangles, or 1 at the corner, and a quad gets 7 rays.
        assert_eq!(through, (3 + 3 + 1) * 7);
        ground.assert_seams_are_closed(&map);
        counts.push(collision.shape_count());
    }
    assert!(counts.is_sorted_by(|fine, coarse| fine > coarse), "{counts:?}");
}

#[test]
fn rough_ground_stays_within_the_tolerance_between_samples_too() {
    let (mut ground, mut random) = (Ground::hills([2, 2]), Random(11));
    for roughness in [300.0, 600.0, 20_000.0] {
        ground.heights.fill_with(|| random.between(30_000.0, 30_000.0 + roughness) as u16);
        let (_, worst) = ground.survey(&written(&vixen(&ground.file()).unwrap()), |point| point);
        assert!(worst <= 0.05, "{worst}");
    }
}

#[test]
fn the_origin_comes_before_the_mirror() {
    let (ground, origin) = (Ground::hills([2, 1]), Vector::new(-40.0, 3.0, 7.0));
    let terrain = Terrain::new().with_origin(origin.into());
    let collision = Importer::new().with_mirror(Mirror::Z).vixen(&ground.file(), &terrain).unwrap();
    let place = |point| (point + origin) * Vector::new(1.0, 1.0, -1.0);
    assert!(ground.survey(&written(&collision), place).1 <= 0.05);
}

#[test]
fn edit_layers_are_summed_and_then_clamped() {
    let top = |layers: &[Vec<u8>]| {
        let mut ground = Ground { range: [0.0, 65535.0], ..Ground::hills([1, 1]) };
        ground.heights.fill(100);
        let shapes = shapes(&written(&vixen(&ground.file_with(layers, &[])).unwrap()));
        let [shape] = &shapes[..] else { panic!("level ground is one hull") };
        let Geometry::Hull { points, .. } = shape.geometry() else { panic!() };
        points[0][1]
    };
    let layer = |alpha, delta| edit_layer(alpha, true, [0, 0], delta);
    assert_eq!(top(&[layer(0.5, 5)]), 102.0, "2.5 rounds to even");
    assert_eq!(top(&[layer(0.5, 7)]), 104.0, "3.5 rounds to even");
    assert_eq!(top(&[layer(1.0, -500), layer(1.0, 450)]), 50.0);
    assert_eq!(top(&[layer(1.0, i32::MAX), layer(1e30, 9)]), 65535.0);
    assert_eq!(top(&[layer(1.0, -500)]), 0.0);
    assert_eq!(top(&[edit_layer(1.0, false, [0, 0], 9)]), 100.0);
    assert_eq!(top(&[edit_layer(1.0, true, [-1, i32::MAX], 9)]), 100.0);
}

#[test]
fn a_chunk_covers_its_own_64_samples() {
    let mut ground = Ground::hills([10, 1]);
    let file = ground.file_with(&[edit_layer(1.0, true, [1, 0], 2000)], &[]);
    (0..ground.heights.len()).filter(|at| at % 71 >= 64).for_each(|at| ground.heights[at] += 2000);
    assert!(ground.survey(&written(&vixen(&file).unwrap()), |point| point).1 <= 0.05);
}

#[test]
fn hulls_wear_the_heaviest_paint_and_are_not_merged_across_materials() {
    let mut ground = Ground::hills([1, 1]);
    ground.heights.fill(0);
    let grass = paint_layer("Grass", "", (0..64).map(|_| 100));
    let rock = paint_layer("Rock", "Hard", (0..64).map(|at| if at % 8 < 3 { 0 } else { 155 }));
    let file = ground.file_with(&[], &[grass, rock]);
    assert_eq!(vixen(&file).unwrap().shape_count(), 1);

    let importer = Importer::new().with_material("Grass", "turf").with_material("Hard", "stone");
    let shapes = shapes(&written(&importer.vixen(&file, &Terrain::new()).unwrap()));
    let spans = shapes.iter().map(|shape| match shape.geometry() {
        Geometry::Hull { points, .. } => (shape.material(), points[0][0], points[1][0]),
        other => panic!("{other:?}"),
    });
    assert_eq!(spans.collect::<Vec<_>>(), [(Some("turf"), 0.0, 4.5), (Some("stone"), 4.5, 10.5)]);
}

#[test]
fn a_quad_wears_the_layer_that_weighs_most_over_its_four_corners() {
    let mut ground = Ground::hills([1, 1]);
    ground.heights.fill(0);
    let importer = Importer::new().with_material("Grass", "turf").with_material("Rock", "stone");
    // The rock at the corners of the last quad. Grass has the rest of 255 there, and all elsewhere.
    let is_stony = |corners: [u8; 4]| {
        let rock =
            |at| [54, 55, 62, 63].iter().position(|&it| it == at).map_or(0, |it| corners[it]);
        let grass = paint_layer("Grass", "", (0..64).map(|at| 255 - rock(at)));
        let file = ground.file_with(&[], &[grass, paint_layer("Rock", "", (0..64).map(rock))]);
        let shapes = shapes(&written(&importer.vixen(&file, &Terrain::new()).unwrap()));
        shapes.iter().any(|shape| shape.material() == Some("stone"))
    };
    assert!(!is_stony([255, 0, 0, 0]));
    assert!(is_stony([0, 200, 200, 200]));
    assert!(is_stony([100, 100, 100, 255]), "by weight, and not by count of corners");
    assert!(!is_stony([255, 0, 0, 255]), "the first layer wins a tie");
}

/// The names of the objects whose text differs between two maps with the same objects.
pub(super) fn changed_objects(old: &str, new: &Map) -> Vec<String> {
    let (text, mark) = (new.text(), r#"{ "$type": "object""#);
    assert_eq!(old.split(mark).count(), text.split(mark).count());
    let records = old.split(mark).zip(text.split(mark)).skip(1).zip(new.owners());
    let changed = records.filter(|((old, new), _)| old != new);
    changed.map(|(_, owner)| owner.name().unwrap().into_owned()).collect()
}

#[test]
fn raising_a_tile_changes_it_and_its_neighbours_only() {
    let mut ground = Ground::hills([4, 3]);
    let mut map = written(&vixen(&ground.file()).unwrap());
    let mut import_again = |ground: &Ground| {
        let (before, collision) = (map.text(), vixen(&ground.file()).unwrap());
        collision.write_to(&mut map).unwrap();
        assert_eq!(map.text(), written(&collision).text());
        changed_objects(&before, &map)
    };
    ground.heights[10 * 29 + 10] += 3000;
    assert_eq!(import_again(&ground), ["collision-tile-1-1"]);
    ground.raise_tile([3, 0], 3000);
    let around = ["2-0", "3-0", "2-1", "3-1"].map(|tile| format!("collision-tile-{tile}"));
    assert_eq!(import_again(&ground), around);
}

#[test]
fn counts_are_checked_against_the_length_of_the_file() {
    let ground = Ground { holes: vec![[1, 1]], ..Ground::hills([1, 1]) };
    let file = ground.file();
    let with = |at: usize, number: i32| {
        let mut file = file.clone();
        file[at..at + 4].copy_from_slice(&number.to_le_bytes());
        vixen(&file)
    };
    assert_refused(with(0, 0), "this is not a Vixen terrain");
    assert_refused(with(8, 2), "at byte 8, the version is 2, and must be 1");
    assert_refused(with(12, 9), "at byte 12, the tile size is 9");
    assert_refused(with(16, -1), "at byte 16, the count of tiles along X is -1");
    assert_refused(with(20, i32::MAX), "at byte 36, the file is too short for the heights");
    assert_refused(with(24, f32::NAN.to_bits().cast_signed()), "the size of a quad is NaN");
    assert_refused(with(164, i32::MAX), "at byte 164, the count of edit layers is 2147483647");
    assert_refused(with(168, 1), "at byte 168, the count of paint layers is 1");
    assert_refused(with(172, 2), "at byte 172, the count of holes is 2");
    assert_refused(with(172, 0), "at byte 176, the terrain is over, and the file goes on");

    let paint = paint_layer("Grass", "", (0..64).map(|_| 1));
    let whole = ground.file_with(&[edit_layer(1.0, true, [0, 0], 1)], &[paint]);
    assert!(vixen(&whole).is_ok());
    for end in (0..220).chain(whole.len() - 200..whole.len()) {
        assert_refused(vixen(&whole[..end]), "error[bad-source]");
    }
}

#[test]
fn limits_and_settings_are_checked() {
    let file = Ground::hills([2, 2]).file();
    let needed = vixen(&file).unwrap().shape_count();
    let limited = |limit| Importer::new().with_max_shapes(limit).vixen(&file, &Terrain::new());
    assert!(limited(needed).is_ok());
    assert_refused(limited(needed - 1), "error[too-many-shapes]");

    let with = |terrain| Importer::new().vixen(&file, &terrain);
    assert_refused(with(Terrain::new().with_tolerance(-1.0)), "the tolerance is -1.0");
    assert_refused(with(Terrain::new().with_thickness(0.0)), "the thickness is 0.0");
    assert_refused(with(Terrain::new().with_origin([0.0, f64::NAN, 0.0])), "the origin is NaN");
}

fn png(size: [usize; 2], depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

#[test]
fn raw_samples_and_a_png_give_the_same_ground() {
    let ground = Ground::hills([3, 2]);
    let heightmap = Heightmap::new(1.5, [-8.0, 8.0]).with_tile(16);
    let import =
        |bytes: &[u8], heightmap| Importer::new().heightmap(bytes, &heightmap, &Terrain::new());

    let map = written(&import(&ground.raw(), heightmap.with_width(22)).unwrap());
    assert_eq!(objects(&map).len(), 2);
    assert!(ground.survey(&map, |point| point).1 <= 0.05);
    let pixels: Vec<u8> = ground.heights.iter().flat_map(|height| height.to_be_bytes()).collect();
    let file = png(ground.samples, png::BitDepth::Sixteen, &pixels);
    assert_eq!(written(&import(&file, heightmap).unwrap()).text(), map.text());

    assert_refused(
        import(&ground.raw(), heightmap),
        "660 bytes of 16-bit samples do not make a square",
    );
    assert_refused(import(&ground.raw(), heightmap.with_width(0)), "do not make rows of 0");
    assert_refused(import(&[], heightmap), "at least 2 by 2");
    assert_refused(import(&file, heightmap.with_width(15)), "22 samples wide, not 15");
    assert_refused(import(&file[..file.len() / 2], heightmap), "the PNG cannot be read");
    assert_refused(
        import(&png([2, 2], png::BitDepth::Eight, &[0; 4]), heightmap),
        "not 16-bit grey",
    );
    assert_refused(import(&file, heightmap.with_tile(0)), "the tile size is 0");
    assert_refused(import(&file, Heightmap::new(1.0, [5.0, 1.0])), "the highest height is 1");
    // This one has as many bytes as 8 by 8 samples, so only its words give it away.
    let pointer = format!("{:128}", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    assert_refused(import(pointer.as_bytes(), heightmap), "error[lfs-pointer]");
    assert_refused(vixen(pointer.as_bytes()), "error[lfs-pointer]");
}

#[test]
fn a_png_cannot_claim_more_samples_than_it_has_bytes_for() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16_000, 16_000);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
    let collision =
        Importer::new().heightmap(&file, &Heightmap::new(1.0, [0.0, 1.0]), &Terrain::new());
    assert_refused(collision, "the PNG claims 16000 by 16000 samples");
}
