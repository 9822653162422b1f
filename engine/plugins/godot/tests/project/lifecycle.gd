extends "case.gd"
## Pause, time scale, interpolation, and nodes that come and go.


func time_follows_pause_and_time_scale():
	var ada = person("Ada")
	ada.walk_to(Vector3(0, 0, 50))
	await seconds(1)
	paused = true
	await frames(1)
	var state = func():
		return [Lookalive.get_time(), ada.get_gaze_point(), ada.get_character_body().position]
	equal((await history(1, state)).size(), 1)
	paused = false
	Engine.time_scale = 0.25
	await frames(2)
	var before = state.call()
	await seconds(4)
	near(Lookalive.get_time() - before[0], 1, 0.04)
	near(ada.get_character_body().position.z - before[2].z, 1.4, 0.05)
	paused = true
	Lookalive.play_while_paused = true
	check((await history(1, Lookalive.get_time)).size() > 10)


func a_reparented_node_keeps_its_mind_and_a_freed_one_goes():
	var ada = person("Ada")
	var bo = person("Bo", Vector3(0, 0, 3))
	ada.set_data("gold", 7)
	var look = ada.gaze_at(bo, 5)
	await seconds(1)
	ada.get_character_body().reparent(add(level, Node3D.new(), "Cart", Vector3.ONE))
	await seconds(1)
	equal([ada.get_data("gold"), ada.get_gaze_target(), look.is_done()], [7, bo, false])

	var walk = bo.walk_to(Vector3(9, 0, 9))
	await seconds(1)
	bo.get_character_body().queue_free()
	equal(await walk.finished, false)
	await frames(2)
	equal([look.is_done(), ada.get_gaze_target(), Lookalive.find_thing("Bo")], [true, null, null])
	var cy = person("Cy", Vector3(0, 0, 3))
	cy.walk_to(Vector3(9, 0, 9))
	await seconds(1)
	cy.get_parent().free()
	await seconds(1)


func nodes_of_one_name_are_told_apart():
	var first = person("Guard")
	level = add(level, Node3D.new(), "East")
	var second = person("Guard", Vector3.RIGHT * 3)
	first.set_data("post", 1)
	second.set_data("post", 2)
	equal(
		["Guard", second.get_path()].map(func(it): return Lookalive.find_thing(it)), [first, second]
	)
	first.get_character_body().free()
	var save = Lookalive.save_game()
	Lookalive.restart()
	equal([Lookalive.find_thing("Guard"), second.get_data("post")], [second, null])
	Lookalive.load_game(save)
	equal(second.get_data("post"), 2)


func a_new_scene_starts_at_time_zero():
	write("scripts/cue.rhai", 'at(1); me.say("Now", 1); me.bow();')
	Lookalive.add_task("bow", func(task): task.get_agent().set_data("bowed", true))
	person("Ada", Vector3.ZERO, {rhai_script = "cue"}).get_character_body().owner = level
	level.set_editable_instance(level.get_node("Ada"), true)
	var scene = PackedScene.new()
	scene.pack(level)
	for visit in 2:
		await seconds(3)
		change_scene_to_packed(scene)
		await scene_changed
		var ada = Lookalive.find_thing("Ada")
		equal(ada.get_data("bowed"), null)
		await ada.said
		near(Lookalive.get_time(), 1, 0.05)
		await frames(4)
		equal(ada.get_data("bowed"), true)


func the_look_is_steady_under_physics_interpolation():
	write("configs/personalities/default.ron", STARE)
	physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var ada = person("Ada")
	var body = ada.get_character_body()
	var step = func():
		body.position.x += 0.1
		body.rotation.y -= 0.01
	physics_frame.connect(step)
	var spot = Vector3(0, 1.6, 6)
	ada.set_gaze_override(spot)
	await seconds(2)
	var last = null
	for frame in 60:
		var eye = await drawn_direction(ada.get_parent(), "LeftEye")
		var drawn = body.get_global_transform_interpolated()
		near(ada.get_eye_position().x, drawn.origin.x, 0.02)
		near(degrees(eye, spot - drawn * Vector3(0, 1.6, 0)), 0, 2)
		if last != null:
			near(drawn.origin.x - last, 1.0 / 60, 0.002)
		last = drawn.origin.x
	physics_frame.disconnect(step)


func a_character_is_made_on_another_thread():
	var make = func():
		var body = load("res://person.tscn").instantiate()
		body.get_node("Skeleton3D/LookaliveAgent").tags = ["guest"]
		body.get_node("Skeleton3D/LookaliveAgent").importance = 4
		return body
	var thread = Thread.new()
	thread.start(make)
	await eventually(func(): return not thread.is_alive())
	add(level, thread.wait_to_finish(), "Ada")
	await seconds(1)
	near(Lookalive.get_time(), 1, 0.05)
	equal(await Lookalive.find_thing("Ada").gaze_at(Vector3.ONE, 0.5).finished, true)
