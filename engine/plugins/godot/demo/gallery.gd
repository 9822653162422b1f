extends Node3D
## The game's side of the demo. The characters look about without any of this code.

const SAVE: String = "user://gallery.save"

@onready var _subtitle: Label = $Subtitle
@onready var _bell: Node3D = $Bell


func _ready() -> void:
	Lookalive.add_task("ring", _ring)
	for agent: LookaliveAgent in find_children("*", "LookaliveAgent"):
		agent.said.connect(_show_line)


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event
	if not key.pressed or key.echo:
		return
	match key.keycode:
		KEY_SPACE:
			Lookalive.make_sound(_bell, 15.0, "bell")
		KEY_O:
			Lookalive.show_overlay = not Lookalive.show_overlay
		KEY_S:
			FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(Lookalive.save_game())
		KEY_L when FileAccess.file_exists(SAVE):
			Lookalive.load_game(FileAccess.get_file_as_bytes(SAVE))


## Carries out `me.ring()` in lookalive/scripts/guide.rhai.
func _ring(_task: LookaliveTask) -> void:
	Lookalive.make_sound(_bell, 15.0, "bell")
	var swing: Tween = create_tween()
	for angle: float in [0.5, -0.4, 0.2, 0.0]:
		swing.tween_property(_bell, "rotation:z", angle, 0.2)
	await swing.finished


func _show_line(text: String) -> void:
	_subtitle.text = text
	print(text)
