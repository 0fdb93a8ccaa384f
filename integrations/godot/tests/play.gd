extends SceneTree
## Plays the conformance line through the node. Arguments: FOLDER FPS FRAMES poses|times

const Model := preload("model.gd")
const LOADS := 5


func _process(_delta: float) -> bool:
	var arguments := OS.get_cmdline_user_args()
	var folder := arguments[0]
	var model := Model.new(folder.path_join("head.glb"), root)
	var node := Mouthpiece.new()
	node.head = model.scene
	node.preset = folder.path_join("preset.json")
	node.bindings = folder.path_join("head.glb.bindings.json")
	root.add_child(node)
	node.set_process(false)

	var line: MouthpieceLine = load(folder.path_join("line.mpline"))
	var loads_us: Array[int] = []
	for each in LOADS:
		var began_us := Time.get_ticks_usec()
		node.player.play_line(line.json)
		loads_us.append(Time.get_ticks_usec() - began_us)
	node.player.seek(0)

	var frames_us: Array[int] = []
	for frame in int(arguments[2]):
		var began_us := Time.get_ticks_usec()
		node.player.update_exact(frame / float(arguments[1]), frame / float(arguments[1]))
		node.apply()
		frames_us.append(Time.get_ticks_usec() - began_us)
		if arguments[3] == "poses":
			print(JSON.stringify(model.pose(frame)))
	frames_us.sort()
	if arguments[3] == "times":
		print(JSON.stringify({"load_ms": loads_us.min() / 1e3, "frame_us": frames_us[frames_us.size() >> 1]}))
	return true
