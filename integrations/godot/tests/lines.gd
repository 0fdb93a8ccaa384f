extends SceneTree
## Plays the first second of each sound, and prints how far the face went. Arguments: SOUND...

const CHANNELS := ["jawOpen", "mouthSmileLeft", "mouthFrownLeft"]


func _initialize() -> void:
	await process_frame
	for path in OS.get_cmdline_user_args():
		var voice := AudioStreamPlayer.new()
		var node := Mouthpiece.new()
		node.audio_player = voice
		root.add_child(voice)
		root.add_child(node)
		voice.stream = load(path)
		voice.play()
		var most := {}
		while voice.playing and voice.get_playback_position() < 1.0:
			await process_frame
			for channel in CHANNELS:
				most[channel] = maxf(most.get(channel, 0.0), node.player.get_channel(channel))
		print(JSON.stringify(most))
		node.free()
		voice.free()
	quit()
