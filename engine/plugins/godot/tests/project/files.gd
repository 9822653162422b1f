extends "case.gd"
## Files reload, and mistakes are reported once.


func a_saved_personality_takes_effect():
	var liking = '(pick: Ranked(highest: 1), detection_interval_idle: 0.2, likes: {"%s": 50})'
	write("configs/personalities/fan.ron", liking % "red")
	var ada = person("Ada", Vector3.ZERO, {personality = "fan"})
	var red = target("Red", Vector3(2, 1.5, 4))
	var blue = target("Blue", Vector3(-2, 1.5, 4))
	red.tags = ["red", ""]
	blue.tags = ["blue"]
	var reloads = []
	Lookalive.file_reloaded.connect(func(path, ok): reloads.append([path.get_file(), ok]))
	await seconds(3)
	equal(await history(3, ada.get_gaze_target), [red])

	write("configs/personalities/fan.ron", "\ufeff(\r\n  likes: {},\r\n  captur: 1)")
	await eventually(func(): return reloads == [["fan.ron", false]])
	expect_errors(["res://lookalive/configs/personalities/fan.ron:3 | "])
	equal(await history(3, ada.get_gaze_target), [red])

	write("configs/personalities/fan.ron", liking % "blue")
	await eventually(func(): return reloads.back() == ["fan.ron", true])
	await seconds(3)
	equal(await history(3, ada.get_gaze_target), [blue])


func a_missing_file_is_one_message_until_it_is_written():
	var ada = person("Ada", Vector3.ZERO, {personality = "calm", rhai_script = "greet"})
	var bo = person("Bo", Vector3.RIGHT * 9, {personality = "calm", agent_type = "guard"})
	var lamp = target("Lamp", Vector3(0, 1.5, 3))
	var lines = []
	ada.said.connect(func(text): lines.append(text))
	check(lamp in await history(10, ada.get_gaze_target))
	expect_errors(["no personality named `calm`", "no script named `greet`", "no agent type named"])

	write("configs/personalities/calm.ron", "()")
	write("configs/agent_types/guard.ron", '(data: {"rank": 3}, character: "gone.glb")')
	write("scripts/greet.rhai", 'me.say("Hello", 1);')
	await eventually(func(): return Lookalive.get_problems().is_empty() and lines == ["Hello"])
	equal([ada.get_current_personality(), bo.get_data("rank")], ["calm", 3])

	ada.personality = "clam"
	await frames(3)
	expect_errors(["did you mean `calm`"])
	equal(ada.get_current_personality(), "calm")


func a_failing_script_names_its_line():
	write("scripts/bad.rhai", 'wait(0.1);\nme.play("dance");\nme.walk_to("Nowhere");')
	write("scripts/dance.rhai", 'loop { wait(me.play("dance")); }')
	person("Ada", Vector3.ZERO, {rhai_script = "bad"})
	await seconds(1)
	expect_errors(["res://lookalive/scripts/bad.rhai:3 | "])
	person("Bo", Vector3.ZERO, {rhai_script = "dance"})
	await seconds(1)
	expect_errors(["no animation, state or one-shot named `dance`"])


func a_skeleton_without_a_head_is_one_message():
	var skeleton = add(level, Skeleton3D.new(), "Door")
	skeleton.add_bone("hinge")
	var agent = add(skeleton, LookaliveAgent.new(), "LookaliveAgent")
	await seconds(1)
	add(skeleton, Node3D.new(), "Handle")
	await seconds(1)
	expect_errors(["/root/Level/Door/LookaliveAgent: no head was found"])
	agent.head_bone = "Head"
	await frames(2)
	expect_errors(["no bone named `Head`"])
	add(level, LookaliveAgent.new(), "Loose")
	await frames(2)
	expect_errors(["only as the child of a Skeleton3D"])


func bad_calls_are_reported_and_change_nothing():
	var ada = person("Ada")
	var ring = []
	ring.append(ring)
	var loose = LookaliveAgent.new()
	ada.set_gaze_override(3)
	ada.talk_with(target("Lamp", Vector3.ONE))
	ada.set_data("ring", ring)
	loose.get_gaze_target()
	Lookalive.make_sound(Vector3(NAN, 0, 0), 1)
	Lookalive.add_task("look_at", print)
	equal(Lookalive.load_game(PackedByteArray([1, 2])), ERR_INVALID_DATA)
	equal(await ada.walk_to("Lamb").finished, false)
	var causes = ["neither a Node3D", "is a target", "32 deep", "not in a running scene", "NaN"]
	expect_errors(causes + ["cannot take it over", "load_game", "did you mean `Lamp`"])
	ring.clear()
	loose.free()
	ada.get_character_body().position = Vector3.ONE * 1e9
	await frames(3)
	ada.get_character_body().position = Vector3.ZERO
	equal(await ada.gaze_at("Lamp", 0.5).finished, true)
