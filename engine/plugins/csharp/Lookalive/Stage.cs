using System;

namespace Lookalive
{
    /// <summary>The settings that are fixed for a stage's life.</summary>
    public sealed class StageOptions
    {
        /// <summary>The ticks a second, from 10 to 1000.</summary>
        public uint Hz { get; set; } = 60;

        /// <summary>The number of threads that share the work, with the calling thread.</summary>
        public uint Threads { get; set; } = 1;

        /// <summary>A seed that replaces the scene's own.</summary>
        public ulong? Seed { get; set; }

        /// <summary>Whether the game's physics answers sight queries through <see cref="Stage.TakeRays"/>.</summary>
        public bool BatchesRays { get; set; }

        /// <summary>Whether each choice keeps its candidates, for <see cref="Stage.Inspect"/>.</summary>
        public bool Explain { get; set; }

        /// <summary>Whether each run of a sensor is an event.</summary>
        public bool ReportsSenses { get; set; }

        /// <summary>Whether each look is an event.</summary>
        public bool ReportsLooks { get; set; } = true;

        /// <summary>Whether the start and the end of each task is an event.</summary>
        public bool ReportsTasks { get; set; } = true;
    }

    /// <summary>A scene in play. Use a stage on one thread at a time. A span that a method returns is valid until that method
    /// is called again.</summary>
    public sealed unsafe partial class Stage : NativeObject
    {
        private byte[] saved = Array.Empty<byte>();
        private Callback? jobCallback;

        /// <summary>Sets up one of a project's scenes, or an empty stage to which the game adds every thing.</summary>
        public Stage(Project project, string? scene = null, StageOptions? options = null)
        {
            options ??= new StageOptions();
            LaOptions raw = new()
            {
                size = (uint)sizeof(LaOptions),
                hz = options.Hz,
                threads = options.Threads,
                has_seed = options.Seed.HasValue,
                seed = options.Seed ?? 0,
                batches_rays = options.BatchesRays,
                explain = options.Explain,
                reports_senses = options.ReportsSenses,
                omits_looks = !options.ReportsLooks,
                omits_tasks = !options.ReportsTasks,
            };
            using Scratch scratch = default;
            ulong handle = 0;
            Status status = Native.la_stage_create(project.Handle, scratch.Of(scene), &raw, &handle);
            Handle = handle;
            project.Check(status);
            Callbacks.AddRange(project.Callbacks);
        }

        /// <summary>The simulated seconds so far.</summary>
        public double Time
        {
            get
            {
                double seconds;
                Check(Native.la_get_time(Handle, &seconds));
                return seconds;
            }
        }

        /// <summary>Plays the ticks that fall in a frame of this many seconds, and then raises their events.</summary>
        public void Advance(float seconds)
        {
            Check(Native.la_advance(Handle, seconds));
            RaiseEvents();
        }

        /// <summary>Plays exactly one tick, and then raises its events.</summary>
        public void Step()
        {
            Check(Native.la_step(Handle));
            RaiseEvents();
        }

        /// <summary>Reloads saved files from now on, if the project was opened from a folder.</summary>
        public void Watch() => Check(Native.la_watch(Handle));

        /// <summary>Reloads a file that the game has read itself. Null says that the file has been deleted.</summary>
        public void Reload(string path, byte[]? bytes)
        {
            using Scratch scratch = default;
            LaFile file = new()
            {
                size = (uint)sizeof(LaFile),
                path = scratch.Of(path),
                bytes = bytes == null ? null : scratch.Copy<byte>(bytes),
                length = (nuint)(bytes?.Length ?? 0),
            };
            Check(Native.la_reload(Handle, &file, 1));
        }

        /// <summary>Defines a personality from the RON that its file would hold. A saved game holds the definition.</summary>
        public void DefinePersonality(string name, string ron)
        {
            using Scratch scratch = default;
            Check(Native.la_define_personality(Handle, scratch.Of(name), scratch.Of(ron)));
        }

        /// <summary>Returns a saved game.</summary>
        public ReadOnlySpan<byte> Save()
        {
            nuint count = 0;
            while (true)
            {
                fixed (byte* bytes = saved)
                {
                    if (Fits(Native.la_save(Handle, bytes, (nuint)saved.Length, &count), ref saved, count))
                    {
                        return saved.AsSpan(0, (int)count);
                    }
                }
            }
        }

        /// <summary>Replaces all that is in play with a saved game. Handles that the game kept with the save are valid again.</summary>
        public void Load(ReadOnlySpan<byte> save)
        {
            fixed (byte* bytes = save)
            {
                Check(Native.la_load(Handle, bytes, (nuint)save.Length));
            }
            pending.Clear();
        }

        /// <summary>Has the game's job system share the work on agents. The delegate calls the job that it is given once on
        /// each of the threads that are to help, and returns when all those calls have returned.</summary>
        public void SetJobSystem(Action<Action> jobSystem)
        {
            Callback callback = new(new Job(jobSystem));
            Replace(ref jobCallback, callback, Native.la_set_job_system(Handle, Callback.JobSystem, callback.User));
        }

        /// <summary>Returns whether a call's result has fitted its buffer, and if not, makes the buffer large enough.</summary>
        private bool Fits<T>(Status status, ref T[] buffer, nuint needed)
        {
            if (status == Status.BufferTooSmall)
            {
                buffer = new T[needed + (needed / 4)];
                return false;
            }
            Check(status);
            return true;
        }

        private static LaValue NoValue() => new() { size = (uint)sizeof(LaValue) };

        private Value Read(Status status, LaValue* value)
        {
            Check(status);
            Value read = Value.Read(value);
            GC.KeepAlive(this);
            return read;
        }
    }
}
