// The game of the C example, in C#. The argument is the folder `engine/plugins/c/example`.

using System;
using System.Numerics;
using Lookalive;

const float FrameSeconds = 0.02f;

using Project project = Project.Open(args[0], Preset.Unity);
project.AddTask("walk_to");
project.AddFunction("rank", _ => "sergeant", isQuery: true);
using Stage stage = new(project, options: new StageOptions { BatchesRays = true });
stage.Logged += line => Console.WriteLine(line.Text);
stage.Looked += look => Console.WriteLine(
    $"{look.Time:F2} {stage.NameOf(look.Subject)} looks at {(look.About == Thing.None ? "nothing" : stage.NameOf(look.About))}");

Bone[] bones =
{
    new("Hips", -1, new Vector3(0, 1, 0), Quaternion.Identity),
    new("Spine", 0, new Vector3(0, 0.2f, 0), Quaternion.Identity),
    new("Neck", 1, new Vector3(0, 0.3f, 0), Quaternion.Identity),
    new("Head", 2, new Vector3(0, 0.1f, 0), Quaternion.Identity),
};
string[] morphNames = { "smile", "blink" };
using Skeleton skeleton = new(project, bones, morphNames);
Quaternion[] pose = Array.ConvertAll(bones, _ => Quaternion.Identity); // The game's animation goes here.
BoneRotation[] turned = new BoneRotation[skeleton.ChangedBoneCount];
MorphWeight[] morphs = new MorphWeight[skeleton.ChangedMorphCount];

Thing guard = stage.AddAgent(new ThingDesc { Name = "guard", AgentType = "guard" });
Thing player = stage.AddAgent(new ThingDesc { Name = "player" });
stage.AddTarget(new ThingDesc { Name = "lamp", Position = new Vector3(-2, 1.5f, 4), Importance = 3 });
stage.AddTarget(new ThingDesc { Name = "thief", Position = new Vector3(4, 1.5f, 9), Importance = 9 });

float guardZ = 0;
Placement[] placements = new Placement[1];
for (int frame = 1; frame <= 600; frame++)
{
    foreach (Assignment walk in stage.GetAssignments())
    {
        guardZ += (walk.Speed ?? 1) * FrameSeconds;
        if (walk.Goal?.Z - guardZ <= walk.Within)
        {
            stage.Finish(walk.Task);
        }
    }
    placements[0] = new Placement(guard, new Vector3(0, 0, guardZ), Quaternion.Identity);
    stage.SetTransforms(placements);
    stage.SetCamera(player, new Vector3(-1, 1.7f, 10), new Vector3(1, 0, guardZ - 10));
    stage.Advance(FrameSeconds);

    // The game's physics is a wall along x = 2, which ends at z = 7.
    Span<SightRay> rays = stage.TakeRays();
    foreach (ref SightRay ray in rays)
    {
        float share = (2 - ray.From.X) / (ray.To.X - ray.From.X);
        ray.IsBlocked = share > 0 && share < 1 && ray.From.Z + (share * (ray.To.Z - ray.From.Z)) < 7;
    }
    stage.AnswerRays(rays);

    skeleton.Aim(stage.GetGaze(guard), pose, turned, morphs);
    if (frame % 100 == 0)
    {
        Console.WriteLine($"bone {turned[^1].Bone} has y = {(int)(turned[^1].Rotation.Y * 1000)}, morph {morphs[0].Morph} has {(int)(morphs[0].Weight * 1000)}");
        stage.Load(stage.Save());
    }
}
