//! Draws an agent's box and field of view, and a target's box, in the editor's viewport.

use godot::classes::{EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;
use lookalive_engine::glam::Vec3;

use super::preview;
use crate::math::{to_affine, to_vector3};
use crate::nodes::{LookaliveAgent, LookaliveTarget};

const VIEW: &str = "view";
const BOX: &str = "box";
const TARGET: &str = "target";

type Lines = Vec<(&'static str, PackedVector3Array)>;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct LookaliveGizmoPlugin {
    base: Base<EditorNode3DGizmoPlugin>,
}

impl LookaliveGizmoPlugin {
    pub fn create() -> Gd<Self> {
        let mut plugin = Self::new_gd();
        plugin.create_material(VIEW, Color::from_rgb(1.0, 0.85, 0.3));
        plugin.create_material(BOX, Color::from_rgb(0.4, 0.8, 1.0));
        plugin.create_material(TARGET, Color::from_rgb(1.0, 0.5, 0.75));
        plugin
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for LookaliveGizmoPlugin {
    fn get_gizmo_name(&self) -> GString {
        "Lookalive".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.is_class("LookaliveAgent") || node.is_class("LookaliveTarget"))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let lines = gizmo.get_node_3d().and_then(|node| match node.try_cast::<LookaliveAgent>() {
            Ok(agent) => of_agent(&agent),
            Err(node) => node.try_cast().ok().map(of_target),
        });
        for (material, lines) in lines.into_iter().flatten() {
            let material = self.base_mut().get_material_ex(material).gizmo(&gizmo).done();
            gizmo.add_lines(&lines, material.as_ref());
        }
    }
}

/// The box is ten metres wide, so only a selected agent shows it.
fn of_agent(agent: &Gd<LookaliveAgent>) -> Option<Lines> {
    let preview = preview::agent(agent.bind().files());
    let state = preview.state.as_ref()?;
    let (frame, eyes) = agent.bind().rig().ok()?.shown_frame()?;
    let to_node = to_affine(agent.get_global_transform()).inverse();
    let placed =
        |point: Vec3| to_vector3(to_node.transform_point3(eyes + frame.rotation * (point - state.pose.eyes)));
    let mut lines = vec![(VIEW, state.field_of_view_lines().flatten().map(placed).collect())];
    if EditorInterface::singleton().get_selection()?.get_selected_nodes().contains(agent) {
        let floor = state.pose.eyes.y - frame.eye_height + 0.01;
        lines.push((BOX, state.view_box.edges(floor).flatten().map(placed).collect()));
    }
    Some(lines)
}

fn of_target(target: Gd<LookaliveTarget>) -> Lines {
    let (bounds, _) = target.bind().bounds();
    let ends = (0..8)
        .flat_map(|corner| [1, 2, 4].map(|axis| [corner, corner | axis]))
        .filter(|[from, to]| from != to);
    vec![(TARGET, ends.flatten().map(|corner| bounds.get_corner(corner)).collect())]
}
