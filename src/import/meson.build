library_sources += files(
  'assimp.c',
  'assimp_files.c',
  'assimp_materials.c',
  'assimp_nodes.c',
  'biovision.c',
  'figure.c',
  'gltf_data.c',
  'gltf_motion.c',
  'mesh_reader.c',
  'message.c',
  'mtl_notes.c',
)

# Only its headers: the library is loaded when a mesh is.
assimp = dependency('assimp', version: '>=5.2', include_type: 'system')
libraries += assimp.partial_dependency(compile_args: true, includes: true)
libraries += declare_dependency(
  compile_args: '-DKR_ASSIMP_LIBRARY="libassimp.so.@0@"'.format(assimp.version().split('.')[0]),
)
