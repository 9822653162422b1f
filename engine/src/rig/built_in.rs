//! The built-in character. Its head is large, so that a look can be read across a room.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3, vec3};

use super::character::Character;
use super::character_desc::Overrides;
use crate::base::Color;
use crate::gltf::{Contents, Material, Model, Morph, Node, Surface, Tree, Trs};

/// Metres, for an eye height of 1.6.
const SKULL: f32 = 0.235;
const EYEBALL: f32 = 0.088;
/// Degrees by which hair and open lids are tilted back.
const TILT: f32 = 48.0;
const SKIN: [u8; 3] = [226, 178, 142];
const NOSE: [u8; 3] = [214, 146, 112];

pub(crate) static BUILT_IN: LazyLock<Arc<Character>> = LazyLock::new(|| {
    let mut builder = Builder::default();
    let lids = builder.body();
    let Builder { nodes, surfaces } = builder;
    let (skins, clips, json, images) = Default::default();
    let model =
        Model(Arc::new(Contents { tree: Tree::new(nodes, |_| true), surfaces, skins, clips, json, images }));
    let Ok(character) = Character::new(model, &Overrides::default()) else { unreachable!("it has a head") };
    Arc::new(Character { lids, ..character })
});

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    surfaces: Vec<Surface>,
}

impl Builder {
    /// Gives the lids.
    fn body(&mut self) -> Vec<usize> {
        let hips = self.joint("hips", None, Vec3::Y * 0.79);
        let chest = self.joint("chest", Some(hips), Vec3::Y * 0.06);
        self.add(chest, rounded(vec3(0.189, 0.18, 0.14), 0.26, PI), Vec3::Y * 0.17, tinted(1.0));
        self.add(chest, rounded(Vec3::splat(0.06), 0.1, PI), Vec3::Y * 0.51, plain(SKIN));
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let hand = self.limb(
                chest,
                side,
                ["upper_arm", "forearm", "hand"],
                vec3(0.215 * x, 0.37, 0.0),
                (0.052, 0.24, 0.3),
                tinted(1.0),
            );
            self.add(hand, ball(vec3(0.055, 0.07, 0.045)), Vec3::ZERO, plain(SKIN));
            let foot = self.limb(
                hips,
                side,
                ["thigh", "shin", "foot"],
                Vec3::X * 0.09 * x,
                (0.072, 0.35, 0.39),
                plain([62, 68, 84]),
            );
            self.add(foot, ball(vec3(0.075, 0.055, 0.13)), Vec3::Z * 0.05, plain([40, 38, 40]));
        }
        let head = self.joint("head", Some(chest), Vec3::Y * 0.738);
        self.face(head)
    }

    /// Gives the joint at its end.
    fn limb(
        &mut self,
        from: usize,
        side: &str,
        names: [&str; 3],
        at: Vec3,
        (radius, upper, lower): (f32, f32, f32),
        cloth: Material,
    ) -> usize {
        let places = [at, Vec3::NEG_Y * upper, Vec3::NEG_Y * lower];
        names.into_iter().zip(places).enumerate().fold(from, |parent, (part, (name, at))| {
            let joint = self.joint(&format!("{side}_{name}"), Some(parent), at);
            if part < 2 {
                self.add(
                    joint,
                    rounded(Vec3::splat(radius), upper, PI),
                    Vec3::NEG_Y * upper / 2.0,
                    cloth.clone(),
                );
            }
            joint
        })
    }

    fn face(&mut self, head: usize) -> Vec<usize> {
        let (hair, back) = (tinted(0.17), Quat::from_rotation_x(-TILT.to_radians()));
        self.add(head, ball(Vec3::splat(SKULL)), Vec3::ZERO, plain(SKIN));
        self.add(head, ball(vec3(0.034, 0.036, 0.062)), vec3(0.0, -0.07, 0.228), plain(NOSE));
        // Hair shows which way a head faces even from behind.
        let scalp = self.joint("hair", Some(head), Vec3::ZERO);
        self.nodes[scalp].rest.rotation = back;
        self.add(scalp, rounded(Vec3::splat(SKULL + 0.014), 0.0, PI / 2.0), Vec3::ZERO, hair.clone());

        let (mouth, mut lips) =
            (self.joint("mouth", Some(head), vec3(0.0, -0.148, 0.172)), ball(vec3(0.055, 0.011, 0.02)));
        let opened =
            lips.positions.iter().zip(0..).map(|(at, vertex)| (vertex, Vec3::Y * 2.2 * at.y, Vec3::ZERO));
        lips.morphs.push(Morph(opened.collect()));
        (self.nodes[mouth].morphs, self.nodes[mouth].weights) = (vec!["mouth_open".into()], vec![0.0]);
        self.add(mouth, lips, Vec3::ZERO, plain([140, 64, 58]));

        let lids = [("left", 1.0), ("right", -1.0)].map(|(side, x)| {
            self.add(head, ball(vec3(0.022, 0.048, 0.034)), vec3(x * SKULL, -0.03, 0.0), plain(NOSE));
            self.add(head, ball(vec3(0.06, 0.013, 0.02)), vec3(x * 0.095, 0.118, 0.178), hair.clone());
            let [eye, lid] = ["eye", "lid"]
                .map(|part| self.joint(&format!("{side}_{part}"), Some(head), vec3(x * 0.092, 0.012, 0.168)));
            self.add(
                eye,
                ball(Vec3::splat(EYEBALL)),
                Vec3::ZERO,
                Material { is_unlit: true, ..plain([250; 3]) },
            );
            self.add(eye, ball(vec3(0.043, 0.043, 0.018)), Vec3::Z * (EYEBALL - 0.013), plain([28, 22, 22]));
            self.nodes[lid].rest.rotation = back;
            self.add(
                lid,
                rounded(Vec3::splat(EYEBALL + 0.007), 0.0, PI / 2.0),
                Vec3::ZERO,
                plain([198, 144, 112]),
            );
            lid
        });
        lids.to_vec()
    }

    fn joint(&mut self, name: &str, parent: Option<usize>, translation: Vec3) -> usize {
        self.nodes.push(Node::new(name, parent, Trs { translation, ..Trs::IDENTITY }));
        self.nodes.len() - 1
    }

    fn add(&mut self, node: usize, mut surface: Surface, at: Vec3, material: Material) {
        surface.positions.iter_mut().for_each(|position| *position += at);
        self.surfaces.push(Surface { node, material, ..surface });
    }
}

fn plain(color: [u8; 3]) -> Material {
    Material { color: Color(color).linear().extend(1.0).into(), is_double_sided: true, ..Material::default() }
}

fn tinted(brightness: f32) -> Material {
    Material { color: [brightness, brightness, brightness, 1.0], is_tinted: true, ..plain(SKIN) }
}

fn ball(radii: Vec3) -> Surface {
    rounded(radii, 0.0, PI)
}

/// An ellipsoid from its top down through `radians`, with its two halves drawn `length` apart.
fn rounded(radii: Vec3, length: f32, radians: f32) -> Surface {
    const ROUND: u32 = 20;
    const DOWN: u32 = 12;
    let mut surface = Surface::default();
    // The middle ring is there twice, once for each half.
    for ring in 0..=DOWN + 1 {
        let (step, lift) = if ring <= DOWN / 2 { (ring, length / 2.0) } else { (ring - 1, -length / 2.0) };
        let (width, y) = (radians * step as f32 / DOWN as f32).sin_cos();
        for corner in 0..ROUND {
            let (x, z) = (TAU * corner as f32 / ROUND as f32).sin_cos();
            let (unit, [own, next]) =
                (vec3(x * width, y, z * width), [corner, (corner + 1) % ROUND].map(|it| ring * ROUND + it));
            surface.positions.push(unit * radii + Vec3::Y * lift);
            surface.normals.push((unit / radii).normalize());
            surface.triangles.extend(
                (ring <= DOWN)
                    .then_some([[own, own + ROUND, next], [next, own + ROUND, next + ROUND]])
                    .into_iter()
                    .flatten(),
            );
        }
    }
    surface
}
