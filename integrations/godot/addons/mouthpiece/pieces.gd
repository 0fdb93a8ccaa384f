extends RefCounted
## Plays audio that arrives in pieces, and counts how much of it has been mixed.

const BUFFER_S := 2.0

var playback: AudioStreamGeneratorPlayback
var is_complete := false

var _sample_rate: float
var _capacity: int
var _waiting: Array[PackedVector2Array] = []
## How much of the first waiting piece has been sent.
var _offset := 0
var _frames_sent := 0
## The first half of a sample that the network split.
var _odd_byte := PackedByteArray()


func _init(audio_player: Node, sample_rate: int) -> void:
	var generator := AudioStreamGenerator.new()
	generator.mix_rate = sample_rate
	generator.buffer_length = BUFFER_S
	audio_player.stream = generator
	audio_player.play()
	playback = audio_player.get_stream_playback()
	_sample_rate = sample_rate
	_capacity = playback.get_frames_available()


func frames_of_pcm(pcm: PackedByteArray) -> PackedVector2Array:
	var bytes := _odd_byte + pcm
	_odd_byte = bytes.slice(bytes.size() - bytes.size() % 2)
	return MouthpiecePlayer.frames_of_pcm(bytes)


func add(frames: PackedVector2Array) -> void:
	_waiting.append(frames.duplicate())
	send()


func send() -> void:
	while not _waiting.is_empty() and playback.get_frames_available() > 0:
		var part := _waiting[0].slice(_offset, _offset + playback.get_frames_available())
		playback.push_buffer(part)
		_frames_sent += part.size()
		_offset += part.size()
		if _offset == _waiting[0].size():
			_waiting.pop_front()
			_offset = 0


## The generator's own position also counts the silence while it waits for a piece.
func mixed_s() -> float:
	return (_frames_sent - _capacity + playback.get_frames_available()) / _sample_rate


func sent_s() -> float:
	return _frames_sent / _sample_rate


func has_ended() -> bool:
	return is_complete and _waiting.is_empty() and playback.get_frames_available() == _capacity
