extends SceneTree
## Runs the test that the command line names. An error that the test has not expected fails it.

const STARE = "(eyes: (wander: 0, idle_range: 0), head: (sway: 0), detection_interval_idle: 0.2)"
const KEEN = "(pick: Ranked(highest: 1), detection_interval_idle: 0.2, eyes: (wander: 0))"

var level: Node3D
var errors := Errors.new()
var failures := 0


class Errors:
	extends Logger
	var seen := []

	func _log_error(_function, file, line, code, rationale, _notify, _type, _traces):
		# Jolt's threads fall behind when frames follow each other with no pause.
		if "jolt_job_system" not in file:
			seen.append("%s:%d | %s%s" % [file, line, code, rationale])


func _initialize():
	OS.add_logger(errors)
	create_timer(3600, true, false, true).timeout.connect(quit.bind(2))
	await process_frame
	level = add(root, Node3D.new(), "Level")
	current_scene = level
	await call(OS.get_cmdline_user_args()[0])
	await frames(2)
	expect_errors([])
	OS.remove_logger(errors)
	print("FAILED" if failures else "PASSED")
	quit(1 if failures else 0)


func check(holds, what = ""):
	if not holds:
		failures += 1
		print(
			"Does not hold at ",
			get_stack().slice(1, 3).map(func(call): return call.line),
			": ",
			what
		)


func equal(got, wanted):
	check(var_to_str(plain(got)) == var_to_str(plain(wanted)), "%s is not %s" % [got, wanted])


## Puts each object's id in its place, so that two values can be compared as text.
func plain(value):
	if value is Array:
		return Array(value).map(plain)
	if value is Dictionary:
		return [value.keys(), plain(value.values())]
	if typeof(value) == TYPE_OBJECT:
		return {id = value.get_instance_id()} if value else null
	return value


func near(got, wanted, tolerance):
	var miss = got.distance_to(wanted) if got is Vector3 else absf(got - wanted)
	check(miss <= tolerance, "%s is not within %s of %s" % [got, tolerance, wanted])


## Each error since the last call must have one of these texts, in order.
func expect_errors(texts):
	var fits = errors.seen.size() == texts.size()
	for index in texts.size() if fits else 0:
		fits = fits and texts[index] in errors.seen[index]
	check(fits, "the errors are %s" % [errors.seen])
	errors.seen.clear()


func frames(count):
	for frame in count:
		await process_frame


func seconds(count):
	await frames(roundi(count * 60))


## Waits in real time, for what happens on other threads.
func eventually(holds):
	var give_up = Time.get_ticks_msec() + 30000
	while not holds.call() and Time.get_ticks_msec() < give_up:
		OS.delay_msec(2)
		await process_frame
	check(holds.call(), "it never came about")


func write(path, text):
	DirAccess.make_dir_recursive_absolute(("res://lookalive/" + path).get_base_dir())
	FileAccess.open("res://lookalive/" + path, FileAccess.WRITE).store_string(text)


func add(parent, node, title, at = null):
	node.name = title
	if at != null:
		node.position = at
	parent.add_child(node)
	return node


## Adds the demo's character, and returns its agent.
func person(title, at = Vector3.ZERO, properties = {}):
	var body = load("res://person.tscn").instantiate()
	body.get_node("NavigationAgent3D").free()
	var agent = body.get_node("Skeleton3D/LookaliveAgent")
	for key in properties:
		agent.set(key, properties[key])
	add(level, body, title, at)
	return agent


func target(title, at, importance = 5):
	var marker = add(level, LookaliveTarget.new(), title, at)
	marker.importance = importance
	return marker


func wall(at, size, parent = level):
	var body = add(parent, StaticBody3D.new(), "Wall", at)
	var shape = add(body, CollisionShape3D.new(), "Shape")
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	return body


func player_of(agent):
	return agent.get_character_body().get_node("AnimationPlayer")


## Returns where a bone's front points once every modifier has run. `ahead` is in the
## skeleton's space.
func drawn_direction(skeleton, bone, ahead = Vector3.BACK):
	await skeleton.skeleton_updated
	return direction_now(skeleton, bone, ahead)


func direction_now(skeleton, bone, ahead):
	var index = skeleton.find_bone(bone)
	var own = skeleton.get_bone_global_rest(index).basis.inverse() * ahead
	var world = skeleton.get_global_transform_interpolated().basis
	return (world * skeleton.get_bone_global_pose(index).basis * own).normalized()


func degrees(one, other):
	return rad_to_deg(one.angle_to(other))


## Returns the distinct values that a function has in the next seconds, in order.
func history(count, value):
	var values = []
	for frame in roundi(count * 60):
		await process_frame
		if values.is_empty() or values.back() != value.call():
			values.append(value.call())
	return values
