extends SceneTree
## Plays an exported glb file's first animation. Arguments: FILE ANIMATION FPS FRAMES

const Model := preload("model.gd")


func _process(_delta: float) -> bool:
	var arguments := OS.get_cmdline_user_args()
	var model := Model.new(arguments[0], root)
	var animator: AnimationPlayer = model.scene.get_node("AnimationPlayer")
	animator.play(arguments[1])
	for frame in int(arguments[3]):
		animator.seek(frame / float(arguments[2]), true)
		print(JSON.stringify(model.pose(frame)))
	return true
