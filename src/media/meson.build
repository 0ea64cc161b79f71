library_sources += files(
  '../base/shared_library.c',
  'container.c',
  'decode.c',
  'deflate.c',
  'digest.c',
  'filter.c',
  'gif.c',
  'lettering.c',
  'libav.c',
  'plot.c',
  'png.c',
  'png_read.c',
  'sheet.c',
  'sound_track.c',
  'still.c',
  'video.c',
)

libraries += [
  # An FFmpeg in a prefix of its own may bring GNU libiconv, whose header then hides glibc's.
  compiler.find_library(
    'iconv',
    dirs: dependency('libavcodec').get_variable('libdir'),
    required: false,
  ),
  dependency('libavutil', include_type: 'system'),
  dependency('libswscale', include_type: 'system'),
  dependency('libswresample', include_type: 'system'),
  dependency('cairo', include_type: 'system'),
  dependency('libisal', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  # Only the headers: these are loaded at run time, if at all.
  dependency('libavcodec', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  dependency('libavformat', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  dependency('libavfilter').partial_dependency(compile_args: true, includes: true),
]
