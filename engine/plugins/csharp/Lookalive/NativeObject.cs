using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Lookalive
{
    /// <summary>A call that the engine has refused. The call has changed nothing.</summary>
    public sealed class LookaliveException : Exception
    {
        internal LookaliveException(Status status, string message) : base(message) => Status = status;

        /// <summary>What kind of refusal this is.</summary>
        public Status Status { get; }

        internal static unsafe void ThrowUnlessOk(Status status)
        {
            if (status != Status.Ok)
            {
                throw new LookaliveException(status, Marshal.PtrToStringUTF8((IntPtr)Native.la_last_error()));
            }
        }
    }

    /// <summary>Owns a project, a stage or a skeleton in the native library.</summary>
    public abstract class NativeObject : IDisposable
    {
        private protected NativeObject()
        {
        }

        /// <summary>Frees an object that was never disposed.</summary>
        ~NativeObject() => Native.la_destroy(Handle);

        internal ulong Handle { get; private protected set; }

        /// <summary>The callbacks that the native object may call, which this list keeps alive.</summary>
        internal List<Callback> Callbacks { get; } = new();

        /// <summary>Frees the native object. Any later call throws <see cref="ObjectDisposedException"/>.</summary>
        public void Dispose()
        {
            if (Handle != 0)
            {
                LookaliveException.ThrowUnlessOk(Native.la_destroy(Handle));
                Handle = 0;
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>Throws for a call that has failed, or whose callback has thrown. Calling this after a native call
        /// also keeps the finalizer from running during that call.</summary>
        internal void Check(Status status)
        {
            if (Handle == 0 && status == Status.StaleHandle)
            {
                throw new ObjectDisposedException(GetType().Name);
            }
            LookaliveException.ThrowUnlessOk(status);
            foreach (Callback callback in Callbacks)
            {
                callback.Rethrow();
            }
        }

        private protected unsafe void* Keep(object target)
        {
            Callback callback = new(target);
            Callbacks.Add(callback);
            return callback.User;
        }
    }
}
