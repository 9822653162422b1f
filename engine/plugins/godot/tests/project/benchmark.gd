extends "case.gd"
## Prints what a character costs with a LookaliveAgent, and with LookAtModifier3D on head and eyes.

const COUNT = 200
const ROUNDS = 9
const FRAMES = 240


func compare():
	var times = {"none": [], "look_at": [], "lookalive": []}
	for turn in ROUNDS:
		for kind in times:
			var crowd = crowd_of(kind)
			await seconds(4)
			var began = Time.get_ticks_usec()
			await frames(FRAMES)
			times[kind].append(float(Time.get_ticks_usec() - began) / FRAMES / COUNT)
			if kind == "lookalive":
				var agents = crowd.find_children("*", "LookaliveAgent", true, false)
				var looking = agents.filter(func(it): return it.get_gaze_target() != null)
				check(looking.size() > COUNT / 2.0, looking.size())
			crowd.free()
	var medians = times.values().map(median)
	var added = [medians[1] - medians[0], medians[2] - medians[0]]
	print("Microseconds for each character in a frame, at %d characters:" % COUNT)
	print("  with no modifier       %6.2f" % medians[0])
	print("  LookAtModifier3D adds  %6.2f" % added[0])
	print("  LookaliveAgent adds    %6.2f, which is %.2f times as much" % [added[1], added[1] / added[0]])


func median(values):
	values.sort()
	return values[floori(values.size() / 2.0)]


## Walking characters in rows, in full detail, among walls and targets. They drift, as a crowd does.
func crowd_of(kind):
	Lookalive.full_detail_distance = 0
	var crowd = add(level, Node3D.new(), "Crowd")
	var lamps = []
	for index in 20:
		var at = Vector3(index % 5 * 8, 1.5, floori(index / 5.0) * 6 + 1)
		wall(at + Vector3(3, 0, 0), Vector3(2, 3, 0.2), crowd)
		lamps.append(add(crowd, LookaliveTarget.new() if kind == "lookalive" else Node3D.new(), "Lamp", at))
	var scene = load("res://person.tscn")
	for index in COUNT:
		var body = scene.instantiate()
		body.get_node("NavigationAgent3D").free()
		var skeleton = body.get_node("Skeleton3D")
		if kind != "lookalive":
			skeleton.get_node("LookaliveAgent").free()
		add(crowd, body, "Person", Vector3(index % 20 * 2, 0, floori(index / 20.0) * 2))
		body.rotation.y = index * 2.4
		body.get_node("AnimationPlayer").play("walk")
		body.create_tween().tween_property(body, "position", body.position + body.basis.z * 8, 9)
		for bone in ["Head", "LeftEye", "RightEye"] if kind == "look_at" else []:
			var modifier = add(skeleton, LookAtModifier3D.new(), "LookAt")
			modifier.bone_name = bone
			modifier.target_node = modifier.get_path_to(lamps[index % 20])
	return crowd
