using System;
using System.Collections.Generic;
using System.Numerics;

namespace Lookalive
{
    public sealed unsafe partial class Stage
    {
        /// <summary>Adds a character that looks.</summary>
        public Thing AddAgent(ThingDesc desc) => Add(ThingKind.Agent, desc);

        /// <summary>Adds something to look at.</summary>
        public Thing AddTarget(ThingDesc desc) => Add(ThingKind.Target, desc);

        /// <summary>Adds something that blocks sight, for a game that casts no rays itself.</summary>
        public Thing AddObstacle(ThingDesc desc) => Add(ThingKind.Obstacle, desc);

        /// <summary>Removes a thing, and cancels its tasks.</summary>
        public void Remove(Thing thing) => Check(Native.la_remove(Handle, thing.Handle));

        /// <summary>Returns the thing with this name, or <see cref="Thing.None"/>.</summary>
        public Thing Find(string name)
        {
            using Scratch scratch = default;
            ulong thing = 0;
            Status status = Native.la_find(Handle, scratch.Of(name), &thing);
            Check(status == Status.UnknownName ? Status.Ok : status);
            return new Thing(thing);
        }

        /// <summary>Returns a thing's name.</summary>
        public string NameOf(Thing thing)
        {
            LaValue name = NoValue();
            return Read(Native.la_get_name(Handle, thing.Handle, &name.text), &name).Text!;
        }

        /// <summary>Sets an agent's or a target's importance, from 1 to 10.</summary>
        public void SetImportance(Thing thing, float importance) => Check(Native.la_set_importance(Handle, thing.Handle, importance));

        /// <summary>Sets whether agents notice a thing.</summary>
        public void SetLookable(Thing thing, bool isLookable) => Check(Native.la_set_lookable(Handle, thing.Handle, isLookable));

        /// <summary>Replaces an agent's or a target's tags.</summary>
        public void SetTags(Thing thing, IReadOnlyList<string> tags)
        {
            using Scratch scratch = default;
            Check(Native.la_set_tags(Handle, thing.Handle, scratch.Of(tags), (nuint)tags.Count));
        }

        /// <summary>Replaces an agent's or a target's <c>data</c> with a map.</summary>
        public void SetData(Thing thing, in Value data)
        {
            using Scratch scratch = default;
            LaValue raw = scratch.Of(data);
            Check(Native.la_set_data(Handle, thing.Handle, &raw));
        }

        /// <summary>Returns an agent's or a target's <c>data</c>, as a map.</summary>
        public Value GetData(Thing thing)
        {
            LaValue data = NoValue();
            return Read(Native.la_get_data(Handle, thing.Handle, &data), &data);
        }

        /// <summary>Sets where things are at the end of the next frame. That motion draws the eye.</summary>
        public void SetTransforms(ReadOnlySpan<Placement> placements)
        {
            fixed (Placement* all = placements)
            {
                Check(Native.la_set_transforms(Handle, (LaTransform*)all, (nuint)placements.Length));
            }
        }

        /// <summary>Puts a thing somewhere at once. No agent takes the jump for motion.</summary>
        public void Teleport(Placement placement) => Check(Native.la_teleport(Handle, &placement.Raw));

        /// <summary>Writes where each of the things is.</summary>
        public void GetTransforms(ReadOnlySpan<Thing> things, Span<Placement> placements)
        {
            placements = placements[..things.Length];
            placements.Fill(new Placement(Thing.None, default, default));
            fixed (Thing* from = things)
            fixed (Placement* to = placements)
            {
                Check(Native.la_get_transforms(Handle, (ulong*)from, (nuint)things.Length, (LaTransform*)to));
            }
        }

        /// <summary>Makes a thing ride on a parent, or on an agent's joint such as <c>left_hand</c>.
        /// <see cref="Thing.None"/> ends the ride.</summary>
        public void SetParent(Thing thing, Thing parent, string? joint = null)
        {
            using Scratch scratch = default;
            Check(Native.la_set_parent(Handle, thing.Handle, parent.Handle, scratch.Of(joint)));
        }

        /// <summary>Sets the position of an agent's eyes in world space, as when the agent crouches or leans.</summary>
        public void SetEyes(Thing agent, Vector3 eyes) => Check(Native.la_set_eyes(Handle, agent.Handle, eyes));

        /// <summary>Sets the corners through which an agent is about to walk, so that its head leads into turns.</summary>
        public void SetRoute(Thing agent, ReadOnlySpan<Vector3> corners)
        {
            fixed (Vector3* all = corners)
            {
                Check(Native.la_set_route(Handle, agent.Handle, all, (nuint)corners.Length));
            }
        }

        /// <summary>Puts an agent's eyes at the player's camera, and has the agent look where the camera points.</summary>
        public void SetCamera(Thing agent, Vector3 position, Vector3 direction) =>
            Check(Native.la_set_camera(Handle, agent.Handle, position, direction));

        /// <summary>Gives less detail to the agents that are further than a radius from all of these points.</summary>
        public void SetViewpoints(ReadOnlySpan<Vector3> points, float radius)
        {
            fixed (Vector3* all = points)
            {
                Check(Native.la_set_viewpoints(Handle, all, (nuint)points.Length, radius));
            }
        }

        /// <summary>Fixes one agent's level of detail, or leaves it to the viewpoints.</summary>
        public void SetDetail(Thing agent, Detail detail) => Check(Native.la_set_detail(Handle, agent.Handle, (uint)detail));

        private Thing Add(ThingKind kind, ThingDesc desc)
        {
            using Scratch scratch = default;
            LaThingDesc raw = new()
            {
                size = (uint)sizeof(LaThingDesc),
                kind = (uint)kind,
                name = scratch.Of(desc.Name),
                position = desc.Position,
                rotation = desc.Rotation,
                agent_type = scratch.Of(desc.AgentType),
                personality = scratch.Of(desc.Personality),
                layer = scratch.Of(desc.Layer),
                tags = scratch.Of(desc.Tags),
                tag_count = (nuint)(desc.Tags?.Count ?? 0),
                importance = desc.Importance,
                eye_height = desc.EyeHeight,
                shape = (uint)desc.Shape,
                radius = desc.Radius,
                height = desc.Height,
                box_size = desc.BoxSize,
                is_walked_by_engine = desc.IsWalkedByEngine,
                is_item = desc.IsItem,
                is_dynamic = desc.IsDynamic,
            };
            ulong thing = 0;
            Check(Native.la_add(Handle, &raw, &thing));
            return new Thing(thing);
        }
    }
}
