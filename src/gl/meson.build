library_sources += files(
  'canvas.c',
  'context.c',
  'context_egl.c',
  'context_osmesa.c',
  'csg_program.c',
  'draw_list.c',
  'geometry.c',
  'gl.c',
  'material.c',
  'painter.c',
  'programs.c',
  'projection.c',
  'raster.c',
  'screen.c',
  'shadows.c',
  'sprites.c',
)

# Only the headers: these are loaded at run time, if at all.
libraries += [
  dependency('gl').partial_dependency(compile_args: true, includes: true),
  dependency('egl').partial_dependency(compile_args: true, includes: true),
]

library_sources += custom_target(
  input: files(
    'shaders/csg.glsl',
    'shaders/fragment.glsl',
    'shaders/lighting.glsl',
    'shaders/lights.glsl',
    'shaders/material.glsl',
    'shaders/screen.glsl',
    'shaders/shadows.glsl',
    'shaders/sky.glsl',
    'shaders/sprites.glsl',
    'shaders/vertex.glsl',
  ),
  output: 'shaders.c',
  command: [find_program('../../scripts/embed.py'), '@OUTPUT@', '@INPUT@'],
)
