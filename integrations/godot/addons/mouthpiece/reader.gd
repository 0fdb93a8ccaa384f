extends RefCounted
## Decodes a second copy of a stream a little ahead of the one that plays, for the player to hear.

const AHEAD_S := 2.0

var _playback: AudioStreamPlayback
var _length_s: float
var _frames_read := 0


func _init(stream: AudioStream) -> void:
	_playback = stream.instantiate_playback()
	_playback.start(0.0)
	_length_s = stream.get_length()


func read_ahead_of(position_s: float, player: MouthpiecePlayer) -> void:
	if _playback == null:
		return
	var until_s := minf(position_s + AHEAD_S, _length_s)
	var count := int(until_s * AudioServer.get_mix_rate()) - _frames_read
	if count > 0:
		player.add_audio(_playback.mix_audio(1.0, count))
		_frames_read += count
	if until_s == _length_s:
		player.finish_audio()
		_playback = null
