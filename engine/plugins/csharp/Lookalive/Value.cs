using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Lookalive
{
    /// <summary>A value as scripts have them. A vector is converted as a position is. A number is not converted, so a
    /// length in a value is in metres. The default is no value, which a script sees as <c>()</c>.</summary>
    public readonly struct Value
    {
        private readonly Value[]? items;
        private readonly string[]? keys;

        private Value(ValueKind kind, long integer = 0, double number = 0, string? text = null, Vector3 vector = default,
            Thing thing = default, Value[]? items = null, string[]? keys = null)
        {
            (Kind, WholeNumber, Number, Text, Vector, Thing) = (kind, integer, number, text, vector, thing);
            (this.items, this.keys) = (items, keys);
        }

        /// <summary>Which of the other properties is set.</summary>
        public ValueKind Kind { get; }

        /// <summary>A flag.</summary>
        public bool Flag => WholeNumber != 0;

        /// <summary>A whole number.</summary>
        public long WholeNumber { get; }

        /// <summary>A number, whole or not.</summary>
        public double Number { get; }

        /// <summary>A text.</summary>
        public string? Text { get; }

        /// <summary>A vector.</summary>
        public Vector3 Vector { get; }

        /// <summary>A thing.</summary>
        public Thing Thing { get; }

        /// <summary>The items of a list, or the values of a map.</summary>
        public ReadOnlySpan<Value> Items => items;

        /// <summary>The keys of a map, in the order of <see cref="Items"/>.</summary>
        public IReadOnlyList<string> Keys => keys ?? Array.Empty<string>();

        /// <summary>A map's value for a key, or no value.</summary>
        public Value this[string key] => keys != null && Array.IndexOf(keys, key) is int index and >= 0 ? items![index] : default;

        /// <summary>Makes a flag.</summary>
        public static implicit operator Value(bool flag) => new(ValueKind.Flag, flag ? 1 : 0);

        /// <summary>Makes a whole number.</summary>
        public static implicit operator Value(long number) => new(ValueKind.Integer, number, number);

        /// <summary>Makes a number.</summary>
        public static implicit operator Value(double number) => new(ValueKind.Number, number: number);

        /// <summary>Makes a text, or no value from null.</summary>
        public static implicit operator Value(string? text) => text == null ? default : new Value(ValueKind.Text, text: text);

        /// <summary>Makes a vector.</summary>
        public static implicit operator Value(Vector3 vector) => new(ValueKind.Vector, vector: vector);

        /// <summary>Makes a thing, or no value from <see cref="Thing.None"/>.</summary>
        public static implicit operator Value(Thing thing) => thing == Thing.None ? default : new Value(ValueKind.Thing, thing: thing);

        /// <summary>Makes a list.</summary>
        public static Value List(params Value[] items) => new(ValueKind.List, items: items);

        /// <summary>Makes a map.</summary>
        public static Value Map(IReadOnlyDictionary<string, Value> entries) =>
            new(ValueKind.Map, items: entries.Values.ToArray(), keys: entries.Keys.ToArray());

        internal static unsafe void Read(LaValue* from, Span<Value> to)
        {
            for (int index = 0; index < to.Length; index++)
            {
                to[index] = Read(from + index);
            }
        }

        internal static unsafe Value Read(LaValue* value)
        {
            if (value == null)
            {
                return default;
            }
            ValueKind kind = (ValueKind)value->kind;
            Value[]? items = value->count == 0 ? null : new Value[value->count];
            string[]? keys = items == null || kind != ValueKind.Map ? null : new string[value->count];
            Read(value->items, items);
            for (int index = 0; index < keys?.Length; index++)
            {
                keys[index] = Strings.Read(value->items[index].key)!;
            }
            double number = kind == ValueKind.Integer ? value->integer : value->number;
            return new Value(kind, value->integer, number, Strings.Read(value->text), value->vector, new Thing(value->thing), items, keys);
        }
    }
}
