extends RefCounted
## A glb file in the scene, whose pose is read by the file's own node numbers.

var scene: Node3D
var _state := GLTFState.new()


func _init(path: String, parent: Node) -> void:
	var document := GLTFDocument.new()
	document.append_from_file(path, _state)
	scene = document.generate_scene(_state)
	parent.add_child(scene)


## As tests/conformance.py has it.
func pose(frame: int) -> Dictionary:
	var values := {"frame": frame}
	var skeletons := scene.find_children("*", "Skeleton3D", true, false)
	var nodes := _state.get_nodes()
	for index in nodes.size():
		var name := nodes[index].resource_name
		var node := scene.find_child(name, true, false) as Node3D
		var rotation: Variant = node.quaternion if node else null
		for skeleton: Skeleton3D in skeletons:
			if skeleton.find_bone(name) >= 0:
				rotation = skeleton.get_bone_pose_rotation(skeleton.find_bone(name))
		if rotation != null:
			values[str(index)] = [rotation.x, rotation.y, rotation.z, rotation.w]
		if node:
			values["%d/position" % index] = [node.position.x, node.position.y, node.position.z]
		if node is MeshInstance3D:
			for shape in node.get_blend_shape_count():
				values["%d/%d" % [index, shape]] = [node.get_blend_shape_value(shape)]
	return values
