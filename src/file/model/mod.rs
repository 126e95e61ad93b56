//! glTF models: their parts, and where those are.
//!
//! A part is a node of the model's scene. Its path is the names of the nodes down to it, with `/`
//! between them, and it takes in the nodes below it. Opening a model reads only this tree. Vertices
//! are read when they are asked for, and are not kept.

mod models;
mod project;
mod vertices;

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{Index, Mesh, Node, Root};

pub use self::models::Models;
use self::project::ProjectRoot;
use self::vertices::Vertices;
use super::Settings;
use crate::collider::Bounds;
use crate::diagnostic::{Code, Diagnostic, Error, nearest, quoted};

const EXTENSIONS: [&str; 2] = ["glb", "gltf"];
/// The paths of all parts together. A deep tree of long names could else fill any memory.
const MOST_PATH_BYTES: usize = 64 << 20;
/// So many parts are weighed for a suggestion.
const MOST_WEIGHED: usize = 10_000;

/// The parts of a `.glb` or `.gltf` file. [`Models`] finds the one that a record names.
#[derive(Debug)]
pub struct Model {
    file: PathBuf,
    project: ProjectRoot,
    /// Each comes before those below it.
    pub(crate) parts: Vec<Part>,
    /// The first part with each path, and whether it is the only one.
    by_path: HashMap<String, (usize, bool)>,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) path: String,
    /// From its own frame to the model's.
    pub(crate) frame: DAffine3,
    /// From its own frame to its parent's.
    local: DAffine3,
    parent: Option<usize>,
    mesh: Option<Index<Mesh>>,
}

impl Model {
    /// Reads a model's tree of parts.
    ///
    /// # Errors
    /// [`Code::Io`], or [`Code::BadModel`] for one that is broken or larger than 512 MiB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read(path, ProjectRoot::around(path, &Settings::find(path)?))
    }

    /// The path of each part, a parent's before its children's.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.iter().map(|part| &*part.path)
    }

    /// For each of [`paths`](Self::paths), the least and the greatest corner of the part in the model's
    /// frame, or `None` if it has no vertices.
    ///
    /// # Errors
    /// [`Code::BadModel`] for vertices that are broken, compressed or outside the project.
    pub fn bounds(&self) -> Result<Vec<Option<[[f64; 3]; 2]>>, Error> {
        let mut all = self.mesh_bounds(|part| part.frame)?;
        for (index, part) in self.parts.iter().enumerate().rev() {
            if let Some(parent) = part.parent {
                all[parent] = all[parent].into_iter().chain(all[index]).reduce(Bounds::union);
            }
        }
        Ok(all.into_iter().map(|it| it.map(|it| [it.min.into(), it.max.into()])).collect())
    }

    /// The box around each part's own mesh, after `frame`.
    pub(crate) fn mesh_bounds(
        &self,
        frame: impl Fn(&Part) -> DAffine3,
    ) -> Result<Vec<Option<Bounds>>, Error> {
        let mut vertices = Vertices::open(self)?;
        let bounds = self.parts.iter().map(|part| {
            let (frame, mut all) = (frame(part), None::<Bounds>);
            vertices.each(part.mesh, |point| {
                let point = Bounds::at(frame.transform_point3(point));
                all = Some(all.map_or(point, |all| all.union(point)));
            })?;
            Ok(all)
        });
        bounds.collect()
    }

    /// The vertices of one part, or else of all. They are in the model's frame, unless `is_local`.
    fn points(&self, part: Option<usize>, is_local: bool) -> Result<Vec<DVec3>, Error> {
        let Range { start, end } = part.map_or(0..self.parts.len(), |it| self.subtree(it));
        let (mut vertices, mut frames, mut points) = (Vertices::few(self)?, Vec::new(), Vec::new());
        for part in &self.parts[start..end] {
            let frame = match part.parent.and_then(|parent| parent.checked_sub(start)) {
                _ if !is_local => part.frame,
                Some(parent) => frames[parent] * part.local,
                None => DAffine3::IDENTITY,
            };
            frames.push(frame);
            vertices.each(part.mesh, |point| points.push(frame.transform_point3(point)))?;
        }
        Ok(points)
    }

    fn subtree(&self, top: usize) -> Range<usize> {
        let below = self.parts[top + 1..].iter().take_while(|part| part.parent >= Some(top));
        top..top + 1 + below.count()
    }

    /// The part with this path, if there is just one.
    #[cfg(feature = "cli")]
    pub(crate) fn part(&self, path: &str) -> Option<&Part> {
        self.by_path.get(path).filter(|(_, is_sole)| *is_sole).map(|(it, _)| &self.parts[*it])
    }

    /// `suggests` says whether it is worth the search for a near name.
    fn unknown_part(&self, path: &str, suggests: bool) -> Diagnostic {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let message = format!("the model {} has no part {}", quoted(&name), quoted(path));
        let paths = || self.paths().take(if suggests { MOST_WEIGHED } else { 0 });
        // A part that was given another parent is far away by its letters.
        let moved = || paths().find(|it| it.rsplit('/').next() == path.rsplit('/').next());
        Diagnostic::new(Code::UnknownPart, message)
            .with_hint("`dhmap parts` lists a model's parts")
            .with_meant(moved().or_else(|| nearest(path, paths())))
    }

    fn read(file: &Path, project: ProjectRoot) -> Result<Self, Error> {
        let root = vertices::parse(file)?.document.into_json();
        let parts = tree(&root).map_err(|why| broken(file, why))?;
        let mut by_path = HashMap::<_, (usize, bool)>::default();
        for (index, part) in parts.iter().enumerate() {
            by_path.entry(part.path.clone()).and_modify(|it| it.1 = false).or_insert((index, true));
        }
        Ok(Self { file: file.to_owned(), project, parts, by_path })
    }
}

fn is_model_extension(extension: &str) -> bool {
    EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

fn broken(file: &Path, why: impl std::fmt::Display) -> Error {
    let found = Diagnostic::new(Code::BadModel, format!("the model cannot be read: {why}"));
    found.with_hint("export it again as glTF 2.0, with no compression").in_file(file).into()
}

fn tree(root: &Root) -> Result<Vec<Part>, &'static str> {
    let scene = root.scenes.get(root.scene.map_or(0, |it| it.value())).ok_or("it has no scene")?;
    let mut waiting = Vec::from_iter(scene.nodes.iter().rev().map(|node| (node.value(), None)));
    let (mut parts, mut is_met) = (Vec::<Part>::new(), vec![false; root.nodes.len()]);
    let mut room = MOST_PATH_BYTES;
    while let Some((index, parent)) = waiting.pop() {
        let node = root.nodes.get(index).ok_or("it names a node that it does not have")?;
        if std::mem::replace(&mut is_met[index], true) {
            return Err("a node has two parents, or lies inside itself");
        }
        let name = node.name.clone().unwrap_or_else(|| format!("#{index}"));
        let local = local(node);
        let (path, frame) = match parent.map(|parent: usize| &parts[parent]) {
            Some(parent) => (format!("{}/{name}", parent.path), parent.frame * local),
            None => (name, local),
        };
        if !frame.is_finite() {
            return Err("a node's transform is not finite");
        }
        room = room.checked_sub(path.len()).ok_or("the paths of its parts take over 64 MiB")?;
        let children = node.children.iter().flatten().rev();
        waiting.extend(children.map(|child| (child.value(), Some(parts.len()))));
        parts.push(Part { path, frame, local, parent, mesh: node.mesh });
    }
    Ok(parts)
}

fn local(node: &Node) -> DAffine3 {
    if let Some(columns) = &node.matrix {
        return DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4());
    }
    let turn = |it: [f32; 4]| Quat::from_array(it).as_dquat().normalize();
    DAffine3::from_scale_rotation_translation(
        Vec3::from(node.scale.unwrap_or([1.0; 3])).as_dvec3(),
        node.rotation.map_or(DQuat::IDENTITY, |it| turn(it.0)),
        Vec3::from(node.translation.unwrap_or_default()).as_dvec3(),
    )
}
