library_sources += files(
  'biovision.c',
  'figure.c',
  'gltf/accessor.c',
  'gltf/animations.c',
  'gltf/buffer.c',
  'gltf/document.c',
  'gltf/draco.c',
  'gltf/gltf.c',
  'gltf/instances.c',
  'gltf/materials.c',
  'gltf/meshes.c',
  'gltf/mounts.c',
  'gltf/nodes.c',
  'gltf/textures.c',
  'gltf/writer.c',
  'helper/client.c',
  'helper/convert.c',
  'helper/convert_animations.c',
  'helper/convert_materials.c',
  'helper/convert_meshes.c',
  'helper/message.c',
  'helper/server.c',
  'import.c',
  'mesh_reader.c',
  'phong.c',
  'polygons/builder.c',
  'polygons/mtl.c',
  'polygons/mtl_maps.c',
  'polygons/obj.c',
  'polygons/ply.c',
  'polygons/ply_header.c',
  'polygons/stl.c',
  'polygons/words.c',
)

helper_main = files('helper/main.c')
built_in_helper = files('helper/built_in.c')
helper_folder = get_option('libexecdir') / 'keyrender'

helper_from_library = run_command(
  'realpath',
  '--canonicalize-missing',
  '--no-symlinks',
  '--relative-to=' + get_option('prefix') / get_option('libdir'),
  get_option('prefix') / helper_folder,
  check: true,
).stdout().strip()

# Only its headers: the helper loads the library, which need not be installed.
assimp = dependency('assimp', version: '>=5.2', include_type: 'system')
libraries += assimp.partial_dependency(compile_args: true, includes: true)
libraries += declare_dependency(
  compile_args: [
    '-DKR_ASSIMP_LIBRARY="libassimp.so.@0@"'.format(assimp.version().split('.')[0]),
    '-DKR_HELPER_FOLDER="@0@"'.format(get_option('prefix') / helper_folder),
    '-DKR_HELPER_FROM_LIBRARY="@0@"'.format(helper_from_library),
  ],
)
