namespace Lookalive
{
    public sealed unsafe partial class Stage
    {
        /// <summary>Returns the current problems, as a list of maps with <c>file</c>, <c>line</c>, <c>column</c>,
        /// <c>message</c> and <c>text</c>.</summary>
        public Value GetProblems()
        {
            LaValue problems = NoValue();
            return Read(Native.la_get_problems(Handle, &problems), &problems);
        }

        /// <summary>Returns an agent's inner state, as a map with <c>candidates</c>, <c>tasks</c>, <c>scripts</c>,
        /// <c>keys</c>, <c>goals</c> and <c>actions</c>.</summary>
        public Value Inspect(Thing agent)
        {
            LaValue insight = NoValue();
            return Read(Native.la_inspect(Handle, agent.Handle, &insight), &insight);
        }

        /// <summary>Returns <c>visible</c> if an agent could pick a target now, or else why not, such as <c>hidden</c>.</summary>
        public string Appraise(Thing agent, Thing target)
        {
            LaValue verdict = NoValue();
            return Read(Native.la_appraise(Handle, agent.Handle, target.Handle, &verdict), &verdict).Text!;
        }

        /// <summary>Returns a personality's fields, as a list of maps with <c>field</c>, <c>help</c>, <c>value</c>,
        /// <c>default</c> and <c>range</c>.</summary>
        public Value GetSettings(string personality)
        {
            using Scratch scratch = default;
            LaValue settings = NoValue();
            return Read(Native.la_get_settings(Handle, scratch.Of(personality), &settings), &settings);
        }

        /// <summary>Tries a value, written as RON, in one field of a personality. Null restores the file's value.</summary>
        public void Tune(string personality, string field, string? value)
        {
            using Scratch scratch = default;
            Check(Native.la_tune(Handle, scratch.Of(personality), scratch.Of(field), scratch.Of(value)));
        }

        /// <summary>Writes a personality's tuned values into its file.</summary>
        public void SaveTuning(string personality)
        {
            using Scratch scratch = default;
            Check(Native.la_save_tuning(Handle, scratch.Of(personality)));
        }
    }
}
