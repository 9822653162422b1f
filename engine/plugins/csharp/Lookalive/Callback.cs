using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Threading;

namespace Lookalive
{
    /// <summary>Tells Unity's IL2CPP, which looks only at the attribute's name, that native code calls a method.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>One of the game's delegates, and the static methods through which native code reaches it.</summary>
    internal sealed unsafe class Callback
    {
        internal static readonly Native.la_project_add_function_function_delegate Function = OnFunction;
        internal static readonly Native.la_project_add_sensor_sensor_delegate Sensor = OnSensor;
        internal static readonly Native.la_project_set_score_term_term_delegate ScoreTerm = OnScoreTerm;
        internal static readonly Native.la_project_set_asset_source_source_delegate AssetSource = OnAssetSource;
        internal static readonly Native.la_set_job_system_job_system_delegate JobSystem = OnJobSystem;
        internal static readonly Native.la_set_sight_raycast_delegate Raycast = OnRaycast;
        internal static readonly Native.la_set_sight_floor_delegate Floor = OnFloor;
        internal static readonly Native.la_set_sight_light_delegate Light = OnLight;

        /// <summary>Holds what this thread's latest callback has returned, until the library has copied it.</summary>
        [ThreadStatic]
        private static Scratch returned;

        private readonly object target;
        private GCHandle handle;
        private Exception? thrown;

        internal Callback(object target)
        {
            this.target = target;
            // A strong handle would keep a stage alive for ever once its delegate refers to the stage.
            handle = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~Callback() => handle.Free();

        internal void* User => (void*)GCHandle.ToIntPtr(handle);

        /// <summary>An exception cannot pass through native code, so it is thrown again once the call is over.</summary>
        internal Exception? TakeException() => thrown == null ? null : Interlocked.Exchange(ref thrown, null);

        private static Callback Of(void* user) => (Callback)GCHandle.FromIntPtr((IntPtr)user).Target;

        private static T Failed<T>(void* user, Exception exception, T result)
        {
            Interlocked.CompareExchange(ref Of(user).thrown, exception, null);
            return result;
        }

        private static LaValue Returning(in Value value)
        {
            returned.Dispose();
            return returned.Of(value);
        }

        [MonoPInvokeCallback(typeof(Native.la_project_add_function_function_delegate))]
        private static bool OnFunction(void* user, LaValue* arguments, nuint count, LaValue* result)
        {
            Value[] values = System.Buffers.ArrayPool<Value>.Shared.Rent((int)count);
            try
            {
                Value.Read(arguments, values.AsSpan(0, (int)count));
                *result = Returning(((ScriptFunction)Of(user).target)(values.AsSpan(0, (int)count)));
                return true;
            }
            catch (Exception exception)
            {
                *result = Returning(Scratch.Cleaned(exception.Message));
                return false;
            }
            finally
            {
                System.Buffers.ArrayPool<Value>.Shared.Return(values, clearArray: true);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_project_add_sensor_sensor_delegate))]
        private static bool OnSensor(void* user, LaValue* arguments, nuint count, LaValue* result)
        {
            try
            {
                *result = Returning(((Func<Thing, Value>)Of(user).target)(new Thing(count > 0 ? arguments->thing : 0)));
                return true;
            }
            catch (Exception exception)
            {
                return Failed(user, exception, false);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_project_set_score_term_term_delegate))]
        private static float OnScoreTerm(void* user, ulong agent, ulong target)
        {
            try
            {
                return ((Func<Thing, Thing, float>)Of(user).target)(new Thing(agent), new Thing(target));
            }
            catch (Exception exception)
            {
                return Failed(user, exception, 0f);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_project_set_asset_source_source_delegate))]
        private static byte* OnAssetSource(void* user, byte* path, nuint* length)
        {
            try
            {
                byte[]? bytes = ((Func<string, byte[]?>)Of(user).target)(Strings.Read(path)!);
                returned.Dispose();
                *length = (nuint)(bytes?.Length ?? 0);
                return bytes == null ? null : returned.Copy<byte>(bytes);
            }
            catch (Exception exception)
            {
                return (byte*)Failed(user, exception, IntPtr.Zero);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_set_job_system_job_system_delegate))]
        private static void OnJobSystem(void* user, void* job)
        {
            Job shared = (Job)Of(user).target;
            try
            {
                shared.Share(job);
            }
            catch (Exception exception)
            {
                Failed(user, exception, 0);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_set_sight_raycast_delegate))]
        private static bool OnRaycast(void* user, LaRay* ray)
        {
            try
            {
                return ((ISight)Of(user).target).IsBlocked(*(SightRay*)ray);
            }
            catch (Exception exception)
            {
                return Failed(user, exception, true);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_set_sight_floor_delegate))]
        private static bool OnFloor(void* user, Vector3* point)
        {
            try
            {
                Vector3? floor = ((ISight)Of(user).target).FloorNear(*point);
                *point = floor ?? *point;
                return floor.HasValue;
            }
            catch (Exception exception)
            {
                return Failed(user, exception, false);
            }
        }

        [MonoPInvokeCallback(typeof(Native.la_set_sight_light_delegate))]
        private static float OnLight(void* user, Vector3* point)
        {
            try
            {
                return ((ISight)Of(user).target).LightAt(*point) ?? float.NaN;
            }
            catch (Exception exception)
            {
                return Failed(user, exception, float.NaN);
            }
        }
    }

    /// <summary>Hands the engine's jobs to the game's job system, as one delegate that is made only once.</summary>
    internal sealed unsafe class Job
    {
        private readonly Action<Action> jobSystem;
        private readonly Action run;
        private void* current;

        internal Job(Action<Action> jobSystem) => (this.jobSystem, run) = (jobSystem, () => Native.la_run_job(current));

        internal void Share(void* job)
        {
            current = job;
            try
            {
                jobSystem(run);
            }
            finally
            {
                current = null;
            }
        }
    }
}
