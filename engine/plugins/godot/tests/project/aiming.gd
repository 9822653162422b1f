extends "case.gd"
## Faces and eyes point where the engine says, on top of a clip.

## Each file's head, its eyes, and its walk. A file with no walk gets one.
const CHARACTERS = {
	"valid_casual.glb": ["Head", ["LeftEye", "RightEye"], ""],
	"mannequiny.glb": ["head", [], "run_root_001"],
	"kaykit_rogue.glb": ["head", [], "Walking_A"],
	"godot_robot.glb": ["head", [], "walk"],
	"cool_banana.vrm": ["mixamorig_Head", [], ""],
	"rocketbox_female_01_facial.fbx": ["Bip01 Head", ["Bip01 LEye", "Bip01 REye"], ""],
}


func parents():
	var turned = Basis.from_euler(Vector3(0.3, 2.1, -0.2))
	return [
		Transform3D.IDENTITY,
		Transform3D(turned.scaled_local(Vector3.ONE * 2.5), Vector3(40, 3, -7)),
		Transform3D(turned.scaled_local(Vector3(0.8, 1.4, 1.1)), Vector3(-40, 0, 0)),
		Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3(0, 0, 40)),
	]


func real_characters_aim_while_they_walk():
	write("configs/personalities/default.ron", STARE)
	for file in CHARACTERS:
		var is_fbx = file.ends_with(".fbx")
		var document = FBXDocument.new() if is_fbx else GLTFDocument.new()
		var state = FBXState.new() if is_fbx else GLTFState.new()
		var path = OS.get_environment("LOOKALIVE_TEST_DATA").path_join("characters/" + file)
		equal(document.append_from_file(path, state), OK)
		var model = document.generate_scene(state)
		# The importer complains of the files themselves, as of the textures that they lack.
		errors.seen.clear()
		var skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
		var agent = add(skeleton, LookaliveAgent.new(), "LookaliveAgent")
		var ahead = Vector3.FORWARD if file.ends_with(".vrm") else Vector3.BACK
		await aims(model, agent, ahead, CHARACTERS[file], file)
		expect_errors([])


func the_demos_character_aims_while_it_walks():
	write("configs/personalities/default.ron", STARE)
	var agent = person("Ada")
	var body = agent.get_character_body()
	level.remove_child(body)
	body.get_node("Shape").free()
	body.get_node("AnimationPlayer").active = false
	await aims(body, agent, Vector3.BACK, ["Head", ["LeftEye", "RightEye"], "walk"], "the demo")
	# Jolt, if it is the physics engine, objects to the uneven scale.
	errors.seen = errors.seen.filter(func(error): return "Jolt" not in error)


func aims(model, agent, ahead, parts, title):
	var parent = add(level, Node3D.new(), "Parent")
	parent.add_child(model)
	var skeleton = agent.get_parent()
	var own_ahead = skeleton.global_basis.inverse() * ahead
	walk(model, skeleton, parts[0], parts[2])
	var worst = 0.0
	for transform in parents():
		parent.transform = transform
		agent.notify_teleported()
		await frames(2)
		for side in [-1, 1]:
			var way = transform.basis * (ahead * 4 + Vector3(3 * side, side, 0))
			var spot = agent.get_eye_position() + way
			agent.set_gaze_override(spot)
			await seconds(2)
			var poses = {}
			for frame in 30:
				var face = await drawn_direction(skeleton, parts[0], own_ahead)
				worst = maxf(worst, degrees(face, agent.get_face_direction()))
				for bone in parts[1]:
					var is_left = (bone == parts[1][0]) == (transform.basis.determinant() > 0)
					var eye = direction_now(skeleton, bone, own_ahead)
					worst = maxf(worst, degrees(eye, agent.get_eye_direction(is_left)))
					near(degrees(eye, spot - agent.get_eye_position()), 0, 2)
				near(degrees(face, spot - agent.get_eye_position()), 0, 20)
				poses[range(skeleton.get_bone_count()).map(skeleton.get_bone_pose_rotation).hash()] = true
			check(poses.size() > 20, "%s does not move" % title)
	print("%s: %.3f degrees at worst" % [title, worst])
	near(worst, 0, 1)
	parent.queue_free()
	await frames(2)


## Plays a clip on an AnimationTree. The clip that a file without one gets swings every bone up
## to the head.
func walk(model, skeleton, head, clip):
	var players = model.find_children("*", "AnimationPlayer", true, false)
	var player = players[0] if clip else add(model, AnimationPlayer.new(), "Walker")
	if not clip:
		var animation = Animation.new()
		var bone = skeleton.find_bone(head)
		while bone >= 0:
			var track = animation.add_track(Animation.TYPE_ROTATION_3D)
			var path = "%s:%s" % [model.get_path_to(skeleton), skeleton.get_bone_name(bone)]
			animation.track_set_path(track, path)
			var rest = skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
			for key in [0.0, 0.5]:
				var swing = Quaternion.from_euler(Vector3(0.1, 0.2, -0.1) * (key - 0.25))
				animation.rotation_track_insert_key(track, key, rest * swing)
			bone = skeleton.get_bone_parent(bone)
		clip = "walk"
		player.add_animation_library("", AnimationLibrary.new())
		player.get_animation_library("").add_animation(clip, animation)
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeAnimation.new()
	tree.tree_root.animation = clip
	add(model, tree, "AnimationTree")
	tree.anim_player = tree.get_path_to(player)


func influence_and_weights_fade_the_look():
	write("configs/personalities/default.ron", STARE)
	var ada = person("Ada")
	player_of(ada).stop()
	ada.set_gaze_override(Vector3(4, 1.6, 4))
	await seconds(2)
	var turns = []
	for properties in [[1.0, 1.0], [0.5, 1.0], [0.0, 1.0], [1.0, 0.0]]:
		ada.influence = properties[0]
		ada.head_weight = properties[1]
		ada.torso_weight = properties[1]
		await frames(2)
		turns.append(degrees(await drawn_direction(ada.get_parent(), "Head"), Vector3.BACK))
	check(turns[0] > 25, turns)
	near(turns[1], turns[0] / 2, 2)
	near(turns[2] + turns[3], 0, 0.1)
	var eye = await drawn_direction(ada.get_parent(), "LeftEye")
	near(degrees(eye, Vector3(1, 0, 1)), 0, 2)


func blend_shapes_blink_and_go_back_to_the_animation():
	var ada = person("Ada")
	var lid = ada.get_parent().get_node("Head/LeftLid")
	var added = add(ada.get_parent(), MeshInstance3D.new(), "Early")
	await seconds(0.5)
	added = added.duplicate()
	added.mesh = lid.mesh
	add(ada.get_parent(), added, "Mask")
	lid.set_blend_shape_value(0, 0.3)
	ada.queue_task("blink", [])
	var weights = await history(0.6, func(): return lid.get_blend_shape_value(0))
	check(weights.max() > 0.9 and weights.min() > 0.29, weights)
	ada.queue_task("blink", [])
	await eventually(func(): return added.get_blend_shape_value(0) > 0.8)
	ada.active = false
	await frames(2)
	near(lid.get_blend_shape_value(0), 0.3, 1e-6)
	equal(added.get_blend_shape_value(0), 0.0)


func the_eyes_follow_a_crouch_and_a_scale():
	var ada = person("Ada")
	await frames(3)
	near(ada.get_eye_position().y, 1.59, 0.01)
	ada.get_parent().set_bone_pose_position(0, Vector3(0, 0.3, 0))
	await frames(4)
	near(ada.get_eye_position().y, 1.09, 0.01)
	ada.get_character_body().scale = Vector3.ONE * 3
	await frames(4)
	near(ada.get_eye_position().y, 3.27, 0.03)
