//! Finds the morphs that blink, open the mouth, move the eyes and make expressions.

use std::collections::BTreeMap;

use super::Character;
use super::names::{self, BodySide, Expression};
use crate::config::suggest;
use crate::gltf::Tree;

/// One morph of one node's mesh, and the morph's weight when the expression is at full strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MorphBind {
    pub(super) node: usize,
    pub(super) morph: usize,
    pub(super) weight: f32,
    /// Whether the expression is either off or at full strength.
    pub(super) is_binary: bool,
}

impl MorphBind {
    pub(super) fn plain(node: usize, morph: usize) -> Self {
        Self { node, morph, weight: 1.0, is_binary: false }
    }
}

#[derive(Default)]
pub(super) struct Face {
    pub(super) blink: Vec<MorphBind>,
    pub(super) mouth: Vec<MorphBind>,
    /// The morphs that look left, right, up and down, in that order.
    pub(super) look: [Vec<MorphBind>; 4],
    /// The VRM expressions and the single morphs, by their names in lower case.
    pub(super) expressions: BTreeMap<String, Vec<MorphBind>>,
}

impl Face {
    pub(super) fn expression(&self, name: &str) -> Option<&[MorphBind]> {
        self.expressions.get(&name.to_lowercase()).map(Vec::as_slice)
    }

    /// Fills each expression that is still empty with the morphs whose names match the expression.
    pub(super) fn fill_from_names(&mut self, tree: &Tree) {
        let mut of_morphs = BTreeMap::<String, Vec<MorphBind>>::new();
        for &node in &tree.order {
            for (morph, name) in tree.nodes[node].morphs.iter().enumerate() {
                of_morphs.entry(name.to_lowercase()).or_default().push(MorphBind::plain(node, morph));
            }
        }
        of_morphs.append(&mut self.expressions);
        self.expressions = of_morphs;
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
        fitting.min_by_key(|&(_, (.., words))| words).map(|(morph, _)| MorphBind::plain(node, morph))
    };
    let sides: Vec<MorphBind> =
        [BodySide::Left, BodySide::Right].into_iter().filter_map(|side| best_match(Some(side))).collect();
    if sides.len() == 2 { sides } else { best_match(None).map_or(sides, |both| vec![both]) }
}

/// Returns the morph called `name` of every mesh that has such a morph.
pub(super) fn named<'a>(tree: &'a Tree, name: &'a str) -> impl Iterator<Item = MorphBind> + 'a {
    tree.order.iter().filter_map(move |&node| {
        Some(MorphBind::plain(node, tree.nodes[node].morphs.iter().position(|morph| morph == name)?))
    })
}

/// Returns an error message if none of the characters has an expression of this name.
pub(crate) fn unknown_expression<'a>(
    name: &str,
    mut characters: impl Iterator<Item = &'a Character> + Clone,
) -> Option<String> {
    let known =
        characters.clone().flat_map(|character| character.face.expressions.keys()).map(String::as_str);
    characters.all(|character| character.face.expression(name).is_none()).then(|| {
        let help = suggest(&name.to_lowercase(), known)
            .unwrap_or("`lookalive rig FILE` lists a character's expressions".into());
        format!("there is no expression or morph named `{name}`; {help}")
    })
}
