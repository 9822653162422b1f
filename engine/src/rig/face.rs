//! The morphs that blink, speak and look.

use super::names::{self, Expression, Side};
use crate::gltf::Tree;

/// One morph of one node's mesh, and its weight when the expression is full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bind {
    pub(super) node: usize,
    pub(super) morph: usize,
    pub(super) weight: f32,
}

#[derive(Default)]
pub(super) struct Face {
    pub(super) blink: Vec<Bind>,
    pub(super) mouth: Vec<Bind>,
    /// Left, right, up and down.
    pub(super) look: [Vec<Bind>; 4],
}

impl Face {
    /// Fills in from the morphs' names what is still empty.
    pub(super) fn complete(&mut self, tree: &Tree) {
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

/// One morph for each eye, or else one for both: all three together would shut the lids twice over.
fn by_name(tree: &Tree, node: usize, wanted: Expression) -> Vec<Bind> {
    let plainest = |wanted_side| {
        let meanings = tree.nodes[node]
            .morphs
            .iter()
            .enumerate()
            .filter_map(|(morph, name)| Some((morph, names::of_morph(name)?)));
        let fitting =
            meanings.filter(|&(_, (expression, side, _))| (expression, side) == (wanted, wanted_side));
        fitting.min_by_key(|&(_, (.., words))| words).map(|(morph, _)| Bind { node, morph, weight: 1.0 })
    };
    let sides: Vec<Bind> =
        [Side::Left, Side::Right].into_iter().filter_map(|side| plainest(Some(side))).collect();
    if sides.len() == 2 { sides } else { plainest(None).map_or(sides, |both| vec![both]) }
}

/// Every mesh's morph of this name.
pub(super) fn named<'a>(tree: &'a Tree, name: &'a str) -> impl Iterator<Item = Bind> + 'a {
    tree.order.iter().filter_map(move |&node| {
        Some(Bind {
            node,
            morph: tree.nodes[node].morphs.iter().position(|morph| morph == name)?,
            weight: 1.0,
        })
    })
}
