using System.Numerics;

namespace Lookalive
{
    /// <summary>All that a game needs to make its own character look. Each rotation is the identity for a look straight
    /// ahead. A <see cref="Skeleton"/> turns a gaze into the rotations of bones.</summary>
    public readonly struct Gaze
    {
        internal readonly LaGaze Raw;

        internal Gaze(LaGaze raw) => Raw = raw;

        /// <summary>The agent that looks.</summary>
        public Thing Agent => new(Raw.agent);

        /// <summary>The thing that the agent looks at, or <see cref="Thing.None"/>.</summary>
        public Thing Target => new(Raw.target);

        /// <summary>Why the agent looks there.</summary>
        public Reason Why => (Reason)Raw.why;

        /// <summary>The middle of what the agent looks at, in world space.</summary>
        public Vector3? Point => Raw.has_point ? Raw.point : null;

        /// <summary>The point at which the eyes converge now, in world space.</summary>
        public Vector3 Fixation => Raw.fixation;

        /// <summary>The rotation of the chest, relative to the body.</summary>
        public Quaternion Torso => Raw.torso;

        /// <summary>The rotation of the head, relative to the body. It includes the torso's rotation.</summary>
        public Quaternion Head => Raw.head;

        /// <summary>The rotation of the left eye, relative to the head.</summary>
        public Quaternion LeftEye => Raw.left_eye;

        /// <summary>The rotation of the right eye, relative to the head.</summary>
        public Quaternion RightEye => Raw.right_eye;

        /// <summary>How far the eyelids are closed, from 0 to 1.</summary>
        public float Lid => Raw.lid;

        /// <summary>How far the mouth is open, from 0 to 1.</summary>
        public float Mouth => Raw.mouth;

        /// <summary>How much the rotations count against the game's own animation, from 0 to 1.</summary>
        public float Weight => Raw.weight;

        /// <summary>The share of <see cref="Weight"/> that each part of the body takes.</summary>
        public (float Eyes, float Head, float Torso) Weights => (Raw.eyes_weight, Raw.head_weight, Raw.torso_weight);
    }
}
