extends RefCounted
## Finds the lines that may be a sound's, wherever in the project they were exported to.

## Paths of lines, under their own names and those of their recordings, without endings and in lower case.
static var _paths_by_name := {}
static var _is_indexed := false


## Reads the project's lines, the first time that it is called.
static func index() -> void:
	if not _is_indexed:
		_is_indexed = true
		_add_folder("res://", RegEx.create_from_string(r'"recording"\s*:\s*\{\s*"file"\s*:\s*("(?:[^"\\]|\\.)*")'))


## The likeliest first: the line beside the sound, then those of a character whom the sound's path names.
static func paths_for(sound_path: String) -> Array[String]:
	index()
	var beside := sound_path.get_basename() + ".mpline"
	var likely: Array[String] = []
	var others: Array[String] = []
	if ResourceLoader.exists(beside):
		likely.append(beside)
	var folders := sound_path.to_lower().get_base_dir().split("/")
	for path: String in _paths_by_name.get(_name_of(sound_path), []):
		if path != beside:
			var character := path.get_base_dir().get_file().to_lower()
			(likely if character in folders else others).append(path)
	return likely + others


static func _add_folder(folder: String, recording_pattern: RegEx) -> void:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() == "mpline":
			_add_line(folder.path_join(file), recording_pattern)
	for below in DirAccess.get_directories_at(folder):
		if not below.begins_with("."):
			_add_folder(folder.path_join(below), recording_pattern)


## Parsing thousands of whole lines would hold up the scene, so a pattern picks out the one name.
static func _add_line(path: String, recording_pattern: RegEx) -> void:
	var names := {_name_of(path): true}
	var recording := recording_pattern.search(FileAccess.get_file_as_string(path))
	if recording:
		names[_name_of(str(JSON.parse_string(recording.get_string(1))))] = true
	for name: String in names:
		_paths_by_name.get_or_add(name, []).append(path)


static func _name_of(path: String) -> String:
	return path.get_file().get_basename().to_lower()
