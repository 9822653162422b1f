using System;
using System.Collections.Generic;
using System.Numerics;

namespace Lookalive
{
    /// <summary>A handle to an agent, a target or an obstacle. Once the thing is removed, the handle never names another.</summary>
    public readonly struct Thing : IEquatable<Thing>
    {
        /// <summary>Makes a handle from the number that a game has stored with its save.</summary>
        public Thing(ulong handle) => Handle = handle;

        /// <summary>The handle that names nothing.</summary>
        public static Thing None => default;

        /// <summary>The handle as a number.</summary>
        public ulong Handle { get; }

        /// <summary>Whether two handles name the same thing.</summary>
        public static bool operator ==(Thing one, Thing other) => one.Handle == other.Handle;

        /// <summary>Whether two handles name different things.</summary>
        public static bool operator !=(Thing one, Thing other) => one.Handle != other.Handle;

        /// <inheritdoc/>
        public bool Equals(Thing other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Thing other && this == other;

        /// <inheritdoc/>
        public override int GetHashCode() => Handle.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"Thing({Handle})";
    }

    /// <summary>Somewhere to look or to make a sound: a thing, or a point in world space. The default is nowhere.</summary>
    public readonly struct Place
    {
        internal readonly Thing Thing;
        internal readonly Vector3? Point;

        private Place(Thing thing, Vector3? point) => (Thing, Point) = (thing, point);

        /// <summary>Makes a place that follows a thing.</summary>
        public static implicit operator Place(Thing thing) => new(thing, null);

        /// <summary>Makes a fixed place.</summary>
        public static implicit operator Place(Vector3 point) => new(Thing.None, point);
    }

    /// <summary>Where a thing is, in world space.</summary>
    public readonly struct Placement
    {
        internal readonly LaTransform Raw;

        /// <summary>Places an agent's feet, or any other thing's centre.</summary>
        public unsafe Placement(Thing thing, Vector3 position, Quaternion rotation) =>
            Raw = new LaTransform { size = (uint)sizeof(LaTransform), thing = thing.Handle, position = position, rotation = rotation };

        /// <summary>The thing.</summary>
        public Thing Thing => new(Raw.thing);

        /// <summary>The position of an agent's feet, or of any other thing's centre.</summary>
        public Vector3 Position => Raw.position;

        /// <summary>The thing's rotation.</summary>
        public Quaternion Rotation => Raw.rotation;
    }

    /// <summary>A thing to be added. A property that is not set keeps its default, and one that the thing's kind lacks is
    /// refused.</summary>
    public sealed class ThingDesc
    {
        /// <summary>The name by which scripts find the thing, which no other thing may have. The thing needs none.</summary>
        public string? Name { get; set; }

        /// <summary>The position of an agent's feet, or of any other thing's centre.</summary>
        public Vector3 Position { get; set; }

        /// <summary>The thing's rotation.</summary>
        public Quaternion Rotation { get; set; } = Quaternion.Identity;

        /// <summary>The file in <c>configs/agent_types/</c> that gives an agent its personality, script and sensors.</summary>
        public string? AgentType { get; set; }

        /// <summary>An agent's personality.</summary>
        public string? Personality { get; set; }

        /// <summary>The layer, which is matched against personalities' <c>see_layers</c> and <c>occlusion_layers</c>.</summary>
        public string? Layer { get; set; }

        /// <summary>The tags, which <c>likes</c>, sensors and scripts use.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>The importance, from 1 to 10.</summary>
        public float Importance { get; set; }

        /// <summary>The height of an agent's eyes above its feet.</summary>
        public float EyeHeight { get; set; }

        /// <summary>The shape of a target or an obstacle.</summary>
        public Shape Shape { get; set; }

        /// <summary>The radius of a round shape, or of an agent that the engine walks.</summary>
        public float Radius { get; set; }

        /// <summary>The height of a cylinder or a capsule.</summary>
        public float Height { get; set; }

        /// <summary>The full size of a box.</summary>
        public Vector3 BoxSize { get; set; }

        /// <summary>Whether the engine walks an agent over the scene's ground. If not, the game moves the agent.</summary>
        public bool IsWalkedByEngine { get; set; }

        /// <summary>Whether agents can pick a target up.</summary>
        public bool IsItem { get; set; }

        /// <summary>Whether a target falls and bounces.</summary>
        public bool IsDynamic { get; set; }
    }
}
