using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Lookalive
{
    /// <summary>Native memory for the arguments of one call, so that a call makes no garbage.</summary>
    internal unsafe struct Scratch : IDisposable
    {
        private const int HeaderBytes = 16;
        private const int MaxDepth = 32;
        private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

        /// <summary>The newest block. Each block begins with a pointer to the block before it.</summary>
        private IntPtr last;

        public void Dispose()
        {
            while (last != IntPtr.Zero)
            {
                IntPtr block = last;
                last = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }

        /// <summary>Returns a text that can be passed on whatever it holds.</summary>
        internal static string Cleaned(string text) => Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text)).Replace('\0', '\u2400');

        internal T* Allocate<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(HeaderBytes + (count * sizeof(T))));
            *(IntPtr*)block = last;
            last = block;
            return (T*)(block + HeaderBytes);
        }

        internal T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            T* copy = Allocate<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            return copy;
        }

        internal byte* Of(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0', StringComparison.Ordinal))
            {
                throw new ArgumentException("A text cannot contain the character U+0000.", nameof(text));
            }
            int length = Strict.GetByteCount(text);
            byte* bytes = Allocate<byte>(length + 1);
            bytes[Strict.GetBytes(text, new Span<byte>(bytes, length))] = 0;
            return bytes;
        }

        internal byte** Of(IReadOnlyList<string>? texts)
        {
            byte** all = (byte**)Allocate<IntPtr>(texts?.Count ?? 0);
            for (int index = 0; index < texts?.Count; index++)
            {
                all[index] = Of(texts[index]);
            }
            return all;
        }

        internal LaValue* Of(ReadOnlySpan<Value> values, IReadOnlyList<string>? keys = null, int depth = 0)
        {
            if (depth > MaxDepth)
            {
                throw new ArgumentException("A value is nested too deeply, or contains itself.", nameof(values));
            }
            LaValue* all = Allocate<LaValue>(values.Length);
            for (int index = 0; index < values.Length; index++)
            {
                all[index] = Of(values[index], depth);
                all[index].key = Of(keys?[index]);
            }
            return all;
        }

        internal LaValue Of(in Value value, int depth = 0) => new()
        {
            size = (uint)sizeof(LaValue),
            kind = (uint)value.Kind,
            integer = value.WholeNumber,
            number = value.Number,
            text = Of(value.Text),
            vector = value.Vector,
            thing = value.Thing.Handle,
            items = value.Items.IsEmpty ? null : Of(value.Items, value.Kind == ValueKind.Map ? value.Keys : null, depth + 1),
            count = (nuint)value.Items.Length,
        };
    }

    /// <summary>Reads the library's texts. A short text that comes again is the same string, so names make no garbage.</summary>
    internal static unsafe class Strings
    {
        private const int MaxCachedBytes = 128;
        private static readonly string?[] Cache = new string?[4096];

        internal static string? Read(byte* text)
        {
            if (text == null)
            {
                return null;
            }
            int length = 0;
            uint hash = 0;
            for (; text[length] != 0; length++)
            {
                hash = unchecked((hash * 31) + text[length]);
            }
            ReadOnlySpan<byte> bytes = new(text, length);
            if (length > MaxCachedBytes)
            {
                return Encoding.UTF8.GetString(bytes);
            }
            Span<char> characters = stackalloc char[MaxCachedBytes];
            characters = characters[..Encoding.UTF8.GetChars(bytes, characters)];
            ref string? slot = ref Cache[hash % Cache.Length];
            return slot is string cached && characters.SequenceEqual(cached) ? cached : slot = new string(characters);
        }
    }
}
