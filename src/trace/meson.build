library_sources += files(
  'attributes.c',
  'dispatch.c',
  'groups.c',
  'moment.c',
  'phong.c',
  'refit.c',
  'textures.c',
)

kernel_sources = files(
  'kernel/blur.c',
  'kernel/detail.c',
  'kernel/edges.c',
  'kernel/lighting.c',
  'kernel/passes.c',
  'kernel/refine.c',
  'kernel/search.c',
  'kernel/shade.c',
  'kernel/soft_light.c',
  'kernel/sprites.c',
  'kernel/surface.c',
  'kernel/texture.c',
  'kernel/tile.c',
)

# The ray tracer's kernel is built once for each instruction set; dispatch.c picks one.
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mtune=znver2']}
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
