//! Moves each rider with the thing that it rides on.

use glam::Vec3;
use hecs::World;

use super::attachments::{Attachment, Hierarchy, Mount, ON_TOP, frame_of};
use crate::attention;
use crate::base::{Clock, ThingId, wrap_degrees};
use crate::body::Body;
use crate::components::{Target, Transform};
use crate::navigation::{Door, HostMovement, Navigation, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::spatial::{Collider, PlacedShape, Space};
use crate::tasks::{Roaming, TaskQueue, Uses};

/// The metres above or below a top within which an item lies on that top.
const ITEM_ON_TOP: f32 = 0.06;

pub(crate) struct CarryContext<'a> {
    pub(crate) hierarchy: &'a mut Hierarchy,
    pub(crate) world: &'a World,
    pub(crate) space: &'a mut Space,
    pub(crate) clock: Clock,
}

/// Carries the riders of everything that has moved.
pub(crate) fn carry_everything(context: &mut CarryContext<'_>) {
    let world = context.world;
    // Routes and tasks move things without telling the space.
    context.space.refresh_each::<hecs::Or<&OnRoute, &TaskQueue>>(world);
    end_finished_rides(context);
    let parents = context.hierarchy.children.keys().chain(context.space.displaced.keys());
    let mut roots: Vec<ThingId> = parents.map(|&thing| context.hierarchy.root_of(thing)).collect();
    roots.sort_unstable();
    roots.dedup();
    for root in roots {
        carry_children(context, root);
    }
    context.space.displaced.clear();
    context.hierarchy.placed_by_game.clear();
}

/// Carries the riders of one thing, and their riders in turn.
pub(crate) fn carry_children(context: &mut CarryContext<'_>, parent: ThingId) {
    if let Some(before) = context.space.displaced.remove(&parent) {
        find_riders(context, parent, before);
    }
    for child in context.hierarchy.children.get(&parent).cloned().unwrap_or_default() {
        carry(context, child);
        carry_children(context, child);
    }
}

/// Gives each agent that stands on a moving platform a navmesh that moves with the platform.
pub(crate) fn update_decks(hierarchy: &Hierarchy, world: &World, space: &Space, navigation: &mut Navigation) {
    for (rider, &Attachment { parent: platform, mount, .. }) in &hierarchy.attachments {
        let is_on_deck = mount == Mount::OnTop && navigation.is_moving(platform);
        let Some(shape) = space.solid_shape(platform).filter(|_| is_on_deck) else { continue };
        let Ok(walker) = world.get::<&Walker>(rider.0) else { continue };
        navigation.update_deck(platform, &shape, walker.body, || {
            let root = hierarchy.root_of(platform);
            let blocks =
                |thing: &ThingId| world.get::<&Door>(thing.0).ok().is_none_or(|door| door.blocks_paths());
            let aboard =
                hierarchy.descendants(root).into_iter().chain([root]).filter(|&thing| thing != platform);
            aboard.filter(blocks).filter_map(|thing| space.solid_shape(thing)).collect()
        });
    }
}

/// Returns the point with which an agent or an item rests on a floor, and how near the floor that point must be.
fn resting_point(world: &World, thing: ThingId) -> Option<(Vec3, f32)> {
    let mut query = world.query_one::<(&Transform, &Collider, &Target, &Uses, Option<&Seating>)>(thing.0);
    let (transform, collider, target, uses, seating) = query.get().ok()?;
    if seating.is_some() {
        return Some((transform.position, ON_TOP));
    }
    let lies_free = uses.item && target.holder.is_none() && !world.satisfies::<&Dynamic>(thing.0);
    lies_free.then(|| (transform.position.with_y(collider.placed(*transform).span().0), ITEM_ON_TOP))
}

fn seat_of(world: &World, agent: ThingId) -> Option<ThingId> {
    world.get::<&Seating>(agent.0).ok()?.seat.map(|seat| seat.thing)
}

fn end_finished_rides(context: &mut CarryContext<'_>) {
    let CarryContext { hierarchy, world, space, clock } = context;
    let has_left = |&(&rider, attachment): &(&ThingId, &Attachment)| match attachment.mount {
        Mount::Fixed(_) => rider.holder_in(world).is_some(),
        Mount::Seated => seat_of(world, rider) != Some(attachment.parent),
        // The game has put the rider where the platform is about to be.
        Mount::OnTop if hierarchy.placed_by_game.contains(&rider) && attachment.is_named => false,
        Mount::OnTop => {
            let platform =
                space.solid_shape(attachment.parent).map(|shape| shape.placed_at(attachment.frame));
            let rest = platform.zip(resting_point(world, rider));
            rest.is_none_or(|(platform, (point, tolerance))| !platform.has_on_top(point, tolerance))
        }
    };
    let finished: Vec<ThingId> =
        hierarchy.attachments.iter().filter(has_left).map(|(&rider, _)| rider).collect();
    for rider in finished {
        hierarchy.detach(world, rider, *clock);
    }
}

/// Finds the agents that sit on a thing that has moved from `before`, and the agents and items that rest on its top.
fn find_riders(context: &mut CarryContext<'_>, parent: ThingId, before: Transform) {
    let CarryContext { hierarchy, world, space, clock } = context;
    let mut query = world.query_one::<(&Collider, Option<&Uses>, Option<&Door>)>(parent.0);
    let Ok((collider, uses, None)) = query.get() else { return };
    if !collider.is_solid && !uses.is_some_and(|uses| uses.seat) {
        return;
    }
    let shape: PlacedShape = collider.placed(before);
    let root = hierarchy.root_of(parent);
    // An agent's entry in the index may be some ticks old.
    for thing in space.things_near(&shape, 1.0) {
        let present = hierarchy.attachments.get(&thing).map(|it| it.mount);
        let is_on_top = || {
            resting_point(world, thing).is_some_and(|(point, tolerance)| shape.has_on_top(point, tolerance))
        };
        let mount = if hierarchy.root_of(thing) == root || matches!(present, Some(Mount::Fixed(_))) {
            continue;
        } else if seat_of(world, thing) == Some(parent) {
            Mount::Seated
        } else if present.is_none()
            && collider.is_solid
            && !world.satisfies::<&HostMovement>(thing.0)
            && is_on_top()
        {
            Mount::OnTop
        } else {
            continue;
        };
        hierarchy.set(
            world,
            thing,
            Some(Attachment { parent, mount, is_named: false, frame: before, placed: None }),
            *clock,
        );
    }
}

fn carry(context: &mut CarryContext<'_>, child: ThingId) -> Option<()> {
    let CarryContext { hierarchy, world, space, clock } = context;
    let attachment = hierarchy.attachments.get_mut(&child)?;
    let joint = if let Mount::Fixed(joint) = attachment.mount { joint } else { None };
    let now = frame_of(world, attachment.parent, joint, *clock)?;
    let before = std::mem::replace(&mut attachment.frame, now);
    let is_held = child.holder_in(world).is_some();
    if before == now || is_held {
        return None;
    }
    let mut transform = *world.get::<&Transform>(child.0).ok()?;
    if !hierarchy.placed_by_game.contains(&child) {
        let local = attachment.placed.filter(|&(_, placed)| placed == transform).map(|(local, _)| local);
        let local = local.unwrap_or_else(|| before.to_local(transform));
        transform = match attachment.mount {
            Mount::Fixed(_) => now.to_world(local),
            Mount::OnTop | Mount::Seated => Transform {
                position: now.point_to_world(local.position),
                yaw: wrap_degrees(transform.yaw + now.yaw - before.yaw),
                ..transform
            },
        };
        attachment.placed = Some((local, transform));
        *world.get::<&mut Transform>(child.0).ok()? = transform;
    }
    space.refresh(child, world);

    type Agent<'a> = (
        Option<&'a mut Body>,
        &'a mut Seating,
        &'a mut Roaming,
        Option<&'a mut Walker>,
        Option<&'a mut HostMovement>,
    );
    let mut query = world.query_one::<Agent<'_>>(child.0);
    let (body, seating, roaming, walker, host) = query.get().ok()?;
    let carried = |point: Vec3| now.point_to_world(before.point_to_local(point));
    let platform = space.solid_shape(attachment.parent).map(|shape| shape.placed_at(before));
    let is_aboard =
        |point: Vec3| platform.is_some_and(|it| it.nearest_level_point(point).distance(point) < 0.1);
    if let Some(body) = body {
        body.carry(before, now);
    }
    seating.carry(before, now);
    if is_aboard(roaming.home) {
        roaming.home = carried(roaming.home);
    }
    match (walker, host) {
        (Some(walker), _) if attachment.mount == Mount::OnTop && seating.seat.is_none() => {
            walker.carry(before, now, transform.position, is_aboard);
        }
        (_, Some(host)) => host.carry(before, now),
        _ => {}
    }
    attention::carry_look(world, child, carried);
    Some(())
}
