library_sources += files(
  '../base/shared_library.c',
  'container.c',
  'converter.c',
  'decode.c',
  'deflate.c',
  'digest.c',
  'filter.c',
  'gif.c',
  'glyphs.c',
  'lettering.c',
  'libav.c',
  'mixer.c',
  'pango.c',
  'picture_header.c',
  'plot.c',
  'png.c',
  'png_read.c',
  'sheet.c',
  'sound.c',
  'sound_reader.c',
  'sound_track.c',
  'spool.c',
  'still.c',
  'title.c',
  'title_layout.c',
  'typesetter.c',
  'video.c',
  'video_encoder.c',
)

# FFmpeg 5.1 is the oldest that builds: it brought AVChannelLayout, and alimiter's latency option.
oldest_ffmpeg = 'keyrender needs FFmpeg 5.1 or later'
avcodec = dependency('libavcodec', version: '>=59.37', include_type: 'system', not_found_message: oldest_ffmpeg)

libraries += [
  # An FFmpeg in a prefix of its own may bring GNU libiconv, whose header then hides glibc's.
  compiler.find_library('iconv', dirs: avcodec.get_variable('libdir'), required: false),
  dependency('libavutil', version: '>=57.28', include_type: 'system'),
  dependency('libswscale', version: '>=6.7', include_type: 'system'),
  dependency('libswresample', version: '>=4.7', include_type: 'system'),
  dependency('cairo', include_type: 'system'),
  dependency('libisal', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]

# Only the headers: these are loaded at run time, if at all.
foreach loaded : [
  avcodec,
  dependency('libavformat', version: '>=59.27', include_type: 'system'),
  dependency('libavfilter', version: '>=8.44', include_type: 'system'),
  dependency('pangocairo', version: '>=1.44', include_type: 'system'),
]
  libraries += loaded.partial_dependency(compile_args: true, includes: true)
endforeach
