//! Builds small meshes, and writes them as Unity does.

use std::f64::consts::{PI, TAU};

use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::Triangle;

use super::physics::Vector;
use super::scene::document;

/// Triangles with corners of their own, as ProBuilder's have. Each faces `(b - a) × (c - a)`.
#[derive(Clone, Default)]
pub(super) struct Mesh(pub(super) Vec<[Vector; 3]>);

pub(super) fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Mesh {
    fn add(&mut self, corners: &[Vector]) {
        self.0.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    /// An anticlockwise outline, pulled along Z. Its ends are covered by convex `parts`.
    fn pulled(outline: &[[f64; 2]], parts: &[Vec<[f64; 2]>], depth: f64) -> Self {
        let (mut mesh, at) = (Self::default(), |[x, y]: [f64; 2], z| Vector::new(x, y, z));
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            mesh.add(&[at(from, 0.0), at(to, 0.0), at(to, depth), at(from, depth)]);
        }
        for part in parts {
            mesh.add(&part.iter().map(|&it| at(it, depth)).collect::<Vec<_>>());
            mesh.add(&part.iter().rev().map(|&it| at(it, 0.0)).collect::<Vec<_>>());
        }
        mesh
    }

    pub(super) fn block(x: f64, y: f64, z: f64) -> Self {
        let outline = vec![[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]];
        Self::pulled(&outline.clone(), &[outline], z)
    }

    /// Up along X. Its sides are columns, whose edges meet in T-junctions.
    pub(super) fn stairs(steps: u32) -> Self {
        let column = |step| {
            let (x, top) = (f64::from(step) * 0.3, f64::from(step + 1) * 0.2);
            vec![[x, 0.0], [x + 0.3, 0.0], [x + 0.3, top], [x, top]]
        };
        let columns: Vec<_> = (0..steps).map(column).collect();
        let foot = [[0.0, 0.0], [f64::from(steps) * 0.3, 0.0]];
        let treads = columns.iter().rev().flat_map(|column| [column[2], column[3]]);
        Self::pulled(&foot.into_iter().chain(treads).collect::<Vec<_>>(), &columns, 2.0)
    }

    /// A wall that reaches `half_width` to each side of a doorway 1 m wide, with a round top.
    pub(super) fn arch(half_width: f64, segments: u32, depth: f64) -> Self {
        let on_curve = |step| {
            let (sin, cos) = (PI * f64::from(step) / f64::from(segments)).sin_cos();
            [-cos / 2.0, 2.0 + sin / 2.0]
        };
        let curve: Vec<_> = (0..=segments).map(on_curve).collect();
        let pillar = |from, to| vec![[from, 0.0], [to, 0.0], [to, 3.0], [from, 3.0]];
        let above = curve.windows(2).map(|it| vec![it[0], it[1], [it[1][0], 3.0], [it[0][0], 3.0]]);
        let parts: Vec<_> =
            above.chain([pillar(-half_width, -0.5), pillar(0.5, half_width)]).collect();
        let rest = [[0.5, 0.0], [half_width, 0.0], [half_width, 3.0], [-half_width, 3.0]];
        let outline = [&[[-half_width, 0.0], [-0.5, 0.0]][..], &curve, &rest].concat();
        Self::pulled(&outline, &parts, depth)
    }

    /// Quads over a grid of `count` by `count`, with `point` taking two shares from 0 to 1.
    pub(super) fn grid(count: u32, point: impl Fn(f64, f64) -> Vector) -> Self {
        let (mut mesh, share) = (Self::default(), |step| f64::from(step) / f64::from(count));
        for (u, v) in (0..count * count).map(|at| (at / count, at % count)) {
            let corners = [(u, v), (u, v + 1), (u + 1, v + 1), (u + 1, v)];
            mesh.add(&corners.map(|(u, v)| point(share(u), share(v))));
        }
        mesh
    }

    pub(super) fn ring(count: u32) -> Self {
        Self::grid(count, |u, v| {
            let (around, (up, out)) = ((TAU * u).sin_cos(), (TAU * v).sin_cos());
            Vector::new((3.0 + out) * around.1, up, (3.0 + out) * around.0)
        })
    }

    pub(super) fn ball(count: u32) -> Self {
        Self::grid(count, |u, v| {
            let (around, (out, down)) = ((TAU * u).sin_cos(), (PI * v).sin_cos());
            Vector::new(out * around.1, -down, out * around.0)
        })
    }

    pub(super) fn moved(&self, change: impl Fn(Vector) -> Vector) -> Self {
        Self(self.0.iter().map(|corners| corners.map(&change)).collect())
    }

    pub(super) fn flipped(&self) -> Self {
        Self(self.0.iter().map(|&[a, b, c]| [a, c, b]).collect())
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    /// How far a ray goes before it hits.
    pub(super) fn cast(&self, from: Vector, direction: Vector) -> Option<f64> {
        let ray = Ray::new(from, direction);
        let hit = |&[a, b, c]: &[Vector; 3]| Triangle::new(a, b, c).cast_local_ray(&ray, 1e9, true);
        self.0.iter().filter_map(hit).reduce(f64::min)
    }

    /// With a position and two numbers of a texture for each vertex.
    pub(super) fn document(&self, id: i64) -> String {
        let count = self.0.len() * 3;
        let numbers = self.0.as_flattened().iter().flat_map(|at| [at.x, at.y, at.z, 0.5, 0.5]);
        let vertices = hex(numbers.flat_map(|number| (number as f32).to_le_bytes()));
        let indices = hex((0..count as u16).flat_map(u16::to_le_bytes));
        let submesh = format!("firstByte: 0, indexCount: {count}, topology: 0");
        stored(id, &[&submesh], (0, &indices), count, &[[0, 0, 0, 3], [0, 12, 0, 2]], &vertices)
    }
}

/// A mesh's document. A channel is a stream, an offset, a format and a dimension.
pub(super) fn stored(
    id: i64,
    submeshes: &[&str],
    (index_format, indices): (u8, &str),
    count: usize,
    channels: &[[u8; 4]],
    vertices: &str,
) -> String {
    let submeshes: String = submeshes.iter().map(|it| format!("; - {{{it}}}")).collect();
    let channels = channels.iter().map(|[stream, offset, format, dimension]| {
        format!(";   - stream: {stream};     offset: {offset};     format: {format};     dimension: {dimension}")
    });
    let fields = format!(
        "m_SubMeshes:{submeshes}; m_IndexFormat: {index_format}; m_IndexBuffer: {indices}; \
         m_VertexData:;   m_VertexCount: {count};   m_Channels:{};   _typelessdata: {vertices}; \
         m_CompressedMesh:;   m_Vertices:;     m_NumItems: 0; m_StreamData:;   path: ",
        channels.collect::<String>()
    );
    document(43, id, &fields)
}
