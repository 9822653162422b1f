using System;
using System.Collections.Generic;

namespace Lookalive
{
    /// <summary>Something that happened during play. <see cref="EventKind"/> says which properties are set.</summary>
    public readonly unsafe struct Happening
    {
        internal Happening(in LaEvent raw)
        {
            (Kind, Time, Subject, About) = (raw.kind, raw.time, new Thing(raw.subject), new Thing(raw.@object));
            (Task, Why, State, Speed) = (new TaskId(Subject, raw.task), raw.why, raw.state, raw.speed);
            (Name, Text, Value) = (Strings.Read(raw.name), Strings.Read(raw.text), Value.Read(raw.value));
        }

        /// <summary>What happened.</summary>
        public EventKind Kind { get; }

        /// <summary>The simulated seconds since the start of play.</summary>
        public double Time { get; }

        /// <summary>The thing that acted.</summary>
        public Thing Subject { get; }

        /// <summary>The event's object: the thing that was looked at, hit or sensed, or that a task is about.</summary>
        public Thing About { get; }

        /// <summary>The task that started or ended.</summary>
        public TaskId Task { get; }

        /// <summary>The reason for a look.</summary>
        public Reason Why { get; }

        /// <summary>The state of a task, an action or a reload.</summary>
        public TaskState State { get; }

        /// <summary>The name of a task, a key, a mood, an action, a cue or a file.</summary>
        public string? Name { get; }

        /// <summary>What was said or printed, or the cause of a failure.</summary>
        public string? Text { get; }

        /// <summary>A key's value, an action's target or the position of a hit.</summary>
        public Value Value { get; }

        /// <summary>The speed of a hit.</summary>
        public float Speed { get; }
    }

    public sealed unsafe partial class Stage
    {
        private readonly LaEvent[] rawEvents = new LaEvent[256];
        private readonly Queue<Happening> pending = new(256);

        /// <summary>Raised for every event. Handlers run after the frame's ticks, and may call the stage.</summary>
        public event Action<Happening>? Happened;

        /// <summary>Raised when an agent has decided where to look.</summary>
        public event Action<Happening>? Looked;

        /// <summary>Raised when a task has started or ended.</summary>
        public event Action<Happening>? TaskChanged;

        /// <summary>Raised when an agent has begun to speak.</summary>
        public event Action<Happening>? Said;

        /// <summary>Raised for a script's print, and for each error and warning, so that the game can log its text.</summary>
        public event Action<Happening>? Logged;

        /// <summary>Sends an event to every script, as a script's <c>emit</c> does.</summary>
        public void Emit(string name, in Value data = default)
        {
            using Scratch scratch = default;
            LaValue raw = scratch.Of(data);
            Check(Native.la_emit(Handle, scratch.Of(name), &raw));
        }

        /// <summary>Copies the events before raising any, so that a handler may do anything, and one that throws loses
        /// no other event.</summary>
        private void RaiseEvents()
        {
            for (nuint count = (nuint)rawEvents.Length; count == (nuint)rawEvents.Length;)
            {
                fixed (LaEvent* to = rawEvents)
                {
                    to->size = (uint)sizeof(LaEvent);
                    Check(Native.la_take_events(Handle, to, (nuint)rawEvents.Length, &count));
                }
                for (nuint index = 0; index < count; index++)
                {
                    pending.Enqueue(new Happening(rawEvents[index]));
                }
            }
            while (Handle != 0 && pending.TryDequeue(out Happening next))
            {
                Happened?.Invoke(next);
                Action<Happening>? handlers = next.Kind switch
                {
                    EventKind.Look => Looked,
                    EventKind.Task => TaskChanged,
                    EventKind.Say => Said,
                    EventKind.Print or EventKind.Error or EventKind.Warning => Logged,
                    _ => null,
                };
                handlers?.Invoke(next);
            }
        }
    }
}
