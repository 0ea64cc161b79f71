foreach name : [
  'biovision',
  'film',
  'frame',
  'gltf',
  'hdr',
  'key',
  'key_map',
  'mesh',
  'message',
  'options',
  'path',
  'picture',
  'question',
  'ray',
  'sequence',
  'shot',
]
  executable(
    'fuzz_' + name,
    'fuzz_@0@.c'.format(name),
    dependencies: internals,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
