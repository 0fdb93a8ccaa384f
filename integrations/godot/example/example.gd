extends Node3D
## The Mouthpiece node points at the head and at the audio player. Each button tries one thing that it does.

const LINE := preload("line.ogg")
const PIECE_S := 0.25

@onready var mouthpiece: Mouthpiece = $Mouthpiece

var _turns := 0


func _ready() -> void:
	_add_button("Play the line", play_line)
	_add_button("Stream it as bare audio", stream_pieces)
	_add_button("Interrupt", mouthpiece.interrupt)
	for emotion in ["happy", "neutral"]:
		_add_button("Be " + emotion, mouthpiece.set_emotion.bind(emotion))
	play_line()


## The node sees what the audio player plays, and finds line.mpline by its name.
func play_line() -> void:
	$Voice.stream = LINE
	$Voice.play()


## Stands in for a speech service, which sends pieces a little faster than they are played.
func stream_pieces() -> void:
	_turns += 1
	var turn := _turns
	var decoder := LINE.instantiate_playback()
	decoder.start()
	var sample_rate := int(AudioServer.get_mix_rate())
	mouthpiece.begin_turn(sample_rate)
	for piece in ceili(LINE.get_length() / PIECE_S):
		mouthpiece.push_audio(decoder.mix_audio(1.0, int(PIECE_S * sample_rate)))
		await get_tree().create_timer(PIECE_S / 3).timeout
		if turn != _turns:
			return
	mouthpiece.finish_audio()


func _add_button(text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.pressed.connect(action)
	$Buttons.add_child(button)
