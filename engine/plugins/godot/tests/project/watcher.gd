extends Node
## An autoload that stands by while a game plays, and prints how far its first head has turned.

var directions = []


func _ready():
	await get_tree().process_frame
	var skeleton = get_tree().current_scene.find_children("*", "Skeleton3D", true, false)[0]
	var head = maxi(skeleton.find_bone("Head"), skeleton.find_bone("head"))
	skeleton.skeleton_updated.connect(
		func(): directions.append(skeleton.get_bone_global_pose(head).basis.z)
	)


func _exit_tree():
	var turns = directions.map(func(direction): return direction.angle_to(directions[0]))
	print("turned: %d" % rad_to_deg(turns.max()))
