//! Searches the scene tree, and the connections between its objects.

use godot::classes::MeshInstance3D;
use godot::prelude::*;

/// Returns a node's parent, its grandparent and so on.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// Returns the nodes of a class at and below `root`, nearest first.
pub fn below<T: Inherits<Node>>(root: Gd<Node>) -> impl Iterator<Item = Gd<T>> {
    let mut queue = std::collections::VecDeque::from([root]);
    let all = std::iter::from_fn(move || {
        let node = queue.pop_front()?;
        queue.extend(node.get_children().iter_shared());
        Some(node)
    });
    all.filter_map(|node| node.try_cast().ok())
}

/// Returns whether `node` is `root` or lies below it.
pub fn is_within(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    node == root || root.is_ancestor_of(node)
}

/// Returns whether a node is the root of the whole level, in the game or in the editor.
pub fn is_level(node: &Gd<Node>) -> bool {
    let roots = node.get_tree_or_null().map(|tree| [tree.get_current_scene(), tree.get_edited_scene_root()]);
    roots.into_iter().flatten().flatten().any(|root| is_within(&root, node))
}

/// Returns the box round the meshes at and below a node, in that node's space.
pub fn mesh_bounds(root: &Gd<Node>) -> Option<Aabb> {
    let in_root = |mesh: Gd<MeshInstance3D>| {
        let chain = std::iter::successors(Some(mesh.clone().upcast::<Node>()), |node| node.get_parent());
        let transforms =
            chain.take_while(|node| node != root).filter_map(|node| node.try_cast::<Node3D>().ok());
        transforms.fold(Transform3D::IDENTITY, |below, node| node.get_transform() * below) * mesh.get_aabb()
    };
    below::<MeshInstance3D>(root.clone())
        .filter(|mesh| mesh.get_mesh().is_some())
        .map(in_root)
        .reduce(Aabb::merge)
}

/// Disconnects everything from an object's signals.
pub fn disconnect_all(object: &Gd<Object>) {
    for name in object.get_signal_list().iter_shared().filter_map(|signal| signal.get("name")) {
        let signal = Signal::from_object_signal(object, &name.to_string());
        let connections = signal.connections();
        let callables =
            connections.iter_shared().filter_map(|it| it.get("callable")?.try_to::<Callable>().ok());
        callables.for_each(|callable| signal.disconnect(&callable));
    }
}
