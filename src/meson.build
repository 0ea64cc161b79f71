libraries = [
  compiler.find_library('m'),
  dependency('threads'),
  dependency('dl'),
  dependency('libavcodec', include_type: 'system'),
  dependency('libavformat', include_type: 'system'),
  dependency('libavutil', include_type: 'system'),
  dependency('libswscale', include_type: 'system'),
  dependency('libcjson', include_type: 'system'),
  dependency('libdeflate', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  # Only the headers: OpenGL is loaded at run time, if at all.
  dependency('gl').partial_dependency(compile_args: true, includes: true),
  dependency('egl').partial_dependency(compile_args: true, includes: true),
]

library_sources = files(
  'base/file.c',
  'base/log.c',
  'base/memory.c',
  'base/path.c',
  'base/source.c',
  'base/staged_file.c',
  'base/suggest.c',
  'base/text.c',
  'base/threads.c',
  'math/affine.c',
  'math/euler.c',
  'math/polar.c',
  'math/quaternion.c',
  'curve/curve.c',
  'image/picture.c',
  'image/sample_pattern.c',
  'geom/bounds.c',
  'geom/bvh.c',
  'geom/csg.c',
  'geom/mesh.c',
  'geom/solid.c',
  'geom/tessellate.c',
  'geom/torus.c',
  'snapshot/snapshot.c',
  'snapshot/stage.c',
  'scene/bind.c',
  'scene/clip.c',
  'scene/expand.c',
  'scene/module.c',
  'scene/rigid.c',
  'scene/scene.c',
  'format/encoding.c',
  'format/finder.c',
  'format/key_reader.c',
  'format/lexer.c',
  'format/loader.c',
  'format/number.c',
  'format/ray_arguments.c',
  'format/ray_declarations.c',
  'format/ray_indices.c',
  'format/ray_reader.c',
  'format/ray_setting.c',
  'format/ray_shapes.c',
  'format/ray_structure.c',
  'format/report_json.c',
  'format/report_text.c',
  'format/values.c',
  'anim/factor.c',
  'anim/review.c',
  'anim/rig.c',
  'shot/framing.c',
  'shot/shot.c',
  'trace/dispatch.c',
  'trace/frame.c',
  'trace/groups.c',
  'raster/canvas.c',
  'raster/context.c',
  'raster/context_egl.c',
  'raster/context_osmesa.c',
  'raster/csg_program.c',
  'raster/draw_list.c',
  'raster/geometry.c',
  'raster/gl.c',
  'raster/painter.c',
  'raster/programs.c',
  'raster/projection.c',
  'raster/raster.c',
  'raster/shadows.c',
  'media/decode.c',
  'media/libav.c',
  'media/png.c',
  'media/still.c',
  'media/video.c',
  'batch/advice.c',
  'batch/option_values.c',
  'batch/options.c',
  'batch/outputs.c',
  'batch/pattern.c',
  'batch/pipeline.c',
  'batch/project.c',
  'batch/render.c',
  'batch/renderer.c',
  'batch/timeline.c',
)

shaders = custom_target(
  input: files(
    'raster/shaders/csg.glsl',
    'raster/shaders/fragment.glsl',
    'raster/shaders/lighting.glsl',
    'raster/shaders/lights.glsl',
    'raster/shaders/shadows.glsl',
    'raster/shaders/vertex.glsl',
  ),
  output: 'shaders.c',
  command: [find_program('../scripts/embed.py'), '@OUTPUT@', '@INPUT@'],
)

kernel_sources = files(
  'trace/kernel/lighting.c',
  'trace/kernel/search.c',
  'trace/kernel/shade.c',
  'trace/kernel/surface.c',
  'trace/kernel/tile.c',
)

cli_sources = files(
  'cli/arguments.c',
  'cli/check.c',
  'cli/console.c',
  'cli/help.c',
  'cli/main.c',
  'cli/pose.c',
  'cli/progress.c',
  'cli/render.c',
)

# The ray tracer's kernel is built once for each instruction set; trace/dispatch.c picks one.
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2']}
endif
kernels = []
foreach name, flags : instruction_sets
  kernels += static_library(
    'kernel_' + name,
    kernel_sources,
    c_args: strict_warnings + flags,
    include_directories: all_headers,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

archive = static_library(
  'keyrender_internals',
  library_sources,
  shaders,
  c_args: strict_warnings,
  include_directories: all_headers,
  dependencies: libraries,
  link_whole: kernels,
  gnu_symbol_visibility: 'hidden',
)

# The program links the archive, so that it runs wherever it is installed or copied.
internals = declare_dependency(
  include_directories: all_headers,
  link_with: archive,
  dependencies: libraries,
)

libkeyrender = shared_library(
  'keyrender',
  link_whole: archive,
  dependencies: libraries,
  version: meson.project_version(),
  install: true,
)
