//! Finds the morphs that blink, open the mouth and move the eyes.

use super::names::{self, BodySide, Expression};
use crate::gltf::Tree;

/// One morph of one node's mesh, and the morph's weight when the expression is at full strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MorphBind {
    pub(super) node: usize,
    pub(super) morph: usize,
    pub(super) weight: f32,
}

#[derive(Default)]
pub(super) struct Face {
    pub(super) blink: Vec<MorphBind>,
    pub(super) mouth: Vec<MorphBind>,
    /// The morphs that look left, right, up and down, in that order.
    pub(super) look: [Vec<MorphBind>; 4],
}

impl Face {
    /// Fills each expression that is still empty with the morphs whose names match the expression.
    pub(super) fn fill_from_names(&mut self, tree: &Tree) {
        let [left, right, up, down] = &mut self.look;
        let parts = [
            (Expression::Blink, &mut self.blink),
            (Expression::Mouth, &mut self.mouth),
            (Expression::Left, left),
            (Expression::Right, right),
            (Expression::Up, up),
            (Expression::Down, down),
        ];
        for (expression, binds) in parts.into_iter().filter(|(_, binds)| binds.is_empty()) {
            *binds = tree.order.iter().flat_map(|&node| by_name(tree, node, expression)).collect();
        }
    }
}

/// Returns one morph for each eye, or else one morph for both eyes. All three together would shut the lids twice
/// over.
fn by_name(tree: &Tree, node: usize, wanted: Expression) -> Vec<MorphBind> {
    let best_match = |wanted_side| {
        let meanings = tree.nodes[node]
            .morphs
            .iter()
            .enumerate()
            .filter_map(|(morph, name)| Some((morph, names::of_morph(name)?)));
        let fitting =
            meanings.filter(|&(_, (expression, side, _))| (expression, side) == (wanted, wanted_side));
        fitting.min_by_key(|&(_, (.., words))| words).map(|(morph, _)| MorphBind { node, morph, weight: 1.0 })
    };
    let sides: Vec<MorphBind> =
        [BodySide::Left, BodySide::Right].into_iter().filter_map(|side| best_match(Some(side))).collect();
    if sides.len() == 2 { sides } else { best_match(None).map_or(sides, |both| vec![both]) }
}

/// Returns the morph called `name` of every mesh that has such a morph.
pub(super) fn named<'a>(tree: &'a Tree, name: &'a str) -> impl Iterator<Item = MorphBind> + 'a {
    tree.order.iter().filter_map(move |&node| {
        Some(MorphBind {
            node,
            morph: tree.nodes[node].morphs.iter().position(|morph| morph == name)?,
            weight: 1.0,
        })
    })
}
