using System;
using System.Numerics;

namespace Lookalive
{
    public sealed unsafe partial class Stage
    {
        private SightRay[] rays = new SightRay[256];
        private Callback? sightCallback;

        /// <summary>Returns the raycasts that the engine wants now, if <see cref="StageOptions.BatchesRays"/> is set. Set
        /// each ray's answer and hand the rays back, in this frame or a later one.</summary>
        public Span<SightRay> TakeRays()
        {
            int taken = 0;
            while (true)
            {
                nuint count = 0;
                fixed (SightRay* to = &rays[taken])
                {
                    to->Raw.size = (uint)sizeof(LaRay);
                    Check(Native.la_take_rays(Handle, &to->Raw, (nuint)(rays.Length - taken), &count));
                }
                taken += (int)count;
                if (taken < rays.Length)
                {
                    return rays.AsSpan(0, taken);
                }
                Array.Resize(ref rays, 2 * rays.Length);
            }
        }

        /// <summary>Hands back rays whose answers the game has set.</summary>
        public void AnswerRays(ReadOnlySpan<SightRay> answered)
        {
            fixed (SightRay* all = answered)
            {
                Check(Native.la_answer_rays(Handle, (LaRay*)all, (nuint)answered.Length));
            }
        }

        /// <summary>Says which of the game's collision layers a name in <c>occlusion_layers</c> stands for. A name with no
        /// mask stands for all of them.</summary>
        public void SetLayerMask(string layer, uint mask)
        {
            using Scratch scratch = default;
            Check(Native.la_set_layer_mask(Handle, scratch.Of(layer), mask));
        }

        /// <summary>Has the game answer each sight query at once. Null ends this.</summary>
        public void SetSight(ISight? sight)
        {
            Callback? callback = sight == null ? null : new Callback(sight);
            Replace(ref sightCallback, callback, callback == null
                ? Native.la_set_sight(Handle, null, null, null, null, null)
                : Native.la_set_sight(Handle, Callback.Raycast, null, Callback.Floor, Callback.Light, callback.User));
        }

        /// <summary>Returns how well an agent sees a place, from 0 to 1.</summary>
        public float Visibility(Thing agent, Place place)
        {
            Vector3 point = place.Point.GetValueOrDefault();
            float visibility;
            Check(Native.la_get_visibility(Handle, agent.Handle, place.Thing.Handle, place.Point.HasValue ? &point : null, &visibility));
            return visibility;
        }

        /// <summary>Returns whether an agent sees a place now.</summary>
        public bool Sees(Thing agent, Place place) => Visibility(agent, place) > 0;

        /// <summary>Returns where a target was when an agent last saw it.</summary>
        public Vector3? LastSeen(Thing agent, Thing target)
        {
            LaValue raw = NoValue();
            Value seen = Read(Native.la_get_last_seen(Handle, agent.Handle, target.Handle, &raw), &raw);
            return seen.Kind == ValueKind.Vector ? seen.Vector : null;
        }

        /// <summary>Returns the value of one of an agent's keys.</summary>
        public Value Sense(Thing agent, string key)
        {
            using Scratch scratch = default;
            LaValue value = NoValue();
            return Read(Native.la_sense(Handle, agent.Handle, scratch.Of(key), &value), &value);
        }

        /// <summary>Makes a sound, which every agent within the radius hears.</summary>
        public void Sound(Place place, float radius, string tag)
        {
            using Scratch scratch = default;
            Vector3 point = place.Point.GetValueOrDefault();
            Check(Native.la_sound(Handle, place.Thing.Handle, place.Point.HasValue ? &point : null, radius, scratch.Of(tag)));
        }
    }
}
