class_name Mouthpiece
extends Node
## Makes a head speak whatever an audio player plays.
##
## A sound whose .mpline file is anywhere in the project is played as it was approved in the studio. Any other
## is heard as it plays. For a voice that arrives in pieces, see [method begin_turn].

## The turn's sound has ended, or was stopped or interrupted. A turn that another replaces does not send it.
signal finished

const Head := preload("head.gd")
const LineFinder := preload("line_finder.gd")
const Pieces := preload("pieces.gd")
const Reader := preload("reader.gd")
## Asking a driver for its latency can be slow, and its answer wavers.
const LATENCY_INTERVAL_S := 0.1
const LATENCY_SMOOTHING := 0.05
## About as much as Godot's mixer and its resampler keep in hand.
const READ_AHEAD_FRAMES := 192

## The root of the character's model. The shapes and bones of all that is below it are bound by name.
@export var head: Node3D:
	set(value):
		head = value
		_bind()
## An AudioStreamPlayer, AudioStreamPlayer2D or AudioStreamPlayer3D.
@export_custom(PROPERTY_HINT_NODE_TYPE, "AudioStreamPlayer,AudioStreamPlayer2D,AudioStreamPlayer3D")
var audio_player: Node
## A preset file that the studio saved, or natural, subtle, cartoon, mumble or reference.
@export_file("*.json") var preset := "natural":
	set(value):
		preset = value
		if value.is_absolute_path():
			player.set_preset(_text_of(value))
		else:
			player.set_preset(value if value else "natural")
## The .bindings.json file that the studio saved beside the model, if there is one.
@export_file("*.json") var bindings := "":
	set(value):
		bindings = value
		_bind()
## For a model that looks along -Z, as those of VRM 0 do.
@export var faces_backwards := false:
	set(value):
		faces_backwards = value
		_bind()
## A delay that Godot does not know of, such as a Bluetooth headset's. It moves the face later.
@export_range(-500, 500, 1, "suffix:ms") var extra_latency_ms := 0.0
## Feeds Mouthpiece's monitor, under the name of the head.
@export var monitor := false:
	set(value):
		monitor = value
		_connect_monitor()
## Where the monitor is, if not on this computer and its usual port.
@export_placeholder("127.0.0.1:9470") var monitor_address := "":
	set(value):
		monitor_address = value
		_connect_monitor()

## For what the node has no call of its own: get_channel, set_channel and set_seed.
var player := MouthpiecePlayer.new()

var _head: Head
## What the audio player was last seen to play.
var _playback: AudioStreamPlayback
var _is_speaking := false
var _sound: AudioStream
## What came with that sound.
var _timing: Variant
var _pieces: Pieces
var _hears_pieces := false
var _reader: Reader
var _capture: AudioEffectCapture
var _latency_s := 0.0
var _latency_readings := 0
var _latency_due_s := 0.0


func _init() -> void:
	# After animation players, so that the face goes on top of the body's motion.
	process_priority = 100


func _ready() -> void:
	# While the scene loads, and not at the first word.
	LineFinder.index()
	player.set_seed(str(get_path()).hash())
	_bind()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PAUSED:
		player.set_paused(true)


func _process(_delta: float) -> void:
	_follow_audio_player()
	if _capture:
		player.add_audio(_capture.get_buffer(_capture.get_frames_available()))
	var now_s := Time.get_ticks_usec() / 1e6
	_measure_latency(now_s)
	var position_s := _position_s()
	if _reader:
		_reader.read_ahead_of(position_s, player)
	player.update(now_s, position_s)
	apply()


## Plays a sound. [param timing] is a [MouthpieceLine], or a list for [method add_visemes]. Without it, the
## sound's own line is played. If there is none, or it was made for another take, the sound is heard.
func speak(sound: AudioStream, timing: Variant = null) -> void:
	audio_player.stream = sound
	audio_player.play()
	_begin_sound(timing)


## Begins a turn whose audio will come through [method push_pcm] or [method push_audio], and is played as it
## comes. Turn [param hears] off if its visemes will come too.
func begin_turn(sample_rate: int, hears := true) -> void:
	if player.begin_turn(sample_rate):
		_forget_turn()
		_pieces = Pieces.new(audio_player, sample_rate)
		_playback = _pieces.playback
		_hears_pieces = hears
		_is_speaking = true


## Adds the turn's next piece, as 16-bit mono PCM. A piece may end in the middle of a sample.
func push_pcm(pcm: PackedByteArray) -> void:
	if _pieces:
		push_audio(_pieces.frames_of_pcm(pcm))


## Adds the turn's next piece. One that comes after an interruption is dropped.
func push_audio(frames: PackedVector2Array) -> void:
	if _pieces and (not _hears_pieces or player.add_audio(frames)):
		_pieces.add(frames)


## Adds the turn's visemes, each as [seconds, name] or [seconds, name, weight].
func add_visemes(visemes: Array) -> void:
	player.add_visemes(visemes)


## No more pieces will come. [signal finished] follows when the last has been played.
func finish_audio() -> void:
	if _pieces:
		_pieces.is_complete = true
		player.finish_audio()


## Follows a voice as it is spoken, such as a microphone on a bus, until [method interrupt] or another turn.
func listen(capture: AudioEffectCapture) -> void:
	interrupt()
	capture.clear_buffer()
	player.begin_live(int(AudioServer.get_mix_rate()))
	_capture = capture


## Stops the sound. The mouth comes to rest.
func interrupt() -> void:
	var was_speaking := _is_speaking
	if was_speaking and is_instance_valid(audio_player):
		audio_player.stop()
	player.interrupt()
	_forget_turn()
	if was_speaking:
		finished.emit()


## Fades to a built-in expression or one of the preset's own. "neutral" is none.
func set_emotion(emotion: String, strength := 1.0, fade_s := 0.3) -> void:
	player.set_emotion(emotion, strength, fade_s)


## Copies the player's last update to the head. The node does this every frame, unless its processing is off.
func apply() -> void:
	if _head:
		_head.apply(player)


func _follow_audio_player() -> void:
	if not is_instance_valid(audio_player):
		if _is_speaking:
			_end_turn()
		return
	var playback: AudioStreamPlayback
	if audio_player.has_stream_playback():
		playback = audio_player.get_stream_playback()
	if playback != null and playback != _playback:
		# Seeking makes a new playback too.
		_begin_sound(_timing if audio_player.stream == _sound else null)
	elif _is_speaking and (playback == null or not (audio_player.playing or audio_player.stream_paused)):
		_end_turn()
	elif _pieces and _pieces.has_ended():
		# Stopping the generator now would fade out its last samples, and it only plays silence.
		_end_turn()
	elif _pieces:
		_pieces.send()
	if _is_speaking:
		player.set_paused(audio_player.stream_paused)


func _begin_sound(timing: Variant) -> void:
	_forget_turn()
	if not audio_player.has_stream_playback():
		return
	_playback = audio_player.get_stream_playback()
	var sound: AudioStream = audio_player.stream
	_sound = sound
	_timing = timing
	_is_speaking = true
	if _play_fitting_line(sound, _lines_for(sound, timing)):
		return
	player.begin_turn(int(AudioServer.get_mix_rate()))
	if timing is Array:
		player.add_visemes(timing)
	elif _has_length(sound):
		_reader = Reader.new(sound)
	else:
		push_warning("Mouthpiece cannot read ahead in a %s. Use begin_turn or listen." % sound.get_class())


func _lines_for(sound: AudioStream, timing: Variant) -> Array:
	if timing == null and sound.resource_path:
		return LineFinder.paths_for(sound.resource_path).map(load)
	return [timing] if timing is MouthpieceLine else []


## Plays the first of the lines that was made for this take, or says why the likeliest was not.
func _play_fitting_line(sound: AudioStream, lines: Array) -> bool:
	var refusals: Array[String] = []
	for line: MouthpieceLine in lines.filter(is_instance_valid):
		if not _has_length(sound):
			return player.play_line(line.json)
		var refusal := player.play_line_for_sound(line.json, sound.get_length(), sound is AudioStreamMP3)
		if not refusal:
			return true
		refusals.append("%s is not played with %s: %s" % [line.resource_path, sound.resource_path, refusal])
	if refusals:
		push_warning("Mouthpiece: %s. The mouth follows the sound itself." % refusals[0])
	return false


func _has_length(sound: AudioStream) -> bool:
	return sound.get_length() > 0 and sound is not AudioStreamRandomizer


func _end_turn() -> void:
	player.end_turn()
	_forget_turn()
	finished.emit()


func _forget_turn() -> void:
	_is_speaking = false
	_timing = null
	_pieces = null
	_reader = null
	_capture = null


func _position_s() -> float:
	if not _is_speaking:
		return 0.0
	var mixed_s: float = _pieces.mixed_s() if _pieces else audio_player.get_playback_position()
	if mixed_s <= 0 or audio_player.stream_paused:
		return mixed_s
	var position_s: float = mixed_s + AudioServer.get_time_since_last_mix() * audio_player.pitch_scale
	return minf(position_s, _pieces.sent_s()) if _pieces else position_s


func _measure_latency(now_s: float) -> void:
	if now_s < _latency_due_s:
		return
	_latency_due_s = now_s + LATENCY_INTERVAL_S
	_latency_readings += 1
	# A position counts the whole block that was last mixed, which the driver's latency leaves out. That latency
	# also falls by a block between mixes, so on average it reads half a block short.
	var block_s := AudioServer.get_time_since_last_mix() + AudioServer.get_time_to_next_mix()
	var reading_s := AudioServer.get_output_latency() + 1.5 * block_s + READ_AHEAD_FRAMES / AudioServer.get_mix_rate()
	_latency_s = lerpf(_latency_s, reading_s, maxf(1.0 / _latency_readings, LATENCY_SMOOTHING))
	player.set_latency(extra_latency_ms, roundf(1000 * _latency_s))


func _bind() -> void:
	if not is_node_ready():
		return
	_connect_monitor()
	_head = null
	if head == null:
		return
	player.begin_face(faces_backwards)
	var described := Head.new(head, player)
	if player.bind(_text_of(bindings) if bindings else ""):
		_head = described
		if not player.can_talk():
			push_warning("Mouthpiece found no mouth shape or jaw bone on %s. Bind it in the studio." % head.name)


func _connect_monitor() -> void:
	if monitor and is_node_ready():
		player.start_monitor(head.name if head else name, monitor_address)
	else:
		player.stop_monitor()


func _text_of(path: String) -> String:
	if not FileAccess.file_exists(path):
		push_error("Mouthpiece: there is no file %s" % path)
	return FileAccess.get_file_as_string(path)
