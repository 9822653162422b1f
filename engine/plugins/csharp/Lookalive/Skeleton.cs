using System;
using System.Collections.Generic;
using System.Numerics;

namespace Lookalive
{
    /// <summary>One bone in its rest pose, relative to its parent.</summary>
    public readonly struct Bone
    {
        internal readonly string Name;
        internal readonly LaBone Raw;

        /// <summary>Describes a bone. A root's parent is -1, and a part that is not given is found.</summary>
        public unsafe Bone(string name, int parent, Vector3 position, Quaternion rotation, Vector3? scale = null, BodyPart part = BodyPart.Unknown)
        {
            Name = name;
            Raw = new LaBone { size = (uint)sizeof(LaBone), parent = parent, position = position, rotation = rotation, scale = scale ?? Vector3.One, part = (uint)part };
        }
    }

    /// <summary>A bone's new rotation, relative to its parent.</summary>
    public readonly struct BoneRotation
    {
        private readonly LaBoneRotation raw;

        internal BoneRotation(LaBoneRotation raw) => this.raw = raw;

        /// <summary>The bone's index.</summary>
        public int Bone => (int)raw.bone;

        /// <summary>The bone's rotation.</summary>
        public Quaternion Rotation => raw.rotation;
    }

    /// <summary>A morph's new weight.</summary>
    public readonly struct MorphWeight
    {
        private readonly LaMorphWeight raw;

        internal MorphWeight(LaMorphWeight raw) => this.raw = raw;

        /// <summary>The morph's index.</summary>
        public int Morph => (int)raw.morph;

        /// <summary>The weight, from 0 to 1.</summary>
        public float Weight => raw.weight;
    }

    /// <summary>A game's own bones, as far as gaze needs them. One skeleton serves every character with that rig.</summary>
    public sealed unsafe class Skeleton : NativeObject
    {
        private readonly LaSkeletonInfo info;
        private readonly int[] readBones;

        /// <summary>Finds the head, the neck, the spine, the eyes and the morphs that blink. <paramref name="eyeGain"/> is
        /// the share of their turn that the eyes' bones show.</summary>
        public Skeleton(Project project, ReadOnlySpan<Bone> bones, IReadOnlyList<string>? morphs = null, float eyeGain = 1)
        {
            using Scratch scratch = default;
            LaBone* all = scratch.Allocate<LaBone>(bones.Length);
            for (int index = 0; index < bones.Length; index++)
            {
                all[index] = bones[index].Raw;
                all[index].name = scratch.Of(bones[index].Name);
            }
            ulong handle = 0;
            project.Check(Native.la_skeleton_create(project.Handle, all, (nuint)bones.Length, scratch.Of(morphs), (nuint)(morphs?.Count ?? 0), eyeGain, &handle));
            Handle = handle;
            LaSkeletonInfo found = new() { size = (uint)sizeof(LaSkeletonInfo) };
            Check(Native.la_skeleton_get_info(Handle, &found));
            (info, readBones) = (found, new ReadOnlySpan<int>(found.read_bones, (int)found.read_bone_count).ToArray());
        }

        /// <summary>The index of the head's bone.</summary>
        public int Head => info.head;

        /// <summary>The indices of the eyes' bones, each -1 if there is none.</summary>
        public (int Left, int Right) Eyes => (info.left_eye, info.right_eye);

        /// <summary>The height of the eyes above the feet.</summary>
        public float EyeHeight => info.eye_height;

        /// <summary>The indices of the only bones whose rotations <see cref="Aim"/> reads.</summary>
        public ReadOnlySpan<int> ReadBones => readBones;

        /// <summary>The number of bones that <see cref="Aim"/> changes.</summary>
        public int ChangedBoneCount => (int)info.changed_bone_count;

        /// <summary>The number of morphs that <see cref="Aim"/> changes.</summary>
        public int ChangedMorphCount => (int)info.changed_morph_count;

        /// <summary>Writes the bone rotations and the morph weights that a gaze changes in an animated pose, which has a
        /// rotation for each bone. Any thread may call this at any time.</summary>
        public void Aim(in Gaze gaze, ReadOnlySpan<Quaternion> pose, Span<BoneRotation> bones, Span<MorphWeight> morphs)
        {
            fixed (LaGaze* raw = &gaze.Raw)
            fixed (Quaternion* rotations = pose)
            fixed (BoneRotation* toBones = bones)
            fixed (MorphWeight* toMorphs = morphs)
            {
                Check(Native.la_skeleton_aim(Handle, raw, rotations, (nuint)pose.Length, (LaBoneRotation*)toBones, (nuint)bones.Length, (LaMorphWeight*)toMorphs, (nuint)morphs.Length));
            }
        }
    }
}
