use std::path::Path;

use dhmap::migrate::ScriptResult;
use dhmap::{Edit, Filter, Geometry, Map, Shape, ShapeKind};

pub(crate) fn hulls_to_boxes(map: &mut Map, _path: &Path) -> ScriptResult {
    let has_hull = Filter::new().with_shape(ShapeKind::Hull);
    let mut edits = Vec::new();
    for owner in map.owners().filter(|owner| owner.matches(&has_hull)) {
        let Some(collider) = owner.collider()? else { continue };
        let shapes = collider.shapes().iter().map(|shape| as_box(shape).unwrap_or(shape.clone()));
        let shapes: Vec<Shape> = shapes.collect();
        if shapes != collider.shapes() {
            let address = owner.address().ok_or("a record with a hull has no id and no name")?;
            edits.push(Edit::set(address).with_shapes(shapes));
        }
    }
    map.apply(edits)?;
    Ok(())
}

/// A hull is its own bounding box if all eight corners of that box are among its points.
fn as_box(shape: &Shape) -> Option<Shape> {
    let Geometry::Hull { points, .. } = shape.geometry() else { return None };
    let bound = |pick: fn(f64, f64) -> f64| {
        points.iter().copied().reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])))
    };
    let bounds @ [low, high] = [bound(f64::min)?, bound(f64::max)?];
    let mut corners = (0..8).map(|bits| [0, 1, 2].map(|axis| bounds[(bits >> axis) & 1][axis]));
    let has_volume = (0..3).all(|axis| low[axis] < high[axis]);
    if !has_volume || !corners.all(|corner| points.contains(&corner)) {
        return None;
    }
    // The engine reads 32-bit floats, and in those 0.1 + 0.2 is written `0.3`.
    let center = [0, 1, 2].map(|axis| ((high[axis] + low[axis]) / 2.0) as f32);
    let half_extents = [0, 1, 2].map(|axis| ((high[axis] - low[axis]) / 2.0) as f32);
    let cuboid = Shape::cuboid(center, half_extents);
    Some(match shape.material() {
        Some(slot) => cuboid.with_material(slot),
        None => cuboid,
    })
}
