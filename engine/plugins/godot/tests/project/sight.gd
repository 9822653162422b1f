extends "case.gd"
## What agents see, and what they tell the game about it.


func a_wall_hides_a_target():
	write("configs/personalities/default.ron", KEEN)
	var ada = person("Ada")
	var lamp = target("Lamp", Vector3(1, 1.5, 5))
	var screen = wall(Vector3(0, 1.5, 4.7), Vector3(6, 3, 0.1))
	equal(await history(3, ada.get_gaze_target), [null])
	equal([ada.sees(lamp), ada.appraise(lamp), ada.get_last_seen(lamp)], [false, &"hidden", null])

	screen.collision_layer = 4
	await seconds(2)
	equal([ada.get_gaze_target(), ada.sees(lamp), ada.appraise(lamp)], [lamp, true, &"visible"])
	equal(Array(ada.get_visible_targets()), [lamp])
	equal(ada.get_last_seen("Lamp"), lamp.position)

	ada.sight_mask = 5
	await seconds(2)
	equal([ada.get_gaze_target(), ada.sees(lamp)], [null, false])


func a_personality_names_the_layers_that_block():
	ProjectSettings.set_setting("layer_names/3d_physics/layer_3", "smoke")
	write("configs/personalities/dim.ron", '(occlusion_layers: ["default", "smoke"])')
	var agents = [person("Ada"), person("Bo", Vector3.RIGHT, {personality = "dim"})]
	var lamp = target("Lamp", Vector3(0, 1.5, 5))
	wall(Vector3(0, 1.5, 3), Vector3(6, 3, 0.1)).collision_layer = 4
	await frames(3)
	equal(agents.map(func(agent): return agent.sees(lamp)), [true, false])


func own_colliders_hide_nothing():
	var ada = person("Ada", Vector3.ZERO, {sight_mask = 3})
	var bo = person("Bo", Vector3(-1, 0, 4))
	wall(Vector3(0, 1.6, 0.4), Vector3(1, 1, 0.1), ada.get_character_body())
	var crate = wall(Vector3(2, 1, 4), Vector3.ONE * 1.5)
	add(crate, MeshInstance3D.new(), "Mesh", Vector3.UP * 0.2).mesh = BoxMesh.new()
	var marker = add(crate, LookaliveTarget.new(), "LookaliveTarget")
	await frames(3)
	equal([ada.sees(bo), ada.sees(marker), ada.sees(crate)], [true, true, true])
	equal(Lookalive.find_thing("Wall"), marker)
	equal(ada.get_last_seen(marker), Vector3(2, 1.2, 4))
	crate.hide()
	await frames(2)
	equal(ada.appraise(marker), &"not_lookable")


func another_world_is_not_seen():
	var ada = person("Ada")
	var portrait = add(level, SubViewport.new(), "Portrait")
	portrait.own_world_3d = true
	var lamp = add(portrait, LookaliveTarget.new(), "Lamp", Vector3(0, 1.5, 3))
	await frames(3)
	check(not ada.sees(lamp))


func signals_tell_of_looks_sounds_and_talk():
	write("configs/personalities/default.ron", KEEN)
	var ada = person("Ada")
	var lamp = target("Lamp", Vector3(1, 1.5, 5))
	var heard = []
	ada.gaze_changed.connect(func(at, why): heard.append([at, why]))
	lamp.looked_at.connect(func(by): heard.append(by))
	await seconds(2)
	equal(heard.slice(-2), [[lamp, &"highest"], ada])
	equal(ada.explain_gaze(), "It was the most interesting target in view.")
	Lookalive.make_sound(Vector3(-3, 1, 2), 10)
	await seconds(0.6)
	equal(heard.back(), [null, &"capture"])

	var prop = add(level, Node3D.new(), "Prop", Vector3(-2, 1, 3))
	ada.set_gaze_override(prop)
	await seconds(1)
	prop.position.x = 2
	await seconds(2)
	equal(heard.back(), [prop, &"override"])
	near(ada.get_gaze_point(), prop.position, 0.2)
	ada.set_gaze_override(null)

	var bo = person("Bo", Vector3(-1, 0, 2))
	bo.said.connect(func(text): heard.append(text))
	ada.talk_with(bo)
	bo.say("Grüß dich [b]", 3)
	await frames(3)
	check("Grüß dich [b]" in heard, heard)
	check(
		(
			[bo, &"social"]
			in await history(3, func(): return [ada.get_gaze_target(), ada.get_gaze_reason()])
		)
	)


func the_camera_is_the_player():
	write("configs/personalities/default.ron", KEEN)
	var ada = person("Ada")
	var camera = add(level, Camera3D.new(), "Camera", Vector3(0.2, 1.6, 3))
	equal(await history(2, ada.get_gaze_target), [null])
	var lookers = []
	Lookalive.player_looked_at.connect(func(by): lookers.append(by))
	Lookalive.camera_is_player = true
	check(camera in await history(3, ada.get_gaze_target))
	equal([lookers.front(), Lookalive.get_player_target()], [ada, ada])

	var other = add(level, Camera3D.new(), "Other", Vector3(-2, 1, 3))
	camera.free()
	ada.set_gaze_override("player")
	await seconds(2)
	equal(ada.get_gaze_target(), other)
	near(ada.get_gaze_point(), other.position, 0.2)
	Lookalive.camera_is_player = false
	await frames(2)
	equal(Lookalive.find_thing("player"), null)
