//! A small Unity project. A form feed parts its files: a scene, and then assets whose guids count
//! from 1.

#![no_main]

use std::fs;

use dhmap::import::Importer;

const ASSETS: [&str; 4] = ["a.prefab", "b.prefab", "c.asset", "d.fbx"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let mut files = data.split(|&byte| byte == b'\x0c');
    write("main.unity", files.next().unwrap_or_default());
    for ((guid, name), bytes) in (1..).zip(ASSETS).zip(files) {
        write(name, bytes);
        write(&format!("{name}.meta"), format!("guid: {guid}\n").as_bytes());
    }

    let importer = Importer::new().with_max_shapes(1000).with_comments(true);
    let Ok(collision) = importer.unity(folder.path().join("main.unity"), None) else { return };
    dhmap_fuzz::check_import(&collision);
});
