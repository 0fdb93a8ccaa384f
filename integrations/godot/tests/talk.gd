extends SceneTree
## Runs the example scene in real time. Each frame prints the wall clock, the jaw's shape and what was last done.
## Arguments: the name of one of the functions below, and its own.

var _example: Node3D
var _mouthpiece: Mouthpiece
var _voice: AudioStreamPlayer
var _mouth: MeshInstance3D
var _step := "start"


func _initialize() -> void:
	_example = load("res://example/example.tscn").instantiate()
	root.add_child(_example)
	await process_frame
	_mouthpiece = _example.get_node("Mouthpiece")
	_voice = _example.get_node("Voice")
	_mouth = _example.find_child("Mouth")
	_mouthpiece.interrupt()
	_voice.stop()
	var logger := FrameLogger.new()
	logger.log_frame = _log_frame
	root.add_child(logger)
	# For the sound server to settle.
	await _wait(1.5)
	var arguments := OS.get_cmdline_user_args()
	await callv(arguments[0], arguments.slice(1))
	quit()


func line() -> void:
	_step = "line"
	_example.play_line()
	await _mouthpiece.finished


## The voice is 16-bit PCM at 24 kHz.
func pieces(voice: String) -> void:
	_step = "pieces"
	_mouthpiece.begin_turn(24000)
	_push(FileAccess.get_file_as_bytes(voice))
	_mouthpiece.finish_audio()
	await _mouthpiece.finished


func troubles(voice: String) -> void:
	var pcm := FileAccess.get_file_as_bytes(voice)
	_step = "first piece"
	_mouthpiece.begin_turn(24000)
	_push(pcm.slice(0, 48001))
	await _wait(2.0)
	_step = "run dry"
	await _wait(0.3)
	_step = "more pieces"
	_push(pcm.slice(48001))
	await _until_the_mouth_is_open()
	_mouthpiece.interrupt.call_deferred()
	await _mouthpiece.finished
	_push(pcm)
	await _hold("interrupted")

	_step = "bare sound"
	_mouthpiece.speak(load("res://example/line.ogg").duplicate())
	await _until_the_mouth_is_open()
	_voice.stream_paused = true
	await _hold("paused")
	_voice.stop()
	await _hold("stopped")

	_step = "visemes"
	_mouthpiece.speak(load("res://example/line.ogg"), [[6.0, "oh"], [6.2, "AA", 0.9], [6.4, "aa"]])
	await _wait(0.1)
	_voice.seek(2.0)
	await _hold("before its visemes")
	_voice.seek(5.8)
	await _until_the_mouth_is_open()
	_voice.queue_free()
	await _hold("player freed")

	_step = "live"
	var other := AudioStreamPlayer.new()
	var capture := AudioEffectCapture.new()
	root.add_child(other)
	AudioServer.add_bus_effect(0, capture)
	_mouthpiece.listen(capture)
	other.stream = load("res://example/line.ogg")
	other.play()
	await _until_the_mouth_is_open()
	other.stop()
	await _hold("live voice gone")


func monitored(address: String, fault: String) -> void:
	_mouthpiece.monitor_address = address
	_mouthpiece.monitor = true
	# It stands for a sound that was recorded at 48 kHz and is played as 44.1.
	_voice.pitch_scale = 44.1 / 48 if fault == "wrong rate" else 1.0
	await line()
	await _wait(0.5)


func pictures(folder: String) -> void:
	await _picture(folder.path_join("rest.png"))
	_example.play_line()
	await _until_the_mouth_is_open()
	await _picture(folder.path_join("talking.png"))
	_mouthpiece.interrupt()
	_mouthpiece.set_emotion("happy")
	await _wait(1.0)
	await _picture(folder.path_join("happy.png"))


func _picture(path: String) -> void:
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(path)


func _push(pcm: PackedByteArray) -> void:
	for start in range(0, pcm.size(), 4801):
		_mouthpiece.push_pcm(pcm.slice(start, start + 4801))


func _hold(step: String) -> void:
	_step = "settling"
	await _wait(0.7)
	_step = step
	await _wait(0.3)
	_step = "settling"


func _until_the_mouth_is_open() -> void:
	while _jaw_open() < 0.25:
		await process_frame


## On the wall clock, and for at least three frames, however slow they are.
func _wait(seconds: float) -> void:
	var until_us := Time.get_ticks_usec() + seconds * 1e6
	var until_frame := Engine.get_process_frames() + 3
	while Time.get_ticks_usec() < until_us or Engine.get_process_frames() < until_frame:
		await process_frame


func _jaw_open() -> float:
	return _mouth.get("blend_shapes/jawOpen")


func _log_frame() -> void:
	print(JSON.stringify({"time_s": Time.get_unix_time_from_system(), "jaw_open": _jaw_open(), "step": _step}, "", true, true))


## It runs straight after the Mouthpiece node.
class FrameLogger:
	extends Node
	var log_frame: Callable

	func _init() -> void:
		process_priority = 101

	func _process(_delta: float) -> void:
		log_frame.call()
