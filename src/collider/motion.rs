//! Moves points and poses, and gives numbers that a person would write.
//!
//! A shift is added in decimal, so it is exact and can be taken back. The result of a scaling or a
//! quarter turn keeps its digits if it has at most nine decimals. Any other is rounded to seven. A
//! vector that misses round numbers by no more than such a rounding gets those numbers, which is how
//! a turn and the opposite turn lead back to `[4, 0.75, 9]`.

use glam::{DAffine3, DMat3, DVec3};

use super::frame::{self, Pose};
use super::{ZERO, number};

/// A difference below this is left by arithmetic, and is no change.
const NOISE: f64 = 1e-9;
/// Axes count as square to each other, or as equally long, within this share.
const SLACK: f64 = 1e-7;
const DECIMALS: i32 = 7;

/// A change of place, as it looks in some frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Motion {
    pub(crate) matrix: DAffine3,
    /// The degrees that were asked for. Where adding them to a rotation is right, that is its spelling.
    pub(crate) degrees: [f64; 3],
    /// The axis that is reversed in what the motion mirrors.
    pub(crate) reversed: Option<usize>,
}

impl Motion {
    pub(crate) fn of(matrix: DAffine3) -> Self {
        Self { matrix, degrees: ZERO, reversed: None }
    }

    pub(crate) fn shift(by: DVec3) -> Self {
        Self::of(DAffine3::from_translation(by))
    }

    /// A turn or a scaling that leaves `pivot` where it is.
    pub(crate) fn about(pivot: DVec3, axes: DMat3) -> Self {
        Self::of(DAffine3::from_mat3_translation(axes, pivot - axes * pivot))
    }

    /// The same motion as seen from inside `frame`. `None` if that is flat.
    pub(crate) fn within(self, frame: DAffine3) -> Option<Self> {
        let back = inverse(frame)?;
        let matrix = match self.is_shift() {
            true => DAffine3::from_translation(back.matrix3 * self.matrix.translation),
            false => back * self.matrix * frame,
        };
        Some(Self { matrix, ..self })
    }

    pub(crate) fn is_shift(self) -> bool {
        self.matrix.matrix3.abs_diff_eq(DMat3::IDENTITY, NOISE / 1e3)
    }

    /// Whether it takes an axis to no axis. Then a result has an end only by chance.
    fn is_oblique(self) -> bool {
        let axes = [0, 1, 2].map(|axis| self.matrix.matrix3.col(axis).abs());
        axes.iter().any(|it| it.element_sum() > it.max_element() * (1.0 + NOISE))
    }

    pub(crate) fn point(self, old: [f64; 3]) -> [f64; 3] {
        if !self.is_shift() {
            let new = self.matrix.transform_point3(old.map(number).into());
            return if self.is_oblique() { nearest(old, new) } else { tidy(old, new) };
        }
        let by = tidy(ZERO, self.matrix.translation);
        std::array::from_fn(|axis| sum(old[axis], by[axis]))
    }

    /// `None` if the motion shears it.
    pub(crate) fn pose(self, old: Pose) -> Option<Pose> {
        let position = self.point(old.position);
        if self.is_shift() {
            return Some(Pose { position, ..old });
        }
        let before = frame::from_degrees(old.rotation);
        let axes = self.matrix.matrix3 * before;
        let mut stretch = square_lengths(axes)?;
        if axes.determinant() < 0.0 {
            let forwardness = DVec3::from([0, 1, 2].map(|it| axes.col(it).dot(before.col(it))));
            let axis = self.reversed.or(old.scale.iter().position(|it| *it < 0.0));
            stretch[axis.unwrap_or(forwardness.min_position())] *= -1.0;
        }
        let rotation = self.spelled(old.rotation, axes * DMat3::from_diagonal(stretch.recip()));
        Some(Pose { position, rotation, scale: scaled(old.scale, stretch) })
    }

    /// Many angles stand for one rotation. Those that follow plainly from the old ones come first.
    fn spelled(self, old: [f64; 3], rotation: DMat3) -> [f64; 3] {
        let added = |sign: f64| [0, 1, 2].map(|axis| sum(old[axis], sign * self.degrees[axis]));
        let mirrored = |kept| [0, 1, 2].map(|it| if it == kept { old[it] } else { 0.0 - old[it] });
        let mut plain = [old, added(1.0), added(-1.0)].into_iter().chain((0..3).map(mirrored));
        let plain = plain.find(|it| frame::from_degrees(*it).abs_diff_eq(rotation, NOISE));
        plain.unwrap_or_else(|| nearest(old, frame::to_degrees(rotation).into()))
    }
}

/// `None` for a frame with a zero scale.
pub(crate) fn inverse(frame: DAffine3) -> Option<DAffine3> {
    frame.matrix3.determinant().is_normal().then(|| frame.inverse())
}

/// The lengths of three axes, if they are square to each other.
pub(crate) fn square_lengths(axes: DMat3) -> Option<DVec3> {
    let lengths = DVec3::from([0, 1, 2].map(|axis| axes.col(axis).length()));
    let is_square = |(a, b)| axes.col(a).dot(axes.col(b)).abs() <= SLACK * lengths[a] * lengths[b];
    [(0, 1), (1, 2), (2, 0)].into_iter().all(is_square).then_some(lengths)
}

/// By how much these axes scale a sphere, if it stays one.
pub(crate) fn even_scale(axes: DMat3) -> Option<f64> {
    let lengths = square_lengths(axes)?;
    (lengths.max_element() - lengths.min_element() <= SLACK * lengths.x).then_some(lengths.x)
}

pub(crate) fn scaled(old: [f64; 3], by: DVec3) -> [f64; 3] {
    tidy(old, DVec3::from(old.map(number)) * by)
}

/// The numbers to write for a result that may be exact.
fn tidy(old: [f64; 3], new: DVec3) -> [f64; 3] {
    let miss = 1e-12 + 1e-14 * new.abs().max_element();
    let exact = |decimals| rounded_within(old, new, decimals, miss);
    exact(DECIMALS).or_else(|| exact(9)).unwrap_or_else(|| nearest(old, new))
}

/// The numbers to write for a result that has no end.
fn nearest(old: [f64; 3], new: DVec3) -> [f64; 3] {
    let mut steps = [(3, 1e-6), (5, 1.5e-7), (DECIMALS, f64::INFINITY)].into_iter();
    steps
        .find_map(|(decimals, miss)| rounded_within(old, new, decimals, miss))
        .unwrap_or(new.into())
}

/// `new` with so many decimals, if that moves it by no more than `miss`. A turn keeps that distance, so the
/// opposite turn misses the old numbers by no more. One that has not changed is the very number that it was.
fn rounded_within(old: [f64; 3], new: DVec3, decimals: i32, miss: f64) -> Option<[f64; 3]> {
    let is_same = (new - DVec3::from(old.map(number))).abs().cmplt(DVec3::splat(NOISE));
    let round = new.map(|it| rounded(it, decimals));
    let distance = DVec3::select(is_same, new, round).distance(new);
    (distance <= miss).then(|| DVec3::select(is_same, old.into(), round).into())
}

/// The sum has no more decimals than its terms.
fn sum(old: f64, by: f64) -> f64 {
    if by == 0.0 {
        return old;
    }
    let old = number(old);
    let holds = |decimals: &i32| [old, by].iter().all(|it| rounded(*it, *decimals) == *it);
    rounded(old + by, (0..12).find(holds).unwrap_or(12))
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let steps = 10_f64.powi(decimals);
    // A larger number has no such decimals to lose. Adding zero turns `-0` into `0`.
    if (value * steps).abs() < 1e15 { (value * steps).round() / steps + 0.0 } else { value }
}
