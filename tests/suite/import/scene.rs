//! Writes small Unity files, laid out as Unity lays them out.

use std::path::PathBuf;

use dhmap::Error;
use dhmap::import::{Collision, Importer};

use super::physics::{Rotation, Vector};
use crate::sandbox::Sandbox;

pub(super) const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
pub(super) const BOX: u32 = 65;
pub(super) const SPHERE: u32 = 135;
pub(super) const CAPSULE: u32 = 136;
pub(super) const MESH: u32 = 64;
pub(super) const RIGIDBODY: u32 = 54;

#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub(super) position: Vector,
    pub(super) rotation: Rotation,
    pub(super) scale: Vector,
}

impl Transform {
    pub(super) fn at(x: f64, y: f64, z: f64) -> Self {
        Self { position: Vector::new(x, y, z), rotation: Rotation::IDENTITY, scale: Vector::ONE }
    }

    pub(super) fn apply(&self, point: Vector) -> Vector {
        self.rotation * (point * self.scale) + self.position
    }

    pub(super) fn undo(&self, point: Vector) -> Vector {
        self.rotation.inverse() * (point - self.position) / self.scale
    }
}

pub(super) fn vector(Vector { x, y, z }: Vector) -> String {
    format!("{{x: {x}, y: {y}, z: {z}}}")
}

/// `fields` has `; ` between its lines.
pub(super) fn document(class: u32, id: impl std::fmt::Display, fields: &str) -> String {
    format!(
        "--- !u!{class} &{id}\nObject:\n  m_ObjectHideFlags: 0\n  {}\n",
        fields.replace("; ", "\n  ")
    )
}

/// The GameObject `id` and its transform `id + 1`, below the transform `father`.
pub(super) fn node(id: i64, name: &str, father: i64, transform: Transform) -> String {
    let [x, y, z, w] = transform.rotation.to_array();
    let fields = format!(
        "m_GameObject: {{fileID: {id}}}; m_LocalRotation: {{x: {x}, y: {y}, z: {z}, w: {w}}}; \
         m_LocalPosition: {}; m_LocalScale: {}; m_Father: {{fileID: {father}}}",
        vector(transform.position),
        vector(transform.scale)
    );
    document(1, id, &format!("m_Name: {name}; m_IsActive: 1")) + &document(4, id + 1, &fields)
}

pub(super) fn component(class: u32, id: i64, game_object: i64, fields: &str) -> String {
    document(class, id, &format!("m_GameObject: {{fileID: {game_object}}}; {fields}"))
}

/// A node with the collider `id + 2`: a box a meter a side, unless `fields` says otherwise.
pub(super) fn crate_at(id: i64, name: &str, father: i64, x: f64, fields: &str) -> String {
    node(id, name, father, Transform::at(x, 0.0, 0.0))
        + &component(BOX, id + 2, id, &format!("m_Size: {{x: 1, y: 1, z: 1}}; {fields}"))
}

/// A guid that looks like a float, as one in a few thousand does.
pub(super) fn guid(number: u32) -> String {
    format!("{number:029}e10")
}

pub(super) struct Project(pub(super) Sandbox);

impl Project {
    pub(super) fn new() -> Self {
        Self(Sandbox::new())
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    pub(super) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        self.0.write(name, bytes);
        self.path(name)
    }

    /// Writes an asset, and a `.meta` with the guid of this number.
    pub(super) fn asset(&self, name: &str, number: u32, documents: &str) -> PathBuf {
        self.write(
            &format!("{name}.meta"),
            format!("fileFormatVersion: 2\nguid: {}\n", guid(number)),
        );
        self.write(name, format!("{HEADER}{documents}"))
    }

    pub(super) fn import_with(&self, importer: &Importer, scene: &str) -> Result<Collision, Error> {
        importer.unity(self.write("Assets/Scenes/Main.unity", format!("{HEADER}{scene}")), None)
    }

    pub(super) fn import(&self, scene: &str) -> Result<Collision, Error> {
        self.import_with(&Importer::new(), scene)
    }
}

/// Imports a scene that needs no other file.
pub(super) fn import(scene: &str) -> Collision {
    Project::new().import(scene).unwrap()
}
