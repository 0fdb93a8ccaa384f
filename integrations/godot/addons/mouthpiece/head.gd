extends RefCounted
## The shapes and bones below a node, numbered as the player numbers them.

var _meshes: Array[MeshInstance3D] = []
var _shape_indices := PackedInt32Array()
## For each bone its skeleton, or the node itself, whose index is then -1.
var _nodes: Array[Node3D] = []
var _bone_indices := PackedInt32Array()


## Describes the face to the player, which is then ready to bind it.
func _init(root: Node3D, player: MouthpiecePlayer) -> void:
	_add_shapes(root, root.name, player)
	_add_bones(root, -1, player)
	_add_children(root, root, -1, player)


func apply(player: MouthpiecePlayer) -> void:
	for each in player.get_shapes():
		var shape := int(each.x)
		if is_instance_valid(_meshes[shape]):
			_meshes[shape].set_blend_shape_value(_shape_indices[shape], each.y)
	for bone in player.get_bones():
		if not is_instance_valid(_nodes[bone]):
			continue
		var node := _nodes[bone]
		var index := _bone_indices[bone]
		if index < 0:
			node.quaternion = player.turn_bone(bone, node.quaternion)
			node.position = player.shift_bone(bone, node.position)
		else:
			node.set_bone_pose_rotation(index, player.turn_bone(bone, node.get_bone_pose_rotation(index)))
			node.set_bone_pose_position(index, player.shift_bone(bone, node.get_bone_pose_position(index)))


func _add_children(root: Node3D, parent: Node, parent_bone: int, player: MouthpiecePlayer) -> void:
	for child in parent.get_children():
		if child is not Node3D:
			continue
		var bone := _nodes.size()
		player.add_bone(child.name, parent_bone, child.transform, false, child is MeshInstance3D)
		_nodes.append(child)
		_bone_indices.append(-1)
		_add_shapes(child, root.get_path_to(child), player)
		_add_points(root, child, player)
		_add_bones(child, bone, player)
		_add_children(root, child, bone, player)


func _add_shapes(node: Node3D, path: String, player: MouthpiecePlayer) -> void:
	if node is not MeshInstance3D or node.get_blend_shape_count() == 0:
		return
	player.add_mesh(path)
	var moving := _moving_shapes(node.mesh)
	for index in node.get_blend_shape_count():
		player.add_shape(node.mesh.get_blend_shape_name(index), index not in moving)
		_meshes.append(node)
		_shape_indices.append(index)


## Converters add shapes that have the right name and move nothing, and those must not be relied on.
func _moving_shapes(mesh: ArrayMesh) -> Dictionary:
	var moving := {}
	for surface in mesh.get_surface_count():
		var unmoved: Variant = mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
		if mesh.blend_shape_mode == Mesh.BLEND_SHAPE_MODE_RELATIVE:
			unmoved.fill(Vector3.ZERO)
		var shapes := mesh.surface_get_blend_shape_arrays(surface)
		for index in shapes.size():
			if shapes[index][Mesh.ARRAY_VERTEX] != unmoved:
				moving[index] = true
	return moving


## They say where the neck is, on a model that has no bone for it.
func _add_points(root: Node3D, node: Node3D, player: MouthpiecePlayer) -> void:
	if node is not MeshInstance3D or node.mesh == null:
		return
	var placement := _rest_placement(root, node)
	for surface in node.mesh.get_surface_count():
		var vertices: Variant = node.mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
		if vertices is PackedVector3Array:
			player.add_points(placement * vertices, node.get_blend_shape_count() > 0)


## At rest, all of a skin's bones put a vertex in the same place, so its first will do.
func _rest_placement(root: Node3D, mesh: MeshInstance3D) -> Transform3D:
	var skeleton := mesh.get_node_or_null(mesh.skeleton) as Skeleton3D
	var skin := mesh.skin
	if skeleton == null or skin == null or skin.get_bind_count() == 0:
		return _within(root, mesh)
	var bone := skeleton.find_bone(skin.get_bind_name(0)) if skin.get_bind_name(0) else skin.get_bind_bone(0)
	return _within(root, skeleton) * skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(0)


func _within(root: Node3D, node: Node) -> Transform3D:
	return Transform3D() if node == root or node is not Node3D else _within(root, node.get_parent()) * node.transform


func _add_bones(node: Node3D, parent_bone: int, player: MouthpiecePlayer) -> void:
	if node is Skeleton3D:
		for index in node.get_parentless_bones():
			_add_joint(node, index, parent_bone, player)


func _add_joint(skeleton: Skeleton3D, index: int, parent_bone: int, player: MouthpiecePlayer) -> void:
	var bone := _nodes.size()
	player.add_bone(skeleton.get_bone_name(index), parent_bone, skeleton.get_bone_rest(index), true, false)
	_nodes.append(skeleton)
	_bone_indices.append(index)
	for child in skeleton.get_bone_children(index):
		_add_joint(skeleton, child, bone, player)
