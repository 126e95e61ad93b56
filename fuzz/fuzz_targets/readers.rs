//! The readers of other formats. The first byte names one, and the rest is its file.

#![no_main]

use std::fs;

use dhmap::import::structured_3d::{Collider, Probe, Response};
use dhmap::import::zero::{Body, Rounding};
use dhmap::import::{Collision, Heightmap, Importer, Terrain};
use dhmap::{Error, Model, Settings};

fn import(format: u8, bytes: &[u8]) -> Result<Collision, Error> {
    let (importer, text) = (Importer::new().with_max_shapes(200), String::from_utf8_lossy(bytes));
    match format {
        b'v' => importer.vixen(bytes, &Terrain::new()),
        b'h' => importer.heightmap(bytes, &Heightmap::new(1.0, [0.0, 8.0]), &Terrain::new()),
        b'z' => importer.zero(&Body::parse_list(text)?, Rounding::default()),
        _ => {
            let probe = Probe::new("player").with_response("wall", Response::Block);
            importer.structured_3d(&Collider::parse_list(text)?, &probe)
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&format, bytes)) = data.split_first() else { return };
    let in_file = |name: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        (folder.path().join(name), folder)
    };
    match format {
        b'g' => {
            let (path, _folder) = in_file("model.glb");
            drop(Model::open(path).and_then(|model| model.bounds()));
        }
        b'c' => drop(Settings::find(&in_file(".dhmap.jsonc").0)),
        _ => import(format, bytes).iter().for_each(dhmap_fuzz::check_import),
    }
});
