extends "case.gd"
## Walks, clips, and what the game adds in GDScript.

const VISIT = """
let walk = me.walk_to("Door");
wait(me.play("wave").wait_for(walk));
me.say("Here", 1);
"""


## Adds a floor with a wall across the way from the origin to (0, 0, 6), and the floor's
## navigation mesh.
func room():
	var region = add(level, NavigationRegion3D.new(), "Room")
	wall(Vector3(0, -0.5, 0), Vector3(20, 1, 20), region)
	wall(Vector3(0, 1, 3), Vector3(4, 2, 0.2), region)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = 1
	region.bake_navigation_mesh(false)
	var map = region.get_navigation_map()
	var is_built = func():
		return (
			NavigationServer3D.map_get_iteration_id(map) > 0
			and NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()
		)
	await eventually(is_built)


func a_script_walks_round_a_wall_and_waves():
	write("scripts/visit.rhai", VISIT)
	await room()
	var ada = person("Ada", Vector3.ZERO, {rhai_script = "visit"})
	var body = ada.get_character_body()
	add(body, NavigationAgent3D.new(), "Navigator")
	var door = target("Door", Vector3(0, 1, 6))
	var clips = await history(14, func(): return str(player_of(ada).current_animation))
	equal(clips.filter(func(clip): return clip != "idle"), ["walk", "wave"])
	equal(clips.back(), "idle")
	near(body.position.distance_to(Vector3(0, 0, 6)), 0.7, 0.06)
	near(degrees(body.basis.z, door.position - Vector3.UP - body.position), 0, 1)
	equal(body.velocity, Vector3.ZERO)


func a_walk_that_cannot_arrive_fails():
	await room()
	var ada = person("Ada")
	var straight = ada.walk_to(Vector3(0, 0, 6))
	equal([await straight.finished, straight.get_reason()], [false, "the way is blocked"])
	add(ada.get_character_body(), NavigationAgent3D.new(), "Navigator").avoidance_enabled = true
	var far = ada.walk_to(Vector3(30, 0, 0))
	equal([await far.finished, far.get_reason()], [false, "no path leads there"])
	equal(await ada.walk_to(Vector3(0, 0, 6)).finished, true)
	near(ada.get_character_body().position, Vector3(0, 0, 6), 0.1)


func a_body_that_moves_itself_is_not_moved_twice():
	await room()
	var mover = GDScript.new()
	mover.source_code = "extends CharacterBody3D\nfunc _physics_process(_d): move_and_slide()"
	mover.reload()
	var agents = [person("Ada", Vector3(5, 0, 0)), person("Bo", Vector3(7, 0, 0))]
	agents[1].get_character_body().set_script(mover)
	agents[1].get_character_body().set_physics_process(true)
	for agent in agents:
		agent.walk_to(agent.get_character_body().position + Vector3.BACK * 9).speed(2)
	await seconds(3)
	for agent in agents:
		near(agent.get_character_body().position.z, 5.3, 0.2)


func a_bare_model_walks_up_a_ramp_and_turns():
	var model = add(level, Node3D.new(), "Model")
	var body = person("Unused").get_character_body()
	body.get_node("Skeleton3D").reparent(model)
	body.free()
	var ada = model.get_node("Skeleton3D/LookaliveAgent")
	wall(Vector3(0, -0.1, 0), Vector3(4, 0.2, 20)).rotation.x = -atan(0.25)
	equal([ada.get_character_body(), await ada.walk_to(Vector3(0, 1, 4)).finished], [model, true])
	near(model.position, Vector3(0, 1, 4), 0.05)
	var turn = ada.queue_task("turn_by", [270]).speed(90)
	await seconds(1.05)
	near(degrees(model.basis.z, Vector3.RIGHT), 0, 5)
	await turn.finished
	near(degrees(model.basis.z, Vector3.LEFT), 0, 1)


func a_tree_plays_states_and_one_shots():
	var ada = person("Ada")
	var clip = func(title):
		var node = AnimationNodeAnimation.new()
		node.animation = title
		return node
	var states = AnimationNodeStateMachine.new()
	for title in ["Idle", "Walk", "Wave"]:
		states.add_node(title, clip.call(title.to_lower()))
	var start = AnimationNodeStateMachineTransition.new()
	start.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	states.add_transition("Start", "Idle", start)
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendTree.new()
	tree.tree_root.add_node("Moves", states)
	tree.tree_root.add_node("Clip", clip.call("wave"))
	tree.tree_root.add_node("Greet", AnimationNodeOneShot.new())
	for link in [["Greet", 0, "Moves"], ["Greet", 1, "Clip"], ["output", 0, "Greet"]]:
		tree.tree_root.connect_node(link[0], link[1], link[2])
	add(ada.get_character_body(), tree, "Tree").anim_player = "../AnimationPlayer"
	await frames(3)
	var shown = func():
		var state = str(tree["parameters/Moves/playback"].get_current_node())
		return state + ("+" if tree["parameters/Greet/active"] else "")
	var walk = ada.walk_to(Vector3(0, 0, 5))
	var greeting = ada.play("greet").layer("right_arm").wait_for(ada.gaze_at(Vector3.ONE, 1))
	var wave = ada.play("wave").needs(walk)
	var states_shown = await history(8, shown)
	equal(states_shown.filter(func(it): return it != "Idle"), ["Walk", "Walk+", "Walk", "Wave"])
	equal(
		[states_shown.back(), greeting.has_succeeded(), wave.has_succeeded()], ["Idle", true, true]
	)


func a_nod_is_built_in():
	write("configs/personalities/default.ron", STARE)
	var ada = person("Ada")
	await seconds(1)
	var nod = ada.play("nod")
	var lowest = 0.0
	while not nod.is_done():
		lowest = minf(lowest, (await drawn_direction(ada.get_parent(), "Head")).y)
	check(nod.has_succeeded() and lowest < -0.1, lowest)


func gdscript_adds_tasks_sensors_and_functions():
	var keys = '(key: "thirst", sense: HostValue("thirst")), (key: "bar", sense: HostTarget("bar"))'
	write("configs/sensors/body.ron", "(keys: [%s])" % keys)
	write("configs/agent_types/guest.ron", '(sensors: ["body"], script: "drink")')
	var script = """
		wait_until(|| me.sense("thirst") > 1);
		me.pay(gold() - 2, #{at: me.sense("bar")});
		let first = me.drink("ale");
		let second = me.drink("ink");
		wait([first, second]);
		me.data.end = [first.state, second.reason, wait_event("bell")];
		wait(me.drink("wine").timeout(0.1));
	"""
	write("scripts/drink.rhai", script)
	var ada = person("Ada", Vector3.ZERO, {agent_type = "guest"})
	var bar = target("Bar", Vector3(0, 1, 3))
	var done = []
	# The agent joins before the game has added what its files need, which is no mistake.
	ada.set_data("thirst", 0)
	Lookalive.add_sensor(
		"thirst", func(agent): return agent.get_data("thirst") + int(agent.sees(bar))
	)
	Lookalive.add_sensor("bar", func(_agent): return bar)
	Lookalive.add_query("gold", func(): return 5)
	var pay = func(agent, sum, more):
		done.append([agent, sum, more])
		agent.set_data("paid", true)
		bar.importance = 9
	Lookalive.add_function("pay", pay)
	var drink = func(task):
		task.finished.connect(func(succeeded): done.append([task.get_arguments()[0], succeeded]))
		await create_timer(0.5).timeout
		if task.get_arguments() == ["ink"]:
			task.fail("undrinkable")
	Lookalive.add_task("drink", drink)
	await seconds(1)
	equal([done, ada.sense("thirst")], [[], 1])
	ada.set_data("thirst", 1)
	await seconds(2)
	Lookalive.send_event("bell", Vector3.UP)
	await seconds(1)
	equal(done, [[ada, 3, {"at": bar}], ["ale", true], ["ink", false], ["wine", false]])
	equal(
		[ada.get_data("end"), ada.get_data("paid")],
		[["succeeded", "undrinkable", Vector3.UP], true]
	)


func the_game_takes_over_walks():
	var ada = person("Ada")
	var hop = func(task): task.get_agent().get_character_body().position = task.get_goal()
	Lookalive.add_task("walk_to", hop)
	var began = Lookalive.get_time()
	equal(await ada.walk_to(Vector3(0, 0, 30)).finished, true)
	equal(ada.get_character_body().position, Vector3(0, 0, 30))
	near(Lookalive.get_time(), began, 0.2)


## The test's first process saves during the walk. The second has the same nodes and one more,
## and lacks another.
func a_game_is_saved():
	write("scripts/visit.rhai", VISIT.replace("let walk", 'me.say("Off I go", 0.1); let walk'))
	var ada = person("Ada", Vector3.ZERO, {rhai_script = "visit"})
	target("Door", Vector3(6, 1, 0))
	target("Vase", Vector3(0, 1, 3))
	ada.set_data("gold", 7)
	await seconds(2)
	var state = [Lookalive.save_game(), Lookalive.get_time(), ada.get_character_body().transform]
	await ada.said
	FileAccess.open("res://save", FileAccess.WRITE).store_var(state + [Lookalive.get_time()])


func the_saved_game_resumes():
	var saved = FileAccess.open("res://save", FileAccess.READ).get_var()
	var lamp = target("Lamp", Vector3(0, 1, 3))
	var door = target("Door", Vector3(6, 1, 0))
	var ada = person("Ada", Vector3.ZERO, {rhai_script = "visit"})
	await seconds(0.5)
	var held = ada.gaze_at(lamp, 100)
	equal(Lookalive.load_game(saved[0]), OK)
	equal([Lookalive.get_time(), ada.get_data("gold"), held.is_done()], [saved[1], 7, true])
	equal(["Vase", "Lamp", "Door"].map(Lookalive.find_thing), [null, lamp, door])
	near(ada.get_character_body().position, saved[2].origin, 0.03)
	near(degrees(ada.get_character_body().basis.z, saved[2].basis.z), 0, 0.1)
	equal(await ada.said, "Here")
	# A walk sets off from a standstill again.
	near(Lookalive.get_time(), saved[3], 0.3)
