@tool
class_name MouthpieceLineLoader
extends ResourceFormatLoader
## Makes .mpline files resources, so that they can be loaded and are exported with the game.


func _get_recognized_extensions() -> PackedStringArray:
	return ["mpline"]


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() == "mpline" else ""


func _get_resource_script_class(path: String) -> String:
	return "MouthpieceLine" if _get_resource_type(path) else ""


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return FileAccess.get_open_error()
	var line := MouthpieceLine.new()
	line.json = file.get_as_text()
	return line
