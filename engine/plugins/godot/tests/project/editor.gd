@tool
extends EditorPlugin
## Does in the editor what the manual tells a designer to do, and prints what the editor shows.

var idle_frames = 0


# The editor reloads scripts after its first scan, which would cancel a function that waits.
func _process(_delta):
	idle_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else idle_frames + 1
	if idle_frames == 200:
		set_process(false)
		follow_the_manual()


func follow_the_manual():
	EditorInterface.open_scene_from_path("res://main.tscn")
	await frames(10)
	var scene = EditorInterface.get_edited_scene_root()
	scene.set_editable_instance(scene.get_node("Model"), true)
	var agent = LookaliveAgent.new()
	agent.name = "LookaliveAgent"
	scene.find_children("*", "Skeleton3D", true, false)[0].add_child(agent)
	agent.owner = scene
	EditorInterface.edit_node(agent)
	await frames(10)
	EditorInterface.save_scene()
	print("warnings: ", warnings())
	print("gizmos: ", agent.get_gizmos().filter(is_ours).size())

	choose("Lookalive: Add Starter Personalities")
	agent.personality = "shyy"
	await get_tree().create_timer(2.5).timeout
	print("personalities: ", choices(agent, "personality"))
	print("warnings: ", warnings())
	agent.personality = "shy"
	agent.head_bone = "Nose"
	await get_tree().create_timer(1).timeout
	print("warnings: ", warnings())
	choose("Lookalive: Check Files")
	get_tree().quit()


func frames(count):
	for frame in count:
		await get_tree().process_frame


func is_ours(gizmo):
	return gizmo.get_plugin().is_class("LookaliveGizmoPlugin")


func choices(node, property):
	return node.get_property_list().filter(func(it): return it.name == property)[0].hint_string


func choose(title):
	for menu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == title:
				menu.index_pressed.emit(index)


## Returns the tooltips of the warning signs in the Scene dock.
func warnings():
	var found = []
	for dock in get_tree().root.find_children("*", "SceneTreeEditor", true, false):
		var item = dock.find_children("*", "Tree", true, false)[0].get_root()
		while item:
			for button in item.get_button_count(0):
				var tooltip = item.get_button_tooltip_text(0, button)
				if "configuration warning" in tooltip:
					found.append(" ".join(tooltip.split("\n")))
			item = item.get_next_in_tree()
	return found
