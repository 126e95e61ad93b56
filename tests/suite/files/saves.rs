//! `MapFile::save`

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use dhmap::{Code, Edit, MapFile};

use crate::sandbox::{GATE, GATE_OFF, Sandbox, utf16};

fn disabled(path: impl AsRef<Path>) -> MapFile {
    let mut file = MapFile::open(path).unwrap();
    file.map_mut().apply([Edit::disable("gate")]).unwrap();
    file
}

fn backdate(path: &Path) -> SystemTime {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    long_ago
}

#[test]
fn a_file_is_saved_again_and_again_in_its_encoding_and_nothing_is_left_beside_it() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let sandbox = Sandbox::new();
        sandbox.write("a", encode(&format!("{GATE}// 🚪")));
        let mut file = disabled(sandbox.path("a"));
        assert!(file.save().unwrap());
        assert_eq!(sandbox.bytes("a"), encode(&format!("{GATE_OFF}// 🚪")));
        file.map_mut().document_mut().remove("/components/0/state").unwrap();
        assert!(file.save().unwrap());
        assert_eq!(sandbox.bytes("a"), encode(&format!("{GATE}// 🚪")));
        assert_eq!(sandbox.names(), ["a"]);
    }
}

#[test]
fn an_unchanged_file_is_not_touched_even_if_it_is_read_only() {
    let sandbox = Sandbox::with_gates(["a"]);
    let stamp = backdate(&sandbox.path("a"));
    sandbox.make_read_only("a");
    let mut file = disabled(sandbox.path("a"));
    file.map_mut().document_mut().remove("/components/0/state").unwrap();
    assert!(!file.save().unwrap());
    assert_eq!(fs::metadata(sandbox.path("a")).unwrap().modified().unwrap(), stamp);
}

#[test]
fn a_read_only_file_is_refused_and_the_edit_is_kept() {
    let sandbox = Sandbox::with_gates(["a"]);
    let writable = fs::metadata(sandbox.path("a")).unwrap().permissions();
    sandbox.make_read_only("a");
    let mut file = disabled(sandbox.path("a"));
    assert_eq!(file.save().unwrap_err().code(), Code::ReadOnly);
    assert_eq!(sandbox.text("a"), GATE);

    fs::set_permissions(sandbox.path("a"), writable).unwrap();
    assert!(file.save().unwrap());
    assert_eq!(sandbox.text("a"), GATE_OFF);
}

#[test]
fn a_change_on_disk_is_seen_although_length_and_time_stamp_are_the_same() {
    let sandbox = Sandbox::new();
    let long = format!("{GATE}//{}", "-".repeat(200_000));
    for changed in [long.replace("bell", "well"), format!("{}=", &long[..long.len() - 1])] {
        sandbox.write("a", &long);
        backdate(&sandbox.path("a"));
        let mut file = disabled(sandbox.path("a"));
        sandbox.write("a", &changed);
        backdate(&sandbox.path("a"));
        assert_eq!(file.save().unwrap_err().code(), Code::ChangedOnDisk);
        assert!(sandbox.text("a") == changed);
        assert_eq!(sandbox.names(), ["a"]);
    }
}

#[test]
fn a_file_that_was_written_again_with_the_same_bytes_is_saved() {
    let sandbox = Sandbox::with_gates(["a", "b"]);
    let mut file = disabled(sandbox.path("a"));
    fs::rename(sandbox.path("b"), sandbox.path("a")).unwrap();
    assert!(file.save().unwrap());
    assert_eq!(sandbox.text("a"), GATE_OFF);
}

#[test]
fn a_deleted_file_is_not_brought_back() {
    let sandbox = Sandbox::with_gates(["a"]);
    let mut file = disabled(sandbox.path("a"));
    fs::remove_file(sandbox.path("a")).unwrap();
    assert_eq!(file.save().unwrap_err().code(), Code::ChangedOnDisk);
    assert!(sandbox.names().is_empty());
}

#[test]
fn a_name_as_long_as_the_system_allows_is_saved() {
    let name = "n".repeat(255);
    let sandbox = Sandbox::with_gates([&name]);
    assert!(disabled(sandbox.path(&name)).save().unwrap());
    assert_eq!(sandbox.text(name), GATE_OFF);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::{MetadataExt, OpenOptionsExt};

    use windows_permissions::constants::{SeObjectType::SE_FILE_OBJECT, SecurityInformation};
    use windows_permissions::{LocalBox, SecurityDescriptor, wrappers};

    use super::*;

    #[test]
    fn attributes_stay_and_none_of_a_temporary_file_is_added() {
        const HIDDEN: u32 = 2;
        const SYSTEM: u32 = 4;
        for attributes in [0, HIDDEN, HIDDEN | SYSTEM] {
            let sandbox = Sandbox::new();
            let path = sandbox.path("a");
            let file =
                File::options().write(true).create_new(true).attributes(attributes).open(&path);
            std::io::Write::write_all(&mut file.unwrap(), GATE.as_bytes()).unwrap();
            let found = || path.metadata().unwrap().file_attributes();
            let before = found();
            assert_eq!(before & attributes, attributes);
            assert!(disabled(&path).save().unwrap());
            assert_eq!(found(), before);
        }
    }

    #[test]
    fn the_access_list_stays() {
        let sandbox = Sandbox::with_gates(["a"]);
        let (path, list) = (sandbox.path("a"), SecurityInformation::Dacl);
        let found = || {
            let own = wrappers::GetNamedSecurityInfo(&path, SE_FILE_OBJECT, list).unwrap();
            wrappers::ConvertSecurityDescriptorToStringSecurityDescriptor(&own, list).unwrap()
        };
        let inherited = found();
        let everyone: LocalBox<SecurityDescriptor> = "D:P(A;;FA;;;WD)".parse().unwrap();
        let protected = list | SecurityInformation::ProtectedDacl;
        let entries = everyone.dacl();
        wrappers::SetNamedSecurityInfo(&path, SE_FILE_OBJECT, protected, None, None, entries, None)
            .unwrap();
        let before = found();
        assert_ne!(before, inherited);
        assert!(disabled(&path).save().unwrap());
        assert_eq!(found(), before);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;

    #[test]
    fn a_chain_of_links_stays_and_its_end_is_saved() {
        let sandbox = Sandbox::with_gates(["real/a"]);
        symlink("real/a", sandbox.path("near")).unwrap();
        symlink("near", sandbox.path("far")).unwrap();
        assert!(disabled(sandbox.path("far")).save().unwrap());
        assert_eq!(fs::read_link(sandbox.path("far")).unwrap(), Path::new("near"));
        assert_eq!(fs::read_link(sandbox.path("near")).unwrap(), Path::new("real/a"));
        assert_eq!(sandbox.text("real/a"), GATE_OFF);
    }

    #[test]
    fn mode_and_owner_stay() {
        for mode in [0o600, 0o640, 0o666, 0o755] {
            let sandbox = Sandbox::with_gates(["a"]);
            let path = sandbox.path("a");
            // Only root can give the file away.
            chown(&path, Some(1234), Some(5678)).ok();
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            let access = || path.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
            let before = access();
            assert!(disabled(&path).save().unwrap());
            assert_eq!(access(), before);
        }
    }

    #[test]
    fn attributes_and_access_lists_stay_and_the_folder_adds_none() {
        const ACCESS: &str = "system.posix_acl_access";
        // As Linux stores `user::rw-, user:1234:rw-, group::r--, mask::rw-, other::---`.
        let entries: [[u32; 2]; 5] =
            [[0x6_0001, !0], [0x6_0002, 1234], [0x4_0004, !0], [0x6_0010, !0], [0x20, !0]];
        let words = [2].iter().chain(entries.as_flattened());
        let list: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();

        // A file system that lacks one of them has none before and none after.
        let sandbox = Sandbox::with_gates(["listed", "plain"]);
        xattr::set(sandbox.path("listed"), "user.tag", b"red").ok();
        xattr::set(sandbox.path("listed"), ACCESS, &list).ok();
        xattr::set(sandbox.root(), "system.posix_acl_default", &list).ok();
        for path in ["listed", "plain"].map(|name| sandbox.path(name)) {
            let attributes = || ["user.tag", ACCESS].map(|name| xattr::get(&path, name).ok());
            let before = attributes();
            assert!(disabled(&path).save().unwrap());
            assert_eq!(attributes(), before);
        }
    }

    #[test]
    fn another_hard_link_keeps_the_old_bytes() {
        let sandbox = Sandbox::with_gates(["a"]);
        fs::hard_link(sandbox.path("a"), sandbox.path("b")).unwrap();
        assert!(disabled(sandbox.path("a")).save().unwrap());
        assert_eq!([sandbox.text("a"), sandbox.text("b")], [GATE_OFF, GATE]);
    }
}
