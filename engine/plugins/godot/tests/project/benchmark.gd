extends "case.gd"
## Prints what a character costs with a LookaliveAgent, and with LookAtModifier3D on head and eyes.

const COUNT = 200
const ROUNDS = 11
const FRAMES = 240


func compare():
	var times = {"none": [], "look_at": [], "lookalive": [], "no_rays": []}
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
			if kind == "look_at":
				var skeleton = crowd.get_node("Person/Skeleton3D")
				var face = await drawn_direction(skeleton, "Head")
				near(
					degrees(
						face,
						(
							crowd.get_node("Lamp").position
							- skeleton.global_position
							- Vector3.UP * 1.4
						)
					),
					0,
					5
				)
				await frames(1)
			crowd.free()
	# The machine's speed drifts, so each crowd is set beside the plain crowd of its own round.
	var added = {}
	for kind in times:
		added[kind] = median(
			range(ROUNDS).map(func(turn): return times[kind][turn] - times.none[turn])
		)
	var plain_cost = median(times.none)
	print("At %d characters, one with no modifier takes %.1f µs a frame." % [COUNT, plain_cost])
	print("modifier     adds µs  ratio  whole character µs  ratio")
	for kind in times.keys().slice(1):
		var whole = plain_cost + added[kind]
		var ratios = [added[kind] / added.look_at, whole / (plain_cost + added.look_at)]
		print("%-12s %7.1f %6.2f %19.1f %6.2f" % [kind, added[kind], ratios[0], whole, ratios[1]])


func median(values):
	values.sort()
	return values[floori(values.size() / 2.0)]


## Walking characters in rows, in full detail, among walls and targets. They drift, as a crowd does.
func crowd_of(kind):
	Lookalive.full_detail_distance = 0
	var crowd = add(level, Node3D.new(), "Crowd")
	var is_ours = kind in ["lookalive", "no_rays"]
	var lamps = []
	for index in 20:
		var at = Vector3(index % 5 * 8, 1.5, floori(index / 5.0) * 6 + 1)
		wall(at + Vector3(3, 0, 0), Vector3(2, 3, 0.2), crowd)
		lamps.append(add(crowd, LookaliveTarget.new() if is_ours else Node3D.new(), "Lamp", at))
	var scene = load("res://person.tscn")
	for index in COUNT:
		var body = scene.instantiate()
		body.get_node("NavigationAgent3D").free()
		var skeleton = body.get_node("Skeleton3D")
		skeleton.get_node("LookaliveAgent").sight_mask = int(kind == "lookalive")
		if not is_ours:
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
