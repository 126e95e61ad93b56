//! What a `rotation` means: Euler degrees about the fixed Z axis, then Y, then X.
//!
//! The engine gives the order and does not say that the axes are fixed. That assumption is made
//! here and nowhere else.

use glam::{DAffine3, DMat3};

use super::ZERO;

/// Where a record or a shape stands in the frame around it. It is scaled, then turned, then moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub(crate) position: [f64; 3],
    pub(crate) rotation: [f64; 3],
    pub(crate) scale: [f64; 3],
}

impl Pose {
    pub(crate) const NONE: Self = Self { position: ZERO, rotation: ZERO, scale: [1.0; 3] };

    /// From its own frame to the one around it.
    pub(crate) fn matrix(self) -> DAffine3 {
        let turn =
            if self.rotation == ZERO { DMat3::IDENTITY } else { from_degrees(self.rotation) };
        let axes = turn * DMat3::from_diagonal(self.scale.into());
        DAffine3::from_mat3_translation(axes, self.position.into())
    }
}

/// The rotation that `[x, y, z]` degrees stand for.
pub(crate) fn from_degrees(degrees: [f64; 3]) -> DMat3 {
    let [x, y, z] = degrees.map(f64::to_radians);
    DMat3::from_rotation_x(x) * DMat3::from_rotation_y(y) * DMat3::from_rotation_z(z)
}

/// The degrees of a rotation, as a person would spell them: `[0, 135, 0]`, not `[180, 45, 180]`.
pub(crate) fn to_degrees(rotation: DMat3) -> [f64; 3] {
    /// Sources keep rotations in 32 bits, so differences below these are noise.
    const NOISE_RADIANS: f64 = 5e-7;
    const NOISE_DEGREES: f64 = 3e-5;

    let tidy = |radians: f64| {
        let degrees = radians.to_degrees();
        let is_whole = (degrees - degrees.round()).abs() < NOISE_DEGREES;
        let degrees = if is_whole { degrees.round() } else { degrees };
        180.0 - (180.0 - degrees).rem_euclid(360.0)
    };
    let DMat3 { x_axis, y_axis, z_axis } = rotation;
    let cos_y = z_axis.y.hypot(z_axis.z);
    let y = z_axis.x.atan2(cos_y);
    if cos_y < NOISE_RADIANS {
        // A quarter turn about Y lays Z on X, so X can do the work of both.
        return [y_axis.z.atan2(y_axis.y), y, 0.0].map(tidy);
    }
    let (x, z) = ((-z_axis.y).atan2(z_axis.z), (-y_axis.x).atan2(x_axis.x));
    let half_turn = std::f64::consts::PI;
    let spellings = [[x, y, z], [x + half_turn, half_turn - y, z + half_turn]];
    let [first, second] = spellings.map(|angles| angles.map(tidy));
    let total = |angles: [f64; 3]| angles.iter().map(|angle| angle.abs()).sum::<f64>();
    if total(second) < total(first) - NOISE_DEGREES { second } else { first }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn z_comes_first_and_x_last() {
        // About Z, +X goes to +Y. About X, +Y then goes to +Z.
        assert!((from_degrees([90.0, 0.0, 90.0]) * DVec3::X).abs_diff_eq(DVec3::Z, 1e-12));
        // About Y, +Z goes to +X, where a turn about X leaves it.
        assert!((from_degrees([90.0, 90.0, 0.0]) * DVec3::Z).abs_diff_eq(DVec3::X, 1e-12));
    }

    #[test]
    fn degrees_give_the_same_rotation_back() {
        let angles = [-180.0, -135.0, -90.0, -89.9999, -20.5, 0.0, 33.0, 90.0, 90.00001, 179.0];
        for x in angles {
            for (y, z) in angles.iter().flat_map(|&y| angles.map(|z| (y, z))) {
                let rotation = from_degrees([x, y, z]);
                let again = from_degrees(to_degrees(rotation));
                assert!(again.abs_diff_eq(rotation, 2e-6), "{x} {y} {z}");
            }
        }
    }

    #[test]
    fn a_turn_about_one_axis_is_spelled_with_one_angle() {
        for degrees in [[0, 135, 0], [0, 180, 0], [0, -90, 0], [180, 0, 0], [0, 0, -170]] {
            let degrees = degrees.map(f64::from);
            assert_eq!(to_degrees(from_degrees(degrees)), degrees);
        }
        assert_eq!(to_degrees(from_degrees([0.0, 90.00001, 0.0])), [0.0, 90.0, 0.0]);
    }
}
