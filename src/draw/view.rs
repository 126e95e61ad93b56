//! The four directions from which a drawing is seen, and how it fits a panel.

use glam::{DVec2, DVec3};

use super::Drawing;

/// An orthographic view, with Y up in a right-handed world.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) name: &'static str,
    /// Where on the page, with its Y down, a meter along each of the world's axes leads.
    pub(super) axes: [DVec2; 3],
    /// Towards whoever looks.
    pub(super) sight: DVec3,
}

const COS_30: f64 = 0.866_025_403_784_438_6;

/// In reading order, with the front below the top so that their X agree.
pub(super) const VIEWS: [View; 4] = [
    View { name: "Top", axes: [DVec2::X, DVec2::ZERO, DVec2::Y], sight: DVec3::Y },
    View {
        name: "Isometric",
        // Each axis keeps its length, so the scale bar holds along all three.
        axes: [DVec2::new(COS_30, 0.5), DVec2::NEG_Y, DVec2::new(-COS_30, 0.5)],
        sight: DVec3::ONE,
    },
    View { name: "Front", axes: [DVec2::X, DVec2::NEG_Y, DVec2::ZERO], sight: DVec3::Z },
    View { name: "Side", axes: [DVec2::ZERO, DVec2::NEG_Y, DVec2::NEG_X], sight: DVec3::X },
];

/// The rectangle that a drawing fills in a view, in meters.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) middle: DVec2,
    pub(super) size: DVec2,
}

impl View {
    pub(super) fn project(&self, point: DVec3) -> DVec2 {
        self.axes[0] * point.x + self.axes[1] * point.y + self.axes[2] * point.z
    }

    /// A drawing with nothing in it, or only a point, gets a few meters.
    pub(super) fn extent(&self, drawing: &Drawing) -> Extent {
        let wires = drawing.figures.iter().flat_map(|figure| &figure.wires);
        let points = wires.flat_map(|wire| wire.lines(self.sight)).flatten();
        let corners = points.map(|point| self.project(point)).map(|at| (at, at));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let size = high - low;
        let size = if size.max_element() < 1e-6 { DVec2::splat(4.0) } else { size };
        Extent { middle: low.midpoint(high), size }
    }
}

/// The longest of 1, 2 or 5 times a power of ten that is at most `meters`, and how it is written.
pub(super) fn round_length(meters: f64) -> (f64, String) {
    let power = meters.log10().floor() as i32;
    let lengths = [5, 2, 1].map(|digit| format!("{digit}e{power}").parse().unwrap_or(meters));
    let length = lengths.into_iter().find(|length| *length <= meters).unwrap_or(lengths[2]);
    (length, format!("{length} m"))
}
