using System;
using System.Numerics;

namespace Lookalive
{
    /// <summary>Names a task that has been queued. The id outlasts a save.</summary>
    public readonly struct TaskId
    {
        /// <summary>Names the task that has this number among a performer's tasks.</summary>
        public TaskId(Thing performer, ulong number) => (Performer, Number) = (performer, number);

        /// <summary>The thing that carries the task out.</summary>
        public Thing Performer { get; }

        /// <summary>The task's number, which no other task in the stage has.</summary>
        public ulong Number { get; }
    }

    /// <summary>A task that the game should be carrying out now.</summary>
    public readonly unsafe struct Assignment
    {
        private readonly ReadOnlyMemory<Value> arguments;

        internal Assignment(in LaAssignment raw, Memory<Value> arguments)
        {
            Value.Read(raw.arguments, arguments.Span);
            this.arguments = arguments;
            (Task, Name, Layer) = (new TaskId(new Thing(raw.agent), raw.task), Strings.Read(raw.name)!, Strings.Read(raw.layer)!);
            (Goal, Within, Speed) = (raw.has_goal ? raw.goal : null, raw.within, raw.speed == 0 ? null : raw.speed);
        }

        /// <summary>The task, with the agent that is to do it.</summary>
        public TaskId Task { get; }

        /// <summary>The task's name, such as <c>walk_to</c>.</summary>
        public string Name { get; }

        /// <summary>The layer on which the task is queued, such as <c>base</c> or <c>head</c>.</summary>
        public string Layer { get; }

        /// <summary>The task's arguments, which are valid until the assignments are read again.</summary>
        public ReadOnlySpan<Value> Arguments => arguments.Span;

        /// <summary>Where the task leads now.</summary>
        public Vector3? Goal { get; }

        /// <summary>The distance from the goal at which a walk is over.</summary>
        public float Within { get; }

        /// <summary>The game's units a second for a walk, degrees a second for a turn, or a multiple for a clip.</summary>
        public float? Speed { get; }
    }

    public sealed unsafe partial class Stage
    {
        private LaAssignment[] rawAssignments = new LaAssignment[16];
        private Assignment[] assignments = Array.Empty<Assignment>();
        private Value[] assignmentArguments = Array.Empty<Value>();

        /// <summary>Queues the task that a script's call of this name would, such as <c>look_at</c>.</summary>
        public TaskId Queue(Thing performer, string name, params Value[] arguments) => Queue(performer, name, arguments.AsSpan());

        /// <summary>Queues a task with no new array for its arguments.</summary>
        public TaskId Queue(Thing performer, string name, ReadOnlySpan<Value> arguments)
        {
            using Scratch scratch = default;
            ulong task = 0;
            Check(Native.la_queue_task(Handle, performer.Handle, scratch.Of(name), scratch.Of(arguments), (nuint)arguments.Length, &task));
            return new TaskId(performer, task);
        }

        /// <summary>Applies <c>layer</c>, <c>interrupt</c>, <c>priority</c>, <c>timeout</c>, <c>speed</c>, <c>within</c> or
        /// <c>head</c> to a task that has not started, as a script would.</summary>
        public void Modify(TaskId task, string modifier, in Value value = default)
        {
            using Scratch scratch = default;
            LaValue raw = scratch.Of(value);
            Check(Native.la_modify_task(Handle, task.Performer.Handle, task.Number, scratch.Of(modifier), &raw));
        }

        /// <summary>Makes a task that has not started wait until another unfinished task has ended.</summary>
        public void WaitFor(TaskId task, TaskId other, bool mustSucceed = false) =>
            Check(Native.la_wait_for_task(Handle, task.Performer.Handle, task.Number, other.Performer.Handle, other.Number, mustSucceed));

        /// <summary>Cancels a task that has not ended.</summary>
        public void Cancel(TaskId task) => Check(Native.la_cancel_task(Handle, task.Performer.Handle, task.Number));

        /// <summary>Cancels all of a thing's tasks.</summary>
        public void CancelAll(Thing performer) => Cancel(new TaskId(performer, 0));

        /// <summary>Returns the tasks that the game should be carrying out now. If a task leaves the list before
        /// <see cref="Finish"/>, the game should stop carrying it out.</summary>
        public ReadOnlySpan<Assignment> GetAssignments()
        {
            nuint count = 0;
            for (bool fits = false; !fits;)
            {
                fixed (LaAssignment* to = rawAssignments)
                {
                    to->size = (uint)sizeof(LaAssignment);
                    fits = Fits(Native.la_get_assignments(Handle, to, (nuint)rawAssignments.Length, &count), ref rawAssignments, count);
                }
            }
            Array.Resize(ref assignments, rawAssignments.Length);
            for (int index = 0, used = 0; index < (int)count; index++)
            {
                int needed = (int)rawAssignments[index].argument_count;
                if (used + needed > assignmentArguments.Length)
                {
                    assignmentArguments = new Value[2 * (used + needed)];
                }
                assignments[index] = new Assignment(rawAssignments[index], assignmentArguments.AsMemory(used, needed));
                used += needed;
            }
            return assignments.AsSpan(0, (int)count);
        }

        /// <summary>Reports that an assignment is done, or why it has failed.</summary>
        public void Finish(TaskId task, string? failure = null)
        {
            using Scratch scratch = default;
            Check(Native.la_finish_task(Handle, task.Performer.Handle, task.Number, scratch.Of(failure)));
        }
    }
}
