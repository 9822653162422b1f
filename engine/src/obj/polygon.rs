//! Splits a flat polygon, which may be concave, into triangles.

use earcut::Earcut;
use glam::Vec3;

/// The most corners of a concave face. Clipping ears takes time in proportion to the square of their number.
const MAX_CORNERS: usize = 10_000;

/// Returns triangles of indices into `outline`, wound as the outline is.
pub(super) fn triangulate(outline: &[Vec3]) -> Result<Vec<[usize; 3]>, String> {
    let fan = (2..outline.len()).map(|corner| [0, corner - 1, corner]);
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let normal = fan.clone().map(area).sum::<Vec3>().try_normalize();
    // A fan covers the polygon exactly if none of its triangles is flipped.
    let Some(normal) = normal.filter(|&normal| fan.clone().any(|triangle| area(triangle).dot(normal) < 0.0))
    else {
        return Ok(fan.collect());
    };
    if outline.len() > MAX_CORNERS {
        return Err(format!("a concave face of more than {MAX_CORNERS} corners"));
    }
    let (across, along) = normal.any_orthonormal_pair();
    let flat =
        outline.iter().map(|&corner| [across, along].map(|axis| f64::from((corner - outline[0]).dot(axis))));
    let mut corners: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut corners);
    let wound =
        |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    Ok(corners.as_chunks().0.iter().map(wound).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_face_is_covered_exactly_from_any_first_corner_in_either_direction() {
        let u = [(0, 0), (0, 3), (1, 3), (1, 1), (2, 1), (2, 3), (3, 3), (3, 0)];
        let mut outline = u.map(|(x, z)| Vec3::new(x as f32, 2.0, z as f32));
        for up in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let areas = triangulate(&outline).unwrap().into_iter().map(|triangle| {
                    let [a, b, c] = triangle.map(|corner| outline[corner]);
                    up * (b - a).cross(c - a).y / 2.0
                });
                assert!(areas.clone().all(|area| area >= 0.0) && areas.sum::<f32>() == 7.0);
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }
}
