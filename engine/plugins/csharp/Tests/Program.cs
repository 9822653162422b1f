// Tests of the C# package. The program ends with an exception if one fails.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading.Tasks;
using Lookalive;

FramesMakeNoGarbage();
RefusalsAreExceptions();
ValuesKeepTheirShape();
CallbacksOutliveTheirProjectAndMayThrow();
ToolsShowAndTune();
Console.WriteLine("passed");

static void Assert(bool holds, [CallerLineNumber] int line = 0)
{
    if (!holds)
    {
        throw new InvalidOperationException($"The assertion on line {line} failed.");
    }
}

static T Throws<T>(Action call) where T : Exception
{
    try
    {
        call();
    }
    catch (T exception)
    {
        return exception;
    }
    throw new InvalidOperationException($"No {typeof(T)} was thrown.");
}

static Project WithScript(string script) => Project.FromFiles(
    new Dictionary<string, byte[]>
    {
        ["configs/agent_types/own.ron"] = Encoding.UTF8.GetBytes("(script: \"own\", sensors: [\"own\"])"),
        ["configs/sensors/own.ron"] = Encoding.UTF8.GetBytes("(keys: [(key: \"health\", sense: HostValue(\"health\"))])"),
        ["scripts/own.rhai"] = Encoding.UTF8.GetBytes(script),
    },
    Preset.Godot);

static void FramesMakeNoGarbage()
{
    using Project project = WithScript("loop { wait(me.drink(\"ale\", gold(1))); me.express(\"joy\", 0.3); wait(me.say(\"Hi\", 0.3)); me.sense(\"health\"); }");
    project.AddTask("drink");
    project.AddSensor("health", _ => 5);
    project.AddFunction("gold", arguments => arguments[0].WholeNumber + 1);
    project.SetScoreTerm((_, _) => 1);
    using Stage stage = new(project, options: new StageOptions { BatchesRays = true });
    Bone[] bones = { new("neck", -1, Vector3.UnitY, Quaternion.Identity), new("head", 0, Vector3.UnitY, Quaternion.Identity) };
    using Skeleton skeleton = new(project, bones);
    Thing[] agents = Enumerable.Range(0, 40).Select(_ => stage.AddAgent(new ThingDesc { AgentType = "own" })).ToArray();
    (Placement[] placements, Gaze[] gazes) = (new Placement[agents.Length], new Gaze[agents.Length]);
    (Quaternion[] pose, BoneRotation[] turned) = (new[] { Quaternion.Identity, Quaternion.Identity }, new BoneRotation[2]);
    (int looks, int said, int drinks, int rays, int expressions) = (0, 0, 0, 0, 0);
    stage.Looked += look => looks += look.About == Thing.None ? 0 : 1;
    stage.Said += speech => said += speech.Text == "Hi" ? 1 : 0;
    stage.Logged += line => throw new InvalidOperationException(line.Text);
    byte[] start = stage.Save().ToArray();
    long before = 0;
    for (int frame = 0; frame < 600; frame++)
    {
        // The second half repeats the first, which has grown the buffers and met each name once.
        if (frame == 300)
        {
            stage.Load(start);
            before = GC.GetAllocatedBytesForCurrentThread();
        }
        for (int index = 0; index < agents.Length; index++)
        {
            placements[index] = new Placement(agents[index], new Vector3(index % 8 * 2, 0, index / 8 * 2), Quaternion.Identity);
        }
        stage.SetTransforms(placements);
        stage.Advance(0.02f);
        Span<SightRay> wanted = stage.TakeRays();
        rays += wanted.Length;
        stage.AnswerRays(wanted);
        foreach (Assignment drink in stage.GetAssignments())
        {
            drinks += drink.Name == "drink" && drink.Arguments[0].Text == "ale" && drink.Arguments[1].Number == 2 ? 1 : 0;
            stage.Finish(drink.Task);
        }
        stage.GetGazes(agents, gazes);
        Assert(stage.GetNearGazes().Length == agents.Length && gazes[7].Agent == agents[7]);
        skeleton.Aim(gazes[7], pose, turned, default);
        expressions += stage.GetExpressions(agents[0]).Length;
        stage.Sound(agents[0], 0.1f, "step");
    }
    Assert(GC.GetAllocatedBytesForCurrentThread() == before);
    Assert(looks > 40 && said > 400 && drinks > 400 && rays > 1000 && expressions > 100);
}

static void RefusalsAreExceptions()
{
    using Project project = WithScript("");
    Stage stage = new(project);
    Thing ada = stage.AddAgent(new ThingDesc { Name = "Zoë" });
    Assert(stage.Find("Zoë") == ada && stage.Find("Bo") == Thing.None && stage.NameOf(ada) == "Zoë");
    LookaliveException taken = Throws<LookaliveException>(() => stage.AddTarget(new ThingDesc { Name = "Zoë" }));
    Assert(taken.Status == Status.NameTaken && taken.Message.Contains("Zoë", StringComparison.Ordinal));
    Assert(Throws<LookaliveException>(() => stage.Load(new byte[9])).Status == Status.SaveDamaged);
    Assert(Throws<LookaliveException>(() => stage.SetTransforms(new Placement[1])).Status == Status.WrongSize);
    Throws<ArgumentException>(() => stage.Find("a\0b"));
    Throws<ArgumentException>(() => stage.GetGazes(new[] { ada, ada }, new Gaze[1]));
    stage.Remove(ada);
    Assert(Throws<LookaliveException>(() => stage.GetGaze(ada)).Status == Status.StaleHandle);
    stage.Dispose();
    stage.Dispose();
    Throws<ObjectDisposedException>(stage.Step);
}

static void ValuesKeepTheirShape()
{
    using Project project = WithScript("on(\"news\", |data| print(data.list[1])); print(me.sense(\"health\"));");
    project.AddSensor("health", _ => 0.5);
    using Stage stage = new(project);
    List<string?> lines = new();
    stage.Logged += line => lines.Add(line.Text);
    Thing ada = stage.AddAgent(new ThingDesc { AgentType = "own" });
    Value data = Value.Map(new Dictionary<string, Value> { ["list"] = Value.List(true, "é", 3, new Vector3(1, 2, 3), ada) });
    stage.SetData(ada, data);
    ReadOnlySpan<Value> back = stage.GetData(ada)["list"].Items;
    Assert(back[0].Flag && back[1].Text == "é" && back[2].WholeNumber == 3 && back[3].Vector == new Vector3(1, 2, 3) && back[4].Thing == ada);
    stage.Step();
    stage.Emit("news", data);
    stage.Advance(0.1f);
    Assert(string.Join(" ", lines) == "0.5 é" && stage.Sense(ada, "health").Number == 0.5);

    TaskId first = stage.Queue(ada, "idle", 0.1);
    TaskId second = stage.Queue(ada, "look_at", new Vector3(1, 1, -1), 1);
    stage.Modify(second, "timeout", 0.1);
    stage.WaitFor(second, first);
    lines.Clear();
    stage.TaskChanged += task => lines.Add($"{task.Name} {task.State}");
    stage.Advance(0.25f);
    Assert(string.Join(", ", lines) == "idle Started, idle Succeeded, look_at Started, look_at Failed");
}

static void CallbacksOutliveTheirProjectAndMayThrow()
{
    Stage stage = null!;
    [MethodImpl(MethodImplOptions.NoInlining)]
    void Create()
    {
        using Project project = WithScript("wait(0.1); pay();");
        project.AddFunction("pay", _ => stage.Time);
        project.AddSensor("health", _ => throw new FormatException());
        stage = new Stage(project);
    }
    Create();
    GC.Collect();
    GC.WaitForPendingFinalizers();
    Thing ada = stage.AddAgent(new ThingDesc { AgentType = "own" });
    stage.Advance(0.2f);
    Assert(stage.GetProblems().Items[0]["message"].Text!.Contains("a callback cannot call", StringComparison.Ordinal));
    Throws<FormatException>(() => stage.Sense(ada, "health"));

    Thing lamp = stage.AddTarget(new ThingDesc { Position = new Vector3(0, 1.6f, -3) });
    Assert(stage.Sees(ada, lamp));
    stage.SetSight(new Fog());
    Assert(!stage.Sees(ada, lamp) && stage.Sees(ada, new Vector3(0, 1.6f, -1)));
    int jobs = 0;
    stage.SetJobSystem(job => jobs += Parallel.For(0, 2, _ => job()).IsCompleted ? 1 : 0);
    for (int index = 0; index < 200; index++)
    {
        stage.AddAgent(new ThingDesc { Position = new Vector3(index, 0, 9) });
    }
    stage.Advance(0.1f);
    Assert(jobs > 0);
    stage.Dispose();
}

static void ToolsShowAndTune()
{
    using Project project = WithScript("");
    using Stage stage = new(project, options: new StageOptions { Explain = true });
    stage.DefinePersonality("keen", "(pick: Ranked(highest: 1))");
    Thing ada = stage.AddAgent(new ThingDesc { Personality = "keen" });
    Thing lamp = stage.AddTarget(new ThingDesc { Name = "lamp", Position = new Vector3(0, 1.6f, -3) });
    for (int frame = 0; frame < 10; frame++)
    {
        stage.Advance(0.2f);
    }
    Assert(stage.Inspect(ada)["candidates"].Items[0]["name"].Text == "lamp" && stage.Appraise(ada, lamp) == "visible");
    Assert(stage.LastSeen(ada, lamp) == new Vector3(0, 1.6f, -3));
    stage.Tune("keen", "capture", "0.25");
    Assert(stage.GetSettings("keen").Items.ToArray().Single(row => row["field"].Text == "capture")["value"].Text == "0.25");
}

internal sealed class Fog : ISight
{
    public bool IsBlocked(in SightRay ray) => Vector3.Distance(ray.From, ray.To) > 2;
}
