# Draws models in Godot with Mouthpiece's camera and lights. Its argument is a JSON file that lists the portraits.
extends SceneTree

const FIELD_OF_VIEW_RAD := 0.36
const MARGIN := 1.3
# Towards each light, and its linear colour.
const LIGHTS := [
	[Vector3(-0.4545, 0.4040, 0.7939), Color(0.80, 0.76, 0.70)],
	[Vector3(0.7798, -0.0520, 0.6239), Color(0.22, 0.24, 0.28)],
	[Vector3(0.6527, 0.4569, -0.6043), Color(0.36, 0.40, 0.48)],
]
const AMBIENT := Color(0.26, 0.255, 0.265)


func _initialize() -> void:
	await process_frame
	for portrait in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var model := read(portrait.model)
		if model == null:
			continue
		var viewport := SubViewport.new()
		viewport.size = Vector2i.ONE * int(portrait.side_px)
		viewport.own_world_3d = true
		viewport.transparent_bg = true
		viewport.msaa_3d = Viewport.MSAA_4X
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		viewport.add_child(model)
		viewport.add_child(camera_for(portrait))
		root.add_child(viewport)
		pose(model, portrait)
		for frame in 2:
			await RenderingServer.frame_post_draw
		viewport.get_texture().get_image().save_png(portrait.picture)
		viewport.queue_free()
	quit()


func read(path: String) -> Node:
	var is_fbx := path.get_extension().to_lower() == "fbx"
	var document: GLTFDocument = FBXDocument.new() if is_fbx else GLTFDocument.new()
	var state: GLTFState = FBXState.new() if is_fbx else GLTFState.new()
	if document.append_from_file(path, state) != OK:
		return null
	var model := document.generate_scene(state)
	# Godot's FBX reader leaves meshes in the form that its editor imports.
	for imported in model.find_children("*", "ImporterMeshInstance3D", true, false):
		var instance := MeshInstance3D.new()
		instance.name = imported.name
		instance.mesh = imported.mesh.get_mesh()
		instance.skin = imported.skin
		instance.skeleton = imported.skeleton_path
		instance.transform = imported.transform
		imported.replace_by(instance)
	return model


func camera_for(portrait: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	var distance: float = portrait.radius * MARGIN / tan(0.5 * FIELD_OF_VIEW_RAD)
	camera.basis = Basis(Vector3.UP, portrait.facing_rad)
	camera.position = Vector3(portrait.centre[0], portrait.centre[1], portrait.centre[2]) + camera.basis.z * distance
	camera.fov = rad_to_deg(FIELD_OF_VIEW_RAD)
	camera.near = 0.2 * distance
	camera.far = 10.0 * distance
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = AMBIENT.linear_to_srgb()
	for towards_and_colour in LIGHTS:
		var light := DirectionalLight3D.new()
		light.basis = Basis.looking_at(-towards_and_colour[0])
		light.light_color = towards_and_colour[1].linear_to_srgb()
		camera.add_child(light)
	return camera


func pose(model: Node, portrait: Dictionary) -> void:
	for mesh_name in portrait.weights:
		for mesh in model.find_children(mesh_name.validate_node_name(), "MeshInstance3D", true, false):
			for shape in mesh.get_blend_shape_count():
				mesh.set_blend_shape_value(shape, portrait.weights[mesh_name][shape])
	for skeleton in model.find_children("*", "Skeleton3D", true, false):
		for bone_name in portrait.turns:
			var bone: int = skeleton.find_bone(bone_name.replace(":", "_"))
			var turn: Array = portrait.turns[bone_name]
			if bone >= 0:
				var rest: Quaternion = skeleton.get_bone_pose_rotation(bone)
				skeleton.set_bone_pose_rotation(bone, rest * Quaternion(turn[0], turn[1], turn[2], turn[3]))
