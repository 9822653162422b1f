using System;
using System.Collections.Generic;
using System.Numerics;

namespace Lookalive
{
    /// <summary>A function of the game's that scripts can call. An exception stops the script, and is shown at the call.</summary>
    public delegate Value ScriptFunction(ReadOnlySpan<Value> arguments);

    /// <summary>A game's axes and units. Every position, length and rotation that crosses the interface is converted.</summary>
    public readonly unsafe struct Convention
    {
        internal readonly LaConvention Raw;

        /// <summary>Makes the convention of a well-known engine.</summary>
        public Convention(Preset preset)
        {
            LaConvention raw = new() { size = (uint)sizeof(LaConvention) };
            LookaliveException.ThrowUnlessOk(Native.la_convention_preset((uint)preset, &raw));
            Raw = raw;
        }

        /// <summary>Makes any convention. <paramref name="forward"/> is the direction that a thing with no rotation faces.</summary>
        public Convention(bool isLeftHanded, bool isZUp, Vector3 forward, float metresPerUnit) => Raw = new LaConvention
        {
            size = (uint)sizeof(LaConvention),
            is_left_handed = isLeftHanded,
            is_z_up = isZUp,
            forward = forward,
            metres_per_unit = metresPerUnit,
        };

        /// <summary>Makes the convention of a well-known engine.</summary>
        public static implicit operator Convention(Preset preset) => new(preset);
    }

    /// <summary>A designer's files, and what the game adds for those files to use. A stage takes a copy of the project, so
    /// add everything first. No callback may call a project or a stage.</summary>
    public sealed unsafe class Project : NativeObject
    {
        private Project(Status status, ulong handle)
        {
            LookaliveException.ThrowUnlessOk(status);
            Handle = handle;
        }

        /// <summary>Opens the nearest folder at or above a path that holds <c>configs/</c>.</summary>
        public static Project Open(string path, Convention convention)
        {
            using Scratch scratch = default;
            ulong handle = 0;
            return new Project(Native.la_project_open(scratch.Of(path), &convention.Raw, &handle), handle);
        }

        /// <summary>Creates a project from files that are packed into the game, by their paths from the project's folder.</summary>
        public static Project FromFiles(IReadOnlyCollection<KeyValuePair<string, byte[]>> files, Convention convention)
        {
            using Scratch scratch = default;
            LaFile* all = scratch.Allocate<LaFile>(files.Count);
            nuint count = 0;
            foreach ((string path, byte[] bytes) in files)
            {
                all[count++] = new LaFile { size = (uint)sizeof(LaFile), path = scratch.Of(path), bytes = scratch.Copy<byte>(bytes), length = (nuint)bytes.Length };
            }
            ulong handle = 0;
            return new Project(Native.la_project_from_files(all, count, &convention.Raw, &handle), handle);
        }

        /// <summary>Has the game's asset system supply the levels, characters and models that the files name.</summary>
        public void SetAssetSource(Func<string, byte[]?> read) =>
            Check(Native.la_project_set_asset_source(Handle, Callback.AssetSource, Keep(read)));

        /// <summary>Has the game carry out every task of this name, through <see cref="Stage.GetAssignments"/>.</summary>
        public void AddTask(string name)
        {
            using Scratch scratch = default;
            Check(Native.la_project_add_task(Handle, scratch.Of(name)));
        }

        /// <summary>Adds a sensor, which gets the agent, or <see cref="Thing.None"/> for a global key.</summary>
        public void AddSensor(string name, Func<Thing, Value> sensor)
        {
            using Scratch scratch = default;
            Check(Native.la_project_add_sensor(Handle, scratch.Of(name), Callback.Sensor, Keep(sensor)));
        }

        /// <summary>Adds a function for scripts. A query changes nothing, so sensors' scripts may call it too.</summary>
        public void AddFunction(string name, ScriptFunction function, bool isQuery = false)
        {
            using Scratch scratch = default;
            Check(Native.la_project_add_function(Handle, scratch.Of(name), isQuery, Callback.Function, Keep(function)));
        }

        /// <summary>Sets the points of interest that an agent has in a target. The term is called on any of a stage's threads.</summary>
        public void SetScoreTerm(Func<Thing, Thing, float> term) =>
            Check(Native.la_project_set_score_term(Handle, Callback.ScoreTerm, Keep(term)));
    }
}
