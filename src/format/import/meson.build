library_sources += files(
  'assimp.c',
  'assimp_files.c',
  'assimp_materials.c',
  'assimp_nodes.c',
  'bvh_reader.c',
  'figure.c',
  'gltf_data.c',
  'gltf_motion.c',
  'key_map.c',
  'mesh_reader.c',
  'mtl_notes.c',
  'names.c',
  'parcel.c',
)

# Only its headers: the library is loaded when a mesh is.
assimp = dependency('assimp', version: '>=5.2', include_type: 'system')
libraries += assimp.partial_dependency(compile_args: true, includes: true)
libraries += declare_dependency(
  compile_args: '-DKR_ASSIMP_LIBRARY="libassimp.so.@0@"'.format(assimp.version().split('.')[0]),
)
