using System.Numerics;

namespace Lookalive
{
    /// <summary>Answers each sight query at once, on any of the stage's threads.</summary>
    public interface ISight
    {
        /// <summary>Whether anything but the viewer and the target blocks the ray.</summary>
        bool IsBlocked(in SightRay ray);

        /// <summary>The point of the floor below or above a point that is roughly on the floor.</summary>
        Vector3? FloorNear(Vector3 point) => null;

        /// <summary>The light at a point, from 0 to 1. Null leaves the light to the scene's zones.</summary>
        float? LightAt(Vector3 point) => null;
    }

    /// <summary>A raycast that the engine wants, in world space. The viewer and the target must not block the ray.</summary>
    public struct SightRay
    {
        internal LaRay Raw;

        /// <summary>The agent that is looking.</summary>
        public readonly Thing Viewer => new(Raw.viewer);

        /// <summary>The thing that the viewer tries to see. For a bare point, this is the viewer itself.</summary>
        public readonly Thing Target => new(Raw.target);

        /// <summary>The position of the viewer's eyes.</summary>
        public readonly Vector3 From => Raw.from;

        /// <summary>The point at which the ray meets the target.</summary>
        public readonly Vector3 To => Raw.to;

        /// <summary>The game's collision layers that block this viewer's sight. See <see cref="Stage.SetLayerMask"/>.</summary>
        public readonly uint LayerMask => Raw.layer_mask;

        /// <summary>The game's answer, for <see cref="Stage.AnswerRays"/>.</summary>
        public bool IsBlocked { readonly get => Raw.is_blocked; set => Raw.is_blocked = value; }
    }
}
