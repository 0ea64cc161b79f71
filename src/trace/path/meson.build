library_sources += files(
  'emitters.c',
  'lamps.c',
  'light_tree.c',
  'materials.c',
  'panorama.c',
  'phong.c',
  'tracer.c',
)

path_kernel_sources = files(
  'kernel/bsdf.c',
  'kernel/direct.c',
  'kernel/emitters.c',
  'kernel/integrator.c',
  'kernel/lamps.c',
  'kernel/levels.c',
  'kernel/light_tree.c',
  'kernel/sky.c',
  'kernel/surface.c',
  'kernel/tile.c',
)

foreach name, flags : instruction_sets
  kernels += static_library(
    'path_kernel_' + name,
    path_kernel_sources,
    c_args: strict_warnings + flags,
    include_directories: all_headers,
    gnu_symbol_visibility: 'hidden',
  )
endforeach
