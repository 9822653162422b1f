using System;
using System.Numerics;

namespace Lookalive
{
    public sealed unsafe partial class Stage
    {
        private Gaze[] nearGazes = new Gaze[16];
        private (string Name, float Weight)[] expressions = new (string, float)[16];

        /// <summary>Returns where an agent looks and why.</summary>
        public Gaze GetGaze(Thing agent)
        {
            LaGaze gaze = new() { size = (uint)sizeof(LaGaze) };
            Check(Native.la_get_gazes(Handle, (ulong*)&agent, 1, &gaze));
            return new Gaze(gaze);
        }

        /// <summary>Writes the gaze of each of the agents.</summary>
        public void GetGazes(ReadOnlySpan<Thing> agents, Span<Gaze> gazes)
        {
            fixed (Thing* from = agents)
            fixed (Gaze* to = gazes[..agents.Length])
            {
                if (to != null)
                {
                    ((LaGaze*)to)->size = (uint)sizeof(LaGaze);
                }
                Check(Native.la_get_gazes(Handle, (ulong*)from, (nuint)agents.Length, (LaGaze*)to));
            }
        }

        /// <summary>Returns the gaze of each agent in full detail.</summary>
        public ReadOnlySpan<Gaze> GetNearGazes()
        {
            nuint count = 0;
            while (true)
            {
                fixed (Gaze* to = nearGazes)
                {
                    ((LaGaze*)to)->size = (uint)sizeof(LaGaze);
                    if (Fits(Native.la_get_near_gazes(Handle, (LaGaze*)to, (nuint)nearGazes.Length, &count), ref nearGazes, count))
                    {
                        return nearGazes.AsSpan(0, (int)count);
                    }
                }
            }
        }

        /// <summary>Returns the expressions that an agent's face shows, each with its weight from 0 to 1.</summary>
        public ReadOnlySpan<(string Name, float Weight)> GetExpressions(Thing agent)
        {
            LaValue map = NoValue();
            Check(Native.la_get_expressions(Handle, agent.Handle, &map));
            Array.Resize(ref expressions, Math.Max(expressions.Length, (int)map.count));
            for (nuint index = 0; index < map.count; index++)
            {
                expressions[index] = (Strings.Read(map.items[index].key)!, (float)map.items[index].number);
            }
            return expressions.AsSpan(0, (int)map.count);
        }

        /// <summary>Fades how much gaze turns an agent's eyes, head and torso, each from 0 to 1.</summary>
        public void SetGazeWeights(Thing agent, float eyes, float head, float torso, float seconds = 0) =>
            Check(Native.la_set_gaze_weights(Handle, agent.Handle, eyes, head, torso, seconds));

        /// <summary>Makes an agent look at a place. The default place ends the override.</summary>
        public void SetGazeOverride(Thing agent, Place place)
        {
            Vector3 point = place.Point.GetValueOrDefault();
            Check(Native.la_set_gaze_override(Handle, agent.Handle, place.Thing.Handle, place.Point.HasValue ? &point : null));
        }

        /// <summary>Switches an agent's automatic gaze on or off.</summary>
        public void SetGazeActive(Thing agent, bool isActive) => Check(Native.la_set_gaze_active(Handle, agent.Handle, isActive));

        /// <summary>Sets whether the game's own animation controls an agent's head.</summary>
        public void ClaimHead(Thing agent, bool isClaimed) => Check(Native.la_claim_head(Handle, agent.Handle, isClaimed));

        /// <summary>Gives an agent another personality.</summary>
        public void SetPersonality(Thing agent, string name)
        {
            using Scratch scratch = default;
            Check(Native.la_set_personality(Handle, agent.Handle, scratch.Of(name)));
        }

        /// <summary>Adds a bonus to an agent's interest in a target for a time.</summary>
        public void Attend(Thing agent, Thing target, float bonus, float seconds) =>
            Check(Native.la_attend(Handle, agent.Handle, target.Handle, bonus, seconds));

        /// <summary>Makes an agent join a partner's conversation, or begin one.</summary>
        public void TalkWith(Thing agent, Thing partner) => Check(Native.la_talk_with(Handle, agent.Handle, partner.Handle));

        /// <summary>Makes an agent leave its conversation.</summary>
        public void EndTalk(Thing agent) => TalkWith(agent, Thing.None);

        /// <summary>Sets whether an agent is speaking, for a voice that is not a <c>say</c> task.</summary>
        public void SetSpeaking(Thing agent, bool isSpeaking) => Check(Native.la_set_speaking(Handle, agent.Handle, isSpeaking));
    }
}
