//! Builds the built-in character. Its head is large, so that a look can be read across a room.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3, vec3};

use super::character::Character;
use super::character_desc::Overrides;
use crate::base::Color;
use crate::gltf::{Material, Model, ModelData, Morph, SceneNode, Surface, Tree, Trs};

/// The radius of the skull, in metres, for an eye height of 1.6 m.
const SKULL_RADIUS: f32 = 0.235;
/// The radius of an eyeball, in metres, for an eye height of 1.6 m.
const EYEBALL_RADIUS: f32 = 0.088;
/// The angle, in degrees, by which the hair and the open lids are tilted back.
const TILT: f32 = 48.0;
const SKIN: [u8; 3] = [226, 178, 142];
const NOSE: [u8; 3] = [214, 146, 112];

#[derive(Clone, Copy)]
struct Expression {
    name: &'static str,
    /// The metres by which the corners of the mouth, and the brows, are raised.
    smile: f32,
    brow_lift: f32,
    /// The share by which the mouth gets taller.
    gape: f32,
    /// The slope at which the brows fall towards the nose.
    frown: f32,
}

const EXPRESSIONS: [Expression; 4] = [
    Expression { name: "happy", smile: 0.028, brow_lift: 0.008, gape: 0.3, frown: 0.0 },
    Expression { name: "sad", smile: -0.018, brow_lift: 0.004, gape: 0.0, frown: -0.4 },
    Expression { name: "angry", smile: -0.008, brow_lift: -0.008, gape: 0.0, frown: 0.45 },
    Expression { name: "surprised", smile: 0.0, brow_lift: 0.022, gape: 1.6, frown: -0.1 },
];

pub(crate) static BUILT_IN: LazyLock<Arc<Character>> = LazyLock::new(|| {
    let mut builder = CharacterBuilder::default();
    let lids = builder.body();
    let CharacterBuilder { nodes, surfaces } = builder;
    let model = Model::from(ModelData { tree: Tree::new(nodes, |_| true), surfaces, ..ModelData::default() });
    let Ok(character) = Character::new(model, &Overrides::default(), &[]) else {
        unreachable!("it has a head")
    };
    Arc::new(Character { lids, ..character })
});

/// The measures of an arm or a leg, in metres.
struct LimbSize {
    radius: f32,
    upper_length: f32,
    lower_length: f32,
}

#[derive(Default)]
struct CharacterBuilder {
    nodes: Vec<SceneNode>,
    surfaces: Vec<Surface>,
}

impl CharacterBuilder {
    /// Builds the whole character, and returns the joints of the lids.
    fn body(&mut self) -> Vec<usize> {
        let hips = self.joint("hips", None, Vec3::Y * 0.79);
        let chest = self.joint("chest", Some(hips), Vec3::Y * 0.06);
        self.add(chest, capsule(vec3(0.189, 0.18, 0.14), 0.26, PI), Vec3::Y * 0.17, tinted(1.0));
        self.add(chest, capsule(Vec3::splat(0.06), 0.1, PI), Vec3::Y * 0.51, plain(SKIN));
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let hand = self.limb(
                chest,
                side,
                ["upper_arm", "forearm", "hand"],
                vec3(0.215 * x, 0.37, 0.0),
                LimbSize { radius: 0.052, upper_length: 0.24, lower_length: 0.3 },
                tinted(1.0),
            );
            self.add(hand, ellipsoid(vec3(0.055, 0.07, 0.045)), Vec3::ZERO, plain(SKIN));
            let foot = self.limb(
                hips,
                side,
                ["thigh", "shin", "foot"],
                Vec3::X * 0.09 * x,
                LimbSize { radius: 0.072, upper_length: 0.35, lower_length: 0.39 },
                plain([62, 68, 84]),
            );
            self.add(foot, ellipsoid(vec3(0.075, 0.055, 0.13)), Vec3::Z * 0.05, plain([40, 38, 40]));
        }
        let head = self.joint("head", Some(chest), Vec3::Y * 0.738);
        self.face(head)
    }

    /// Builds an arm or a leg, and returns the joint at its end.
    fn limb(
        &mut self,
        from: usize,
        side: &str,
        names: [&str; 3],
        at: Vec3,
        size: LimbSize,
        cloth: Material,
    ) -> usize {
        let upper = self.joint(&format!("{side}_{}", names[0]), Some(from), at);
        let lower = self.joint(&format!("{side}_{}", names[1]), Some(upper), Vec3::NEG_Y * size.upper_length);
        for joint in [upper, lower] {
            let mesh = capsule(Vec3::splat(size.radius), size.upper_length, PI);
            self.add(joint, mesh, Vec3::NEG_Y * size.upper_length / 2.0, cloth.clone());
        }
        self.joint(&format!("{side}_{}", names[2]), Some(lower), Vec3::NEG_Y * size.lower_length)
    }

    /// Builds the head's meshes and joints, and returns the joints of the lids.
    fn face(&mut self, head: usize) -> Vec<usize> {
        let hair = tinted(0.17);
        let back = Quat::from_rotation_x(-TILT.to_radians());
        self.add(head, ellipsoid(Vec3::splat(SKULL_RADIUS)), Vec3::ZERO, plain(SKIN));
        self.add(head, ellipsoid(vec3(0.034, 0.036, 0.062)), vec3(0.0, -0.07, 0.228), plain(NOSE));
        // Hair shows which way a head faces even from behind.
        let scalp = self.joint("hair", Some(head), Vec3::ZERO);
        self.nodes[scalp].rest.rotation = back;
        self.add(scalp, capsule(Vec3::splat(SKULL_RADIUS + 0.014), 0.0, PI / 2.0), Vec3::ZERO, hair.clone());

        let mouth = self.joint("mouth", Some(head), vec3(0.0, -0.148, 0.172));
        let mut lips = ellipsoid(vec3(0.055, 0.011, 0.02));
        add_morph(&mut lips, |at| 2.2 * at.y);
        for &Expression { smile, gape, .. } in &EXPRESSIONS {
            add_morph(&mut lips, |at| smile * ((at.x / 0.055).powi(2) - 0.2) + gape * at.y);
        }
        self.name_morphs(mouth, ["mouth_open"].into_iter().chain(EXPRESSIONS.map(|it| it.name)));
        let brows = self.joint("brows", Some(head), Vec3::ZERO);
        self.name_morphs(brows, EXPRESSIONS.map(|it| it.name).into_iter());
        self.add(mouth, lips, Vec3::ZERO, plain([140, 64, 58]));

        let lids = [("left", 1.0), ("right", -1.0)].map(|(side, x)| {
            self.add(
                head,
                ellipsoid(vec3(0.022, 0.048, 0.034)),
                vec3(x * SKULL_RADIUS, -0.03, 0.0),
                plain(NOSE),
            );
            let mut brow = ellipsoid(vec3(0.06, 0.013, 0.02));
            for &Expression { brow_lift, frown, .. } in &EXPRESSIONS {
                add_morph(&mut brow, |at| brow_lift + frown * x * at.x);
            }
            self.add(brows, brow, vec3(x * 0.095, 0.118, 0.178), hair.clone());
            let [eye, lid] = ["eye", "lid"]
                .map(|part| self.joint(&format!("{side}_{part}"), Some(head), vec3(x * 0.092, 0.012, 0.168)));
            self.add(
                eye,
                ellipsoid(Vec3::splat(EYEBALL_RADIUS)),
                Vec3::ZERO,
                Material { is_unlit: true, ..plain([250; 3]) },
            );
            self.add(
                eye,
                ellipsoid(vec3(0.043, 0.043, 0.018)),
                Vec3::Z * (EYEBALL_RADIUS - 0.013),
                plain([28, 22, 22]),
            );
            self.nodes[lid].rest.rotation = back;
            self.add(
                lid,
                capsule(Vec3::splat(EYEBALL_RADIUS + 0.007), 0.0, PI / 2.0),
                Vec3::ZERO,
                plain([198, 144, 112]),
            );
            lid
        });
        lids.to_vec()
    }

    fn name_morphs<'a>(&mut self, node: usize, names: impl Iterator<Item = &'a str>) {
        self.nodes[node].morphs = names.map(str::to_owned).collect();
        self.nodes[node].weights = vec![0.0; self.nodes[node].morphs.len()];
    }

    fn joint(&mut self, name: &str, parent: Option<usize>, translation: Vec3) -> usize {
        self.nodes.push(SceneNode::new(name, parent, Trs { translation, ..Trs::IDENTITY }));
        self.nodes.len() - 1
    }

    fn add(&mut self, node: usize, mut surface: Surface, at: Vec3, material: Material) {
        for position in &mut surface.positions {
            *position += at;
        }
        self.surfaces.push(Surface { node, material, ..surface });
    }
}

/// Adds a morph that raises each vertex by the metres that `rise` gives for the vertex's position.
fn add_morph(surface: &mut Surface, rise: impl Fn(Vec3) -> f32) {
    let offsets =
        surface.positions.iter().zip(0..).map(|(&at, vertex)| (vertex, Vec3::Y * rise(at), Vec3::ZERO));
    surface.morphs.push(Morph(offsets.collect()));
}

fn plain(color: [u8; 3]) -> Material {
    Material { color: Color(color).linear().extend(1.0).into(), is_double_sided: true, ..Material::default() }
}

fn tinted(brightness: f32) -> Material {
    Material { color: [brightness, brightness, brightness, 1.0], is_tinted: true, ..plain(SKIN) }
}

fn ellipsoid(radii: Vec3) -> Surface {
    capsule(radii, 0.0, PI)
}

/// Returns an ellipsoid from its top down through a polar angle of `radians`, with its halves `length` metres
/// apart.
fn capsule(radii: Vec3, length: f32, radians: f32) -> Surface {
    const SEGMENTS: u32 = 20;
    const RINGS: u32 = 12;
    let mut surface = Surface::default();
    // The middle ring is made twice, once for each half.
    for ring in 0..=RINGS + 1 {
        let (step, lift) = if ring <= RINGS / 2 { (ring, length / 2.0) } else { (ring - 1, -length / 2.0) };
        let (width, y) = (radians * step as f32 / RINGS as f32).sin_cos();
        for corner in 0..SEGMENTS {
            let (x, z) = (TAU * corner as f32 / SEGMENTS as f32).sin_cos();
            let unit = vec3(x * width, y, z * width);
            let [own, next] = [corner, (corner + 1) % SEGMENTS].map(|it| ring * SEGMENTS + it);
            surface.positions.push(unit * radii + Vec3::Y * lift);
            surface.normals.push((unit / radii).normalize());
            if ring <= RINGS {
                surface
                    .triangles
                    .extend([[own, own + SEGMENTS, next], [next, own + SEGMENTS, next + SEGMENTS]]);
            }
        }
    }
    surface
}
