//! Flat convex polygons, and how a plane cuts them.

use glam::DVec3;

/// The points whose product with the unit vector `normal` is `offset`.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    offset: f64,
}

impl Plane {
    pub(super) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far in front a point is.
    pub(super) fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub(super) fn reversed(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

#[derive(Clone)]
pub(super) struct Face {
    pub(super) corners: Vec<DVec3>,
    /// That of the whole face, of which this may be a part.
    pub(super) plane: Plane,
    /// The plane that halves a hollow at one of its edges.
    pub(super) notch: Option<Plane>,
}

impl Face {
    pub(super) fn new(corners: Vec<DVec3>, plane: Plane) -> Self {
        Self { corners, plane, notch: None }
    }

    /// `None` if it is no wider than `narrowest`, and so faces no way that can be trusted.
    pub(super) fn triangle([a, b, c]: [DVec3; 3], narrowest: f64) -> Option<Self> {
        let across = (b - a).cross(c - a);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (across.length() > narrowest * longest)
            .then(|| Self::new(vec![a, b, c], Plane::through(a, across.normalize())))
    }

    /// All of `plane` that is within `reach` of the origin, and more.
    pub(super) fn spanning(plane: Plane, reach: f64) -> Self {
        let (u, v) = plane.normal.any_orthonormal_pair();
        let corners = [u + v, v - u, -u - v, u - v];
        Self::new(corners.map(|it| plane.normal * plane.offset + it * reach).into(), plane)
    }

    /// Whether a corner is farther behind `plane` than `noise`.
    pub(super) fn reaches_behind(&self, plane: Plane, noise: f64) -> bool {
        self.corners.iter().any(|&corner| plane.height(corner) < -noise)
    }

    /// The part behind `plane`, unless none is farther behind than `noise`.
    pub(super) fn behind(&self, plane: Plane, noise: f64) -> Option<Self> {
        if !self.reaches_behind(plane, noise) {
            return None;
        }
        let mut corners = Vec::new();
        for (from, to) in edges(&self.corners) {
            let (here, there) = (plane.height(from), plane.height(to));
            if here <= noise {
                corners.push(from);
            }
            if here.min(there) < -noise && here.max(there) > noise {
                corners.push(from.lerp(to, here / (here - there)));
            }
        }
        Some(Self { corners, ..*self })
    }
}

/// Each corner, with the next one around.
pub(super) fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Points to the front of a polygon, and is as long as its area.
pub(super) fn area(corners: &[DVec3]) -> DVec3 {
    let fan = edges(corners).map(|(from, to)| (from - corners[0]).cross(to - corners[0]));
    fan.sum::<DVec3>() / 2.0
}
