using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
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
            // Every exception is taken, so that none is left over for a later call.
            Exception? first = null;
            foreach (Callback callback in Callbacks)
            {
                Exception? thrown = callback.TakeException();
                first ??= thrown;
            }
            if (first != null)
            {
                ExceptionDispatchInfo.Throw(first);
            }
            LookaliveException.ThrowUnlessOk(status);
        }

        /// <summary>Lets go of the callback that a call has replaced, and keeps the new one.</summary>
        private protected void Replace(ref Callback? kept, Callback? callback, Status status)
        {
            if (status == Status.Ok)
            {
                Callbacks.Remove(kept!);
                kept = callback;
                if (callback != null)
                {
                    Callbacks.Add(callback);
                }
            }
            Check(status);
        }

        private protected unsafe void* Keep(object target)
        {
            Callback callback = new(target);
            Callbacks.Add(callback);
            return callback.User;
        }
    }
}
